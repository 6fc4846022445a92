//! Response files: switches that are kept in a file, for MSBuild or for the compiler.

use std::path::Path;

use sharpsight_vfs::{Vfs, path};

use crate::model::LoadOptions;
use crate::msbuild::{escape, split_outside};
use crate::plan::Properties;

const MAX_FILES: usize = 32;

/// The arguments, which keep their quotes.
fn arguments(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        let line = line.replace('\t', " ");
        found.extend(
            split_outside(&line, b' ', b"\"")
                .into_iter()
                .filter(|word| !word.is_empty())
                .map(str::to_owned),
        );
    }
    found
}

/// The lower-case name and the value of an argument such as `-define:A` or `/unsafe`.
fn switch(argument: &str) -> Option<(String, &str)> {
    let rest = argument.strip_prefix(['-', '/'])?.trim_start_matches('-');
    let (name, value) = rest.split_once(':').unwrap_or((rest, ""));
    (!name.contains(['/', '.'])).then(|| (name.to_ascii_lowercase(), value))
}

/// The `-p:Name=Value` switches of `Directory.Build.rsp`, which every command-line build gets.
pub fn build_properties(vfs: &Vfs, directory: &Path, options: &LoadOptions) -> Properties {
    let mut files = directory.ancestors().map(|folder| folder.join("Directory.Build.rsp"));
    let mut reader = BuildSwitches { vfs, options, files_read: 0, properties: Vec::new() };
    if let Some(file) = files.find(|file| vfs.is_file(file)) {
        reader.read(&file);
    }
    reader.properties
}

struct BuildSwitches<'a> {
    vfs: &'a Vfs,
    options: &'a LoadOptions,
    files_read: usize,
    properties: Properties,
}

impl BuildSwitches<'_> {
    fn read(&mut self, file: &Path) {
        self.files_read += 1;
        let (Some(folder), Ok(read)) = (file.parent(), self.vfs.read_text(file)) else { return };
        let own_folder = path::to_slashes(folder) + "/";
        let text = expand_variables(&read.text, |name| {
            let is_own_folder = name.eq_ignore_ascii_case("MSBuildThisFileDirectory");
            if is_own_folder { Some(&own_folder) } else { self.options.variable(name) }
        });
        for argument in arguments(&text) {
            if let Some(nested) = argument.strip_prefix('@')
                && self.files_read < MAX_FILES
            {
                self.read(&path::join(folder, nested.trim_matches('"')));
            } else if let Some((_, list)) =
                switch(&argument).filter(|(name, _)| name == "p" || name == "property")
            {
                let pairs = split_outside(list, b';', b"\"")
                    .into_iter()
                    .flat_map(|it| split_outside(it, b',', b"\""));
                for (name, value) in pairs.filter_map(|pair| pair.split_once('=')) {
                    self.properties.push((name.replace('"', ""), value.replace('"', "")));
                }
            }
        }
    }
}

/// Replaces each `%NAME%` that has a value. Any other `%` stays, as in the escape `%3B`.
pub fn expand_variables<'v>(mut text: &str, value_of: impl Fn(&str) -> Option<&'v str>) -> String {
    let mut expanded = String::new();
    while let Some((before, after)) = text.split_once('%') {
        let variable = after.split_once('%').and_then(|(name, rest)| Some((value_of(name)?, rest)));
        let (value, rest) = variable.unwrap_or(("%", after));
        expanded.extend([before, value]);
        text = rest;
    }
    expanded + text
}

/// What a response file for the compiler changes.
#[derive(Default)]
pub struct CompilerSwitches {
    /// The properties that have the same effect, in order. Their values are escaped.
    pub properties: Vec<(&'static str, String)>,
    /// What to add to the properties that are lists, each escaped.
    pub additions: Vec<(&'static str, String)>,
    /// Whether it also names sources, references or other response files.
    pub names_files: bool,
}

impl CompilerSwitches {
    pub fn parse(text: &str) -> CompilerSwitches {
        let mut found = CompilerSwitches::default();
        for argument in arguments(text) {
            let Some((name, value)) = switch(&argument) else {
                found.names_files = true;
                continue;
            };
            let value = escape(value.trim_matches('"')).into_owned();
            let is_on = !name.ends_with('-');
            match name.trim_end_matches(['+', '-']) {
                "define" | "d" => found.additions.push(("DefineConstants", value)),
                "nowarn" => found.additions.push(("NoWarn", value)),
                "warnaserror" if value.is_empty() => {
                    found.properties.push(("TreatWarningsAsErrors", is_on.to_string()))
                }
                "warnaserror" if is_on => found.additions.push(("WarningsAsErrors", value)),
                "warnaserror" => found.additions.push(("WarningsNotAsErrors", value)),
                "warn" | "w" => found.properties.push(("WarningLevel", value)),
                "langversion" => found.properties.push(("LangVersion", value)),
                "nullable" if value.is_empty() => {
                    found
                        .properties
                        .push(("Nullable", if is_on { "enable" } else { "disable" }.to_owned()));
                }
                "nullable" => found.properties.push(("Nullable", value)),
                "unsafe" => found.properties.push(("AllowUnsafeBlocks", is_on.to_string())),
                "checked" => {
                    found.properties.push(("CheckForOverflowUnderflow", is_on.to_string()))
                }
                "codepage" => found.properties.push(("CodePage", value)),
                "reference" | "r" | "link" | "l" | "addmodule" | "recurse" => {
                    found.names_files = true
                }
                _ => {}
            }
        }
        found
    }
}
