//! The actions of MVC controllers, by ASP.NET Core's rules for finding them and combining their
//! routes.

use sharpsight_semantic::{Access, MemberFlags, MemberId, MemberKind, Symbol, TypeFlags};

use super::endpoints::Mount;
use super::{Class, EntryKind, EntryPoint, template};
use crate::attributes::{Attribute, attributes_of, authorization};
use crate::context::{Context, Evidence};
use crate::startup::{Operand, Value};
use crate::tables::{Mapping, mvc};

/// The attributes of a declaration, then those of each one that it inherits from or overrides.
struct Inherited<'s>(Vec<Vec<Attribute<'s>>>);

/// A template, if any, and the verbs that go with it.
#[derive(Clone, Default)]
struct Selector {
    template: Option<String>,
    verbs: Vec<String>,
    /// Whether the attribute names verbs, as `[Route]` does not.
    has_verbs: bool,
}

impl<'s> Inherited<'s> {
    fn of(cx: &Context<'s>, declarations: impl IntoIterator<Item = Symbol>) -> Self {
        Self(declarations.into_iter().map(|symbol| attributes_of(cx, symbol)).collect())
    }

    fn find(&self, cx: &Context, dotted: &str) -> Option<(&Attribute<'s>, Evidence)> {
        self.0.iter().flatten().find_map(|attribute| Some((attribute, attribute.is(cx, dotted)?)))
    }

    fn text(&self, cx: &Context, dotted: &str) -> Option<String> {
        Some(self.find(cx, dotted)?.0.arguments.first()?.text())
    }

    fn authorization(&self, cx: &Context) -> Vec<String> {
        self.0.iter().rev().flat_map(|attributes| authorization::among(cx, attributes)).collect()
    }

    /// Routes are not inherited past the nearest declaration that has any. A `[Route]` takes the
    /// verbs of the attributes that have no template; without one, those share a selector of their
    /// own.
    fn selectors(&self, cx: &Context) -> Vec<Selector> {
        let written = |attributes: &Vec<Attribute>| {
            attributes.iter().filter_map(|found| selector(cx, found)).collect()
        };
        let written: Vec<Selector> =
            self.0.iter().map(written).find(|found: &Vec<_>| !found.is_empty()).unwrap_or_default();
        let (mut routed, silent): (Vec<_>, Vec<_>) =
            written.into_iter().partition(|found| found.template.is_some());
        let verbs: Vec<_> = silent.iter().flat_map(|found| found.verbs.clone()).collect();
        let has_plain_route = routed.iter().any(|found| !found.has_verbs);
        routed
            .iter_mut()
            .filter(|found| !found.has_verbs)
            .for_each(|found| found.verbs = verbs.clone());
        if routed.is_empty() || !silent.is_empty() && !has_plain_route {
            routed.push(Selector { verbs, ..Selector::default() });
        }
        routed
    }
}

fn selector(cx: &Context, attribute: &Attribute) -> Option<Selector> {
    let text = |operand: Option<&Operand>| {
        operand.filter(|found| !matches!(found.value, Value::Null)).map(Operand::text)
    };
    let arguments = &attribute.arguments;
    let (template, verbs) = if attribute.is(cx, mvc::ROUTE).is_some() {
        return Some(Selector { template: text(arguments.first()), ..Selector::default() });
    } else if let Some((_, verb)) =
        mvc::VERBS.iter().find(|(dotted, _)| attribute.is(cx, dotted).is_some())
    {
        (text(arguments.first()), vec![(*verb).to_owned()])
    } else if attribute.is(cx, mvc::ACCEPT_VERBS).is_some() {
        (
            text(attribute.named("Route")),
            arguments.iter().flat_map(|verbs| verbs.value.texts()).collect(),
        )
    } else {
        attribute.is(cx, mvc::ANY_VERB)?;
        (text(arguments.get(1)), arguments.first()?.value.texts())
    };
    Some(Selector {
        template,
        verbs: verbs.iter().map(|verb| verb.to_uppercase()).collect(),
        has_verbs: true,
    })
}

/// The public methods that a class declares or inherits from source, each followed by those that it
/// overrides.
pub(super) fn public_methods(
    cx: &Context,
    class: sharpsight_semantic::TypeId,
) -> Vec<Vec<MemberId>> {
    let model = cx.model;
    let mut methods: Vec<Vec<MemberId>> = Vec::new();
    for id in cx.source_chain(class).into_iter().flat_map(|owner| model.members(owner)) {
        let member = model.member(id);
        let is_callable = member.kind == MemberKind::Method
            && member.access == Access::Public
            && !member.flags.intersects(MemberFlags::STATIC | MemberFlags::ABSTRACT)
            && member.type_params.is_empty()
            && !member.is_synthesized()
            && model.defining_part(id) == id;
        if is_callable
            && !methods
                .iter()
                .flatten()
                .any(|&seen| model.home(Symbol::Member(seen)) == Symbol::Member(id))
        {
            methods.push(
                std::iter::successors(Some(id), |&id| model.overridden(id).map(|base| base.id))
                    .collect(),
            );
        }
    }
    methods
}

