//! Reads `Protobuf` items as the targets of Grpc.Tools do, whether or not the package is there.

use std::path::{Path, PathBuf};

use sharpsight_vfs::path;

use super::inputs::existing_file;
use crate::context::Problem;
use crate::msbuild::{Evaluation, Item, Items};
use crate::{ProtoFile, Visibility};

/// `compiled` are the project's own C# files.
pub fn gather(
    evaluation: &Evaluation,
    items: &Items,
    compiled: &[PathBuf],
    problems: &mut Vec<Problem>,
) -> Vec<ProtoFile> {
    let mut protos: Vec<ProtoFile> = Vec::new();
    for item in items.of("Protobuf") {
        let Some(file) = existing_file(evaluation, item, problems) else { continue };
        // An item that names a file overrides the wildcard that also found it.
        protos.retain(|earlier| earlier.path != file);
        if !item.is("ProtoCompile", "false") && !item.is("CompileOutputs", "false") {
            protos.push(proto_file(evaluation, item, file, compiled));
        }
    }
    protos
}

fn proto_file(
    evaluation: &Evaluation,
    item: &Item,
    file: PathBuf,
    compiled: &[PathBuf],
) -> ProtoFile {
    let root = root_of(evaluation, item);
    let mut import_folders = Vec::new();
    for folder in item.get("AdditionalImportDirs").split(';').map(str::trim) {
        if !folder.is_empty() {
            import_folders.push(path::join(evaluation.directory(), folder));
        }
    }
    import_folders.push(root.clone());

    let has_option = |list: &str, option: &str| {
        item.get(list).split([';', ',']).any(|written| written.trim() == option)
    };
    let visibility = |options: &str| {
        if item.is("Access", "Internal") || has_option(options, "internal_access") {
            Visibility::Internal
        } else {
            Visibility::Public
        }
    };
    let is_compiled = |folders: &[&str], ending: &str| {
        let written = folders.iter().map(|name| item.get(name));
        let mut written = written.chain([evaluation.get("Protobuf_OutputPath")]);
        let Some(folder) = written.find(|it| !it.is_empty()) else { return false };
        let folder = path::join(evaluation.directory(), &folder);
        compiled.iter().any(|source| is_output(source, &file, &root, &folder, ending))
    };
    let needs_messages = !is_compiled(&["OutputDir"], ".cs");
    let needs_services = !item.is("GrpcServices", "None")
        && !is_compiled(&["GrpcOutputDir", "OutputDir"], "Grpc.cs");
    ProtoFile {
        messages: needs_messages.then(|| visibility("OutputOptions")),
        services: needs_services.then(|| visibility("GrpcOutputOptions")),
        has_clients: !item.is("GrpcServices", "Server")
            && !has_option("GrpcOutputOptions", "no_client"),
        has_servers: !item.is("GrpcServices", "Client")
            && !has_option("GrpcOutputOptions", "no_server"),
        path: file,
        import_folders,
    }
}

/// The folder that the file's own name and its imports are relative to.
fn root_of(evaluation: &Evaluation, item: &Item) -> PathBuf {
    let (project, file) = (evaluation.directory(), item.path());
    if !item.is("ProtoRoot", "") {
        path::join(project, &item.get("ProtoRoot"))
    } else if file.starts_with(project) {
        project.to_owned()
    } else if !evaluation.is("Protobuf_ProtoRoot", "") {
        evaluation.get_path("Protobuf_ProtoRoot")
    } else {
        file.parent().unwrap_or(project).to_owned()
    }
}

/// Whether a source is where a build writes the C# of a `.proto` file: `v1/order_book.proto` below
/// its root becomes `v1/OrderBook.cs` and `v1/OrderBookGrpc.cs` below the output folder.
fn is_output(source: &Path, proto: &Path, root: &Path, output: &Path, ending: &str) -> bool {
    let below_root = proto.parent().and_then(|folder| folder.strip_prefix(root).ok());
    if source.parent() != Some(&output.join(below_root.unwrap_or(Path::new("")))) {
        return false;
    }
    let expected = proto.file_stem().unwrap_or_default().to_string_lossy() + ending;
    let name = source.file_name().unwrap_or_default().to_string_lossy();
    letters_and_digits(&name) == letters_and_digits(&expected)
}

/// `protoc` and its gRPC plugin capitalize a name and drop its punctuation, each in its own way.
fn letters_and_digits(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
