//! The halves of partial members.

use super::check;

#[test]
fn one_with_an_accessibility_needs_its_other_half_or_an_attribute() {
    check(
        "
class Made : System.Attribute { }
partial class Cart {
    private partial int Count();
//                      ^ CS8795 Cart.Count() has an accessibility, so a part of Cart must implement it
    public partial int Size { get; }
//                     ^ CS9248 no part of Cart implements the partial Cart.Size
    public partial Cart();
//                 ^ CS9275 no part of Cart implements the partial Cart()
    partial void Changed();
    private partial int Whole();
    private partial int Whole() => 1;
}",
    );
}

#[test]
fn an_implementation_needs_one_definition() {
    check(
        "
partial class Cart {
    partial void Changed() { }
//               ^ CS0759 no part of Cart declares the partial Cart.Changed() without a body
    public partial int Size => 0;
//                     ^ CS9249 no part of Cart declares the partial Cart.Size without a body
    public partial Cart() { }
//                 ^ CS9276 no part of Cart declares the partial Cart() without a body
    partial void Cleared();
    partial void Cleared();
//               ^ CS0111 Cart.Cleared() is declared twice
//               ^ CS0756 the partial Cart.Cleared() is declared twice without a body
    partial void Saved();
    partial void Saved() { }
    partial void Saved() { }
//               ^ CS0757 the partial Cart.Saved() is implemented twice
}
class Whole { partial void Changed(); }
//                         ^ CS0751 Whole.Changed() is partial, so its type must be partial too",
    );
}

#[test]
fn an_optional_method_can_be_removed_with_its_calls() {
    check(
        "
partial class Cart {
    partial int Count();
//              ^ CS8796 the partial Cart.Count() returns a value, so it needs an accessibility modifier
    partial void Read(out int count);
//               ^ CS8797 the partial Cart.Read(out int) has an `out` parameter, so it needs an accessibility modifier
    virtual partial void Changed();
//                       ^ CS8798 with these modifiers, the partial Cart.Changed() needs an accessibility modifier
}",
    );
}

#[test]
fn a_generator_may_implement_what_has_an_attribute() {
    check(
        "
//@ incomplete
class Made : System.Attribute { }
partial class Cart { [Made] private partial int Generated(); }
[Made] partial class Mapper { public partial int Map(); }",
    );
}
