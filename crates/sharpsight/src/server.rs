//! Runs one call of a tool, whoever asks: checks its arguments, gives it a snapshot, and contains
//! its panics.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Instant;

use serde_json::{Map, Value};
use sharpsight_vfs::path;
use sharpsight_workspace::{Control, Opened, Snapshot, Workspaces, write};

use crate::answer::{self, Budget, Filters, Format, Output, Paging, Report};
use crate::error::ToolError;
use crate::peers::{Answer, Preset, Shaping, Translated};
use crate::registry::{Arguments, Registry};
use crate::shutdown::{self, Pledge};

/// Address space, not memory: only what deeply nested code uses is ever touched.
pub const STACK_BYTES: usize = 256 << 20;

/// What the command line and MCP share.
pub struct Server {
    pub registry: Registry,
    pub workspaces: Workspaces,
    /// Whether answers carry their JSON beside their text.
    pub structured: bool,
    /// Whether an answer has a budget even when the call names none.
    pub budgeted: bool,
    /// Whether the process outlives a call, so that a later one can ask about a job.
    pub is_serving: bool,
    /// What the graph tools read when no solution loads.
    pub stored_graph: Option<PathBuf>,
}

/// What a call gives back.
pub struct Reply {
    pub output: Output,
    /// Set if the call began to write. Keep it until the output has been delivered.
    pub pledge: Option<Pledge>,
}

/// What one call has done to the disk, which has to be told however the call ends.
#[derive(Default)]
struct Ledger {
    pledge: OnceLock<Pledge>,
    /// How it settled an earlier write that a kill had interrupted.
    recovery: OnceLock<String>,
}

impl Server {
    /// Blocks until the answer is ready. Call it on a thread with a stack of [`STACK_BYTES`] that
    /// is not one of rayon's: a pool thread that waits for a solution's lock may have been the one
    /// to hold it.
    pub fn call(&self, name: &str, raw: &Map<String, Value>, control: &Control) -> Reply {
        let (started, ledger) = (Instant::now(), Ledger::default());
        let run =
            || contain_panic(|| self.run(self.registry.resolve(name, raw)?, &ledger, control));
        let result = control.enforcing_deadline(run).map_err(|error| match control.check() {
            Err(cause) if error.code == "cancelled" => cause.into(),
            _ => error,
        });
        let outcome = result.as_ref().map_or_else(|error| error.code, |_| "answered");
        tracing::info!("{name}: {outcome} in {} ms", started.elapsed().as_millis());
        let output = result.unwrap_or_else(|mut error| {
            if let Some(preset) = self.registry.preset() {
                preset.reword(&mut error, name);
            }
            self.failure(error, raw, &ledger)
        });
        Reply { output, pledge: ledger.pledge.into_inner() }
    }

    /// An error as the caller wants to read it.
    fn failure(&self, mut error: ToolError, raw: &Map<String, Value>, ledger: &Ledger) -> Output {
        if let Some(recovery) = ledger.recovery.get() {
            error.message = format!("before this call, {recovery}. Then: {}", error.message);
        }
        let format = raw.get("format").and_then(Value::as_str);
        let output = error.render(Format::named(format));
        let Some(preset) = self.json_preset(format) else { return output };
        Output { is_error: true, ..Output::of_json(preset.failure(output.json, raw)) }
    }

    /// The preset, if it answers in JSON of its own and the call has not asked for our text.
    fn json_preset(&self, format: Option<&str>) -> Option<Preset> {
        let wants_text = format.is_some_and(|format| format.trim().eq_ignore_ascii_case("text"));
        self.registry.preset().filter(|preset| preset.answers_in_json() && !wants_text)
    }

