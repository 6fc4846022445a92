//! Some tests of one project, under the names that its runner gives them.

use std::collections::{BTreeMap, BTreeSet};

use sharpsight_navigation::{AnalysisError, Entity, inputs_of, name_of, owner_of};
use sharpsight_project::{FilterSyntax, ProjectId};
use sharpsight_semantic::Symbol;
use sharpsight_workspace::Control;

use super::filters::{self, Filter};
use super::fixtures::{Naming, classes_beside, is_explicit, naming, tests_run_by};
use super::frameworks::Framework;
use super::targets::TestTarget;

/// How exactly a filter names the tests. One that would be too long is made coarser.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grain {
    Methods,
    Classes,
    Project,
}

#[derive(Clone)]
pub struct Selection {
    pub project: ProjectId,
    /// The project's frameworks that have any of the tests.
    pub(super) frameworks: BTreeSet<String>,
    pub(super) classes: Vec<ClassTests>,
    /// How many methods are wanted, counting an inherited one for each class.
    pub(super) tests: usize,
    /// Whether a test that is not wanted has the name of one that is.
    pub(super) has_namesakes: bool,
    pub(super) grain: Grain,
}

/// Some tests of one class.
#[derive(Clone)]
pub(super) struct ClassTests {
    pub name: ClassName,
    pub naming: Naming,
    pub methods: BTreeSet<String>,
    /// Those of `methods` that have type parameters.
    pub generic_methods: BTreeSet<String>,
    /// The class's tests that are not wanted.
    pub others: BTreeSet<String>,
    /// Whether `methods` are all its tests, and the class's name is part of no other's.
    pub is_whole: bool,
    /// For a class whose `naming` is not plain: how the names start in other classes that have one
    /// of `methods`.
    pub rivals: BTreeSet<String>,
}

#[derive(Clone)]
pub(super) struct ClassName {
    /// Empty for the global namespace.
    pub namespace: String,
    /// The class's name and those of the classes around it, outermost first, each with whether it
    /// is generic.
    pub nesting: Vec<(String, bool)>,
}

impl ClassName {
    fn of(class: Entity) -> Self {
        let model = class.model();
        let around = owner_of(model, class.symbol).into_iter().flat_map(|id| model.nesting(id));
        let mut nesting: Vec<_> = around
            .map(|id| model.type_def(id))
            .map(|def| (def.name.to_string(), def.arity > 0))
            .collect();
        nesting.reverse();
        let namespace = match class.symbol {
            Symbol::Type(id) => model.type_def(id).namespace.to_string(),
            _ => String::new(),
        };
        Self { namespace, nesting }
    }

    /// `Shop.Outer+Inner`, cut where type arguments would follow.
    pub fn full(&self) -> String {
        let end = self
            .nesting
            .iter()
            .position(|&(_, is_generic)| is_generic)
            .map_or(self.nesting.len(), |at| at + 1);
        let names: Vec<_> = self.nesting[..end].iter().map(|(name, _)| name.as_str()).collect();
        format!("{}{}", self.namespace_prefix(), names.join("+"))
    }

    /// `Shop.`, or nothing for the global namespace.
    pub fn namespace_prefix(&self) -> String {
        if self.namespace.is_empty() { String::new() } else { format!("{}.", self.namespace) }
    }
}

/// A test case as a runner reported it. `class` is empty if the runner does not say.
#[derive(Clone, Copy)]
pub struct Reported<'a> {
    pub class: &'a str,
    pub method: &'a str,
}

impl<'a> Reported<'a> {
    /// `Rows` for `Shop.Checks.Rows(1)`, `Rows (1)` or `Rows<int>`.
    fn bare_method(self) -> &'a str {
        let name = self.method.split(['(', '<']).next().unwrap_or_default().trim_end();
        name.rsplit('.').next().unwrap_or_default()
    }

    fn may_be_of(self, class: &ClassTests) -> bool {
        let name = class.name.full();
        let rest = self.class.trim_start_matches('.').strip_prefix(&name);
        // Under Microsoft.Testing.Platform, NUnit gives just the namespace of a class that takes
        // arguments.
        let is_namespace =
            class.naming == Naming::WithArguments && self.class == class.name.namespace;
        self.class.is_empty()
            || class.naming == Naming::Own
            || is_namespace
            || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['(', '<', '`', '.']))
    }
}

