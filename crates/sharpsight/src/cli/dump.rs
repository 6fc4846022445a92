//! `dump`: the engine's view of a solution, in the formats that the conformance harness compares
//! with Roslyn's.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command, value_parser};
use sharpsight_analysis::dump;
use sharpsight_vfs::path;
use sharpsight_workspace::{Control, Workspaces};

use super::terminal;
use crate::answer::Format;
use crate::error::ToolError;

pub fn command() -> Command {
    let of = |name: &'static str, what: &'static str, about: &'static str| {
        Command::new(name).about(about).arg(
            Arg::new("path").value_name(what).required(true).value_parser(value_parser!(PathBuf)),
        )
    };
    Command::new("dump")
        .about("Print what the engine sees, for comparison with Roslyn")
        .subcommand_required(true)
        .subcommands([
            of("bindings", "SOLUTION", "What every name binds to, as tab-separated rows"),
            of(
                "expressions",
                "SOLUTION",
                "Types, type arguments, argument maps and null states, as such rows",
            ),
            of("unresolved", "SOLUTION", "Every name that is not bound, with its cause"),
            of(
                "projects",
                "SOLUTION",
                "The compiler's inputs, as a JSON line for each compilation",
            ),
            of("syntax", "FOLDER", "Each .cs file and its count of syntax errors"),
        ])
}

/// The path that a `dump` command line names, which stands for `--solution`.
pub fn solution(matches: &ArgMatches) -> Option<&PathBuf> {
    matches.subcommand_matches("dump")?.subcommand()?.1.get_one("path")
}

fn print_all(chunks: &[String]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    for chunk in chunks {
        stdout.write_all(chunk.as_bytes())?;
    }
    Ok(())
}

/// Gives the exit code.
pub fn run(matches: &ArgMatches, workspaces: &Workspaces, control: &Control) -> i32 {
    match chunks(matches, workspaces, control) {
        Ok(chunks) => {
            terminal::erase_progress();
            terminal::exit_code(print_all(&chunks))
        }
        Err(error) => terminal::fail(&error.render(Format::Text).text),
    }
}

fn chunks(
    matches: &ArgMatches,
    workspaces: &Workspaces,
    control: &Control,
) -> Result<Vec<String>, ToolError> {
    match matches.subcommand() {
        Some(("bindings", _)) => {
            Ok(dump::bindings(&workspaces.open(None, &[], control)?.snapshot, control)?)
        }
        Some(("expressions", _)) => {
            Ok(dump::expressions(&workspaces.open(None, &[], control)?.snapshot, control)?)
        }
        Some(("unresolved", _)) => {
            Ok(dump::unresolved(&workspaces.open(None, &[], control)?.snapshot, control)?)
        }
        Some(("syntax", own)) => {
            let folder = own
                .get_one::<PathBuf>("path")
                .and_then(|folder| std::path::absolute(folder).ok())
                .unwrap_or_default();
            Ok(dump::syntax(workspaces.files(), &path::normalize(&folder))?)
        }
        _ => Ok(vec![sharpsight_project::dump_projects(&*workspaces.projects(control)?)]),
    }
}
