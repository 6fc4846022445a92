//! Where a program starts: its `Main`, or its top-level statements.

use sharpsight_syntax::{Kind, Span, Tree};

use super::Rule;
use crate::check::declarations::{DeclarationCheck, FileCheck};
use crate::check::problem::problems;
use crate::{
    CompilationId, Fault, FileId, Known, MemberId, MemberKind, Model, Name, Place, Premise, Symbol,
    TypeId,
};

pub(super) const RULES: &[Rule] =
    &[Rule::File(top_level_statements), Rule::Member(main_method), Rule::Type(program_class)];

problems! {
    /// Two classes with a `static void Main()`.
    SeveralEntryPoints { other: MemberId } => {
        code: Error(17),
        premise: Premise::Settings,
        message: "{other} is an entry point too; remove one, or set StartupObject",
    }

    /// `class Program { }` beside top-level statements.
    ProgramNotPartial {} => {
        code: Error(260),
        premise: Premise::Written,
        message: "the top-level statements are in a class Program too; add `partial`",
    }

    /// A program with neither.
    NoEntryPoint { name: Name } => {
        code: Error(5001),
        premise: Premise::NoEntryPoint,
        message: "the project builds a program, and has no top-level statements and no static {name}",
    }

    /// `static void Main()` beside top-level statements.
    IgnoredMain { member: MemberId } => {
        code: Warning(7022),
        premise: Premise::Settings,
        message: "the program starts at its top-level statements, and not at {member}",
    }

    /// Top-level statements in two files.
    SecondTopLevel {} => {
        code: Error(8802),
        premise: Premise::Written,
        message: "another file has top-level statements already",
    }

    /// Top-level statements in a library.
    TopLevelInLibrary {} => {
        code: Error(8805),
        premise: Premise::Settings,
        message: "top-level statements need the OutputType Exe",
    }
}

impl Model {
    /// The fault of a program that has nowhere to start. The compiler gives it no place, so it is
    /// put at the start of `file`.
    pub fn missing_entry_point(&self, file: FileId, tree: &Tree) -> Option<Fault> {
        let id = file.compilation;
        if !self.input(id).is_program
            || top_level_file(self, id).is_some()
            || !mains(self, id).is_empty()
        {
            return None;
        }
        let place = Place { file, node: tree.root().id(), declarator: None, scope: 0 };
        Some(Fault::new(self, Span::empty(0), place, None, NoEntryPoint { name: "Main".into() }))
    }
}

fn first_statement(tree: &Tree) -> Option<Span> {
    tree.root().children().find(|node| node.kind() == Kind::GlobalStatement).map(|it| it.span())
}

/// The position of the first file that has top-level statements.
fn top_level_file(model: &Model, id: CompilationId) -> Option<u32> {
    let files = (0..).zip(&model.input(id).files);
    files.into_iter().find(|(_, tree)| first_statement(tree).is_some()).map(|(index, _)| index)
}

/// The methods that could be the entry point. One that returns a task is so only if no other is.
fn mains(model: &Model, compilation: CompilationId) -> Vec<MemberId> {
    let mut all = Vec::new();
    for (index, tree) in (0..).zip(&model.input(compilation).files) {
        if tree.may_mention("Main") {
            for declaration in model.declarations(FileId { compilation, index }) {
                if let Symbol::Member(id) = declaration.symbol
                    && may_be_entry_point(model, id)
                    && !all.contains(&id)
                {
                    all.push(id);
                }
            }
        }
    }
    let is_plain = |&id: &MemberId| {
        matches!(model.known(model.signature(id).ty), Some(Known::Void | Known::Int))
    };
    if all.iter().any(is_plain) {
        all.retain(is_plain);
    }
    all
}

fn may_be_entry_point(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    if member.name != "Main" || member.kind != MemberKind::Method || !member.is_static() {
        return false;
    }
    let signature = model.signature(id);
    let returns_status = match model.known(signature.ty) {
        Some(Known::Void | Known::Int | Known::Task) => true,
        Some(Known::TaskOf) => model.is(model.type_args(signature.ty)[0], Known::Int),
        _ => model.is_unknown(signature.ty),
    };
    let takes_arguments = match signature.parameters[..] {
        [] => true,
        [only] => model.vector_element(only.ty).is_some_and(|it| model.is(it, Known::String)),
        _ => false,
    };
    returns_status
        && takes_arguments
        && member.type_params.is_empty()
        && model.type_def(member.owner).type_params.is_empty()
        && model.defining_part(id) == id
}

fn top_level_statements(check: &mut FileCheck<'_>) {
    let (model, file) = (check.model, check.place.file);
    let Some(span) = first_statement(check.tree) else { return };
    if top_level_file(model, file.compilation) != Some(file.index) {
        check.report(span, SecondTopLevel {});
    } else if !model.input(file.compilation).is_program {
        check.report(span, TopLevelInLibrary {});
    }
}

fn main_method(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let (model, compilation) = (check.model, check.place.file.compilation);
    let input = model.input(compilation);
    if !input.is_program || input.names_its_main || !may_be_entry_point(model, member) {
        return;
    }
    if top_level_file(model, compilation).is_some() {
        check.report(check.name_span, IgnoredMain { member });
    } else if let [first, other, ..] = mains(model, compilation)[..]
        && first == member
    {
        check.report(check.name_span, SeveralEntryPoints { other });
    }
}

fn program_class(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let (model, def) = (check.model, check.model.type_def(id));
    let is_global = def.namespace.is_empty() && def.enclosing.is_none() && def.arity == 0;
    if def.name == "Program"
        && is_global
        && !model.is_partial(id)
        && top_level_file(model, check.place.file.compilation).is_some()
    {
        check.report(check.name_span, ProgramNotPartial {});
    }
}
