//! Events.

use super::check;

#[test]
fn an_event_has_a_delegate_type_and_both_accessors_or_none() {
    check(
        "
using System;
abstract class Cart {
    event int Counted;
//            ^ CS0066 the type of the event Cart.Counted must be a delegate, and int is none
    event Action Half { add { } }
//               ^ CS0065 Cart.Half needs both `add` and `remove`
    event Action Empty { add; remove { } }
//                          ^ CS0073 this accessor of Cart.Empty needs a body
    event Action Read { get => null; add { } remove { } }
//                      ^ CS1055 Cart.Read is an event, so it takes only `add` and `remove`
    event Action Hidden { private add { } remove { } }
//                        ^ CS1609 the accessors of the event Cart.Hidden take no modifiers
    public abstract event Action Set = null;
//                               ^ CS0074 Cart.Set is abstract, so it cannot have an initializer
    public abstract event Action Listed { add { } remove { } }
//                                      ^ CS8712 Cart.Listed is abstract, so it ends in `;` and has no accessors
    extern event Action Outside = null;
//                      ^ CS8760 Cart.Outside is extern, so it cannot have an initializer
//                      ^ warning CS0626 Outside is extern, and no attribute such as DllImport says where its code is
    public event Action Fine = null;
}
interface ICart { event Action Changed = null; event Action Fine; }
//                             ^ CS0068 ICart.Changed is an instance event of an interface, so it cannot have an initializer
readonly struct Price { event Action Changed; }
//                                   ^ CS8342 Price.Changed is in a readonly struct, so it needs `add` and `remove`
interface IGift : ICart { abstract event Action ICart.Fine; }
interface IBox : ICart { event Action ICart.Fine; }
//                                          ^ CS0071 IBox.ICart.Fine implements an event explicitly, so it needs `add` and `remove`",
    );
}
