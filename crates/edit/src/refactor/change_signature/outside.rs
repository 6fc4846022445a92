//! What depends on a signature where no compiler checks it: frameworks, requests and unbound code.

use std::collections::BTreeSet;

use sharpsight_frameworks::{EntryPoint, Link, LinkKind, OtherSide, Site, find_entrypoints};
use sharpsight_navigation::{
    AnalysisError, Entity, EntitySet, Family, Location, find_references, find_references_of_each,
};
use sharpsight_semantic::{Access, MemberKind, Name, TyKind};
use sharpsight_syntax::{Kind, Node, ParseOptions, Shape, Span, occurrences, parse};

use super::Editor;
use super::renames::{parameter_at, property_of};
use super::request::Wanted;
use super::signature::Slot;
use super::target::Target;
use crate::change::Original;
use crate::{EditError, Risk};

impl<'s> Editor<'s> {
    pub(super) fn entry_points(&self) -> Result<&[EntryPoint<'s>], AnalysisError> {
        if let Some(known) = self.entry_points.get() {
            return Ok(known);
        }
        let found = find_entrypoints(self.snapshot, self.control)?.found;
        Ok(self.entry_points.get_or_init(|| found))
    }

    /// The entry point that one of a function's members serves.
    pub(super) fn served_by(
        &self,
        target: &Target<'s>,
    ) -> Result<Option<&EntryPoint<'s>>, AnalysisError> {
        let members: EntitySet =
            target.members.iter().copied().filter(|it| it.member().is_some()).collect();
        let (model, (file, name)) = (self.snapshot.model(), target.declarations[0].at);
        let is_served = |entry: &&EntryPoint| match entry.lambda.and_then(|it| it.lambda) {
            Some((own, span)) => {
                own == file && span.contains(name) && target.entity.member().is_none()
            }
            None => entry.handler.is_some_and(|it| members.contains(model, it.symbol)),
        };
        Ok(self.entry_points()?.iter().find(is_served))
    }

    /// Whether the framework behind an entry point has a value for a parameter.
    pub(super) fn supplies(&self, entry: &EntryPoint, wanted: &Wanted) -> bool {
        entry.kind.supplies(&wanted.ty.qualified(self))
    }

    /// How a framework surely calls one of a function's members, if one does.
    pub(super) fn outside_call(&self, target: &Target<'s>) -> Option<String> {
        let members = || target.members.iter().filter(|it| it.member().is_some());
        let mut links = members().flat_map(|&member| self.links.to(member));
        let link = links.find(|link| link.is_sure && link.kind == LinkKind::Calls);
        let is_test = |member: &Entity| {
            member.location().is_some_and(|at| at.in_test)
                && sharpsight_frameworks::has_telling_attribute(*member)
        };
        link.map(|link| format!("{} calls it", link.framework))
            .or_else(|| members().any(is_test).then(|| "a test runner calls it".to_owned()))
    }
}

/// An interface of a missing package that one of a function's members may implement.
pub(super) fn unknown_interface(target: &Target) -> Option<Name> {
    let model = target.entity.model();
    let of_member = |entity: &Entity| {
        let member = model.member(entity.member()?);
        let owner = model.instance_type(member.owner);
        let may_implement = member.access == Access::Public
            && member.kind != MemberKind::Constructor
            && !member.is_static()
            && !model.is_interface(owner);
        let is_interface = |name: &str| {
            name.strip_prefix('I').is_some_and(|it| it.starts_with(char::is_uppercase))
        };
        let mut supertypes = model.self_and_supertypes(owner).filter(|_| may_implement);
        let name = supertypes.find_map(|ty| match model.kind(ty) {
            TyKind::Unknown { name, .. } if is_interface(name.rsplit('.').next()?) => Some(*name),
            _ => None,
        })?;
        // A member that implements a known interface is there for that one.
        Family::of(*entity).above.is_empty().then_some(name)
    };
    target.members.iter().find_map(of_member)
}

