//! Members that are still null when a constructor ends.

use super::check;

#[test]
fn without_a_written_constructor_the_member_is_blamed() {
    check(
        r#"
#nullable enable
using System.Diagnostics.CodeAnalysis;
class Order {
    public string Name { get; set; }
//                ^ warning CS8618 Order.Name is left null; set it, make it `required`, or add `?` to its type
    public static string Shop;
//                       ^ warning CS8618 Order.Shop is left null; set it, make it `required`, or add `?` to its type
    public required string Id { get; set; }
    public string Note { get; set; } = "";
    public string? Coupon;
    [AllowNull] public string Label;
    public string Computed => "";
}
record Line(string Item) {
    public string Unit { get; init; }
//                ^ warning CS8618 Line.Unit is left null; set it, make it `required`, or add `?` to its type
}
struct Price { public string Currency; }"#,
    );
}

#[test]
fn a_written_constructor_sets_each_member() {
    check(
        r#"
#nullable enable
using System.Diagnostics.CodeAnalysis;
class Order {
    public string Name;
    public required string Id;
    Order(bool flag) { if (flag) Name = ""; }
//  ^ warning CS8618 Order.Name is left null; set it, make it `required`, or add `?` to its type
    Order(string name) => Name = name;
    Order(int count) : this("") { }
    Order(long count) { Load(); }
    [SetsRequiredMembers] Order(char mark) : this("") { }
//                        ^ warning CS8618 Order.Id is left null; set it, make it `required`, or add `?` to its type
    [MemberNotNull(nameof(Name))] void Load() => Name = "";
}"#,
    );
}

#[test]
fn a_field_may_be_null_if_its_getter_copes() {
    check(
        r#"
#nullable enable
class Order {
    public string Plain { get => field; set => field = value; }
//                ^ warning CS9264 the field of Order.Plain is left null; set it, or let the getter cope with null
    public string Lazy => field ??= "";
    public string Blank { get => field ?? ""; set => field = null; }
}"#,
    );
}
