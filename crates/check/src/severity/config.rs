//! `.editorconfig` and `.globalconfig` files, as the compiler reads them.
//!
//! Its dialect is not quite EditorConfig's: a comment may follow a value, `:` may stand for `=`, a
//! line that makes no sense is skipped, and a global file has settings before any section.

use std::path::Path;
use std::sync::OnceLock;

use globset::{GlobBuilder, GlobMatcher};
use sharpsight_project::ConfigFile;
use sharpsight_vfs::path;

/// The `global_level` of a file that is named `.globalconfig`. That of any other is 0.
const DEFAULT_GLOBAL_LEVEL: i32 = 100;

/// The files of one compilation.
pub(super) struct Configs<'s> {
    /// Outermost first.
    files: Vec<Config<'s>>,
}

struct Config<'s> {
    path: &'s Path,
    /// What stands before the first section.
    preamble: Settings<'s>,
    sections: Vec<Section<'s>>,
}

struct Section<'s> {
    name: &'s str,
    settings: Settings<'s>,
    /// Few sections say anything of the compiler's warnings, so this is made on demand.
    matcher: OnceLock<Option<GlobMatcher>>,
}

#[derive(Default)]
struct Settings<'s>(Vec<(&'s str, &'s str)>);

impl<'s> Settings<'s> {
    fn get(&self, key: &str) -> Option<&'s str> {
        self.0.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(key)).map(|&(_, value)| value)
    }

    fn is_true(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }
}

impl<'s> Configs<'s> {
    pub fn parse(files: &'s [ConfigFile]) -> Self {
        Self { files: files.iter().map(Config::parse).collect() }
    }

    /// The value of a key for a source file. A deeper `.editorconfig` wins over an outer one, a
    /// later section over an earlier one, and any of them over a global file.
    pub fn value(&self, source: &Path, key: &str) -> Option<&'s str> {
        for config in self.files.iter().rev().filter(|config| !config.is_global()) {
            let Some(Ok(below)) = config.path.parent().map(|folder| source.strip_prefix(folder))
            else {
                continue;
            };
            let below = path::to_slashes(below);
            for section in config.sections.iter().rev() {
                if let Some(value) = section.settings.get(key)
                    && section.matches(&below)
                {
                    return Some(value);
                }
            }
            if config.preamble.is_true("root") {
                break;
            }
        }
        self.global_value(key)
    }

    /// The highest level wins. Files of that level which disagree leave the key unset.
    fn global_value(&self, key: &str) -> Option<&'s str> {
        let global = self.files.iter().filter(|config| config.is_global());
        let values: Vec<_> =
            global.filter_map(|it| Some((it.global_level(), it.preamble.get(key)?))).collect();
        let (level, value) = *values.iter().max_by_key(|(level, _)| level)?;
        let agrees = |&(own, other): &(i32, &str)| own < level || other.eq_ignore_ascii_case(value);
        values.iter().all(agrees).then_some(value)
    }
}

/// A `\#` or a `\;`, as in the section `[C\#/*.cs]`, starts no comment.
fn without_comment(line: &str) -> &str {
    let mut marks = line.match_indices(['#', ';']).map(|(at, _)| at);
    &line[..marks.find(|&at| !line[..at].ends_with('\\')).unwrap_or(line.len())]
}

impl<'s> Config<'s> {
    fn parse(file: &'s ConfigFile) -> Self {
        let mut config =
            Config { path: &file.path, preamble: Settings::default(), sections: Vec::new() };
        for line in file.text.split(['\n', '\r']) {
            let line = without_comment(line).trim();
            if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                let (settings, matcher) = Default::default();
                config.sections.push(Section { name, settings, matcher });
            } else if let Some((key, value)) = line.split_once(['=', ':']) {
                let settings = match config.sections.last_mut() {
                    Some(section) => &mut section.settings,
                    None => &mut config.preamble,
                };
                settings.0.push((key.trim(), value.trim()));
            }
        }
        config
    }

    fn has_global_name(&self) -> bool {
        self.path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(".globalconfig"))
    }

    fn is_global(&self) -> bool {
        self.has_global_name() || self.preamble.is_true("is_global")
    }

    fn global_level(&self) -> i32 {
        let written = self.preamble.get("global_level").and_then(|level| level.parse().ok());
        written.unwrap_or(if self.has_global_name() { DEFAULT_GLOBAL_LEVEL } else { 0 })
    }
}

