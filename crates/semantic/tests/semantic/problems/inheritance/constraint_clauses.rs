//! `where` clauses as they are written.

use super::check;

#[test]
fn a_clause_names_a_type_parameter_once() {
    check(
        "
class Plain where T : class { }
//          ^ CS0080 the declaration has no type parameters to constrain
class Other<T> where U : class { }
//                   ^ CS0699 the declaration has no type parameter U
class Twice<T> where T : class where T : new() { }
//                                   ^ CS0409 T has a `where` already; list all its constraints there",
    );
}

#[test]
fn constraints_have_an_order() {
    check(
        "
using System;
class Box { }
class A<T> where T : IDisposable, class { }
//                                ^ CS0449 `class` must be the first constraint, and the only one of its sort
class B<T> where T : new(), IDisposable { }
//                   ^ CS0401 `new()` must come after the other constraints
class C<T> where T : struct, new() { }
//                           ^ CS0451 `struct` implies `new()`; remove it
class D<T> where T : unmanaged, new() { }
//                              ^ CS8375 `unmanaged` implies `new()`; remove it
class E<T> where T : IDisposable, IDisposable { }
//                                ^ CS0405 IDisposable is a constraint already
class F<T> where T : IDisposable, Box { }
//                                ^ CS0406 the class Box must come before the other constraints
class G<T> where T : class, Box { }
//                          ^ CS0450 the class Box cannot be a constraint beside `class` or `struct`
class H<T> where T : unmanaged, Box { }
//                              ^ CS8380 the class Box cannot be a constraint beside `unmanaged`
class I<T> where T : default { }
//                   ^ CS8823 only an override or an explicit implementation can have `default` as a constraint
class J<T> where T : allows ref struct, IDisposable { }
//                   ^ CS9242 `allows` must come last
class K<T, U> where T : struct, Enum, IComparable where U : notnull, Box, new() { }",
    );
}

#[test]
fn some_types_are_no_constraints() {
    check(
        "
using System;
class A<T> where T : string { }
//                   ^ CS0701 nothing derives from string, so it cannot be a constraint
class B<T> where T : object { }
//                   ^ CS0702 object is special to the language, and cannot be a constraint
class C<T> where T : int[] { }
//                   ^ CS0706 a constraint is a class, an interface or a type parameter, and int[] is none
class D<T> where T : Console { }
//                   ^ CS0717 Console is static, and cannot be a constraint
class E<T> where T : dynamic { }
//                   ^ CS1967 dynamic cannot be a constraint
class F<T> where T : IComparable<dynamic> { }
//                   ^ CS1968 IComparable<dynamic> has dynamic in it, and cannot be a constraint; write object",
    );
}

#[test]
fn an_override_inherits_its_constraints() {
    check(
        "
class Box { public virtual void Put<T>() where T : class, System.IDisposable { } }
class Cart : Box { public override void Put<T>() where T : System.IDisposable { } }
//                                                         ^ CS0460 the method inherits its constraints; only `class`, `struct` or `default` can be written
class Crate : Box { public override void Put<T>() where T : class { } }",
    );
}
