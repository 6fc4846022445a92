//! A `?` or a `!` where it means nothing or is not allowed.

use super::check;

#[test]
fn an_annotation_needs_its_context() {
    check(
        "
class Shop<T> where T : class? {
//                           ^ warning CS8632 `?` on a reference type needs `#nullable enable`, or <Nullable> in the project
    public string? Name;
//               ^ warning CS8632 `?` on a reference type needs `#nullable enable`, or <Nullable> in the project
    public int? Count;
    object Run() => new string?[1];
//                            ^ warning CS8632 `?` on a reference type needs `#nullable enable`, or <Nullable> in the project
#nullable enable annotations
    public string? Note;
}",
    );
}

#[test]
fn an_annotation_does_not_exist_at_run_time() {
    check(
        "
#nullable enable
class Shop {
    void Run(object value) {
        _ = new object?();
//          ^ CS8628 `new` makes no null; write object without `?`
        _ = typeof(string?);
//          ^ CS8639 `typeof` takes no nullable reference type; write string without `?`
        _ = value is string?;
//                   ^ CS8650 `is` takes no nullable reference type; write string without `?`
        _ = value as string?;
//                   ^ CS8651 `as` takes no nullable reference type; write string without `?`
        _ = value!!;
//          ^ CS8715 one `!` is enough
        _ = (typeof(int?), value as int?, new int?());
    }
}",
    );
}

#[test]
fn an_unconstrained_type_parameter_takes_no_annotation_in_csharp_8() {
    check(
        "
//@ language 8
#nullable enable
class Shop {
    void Any<T>(T? item) { }
//              ^ CS8627 T? needs a `class` or `struct` constraint before C# 9
    void Reference<T>(T? item) where T : class { }
}",
    );
}
