//! The real compiler, with a project's generators and analyzers, writing only to a temporary
//! folder.
//!
//! MSBuild is asked for each command line once. After that an edit costs one call of the compiler
//! server for its project, and for those above it only if the assembly that they read has changed.
//!
//! A *unit* is one project for one framework. MSBuild says which units there are and what each
//! needs, so those of other languages and those that are only analyzers are among them.

mod ask;
mod cache;
mod records;
mod replay;
mod runs;
mod switches;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use sharpsight_project::{CompilationId, CompilerRun, Solution};
use sharpsight_vfs::{hash_of, path};

use self::ask::Question;
use self::cache::{Cache, Unit};
use self::records::Record;
use self::switches::{Switches, severity_of_warning};
use crate::{DotnetError, Ending, Message, Sdk, Supervisor, messages};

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
    /// One sentence for each reason why wanted projects were not compiled.
    pub skipped: Vec<String>,
}

static CACHE: Mutex<Option<Cache>> = Mutex::new(None);

/// `on_run` is told of each new result in which the generators ran, with errors or without.
pub fn compile(
    sdk: &Sdk,
    request: &CompilerRequest,
    supervisor: &Supervisor,
    on_run: &dyn Fn(&CompilerRun),
) -> Result<Compiled, DotnetError> {
    let mut kept = CACHE.lock();
    // A run that is cut short may leave half a record, so the cache is put back only at the end.
    let cache = Cache::for_request(kept.take(), request)?;
    let switches = Switches::of_builds_in(&sdk.real_path(&request.solution.directory));
    let mut run = Run {
        sdk,
        request,
        supervisor,
        on_run,
        switches,
        cache,
        outcomes: FxHashMap::default(),
        loose: Vec::new(),
    };
    run.ask_what_is_unknown()?;
    let compiled = run.compile_wanted()?;
    *kept = Some(run.cache);
    Ok(compiled)
}

fn finished(ending: Ending) -> Result<(), DotnetError> {
    let error = |code, message: &str| {
        Err(DotnetError {
            code,
            message: message.to_owned(),
            hint: "Ask for one project or file, or use mode quick.",
        })
    };
    match ending {
        Ending::Exited(_) => Ok(()),
        Ending::TimedOut => error("timeout", "the compiler did not finish in time"),
        Ending::Cancelled => error("cancelled", "the compiler was cancelled"),
    }
}

const FAILED_BEFORE_COMPILER: &str = "MSBuild failed before the compiler";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Compiled,
    /// The compiler found errors.
    Failed,
    /// MSBuild did not get as far as the compiler, for this reason.
    Stopped(&'static str),
    /// It needs this project, which does not compile.
    Blocked(String),
}

impl Outcome {
    /// Why the projects with this outcome were not compiled, unless they were.
    fn excuse(self, names: BTreeSet<&str>) -> Option<String> {
        let (verb, subject) = if names.len() == 1 { ("was", "it") } else { ("were", "each") };
        let reason = match self {
            Outcome::Compiled | Outcome::Failed => return None,
            Outcome::Stopped(reason) => reason.to_owned(),
            Outcome::Blocked(name) => format!("{subject} needs {name}, which does not compile"),
        };
        Some(format!("{} {verb} not compiled: {reason}", Vec::from_iter(names).join(", ")))
    }
}

struct Run<'a> {
    sdk: &'a Sdk,
    request: &'a CompilerRequest,
    supervisor: &'a Supervisor,
    on_run: &'a dyn Fn(&CompilerRun),
    switches: Switches,
    cache: Cache,
    /// By the unit's folder.
    outcomes: FxHashMap<PathBuf, Outcome>,
    /// MSBuild's errors that belong to no unit, such as that of a project file which cannot be
    /// read.
    loose: Vec<Message>,
}