pub(super) fn add_risks<'s>(editor: &mut Editor<'s>, target: &Target<'s>) -> Result<(), EditError> {
    let (signature, name) = (&target.signature, target.name());
    for position in signature.removed() {
        let parameters =
            target.declarations.iter().filter_map(|it| parameter_at(editor, it, position));
        let mut gone: Vec<_> = parameters.map(|(parameter, _)| parameter).collect();
        if let Some(property) = property_of(target, signature.old[position].name) {
            add_unseen_uses(editor, property)?;
            editor.plan.intent.filter.words.push(property.name().to_owned());
            gone.push(property);
        }
        for entity in gone {
            for link in editor.links.to(entity).iter().filter(|it| it.is_sure && it.name.is_some())
            {
                let sites = link
                    .name
                    .iter()
                    .flat_map(|it| editor.links.spellings_of(it))
                    .collect::<Vec<_>>();
                editor.plan.add_risk(about(entity, link), sites);
            }
        }
    }
    add_unknown_types(editor, target);
    if !signature.reshapes() {
        return add_unbound_names(editor, target);
    }
    add_unseen_calls(editor, target)?;
    if let Some(interface) = unknown_interface(target) {
        let message = format!("{name} may implement a member of {interface}, which is not found");
        editor.plan.add_risk(message, []);
    }
    if let Some(call) = editor.outside_call(target) {
        // A request fills parameters by name, so only a new one can break it.
        let is_met = match editor.served_by(target)? {
            Some(entry) if entry.kind.binds_by_name() => signature.added().all(|it| {
                it.default.is_some() || !it.attributes.text.is_empty() || editor.supplies(entry, it)
            }),
            _ => false,
        };
        if !is_met {
            editor.plan.add_risk(format!("{name}: {call}, and must fill its new parameters"), []);
        }
    }
    Ok(())
}

pub(super) fn add_unseen_uses<'s>(
    editor: &mut Editor<'s>,
    entity: Entity<'s>,
) -> Result<(), EditError> {
    let blindness = find_references(entity, true, editor.control)?.blindness;
    Ok(editor.plan.add_unseen_uses(&editor.links, entity, &blindness)?)
}

/// Names each site that may use one of a function's members unseen, once.
fn add_unseen_calls<'s>(editor: &mut Editor<'s>, target: &Target<'s>) -> Result<(), EditError> {
    let first = editor.plan.risks.len();
    let entities = target.delegate().map_or_else(|| target.members.clone(), |it| vec![it]);
    let mut blindness = find_references_of_each(&entities, true, editor.control)?.blindness;
    if target.delegate().is_none() {
        blindness.sites.retain(|it| may_be_call_of(editor, target, it.location));
    }
    for entity in entities {
        // The unbound sites are told with the first member.
        editor.plan.add_unseen_uses(&editor.links, entity, &std::mem::take(&mut blindness))?;
    }
    let mut told = BTreeSet::new();
    let mut own = editor.plan.risks.split_off(first);
    own.retain_mut(|risk| {
        let had_sites = !risk.sites.is_empty();
        risk.sites.retain(|site| told.insert((site.path.clone(), site.start)));
        !had_sites || !risk.sites.is_empty()
    });
    editor.plan.risks.extend(own);
    Ok(())
}

/// Rules out a name that is not bound where a dot follows it, or a call with too few or too many
/// arguments.
fn may_be_call_of(editor: &Editor, target: &Target, at: Location) -> bool {
    const START: &str = "_ = ";
    let snippet = at.snippet();
    let [start] = snippet.match_indices(at.name()).map(|(start, _)| start).collect::<Vec<_>>()[..]
    else {
        return true;
    };
    if snippet[start + at.name().len()..].starts_with('.') {
        return false;
    }
    let tree = parse(format!("{START}{}", &snippet[start..]), &ParseOptions::default());
    let is_its_call = |node: &Node| matches!(node.shape(), Shape::Invocation { target, .. } if target.kind() == Kind::Name);
    let Some(call) = tree
        .root()
        .descendants()
        .find(is_its_call)
        .filter(|it| it.span().start as usize == START.len())
    else {
        return true;
    };
    let is_whole = call.text().ends_with(')')
        && tree.errors().iter().all(|it| it.span.start >= call.span().end);
    let count = call.children().count() - 1;
    let model = editor.snapshot.model();
    let fits = |member: &Entity| {
        let Some(id) = member.member() else { return true };
        let parameters = &model.signature(id).parameters;
        let required = parameters.iter().filter(|it| !it.optional && !it.is_params).count();
        count + usize::from(member.is_extension()) >= required
            && (count <= parameters.len() || parameters.iter().any(|it| it.is_params))
    };
    !is_whole || target.members.iter().any(fits)
}

