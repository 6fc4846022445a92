//! Uses that no text search would find, and what may hide one.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, project, solution};
use crate::snapshot::check;

fn lines(checkout: &Checkout, symbol: &str) -> Vec<u64> {
    let answer = checkout.call_json("find_references", json!({"symbol": symbol}));
    assert_eq!(answer["complete"], true, "{answer}");
    answer["references"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["line"].as_u64().unwrap())
        .collect()
}

#[test]
fn unwritten_constructors_call_the_bases() {
    let checkout = Checkout::of(
        "class Base { public Base() {} public Base(int n) {} }
class Plain : Base {}
class Primary(int n) : Base;
class Passing(int n) : Base(n);",
    );
    assert_eq!(lines(&checkout, "M:Base.#ctor"), [2, 3]);
}

#[test]
fn a_conditional_operator_calls_true_or_false() {
    let checkout = Checkout::of(
        "class B {
    public static B operator &(B a, B b) => a;
    public static bool operator true(B a) => true;
    public static bool operator false(B a) => false;
    static B Both(B a, B b) => a && b;
}",
    );
    assert_eq!(lines(&checkout, "M:B.op_False(B)"), [5]);
    assert_eq!(lines(&checkout, "M:B.op_True(B)"), [0; 0]);
}

#[test]
fn an_interpolated_string_calls_its_handler() {
    let checkout = Checkout::of(
        r#"[System.Runtime.CompilerServices.InterpolatedStringHandler]
class H {
    public H(int length, int holes) {}
    public void AppendLiteral(string text) {}
    public void AppendFormatted(int value) {}
    public void AppendFormatted(int value, string format) {}
    static H Plain() => $"{1}";
    static H Formatted() => $"n={1:x}";
}"#,
    );
    assert_eq!(lines(&checkout, "M:H.#ctor(System.Int32,System.Int32)"), [7, 8]);
    assert_eq!(lines(&checkout, "H.AppendLiteral"), [8]);
    assert_eq!(lines(&checkout, "H.AppendFormatted(int)"), [7]);
    assert_eq!(lines(&checkout, "H.AppendFormatted(int, string)"), [8]);
}

