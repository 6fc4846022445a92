//! Some tests of one project, under the names that its runner gives them.

use std::collections::{BTreeMap, BTreeSet};

use sharpsight_frameworks::test_frameworks::{
    Framework, Naming, classes_beside, is_explicit, naming, tests_run_by,
};
use sharpsight_navigation::{AnalysisError, Entity, inputs_of, name_of};
use sharpsight_project::{FilterSyntax, ProjectId};
use sharpsight_workspace::Control;

use super::filters::{self, Filter};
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
    /// This is empty for the global namespace.
    pub namespace: String,
    /// The names of the classes around it, outermost first, and its own.
    pub nesting: Vec<String>,
    /// The position of the first of those that is generic.
    first_generic: Option<usize>,
}

impl ClassName {
    fn of(class: Entity) -> Self {
        let model = class.model();
        let around = model.owner_of(class.symbol).into_iter().flat_map(|id| model.nesting(id));
        let mut defs: Vec<_> = around.map(|id| model.type_def(id)).collect();
        defs.reverse();
        Self {
            namespace: defs.last().map(|own| own.namespace.to_string()).unwrap_or_default(),
            nesting: defs.iter().map(|def| def.name.to_string()).collect(),
            first_generic: defs.iter().position(|def| def.arity > 0),
        }
    }

    /// `Shop.Outer+Inner`, cut where type arguments would follow.
    pub fn full(&self) -> String {
        let end = self.first_generic.map_or(self.nesting.len(), |position| position + 1);
        format!("{}{}", self.namespace_prefix(), self.nesting[..end].join("+"))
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

    /// Whether the report says enough to tell if it is of this class.
    fn tells_class(self, class: &ClassTests) -> bool {
        !self.class.is_empty() && class.naming != Naming::Own
    }

    fn may_be_of(self, class: &ClassTests) -> bool {
        let name = class.name.full();
        let rest = self.class.trim_start_matches('.').strip_prefix(&name);
        // Under Microsoft.Testing.Platform, NUnit gives just the namespace of a class that takes
        // arguments.
        let is_namespace =
            class.naming == Naming::WithArguments && self.class == class.name.namespace;
        !self.tells_class(class)
            || is_namespace
            || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['(', '<', '`', '.']))
    }
}

impl ClassTests {
    /// The names of the methods of those cases that may be of this class.
    fn reported_names<'a>(&self, cases: &[Reported<'a>]) -> BTreeSet<&'a str> {
        cases.iter().filter(|case| case.may_be_of(self)).map(|case| case.bare_method()).collect()
    }

    /// Just the tests that some cases are of.
    fn narrowed_to(&self, cases: &[Reported]) -> Self {
        // A case with a display name of its own may be of any test, so it brings its whole class,
        // if the runner told which that is.
        let is_of_unknown_method = |case: &Reported| {
            case.tells_class(self)
                && case.may_be_of(self)
                && !self.methods.contains(case.bare_method())
        };
        let mut kept = self.clone();
        if !cases.iter().any(is_of_unknown_method) {
            let names = self.reported_names(cases);
            let unwanted = kept.methods.extract_if(.., |name| !names.contains(name.as_str()));
            kept.others.extend(unwanted);
            kept.is_whole &= kept.methods.len() == self.methods.len();
        }
        kept
    }

    /// Whether a filter may name the class in place of its methods, and is shorter for it.
    pub fn is_shorter_by_class(&self) -> bool {
        self.is_whole && self.methods.len() > 1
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
            grain => filters::of_classes(syntax, &self.classes, grain),
        }
    }

    /// The tests of which no case was reported. A case with a name of its own may be of any test of
    /// its class.
    pub fn unreported(&self, cases: &[Reported]) -> Vec<String> {
        let mut missing = Vec::new();
        for class in &self.classes {
            let seen = class.reported_names(cases);
            let is_known = |name: &&str| {
                class.others.contains(*name)
                    || self.classes.iter().any(|other| other.methods.contains(*name))
            };
            if seen.iter().all(is_known) {
                let class_name = class.name.full().replace('+', ".");
                let unseen = class.methods.iter().filter(|name| !seen.contains(name.as_str()));
                missing.extend(unseen.map(|name| format!("{class_name}.{name}")));
            }
        }
        missing
    }

    /// Just the tests that some cases are of, or `None` if a case is of no test that is known.
    pub fn narrowed_to(&self, cases: &[Reported]) -> Option<Self> {
        let mut classes: Vec<_> = self.classes.iter().map(|it| it.narrowed_to(cases)).collect();
        classes.retain(|class| !class.methods.is_empty());
        let is_covered = |case: &Reported| {
            classes.iter().any(|class| {
                case.may_be_of(class)
                    && (case.tells_class(class) || class.methods.contains(case.bare_method()))
            })
        };
        if !cases.iter().all(is_covered) {
            return None;
        }
        let tests = classes.iter().map(|class| class.methods.len()).sum();
        Some(Self { classes, tests, grain: Grain::Methods, ..self.clone() })
    }

    /// How much of a command line its filter takes, with quotes and a space for each argument.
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

