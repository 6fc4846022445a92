//! `run_dotnet_test`'s counts against those that `dotnet test` prints, for each test project.

use anyhow::Result;
use serde_json::json;

use super::Restored;
use crate::client::{items, text};
use crate::process;

/// Passed, failed and skipped.
type Counts = [u64; 3];

pub fn compare(restored: &Restored, names: &[&str]) -> Result<bool> {
    let projects = restored.build_test_projects(names)?;
    // Only in the mode of Microsoft.Testing.Platform does `dotnet test` have this option.
    let takes_option = process::output("dotnet test", &mut restored.dotnet(&["test", "--help"])?)?
        .contains("--project");
    let (mut client, mut equal) = (restored.client()?, 0);
    for project in &projects {
        let mut command = restored.dotnet(&["test"])?;
        command.args(takes_option.then_some("--project")).args([&project.path, "--no-build"]);
        let output = command.arg("-p:TestingPlatformCaptureOutput=false").output()?;
        let theirs = printed_counts(&String::from_utf8_lossy(&output.stdout));

        let arguments = json!({
            "project": project.path,
            "noBuild": true,
            "waitSeconds": 3_600,
            "timeoutSeconds": 3_500,
        });
        let answer = client.json("run_dotnet_test", arguments)?;
        let ours: Counts =
            ["passed", "failed", "skipped"].map(|field| answer[field].as_u64().unwrap_or(0));
        let status = answer["status"].as_str().unwrap_or(text(&answer["message"]));
        let agrees =
            ours == theirs && output.status.success() == matches!(status, "passed" | "no_tests");
        equal += usize::from(agrees);
        let mark = if agrees { "equal" } else { "DIFFERENT" };
        println!(
            "{}: {mark}; ours {ours:?}, {status}; dotnet test {theirs:?}, {}",
            project.name, output.status
        );
        for remark in items(&answer["notRun"]).chain(items(&answer["problems"])) {
            println!("  {}", text(remark));
        }
    }
    println!(
        "{equal} of {} projects have the same verdict, and the same passed, failed and skipped",
        projects.len()
    );
    Ok(equal > 0 && equal == projects.len())
}

/// Adds up VSTest's `Passed!  - Failed: 0, Passed: 4, Skipped: 1, ...`, which it prints for each
/// framework. Failing that, it reads the platform's summary, which has a line for each count.
fn printed_counts(output: &str) -> Counts {
    let sum = |parts: &[&str], label: &str| -> u64 {
        parts
            .iter()
            .filter_map(|part| part.trim().strip_prefix(label)?.trim().parse::<u64>().ok())
            .sum()
    };
    let summaries = output
        .lines()
        .filter(|line| line.contains(", Total:"))
        .filter_map(|line| line.split_once(" - "));
    let parts: Vec<_> = summaries.flat_map(|(_, counts)| counts.split(',')).collect();
    if parts.is_empty() {
        ["succeeded:", "failed:", "skipped:"]
            .map(|label| sum(&Vec::from_iter(output.lines()), label))
    } else {
        ["Passed:", "Failed:", "Skipped:"].map(|label| sum(&parts, label))
    }
}
