//! What the common generators declare, derived from today's source with no build.
//!
//! A *model* writes C# text with the declarations that the real generator would add. Its bodies are
//! empty, but for the uses of the user's own symbols, which decide what is live.
//!
//! Models run in two stages, as in a build. Those [`FROM_FILES`] come first, like the build steps
//! that they stand for. Those [`FROM_SYMBOLS`] see what was written and what the first stage made,
//! but not one another.

mod com;
mod data;
mod declarations;
mod json;
mod logging;
mod marks;
mod metrics;
mod options;
mod polysharp;
mod protobuf;
mod release;
mod resx;
mod spelling;
mod startup;
mod toolkit;
mod writing;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use sharpsight_project::{Compilation, Solution};
use sharpsight_semantic::{CompilationId, FileId, Model};
use sharpsight_syntax::Tree;

pub use self::declarations::{Declarations, Modelled, Origin};

/// Gives the text of a file, or `None` if it cannot be read.
pub type Read<'a> = &'a dyn Fn(&Path) -> Option<Arc<str>>;

struct Row<Declare> {
    /// What answers call the generator. It is also the folder of its files.
    generator: &'static str,
    /// The assemblies of the real generator. A build's output of these is never used.
    assemblies: &'static [&'static str],
    declare: Declare,
}

