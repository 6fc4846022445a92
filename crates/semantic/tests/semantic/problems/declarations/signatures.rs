//! Types that no member can have.

use super::check;

#[test]
fn nothing_is_of_a_static_class_or_void() {
    check(
        "
using System;
class Cart {
    Math math;
//       ^ CS0723 Math is static, so no variable can be of that type
    Math[] all;
//  ^ CS0719 Math is static, so there are no arrays of it
    Math Make() => null;
//       ^ CS0722 Math is static, so nothing can return it
    void count;
//  ^ CS0670 the field Cart.count cannot be void
    void Size { get; }
//       ^ CS0547 the property Cart.Size cannot be void
    void this[int at] { get { } }
//       ^ CS0620 the indexer Cart.this[int] cannot be void
    Type Kind => typeof(Math);
}
interface IMaker { Math Make(); }
//                      ^ warning CS8898 Math is static, so no implementation can return it",
    );
}
