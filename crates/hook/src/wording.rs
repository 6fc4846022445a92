//! What an agent is told.

use crate::findings::{Finding, Weight};

/// With this, a message stays far below the 10,000 characters that Claude Code passes on.
const MAX_LINES: usize = 15;

/// `still_open` counts the agent's errors that it has been told of before.
pub(crate) fn news(
    is_mended: bool,
    own: &[&Finding],
    of_others: &[&Finding],
    still_open: usize,
) -> Option<String> {
    let count = |weight| own.iter().filter(|it| it.weight == weight).count();
    let parts = [
        is_mended.then(|| "the C# errors that your edits brought are all mended".to_owned()),
        counted(count(Weight::Error), "new C# error", ""),
        counted(count(Weight::PossibleError), "new possible error", ""),
        counted(count(Weight::Warning), "new warning", ""),
        counted(of_others.len(), "new C# error", " by another agent"),
        counted(still_open, "earlier error", " still open").filter(|_| !own.is_empty()),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    let of_others = of_others.iter().map(|it| format!("{} (from another agent's edit)", it.line));
    let lines = own.iter().map(|it| it.line.clone()).chain(of_others).collect();
    (!parts.is_empty()).then(|| message(&parts.join(", "), lines))
}

pub(crate) fn objection(errors: &[&Finding]) -> String {
    let count = counted(errors.len(), "new C# error", "").unwrap_or_default();
    let head =
        format!("your edits leave {count}. Mend what you can, and tell the user of the rest");
    message(&head, errors.iter().map(|it| it.line.clone()).collect())
}

fn counted(count: usize, noun: &str, rest: &str) -> Option<String> {
    (count > 0).then(|| format!("{count} {noun}{}{rest}", if count == 1 { "" } else { "s" }))
}

fn message(head: &str, mut lines: Vec<String>) -> String {
    if lines.len() > MAX_LINES {
        let rest = lines.split_off(MAX_LINES).len();
        lines.push(format!("and {rest} more, which `sharpsight check` lists"));
    }
    lines.insert(0, format!("sharpsight: {head}"));
    lines.join("\n")
}
