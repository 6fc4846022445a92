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
            set(file, if random.bool() { forms[0] } else { random.choice(forms).unwrap() });
        }
        assert!(answers.len() > 5, "seed {seed} changed too little");
    }
}
