//! `apply_patch`: what it selects, and what it leaves alone.

use expect_test::{expect, expect_file};
use serde_json::{Value, json};

use crate::harness::Checkout;
use crate::snapshot::{check, check_file};

fn patch(checkout: &Checkout, mut arguments: Value) -> String {
    arguments["file"] = json!("Code.cs");
    checkout.call("apply_patch", arguments)
}

#[test]
fn a_patch_matches_exactly_or_apart_from_white_space_and_never_guesses() {
    let checkout = Checkout::of(
        "\u{feff}class A\r\n{\r\n\tint Foo()\r\n\t{\r\n\t\treturn 1;\r\n\t}\r\n\tint Bar() => Foo();\r\n}\r\n",
    );
    check(
        &patch(&checkout, json!({"oldString": "Foo", "newString": "X"})),
        expect![[r#"
            ambiguous_match: Code.cs holds `oldString` 2 times; nothing was written
            Give more of the text around one, or set `replaceAll`:
              3:	int Foo()
              7:	int Bar() => Foo();"#]],
    );
    check(
        &patch(&checkout, json!({"oldString": "int Barr() => Fooo();", "newString": ""})),
        expect![[r#"
            no_match: Code.cs does not hold `oldString`; nothing was written
            The nearest text is:
              7:	int Bar() => Foo();"#]],
    );
    check(
        &patch(&checkout, json!({"oldString": "Foo", "newString": "Foos", "replaceAll": true})),
        expect![[r#"
            Code.cs: 2 replacements written
            0 new errors, 0 mended, 0 remain, 2 hunks
            @@ -2,3 +2,3 @@
             {
            -	int Foo()
            +	int Foos()
             	{
            @@ -6,3 +6,3 @@
             	}
            -	int Bar() => Foo();
            +	int Bar() => Foos();
             }"#]],
    );
    let loose =
        json!({"oldString": "  {\n    return 1;\n  }", "newString": "  {\n  \treturn 2;\n  }"});
    check(
        &patch(&checkout, loose),
        expect![[r#"
            Code.cs: 1 replacement written, matched apart from white space
            0 new errors, 0 mended, 0 remain, 1 hunk
            @@ -4,3 +4,3 @@
             	{
            -		return 1;
            +		return 2;
             	}"#]],
    );
    assert_eq!(
        checkout.read("Code.cs"),
        "\u{feff}class A\r\n{\r\n\tint Foos()\r\n\t{\r\n\t\treturn 2;\r\n\t}\r\n\tint Bar() => Foos();\r\n}\r\n"
    );
}

#[test]
fn a_declaration_is_replaced_whole_and_the_errors_elsewhere_are_reported() {
    let checkout = Checkout::shop();
    let new = "public void Add(string code, int times)\n{\n    Add(times);\n}";
    let answer =
        checkout.call("apply_patch", json!({"symbol": "Cart.Add(string)", "newString": new}));
    // The diff has a line of one space, which rustfmt would empty if it were inline.
    check_file(&answer, expect_file!["snapshots/patching/replaced_declaration.txt"]);
    check(
        &checkout.read("Shop/Cart.cs"),
        expect![[r#"
            namespace Shop;

            public interface IBasket
            {
                void Add(int id);
            }

            /// <summary>What a <b>customer</b> is buying.</summary>
            public class Cart : IBasket
            {
                public int Count { get; set; }

                /// <summary>Adds one item.</summary>
                public void Add(int id) => Count++;

                public void Add(string code, int times)
                {
                    Add(times);
                }
            }
        "#]],
    );
    checkout.call("apply_patch", json!({"symbol": "Cart.Add(int)", "newString": ""}));
    // The doc comment goes with its member.
    check(
        &checkout.read("Shop/Cart.cs"),
        expect![[r#"
            namespace Shop;

            public interface IBasket
            {
                void Add(int id);
            }

            /// <summary>What a <b>customer</b> is buying.</summary>
            public class Cart : IBasket
            {
                public int Count { get; set; }

                public void Add(string code, int times)
                {
                    Add(times);
                }
            }
        "#]],
    );
}

/// The file after a patch, or the error's code if the patch was refused and left the file as it
/// was.
#[track_caller]
fn outcome(file: &str, text: &str, arguments: Value) -> Result<String, String> {
    let checkout = Checkout::of("");
    checkout.write(file, text);
    let answer = checkout.call_json("apply_patch", arguments);
    let Some(code) = answer["code"].as_str() else { return Ok(checkout.read(file)) };
    assert_eq!(checkout.read(file), text, "{answer}");
    Err(code.to_owned())
}

#[track_caller]
fn by_text(file: &str, text: &str, old: &str, new: &str) -> Result<String, String> {
    outcome(file, text, json!({"file": file, "oldString": old, "newString": new}))
}

#[track_caller]
fn by_symbol(text: &str, symbol: &str, new: &str) -> Result<String, String> {
    outcome("Code.cs", text, json!({"symbol": symbol, "newString": new}))
}

fn written(text: &str) -> Result<String, String> {
    Ok(text.to_owned())
}

fn refused(code: &str) -> Result<String, String> {
    Err(code.to_owned())
}

#[test]
fn a_text_matches_whole_tokens() {
    for (code, old) in [
        ("int discount=100;", "count = 10"),
        ("int discount = 100;", "count = 10"),
        ("double rate = 1.5;", "rate = 1"),
        ("bool b = n >= 1;", "= 1;"),
        ("int n = a + +b;", "a ++b"),
        ("// a discount", "count"),
    ] {
        assert_eq!(by_text("Code.cs", code, old, "x"), refused("no_match"), "{old}");
    }
    assert_eq!(
        by_text("Code.cs", "int count, discount;", "count", "n"),
        written("int n, discount;")
    );
    assert_eq!(
        by_text("Code.cs", r#"var s = "one\ntwo";"#, "two", "2"),
        written(r#"var s = "one\n2";"#)
    );
    assert_eq!(by_text("Code.cs", r#"var s = @"C:\temp";"#, "emp", "x"), refused("no_match"));
    assert_eq!(
        by_text("Code.cs", "var s = \"注文する\";", "注文", "購入"),
        written("var s = \"購入する\";")
    );
    assert_eq!(by_text("Code.cs", "F(a, a, a);", "a, a", "b"), refused("ambiguous_match"));
}

#[test]
fn white_space_counts_in_strings_in_comments_ends_and_in_other_files() {
    for (file, text, old) in [
        ("Code.cs", r#"line.Split(" ");"#, r#"line.Split("")"#),
        ("Code.cs", r#"line.Split("");"#, r#"line.Split(" ")"#),
        ("Code.cs", "Trim(' ');", "Trim( '')"),
        ("Code.cs", r#"Log($"{a}{b}");"#, r#"Log($"{a} {b}")"#),
        ("Code.cs", "#if NEVER\nLog(\"a  b\");\n#endif\n", r#"Log("a b")"#),
        ("Code.cs", "// Stop();\nGo();", "// Stop(); Go();"),
        ("build.yml", "steps:\n  - run: a\n", "steps:\n    - run: a"),
    ] {
        assert_eq!(by_text(file, text, old, "x"), refused("no_match"), "{old}");
    }
    let loose = by_text("Code.cs", "A( 1 ); B();", "A(1);\n", "A(2); // Twice.\n");
    assert_eq!(loose, written("A(2); // Twice.\n B();"));
}

#[test]
fn each_match_is_found_and_written_in_the_line_ends_of_its_place() {
    let arguments = json!({"file": "Code.cs", "oldString": "=\n 1;", "newString": "=\n 2;", "replaceAll": true});
    let mixed = "int low =\r\n 1;\r\nint high =\n 1;\r\n";
    assert_eq!(outcome("Code.cs", mixed, arguments), Ok(mixed.replace('1', "2")));
    assert_eq!(by_text("Code.cs", mixed, "=\n 1;", "= 2;"), refused("ambiguous_match"));
    assert_eq!(by_text("Code.cs", "A();\r\nB();\r\n", "\nB();", ""), written("A();\r\n"));
}

const GUARDED: &str = "class A
{
    /// <summary>Old.</summary>
    // Reviewed.
    [Authorize] [Get(new[] { 1 })]
    public int M() => 1;
}
";

#[test]
fn attributes_and_comments_stay_unless_the_new_text_has_its_own() {
    let kept = GUARDED.replace("=> 1", "=> 2");
    assert_eq!(by_symbol(GUARDED, "A.M", "public int M() => 2;"), Ok(kept.clone()));
    assert_eq!(
        by_symbol(GUARDED, "A.M", "/// <summary>New.</summary>\npublic int M() => 2;"),
        Ok(kept.replace("Old", "New"))
    );
    let with_helper = kept.replace("    /// <s", "    int Helper() => 0; // Small.\n\n    /// <s");
    assert_eq!(
        by_symbol(GUARDED, "A.M", "int Helper() => 0; // Small.\n\npublic int M() => 2;"),
        Ok(with_helper)
    );
    assert_eq!(
        by_symbol(GUARDED, "A.M", "int X() => 0;\nint Y() => 0;"),
        refused("cannot_replace")
    );
    assert_eq!(by_symbol(GUARDED, "A.M", ""), written("class A\n{\n    // Reviewed.\n}\n"));

    let checkout = Checkout::of(GUARDED);
    let answer = checkout.call_json(
        "apply_patch",
        json!({"symbol": "A.M", "newString": "[Get]\npublic int M() => 2;"}),
    );
    assert_eq!(checkout.read("Code.cs"), kept.replace("[Authorize] [Get(new[] { 1 })]", "[Get]"));
    assert_eq!(
        answer["notes"],
        json!(["the attribute Authorize is gone, since `newString` does not have it"])
    );
}

#[test]
fn directives_stay_paired() {
    for symbol in ["NET", "NEVER"] {
        let code = format!(
            "class A\n{{\n#if {symbol}\n    [Hidden]\n#endif\n    int M() => 1;\n    int N;\n}}\n"
        );
        assert_eq!(by_symbol(&code, "A.M", "int M() => 2;"), Ok(code.replace("=> 1", "=> 2")));
        let deleted = format!("class A\n{{\n#if {symbol}\n#endif\n    int N;\n}}\n");
        assert_eq!(by_symbol(&code, "A.M", ""), Ok(deleted));
    }
    let two_headers =
        "class A {\n#if NET\nint M(long n)\n#else\nint M(int n)\n#endif\n{ return 1; } }";
    assert_eq!(by_symbol(two_headers, "A.M", "int M(long n) => 2;"), refused("cannot_replace"));
}

#[test]
fn a_symbol_names_exactly_one_declaration() {
    let code = "class Base { public int Own() => 0; }
class A(int seed) : Base, System.IDisposable
{
    int Parse(string text) => 1;
    T Parse<T>(byte[] bytes) => default;
    public void Dispose() { }
    void System.IDisposable.Dispose() { }
    int Price()
    {
        return Half(Own());
        int Half(int value) => value / 2;
    }
}
record R(int Size);";
    for (symbol, new, expected) in [
        ("A.Own", "public int Own() => 1;", "symbol_not_found"),
        ("A.Parse", "T Parse<T>(int n) => default;", "ambiguous_symbol"),
        ("A.Dispose", "public void Dispose() { ; }", "ambiguous_symbol"),
        ("A(int)", "public A(int seed) { }", "wrong_symbol_kind"),
        ("R.Size", "public int Size { get; }", "wrong_symbol_kind"),
        ("A", "public A() { }", "cannot_replace"),
        ("A.Price", "{ return 3; }", "cannot_replace"),
        ("A.Price", "return Own(2);", "cannot_replace"),
        ("A.Price", "Own();", "cannot_replace"),
        ("Code.cs:10", "return 3;", "cannot_replace"),
        ("Code.cs:10", "", "cannot_replace"),
        ("Code.cs:10:Own", "Own();", "cannot_replace"),
    ] {
        assert_eq!(by_symbol(code, symbol, new), refused(expected), "{symbol}");
    }
    let halved = code.replace("value / 2", "value >> 1");
    for symbol in ["Code.cs:11", "Code.cs:11:Half", "Code.cs:10:Half"] {
        assert_eq!(
            by_symbol(code, symbol, "int Half(int value) => value >> 1;"),
            Ok(halved.clone()),
            "{symbol}"
        );
    }
    let checkout = Checkout::of(code);
    let ambiguous =
        checkout.call_json("apply_patch", json!({"symbol": "A.Parse", "newString": ""}));
    assert_eq!(ambiguous["candidates"], json!(["A.Parse(string)", "A.Parse<T>"]));
}

#[test]
fn a_broken_declaration_takes_no_neighbour_with_it() {
    let class =
        |members: &str| format!("class A\n{{\n{members}\n    int Tip() {{ return 7; }}\n}}\n");
    let mended = Ok(class("    int M() => 2;"));
    for (broken, expected) in [
        ("    int M()\n    {\n        if (true) {\n        return 1;\n    }", mended.clone()),
        ("    int M()\n    {\n        return F(1\n    }", mended.clone()),
        (
            "    int M(\n    )\n    {\n\tvar sql = @\"\nSELECT\";\n        return 1\n    }",
            mended.clone(),
        ),
        ("    int[] M = new[]\n    {\n        1 2\n    };", mended.clone()),
        ("    int M() => 1", mended),
        (
            "    int M()\n    {\n        if (true) {\n        F(@\"\n    }\n\");\n    }",
            refused("cannot_replace"),
        ),
        ("    int M()\n    {\n        return 1;\n", refused("cannot_replace")),
        ("    int M() { if (true) { return 1; }", refused("cannot_replace")),
    ] {
        assert_eq!(by_symbol(&class(broken), "A.M", "int M() => 2;"), expected, "{broken}");
    }
    let on_one_line = "class A { int M() { if (true) { return 1; } int Tip() { return 7; } }";
    assert_eq!(by_symbol(on_one_line, "A.M", "int M() => 2;"), refused("cannot_replace"));

    // The brace that one member lacks, the other has too many, so the file parses.
    let balanced = "class A\n{\n    void M()\n    {\n        {\n    }\n    void Tip() { } }\n}\n";
    assert_eq!(
        by_symbol(balanced, "A.M", "void M() { }"),
        written("class A\n{\n    void M() { }\n    void Tip() { } }\n}\n")
    );
}

#[test]
fn new_text_cannot_swallow_what_follows_it() {
    let code = "class A { int M() => 1; int N() => 2; }";
    assert_eq!(
        by_symbol(code, "A.M", "int M() => 3; // Three."),
        written("class A { int M() => 3; // Three.\n int N() => 2; }")
    );
    for open in ["int M() => 3; /* Three.", "string M() => @\"3;", "int M() => 3;\n#if NEVER"] {
        assert_eq!(by_symbol(code, "A.M", open), refused("cannot_replace"), "{open}");
    }
}

#[test]
fn a_member_of_an_enum_has_one_comma() {
    let code = "enum E\n{\n    A,\n    B = 1,\n    C,\n}\n";
    assert_eq!(by_symbol(code, "E.B", "B = 2,"), Ok(code.replace('1', "2")));
    assert_eq!(by_symbol(code, "E.B", "B = 2 // Two."), Ok(code.replace("1,", "2, // Two.")));
    assert_eq!(by_symbol(code, "E.B", ""), written("enum E\n{\n    A,\n    C,\n}\n"));
}

#[test]
fn a_member_of_a_razor_component_is_replaced_in_its_markup() {
    let checkout = Checkout::fixture("blazor");
    let page = "<p>@Size</p>\n@code {\n    [Parameter]\n    public int Size { get; set; }\n    int Other;\n}\n";
    checkout.write("Gauge.razor", page);
    checkout.call(
        "apply_patch",
        json!({"symbol": "Gauge.Size", "newString": "public long Size { get; set; }"}),
    );
    assert_eq!(checkout.read("Gauge.razor"), page.replace("int Size", "long Size"));
}

#[test]
fn a_checksum_guards_a_patch_and_the_answer_gives_the_next() {
    let checkout = Checkout::of("class A { int M() => 1; }");
    let read = checkout.call_json("get_source_text", json!({"symbol": "A.M"}));
    let first = &read["lines"][0]["selection"]["checksum"];
    let patch = |checksum: &Value, value: u32| {
        let new = format!("int M() => {value};");
        checkout.call_json(
            "apply_patch",
            json!({"symbol": "A.M", "newString": new, "expectedChecksum": checksum}),
        )
    };
    let second = &patch(first, 2)["checksum"];
    assert_eq!(patch(first, 3)["code"], "content_changed");
    assert_eq!(checkout.read("Code.cs"), "class A { int M() => 2; }");
    patch(second, 4);
    assert_eq!(checkout.read("Code.cs"), "class A { int M() => 4; }");
}

#[test]
fn what_is_sent_back_as_it_was_read_is_not_doubled() {
    for prelude in [
        "    /// Doc.\n    // ReSharper disable once Unused\n",
        "    /// Doc.\n#if NET\n    [A]\n#endif\n",
        "    /// Doc.\n#if NEVER\n    [A]\n#endif\n",
        "#if NEVER\n    [A]\n#endif\n",
        "    // Why.\n    [A]\n#pragma warning disable X\n",
    ] {
        let member = format!("{prelude}    int M() => 1; // One.\n");
        let code = format!("class A\n{{\n{member}}}\n");
        for (old, new) in [("=> 1", "=> 2"), ("Doc.", "Other doc."), ("[A]", "[B]")] {
            assert_eq!(
                by_symbol(&code, "A.M", &member.replace(old, new)),
                Ok(code.replace(old, new)),
                "{prelude}"
            );
        }
    }
}

#[test]
fn what_is_kept_stays_with_its_declaration() {
    let class = |members: &str| format!("class A\n{{\n{members}\n}}\n");
    let branches = "#if !NET\nint M() => 2;\n#else\nint M() => 3;\n#endif";
    assert_eq!(
        by_symbol(&class("    [Authorize]\n    int M() => 1;"), "A.M", branches),
        refused("cannot_replace")
    );
    assert_eq!(
        by_symbol(&class("    int M() => 1;"), "A.M", branches),
        Ok(class(&branches.replace("int", "    int")))
    );
    assert_eq!(
        by_symbol(&class("    /// Doc.\n    int M() => 1;"), "A.M", "int X() => 2;\nint Y() => 3;"),
        refused("cannot_replace")
    );

    let old = class("    [A]\n    // Why.\n    /// Old.\n    int M() => 1;");
    let new = class("    /// New.\n    // Why.\n    [B]\n    int M() => 2;");
    assert_eq!(by_symbol(&old, "A.M", "/// New.\n[B]\nint M() => 2;"), Ok(new));
    let with_using =
        by_symbol("[Serializable]\nclass C { }\n", "C", "using System;\nclass C { int x; }");
    assert_eq!(with_using, written("using System;\n[Serializable]\nclass C { int x; }\n"));

    let overloads = "class A {\nint M(int n) => 1;\nint M(string s) => 2;\nint N() => M(0); }";
    assert_eq!(
        by_symbol(overloads, "Code.cs:4:M", "int M(string s) => 3;"),
        refused("cannot_replace")
    );
}

#[test]
fn generated_code_is_not_replaced() {
    let checkout = Checkout::of("");
    let emits = "<PropertyGroup><EmitCompilerGeneratedFiles>true</EmitCompilerGeneratedFiles></PropertyGroup>";
    checkout.write("App.csproj", crate::harness::project(emits));
    checkout.write(
        "obj/Debug/net8.0/generated/Maker/Maker.Generator/Made.g.cs",
        "class Made { int M() => 1; }",
    );
    crate::build_records::record_as_generated(&checkout, "obj/Debug/net8.0/generated");
    let answer = checkout
        .call_json("apply_patch", json!({"symbol": "Made.M", "newString": "int M() => 2;"}));
    assert_eq!(answer["code"], "cannot_replace");
}

#[test]
fn the_diff_of_very_many_replacements_has_just_their_lines() {
    let fields: String =
        (0..400).map(|it| format!("public int f{it} = 0;\n// a\n// b\n// c\n")).collect();
    let checkout = crate::harness::Checkout::of(&format!("public class A {{\n{fields}}}\n"));
    let patch = serde_json::json!({"file": "Code.cs", "oldString": "= 0", "newString": "=\n1", "replaceAll": true});
    let answer = checkout.call("apply_patch", patch);
    let second = "@@ -5,3 +6,4 @@\n // c\n-public int f1 = 0;\n+public int f1 =\n+1;\n // a\n@@";
    assert!(answer.contains(second), "{answer}");
}

/// Where the file system ignores case, both spellings of the folder exist.
#[test]
fn a_path_in_another_letter_case_means_the_same_file() {
    let checkout = Checkout::empty();
    checkout.write("App.csproj", crate::harness::project(""));
    checkout.write("Orders/Cart.cs", "class Cart { public int Size => 1; }");
    let patch = |file| json!({"file": file, "oldString": "1", "newString": "2"});
    let answer = checkout.call("apply_patch", patch("orders/cart.cs"));
    assert_eq!(checkout.read("Orders/Cart.cs"), "class Cart { public int Size => 2; }");
    checkout.write("Orders/Cart.cs", "class Cart { public int Size => 1; }");
    assert_eq!(answer, checkout.call("apply_patch", patch("Orders/Cart.cs")));
}
