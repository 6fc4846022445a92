//! Modifiers that exclude each other, or do not suit their type.

use super::check;

#[test]
fn virtual_members_must_be_overridable() {
    check(
        "
abstract class Shape {
    virtual void Draw() { }
//               ^ CS0621 Shape.Draw() is private, so it cannot be virtual, abstract or an override; give it an accessibility
    public virtual override string ToString() => null;
//                                 ^ CS0113 Shape.ToString() is an override, so it cannot also be `new` or `virtual`
    public sealed void Move() { }
//                     ^ CS0238 Shape.Move() overrides nothing, so it cannot be `sealed`
    public abstract extern void Spin();
//                              ^ CS0180 Shape.Spin() cannot be both `abstract` and `extern`
    public abstract sealed override int GetHashCode();
//                                      ^ CS0502 Shape.GetHashCode() cannot be both `abstract` and `sealed`
    public abstract virtual void Grow();
//                               ^ CS0503 Shape.Grow() is abstract, which makes it virtual; remove `virtual`
    public abstract async void Save();
//                             ^ CS1994 Shape.Save() has no body, so it cannot be `async`
    public abstract int Area { get; }
}
class Plain { public abstract void Draw(); }
//                                 ^ CS0513 Plain.Draw() is abstract, so Plain must be abstract too
sealed class Last { public virtual int Area => 0; }
//                                             ^ CS0549 Last is sealed, so Last.Area cannot be `virtual`
struct Point { public virtual void Draw() { } }
//                                 ^ CS0106 `virtual` is not valid here; remove it
interface IShape { sealed void Draw() { } static abstract void Make(); private void Help() { } }",
    );
}

#[test]
fn protected_needs_a_class_to_derive_from() {
    check(
        "
struct Point { protected int x; }
//                           ^ CS0666 nothing derives from the struct Point, so its members cannot be protected
sealed class Last { protected class Part { } }
//                                  ^ warning CS0628 nothing derives from the sealed Last, so `protected` has no use; write `private`
static class Prices { protected static void Round() { } }
//                                          ^ CS1057 Prices.Round() is in a static class, so it cannot be protected
class Open { protected virtual void Draw() { } }
sealed class Closed : Open { protected override void Draw() { } }",
    );
}

#[test]
fn static_classes_and_readonly_structs_restrict_their_members() {
    check(
        "
static class Prices {
    int count;
//      ^ CS0708 Prices.count is in a static class; add `static` to it
    Prices() { }
//  ^ CS0710 Prices is static, so it cannot have an instance constructor
    int this[int at] => 0;
//      ^ CS0720 Prices is static, so it cannot have an indexer
    const int Limit = 1;
    static Prices() { }
}
readonly struct Price { int cents; readonly int whole; static int made; }
//                          ^ CS8340 Price.cents is in a readonly struct; add `readonly` to it
struct Point {
    static readonly void Reset() { }
//                       ^ CS8657 Point.Reset() is static, so it cannot be `readonly`
    readonly event System.Action Moved;
//                               ^ CS8662 Point.Moved has no accessors, so it cannot be `readonly`
    readonly volatile int x;
//                        ^ CS0678 Point.x cannot be both `volatile` and `readonly`
}",
    );
}
