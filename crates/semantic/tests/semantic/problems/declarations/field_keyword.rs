//! What `field` means in an accessor.

use super::check;

#[test]
fn the_keyword_hides_what_has_its_name() {
    check(
        "
class Cart {
    int field;
    int Count => field;
//               ^ warning CS9258 `field` here is the property's own field; for the member of that name, write `this.field` or `@field`
    int Size { get { int field = this.field; return @field; } }
//                       ^ CS9273 `field` is a keyword in an accessor; rename the variable, or write `@field`
    int Fine => @field;
}",
    );
}
