//! Jumps that have nowhere to go.

use super::check;

#[test]
fn goto_needs_its_label() {
    check(
        "
class Cart {
    void Lost() { goto done; }
//                     ^ CS0159 there is no such label
    void Found() { goto done; done: return; }
}",
    );
}
