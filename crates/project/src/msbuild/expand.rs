//! Expansion of `$(Property)` and of property functions.

use std::path::{Path, PathBuf};

use sharpsight_vfs::path;

use super::methods::{self, Value};
use super::text::{
    closing_parenthesis, escape, expression_length, is_name, name_length, split_arguments, unescape,
};
use super::{Document, Evaluation, functions};

/// Limits that stop a property that doubles itself, and calls nested without end.
pub const MAX_VALUE_BYTES: usize = 4 << 20;
const MAX_NESTING: usize = 32;

/// Where an expression stands: in which project, and in which of its files.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub evaluation: &'a Evaluation<'a>,
    pub file: &'a Document,
    nesting: usize,
    is_quiet: bool,
}

/// Replaces each expression that starts with `opener`, such as `$(`. `replace` gets what is between
/// the parentheses. The result is `None` if it outgrows [`MAX_VALUE_BYTES`].
pub fn substitute(
    mut text: &str,
    opener: &str,
    mut replace: impl FnMut(&str, &mut String),
) -> Option<String> {
    let mut result = String::new();
    while let Some(start) = text.find(opener) {
        let Some(length) = expression_length(&text[start..]) else { break };
        result.push_str(&text[..start]);
        replace(text[start + 2..start + length - 1].trim(), &mut result);
        if result.len() > MAX_VALUE_BYTES {
            return None;
        }
        text = &text[start + length..];
    }
    result.push_str(text);
    Some(result)
}

impl<'a> Scope<'a> {
    pub fn new(evaluation: &'a Evaluation<'a>, file: &'a Document) -> Self {
        Scope { evaluation, file, nesting: 0, is_quiet: false }
    }

    pub fn quiet_if(self, is_quiet: bool) -> Self {
        Scope { is_quiet, ..self }
    }

    pub fn warn(&self, code: &'static str, message: &str) {
        if !self.is_quiet {
            self.evaluation.warn_in(self.file, code, message);
        }
    }

    /// An unescaped path, resolved against the project's folder.
    pub fn full_path(&self, written: &str) -> PathBuf {
        path::join(self.evaluation.directory(), written.trim())
    }

    pub fn within_limit(&self, value: Option<String>) -> String {
        value.unwrap_or_else(|| {
            self.warn(
                "limit_exceeded",
                &format!("a value grows past {MAX_VALUE_BYTES} bytes, and is taken as empty"),
            );
            String::new()
        })
    }

    /// The text with its properties expanded, still escaped.
    pub fn expand(&self, text: &str) -> String {
        if !text.contains('$') {
            return text.to_owned();
        }
        self.within_limit(substitute(text, "$(", |body, result| {
            if is_name(body) {
                return self.push_property(body, result);
            }
            match self.call_chain(body) {
                Some(value) => result.push_str(&value.into_escaped()),
                // What Windows' registry holds is a matter of the machine, and MSBuild has none
                // elsewhere.
                None if body.is_empty() || body.starts_with("Registry:") => {}
                None => {
                    let shown: String = body.chars().take(200).collect();
                    self.warn(
                        "unsupported_expression",
                        &format!("$({shown}) cannot be evaluated, and is taken as empty"),
                    );
                }
            }
        }))
    }

    fn push_property(&self, name: &str, result: &mut String) {
        let name = name.to_ascii_lowercase();
        match name.strip_prefix("msbuildthisfile").and_then(|part| file_part(&self.file.path, part))
        {
            Some(part) => result.push_str(&escape(&part)),
            None => result.push_str(self.evaluation.raw(&name)),
        }
    }

    /// Evaluates `Name.Member(…)…` or `[Type]::Member(…)…`.
    fn call_chain(&self, body: &str) -> Option<Value> {
        let inner = Scope { nesting: self.nesting + 1, ..*self };
        if inner.nesting > MAX_NESTING {
            return None;
        }
        let (mut value, mut rest) = if let Some(after_bracket) = body.strip_prefix('[') {
            let (type_name, member) = after_bracket.split_once("]::")?;
            let (name, arguments, rest) = inner.member(member)?;
            (
                functions::call(self, &type_name.trim().to_ascii_lowercase(), &name, &arguments)?,
                rest,
            )
        } else {
            let (name, rest) = body.split_at(name_length(body));
            let mut raw = String::new();
            self.push_property(name, &mut raw);
            (Value::Text(unescape(&raw).into_owned()), rest)
        };
        while !rest.trim_start().is_empty() {
            if let Some(indexer) = rest.trim_start().strip_prefix('[') {
                let (index, after) = indexer.split_once(']')?;
                (value, rest) = (methods::index(value, &inner.expand(index))?, after);
            } else {
                let (name, arguments, after) =
                    inner.member(rest.trim_start().strip_prefix('.')?)?;
                (value, rest) = (methods::call(value, &name, &arguments)?, after);
            }
        }
        Some(value)
    }

    /// Reads `Name` or `Name(arguments)`: the name in lower case, the arguments' values, and what
    /// follows.
    pub fn member<'t>(&self, text: &'t str) -> Option<(String, Vec<String>, &'t str)> {
        let text = text.trim_start();
        let (name, rest) = text.split_at(name_length(text));
        let (name, rest) = (name.to_ascii_lowercase(), rest.trim_start());
        if !rest.starts_with('(') {
            return Some((name, Vec::new(), rest));
        }
        let end = closing_parenthesis(rest)?;
        let values = split_arguments(&rest[1..end])
            .into_iter()
            .map(|each| unescape(&self.expand(each)).into_owned());
        Some((name, values.collect(), &rest[end + 1..]))
    }
}

/// The value of `MSBuildThisFile…` for a lower-case ending such as `directory`.
fn file_part(file: &Path, part: &str) -> Option<String> {
    let directory =
        || functions::with_trailing_slash(path::to_slashes(file.parent().unwrap_or(file)));
    let text =
        |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
    Some(match part {
        "" => text(file.file_name()),
        "name" => text(file.file_stem()),
        "extension" => format!(".{}", text(file.extension())),
        "fullpath" => path::to_slashes(file),
        "directory" => directory(),
        "directorynoroot" => directory().split_once('/')?.1.to_owned(),
        _ => return None,
    })
}
