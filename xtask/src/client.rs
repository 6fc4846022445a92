//! Drives the real binary over MCP, as the measuring tasks do.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::scratch::Scratch;
use crate::sdk::Sdk;
use crate::{files, process};

/// The one that `SHARPSIGHT_BINARY` names, or else a release build.
pub fn binary() -> Result<PathBuf> {
    if let Some(named) = std::env::var_os("SHARPSIGHT_BINARY") {
        return Ok(std::path::absolute(named)?);
    }
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    process::output(
        "the build",
        cargo.current_dir(files::repository()).args([
            "build",
            "--release",
            "--package",
            "sharpsight",
        ]),
    )?;
    Ok(files::repository()
        .join("target/release/sharpsight")
        .with_extension(std::env::consts::EXE_EXTENSION))
}

/// sharpsight for a copy, with the SDK's reference packs and no packages, as the oracle has it.
pub fn command(binary: &Path, scratch: &Scratch) -> Result<Command> {
    let mut command = Sdk::get()?.command(binary)?;
    command
        .env("NUGET_PACKAGES", scratch.spare_folder("packages")?)
        .arg("--solution")
        .arg(&scratch.solution);
    Ok(command)
}

pub struct Client {
    pub process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    last_id: u64,
}

impl Client {
    pub fn of(scratch: &Scratch) -> Result<Self> {
        Self::start(command(&binary()?, scratch)?)
    }

    pub fn start(mut command: Command) -> Result<Self> {
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start sharpsight")?;
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).context("the server has no pipes")?;
        let mut client = Self { process, input, output: BufReader::new(output), last_id: 0 };
        let info = json!({"name": "xtask", "version": "1"});
        client.send(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": info}),
        )?;
        client.receive()?;
        client.notify("notifications/initialized", json!({}))?;
        Ok(client)
    }

    pub fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        Ok(self.input.write_all(
            format!("{}\n", json!({"jsonrpc": "2.0", "method": method, "params": params}))
                .as_bytes(),
        )?)
    }

    /// Gives the request's id without waiting.
    pub fn send(&mut self, method: &str, params: Value) -> Result<u64> {
        self.last_id += 1;
        let request =
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        self.input.write_all(format!("{request}\n").as_bytes())?;
        Ok(self.last_id)
    }

    pub fn receive(&mut self) -> Result<Value> {
        let mut line = String::new();
        ensure!(self.output.read_line(&mut line)? > 0, "the server ended");
        Ok(serde_json::from_str(&line)?)
    }

    /// The text of an answer or an error.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String> {
        let id = self.send("tools/call", json!({"name": tool, "arguments": arguments}))?;
        loop {
            let response = self.receive()?;
            if response["id"] == id {
                return response["result"]["content"][0]["text"]
                    .as_str()
                    .map(str::to_owned)
                    .with_context(|| response.to_string());
            }
        }
    }

    /// The answer as JSON, with the lists of all its pages joined.
    pub fn json(&mut self, tool: &str, mut arguments: Value) -> Result<Value> {
        for (name, value) in [
            ("format", json!("json")),
            ("maxOutputBytes", json!(65_536)),
            ("allowLargeOutput", json!(true)),
        ] {
            arguments[name] = value;
        }
        let mut whole: Value = serde_json::from_str(&self.call(tool, arguments)?)?;
        while whole["next"].is_object() && whole["code"].is_null() {
            let page: serde_json::Map<_, _> =
                serde_json::from_str(&self.call(tool, whole["next"].take())?)?;
            for (name, value) in page {
                match (&mut whole[&name], value) {
                    (Value::Array(earlier), Value::Array(later)) => earlier.extend(later),
                    (field, value) => *field = value,
                }
            }
        }
        Ok(whole)
    }

    /// A figure of `/proc/PID/status` in MiB, such as `VmHWM`.
    pub fn memory(&self, field: &str) -> Result<f64> {
        let status = files::read_text(format!("/proc/{}/status", self.process.id()).as_ref())?;
        let value =
            status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().nth(1));
        Ok(value.with_context(|| format!("the process has no {field}"))?.parse::<f64>()? / 1024.0)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.process.kill());
        drop(self.process.wait());
    }
}

/// The items of a JSON list.
pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
