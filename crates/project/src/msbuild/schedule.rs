//! Which of a repository's own targets a build would reach before it calls the compiler, and in
//! what order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Evaluation;
use super::evaluation::Deferred;
use super::expand::Scope;
use super::text::split_list;

/// The SDK's targets that are commonly hooked, in the order of a build, and its lists of targets to
/// run.
const STAGES: &str = "$(BuildDependsOn) BeforeBuild $(PrepareForBuildDependsOn) PrepareForBuild \
                      PreBuildEvent $(ResolveReferencesDependsOn) BeforeResolveReferences \
                      AssignProjectConfiguration ResolveProjectReferences ResolvePackageAssets \
                      ResolveAssemblyReferences AfterResolveReferences ResolveReferences \
                      PrepareResources $(CompileDependsOn) FindReferenceAssembliesForReferences \
                      GenerateGlobalUsings GetAssemblyVersion GetAssemblyAttributes \
                      CreateGeneratedAssemblyInfoInputsCacheFile CoreGenerateAssemblyInfo \
                      GenerateAssemblyInfo GenerateMSBuildEditorConfigFileShouldRun \
                      GenerateMSBuildEditorConfigFile BeforeCompile $(CoreCompileDependsOn) \
                      AddImplicitDefineConstants";
/// The targets of a restore that are hooked to change what it collects.
const RESTORE_STAGES: &str = "_GetRestoreProjectStyle;CollectPackageReferences;\
                              CollectCentralPackageVersions;CollectFrameworkReferences;\
                              _GenerateRestoreProjectSpec;_GenerateProjectRestoreGraphPerFramework";
/// Marks where the SDK's own entries stand in a list of targets. What follows them comes after the
/// compiler.
pub const BUILT_IN_TARGETS: &str = "CoreCompile";
const MAX_DEPTH: usize = 100;

/// The targets of an evaluation, by lower-case name.
pub(super) struct Schedule {
    definitions: FxHashMap<String, Deferred>,
    before: FxHashMap<String, Vec<String>>,
    after: FxHashMap<String, Vec<String>>,
    reached: FxHashSet<String>,
}

/// What is done with each target that is reached.
pub(super) trait Visitor {
    fn applies(&mut self, target: &Deferred) -> bool;
    fn expand(&self, target: &Deferred, text: &str) -> String;
    fn run(&mut self, target: &Deferred);
}

fn names(list: &str) -> Vec<String> {
    split_list(list).map(str::to_ascii_lowercase).collect()
}

impl Schedule {
    pub fn new(evaluation: &Evaluation) -> Self {
        let name =
            |target: &Deferred| target.element().attribute("Name").trim().to_ascii_lowercase();
        // The last definition of a name replaces the others, with their hooks.
        let definitions: FxHashMap<_, _> =
            evaluation.targets.iter().map(|each| (name(each), each.clone())).collect();
        let hooks = |attribute: &str| {
            let mut hooks: FxHashMap<String, Vec<String>> = FxHashMap::default();
            for target in &evaluation.targets {
                if std::ptr::eq(definitions[&name(target)].element(), target.element()) {
                    let hooked = Scope::new(evaluation, &target.file)
                        .expand(target.element().attribute(attribute));
                    for hooked in names(&hooked) {
                        hooks.entry(hooked).or_default().push(name(target));
                    }
                }
            }
            hooks
        };
        let (before, after) = (hooks("BeforeTargets"), hooks("AfterTargets"));
        Schedule { definitions, before, after, reached: FxHashSet::default() }
    }

    /// The names that a build asks for before the compiler.
    pub fn roots(evaluation: &Evaluation) -> Vec<String> {
        let scope = Scope::new(evaluation, &evaluation.project);
        let stages = STAGES.split(' ').flat_map(|stage| {
            let is_early = |name: &String| !name.eq_ignore_ascii_case(BUILT_IN_TARGETS);
            names(&scope.expand(stage)).into_iter().take_while(is_early)
        });
        names(&evaluation.initial_targets).into_iter().chain(stages).collect()
    }

    /// The names that a restore asks for.
    pub fn restore_roots(evaluation: &Evaluation) -> Vec<String> {
        [names(&evaluation.initial_targets), names(RESTORE_STAGES)].concat()
    }

    /// Visits the roots, and then what comes just before the compiler.
    pub fn visit_all(mut self, roots: &[String], visitor: &mut impl Visitor) {
        let last = self.before.remove("corecompile").unwrap_or_default();
        self.visit_each(&[roots, &last].concat(), visitor);
    }

    pub fn visit_each(mut self, roots: &[String], visitor: &mut impl Visitor) {
        for name in roots {
            self.visit(name, visitor, 0);
        }
    }

    fn visit(&mut self, name: &str, visitor: &mut impl Visitor, depth: usize) {
        let is_late = ["build", "corebuild", "compile", "corecompile"].contains(&name);
        if is_late || depth > MAX_DEPTH || !self.reached.insert(name.to_owned()) {
            return;
        }
        // A false condition skips a target and what it depends on, but not its hooks.
        let target = self.definitions.remove(name).filter(|target| visitor.applies(target));
        let depends_on = target
            .as_ref()
            .map(|each| visitor.expand(each, each.element().attribute("DependsOnTargets")));
        let before = self.before.remove(name).unwrap_or_default();
        for earlier in names(&depends_on.unwrap_or_default()).iter().chain(&before) {
            self.visit(earlier, visitor, depth + 1);
        }
        if let Some(target) = &target {
            visitor.run(target);
        }
        for later in self.after.remove(name).unwrap_or_default() {
            self.visit(&later, visitor, depth + 1);
        }
    }
}
