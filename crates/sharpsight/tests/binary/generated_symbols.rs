//! How the tools treat the symbols that a model of a generator declares.

use expect_test::expect;
use serde_json::json;

use crate::generators::rename;
use crate::harness::{Checkout, project, references};
use crate::snapshot::{cases, check};

fn view_model() -> Checkout {
    let checkout = Checkout::of(
        "partial class Basket : ObservableObject {
            [ObservableProperty] int count;
            [ObservableProperty] int spare;
            partial void OnCountChanged(int value) => Log();
            void Log() { }
            [RelayCommand] System.Threading.Tasks.Task OnSaveAsync() => null;
        }",
    );
    checkout.write("Use.cs", "class Use { object Get(Basket it) => (it.Count, it.SaveCommand); }");
    checkout
}

#[test]
fn a_hook_is_called_from_the_place_of_its_field() {
    let checkout = view_model();
    let symbols = ["Basket.OnCountChanged", "Basket.count", "Basket.OnSaveAsync"];
    check(
        &cases(symbols, |symbol| references(&checkout, symbol)),
        expect![[r#"
        > Basket.OnCountChanged
        Basket.OnCountChanged(int)  Code.cs:4:26
        1 reference in 1 file, complete
        Code.cs
          2:38 call implicit  Basket.Count  [ObservableProperty] int count;
        > Basket.count
        Basket.count  Code.cs:2:38
        1 reference in 1 file, complete
        Use.cs
          1:42 read via Basket.Count  Use.Get  class Use { object Get(Basket it) => (it.Count, it.SaveCommand); }
        > Basket.OnSaveAsync
        Basket.OnSaveAsync()  Code.cs:6:56
        1 reference in 1 file, complete
        Use.cs
          1:52 read via Basket.SaveCommand  Use.Get  class Use { object Get(Basket it) => (it.Count, it.SaveCommand); }
    "#]],
    );
}

#[test]
fn a_written_member_may_clash_with_a_generated_one() {
    let checkout = view_model();
    let patch = json!({"file": "Code.cs", "oldString": "void Log() { }", "newString": "void Log() { } int Spare;"});
    check(
        &checkout.call("apply_patch", patch),
        expect![[r#"
            Code.cs: 1 replacement written
            1 new error in 1 file, 0 mended, 0 remain, 1 hunk
            Code.cs
              3:38 error CS0102 Basket already has a member Spare
            @@ -4,3 +4,3 @@
                         partial void OnCountChanged(int value) => Log();
            -            void Log() { }
            +            void Log() { } int Spare;
                         [RelayCommand] System.Threading.Tasks.Task OnSaveAsync() => null;"#]],
    );
    check(
        &checkout.call("get_diagnostics", json!({"file": "Code.cs"})),
        expect![[r#"
            1 error in 1 file, 4 possible errors
            Code.cs
              3:38 error CS0102 Basket already has a member Spare
            not certain, since the generator of an undeclared attribute may generate the name; mode compiler settles it
              Code.cs
                1:24 error CS0246 no type or namespace named ObservableObject is in scope
                2:14 error CS0246 no type or namespace named ObservableProperty is in scope
                3:14 error CS0246 no type or namespace named ObservableProperty is in scope
                6:14 error CS0246 no type or namespace named RelayCommand is in scope"#]],
    );
}

#[test]
fn an_attribute_that_lacks_its_using_is_no_sign_of_a_generator() {
    let checkout =
        Checkout::of("partial class Cart { [Browsable(false)] public int Size => count; }");
    check(
        &checkout.call("get_diagnostics", json!({})),
        expect![[r#"
        2 errors in 1 file
        Code.cs
          1:23 error CS0246 no type or namespace named Browsable is in scope; add using System.ComponentModel;
          1:60 error CS0103 nothing named count is in scope"#]],
    );
}

#[test]
fn derived_names_follow_a_rename_and_cannot_be_renamed_themselves() {
    let checkout = view_model();
    let changes = [
        "Basket.OnSaveAsync to Store",
        "Basket.spare to log",
        "Basket.Count to Size",
        "Basket.OnCountChanged to Log2",
    ];
    check(
        &cases(changes, |change| rename(&checkout, change)),
        expect![[r#"
        > Basket.OnSaveAsync to Store
        Basket.OnSaveAsync()  Code.cs:6:56
        can be renamed to Store: 2 edits in 2 files, not written
        0 conflicts, 2 edits, complete
        with Basket.SaveCommand
        Code.cs
          6:56 [RelayCommand] System.Threading.Tasks.Task OnSaveAsync() => null;
        Use.cs
          1:52 class Use { object Get(Basket it) => (it.Count, it.SaveCommand); }
        > Basket.spare to log
        Basket.spare  Code.cs:3:38
        cannot be renamed to log
        1 conflict, complete
        with Basket.Spare
        conflicts
          Code.cs
            3:38 CS0102 Basket already has a member Log
        > Basket.Count to Size
        cannot_rename: Basket.Count is generated: rename Basket.count, and it follows
        Only what the solution's source declares and names can be renamed.
        > Basket.OnCountChanged to Log2
        cannot_rename: Basket.OnCountChanged(int) is generated: rename Basket.count, and it follows
        Only what the solution's source declares and names can be renamed.
    "#]],
    );
}

#[test]
fn a_place_in_a_proto_file_selects_what_is_generated_from_it() {
    let checkout = Checkout::of("class Use { string Get(Person it) => it.FirstName; }");
    checkout
        .write("App.csproj", project(r#"<ItemGroup><Protobuf Include="a.proto" /></ItemGroup>"#));
    checkout
        .write("a.proto", "syntax = \"proto3\";\nmessage Person {\n  string first_name = 1;\n}\n");
    let places = ["a.proto:2", "a.proto:3:10", "a.proto:3:first_name"];
    check(
        &cases(places, |place| references(&checkout, place)),
        expect![[r#"
        > a.proto:2
        Person  a.proto:2:9
        1 reference in 1 file, complete
        Code.cs
          1:24 type  Use  class Use { string Get(Person it) => it.FirstName; }
        > a.proto:3:10
        Person.FirstName  a.proto:3:10
        1 reference in 1 file, complete
        Code.cs
          1:41 read  Use.Get  class Use { string Get(Person it) => it.FirstName; }
        > a.proto:3:first_name
        Person.FirstName  a.proto:3:10
        1 reference in 1 file, complete
        Code.cs
          1:41 read  Use.Get  class Use { string Get(Person it) => it.FirstName; }
    "#]],
    );
    check(
        &rename(&checkout, "Person.FirstName to Name"),
        expect![[r#"
        cannot_rename: Person.FirstName is generated: rename it in a.proto:3:10
        Only what the solution's source declares and names can be renamed.
    "#]],
    );
}

#[test]
fn a_json_contexts_properties_follow_the_name_of_a_type() {
    let checkout = Checkout::of(
        "using System.Collections.Generic; using System.Text.Json.Serialization;
        class Todo { }
        [JsonSerializable(typeof(List<Todo>))] partial class Json : JsonSerializerContext { }
        class Use { object Get() => (Json.Default.Todo, Json.Default.ListTodo); }",
    );
    check(
        &rename(&checkout, "T:Todo to Chore"),
        expect![[r#"
        Todo  Code.cs:2:15
        can be renamed to Chore: 4 edits in 1 file, not written
        0 conflicts, 4 edits, complete
        with Json.ListTodo, Json.Todo
        Code.cs
          2:15 class Todo { }
          3:39 [JsonSerializable(typeof(List<Todo>))] partial class Json : JsonSerializerContext { }
          4:51 class Use { object Get() => (Json.Default.Todo, Json.Default.ListTodo); }
          4:70 class Use { object Get() => (Json.Default.Todo, Json.Default.ListTodo); }
    "#]],
    );
}

#[test]
fn a_name_that_a_generator_reads_from_a_string_is_a_conflict() {
    let checkout = Checkout::of(
        r#"partial class Basket : ObservableObject {
            [ObservableProperty] bool ready;
            [RelayCommand(CanExecute = "Ready")] void Save() { }
            [LoggerMessage(Message = "Hi {Name}")] partial void Greet(string name);
        }"#,
    );
    let changes = ["Basket.ready to armed", "Code.cs:4:name to who", "Basket.ready to Armed"];
    check(
        &cases(changes, |change| rename(&checkout, change)),
        expect![[r#"
            > Basket.ready to armed
            Basket.ready  Code.cs:2:39
            cannot be renamed to armed
            1 conflict, complete
            with Basket.Ready
            conflicts
              Code.cs
                3:14 a generator reads `Ready` from a string here
            > Code.cs:4:name to who
            name  Code.cs:4:78
            cannot be renamed to who
            1 conflict, complete
            conflicts
              Code.cs
                4:14 a generator reads `name` from a string here
            > Basket.ready to Armed
            cannot_rename: CommunityToolkit.Mvvm would declare less under the name Armed
            Only what the solution's source declares and names can be renamed.
        "#]],
    );
}
