//! Variables that lack a value where one is needed.

use super::check;

#[test]
fn a_variable_is_assigned_on_every_path_to_its_use() {
    check(
        r#"
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
struct Point { public int X, Y; public int P { get; set; } }
struct Pair { public int X, Y; }
struct Empty { }
delegate void Reader(out int count);
class Cart {
    static bool Try(out int n) { n = 1; return true; }
    bool Own(out int n) { n = 1; return true; }
    static void Use(object value) { }
    void Plain(bool c) { int n; if (c) n = 1; Use(n); Use(n); }
//                                                ^ CS0165 the local n may have no value here; assign it on every path
    void Both(bool c) { int n; if (c) n = 1; else n = 2; Use(n); }
    void And(bool c) { if (c && Try(out var n)) Use(n); else Use(n); }
//                                                               ^ CS0165 the local n may have no value here; assign it on every path
    void Or(bool c) { if (!c || !Try(out var n)) return; Use(n); }
    void Compared(bool c) { if ((c && Try(out var n)) == false) return; Use(n); }
    void Matched(bool c) { if ((c && Try(out var n)) is true) Use(n); }
    void Loop(bool c) { int n; while (c) n = 1; Use(n); }
//                                                  ^ CS0165 the local n may have no value here; assign it on every path
    void Forever() { int n; while (true) { n = 1; break; } Use(n); }
    void Caught() { int n; try { n = 1; } catch { } Use(n); }
//                                                      ^ CS0165 the local n may have no value here; assign it on every path
    void Finally() { int n; try { } finally { n = 1; } Use(n); }
    void Fields() { Pair p; p.X = 1; Use(p.X); Use(p.Y); Use(p); }
//                                                 ^ CS0170 the field Y of p may have no value here
//                                                           ^ CS0165 the local p may have no value here; assign it on every path
    void AllFields() { Pair p; p.X = 1; p.Y = 2; Use(p); Empty e; Use(e); }
    void Property() { Point p; p.X = 1; p.Y = 2; p.P = 3; }
//                                               ^ CS0165 the local p may have no value here; assign it on every path
    void Tuples() { (int a, int b) t; t.a = 1; Use(t.Item1); Use(t.b); t.Item2 = 1; Use(t); }
//                                                               ^ CS0170 the field Item2 of t may have no value here
    void Compiled() { Guid g; Use(g); DateTime d; Use(d); int? n; Use(n); CancellationToken t; Use(t); }
//                                ^ CS0165 the local g may have no value here; assign it on every path
//                                                    ^ CS0165 the local d may have no value here; assign it on every path
//                                                                    ^ CS0165 the local n may have no value here; assign it on every path
//                                                                                                 ^ CS0165 the local t may have no value here; assign it on every path
    void Generic<T>() { T t; Use(t); KeyValuePair<string, T> p; Use(p); }
//                               ^ CS0165 the local t may have no value here; assign it on every path
//                                                                  ^ CS0165 the local p may have no value here; assign it on every path
    void Patterns(object o) { if (o is not string s) Use(s); else Use(s); }
//                                                       ^ CS0165 the local s may have no value here; assign it on every path
    void Always(int i) { int n; if (i is var j) n = j; Use(n); if (!(i is int k)) Use(k); }
    void Access(Cart c) { if (c?.Own(out var n) == true) Use(n); else Use(n); }
//                                                                        ^ CS0165 the local n may have no value here; assign it on every path
    void Coalesced(Cart c) { if (c?.Own(out var n) ?? false) Use(n); }
    void NotNull(Cart c) { if (c?.Own(out var n) is not null) Use(n); }
    void Wrong(Cart c) { if (c?.Own(out var n) != false) Use(n); }
//                                                           ^ CS0165 the local n may have no value here; assign it on every path
    void Lambda() { int n; Action a = () => Use(n); int m; a = () => m = 1; Use(m); }
//                                              ^ CS0165 the local n may have no value here; assign it on every path
//                                                                              ^ CS0165 the local m may have no value here; assign it on every path
    void Local() { int n; Read(); Set(); Read(); void Read() => Use(n); void Set() => n = 1; }
//                        ^ CS0165 the local n may have no value here; assign it on every path
    void Delegate() { int n; Action a = Set; Use(n); void Set() => n = 1; }
//                                               ^ CS0165 the local n may have no value here; assign it on every path
    void Awaits() { int n; _ = Set(); Use(n); async Task Set() { await Task.Yield(); n = 1; } }
//                                        ^ CS0165 the local n may have no value here; assign it on every path
    void Early() { Read(); int n = 1; void Read() => Use(n); }
//                 ^ CS0165 the local n may have no value here; assign it on every path
    void Out(out int n, bool c) { if (c) return; Use(n); }
//       ^ CS0177 the out parameter n must be assigned before the function returns
//                                       ^ CS0177 the out parameter n must be assigned before the function returns
//                                                   ^ CS0269 the out parameter n may have no value here
    void Arrow(out int n) => Use(1);
//       ^ CS0177 the out parameter n must be assigned before the function returns
    int Value(out int n) => 1;
//                          ^ CS0177 the out parameter n must be assigned before the function returns
    void Throws(out int n) => throw null;
    void OutStruct(out Pair p) { p.X = 1; }
//       ^ CS0177 the out parameter p must be assigned before the function returns
    void OutLambda() { Reader r = (out int n) => { }; void F(out int m) { } F(out _); }
//                                               ^ CS0177 the out parameter n must be assigned before the function returns
//                                                         ^ CS0177 the out parameter m must be assigned before the function returns
    void Switch(int k) { int n; switch (k) { case 1: n = 1; break; case 2: n = 2; break; } Use(n); }
//                                                                                             ^ CS0165 the local n may have no value here; assign it on every path
    void Skipped(int k) { switch (k) { case 1: int n = k; Use(n); break; case 2: Use(n); break; } }
//                                                                                   ^ CS0165 the local n may have no value here; assign it on every path
    void Own() { int n = n + 1; int m; m++; string s; s ??= ""; int[] a; a[0] = 1; }
//                       ^ CS0165 the local n may have no value here; assign it on every path
//                                     ^ CS0165 the local m may have no value here; assign it on every path
//                                                    ^ CS0165 the local s may have no value here; assign it on every path
//                                                                       ^ CS0165 the local a may have no value here; assign it on every path
    void Lazy(string s) { int n; s ??= (n = 1).ToString(); Use(n); }
//                                                             ^ CS0165 the local n may have no value here; assign it on every path
    void Swap() { int a, b; (a, b) = (1, 2); Use(a + b); int c; Use(nameof(c)); }
    void Query(int[] all) { int n; Use(from x in all where x > n select x); }
//                                                             ^ CS0165 the local n may have no value here; assign it on every path
    void Failed(object o) { int n; Missing(out n); Use(n); int m; Missing(m); }
//                                 ^ CS0103 nothing named Missing is in scope
//                                                                ^ CS0103 nothing named Missing is in scope
//                                                                        ^ CS0165 the local m may have no value here; assign it on every path
    void Rel(string t) { if (t?.Insert(Try(out var n) ? 1 : 0, "").Length > 0) Use(n); }
//                                                                                 ^ CS0165 the local n may have no value here; assign it on every path
    void FailedAnd(object o) { if (Missing && o is string s) Use(s); }
//                                 ^ CS0103 nothing named Missing is in scope
//                                                               ^ CS0165 the local s may have no value here; assign it on every path
    void FailedAnd2(object o) { if (!(o is string s) || s.Missing) return; Use(s); }
//                                                        ^ CS1061 string has no member Missing
//                                                                             ^ CS0165 the local s may have no value here; assign it on every path
    void FailedAnd3(object o) { if (o is string s && Missing(s) && s.Length > 0) Use(s); }
//                                                   ^ CS0103 nothing named Missing is in scope
//                                                                 ^ CS0165 the local s may have no value here; assign it on every path
    void Dyn(dynamic d) { if (d && Try(out var n)) Use(n); }
//                                                     ^ CS0165 the local n may have no value here; assign it on every path
}"#,
    );
}

#[test]
fn a_struct_is_filled_by_its_constructor_before_csharp_11() {
    check(
        r#"
//@ language 10
struct Money {
    int cents; public string Unit { get; } public int Scale = 1;
    public Money(int a) { cents = a; }
//         ^ CS0843 the constructor must assign Unit before it returns
    public Money(long a) { Unit = ""; Print(); }
//                                    ^ CS0188 `this` cannot be used before all its fields are assigned
    public Money(byte a) { Unit = "" + cents + Unit; cents = a; }
//                                     ^ CS9015 the field cents may have no value here
//                                             ^ CS9014 the property Unit may have no value here
    public Money(short a) : this(1) { }
    public Money(char a) { this = default; }
    void Print() { }
}"#,
    );
}

#[test]
fn only_a_call_that_is_left_out_needs_no_values() {
    check(
        "
interface IStore { void Put(int count); }
partial class Cart {
    partial void Trace(int count);
    void Test(IStore store) {
        int first, second;
        Trace(first);
        store.Put(second);
//                ^ CS0165 the local second may have no value here; assign it on every path
    }
}",
    );
}
