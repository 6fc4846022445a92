//! Old syntax with a meaning that is newer than the project's language version.

use super::check;

#[test]
fn a_conditional_needs_a_type_of_its_own_before_csharp_9() {
    check(
        r#"
//@ language 8
class Cart {
    int? Count(bool on) => on ? 1 : null;
//                         ^ CS8957 the branches have no common type, which they need before C# 9; cast one
    int? Cast(bool on) => on ? (int?)1 : null;
    long Wider(bool on) => on ? 1 : 2;
    int Kind(object item) => item switch { string => 1, int _ => 2, _ => 3 };
//                                         ^ CS8400 a type as a pattern, without `_`, needs C# 9, and the project has 8; raise LangVersion
    const string Name = $"cart";
//                      ^ CS8400 an interpolated string as a constant needs C# 10, and the project has 8; raise LangVersion
}"#,
    );
}

#[test]
fn async_code_holds_no_span_before_csharp_13() {
    check(
        "
//@ language 12
using System;
using System.Threading.Tasks;
class Cart {
    async Task Save(int[] counts) {
        Span<int> view = counts;
//      ^ CS9202 a `ref` or ref struct local in async code needs C# 13, and the project has 12; raise LangVersion
        Action clear = () => { Span<int> inner = counts; inner.Clear(); };
        await Task.Yield();
    }
}",
    );
}
