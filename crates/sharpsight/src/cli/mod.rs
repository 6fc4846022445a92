//! The command line: serves MCP, or runs one tool or one dump and exits.

mod command;
mod doctor;
mod dump;
mod gates;
mod logging;
mod setup;
mod terminal;

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::time::Duration;

use clap::ArgMatches;
use serde_json::{Map, Value};
use sharpsight_project::LoadOptions;
use sharpsight_vfs::Vfs;
use sharpsight_workspace::{Control, Limits, Options, Workspaces};

use crate::answer::Output;
use crate::peers::Preset;
use crate::registry::Registry;
use crate::server::{Reply, Server};
use crate::{mcp, shutdown, tools};

pub const EXIT_FAILURE: i32 = 1;
const EXIT_USAGE: i32 = 2;

/// Gives the process's exit code.
pub fn run() -> i32 {
    let leniently = || command::build().ignore_errors(true).try_get_matches().ok();
    let usage_code = || {
        if leniently()
            .is_some_and(|it| it.subcommand_name().is_some_and(|name| gates::NAMES.contains(&name)))
        {
            EXIT_FAILURE
        } else {
            EXIT_USAGE
        }
    };
    match command::build().try_get_matches() {
        Ok(matches) => dispatch(&matches).unwrap_or_else(|usage| {
            eprintln!("error: {usage}");
            usage_code()
        }),
        Err(error) => {
            drop(error.print());
            if error.use_stderr() { usage_code() } else { 0 }
        }
    }
}

fn dispatch(matches: &ArgMatches) -> Result<i32, String> {
    let text = |name: &str| matches.get_one::<String>(name);
    // The file that `setup` is given is for the server that it configures.
    let log_file = matches
        .get_one::<PathBuf>("log-file")
        .filter(|_| matches.subcommand_name() != Some("setup"));
    logging::start(text("log-level").map(String::as_str), log_file)?;
    let registry = Registry::select(
        text("tools").map_or("all", String::as_str),
        matches.get_flag("read-only"),
    )?;
    let is_confined = registry.preset() == Some(Preset::Complexity);
    let timeout = limit(matches, &TIMEOUT, is_confined)?.map(Duration::from_secs);
    let server = Server {
        registry,
        workspaces: Workspaces::new(Vfs::disk(), workspace_options(matches, is_confined)?),
        structured: matches.get_flag("structured") || is_confined,
        budgeted: matches!(matches.subcommand_name(), None | Some("call")),
        is_serving: matches.subcommand().is_none(),
        stored_graph: matches
            .get_one::<PathBuf>("graph")
            .cloned()
            .or_else(|| path_variable("CONTEXT_MANAGER_GRAPH_PATH")),
    };
    let Some((name, own)) = matches.subcommand() else {
        let code = mcp::serve(server, timeout).map_or_else(|error| terminal::fail(&error), |()| 0);
        shutdown::exit_after_writes(code);
    };
    // The process is about to end, and freeing a large solution takes longer than many a question.
    let server = ManuallyDrop::new(server);
    let control = Control::new(timeout, terminal::progress());
    match name {
        "dump" => return Ok(dump::run(own, &server.workspaces, &control)),
        "setup" => {
            return Ok(setup::run(own).map_or_else(
                |error| terminal::fail(&error),
                |text| terminal::print(text.as_bytes()),
            ));
        }
        "doctor" => {
            let (text, is_usable) = doctor::run(&server.workspaces, &control);
            return Ok(terminal::print(text.as_bytes()).max(if is_usable {
                0
            } else {
                EXIT_FAILURE
            }));
        }
        "completions" => {
            let mut script = Vec::new();
            own.get_one::<clap_complete::Shell>("shell").inspect(|&&shell| {
                clap_complete::generate(shell, &mut command::build(), "sharpsight", &mut script)
            });
            return Ok(terminal::print(&script));
        }
        _ if gates::NAMES.contains(&name) => {
            return Ok(gates::run(name, own, &server.workspaces, &control));
        }
        _ => {}
    }
    if let Some(tool) = tools::ALL.iter().find(|tool| tool.command_name() == name) {
        let output = call(&server, tool.name, &command::tool_arguments(tool, own), &control);
        let is_usage = output.is_error
            && matches!(
                output.json["code"].as_str(),
                Some("invalid_argument" | "missing_argument")
            );
        let code = terminal::print_for_people(&output);
        return Ok(if is_usage { EXIT_USAGE } else { code });
    }
    let arguments = own.get_one::<String>("arguments").map_or("{}", String::as_str);
    let arguments: Map<String, Value> = serde_json::from_str(arguments)
        .map_err(|error| format!("the arguments are not a JSON object: {error}"))?;
    let tool = own.get_one::<String>("tool").map_or("", String::as_str);
    Ok(terminal::print_exactly(&call(&server, tool, &arguments, &control)))
}

/// The exit code reports a write too, so its pledge is never given back: a signal cannot end the
/// process first.
fn call(server: &Server, tool: &str, arguments: &Map<String, Value>, control: &Control) -> Output {
    let Reply { output, pledge } = server.call(tool, arguments, control);
    std::mem::forget(pledge);
    output
}

/// A flag that sets a limit, with the default and the largest value that it has under the
/// `complexity` preset.
struct Limit {
    flag: &'static str,
    default: u64,
    most: u64,
}

const TIMEOUT: Limit = Limit { flag: "timeout-seconds", default: 30, most: 300 };
const INPUT_BYTES: Limit = Limit { flag: "max-input-bytes", default: 50 << 20, most: 1 << 30 };
const FILES: Limit = Limit { flag: "max-files", default: 2_000, most: 100_000 };

fn limit(matches: &ArgMatches, limit: &Limit, is_confined: bool) -> Result<Option<u64>, String> {
    match matches.get_one::<u64>(limit.flag).copied() {
        Some(value) if is_confined && value > limit.most => Err(format!(
            "--{} takes 1 to {} under the complexity preset, not {value}",
            limit.flag, limit.most
        )),
        value => Ok(value.or(is_confined.then_some(limit.default))),
    }
}

fn path_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from)
}

fn workspace_options(matches: &ArgMatches, is_confined: bool) -> Result<Options, String> {
    let property = |text: &String| match text.split_once('=') {
        Some((name, value)) if !name.is_empty() => Ok((name.to_owned(), value.to_owned())),
        _ => Err(format!("--property takes NAME=VALUE, not `{text}`")),
    };
    let solution = dump::solution(matches)
        .or(matches.get_one::<PathBuf>("solution"))
        .cloned()
        .or_else(|| gates::solution(matches))
        .or_else(|| path_variable("ROSLYN_MCP_WORKSPACE"));
    let properties = matches
        .get_many::<String>("property")
        .into_iter()
        .flatten()
        .map(property)
        .collect::<Result<_, _>>()?;
    Ok(Options {
        solution,
        root: matches
            .get_one::<PathBuf>("root")
            .cloned()
            .or_else(|| is_confined.then(|| ".".into())),
        working_directory: std::env::current_dir().unwrap_or_default(),
        load: LoadOptions { properties, ..LoadOptions::from_environment() },
        limits: Limits {
            max_files: limit(matches, &FILES, is_confined)?.map(|count| count as usize),
            max_bytes: limit(matches, &INPUT_BYTES, is_confined)?,
        },
    })
}
