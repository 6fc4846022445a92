//! Syntax that is newer than the project's language version.

use super::check;

#[test]
fn csharp_7_3_has_none_of_the_later_code() {
    check(
        r#"
//@ language 7.3
using System;
class Cart {
    string? Name() => "";
//        ^ CS8370 a nullable reference type needs C# 8, and the project has 7.3; raise LangVersion
    int? Count() => default;
    void Test(object item, string name, IDisposable file, int[] counts) {
        using var held = file;
//      ^ CS8370 a `using` declaration needs C# 8, and the project has 7.3; raise LangVersion
        name ??= "";
//           ^ CS8370 `??=` needs C# 8, and the project has 7.3; raise LangVersion
        _ = item is not null;
//                  ^ CS8370 the pattern `not` needs C# 9, and the project has 7.3; raise LangVersion
        _ = item is string text && text.Length > 0;
        _ = counts[^1];
//                 ^ CS8370 `^` needs C# 8, and the project has 7.3; raise LangVersion
        _ = @$"{name}";
//          ^ CS8401 before C# 8, write `$@` and not `@$`
        Cart cart = new();
//                  ^ CS8370 `new()` without a type needs C# 9, and the project has 7.3; raise LangVersion
        Func<int> one = static () => 1;
//                      ^ CS8370 a static lambda needs C# 9, and the project has 7.3; raise LangVersion
        counts = [1];
//               ^ CS8370 a collection expression needs C# 12, and the project has 7.3; raise LangVersion
    }
}
interface IPriced {
    int Price() => 0;
//      ^ CS8370 an implementation in an interface needs C# 8, and the project has 7.3; raise LangVersion
    public int Tax();
//             ^ CS8703 `public` is allowed here only since C# 8; raise LangVersion
    int Total { get; }
}"#,
    );
}

#[test]
fn each_version_has_its_own_code() {
    check(
        r#"
//@ language 10
namespace Shop;
record struct Size(int Width);
record Line(int Count);
class Cart(int size) {
//        ^ CS8936 a primary constructor needs C# 12, and the project has 10; raise LangVersion
    public required int Count = size;
//                      ^ CS8936 `required` needs C# 11, and the project has 10; raise LangVersion
    string Raw() => """text""";
//                  ^ CS8936 a raw string needs C# 11, and the project has 10; raise LangVersion
    char Escape() => '\e';
//                    ^ CS8936 `\e` needs C# 13, and the project has 10; raise LangVersion
    string Slash() => "\\e";
    void Add(params System.Collections.Generic.List<int> counts) { }
//           ^ CS8936 `params` on what is no array needs C# 13, and the project has 10; raise LangVersion
}"#,
    );
}

#[test]
fn csharp_13_lacks_only_a_little() {
    check(
        "
//@ language 13
class Cart {
    public int Count;
    void Reset(Cart other) => other?.Count = 0;
//                                         ^ CS9260 an assignment through `?.` needs C# 14, and the project has 13; raise LangVersion
    int[] Counts() => [Count];
}",
    );
}
