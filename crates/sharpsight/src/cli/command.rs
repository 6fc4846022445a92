//! The grammar of the command line. Each tool's subcommand derives from its declaration.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde_json::{Map, Value};

use super::{check, dump, gates, hook, logging, setup};
use crate::registry::{Argument, Kind, Tool, shared};
use crate::tools;

pub fn build() -> Command {
    let call = Command::new("call")
        .about("Print exactly the text that an MCP client would get")
        .arg(
            Arg::new("tool")
                .value_name("TOOL")
                .required(true)
                .help("A tool's name, such as find_references"),
        )
        .arg(Arg::new("arguments").value_name("JSON").help("Its arguments, as a JSON object"));
    let doctor =
        Command::new("doctor").about("Say what was found, what is missing, and how to mend it");
    // Some clients add `--stdio` to any server's command line.
    let lsp = Command::new("lsp")
        .about("Serve the Language Server Protocol on stdio")
        .arg(Arg::new("stdio").long("stdio").action(ArgAction::SetTrue).hide(true));
    let shell = Arg::new("shell")
        .value_name("SHELL")
        .required(true)
        .value_parser(value_parser!(clap_complete::Shell));
    let completions =
        Command::new("completions").about("Print a shell's completion script").arg(shell);
    Command::new("sharpsight")
        .version(env!("CARGO_PKG_VERSION"))
        .about(concat!(env!("CARGO_PKG_DESCRIPTION"), ".\nWith no command, serves MCP on stdio."))
        .args(global_flags().map(|flag| flag.global(true).help_heading("Global options")))
        .subcommand(check::command())
        .subcommands(tools::ALL.iter().map(|tool| subcommand(tool)))
        .subcommands(gates::commands())
        .subcommands([
            call,
            dump::command(),
            setup::command(),
            hook::command(),
            lsp,
            doctor,
            completions,
        ])
}

pub fn global_flags() -> impl Iterator<Item = Arg> {
    let valued = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help)
    };
    let path = |name, value, help| valued(name, value, help).value_parser(value_parser!(PathBuf));
    let switch = |name: &'static str, help: &'static str| {
        Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
    };
    [
        path(
            "solution",
            "PATH",
            "A .sln, .slnx, .slnf, .csproj, folder or .cs file [default: discovered]",
        )
        .short('s'),
        path(
            "root",
            "DIR",
            "Read no source outside this folder, and discover the solution from it",
        ),
        valued(
            "tools",
            "SET",
            "Offer `all` tools, the `core` ones, those named (with commas), or a preset: \
             dotsight, mcproslyn, context-manager, complexity, roslyn-mcp",
        ),
        switch("read-only", "Offer nothing that writes or runs the repository's code"),
        switch("structured", "Add output schemas and structuredContent to MCP answers"),
        valued("property", "NAME=VALUE", "Set an MSBuild property; may be repeated")
            .action(ArgAction::Append),
        path(
            "graph",
            "FILE",
            "A graph.json that the graph tools answer from when no solution loads",
        ),
        valued(
            "log-level",
            "LEVEL",
            "What to log [default: warning, or information with --log-file]",
        )
        .value_parser(logging::levels())
        .ignore_case(true),
        path("log-file", "FILE", "Append the log to this file instead of stderr"),
        valued("timeout-seconds", "N", "Fail a call that takes longer")
            .value_parser(value_parser!(u64).range(1..)),
        valued("max-input-bytes", "N", "Refuse a solution whose C# files are larger together")
            .value_parser(value_parser!(u64).range(1..)),
        valued("max-files", "N", "Refuse a solution with more C# files [default: 200000]")
            .value_parser(value_parser!(u64).range(1..=200_000)),
    ]
    .into_iter()
}

const BARE_SYMBOL: &str = "bare-symbol";
const TIMEOUT: &str = "timeoutSeconds";

