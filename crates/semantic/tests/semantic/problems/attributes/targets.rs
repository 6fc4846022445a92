//! The `return:` and its like before an attribute.

use super::check;

#[test]
fn a_declaration_has_only_some_targets() {
    check(
        "
class Tag : System.Attribute { }
 [method: Tag] class Cart {
//^ warning CS0657 `method:` means nothing here, so its attributes are ignored; write one of type
    [field: Tag] int Count => 0;
//   ^ warning CS0657 `field:` means nothing here, so its attributes are ignored; write one of property
    [field: Tag] int Size { get; set; }
    [result: Tag] [return: Tag] int Total() => 0;
//   ^ warning CS0658 `result:` is no target, so its attributes are ignored; write one of method, return
}
[method: Tag] record Order([property: Tag] [field: Tag] [Tag] int Id);",
    );
}
