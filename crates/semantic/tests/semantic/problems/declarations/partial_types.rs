//! Types that are declared more than once.

use super::check;

#[test]
fn a_type_is_declared_once_unless_all_its_parts_are_partial() {
    check(
        "
class Cart { int count; }
class Cart { int count; }
//    ^ CS0101 the namespace already has a type Cart
class Outer { class Inner { } class Inner { } }
//                                  ^ CS0102 Outer already has a member Inner
partial class Box { }
class Box { }
//    ^ CS0260 another declaration of Box is partial, and this one is not
partial class Crate { }
public partial class Crate { }
namespace Stock { }
class Stock { }
//    ^ CS0101 the namespace already has a namespace Stock",
    );
}

#[test]
fn the_parts_of_a_type_agree() {
    check(
        "
partial class Cart { }
partial struct Cart { }
//             ^ CS0261 another part of Cart is a different kind of type
public partial class Box { }
//                   ^ CS0262 the parts of Box have different accessibility modifiers
internal partial class Box { }
partial class Crate<T> { }
//            ^ CS0264 the parts of Crate name their type parameters differently
partial class Crate<U> { }
partial interface ISource<out T> { }
//                ^ CS1067 the parts of ISource differ in the `in` and `out` of their type parameters
partial interface ISource<T> { }",
    );
}
