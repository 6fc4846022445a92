//! The classes that an SDK adds beside an application's entry point.

use sharpsight_project::{AssemblyReference, Compilation, EmbeddedPack, OutputKind};
use sharpsight_semantic::{CompilationId, FileId};
use sharpsight_syntax::{Kind, Modifiers, Node, Shape};

use super::release::targets_at_least;
use super::writing::modifiers;
use super::{Declarations, Input, Modelled, Origin};

/// ASP.NET Core 10 makes the `Program` of top-level statements public, so that tests can name it.
pub(super) fn declare_public_program(input: &Input<'_>) -> Modelled {
    let compilation = input.compilation;
    if !is_application(compilation, 10) || !has_asp_net_core(compilation) {
        return Modelled::default();
    }
    let is_declared = input.files_mentioning("Program").into_iter().any(|file| {
        input.outline(file).root().children().any(|node| declares_type(node, "Program"))
    });
    let Some(file) = top_level_file(input).filter(|_| !is_declared) else {
        return Modelled::default();
    };
    let mut program = Declarations::new("Program.g.cs");
    program.derive_from(Origin::Attribute { file, node: input.outline(file).root().id() });
    program.line("public partial class Program { }");
    Modelled { files: vec![program], gaps: Vec::new() }
}

/// Windows Forms declares `ApplicationConfiguration` in the namespace that calls its `Initialize`.
/// Models do not read bodies, so the call is taken to be in the entry point, unless a class of that
/// name is there for some other purpose.
pub(super) fn declare_application_configuration(input: &Input<'_>) -> Modelled {
    let compilation = input.compilation;
    let has_forms = compilation.generator_property("UseWindowsForms").eq_ignore_ascii_case("true");
    if !has_forms || !is_application(compilation, 6) || has_own_configuration(input) {
        return Modelled::default();
    }
    let main = input.files_mentioning("Main").into_iter().find_map(|file| {
        input.outline(file).root().descendants().find(|node| {
            matches!(node.shape(), Shape::Method { name, modifiers, .. }
                if name.is("Main") && modifiers.contains(Modifiers::STATIC))
        })
    });
    // The generator overlooks a file-scoped namespace, and all but the innermost of the others.
    let around = main.filter(|_| top_level_file(input).is_none()).map(Node::ancestors);
    let namespace = around.into_iter().flatten().find_map(|node| match node.shape() {
        Shape::Namespace { name, file_scoped: false, .. } => Some(name.text()),
        _ => None,
    });

    let mut file = Declarations::new("ApplicationConfiguration.g.cs");
    if let Some(namespace) = namespace {
        file.line(&format!("namespace {namespace};"));
    }
    file.line("internal static partial class ApplicationConfiguration {");
    file.line("    public static void Initialize() { }");
    file.line("}");
    Modelled { files: vec![file], gaps: Vec::new() }
}

fn has_own_configuration(input: &Input<'_>) -> bool {
    const NAME: &str = "ApplicationConfiguration";
    let is_unrelated = |node: Node<'_>| {
        declares_type(node, NAME)
            && !modifiers(node).contains(Modifiers::STATIC | Modifiers::PARTIAL)
    };
    let references = input.compilation.project_references.iter();
    let mut compilations =
        references.map(|it| CompilationId(it.compilation.0 as u32)).chain([input.id]);
    compilations.any(|id| {
        let files = input.other(id).files_mentioning(NAME);
        files.into_iter().any(|file| input.outline(file).root().descendants().any(is_unrelated))
    })
}

fn declares_type(node: Node<'_>, wanted: &str) -> bool {
    matches!(node.shape(), Shape::TypeDecl { name, type_params, .. }
        if name.name() == wanted && type_params.is_empty())
}

fn is_application(compilation: &Compilation, oldest_dotnet: u32) -> bool {
    matches!(compilation.output_kind, OutputKind::Exe | OutputKind::WinExe)
        && targets_at_least(compilation, oldest_dotnet)
}

fn has_asp_net_core(compilation: &Compilation) -> bool {
    compilation.assembly_references.iter().any(|reference| match reference {
        AssemblyReference::Embedded { pack, .. } => *pack == EmbeddedPack::AspNetCore,
        AssemblyReference::File { path, is_framework, .. } => {
            *is_framework && path.ends_with("Microsoft.AspNetCore.dll")
        }
    })
}

fn top_level_file(input: &Input<'_>) -> Option<FileId> {
    input.files().find(|&file| {
        input.outline(file).root().children().any(|node| node.kind() == Kind::GlobalStatement)
    })
}
