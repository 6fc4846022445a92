//! `ref` locals, returns and assignments.

use super::check;

#[test]
fn a_reference_is_returned_just_as_it_is_declared() {
    check(
        "
class Cart {
    int count;
    readonly int limit = 1;
    ref int Plain() => count;
//                     ^ CS8150 the function returns a reference; write `ref` before the variable
    int Value() => ref count;
//                     ^ CS8149 the function returns a value; remove `ref`
    ref long Wider() => ref count;
//                          ^ CS8151 a reference to int is none to long
    ref int Writable() => ref limit;
//                            ^ CS8160 Cart.limit is read-only; return it by `ref readonly`
    ref readonly int Viewed() => ref limit;
    ref int Same(in int other) => ref other;
//                                    ^ CS8333 other is a read-only reference; return it by `ref readonly`
    ref int Never() => throw null;
}",
    );
}

#[test]
fn a_ref_local_always_refers_to_a_variable_of_its_type() {
    check(
        "
class Cart {
    void Test(int count, long total, bool on) {
        ref int unset;
//              ^ warning CS0168 the local unset is never used
//              ^ CS8174 a `ref` local must refer to a variable from the start
        ref int copied = count;
//              ^ CS8172 the variable holds a reference; write `ref` before what it refers to
        int plain = ref count;
//          ^ CS8171 the variable holds a value; declare it `ref`, or remove `ref`
        ref long wider = ref count;
//                           ^ CS8173 a reference to int is none to long
        ref int chosen = ref on ? ref count : ref plain;
        count = ref plain;
//      ^ CS8373 only a `ref` variable can be made to refer to another
    }
}",
    );
}
