//! `setup`: the configuration that makes a client start the server, the hook and the language server.

mod additions;
mod client;
mod document;
mod flags;
mod launch;
mod merging;
mod places;
pub mod status;

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::atomic_file;
use additions::Commands;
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
                .help("Merge it into the client's files"),
        )
        .arg(
            Arg::new("server-only")
                .long("server-only")
                .action(ArgAction::SetTrue)
                .help("Leave out the hook and the language server"),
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
    let mut drafts = vec![Draft::of(client.path()?, writes)?];
    let launch = drafts[0].change(|text| merge_server(client, text))?;
    let quoted = |line: Vec<String>| {
        shlex::try_join(line.iter().map(String::as_str)).map_err(|error| error.to_string())
    };
    let commands = Commands {
        hook: quoted(launch.line_of(&["hook", client.name]))?,
        lsp: launch.line_of(&["lsp"]),
    };
    let mut additions = (client.additions)(&commands);
    additions.retain(|it| !matches.get_flag("server-only") || it.keys[0] == client.section);
    for addition in &additions {
        let file = addition.file.path()?;
        if drafts.iter().all(|draft| draft.file != file) {
            drafts.push(Draft::of(file.clone(), writes)?);
        }
        for draft in drafts.iter_mut().filter(|draft| draft.file == file) {
            draft.change(|text| Ok((merging::merge(text, addition)?, ())))?;
        }
    }
    if !writes {
        eprintln!("For {}; --write merges it in.", drafts[0].file.display());
        for draft in &drafts[1..] {
            eprintln!(
                "It also merges this into {}:\n{}",
                draft.file.display(),
                draft.text.trim_end()
            );
        }
        return Ok(drafts.swap_remove(0).text);
    }
    let mut report = write(&drafts, &quoted(launch.server_line())?)?;
    if client.name == "codex" && !additions.is_empty() {
        report += "Codex skips a hook until it is trusted. Do that with /hooks in Codex.\n";
    }
    Ok(report)
}

/// The new text of one of a client's files. All are worked out before any is written.
struct Draft {
    file: PathBuf,
    /// With its byte order mark.
    old: String,
    text: String,
}

impl Draft {
    /// Unless it `reads` the file, it starts from nothing.
    fn of(file: PathBuf, reads: bool) -> Result<Self, String> {
        let old = match reads.then(|| std::fs::read_to_string(&file)) {
            Some(Ok(text)) => text,
            Some(Err(error)) if error.kind() != std::io::ErrorKind::NotFound => {
                return Err(left_alone(&file, error));
            }
            _ => String::new(),
        };
        Ok(Self { file, text: old.trim_start_matches('\u{feff}').to_owned(), old })
    }

    fn change<T>(
        &mut self,
        merge: impl FnOnce(&str) -> Result<(String, T), String>,
    ) -> Result<T, String> {
        let (text, result) = merge(&self.text).map_err(|cause| left_alone(&self.file, cause))?;
        self.text = text;
        Ok(result)
    }

    /// Keeps the file's byte order mark and its line ends. Gives whether it had to be changed.
    fn save(&self) -> Result<bool, String> {
        let mark = if self.old.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        let mut new = format!("{mark}{}", self.text);
        if self.old.contains("\r\n") {
            new = new.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if new != self.old {
            atomic_file::replace(&self.file, &new)
                .map_err(|error| left_alone(&self.file, error))?;
        }
        Ok(new != self.old)
    }
}

fn left_alone(file: &std::path::Path, cause: impl std::fmt::Display) -> String {
    format!("{} was left as it is: {cause}", file.display())
}

/// The first draft is that of the server, which `line` starts.
fn write(drafts: &[Draft], line: &str) -> Result<String, String> {
    let mut written = Vec::new();
    for draft in drafts {
        if draft.save()? {
            written.push(draft.file.display().to_string());
        }
    }
    let account = match written.is_empty() {
        true => format!("{} needs no change.", drafts[0].file.display()),
        false => format!("Wrote {}. Restart the client to load it.", written.join(", ")),
    };
    Ok(format!("{account} It starts:\n  {line}\n"))
}

/// Gives the new text of a client's file of servers, and how that starts ours.
fn merge_server(client: &Client, old: &str) -> Result<(String, Launch), String> {
    let mut document = Document::parse(client, old)?;
    let (program, arguments) = document.command()?;
    let is_new = program.is_none();
    let mut launch = Launch::of_entry(client, program, &arguments)?;
    Places::of(client)?.apply(&mut launch.flags, given_flags()?, is_new)?;
    document.set_command(&launch.server_line())?;
    Ok((document.text(), launch))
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
