//! The solution's own conventions: code that picks classes by a part of their names, as
//! `.Where(type => type.Name.EndsWith("Repository"))` and `Type.GetType($"Shop.{name}Command")` do.

use sharpsight_navigation::{EntityKind, Scope};
use sharpsight_semantic::FileId;
use sharpsight_syntax::{is_name_char, occurrences};

use super::Framework;
use crate::context::Context;
use crate::links::subject::Subject;
use crate::links::{ExternalName, Link, LinkKind};

pub(super) const REFLECTION: Framework =
    Framework { rules: &[by_pattern], ..Framework::named("reflection") };

/// A file that spells one of these lists the types of an assembly.
const SCANS: [&str; 7] = [
    "AddClasses",
    "DefinedTypes",
    "ExportedTypes",
    "GetExportedTypes",
    "GetTypes",
    "RegisterAssemblyOpenGenericTypes",
    "RegisterAssemblyTypes",
];

pub(crate) struct Pattern {
    fits: Fits,
    at: (FileId, u32),
}

enum Fits {
    Start(String),
    Ending(String),
    /// A full name with this start and this ending, whose middle comes from outside.
    Computed(String, String),
}

impl Pattern {
    /// Those of tests are left out, since a test fails when its convention is broken.
    pub fn all(cx: &Context) -> Vec<Self> {
        let mut found = Vec::new();
        let files = Scope::everything(cx.snapshot).files().into_iter();
        for file in files.filter(|file| !cx.is_test(file.compilation)) {
            let tree = cx.snapshot.outline(file);
            let text = &**tree.text();
            let mut add = |call: &str, read: fn(&str) -> Option<Fits>| {
                for (at, _) in text.match_indices(call) {
                    let fits = read(&text[at + call.len()..]);
                    found.extend(fits.map(|fits| Self { fits, at: (file, at as u32) }));
                }
            };
            if SCANS
                .iter()
                .any(|scan| tree.may_mention(scan) && occurrences(text, scan).next().is_some())
            {
                add(".Name.StartsWith(", |rest| word_in_quotes(rest).map(Fits::Start));
                add(".Name.EndsWith(", |rest| word_in_quotes(rest).map(Fits::Ending));
            }
            if tree.may_mention("GetType") {
                add(".GetType(", computed_name);
            }
        }
        found
    }
}

fn word_in_quotes(text: &str) -> Option<String> {
    let (word, _) = text.strip_prefix('"')?.split_once('"')?;
    (!word.is_empty() && word.chars().all(is_name_char)).then(|| word.to_owned())
}

/// Reads `"Shop." + name + "Command"` or `$"Shop.{name}Command"` at the start of some arguments.
fn computed_name(arguments: &str) -> Option<Fits> {
    let is_part = |c| is_name_char(c) || c == '.';
    let line = arguments.split([';', '\n']).next()?;
    let rest = line.trim_start_matches('$').strip_prefix('"')?;
    let (start, rest) = rest.split_at(rest.find(|c| !is_part(c))?);
    let last = match rest.strip_prefix('{') {
        Some(holes) => holes.split('"').next()?.rsplit('}').next()?,
        None => {
            let added = rest.strip_prefix('"')?.trim_start().strip_prefix('+')?;
            added.split_once('"').filter(|it| it.0.trim_end().ends_with('+')).map_or("", |it| it.1)
        }
    };
    let ending = &last[..last.find(|c| !is_part(c)).unwrap_or(last.len())];
    (!start.is_empty() || !ending.is_empty())
        .then(|| Fits::Computed(start.to_owned(), ending.to_owned()))
}

fn by_pattern(subject: &Subject) -> Option<Link> {
    if !matches!(subject.kind, EntityKind::Class | EntityKind::Record)
        || subject.entity.is_abstract()
    {
        return None;
    }
    let (name, namespace) = (subject.name, subject.model.type_def(subject.class).namespace);
    subject.links.name_patterns().iter().find_map(|Pattern { fits, at }| {
        let outside = match fits {
            Fits::Start(start) if name.starts_with(start) => ExternalName::new("start", start),
            Fits::Ending(ending) if name.ends_with(ending) => ExternalName::new("ending", ending),
            Fits::Computed(start, ending)
                if name.ends_with(ending) && format!("{namespace}.{name}").starts_with(start) =>
            {
                ExternalName::new("computed name", name)
            }
            _ => return None,
        };
        let at = subject.links.cx.location(at.0, at.1);
        let evidence = Some(format!("{}:{}", at.file, at.line));
        Some(Link { is_sure: false, evidence, ..outside.link(LinkKind::Discovers) })
    })
}