/// Gives one selection for each project that runs any of the targets. An explicit test is left out
/// unless it was asked for by name.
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
                let classes = projects.entry(inputs.project).or_default();
                let wanted = classes.entry(class.full_name()).or_default();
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

/// What a class runs, under all its frameworks, set against the methods that are wanted of it.
#[derive(Default)]
struct Survey<'s> {
    /// The class and its test framework, in a variant that has one of the methods.
    runner: Option<(Entity<'s>, Framework)>,
    /// The target frameworks under which it has one.
    frameworks: BTreeSet<String>,
    /// Its tests that are not wanted.
    others: BTreeSet<String>,
    /// Whether one of `others` is not explicit, and so runs when the class is selected.
    runs_others: bool,
    has_namesakes: bool,
}

impl<'s> Survey<'s> {
    fn of(
        wanted: &Wanted<'s>,
        methods: &BTreeSet<String>,
        control: &Control,
    ) -> Result<Self, AnalysisError> {
        // Runners compare names in any case.
        let folded_methods: BTreeSet<_> = methods.iter().map(|name| name.to_lowercase()).collect();
        let mut survey = Self::default();
        for (&target_framework, &class) in &wanted.variants {
            let mut matched = 0;
            for (test, recognition) in tests_run_by(class, control)? {
                let name = method_name(test);
                if folded_methods.contains(&name.to_lowercase()) {
                    matched += 1;
                }
                if methods.contains(&name) {
                    survey.frameworks.insert(target_framework.to_owned());
                    survey.runner = Some((class, recognition.framework));
                } else {
                    survey.runs_others |= !is_explicit(test);
                    survey.others.insert(name);
                }
            }
            survey.has_namesakes |= matched > wanted.tests.len();
        }
        Ok(survey)
    }
}

fn selection(
    project: ProjectId,
    classes: &BTreeMap<String, Wanted>,
    control: &Control,
) -> Result<Selection, AnalysisError> {
    let any_class = classes.values().flat_map(|wanted| wanted.variants.values()).next();
    let neighbours = any_class.map(|&class| classes_beside(class)).unwrap_or_default();
    // A filter on a class matches every test whose name holds this, in any case.
    let pattern = |name: &ClassName| name.full().to_lowercase() + ".";
    let patterns: Vec<_> = neighbours.iter().map(|&class| pattern(&ClassName::of(class))).collect();
    let mut selection = Selection {
        project,
        frameworks: BTreeSet::new(),
        classes: Vec::new(),
        tests: classes.values().map(|wanted| wanted.tests.len()).sum(),
        has_namesakes: false,
        grain: Grain::Methods,
    };
    for wanted in classes.values() {
        let methods = wanted.tests.iter().copied().map(method_name).collect();
        let survey = Survey::of(wanted, &methods, control)?;
        selection.frameworks.extend(survey.frameworks);
        selection.has_namesakes |= survey.has_namesakes;
        let Some((class, framework)) = survey.runner else { continue };

        let name = ClassName::of(class);
        let naming = naming(class, framework, control)?;
        let own_pattern = pattern(&name);
        let is_unique = patterns.iter().filter(|other| other.contains(&own_pattern)).count() <= 1;
        let generic_tests = wanted.tests.iter().copied().filter(|&test| is_generic(test));
        selection.classes.push(ClassTests {
            is_whole: is_unique && !survey.runs_others,
            generic_methods: generic_tests.map(method_name).collect(),
            rivals: rivals(&name, naming, &methods, &neighbours, control)?,
            name,
            naming,
            methods,
            others: survey.others,
        });
    }
    Ok(selection)
}

fn is_generic(test: Entity) -> bool {
    test.member().is_some_and(|id| !test.model().member(id).type_params.is_empty())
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
    let mut found = BTreeSet::new();
    let own_start = match own_naming {
        Naming::Plain => return Ok(found),
        Naming::WithArguments => own.full(),
        Naming::Own => own.namespace_prefix(),
    };
    for &class in neighbours {
        let name = ClassName::of(class).full();
        if name == own.full() || !name.contains(&own_start) {
            continue;
        }
        let tests = tests_run_by(class, control)?;
        if let Some((_, test)) = tests.iter().find(|it| methods.contains(&method_name(it.0))) {
            let is_plain = naming(class, test.framework, control)? == Naming::Plain;
            found.insert(if is_plain { name + "." } else { name });
        }
    }
    Ok(found)
}
