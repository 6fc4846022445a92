//! Test results from a TRX report, whose outcomes are the same in every locale.

use roxmltree::{Document, Node};
use rustc_hash::FxHashMap;

use super::results::{Frame, Outcome, Report, TestResult};

/// The platform repeats its exit code as an error, with this link.
const EXIT_CODES_LINK: &str = "testingplatform/exitcodes";

fn child<'a, 'i>(node: Node<'a, 'i>, name: &str) -> Option<Node<'a, 'i>> {
    node.children().find(|child| child.has_tag_name(name))
}

/// The text of the element at the end of a path of children.
fn text_at<'a>(node: Node<'a, '_>, path: &[&str]) -> Option<&'a str> {
    let text = path.iter().try_fold(node, |node, name| child(node, name))?.text()?.trim();
    Some(text).filter(|text| !text.is_empty())
}

/// None if it is no report.
pub(super) fn parse(text: &str) -> Option<Report> {
    let document =
        Document::parse(text).ok().filter(|it| it.root_element().has_tag_name("TestRun"))?;
    let definitions = document.descendants().filter(|node| node.has_tag_name("UnitTest"));
    let methods: FxHashMap<_, _> = definitions
        .filter_map(|test| Some((test.attribute("id")?, child(test, "TestMethod")?)))
        .collect();
    let cases = document.descendants().filter(|node| {
        node.has_tag_name("UnitTestResult") && child(*node, "InnerResults").is_none()
    });
    let method_of = |case: Node| {
        case.ancestors().find_map(|node| methods.get(node.attribute("testId")?).copied())
    };
    let summary = child(document.root_element(), "ResultSummary");
    let outcome = summary.and_then(|node| node.attribute("outcome"));
    let results: Vec<_> = cases.map(|case| result(case, method_of(case))).collect();
    Some(Report {
        is_whole: matches!(outcome, Some("Completed" | "Passed" | "Failed" | "Warning")),
        errors: summary.map(|summary| errors(summary, &results)).unwrap_or_default(),
        results,
        unfinished: Vec::new(),
    })
}

fn result(case: Node, method: Option<Node>) -> TestResult {
    let outcome = match case.attribute("outcome") {
        Some("Passed" | "Warning" | "PassedButRunAborted") => Outcome::Passed,
        Some("NotExecuted" | "NotRunnable" | "Inconclusive" | "Pending") => Outcome::Skipped,
        _ => Outcome::Failed,
    };
    let name = case.attribute("testName").unwrap_or_default();
    let message = text_at(case, &["Output", "ErrorInfo", "Message"]);
    let mut result = TestResult {
        outcome,
        name: name.to_owned(),
        class: method.and_then(|it| it.attribute("className")).unwrap_or_default().to_owned(),
        method: method.and_then(|it| it.attribute("name")).unwrap_or(name).to_owned(),
        ..TestResult::default()
    };
    match outcome {
        Outcome::Passed => {}
        Outcome::Skipped => {
            // xUnit v3 gives the reason as output, and TUnit as a trace.
            let traced = text_at(case, &["Output", "DebugTrace"])
                .map(|text| text.trim_start_matches("Skipped: "));
            let reason = message.or(traced).or(text_at(case, &["Output", "StdOut"]));
            reason.unwrap_or_default().clone_into(&mut result.message);
        }
        Outcome::Failed => {
            let trace = text_at(case, &["Output", "ErrorInfo", "StackTrace"]).unwrap_or_default();
            message.unwrap_or_default().clone_into(&mut result.message);
            result.frames = trace.lines().filter_map(Frame::parse).collect();
            result.output = written_by(case);
        }
    }
    result
}

fn written_by(case: Node) -> String {
    let streams = ["StdOut", "StdErr", "DebugTrace"]
        .into_iter()
        .filter_map(|name| text_at(case, &["Output", name]));
    let messages = child(case, "Output").and_then(|output| child(output, "TextMessages"));
    let messages = messages.into_iter().flat_map(|list| list.children().filter(Node::is_element));
    streams.chain(messages.filter_map(|message| message.text())).collect::<Vec<_>>().join("\n")
}

