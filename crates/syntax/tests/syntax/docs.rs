//! Doc comments and their references.

use sharpsight_syntax::{DocTarget, Kind};

use crate::{all, first, sketch, valid};

fn references(comment: &str) -> Vec<String> {
    let tree = valid(&format!("{comment}\n[A] class C {{ }}"));
    let describe = |reference: sharpsight_syntax::DocReference<'_>| {
        assert_eq!(reference.owner_at, first(&tree, Kind::TypeDecl).span().start);
        match reference.target {
            DocTarget::Cref(cref) => sketch(cref),
            other => format!("{other:?}"),
        }
    };
    tree.doc_references().map(describe).collect()
}

#[test]
fn crefs() {
    let cases = [
        (
            "N.List{T}.Add(ref T[])",
            "Cref(MemberAccess(N List{T}) Add Parameter(ArrayType(T ArrayRank)))",
        ),
        ("List&lt;T&gt;", "Cref(List&lt;T&gt;)"),
        ("int.Parse", "Cref(int Parse)"),
        ("global::A", "Cref(AliasQualified(A))"),
        ("A.this[int]", "Cref(A CrefIndexer Parameter(int))"),
        ("operator &lt;&lt;(A, int)", "Cref(CrefOperator Parameter(A) Parameter(int))"),
        ("A.implicit operator B(A)", "Cref(A CrefConversion(B) Parameter(A))"),
        ("E.extension{T}(T).M()", "Cref(E CrefExtension(T Parameter(T) Cref(M)))"),
        ("F(A,\n/// B)", "Cref(F Parameter(A) Parameter(B))"),
    ];
    for (cref, expected) in cases {
        assert_eq!(references(&format!("/// <see cref=\"{cref}\"/>")), [expected]);
    }
}

#[test]
fn only_attributes_of_tags_count() {
    let comment = "/** <param name='a'>cref=\"No\" <see cref=\"T:No\"/> <!-- <see cref='No'/> --> <a name='no'/>
        * <![CDATA[<see cref='No'/>]]> <typeparam\n * name = \"T\"/><typeparamref name=\"U\"/> */";
    assert_eq!(
        references(comment),
        ["Parameter(`a`)", "TypeParameter(`T`)", "TypeParameterRef(`U`)"]
    );
    assert!(references("//// <see cref='No'/>\n// <see cref='No'/>").is_empty());
}

#[test]
fn a_comment_belongs_to_the_next_declaration() {
    let tree =
        valid("class C {\n  /// One\n  /// <see cref='Two'/>\n  // plain\n  int a;\n  int b; }");
    let comments: Vec<_> =
        all(&tree, Kind::Field).map(|field| tree.doc_comment(field).map(|doc| doc.text)).collect();
    assert_eq!(comments, [Some("/// One\n  /// <see cref='Two'/>"), None]);
    assert!(tree.may_mention("Two") && !tree.may_mention("plain"));
}
