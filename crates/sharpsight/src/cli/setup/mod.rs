//! `setup`: the configuration that makes a client start this server.

mod client;
mod document;
mod flags;
mod launch;
mod places;

use std::path::Path;

use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::atomic_file;
use client::{CLIENTS, Client};
use document::Document;
use flags::Flags;
use launch::Launch;
use places::Places;

/// The name of the program, of its package, and of its entry in a client's file.
const NAME: &str = "sharpsight";
const GUIDE: &str = "guide";

pub fn command() -> Command {
    let names: Vec<_> = CLIENTS.iter().map(|client| client.name).chain([GUIDE]).collect();
    Command::new("setup")
        .about("Print a client's configuration, or with `guide` the advice for an AGENTS.md")
        .after_help(
            "The global options go into the configuration, for the server that the client starts.",
        )
        .arg(Arg::new("client").value_name("CLIENT").required(true).value_parser(names))
        .arg(
            Arg::new("write")
                .long("write")
                .action(ArgAction::SetTrue)
                .help("Merge it into the client's file"),
        )
}

/// Gives what to print.
pub fn run(matches: &ArgMatches) -> Result<String, String> {
    let writes = matches.get_flag("write");
    let named = matches.get_one::<String>("client").map(String::as_str);
    let Some(client) = CLIENTS.iter().find(|client| Some(client.name) == named) else {
        return if writes {
            Err("append it yourself: sharpsight setup guide >> AGENTS.md".to_owned())
        } else {
            Ok(include_str!("../agent_guide.md").to_owned())
        };
    };
    let file = client.path()?;
    if writes {
        return write(client, &file)
            .map_err(|cause| format!("{} was left as it is: {cause}", file.display()));
    }
    let (text, _) = merge(client, "")?;
    eprintln!("For {}; --write merges it in.", file.display());
    Ok(text)
}

/// Keeps the file's byte order mark and its line ends.
fn write(client: &Client, file: &Path) -> Result<String, String> {
    let old = match std::fs::read_to_string(file) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
        read => read.map_err(|error| error.to_string())?,
    };
    let text = old.trim_start_matches('\u{feff}');
    let (mut new, line) = merge(client, text)?;
    if text.contains("\r\n") {
        new = new.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    let line =
        shlex::try_join(line.iter().map(String::as_str)).map_err(|error| error.to_string())?;
    if new == text {
        return Ok(format!("{} needs no change. It starts:\n  {line}\n", file.display()));
    }
    let mark = &old[..old.len() - text.len()];
    atomic_file::replace(file, &format!("{mark}{new}")).map_err(|error| error.to_string())?;
    Ok(format!("Wrote {}. Restart the client to load it. It starts:\n  {line}\n", file.display()))
}

/// Gives the new text of a client's file, and the command line that is then in it.
fn merge(client: &Client, old: &str) -> Result<(String, Vec<String>), String> {
    let mut document = Document::parse(client, old)?;
    let (program, arguments) = document.command()?;
    let is_new = program.is_none();
    let mut launch = Launch::of_entry(client, program, &arguments)?;
    Places::of(client)?.apply(&mut launch.flags, given_flags()?, is_new)?;
    let line = launch.into_words();
    document.set_command(&line)?;
    Ok((document.text(), line))
}

/// The global flags of this process. They are read from its words, because clap keeps only the
/// later values of a repeated flag that stands on both sides of the subcommand.
fn given_flags() -> Result<Flags, String> {
    let words: Result<Vec<_>, _> =
        std::env::args_os().skip(1).map(|word| word.into_string()).collect();
    let words = words.map_err(|word| format!("{} is not valid Unicode", word.display()))?;
    let (flags, _) = Flags::split(&words)?;
    Ok(flags)
}
