//! The arguments that tools share. Their descriptions are short, since every tool's schema repeats them.

use super::{Argument, Kind};

pub const DEFAULT_BUDGET: usize = 8_000;
/// Larger answers need `allowLargeOutput`.
pub const LARGEST_INLINE_BUDGET: usize = 16_384;

const fn count(min: u64) -> Kind {
    Kind::Integer { min, max: u64::MAX, default: None }
}

pub const SYMBOL: &[Argument] = &[
    Argument::new(
        "symbol",
        Kind::Place,
        "Cart.Add, Cart.Add(int), a documentation id, or file.cs:line[:column or :name]",
    )
    .required(),
    Argument::new("project", Kind::Place, "Whose symbol is meant: Shop or Shop(net8.0)"),
];

pub const SCOPE: &[Argument] = &[Argument::new("project", Kind::Place, "Only this project: Shop or Shop(net8.0)")];

pub const PROJECT_FILTER: Argument = Argument::new("projectFilter", Kind::Text, "Substring or glob");
pub const INCLUDE_TESTS: Argument = Argument::new("includeTests", Kind::Switch { default: true }, "");
pub const MAX_RESULTS: Argument = Argument::new("maxResults", count(1), "");

pub const FILTERS: &[Argument] =
    &[PROJECT_FILTER, Argument::new("fileFilter", Kind::Text, "Substring or glob"), INCLUDE_TESTS, MAX_RESULTS];

pub const SOLUTION: Argument = Argument::new("solution", Kind::Text, "Path, if not the default");

pub const ANSWER: &[Argument] = &[
    SOLUTION,
    Argument::new("format", Kind::OneOf(&["text", "json", "structured", "summary"]), ""),
    Argument::new("maxOutputBytes", Kind::Integer { min: 4_096, max: 65_536, default: None }, "Default 8000"),
    Argument::switch("allowLargeOutput", "For over 16384 bytes"),
    Argument::new("offset", count(0), ""),
    Argument::new("expectedSnapshotVersion", Kind::Text, ""),
];

/// The longer account that `--help` and the tool reference give of a shared argument.
pub fn manual(argument: &Argument) -> Option<&'static str> {
    Some(match argument.name {
        "projectFilter" => "Keeps results whose project's name holds this text, or matches it as a glob if it has `*`",
        "fileFilter" if argument.description == PROJECT_FILTER.description => {
            "Keeps results whose file's path holds this text, or matches it as a glob if it has `*`"
        }
        "includeTests" => "Whether results in test projects are listed",
        "maxResults" => "The most results on one page",
        "solution" => "A .sln, .slnx, .slnf, .csproj, folder or .cs file, if not the default one",
        "format" => "`text`, `json` (also spelled `structured`), or `summary`: the totals and counts by project alone",
        "maxOutputBytes" => "The size of a page: 8,000 over MCP, unlimited for a subcommand",
        "allowLargeOutput" => "Lets a page be larger than 16,384 bytes",
        "offset" => "How many results to skip; take it from `next`",
        "expectedSnapshotVersion" => "Makes a continuation fail if the code has changed; take it from `next`",
        _ => return None,
    })
}
