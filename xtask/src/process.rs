//! Running other programs.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The program's standard output. Its standard error is ours, and its failure is an error.
pub fn output(what: &str, command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start {what}"))?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    // MSBuild reports its errors at the end of standard output.
    let tail = || &text[text.floor_char_boundary(text.len().saturating_sub(4000))..];
    ensure!(output.status.success(), "{what} failed with {}\n{}", output.status, tail());
    Ok(text)
}
