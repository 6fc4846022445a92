//! Cycles among bases, parts that disagree, and interfaces that may be one.

use super::check;

#[test]
fn a_type_does_not_depend_on_itself() {
    check(
        "
class Box : Cart { }
//    ^ CS0146 Box cannot derive from Cart, which depends on it
class Cart : Box { }
//    ^ CS0146 Cart cannot derive from Box, which depends on it
class Shelf : Shelf.Row { public class Row { } }
//    ^ CS0146 Shelf cannot derive from Shelf.Row, which depends on it
interface IPart : IPart { }
//        ^ CS0529 IPart cannot extend IPart, which depends on it
class Tree : System.Collections.Generic.List<Tree.Leaf> { public class Leaf : Tree { } }",
    );
}

#[test]
fn the_parts_of_a_class_have_one_base() {
    check(
        "
class Box { }
class Crate { }
partial class Cart : Box { }
//            ^ CS0263 the parts of a class name two base classes, Box and Crate
partial class Cart : Crate { }
partial class Shelf : Box { }
partial class Shelf : Box { }",
    );
}

#[test]
fn two_interfaces_stay_apart_for_all_type_arguments() {
    check(
        "
interface IBox<T> { }
class Pair<A, B> : IBox<A>, IBox<B> { }
//    ^ CS0695 IBox<A> and IBox<B> are one interface for some type arguments
class Nest<T> : IBox<T>, IBox<T[]> { }",
    );
}
