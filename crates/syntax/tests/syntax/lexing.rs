//! Literals, identifiers, directives, lines and language versions.

use sharpsight_syntax::LiteralValue::{self, *};
use sharpsight_syntax::{
    Kind, LanguageVersion, LineColumn, LineIndex, ParseOptions, Shape, literal_value, parse,
};

use crate::{all, codes, first, valid};

fn value(literal: &str) -> LiteralValue {
    literal_value(first(&valid(&format!("x = {literal};")), Kind::Literal)).unwrap()
}

#[test]
fn numbers_are_typed_by_suffix_and_magnitude() {
    let decimal = |mantissa, scale| Decimal { mantissa, scale };
    let cases = [
        ("2_147_483_647", Int(i32::MAX)),
        ("2147483648", UInt(1 << 31)),
        ("4294967296", Long(1 << 32)),
        ("4294967296u", ULong(1 << 32)),
        ("0x8000_0000_0000_0000L", ULong(1 << 63)),
        ("0x_1f", Int(31)),
        ("0b101Lu", ULong(5)),
        ("1f", Float(1.0)),
        (".5e+1", Double(5.0)),
        ("1.50m", decimal(150, 2)),
        ("2e3m", decimal(2000, 0)),
        ("25e-29m", decimal(2, 28)),
        ("79228162514264337593543950335m", decimal((1 << 96) - 1, 0)),
        ("9.99999999999999999999999999999m", decimal(10u128.pow(28), 27)),
    ];
    for (literal, expected) in cases {
        assert_eq!(value(literal), expected, "for {literal}");
    }
}

