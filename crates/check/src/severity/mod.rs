//! The severity that a warning has in a build, if it is given at all. Nothing changes an error.
//!
//! The first of these that speaks of a warning decides:
//!
//! 1. `WarningLevel`, `#pragma warning disable` and `NoWarn`, which silence it.
//! 2. `WarningsAsErrors`, unless `WarningsNotAsErrors` has it too.
//! 3. The rule set, then `.editorconfig`, then `.globalconfig`.
//!
//! What is still a warning then becomes an error under `TreatWarningsAsErrors`, unless
//! `WarningsNotAsErrors` has it. Last, MSBuild has settings of its own for what the compiler gave.

mod config;
mod levels;

use std::sync::OnceLock;

use sharpsight_navigation::inputs_of;
use sharpsight_project::BuildWarnings;
use sharpsight_semantic::FileId;
use sharpsight_syntax::warning_id;
use sharpsight_workspace::Snapshot;

use self::config::Configs;
pub(crate) use self::levels::is_about_nullability;
use self::levels::level_of;
use crate::Severity;

pub(crate) struct Severities<'s> {
    snapshot: &'s Snapshot,
    /// One for each compilation.
    configs: Vec<OnceLock<Configs<'s>>>,
}

/// A warning at a place.
#[derive(Clone, Copy)]
pub(crate) struct Warning<'a> {
    pub id: &'a str,
    pub file: FileId,
    pub offset: u32,
    /// What it is unless a setting names it. For the use of an experimental API, that is an error.
    pub by_default: Severity,
}

impl<'s> Severities<'s> {
    pub fn new(snapshot: &'s Snapshot) -> Self {
        let configs = snapshot.solution().compilations.iter().map(|_| OnceLock::new()).collect();
        Self { snapshot, configs }
    }

    pub fn of(&self, warning: Warning<'_>) -> Option<Severity> {
        let Warning { id, file, offset, by_default } = warning;
        let options = &inputs_of(self.snapshot, file.compilation).warnings;
        if level_of(id) > options.level
            || lists(&options.silenced, id)
            || self.snapshot.outline(file).is_warning_disabled(id, offset)
            || is_about_nullability(id) && self.is_outside_nullable_context(file, offset)
        {
            return None;
        }
        let is_spared = lists(&options.not_errors, id);
        if lists(&options.errors, id) && !is_spared {
            return Some(Severity::Error);
        }
        let in_rule_set = options.rule_set.iter().rfind(|(rule, _)| rule == id);
        let configured = in_rule_set
            .map(|(_, action)| action.as_str())
            .or_else(|| self.setting(file, &format!("dotnet_diagnostic.{id}.severity")));
        let (severity, is_promoted) = match configured.map(str::to_ascii_lowercase).as_deref() {
            Some("none") => return None,
            Some("silent" | "refactoring" | "hidden") => (Severity::Hidden, false),
            Some("suggestion" | "info") => (Severity::Info, false),
            Some("warning") => (Severity::Warning, options.all_are_errors),
            Some("error") => (Severity::Error, false),
            Some("default") => (Severity::Warning, false),
            _ if is_spared => (Severity::Warning, false),
            _ => (by_default, options.all_are_errors),
        };
        Some(match severity {
            Severity::Warning if is_promoted && !is_spared => Severity::Error,
            Severity::Warning => after_compiler(&options.after_compiler, id),
            other => other,
        })
    }

    /// A generated file has no nullable warnings unless a directive asks for them. The parser sees
    /// to that for a file whose first comment says that it is generated.
    fn is_outside_nullable_context(&self, file: FileId, offset: u32) -> bool {
        if self.snapshot.outline(file).nullable_context(offset).warnings.is_some() {
            return false;
        }
        match self.setting(file, "generated_code") {
            Some(value) => value.eq_ignore_ascii_case("true"),
            None => self.snapshot.source(file).has_generated_name(),
        }
    }

    fn setting(&self, file: FileId, key: &str) -> Option<&'s str> {
        let files = &inputs_of(self.snapshot, file.compilation).warnings.config_files;
        let configs =
            self.configs[file.compilation.0 as usize].get_or_init(|| Configs::parse(files));
        configs.value(&self.snapshot.source(file).path, key)
    }
}

fn after_compiler(options: &BuildWarnings, id: &str) -> Severity {
    let is_in = |list: &[String]| list.iter().any(|entry| entry.eq_ignore_ascii_case(id));
    if is_in(&options.messages) {
        Severity::Hidden
    } else if is_in(&options.errors) || options.all_are_errors && !is_in(&options.not_errors) {
        Severity::Error
    } else {
        Severity::Warning
    }
}

/// Whether a list that is passed to the compiler names a warning.
fn lists(list: &[String], id: &str) -> bool {
    list.iter().any(|entry| {
        warning_id(entry) == id
            || entry.eq_ignore_ascii_case("nullable") && is_about_nullability(id)
    })
}

/// What `.editorconfig` says of a key for a file.
pub fn editor_setting<'s>(snapshot: &'s Snapshot, file: FileId, key: &str) -> Option<&'s str> {
    let files = &inputs_of(snapshot, file.compilation).warnings.config_files;
    Configs::parse(files).value(&snapshot.source(file).path, key)
}
