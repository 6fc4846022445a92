//! Source is decoded as the compiler does it: by its byte order mark, else the project's
//! `CodePage`, else as UTF-8.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, project};
use crate::snapshot::{check, common_answer};

fn in_code_page(number: u32) -> String {
    project(&format!("<PropertyGroup><CodePage>{number}</CodePage></PropertyGroup>"))
}

fn bytes(checkout: &Checkout, file: &str) -> Vec<u8> {
    std::fs::read(checkout.path(file)).unwrap()
}

#[test]
fn a_bad_byte_in_a_name_is_reported_until_the_code_page_is_set() {
    let checkout = Checkout::of(
        "\u{feff}public class A { public static int Değer() => 1; public int Plain; }",
    );
    checkout.write("Use.cs", b"class B { int M() => A.De\xF0er(); }");
    let mut server = checkout.serve(&[]);

    check(
        &server.call("find_references", json!({"symbol": "A.Değer"})),
        expect![[r#"
            A.Değer()  Code.cs:1:36
            0 references, incomplete
            Use.cs:1 has a byte in its code that is not text in the file's encoding, so a name may be misread: set CodePage in the project, or save the file as UTF-8"#]],
    );
    check(
        &server.call("get_diagnostics", json!({"file": "Use.cs"})),
        expect![[r#"
            2 errors in 1 file
            Use.cs:1 has a byte in its code that is not text in the file's encoding, so a name may be misread: set CodePage in the project, or save the file as UTF-8
            Use.cs
              1:26 error CS1002 `;` is expected
              1:26 error CS1056 unexpected character '�'"#]],
    );
    let rename =
        |symbol, new_name| json!({"symbol": symbol, "newName": new_name, "applyEdits": true});
    check(
        &server.error("rename_symbol", rename("A.Değer", "Eğer")),
        expect![[r#"
            rename_incomplete: nothing was written: a use of the name may lie in what was not read
            Mend these, and call again. preview_rename lists the edits that are known:
              Use.cs:1 has a byte in its code that is not text in the file's encoding, so a name may be misread: set CodePage in the project, or save the file as UTF-8"#]],
    );
    check(
        &server.call("rename_symbol", rename("A.Plain", "Simple")),
        expect![[r#"
            A.Plain  Code.cs:1:61
            renamed to Simple: 1 edit in 1 file written
            0 new errors, 0 mended, 2 remain
            0 conflicts, 1 file, complete
            edited
              Code.cs 1"#]],
    );

    checkout.write("App.csproj", in_code_page(1254));
    check(
        &server.call("get_source_text", json!({"file": "Use.cs"})),
        expect![[r#"
            1 line, complete
            Use.cs lines 1-1 of 1  checksum 2c16aca232f02212
              1:class B { int M() => A.Değer(); }"#]],
    );
    check(
        &server.call("rename_symbol", rename("A.Değer", "Eğer")),
        expect![[r#"
            A.Değer()  Code.cs:1:36
            renamed to Eğer: 2 edits in 2 files written
            0 new errors, 0 mended, 0 remain
            0 conflicts, 2 files, complete
            edited
              Code.cs 1
              Use.cs 1"#]],
    );
    assert_eq!(bytes(&checkout, "Use.cs"), b"class B { int M() => A.E\xF0er(); }");
}

#[test]
fn a_patch_writes_in_the_projects_code_page() {
    let checkout = Checkout::of("class Menu { string Title = \"cafe\"; }");
    checkout.write("App.csproj", in_code_page(1252));
    checkout
        .call("apply_patch", json!({"file": "Code.cs", "oldString": "cafe", "newString": "café"}));
    assert_eq!(bytes(&checkout, "Code.cs"), b"class Menu { string Title = \"caf\xE9\"; }");
    checkout
        .call("apply_patch", json!({"file": "Code.cs", "oldString": "café", "newString": "thé"}));
    assert_eq!(bytes(&checkout, "Code.cs"), b"class Menu { string Title = \"th\xE9\"; }");
}

#[test]
fn a_stray_byte_in_a_comment_hides_nothing_and_is_kept() {
    let checkout = Checkout::of("public class Box { public static int Größe() => 1; }");
    let user = |name: &str| {
        [b"// \xA9 2009\n", format!("class Use {{ int Of() => Box.{name}(); }}").as_bytes()]
            .concat()
    };
    checkout.write("Use.cs", user("Größe"));
    let answer = checkout.call_json(
        "rename_symbol",
        json!({"symbol": "Größe", "newName": "Size", "applyEdits": true}),
    );
    assert_eq!(answer["complete"], true);
    assert_eq!(bytes(&checkout, "Use.cs"), user("Size"));
}

#[test]
fn utf16_without_a_byte_order_mark_is_named_as_misread() {
    let checkout = Checkout::of("public class A { public static void Go() { } }");
    checkout.write(
        "Use.cs",
        "class B { void M() => A.Go(); }"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    let answer = checkout
        .call("rename_symbol", json!({"symbol": "A.Go", "newName": "Leave", "applyEdits": true}));
    check(
        &answer,
        expect![[r#"
            rename_incomplete: nothing was written: a use of the name may lie in what was not read
            Mend these, and call again. preview_rename lists the edits that are known:
              Use.cs:1 has a byte in its code that is not text in the file's encoding, so a name may be misread: set CodePage in the project, or save the file as UTF-8"#]],
    );
}

#[test]
fn a_bad_byte_that_escapes_a_quote_is_named_as_misread() {
    let checkout = Checkout::of("public class A { public static void Go() { } }");
    let sources = [
        "class B { void M() { var s = \"表\"; A.Go(); } }",
        "class B { void M() { F(\"表\"); A.Go(); F(\"表\"); } }",
    ];
    let rename = json!({"symbol": "A.Go", "newName": "Leave", "applyEdits": true});
    let refusal = common_answer(sources, |code| {
        checkout.write("Use.cs", encoding_rs::SHIFT_JIS.encode(code).0);
        checkout.call("rename_symbol", rename.clone())
    });
    check(
        &refusal,
        expect![[r#"
            rename_incomplete: nothing was written: a use of the name may lie in what was not read
            Mend these, and call again. preview_rename lists the edits that are known:
              Use.cs:1 has a byte in its code that is not text in the file's encoding, so a name may be misread: set CodePage in the project, or save the file as UTF-8"#]],
    );
}
