//! What an attribute may be given.

use super::check;

#[test]
fn arguments_are_constants_types_and_arrays() {
    check(
        r#"
using System;
[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
class Data : Attribute { public Data(params object[] values) { } }
class Price : Attribute { public Price(decimal amount) { } }
class Cart<T> {
    const string Name = "cart";
    [Data(string.Empty)]
//        ^ CS0182 an attribute takes only constants, `typeof` and arrays of those
    [Data(1.5m)]
//        ^ CS0182 an attribute takes only constants, `typeof` and arrays of those
    [Data(new[] { 1, Environment.TickCount })]
//                   ^ CS0182 an attribute takes only constants, `typeof` and arrays of those
    [Data(typeof(T))]
//        ^ CS0416 an attribute cannot name T, which depends on a type parameter
    [Price(1)]
//   ^ CS0181 the constructor's amount is a decimal, which no attribute can be given
    [Data($"{Name}s", null, DayOfWeek.Monday, typeof(Cart<>), new int[0], new[] { 'a' }, -1L)]
    void Run() { }
}"#,
    );
}

#[test]
fn a_named_value_sets_a_public_member_once() {
    check(
        r#"
using System;
[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
class Route : Attribute {
    public Route(string path = "") { }
    public int Order { get; init; }
    public int Depth { get; private set; }
    public static int Shared { get; set; }
    public decimal Cost { get; set; }
}
class Cart {
    [Route(Order = 1, Order = 2)]
//                    ^ CS0643 Order has a value already
    [Route(Depth = 1)]
//         ^ CS0617 Route.Depth is no public instance field or property that can be read and set
    [Route(Shared = 1)]
//         ^ CS0617 Route.Shared is no public instance field or property that can be read and set
    [Route(Cost = 1)]
//         ^ CS0655 Route.Cost is a decimal, which no attribute can be given
    [Route(Missing = 1)]
//         ^ CS0246 Route has no field or property Missing
    [Route(Order = 1, "carts")]
//                    ^ CS1016 the constructor's arguments must come before the named values
    [Route("carts", Order = 1)]
    void Run() { }
}"#,
    );
}