/// A call that is not bound depends on a parameter's name only if it spells that.
fn add_unbound_names<'s>(editor: &mut Editor<'s>, target: &Target<'s>) -> Result<(), EditError> {
    for (position, _) in target.signature.renamed() {
        let name = target.signature.old[position].name;
        for site in find_references(target.entity, false, editor.control)?.blindness.sites {
            let Some(site) = Site::at(editor.snapshot, site.location) else { continue };
            let Some(file) = Original::read(editor.snapshot, &site.path) else { continue };
            let rest = file.text.get(site.start as usize..).unwrap_or_default();
            let statement = rest.split(';').next().unwrap_or_default();
            if occurrences(statement, &name).any(|at| statement[at + name.len()..].starts_with(':'))
            {
                editor.plan.add_risk(format!("a call that is not bound may name `{name}`"), [site]);
            }
        }
    }
    Ok(())
}

/// No `using` can be added for a type of a missing package.
fn add_unknown_types(editor: &mut Editor, target: &Target) {
    let types = target.signature.slots.iter().filter_map(|slot| match slot {
        Slot::Added(wanted) => Some(wanted),
        _ => slot.altered(|it| it.ty),
    });
    for name in types.flat_map(|wanted| wanted.ty.unknown_names()) {
        for &(file, offset) in target.declarations.iter().map(|it| &it.at) {
            let document = editor.document(file);
            if occurrences(document.text(), &name).next().is_none() {
                let site = Site::at(editor.snapshot, document.location(offset));
                editor
                    .plan
                    .add_risk(format!("`{name}` is not found, and may need a `using`"), site);
            }
        }
    }
}

fn about(entity: Entity, link: &Link) -> String {
    format!("{}: {}", entity.short_name(), link.describe())
}

/// Changes the other side of a name where the repository has all of it, and else names the risk.
pub(super) fn rename<'s>(
    editor: &mut Editor<'s>,
    entity: Entity<'s>,
    new: Name,
) -> Result<(), EditError> {
    let then = editor.links.if_named(entity, &new);
    let mut following = Vec::new();
    for link in editor.links.to(entity) {
        let Some(name) = &link.name else { continue };
        let message = about(entity, &link);
        if then.iter().filter_map(|it| it.name.as_ref()).any(|it| it.is_same(name))
            || editor.plan.risks.iter().any(|it| it.message == message)
        {
            continue;
        }
        let sites = editor.links.spellings_of(name);
        if matches!(name.other_side, OtherSide::All(_)) {
            following.extend(sites);
        } else {
            editor.plan.risks.push(Risk { message, keep: name.keep.clone(), sites });
        }
    }
    for mention in editor.links.mentions_in_source(entity)? {
        if mention.follows {
            following.push(mention.site);
        } else {
            let message = format!("{}: {}", entity.short_name(), mention.kind.describe());
            editor.plan.add_risk(message, [mention.site]);
        }
    }
    for site in following {
        let sources = editor.snapshot.markup().iter().chain(editor.snapshot.files());
        let known = sources.into_iter().find(|it| it.path == site.path).map(Original::of);
        if let Some(file) = known.or_else(|| Original::read(editor.snapshot, &site.path)) {
            editor.plan.change.replace(file.part(site.span()), new.as_str());
        }
    }
    Ok(())
}

/// An attribute of a function, as in `[FormatMethod("format")]`, may name one of its parameters.
pub(super) fn add_naming_attributes(editor: &mut Editor, member: Entity, old: Name) {
    let quoted = format!("\"{old}\"");
    for attribute in member.attributes() {
        for argument in
            attribute.arguments().filter(|it| it.name.is_none() && it.value.text() == quoted)
        {
            let (document, span) = (editor.document(attribute.file()), argument.value.span());
            let inside = document.part(Span::new(span.start + 1, span.end - 1));
            if inside.is_ok_and(|part| !editor.plan.change.covers(&part)) {
                let site = Site::at(editor.snapshot, document.location(span.start));
                editor.plan.add_risk(
                    format!("[{}] may name the parameter `{old}`", attribute.name()),
                    site,
                );
            }
        }
    }
}