impl Selection {
    /// The runner's arguments that select the tests. There are none once it has been widened to the
    /// whole project.
    pub fn arguments(&self, syntax: FilterSyntax) -> Vec<String> {
        self.filter(syntax).arguments
    }

    pub(super) fn filter(&self, syntax: FilterSyntax) -> Filter {
        match self.grain {
            Grain::Project => Filter { arguments: Vec::new(), is_wider: true },
            grain => filters::of_classes(syntax, &self.classes, grain == Grain::Classes),
        }
    }

    /// The tests of which no case was reported. A case with a name of its own may be of any test of
    /// its class.
    pub fn unreported(&self, cases: &[Reported]) -> Vec<String> {
        let mut missing = Vec::new();
        for class in &self.classes {
            let seen: BTreeSet<_> =
                cases.iter().filter(|it| it.may_be_of(class)).map(|it| it.bare_method()).collect();
            let is_known = |name: &&str| {
                class.others.contains(*name)
                    || self.classes.iter().any(|other| other.methods.contains(*name))
            };
            if seen.iter().all(is_known) {
                let unseen = class.methods.iter().filter(|name| !seen.contains(name.as_str()));
                missing.extend(
                    unseen.map(|name| format!("{}.{name}", class.name.full().replace('+', "."))),
                );
            }
        }
        missing
    }

    /// Just the tests that some cases are of. None if a case is of no test that is known.
    pub fn narrowed_to(&self, cases: &[Reported]) -> Option<Self> {
        let mut classes = Vec::new();
        for class in &self.classes {
            let names: BTreeSet<_> =
                cases.iter().filter(|it| it.may_be_of(class)).map(|it| it.bare_method()).collect();
            // A case with a name of its own brings its whole class, if the runner told which that
            // is.
            let is_nameless = |case: &Reported| {
                !case.class.is_empty()
                    && case.may_be_of(class)
                    && !class.methods.contains(case.bare_method())
            };
            let mut kept = class.clone();
            if class.naming == Naming::Own || !cases.iter().any(is_nameless) {
                let (methods, others) =
                    class.methods.iter().cloned().partition(|name| names.contains(name.as_str()));
                kept.methods = methods;
                kept.others.extend::<BTreeSet<_>>(others);
                kept.is_whole &= kept.methods.len() == class.methods.len();
            }
            if !kept.methods.is_empty() {
                classes.push(kept);
            }
        }
        let is_covered = |case: &Reported| {
            classes.iter().any(|class| {
                let is_class_told = !case.class.is_empty() && class.naming != Naming::Own;
                case.may_be_of(class)
                    && (is_class_told || class.methods.contains(case.bare_method()))
            })
        };
        let tests = classes.iter().map(|class| class.methods.len()).sum();
        cases.iter().all(is_covered).then(|| Self {
            classes,
            tests,
            grain: Grain::Methods,
            ..self.clone()
        })
    }

    pub(super) fn bytes(&self, syntax: FilterSyntax) -> usize {
        self.arguments(syntax).iter().map(|word| word.len() + 3).sum()
    }

    pub(super) fn widen(&mut self) {
        self.grain = if self.grain == Grain::Methods { Grain::Classes } else { Grain::Project };
    }

    /// Widens it to whole classes, and then to the whole project, until its filter fits in every
    /// syntax.
    pub fn within(mut self, max_bytes: usize) -> Self {
        while FilterSyntax::ALL.into_iter().any(|syntax| self.bytes(syntax) > max_bytes) {
            self.widen();
        }
        self
    }
}

/// A class under each of a project's frameworks, and the tests that are wanted of it.
#[derive(Default)]
struct Wanted<'s> {
    variants: BTreeMap<&'s str, Entity<'s>>,
    tests: Vec<Entity<'s>>,
}

