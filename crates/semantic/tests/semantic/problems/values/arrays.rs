//! The sizes and initializers of arrays, and alignments.

use super::check;

#[test]
fn an_initializer_has_the_shape_of_its_array() {
    check(
        "
class Cart {
    object Short() => new int[2] { 1 };
//                               ^ CS0847 the length must be 2, and is 1
    object Open(int size) => new int[size] { 1 };
//                                   ^ CS0150 with an initializer, the size must be a constant
    object Ragged() => new int[,] { { 1, 2 }, { 3 } };
//                                            ^ CS0847 the length must be 2, and is 1
    object Flat() => new int[,] { 1 };
//                                ^ CS0846 a row in braces is expected
    object Jagged() => new int[][] { { 1 } };
//                                   ^ CS0623 the array has no dimension for these braces; write `new[] { ... }`
    object Square() => new int[2, 2] { { 1, 2 }, { 3, 4 } };
    public System.Collections.Generic.List<int> Counts = { 1 };
//                                                       ^ CS0622 bare braces fill only an array, not List<int>; write `new() { ... }`
}",
    );
}

#[test]
fn sizes_and_alignments_have_limits() {
    check(
        r#"
class Cart {
    object Negative() => new int[-1];
//                               ^ CS0248 the size is negative
    int Last(int[] counts) => counts[-1];
//                                   ^ warning CS0251 the index is negative; `^1` is the last element
    string Padded(int width) => $"{width,width} {width,-8} {width,40000}";
//                                       ^ CS0150 the alignment must be a constant
//                                                                ^ warning CS8094 the alignment is so wide that it may make a very long string
}"#,
    );
}
