//! Locals, labels and local functions that nothing uses.

use super::check;

#[test]
fn what_is_declared_is_used() {
    check(
        r#"
using System;
struct Point { public int X; }
class Cart {
    int Next() => 1;
    void Bare() { int a; Cart b; try { } catch (Exception error) { } }
//                    ^ warning CS0168 the local a is never used
//                            ^ warning CS0168 the local b is never used
//                                                        ^ warning CS0168 the local error is never used
    void Constants() { int a = 1; string b = "b"; Cart c = null; const int d = 1; int? e = 1; long f; f = 2; }
//                         ^ warning CS0219 the local a is assigned, but never read
//                                       ^ warning CS0219 the local b is assigned, but never read
//                                                     ^ warning CS0219 the local c is assigned, but never read
//                                                                         ^ warning CS0219 the local d is assigned, but never read
//                                                                                     ^ warning CS0219 the local e is assigned, but never read
//                                                                                                 ^ warning CS0219 the local f is assigned, but never read
    void Defaults() { var a = default(Point); var b = new Point(); var c = (1, "c"); Guid d = new(); int e = new int(); }
//                        ^ warning CS0219 the local a is assigned, but never read
//                                                ^ warning CS0219 the local b is assigned, but never read
//                                                                     ^ warning CS0219 the local c is assigned, but never read
//                                                                                        ^ warning CS0219 the local d is assigned, but never read
//                                                                                                       ^ warning CS0219 the local e is assigned, but never read
    void Kept() { int a = Next(); object b = 1; var c = new Cart(); string d = $"d"; var e = (Next(), 1); }
//                                                                                       ^ warning CS0219 the local e is assigned, but never read
    void Read() { int a = 0; a++; int b = 1; Console.Write(nameof(b)); Point p; p.X = 1; }
    void Captured() { int a = 0; Action set = () => a = 1; int b = 0; Func<int> get = () => b; }
//                        ^ warning CS0219 the local a is assigned, but never read
    void Others(int[] all, object o) { foreach (var n in all) { } _ = o is int m; var (x, y) = (1, 2); using IDisposable d = null; }
    void Functions() { void Lost() { } void Found() { } Action a = Found; void Own() => Own(); }
//                          ^ warning CS8321 the local function Lost is never used
    void Labels() { lost: goto found; found: ; }
//                  ^ warning CS0164 no `goto` leads to the label lost
    void Failed() { int a = 1; Missing(a); int b = "b"; void F(int n) { } F(); }
//                             ^ CS0103 nothing named Missing is in scope
//                                                 ^ CS0029 string does not convert to int
//                                                                        ^ CS7036 no argument for n of F(int)
    void More(int n) { int a = n; var b = "a" + "b"; var c = "x"u8; decimal d = 1; DayOfWeek e = DayOfWeek.Monday; var f = typeof(int); Span<int> g = default; int h = sizeof(int); var i = nameof(n); nint j = 1; IntPtr k = (IntPtr)1; var l = (n, n); string m = null; var t = n > 0 ? 1 : 2; object z = default; }
//                                    ^ warning CS0219 the local b is assigned, but never read
//                                                       ^ warning CS0219 the local c is assigned, but never read
//                                                                          ^ warning CS0219 the local d is assigned, but never read
//                                                                                           ^ warning CS0219 the local e is assigned, but never read
//                                                                                                                                                ^ warning CS0219 the local g is assigned, but never read
//                                                                                                                                                                 ^ warning CS0219 the local h is assigned, but never read
//                                                                                                                                                                                      ^ warning CS0219 the local i is assigned, but never read
//                                                                                                                                                                                                          ^ warning CS0219 the local j is assigned, but never read
//                                                                                                                                                                                                                        ^ warning CS0219 the local k is assigned, but never read
//                                                                                                                                                                                                                                           ^ warning CS0219 the local l is assigned, but never read
//                                                                                                                                                                                                                                                              ^ warning CS0219 the local m is assigned, but never read
//                                                                                                                                                                                                                                                                                                      ^ warning CS0219 the local z is assigned, but never read
    void Gen<T>() where T : new() { T a = default; T b = new T(); }
//                                    ^ warning CS0219 the local a is assigned, but never read
}"#,
    );
}
