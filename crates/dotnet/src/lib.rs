//! The real toolchain as child processes: the compiler, builds, test runs and restores.
//!
//! No argument passes through a shell. Every child has a null stdin, writes to a file rather than a
//! pipe, and is ended with all that it started.

mod build;
mod compiler;
mod format;
mod ilspy;
mod messages;
mod process;
mod restore;
mod sdk;
mod test_run;

pub use build::{Build, BuildOptions, build, solution_properties};
pub use compiler::{Compiled, CompilerRequest, compile};
pub use format::{FormatChange, FormatRequest, format};
pub use ilspy::Ilspy;
pub use messages::Message;
pub use process::{Ending, Supervisor, shut_down};
pub use restore::restore_package;
pub use sdk::Sdk;
pub use test_run::{
    Expectation, Frame, Omission, Outcome, Problem, TestFilter, TestOptions, TestProject,
    TestResult, TestRun, Verdict, run_tests,
};

/// Why a tool could not be run at all.
#[derive(Clone, Debug)]
pub struct DotnetError {
    pub code: &'static str,
    pub message: String,
    pub hint: &'static str,
}

impl From<std::io::Error> for DotnetError {
    fn from(error: std::io::Error) -> Self {
        let hint = "Check that the SDK runs, and that the temporary folder can be written.";
        Self { code: "dotnet_failed", message: format!("dotnet could not be run: {error}"), hint }
    }
}

/// Text as MSBuild must be given it, in a property or a project file, to take it literally.
fn escaped(text: &str) -> String {
    let escape = |c: char| {
        if "%$@';,?*\"&<>".contains(c) { format!("%{:02X}", u32::from(c)) } else { c.to_string() }
    };
    text.chars().map(escape).collect()
}

/// What MSBuild takes escaped text to mean: `A%3BB` is `A;B`.
pub fn unescaped(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn property(name: &str, value: &str) -> String {
    format!("-p:{name}={}", escaped(value))
}
