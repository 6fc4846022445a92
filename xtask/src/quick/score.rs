//! Adds up how far the check's diagnostics are Roslyn's. `docs/accuracy.md` defines the figures.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::client::{Client, items, text};

/// A diagnostic, as far as the two sides are compared.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    pub file: String,
    pub line: u64,
    pub code: String,
}

impl Row {
    pub fn of(diagnostic: &Value) -> Self {
        Row {
            file: text(&diagnostic["file"]).to_owned(),
            line: diagnostic["line"].as_u64().unwrap_or_default(),
            code: text(&diagnostic["code"]).to_owned(),
        }
    }

    pub fn shares_line_with(&self, others: &BTreeSet<Row>) -> bool {
        let first = Row { code: String::new(), ..self.clone() };
        let next = others.range(first..).next();
        next.is_some_and(|other| (&other.file, other.line) == (&self.file, self.line))
    }
}

impl fmt::Display for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{} {}", self.file, self.line, self.code)
    }
}

/// Roslyn's diagnostics, by their default severity.
pub struct Expected {
    pub errors: BTreeSet<Row>,
    pub warnings: BTreeSet<Row>,
}

impl Expected {
    pub fn of<'a>(diagnostics: impl Iterator<Item = &'a Value>) -> Self {
        let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.partition(|it| it["error"] == true);
        let rows = |list: Vec<&Value>| list.into_iter().map(Row::of).collect();
        Expected { errors: rows(errors), warnings: rows(warnings) }
    }

    /// Whether Roslyn gives nothing on the row's line.
    pub fn refutes(&self, row: &Row) -> bool {
        !row.shares_line_with(&self.errors) && !row.shares_line_with(&self.warnings)
    }
}

/// The certain diagnostics of the quick check, narrowed by `arguments`.
pub fn ours(server: &mut Client, mut arguments: Value) -> Result<Vec<Value>> {
    arguments["mode"] = json!("quick");
    let answer = server.json("get_diagnostics", arguments)?;
    ensure!(answer["code"].is_null(), "get_diagnostics failed: {answer}");
    Ok(items(&answer["diagnostics"]).cloned().collect())
}

#[derive(Clone, Copy, Default)]
pub struct Share {
    pub part: usize,
    pub whole: usize,
}

impl Share {
    pub fn add(&mut self, counts: bool) {
        self.part += usize::from(counts);
        self.whole += 1;
    }

    pub fn is_at_least(self, percent: f64) -> bool {
        self.part as f64 * 100.0 >= percent * self.whole as f64
    }

    pub fn is_at_most(self, percent: f64) -> bool {
        self.part as f64 * 100.0 <= percent * self.whole as f64
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = 100.0 * self.part as f64 / self.whole.max(1) as f64;
        write!(formatter, "{} of {} ({percent:.1}%)", self.part, self.whole)
    }
}

#[derive(Default)]
pub struct Score {
    pub caught: Share,
    pub errors: Share,
    pub warnings: Share,
    pub false_cases: Share,
}

impl Score {
    /// Adds one edit or snippet, and prints where the two sides differ on it.
    pub fn add(&mut self, case: &str, expected: &Expected, ours: &BTreeSet<Row>) {
        // Beside an error, which warnings appear depends on how the compiler recovers.
        let (scored, share) = if expected.errors.is_empty() {
            (&expected.warnings, &mut self.warnings)
        } else {
            self.caught.add(ours.iter().any(|row| row.shares_line_with(&expected.errors)));
            (&expected.errors, &mut self.errors)
        };
        for row in scored {
            share.add(ours.contains(row));
        }
        let mut refuted = ours.iter().filter(|row| expected.refutes(row)).peekable();
        self.false_cases.add(refuted.peek().is_some());
        for row in scored.difference(ours).take(3) {
            println!("{case}: missing {row}");
        }
        for row in refuted.take(3) {
            println!("{case}: false {row}");
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Score { caught, errors, warnings, false_cases } = self;
        write!(
            formatter,
            "caught {caught}, errors {errors}, warnings {warnings}, false in {false_cases}"
        )
    }
}

#[test]
fn another_code_on_the_right_line_is_caught_and_not_false() {
    let row = |line, code: &str| Row { file: "A.cs".to_owned(), line, code: code.to_owned() };
    let expected =
        Expected { errors: [row(2, "CS0103")].into(), warnings: [row(5, "CS0168")].into() };
    let mut score = Score::default();
    score.add("other code", &expected, &[row(2, "CS0246"), row(5, "CS0168")].into());
    score.add("other line", &expected, &[row(3, "CS0103")].into());
    assert_eq!(
        score.to_string(),
        "caught 1 of 2 (50.0%), errors 0 of 2 (0.0%), warnings 0 of 0 (0.0%), false in 1 of 2 (50.0%)"
    );
}
