//! The arguments that tools share. Since every schema repeats them, the server's instructions
//! describe them instead.

use super::{Argument, Kind};

const fn count(min: u64) -> Kind {
    Kind::Integer { min, max: u64::MAX, default: None }
}

pub const PROJECT: Argument = Argument::new("project", Kind::Place, "");

pub const SYMBOL: &[Argument] = &[
    Argument::new("symbol", Kind::Place, "Cart.Add(int) or file.cs:line[:col]").required(),
    PROJECT,
];

pub const SCOPE: &[Argument] = &[PROJECT];

pub const PROJECT_FILTER: Argument = Argument::new("projectFilter", Kind::Text, "");
pub const INCLUDE_TESTS: Argument =
    Argument::new("includeTests", Kind::Switch { default: true }, "");
pub const MAX_RESULTS: Argument = Argument::new("maxResults", count(1), "");

pub const FILTERS: &[Argument] =
    &[PROJECT_FILTER, Argument::new("fileFilter", Kind::Text, ""), INCLUDE_TESTS, MAX_RESULTS];

pub const SOLUTION: Argument = Argument::new("solution", Kind::Text, "");
pub const FORMAT: Argument =
    Argument::new("format", Kind::OneOf(&["text", "json", "structured", "summary"]), "");

pub const ANSWER: &[Argument] = &[
    SOLUTION,
    FORMAT,
    Argument::new("maxOutputBytes", Kind::Integer { min: 4_096, max: 65_536, default: None }, ""),
    Argument::switch("allowLargeOutput", ""),
    Argument::new("offset", count(0), ""),
    Argument::new("expectedSnapshotVersion", Kind::Text, ""),
];

/// Those that a long list of tools leaves out of its schemas, in the order in which they go.
pub const DISPENSABLE: &[&str] = &[
    "allowLargeOutput",
    "maxOutputBytes",
    "projectFilter",
    "format",
    "maxResults",
    "includeTests",
    "fileFilter",
];

/// The longer account that `--help` and the tool reference give of a shared argument.
pub fn manual(argument: &Argument) -> Option<&'static str> {
    if !argument.description.is_empty() {
        return None;
    }
    Some(match argument.name {
        "project" => {
            "Whose symbol or file is meant, or else the scope: a name or path, as `Shop` or \
             `Shop(net8.0)`"
        }
        "projectFilter" => {
            "Keeps results whose project's name holds this text, or matches it as a glob if it has \
             `*`"
        }
        "fileFilter" => {
            "Keeps results whose file's path holds this text, or matches it as a glob if it has `*`"
        }
        "includeTests" if argument.default().is_some() => {
            "Whether results in test projects are listed"
        }
        "maxResults" => "The most results on one page",
        "solution" => "A .sln, .slnx, .slnf, .csproj, folder or .cs file, if not the default one",
        "format" => {
            "`text`, `json` (also spelled `structured`), or `summary`: the totals and counts by \
             project alone"
        }
        "maxOutputBytes" => "The size of a page: 8,000 over MCP, unlimited for a subcommand",
        "allowLargeOutput" => "Lets a page be larger than 16,384 bytes",
        "offset" => "How many results to skip; take it from `next`",
        "expectedSnapshotVersion" => {
            "Makes a continuation fail if the code has changed; take it from `next`"
        }
        _ => return None,
    })
}
