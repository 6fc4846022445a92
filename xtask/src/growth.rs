//! What ten times the input costs, for each tool on each shape of code that has been quadratic.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use crate::bench::milliseconds;
use crate::{client, files, stopping};

const MOST_GROWTH: f64 = 15.0;
const RUNS: usize = 3;
const HUB: &str = "public interface IStep { int Run(int x); }\n\
    public static class Hub { public static int Ping(int x) => x; }\n";

/// Some code, of which one part is repeated with `#` for its number and `$` for the next.
struct Shape {
    name: &'static str,
    count: usize,
    /// What is asked about.
    symbol: &'static str,
    text: [&'static str; 3],
}

const fn shape(name: &'static str, count: usize, text: [&'static str; 3]) -> Shape {
    Shape { name, count, symbol: "Hub.Ping", text }
}

const SHAPES: [Shape; 10] = [
    shape(
        "properties",
        300,
        [
            "public class C {\n",
            "int f# = Hub.Ping(#); public int P# { get => f#; set => f# = value; }\n",
            "}",
        ],
    ),
    shape(
        "locals",
        300,
        ["public class C { public void M(int v) {\n", "var v# = Hub.Ping(v);\n", "} }"],
    ),
    Shape {
        symbol: "IStep.Run",
        ..shape(
            "explicit implementations",
            200,
            [
                "",
                "public class C# : IStep { int IStep.Run(int x) => H#(x); int H#(int x) => x; string N() => nameof(C#); }\n",
                "",
            ],
        )
    },
    shape("namesakes", 250, ["", "public class C# { public int Handle() => Hub.Ping(#); }\n", ""]),
    shape(
        "lambdas",
        150,
        [
            "public class B { public B On(System.Action<B> a) => this; public B Max(int i) => this; public void Build() {\n",
            "On(b => { b.Max(Hub.Ping(#)); b.Max(2); });\n",
            "} }",
        ],
    ),
    shape("one line", 600, ["public class C { ", "public int M#() => Hub.Ping(#); /* é */ ", "}"]),
    shape(
        "switch",
        300,
        [
            "public class C { public int M(int x) { switch (x) {\n",
            "case #: return Hub.Ping(#);\n",
            "} return 0; } }",
        ],
    ),
    shape(
        "overloads",
        100,
        [
            "",
            "public class T# { }\npublic partial class C { public int M(T# t) => Hub.Ping(#); }\n",
            "",
        ],
    ),
    shape(
        "call chain",
        200,
        ["public class C {\n", "public int M#(int n) => M$(n) + Hub.Ping(n);\n", "}"],
    ),
    Shape {
        symbol: "IStep.Run",
        ..shape(
            "implementations",
            200,
            [
                "",
                "public class C# : IStep { public int Run(int x) => x; public int Use(IStep s) => s.Run(#); }\n",
                "",
            ],
        )
    },
];

fn calls(symbol: &str) -> Vec<(&'static str, Value)> {
    let of_symbol = [
        "find_references",
        "find_implementations",
        "find_callees",
        "get_member_context",
        "get_test_targets",
        "graph_impact_analysis",
        "inline_symbol",
        "delete_symbol",
    ];
    let of_solution = [
        "get_diagnostics",
        "analyze_project",
        "find_dead_code_candidates",
        "find_entrypoints",
        "find_registrations",
    ];
    let mut calls = Vec::from(of_symbol.map(|tool| (tool, json!({"symbol": symbol}))));
    calls.extend(of_solution.map(|tool| (tool, json!({}))));
    calls.extend([
        ("find_callers", json!({"symbol": symbol, "depth": 2})),
        ("preview_rename", json!({"symbol": symbol, "newName": "Other"})),
        (
            "change_signature",
            json!({"symbol": symbol, "parameters": "int x, int y", "arguments": ["y=0"]}),
        ),
        ("move_symbol", json!({"symbol": "Hub", "namespace": "Other"})),
        ("fix_code", json!({"file": "A.cs"})),
        ("inspect_file", json!({"file": "A.cs"})),
        ("find_symbols", json!({"pattern": "*"})),
        ("search_source", json!({"pattern": "("})),
        (
            "apply_patch",
            json!({"file": "A.cs", "oldString": "(", "newString": "( ", "replaceAll": true}),
        ),
    ]);
    calls
}

/// Prints the calls that grow too fast or stop too late, and gives whether there is none.
/// `only` names some shapes.
pub fn run(only: &[String]) -> Result<bool> {
    let (binary, folder) = (client::binary()?, tempfile::tempdir()?);
    let (mut measured, mut too_fast, mut longest_stop) = (0, 0, 0.0_f64);
    for shape in
        SHAPES.iter().filter(|it| only.is_empty() || only.iter().any(|name| name == it.name))
    {
        for (tool, arguments) in calls(shape.symbol) {
            let time = |count| {
                least_time(&binary, folder.path(), &shape.source(count), (tool, &arguments))
            };
            let (small, large) = (time(shape.count)?, time(10 * shape.count)?);
            measured += 1;
            if large > MOST_GROWTH * small {
                too_fast += 1;
                println!(
                    "{}, {tool}: {small:.0} ms, then {large:.0} ms, {:.0} times",
                    shape.name,
                    large / small
                );
            }
            let server = || {
                files::write(&folder.path().join("A.cs"), shape.source(10 * shape.count))?;
                let mut command = Command::new(&binary);
                command.current_dir(folder.path());
                Ok(command)
            };
            let stop = stopping::longest(server, tool, &arguments)?;
            if stop > stopping::MOST_MILLISECONDS {
                println!("{}, {tool}: {stop:.0} ms to stop", shape.name);
            }
            longest_stop = longest_stop.max(stop);
        }
    }
    println!("{} of {measured} cost at most {MOST_GROWTH} times as much", measured - too_fast);
    println!("a cancelled call took at most {longest_stop:.0} ms to stop");
    Ok(too_fast == 0 && longest_stop <= stopping::MOST_MILLISECONDS)
}

impl Shape {
    fn source(&self, count: usize) -> String {
        let [before, part, after] = self.text;
        let numbered = |it: usize| {
            part.replace('#', &it.to_string()).replace('$', &(it + 1).min(count - 1).to_string())
        };
        format!("{HUB}{before}{}{after}\n", String::from_iter((0..count).map(numbered)))
    }
}

/// The milliseconds of a whole process. A call that takes over a second is made only once.
fn least_time(
    binary: &Path,
    folder: &Path,
    source: &str,
    (tool, arguments): (&str, &Value),
) -> Result<f64> {
    let mut least = f64::INFINITY;
    for _ in 0..RUNS {
        files::write(&folder.join("A.cs"), source)?;
        let mut command = Command::new(binary);
        command
            .args(["call", tool, &arguments.to_string(), "--timeout-seconds", "10"])
            .current_dir(folder);
        let (time, output) = milliseconds(|| Ok(command.output()?))?;
        least = least.min(time);
        let answer = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        anyhow::ensure!(
            output.status.success() || !answer.contains("_argument"),
            "{tool} was not run: {answer}"
        );
        if least > 1000.0 {
            break;
        }
    }
    Ok(least)
}
