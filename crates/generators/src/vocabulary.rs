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
    /// The words that follow `class`, `struct` and their like.
    types: FxHashSet<String>,
    /// Whether a string has the `this` or the `extension` that declares an extension.
    has_extension: bool,
    /// Which of [`TELLING_APIS`] it uses.
    apis: FxHashSet<&'static str>,
}

const BY_ATTRIBUTE: &str = "ForAttributeWithMetadataName";
/// The compiler's ways to visit any declaration.
const BY_SYNTAX: [&str; 2] = ["CreateSyntaxProvider", "RegisterForSyntaxNotifications"];
const FROM_FILES: [&str; 2] = ["AdditionalTextsProvider", "AdditionalFiles"];
/// With this, code is built from nodes, and its keywords are in no string.
const FROM_NODES: &str = "SyntaxFactory";
/// With this, templates are read from resources, whose words are not known.
const FROM_RESOURCES: &str = "GetManifestResourceStream";
const TELLING_APIS: [&str; 7] = [
    BY_ATTRIBUTE,
    BY_SYNTAX[0],
    BY_SYNTAX[1],
    FROM_FILES[0],
    FROM_FILES[1],
    FROM_NODES,
    FROM_RESOURCES,
];
const TYPE_KEYWORDS: [&str; 5] = ["class", "struct", "interface", "enum", "record"];

impl Vocabulary {
    pub fn has(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    pub fn looks_for(&self, word: &str) -> bool {
        self.sought.contains(word)
    }

    /// Whether it may declare a type of this very name, and does not just refer to one.
    pub fn declares_type(&self, name: &str) -> bool {
        self.types.contains(name) || self.apis.contains(FROM_NODES) && self.has(name)
    }

    pub fn may_write_extensions(&self) -> bool {
        self.has_extension || self.apis.contains(FROM_NODES) || self.has_other_text()
    }

    /// Whether it writes text that is in none of its strings.
    pub fn has_other_text(&self) -> bool {
        self.apis.contains(FROM_RESOURCES) || !TYPE_KEYWORDS.iter().any(|word| self.has(word))
    }

    /// Whether attributes are its only way to find declarations.
    pub fn goes_by_attributes(&self) -> bool {
        self.apis.contains(BY_ATTRIBUTE) && !BY_SYNTAX.iter().any(|api| self.apis.contains(api))
    }

    pub fn reads_files(&self) -> bool {
        FROM_FILES.iter().any(|api| self.apis.contains(api))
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
        self.add_apis(bytes);
    }

    /// The same words, from a generator's source.
    pub fn add_source(&mut self, text: &str) {
        for lexeme in sharpsight_syntax::lexemes(text) {
            let written = &text[lexeme.span.range()];
            if lexeme.is_quoted {
                // An escape must not join the word after it, as in `"\nclass Cart"`.
                let text = written.trim_matches(['"', '@', '$']);
                self.add_literal(
                    &text.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t"),
                );
            } else if written.ends_with("Attribute") {
                self.words.insert(written.to_owned());
            }
        }
        self.add_apis(text.as_bytes());
    }

    fn add_apis(&mut self, code: &[u8]) {
        let is_used = |api: &&str| memchr::memmem::find(code, api.as_bytes()).is_some();
        self.apis.extend(TELLING_APIS.into_iter().filter(is_used));
    }

    fn add_literal(&mut self, text: &str) {
        if text.contains('{') {
            self.files.insert(without_white_space(text));
        }
        let mut previous = "";
        for word in words_of(text.as_bytes()) {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let end = start + word.len();
            if TYPE_KEYWORDS.contains(&std::mem::replace(&mut previous, word)) {
                self.types.insert(word.to_owned());
            }
            self.has_extension |= match word {
                "this" => {
                    let before = text[..start].trim_end();
                    text[end..].starts_with(' ')
                        && (before.is_empty() || before.ends_with(['(', ']']))
                }
                "extension" => text[end..].starts_with(['(', '<']),
                _ => false,
            };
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
