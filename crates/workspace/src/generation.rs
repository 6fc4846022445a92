//! Decides whether the model of symbols outlives an edit, and makes a new one if it does not.
//!
//! A model is one *generation* of symbols. It lasts while no declaration and no reference changes,
//! so it survives an edit from `int F() => 1;` to `int F() => 2;`, but not one to `long F() => 1;`.

use std::sync::Arc;

use rayon::prelude::*;
use sharpsight_project::{Compilation, Nullable, OutputKind, Solution};
use sharpsight_semantic::{CompilationId, CompilationInput, Model, Reference, ReferenceTarget};
use sharpsight_syntax::Tree;

use crate::assemblies::Assemblies;
use crate::sources::{Sources, parse_options};

pub(crate) struct Generation {
    pub model: Arc<Model>,
    /// By compilation, whether it sees other declarations than it did in the previous model.
    affected: Vec<bool>,
}

impl Generation {
    /// Keeps `previous` if every compilation declares and references what it did there. Otherwise
    /// it lends its indexes where they hold, and so does `draft`.
    pub fn of(
        solution: &Solution,
        sources: &Sources,
        assemblies: &Assemblies,
        previous: Option<&Arc<Model>>,
        draft: Option<&Model>,
    ) -> Self {
        let inputs = inputs(solution, sources.outlines_by_compilation(), assemblies);
        let unchanged = shared_with(previous.map(Arc::as_ref), &inputs);
        let changed: Vec<_> = unchanged.iter().map(Option::is_none).collect();
        if let Some(model) = previous
            && model.compilation_ids().count() == inputs.len()
            && !changed.contains(&true)
        {
            return Self { model: model.clone(), affected: changed };
        }

        let as_drafted = shared_with(draft, &inputs);
        let model = Model::new(inputs);
        unchanged.par_iter().zip(as_drafted).enumerate().for_each(|(index, (old, drafted))| {
            model.prepare(CompilationId(index as u32), old.or(drafted));
        });
        Self { model: Arc::new(model), affected: with_dependents(solution, changed) }
    }

    /// Whether the declarations of a compilation, or of one that it references, have changed.
    pub fn affects(&self, compilation: CompilationId) -> bool {
        self.affected[compilation.0 as usize]
    }
}

/// The symbols that generators see. It indexes a compilation only when that is asked for.
pub(crate) fn draft(inputs: &[CompilationInput], earlier: Option<&Model>) -> Model {
    let model = Model::new(inputs.to_vec());
    for (id, lender) in model.compilation_ids().zip(shared_with(earlier, inputs)) {
        if lender.is_some() {
            model.prepare(id, lender);
        }
    }
    model
}

/// For each of the inputs, `model` if that declares the same there. Compilations are paired by
/// position, which means nothing once their number changes.
fn shared_with<'m>(
    model: Option<&'m Model>,
    inputs: &[CompilationInput],
) -> Vec<Option<&'m Model>> {
    let model = model.filter(|model| model.compilation_ids().count() == inputs.len());
    let shared = |(index, input)| {
        model.filter(|model| declare_the_same(model.input(CompilationId(index)), input))
    };
    (0..).zip(inputs).map(shared).collect()
}

/// Also marks each compilation that references a marked one, directly or not.
fn with_dependents(solution: &Solution, mut marked: Vec<bool>) -> Vec<bool> {
    loop {
        let mut has_grown = false;
        for (index, compilation) in solution.compilations.iter().enumerate() {
            let references = &compilation.project_references;
            if !marked[index] && references.iter().any(|to| marked[to.compilation.0]) {
                marked[index] = true;
                has_grown = true;
            }
        }
        if !has_grown {
            return marked;
        }
    }
}

pub(crate) fn inputs(
    solution: &Solution,
    outlines: Vec<Vec<Arc<Tree>>>,
    assemblies: &Assemblies,
) -> Vec<CompilationInput> {
    let compilations = solution.compilations.par_iter().zip(outlines);
    compilations.map(|(compilation, outlines)| input(compilation, outlines, assemblies)).collect()
}

