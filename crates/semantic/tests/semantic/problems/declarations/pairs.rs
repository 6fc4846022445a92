//! Members that come in pairs.

use super::check;

#[test]
fn an_operator_needs_its_partner() {
    check(
        "
class Price {
    public static bool operator <(Price a, Price b) => true;
//                              ^ CS0216 Price.operator <(Price, Price) needs an operator > with the same types in Price
    public static Price operator checked +(Price a, Price b) => a;
//                                       ^ CS9025 Price.operator checked +(Price, Price) needs its form without `checked` in Price
    public static bool operator <=(Price a, int b) => true;
    public static bool operator >=(Price a, int b) => true;
}",
    );
}

#[test]
fn equality_needs_equals_and_a_hash_code() {
    check(
        "
class Price {
//    ^ warning CS0660 Price has the operator == or !=, so it should override Equals
//    ^ warning CS0661 Price has the operator == or !=, so it should override GetHashCode
    public static bool operator ==(Price a, Price b) => true;
    public static bool operator !=(Price a, Price b) => true;
}
record Order { public virtual bool Equals(Order other) => true; }
//                                 ^ warning CS8851 Order declares its own Equals, so it should override GetHashCode too
class Fine { public bool Equals(Fine other) => true; public override int GetHashCode() => 0; }",
    );
}

#[test]
fn equals_comes_with_a_hash_code() {
    check(
        "
class Cart { public override bool Equals(object other) => true; }
//    ^ warning CS0659 Cart overrides Equals, so it should override GetHashCode
class Till { public override bool Equals(object other) => true; public override int GetHashCode() => 0; }",
    );
}