/// What went wrong outside the tests.
fn errors(summary: Node, results: &[TestResult]) -> Vec<String> {
    let log = text_at(summary, &["Output", "StdOut"]).unwrap_or_default();
    let mut errors = Vec::new();
    for info in summary.descendants().filter(|node| node.has_tag_name("RunInfo")) {
        let Some(text) = text_at(info, &["Text"]) else { continue };
        // MSTest and NUnit give a failed clean-up as a warning. NUnit gives its exception as a
        // second one.
        let is_error = info.attribute("outcome") == Some("Error")
            || ["Cleanup method", "TearDown failed", "TearDown : "]
                .iter()
                .any(|sign| text.contains(sign));
        let is_repeated = text.ends_with("[FAIL]") || text.contains(EXIT_CODES_LINK);
        if is_error && !is_repeated {
            errors.push(match xunit_line(text) {
                Some((time, heading)) => {
                    [heading.trim(), &xunit_details(log, time, results)].join("\n")
                }
                None => text.to_owned(),
            });
        }
    }
    errors
}

/// The time and the text of `[xUnit.net 00:00:01.05] text`.
fn xunit_line(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("[xUnit.net ")?.split_once("] ")
}

/// xUnit's adapter reports only the heading of an error, and writes its message to the run's log,
/// among those of the tests. It is the first from the heading's time on that is no test's.
fn xunit_details(log: &str, since: &str, results: &[TestResult]) -> String {
    const INDENT: &str = "      ";
    let later =
        log.lines().filter_map(xunit_line).filter(|&(time, _)| time >= since).map(|(_, text)| text);
    let is_message = |line: &&str| {
        line.strip_prefix(INDENT).is_some_and(|rest| {
            !rest.starts_with(' ') && !matches!(rest, "Stack Trace:" | "Output:")
        })
    };
    let is_a_tests = |line: &str| {
        results.iter().any(|result| result.message.lines().any(|own| own == line.trim()))
    };
    let message =
        later.skip_while(|line| !is_message(line) || is_a_tests(line)).take_while(is_message);
    message.map(str::trim).collect::<Vec<_>>().join("\n")
}

/// The tests that VSTest's blame collector saw start and not end.
pub(super) fn unfinished(sequence: &str) -> Vec<String> {
    let Ok(document) = Document::parse(sequence) else { return Vec::new() };
    let tests = document.descendants().filter(|node| {
        node.attribute("Completed").is_some_and(|it| it.eq_ignore_ascii_case("false"))
    });
    tests.filter_map(|node| node.attribute("Name")).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::Outcome;

    #[test]
    fn cases_count_once_and_places_are_read_in_any_language() {
        let report = r#"<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>
            <UnitTestResult testName="Rows" testId="1" outcome="Failed" duration="00:01:28"><InnerResults>
              <UnitTestResult testName="Rows(1)" outcome="Passed" />
              <UnitTestResult testName="Rows(2)" outcome="Failed"><Output><ErrorInfo><Message>Erwartet: 2</Message><StackTrace>
                bei T.Rows(Int32 n) in C:\a (b) c\T.cs:Zeile 7.
                在 T.Run() 位置 /a/U.cs:行号 9</StackTrace></ErrorInfo></Output></UnitTestResult>
            </InnerResults></UnitTestResult><UnitTestResult testName="OnDemand" outcome="NotRunnable" /></Results>
            <TestDefinitions><UnitTest id="1"><TestMethod className="T" name="Rows" /></UnitTest></TestDefinitions>
            <ResultSummary outcome="Aborted" /></TestRun>"#;
        let report = super::parse(report).unwrap();
        let cases: Vec<_> =
            report.results.iter().map(|it| (it.outcome, &*it.class, &*it.method)).collect();
        assert_eq!(
            cases,
            [
                (Outcome::Passed, "T", "Rows"),
                (Outcome::Failed, "T", "Rows"),
                (Outcome::Skipped, "", "OnDemand")
            ]
        );
        let frames: Vec<_> =
            report.results[1].frames.iter().map(|it| (&*it.method, &*it.file, it.line)).collect();
        assert_eq!(frames, [("T.Rows", r"C:\a (b) c\T.cs", 7), ("T.Run", "/a/U.cs", 9)]);
        assert!(!report.is_whole);
    }
}
