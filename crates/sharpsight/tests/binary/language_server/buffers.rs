//! After any edits to a buffer, the answers are those for the same text on disk.

use std::io::Write;

use expect_test::expect;
use serde_json::json;

use super::{Editor, position};
use crate::harness::Checkout;
use crate::snapshot::check;

const START: &str = "class Cart\r\n{\r\n    int count; // 🛒\n    /* é🛒 */ int Add(int id) => count + id;\r    string Name => \"🛒\" + Add(count);\n}\n";
const USER: &str = "class Till { int Scan(Cart cart) => cart.Add(1); }\n";
const PIECES: [&str; 14] = [
    "",
    "\r\n",
    "\r",
    "\n",
    " ",
    "/* 🛒 */",
    "🛒",
    "é",
    "/*\u{2028}*/",
    "\u{85}",
    "count",
    ";",
    " int more; ",
    "public ",
];

/// An offset that a position can name, so none inside a character or a CRLF.
fn offset_in(text: &str, random: &mut fastrand::Rng) -> usize {
    let offset = text.floor_char_boundary(random.usize(..=text.len()));
    offset - usize::from(text[..offset].ends_with('\r') && text[offset..].starts_with('\n'))
}

fn answers(editor: &mut Editor, text: &str) -> Vec<String> {
    let mut all = vec![editor.ask("diagnostic", "Till.cs", json!({}))];
    all.extend(["diagnostic", "documentSymbol"].map(|it| editor.ask(it, "Code.cs", json!({}))));
    for (offset, _) in text.match_indices("count").chain(text.match_indices("Add")) {
        let params = json!({"position": position(text, offset), "context": {"includeDeclaration": true}, "newName": "Other"});
        let methods = ["definition", "references", "hover", "rename"];
        all.extend(methods.map(|it| editor.ask(it, "Code.cs", params.clone())));
    }
    all.iter().map(|it| editor.show(it)).collect()
}

#[test]
fn a_buffer_answers_as_its_text_would_on_disk() {
    let [edited, saved] = [(); 2].map(|()| Checkout::of(START));
    for checkout in [&edited, &saved] {
        checkout.write("Till.cs", USER);
    }
    let (mut editor, mut exact_places) = (Editor::start(&edited), 0);
    for seed in 0..12 {
        let (mut random, mut text) = (fastrand::Rng::with_seed(seed), START.to_owned());
        editor.open("Code.cs", &text);
        for _ in 0..=seed {
            let start = offset_in(&text, &mut random);
            let near = text.floor_char_boundary(start + 3);
            let end = if random.bool() && !text[near..].starts_with('\n') { near } else { start };
            let piece = random.choice(PIECES).unwrap();
            let range = json!({"start": position(&text, start), "end": position(&text, end)});
            editor.change("Code.cs", json!({"range": range, "text": piece}));
            text.replace_range(start..end, piece);
        }
        saved.write("Code.cs", &text);
        assert_eq!(
            answers(&mut editor, &text),
            answers(&mut Editor::start(&saved), &text),
            "{text:?}"
        );

        // Two servers could agree on wrong positions, so these are held against the test's own.
        for (offset, _) in text.match_indices("count") {
            let place = position(&text, offset);
            let found = editor.ask("documentHighlight", "Code.cs", json!({"position": place}));
            let starts: Vec<_> =
                found.as_array().unwrap().iter().map(|it| &it["range"]["start"]).collect();
            let is_whole_name = !text[..offset].ends_with(char::is_alphanumeric);
            assert!(
                starts.is_empty() || !is_whole_name || starts.contains(&&place),
                "{text:?} {place} {found}"
            );
            exact_places += usize::from(starts.contains(&&place));
        }
    }
    assert!(exact_places >= 12, "only {exact_places} names were found");
}

#[test]
fn edits_are_right_however_a_client_counts_a_mark_or_a_lone_cr() {
    let checkout = Checkout::of("\u{feff}class Cart { }\n");
    checkout.write("Marked.cs", "\u{feff}class A : Cart { }\nclass B : Cart { }\n");
    checkout.write("Mac.cs", "// A comment.\rclass C : Cart { }\r");
    let mut editor = Editor::start(&checkout);
    editor.open("Code.cs", "\u{feff}class Cart { }\n");
    let params = json!({"position": {"line": 0, "character": 7}, "newName": "Bag"});
    let renamed = editor.ask("rename", "Code.cs", params.clone());
    check(
        &editor.show(&renamed),
        expect![[
            r#"{changes:{Code.cs:[{newText:Bag,range:0:7-0:11}],Mac.cs:[{newText:// A comment.\rclass C : Bag { }\r,range:0:0-2:0}],Marked.cs:[{newText:﻿class A : Bag { }\n,range:0:0-1:0},{newText:Bag,range:1:10-1:14}]}}"#
        ]],
    );
    checkout.write("Japanese.cs", b"/* \x93\xfa\x96\x7b */ class D : Cart { }\n");
    let refusal = editor.ask("rename", "Code.cs", params);
    assert_eq!(
        refusal["error"],
        "Japanese.cs is not UTF-8, so its columns are in doubt; open it first"
    );
}

#[test]
fn half_an_emoji_and_a_damaged_message_do_not_end_the_server() {
    let checkout = Checkout::of("");
    let mut editor = Editor::start(&checkout);
    let item = json!({"uri": editor.uri("Code.cs"), "languageId": "csharp", "version": 1, "text": "/*HALF\\ud83d*/class A : B { }"});
    let opening = json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": item}});
    for body in ["{bad".to_owned(), opening.to_string().replace("HALF", r"\ud83d")] {
        write!(editor.stdin, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }
    let errors = editor.ask("diagnostic", "Code.cs", json!({}));
    assert_eq!(editor.show(&errors["items"][0]["range"]), "0:21-0:22");
}
