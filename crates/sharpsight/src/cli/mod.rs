//! The command line: serves MCP, or runs one tool or one dump and exits.

mod check;
mod command;
mod doctor;
mod dump;
mod gates;
mod hook;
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
use crate::registry::{Registry, Tool};
use crate::server::{Reply, STACK_BYTES, Server};
use crate::{mcp, shutdown, tools};

pub const EXIT_FAILURE: i32 = 1;
const EXIT_USAGE: i32 = 2;

/// Gives the process's exit code.
pub fn run() -> i32 {
    match command::build().try_get_matches() {
        Ok(matches) => dispatch(&matches).unwrap_or_else(|usage| {
            eprintln!("error: {usage}");
            usage_exit_code()
        }),
        Err(error) => {
            drop(error.print());
            // `--help` and `--version` arrive as errors too.
            if error.use_stderr() { usage_exit_code() } else { 0 }
        }
    }
}

/// The gates give exit code 2 a meaning of their own, so their usage errors are plain failures.
/// A hook never fails.
fn usage_exit_code() -> i32 {
    // After an unknown flag, the parser finds no subcommand.
    let words: Vec<_> = std::env::args_os().collect();
    if matches!(&words[..], [.., subcommand, _] | [.., subcommand] if subcommand == hook::NAME) {
        return 0;
    }
    let Ok(matches) = command::build().ignore_errors(true).try_get_matches() else {
        return EXIT_USAGE;
    };
    match matches.subcommand_name() {
        Some(name) if gates::NAMES.contains(&name) => EXIT_FAILURE,
        Some(hook::NAME) => 0,
        _ => EXIT_USAGE,
    }
}

/// Gives the exit code, or what is wrong with the command line.
fn dispatch(matches: &ArgMatches) -> Result<i32, String> {
    let text = |name: &str| matches.get_one::<String>(name).map(String::as_str);
    let log_file = match matches.subcommand_name() {
        // The file that `setup` is given is for the server that it configures.
        Some("setup") => None,
        _ => matches.get_one::<PathBuf>("log-file"),
    };
    logging::start(text("log-level"), log_file)?;
    let registry = Registry::select(text("tools").unwrap_or("all"), matches.get_flag("read-only"))?;
    let is_confined = registry.preset() == Some(Preset::Complexity);
    let timeout = limit(matches, &TIMEOUT, is_confined)?.map(Duration::from_secs);
    let options = workspace_options(matches, is_confined)?;
    if let Some(root) = options.root.as_ref().filter(|root| is_confined && !root.is_dir()) {
        return Err(format!("--root {} is no folder", root.display()));
    }
    match matches.subcommand() {
        Some((hook::NAME, own)) => {
            hook::run(own, options, timeout);
            return Ok(0);
        }
        Some(("lsp", _)) => {
            let served = sharpsight_lsp::serve_stdio(options, STACK_BYTES);
            return Ok(served.map_or_else(|error| terminal::fail(&error), |()| 0));
        }
        _ => {}
    }
    let stored_graph = matches.get_one::<PathBuf>("graph").cloned();
    let server = Server {
        registry,
        workspaces: Workspaces::new(Vfs::disk(), options),
        structured: matches.get_flag("structured") || is_confined,
        budgeted: matches!(matches.subcommand_name(), None | Some("call")),
        is_serving: matches.subcommand().is_none(),
        stored_graph: stored_graph.or_else(|| path_variable("CONTEXT_MANAGER_GRAPH_PATH")),
    };
    let Some((name, own)) = matches.subcommand() else {
        let code = match mcp::serve(server, timeout) {
            Ok(()) => 0,
            Err(error) => terminal::fail(&error),
        };
        shutdown::exit_after_writes(code);
    };
    // The process is about to end, and freeing a large solution takes longer than many a question.
    let server = ManuallyDrop::new(server);
    let control = || Control::new(timeout, terminal::progress());
    if name == "check" {
        return Ok(check::run(own, &server.workspaces, control));
    }
    run_subcommand(&server, name, own, &control())
}

fn run_subcommand(
    server: &Server,
    name: &str,
    matches: &ArgMatches,
    control: &Control,
) -> Result<i32, String> {
    Ok(match name {
        "dump" => dump::run(matches, &server.workspaces, control),
        "setup" => match setup::run(matches) {
            Ok(text) => terminal::print(text.as_bytes()),
            Err(error) => terminal::fail(&error),
        },
        "doctor" => {
            let (text, is_usable) = doctor::run(&server.workspaces, control);
            let code = terminal::print(text.as_bytes());
            if is_usable { code } else { code.max(EXIT_FAILURE) }
        }
        "completions" => {
            let mut script = Vec::new();
            if let Some(&shell) = matches.get_one::<clap_complete::Shell>("shell") {
                clap_complete::generate(shell, &mut command::build(), "sharpsight", &mut script);
            }
            terminal::print(&script)
        }
        _ if gates::NAMES.contains(&name) => gates::run(name, matches, &server.workspaces, control),
        _ => match tools::ALL.iter().find(|tool| tool.command_name() == name) {
            Some(tool) => run_tool(server, tool, matches, control),
            None => run_call(server, matches, control)?,
        },
    })
}

/// Runs a tool's own subcommand, such as `sharpsight find-references Cart.Add`.
fn run_tool(server: &Server, tool: &Tool, matches: &ArgMatches, control: &Control) -> i32 {
    let output = call(server, tool.name, &command::tool_arguments(tool, matches), control);
    let code = terminal::print_for_people(&output);
    let blames_arguments =
        matches!(output.json["code"].as_str(), Some("invalid_argument" | "missing_argument"));
    if output.is_error && blames_arguments { EXIT_USAGE } else { code }
}

/// Runs `sharpsight call TOOL JSON`, which prints what an MCP client would get.
fn run_call(server: &Server, matches: &ArgMatches, control: &Control) -> Result<i32, String> {
    let arguments = matches.get_one::<String>("arguments").map_or("{}", String::as_str);
    let arguments: Map<String, Value> = serde_json::from_str(arguments)
        .map_err(|error| format!("the arguments are not a JSON object: {error}"))?;
    let tool = matches.get_one::<String>("tool").map_or("", String::as_str);
    Ok(terminal::print_exactly(&call(server, tool, &arguments, control)))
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
        .or_else(|| check::solution(matches))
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
