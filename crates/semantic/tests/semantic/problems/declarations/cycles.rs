//! Declarations that depend on themselves.

use super::check;

#[test]
fn a_struct_cannot_contain_itself() {
    check(
        "
struct Link { Link? next; }
//                  ^ CS0523 Link.next makes the struct Link contain itself
struct Box<T> { T item; }
struct Nested { Box<Nested> Inner { get; } }
//                          ^ CS0523 Nested.Inner makes the struct Nested contain itself
struct Fine { static Fine empty; Fine[] others; Link link; Fine Copy => this; }",
    );
}

#[test]
fn a_constant_cannot_depend_on_itself() {
    check(
        "
class Cart { const int A = B, B = A + 1, C = A; const string Name = nameof(Name); }
//                     ^ CS0110 the value of Cart.A depends on itself
enum Size { Small = Large, Large }
//          ^ CS0110 the value of Size.Small depends on itself",
    );
}
