//! The parameters of components that a route, a query or a form fills.

use sharpsight_navigation::Entity;
use sharpsight_syntax::{Kind, is_name_char, occurrences};

use super::Framework;
use super::requests::placeholders;
use crate::links::data::Store;
use crate::links::subject::Subject;
use crate::links::{ExternalName, Link, LinkKind, Mention, MentionKind, OtherSide, Site, span_of};

pub(super) const BLAZOR: Framework = Framework {
    discovers: &["ComponentBase"],
    rules: &[route_parameter, supplied_parameter],
    stores: &[&SCRIPT_VALUES],
    ..Framework::named("Blazor")
};

/// What goes to JavaScript and back is JSON.
static SCRIPT_VALUES: Store = Store {
    calls: &[("Microsoft.JSInterop", &["InvokeAsync", "InvokeVoidAsync"])],
    type_marks: &[],
    member_marks: &[],
    ..super::serializers::JSON
};

/// `@page "/orders/{Id:int}"` fills the parameter `Id`. Links spell the whole path, and not the
/// parameter's name, so the template is all that must follow.
fn route_parameter(subject: &Subject) -> Option<Link> {
    if !subject.marks.has("Parameter") {
        return None;
    }
    let (snapshot, name) = (subject.entity.snapshot, subject.entity.name());
    let mut sites = Vec::new();
    for part in subject.model.parts(subject.class) {
        let (source, _) = snapshot.authored_at(part.file, 0);
        let source = snapshot.markup().iter().find(|it| it.path == source.path).unwrap_or(source);
        let starts =
            occurrences(&source.text, "page").filter(|&at| source.text[..at].ends_with('@'));
        for start in starts.chain(occurrences(&source.text, "Route")) {
            let line = source.text[start..].lines().next().unwrap_or_default();
            let site = |at: usize| Site::in_source(snapshot, source, span_of(start + at, name));
            sites.extend(placeholders(line, name).map(site));
        }
    }
    sites.sort();
    sites.dedup();
    let name = ExternalName::new("route value", subject.name).in_any_case();
    (!sites.is_empty()).then(|| name.spelled_by(OtherSide::All(sites)).link(LinkKind::Stores))
}

fn supplied_parameter(subject: &Subject) -> Option<Link> {
    let sources =
        [("SupplyParameterFromQuery", "query key"), ("SupplyParameterFromForm", "form key")];
    let (mark, what) = sources.into_iter().find(|(mark, _)| subject.marks.has(mark))?;
    let name = ExternalName::new(what, &subject.outside_name(&[(mark, "Name")])).in_any_case();
    Some(name.kept_by(&format!("[{mark}(Name = \"{{}}\")]")).link(LinkKind::Stores))
}

/// `<Grid TItem="int" />` names the `@typeparam` of a component.
pub(crate) fn type_arguments(entity: Entity) -> Vec<Mention> {
    let snapshot = entity.snapshot;
    let is_type_parameter =
        |&(file, at): &_| snapshot.outline(file).node_at(at).kind() == Kind::TypeParameter;
    let Some((file, at)) = entity.declared_at.filter(is_type_parameter) else { return Vec::new() };
    let Some(component) = Entity::around(snapshot, file, at).filter(Entity::is_type) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for markup in snapshot.markup().iter().filter(|it| it.relative_path.ends_with(".razor")) {
        for start in occurrences(&markup.text, component.name()) {
            let before = markup.text[..start].trim_end_matches(|c| is_name_char(c) || c == '.');
            let attributes =
                attributes_of_tag(&markup.text[start..]).filter(|_| before.ends_with('<'));
            for (at, _) in attributes.filter(|&(_, name)| name == entity.name()) {
                let site = Site::in_source(snapshot, markup, span_of(start + at, entity.name()));
                found.push(Mention { kind: MentionKind::Markup, site, follows: true });
            }
        }
    }
    found
}

/// The name of each attribute with a value, and its offset, in the tag with which a text starts.
fn attributes_of_tag(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut is_quoted = false;
    let unquoted = text.char_indices().filter(move |&(_, c)| {
        is_quoted ^= c == '"';
        !is_quoted
    });
    unquoted.take_while(|&(_, c)| c != '>').filter(|&(_, c)| c == '=').map(|(equals, _)| {
        let name_end = text[..equals].trim_end();
        let start = name_end.trim_end_matches(is_name_char).len();
        (start, &name_end[start..])
    })
}
