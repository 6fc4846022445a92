//! Binds annotated C#. A line `// ^ TEXT` says what the name above the caret binds to: an id as in
//! `dump bindings`, or `? Cause` where it is unresolved.

use std::sync::Arc;

use sharpsight_metadata::embedded::{self, Framework, Pack};
use sharpsight_semantic::{
    CompilationId, CompilationInput, FileId, Model, Reference, ReferenceTarget, Role, Semantics,
    Use,
};
use sharpsight_syntax::{LineColumn, ParseOptions, Tree, outline};

pub fn compilation(name: &str, framework: Framework, code: &str) -> CompilationInput {
    let reference = |assembly| Reference {
        target: ReferenceTarget::Assembly { assembly, is_framework: true },
        aliases: Vec::new(),
    };
    CompilationInput {
        assembly_name: name.to_owned(),
        files: vec![Arc::new(outline(code, &ParseOptions::default()))],
        references: embedded::assemblies(framework, Pack::NetCore)
            .into_iter()
            .map(reference)
            .collect(),
        has_missing_references: true,
        ..CompilationInput::default()
    }
}

pub fn uses(model: &Model, file: FileId, tree: &Tree) -> Vec<Use> {
    let semantics = Semantics::as_built(model);
    let sites = model.bodies(file, tree);
    sites.iter().flat_map(|site| semantics.body(site).unwrap().uses(model)).collect()
}

pub fn check(code: &str) {
    check_last(vec![compilation("App", Framework::Net10, code)]);
}

/// Checks the annotations of the last compilation, on a stack as large as a worker's.
pub fn check_last(inputs: Vec<CompilationInput>) {
    on_large_stack(|| {
        let file = FileId { compilation: CompilationId(inputs.len() as u32 - 1), index: 0 };
        let tree = Arc::clone(&inputs[inputs.len() - 1].files[0]);
        let model = Model::new(inputs);
        let uses = uses(&model, file, &tree);
        let annotations = annotations(&tree);
        assert!(!annotations.is_empty(), "the fixture has no annotation");
        for (position, expected) in annotations {
            let at = tree.line_index().offset(position).expect("the caret is under the line");
            // Where a name and a call start together, as in an attribute, the call is meant.
            let found = uses.iter().rfind(|found| {
                found.at == at
                    && matches!(found.role, Role::Name | Role::Var | Role::Doc | Role::New)
            });
            let actual = found.map(|found| match &found.target {
                Ok(symbol) => model.doc_id(*symbol).unwrap_or_else(|| "local".to_owned()),
                Err(unresolved) => format!("? {:?}", unresolved.cause),
            });
            assert_eq!(
                actual.as_deref(),
                Some(expected),
                "at {}:{}",
                position.line,
                position.column
            );
        }
    });
}

pub fn annotations(tree: &Tree) -> Vec<(LineColumn, &str)> {
    let mut found = Vec::new();
    let mut code_line = 0;
    for (line, text) in (1..).zip(tree.text().lines()) {
        match text.split_once("^ ").filter(|(before, _)| before.trim() == "//") {
            Some((before, expected)) => found
                .push((LineColumn { line: code_line, column: before.len() as u32 + 1 }, expected)),
            None => code_line = line,
        }
    }
    found
}

pub fn on_large_stack(run: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(256 << 20)
            .spawn_scoped(scope, run)
            .unwrap()
            .join()
            .unwrap()
    });
}
