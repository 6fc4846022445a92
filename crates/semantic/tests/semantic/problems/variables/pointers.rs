//! Operations on pointers, and `fixed`.

use super::check;

#[test]
fn only_what_cannot_move_has_an_address() {
    check(
        "
unsafe class Cart {
    void Test(int count, int[] counts, int* other) {
        _ = &count;
        _ = &counts[0];
//          ^ CS0212 the variable may move; take its address in a `fixed` statement
        _ = &1;
//           ^ CS0211 only a variable has an address
        fixed (int* first = &counts[0], whole = counts) { }
        fixed (int* local = &count) { }
//                          ^ CS0213 the variable cannot move, and needs no `fixed`
        fixed (int* again = other) { }
//                          ^ CS8385 `fixed` cannot pin int*
    }
}",
    );
}

#[test]
fn a_pointer_has_few_operations() {
    check(
        "
unsafe class Cart {
    void Test(int count, void* untyped, int* address, string name) {
        _ = *count;
//          ^ CS0193 `*` and `->` need a pointer, and int is none
        untyped++;
//      ^ CS0242 a void* points to nothing with a size; cast it
        _ = address[1, 2];
//          ^ CS0196 a pointer takes one index
        _ = address[1] + *address;
        _ = &name;
//          ^ warning CS8500 string is or has a reference, which a pointer does not keep alive
    }
}
unsafe struct Packet {
    public fixed byte Empty[0];
//                          ^ CS1665 a fixed-size buffer needs a length above zero
    public fixed decimal Prices[2];
//               ^ CS1663 a fixed-size buffer holds only numbers, `char` or `bool`, and not decimal
}",
    );
}
