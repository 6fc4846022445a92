//! The constraints of a type parameter, taken together.

use super::check;

#[test]
fn constraints_can_all_be_met() {
    check(
        "
class Box { }
class Crate : Box { }
class A<T, U> where T : U where U : T { }
//      ^ CS0454 the constraints of T lead back to it
class B<T, U> where T : Box, U where U : System.Exception { }
//      ^ CS0455 T cannot derive from both Box and Exception
class C<T, U> where T : U where U : struct { }
//      ^ CS0456 U is a struct, so it cannot be a constraint
class D<T, U> where T : U where U : unmanaged { }
//      ^ CS8379 U is unmanaged, so it cannot be a constraint
class E<T, U> where T : Crate, U where U : Box { }",
    );
}

#[test]
fn declarations_agree_on_constraints() {
    check(
        "
partial class Box<T> where T : class { }
//            ^ CS0265 the parts of the type constrain T differently
partial class Box<T> where T : struct { }
partial class Crate<T> where T : class { }
partial class Crate<T> { }
class Shelf { public virtual void Put<A, B, C>() where C : class { } }
class Row : Shelf {
    public override void Put<A, B, C>() where A : class where B : struct where C : default { }
//                           ^ CS8665 the A that Row.Put<A, B, C>() inherits is no reference type
//                              ^ CS8666 the B that Row.Put<A, B, C>() inherits is no value type
//                                 ^ CS8822 the C that Row.Put<A, B, C>() inherits is a reference type or a value type
}",
    );
}
