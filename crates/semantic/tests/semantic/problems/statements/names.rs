//! Locals and labels whose name is taken.

use super::check;

#[test]
fn a_name_is_declared_once_among_nested_scopes() {
    check(
        r#"
using System;
using System.Linq;
class Cart {
    int Next() => 1;
    void Twice() { var a = Next(); var a = Next(); }
//                                     ^ CS0128 a is already declared in this scope
    void Nested(int p) { { var a = Next(); } var a = Next(); var p = Next(); }
//                             ^ CS0136 a is already the name of a local or a parameter in a scope around this one
//                                                               ^ CS0136 p is already the name of a local or a parameter in a scope around this one
    void Siblings() { { var a = Next(); } { var a = Next(); } for (var i = 0; i < 1; i++) { } for (var i = 0; i < 1; i++) { } }
    void Loop(int[] all) { foreach (var n in all) { var n = Next(); } }
//                                                      ^ CS0136 n is already the name of a local or a parameter in a scope around this one
    void Leaked(object o) { if (o is int n) { } if (o is long n) { } }
//                                                            ^ CS0128 n is already declared in this scope
    void Sections(object o) { switch (o) { case int n: break; case long n: break; } }
    void Lambdas(int p) { Func<int, int> f = p => p; f = q => { var q = Next(); var f = q; return f; }; }
//                                                                  ^ CS0136 q is already the name of a local or a parameter in a scope around this one
    void Functions() { F(); void F() { } void F() { } G(1); void G(int n) { var n = Next(); } }
//                                            ^ CS0128 F is already declared in this scope
//                                            ^ warning CS8321 the local function F is never used
//                                                                              ^ CS0136 n is already the name of a local or a parameter in a scope around this one
    void Generic<T>() { var T = Next(); }
//                          ^ CS0412 T is already the name of a type parameter
    int Total { set { var value = Next(); } }
//                        ^ CS0136 value is already the name of a local or a parameter in a scope around this one
    void Labels() { goto a; a: ; a: ; { goto a; a: ; } }
//                               ^ CS0140 the label a is already declared in this block
//                                              ^ CS0158 a is already the name of a label in a block around this one
    object Ranges(int[] all) => from x in all from x in all select 1;
//                                                 ^ CS1930 the range variable x is already declared
    object Hides(int[] all) => from all in new[] { 1 } select 1;
//                                  ^ CS1931 the range variable all has the name of a local or a parameter
    object Inner(int[] all) => from x in all select (from x in all select x);
//                                                        ^ CS1931 the range variable x has the name of a local or a parameter
    object Continued(int[] all) => from x in all select x into x select x;
    object Clause(string[] all, int n) => from x in all where int.TryParse(x, out var n) select x;
    object Clause2(string[] all) => from x in all where int.TryParse("", out var x) select 1;
//                                                                               ^ CS0136 x is already the name of a local or a parameter in a scope around this one
    object Clause3(string[] all) => from x in all join y in all on x equals y into y select 1;
    void Caught() { var e = Next(); try { } catch (Exception e) { throw e; } }
//                                                           ^ CS0136 e is already the name of a local or a parameter in a scope around this one
    void Same() { int a = 1; int a = 2; Console.Write(a); }
//                               ^ CS0128 a is already declared in this scope
//                               ^ warning CS0219 the local a is assigned, but never read
}"#,
    );
}

#[test]
fn a_lambda_reuses_no_name_before_csharp_8() {
    check(
        "
//@ language 7.3
class Cart { void Run(int p) { System.Func<int, int> f = p => p; } }
//                                                       ^ CS0136 p is already the name of a local or a parameter in a scope around this one",
    );
}
