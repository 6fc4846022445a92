//! The syntax crate through its public API.

mod docs;
mod expressions;
mod lexing;
mod limits;
mod members;
mod outlines;
mod properties;
mod statements;

use sharpsight_syntax::{Kind, Node, ParseOptions, Tree, parse};

/// Uses every kind of node that valid code can have.
const TOUR: &str = include_str!("tour.cs");

fn tree(text: &str) -> Tree {
    parse(text, &ParseOptions::default())
}

fn valid(text: &str) -> Tree {
    let tree = tree(text);
    assert_eq!(tree.errors(), [], "in {text}");
    tree
}

fn codes(text: &str) -> Vec<u16> {
    tree(text).errors().iter().map(|error| error.code).collect()
}

fn all(tree: &Tree, kind: Kind) -> impl Iterator<Item = Node<'_>> {
    tree.root().descendants().filter(move |node| node.kind() == kind)
}

fn first(tree: &Tree, kind: Kind) -> Node<'_> {
    all(tree, kind).next().unwrap_or_else(|| panic!("no {kind:?} in {}", tree.text()))
}

/// `Kind(children)`; names, literals and predefined types as their text, and arguments as their
/// value.
fn sketch(node: Node<'_>) -> String {
    let children = node.children().map(sketch).collect::<Vec<_>>().join(" ");
    match node.kind() {
        Kind::Name | Kind::Literal | Kind::Predefined | Kind::SingleDesignation => {
            node.text().to_owned()
        }
        Kind::Argument => children,
        kind if children.is_empty() => format!("{kind:?}"),
        kind => format!("{kind:?}({children})"),
    }
}

/// Checks each line `code ==> sketch`, with the code in place of `$0` in `frame`, against the first
/// `holder`'s last child.
#[track_caller]
fn check(frame: &str, holder: Kind, cases: &str) {
    for case in cases.trim().lines() {
        let (code, expected) = case.split_once(" ==> ").expect("a case has an arrow");
        let tree = valid(&frame.replace("$0", code.trim()));
        assert_eq!(
            sketch(first(&tree, holder).children().next_back().unwrap()),
            expected,
            "for {code}"
        );
    }
}
