//! `as`, `typeof` and methods that become objects.

use super::check;

#[test]
fn as_needs_a_related_type_that_can_be_null() {
    check(
        "
class Cart {
    object Unrelated(string text) => text as Cart;
//                                   ^ CS0039 no string can be Cart
    object Plain(object item) => item as int;
//                               ^ CS0077 `as` needs a type that can be null, and int cannot; use `is` or a cast
    object Open<T>(object item) => item as T;
//                                 ^ CS0413 `as` needs a type that can be null; constrain T to `class`, or use `is`
    object Wider(int count) => count as long?;
//                             ^ warning CS0458 this long? is always null
    object Boxed(object item) => item as int?;
    object Dynamic() => typeof(dynamic);
//                      ^ CS1962 `typeof` does not take `dynamic`; write `object`
}",
    );
}

#[test]
fn a_method_becomes_an_object_only_by_a_cast() {
    check(
        "
class Cart {
    int Count() => 0;
    object Forgotten() => Count;
//                        ^ warning CS8974 Count becomes a delegate here, and is not called; add `()` or a cast
    object Meant() => (object)Count;
    System.Delegate Plain() => Count;
}",
    );
}
