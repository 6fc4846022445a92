//! Members on the wrong receiver, and `this` and `base` where there is none.

use super::check;

#[test]
fn this_and_base_need_a_finished_instance() {
    check(
        "
class Cart {
    public object Self = this;
//                       ^ CS0027 `this` is not available here
    public string Text = base.ToString();
//                       ^ CS1512 `base` is not available here
    Cart(object other) { }
    Cart() : this(this) { }
//                ^ CS0027 `this` is not available here
    static object Own() => this;
//                         ^ CS0026 a static member has no `this`
    static string Name() => base.ToString();
//                          ^ CS1511 a static member has no `base`
    object Parent() => base;
//                     ^ CS0175 `base` is no value; name one of its members
    string Fit() => this.Text + base.ToString();
}",
    );
}

#[test]
fn base_cannot_run_what_is_abstract() {
    check(
        "
abstract class Shape { public abstract int Area(); public virtual int Sides => 0; }
class Square : Shape {
    public override int Area() => base.Area();
//                                ^ CS0205 Shape.Area() is abstract, so `base` has nothing to run
    public override int Sides => base.Sides;
}",
    );
}

#[test]
fn static_members_of_an_interface_go_through_a_type_parameter() {
    check(
        "
interface INumber { static abstract int Zero { get; } static int One => 1; }
class Cart {
    public class Line { public const int Size = 1; }
    int Direct() => INumber.Zero;
//                  ^ CS8926 INumber.Zero is static and virtual, so it can only be used on a type parameter
    int Plain<T>() where T : INumber => T.One;
//                                      ^ CS0704 One cannot be looked up in the type parameter T
    int Fit<T>() where T : INumber => T.Zero + INumber.One;
    int Nested(Cart cart) => cart.Line.Size;
//                                ^ CS0572 Cart.Line is a type: reach it through Cart, not an instance
}",
    );
}
