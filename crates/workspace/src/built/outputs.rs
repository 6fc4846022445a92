//! Source generators' files, which the compiler names `ASSEMBLY/GENERATOR/HINT`.

use std::path::{Path, PathBuf};

use sharpsight_generators::is_modelled;
use sharpsight_project::{BuildOutput, Compilation};
use sharpsight_vfs::{Vfs, path};

/// Endings of the names of the generators whose declarations are derived from the markup instead.
const MARKUP_GENERATORS: [&str; 3] =
    [".RazorSourceGenerator", "Microsoft.Maui.Controls.SourceGen", ".XamlCodeGenerator"];

/// The assembly and the generator, if the text is the name of a generator's file.
pub(super) fn makers(name: &str) -> Option<[&str; 2]> {
    let parts: Vec<_> = name.split('/').collect();
    let [assembly, generator, _hint, ..] = parts[..] else { return None };
    let is_plain = |part: &&str| !matches!(*part, "" | "." | "..") && !part.contains([':', '\\']);
    parts.iter().all(is_plain).then_some([assembly, generator])
}

/// Whether the output of an assembly or a generator is derived from today's files instead.
pub(super) fn is_derived(maker: &str) -> bool {
    is_modelled(maker) || MARKUP_GENERATORS.iter().any(|name| maker.ends_with(name))
}

fn is_wanted(name: &str) -> bool {
    makers(name).is_some_and(|makers| !makers.into_iter().any(is_derived))
}

/// Where a build would have the file.
pub(super) fn path_of(compilation: &Compilation, name: &str) -> PathBuf {
    let emitted = compilation.build_inputs.emitted_folder.as_ref();
    path::join(emitted.unwrap_or(&compilation.intermediate_directory), name)
}

/// The output of this name, unless it is derived or the project compiles it as a written source.
/// Only otherwise is `text` asked for.
pub(super) fn generated(
    compilation: &Compilation,
    name: &str,
    text: impl FnOnce() -> Option<String>,
) -> Option<BuildOutput> {
    let [assembly, _] = makers(name).filter(|_| is_wanted(name))?;
    let path = path_of(compilation, name);
    if compilation.build_inputs.emitted_folder.is_some() && compilation.files.contains(&path) {
        return None;
    }
    Some(BuildOutput { generator: assembly.to_owned(), path, text: text()? })
}

/// The names of the files that the compiler has emitted to a folder, without the derived ones.
pub(super) fn names_in(files: &Vfs, top: &Path) -> Vec<String> {
    let mut names = Vec::new();
    files.walk(
        top,
        |_| true,
        |folder, file| {
            let name = path::relative(top, &folder.join(file));
            if file.ends_with(".cs") && is_wanted(&name) {
                names.push(name);
            }
        },
    );
    names
}
