//! Explicit implementations and their interfaces.

use super::check;

#[test]
fn the_interface_is_listed_and_has_the_member() {
    check(
        r#"
interface IBox { int Count(); void Put(int[] items); }
class Plain { int IBox.Count() => 0; void Plain.Open() { } }
//                ^ CS0540 Plain does not list IBox; add it to the base list
//                                        ^ CS0538 Plain is no interface, and so has no member to implement explicitly
class Cart : IBox {
//           ^ CS0535 Cart does not implement IBox.Count()
    long IBox.Count() => 0;
//            ^ CS0539 the interface has no such member as Cart.IBox.Count()
    void IBox.Put(params int[] items) { }
//            ^ CS0466 Cart.IBox.Put(int[]) cannot have `params`, since IBox.Put(int[]) has none
}"#,
    );
}

#[test]
fn the_accessors_are_those_of_the_interface() {
    check(
        "
interface IBox { int Size { get; } int Count { get; set; } int Id { get; init; } }
class Cart : IBox {
//           ^ CS0535 Cart does not implement IBox.Count.set
    int IBox.Size { get; set; }
//                       ^ CS0550 IBox.Size has no `set` to implement
    int IBox.Count => 0;
//           ^ CS0551 Cart.IBox.Count lacks the `set` of IBox.Count
    int IBox.Id { get; set; }
//                     ^ CS8855 Cart.IBox.Id must have `init`, as IBox.Id has
}",
    );
}
