//! The server's flags among the words of a command line. Which flags there are comes from the
//! grammar.

use std::any::TypeId;
use std::path::PathBuf;

use clap::{Arg, ArgAction};

use crate::cli::command;

pub struct Flag {
    /// The long name, without its dashes.
    name: String,
    /// A switch has none.
    pub value: Option<String>,
    pub is_path: bool,
    is_repeatable: bool,
}

impl Flag {
    pub fn path(name: &str, value: String) -> Self {
        Self { name: name.to_owned(), value: Some(value), is_path: true, is_repeatable: false }
    }

    /// Whether the two set the same thing. Of a repeatable flag, `--property A=1` and
    /// `--property a=2` do, and `--property B=1` does not.
    fn has_same_subject(&self, other: &Self) -> bool {
        let key = |flag: &Self| Some(flag.value.as_ref()?.split('=').next()?.to_lowercase());
        self.name == other.name && (!self.is_repeatable || key(self) == key(other))
    }
}

/// Flags in the order in which they were first set.
#[derive(Default)]
pub struct Flags(pub Vec<Flag>);

impl Flags {
    /// Gives the global flags among `words`, and the words that are left.
    pub fn split(words: &[String]) -> Result<(Self, Vec<String>), String> {
        let known: Vec<_> = command::global_flags().collect();
        let (mut flags, mut others) = (Self::default(), Vec::new());
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let Some((flag, attached)) =
                known.iter().find_map(|flag| Some((flag, spelling(flag, word)?)))
            else {
                others.push(word.clone());
                continue;
            };
            let value = match attached {
                Spelling::WithValue(value) => Some(value.to_owned()),
                Spelling::Alone if flag.get_action().takes_values() => {
                    Some(words.next().ok_or_else(|| format!("its `{word}` has no value"))?.clone())
                }
                Spelling::Alone => None,
            };
            flags.set(Flag {
                name: flag.get_long().unwrap_or_default().to_owned(),
                value,
                is_path: flag.get_value_parser().type_id() == TypeId::of::<PathBuf>(),
                is_repeatable: matches!(flag.get_action(), ArgAction::Append),
            });
        }
        Ok((flags, others))
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|flag| flag.name == name)?.value.as_deref()
    }

    /// Puts `flag` in the place of one that sets the same thing, or else at the end.
    pub fn set(&mut self, flag: Flag) {
        match self.0.iter_mut().find(|old| old.has_same_subject(&flag)) {
            Some(old) => *old = flag,
            None => self.0.push(flag),
        }
    }

    /// The words of the flags whose names are wanted.
    pub fn words(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let mut words = Vec::new();
        for Flag { name, value, .. } in self.0.iter().filter(|flag| is_wanted(&flag.name)) {
            match value {
                // As a word of its own, such a value would be read as a flag.
                Some(value) if value.starts_with('-') => words.push(format!("--{name}={value}")),
                Some(value) => words.extend([format!("--{name}"), value.clone()]),
                None => words.push(format!("--{name}")),
            }
        }
        words
    }
}

enum Spelling<'a> {
    /// As `--solution` or `-s`.
    Alone,
    /// As `--solution=App.sln`, `-s=App.sln` or `-sApp.sln`.
    WithValue(&'a str),
}

/// How `word` spells `flag`, if it does.
fn spelling<'a>(flag: &Arg, word: &'a str) -> Option<Spelling<'a>> {
    let value = if let Some(long) = word.strip_prefix("--") {
        let (name, value) =
            long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
        let mut names =
            flag.get_long().into_iter().chain(flag.get_all_aliases().unwrap_or_default());
        if !names.any(|known| known == name) {
            return None;
        }
        value
    } else {
        let rest = word.strip_prefix('-')?.strip_prefix(flag.get_short()?)?;
        (!rest.is_empty()).then(|| rest.strip_prefix('=').unwrap_or(rest))
    };
    Some(value.map_or(Spelling::Alone, Spelling::WithValue))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_global_flag_of_the_grammar_is_kept() {
        for flag in command::build().get_arguments().filter(|flag| flag.is_global_set()) {
            let mut words = vec![format!("--{}", flag.get_long().unwrap())];
            if flag.get_action().takes_values() {
                words.push("value".to_owned());
            }
            let (flags, others) = Flags::split(&words).unwrap();
            assert_eq!((flags.words(|_| true), others), (words, Vec::new()));
        }
    }
}