impl Section<'_> {
    /// `below` is the source's path from the folder of the section's file.
    fn matches(&self, below: &str) -> bool {
        let matcher = self.matcher.get_or_init(|| {
            let glob = GlobBuilder::new(&glob_of(self.name))
                .literal_separator(true)
                .backslash_escape(true)
                .empty_alternates(true)
                .build();
            Some(glob.ok()?.compile_matcher())
        });
        matcher.as_ref().is_some_and(|matcher| matcher.is_match(below))
    }
}

/// A name without a slash matches in any folder. And `**` stands for any text, unlike in a glob: it
/// crosses folders inside a name, as in `tests/**.cs`, and `a/**/b` needs a folder between the two.
fn glob_of(section: &str) -> String {
    let path = section.trim_start_matches('/');
    let last = path.matches('/').count();
    let segments =
        path.split('/').enumerate().map(|(index, segment)| match segment.split_once("**") {
            None => segment.to_owned(),
            Some(("", "")) if index < last => "*/**".to_owned(),
            Some(("", after)) => format!("**/*{after}"),
            Some((before, after)) => format!("{{{before}*{after},{before}*/**/*{after}}}"),
        });
    let glob = segments.collect::<Vec<_>>().join("/");
    if section.contains('/') { glob } else { format!("**/{glob}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value_in(files: &[(&str, &str)], source: &str) -> Option<String> {
        let file =
            |&(path, text): &(&str, &str)| ConfigFile { path: path.into(), text: text.into() };
        let files: Vec<_> = files.iter().map(file).collect();
        Configs::parse(&files).value(source.as_ref(), "key").map(str::to_owned)
    }

    #[test]
    fn sections_match_as_the_compiler_has_it() {
        let matches = |section: &str, source: &str| {
            let text = format!("[{section}]\nKEY : on # why");
            value_in(&[("/r/.editorconfig", &text)], source) == Some("on".to_owned())
        };
        for section in
            ["*", "*.cs", "*.{cs,vb}", "a/**.cs", "/a/**", "**/b/*.cs", "a**.cs", "**.cs"]
        {
            assert!(matches(section, "/r/a/b/C.cs"), "{section}");
        }
        for section in ["*.vb", "a/*.cs", "b/**.cs", "/C.cs", "c.cs", "**/a/**.cs", "a/**/b/*.cs"] {
            assert!(!matches(section, "/r/a/b/C.cs"), "{section}");
        }
        assert!(matches("a/**.cs", "/r/a/C.cs"));
        assert!(!matches("*", "/other/C.cs"));
    }

    #[test]
    fn the_nearest_file_wins_and_a_root_hides_those_above() {
        let global = ("/r/.globalconfig", "key = global");
        let outer = ("/r/.editorconfig", "[*]\nkey = first\n[*.cs]\nkey = outer");
        let inner = |text| value_in(&[global, outer, ("/r/a/.editorconfig", text)], "/r/a/C.cs");
        assert_eq!(inner("[*]\nkey = inner").unwrap(), "inner");
        assert_eq!(inner("").unwrap(), "outer");
        assert_eq!(inner("root = true").unwrap(), "global");
    }

    #[test]
    fn global_files_go_by_level() {
        let own = ("/r/.globalconfig", "key = own");
        let beside = |text| value_in(&[own, ("/p/rules.config", text)], "/r/C.cs");
        assert_eq!(beside("is_global = true\nkey = package").unwrap(), "own");
        assert_eq!(beside("is_global = true\nglobal_level = 101\nkey = high").unwrap(), "high");
        assert_eq!(beside("is_global = true\nglobal_level = 100\nkey = other"), None);
    }
}
