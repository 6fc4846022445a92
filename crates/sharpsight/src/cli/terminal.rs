//! Prints answers and progress, with colour only for a person at a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};

use super::EXIT_FAILURE;
use crate::answer::Output;

const ERASE_LINE: &str = "\r\x1b[K";

fn is_styled(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none()
        && std::env::var("TERM").as_deref() != Ok("dumb")
}

/// Shows each stage of a call on one line of stderr, if that is a terminal.
pub fn progress() -> impl Fn(&str) + Send + Sync {
    let is_shown = is_styled(&io::stderr());
    move |stage| {
        if is_shown {
            anstream::eprint!("{ERASE_LINE}{stage}…");
        }
    }
}

pub fn erase_progress() {
    if is_styled(&io::stderr()) {
        anstream::eprint!("{ERASE_LINE}");
    }
}

/// Reports a failure, and gives the exit code.
pub fn fail(error: &dyn Display) -> i32 {
    erase_progress();
    eprintln!("{error}");
    EXIT_FAILURE
}

/// The exit code after writing to stdout. A reader that has seen enough, like `head`, is no
/// failure.
pub fn exit_code(written: io::Result<()>) -> i32 {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            fail(&format!("cannot write the answer: {error}"))
        }
        _ => 0,
    }
}

pub fn print(bytes: &[u8]) -> i32 {
    erase_progress();
    exit_code(io::stdout().write_all(bytes))
}

/// Prints an answer or an error on stdout, unchanged, and gives the exit code.
pub fn print_exactly(output: &Output) -> i32 {
    let code = print(format!("{}\n", output.text).as_bytes());
    if output.is_error { EXIT_FAILURE } else { code }
}

/// Prints an answer on stdout or an error on stderr, and gives the exit code. JSON always goes to
/// stdout.
pub fn print_for_people(output: &Output) -> i32 {
    let is_json = output.text.starts_with('{');
    if output.is_error && !is_json {
        return fail(&output.text);
    }
    if is_json || !is_styled(&io::stdout()) {
        return print_exactly(output);
    }
    erase_progress();
    exit_code(anstream::stdout().write_all(coloured(&output.text).as_bytes()))
}

/// The first line is bold, and a line with deeper ones under it is a heading.
fn coloured(text: &str) -> String {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let lines: Vec<_> = text.lines().collect();
    let style_of = |index: usize| match lines.get(index + 1) {
        _ if index == 0 => Style::new().bold(),
        Some(next) if depth(next) > depth(lines[index]) => AnsiColor::Cyan.on_default(),
        _ => Style::new(),
    };
    lines
        .iter()
        .enumerate()
        .map(|(index, line)| format!("{0}{line}{0:#}\n", style_of(index)))
        .collect()
}
