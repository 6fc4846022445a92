//! The rules of scope, on statements in which each `x` is numbered by a comment.

use sharpsight_syntax::{ParseOptions, Tree, outline};

use super::Scopes;

fn method(statements: &str) -> Tree {
    outline(format!("class C {{ void M(int p) {{ {statements} }} }}"), &ParseOptions::default())
}

/// `x/*1*/` declares, `x/*=1*/` must mean that declaration, and `x/*=*/` must mean no local.
#[track_caller]
fn check_meanings(statements: &str) {
    let tree = method(statements);
    let text = tree.text();
    let uses: Vec<_> = text.match_indices("x/*=").collect();
    assert!(!uses.is_empty(), "no use is marked");
    for (at, marker) in uses {
        let (number, _) = text[at + marker.len()..].split_once("*/").unwrap();
        let expected = text.find(&format!("x/*{number}*/"));
        let scopes = Scopes::around(&tree, at as u32);
        let found = scopes.find("x".into(), at as u32).map(|local| local.declared.start as usize);
        assert_eq!(found, expected, "at `{}`", &text[at..]);
    }
}

/// Whether the local `old` could not be called `x`.
fn clashes(tree: &Tree) -> bool {
    let at = tree.text().find("old").unwrap() as u32;
    let scopes = Scopes::around(tree, at);
    scopes.rivals(scopes.declared_at(at).unwrap(), "x".into()).next().is_some()
}

#[test]
fn a_local_owns_its_whole_block() {
    check_meanings("F(x/*=1*/); { F(x/*=1*/); } int x/*1*/ = 0;");
    check_meanings("{ int x/*1*/; F(x/*=1*/); } F(x/*=*/); { F(x/*=2*/); int x/*2*/; }");
    check_meanings("int x/*1*/; string x/*2*/; F(x/*=1*/);");
}

#[test]
fn only_some_headers_leak_their_variables() {
    check_meanings("if (o is int x/*1*/) { } F(x/*=1*/);");
    check_meanings("if (a) { } else if (o is int x/*1*/) F(x/*=1*/); F(x/*=*/);");
    check_meanings("if (a) F(out var x/*1*/); F(x/*=*/);");
    check_meanings("lock (F(out var x/*1*/)) { } F(x/*=1*/);");
    check_meanings("while (o is int x/*1*/) F(x/*=1*/); F(x/*=*/);");
    check_meanings("using (var x/*1*/ = F()) F(x/*=1*/); F(x/*=*/);");
    check_meanings("for (F(x/*=*/); o is int x/*1*/; F(x/*=1*/)) F(x/*=1*/); F(x/*=*/);");
    check_meanings("for (;; F(out var x/*1*/), F(x/*=1*/)) F(x/*=*/);");
    check_meanings("foreach (var x/*1*/ in x/*=*/) F(x/*=1*/);");
    check_meanings("try { F(x/*=*/); } catch (E x/*1*/) when (x/*=1*/) { F(x/*=1*/); }");
}

#[test]
fn a_switch_shares_its_statements_but_not_its_labels() {
    check_meanings("switch (o) { case int x/*1*/: F(x/*=1*/); break; default: F(x/*=*/); break; }");
    check_meanings("switch (x/*=*/) { case 1: int x/*1*/; break; default: F(x/*=1*/); break; }");
    check_meanings("F(o switch { int x/*1*/ => x/*=1*/, _ => x/*=*/ });");
}

#[test]
fn functions_have_their_own_parameters() {
    check_meanings("int x/*1*/; F(x/*2*/ => x/*=2*/, () => x/*=1*/, x/*3*/ => y => x/*=3*/);");
    check_meanings("const int x/*1*/ = 0; void L(int x/*2*/ = x/*=1*/) => F(x/*=2*/);");
    check_meanings("const int x/*1*/ = 0; [A(x/*=1*/, nameof(x/*=2*/))] void L(int x/*2*/) { }");
    check_meanings("F([A(nameof(x/*=1*/), x/*=*/)] ([A(nameof(x/*=1*/))] int x/*1*/) => 1);");
    check_meanings("x/*=1*/(); void x/*1*/() { }");
}

#[test]
fn a_range_variable_is_seen_by_the_clauses_after_it() {
    check_meanings(
        "F(from x/*1*/ in x/*=*/ from y in x/*=1*/ select x/*=1*/ into z select x/*=*/);",
    );
    check_meanings("F(from x/*1*/ in a join y in x/*=*/ on x/*=1*/ equals x/*=*/ select x/*=1*/);");
    check_meanings(
        "F(from y in a join x/*1*/ in b on x/*=*/ equals x/*=1*/ into g select x/*=*/);",
    );
}

#[test]
fn names_clash_within_one_function() {
    for statements in [
        "int old; { int x; }",
        "{ int old; } int x;",
        "foreach (var old in a) { int x; }",
        "if (o is int x) { } int old;",
        "F(old => { int x; });",
        "void old() { } int x;",
        "x: F(() => { old: ; });",
        "void L<x>(int old) { }",
        "F(from old in a let x = 1 select 1);",
    ] {
        assert!(clashes(&method(statements)), "{statements}");
    }
    for statements in [
        "{ int old; } { int x; }",
        "int old; F(x => 1);",
        "int old; void L(int x) { }",
        "old: ; int x;",
        "switch (o) { case int old: break; case long x: break; }",
        "F(from old in a select 1 into x select 1);",
    ] {
        assert!(!clashes(&method(statements)), "{statements}");
    }
}
