//! Features that need a type, or a runtime, that the target framework lacks.

use super::check;

#[test]
fn net_standard_lacks_what_newer_members_need() {
    check(
        "
//@ netstandard
//@ incomplete
class Cart {
    int Size { get; init; }
//                  ^ CS0518 `init` needs the type IsExternalInit, which the framework lacks; declare it, or add a polyfill
}
record Order(int Id);
//               ^ CS0518 a positional record needs the type IsExternalInit, which the framework lacks; declare it, or add a polyfill
record struct Point(int X);
interface IPriced { int Price() => 0; }
//                      ^ CS8701 the target framework allows no implementation in an interface",
    );
}

#[test]
fn a_project_may_declare_the_type_itself() {
    check(
        "
//@ netstandard
//@ incomplete
record Order(int Id);
namespace System.Runtime.CompilerServices { static class IsExternalInit { } }",
    );
}

#[test]
fn a_current_framework_lacks_nothing() {
    check(
        "
interface IPriced { int Price() => 0; static abstract int Zero(); }
class Cart { public required int Size { get; init; } }",
    );
}
