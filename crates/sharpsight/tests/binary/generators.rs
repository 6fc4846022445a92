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

/// The preview or the refusal of a change such as `Cart.total to sum`.
pub fn rename(checkout: &Checkout, change: &str) -> String {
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
    check(
        &errors(&checkout),
        expect![[r#"
            6 errors in 1 file, 3 possible errors
            analyzers and generators not run (Gen); mode compiler runs them
            App/Code.cs
              8:53 error CS1061 Cart has no member Wieght; the nearest is Weight
              9:44 error CS0246 no type or namespace named Plian is in scope
              10:59 error CS1061 List<int> has no member Addd; the nearest is Add
              11:48 error CS0103 nothing named amuont is in scope
              12:50 error CS1061 Plain has no member Size
              13:59 error CS1501 wrong number of arguments for List<T>.Add(T)
            not certain, since Gen may generate the name; mode compiler settles it
              App/Code.cs
                5:43 error CS1061 Cart has no member Total
                6:34 error CS0246 no type or namespace named CartBuilder is in scope
                7:54 error CS1061 List<int> has no member Shuffle"#]],
    );
    let possible = &checkout.call_json("get_diagnostics", json!({}))["possibleErrors"][0];
    assert_eq!((&possible["cause"], &possible["generator"]), (&json!("not-built"), &json!("Gen")));
}

#[test]
fn a_generator_that_goes_by_attributes_reaches_only_what_they_stand_on() {
    let checkout = with_own_generator(
        "using System.Collections.Generic;
        [Notify] partial class Cart { }
        partial class Till { }
        class Use {
            int Marked(Cart cart) => cart.Total;
            int Unmarked(Till till) => till.Total;
            object Derived() => new CartBuilder();
            object Unrelated() => new TillFactory();
            void Extension(List<int> items) => items.Shuffle();
        }",
    );
    checkout.write(
        "Gen/Gen.cs",
        r#"interface IIncrementalGenerator { }
        class Gen : IIncrementalGenerator {
            const string Mark = "class NotifyAttribute";
            string Text(string name) => $"partial class {name} {{ }} class {name}Builder {{ }}";
        }"#,
    );
    check(
        &errors(&checkout),
        expect![[r#"
        3 errors in 1 file, 2 possible errors
        analyzers and generators not run (Gen); mode compiler runs them
        App/Code.cs
          6:45 error CS1061 Till has no member Total
          8:39 error CS0246 no type or namespace named TillFactory is in scope
          9:54 error CS1061 List<int> has no member Shuffle
        not certain, since Gen may generate the name; mode compiler settles it
          App/Code.cs
            5:43 error CS1061 Cart has no member Total
            7:37 error CS0246 no type or namespace named CartBuilder is in scope"#]],
    );
}

#[test]
fn a_project_that_is_only_an_analyzer_puts_nothing_in_doubt() {
    let checkout = with_own_generator("partial class Cart { int Get() => Total; }");
    checkout.write("Gen/Gen.cs", "class Rule { }");
    check(
        &errors(&checkout),
        expect![[r#"
            1 error in 1 file
            analyzers and generators not run (Gen); mode compiler runs them
            App/Code.cs
              1:35 error CS0103 nothing named Total is in scope"#]],
    );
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
    check(
        &cases(symbols, |symbol| references(&checkout, symbol)),
        expect![[r#"
        > Cart.Helper
        Cart.Helper()  App/Code.cs:1:47
        0 references, 1 unresolved, incomplete
        unresolved, may be used by generated code (Gen): run get_diagnostics with mode compiler, or build, and ask again
          App/Code.cs
            1:47  Cart.Helper  partial class Cart { [Notify] int total; void Helper() { } }
        > Other.Helper
        Other.Helper()  App/Code.cs:2:36
        0 references, complete
        > Plain.Reset
        Plain.Reset()  App/Code.cs:3:35
        0 references, 1 unresolved, incomplete
        unresolved, may be used by generated code (Gen): run get_diagnostics with mode compiler, or build, and ask again
          App/Code.cs
            3:35  Plain.Reset  class Plain { public void Reset() { } public void Unrelated() { } }
        > Plain.Unrelated
        Plain.Unrelated()  App/Code.cs:3:59
        0 references, complete
        > Code.cs:6:Watch
        Watcher.Watch(INotifyPropertyChanged)  App/Code.cs:6:32
        0 references, 1 unresolved, incomplete
        unresolved, may be used by generated code (Gen): run get_diagnostics with mode compiler, or build, and ask again
          App/Code.cs
            6:32  Watcher.Watch(INotifyPropertyChanged)  public static void Watch(System.ComponentModel.INotifyPropertyChanged item) { }
    "#]],
    );
    let unused = checkout.call("find_dead_code_candidates", json!({"project": "App"}));
    check(
        &unused,
        expect![[r#"
        5 candidates in 2 files, complete
        public code counts as used; in an application, set includePublicTypes
        high confidence
          App/Code.cs
            2:23 class Other
            3:15 class Plain
            4:22 class Watcher
        medium confidence
          App/Code.cs
            1:15 class Cart  a generator may use it, and its output is stale or not built
          App/Notify.cs
            1:7 class NotifyAttribute  only dead code uses it: Cart.total"#]],
    );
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
    check(
        &cases(changes, |change| rename(&checkout, change)),
        expect![[r#"
        > Cart._total to _sum
        Cart._total  App/Code.cs:2:26
        cannot be renamed to _sum
        1 conflict, complete
        conflicts
          App/Code.cs
            8:48 Gen may derive Total from _total, and would then give it another name
        > Cart._weight to _mass
        Cart._weight  App/Code.cs:3:26
        cannot be renamed to _mass
        1 conflict, complete
        conflicts
          App/Code.cs
            5:26 Gen may derive OnWeightChanged from _weight, and would then give it another name
        > Cart.OnWeightChanged to Weigh
        cannot_rename: Cart.OnWeightChanged() implements a partial member that no source defines, so a generator decides its name
        Only what the solution's source declares and names can be renamed.
        > Cart.Reset to Clear
        cannot_rename: Gen looks for Cart.Reset() by its name
        Only what the solution's source declares and names can be renamed.
        > Cart._unused to _spare
        Cart._unused  App/Code.cs:4:26
        can be renamed to _spare: 1 edit in 1 file, not written
        0 conflicts, 1 edit, complete
        App/Code.cs
          4:26 [Notify] int _unused;
    "#]],
    );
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
    check(
        &cases(symbols, |symbol| references(&checkout, symbol)),
        expect![[r#"
        > Cars.Years
        Cars.Years()  Code.cs:6:81
        0 references, 1 unresolved, incomplete
        unresolved, may be used by generated code (Mapperly): run get_diagnostics with mode compiler, or build, and ask again
          Code.cs
            6:81  Cars.Years  [Mapper] partial class Cars { public partial CarDto ToDto(Car car); int Years() => 1; }
        > Engine.Power
        Engine.Power  Code.cs:2:35
        0 references, 1 unresolved, incomplete
        unresolved, may be used by generated code (Mapperly): run get_diagnostics with mode compiler, or build, and ask again
          Code.cs
            2:35  Engine.Power  class Engine { public int Power { get; set; } public void Start() { } }
        > Engine.Start
        Engine.Start()  Code.cs:2:67
        0 references, complete
        > Boat.Power
        Boat.Power  Code.cs:5:33
        0 references, complete
    "#]],
    );
}

#[test]
fn a_patch_to_what_a_generator_reads_lists_the_names_that_may_be_lost() {
    let checkout =
        with_own_generator("partial class Cart { [Notify] int total; [Notify] int weight; }");
    checkout.write("App/Use.cs", "class Use { int Get(Cart cart) => cart.Total + cart.Weight; }");
    let patch = json!({"file": "App/Code.cs", "oldString": "[Notify] int total;", "newString": "int total;"});
    check(
        &checkout.call("apply_patch", patch),
        expect![[r#"
            App/Code.cs: 1 replacement written
            0 new errors, 0 mended, 0 remain, 1 possible error, 1 hunk
            not certain, since Gen may generate the name; mode compiler settles it
              App/Use.cs
                1:40 error CS1061 Cart has no member Total
            @@ -1 +1 @@
            -partial class Cart { [Notify] int total; [Notify] int weight; }
            +partial class Cart { int total; [Notify] int weight; }"#]],
    );
}

#[test]
fn the_methods_of_a_custom_marshaller_may_be_called_by_generated_code() {
    let checkout = Checkout::of(
        "using System.Runtime.InteropServices.Marshalling;
        [CustomMarshaller(typeof(string), MarshalMode.Default, typeof(Text))]
        static class Text { public static nint ConvertToUnmanaged(string text) => 0; }",
    );
    check(
        &references(&checkout, "Text.ConvertToUnmanaged"),
        expect![[r#"
            Text.ConvertToUnmanaged(string)  Code.cs:3:48
            0 references, 1 unresolved, incomplete
            unresolved, may be used by generated code (the SDK's interop generators): keep it, unless a build passes without it
              Code.cs
                3:48  Text.ConvertToUnmanaged  static class Text { public static nint ConvertToUnmanaged(string text) => 0; }"#]],
    );
}

#[test]
fn a_rename_through_an_interface_is_judged_like_one_of_the_marked_member() {
    let checkout = with_own_generator(
        "interface ISaver { void Save(); }
        partial class Form : ISaver { [Notify] public void Save() { } object Get() => SaveCommand; }",
    );
    check(
        &rename(&checkout, "ISaver.Save to Store"),
        expect![[r#"
        ISaver.Save()  App/Code.cs:1:25
        cannot be renamed to Store
        1 conflict, complete
        with Form.Save
        conflicts
          App/Code.cs
            2:87 Gen may derive SaveCommand from Save, and would then give it another name
    "#]],
    );
}

#[test]
fn an_analyzer_that_is_not_built_may_use_and_derive_as_well_as_declare() {
    let checkout = Checkout::of(
        "class NotifyAttribute : System.Attribute { }
        partial class Form { [Notify] int total; void Helper() { } int Get() => Total; }",
    );
    checkout
        .write("App.csproj", project(r#"<ItemGroup><Analyzer Include="Gen.dll" /></ItemGroup>"#));
    check(
        &references(&checkout, "Form.Helper"),
        expect![[r#"
        Form.Helper()  Code.cs:2:55
        0 references, 1 unresolved, incomplete
        unresolved, may be used by generated code (Gen): keep it, unless a build passes without it
          Code.cs
            2:55  Form.Helper  partial class Form { [Notify] int total; void Helper() { } int Get() => Total; }"#]],
    );
    check(
        &rename(&checkout, "Form.total to sum"),
        expect![[r#"
        Form.total  Code.cs:2:43
        cannot be renamed to sum
        1 conflict, complete
        conflicts
          Code.cs
            2:81 Gen may derive Total from total, and would then give it another name
    "#]],
    );
}