type FromFiles = fn(&Compilation, Read<'_>) -> Modelled;
type FromSymbols = fn(&Input<'_>) -> Modelled;

const FROM_FILES: &[Row<FromFiles>] = &[
    Row { generator: "Grpc.Tools", assemblies: &[], declare: protobuf::declare },
    Row {
        generator: "Microsoft.CodeAnalysis.ResxSourceGenerator",
        assemblies: &[
            "Microsoft.CodeAnalysis.ResxSourceGenerator",
            "Microsoft.CodeAnalysis.ResxSourceGenerator.CSharp",
        ],
        declare: resx::declare_for_package,
    },
    Row { generator: "MSBuild", assemblies: &[], declare: resx::declare_for_tasks },
];

const FROM_SYMBOLS: &[Row<FromSymbols>] = &[
    Row {
        generator: "CommunityToolkit.Mvvm",
        assemblies: &["CommunityToolkit.Mvvm.SourceGenerators"],
        declare: toolkit::declare,
    },
    Row {
        generator: "PolySharp",
        assemblies: &["PolySharp.SourceGenerators"],
        declare: polysharp::declare,
    },
    Row {
        generator: "System.Text.Json",
        assemblies: &["System.Text.Json.SourceGeneration"],
        declare: json::declare,
    },
    Row {
        generator: "Microsoft.Extensions.Logging",
        assemblies: &["Microsoft.Extensions.Logging.Generators", "Microsoft.Gen.Logging"],
        declare: logging::declare,
    },
    Row {
        generator: "Microsoft.Gen.Metrics",
        assemblies: &["Microsoft.Gen.Metrics"],
        declare: metrics::declare,
    },
    Row {
        generator: "Microsoft.Extensions.Options",
        assemblies: &["Microsoft.Extensions.Options.SourceGeneration"],
        declare: options::declare,
    },
    Row {
        generator: "ComInterfaceGenerator",
        assemblies: &["Microsoft.Interop.ComInterfaceGenerator"],
        declare: com::declare,
    },
    Row {
        generator: "Microsoft.AspNetCore.App",
        assemblies: &["Microsoft.AspNetCore.App.SourceGenerators"],
        declare: startup::declare_public_program,
    },
    Row {
        generator: "System.Windows.Forms",
        assemblies: &["System.Windows.Forms.Analyzers.CSharp"],
        declare: startup::declare_application_configuration,
    },
];

/// The SDK's generators that need no model. They only implement the user's partial members, or
/// intercept calls, and add nothing that code could name.
const DECLARING_NOTHING: &[&str] = &[
    "Microsoft.AspNetCore.Http.RequestDelegateGenerator",
    "Microsoft.AspNetCore.OpenApi.SourceGenerators",
    "Microsoft.Extensions.Configuration.Binder.SourceGeneration",
    "Microsoft.Extensions.Validation.ValidationsGenerator",
    "Microsoft.Interop.JavaScript.JSImportGenerator",
    "Microsoft.Interop.LibraryImportGenerator",
    "System.Text.RegularExpressions.Generator",
];

/// Whether all that the generators in an assembly declare is known without their output.
pub fn is_modelled(assembly: &str) -> bool {
    let from_files = FROM_FILES.iter().flat_map(|row| row.assemblies);
    let from_symbols = FROM_SYMBOLS.iter().flat_map(|row| row.assemblies);
    from_files
        .chain(from_symbols)
        .chain(DECLARING_NOTHING)
        .any(|name| name.eq_ignore_ascii_case(assembly))
}

/// What one model gave for one compilation.
pub struct ModelOutput {
    pub compilation: CompilationId,
    pub generator: &'static str,
    pub modelled: Modelled,
}

/// Runs the first stage.
pub fn from_files(
    solution: &Solution,
    read: &(dyn Fn(&Path) -> Option<Arc<str>> + Sync),
) -> Vec<ModelOutput> {
    let of_compilation = |(index, compilation): (usize, &Compilation)| {
        let mut outputs = Vec::new();
        for row in FROM_FILES {
            outputs.push(ModelOutput {
                compilation: CompilationId(index as u32),
                generator: row.generator,
                modelled: (row.declare)(compilation, read),
            });
        }
        outputs
    };
    solution.compilations.par_iter().enumerate().flat_map_iter(of_compilation).collect()
}

/// The solution as generators see it, before any of them has run.
pub struct Draft<'a> {
    pub solution: &'a Solution,
    /// The outlines of each compilation's files, in order of their ids.
    pub outlines: &'a [Vec<Arc<Tree>>],
    /// The symbols of those outlines, which `make_model` makes when a model first asks for them.
    pub model: &'a OnceLock<Model>,
    pub make_model: &'a (dyn Fn() -> Model + Sync),
}

/// Runs the second stage.
pub fn from_symbols(draft: &Draft<'_>) -> Vec<ModelOutput> {
    let of_compilation = |(index, compilation)| {
        let input = Input { compilation, id: CompilationId(index as u32), draft };
        let mut outputs = Vec::new();
        for row in FROM_SYMBOLS {
            outputs.push(ModelOutput {
                compilation: input.id,
                generator: row.generator,
                modelled: (row.declare)(&input),
            });
        }
        outputs
    };
    draft.solution.compilations.par_iter().enumerate().flat_map_iter(of_compilation).collect()
}

/// What a model of the second stage reads: one compilation of the [`Draft`].
pub struct Input<'a> {
    pub compilation: &'a Compilation,
    pub id: CompilationId,
    draft: &'a Draft<'a>,
}

impl<'a> Input<'a> {
    /// Another compilation of the solution, such as a referenced one.
    pub fn other(&self, id: CompilationId) -> Self {
        Self {
            compilation: &self.draft.solution.compilations[id.0 as usize],
            id,
            draft: self.draft,
        }
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        let (compilation, count) = (self.id, self.draft.outlines[self.id.0 as usize].len());
        (0..count as u32).map(move |index| FileId { compilation, index })
    }

    /// The files that have an identifier, and maybe a few more. This is cheap.
    pub fn files_mentioning(&self, word: &str) -> Vec<FileId> {
        let mut files = Vec::new();
        for (index, outline) in (0..).zip(&self.draft.outlines[self.id.0 as usize]) {
            if outline.may_mention(word) && outline.text().contains(word) {
                files.push(FileId { compilation: self.id, index });
            }
        }
        files
    }

    pub fn outline(&self, file: FileId) -> &'a Tree {
        &self.draft.outlines[file.compilation.0 as usize][file.index as usize]
    }

    /// The symbols. They are costly to make, so a model asks only once it knows that it has work.
    pub fn model(&self) -> &'a Model {
        self.draft.model.get_or_init(self.draft.make_model)
    }
}