    fn run(
        &self,
        translated: Translated,
        ledger: &Ledger,
        control: &Control,
    ) -> Result<Output, ToolError> {
        let Translated { tool, listed_as, arguments, cosmetic } = translated;
        let arguments = Arguments::check(tool, &arguments)?;
        let shape = match (self.json_preset(arguments.text("format")), listed_as) {
            (Some(preset), Some(alias)) => Some((preset, alias.answer)),
            _ => None,
        };
        let call = Call {
            server: self,
            filters: Filters::parse(&arguments)?,
            arguments,
            cosmetic,
            control,
            shape,
            ledger,
        };
        if call.is_read_only() {
            call.arguments.check_read_only()?;
        }
        let run = listed_as.and_then(|alias| alias.run).unwrap_or(tool.run);
        let output = match shape {
            Some((_, Answer::Own(answer))) => Output::of_json(answer(&call)?),
            _ => run(&call)?,
        };
        // A search that is cancelled gives what it has, which is no answer. But a call that has
        // changed something must say so.
        if tool.effects.read_only && tool.name != "reload_workspace" {
            control.check()?;
        }
        Ok(output)
    }
}

fn contain_panic(run: impl FnOnce() -> Result<Output, ToolError>) -> Result<Output, ToolError> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let message = format!("sharpsight failed on this request: {}", panic_message(&*panic));
        Err(ToolError::new(
            "internal_error",
            message,
            "This is a bug in sharpsight. Other requests are not affected.",
        ))
    })
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("an unknown panic")
}

/// One running call, as a tool sees it.
pub struct Call<'a> {
    server: &'a Server,
    pub filters: Filters,
    pub arguments: Arguments,
    /// Other servers' arguments that the tool does not take, which a preset's answer may go by.
    pub cosmetic: Map<String, Value>,
    pub control: &'a Control,
    /// Set when the answer is to be in a preset's JSON.
    shape: Option<(Preset, Answer)>,
    ledger: &'a Ledger,
}

