//! Preprocessor symbols and the language version, which the SDK derives from the target framework.

use std::collections::BTreeSet;

use crate::context::Problem;
use crate::framework::{Family, Framework, Version};
use crate::model::LanguageVersion;
use crate::msbuild::Evaluation;

const CORE_BEFORE_5: &str = "1.0 1.1 2.0 2.1 2.2 3.0 3.1";
const STANDARD: &str = "1.0 1.1 1.2 1.3 1.4 1.5 1.6 2.0 2.1";
const DESKTOP: &str = "2.0 3.0 3.5 4.0 4.5 4.5.1 4.5.2 4.6 4.6.1 4.6.2 4.7 4.7.1 4.7.2 4.8 4.8.1";

pub fn defines(evaluation: &Evaluation, framework: &Framework) -> Vec<String> {
    let written = evaluation.get("DefineConstants");
    let is_identifier = |symbol: &&str| {
        symbol.starts_with(|c: char| !c.is_ascii_digit())
            && symbol.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let symbols = written.split([';', ',', ' ']).map(str::trim).filter(is_identifier);
    let mut symbols: BTreeSet<_> = symbols.map(str::to_owned).collect();
    if evaluation.sdk.has_props && !evaluation.is_true("DisableImplicitFrameworkDefines") {
        symbols.extend(framework_symbols(framework));
        symbols
            .extend(super::platforms::symbols(framework, &evaluation.get("TargetPlatformVersion")));
        // The SDK's desktop part drops the releases that had no WPF or Windows Forms.
        if evaluation.is_true("UseWPF") || evaluation.is_true("UseWindowsForms") {
            symbols.retain(|symbol| {
                !symbol.starts_with("NETCOREAPP1_") && !symbol.starts_with("NETCOREAPP2_")
            });
        }
        if evaluation.is_true("DisableDiagnosticTracing") {
            symbols.remove("TRACE");
        }
    }
    symbols.into_iter().collect()
}

pub(super) fn or_greater(prefix: &str, versions: &str, newest: Version, dot: &str) -> Vec<String> {
    let reached = versions
        .split(' ')
        .filter(|version| Version::parse(version).is_some_and(|version| version <= newest));
    reached.map(|version| format!("{prefix}{}_OR_GREATER", version.replace('.', dot))).collect()
}

fn framework_symbols(framework: &Framework) -> Vec<String> {
    let version = framework.version;
    let name = framework.identifier().replace('.', "").to_uppercase();
    let (prefix, versions, dot) = match framework.family {
        Family::Core => (if version.major() >= 5 { "NET" } else { &name }, CORE_BEFORE_5, "_"),
        Family::Standard => (&*name, STANDARD, "_"),
        Family::Desktop => ("NET", DESKTOP, ""),
        Family::Other(_) => (&*name, "", "_"),
        Family::Portable(_) | Family::Any => return Vec::new(),
    };
    let mut symbols = or_greater(
        if framework.family == Family::Core { &name } else { prefix },
        versions,
        version,
        dot,
    );
    symbols.extend([format!("{prefix}{}", version.display(2).replace('.', dot)), name.clone()]);
    if framework.family == Family::Core {
        symbols.push(prefix.to_owned());
        symbols
            .extend((5..=version.major().min(99)).map(|major| format!("NET{major}_0_OR_GREATER")));
    }
    symbols
}

pub fn default_language_version(framework: &Framework) -> LanguageVersion {
    let (major, minor) = match (&framework.family, framework.version.0) {
        (Family::Core, [(10..), ..]) => return LanguageVersion::LATEST,
        (Family::Core, [major @ (5..), ..]) => (major as u8 + 4, 0),
        (Family::Core, [(3..), ..]) | (Family::Standard, [2, 1, ..]) => (8, 0),
        _ => (7, 3),
    };
    LanguageVersion { major, minor }
}

pub fn language_version(evaluation: &Evaluation) -> LanguageVersion {
    let written = evaluation.get("LangVersion").to_ascii_lowercase();
    match (written.as_str(), Version::parse(written.trim_start_matches("iso-"))) {
        ("" | "latest" | "latestmajor" | "default", _) => LanguageVersion::LATEST,
        ("preview", _) => LanguageVersion::PREVIEW,
        (_, Some(Version([major @ 1..=14, minor @ 0..=3, ..]))) => {
            LanguageVersion { major: major as u8, minor: minor as u8 }
        }
        _ => {
            let message =
                format!("the language version {written} is unknown, so the newest is used");
            evaluation.warn(Problem::new("unknown_language_version", message));
            LanguageVersion::PREVIEW
        }
    }
}
