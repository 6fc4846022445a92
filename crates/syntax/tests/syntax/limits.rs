//! Long chains, deep nesting and huge files, on a test thread's small stack.

use sharpsight_syntax::{Kind, MAX_FILE_BYTES, MAX_NESTING};

use crate::{all, codes, tree, valid};

#[test]
fn flat_chains_are_not_nesting() {
    let cases = [
        ("x = \"a\"", " + \"a\"", ";", Kind::Binary),
        ("a", ".F()", ";", Kind::Invocation),
        ("", "if (a) F(); else ", ";", Kind::If),
        ("x = a is 0", " or 1", ";", Kind::BinaryPattern),
        ("x = a", " < a", ";", Kind::Binary),
    ];
    for (before, link, after, kind) in cases {
        assert_eq!(
            all(&valid(&[before, &link.repeat(50_000), after].concat()), kind).count(),
            50_000,
            "for {link}"
        );
    }
}

#[test]
fn nesting_past_the_limit_costs_one_body() {
    let cases = [
        ("x = ", "(", "1", ")", ";"),
        ("x = ", "F(", "1", ")", ";"),
        ("x = ", "- ", "1", "", ";"),
        ("x = ", "a => ", "1", "", ";"),
        ("x = ", "$\"{", "1", "}\"", ";"),
        ("x = a is ", "[", "1", "]", ";"),
        ("x = typeof(", "A<", "B", ">", ");"),
        ("", "{", "", "}", ""),
    ];
    for (before, open, inner, close, after) in cases {
        let text = |depth: u32| {
            let (open, close) = (open.repeat(depth as usize), close.repeat(depth as usize));
            format!(
                "class C {{ void F() {{ {before}{open}{inner}{close}{after} }} void Kept() {{ }} }}"
            )
        };
        assert_eq!(codes(&text(MAX_NESTING)), [], "for {open}");
        let tree = tree(&text(5 * MAX_NESTING));
        assert_eq!(
            tree.errors().iter().map(|error| error.code).collect::<Vec<_>>(),
            [8078],
            "for {open}"
        );
        assert_eq!(all(&tree, Kind::Method).count(), 2);
    }
    assert_eq!(codes(&"class C {".repeat(50_000)), [8078]);
}

#[test]
fn a_huge_file_is_refused() {
    assert_eq!(codes(&" ".repeat(MAX_FILE_BYTES + 1)), [1504]);
}
