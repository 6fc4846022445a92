//! Test results from a TRX report, whose outcomes are the same in every locale.

use std::sync::LazyLock;

use regex::Regex;
use roxmltree::{Document, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Failed,
    Skipped,
    Passed,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TestResult {
    pub outcome: Outcome,
    pub name: String,
    pub message: String,
    /// The files and lines of its stack trace, innermost first.
    pub frames: Vec<(String, u32)>,
}

pub(crate) struct Report {
    pub results: Vec<TestResult>,
    /// Whether the run itself ended well, whatever its tests did.
    pub is_whole: bool,
}

/// The words around a frame's place are translated: `in A.cs:line 7`, `in A.cs:Zeile 7`, `位置 A.cs:行号 7`.
static FRAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\) \S+ (.+\.\w+):\D{0,12}(\d+)\.?\s*$").expect("the pattern is valid"));

fn child<'a, 'i>(node: Node<'a, 'i>, name: &str) -> Option<Node<'a, 'i>> {
    node.children().find(|child| child.has_tag_name(name))
}

/// None if it is no report.
pub(crate) fn parse(text: &str) -> Option<Report> {
    let document = Document::parse(text).ok().filter(|it| it.root_element().has_tag_name("TestRun"))?;
    let result = |node: Node| {
        let detail = |name| child(child(child(node, "Output")?, "ErrorInfo")?, name)?.text();
        let frame =
            |line: &str| FRAME.captures(line).and_then(|found| Some((found[1].to_owned(), found[2].parse().ok()?)));
        TestResult {
            outcome: match node.attribute("outcome") {
                Some("Passed" | "Warning" | "PassedButRunAborted") => Outcome::Passed,
                Some("NotExecuted" | "Inconclusive" | "Pending") => Outcome::Skipped,
                _ => Outcome::Failed,
            },
            name: node.attribute("testName").unwrap_or_default().to_owned(),
            message: detail("Message").unwrap_or_default().trim().to_owned(),
            frames: detail("StackTrace").unwrap_or_default().lines().filter_map(frame).collect(),
        }
    };
    let leaves = document
        .descendants()
        .filter(|node| node.has_tag_name("UnitTestResult") && child(*node, "InnerResults").is_none());
    let summary = child(document.root_element(), "ResultSummary").and_then(|node| node.attribute("outcome"));
    Some(Report {
        results: leaves.map(result).collect(),
        is_whole: matches!(summary, Some("Completed" | "Passed" | "Failed" | "Warning")),
    })
}

/// The tests that VSTest's blame collector saw start and not end.
pub(crate) fn unfinished(sequence: &str) -> Vec<String> {
    let Ok(document) = Document::parse(sequence) else { return Vec::new() };
    let tests = document
        .descendants()
        .filter(|node| node.attribute("Completed").is_some_and(|it| it.eq_ignore_ascii_case("false")));
    tests.filter_map(|node| node.attribute("Name")).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::Outcome;

    #[test]
    fn cases_count_once_and_places_are_read_in_any_language() {
        let report = r#"<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>
            <UnitTestResult testName="Rows" outcome="Failed" duration="00:01:28"><InnerResults>
              <UnitTestResult testName="Rows(1)" outcome="Passed" />
              <UnitTestResult testName="Rows(2)" outcome="Failed"><Output><ErrorInfo><Message>Erwartet: 2</Message><StackTrace>
                bei T.Rows(Int32 n) in C:\a b\T.cs:Zeile 7.
                在 T.Run() 位置 /a/U.cs:行号 9</StackTrace></ErrorInfo></Output></UnitTestResult>
            </InnerResults></UnitTestResult></Results><ResultSummary outcome="Aborted" /></TestRun>"#;
        let report = super::parse(report).unwrap();
        assert_eq!(report.results.iter().map(|it| it.outcome).collect::<Vec<_>>(), [Outcome::Passed, Outcome::Failed]);
        assert_eq!(report.results[1].frames, [(r"C:\a b\T.cs".to_owned(), 7), ("/a/U.cs".to_owned(), 9)]);
        assert!(!report.is_whole);
    }
}
