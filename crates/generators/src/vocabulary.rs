//! The names that an unknown generator spells, which are all that can be learnt without running it.
//!
//! A generator finds its attributes by name, and writes its fixed declarations from string
//! literals. So one that reads `[AutoNotify]` and adds `PropertyChanged` spells both.

use rustc_hash::FxHashSet;

#[derive(Default)]
pub(crate) struct Vocabulary {
    words: FxHashSet<String>,
    /// The words that are a whole string, or are called in one.
    sought: FxHashSet<String>,
    /// The strings that could be a whole file, without their white space.
    files: FxHashSet<String>,
}

impl Vocabulary {
    pub fn has(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    pub fn looks_for(&self, word: &str) -> bool {
        self.sought.contains(word)
    }

    /// Whether a generated file is one of its strings, as it stands.
    pub fn has_file(&self, text: &str) -> bool {
        self.files.contains(&without_white_space(text))
    }

    /// An assembly keeps its string literals in UTF-16, at any offset. Of its UTF-8 text, which is
    /// mostly the generator's own identifiers, only the names of attributes are telling.
    pub fn add_assembly(&mut self, bytes: &[u8]) {
        for start in [0, 1] {
            let units = bytes.get(start..).unwrap_or_default().chunks_exact(2);
            let ascii: Vec<u8> = units.map(|unit| if unit[1] == 0 { unit[0] } else { 0 }).collect();
            for literal in ascii.split(|&byte| byte == 0 || !byte.is_ascii()) {
                self.add_literal(std::str::from_utf8(literal).unwrap_or_default());
            }
        }
        let attributes = words_of(bytes).filter(|word| word.ends_with("Attribute"));
        self.words.extend(attributes.map(str::to_owned));
    }

    /// The same words, from a generator's source.
    pub fn add_source(&mut self, text: &str) {
        for lexeme in sharpsight_syntax::lexemes(text) {
            let written = &text[lexeme.span.range()];
            if lexeme.is_quoted {
                self.add_literal(written.trim_matches(['"', '@', '$']));
            } else if written.ends_with("Attribute") {
                self.words.insert(written.to_owned());
            }
        }
    }

    fn add_literal(&mut self, text: &str) {
        if text.contains('{') {
            self.files.insert(without_white_space(text));
        }
        for word in words_of(text.as_bytes()) {
            let end = word.as_ptr().addr() - text.as_ptr().addr() + word.len();
            if word == text || text[end..].starts_with('(') {
                self.sought.insert(word.to_owned());
            }
            self.words.insert(word.to_owned());
        }
    }
}

fn without_white_space(text: &str) -> String {
    text.split_whitespace().collect()
}

/// The runs of ASCII letters, digits and underscores, but for those of one character.
fn words_of(bytes: &[u8]) -> impl Iterator<Item = &str> {
    let runs = bytes.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    runs.filter(|run| run.len() > 1).filter_map(|run| std::str::from_utf8(run).ok())
}
