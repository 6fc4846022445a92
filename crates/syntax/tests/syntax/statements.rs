//! Telling declarations from expressions, and recovery within a body.

use sharpsight_syntax::Kind;

use crate::{check, codes, first, sketch, tree};

#[test]
fn declarations_or_expressions() {
    check(
        "class C { async void M() { $0 } }",
        Kind::Block,
        "a * b; ==> LocalDeclaration(PointerType(a) Declarator)
        A<B> c; ==> LocalDeclaration(A<B> Declarator)
        A? b = c ? d : e; ==> LocalDeclaration(NullableType(A) Declarator(Conditional(c d e)))
        a ? b() : c(); ==> ExpressionStatement(Conditional(a Invocation(b) Invocation(c)))
        A? F<T>() where T : B { } ==> LocalFunction(NullableType(A) TypeParameter ConstraintClause(B) Block)
        await a; ==> ExpressionStatement(Await(a))
        scoped A b; ==> LocalDeclaration(A Declarator)
        scoped b; ==> LocalDeclaration(scoped Declarator)
        var (a, _) = b; ==> ExpressionStatement(Assignment(Declaration(var ParenthesizedDesignation(a DiscardDesignation)) b))
        using (a) ; ==> Using(a Empty)
        switch (a, b) { } ==> Switch(Tuple(a b))
        foreach (ref var a in b) ; ==> ForEach(Declaration(RefType(var) a) b Empty)",
    );
}

#[test]
fn errors_carry_the_compilers_codes() {
    let cases = [
        ("F()", 1002),
        ("F(a;", 1026),
        ("F(a,);", 1525),
        ("a.;", 1001),
        ("x = new A;", 1526),
        ("try { }", 1524),
        ("x = new A { { 1, } };", 1525),
        ("class C { C operator !(C a, C b); }", 1020),
        ("foreach (a in b) ;", 230),
        ("x = from a in b;", 742),
        ("class C { } F();", 8803),
        ("class C { } using A;", 1529),
        ("class C { int P { got; } }", 1014),
        ("class C { public required Name { get; } }", 1519),
    ];
    for (text, code) in cases {
        assert_eq!(codes(text).first(), Some(&code), "for {text}");
    }
}

#[test]
fn a_broken_statement_spares_the_next() {
    for broken in
        ["F(a, ;", "a = ", "a.", "if (a b c) ;", "F(a b);", ") ]", "x = \"open", "x = $\"{a;"]
    {
        let tree = tree(&format!("class C {{ void M() {{ {broken}\n int kept = 1; }} }}"));
        assert!(!tree.errors().is_empty(), "for {broken}");
        let last = first(&tree, Kind::Block).children().next_back().unwrap();
        assert_eq!(sketch(last), "LocalDeclaration(int Declarator(1))", "after {broken}");
    }
}
