//! The places at which an application serves its controllers, pages and components.

use sharpsight_navigation::Entity;
use sharpsight_semantic::CompilationId;

use super::template::{self, RouteDefault};
use crate::attributes::authorization::Demand;
use crate::context::Context;
use crate::startup::{Action, Operand, Setup, Step};
use crate::tables::{self, Dialect, Mapping};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Served {
    Controllers(Dialect),
    Pages,
    Components,
}

/// A call such as `MapControllers()`, which serves all the classes of a kind in an application's
/// sight.
#[derive(Clone)]
pub(super) struct Mount {
    served: Served,
    pub root: Option<CompilationId>,
    pub prefix: String,
    pub authorization: Vec<Demand>,
    /// What is demanded of just the actions that `pattern` reaches.
    pub pattern_authorization: Vec<Demand>,
    /// Patterns are tried in the order in which they were added, after all routes of attributes.
    pub order: i32,
    /// Whether it stands in for a call that was not found.
    pub is_stand_in: bool,
    /// For the route of an area of MVC 5, the namespace of the area.
    area_namespace: Option<&'static str>,
    /// The template for controllers without routes of their own.
    pub pattern: Option<String>,
    /// The values that the pattern may leave out.
    pub defaults: Vec<RouteDefault>,
}

impl Mount {
    pub fn all_in(cx: &Context, setup: &Setup) -> Vec<Self> {
        let mut all: Vec<_> = setup.steps.iter().filter_map(|it| Self::of(cx, setup, it)).collect();
        // An application has one set of actions, so what `MapControllers()` demands holds for each
        // of them, whichever call serves it.
        let whole: Vec<_> = all.iter().filter(|mount| mount.pattern.is_none()).cloned().collect();
        for (mount, order) in all.iter_mut().filter(|mount| mount.pattern.is_some()).zip(1..) {
            mount.order = order;
            let is_beside = |other: &&Self| {
                (other.served, other.root, &other.prefix)
                    == (mount.served, mount.root, &mount.prefix)
            };
            if let Some(other) = whole.iter().find(is_beside) {
                mount.authorization = other.authorization.clone();
            }
        }
        all
    }

    /// The routes of an area serve the controllers in its namespace, and no others do.
    pub fn keep_area(mounts: &mut Vec<Self>, namespace: &str) {
        let is_own =
            |mount: &Self| mount.area_namespace.is_some_and(|it| namespace.starts_with(it));
        if mounts.iter().any(is_own) {
            mounts.retain(is_own);
        }
        for other in mounts.iter_mut().filter(|it| it.area_namespace.is_some() && !is_own(it)) {
            other.pattern = None;
        }
    }

    /// The mounts that serve a compilation's classes. If there is none, one that adds nothing
    /// stands in.
    pub fn serving(
        cx: &Context,
        mounts: &[Self],
        classes: CompilationId,
        served: Served,
    ) -> Vec<Self> {
        let sees = |root| cx.reaches(root, classes) && cx.is_test(root) == cx.is_test(classes);
        let serves = |mount: &&Self| mount.served == served && mount.root.is_some_and(sees);
        let found: Vec<_> = mounts.iter().filter(serves).cloned().collect();
        if found.is_empty() { vec![Self::plain(served, Some(classes))] } else { found }
    }

    fn plain(served: Served, root: Option<CompilationId>) -> Self {
        Self {
            served,
            root,
            pattern_authorization: Vec::new(),
            order: 0,
            is_stand_in: true,
            area_namespace: None,
            prefix: String::new(),
            authorization: Vec::new(),
            pattern: None,
            defaults: Vec::new(),
        }
    }

    fn of(cx: &Context, setup: &Setup, step: &Step) -> Option<Self> {
        let Action::Endpoint { builder, mapping, .. } = step.action else { return None };
        let served = match mapping {
            Mapping::Controllers | Mapping::Conventional(_) => Served::Controllers(Dialect::Core),
            Mapping::Classic(dialect) => Served::Controllers(dialect),
            Mapping::Pages => Served::Pages,
            Mapping::Components => Served::Components,
            _ => return None,
        };
        let mut mount = Self::plain(served, step.root);
        mount.is_stand_in = step.uncalled.is_some();
        mount.prefix = template::join(setup.prefixes(builder));
        mount.authorization = setup.authorization(builder, step);
        if let (Mapping::Conventional(_), Some(parent)) = (mapping, setup.parent(builder)) {
            let around = setup.authorization(parent, step);
            mount.pattern_authorization = std::mem::replace(&mut mount.authorization, around);
        }
        match mapping {
            Mapping::Conventional(None) => {
                mount.pattern = Some(tables::DEFAULT_CONTROLLER_ROUTE.to_owned());
            }
            Mapping::Conventional(Some(position)) => {
                mount.pattern = step.call.argument(position).map(Operand::text);
                // `MapAreaControllerRoute(name, area, pattern)`
                if position == 2
                    && let Some(area) = step.call.argument(1)
                {
                    mount.defaults.push(RouteDefault { name: "area".into(), value: area.text() });
                }
                if let Some(defaults) = step.call.argument(position + 1) {
                    mount.defaults.extend(literal_members(defaults.source));
                }
            }
            Mapping::Classic(_) => {
                let call = &step.call;
                let defaults = call.argument(2).map_or("", |defaults| defaults.source);
                mount.pattern = call.argument(1).map(|it| with_optional(it.text(), defaults));
                mount.defaults.extend(literal_members(defaults));
                let around = Entity::around(cx.snapshot, call.file, call.at);
                let area = around.filter(|member| member.name() == "RegisterArea");
                let class = area.and_then(|member| cx.model.owner_of(member.symbol));
                mount.area_namespace = class.map(|id| cx.model.type_def(id).namespace.as_str());
            }
            _ => {}
        }
        Some(mount)
    }

    /// A template of a class, as it is served here.
    pub fn under(&self, template: &str) -> String {
        template::join([self.prefix.as_str(), template])
    }
}

/// The members of `new { controller = "Home" }` whose values are literal texts.
fn literal_members(source: &str) -> impl Iterator<Item = RouteDefault> {
    source.split(['{', ',', '}']).filter_map(|member| {
        let (name, value) = member.split_once('=')?;
        let text = value.trim().strip_prefix('"')?.strip_suffix('"')?;
        Some(RouteDefault { name: name.trim().to_lowercase(), value: text.to_owned() })
    })
}

/// Writes `{id?}` for the `{id}` of a pattern whose defaults have `id = RouteParameter.Optional`.
fn with_optional(mut pattern: String, defaults: &str) -> String {
    for (name, value) in defaults.split(['{', ',', '}']).filter_map(|it| it.split_once('=')) {
        if value.trim().ends_with("Parameter.Optional") {
            let name = name.trim();
            pattern = pattern.replace(&format!("{{{name}}}"), &format!("{{{name}?}}"));
        }
    }
    pattern
}
