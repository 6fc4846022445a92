//! What a runner reports, whatever form it came in.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Failed,
    Skipped,
    #[default]
    Passed,
}

/// One case of a test, under one framework.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TestResult {
    pub outcome: Outcome,
    pub project: String,
    /// The project's name, with the framework if it has several: `Tests(net8.0)`.
    pub label: String,
    pub framework: String,
    /// The class that ran it, as the runner spells it. Empty if the runner does not say.
    pub class: String,
    /// What the runner displays. It may hold the class and arguments, or be any text that the test
    /// chose.
    pub name: String,
    /// The method's name, where the runner tells it from `name`; else `name`.
    pub method: String,
    /// Why it failed, or was skipped.
    pub message: String,
    /// What a failed test wrote.
    pub output: String,
    /// The frames of its stack trace that have a place, innermost first.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame {
    /// With its namespace and type.
    pub method: String,
    pub file: String,
    pub line: u32,
}

/// The words of a frame are translated: `at T.M() in A.cs:line 7`, `bei T.M() in A.cs:Zeile 7`,
/// `在 T.M() 位置 A.cs:行号 7`.
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?<method>[^\s(]+)\(.*?\)\S* \S+ (?<file>.+\.\w+):\D{0,12}(?<line>\d+)\.?\s*$")
        .expect("the pattern is valid")
});
/// xUnit's console puts the place first: `A.cs(7,0): at T.M()`.
static XUNIT_FRAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(?<file>.+\.\w+)\((?<line>\d+),\d+\): \S+ (?<method>[^\s(]+)\(")
        .expect("the pattern is valid")
});

impl Frame {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let found = XUNIT_FRAME.captures(line).or_else(|| FRAME.captures(line))?;
        Some(Self {
            method: found["method"].into(),
            file: found["file"].into(),
            line: found["line"].parse().ok()?,
        })
    }
}

/// What one run of a runner says.
#[derive(Default)]
pub(super) struct Report {
    pub results: Vec<TestResult>,
    /// Whether the runner says that it came to its end, whatever its tests did.
    pub is_whole: bool,
    /// What went wrong outside any test: a fixture's clean-up, or a host that died.
    pub errors: Vec<String>,
    /// The tests that started and did not end.
    pub unfinished: Vec<String>,
}

impl Report {
    pub fn merge(mut self, other: Self) -> Self {
        self.results.extend(other.results);
        self.errors.extend(other.errors);
        self.is_whole &= other.is_whole;
        self
    }
}
