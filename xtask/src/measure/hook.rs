//! The cost of a hook, against `git status` and an incremental build. It edits one file of a restored
//! git checkout, builds there, and puts the file back.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sharpsight_syntax::{Kind, ParseOptions, Shape};

use super::test_runs::Restored;
use crate::bench::{median, milliseconds};
use crate::sdk::Sdk;
use crate::{client, files, process};

const QUIET_ROUNDS: usize = 41;
const EDIT_ROUNDS: usize = 7;

struct Bench<'a> {
    restored: &'a Restored,
    project: &'a str,
    program: Program,
    server: client::Client,
}

/// `project` and `file` are relative to the solution's folder.
pub fn compare(restored: &Restored, project: &str, file: &str) -> Result<bool> {
    let program =
        Program { sdk: Sdk::get()?, binary: client::binary()?, cache: tempfile::tempdir()? };
    let server = client::Client::start(program.command(&restored.folder)?)?;
    let mut bench = Bench { restored, project, program, server };
    bench.build()?;
    for (session, event) in
        [("cold", "UserPromptSubmit"), ("warm", "UserPromptSubmit"), ("cold", "PostToolUse")]
    {
        bench.command(session, event)?;
    }
    bench.call()?;

    let mut times = [const { Vec::new() }; 3];
    for _ in 0..QUIET_ROUNDS {
        let mut git = Command::new("git");
        times[0].push(timed(|| {
            process::output("git", git.arg("status").current_dir(&restored.folder))
        })?);
        times[1].push(timed(|| bench.command("cold", "PostToolUse"))?);
        times[2].push(timed(|| bench.call())?);
    }
    let [git, cold, warm] = times.map(median);
    println!(
        "nothing changed: git status {git:.1} ms, a cold hook {cold:.1} ms, a warm one {warm:.1} ms"
    );

    let path = restored.folder.join(file);
    let original = files::read_text(&path)?;
    let after_edits = bench.time_edits(&path, &original);
    files::write(&path, &original)?;
    Ok(after_edits? && cold.max(warm) <= 2.0 * git)
}

impl Bench<'_> {
    fn time_edits(&mut self, path: &Path, original: &str) -> Result<bool> {
        let tree = sharpsight_syntax::parse(original, &ParseOptions::default());
        let body = tree.nodes().find_map(|node| match node.shape() {
            Shape::Method { body: Some(body), .. } if body.kind() == Kind::Block => {
                Some(body.span())
            }
            _ => None,
        });
        let body = body.context("the file has no method with a block")?;
        let statement: fn(usize) -> String = |round| format!("\n            _ = {round};");
        let method = |round| format!("\n\n        internal int Added{round}() => GetHashCode();");
        let using = |round| format!("using Unused{round} = System.Text;\n");
        let class = |round| format!("\ninternal static class Added{round}\n{{\n}}\n");
        let first_using = tree.usings().next().context("the file has no using")?.span().start;
        let mut is_met = true;
        for (sort, at, text) in [
            ("a body", body.start + 1, statement),
            ("a declaration", body.end, method),
            ("the usings", first_using, using),
            ("the types", original.len() as u32, class),
        ] {
            let (before, after) = original.split_at(at as usize);
            let mut times = [const { Vec::new() }; 3];
            for round in 0..EDIT_ROUNDS {
                files::write(path, format!("{before}{}{after}", text(round)))?;
                times[0].push(timed(|| self.command("cold", "PostToolUse"))?);
                times[1].push(timed(|| self.call())?);
                times[2].push(timed(|| self.build())?);
                // The build is a step too, after which both hooks look again.
                self.command("cold", "PostToolUse")?;
                self.call()?;
            }
            let [cold, warm, build] = times.map(median);
            let [of_cold, of_warm] = [build / cold, build / warm];
            println!(
                "an edit to {sort}: the build {build:.0} ms, a cold hook {cold:.0} ms ({of_cold:.0} times faster), a warm one {warm:.0} ms ({of_warm:.0} times)"
            );
            is_met &= of_cold >= 20.0 && of_warm >= 100.0;
        }
        // A hook that failed would be silent too, and fast.
        let (before, after) = original.split_at(body.start as usize + 1);
        files::write(path, format!("{before}notDeclared();{after}"))?;
        for answer in [self.command("cold", "PostToolUse")?, self.call()?] {
            ensure!(answer.contains("CS0103"), "the hook missed an error, and said `{answer}`");
        }
        Ok(is_met)
    }

    fn build(&self) -> Result<String> {
        process::output(
            "dotnet build",
            &mut self.restored.dotnet(&["build", self.project, "--no-restore"])?,
        )
    }

    fn command(&self, session: &str, event: &str) -> Result<String> {
        let mut command = self.program.command(&self.restored.folder)?;
        let mut child = command
            .args(["hook", "claude-code"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let event = json!({"hook_event_name": event, "session_id": session});
        child.stdin.take().context("no stdin")?.write_all(event.to_string().as_bytes())?;
        Ok(String::from_utf8(child.wait_with_output()?.stdout)?)
    }

    fn call(&mut self) -> Result<String> {
        self.server.call(
            "hook",
            json!({"client": "claude-code", "event": "PostToolBatch", "session": "warm"}),
        )
    }
}

struct Program {
    sdk: Sdk,
    binary: PathBuf,
    /// Stands for the user's cache folder.
    cache: tempfile::TempDir,
}

impl Program {
    fn command(&self, folder: &Path) -> Result<Command> {
        let mut command = self.sdk.command(&self.binary)?;
        command.env("SHARPSIGHT_CACHE_DIR", self.cache.path()).current_dir(folder);
        Ok(command)
    }
}

fn timed(run: impl FnOnce() -> Result<String>) -> Result<f64> {
    Ok(milliseconds(run)?.0)
}
