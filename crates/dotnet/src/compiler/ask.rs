//! Runs MSBuild so that it leaves a record of each project, and of all that those reference.
//!
//! It is a real build as far as the compiler, and no design-time build, in which targets may leave sources out.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::{CompilerRequest, finished};
use crate::build::{QUIET_CONSOLE, solution_file};
use crate::{DotnetError, Message, Sdk, Supervisor, escaped, messages, property};

const FILES: [(&str, &str); 3] = [
    ("ask.proj", include_str!("ask.proj")),
    ("record.targets", include_str!("record.targets")),
    ("redirect.targets", include_str!("redirect.targets")),
];

const PROPERTIES: [(&str, &str); 5] = [
    ("SkipCompilerExecution", "true"),
    ("ProvideCommandLineArgs", "true"),
    ("BuildProjectReferences", "false"),
    // An output that never exists keeps `CoreCompile` from being skipped as up to date.
    ("NonExistentFile", "__absent__/__absent__"),
    // This step opens the referenced assemblies, and what it writes bears on no diagnostic.
    ("GenerateMvcApplicationPartsAssemblyAttributes", "false"),
];

/// A project to ask, for one framework or for all.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Question {
    pub project: PathBuf,
    pub framework: Option<String>,
}

pub(super) struct Reply {
    pub messages: Vec<Message>,
    /// Whether `Directory.Build.rsp` has `-warnAsError`.
    pub warnings_are_errors: bool,
}

pub(super) fn ask(
    sdk: &Sdk,
    request: &CompilerRequest,
    root: &Path,
    questions: &[Question],
    supervisor: &Supervisor,
) -> Result<Reply, DotnetError> {
    for (name, text) in FILES {
        std::fs::write(root.join(name), text)?;
    }
    let solution = solution_file(&request.solution).map(|file| sdk.real_path(file));
    std::fs::write(root.join("asked.props"), asked_props(solution.as_deref(), questions))?;
    let response = root.join("build.rsp");
    std::fs::write(&response, switches_of_builds(&sdk.real_path(&request.solution.directory)))?;

    let mut command = sdk.command();
    command.arg("msbuild").arg(root.join("ask.proj")).arg(format!("@{}", response.display()));
    // One node takes the projects in turn, so no two write one record.
    command.args(["-verbosity:quiet", "-maxCpuCount:1", "-nodeReuse:false", QUIET_CONSOLE]);
    command.args(request.properties.iter().map(|(name, value)| property(name, value)));
    command.args(PROPERTIES.map(|(name, value)| property(name, value)));
    for (hook, file) in [
        ("CustomBeforeDirectoryBuildProps", "record.targets"),
        ("CustomBeforeMicrosoftCommonTargets", "redirect.targets"),
    ] {
        command.arg(property(hook, &root.join(file).display().to_string()));
    }
    let (ending, output) = supervisor.run("Asking MSBuild for the compiler's arguments", command)?;
    finished(ending)?;

    let mut messages = messages::parse_each(&output);
    let warnings_are_errors = messages.iter().any(|it| it.code == "SharpsightProbe" && it.severity == "error");
    messages.retain(|it| !["SharpsightProbe", "SharpsightStop"].contains(&it.code.as_str()));
    Ok(Reply { messages, warnings_are_errors })
}

fn asked_props(solution: Option<&Path>, questions: &[Question]) -> String {
    let text = |path: &Path| escaped(&path.display().to_string());
    let item = |Question { project, framework }: &Question| {
        let setting = framework.as_ref().map(|name| format!("TargetFramework={}", escaped(name)));
        format!(r#"<Asked Include="{}" SetTargetFramework="{}" />"#, text(project), setting.unwrap_or_default())
    };
    format!(
        "<Project><PropertyGroup><SharpsightSolution>{}</SharpsightSolution></PropertyGroup>\
         <ItemGroup>{}</ItemGroup></Project>",
        solution.map(text).unwrap_or_default(),
        questions.iter().map(item).collect::<String>()
    )
}

/// The switches of the `Directory.Build.rsp` that a build in this folder would get.
fn switches_of_builds(directory: &Path) -> String {
    let read = |folder: &Path| {
        let text = sharpsight_vfs::decode(&std::fs::read(folder.join("Directory.Build.rsp")).ok()?).text;
        Some(diagnostic_switches(&text, folder))
    };
    directory.ancestors().find_map(read).unwrap_or_default()
}

/// Keeps those for properties and warnings. Others would run targets, or write logs into the source tree.
fn diagnostic_switches(text: &str, folder: &Path) -> String {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"(?:[^\s"]|"[^"]*")+"#).expect("it is valid"));
    const KEPT: [&str; 8] =
        ["p", "property", "warnaserror", "err", "warnnotaserror", "noerr", "warnasmessage", "nowarn"];
    let is_kept = |word: &&str| {
        let name = word.trim_start_matches(['"', '-', '/']).split(':').next().unwrap_or_default();
        KEPT.iter().any(|kept| name.eq_ignore_ascii_case(kept))
    };
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let words: Vec<_> = lines.flat_map(|line| WORD.find_iter(line)).map(|word| word.as_str()).filter(is_kept).collect();
    let own_folder = escaped(&format!("{}/", folder.display())).replace(' ', "%20");
    words.join("\n").replace("%MSBuildThisFileDirectory%", &own_folder)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_properties_and_rules_for_warnings_are_taken_from_a_response_file() {
        let text = "# -p:No=1\n-bl /p:A=\"b c\" -restore\n-warnAsError --property:Root=%MSBuildThisFileDirectory%x";
        assert_eq!(
            super::diagnostic_switches(text, "/my repo".as_ref()),
            "/p:A=\"b c\"\n-warnAsError\n--property:Root=/my%20repo/x"
        );
    }
}
