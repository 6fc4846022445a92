//! The types and default values of parameters.

use super::check;

#[test]
fn a_parameter_has_a_type_that_has_values() {
    check(
        "
using System;
class Cart {
    void Use(Math math) { }
//           ^ CS0721 Math is static, so no parameter can be of that type
    void Skip(void nothing) { }
//            ^ CS1536 the parameter nothing cannot be void
    void Add(params int all) { }
//           ^ CS0225 the `params` parameter all must be a collection, and int is none
    void Fine(params ReadOnlySpan<int> all) { }
}
interface ICart { void Use(Math math); }
//                         ^ warning CS8897 Math is static, so no implementation can take it",
    );
}

#[test]
fn a_default_value_is_a_constant_that_converts() {
    check(
        r#"
using System;
class Cart : IComparable<int> {
    void A(string note = string.Empty) { }
//                       ^ CS1736 the default value of note must be a constant
    void B(int count = "one") { }
//             ^ CS1750 string does not convert to int, so it cannot be the default value of count
    void C(object note = 1) { }
//                ^ CS1763 note is of the reference type object, so its default value can only be null
    void D(DateTime? when = new DateTime()) { }
//                   ^ CS1770 when is of type DateTime?, so its default value can only be null
    void E(ref readonly int count = 1) { }
//                                  ^ warning CS9200 count is `ref readonly` and has a default value; make it `in`
    int IComparable<int>.CompareTo(int other = 1) => 0;
//                                     ^ warning CS1066 no call can leave out other here, so its default value has no use
    void Fine(DateTime a = new(), long? b = 1, string c = null!, Guid? d = default, nint e = -1) { }
    void Cast(int? count = (int?)null) { }
    void Run() { void Step(int[] all = []) { } Step(); }
//                                     ^ CS1736 the default value of all must be a constant
}"#,
    );
}

#[test]
fn a_default_value_from_a_missing_package_may_be_a_constant() {
    check(
        "
//@ incomplete
class Cart { void Add(int count = Limits.Most + 1) { } }
//                                ^ CS0103 nothing named Limits is in scope",
    );
}
