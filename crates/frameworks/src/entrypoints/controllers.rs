//! The actions of MVC controllers, by ASP.NET Core's rules for finding them and combining their
//! routes.

use sharpsight_semantic::{Access, Symbol, TypeFlags};

use super::classes::{Class, PublicMethod, served_methods};
use super::mounts::{Mount, Served};
use super::template::{self, RouteValues};
use super::{EntryKind, EntryPoint};
use crate::attributes::{Attribute, attributes_of, authorization};
use crate::context::{Context, Evidence};
use crate::startup::Operand;
use crate::tables::mvc;

const SUFFIX: &str = "Controller";

pub(super) fn actions<'s>(
    cx: &Context<'s>,
    class: &Class,
    mounts: &[Mount],
) -> Vec<EntryPoint<'s>> {
    let Some(controller) = Controller::of(cx, class) else { return Vec::new() };
    let mounts = Mount::serving(cx, mounts, class.file.compilation, Served::Controllers);
    let methods = served_methods(cx, class.id);
    methods.iter().flat_map(|method| controller.routes_of(cx, method, &mounts)).collect()
}

struct Controller<'s> {
    /// Its name in a route: `Cart` for `CartController`.
    name: &'static str,
    attributes: Inherited<'s>,
    selectors: Vec<Selector>,
    evidence: Evidence,
}

impl<'s> Controller<'s> {
    /// A class is a controller by its base, by an attribute or by its name.
    fn of(cx: &Context<'s>, class: &Class) -> Option<Self> {
        let def = cx.model.type_def(class.id);
        let is_candidate = def.access == Access::Public
            && def.enclosing.is_none()
            && def.type_params.is_empty()
            && !def.flags.intersects(TypeFlags::ABSTRACT | TypeFlags::STATIC);
        if !is_candidate {
            return None;
        }
        let by_base = mvc::BASES.iter().find_map(|dotted| cx.among(&class.ancestry, dotted));
        let stem = without_suffix(def.name.as_str());
        if by_base.is_none() && stem.is_none() && !may_be_marked(cx, class) {
            return None;
        }
        let attributes = Inherited::of(cx, cx.source_chain(class.id).into_iter().map(Symbol::Type));
        if attributes.find(cx, mvc::NON_CONTROLLER).is_some() {
            return None;
        }
        let by_attribute = mvc::CONTROLLER.iter().find_map(|dotted| attributes.find(cx, dotted));
        let evidence = match (by_base, by_attribute) {
            (Some((_, evidence)), _) | (None, Some((_, evidence))) => evidence,
            (None, None) if stem.is_some() && sees_mvc(cx, class) => Evidence::Bound,
            (None, None) => return None,
        };
        let selectors = attributes.selectors(cx);
        Some(Self { name: stem.unwrap_or(def.name.as_str()), attributes, selectors, evidence })
    }

    /// One route for each mount, and each pair of a selector of the action and one of the class.
    fn routes_of(
        &self,
        cx: &Context<'s>,
        method: &PublicMethod,
        mounts: &[Mount],
    ) -> Vec<EntryPoint<'s>> {
        let mut found = Vec::new();
        let own = Inherited::of(cx, method.declarations().map(Symbol::Member));
        if own.find(cx, mvc::NON_ACTION).is_some() {
            return found;
        }
        let handler = cx.entity(Symbol::Member(method.id));
        let Some(mut action) = EntryPoint::handled_by(EntryKind::Action, handler, self.evidence)
        else {
            return found;
        };
        action.authorization = [self.attributes.authorization(cx), own.authorization(cx)].concat();

        let declared_name = cx.model.member(method.id).name.as_str();
        let given_name = own.text(cx, mvc::ACTION_NAME);
        let area = own.text(cx, mvc::AREA).or_else(|| self.attributes.text(cx, mvc::AREA));
        let values = RouteValues {
            controller: self.name,
            action: match &given_name {
                Some(name) => name,
                None => declared_name.strip_suffix("Async").unwrap_or(declared_name),
            },
            area: area.as_deref(),
        };
        let selectors = own.selectors(cx);
        for mount in mounts {
            for inner in &selectors {
                for outer in &self.selectors {
                    let templates = templates(outer, inner, &values, mount);
                    let Some(mut route) = action.routed(templates) else { continue };
                    let nearest = if inner.verbs.is_empty() { outer } else { inner };
                    route.verbs = nearest.verbs.clone();
                    found.push(route.mounted(mount));
                }
            }
        }
        found
    }
}

fn without_suffix(class: &str) -> Option<&str> {
    let (stem, suffix) = class.split_at_checked(class.len().checked_sub(SUFFIX.len())?)?;
    if suffix.eq_ignore_ascii_case(SUFFIX) { Some(stem) } else { None }
}