/// The arguments that have a flag of their own; `--solution` and `--timeout-seconds` are global.
fn own_arguments(tool: &Tool) -> impl Iterator<Item = &'static Argument> + use<> {
    tool.all_arguments()
        .filter(|argument| ![shared::SOLUTION.name, TIMEOUT].contains(&argument.name))
}

fn subcommand(tool: &Tool) -> Command {
    let json = Arg::new("json")
        .long("json")
        .action(ArgAction::SetTrue)
        .conflicts_with("format")
        .help("Print JSON");
    Command::new(tool.command_name())
        .about(tool.title)
        .long_about(tool.description)
        .args(own_arguments(tool).map(flag))
        .args(bare_symbol(tool))
        .arg(json)
}

/// An optional `symbol` can be given without its flag, as a required one is.
fn bare_symbol(tool: &Tool) -> Option<Arg> {
    let is_optional = tool.argument("symbol").is_some()
        && tool.all_arguments().all(|argument| !argument.required);
    is_optional.then(|| {
        Arg::new(BARE_SYMBOL)
            .value_name("SYMBOL")
            .conflicts_with("symbol")
            .help("The same as --symbol")
    })
}

fn flag(argument: &Argument) -> Arg {
    let dashed = |c: char| c.is_uppercase().then_some('-').into_iter().chain(c.to_lowercase());
    let flag =
        Arg::new(argument.name).help(shared::manual(argument).unwrap_or(argument.description));
    if argument.required {
        let most = if matches!(argument.kind, Kind::Places) { usize::MAX } else { 1 };
        let flag = match argument.alternative {
            Some(other) => flag.required_unless_present(other),
            None => flag.required(true),
        };
        return flag.num_args(1..=most).value_name(argument.name.to_uppercase());
    }
    let flag = flag.long(argument.name.chars().flat_map(dashed).collect::<String>());
    let choice = |flag: Arg, choices: &'static [&'static str]| {
        flag.value_name("NAME").value_parser(PossibleValuesParser::new(choices)).ignore_case(true)
    };
    match argument.kind {
        Kind::Text | Kind::Content | Kind::Place => flag.value_name("TEXT"),
        Kind::Places => flag.value_name("TEXT").action(ArgAction::Append),
        Kind::Objects(_) => flag.value_name("JSON"),
        Kind::Integer { .. } => flag.value_name("N"),
        // A switch that is on by default is only ever given to turn it off, so it always takes a
        // value.
        Kind::Switch { default: true } => flag.value_name("true|false"),
        Kind::Switch { default: false } => {
            flag.action(ArgAction::Set).num_args(0).default_missing_value("true")
        }
        Kind::OneOf(choices) => choice(flag, choices),
        Kind::SomeOf(choices) => {
            choice(flag, choices).value_delimiter(',').action(ArgAction::Append)
        }
    }
}

/// A subcommand's flags as the arguments of a call. They stay text, which the registry coerces.
pub fn tool_arguments(tool: &Tool, matches: &ArgMatches) -> Map<String, Value> {
    let given = |argument: &Argument| {
        let values: Vec<_> =
            matches.get_many::<String>(argument.name)?.map(String::as_str).collect();
        let value = if matches!(argument.kind, Kind::Places) {
            Value::from(values)
        } else {
            values.join(",").into()
        };
        Some((argument.name.to_owned(), value))
    };
    let json = matches.get_flag("json").then(|| ("format".to_owned(), Value::from("json")));
    let symbol = bare_symbol(tool)
        .and_then(|_| matches.get_one::<String>(BARE_SYMBOL))
        .map(|it| ("symbol".to_owned(), Value::from(it.as_str())));
    let timeout = tool
        .argument(TIMEOUT)
        .and(matches.get_one::<u64>("timeout-seconds"))
        .map(|&it| (TIMEOUT.to_owned(), Value::from(it)));
    own_arguments(tool).filter_map(given).chain(json).chain(timeout).chain(symbol).collect()
}
