//! Where unsafe code may stand.

use super::check;

#[test]
fn a_pointer_needs_an_unsafe_context() {
    check(
        "
class Cart {
    unsafe int* First() => null;
    void Take(int* address) { }
//            ^ CS0214 a pointer needs an `unsafe` block or member around it
    void Call() { First(); }
//                ^ CS0214 a pointer needs an `unsafe` block or member around it
    void Block() { unsafe { First(); } }
    int Size() => sizeof(System.Guid) + sizeof(long);
//                ^ CS0233 the size of Guid is no constant, so `sizeof` needs `unsafe`; use Unsafe.SizeOf
}",
    );
}

#[test]
fn the_project_must_allow_unsafe_code() {
    check(
        "
//@ safe
class Cart {
    unsafe void Member() { }
//              ^ CS0227 the project allows no unsafe code; set AllowUnsafeBlocks
    void Block() { unsafe { } }
//                 ^ CS0227 the project allows no unsafe code; set AllowUnsafeBlocks
}",
    );
}
