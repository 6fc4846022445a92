//! A generation of symbols, which lasts while no declaration and no reference changes.

use std::sync::Arc;

use rayon::prelude::*;
use sharpsight_project::{Compilation, Nullable, Solution};
use sharpsight_semantic::{CompilationId, CompilationInput, Model, Reference, ReferenceTarget};
use sharpsight_syntax::Tree;

use crate::assemblies::Assemblies;
use crate::sources::parse_options;

/// `previous` if it still holds, or else a new model; and for each compilation, whether what it
/// sees has changed.
pub(crate) fn current(
    solution: &Solution,
    outlines: &[Vec<Arc<Tree>>],
    assemblies: &Assemblies,
    previous: Option<&Arc<Model>>,
) -> (Arc<Model>, Vec<bool>) {
    let compilations = solution.compilations.par_iter().zip(outlines);
    let inputs: Vec<_> = compilations
        .map(|(compilation, outlines)| input(compilation, outlines, assemblies))
        .collect();
    let previous = previous.filter(|model| model.compilation_ids().count() == inputs.len());
    let has_changed = |(id, new)| {
        previous.is_none_or(|model| !declare_the_same(model.input(CompilationId(id)), new))
    };
    let changed: Vec<_> = (0..).zip(&inputs).map(has_changed).collect();
    if let Some(model) = previous.filter(|_| !changed.contains(&true)) {
        return (model.clone(), changed);
    }
    let model = Model::new(inputs);
    changed.par_iter().enumerate().for_each(|(id, has_changed)| {
        model.prepare(CompilationId(id as u32), previous.filter(|_| !has_changed).map(Arc::as_ref));
    });
    (Arc::new(model), with_dependents(solution, changed))
}

fn with_dependents(solution: &Solution, mut marks: Vec<bool>) -> Vec<bool> {
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (id, compilation) in solution.compilations.iter().enumerate() {
            if !marks[id] && compilation.project_references.iter().any(|to| marks[to.compilation.0])
            {
                (marks[id], is_settled) = (true, false);
            }
        }
    }
    marks
}

fn input(
    compilation: &Compilation,
    outlines: &[Arc<Tree>],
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
        files: outlines.to_vec(),
        references: projects.chain(assemblies.references(compilation)).collect(),
        internals_visible_to: compilation.internals_visible_to.clone(),
        has_missing_references: missing_references(compilation, assemblies).next().is_some(),
    }
}

/// The packages, projects and assemblies that a compilation needs and lacks; those that it names
/// itself first.
pub(crate) fn missing_references<'a>(
    compilation: &'a Compilation,
    assemblies: &'a Assemblies,
) -> impl Iterator<Item = &'a str> {
    let packages = |is_direct: bool| {
        let missing = compilation
            .packages
            .iter()
            .filter(|package| package.is_missing() && package.is_compiled_against);
        missing
            .filter(move |package| package.is_direct == is_direct)
            .map(|package| package.name.as_str())
    };
    let others = compilation.missing_references.iter().map(String::as_str);
    assemblies.unusable(compilation).chain(others).chain(packages(true)).chain(packages(false))
}

fn declare_the_same(old: &CompilationInput, new: &CompilationInput) -> bool {
    let settings = |input: &CompilationInput| {
        let switches = [
            input.nullable_annotations,
            input.nullable_warnings,
            input.checked_arithmetic,
            input.has_missing_references,
        ];
        (switches, input.language_version, input.files.len(), input.references.len())
    };
    let same_reference = |(old, new): (&Reference, &Reference)| {
        old.aliases == new.aliases
            && match (&old.target, &new.target) {
                (ReferenceTarget::Compilation(old), ReferenceTarget::Compilation(new)) => {
                    old == new
                }
                (
                    ReferenceTarget::Assembly { assembly: old, is_framework: was },
                    ReferenceTarget::Assembly { assembly: new, is_framework: is },
                ) => Arc::ptr_eq(old, new) && was == is,
                _ => false,
            }
    };
    settings(old) == settings(new)
        && (&old.assembly_name, &old.internals_visible_to)
            == (&new.assembly_name, &new.internals_visible_to)
        && old.references.iter().zip(&new.references).all(same_reference)
        && old.files.iter().zip(&new.files).all(|(old, new)| {
            Arc::ptr_eq(old, new) || old.outline_fingerprint() == new.outline_fingerprint()
        })
}
