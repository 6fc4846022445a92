//! The places at which an application serves its controllers, pages and components.

use sharpsight_semantic::CompilationId;

use super::template::{self, RouteDefault};
use crate::context::Context;
use crate::startup::{Action, Operand, Setup, Step};
use crate::tables::{self, Mapping};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Served {
    Controllers,
    Pages,
    Components,
}

/// A call such as `MapControllers()`, which serves all the classes of a kind in an application's
/// sight.
#[derive(Clone)]
pub(super) struct Mount {
    served: Served,
    root: Option<CompilationId>,
    pub prefix: String,
    pub authorization: Vec<String>,
    /// The template for controllers without routes of their own.
    pub pattern: Option<String>,
    /// The values that the pattern may leave out.
    pub defaults: Vec<RouteDefault>,
}

impl Mount {
    pub fn all_in(setup: &Setup) -> Vec<Self> {
        setup.steps.iter().filter_map(|step| Self::of(setup, step)).collect()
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
        if found.is_empty() { vec![Self::plain(served)] } else { found }
    }

    fn plain(served: Served) -> Self {
        Self {
            served,
            root: None,
            prefix: String::new(),
            authorization: Vec::new(),
            pattern: None,
            defaults: Vec::new(),
        }
    }

    fn of(setup: &Setup, step: &Step) -> Option<Self> {
        let Action::Endpoint { builder, mapping, .. } = step.action else { return None };
        let mut mount = Self::plain(match mapping {
            Mapping::Controllers | Mapping::Conventional(_) => Served::Controllers,
            Mapping::Pages => Served::Pages,
            Mapping::Components => Served::Components,
            _ => return None,
        });
        mount.root = step.root;
        mount.prefix = template::join(setup.prefixes(builder));
        mount.authorization = setup.authorization(builder).collect();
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
