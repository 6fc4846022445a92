//! `apply_patch` with `edits`: one write and one check for many edits.

use expect_test::expect;
use serde_json::json;

use crate::harness::Checkout;
use crate::snapshot::check;

const CODE: &str = "class Cart\r\n{\r\n    int Total() => 1;\r\n}\r\n";

#[test]
fn each_edit_sees_those_before_it() {
    let checkout = Checkout::of(CODE);
    checkout.write("Old.cs", "class Old { }\n");
    checkout.write("Gone.cs", "class Gone { }\n");
    let edits = json!([
        {"file": "Tax/Tax.cs", "content": "static class Tax\n{\n}\n"},
        {"symbol": "Tax", "addMember": "public static int Of(int net)\n{\n    return net / 5;\n}"},
        {"symbol": "Cart.Total", "newString": "int Total() => Tax.Of(1);"},
        {"symbol": "Cart", "addMember": "Gone? gone;"},
        {"file": "Old.cs", "moveTo": "Kept/New.cs"},
        {"file": "Kept/New.cs", "oldString": "Old", "newString": "New"},
        {"file": "Gone.cs", "delete": true},
    ]);
    check(
        &checkout.call("apply_patch", json!({"edits": edits})),
        expect![[r#"
        4 files written
        1 new error in 1 file, 0 mended, 0 remain, 1 new warning, 4 hunks
        Code.cs
          5:5 error CS0246 no type or namespace named Gone is in scope
          5:11 warning CS0169 the field Cart.gone is never used
        +++ Code.cs
        @@ -2,3 +2,5 @@
         {
        -    int Total() => 1;
        +    int Total() => Tax.Of(1);
        +
        +    Gone? gone;
         }
        --- Gone.cs (deleted)
        +++ Kept/New.cs (was Old.cs)
        @@ -1 +1 @@
        -class Old { }
        +class New { }
        +++ Tax/Tax.cs (new)
        @@ -0,0 +1,7 @@
        +static class Tax
        +{
        +    public static int Of(int net)
        +    {
        +        return net / 5;
        +    }
        +}"#]],
    );
    let expected =
        "class Cart\r\n{\r\n    int Total() => Tax.Of(1);\r\n\r\n    Gone? gone;\r\n}\r\n";
    assert_eq!(checkout.read("Code.cs"), expected);
    assert_eq!(checkout.read("Kept/New.cs"), "class New { }\n");
    assert!(!checkout.root().join("Old.cs").exists() && !checkout.root().join("Gone.cs").exists());
}

#[test]
fn one_bad_edit_leaves_every_file_as_it_was() {
    let checkout = Checkout::of(CODE);
    let after_a_good_one = |edit| {
        let good = json!({"file": "Code.cs", "oldString": "1", "newString": "2"});
        checkout.call("apply_patch", json!({"edits": [good, edit]}))
    };
    check(
        &after_a_good_one(json!({"file": "Code.cs", "oldString": "1", "newString": "3"})),
        expect![[r#"
            no_match: edit 2: Code.cs does not hold `oldString`; nothing was written
            Read the file again."#]],
    );
    check(
        &after_a_good_one(json!({"file": "Code.cs", "text": "x"})),
        expect![[r#"
            invalid_argument: edit 2: it has the unknown field `text`; nothing was written
            Each edit is one of {file, oldString, newString}, {symbol, newString}, {symbol, addMember}, {file, content}, {file, moveTo} and {file, delete}."#]],
    );
    check(
        &after_a_good_one(json!({"file": "Code.cs", "moveTo": "Code.cs", "delete": true})),
        expect![[r#"
            invalid_argument: edit 2: it has delete, file, moveTo; nothing was written
            Each edit is one of {file, oldString, newString}, {symbol, newString}, {symbol, addMember}, {file, content}, {file, moveTo} and {file, delete}."#]],
    );
    let outside = after_a_good_one(json!({"file": "../Outside.cs", "content": ""}));
    assert!(outside.starts_with("outside_root"), "{outside}");
    assert_eq!(checkout.read("Code.cs"), CODE);
}

#[test]
fn an_enums_comma_comes_before_the_comment_of_its_last_member() {
    let checkout = Checkout::of("enum E\n{\n    A // The first.\n}\n");
    checkout.call("apply_patch", json!({"edits": [{"symbol": "E", "addMember": "B"}]}));
    assert_eq!(checkout.read("Code.cs"), "enum E\n{\n    A, // The first.\n    B\n}\n");
}
