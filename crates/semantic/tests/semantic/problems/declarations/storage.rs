//! Fields, automatic properties and required members.

use super::check;

#[test]
fn constants_and_volatile_fields_have_simple_types() {
    check(
        r#"
class Cart {
    const System.Guid Id = default;
//                         ^ CS0133 the value of Id is no constant; remove `const`
//  ^ CS0283 a constant cannot be of type Guid; write `static readonly`
    volatile long total;
//                ^ CS0677 Cart.total cannot be volatile, since long is not read and written in one step
    volatile System.DayOfWeek day;
    const string Name = "cart";
}
interface ICart { int count; static int made; int Size { get; } = 1; }
//                    ^ CS0525 an interface holds no instance data, so ICart.count cannot be or have a field
//                                                ^ CS8053 ICart.Size is an instance property of an interface, so it cannot have an initializer"#,
    );
}

#[test]
fn an_automatic_property_has_a_field() {
    check(
        "
class Cart {
    int Computed { get => 0; } = 1;
//      ^ CS8050 Cart.Computed has no field behind it, so it cannot have an initializer
    int Sink { set; }
//             ^ CS8051 Cart.Sink has an automatic setter, so it needs a `get`
    ref int Slot { get; }
//          ^ CS8145 Cart.Slot has a field behind it, so it cannot return by reference
    int Half { get; set { } }
//                  ^ warning CS9266 this accessor of Cart.Half does not use `field`, although the other does
    int Checked { get; set => field = value; } = 1;
    public virtual int Count { get; set; }
}
class Gift : Cart { public override int Count { get; } }
//                                      ^ CS8080 Gift.Count has a field of its own, so it must override both accessors
readonly struct Price { int Cents { get; set; } int Whole { get; init; } }
//                          ^ CS8341 Price.Cents is in a readonly struct, so it cannot have an automatic `set`; write `init`
struct Point { readonly int X { get; set; } }
//                          ^ CS8659 Point.X has an automatic `set`, so it cannot be `readonly`",
    );
}

#[test]
fn whoever_creates_an_object_can_set_its_required_members() {
    check(
        "
public class Cart {
    public required int Count { get; private set; }
//                      ^ CS9032 Cart.Count is required, so it and its setter must be as accessible as Cart
    public required int Size { get; }
//                      ^ CS9034 Cart.Size is required, so it must be settable
    public required ref int Slot => throw null;
//                          ^ CS9034 Cart.Slot is required, so it must be settable
//                          ^ CS9043 Cart.Slot returns by reference, so it cannot be required
    [System.Obsolete] public required int Old { get; init; }
//                                        ^ warning CS9042 Cart.Old is obsolete, yet whoever creates Cart must set it
    public required int Fine { get; init; }
    class Line { internal required int Price { get; set; } }
}",
    );
}
