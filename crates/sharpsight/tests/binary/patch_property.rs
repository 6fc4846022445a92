//! Whatever the old and the new text of a declaration, a patch changes no token outside it.

use std::ops::Range;

use serde_json::json;
use sharpsight_syntax::{Kind, Node, ParseOptions, Shape, lexemes};

use crate::harness::Checkout;

const ROUNDS: usize = 600;

/// What the example solution lacks: members with no modifier, which parse as statements after an
/// unclosed brace.
const PLAIN_MEMBERS: &str = r#"class Plain
{
    /// <summary>Counts.</summary>
    [Obsolete("no"), Pure]
    int Count(int[] all)
    {
        var sum = 0;
        foreach (var one in all) { sum += Twice(one); }
        return sum;

        int Twice(int n)
        {
            return n * 2;
        }
    }

    [ThreadStatic] int total = 1; int other = 2;

    string Quote() => @"a
b"; /* Between. */
    int Short() { return 7; }

    [Pure]
    int Size
    {
        get { return total; }
    }

    class Inner
    {
        void Go() { if (true) { Go(); } }
    }

    enum Tone { [Old] Low, High = 2 }

    void Last() { }
}
"#;

fn samples() -> Vec<String> {
    let root = xtask::files::repository().join("examples/shop");
    let files = xtask::files::walk(&root, &["bin", "obj"]).unwrap();
    let sources = files.iter().filter(|file| file.extension().is_some_and(|it| it == "cs"));
    let mut samples: Vec<_> =
        sources.map(|file| std::fs::read_to_string(root.join(file)).unwrap()).collect();
    samples.extend(vec![PLAIN_MEMBERS.to_owned(); samples.len()]);
    samples
}

/// A declaration of a sound file.
struct Declaration {
    whole: Range<usize>,
    /// Where its attributes end, and its first other token starts.
    code_start: usize,
    name: Range<usize>,
}

fn declarations(text: &str) -> Vec<Declaration> {
    let tree = sharpsight_syntax::parse(text, &ParseOptions::default());
    let declaration = |node: Node| {
        let name = match node.shape() {
            Shape::TypeDecl { name, .. }
            | Shape::Method { name, .. }
            | Shape::LocalFunction { name, .. }
            | Shape::Constructor { name, .. }
            | Shape::Property { name, .. }
            | Shape::EnumMember { name, .. } => name.span().range(),
            Shape::Field { declarators, .. } => {
                let start = declarators.first()?.span().start as usize;
                start..start + 1
            }
            _ => return None,
        };
        let code_start = match node.children().rfind(|child| child.kind() == Kind::Attribute) {
            Some(last) => tree.skip_trivia(tree.skip_trivia(last.span().end) + 1),
            None => node.span().start,
        };
        Some(Declaration { whole: node.span().range(), code_start: code_start as usize, name })
    };
    tree.root().descendants().filter_map(declaration).collect()
}

/// The text with one token after `from` dropped, or with something opened before it.
fn broken(text: &str, from: usize, random: &mut fastrand::Rng) -> String {
    let later: Vec<_> =
        lexemes(text).into_iter().map(|it| it.span.range()).filter(|it| it.start > from).collect();
    let closers: Vec<_> = later
        .iter()
        .filter(|it| ["}", ")", ";"].contains(&&text[(*it).clone()]))
        .cloned()
        .collect();
    let pool = if random.bool() && !closers.is_empty() { closers } else { later };
    let Some(token) = random.choice(pool) else { return text.to_owned() };
    let (before, after) = text.split_at(token.start);
    match random
        .choice(["", "", "", "{ ", "} ", "( ", "[ ", "\" ", "@\" ", "/* ", "// ", "$\"{ "])
        .unwrap()
    {
        "" => format!("{before}{}", &text[token.end..]),
        opened => format!("{before}{opened}{after}"),
    }
}

fn tokens(text: &str) -> Vec<&str> {
    lexemes(text).iter().map(|lexeme| &text[lexeme.span.range()]).collect()
}

#[test]
fn no_token_outside_the_named_declaration_changes() {
    let (checkout, samples) = (Checkout::of(""), samples());
    let mut server = checkout.serve(&[]);
    let mut random = fastrand::Rng::with_seed(15);
    let (mut sound_refused, mut broken_written) = (Vec::new(), 0);
    for round in 0..ROUNDS {
        let sample = random.choice(&samples).unwrap();
        let Some(Declaration { whole, code_start, name }) = random.choice(declarations(sample))
        else {
            continue;
        };
        let (before, after) = (&sample[..whole.start], &sample[whole.end..]);
        let (breaks_old, breaks_new, has_own_attribute) =
            (random.u8(..3) == 0, random.u8(..3) == 0, random.u8(..4) == 0);

        let mut old = sample[whole.clone()].to_owned();
        if breaks_old {
            old = broken(&old, name.end - whole.start, &mut random);
        }
        let mut new = sample[code_start..whole.end].to_owned();
        if breaks_new {
            new = broken(&new, name.end - code_start, &mut random);
        }
        new = format!(
            "{}{new}{}",
            if has_own_attribute { "[Own] " } else { "" },
            ["", " // Note."][random.usize(..2)]
        );

        let text = format!("{before}{old}{after}");
        checkout.write("Code.cs", &text);
        let line_start = sample[..name.start].rfind('\n').map_or(0, |at| at + 1);
        let (line, column) =
            (sample[..name.start].matches('\n').count() + 1, name.start - line_start + 1);
        let arguments = json!({"symbol": format!("Code.cs:{line}:{column}"), "newString": new});
        let (answer, result) =
            (server.call_json("apply_patch", arguments.clone()), checkout.read("Code.cs"));
        let context = format!(
            "round {round}: {arguments}\n{answer}\n--- before\n{text}\n--- after\n{result}"
        );

        if answer["code"].is_string() {
            assert!(result == text && answer["code"] != "internal_error", "{context}");
            sound_refused.extend((!breaks_old && !breaks_new).then_some(context));
            continue;
        }
        broken_written += usize::from(breaks_old || breaks_new);
        let kept = if has_own_attribute { before } else { &sample[..code_start] };
        // An enum's comma moves before a comment that ends the new text.
        assert!(
            result.starts_with(kept) && result.ends_with(after.trim_start_matches(',')),
            "{context}"
        );
        // The same characters are not enough: a comment or a string that is left open would take
        // them in.
        assert!(tokens(&result).ends_with(&tokens(after)), "{context}");
        if !breaks_old && !breaks_new {
            assert_eq!(
                tokens(&result),
                [tokens(kept), tokens(&new), tokens(after)].concat(),
                "{context}"
            );
        }
    }
    assert_eq!(sound_refused, [""; 0]);
    assert!(
        broken_written > ROUNDS / 5,
        "only {broken_written} patches with broken text were written"
    );
}
