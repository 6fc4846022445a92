//! Values that do not convert.

use super::check;

#[test]
fn a_value_must_convert_to_its_target() {
    check(
        r#"
class Cart {
    int Implicit() => "one";
//                    ^ CS0029 string does not convert to int
    int Explicit() => (int)"one";
//                    ^ CS0030 string does not convert to int
    int Null() => null;
//                ^ CS0037 int cannot be null
    int Narrowed(long big) => big;
//                            ^ CS0266 long converts to int only with a cast
    long Widened(int small) => small;
}"#,
    );
}

#[test]
fn a_function_converts_only_to_a_delegate_that_it_fits() {
    check(
        "
class Cart {
    void Add(int count) { }
    System.Action Unfit() => Add;
//                           ^ CS0123 no overload of Add fits Action
    int Method() => Add;
//                  ^ CS0428 Add is a method, and does not convert to int; call it
    int Lambda() => () => 1;
//                     ^ CS1660 a lambda does not convert to int
    System.Action<int> Fit() => Add;
}",
    );
}

#[test]
fn types_that_read_alike_get_their_namespaces() {
    check(
        "
namespace Old { class Item { } }
namespace New { class Item { } }
class Cart {
    New.Item Test(Old.Item item) => item;
//                                  ^ CS0029 Old.Item does not convert to New.Item
}",
    );
}
