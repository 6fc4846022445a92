//! What an outline defers, remembers and notices.

use sharpsight_syntax::{Features, Kind, ParseOptions, Tree, outline};

use crate::{all, first, sketch};

fn scan(members: &str) -> Tree {
    outline(format!("class C {{\n{members}\n}}"), &ParseOptions::default())
}

#[test]
fn bodies_and_variable_initializers_are_deferred() {
    let tree = scan(
        "const int K = 1; A a = F<B, C>(1), b = { 2 }; int P { get => 3; } = 4; C(int d = 5) : this(6) { \"}\"; }",
    );
    let deferred: Vec<_> = all(&tree, Kind::Deferred).map(|node| node.text()).collect();
    assert_eq!(deferred, ["F<B, C>(1)", "{ 2 }", "=> 3", "4", "{ \"}\"; }"]);
}

#[test]
fn a_deferred_body_remembers_its_context() {
    let tree = scan("async void F() => await (a); void G() => await (a); int P => field;");
    let bodies: Vec<_> =
        all(&tree, Kind::Deferred).map(|node| sketch(tree.parse_deferred(node).root())).collect();
    assert_eq!(
        bodies,
        ["Arrow(Await(Parenthesized(a)))", "Arrow(Invocation(await a))", "Arrow(FieldKeyword)"]
    );
}

#[test]
fn editing_a_body_keeps_the_fingerprint_and_ids() {
    let before = scan("void F() { a(); } int f;");
    let after = scan("// note\nvoid F()\n{ if (b) { c( ; } } int f;");
    assert_eq!(before.outline_fingerprint(), after.outline_fingerprint());
    assert_eq!(first(&before, Kind::Field).id(), first(&after, Kind::Field).id());
    let others = ["void F() { a(); } int g;", "void F() {\n#nullable enable\n} int f;"];
    for other in others {
        assert_ne!(before.outline_fingerprint(), scan(other).outline_fingerprint(), "for {other}");
    }
}

#[test]
fn editing_a_doc_comment_keeps_the_fingerprint_and_ids() {
    let plain = scan("void F() { } int f;");
    for documented in ["/// <see cref=\"f\"/>\nvoid F() { } int f;", "void F() { } /** A */ int f;"]
    {
        let tree = scan(documented);
        assert_eq!(plain.outline_fingerprint(), tree.outline_fingerprint(), "for {documented}");
        assert_eq!(first(&plain, Kind::Field).id(), first(&tree, Kind::Field).id());
    }
}

#[test]
fn mentions_tell_which_body_holds_a_candidate() {
    let tree = scan(
        "void F() { Log($\"{first} text\"); }\nvoid G() { foreach (int n in second) n++;\n#if X\nhidden();\n#endif\n}",
    );
    let holders = |name| {
        all(&tree, Kind::Deferred)
            .map(|body| tree.mentions_in(body.span()).may_mention(name))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [holders("first"), holders("second"), holders("int")],
        [[true, false], [false, true], [false, true]]
    );
    assert!(tree.may_mention("first") && !tree.may_mention("text") && !tree.may_mention("hidden"));
    assert_eq!(
        tree.features(),
        Features::INTERPOLATED_STRING | Features::FOREACH | Features::INCREMENT
    );
}

#[test]
fn nameless_uses_set_their_features() {
    let cases = [
        (
            "A a = new(1) { 2 };",
            Features::NEW | Features::TARGET_TYPED_NEW | Features::COLLECTION_INITIALIZER,
        ),
        ("A[] a = new A();", Features::NEW),
        ("A a = b[1..];", Features::INDEX | Features::RANGE),
        ("A a = [];", Features::INDEX | Features::COLLECTION_EXPRESSION),
        ("A a = (b, c) = d with { };", Features::DECONSTRUCTION | Features::WITH),
        (
            "A a = b >>= c && d;",
            Features::SHIFT_RIGHT
                | Features::GREATER
                | Features::GREATER_OR_EQUAL
                | Features::AMPERSAND,
        ),
    ];
    for (member, features) in cases {
        assert_eq!(scan(member).features(), features, "for {member}");
    }
}
