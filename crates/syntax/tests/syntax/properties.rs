//! Seeded properties over damaged copies of the tour.

use fastrand::Rng;
use sharpsight_syntax::{DocTarget, Kind, Node, ParseOptions, Shape, Span, literal_value, outline};

use crate::{TOUR, tree};

const FRAGMENTS: [&str; 24] = [
    "\"",
    "$\"{",
    "@\"",
    "\"\"\"",
    "$$\"\"\"",
    "'",
    "\\",
    "/*",
    "//",
    "///<see cref='",
    "\n#if A\n",
    "\n#endif\n",
    "\n",
    "é",
    "\u{2028}",
    "\0",
    "{",
    "}",
    "{ }",
    "(",
    ")",
    ";",
    "<",
    "?",
];

fn damaged(random: &mut Rng, tokens: &[Span]) -> String {
    let mut text = TOUR.to_owned();
    for _ in 0..random.usize(1..6) {
        let token = tokens[random.usize(..tokens.len())];
        let start = text.floor_char_boundary(token.start as usize);
        let end = text.floor_char_boundary(
            start + [0, token.len() as usize, random.usize(..40)][random.usize(..3)],
        );
        let others = [
            FRAGMENTS[random.usize(..FRAGMENTS.len())],
            &TOUR[tokens[random.usize(..tokens.len())].range()],
            "",
        ];
        text.replace_range(start..end, &format!("{} ", others[random.usize(..3)]));
    }
    text
}

/// Every node with its fields, and each deferred body in place of its stand-in.
fn expand(root: Node<'_>, nodes: &mut Vec<String>) {
    for node in root.descendants() {
        if node.kind() == Kind::Deferred {
            let body = node.tree().parse_deferred(node);
            expand(body.root(), nodes);
        } else if is_member(node) {
            nodes.push(format!("{node:?}"));
        } else {
            nodes.push(format!("{node:?} {:?}", node.shape()));
        }
    }
}

/// Whether it can hold a deferred child, which shows in its fields.
fn is_member(node: Node<'_>) -> bool {
    use Kind::*;
    matches!(
        node.kind(),
        Declarator
            | Method
            | Constructor
            | Destructor
            | Operator
            | Conversion
            | Property
            | Accessor
    )
}

fn check_invariants(text: &str) {
    let (full, scanned) = (tree(text), outline(text, &ParseOptions::default()));
    let (mut expected, mut expanded) = (Vec::new(), Vec::new());
    expand(full.root(), &mut expected);
    expand(scanned.root(), &mut expanded);
    assert_eq!(expanded.iter().zip(&expected).find(|(a, b)| a != b), None, "in {text}");
    assert_eq!(expanded.len(), expected.len(), "in {text}");

    let crefs = full.doc_references().filter_map(|reference| match reference.target {
        DocTarget::Cref(cref) => Some(cref),
        _ => None,
    });
    for node in crefs.chain([full.root()]).flat_map(Node::descendants) {
        assert!(text.get(node.span().range()).is_some(), "{node:?} in {text}");
        literal_value(node);
        if let Shape::Name { ident, .. } = node.shape() {
            assert!(
                ident.is_missing() || scanned.may_mention(&ident.name()),
                "{ident:?} in {text}"
            );
        }
    }
    assert!(full.errors().iter().all(|error| text.get(error.span.range()).is_some()), "in {text}");
}

#[test]
fn an_expanded_outline_is_the_full_tree() {
    let (mut random, tokens) = (Rng::with_seed(1), tree(TOUR).token_spans());
    check_invariants(TOUR);
    for _ in 0..400 {
        check_invariants(&damaged(&mut random, &tokens));
    }
}

#[test]
fn any_sequence_of_tokens_gives_a_tree() {
    let (mut random, tokens) = (Rng::with_seed(2), tree(TOUR).token_spans());
    let pieces: Vec<&str> =
        tokens.iter().map(|token| &TOUR[token.range()]).chain(FRAGMENTS).collect();
    for _ in 0..1500 {
        let soup: Vec<&str> =
            (0..random.usize(..24)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        for frame in ["$0", "class C { $0 }", "class C { int P => $0; }", "/// <see cref='$0'/>"] {
            check_invariants(
                &frame.replace("$0", &soup.join(if random.bool() { " " } else { "" })),
            );
        }
    }
}
