//! The real compiler, with a project's generators and analyzers, writing only to a temporary folder.
//!
//! MSBuild is asked for each command line once. After that an edit costs one call of the compiler server for its
//! project, and for those above it only if its reference assembly has changed.

mod command_lines;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rustc_hash::FxHashMap;
use sharpsight_project::{CompilationId, Solution};
use sharpsight_vfs::{Vfs, content_hash, path};
use tempfile::TempDir;

use crate::{DotnetError, Ending, Message, Sdk, Supervisor, lock, messages, process};

/// The options that name a file which the compiler reads, and those that name one which it writes.
const INPUTS: [&str; 6] = ["/reference:", "/link:", "/analyzer:", "/additionalfile:", "/analyzerconfig:", "/ruleset:"];
const OUTPUTS: [&str; 7] = ["/out:", "/refout:", "/doc:", "/pdb:", "/errorlog:", "/generatedfilesout:", "/noconfig"];

pub struct CompilerRequest {
    pub solution: Solution,
    pub properties: Vec<(String, String)>,
    /// Changes with anything that evaluating the projects has read.
    pub evaluation: u64,
    /// Identifies the text of each compilation's sources.
    pub sources: Vec<u64>,
    pub wanted: Vec<CompilationId>,
    /// Whether to list suggestions too, which takes longer.
    pub lists_infos: bool,
}

#[derive(Default)]
pub struct Compiled {
    pub messages: Vec<Message>,
    /// One sentence for each wanted project that was not compiled.
    pub skipped: Vec<String>,
}

/// What is kept for one solution while its projects stay as they are.
struct Cache {
    key: u64,
    folder: TempDir,
    compiler: PathBuf,
    results: FxHashMap<CompilationId, (u64, Vec<Message>)>,
}

static CACHE: Mutex<Option<Cache>> = Mutex::new(None);

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// MSBuild finds `.editorconfig` files in the folders above each source, so a new one changes the command line.
fn configuration_files(solution: &Solution) -> Vec<PathBuf> {
    let folders: std::collections::BTreeSet<_> =
        solution.compilations.iter().flat_map(|it| &it.files).flat_map(|file| file.ancestors().skip(1)).collect();
    folders
        .into_iter()
        .flat_map(|folder| [folder.join(".editorconfig"), folder.join(".globalconfig")])
        .filter(|file| file.is_file())
        .collect()
}

pub fn compile(sdk: &Sdk, request: &CompilerRequest, supervisor: &Supervisor) -> Result<Compiled, DotnetError> {
    let solution = &request.solution;
    let key = hash_of((&solution.path, request.evaluation, &request.properties, configuration_files(solution)));
    let mut kept = lock(&CACHE);
    let cache = match kept.take().filter(|cache| cache.key == key && cache.folder.path().is_dir()) {
        Some(cache) => kept.insert(cache),
        None => {
            let compiler =
                sdk.program.with_file_name("sdk").join(sdk.version(supervisor)?).join("Roslyn/bincore/csc.dll");
            kept.insert(Cache { key, folder: process::scratch()?, compiler, results: FxHashMap::default() })
        }
    };
    let mut run = Run { sdk, request, supervisor, cache, states: FxHashMap::default(), compiled: Compiled::default() };
    let referenced =
        request.wanted.iter().flat_map(|&id| &solution.compilation(id).project_references).map(|to| to.compilation);
    run.ask(referenced.chain(request.wanted.iter().copied()).collect())?;
    for &id in &request.wanted {
        if let Err(reason) = run.ensure(id)? {
            run.compiled.skipped.extend(reason.map(|reason| {
                format!("{} was not compiled: {reason}", solution.project(solution.compilation(id).project).name)
            }));
        }
    }
    run.compiled.skipped.dedup();
    Ok(Compiled { messages: messages::merged(run.compiled.messages), skipped: run.compiled.skipped })
}

/// An error with no reason is one of the compilation's own.
type State = Result<(), Option<String>>;

struct Run<'a> {
    sdk: &'a Sdk,
    request: &'a CompilerRequest,
    supervisor: &'a Supervisor,
    cache: &'a mut Cache,
    states: FxHashMap<CompilationId, State>,
    compiled: Compiled,
}

