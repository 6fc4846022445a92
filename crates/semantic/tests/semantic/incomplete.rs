//! What is still bound, and what is not, around missing types and half-typed code.

use crate::fixture::check;

#[test]
fn the_only_candidate_takes_an_unknown_argument() {
    check(
        r#"
class A {
    void One(int n) {}
    void One(int n, int m) {}
    void Run(Lost lost) => One(lost.Size);
//           ^ ? MissingReference
//                         ^ M:A.One(System.Int32)
//                                  ^ ? MissingReference
}
"#,
    );
}

#[test]
fn an_unknown_argument_decides_nothing_but_what_rivals_agree_on_holds() {
    check(
        r#"
class A {
    string Read(int key, out long size) => null;
    string Read(object key, out long size) => null;
    void Run(Lost lost) {
        var text = Read(lost.Key, out var size);
//                 ^ ? MissingReference
//                                    ^ T:System.Int64
        text.Trim();
//           ^ M:System.String.Trim
    }
}
"#,
    );
}

#[test]
fn rivals_that_disagree_leave_the_result_unknown() {
    check(
        r#"
class A {
    string Read(int key) => null;
    object Read(long key) => null;
    void Run(Lost lost) => Read(lost.Key).ToString();
//                                        ^ ? MissingReference
}
"#,
    );
}

#[test]
fn known_arguments_decide_where_the_unknown_one_makes_no_difference() {
    check(
        r#"
class A {
    void Log(int level, object value) {}
    void Log(long level, object value) {}
    void Run(Lost lost) => Log(1, lost);
//                         ^ M:A.Log(System.Int32,System.Object)
}
"#,
    );
}

#[test]
fn a_constraint_on_an_unknown_type_proves_nothing() {
    check(
        r#"
class A {
    void Has<T>(T[] all) where T : System.IEquatable<T> {}
    void Has<T>(T[] all, bool loosely = true) {}
    void Run(Lost[] all) => Has(all);
//                          ^ ? MissingReference
}
"#,
    );
}

#[test]
fn a_missing_type_is_no_known_type_when_passed_by_reference() {
    check(
        r#"
class Cache { public void Get(out object value) {} }
static class More {
    static void Get<T>(this Cache cache, out T value) {}
    static void Run(Cache cache) => cache.Get(out Lost lost);
//                                        ^ M:More.Get``1(Cache,``0@)
}
"#,
    );
}

#[test]
fn nothing_is_looked_up_on_an_unknown_value() {
    check(
        r#"
static class More {
    static void Show(this object value) {}
    static void Run(Lost lost) => lost.Show();
//                                     ^ ? MissingReference
}
"#,
    );
}

#[test]
fn an_unknown_base_may_hide_a_type_behind_a_member() {
    check(
        r#"
class User { public static int Count; }
class Page : Lost {
    void Run() {
        User.Greet();
//      ^ ? MissingReference
        _ = User.Count;
//          ^ T:User
        object user = User;
//                    ^ ? MissingReference
    }
}
"#,
    );
}

#[test]
fn a_member_named_like_its_missing_type_may_be_either() {
    check(
        r#"
class A {
    Color Color { get; }
    object Run() => Color.Red;
//                  ^ ? MissingReference
    object Own() => Color;
//                  ^ P:A.Color
}
"#,
    );
}

#[test]
fn a_lambda_of_an_unresolved_call_still_binds_what_it_can() {
    check(
        r#"
class A {
    int Size;
    void Run(Lost lost) => lost.Each(item => item.Count + Size);
//                                           ^ local
//                                                ^ ? MissingReference
//                                                        ^ F:A.Size
}
"#,
    );
}

#[test]
fn an_error_in_a_lambda_does_not_lose_the_call() {
    check(
        r#"
using System.Linq;
class A {
    object Run(string[] all) => all.Where(s => s.Length > s.Nope);
//                                  ^ M:System.Linq.Enumerable.Where``1(System.Collections.Generic.IEnumerable{``0},System.Func{``0,System.Boolean})
//                                               ^ P:System.String.Length
//                                                          ^ ? MissingReference
}
"#,
    );
}

#[test]
fn a_half_typed_statement_costs_only_itself() {
    check(
        r#"
class A {
    void Put(int n) {}
    void Run(string text) {
        Put(text.Length);
//      ^ M:A.Put(System.Int32)
        var size = text.
        ;
        Put(2);
//      ^ M:A.Put(System.Int32)
    }
}
"#,
    );
}

#[test]
fn late_binding_is_reported_as_such() {
    check(
        r#"
class A {
    void Put(int n) {}
    void Put(string s) {}
    void Run(dynamic value) {
        Put(value);
//      ^ ? Dynamic
        value.Next();
//            ^ ? Dynamic
    }
}
"#,
    );
}

#[test]
fn circular_declarations_end() {
    check(
        r#"
class A : B { public const int X = B.Y; }
class B : A { public const int Y = A.X; }
interface I<T> : I<I<T>> where T : T {}
class C : C.Inner { public class Inner : Gone {} }
class Job {
    void Run(A a, I<int> i, C c) {
        long x = A.X;
//                 ^ F:A.X
        i.ToString();
//        ^ M:System.Object.ToString
        a.Nope();
//        ^ ? Circular
        c.GetHashCode();
//        ^ M:System.Object.GetHashCode
    }
}
"#,
    );
}

#[test]
fn a_lambda_is_a_predicate_rather_than_a_value_of_the_unknown_element_type() {
    check(
        r#"
using System.Linq;
class A {
    object Run(Lost[] all) => all.FirstOrDefault(item => item.IsReady);
//                                ^ M:System.Linq.Enumerable.FirstOrDefault``1(System.Collections.Generic.IEnumerable{``0},System.Func{``0,System.Boolean})
}
"#,
    );
}

#[test]
fn a_static_method_is_no_candidate_for_what_may_be_a_missing_extension() {
    check(
        r#"
class A {
    bool Run(string text) => text.IsNullOrEmpty();
//                                ^ ? MissingReference
    bool Wrong(string text) => text.StartsWith();
//                                  ^ ? NoMatchingOverload
}
"#,
    );
}
