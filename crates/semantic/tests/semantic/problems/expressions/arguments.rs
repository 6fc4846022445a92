//! Arguments that cannot be passed to the nearest candidate.

use super::check;

#[test]
fn each_bad_argument_is_reported_unless_one_has_its_own_error() {
    check(
        r#"
class Cart {
    void Put(int count, string name) { }
    void Both() => Put("one", 1);
//                     ^ CS1503 string does not convert to int, for count of Cart.Put(int, string)
//                            ^ CS1503 int does not convert to string, for name of Cart.Put(int, string)
    void Faulty() => Put(missing, 1);
//                       ^ CS0103 nothing named missing is in scope
    void Fit() => Put(1, "one");
}"#,
    );
}

#[test]
fn names_must_pick_each_parameter_once() {
    check(
        "
class Cart {
    void Put(int first, int second = 0) { }
    void Twice() => Put(first: 1, first: 2);
//                                ^ CS1740 two arguments are named first
    void Given() => Put(1, first: 2);
//                         ^ CS1744 first of Cart.Put(int, int) already has an argument, by position
    void Moved() => Put(second: 2, 1);
//                      ^ CS8323 second is out of its place in Cart.Put(int, int), so the arguments after it need names
    void Handled(System.Action<int> run) => run(count: 1);
//                                              ^ CS1746 Action<T>.Invoke(T) has no parameter count
    void InPlace() => Put(first: 1, 2);
}",
    );
}

#[test]
fn an_extension_is_named_only_if_its_receiver_can_be_inferred() {
    check(
        "
using System.Linq;
class Cart {
    object Generic(Cart cart) => cart.ToList();
//                                    ^ CS1061 Cart has no member ToList
    object Plain(Cart cart) => cart.Sum();
//                             ^ CS1929 Cart has no member Sum, and Enumerable.Sum(IEnumerable<decimal>) extends IEnumerable<decimal>
    object Uncalled(Cart cart) => cart.Count;
//                                     ^ CS1061 Cart has no member Count
    object Fit(int[] counts) => counts.Sum();
}",
    );
}

#[test]
fn a_dynamic_argument_excuses_no_other() {
    check(
        "
class Cart {
    void Put(int count, string name) { }
    void Wrong(dynamic count) => Put(count, 1);
//                                          ^ CS1503 int does not convert to string, for name of Cart.Put(int, string)
    void Fit(dynamic count) => Put(count, count);
}",
    );
}

#[test]
fn an_argument_list_picks_the_method_that_takes_one() {
    check(
        r#"
class Cart {
    static int Put(int count, __arglist) => 1;
    static string Put(int count) => "";
    int Listed(int size) => Put(1, __arglist(size, "two")) + Put(1, __arglist());
    string Plain() => Put(1);
}"#,
    );
}

#[test]
fn a_missing_interface_leaves_a_generic_overload_open() {
    check(
        "
//@ incomplete
class Count : IAsk<int> { }
//            ^ CS0246 no type or namespace named IAsk is in scope
class Desk {
    T Send<T>(IAsk<T> ask) => default;
//            ^ CS0246 no type or namespace named IAsk is in scope
    void Send(IAsk ask) { }
//            ^ CS0246 no type or namespace named IAsk is in scope
    int Test() => Send(new Count());
}",
    );
}

#[test]
fn the_compiler_settles_some_conflicts_between_overloads() {
    check(
        r#"
using System;
class Box { }
class Box<T> : Box { }
class Cart {
    void Visit(Box box, Action<Box> next) { }
    void Visit<T>(Box<T> box, Action<Box<T>> next) { }
    void Put(string name, object value, Uri kind = null) { }
    void Put(object value, Uri kind = null) { }
    void Pair(string name, object value) { }
    void Pair(object name, string value) { }
    void Pack<T>(T box) where T : Box { }
    void Test(Box<int> box, Uri kind, dynamic late) {
        Visit(box, it => { });
        Put("a", kind);
        Pair("a", "b");
//      ^ CS0121 ambiguous between Cart.Pair(string, object), Cart.Pair(object, string)
        Pack(late);
    }
}
static class Boxes {
    extension(Box box) {
        public int Size() => Size(box, 1);
        public int Size(int scale) => scale;
    }
}"#,
    );
}

#[test]
fn an_unknown_argument_is_not_taken_for_an_index() {
    check(
        r#"
class Table {
    public int Count => 0;
    public string this[int position] => null;
    public string this[string key] { set { } }
    void Test(Missing entry) => this[entry.Key] = "a";
//            ^ CS0246 no type or namespace named Missing is in scope
}"#,
    );
}
