//! Finds the code that may configure something, and walks it from its outermost callers.

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{AnalysisError, Entity, EntityKind, Filter, Scope, code_of};
use sharpsight_semantic::{BodyKind, BodySite, CompilationId, MemberFlags, MemberId, Use};
use sharpsight_syntax::occurrences;

use super::carriers::is_handed_builder;
use super::evaluator::{Evaluator, Inputs};
use super::standing::{Standing, standings};
use super::{Setup, settings};
use crate::context::Context;
use crate::tables::{self, simple_name};

/// The members whose code may configure something.
#[derive(Default)]
pub(super) struct StartupCode {
    pub members: FxHashSet<MemberId>,
    /// Those of them that are extension methods, by name.
    pub extensions: FxHashMap<&'static str, Vec<Extension>>,
}

pub(super) struct Extension {
    pub method: MemberId,
    pub compilation: CompilationId,
}

impl<'s> Setup<'s> {
    pub fn follow(cx: &Context<'s>) -> Result<Self, AnalysisError> {
        cx.control.report("Following startup code");
        let mut sites = cx.code_spelling(&telling_words());
        cx.control.check()?;
        add_callers(cx, &mut sites)?;
        let mut evaluator = Evaluator::new(cx);
        evaluator.startup_code = StartupCode::of(cx, &sites);

        let standings = standings(cx, &sites);
        sites.sort_by_key(|site| (cx.is_test(site.place.file.compilation), standings[*site]));
        for site in sites {
            if evaluator.visited.contains(site) {
                continue;
            }
            let member = member_of(cx, site);
            let is_extension =
                |&id: &MemberId| cx.model.member(id).flags.contains(MemberFlags::EXTENSION);
            evaluator.root = Some(site.place.file.compilation);
            evaluator.uncalled =
                member.filter(is_extension).filter(|_| standings[site] == Standing::Uncalled);
            evaluator.active.extend(member);
            evaluator.run(site, Inputs::default());
            evaluator.active.clear();
            evaluator.library_calls.clear();
        }
        cx.control.check()?;
        Ok(evaluator.setup)
    }
}

/// Whether an edit to the body of a member could change routes or registrations.
pub fn may_configure(cx: &Context, entity: Entity) -> bool {
    let Some(id) = entity.member() else { return true };
    let words = telling_words();
    let spells_one = |(_, site): (usize, &BodySite)| {
        let text = cx.text(site.place.file, site.span);
        words.iter().any(|word| occurrences(text, word).next().is_some())
    };
    // Templates, policies and keys are read from constants and static properties.
    let may_be_read = matches!(entity.kind(), EntityKind::Field | EntityKind::Property)
        && cx.model.member(id).is_static();
    // The constructor of an attribute gives it its template or policy.
    may_be_read
        || entity.kind() == EntityKind::Constructor
            && entity.containing_type().is_some_and(|class| class.name().ends_with("Attribute"))
        || matches!(entity.name(), "Configure" | "Main")
        || is_handed_builder(cx, id)
        || code_of(entity).into_iter().any(spells_one)
}

/// Code that spells none of these is walked only if it is handed a builder, or hands one on.
fn telling_words() -> Vec<&'static str> {
    let mut words = Vec::from(tables::BUILDER_SOURCES);
    words.extend(tables::BUILDERS.iter().map(|(dotted, _)| simple_name(dotted)));
    words.extend(tables::DISTINCT_REGISTRATIONS.iter().map(|&(name, _)| name));
    words.extend(["IEndpointConventionBuilder", "RouteHandlerBuilder"]);
    words.extend(settings::telling_words());
    // `Map` alone is too common a name.
    words.extend(tables::MAPPINGS.iter().map(|&(name, _)| name).filter(|&name| name != "Map"));
    words
}

/// Adds the code that calls a helper which is handed its builder, and so on outwards. Only such a
/// caller knows the helper's prefix, its type arguments and its application.
fn add_callers<'s>(cx: &Context<'s>, sites: &mut Vec<&'s BodySite>) -> Result<(), AnalysisError> {
    let is_product = |compilation| !cx.is_test(compilation);
    let mut files = Scope::everything(cx.snapshot).files();
    files.retain(|file| is_product(file.compilation));
    let mut known: FxHashSet<BodySite> = sites.iter().map(|&&site| site).collect();
    let mut done = 0;
    while done < sites.len() {
        let latest = sites[done..].iter().filter(|site| is_product(site.place.file.compilation));
        let members = latest.filter_map(|site| member_of(cx, site));
        let helpers: FxHashSet<_> = members.filter(|&id| is_handed_builder(cx, id)).collect();
        let names: FxHashSet<_> = helpers.iter().map(|&id| cx.model.member(id).name).collect();
        done = sites.len();
        let calls_helper = |found: &Use| match &found.target {
            Ok(symbol) => cx.entity(*symbol).member().is_some_and(|id| helpers.contains(&id)),
            Err(failure) => names.contains(&failure.name),
        };
        let filter = Filter::of_words(names.iter().map(|name| name.to_string()));
        let callers = filter.scan(cx.snapshot, &files, cx.control, |site, facts| {
            let is_code = matches!(site.kind, BodyKind::Code { .. } | BodyKind::TopLevel);
            Vec::from_iter((is_code && facts.uses.iter().any(calls_helper)).then_some(site))
        })?;
        sites.extend(callers.into_iter().filter(|&&site| known.insert(site)));
    }
    Ok(())
}

pub(super) fn member_of(cx: &Context, site: &BodySite) -> Option<MemberId> {
    cx.entity(site.owner?).member()
}

impl StartupCode {
    fn of(cx: &Context, sites: &[&BodySite]) -> Self {
        let mut code = Self::default();
        for site in sites {
            let Some(id) = member_of(cx, site) else { continue };
            let member = cx.model.member(id);
            let is_new = code.members.insert(id);
            if is_new
                && member.flags.contains(MemberFlags::EXTENSION)
                && !cx.model.signature(id).parameters.is_empty()
            {
                let extension = Extension { method: id, compilation: site.place.file.compilation };
                code.extensions.entry(member.name.as_str()).or_default().push(extension);
            }
        }
        code
    }
}
