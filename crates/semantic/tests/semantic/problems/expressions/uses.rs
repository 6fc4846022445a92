//! Members that are found, and cannot be used as they are.

use super::check;

#[test]
fn a_property_is_read_through_its_getter() {
    check(
        "
class Box { public int Key { set { } } public int Code { private get; set; } }
class Cart {
    int Lacking(Box box) => box.Key;
//                          ^ CS0154 Box.Key has no getter, and cannot be read
    int Hidden(Box box) => box.Code++;
//                         ^ CS0271 the getter of Box.Code is not accessible here
    void Fit(Box box) => (box.Key, box.Code) = (1, 2);
}",
    );
}

#[test]
fn only_its_own_type_raises_an_event() {
    check(
        "
class Box {
    public event System.Action Opened;
    public event System.Action Closed { add { } remove { } }
    void Open() => Opened();
    void Close() => Closed();
//                  ^ CS0079 the event Box.Closed can only be used with += and -=
}
class Cart {
    void Raise(Box box) => box.Opened();
//                             ^ CS0070 outside its type, the event Box.Opened can only be used with += and -=
    void Listen(Box box) => box.Opened += () => { };
}",
    );
}

#[test]
fn a_name_that_is_declared_twice_is_ambiguous() {
    check(
        "
class Cart {
    public int Total => 1;
    public int Total => 2;
//             ^ CS0102 Cart already has a member Total
    int Get() => Total;
//               ^ CS0229 ambiguous between Cart.Total, Cart.Total
}",
    );
}

#[test]
fn accessors_operators_and_finalizers_are_not_called_by_name() {
    check(
        "
class Cart {
    public static Cart operator +(Cart first, Cart second) => first;
    int Accessor(string text) => text.get_Length();
//                                    ^ CS0571 get_Length is an accessor or an operator, and cannot be called by name
    Cart Operator() => Cart.op_Addition(this, this);
//                          ^ CS0571 op_Addition is an accessor or an operator, and cannot be called by name
    void Own() => this.Finalize();
//                ^ CS0245 a finalizer cannot be called; implement IDisposable
    void Inherited() => base.Finalize();
//                      ^ CS0250 the finalizer of the base runs by itself; remove the call
}",
    );
}

#[test]
fn a_protected_member_is_reached_through_the_own_type() {
    check(
        "
class Box { protected int Size => 1; }
class Cart : Box {
    int Other(Box box) => box.Size;
//                            ^ CS1540 Box.Size is protected, and cannot be reached through a Box
    int Own(Cart cart) => cart.Size;
}",
    );
}

#[test]
fn a_dot_needs_a_value_before_it() {
    check(
        "
class Cart {
    void Clear() { }
    object Uncalled() => Clear.ToString();
//                       ^ CS0119 Clear is a method, not a value; call it
    object Empty() => Clear().ToString();
//                           ^ CS0023 there is no value before the dot to have a member ToString
}",
    );
}

#[test]
fn the_members_of_a_hidden_type_are_hidden() {
    check(
        "
private class Box { public int Size => 1; int Twice() => 2 * this.Size; }
//            ^ CS1527 Box is not nested in a type, so it can only be public or internal
class Cart {
    int Get(Box box) => box.Size;
//          ^ CS0122 Box is not accessible here
//                          ^ CS0122 Box.Size is not accessible here, since Box is not
}",
    );
}

#[test]
fn a_property_whose_type_is_not_found_cannot_be_called() {
    check(
        "
class Cart {
    Missing Next => null;
//  ^ CS0246 no type or namespace named Missing is in scope
    int Get() => Next(1);
//               ^ CS1955 Cart.Next cannot be called, as long as its type Missing is in error
}",
    );
}
