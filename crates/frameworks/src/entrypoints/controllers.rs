//! The actions of MVC controllers, by their framework's rules for finding them and combining their
//! routes.

use sharpsight_semantic::{Access, MemberId, Symbol, TypeFlags};

use super::classes::{Class, PublicMethod, served_methods};
use super::dialects::{VERBS, web_api_templates};
use super::mounts::{Mount, Served};
use super::template::{self, RouteValues};
use super::{EntryKind, EntryPoint};
use crate::attributes::authorization::{self, Demand};
use crate::attributes::{Attribute, attributes_of};
use crate::context::{Context, Evidence};
use crate::startup::{Operand, Value, version};
use crate::tables::{Dialect, mvc};

const SUFFIX: &str = "Controller";

pub(super) fn actions<'s>(
    cx: &Context<'s>,
    class: &Class,
    mounts: &[Mount],
) -> Vec<EntryPoint<'s>> {
    let Some(controller) = Controller::of(cx, class) else { return Vec::new() };
    let served = Served::Controllers(controller.dialect);
    let mut mounts = Mount::serving(cx, mounts, class.file.compilation, served);
    Mount::keep_area(&mut mounts, cx.model.type_def(class.id).namespace.as_str());
    let methods = served_methods(cx, class.id);
    methods.iter().flat_map(|method| controller.routes_of(cx, method, &mounts)).collect()
}

/// The framework whose controllers' base a class derives from.
pub(super) fn dialect_of(cx: &Context, class: &Class) -> Option<(Dialect, Evidence)> {
    Dialect::ALL.into_iter().find_map(|dialect| {
        let (_, evidence) = dialect.bases().iter().find_map(|it| cx.among(&class.ancestry, it))?;
        Some((dialect, evidence))
    })
}

