//! Describes a call of the compiler to whoever keeps the generators' output.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sharpsight_project::{CompilationId, CompiledSource, CompilerRun, Solution};
use sharpsight_vfs::{Vfs, path};

use super::records::Record;
use crate::Message;

/// Errors that missing generated code gives. The compiler finds them only after the generators.
const BINDING_ERRORS: [&str; 10] = [
    "CS0103", "CS0117", "CS0234", "CS0246", "CS0426", "CS0534", "CS0535", "CS1061", "CS8795",
    "CS9248",
];

/// Gives `None` unless the generators are known to have run.
pub(super) fn describe(
    solution: &Solution,
    compilation: CompilationId,
    record: &Record,
    messages: &[Message],
    started: SystemTime,
) -> Option<CompilerRun> {
    let (call, generated_folder) = (record.call.as_ref()?, record.generated_folder());
    let has_output = std::fs::read_dir(&generated_folder).ok()?.next().is_some();
    if !has_output && !got_past_generators(messages) {
        return None;
    }
    let real_folder = Vfs::disk().resolve(&solution.directory);
    let local = |file: &Path| through_links(file, &real_folder, &solution.directory);
    let source = |file: &PathBuf| match record.as_built(file) {
        Some(built) => CompiledSource { path: local(&built), temporary: Some(file.clone()) },
        None => CompiledSource { path: local(file), temporary: None },
    };
    let other_files = call.other_files.iter().filter(|file| !file.starts_with(&record.folder));
    Some(CompilerRun {
        compilation,
        started,
        defines: defines(&call.arguments),
        sources: call.sources.iter().map(source).collect(),
        other_files: other_files.map(|file| local(file)).collect(),
        generated_folder,
    })
}

/// After an error in syntax or in its arguments the compiler stops, and then no output does not
/// mean that the generators had nothing to write.
fn got_past_generators(messages: &[Message]) -> bool {
    let mut errors = messages.iter().filter(|message| message.severity == "error").peekable();
    errors.peek().is_none() || errors.any(|error| BINDING_ERRORS.contains(&error.code.as_str()))
}

/// MSBuild is given paths without links. This spells one as the solution does.
fn through_links(file: &Path, real_folder: &Path, folder: &Path) -> PathBuf {
    if real_folder == folder {
        return file.to_owned();
    }
    let spelled = path::join(folder, &path::relative(real_folder, file));
    if file.starts_with(real_folder) || spelled.exists() { spelled } else { file.to_owned() }
}

fn defines(arguments: &[String]) -> Option<Vec<String>> {
    if arguments.iter().any(|argument| argument.starts_with('@')) {
        return None;
    }
    let lists = arguments.iter().filter_map(|argument| argument.strip_prefix("/define:"));
    let symbols = lists.flat_map(|list| list.split([';', ',', '"']));
    Some(symbols.filter(|symbol| !symbol.is_empty()).map(str::to_owned).collect())
}
