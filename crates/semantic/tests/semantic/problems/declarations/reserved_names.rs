//! Names that a member cannot have.

use super::check;

#[test]
fn all_indexers_of_a_type_have_one_name() {
    check(
        r#"
using System.Runtime.CompilerServices;
class Text { [IndexerName("Chars")] int this[int at] => 0; int this[long at] => 0; int Item(int at) => 0; }
//                                                             ^ CS0102 Text already has a member Item
//                                                             ^ CS0668 Text.this[long] must have the same IndexerName as Text.this[int]
class Fine { const string Name = "Chars"; [IndexerName(Name)] int this[int at] => 0; int Item; }"#,
    );
}

#[test]
fn types_type_parameters_and_accessors_keep_their_names() {
    check(
        "
class Cart<T> {
    int Cart;
//      ^ CS0542 a member of Cart cannot have that name too
    int T;
//      ^ CS0102 Cart<T> already has a member T
    class Line { }
    int Line;
//      ^ CS0102 Cart<T> already has a member Line
    int Count => 0;
//               ^ CS0082 an accessor of Cart<T>.Count has the signature of Cart<T>.get_Count()
    int get_Count() => 0;
    int get_Count(int scale) => 0;
}
interface IPriced { int IPriced { get; } }
enum Size { Size }",
    );
}
