//! Libraries that make commands and options of the names of methods, properties and parameters.

use super::Framework;
use crate::links::subject::Subject;
use crate::links::{ExternalName, Link, LinkKind};

pub(super) const COMMAND_LINES: Framework =
    Framework { rules: &[command_method, option], ..Framework::named("a command-line library") };

const UTILS: &str = "McMaster.Extensions.CommandLineUtils";

fn command_method(subject: &Subject) -> Option<Link> {
    let stem = subject.name.strip_suffix("Async").unwrap_or(subject.name);
    let is_hook =
        subject.is_method() && ["OnExecute", "OnValidate", "OnValidationError"].contains(&stem);
    (is_hook && subject.imports(UTILS)).then(|| Link::call_of(stem))
}

/// An option whose attribute spells no name gets that of its property.
fn option(subject: &Subject) -> Option<Link> {
    let is_named = ["", "LongName", "Template", "Name"]
        .iter()
        .any(|at| subject.marks.argument("Option", at).is_some_and(|it| it.starts_with('"')));
    let is_known =
        || subject.imports(UTILS) || subject.imports("CommandLine") || subject.imports("Cocona");
    (subject.marks.has("Option") && !is_named && is_known())
        .then(|| ExternalName::new("option", subject.name).in_any_case().link(LinkKind::Stores))
}
