//! Members that hide inherited ones, with and without `new`.

use super::check;

#[test]
fn hiding_is_said_with_new() {
    check(
        "
class Box {
    public int Size = 1;
    public void Open() { }
    public virtual void Close() { }
    public class Lid { }
    int Secret() => 0;
}
class Cart : Box {
    public void Size() { }
//              ^ warning CS0108 Size hides the one in Box; add `new` if that is meant
    public void Open() { }
//              ^ warning CS0108 Open hides the one in Box; add `new` if that is meant
    public void Open(int width) { }
    public void Close() { }
//              ^ warning CS0114 Cart.Close() hides Box.Close(); add `override`, or `new` if that is meant
    public class Lid { }
//               ^ warning CS0108 Lid hides the one in Box; add `new` if that is meant
    public int Secret() => 0;
    public new void Roll() { }
//                  ^ warning CS0109 Roll hides nothing; remove `new`
}
class Crate : Box { public new int Size = 2; public new void Close() { } }
interface IBox { void Open(); }
interface ICart : IBox { void Open(); string ToString(); }
//                            ^ warning CS0108 Open hides the one in IBox; add `new` if that is meant",
    );
}

#[test]
fn what_is_abstract_or_required_cannot_be_hidden() {
    check(
        "
abstract class Box { public abstract void Open(); public required int Id { get; set; } }
abstract class Cart : Box {
    public new void Open() { }
//                  ^ CS0533 Open hides Box.Open(), which is abstract and could never be overridden
    public new int Id { get; set; }
//                 ^ CS9031 Id hides Box.Id, which is required and could never be set
}",
    );
}
