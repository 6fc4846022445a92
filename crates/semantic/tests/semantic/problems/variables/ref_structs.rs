//! Places where a ref struct or `scoped` cannot stand.

use super::check;

#[test]
fn a_ref_struct_never_reaches_the_heap() {
    check(
        "
using System;
ref struct View { public Span<int> Counts { get; set; } }
class Cart {
    Span<int> Stored { get; set; }
//  ^ CS8345 only an instance of a ref struct can store Span<int>, which is one too
    Span<int> Computed => [];
    object Rows() => new Span<int>[1];
//                       ^ CS0611 an array cannot hold Span<int>, which is a ref struct
    Type Boxed(View view) => view.GetType();
//                           ^ CS0029 View does not convert to object
    void Plain(scoped int count) { }
//             ^ CS9048 `scoped` needs a reference or a ref struct, and int is neither
}",
    );
}
