//! A server checks again only what an edit can reach, and still answers as a fresh process does.

use serde_json::json;

use crate::harness::{Checkout, project, reference, solution};

/// Each file with its forms. The first forms make a solution that compiles.
const FILES: [(&str, &[&str]); 7] = [
    (
        "Core/Make.cs",
        &[
            "using Paper; namespace Shop; public static class Make { public static Item One() => null; }",
            "using Wood; namespace Shop; public static class Make { public static Item One() => null; }",
            "namespace Shop; public static class Make { public static Item One() => null; }",
            "using Paper; namespace Shop; public static class Make { [System.Obsolete] public static Item One() => null; }",
        ],
    ),
    (
        "Core/Paper.cs",
        &[
            "namespace Paper; public class Item { public int Size; public Item() { } public System.Collections.IEnumerator GetEnumerator() => null; }",
            "namespace Paper; public class Item { public int Size; public Item(int size) { } }",
            "namespace Paper; public sealed class Item { public string Size; public static implicit operator int(Item it) => 0; }",
            "namespace Paper; public abstract class Item { public int Size; public abstract void Fold(); }",
            "",
        ],
    ),
    (
        "Core/Extra.cs",
        &[
            "",
            "namespace Shop; public class Item { }",
            "namespace Shop.Item { }",
            "namespace Wood; public class Item { public long Size; }",
            "global using Wood;",
            "public static class More { public static System.Collections.IEnumerator GetEnumerator(this object it) => null; }",
        ],
    ),
    (
        "Core/Kind.cs",
        &[
            "public enum Kind { A, B } public record Pair(int Left, int Right); class Held { internal int count; }",
            "public enum Kind { A, B, C } public record Pair(int Left, int Right); class Held { internal int count; }",
            "public enum Kind { A, B } public record Pair(int Left); class Held { internal int count; }",
        ],
    ),
    (
        "Core/Counter.cs",
        &[
            "class Counter { int Next(Held it) => it.count = it.count + 1; }",
            "class Counter { int Next(Held it) => it.count; }",
            "",
        ],
    ),
    (
        "App/Main.cs",
        &[
            "class Start { static void Main() { } }",
            "class Start { }",
            "System.Console.Write(1);",
            "",
        ],
    ),
    (
        "App/Sheet.cs",
        &["class Sheet : Paper.Item { }", "partial class Loop { void Run() { } }", ""],
    ),
];

/// Files that never change, and that reach the others without spelling what changes.
const USERS: [&str; 4] = [
    "class Sum { int Get() => Shop.Make.One().Size; }",
    "partial class Loop { void Run() { foreach (var it in Shop.Make.One()) { } } }",
    "class Split { int Get(Pair pair) { var (left, right) = pair; return left + right; } }",
    "class Choose { int Get(Kind kind) => kind switch { Kind.A => 1, Kind.B => 2 }; }",
];

#[test]
fn after_edits_to_declarations_the_diagnostics_equal_a_fresh_process() {
    for seed in 0..3 {
        let (mut random, checkout) = (fastrand::Rng::with_seed(seed), Checkout::empty());
        checkout.write("Shop.slnx", solution(&["Core", "App"]));
        checkout.write("Core/Core.csproj", project(""));
        let is_program = "<PropertyGroup><OutputType>Exe</OutputType></PropertyGroup>";
        checkout.write("App/App.csproj", project(&format!("{is_program}{}", reference("Core"))));
        for (index, text) in USERS.iter().enumerate() {
            checkout.write(&format!("App/A{index}.cs"), text);
        }
        let set = |file: &str, text: &str| {
            checkout.write(file, text);
            if text.is_empty() {
                checkout.remove(file);
            }
        };
        for (file, forms) in FILES {
            set(file, forms[0]);
        }
        let (mut running, mut answers) = (checkout.serve(&[]), std::collections::BTreeSet::new());
        for step in 0..30 {
            let answer = running.call("get_diagnostics", json!({}));
            assert_eq!(
                answer,
                checkout.serve(&[]).call("get_diagnostics", json!({})),
                "seed {seed}, step {step}"
            );
            answers.insert(answer);
            // Half the steps mend a file, since only one without a fault can be passed over.
            let (file, forms) = random.choice(FILES).unwrap();
            // Other calls between two checks make the server let go of what the first has bound.
            for form in &forms[..if step % 4 == 0 { 2 } else { 0 }] {
                set(file, form);
                running.call("find_symbols", json!({"pattern": "A*"}));
            }
            set(file, if random.bool() { forms[0] } else { random.choice(forms).unwrap() });
        }
        assert!(answers.len() > 5, "seed {seed} changed too little");
    }
}

