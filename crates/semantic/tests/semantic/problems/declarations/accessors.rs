//! The accessors of properties.

use super::check;

#[test]
fn a_property_has_one_getter_and_one_setter_at_most() {
    check(
        "
class Cart {
    int None { }
//      ^ CS0548 Cart.None needs a `get`, a `set` or an `init`
    int Twice { get; set; init; }
//                        ^ CS1007 Cart.Twice already has such an accessor
    int Mixed { get; add { } }
//                   ^ CS1014 Cart.Mixed is no event, so it takes only `get`, `set` and `init`
    static int Shared { get; init; }
//                           ^ CS8856 Cart.Shared is static, so it cannot have an `init`; write `set`
    int this[int at] { get; }
//                     ^ CS0501 Cart.this[int] needs a body, since it is not abstract, extern or partial
    ref int Written { set { } }
//          ^ CS8146 Cart.Written returns by reference, so it needs a `get`
    ref int Both { get => throw null; set { } }
//                                    ^ CS8147 Cart.Both returns by reference, so it cannot have a setter
}",
    );
}

#[test]
fn one_accessor_may_be_narrower_than_its_property() {
    check(
        "
abstract class Cart {
    int Same { get; private set; }
//                          ^ CS0273 an accessor's accessibility must be narrower than that of Cart.Same
    internal int Beside { get; protected set; }
//                                       ^ CS0273 an accessor's accessibility must be narrower than that of Cart.Beside
    public int Both { internal get; private set; }
//             ^ CS0274 only one accessor of Cart.Both may have an accessibility
    public int Lone { private get => 0; }
//             ^ CS0276 Cart.Lone has one accessor, so the accessibility goes on the property
    public abstract int Hidden { get; private set; }
//                                            ^ CS0442 Cart.Hidden is abstract, so its accessors cannot be private
    protected internal virtual int Fine { get; protected set; }
}
abstract class Gift : Cart { protected internal override int Fine { protected set { } } }",
    );
}

#[test]
fn one_accessor_of_a_struct_may_be_readonly() {
    check(
        "
struct Price {
    int Stored { get; readonly set; }
//                             ^ CS8658 the automatic `set` of Price.Stored writes a field, so it cannot be `readonly`
    readonly int Twice { readonly get => 0; set { } }
//                                ^ CS8660 Price.Twice is `readonly` itself; remove that from its accessor
    int Both { readonly get => 0; readonly set { } }
//      ^ CS8661 both accessors of Price.Both are `readonly`; put that on the property
    int Lone { readonly get => 0; }
//      ^ CS8664 Price.Lone has one accessor, so `readonly` goes on the property
    int Once { get; readonly init; }
//                           ^ CS8903 the `init` of Price.Once cannot be `readonly`
    int Fine { readonly get; set; }
}",
    );
}