#[test]
fn strings_in_every_form() {
    let cases = [
        (r#""a\t\x41\u0042\U0001F600\e\"""#, "a\tAB😀\u{1b}\""),
        (r#"@"a\""b""#, "a\\\"b"),
        (r#"""""a"""b"""""#, "a\"\"\"b"),
        ("\"\"\"\r\n    a\r\n\r\n     \"b\"\r\n    \"\"\"", "a\r\n\r\n \"b\""),
    ];
    for (literal, expected) in cases {
        assert_eq!(value(literal), String(expected.into()), "for {literal}");
    }
    assert_eq!(value("\"a\"u8"), Utf8String("a".into()));
    assert_eq!(value(r"'\''"), Char(39));
    assert_eq!(value(r"'\uD800'"), Char(0xD800));
}

#[test]
fn interpolations() {
    let tree = valid(r#"x = $"{{{a,2:x y}{(b ? "}" : c)}" + $$"""{d}{{{e}}}""";"#);
    let texts = |kind| all(&tree, kind).map(|node| node.text()).collect::<Vec<_>>();
    assert_eq!(texts(Kind::Interpolation), ["{a,2:x y}", r#"{(b ? "}" : c)}"#, "{{e}}"]);
    assert_eq!(texts(Kind::InterpolatedText), ["{{", "x y", "{d}{", "}"]);
}

#[test]
fn malformed_tokens() {
    let cases = [
        ("x = 1_;", 1013),
        ("x = 18446744073709551616;", 1021),
        ("x = 1e39f;", 594),
        ("x = 'ab';", 1012),
        (r#"x = "\q";"#, 1009),
        ("x = $\"}\";", 8086),
        ("x = $\"{a:b {c}\";", 1056),
        ("x = \"\"\"\n a\n  \"\"\";", 8999),
        ("/* open", 1035),
        ("`", 1056),
        ("#line \"a.cs\"", 1576),
        ("#if A\n", 1027),
        ("#else\n", 1028),
        ("#if A &&\n#endif", 1517),
        ("F(); #if A\n", 1040),
        ("F();\n#define A", 1032),
    ];
    for (text, code) in cases {
        assert_eq!(codes(text), [code], "for {text}");
    }
}

#[test]
fn identifiers_resolve_their_escapes() {
    let tree = valid("F(@class, \\u0069nt, a\u{200D}ß, @var);");
    let idents: Vec<_> = all(&tree, Kind::Name)
        .filter_map(
            |node| if let Shape::Name { ident, .. } = node.shape() { Some(ident) } else { None },
        )
        .collect();
    assert_eq!(
        idents.iter().map(|ident| ident.name().as_str()).collect::<Vec<_>>(),
        ["F", "class", "int", "aß", "var"]
    );
    assert!(idents[0].is("F") && !idents[4].is("var"));
    assert!(idents.iter().all(|ident| tree.may_mention(&ident.name())));
}

#[test]
fn conditions_choose_a_branch() {
    let text = "#define OWN\n#if A && !(B == OWN)\none();\n#if C\n#endif\n#elif B // why\ntwo();\n#else\n\"three\n#endif\n";
    let options = |defines: &[&str]| ParseOptions {
        defines: defines.iter().map(|&s| s.into()).collect(),
        ..ParseOptions::default()
    };
    let tree = parse(text, &options(&["A", "B"]));
    assert_eq!((tree.errors(), first(&tree, Kind::Name).text()), (&[][..], "two"));
    let inactive: Vec<_> = tree.inactive_spans().iter().map(|span| &text[span.range()]).collect();
    assert_eq!(inactive, ["one();\n#if C\n#endif\n", "\"three\n"]);
    assert_eq!(tree.consulted_symbols(), [("A".into(), true), ("B".into(), true)]);
    assert!(tree.is_valid_for(&options(&["B", "C", "A"])) && !tree.is_valid_for(&options(&["A"])));
    assert_eq!(first(&parse(text, &options(&["A"])), Kind::Name).text(), "one");
}

#[test]
fn nullable_contexts_and_file_directives() {
    let text = "#!/bin/run\n#:sdk Some.Sdk \na();\n#nullable enable\nb();\n#nullable restore warnings\nc();";
    let tree = valid(text);
    let contexts = all(&tree, Kind::Name).map(|name| tree.nullable_context(name.span().start));
    let contexts: Vec<_> =
        contexts.map(|context| (context.annotations, context.warnings)).collect();
    assert_eq!(contexts, [(None, None), (Some(true), Some(true)), (Some(true), None)]);
    assert_eq!(tree.file_directives().map(|(_, text)| text).collect::<Vec<_>>(), ["sdk Some.Sdk"]);
}

#[test]
fn lines_and_utf16_columns() {
    let text = "\u{FEFF}a\r\nb\rc\u{85}d\u{2028}e\u{2029}😀f\n";
    let index = LineIndex::new(text);
    for (letter, line, column) in
        [('a', 1, 1), ('b', 2, 1), ('c', 3, 1), ('d', 4, 1), ('e', 5, 1), ('f', 6, 3)]
    {
        let (offset, position) = (text.find(letter).unwrap() as u32, LineColumn { line, column });
        assert_eq!((index.line_column(offset), index.offset(position)), (position, Some(offset)));
    }
    assert_eq!(index.line_count(), 7);
    for (line, column) in [(0, 1), (1, 3), (6, 2), (8, 1)] {
        assert_eq!(index.offset(LineColumn { line, column }), None);
    }
}

#[test]
fn language_versions() {
    let read = |spelling| LanguageVersion::parse(spelling).map(|version| version.to_string());
    for (spelling, shown) in
        [("10", "10.0"), ("7.3", "7.3"), ("6.0", "6"), ("ISO-2", "2"), ("Latest", "14.0")]
    {
        assert_eq!(read(spelling).as_deref(), Some(shown));
    }
    assert_eq!(read("7.4"), None);
}

#[test]
fn columns_are_right_all_along_a_long_line() {
    let text = format!("é\r\n{}\u{2028}end", "aé😀€".repeat(400));
    let lines = sharpsight_syntax::LineIndex::new(text.as_str());
    let line = lines.line_span(2).unwrap();
    assert_eq!((line.start, line.end), (4, 4004));
    for (at, _) in text[line.range()].char_indices() {
        let units = text[4..4 + at].encode_utf16().count() as u32;
        assert_eq!(lines.line_column(4 + at as u32).column, units + 1);
    }
}
