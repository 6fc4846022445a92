//! The switches of `Directory.Build.rsp` that bear on diagnostics, and what MSBuild makes of a
//! warning.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::escaped;

/// MSBuild's own rules, which apply after the compiler's. Each entry is a list of codes.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct WarningRules {
    pub all_are_errors: bool,
    pub errors: Vec<String>,
    pub not_errors: Vec<String>,
    pub silenced: Vec<String>,
}

/// The severity of a warning under all of these rules, or `None` if it is not shown.
pub(super) fn severity_of_warning(code: &str, rules: [&WarningRules; 2]) -> Option<&'static str> {
    let is_in = |lists: &[String]| {
        lists
            .iter()
            .flat_map(|list| list.split([',', ';']))
            .any(|listed| listed.trim().eq_ignore_ascii_case(code))
    };
    if rules.iter().any(|it| is_in(&it.silenced)) {
        return None;
    }
    let is_exempt = rules.iter().any(|it| is_in(&it.not_errors));
    let is_error = rules.iter().any(|it| is_in(&it.errors) || it.all_are_errors && !is_exempt);
    Some(if is_error { "error" } else { "warning" })
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Switches {
    /// Those for properties and warnings. Others would run targets, or write logs into the source
    /// tree.
    pub kept: Vec<String>,
    pub warnings: WarningRules,
}

impl Switches {
    /// Those that a build in this folder would get.
    pub fn of_builds_in(directory: &Path) -> Self {
        let read = |folder: &Path| {
            let bytes = std::fs::read(folder.join("Directory.Build.rsp")).ok()?;
            Some(Self::parse(&sharpsight_vfs::decode(&bytes).text, folder))
        };
        directory.ancestors().find_map(read).unwrap_or_default()
    }

    fn parse(text: &str, folder: &Path) -> Self {
        static WORD: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"(?:[^\s"]|"[^"]*")+"#).expect("the pattern is valid"));
        let own_folder = escaped(&format!("{}/", folder.display())).replace(' ', "%20");
        let Self { mut kept, mut warnings } = Self::default();
        let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        for word in lines.flat_map(|line| WORD.find_iter(line)).map(|word| word.as_str()) {
            let plain = word.replace('"', "");
            let (name, codes) = plain.split_once(':').unwrap_or((&plain, ""));
            match name.trim_start_matches(['-', '/']).to_ascii_lowercase().as_str() {
                "p" | "property" => {}
                "warnaserror" | "err" if codes.is_empty() => warnings.all_are_errors = true,
                "warnaserror" | "err" => warnings.errors.push(codes.to_owned()),
                "warnnotaserror" | "noerr" => warnings.not_errors.push(codes.to_owned()),
                "warnasmessage" | "nowarn" => warnings.silenced.push(codes.to_owned()),
                _ => continue,
            }
            kept.push(word.replace("%MSBuildThisFileDirectory%", &own_folder));
        }
        Self { kept, warnings }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_properties_and_rules_for_warnings_are_taken_from_a_response_file() {
        let text = "# -p:No=1\n-bl /p:A=\"b c\" -restore\n-warnAsError \
                    --property:Root=%MSBuildThisFileDirectory%x";
        let kept = Switches::parse(text, "/my repo".as_ref()).kept;
        assert_eq!(kept, ["/p:A=\"b c\"", "-warnAsError", "--property:Root=/my%20repo/x"]);
    }

    #[test]
    fn a_warning_follows_the_switches_and_the_project() {
        let switches = Switches::parse("-err -noerr:A1,A2 -nowarn:B1", "/".as_ref());
        let project = WarningRules { errors: vec!["A2".to_owned()], ..WarningRules::default() };
        let severities = ["A1", "A2", "B1", "C1"]
            .map(|code| severity_of_warning(code, [&switches.warnings, &project]));
        assert_eq!(severities, [Some("warning"), Some("error"), None, Some("error")]);
    }
}
