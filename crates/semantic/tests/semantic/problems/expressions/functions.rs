//! Lambdas and method groups that do not convert.

use super::check;

#[test]
fn a_lambda_must_have_the_signature_of_its_delegate() {
    check(
        "
using System;
delegate void Swap(ref int count);
delegate void Parse(out int count);
class Cart {
    Action Counted() => count => { };
//                            ^ CS1593 Action takes another number of parameters
    Action<int> Typed() => (string text) => { };
//                                 ^ CS1678 text must have the type int, as in the delegate
//                                       ^ CS1661 the parameters of the lambda are not those of Action<int>
    Action<int> Referring() => (ref int count) => { };
//                                      ^ CS1677 count must be passed by value, as in the delegate
    Swap Copying() => count => { };
//                    ^ CS1676 count must be declared `ref`, as in the delegate
    Parse Listless() => delegate { };
//                      ^ CS1688 Parse has an out parameter, so the anonymous method needs a parameter list
    Func<int> Widened() => long () => 1;
//                                 ^ CS8934 the return type of the lambda is not that of Func<int>
    System.Linq.Expressions.Expression<int> Tree() => () => 1;
//                                                       ^ CS0835 a lambda does not convert to Expression<int>, whose type argument is no delegate
    Swap Fit() => (ref int count) => { };
}",
    );
}

#[test]
fn a_result_that_does_not_convert_fails_the_lambda_too() {
    check(
        r#"
using System;
using System.Threading.Tasks;
class Cart {
    Func<int> Plain() => () => "one";
//                             ^ CS0029 string does not convert to int
//                             ^ CS1662 the lambda does not return what Func<int> does
    Func<Task<int>> Awaited() => async () => "one";
//                                           ^ CS0029 string does not convert to int
//                                           ^ CS4010 the async lambda does not return what Func<Task<int>> does
    Func<long> Fit() => () => 1;
}"#,
    );
}

#[test]
fn a_method_that_takes_the_parameters_can_still_be_unfit() {
    check(
        "
using System;
class Cart {
    int Count() => 1;
    void Create<T>() { }
    Action Returning() => Count;
//                        ^ CS0407 Cart.Count() returns int, which the delegate does not
    Action Generic() => Create;
//                      ^ CS0411 the type arguments of Cart.Create<T>() cannot be inferred
    static Func<int> Unowned() => Count;
//                                ^ CS0120 Cart.Count() needs an instance
    int Cast() => (int)Count;
//                ^ CS0030 Count is a method, not a int
    Func<int> Fit() => Count;
}",
    );
}

#[test]
fn a_delegate_type_is_inferred_only_from_one_signature() {
    check(
        "
class Cart {
    void Add() { }
    void Add(int count) { }
    void Test() {
        var add = Add;
//                ^ CS8917 no delegate type can be inferred; write one
        var same = it => it;
//                 ^ CS8917 no delegate type can be inferred; write one
        var typed = (int it) => it;
    }
}",
    );
}

#[test]
fn a_lambda_that_is_never_converted_has_no_errors_inside() {
    check(
        r#"
class Cart {
    void Run(System.Func<int, int> next, int count) { }
    void Unfound() => Missing(() => absent);
//                    ^ CS0103 nothing named Missing is in scope
    void Tried() => Run(it => it.Absent, "one");
//                               ^ CS1061 int has no member Absent
}"#,
    );
}