/// A file with `$` for the part that changes, that part before and after, another file, and the code
/// that the change brings.
type Change = (&'static str, [&'static str; 2], &'static str, &'static str);

const FAR_REACHING: [Change; 10] = [
    (
        "#nullable $\nclass A { public static void Put(string s) { } }",
        ["disable", "enable"],
        "#nullable enable\nclass B { void M() => A.Put(null); }",
        "CS8625",
    ),
    (
        "#define $\nclass A { public static int V { get;\n#if X\nset;\n#endif\n} }",
        ["X", "Y"],
        "class B { void M() => A.V = 1; }",
        "CS0200",
    ),
    (
        "#nullable enable\nclass A { public string N { get { return $; } } }",
        ["\"\"", "field"],
        "class B { }",
        "CS9264",
    ),
    (
        "interface A { $ }",
        ["", "static abstract void Z();"],
        "class B : System.Collections.Generic.List<A> { }",
        "CS8920",
    ),
    (
        "$ [System.AttributeUsage(Method)] class A : System.Attribute { }",
        ["", "using static System.AttributeTargets;"],
        "[A] class B { }",
        "CS0592",
    ),
    (
        "#nullable enable\n$ class A { public static string? S = null; public static bool Has { [MemberNotNullWhen(true, \"S\")] get => S != null; } }",
        ["using System.Diagnostics.CodeAnalysis;", ""],
        "#nullable enable\nclass B { int M() => A.Has ? A.S.Length : 0; }",
        "CS8602",
    ),
    (
        "static class A { extension(int) { $ } }",
        [
            "public static void Z() { } } extension(string) {",
            "} extension(string) { public static void Z() { }",
        ],
        "class B { void M() => int.Z(); }",
        "CS1929",
    ),
    (
        "class A { $ A() { } } static class F { public static A Get() => null; extension<T>(T t) where T : new() { public void Z() { } } }",
        ["public", "private"],
        "class B { void M() => F.Get().Z(); }",
        "CS031",
    ),
    (
        "class A { $ A() { } } static class F { public static A Get() => null; public static System.Collections.IEnumerator GetEnumerator<T>(this T t) where T : new() => null; }",
        ["public", "private"],
        "class B { void M() { foreach (var it in F.Get()) { } } }",
        "CS1579",
    ),
    (
        "class A { $ }",
        ["public static A operator +(A a, A b) => a;", ""],
        "/// <see cref=\"A.op_Addition\"/>\nclass B { }",
        "CS1574",
    ),
];

#[test]
fn a_change_reaches_files_that_do_not_spell_it() {
    for (changing, [before, after], other, code) in FAR_REACHING {
        let checkout = Checkout::empty();
        let settings = "<PropertyGroup><LangVersion>14</LangVersion><GenerateDocumentationFile>true</GenerateDocumentationFile></PropertyGroup>";
        checkout.write("Core.csproj", project(settings));
        checkout.write("A.cs", changing.replace('$', before));
        checkout.write("B.cs", other);
        let mut running = checkout.serve(&[]);
        let first = running.call("get_diagnostics", json!({}));
        checkout.write("A.cs", changing.replace('$', after));
        let second = running.call("get_diagnostics", json!({}));
        assert!(!first.contains(code) && second.contains(code), "{changing}\n{first}\n{second}");
        assert_eq!(second, checkout.serve(&[]).call("get_diagnostics", json!({})), "{changing}");
    }
}

#[test]
fn a_constant_reaches_through_a_hidden_project_and_past_a_member_that_hid_it() {
    let checkout = Checkout::empty();
    checkout.write("Shop.slnx", solution(&["Core", "Middle", "App"]));
    checkout.write("Core/Core.csproj", project(""));
    let hidden = reference("Core").replacen("/>", "PrivateAssets=\"all\" />", 1);
    checkout.write("Middle/Middle.csproj", project(&hidden));
    checkout.write("App/App.csproj", project(&reference("Middle")));
    checkout.write("Middle/D.cs", "public class D { public const int Y = A.X; }");
    checkout.write("Core/K.cs", "public class K { public const int X = 1000; }");
    checkout.write("App/B.cs", "class B { byte M() => D.Y; }");
    let mut running = checkout.serve(&[]);
    for (member, is_too_large) in [
        ("public new const int X = 1;", false),
        ("", true),
        ("public new static int X = 1;", false),
        ("", true),
    ] {
        checkout.write("Core/A.cs", format!("public class A : K {{ {member} }}"));
        let answer = running.call("get_diagnostics", json!({}));
        assert_eq!(answer.contains("CS0031"), is_too_large, "{member}\n{answer}");
    }
}
