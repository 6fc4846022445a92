//! The names of type parameters.

use super::check;

#[test]
fn a_type_parameter_has_a_name_of_its_own() {
    check(
        "
class Pair<T, T> { }
//            ^ CS0692 another type parameter is named T
class Box<Box> { }
//        ^ CS0694 the type parameter Box has the name of its type
class Crate<T> {
    class Part<T> { }
//             ^ warning CS0693 T hides the type parameter of a type around it; rename or remove it
    void Put<T>() { }
//           ^ warning CS0693 T hides the type parameter of a type around it; rename or remove it
    void Take<U>(int U) { }
//                   ^ CS0412 the parameter U has the name of a type parameter
    void Wrap<U>() { void Fold<U>() { } Fold<int>(); }
//                             ^ warning CS8387 U hides the type parameter of a method around it; rename or remove it
    void Fine<Fine>() { }
}",
    );
}
