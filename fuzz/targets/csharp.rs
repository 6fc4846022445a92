#![no_main]

use sharpsight_syntax::{Kind, ParseOptions, outline, parse};

libfuzzer_sys::fuzz_target!(|text: &str| {
    parse(text, &ParseOptions::default())
        .root()
        .descendants()
        .for_each(|node| _ = (node.shape(), node.text()));
    let outline = outline(text, &ParseOptions::default());
    outline
        .root()
        .descendants()
        .filter(|node| node.kind() == Kind::Deferred)
        .for_each(|node| _ = outline.parse_deferred(node));
});
