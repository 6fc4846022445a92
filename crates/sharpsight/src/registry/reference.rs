//! Keeps `docs/tools.md` equal to the registry. Run with `UPDATE_DOCS=1` to rewrite it.
#![cfg(test)]

use std::path::Path;

use super::{Argument, Tool, shared};
use crate::tools;

/// What precedes this line is written by hand.
const MARKER: &str =
    "<!-- The rest is generated: UPDATE_DOCS=1 cargo test -p sharpsight reference -->\n";

fn table<'a>(arguments: impl Iterator<Item = &'a Argument>) -> String {
    let row = |argument: &Argument| {
        let default =
            argument.default().map(|value| format!("; default {value}")).unwrap_or_default();
        let required = match argument.alternative {
            Some(other) => format!("; required without `{other}`"),
            None if argument.required => "; required".to_owned(),
            None => String::new(),
        };
        let meaning = shared::manual(argument).unwrap_or(argument.description);
        format!(
            "| `{}` | {}{default}{required} | {meaning} |\n",
            argument.name,
            argument.accepted_values()
        )
    };
    format!(
        "| Argument | Takes | Meaning |\n|---|---|---|\n{}",
        arguments.map(row).collect::<String>()
    )
}

fn section(tool: &Tool) -> String {
    let (common, own): (Vec<_>, Vec<_>) =
        tool.all_arguments().partition(|argument| shared::manual(argument).is_some());
    let quoted = |names: Vec<&str>| {
        names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
    };
    format!(
        "\n## `{}`\n\n{}\n\n{}\nShared arguments: {}.\n\nJSON fields: {}.\n",
        tool.name,
        tool.description,
        table(own.into_iter()),
        quoted(common.iter().map(|argument| argument.name).collect()),
        quoted(tool.fields.iter().map(|(name, _)| *name).collect()),
    )
}

#[test]
fn the_tool_reference_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/tools.md");
    let committed = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (introduction, _) = committed.split_once(MARKER).expect("the marker of the generated part");
    let common = [shared::SCOPE, shared::FILTERS, shared::ANSWER].into_iter().flatten();
    let sections: String = tools::ALL.iter().map(|tool| section(tool)).collect();
    let current =
        format!("{introduction}{MARKER}\n## Shared arguments\n\n{}{sections}", table(common));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, current).unwrap();
    } else {
        assert!(
            committed == current,
            "docs/tools.md is stale: UPDATE_DOCS=1 cargo test -p sharpsight reference"
        );
    }
}
