//! Calls for which overload resolution chooses nothing.

use super::check;

#[test]
fn neither_of_two_overloads_is_better() {
    check(
        "
class Cart {
    void Add(int a, long b) { }
    void Add(long a, int b) { }
    void Test() => Add(1, 1);
//                 ^ CS0121 ambiguous between Cart.Add(int, long), Cart.Add(long, int)
}",
    );
}

#[test]
fn a_private_constructor_is_not_accessible() {
    check(
        "
class Box { Box() { } public Box(int size) { } }
class Cart {
    object Test() => new Box();
//                       ^ CS0122 Box() is not accessible here
}",
    );
}

#[test]
fn only_a_delegate_can_be_called() {
    check(
        "
class Cart {
    void Test(int count) => count();
//                          ^ CS0149 int is no delegate, and cannot be called
}",
    );
}

#[test]
fn type_arguments_must_be_inferred_and_meet_their_constraints() {
    check(
        "
class Cart {
    void Close<T>(T it) where T : System.IDisposable { }
    void Create<T>() { }
    void First() => Close(this);
//                  ^ CS0311 as T, Cart must derive from IDisposable or implement it
    void Second() => Create();
//                   ^ CS0411 the type arguments of Cart.Create<T>() cannot be inferred
}",
    );
}

#[test]
fn a_local_function_takes_only_its_own_type_arguments() {
    check(
        "
class Cart {
    void Test() {
        void Plain() { }
        void Generic<T>() { }
        Plain<int>();
//      ^ CS0308 Plain takes no type arguments
        Generic<int, int>();
//      ^ CS0305 Generic takes another number of type arguments
    }
}",
    );
}

#[test]
fn the_argument_count_has_a_code_for_each_sort_of_callee() {
    check(
        "
class Cart {
    void Add(int count) { }
    void Method() => Add(1, 2);
//                   ^ CS1501 wrong number of arguments for Cart.Add(int)
    object Constructor() => new Cart(1);
//                              ^ CS1729 wrong number of arguments for Cart()
    void Delegate(System.Action run) => run(1);
//                                      ^ CS1593 wrong number of arguments for Action.Invoke()
}",
    );
}

#[test]
fn a_missing_argument_is_named_only_if_one_overload_lacks_it() {
    check(
        "
class Cart {
    void Add(int count) { }
    void Put(int count) { }
    void Put(string name) { }
    void One() => Add();
//                ^ CS7036 no argument for count of Cart.Add(int)
    void Two() => Put();
//                ^ CS1501 wrong number of arguments for Cart.Put(int), Cart.Put(string)
}",
    );
}

#[test]
fn an_argument_must_fit_its_parameter() {
    check(
        r#"
class Cart {
    void Add(int count) { }
    void Swap(ref int count) { }
    void Typed() => Add("one");
//                      ^ CS1503 string does not convert to int, for count of Cart.Add(int)
    void Untyped() => Add(null);
//                        ^ CS1503 the value does not convert to int, for count of Cart.Add(int)
    void Needless(int n) => Add(ref n);
//                                  ^ CS1615 count of Cart.Add(int) is not passed with `ref`
    void Lacking(int n) => Swap(n);
//                              ^ CS1620 count of Cart.Swap(ref int) must be passed with `ref`
    void Named() => Add(amount: 1);
//                      ^ CS1739 Cart.Add(int) has no parameter amount
}"#,
    );
}

#[test]
fn a_lambda_must_fit_its_parameter() {
    check(
        r#"
class Cart {
    void Add(int count) { }
    void Sum(System.Func<int> next) { }
    void Count() => Sum(n => 1);
//                        ^ CS1593 Func<int> takes another number of parameters
    void Plain() => Add(() => 1);
//                         ^ CS1660 a lambda does not convert to int
    void Result() => Sum(() => "one");
//                             ^ CS0029 string does not convert to int
//                             ^ CS1662 the lambda does not return what Func<int> does
}"#,
    );
}

#[test]
fn the_nearest_overload_speaks_for_the_call() {
    check(
        r#"
class Cart {
    void Add() { }
    void Add(int count) { }
    void Test() => Add("one");
//                     ^ CS1503 string does not convert to int, for count of Cart.Add(int)
}"#,
    );
}

#[test]
fn a_lambda_without_a_return_fits_a_result_only_if_it_cannot_end() {
    check(
        r#"
class Cart {
    void Sum(System.Func<bool, int> next) { }
    void Run(System.Exception e) {
        Sum(x => { switch (x) { case true: throw e; case false: throw e; } });
        Sum(x => { while (true) { if (false) break; } });
//                                           ^ warning CS0162 this code can never run
        Sum(x => { switch (x) { case true: throw e; } });
//            ^ CS1643 the lambda can reach its end without returning a value, which Func<bool, int> needs
    }
}"#,
    );
}