impl Call<'_> {
    pub fn preset(&self) -> Option<Preset> {
        self.server.registry.preset()
    }

    /// A switch of another server, which counts as on unless it is given or defaults to off.
    pub fn is_on(&self, name: &str) -> bool {
        self.cosmetic.get(name).is_none_or(|value| value == true)
    }

    /// A limit of another server. Without one, it is the largest number.
    pub fn limit(&self, name: &str) -> usize {
        self.cosmetic.get(name).and_then(Value::as_u64).map_or(usize::MAX, |count| count as usize)
    }

    /// A text that was given under another server's name for it.
    pub fn their_text(&self, name: &str) -> Option<&str> {
        self.cosmetic.get(name).and_then(Value::as_str).map(str::trim)
    }

    /// Whether nothing may be written, and none of the repository's code run.
    pub fn is_read_only(&self) -> bool {
        self.server.registry.is_read_only()
    }

    /// Keeps the process alive until this call is answered. Gives the test for whether the write
    /// should stop.
    pub fn begin_write(&self) -> impl Fn() -> bool {
        self.ledger.pledge.get_or_init(Pledge::take);
        || shutdown::is_stopping() || self.control.check().is_err()
    }

    /// Records how an interrupted write was settled. The answer then says so, and so does an error.
    pub fn record_recovery(&self, account: String) {
        drop(self.ledger.recovery.set(account));
    }

    /// What paths in calls and answers are relative to, where a preset makes that another folder
    /// than the solution's.
    pub fn path_base(&self) -> Option<&Path> {
        (self.preset() == Some(Preset::Complexity)).then(|| self.workspaces().start())
    }

    pub fn is_served(&self) -> bool {
        self.server.is_serving
    }

    /// The same call with one more argument, which its `next` then carries.
    pub fn with_argument(&self, name: &str, value: impl Into<Value>) -> Result<Self, ToolError> {
        self.with_arguments(self.arguments.with(name, value))
    }

    pub fn without_arguments(&self, names: &[&str]) -> Result<Self, ToolError> {
        self.with_arguments(self.arguments.without(names))
    }

    fn with_arguments(&self, arguments: Arguments) -> Result<Self, ToolError> {
        let filters = Filters::parse(&arguments)?;
        Ok(Self { filters, arguments, cosmetic: self.cosmetic.clone(), ..*self })
    }

    pub fn stored_graph(&self) -> Option<&Path> {
        self.server.stored_graph.as_deref()
    }

    pub fn workspaces(&self) -> &Workspaces {
        &self.server.workspaces
    }

    /// The solution that the call means, as the disk has it now.
    pub fn open(&self) -> Result<Opened, ToolError> {
        Ok(self.workspaces().open(
            self.arguments.text("solution"),
            &self.arguments.places(),
            self.control,
        )?)
    }

    /// Narrows, pages and formats what the tool found in `opened`.
    pub fn answer(&self, opened: &Opened, report: Report) -> Result<Output, ToolError> {
        let other_solution =
            (!opened.is_default).then_some(opened.snapshot.solution().path.as_path());
        self.render(report, other_solution, opened.snapshot.version(), Some(&opened.snapshot))
    }

    /// Answers a call that must not be made again: what does not fit is left out, with no `next`.
    /// Make the answer before the write, since paging has arguments of its own that can fail the
    /// call.
    pub fn answer_once(&self, opened: &Opened, report: Report) -> Result<Output, ToolError> {
        self.answer(opened, Report { is_final: true, ..report })
    }

    /// Answers a call that needed no snapshot. `version` identifies the text that it was made from.
    pub fn answer_from_files(&self, report: Report, version: &str) -> Result<Output, ToolError> {
        let other_solution = match self.arguments.text("solution") {
            Some(named) => self.workspaces().other_solution(named, self.control)?,
            None => None,
        };
        self.render(report, other_solution.as_deref(), version, None)
    }

    /// Answers a call that no solution bears on.
    pub fn answer_without_solution(
        &self,
        report: Report,
        version: &str,
    ) -> Result<Output, ToolError> {
        self.render(report, None, version, None)
    }

    /// The budget, for a preset's answer that cuts itself.
    pub fn paging(&self) -> Paging<'_> {
        Paging::new(&self.arguments, self.default_budget(), self.server.structured, None)
    }

    fn default_budget(&self) -> Budget {
        if self.server.budgeted {
            self.preset().map_or(Budget::DEFAULT, Preset::budget)
        } else {
            Budget::UNLIMITED
        }
    }

    /// What to say of a write that a kill interrupted: how this call settled it, or else that it is
    /// still pending.
    fn interrupted_write(&self, snapshot: Option<&Snapshot>) -> Option<String> {
        if let Some(recovery) = self.ledger.recovery.get() {
            return Some(recovery.clone());
        }
        Some(write::interruption(&snapshot?.solution().directory)?.as_pending())
    }

    fn render(
        &self,
        mut report: Report,
        other_solution: Option<&Path>,
        version: &str,
        snapshot: Option<&Snapshot>,
    ) -> Result<Output, ToolError> {
        if let Some(solution) = other_solution
            && !report.fields.contains_key("solution")
        {
            let solution = path::to_slashes(solution);
            report.head.insert(0, format!("solution: {solution}"));
            report.set("solution", solution);
        }
        if let Some(account) = self.interrupted_write(snapshot) {
            report.notes.push(account.clone());
            report.set("interruptedWrite", account);
        }
        let budget = self.default_budget();
        let reshape = self.shape.map(|(preset, answer)| {
            move |page: Value, summary: &str| {
                let shaping = Shaping { call: self, snapshot, summary };
                let result = if let Answer::Reshaped(reshape) = answer {
                    reshape(&shaping, page)
                } else {
                    page
                };
                preset.envelope(&shaping, result)
            }
        });
        let paging = Paging::new(
            &self.arguments,
            budget,
            self.server.structured,
            reshape.as_ref().map(|it| it as _),
        );
        answer::render(report, &self.filters, &paging, version)
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    #[test]
    fn a_panic_on_a_worker_becomes_an_error_that_names_it() {
        let result = contain_panic(|| {
            (0..8).into_par_iter().for_each(|index| assert!(index != 5, "index {index} is broken"));
            Err(ToolError::invalid_argument("not reached", ""))
        });
        let error = result.err().unwrap();
        assert_eq!(error.code, "internal_error");
        assert!(error.message.contains("index 5 is broken"), "{}", error.message);
    }
}
