//! What still has the old name afterwards, or may depend on it, where the proof cannot see.

use std::collections::BTreeSet;

use sharpsight_frameworks::{Mention, MentionKind, Site};
use sharpsight_navigation::{
    AnalysisError, Cause, Entity, Location, ReferenceKind, find_references_of_each, inputs_of,
    variables,
};
use sharpsight_syntax::{Kind, Node, Shape, occurrences};
use sharpsight_workspace::{Control, Snapshot};

use super::group::Group;
use super::sites::Sites;
use super::{NameEdit, generated};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Leftover {
    pub cause: LeftoverCause,
    pub file: String,
    pub line: u32,
    pub source: String,
}

impl Leftover {
    pub(super) fn at(cause: LeftoverCause, at: Location) -> Self {
        Self { cause, file: at.file.to_owned(), line: at.line, source: at.snippet() }
    }
}

/// Why something is left behind. Besides these, it may be any cause of an unresolved site.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LeftoverCause {
    /// A stable name for the cause.
    pub code: &'static str,
    pub meaning: &'static str,
}

impl LeftoverCause {
    pub(super) const STRING: Self = Self::new("string", "strings that spell the name");
    pub(super) const KEY: Self = Self::new("data", "edited keys, which a deployment may set too");
    const GENERATED: Self =
        Self::new("generated", "generated code uses it, and its generator spells the name too");
    const NAMEOF: Self = Self::new("nameof", "nameof, which other overloads keep alive");
    const ANONYMOUS_MEMBER: Self = Self::new(
        "serialized",
        "renames an anonymous type's member, which may be JSON or a route value",
    );
    const POLYFILL: Self = Self::new(
        "borrowed-framework",
        "may be a polyfill, whose uses cannot be seen without its framework's pack",
    );
    const UNKNOWN_INTERFACE: Self =
        Self::new("missing-package", "may implement an interface of a missing package");

    /// Whether it is a use that was not bound, and not a note on the symbol or on text.
    pub(super) fn is_of_use(self) -> bool {
        ![
            Self::STRING,
            Self::KEY,
            Self::GENERATED,
            Self::NAMEOF,
            Self::ANONYMOUS_MEMBER,
            Self::POLYFILL,
            Self::UNKNOWN_INTERFACE,
        ]
        .contains(&self)
    }

    const fn new(code: &'static str, meaning: &'static str) -> Self {
        Self { code, meaning }
    }
}

/// Adds the sites that could not be proved either way. Those in inactive code, dynamic calls and bindings become
/// `mentions`, since no error would show that they broke.
pub(super) fn add_unproved(
    group: &Group,
    sites: &Sites,
    leftovers: &mut Vec<Leftover>,
    mentions: &mut Vec<Mention>,
    control: &Control,
) -> Result<(), AnalysisError> {
    add_unedited_uses(group, sites, leftovers, mentions, control)?;
    for edit in sites.edits.in_sources.values() {
        if names_anonymous_member(group.snapshot, edit) {
            leftovers.push(Leftover::at(LeftoverCause::ANONYMOUS_MEMBER, edit.location));
        }
    }
    let subject = group.subject();
    if let Some(declared) = subject.location() {
        if may_be_polyfill(subject) {
            leftovers.push(Leftover::at(LeftoverCause::POLYFILL, declared));
        }
        if may_implement_unknown(subject) {
            leftovers.push(Leftover::at(LeftoverCause::UNKNOWN_INTERFACE, declared));
        }
        if generated::speller(group, sites).is_some() {
            leftovers.push(Leftover::at(LeftoverCause::GENERATED, declared));
        }
    }
    Ok(())
}

fn add_unedited_uses(
    group: &Group,
    sites: &Sites,
    leftovers: &mut Vec<Leftover>,
    mentions: &mut Vec<Mention>,
    control: &Control,
) -> Result<(), AnalysisError> {
    let edited: BTreeSet<_> =
        sites.edits.in_sources.values().map(|edit| edit.location.key()).collect();
    let mut add = |cause, at: Location| {
        if !edited.contains(&at.key()) {
            leftovers.push(Leftover::at(cause, at));
        }
    };
    let entities: Vec<_> = group.members.iter().map(|member| member.entity).collect();
    let references = find_references_of_each(&entities, true, control)?;
    for site in &references.blindness.sites {
        let (code, meaning, _) = site.cause.describe();
        let kind = match site.cause {
            Cause::InactiveCode => MentionKind::Code(None),
            Cause::Dynamic => MentionKind::Dynamic,
            Cause::Markup if is_in_binding(site.location) => MentionKind::Markup,
            _ => {
                add(LeftoverCause { code, meaning }, site.location);
                continue;
            }
        };
        let site = Site::at(group.snapshot, site.location)
            .filter(|_| !edited.contains(&site.location.key()));
        mentions.extend(site.map(|site| Mention { kind, site, follows: false }));
    }
    for reference in references.found.iter().flatten() {
        if reference.kind == ReferenceKind::NameOf && !reference.location.is_generated {
            add(LeftoverCause::NAMEOF, reference.location);
        }
    }
    Ok(())
}

/// Whether a name in XAML is in `{Binding Total}`, or in an attribute such as `DisplayMemberPath`.
fn is_in_binding(at: Location) -> bool {
    let line = at.snippet();
    let is_bound = |start: usize| {
        let (before, value) = line[..start].rsplit_once("=\"").unwrap_or_default();
        value.starts_with('{') || ["Path", "Name", "Property"].iter().any(|it| before.ends_with(it))
    };
    at.file.ends_with("xaml") && occurrences(&line, at.name()).any(is_bound)
}

/// Whether the edited name also names a member of an anonymous type, as `Total` does in
/// `new { cart.Total }`.
fn names_anonymous_member(snapshot: &Snapshot, edit: &NameEdit) -> bool {
    let end = edit.span.end;
    if !edit.source.text[end as usize..].trim_start().starts_with([',', '}']) {
        return false;
    }
    let Some(&file) = edit.source.ids.first() else { return false };
    let lends_name = |node: Node| match node.shape() {
        Shape::AnonymousObject { members } => {
            Some(members.iter().any(|it| it.kind() != Kind::NamedValue && it.span().end == end))
        }
        _ => None,
    };
    variables::find_around(snapshot.outline(file), end - 1, lends_name) == Some(true)
}

/// Where a framework's pack is absent, code is bound against a newer API. A use of a polyfill then
/// binds to the real thing, and is not seen.
fn may_be_polyfill(subject: Entity) -> bool {
    let borrows_api = |variant| {
        let compilation = subject.related(variant).compilation();
        compilation.is_some_and(|id| inputs_of(subject.snapshot, id).borrowed_framework.is_some())
    };
    (subject.is_extension() || subject.full_name().starts_with("System."))
        && subject.variants().into_iter().any(borrows_api)
}

fn may_implement_unknown(subject: Entity) -> bool {
    let Some(id) = subject.member() else { return false };
    let model = subject.model();
    subject.accessibility() == Some("public")
        && !subject.is_static()
        && model.supertypes(model.instance_type(model.member(id).owner)).unknown.is_some()
}
