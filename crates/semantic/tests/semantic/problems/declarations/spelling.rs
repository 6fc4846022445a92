//! What is wrong by its syntax alone.

use super::check;

#[test]
fn constants_have_values_and_void_is_no_type() {
    check(
        "
class Cart {
    const int Limit;
//            ^ CS0145 the constant Limit needs a value
    int[3] sizes;
//     ^ CS0270 the size of an array is no part of its type; give it after `new`
    void Run() { void nothing; _ = typeof(void); }
//               ^ CS1547 `void` is no type here; it only says that a function returns nothing
//                    ^ warning CS0168 the local nothing is never used
    unsafe void* start;
}",
    );
}

#[test]
fn the_elements_of_a_tuple_type_have_their_own_names() {
    check(
        "
class Cart {
    (int Item2, int b) first;
//       ^ CS8125 only element 2 can be named Item2
    (int Rest, int b) second;
//       ^ CS8126 no element of a tuple can be named Rest
    (int a, int a) third;
//              ^ CS8127 the tuple already has an element named a
    (int Item1, int Item2) fine;
}",
    );
}

#[test]
fn a_type_is_not_named_like_a_keyword() {
    check(
        "
class cart { }
//    ^ warning CS8981 cart has only small letters, so it may become a keyword; give it a capital
class record { }
//    ^ warning CS8860 a type named record can be taken for the keyword; rename it
class required { }
//    ^ CS9029 a type or alias cannot be named required
class file { }
//    ^ CS9056 a type or alias cannot be named file
class scoped { }
//    ^ CS9062 a type or alias cannot be named scoped
class extension { }
//    ^ CS9306 a type or alias cannot be named extension
class @basket { }
class v1 { }",
    );
}
