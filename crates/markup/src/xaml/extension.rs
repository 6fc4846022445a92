//! Markup extensions: `{Binding Total, Converter={x:Static local:Money.Format}}`.

use crate::Piece;

pub(super) struct Extension<'a> {
    pub name: Piece<'a>,
    /// Each one's name, if it has one, and value.
    pub arguments: Vec<(Option<Piece<'a>>, Piece<'a>)>,
}

impl<'a> Extension<'a> {
    /// None for plain text, which `{}` may introduce.
    pub fn parse(value: Piece<'a>) -> Option<Self> {
        let inner = value
            .trim()
            .strip_prefix("{")
            .filter(|inner| !inner.text.starts_with('}') && inner.text.ends_with('}'))?;
        let inner = inner.slice(0, inner.text.len() - 1).trim();
        let end = inner.text.find(char::is_whitespace).unwrap_or(inner.text.len());
        let (mut rest, mut arguments) = (inner.after(end), Vec::new());
        while !rest.text.trim().is_empty() {
            let (argument, later) =
                split_outside(rest, ',').unwrap_or((rest, rest.after(rest.text.len())));
            arguments.push(
                split_outside(argument, '=').map_or((None, argument.trim()), |(name, value)| {
                    (Some(name.trim()), value.trim())
                }),
            );
            rest = later;
        }
        Some(Self { name: inner.slice(0, end), arguments })
    }

    pub fn named(&self, wanted: &str) -> Option<Piece<'a>> {
        self.arguments
            .iter()
            .find(|(name, _)| name.is_some_and(|name| name.text == wanted))
            .map(|&(_, value)| value)
    }

    /// The argument that may be given without its name.
    pub fn first(&self, name: &str) -> Option<Piece<'a>> {
        self.arguments
            .iter()
            .find(|(name, _)| name.is_none())
            .map(|&(_, value)| value)
            .or_else(|| self.named(name))
    }
}

/// At the first separator that is in no brackets or quotes.
fn split_outside(text: Piece<'_>, separator: char) -> Option<(Piece<'_>, Piece<'_>)> {
    let (mut depth, mut is_quoted) = (0_usize, false);
    let is_it = |c: char| {
        match c {
            '\'' => is_quoted = !is_quoted,
            '{' | '(' | '[' if !is_quoted => depth += 1,
            '}' | ')' | ']' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == separator && depth == 0 && !is_quoted
    };
    text.text.find(is_it).map(|at| text.around(at))
}
