//! Precedence, and the ambiguities of expressions and patterns.

use sharpsight_syntax::{BinaryOp, InitializerKind, Kind, Shape};

use crate::{all, check, codes, first, valid};

#[track_caller]
fn check_expressions(cases: &str) {
    check("class C { async void M() => $0; }", Kind::Arrow, cases);
}

#[test]
fn precedence_and_associativity() {
    check_expressions(
        "a - b - c * d ==> Binary(Binary(a b) Binary(c d))
        a ?? b ?? c ==> Binary(a Binary(b c))
        a = b += c ==> Assignment(a Assignment(b c))
        a ? b : c ? d : e ==> Conditional(a b Conditional(c d e))
        -a switch { _ => 1 } * 2 ==> Binary(SwitchExpression(Unary(a) SwitchArm(DiscardPattern 1)) 2)
        a + b..^c ==> Binary(a Range(b Unary(c)))
        await a.b + c ==> Binary(Await(MemberAccess(a b)) c)
        a ?? throw b ==> Binary(a Throw(b))",
    );
}

#[test]
fn greater_than_signs_join_only_when_they_touch() {
    let tree = valid("a >>>= b >> c > d;");
    assert!(matches!(
        first(&tree, Kind::Assignment).shape(),
        Shape::Assignment { op: Some(BinaryOp::UnsignedShiftRight), op_at: 2, .. }
    ));
    assert_eq!(
        all(&tree, Kind::Binary).map(|node| node.text()).collect::<Vec<_>>(),
        ["b >> c > d", "b >> c"]
    );
    assert_eq!(codes("x = b > > c;"), [1525]);
}

#[test]
fn type_arguments_or_comparisons() {
    check_expressions(
        "F(G<A, B>(7)) ==> Invocation(F Invocation(G<A, B> 7))
        F(G < A, B > 7) ==> Invocation(F Binary(G A) Binary(B 7))
        F(G < A, B >> 7) ==> Invocation(F Binary(G A) Binary(B 7))
        a is B < c ==> Binary(Is(a TypePattern(B)) c)
        a is B<C> d ==> Is(a DeclarationPattern(B<C> d))
        (A<B, C> d, e) = f ==> Assignment(Tuple(Declaration(A<B, C> d) e) f)
        (a < b, c > d) ==> Tuple(Binary(a b) Binary(c d))
        (a * b, c) ==> Tuple(Binary(a b) c)",
    );
}

#[test]
fn casts_or_parentheses() {
    check_expressions(
        "(a) - b ==> Binary(Parenthesized(a) b)
        (int) - b ==> Cast(int Unary(b))
        (a)(b) ==> Cast(a Parenthesized(b))
        (a)!b ==> Cast(a Unary(b))
        (a)!.b ==> MemberAccess(Unary(Parenthesized(a)) b)
        (a)[1] ==> ElementAccess(Parenthesized(a) 1)
        (A<B>)[1] ==> Cast(A<B> Collection(1))
        (a) with { } ==> With(Parenthesized(a) Initializer)
        ((A, B))c ==> Cast(TupleType(TupleTypeElement(A) TupleTypeElement(B)) c)",
    );
}

#[test]
fn the_meanings_of_a_question_mark() {
    check_expressions(
        "a ? [b] : c ==> Conditional(a Collection(b) c)
        a?[b] ==> ConditionalAccess(a ElementAccess(ConditionalReceiver b))
        x ? a?[b] : c ==> Conditional(x ConditionalAccess(a ElementAccess(ConditionalReceiver b)) c)
        x ? a ? [b] : c : d ==> Conditional(x Conditional(a Collection(b) c) d)
        a?.b! ==> Unary(ConditionalAccess(a MemberAccess(ConditionalReceiver b)))
        a?.b!.c ==> ConditionalAccess(a MemberAccess(Unary(MemberAccess(ConditionalReceiver b)) c))
        a?.b = c ==> ConditionalAccess(a Assignment(MemberAccess(ConditionalReceiver b) c))
        a is B ? c : d ==> Conditional(Is(a TypePattern(B)) c d)
        a is B ? [] : d ==> Conditional(Is(a TypePattern(B)) Collection d)
        a is B?[] c ==> Is(a DeclarationPattern(ArrayType(NullableType(B) ArrayRank) c))
        a as B? ?? c ==> Binary(As(a NullableType(B)) c)
        a ? (b) => c : d ==> Conditional(a Lambda(Parameter c) d)
        A? (b) => c ==> Lambda(NullableType(A) Parameter c)",
    );
}

#[test]
fn patterns() {
    check_expressions(
        "a is not B or C and D ==> Is(a BinaryPattern(NotPattern(ConstantPattern(B)) BinaryPattern(ConstantPattern(C) ConstantPattern(D))))
        a is (int)b ==> Is(a ConstantPattern(Cast(int b)))
        a is (1 + 2) * 3 ==> Is(a ConstantPattern(Binary(Parenthesized(Binary(1 2)) 3)))
        a is (int) or 1 ==> Is(a BinaryPattern(ParenthesizedPattern(TypePattern(int)) ConstantPattern(1)))
        a is (B<C, D> e) ==> Is(a ParenthesizedPattern(DeclarationPattern(B<C, D> e)))
        a is (1, _) b ==> Is(a RecursivePattern(Subpattern(ConstantPattern(1)) Subpattern(DiscardPattern) b))
        a is int.MaxValue ==> Is(a ConstantPattern(MemberAccess(int MaxValue)))
        a is nameof(b) ==> Is(a ConstantPattern(Invocation(nameof b)))
        a is B | c ==> Binary(Is(a TypePattern(B)) c)
        a switch { B when c => d } ==> SwitchExpression(a SwitchArm(ConstantPattern(B) c d))",
    );
}

#[test]
fn contextual_keywords_are_also_names() {
    check_expressions(
        "async(from, select) ==> Invocation(async from select)
        async => var(await1) ==> Lambda(Parameter Invocation(var await1))
        from a in b select (a) into c select c ==> Query(FromClause(b) SelectClause(Parenthesized(a)) IntoClause SelectClause(c))",
    );
    check(
        "class C { int P => $0; }",
        Kind::Arrow,
        "field + @field + await(1) ==> Binary(Binary(FieldKeyword @field) Invocation(await 1))",
    );
}

#[test]
fn kinds_of_initializer() {
    let tree = valid("F(new A { }, new A { [1] = { 2 } }, new A { { 1, 2 } }, new[] { 1 });");
    let kinds = all(&tree, Kind::Initializer).map(|node| match node.shape() {
        Shape::Initializer { kind, .. } => kind,
        _ => unreachable!(),
    });
    use InitializerKind::*;
    assert_eq!(
        kinds.collect::<Vec<_>>(),
        [Object, Object, Collection, Collection, ComplexElement, Array]
    );
}