impl Run<'_> {
    fn project_of(&self, id: CompilationId) -> PathBuf {
        let solution = &self.request.solution;
        self.sdk.real_path(&solution.project(solution.compilation(id).project).path)
    }

    fn unit_of(&self, id: CompilationId) -> Option<&Unit> {
        self.cache.find(&self.project_of(id), &self.request.solution.compilation(id).framework)
    }

    /// Asks for the wanted projects that have no record, and for all that they need whose record is
    /// out of date.
    fn ask_what_is_unknown(&mut self) -> Result<(), DotnetError> {
        let (mut questions, mut known) = (Vec::new(), Vec::new());
        for &id in &self.request.wanted {
            match self.unit_of(id) {
                Some(unit) => known.push(unit.record.folder.clone()),
                None => questions.push(Question { project: self.project_of(id), framework: None }),
            }
        }
        // What a new project needs is not known yet, so it may be any unit.
        let needed = if questions.is_empty() {
            self.cache.with_references(known)
        } else {
            self.cache.folders()
        };
        for folder in needed {
            if self.cache.units[&folder].is_outdated() {
                questions.push(self.cache.forget(&folder)?);
            }
        }
        questions.sort();
        questions.dedup();
        if questions.is_empty() { Ok(()) } else { self.ask(&questions) }
    }

    fn ask(&mut self, questions: &[Question]) -> Result<(), DotnetError> {
        let messages = ask::ask(
            self.sdk,
            self.request,
            &self.switches,
            &self.cache.root,
            questions,
            self.supervisor,
        )?;
        let loose = self.cache.take_in(messages)?;
        if self.cache.units.is_empty() {
            // The cause may be that `global.json` asks for an SDK that is not installed.
            self.sdk.version(self.supervisor)?;
        }
        self.loose.extend(loose.into_iter().filter(|message| message.severity == "error"));
        Ok(())
    }

    fn ask_again(&mut self, folder: &Path) -> Result<(), DotnetError> {
        let question = self.cache.forget(folder)?;
        self.ask(&[question])
    }

    fn compile_wanted(&mut self) -> Result<Compiled, DotnetError> {
        let solution = &self.request.solution;
        let (mut wanted, mut by_outcome) = (Vec::new(), BTreeMap::<Outcome, BTreeSet<&str>>::new());
        for &id in &self.request.wanted {
            let folder = self.unit_of(id).map(|unit| unit.record.folder.clone());
            let outcome = match &folder {
                Some(folder) => self.ensure(folder)?,
                None => Outcome::Stopped(FAILED_BEFORE_COMPILER),
            };
            wanted.extend(folder);
            by_outcome
                .entry(outcome)
                .or_default()
                .insert(&solution.project(solution.compilation(id).project).name);
        }
        let skipped =
            by_outcome.into_iter().filter_map(|(outcome, names)| outcome.excuse(names)).collect();
        let mut all = std::mem::take(&mut self.loose);
        for (folder, outcome) in &self.outcomes {
            let is_listed =
                |message: &Message| message.severity == "error" || wanted.contains(folder);
            all.extend(self.messages_of(folder, outcome).into_iter().filter(is_listed));
        }
        Ok(Compiled { messages: messages::merged(all), skipped })
    }

    /// Those of MSBuild and of the compiler, as a build would print them.
    fn messages_of(&self, folder: &Path, outcome: &Outcome) -> Vec<Message> {
        let Some(Unit { record, messages, .. }) = self.cache.units.get(folder) else {
            return Vec::new();
        };
        let mut all = messages.clone();
        match outcome {
            // Of a project whose references fail, a build has only what the restore said.
            Outcome::Blocked(_) => all.retain(|message| message.code.starts_with("NU")),
            Outcome::Stopped(_) => {}
            Outcome::Compiled | Outcome::Failed => {
                for mut message in self
                    .cache
                    .results
                    .get(folder)
                    .map(|(_, found)| found.clone())
                    .unwrap_or_default()
                {
                    if message.severity == "warning" {
                        let severity = severity_of_warning(
                            &message.code,
                            [&self.switches.warnings, &record.warnings],
                        );
                        let Some(severity) = severity else { continue };
                        message.severity = severity;
                    }
                    all.push(message);
                }
            }
        }
        for message in &mut all {
            message.project = record.project.display().to_string();
            message.frameworks =
                Vec::from_iter(Some(record.framework.clone()).filter(|name| !name.is_empty()));
            let origin = path::normalize(Path::new(&message.origin));
            if let Some(file) = record.as_built(&origin) {
                message.origin = file.display().to_string();
            }
        }
        all
    }

    fn ensure(&mut self, folder: &Path) -> Result<Outcome, DotnetError> {
        if let Some(outcome) = self.outcomes.get(folder) {
            return Ok(outcome.clone());
        }
        self.outcomes.insert(folder.to_owned(), Outcome::Stopped("its references form a cycle"));
        let outcome = self.build(folder)?;
        self.outcomes.insert(folder.to_owned(), outcome.clone());
        Ok(outcome)
    }

    fn record(&self, folder: &Path) -> Option<Arc<Record>> {
        self.cache.units.get(folder).map(|unit| unit.record.clone())
    }

    /// Compiles a unit after all that it references.
    fn build(&mut self, folder: &Path) -> Result<Outcome, DotnetError> {
        let Some(record) = self.record(folder) else {
            return Ok(Outcome::Stopped(FAILED_BEFORE_COMPILER));
        };
        let mut blocker = None;
        let references: Vec<_> =
            record.references.iter().filter_map(|folder| self.record(folder)).collect();
        for reference in references {
            match self.ensure(&reference.folder)? {
                Outcome::Compiled => {}
                Outcome::Blocked(cause) => blocker = blocker.or(Some(cause)),
                Outcome::Failed | Outcome::Stopped(_) => {
                    blocker = blocker.or(Some(reference.name()))
                }
            }
        }
        if let Some(name) = blocker {
            return Ok(Outcome::Blocked(name));
        }
        if self.cache.awaited_references(folder) {
            self.ask_again(folder)?;
        }
        let outcome = self.run_compiler(folder)?;
        if matches!(outcome, Outcome::Compiled) && self.cache.has_unchecked_markup(folder) {
            return self.check_local_markup(folder);
        }
        Ok(outcome)
    }

    /// Runs WPF's second pass over the assembly that was just compiled, and compiles what that pass
    /// generates.
    fn check_local_markup(&mut self, folder: &Path) -> Result<Outcome, DotnetError> {
        let marker = folder.join("compiled");
        std::fs::write(&marker, "")?;
        self.ask_again(folder)?;
        std::fs::remove_file(marker)?;
        let outcome = self.run_compiler(folder)?;
        self.cache.note_checked_markup(folder);
        Ok(outcome)
    }

    /// Unless nothing that the compiler reads has changed.
    fn run_compiler(&mut self, folder: &Path) -> Result<Outcome, DotnetError> {
        let Some(record) = self.record(folder) else {
            return Ok(Outcome::Stopped(FAILED_BEFORE_COMPILER));
        };
        let Some(call) = &record.call else { return Ok(Outcome::Stopped(FAILED_BEFORE_COMPILER)) };
        if call.arguments.is_empty() {
            return Ok(Outcome::Compiled);
        }
        if call
            .copies
            .iter()
            .any(|(written, copy)| !written.starts_with(folder) || !copy.starts_with(folder))
        {
            return Ok(Outcome::Stopped(
                "it fixes the path of its assembly, so only run_dotnet_build can compile it",
            ));
        }
        let solution = &self.request.solution;
        let project =
            solution.projects.iter().find(|it| it.path.file_name() == record.project.file_name());
        let sources: Vec<_> = project
            .iter()
            .flat_map(|it| &it.compilations)
            .map(|id| self.request.sources[id.0])
            .collect();
        let started = SystemTime::now();
        let key = hash_of((
            &call.arguments,
            self.cache.fingerprint(&call.reads),
            sources,
            self.request.lists_infos,
        ));
        if self.cache.results.get(folder).is_none_or(|(known, _)| *known != key) {
            let messages = replay::run_compiler(
                self.sdk,
                &record,
                call,
                self.request.lists_infos,
                self.supervisor,
            )?;
            self.cache.results.insert(folder.to_owned(), (key, messages));
        }
        self.report_run(&record, key, started);
        let has_error =
            self.cache.results[folder].1.iter().any(|message| message.severity == "error");
        Ok(if has_error { Outcome::Failed } else { Outcome::Compiled })
    }

    /// Unless this result has been reported, with the same sources in the referenced projects.
    fn report_run(&mut self, record: &Record, result: u64, started: SystemTime) {
        let solution = &self.request.solution;
        let has_name = |id: &CompilationId| {
            let project = solution.project(solution.compilation(*id).project);
            path::same_name(&project.name, &record.name())
        };
        let is_of_record = |id: &CompilationId| {
            self.unit_of(*id).is_some_and(|it| it.record.folder == record.folder)
        };
        let Some(id) =
            (0..solution.compilations.len()).map(CompilationId).filter(has_name).find(is_of_record)
        else {
            return;
        };
        let references = solution.compilation(id).project_references.iter();
        let below: Vec<_> = references.map(|it| self.request.sources[it.compilation.0]).collect();
        let key = hash_of((result, below));
        let unit = self.cache.units.get_mut(&record.folder);
        if unit.is_none_or(|unit| unit.reported.replace(key) == Some(key)) {
            return;
        }
        let (_, messages) = &self.cache.results[&record.folder];
        if let Some(run) = runs::describe(solution, id, record, messages, started) {
            (self.on_run)(&run);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_projects_behind_one_failure_share_a_sentence() {
        let excuse = super::Outcome::Blocked("Core".to_owned()).excuse(["Web", "Api"].into());
        assert_eq!(
            excuse.unwrap(),
            "Api, Web were not compiled: each needs Core, which does not compile"
        );
    }
}
