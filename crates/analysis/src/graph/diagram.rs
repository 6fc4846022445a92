//! The graph as a diagram. Names are labels, never syntax.

use super::rollup::Rollup;
use super::{Graph, Level, Tests};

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
    pub fn diagram(&self, notation: Notation, level: Level, tests: Tests) -> String {
        let rollup = self.rolled_up(level, tests);
        let body = match notation {
            Notation::Mermaid => mermaid(&rollup),
            Notation::Dot => dot(&rollup),
        };
        format!("{}\n{body}", notation.first_line())
    }
}

fn mermaid(rollup: &Rollup) -> String {
    let mut text = "flowchart LR\n".to_owned();
    for (position, name) in rollup.groups.iter().enumerate() {
        text += &format!("  n{position}[\"{}\"]\n", Notation::Mermaid.label(name));
    }
    for ((from, to), link) in &rollup.links {
        text += &format!("  n{from} -->|{}| n{to}\n", link.count);
    }
    text
}

fn dot(rollup: &Rollup) -> String {
    let mut text = "digraph {\n  rankdir=LR;\n  node [shape=box];\n".to_owned();
    for (position, name) in rollup.groups.iter().enumerate() {
        text += &format!("  n{position} [label=\"{}\"];\n", Notation::Dot.label(name));
    }
    for ((from, to), link) in &rollup.links {
        text += &format!("  n{from} -> n{to} [label={}];\n", link.count);
    }
    text + "}\n"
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
