//! The record that the last build left in its portable PDB.

use std::path::{Path, PathBuf};

use sharpsight_metadata::{Pdb, embedded_pdb};
use sharpsight_project::{BuildRecord, Checksum, Compilation, RecordedSource};
use sharpsight_vfs::{Stamp, Vfs, decode, path};

use super::changes::Changes;
use super::paths::LocalPaths;
use super::references::Basis;
use super::steps::{self, Compiled};
use super::{Candidate, Context, outputs, sorted_defines};

pub(super) struct LastBuild {
    pdb: Pdb,
    /// The stamp of the file that holds the PDB.
    pub stamp: Stamp,
    options: Option<Vec<(String, String)>>,
}

/// A C# file that the PDB lists.
struct Document {
    row: u32,
    /// As the compiler had it, with `/` as the separator.
    written: String,
    checksum: Checksum,
}

pub(super) fn candidate(context: &Context, compilation: &Compilation) -> Option<Candidate> {
    let build = LastBuild::read(context.files, compilation)?;
    let documents = build.documents();
    let paths = local_paths(context.project_file(compilation), compilation, &documents);
    let (mut record, mut compiled) = (BuildRecord::default(), Vec::new());
    for document in &documents {
        let (pdb, row) = (&build.pdb, document.row);
        let text = move || Some(decode(&pdb.source(row)?).text);
        let local = paths.local(&document.written);
        let name =
            pdb.has_source(row).then(|| generated_name(context, compilation, &paths, document));
        match name.flatten() {
            Some(name) => record.outputs.extend(outputs::generated(compilation, &name, text)),
            None => compiled.push(Compiled {
                path: local,
                checksum: document.checksum.clone(),
                copy: Box::new(text),
            }),
        }
    }
    let changes = Changes::since(&build, context, compilation);
    steps::sort_into(&mut record, context, compilation, compiled, changes.is_project_edited);

    let (inputs, built_with) = (&compilation.build_inputs, build.defines());
    let defines = match &built_with {
        Some(real) if !changes.is_project_edited && inputs.could_lead_to(real) => real.clone(),
        _ => inputs.defines.clone(),
    };
    let have_defines_changed = built_with.map_or(changes.is_project_edited, |it| it != defines);
    record.covers_targets = !changes.is_project_edited && !have_defines_changed;
    record.other_inputs_changed = changes.of_other_inputs() || have_defines_changed;
    let basis = Basis::Build { stamp: build.stamp, module_ids: build.pdb.referenced_modules() };
    Some(Candidate { record, defines, time: build.stamp.modified, basis })
}

fn local_paths<'a>(
    project: &'a Path,
    compilation: &'a Compilation,
    documents: &[Document],
) -> LocalPaths<'a> {
    let written: Vec<_> = documents.iter().map(|document| document.written.as_str()).collect();
    LocalPaths::new(project, compilation, &written)
}

/// The `ASSEMBLY/GENERATOR/HINT` of an embedded document, if a source generator made it. The
/// compiler puts that name in the folder to which it emits such files, or else in the intermediate
/// folder. Early versions give it alone.
fn generated_name(
    context: &Context,
    compilation: &Compilation,
    paths: &LocalPaths,
    document: &Document,
) -> Option<String> {
    let local = paths.local(&document.written);
    let emitted = compilation.build_inputs.emitted_folder.as_ref();
    let name = if let Some(folder) = emitted.filter(|folder| local.starts_with(folder)) {
        path::relative(folder, &local)
    } else if let Some(below) = paths.in_intermediate(&document.written) {
        match below.strip_prefix("generated/").filter(|name| outputs::makers(name).is_some()) {
            Some(name) => name.to_owned(),
            // Steps write deep folders too, but their files are on disk.
            None if below.starts_with("NuGet/") || context.files.is_file(&local) => return None,
            None => below.to_owned(),
        }
    } else if paths.is_bare(&document.written) {
        document.written.clone()
    } else {
        return None;
    };
    outputs::makers(&name).is_some().then_some(name)
}

impl LastBuild {
    /// The PDB from a file of its own, or from inside the assembly.
    pub fn read(files: &Vfs, compilation: &Compilation) -> Option<Self> {
        let open = |extension, parse: fn(Vec<u8>) -> Option<Pdb>| {
            let file = intermediate_file(compilation, extension);
            files.check_root(&file).ok()?;
            let pdb = parse(files.read(&file).ok()?)?;
            Some(Self { options: pdb.options(), pdb, stamp: files.stamp(&file)? })
        };
        open("pdb", Pdb::read).or_else(|| open("dll", |bytes| embedded_pdb(&bytes)))
    }

    fn documents(&self) -> Vec<Document> {
        let document = |row| {
            let written = self.pdb.path(row).replace('\\', "/");
            let checksum = Checksum::from_hash(self.pdb.checksum(row))?;
            let is_code = path::has_extension(Path::new(&written), "cs");
            is_code.then_some(Document { row, written, checksum })
        };
        self.pdb.documents().filter_map(document).collect()
    }

    /// Every file that it lists, the generated ones too.
    pub fn sources(&self, project: &Path, compilation: &Compilation) -> Vec<RecordedSource> {
        let documents = self.documents();
        let paths = local_paths(project, compilation, &documents);
        let source =
            |it: Document| RecordedSource { path: paths.local(&it.written), checksum: it.checksum };
        documents.into_iter().map(source).collect()
    }

    /// The value of a compiler's option, which is empty for its default. It is `None` if the
    /// compiler recorded no options.
    pub fn option(&self, name: &str) -> Option<&str> {
        let found = self.options.as_ref()?.iter().find(|(own, _)| own == name);
        Some(found.map_or("", |(_, value)| value))
    }

    fn defines(&self) -> Option<Vec<String>> {
        let symbols = self.option("define")?.split(',').filter(|symbol| !symbol.is_empty());
        Some(sorted_defines(symbols.map(str::to_owned).collect()))
    }
}

fn intermediate_file(compilation: &Compilation, extension: &str) -> PathBuf {
    compilation.intermediate_directory.join(format!("{}.{extension}", compilation.assembly_name))
}