struct Controller<'s> {
    dialect: Dialect,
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
        let by_base = dialect_of(cx, class);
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
        let dialect = by_base.map_or(Dialect::Core, |(dialect, _)| dialect);
        let selectors = attributes.selectors(cx, dialect);
        Some(Self {
            dialect,
            name: stem.unwrap_or(def.name.as_str()),
            attributes,
            selectors,
            evidence,
        })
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
        let dialect = self.dialect;
        let has = |name| own.find(cx, &dialect.attribute(name)).is_some();
        if has("NonAction") || has("ChildActionOnly") {
            return found;
        }
        let handler = cx.entity(Symbol::Member(method.id));
        let Some(mut action) = EntryPoint::handled_by(EntryKind::Action, handler, self.evidence)
        else {
            return found;
        };
        action.authorization = own.authorization(cx);
        // `[OverrideAuthorization]` sets aside what the class and the global filters demand.
        if !has("OverrideAuthorization") {
            action.inherit_authorization(&self.attributes.authorization(cx));
            let overrides = self.attributes.find(cx, &dialect.attribute("OverrideAuthorization"));
            action.dialect = overrides.is_none().then_some(dialect);
        }
        let versions =
            [(&own, "MapToApiVersion"), (&own, "ApiVersion"), (&self.attributes, "ApiVersion")];
        let mut versions = versions.into_iter().map(|(holder, name)| holder.versions(cx, name));
        action.versions = versions.find(|found| !found.is_empty()).unwrap_or_default();

        let declared_name = cx.model.member(method.id).name.as_str();
        let given_name = own.text(cx, &dialect.attribute("ActionName"));
        let area = dialect.attribute("Area");
        let area = own.text(cx, &area).or_else(|| self.attributes.text(cx, &area));
        let values = RouteValues {
            controller: self.name,
            action: match (&given_name, dialect) {
                (Some(name), _) => name,
                (None, Dialect::Core) => {
                    declared_name.strip_suffix("Async").unwrap_or(declared_name)
                }
                (None, _) => declared_name,
            },
            area: area.as_deref(),
        };
        let selectors = own.selectors(cx, dialect);
        for mount in mounts {
            for inner in &selectors {
                for outer in &self.selectors {
                    let written = self.attribute_template(cx, outer, inner, &values);
                    let is_conventional = written.is_none();
                    let templates = match written {
                        Some(template) => vec![template],
                        None => self.conventional_templates(cx, method.id, &values, mount),
                    };
                    let Some(mut route) = action.routed(templates) else { continue };
                    let nearest = if inner.verbs.is_empty() { outer } else { inner };
                    route.verbs = nearest.verbs.clone();
                    if route.verbs.is_empty() {
                        route.verbs = dialect.implied_verbs(declared_name);
                    }
                    route.order = inner.order.or(outer.order).unwrap_or_default();
                    if is_conventional {
                        route.order = mount.order;
                        route.inherit_authorization(&mount.pattern_authorization);
                    }
                    found.push(route.mounted(mount));
                }
            }
        }
        found
    }

    /// None for an action without routes of its own.
    fn attribute_template(
        &self,
        cx: &Context,
        outer: &Selector,
        inner: &Selector,
        values: &RouteValues,
    ) -> Option<String> {
        let (outer, inner) = (outer.template.as_deref(), inner.template.as_deref());
        let nearest = inner.or(outer)?;
        if self.dialect == Dialect::Core {
            let whole = template::combined(outer.unwrap_or_default(), inner.unwrap_or_default());
            return Some(template::with_tokens(&whole, values));
        }
        // In the older frameworks, a class's route only stands in for an action's.
        let text =
            |name| self.attributes.text(cx, &self.dialect.attribute(name)).unwrap_or_default();
        let prefix = template::join([text("RouteArea").as_str(), &text("RoutePrefix")]);
        Some(template::combined(&prefix, nearest).replace("{action}", values.action))
    }

    /// The full template by which a mount's pattern reaches an action, then any shorter ones.
    fn conventional_templates(
        &self,
        cx: &Context,
        action: MemberId,
        values: &RouteValues,
        mount: &Mount,
    ) -> Vec<String> {
        match (&mount.pattern, self.dialect) {
            (None, _) => Vec::new(),
            (Some(pattern), Dialect::WebApi) => {
                web_api_templates(cx, action, pattern, values, &mount.defaults)
            }
            (Some(pattern), _) => template::conventional(pattern, values, &mount.defaults),
        }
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

    /// The versions in the attributes of a name, whose package may be missing.
    fn versions(&self, cx: &Context, name: &str) -> Vec<String> {
        let all = self.declarations.iter().flatten();
        let named = all.filter(|it| cx.name_of(it.class()).trim_end_matches("Attribute") == name);
        named.map(|attribute| version(&attribute.arguments)).collect()
    }

    fn authorization(&self, cx: &Context) -> Vec<Demand> {
        let furthest_first = self.declarations.iter().rev();
        furthest_first.flat_map(|attributes| authorization::among(cx, attributes)).collect()
    }

    /// There is always at least one.
    fn selectors(&self, cx: &Context, dialect: Dialect) -> Vec<Selector> {
        // Routes are not inherited past the nearest declaration that has any.
        let mut written = Vec::new();
        for attributes in &self.declarations {
            written.extend(
                attributes.iter().filter_map(|attribute| Selector::of(cx, attribute, dialect)),
            );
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
    order: Option<i32>,
}

impl Selector {
    /// None for an attribute that has nothing to do with routes.
    fn of(cx: &Context, attribute: &Attribute, dialect: Dialect) -> Option<Self> {
        let is = |name: &str| attribute.is(cx, &dialect.attribute(name)).is_some();
        let arguments = &attribute.arguments;
        let order = match attribute.named("Order").map(|order| &order.value) {
            Some(&Value::Number(order)) => Some(order),
            _ => None,
        };
        if is("Route") {
            let mut template = arguments.first().and_then(Operand::text_unless_null);
            if dialect != Dialect::Core {
                template.get_or_insert_default();
            }
            return Some(Self { template, order, ..Self::default() });
        }
        let (template, verbs) = if let Some(verb) = VERBS.iter().find(|it| is(&format!("Http{it}")))
        {
            (arguments.first(), vec![(*verb).to_owned()])
        } else if is("AcceptVerbs") {
            (attribute.named("Route"), arguments.iter().flat_map(accepted_verbs).collect())
        } else if attribute.is(cx, mvc::ANY_VERB).is_some() {
            (arguments.get(1), arguments.first()?.value.texts())
        } else {
            return None;
        };
        Some(Self {
            template: template.and_then(Operand::text_unless_null),
            verbs: verbs.iter().map(|verb| verb.to_uppercase()).collect(),
            names_verbs: true,
            order,
        })
    }
}

/// The verbs of `"GET"`, or of MVC 5's `HttpVerbs.Get | HttpVerbs.Post`.
fn accepted_verbs(argument: &Operand) -> Vec<String> {
    let flags = argument.source.split('|').filter_map(|it| it.trim().strip_prefix("HttpVerbs."));
    argument.value.texts().into_iter().chain(flags.map(str::to_owned)).collect()
}