#[test]
fn other_ways_to_write_a_member_are_its_uses() {
    let checkout = Checkout::of(
        "static class More { extension(string text) { public int Size => 0; } }
record Person(string Name);
class Job {
    int Measure() => More.get_Size(\"\");
    Person Make() => new(Name: \"\");
}",
    );
    checkout.write(
        "App.csproj",
        project("<PropertyGroup><LangVersion>14</LangVersion></PropertyGroup>"),
    );
    assert_eq!(lines(&checkout, "More.Size"), [4]);
    assert_eq!(lines(&checkout, "Person.Name"), [5]);
}

#[test]
fn a_call_through_another_construction_of_the_interface_cannot_reach_it() {
    let checkout = Checkout::of(
        "interface IHandler<in T> { void Handle(T request); }
class Order {} class RushOrder : Order {} class Refund {}
class Orders : IHandler<Order> { public void Handle(Order request) {} }
class Job {
    void Exact(IHandler<Order> handler) => handler.Handle(null);
    void Variant(IHandler<RushOrder> handler) => handler.Handle(null);
    void Other(IHandler<Refund> handler) => handler.Handle(null);
    void Open<T>(IHandler<T> handler) => handler.Handle(default);
}",
    );
    assert_eq!(lines(&checkout, "Orders.Handle"), [5, 6, 8]);
}

#[test]
fn a_member_named_on_an_unknown_type_may_be_the_one() {
    let checkout = Checkout::of(
        "class Item { public int Size { get; set; } }
class Job {
    void Put(Store store) => store.Put(new() { Size = 1 });
    bool Has(Store store) => store.Get() is { Size: 1 };
}",
    );
    checkout.write(
        "App.csproj",
        project(
            r#"<ItemGroup><PackageReference Include="Absent.Store" Version="1.0.0" /></ItemGroup>"#,
        ),
    );
    check(
        &checkout.call("find_references", json!({"symbol": "Item.Size"})),
        expect![[r#"
            Item.Size  Code.cs:1:25
            0 references, 2 unresolved, incomplete
            unresolved, missing package or reference: run dotnet restore; absent: Absent.Store
              Code.cs
                3:48  Job.Put  void Put(Store store) => store.Put(new() { Size = 1 });
                4:47  Job.Has  bool Has(Store store) => store.Get() is { Size: 1 };"#]],
    );
}

#[test]
fn projects_that_were_not_searched_make_the_answer_incomplete() {
    let checkout = Checkout::empty();
    checkout.write(
        "All.slnx",
        solution(&["Lib", "Old"])
            .replace("</Solution>", r#"<Project Path="Basic/Basic.vbproj" /></Solution>"#),
    );
    checkout.write("Lib/Lib.csproj", project(""));
    checkout.write("Lib/Util.cs", "public class Util { public static void Run() {} }");
    checkout.write(
        "Old/Old.csproj",
        project(
            r#"<ItemGroup><Reference Include="Lib"><HintPath>../Lib/bin/Lib.dll</HintPath></Reference></ItemGroup>"#,
        ),
    );
    checkout.write("Basic/Basic.vbproj", project(""));
    let answer = checkout.call("find_references", json!({"symbol": "Util.Run"}));
    check(
        &answer,
        expect![[r#"
            Util.Run()  Lib/Util.cs:1:40
            0 references, incomplete
            Basic is not C#, and was not searched
            Old uses a build of Lib that is missing"#]],
    );
}

#[test]
fn a_project_whose_references_were_not_all_evaluated_may_use_it() {
    let checkout = Checkout::empty();
    checkout.write("All.slnx", solution(&["Lib", "App"]));
    checkout.write("Lib/Lib.csproj", project(""));
    checkout.write(
        "Lib/Util.cs",
        "public class Util { public static void Run() {} public static void Idle() {} }",
    );
    let reference = r#"<ProjectReference Include="../Lib/Lib.csproj" Condition="$([System.Odd]::Call()) == 1" />"#;
    checkout.write("App/App.csproj", project(&format!("<ItemGroup>{reference}</ItemGroup>")));
    checkout.write("App/Job.cs", "class Job { void Start() => Util.Run(); }");
    check(
        &checkout.call("find_references", json!({"symbol": "Util.Run"})),
        expect![[r#"
            Util.Run()  Lib/Util.cs:1:40
            0 references, incomplete
            App spells Run, and may lack a reference: App/App.csproj: $([System.Odd]::Call()) cannot be evaluated, and is taken as empty"#]],
    );
    assert_eq!(lines(&checkout, "Util.Idle"), [0; 0]);
}

#[test]
fn an_unclosed_comment_hides_the_rest_of_its_file() {
    let checkout = Checkout::of("class Util { public static void Run() {} }");
    checkout.write(
        "Job.cs",
        "class Job {\n    void A() { /* later\n    }\n    void B() { Util.Run(); }\n}",
    );
    check(
        &checkout.call("find_references", json!({"symbol": "Util.Run"})),
        expect![[r#"
            Util.Run()  Code.cs:1:33
            0 references, 1 unresolved, incomplete
            unresolved, syntax error: finish the code
              Job.cs
                4:21  void B() { Util.Run(); }"#]],
    );
}

#[test]
fn a_bare_name_says_which_generic_overloads_it_leaves_out() {
    let checkout =
        Checkout::of("class Store { void Get(string key) {} T Get<T>(string key) => default; }");
    check(
        &checkout.call("find_references", json!({"symbol": "Store.Get"})),
        expect![[r#"
            Store.Get(string)  Code.cs:1:20
            0 references, complete
            not included, its generic overloads: Store.Get<T>(string)"#]],
    );
    // With a parameter list there is no such note.
    check(
        &checkout.call("find_references", json!({"symbol": "Store.Get(string)"})),
        expect![[r#"
            Store.Get(string)  Code.cs:1:20
            0 references, complete"#]],
    );
}

#[test]
fn a_name_that_is_not_found_may_be_inactive_or_in_a_missing_package() {
    let checkout = Checkout::of("#if NEVER\nclass Hidden {}\n#endif\nclass Orders : DbContext {}");
    checkout.write(
        "App.csproj",
        project(
            r#"<ItemGroup><PackageReference Include="Absent.Data" Version="1.0.0" /></ItemGroup>"#,
        ),
    );
    check(
        &checkout.call("find_symbols", json!({"pattern": "Hidden"})),
        expect![[r#"
            0 symbols, incomplete
            Hidden is spelled in inactive #if code, first at Code.cs:2:7"#]],
    );
    let mut client = checkout.serve(&[]);
    check(
        &client.error("find_references", json!({"symbol": "DbContext"})),
        expect![[r#"
            symbol_not_found: no symbol matches `DbContext`; DbContext may be from a missing package: run dotnet restore
            Search with find_symbols, or see what loaded with project_overview."#]],
    );
}

#[test]
fn a_signature_leaves_out_inactive_code() {
    let checkout = Checkout::of(
        "class Job { void Run(\n#if NEVER\n    long size\n#else\n    int size\n#endif\n) {} }",
    );
    check(
        &checkout.call("get_symbol_detail", json!({"symbol": "Job.Run"})),
        expect![[r#"
            Job.Run(int)  Code.cs:1:18
            void Run(int size)
            declared in Code.cs lines 1-7"#]],
    );
}

#[test]
fn implementations_say_that_written_type_arguments_do_not_narrow_them() {
    let checkout = Checkout::of(
        "interface IHandler<T> {} class Numbers : IHandler<int> {} class Texts : IHandler<string> {}",
    );
    let answer = |symbol: &str| checkout.call("find_implementations", json!({"symbol": symbol}));
    check(
        &answer("IHandler<int>"),
        expect![[r#"
            IHandler<T>  Code.cs:1:11
            2 implementations, complete
            for any type arguments; find_symbols with implements:IHandler<int> has only those
            Code.cs
              1:32 class Numbers
              1:65 class Texts"#]],
    );
    // A type parameter narrows nothing, so it needs no note.
    check(
        &answer("IHandler<T>"),
        expect![[r#"
            IHandler<T>  Code.cs:1:11
            2 implementations, complete
            Code.cs
              1:32 class Numbers
              1:65 class Texts"#]],
    );
    check(
        &checkout.call("find_symbols", json!({"pattern": "implements:IHandler<int>"})),
        expect![[r#"
            1 symbol, complete
            Code.cs
              1:32 class Numbers"#]],
    );
}

#[test]
fn descendants_are_found_however_their_bases_are_written() {
    let checkout = Checkout::of(
        "global using Figure = N.Shape;
        namespace N { class Shape { } class Box<T> : Figure { } partial class Part { } partial class Part : Box<int> { } }
        namespace M { using Old = N.Part; class Shape { } class Other : Shape { } class Last() : Old(); }
        class Rooted : global::N.@Shape { class Inner : Rooted { } }",
    );
    let answer = checkout.call("find_implementations", json!({"symbol": "N.Shape"}));
    check(
        &answer,
        expect![[r#"
            N.Shape  Code.cs:2:29
            5 implementations, complete
            Code.cs
              2:45 class N.Box<T>
              2:79 class N.Part (indirect)
              3:89 class M.Last (indirect)
              4:15 class Rooted
              4:49 class Rooted.Inner (indirect)"#]],
    );
}
