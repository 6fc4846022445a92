//! The C# that an earlier build generated and left on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sharpsight_vfs::path;

use crate::msbuild::{Evaluation, Item, Items};

/// The generated files that exist inside the root and are not `compiled` already.
pub fn files(evaluation: &Evaluation, items: &Items, compiled: &[PathBuf]) -> Vec<PathBuf> {
    let protos = items.of("Protobuf").iter();
    let protos = protos
        .filter(|item| !item.is("ProtoCompile", "false") && !item.is("CompileOutputs", "false"));
    let mut found: BTreeSet<_> =
        protos.flat_map(|item| protobuf_outputs(evaluation, item)).collect();
    for file in compiled {
        found.remove(file);
    }
    let context = evaluation.context;
    found.retain(|file| {
        context.vfs.check_root(file).is_ok()
            && !context.leaves_by_link(evaluation.directory(), file)
    });
    found.into_iter().collect()
}

/// The first of the values that is set, as a path from the project's folder.
fn first_path<const N: usize>(evaluation: &Evaluation, values: [String; N]) -> Option<PathBuf> {
    values
        .iter()
        .find(|value| !value.is_empty())
        .map(|value| path::join(evaluation.directory(), value))
}

/// Grpc.Tools writes messages and services to a file each, in the folder that the `.proto` has
/// below its root.
fn protobuf_outputs(evaluation: &Evaluation, item: &Item) -> Vec<PathBuf> {
    let proto = item.path();
    let (Some(folder), Some(stem)) = (proto.parent(), proto.file_stem()) else { return Vec::new() };
    let usual_root = if proto.starts_with(evaluation.directory()) {
        ".".to_owned()
    } else {
        evaluation.get("Protobuf_ProtoRoot")
    };
    let root = first_path(evaluation, [item.get("ProtoRoot"), usual_root]);
    let below = root.and_then(|root| folder.strip_prefix(root).ok()).unwrap_or(Path::new(""));
    let usual = ["Protobuf_OutputPath", "Protobuf_IntermediatePath", "IntermediateOutputPath"];
    let usual = first_path(evaluation, usual.map(|name| evaluation.get(name)));
    let messages = first_path(evaluation, [item.get("OutputDir")]).or(usual);
    let services = first_path(evaluation, [item.get("GrpcOutputDir")]).or_else(|| messages.clone());
    let output = |folder: Option<PathBuf>, ending: &str| {
        let vfs = evaluation.context.vfs;
        let folder = vfs.find(&path::normalize(&folder?.join(below)))?;
        let wanted = letters_and_digits(&format!("{}{ending}", stem.to_string_lossy()));
        let entries = vfs.list(&folder)?;
        let entry = entries
            .iter()
            .find(|entry| entry.name.ends_with(".cs") && letters_and_digits(&entry.name) == wanted);
        Some(folder.join(&entry?.name))
    };
    let services = if item.is("GrpcServices", "none") { None } else { services };
    output(messages, ".cs").into_iter().chain(output(services, "Grpc.cs")).collect()
}

/// `protoc` and its gRPC plugin capitalize a name and drop its punctuation, each in its own way.
fn letters_and_digits(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