/// One for each project that runs any of the targets. An explicit test is left out unless it was
/// asked for by name.
pub fn select_tests(
    targets: &[TestTarget],
    control: &Control,
) -> Result<Vec<Selection>, AnalysisError> {
    let mut projects: BTreeMap<ProjectId, BTreeMap<String, Wanted>> = BTreeMap::new();
    for target in targets.iter().filter(|target| !target.is_held_back()) {
        for fixture in &target.fixtures {
            let mut covered = BTreeSet::new();
            for class in fixture.variants().into_iter().map(|symbol| fixture.related(symbol)) {
                let Some(inputs) = class.compilation().map(|id| inputs_of(class.snapshot, id))
                else {
                    continue;
                };
                let wanted = projects
                    .entry(inputs.project)
                    .or_default()
                    .entry(class.full_name())
                    .or_default();
                wanted.variants.insert(&inputs.framework, class);
                if covered.insert(inputs.project) {
                    wanted.tests.push(target.test);
                }
            }
        }
    }
    projects.into_iter().map(|(project, classes)| selection(project, &classes, control)).collect()
}

fn method_name(test: Entity) -> String {
    name_of(test.model(), test.symbol).to_string()
}

fn selection(
    project: ProjectId,
    classes: &BTreeMap<String, Wanted>,
    control: &Control,
) -> Result<Selection, AnalysisError> {
    let any_class = classes.values().flat_map(|wanted| wanted.variants.values()).next();
    let neighbours = any_class.map(|&class| classes_beside(class)).unwrap_or_default();
    // Runners compare names in any case.
    let folded_names: Vec<_> =
        neighbours.iter().map(|&class| ClassName::of(class).full().to_lowercase() + ".").collect();
    let mut selection = Selection {
        project,
        frameworks: BTreeSet::new(),
        classes: Vec::new(),
        tests: classes.values().map(|wanted| wanted.tests.len()).sum(),
        has_namesakes: false,
        grain: Grain::Methods,
    };
    for wanted in classes.values() {
        let methods: BTreeSet<_> = wanted.tests.iter().map(|&test| method_name(test)).collect();
        let folded_methods: BTreeSet<_> = methods.iter().map(|name| name.to_lowercase()).collect();
        let (mut others, mut runs_others, mut found) = (BTreeSet::new(), false, None);
        for (&target_framework, &class) in &wanted.variants {
            let mut matched = 0;
            for (test, recognition) in tests_run_by(class, control)? {
                let name = method_name(test);
                matched += usize::from(folded_methods.contains(&name.to_lowercase()));
                if methods.contains(&name) {
                    selection.frameworks.insert(target_framework.to_owned());
                    found = Some((class, recognition.framework));
                } else {
                    runs_others |= !is_explicit(test);
                    others.insert(name);
                }
            }
            selection.has_namesakes |= matched > wanted.tests.len();
        }
        let Some((class, framework)) = found else { continue };
        let name = ClassName::of(class);
        let naming =
            if framework == Framework::NUnit { naming(class, control)? } else { Naming::Plain };
        let needle = name.full().to_lowercase() + ".";
        let is_generic = |test: &&Entity| {
            test.member().is_some_and(|id| !test.model().member(id).type_params.is_empty())
        };
        selection.classes.push(ClassTests {
            is_whole: !runs_others
                && folded_names.iter().filter(|other| other.contains(&needle)).count() <= 1,
            generic_methods: wanted
                .tests
                .iter()
                .filter(is_generic)
                .map(|&test| method_name(test))
                .collect(),
            rivals: if naming == Naming::Plain {
                BTreeSet::new()
            } else {
                rivals(&name, naming, &methods, &neighbours, control)?
            },
            name,
            naming,
            methods,
            others,
        });
    }
    Ok(selection)
}

/// See [`ClassTests::rivals`]. Only those matter that the start of the class's own names would
/// match too.
fn rivals(
    own: &ClassName,
    own_naming: Naming,
    methods: &BTreeSet<String>,
    neighbours: &[Entity],
    control: &Control,
) -> Result<BTreeSet<String>, AnalysisError> {
    let own_start = if own_naming == Naming::Own { own.namespace_prefix() } else { own.full() };
    let mut found = BTreeSet::new();
    for &class in neighbours {
        let name = ClassName::of(class).full();
        if name != own.full()
            && name.contains(&own_start)
            && tests_run_by(class, control)?
                .iter()
                .any(|&(test, _)| methods.contains(&method_name(test)))
        {
            found.insert(if naming(class, control)? == Naming::Plain { name + "." } else { name });
        }
    }
    Ok(found)
}