fn input(
    compilation: &Compilation,
    outlines: Vec<Arc<Tree>>,
    assemblies: &Assemblies,
) -> CompilationInput {
    let projects = compilation.project_references.iter().map(|to| Reference {
        target: ReferenceTarget::Compilation(CompilationId(to.compilation.0 as u32)),
        aliases: to.aliases.clone(),
    });
    CompilationInput {
        assembly_name: compilation.assembly_name.clone(),
        language_version: parse_options(compilation).language_version,
        nullable_annotations: matches!(
            compilation.nullable,
            Nullable::Enable | Nullable::Annotations
        ),
        nullable_warnings: matches!(compilation.nullable, Nullable::Enable | Nullable::Warnings),
        checked_arithmetic: compilation.check_overflow,
        allows_unsafe: compilation.allow_unsafe,
        is_program: matches!(compilation.output_kind, OutputKind::Exe | OutputKind::WinExe),
        names_its_main: compilation.has_startup_object,
        checks_doc_comments: compilation.writes_documentation,
        files: outlines,
        references: projects.chain(assemblies.references(compilation)).collect(),
        internals_visible_to: compilation.internals_visible_to.clone(),
        has_missing_references: missing_references(compilation, assemblies).next().is_some(),
    }
}

/// The assemblies, projects and packages that a compilation needs and lacks. Those that it names
/// itself come before the packages that others bring in.
pub(crate) fn missing_references<'a>(
    compilation: &'a Compilation,
    assemblies: &'a Assemblies,
) -> impl Iterator<Item = &'a str> {
    let packages = compilation.packages.iter();
    let missing = packages.filter(|package| package.is_missing() && package.is_compiled_against);
    let direct = missing.clone().filter(|package| package.is_direct);
    let transitive = missing.filter(|package| !package.is_direct);
    assemblies
        .unusable(compilation)
        .chain(compilation.missing_references.iter().map(String::as_str))
        .chain(direct.chain(transitive).map(|package| package.name.as_str()))
}

pub(crate) fn all_declare_the_same(old: &[CompilationInput], new: &[CompilationInput]) -> bool {
    are_alike(old, new, declare_the_same)
}

fn declare_the_same(old: &CompilationInput, new: &CompilationInput) -> bool {
    old.assembly_name == new.assembly_name
        && old.language_version == new.language_version
        && old.nullable_annotations == new.nullable_annotations
        && old.nullable_warnings == new.nullable_warnings
        && old.checked_arithmetic == new.checked_arithmetic
        && old.allows_unsafe == new.allows_unsafe
        && old.is_program == new.is_program
        && old.names_its_main == new.names_its_main
        && old.checks_doc_comments == new.checks_doc_comments
        && old.internals_visible_to == new.internals_visible_to
        && old.has_missing_references == new.has_missing_references
        && are_alike(&old.references, &new.references, is_same_reference)
        && are_alike(&old.files, &new.files, has_same_declarations)
}

fn are_alike<T>(old: &[T], new: &[T], is_alike: impl Fn(&T, &T) -> bool) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_alike(old, new))
}

fn is_same_reference(old: &Reference, new: &Reference) -> bool {
    let is_same_target = match (&old.target, &new.target) {
        (ReferenceTarget::Compilation(old), ReferenceTarget::Compilation(new)) => old == new,
        (
            ReferenceTarget::Assembly { assembly: old, is_framework: was_framework },
            ReferenceTarget::Assembly { assembly: new, is_framework },
        ) => Arc::ptr_eq(old, new) && was_framework == is_framework,
        _ => false,
    };
    is_same_target && old.aliases == new.aliases
}

/// A fingerprint costs a pass over the file, so only the outlines of edited files get one.
pub(crate) fn has_same_declarations(old: &Arc<Tree>, new: &Arc<Tree>) -> bool {
    Arc::ptr_eq(old, new) || old.outline_fingerprint() == new.outline_fingerprint()
}
