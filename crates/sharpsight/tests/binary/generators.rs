//! Generators that have no model, before any build: how far the doubt about them reaches.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, project, project_with_packages, references, solution};
use crate::snapshot::{cases, check};

/// A solution whose own generator reads `[Notify]`, and writes `PropertyChanged` and `Reset`.
fn with_own_generator(code: &str) -> Checkout {
    let checkout = Checkout::empty();
    let analyzer = r#"<ItemGroup><ProjectReference Include="../Gen/Gen.csproj"
        OutputItemType="Analyzer" ReferenceOutputAssembly="false" /></ItemGroup>"#;
    checkout.write("All.slnx", solution(&["App", "Gen"]));
    checkout.write("App/App.csproj", project(analyzer));
    checkout.write("App/Notify.cs", "class NotifyAttribute : System.Attribute { }");
    checkout.write("App/Code.cs", code);
    checkout.write("Gen/Gen.csproj", project(""));
    checkout.write(
        "Gen/Gen.cs",
        r#"interface IIncrementalGenerator { }
        class Gen : IIncrementalGenerator {
            const string Mark = "NotifyAttribute";
            const string Part = ": INotifyPropertyChanged { event Handler PropertyChanged; void Raise() => Reset(); }";
        }"#,
    );
    checkout
}

fn errors(checkout: &Checkout) -> String {
    checkout.call("get_diagnostics", json!({}))
}

fn rename(checkout: &Checkout, change: &str) -> String {
    let (symbol, new_name) = change.split_once(" to ").unwrap();
    let arguments = json!({"symbol": symbol, "newName": new_name}).to_string();
    let finished = checkout.run(&["call", "rename_symbol", &arguments]);
    finished.stdout + &finished.stderr
}

#[test]
fn names_within_reach_are_listed_and_all_others_are_errors() {
    let checkout = with_own_generator(
        "using System.Collections.Generic;
        partial class Cart { [Notify] int total; public int Weight; }
        class Plain { }
        class Use {
            int Member(Cart cart) => cart.Total;
            object Type() => new CartBuilder();
            void Extension(List<int> items) => items.Shuffle();
            int MisspelledMember(Cart cart) => cart.Wieght;
            object MisspelledType() => new Plian();
            void MisspelledCall(List<int> items) => items.Addd(1);
            int MisspelledLocal(int amount) => amuont;
            int NotPartial(Plain plain) => plain.Size;
            void WrongArguments(List<int> items) => items.Add(1, 2);
        }",
    );
    check(&errors(&checkout), expect![]);
    let possible = &checkout.call_json("get_diagnostics", json!({}))["possibleErrors"][0];
    assert_eq!((&possible["cause"], &possible["generator"]), (&json!("not-built"), &json!("Gen")));
}

#[test]
fn a_project_that_is_only_an_analyzer_puts_nothing_in_doubt() {
    let checkout = with_own_generator("partial class Cart { int Get() => Total; }");
    checkout.write("Gen/Gen.cs", "class Rule { }");
    check(&errors(&checkout), expect![]);
}

#[test]
fn only_what_a_generator_can_reach_may_be_used_by_it() {
    let checkout = with_own_generator(
        "partial class Cart { [Notify] int total; void Helper() { } }
        partial class Other { void Helper() { } }
        class Plain { public void Reset() { } public void Unrelated() { } }
        static class Watcher {
            public static void Watch(object item) { }
            public static void Watch(System.ComponentModel.INotifyPropertyChanged item) { }
        }",
    );
    let symbols =
        ["Cart.Helper", "Other.Helper", "Plain.Reset", "Plain.Unrelated", "Code.cs:6:Watch"];
    check(&cases(symbols, |symbol| references(&checkout, symbol)), expect![]);
    let unused = checkout.call("find_dead_code_candidates", json!({"project": "App"}));
    check(&unused, expect![]);
}

#[test]
fn a_rename_is_refused_where_a_generator_may_derive_or_fix_the_name() {
    let checkout = with_own_generator(
        "partial class Cart {
            [Notify] int _total;
            [Notify] int _weight;
            [Notify] int _unused;
            partial void OnWeightChanged() { }
            void Reset() { }
        }
        class Use { int Get(Cart cart) => cart.Total; }",
    );
    let changes = [
        "Cart._total to _sum",
        "Cart._weight to _mass",
        "Cart.OnWeightChanged to Weigh",
        "Cart.Reset to Clear",
        "Cart._unused to _spare",
    ];
    check(&cases(changes, |change| rename(&checkout, change)), expect![]);
}

#[test]
fn a_known_generator_is_judged_by_its_profile_though_its_package_is_missing() {
    let checkout = Checkout::of(
        "class MapperAttribute : System.Attribute { }
        class Engine { public int Power { get; set; } public void Start() { } }
        class Car { public Engine Engine { get; set; } }
        class CarDto { public int EnginePower { get; set; } }
        class Boat { public int Power { get; set; } }
        [Mapper] partial class Cars { public partial CarDto ToDto(Car car); int Years() => 1; }",
    );
    checkout.write("App.csproj", project_with_packages(&[("Riok.Mapperly", "4.3.1")], ""));
    let symbols = ["Cars.Years", "Engine.Power", "Engine.Start", "Boat.Power"];
    check(&cases(symbols, |symbol| references(&checkout, symbol)), expect![]);
}
