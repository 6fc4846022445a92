//! What may stand in a base list.

use super::check;

#[test]
fn a_base_class_is_one_that_can_be_derived_from() {
    check(
        "
using System;
class Box { }
record Order;
class Text : string { }
//           ^ CS0509 string is sealed, so nothing can derive from it
class Log : Console { }
//    ^ CS0709 Console is static, so nothing can derive from it
class Color : Enum { }
//            ^ CS0644 only the compiler derives types from Enum
class Holder<T> : T { }
//                ^ CS0689 T is a type parameter, so nothing can derive from it
class Row : int[] { }
//          ^ CS0527 int[] is no interface, and only an interface can be listed here
//          ^ CS1521 int[] is no type to derive from
class Loose : dynamic { }
//            ^ CS1965 nothing can derive from dynamic
static class Tools : Box { }
//                   ^ CS0713 a static class cannot derive from Box
class Plain : Order { }
//            ^ CS8865 only a record can derive from the record Order
record Boxed : Box;
//     ^ CS0115 Boxed.EqualityContract has nothing to override
//     ^ CS0115 Boxed.PrintMembers(StringBuilder) has nothing to override
//     ^ CS8867 Box has no copy constructor for the record to call
//             ^ CS8864 a record can only derive from a record, and Box is none
class Crate : Box(1) { }
//               ^ CS8861 only a type with a parameter list can pass arguments, and only to its base class
record Rush(int Days) : Order();",
    );
}

#[test]
fn interfaces_follow_the_one_base_class() {
    check(
        "
interface IPart { }
interface IBox<T> { }
class Box { }
class Crate { }
class Late : IPart, Box { }
//                  ^ CS1722 the base class Box must come before the interfaces
class Twice : Box, Crate { }
//                 ^ CS1721 a class has one base class, not both Box and Crate
class Repeated : IPart, IPart { }
//                      ^ CS0528 IPart is listed already
struct Point : Box { }
//             ^ CS0527 Box is no interface, and only an interface can be listed here
static class Tools : IPart { }
//                   ^ CS0714 a static class cannot implement IPart
class Loose : IBox<dynamic> { }
//            ^ CS1966 IBox<dynamic> has dynamic in it, and so cannot be listed; write object
class Sound : Box, IPart, IBox<int>, IBox<long> { }",
    );
}

#[test]
fn a_sealed_base_gives_no_members() {
    check(
        "
sealed class Box { public int Size = 1; }
class Cart : Box { int Count() => Size; }
//           ^ CS0509 Box is sealed, so nothing can derive from it
//                                ^ CS0103 nothing named Size is in scope",
    );
}