/// Whether a class could have `[Controller]` or `[ApiController]`, itself or from a base. This
/// spares binding the attributes of all other classes.
fn may_be_marked(cx: &Context, class: &Class) -> bool {
    let tree = cx.snapshot.outline(class.file);
    let base = class.ancestry.get(1).and_then(|&(base, _)| cx.model.definition(base));
    base.is_some_and(|base| cx.model.is_source(base))
        || tree.may_mention("Controller")
        || tree.may_mention("ApiController")
}

fn sees_mvc(cx: &Context, class: &Class) -> bool {
    let compilation = class.file.compilation;
    cx.model.find_type(compilation, "Microsoft.AspNetCore.Mvc", "ControllerBase", 0).is_some()
}

/// An action's full template, then any shorter ones. An action without routes of its own is reached
/// by the mount's pattern, if at all.
fn templates(
    outer: &Selector,
    inner: &Selector,
    values: &RouteValues,
    mount: &Mount,
) -> Vec<String> {
    match (outer.template.as_deref(), inner.template.as_deref(), &mount.pattern) {
        (None, None, None) => Vec::new(),
        (None, None, Some(pattern)) => template::conventional(pattern, values, &mount.defaults),
        (outer, inner, _) => {
            let whole = template::combined(outer.unwrap_or_default(), inner.unwrap_or_default());
            vec![template::with_tokens(&whole, values)]
        }
    }
}

/// The attributes of a declaration, then those of each one that it inherits from or overrides.
struct Inherited<'s> {
    declarations: Vec<Vec<Attribute<'s>>>,
}

impl<'s> Inherited<'s> {
    fn of(cx: &Context<'s>, declarations: impl Iterator<Item = Symbol>) -> Self {
        Self { declarations: declarations.map(|symbol| attributes_of(cx, symbol)).collect() }
    }

    fn find(&self, cx: &Context, dotted: &str) -> Option<(&Attribute<'s>, Evidence)> {
        let mut all = self.declarations.iter().flatten();
        all.find_map(|attribute| Some((attribute, attribute.is(cx, dotted)?)))
    }

    /// The first argument of the nearest attribute of a class.
    fn text(&self, cx: &Context, dotted: &str) -> Option<String> {
        let (attribute, _) = self.find(cx, dotted)?;
        Some(attribute.arguments.first()?.text())
    }

    fn authorization(&self, cx: &Context) -> Vec<String> {
        let furthest_first = self.declarations.iter().rev();
        furthest_first.flat_map(|attributes| authorization::among(cx, attributes)).collect()
    }

    /// There is always at least one.
    fn selectors(&self, cx: &Context) -> Vec<Selector> {
        // Routes are not inherited past the nearest declaration that has any.
        let mut written = Vec::new();
        for attributes in &self.declarations {
            written.extend(attributes.iter().filter_map(|attribute| Selector::of(cx, attribute)));
            if !written.is_empty() {
                break;
            }
        }
        // In `[Route("all")] [HttpGet]`, the route takes the verb that has no template. Without a
        // `[Route]`, such verbs share a selector of their own.
        let (mut routed, unrouted): (Vec<_>, Vec<_>) =
            written.into_iter().partition(|selector| selector.template.is_some());
        let verbs: Vec<_> = unrouted.iter().flat_map(|selector| selector.verbs.clone()).collect();
        let mut are_verbs_taken = false;
        for route in routed.iter_mut().filter(|selector| !selector.names_verbs) {
            route.verbs = verbs.clone();
            are_verbs_taken = true;
        }
        if routed.is_empty() || !unrouted.is_empty() && !are_verbs_taken {
            routed.push(Selector { verbs, ..Selector::default() });
        }
        routed
    }
}

/// A template, if any, and the verbs that go with it.
#[derive(Default)]
struct Selector {
    template: Option<String>,
    verbs: Vec<String>,
    /// Whether the attribute is of a kind that names verbs, as `[Route]` is not.
    names_verbs: bool,
}

impl Selector {
    /// None for an attribute that has nothing to do with routes.
    fn of(cx: &Context, attribute: &Attribute) -> Option<Self> {
        let is = |dotted: &str| attribute.is(cx, dotted).is_some();
        let arguments = &attribute.arguments;
        if is(mvc::ROUTE) {
            let template = arguments.first().and_then(Operand::text_unless_null);
            return Some(Self { template, ..Self::default() });
        }
        let (template, verbs) = if let Some((_, verb)) = mvc::VERBS.iter().find(|(it, _)| is(it)) {
            (arguments.first(), vec![(*verb).to_owned()])
        } else if is(mvc::ACCEPT_VERBS) {
            let verbs = arguments.iter().flat_map(|argument| argument.value.texts());
            (attribute.named("Route"), verbs.collect())
        } else if is(mvc::ANY_VERB) {
            (arguments.get(1), arguments.first()?.value.texts())
        } else {
            return None;
        };
        Some(Self {
            template: template.and_then(Operand::text_unless_null),
            verbs: verbs.iter().map(|verb| verb.to_uppercase()).collect(),
            names_verbs: true,
        })
    }
}
