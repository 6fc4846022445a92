//! Reads and changes the command of our entry in a client's file. Other servers, the entry's other
//! fields, comments and layout stay as they are.

use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike};

use super::NAME;
use super::client::{Client, Syntax};

const COMMAND: &str = "command";
const ARGUMENTS: &str = "args";

pub struct Document<'a> {
    client: &'a Client,
    tree: Tree,
}

enum Tree {
    Json(CstRootNode),
    Toml(DocumentMut),
}

impl<'a> Document<'a> {
    pub fn parse(client: &'a Client, text: &str) -> Result<Self, String> {
        let tree = if client.syntax == Syntax::Toml {
            Tree::Toml(text.parse().map_err(|error| format!("it is not valid TOML: {error}"))?)
        } else {
            Tree::Json(super::merging::parse_json(text)?)
        };
        Ok(Self { client, tree })
    }

    /// The entry's program, if it has one, and its arguments.
    pub fn command(&mut self) -> Result<(Option<String>, Vec<String>), String> {
        let syntax = self.client.syntax;
        let entry = self.entry()?;
        if syntax == Syntax::JsonWithOneList {
            let mut words = entry.words(COMMAND)?.into_iter();
            return Ok((words.next(), words.collect()));
        }
        Ok((entry.word(COMMAND)?, entry.words(ARGUMENTS)?))
    }

    /// `line` is the program and then its arguments.
    pub fn set_command(&mut self, line: &[String]) -> Result<(), String> {
        let client = self.client;
        let mut entry = self.entry()?;
        if let Some(kind) = client.kind {
            entry.set_word("type", kind);
        }
        if client.syntax == Syntax::JsonWithOneList {
            entry.set_words(COMMAND, line);
        } else {
            entry.set_word(COMMAND, &line[0]);
            entry.set_words(ARGUMENTS, &line[1..]);
        }
        Ok(())
    }

    pub fn text(&self) -> String {
        match &self.tree {
            Tree::Json(root) => root.to_string(),
            Tree::Toml(document) => document.to_string(),
        }
    }

    /// Our entry, which is made if it is not there.
    fn entry(&mut self) -> Result<Entry<'_>, String> {
        let section = self.client.section;
        let entry = match &mut self.tree {
            Tree::Json(root) => {
                let top = root.object_value_or_create().ok_or("it holds no JSON object")?;
                let servers = top.object_value_or_create(section);
                servers.and_then(|servers| servers.object_value_or_create(NAME)).map(Entry::Json)
            }
            Tree::Toml(document) => {
                let mut headless = Table::new();
                headless.set_implicit(true);
                let servers =
                    document.entry(section).or_insert(Item::Table(headless)).as_table_like_mut();
                let entry =
                    servers.map(|servers| servers.entry(NAME).or_insert(toml_edit::table()));
                entry.and_then(Item::as_table_like_mut).map(Entry::Toml)
            }
        };
        entry.ok_or_else(|| format!("its `{section}` is not a table of servers"))
    }
}

enum Entry<'a> {
    Json(CstObject),
    Toml(&'a mut dyn TableLike),
}

impl Entry<'_> {
    fn has(&self, key: &str) -> bool {
        match self {
            Self::Json(object) => object.get(key).is_some(),
            Self::Toml(table) => table.contains_key(key),
        }
    }

    fn word(&self, key: &str) -> Result<Option<String>, String> {
        let word = match self {
            Self::Json(object) => object.get(key).and_then(|field| json_word(&field.value()?)),
            Self::Toml(table) => table.get(key).and_then(Item::as_str).map(str::to_owned),
        };
        if word.is_none() && self.has(key) {
            Err(format!("its entry's `{key}` is not a string"))
        } else {
            Ok(word)
        }
    }

    fn words(&self, key: &str) -> Result<Vec<String>, String> {
        if !self.has(key) {
            return Ok(Vec::new());
        }
        let words = match self {
            Self::Json(object) => object
                .array_value(key)
                .and_then(|list| list.elements().iter().map(json_word).collect()),
            Self::Toml(table) => {
                let list = table.get(key).and_then(Item::as_array);
                list.and_then(|list| {
                    list.iter().map(|word| word.as_str().map(str::to_owned)).collect()
                })
            }
        };
        words.ok_or_else(|| format!("its entry's `{key}` is not a list of strings"))
    }

    fn set_word(&mut self, key: &str, word: &str) {
        if self.word(key).is_ok_and(|old| old.as_deref() == Some(word)) {
            return;
        }
        match self {
            Self::Json(object) => match object.get(key) {
                Some(field) => field.set_value(word.into()),
                None => {
                    object.append(key, word.into());
                }
            },
            Self::Toml(table) => {
                let field = table.entry(key).or_insert(toml_edit::value(word));
                let mut value = toml_edit::Value::from(word);
                if let Some(old) = field.as_value() {
                    *value.decor_mut() = old.decor().clone();
                }
                *field = Item::Value(value);
            }
        }
    }

    fn set_words(&mut self, key: &str, words: &[String]) {
        match self {
            Self::Json(object) => set_json_words(object, key, words),
            Self::Toml(table) => {
                if let Some(list) =
                    table.entry(key).or_insert(toml_edit::value(Array::new())).as_array_mut()
                {
                    set_toml_words(list, words);
                }
            }
        }
    }
}

fn json_word(node: &CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}

/// Changes the list word by word, which keeps the comments in it.
fn set_json_words(object: &CstObject, key: &str, words: &[String]) {
    let Some(list) = object.array_value(key) else {
        object.append(
            key,
            CstInputValue::Array(words.iter().map(|word| word.as_str().into()).collect()),
        );
        return;
    };
    let mut old = list.elements().into_iter();
    for word in words {
        match old.next().and_then(|node| node.as_string_lit()) {
            Some(literal) if literal.decoded_value().is_ok_and(|old| old == *word) => {}
            Some(literal) => {
                literal.replace_with(word.as_str().into());
            }
            None => {
                list.append(word.as_str().into());
            }
        }
    }
    for surplus in old {
        surplus.remove();
    }
}

/// Changes the list word by word, which keeps the comments in it.
fn set_toml_words(list: &mut Array, words: &[String]) {
    for (index, word) in words.iter().enumerate() {
        match list.get(index) {
            Some(old) if old.as_str() == Some(word) => {}
            Some(_) => {
                list.replace(index, word);
            }
            None => list.push(word),
        }
    }
    while list.len() > words.len() {
        list.remove(words.len());
    }
}

#[cfg(test)]
mod tests {
    use super::Document;
    use crate::cli::setup::client::CLIENTS;

    #[test]
    fn a_windows_path_survives() {
        let line = [r#"C:\new "one"\sharpsight.exe"#, "--root", r"C:\temp"].map(str::to_owned);
        for client in &CLIENTS {
            let mut document = Document::parse(client, "").unwrap();
            document.set_command(&line).unwrap();
            let read = Document::parse(client, &document.text()).unwrap().command().unwrap();
            assert_eq!(read, (Some(line[0].clone()), line[1..].to_vec()), "{}", client.name);
        }
    }
}
