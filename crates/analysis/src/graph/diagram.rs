//! The graph as a diagram. Names are labels, never syntax.

use std::fmt::Write;

use super::{Graph, Level};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Mermaid,
    Dot,
}

impl Notation {
    /// How each of our diagrams starts.
    pub fn first_line(self) -> &'static str {
        match self {
            Self::Mermaid => "%% sharpsight graph",
            Self::Dot => "// sharpsight graph",
        }
    }

    fn label(self, name: &str) -> String {
        let escape = |c: char| match (self, c) {
            (_, ' ' | '.' | '_' | ',') => c.to_string(),
            _ if c.is_alphanumeric() => c.to_string(),
            (Self::Mermaid, _) => format!("#{};", u32::from(c)),
            (Self::Dot, '"' | '\\') => format!("\\{c}"),
            (Self::Dot, _) if c == '&' || c.is_control() => format!("&#{};", u32::from(c)),
            (Self::Dot, _) => c.to_string(),
        };
        name.chars().map(escape).collect()
    }
}

impl Graph<'_> {
    /// Each arrow has the number of edges that it stands for.
    pub fn diagram(&self, notation: Notation, level: Level, includes_tests: bool) -> String {
        let rollup = self.rolled_up(level, includes_tests);
        let is_dot = notation == Notation::Dot;
        let opening =
            if is_dot { "digraph {\n  rankdir=LR;\n  node [shape=box];" } else { "flowchart LR" };
        let mut text = format!("{}\n{opening}\n", notation.first_line());
        for (position, label) in rollup.groups.iter().map(|name| notation.label(name)).enumerate() {
            _ = if is_dot {
                writeln!(text, "  n{position} [label=\"{label}\"];")
            } else {
                writeln!(text, "  n{position}[\"{label}\"]")
            };
        }
        for ((from, to), (count, _)) in &rollup.links {
            _ = if is_dot {
                writeln!(text, "  n{from} -> n{to} [label={count}];")
            } else {
                writeln!(text, "  n{from} -->|{count}| n{to}")
            };
        }
        text + if is_dot { "}\n" } else { "" }
    }
}

#[cfg(test)]
mod tests {
    use super::Notation;

    #[test]
    fn a_name_cannot_end_its_label() {
        let name = "Map<K, V>\"] --> x\\\n&`";
        assert_eq!(
            Notation::Mermaid.label(name),
            "Map#60;K, V#62;#34;#93; #45;#45;#62; x#92;#10;#38;#96;"
        );
        assert_eq!(Notation::Dot.label(name), "Map<K, V>\\\"] --> x\\\\&#10;&#38;`");
    }
}
