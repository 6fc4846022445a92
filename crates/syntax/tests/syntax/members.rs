//! Declarations, and recovery between them.

use std::collections::BTreeSet;

use sharpsight_syntax::{Kind, LanguageVersion, Modifiers, ParseOptions, Shape, parse};

use crate::{TOUR, all, check, first, sketch, tree, valid};

#[test]
fn the_tour_is_valid_and_complete() {
    let tree = valid(TOUR);
    let seen: BTreeSet<_> = tree.root().descendants().map(|node| node.kind() as usize).collect();
    let absent: Vec<_> = (0..Kind::Cref as usize).filter(|kind| !seen.contains(kind)).collect();
    assert_eq!(
        absent,
        [Kind::Missing, Kind::Deferred, Kind::IncompleteMember].map(|kind| kind as usize)
    );
    for node in tree.root().descendants() {
        assert!(
            node.children()
                .all(|child| node.span().covers(child.span()) && child.parent() == Some(node)),
            "{node:?}"
        );
        assert!(node.children().is_sorted_by_key(|child| child.span().start), "{node:?}");
    }
}

#[test]
fn members() {
    check(
        "class C { $0 }",
        Kind::TypeDecl,
        "async async async() { } ==> Method(async Block)
        async F; ==> Field(async Declarator)
        partial C(); ==> Constructor
        partial (A, B) F(); ==> Method(TupleType(TupleTypeElement(A) TupleTypeElement(B)))
        A N.I<B>.F<T>(); ==> Method(A MemberAccess(N I<B>) TypeParameter)
        A I.this[B b] => c; ==> Property(A I Parameter(B) Arrow(c))
        static implicit I<C>.operator A(C c); ==> Conversion(I<C> A Parameter(C))
        ref readonly A F; ==> Field(RefType(A) Declarator)
        extension(A) { } ==> Extension(Parameter(A))",
    );
}

#[test]
fn token_positions_and_modifiers() {
    let text = "class C { public static C operator checked -(C c) => c; int this[int i] { private set { } } }";
    let (tree, at) = (valid(text), |token| text.find(token).unwrap() as u32);
    let Shape::Operator { modifiers, op, op_at, is_checked, params, .. } =
        first(&tree, Kind::Operator).shape()
    else {
        unreachable!()
    };
    assert_eq!((modifiers, op_at), (Modifiers::PUBLIC | Modifiers::STATIC, at("-")));
    assert_eq!(op.metadata_name(params.len(), is_checked), "op_CheckedUnaryNegation");
    assert!(
        matches!(first(&tree, Kind::Property).shape(), Shape::Property { name, .. } if name.span().start == at("this"))
    );
    assert!(
        matches!(tree.node_at(at("set")).shape(), Shape::Accessor { keyword_at, .. } if keyword_at == at("set"))
    );
}

#[test]
fn newer_keywords_are_names_in_older_versions() {
    let text = "class extension { extension(int a) { } record R; int P => field; }";
    let older =
        ParseOptions { language_version: LanguageVersion::CSharp8, ..ParseOptions::default() };
    let tree = parse(text, &older);
    let expected = "TypeDecl(Constructor(Parameter(int) Block) Field(record Declarator) Property(int Arrow(field)))";
    assert_eq!(sketch(first(&tree, Kind::TypeDecl)), expected);
    assert!(!tree.is_valid_for(&ParseOptions::default()));
    assert!(valid("class C { }").is_valid_for(&older));
}

#[test]
fn a_broken_member_spares_the_next() {
    let cases = [
        "void F() { if (a) { }",
        "void F() { G( }",
        "int P => 1",
        "int f = G()",
        "int P { get;",
        "void F(int a",
        "List<",
        "[A]] ",
        "= ) 3",
    ];
    for broken in cases {
        let tree = tree(&format!("class C {{ {broken}\n public void Kept() {{ }} }}"));
        assert!(!tree.errors().is_empty(), "for {broken}");
        let kept = all(&tree, Kind::Method).last().map(|method| method.text());
        assert_eq!(kept, Some("public void Kept() { }"), "after {broken}");
    }
}
