//! Simple names and type names.

use super::check;

#[test]
fn a_name_must_mean_something() {
    check(
        "
class Cart {
    Missing field;
//  ^ CS0246 no type or namespace named Missing is in scope
    int Value() => missing;
//                 ^ CS0103 nothing named missing is in scope
    int Qualified() => Missing.Count;
//                     ^ CS0103 nothing named Missing is in scope
}",
    );
}

#[test]
fn a_qualified_name_must_be_in_what_precedes_it() {
    check(
        "
class Cart {
    System.Missing first;
//         ^ CS0234 namespace System has no Missing
    global::Missing second;
//          ^ CS0400 no type or namespace named Missing is in the global namespace
    Cart.Missing third;
//       ^ CS0426 Cart has no nested type Missing
    object Value() => System.Missing.Count;
//                           ^ CS0234 namespace System has no Missing
}",
    );
}

#[test]
fn two_usings_can_make_a_name_ambiguous() {
    check(
        "
using System.Threading;
using System.Timers;
class Cart {
    Timer timer;
//  ^ CS0104 Timer is ambiguous between imported namespaces
}",
    );
}

#[test]
fn a_type_is_no_value() {
    check(
        "
class Cart {
    int Count() => Cart;
//                 ^ CS0119 Cart is a type, not a value
    string Name() => nameof(Cart);
}",
    );
}

#[test]
fn a_private_member_of_a_base_is_not_accessible() {
    check(
        "
class Box { int secret; }
class Cart : Box {
    int Count() => secret;
//                 ^ CS0122 secret is not accessible here
}",
    );
}

#[test]
fn a_private_nested_type_is_named_with_its_outer_type() {
    check(
        "
class Box { class Lid { } }
class Cart {
    Box.Lid lid;
//      ^ CS0122 Box.Lid is not accessible here
}",
    );
}

#[test]
fn type_arguments_must_match_the_arity() {
    check(
        "
using System;
using System.Collections.Generic;
class Cart {
    List<int, int> pairs;
//  ^ CS0305 List takes another number of type arguments
    String<int> text;
//  ^ CS0308 String takes no type arguments
    void Plain() { }
    void Generic<T>() { }
    void First() => Plain<int>();
//                  ^ CS0308 Plain takes no type arguments
    void Second() => this.Generic<int, int>();
//                        ^ CS0305 Generic takes another number of type arguments
}",
    );
}

#[test]
fn a_property_cannot_be_called() {
    check(
        "
class Cart {
    int Total => 0;
    int First() => Total();
//                 ^ CS1955 Total is not a method
    int Second(string text) => text.Length();
//                                  ^ CS1955 Length is not a method
}",
    );
}

#[test]
fn a_base_from_a_missing_package_may_declare_any_name() {
    check(
        "
//@ incomplete
class Cart : Absent {
//           ^ CS0246 no type or namespace named Absent is in scope
    int Total() => inherited + this.Inherited();
}",
    );
}

#[test]
fn a_base_that_is_not_found_hands_nothing_down() {
    check(
        "
class Logger { }
class Cart : Missing {
//           ^ CS0246 no type or namespace named Missing is in scope
    int Total() => inherited + this.Inherited();
//                 ^ CS0103 nothing named inherited is in scope, as long as the base Missing is in error
//                                  ^ CS1061 Cart has no member Inherited, as long as its base Missing is in error
    object Log() => Logger;
//                  ^ CS0119 Logger is a type, not a value, as long as the base Missing is in error
    public Line First;
//         ^ CS0246 no type named Line is in scope, as long as the base Missing is in error
}
interface IPriced : IAbsent { }
//                  ^ CS0246 no type or namespace named IAbsent is in scope",
    );
}

#[test]
fn a_namespace_an_alias_and_var_have_their_own_places() {
    check(
        "
class Cart {
    public System Typed;
//         ^ CS0118 System is a namespace here, not a type
    public Old::Cart Aliased;
//         ^ CS0432 no alias named Old is in scope
    public var Count = 1;
//         ^ CS0825 `var` can only declare a local variable; write the type
    object Value() => System;
//                    ^ CS0118 System is a namespace here, not a value
    object Called() => Cart();
//                     ^ CS1955 Cart is not a method
    int Generic(string text) => text.Length<int>;
//                                   ^ CS0307 Length is no declared type or method, and takes no type arguments
}",
    );
}
