//! Declarations of locals that lack something.

use super::check;

#[test]
fn a_local_has_a_type_and_a_constant_a_value() {
    check(
        r#"
using System;
class Cart {
    const int Limit = 2;
    const int Late = Environment.ProcessorCount;
//                   ^ CS0133 the value of Late is no constant; remove `const`
    const object Boxed = 1;
//                       ^ CS0134 a constant of type object, as Boxed is, can only be null
    void Save() { }
    void Use(params object[] all) { }
    void Bare() { var a; }
//                    ^ CS0818 a is declared with `var`, so it needs a value
//                    ^ warning CS0168 the local a is never used
    void Untyped() { var a = null; var b = Save(); var c = (1, null); var d = { 1 }; }
//                       ^ CS0815 the value of a has no type that `var` could take
//                                     ^ CS0815 the value of b has no type that `var` could take
//                                                     ^ CS0815 the value of c has no type that `var` could take
//                                                                        ^ CS0820 d is declared with `var`, so its braces need `new[]` before them
    void Several(int n) { var a = n, b = n; }
//                        ^ CS0819 `var` declares only one variable at a time
    void Own() { var a = a + 1; }
//                       ^ CS0841 the local a is used in the value that gives it its type
    void Constants(int n) { const int a; const int b = n; const object c = 1; const int d = d; }
//                                    ^ CS0145 the constant a needs a value
//                                    ^ CS0145 the constant a needs a value
//                                    ^ warning CS0168 the local a is never used
//                                                     ^ CS0133 the value of b is no constant; remove `const`
//                                                                         ^ CS0134 a constant of type object, as c is, can only be null
//                                                                                          ^ CS0110 the value of the constant d depends on itself
    void Types() { const var a = 1; const Guid b = default; Math c = null; }
//                       ^ CS0822 a constant needs its type written, in place of `var`
//                           ^ warning CS0219 the local a is assigned, but never read
//                                        ^ CS0283 a constant cannot be of type Guid
//                                             ^ warning CS0219 the local b is assigned, but never read
//                                                          ^ CS0723 a variable cannot be of the static class Math
//                                                               ^ warning CS0219 the local c is assigned, but never read
    void Resources() { using IDisposable a; using (IDisposable b) { } }
//                                       ^ CS0210 a needs a value, since `using` or `fixed` declares it
//                                                             ^ CS0210 b needs a value, since `using` or `fixed` declares it
    void Fine() { const int a = Limit * 2; const string b = nameof(Save) + "b", c = $"{b}"; const Cart d = null; Use(a, c, d); }
    void Recursive() { Action a = null; a = () => a(); var pair = (1, (string)null); Use(pair); }
}"#,
    );
}

#[test]
fn var_cannot_stand_for_a_static_class() {
    check(
        "
static class Tools { }
class Cart {
    void Make() { var tools = new Tools(); }
//                    ^ CS0723 a variable cannot be of the static class Tools
//                            ^ CS0712 Tools cannot be instantiated
}",
    );
}