fn interrupted(ending: Ending) -> Result<(), DotnetError> {
    let error = |code, message: &str| {
        Err(DotnetError { code, message: message.to_owned(), hint: "Ask for one project or file, or use mode quick." })
    };
    match ending {
        Ending::Exited(_) => Ok(()),
        Ending::TimedOut => error("timeout", "the compiler did not finish in time"),
        Ending::Cancelled => error("cancelled", "the compiler was cancelled"),
    }
}

impl Run<'_> {
    fn ask(&mut self, mut ids: Vec<CompilationId>) -> Result<(), DotnetError> {
        let root = self.cache.folder.path();
        ids.sort();
        ids.dedup();
        ids.retain(|&id| command_lines::read(root, id).is_none());
        if !ids.is_empty() {
            let (ending, errors) = command_lines::ask(
                self.sdk,
                &self.request.solution,
                &self.request.properties,
                (root, &ids),
                self.supervisor,
            )?;
            interrupted(ending)?;
            self.compiled.messages.extend(errors);
        }
        Ok(())
    }

    fn output(&self, id: CompilationId, is_reference: bool) -> PathBuf {
        let folder =
            command_lines::folder_of(self.cache.folder.path(), id).join(if is_reference { "ref" } else { "out" });
        folder.join(format!("{}.dll", self.request.solution.compilation(id).assembly_name))
    }

    /// The compilation whose assembly a command line names.
    fn producer(&self, user: CompilationId, file: &Path, is_analyzer: bool) -> Option<CompilationId> {
        let solution = &self.request.solution;
        let is_named =
            |id: &CompilationId| file.file_stem().is_some_and(|stem| *stem == *solution.compilation(*id).assembly_name);
        if is_analyzer {
            let is_built = file.starts_with(self.cache.folder.path())
                || solution.compilations.iter().any(|it| it.output_assembly == file);
            return (0..solution.compilations.len()).map(CompilationId).filter(|_| is_built).find(is_named);
        }
        solution.compilation(user).project_references.iter().map(|to| to.compilation).find(is_named)
    }

    fn ensure(&mut self, id: CompilationId) -> Result<State, DotnetError> {
        if let Some(state) = self.states.get(&id) {
            return Ok(state.clone());
        }
        self.states.insert(id, Err(Some("its references form a cycle".to_owned())));
        let state = self.compile(id)?;
        self.states.insert(id, state.clone());
        Ok(state)
    }

    fn compile(&mut self, id: CompilationId) -> Result<State, DotnetError> {
        let solution = &self.request.solution;
        let (inputs, folder) = (solution.compilation(id), command_lines::folder_of(self.cache.folder.path(), id));
        let project = solution.project(inputs.project);
        let directory = project.path.parent().unwrap_or(&solution.directory);
        if !self.request.wanted.contains(&id) {
            self.ask(vec![id])?;
        }
        let Some(written) = command_lines::read(self.cache.folder.path(), id) else {
            return Ok(Err(Some("MSBuild failed before the compiler".to_owned())));
        };
        let (mut arguments, mut stamps, disk) = (Vec::new(), Vec::new(), Vfs::disk());
        for argument in
            written.into_iter().filter(|argument| !OUTPUTS.iter().any(|option| argument.starts_with(option)))
        {
            let input = INPUTS.iter().find_map(|option| argument.strip_prefix(option).map(|value| (*option, value)));
            let (option, value) = input.unwrap_or(("", &argument));
            let (alias, value) = value
                .split_once('=')
                .filter(|(alias, _)| option == "/reference:" && !alias.contains(['/', '\\']))
                .unwrap_or(("", value));
            let (file, is_analyzer) = (path::join(directory, value.trim_matches('"')), option == "/analyzer:");
            let Some(producer) = self.producer(id, &file, is_analyzer).filter(|_| INPUTS[..3].contains(&option)) else {
                stamps.extend(disk.stamp(&file).map(|stamp| hash_of((stamp.size, stamp.modified, stamp.changed))));
                arguments.push(argument);
                continue;
            };
            if self.ensure(producer)?.is_err() {
                return Ok(Err(Some(format!(
                    "it needs {}, which does not compile",
                    solution.project(solution.compilation(producer).project).name
                ))));
            }
            let built = self.output(producer, option == "/reference:");
            stamps.push(content_hash(&std::fs::read(&built)?));
            arguments.push(format!(
                "{option}{alias}{}\"{}\"",
                if alias.is_empty() { "" } else { "=" },
                built.display()
            ));
        }
        let key = hash_of((&arguments, stamps, self.request.sources[id.0], self.request.lists_infos));
        if self.cache.results.get(&id).is_none_or(|(known, _)| *known != key) {
            self.cache.results.remove(&id);
            let mut messages = self.run_compiler(id, arguments, &folder, directory)?;
            for message in &mut messages {
                message.project = project.path.display().to_string();
                message.frameworks.extend((project.compilations.len() > 1).then(|| inputs.framework.clone()));
            }
            self.cache.results.insert(id, (key, messages));
        }
        let messages = &self.cache.results[&id].1;
        let has_error = messages.iter().any(|message| message.severity == "error");
        self.compiled
            .messages
            .extend(messages.iter().filter(|it| it.severity == "error" || self.request.wanted.contains(&id)).cloned());
        Ok(if has_error { Err(None) } else { Ok(()) })
    }

    fn run_compiler(
        &self,
        id: CompilationId,
        mut arguments: Vec<String>,
        folder: &Path,
        directory: &Path,
    ) -> Result<Vec<Message>, DotnetError> {
        let (response, log) = (folder.join("arguments.rsp"), folder.join("log.sarif"));
        // Without `/doc` the compiler does not check doc comments.
        let is_documented = command_lines::read(self.cache.folder.path(), id)
            .is_some_and(|all| all.iter().any(|it| it.starts_with("/doc:")));
        let files = [
            ("/out:", Some(self.output(id, false))),
            ("/refout:", Some(self.output(id, true))),
            ("/doc:", is_documented.then(|| folder.join("doc.xml"))),
        ];
        for (option, file) in files.into_iter().filter_map(|(option, file)| Some((option, file?))) {
            file.parent().map(std::fs::create_dir_all).transpose()?;
            arguments.push(format!("{option}\"{}\"", file.display()));
        }
        arguments.extend(self.request.lists_infos.then(|| format!("/errorlog:\"{},version=2\"", log.display())));
        arguments.extend(
            ["/fullpaths", "/errorendlocation", "/utf8output", "/preferreduilang:en", "/nologo"].map(str::to_owned),
        );
        std::fs::write(&response, format!("\u{feff}{}", arguments.join("\n")))?;
        let mut command = self.sdk.command();
        command
            .current_dir(directory)
            .arg("exec")
            .arg(&self.cache.compiler)
            .args(["/noconfig", "/shared"])
            .arg(format!("@{}", response.display()));
        let (ending, output) = self
            .supervisor
            .run(&format!("Compiling {}", self.request.solution.compilation(id).assembly_name), command)?;
        interrupted(ending)?;
        let mut messages = messages::parse(&output);
        // It rejects our choice of language where .NET runs without culture data.
        messages.retain(|message| message.code != "CS2038");
        if ending != Ending::Exited(0) && messages.iter().all(|message| message.severity != "error") {
            let message =
                format!("the compiler failed without an error: {}", output.lines().next().unwrap_or_default());
            return Err(DotnetError { code: "dotnet_failed", message, hint: "run_dotnet_build shows the whole log." });
        }
        messages.extend(self.request.lists_infos.then(|| suggestions(&log)).flatten().into_iter().flatten());
        Ok(messages)
    }
}

/// The console leaves them out.
fn suggestions(log: &Path) -> Option<Vec<Message>> {
    let log: serde_json::Value = serde_json::from_slice(&std::fs::read(log).ok()?).ok()?;
    let message = |result: &serde_json::Value| {
        let place = &result["locations"][0]["physicalLocation"];
        let number = |name: &str| Some(place["region"][name].as_u64()? as u32);
        let file =
            percent_encoding::percent_decode_str(place["artifactLocation"]["uri"].as_str()?.strip_prefix("file://")?)
                .decode_utf8_lossy();
        Some(Message {
            origin: file.strip_prefix('/').filter(|rest| path::has_drive(rest)).unwrap_or(&file).to_owned(),
            line: number("startLine")?,
            column: number("startColumn")?,
            end: number("endLine").zip(number("endColumn")),
            code: result["ruleId"].as_str()?.to_owned(),
            text: result["message"]["text"].as_str()?.to_owned(),
            severity: "info",
            ..Message::default()
        })
    };
    let results = log["runs"][0]["results"].as_array()?.iter();
    Some(results.filter(|it| it["level"] == "note" && it["suppressions"].is_null()).filter_map(message).collect())
}
