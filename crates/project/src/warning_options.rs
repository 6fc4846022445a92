//! What a project says about the compiler's warnings. The `check` crate applies it.

use std::path::PathBuf;
use std::sync::Arc;

/// Each list has its entries as they are written, such as `CS0168`, `168` or `nullable`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct WarningOptions {
    /// `WarningLevel`: warnings of a higher level are not given.
    pub level: u32,
    /// `NoWarn`
    pub silenced: Vec<String>,
    /// `TreatWarningsAsErrors`
    pub all_are_errors: bool,
    /// `WarningsAsErrors`
    pub errors: Vec<String>,
    /// `WarningsNotAsErrors`
    pub not_errors: Vec<String>,
    /// The ids in the `CodeAnalysisRuleSet`, each with its action, such as `None`. The last entry
    /// for an id counts.
    pub rule_set: Vec<(String, String)>,
    /// What MSBuild does with the warnings that the compiler has given.
    pub after_compiler: BuildWarnings,
    /// Whether the project turns on more of the SDK's analyzers than the few that are on by default,
    /// or lets those fail the build.
    pub runs_sdk_analyzers: bool,
    /// The `.editorconfig` and `.globalconfig` files that the compiler is given, outermost first.
    pub config_files: Vec<ConfigFile>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BuildWarnings {
    /// `MSBuildWarningsAsMessages`
    pub messages: Vec<String>,
    /// `MSBuildTreatWarningsAsErrors`
    pub all_are_errors: bool,
    /// `MSBuildWarningsAsErrors`
    pub errors: Vec<String>,
    /// `MSBuildWarningsNotAsErrors`
    pub not_errors: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConfigFile {
    pub path: PathBuf,
    pub text: Arc<str>,
}
