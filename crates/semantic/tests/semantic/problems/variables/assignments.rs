//! Assignments to what cannot be written, and arguments that cannot be passed.

use super::check;

#[test]
fn a_read_only_field_is_written_only_by_its_constructors() {
    check(
        "
class Cart {
    const int Limit = 1;
    readonly int count;
    static readonly int shared;
    static void Reset(ref int value) { }
    Cart(Cart other) {
        count = 1;
        other.count = 1;
//      ^ CS0191 Cart.count is read-only
        System.Action later = () => count++;
//                                  ^ CS0191 Cart.count is read-only
        Reset(ref shared);
//                ^ CS0199 Cart.shared is read-only, and cannot be passed by `ref` or `out`
    }
    void Constant() { Limit = 2; }
//                    ^ CS0131 Cart.Limit is a constant
    void Instance() { Reset(ref count); }
//                              ^ CS0192 Cart.count is read-only, and cannot be passed by `ref` or `out`
    void Static() { shared = 2; }
//                  ^ CS0198 Cart.shared is read-only
}",
    );
}

#[test]
fn a_property_needs_an_accessible_setter() {
    check(
        "
class Box {
    public int Size { get; private set; }
    public int Width { get; protected set; }
    public virtual int Depth { get; set; }
}
class Crate : Box {
    public override int Depth => 1;
    int Count { get; }
    Crate(Box other) { Count = Width = 1; other.Width = 1; }
//                                        ^ CS1540 the setter of Box.Width is protected, and cannot be used through Box here
    void Absent(string text) { text.Length++; }
//                             ^ CS0200 string.Length is read-only
    void Hidden(Box box) { box.Size = 1; }
//                         ^ CS0272 the setter of Box.Size is not accessible here
    void Inherited(Crate crate) { crate.Depth = 1; }
}",
    );
}

#[test]
fn an_init_accessor_is_called_only_while_the_object_is_made() {
    check(
        "
record Order(int Id) {
    public Order Parent { get; init; }
    Order() : this(0) { Id = 1; }
    Order Copy() => this with { Id = 2, Parent = new(1) { Id = 3 } };
    Order Nested() => new(1) { Parent = { Id = 3 } };
//                                        ^ CS8852 Order.Id is init-only; set it in an initializer, or make a copy by `with`
    void Change() => Id = 4;
//                   ^ CS8852 Order.Id is init-only; set it in an initializer, or make a copy by `with`
}",
    );
}

#[test]
fn a_part_of_a_struct_is_written_with_the_whole() {
    check(
        "
using System.Collections.Generic;
struct Point { public int X; public int Y { get; set; } }
class Shape {
    readonly Point origin;
    Point Corner { get; set; }
    void Test(List<Point> points, Point[] array, in Point fixedPoint, object boxed) {
        origin.Y = 1;
//      ^ CS1648 Shape.origin is read-only, and so are its members
        Corner.X = 1;
//      ^ CS1612 Shape.Corner gives a copy of the struct; change a local, and assign that back
        points[0].X++;
//      ^ CS1612 List<T>.this[int] gives a copy of the struct; change a local, and assign that back
        array[0].X = 1;
        fixedPoint.X = 1;
//      ^ CS8332 fixedPoint is a read-only reference, and so are its members
        ((Point)boxed).X = 1;
//      ^ CS0445 unboxing gives a copy, which cannot be changed
        foreach (var point in array) point.X = 1;
//                                   ^ CS1654 point is a `foreach` variable, so its members are read-only
    }
}",
    );
}

#[test]
fn only_a_variable_is_written_or_passed() {
    check(
        "
using System.Linq;
class Cart {
    int Total { get; set; }
    int Count() => 0;
    void Reset(ref int value) { }
    void Test(int[] counts, System.IDisposable file) {
        Count() = 1;
//      ^ CS0131 only a variable, a property or an indexer can be assigned to
        Count()++;
//      ^ CS1059 only a variable, a property or an indexer can be stepped
        Reset(ref Total);
//                ^ CS0206 Cart.Total is no variable; pass a local, and assign that afterwards
        Reset(ref 1);
//                ^ CS1510 only a variable that can be written is passed by `ref` or `out`
        this = null;
//      ^ CS1604 `this` is read-only here
        (Total, 1) = (1, 2);
//              ^ CS0131 only a variable, a property or an indexer can be assigned to
        using (var held = file) held = null;
//                              ^ CS1656 held is a `using` variable, and cannot be assigned to
        _ = from count in counts select count = 1;
//                                      ^ CS1947 count is a range variable, and cannot be assigned to
        new { Total }.Total = 1;
//      ^ CS0200 Total is read-only; make a copy by `with`
        _ = new { Total } with { Total = 1 };
    }
}",
    );
}

#[test]
fn read_only_parameters_want_their_keywords() {
    check(
        "
class Cart {
    readonly int limit = 1;
    int Total => 0;
    void Show(in int value) { }
    void Peek(ref readonly int value) { }
    void Test(int count) {
        Show(in limit);
        Show(in Total);
//              ^ CS8156 the value is no variable, and so cannot be passed or returned by reference
        Show(ref count);
//               ^ warning CS9191 value is an `in` parameter; write `in` for `ref`
        Peek(count);
//           ^ warning CS9192 value is `ref readonly`; pass it with `ref` or `in`
        Peek(limit);
//           ^ warning CS9195 value is `ref readonly`; pass it with `in`
        Peek(1);
//           ^ warning CS9193 value is `ref readonly`; pass a variable
    }
}",
    );
}

#[test]
fn a_read_only_member_does_not_change_its_struct() {
    check(
        "
struct Counter {
    int count;
    int Start { get; set; }
    int Next() => count++;
    readonly int Peek() => Start + Next();
//                                 ^ warning CS8656 Counter.Next() is not `readonly`, so it is called on a copy of `this`
    readonly void Reset() => count = 0;
//                           ^ CS1604 `this` is read-only here
}
readonly struct Size(int width) {
    void Reset() => width = 0;
//                  ^ CS9114 width is read-only, since the struct is
}",
    );
}