/// Whether a method's first declaration is the solution's own, and not `ToString`, a filter's hook
/// or `Dispose`.
pub(super) fn is_own(cx: &Context, overrides: &[MemberId]) -> bool {
    overrides.last().is_some_and(|&first| {
        let member = cx.model.member(first);
        let disposes = member.name == "Dispose" && cx.model.signature(first).parameters.is_empty();
        cx.model.is_source(member.owner) && !member.is_override() && !disposes
    })
}

pub(super) fn actions<'s>(
    cx: &Context<'s>,
    class: &Class,
    mounts: &[Mount],
) -> Vec<EntryPoint<'s>> {
    let def = cx.model.type_def(class.id);
    let is_candidate = def.access == Access::Public
        && def.enclosing.is_none()
        && def.type_params.is_empty()
        && !def.flags.intersects(TypeFlags::ABSTRACT | TypeFlags::STATIC);
    let by_base = mvc::BASES
        .iter()
        .find_map(|dotted| cx.among(&class.ancestry, dotted))
        .map(|(_, evidence)| evidence);
    let stem =
        def.name.len().checked_sub("Controller".len()).and_then(|at| def.name.split_at_checked(at));
    let stem =
        stem.filter(|(_, suffix)| suffix.eq_ignore_ascii_case("Controller")).map(|(stem, _)| stem);
    let is_marked = || {
        ["Controller", "ApiController"]
            .iter()
            .any(|word| cx.snapshot.outline(class.file).may_mention(word))
    };
    let inherits = class
        .ancestry
        .get(1)
        .and_then(|&(base, _)| cx.model.definition(base))
        .is_some_and(|id| cx.model.is_source(id));
    if !is_candidate || by_base.is_none() && stem.is_none() && !is_marked() && !inherits {
        return Vec::new();
    }
    let attributes = Inherited::of(cx, cx.source_chain(class.id).into_iter().map(Symbol::Type));
    let by_attribute =
        || mvc::CONTROLLER.iter().find_map(|dotted| Some(attributes.find(cx, dotted)?.1));
    let sees_mvc = || {
        cx.model
            .find_type(class.file.compilation, "Microsoft.AspNetCore.Mvc", "ControllerBase", 0)
            .is_some()
    };
    let evidence = by_base
        .or_else(by_attribute)
        .or_else(|| stem.filter(|_| sees_mvc()).map(|_| Evidence::Bound));
    let Some(evidence) = evidence.filter(|_| attributes.find(cx, mvc::NON_CONTROLLER).is_none())
    else {
        return Vec::new();
    };

    let mounts = Mount::serving(cx, mounts, class.file.compilation, |mapping| {
        matches!(mapping, Mapping::Controllers | Mapping::Conventional(_))
    });
    let outer = attributes.selectors(cx);
    let mut found = Vec::new();
    for overrides in
        public_methods(cx, class.id).into_iter().filter(|overrides| is_own(cx, overrides))
    {
        let own = Inherited::of(cx, overrides.iter().copied().map(Symbol::Member));
        let entry = EntryPoint::handled_by(
            EntryKind::Action,
            cx.entity(Symbol::Member(overrides[0])),
            evidence,
        );
        let Some(entry) = entry.filter(|_| own.find(cx, mvc::NON_ACTION).is_none()) else {
            continue;
        };
        let method = cx.model.member(overrides[0]).name.as_str();
        let action = own
            .text(cx, mvc::ACTION_NAME)
            .unwrap_or_else(|| method.strip_suffix("Async").unwrap_or(method).to_owned());
        let area = own.text(cx, mvc::AREA).or_else(|| attributes.text(cx, mvc::AREA));
        let values = [
            ("controller", Some(stem.unwrap_or(&def.name))),
            ("action", Some(action.as_str())),
            ("area", area.as_deref()),
        ];
        let demands = || attributes.authorization(cx).into_iter().chain(own.authorization(cx));
        for mount in &mounts {
            let authorization =
                authorization::combined(mount.authorization.iter().cloned().chain(demands()));
            for inner in own.selectors(cx) {
                for (mut templates, verbs) in
                    outer.iter().map(|outer| routes(outer, &inner, &values, mount))
                {
                    let template = (!templates.is_empty()).then(|| templates.remove(0));
                    let authorization = authorization.clone();
                    found.extend(template.map(|template| EntryPoint {
                        template: Some(template),
                        shortcuts: templates,
                        verbs,
                        authorization,
                        ..entry.clone()
                    }));
                }
            }
        }
    }
    found
}

/// An action's full template, then any shorter ones; and its verbs.
fn routes(
    outer: &Selector,
    inner: &Selector,
    values: &template::RouteValues,
    mount: &Mount,
) -> (Vec<String>, Vec<String>) {
    let verbs = if inner.verbs.is_empty() { outer.verbs.clone() } else { inner.verbs.clone() };
    let templates = match (outer.template.as_deref(), inner.template.as_deref(), &mount.pattern) {
        (None, None, Some(pattern)) => {
            let area = mount.area.iter().map(|area| ("area".to_owned(), area.clone()));
            template::conventional(
                pattern,
                values,
                &area.chain(mount.defaults.iter().cloned()).collect::<Vec<_>>(),
            )
        }
        (None, None, None) => Vec::new(),
        (outer, inner, _) => vec![template::with_tokens(
            &template::combined(outer.unwrap_or_default(), inner.unwrap_or_default()),
            values,
        )],
    };
    (templates.iter().map(|own| template::join([mount.prefix.as_str(), own])).collect(), verbs)
}
