//! `hook`: answers one event of an agent's client, from stdin. It exits with 0 whatever happens,
//! since clients take other codes for an order to stop the agent.

use std::io::{IsTerminal, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use clap::{Arg, ArgMatches, Command};
use sharpsight_hook::Hook;
use sharpsight_vfs::Vfs;
use sharpsight_workspace::{Control, Options, Workspaces, cache_folder};

use super::terminal;
use crate::hook_formats::{self, CLIENTS};

pub const NAME: &str = "hook";

/// Copilot, the least patient client, waits 30 seconds.
const PATIENCE: Duration = Duration::from_secs(25);

pub fn command() -> Command {
    Command::new(NAME)
        .about("Read a client's hook event on stdin, and tell its agent of new errors")
        .arg(Arg::new("client").value_name("CLIENT").required(true).value_parser(CLIENTS.to_vec()))
}

pub fn run(matches: &ArgMatches, options: Options, timeout: Option<Duration>) {
    if std::io::stdin().is_terminal() {
        eprintln!("This is for a client to run. `sharpsight setup CLIENT --write` sets that up.");
        return;
    }
    // This also ends a wait for stdin, or for another event of the session.
    std::thread::spawn(move || {
        std::thread::sleep(timeout.unwrap_or(PATIENCE));
        std::process::exit(0);
    });
    let client = matches.get_one::<String>("client").map_or("", String::as_str);
    if let Ok(Some(output)) = catch_unwind(AssertUnwindSafe(|| respond(client, options))) {
        terminal::print(format!("{output}\n").as_bytes());
    }
}

fn respond(client: &str, options: Options) -> Option<serde_json::Value> {
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input).ok()?;
    let payload = hook_formats::read(&sharpsight_vfs::decode(&input).text)?;
    let cache = cache_folder(&options.load)?;
    // The process is about to end, and freeing a large solution takes longer than checking an edit.
    let (opened, past) = &*Box::leak(Box::new((OnceLock::new(), Default::default())));
    let workspaces = |folder: &Path| {
        // The flags' paths start from the project's folder, and the agent may be below that.
        let flag = options.solution.as_ref().or(options.root.as_ref());
        let base = flag.and_then(|path| folder.ancestors().find(|base| base.join(path).exists()));
        let options =
            Options { working_directory: base.unwrap_or(folder).to_owned(), ..options.clone() };
        opened.get_or_init(|| Workspaces::new(Vfs::disk(), options))
    };
    let hook = Hook { cache: &cache, workspaces: &workspaces, past, control: &Control::default() };
    hook_formats::respond(client, &payload, &options.working_directory, |event| hook.answer(event))
}
