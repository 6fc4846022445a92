//! Runs MSBuild so that it leaves a record of each project, and of all that those reference.
//!
//! It is a real build as far as the compiler, and no design-time build, in which targets may leave
//! sources out.

use std::path::{Path, PathBuf};

use super::switches::Switches;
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

/// Gives what MSBuild said on the way.
pub(super) fn ask(
    sdk: &Sdk,
    request: &CompilerRequest,
    switches: &Switches,
    root: &Path,
    questions: &[Question],
    supervisor: &Supervisor,
) -> Result<Vec<Message>, DotnetError> {
    for (name, text) in FILES {
        std::fs::write(root.join(name), text)?;
    }
    let solution = solution_file(&request.solution).map(|file| sdk.real_path(file));
    std::fs::write(root.join("asked.props"), asked_props(solution.as_deref(), questions))?;
    let response = root.join("build.rsp");
    std::fs::write(&response, switches.kept.join("\n"))?;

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
    let (ending, output) =
        supervisor.run("Asking MSBuild for the compiler's arguments", command)?;
    finished(ending)?;

    let mut messages = messages::parse_each(&output);
    messages.retain(|message| message.code != "SharpsightStop");
    Ok(messages)
}

fn asked_props(solution: Option<&Path>, questions: &[Question]) -> String {
    let text = |path: &Path| escaped(&path.display().to_string());
    let item = |Question { project, framework }: &Question| {
        let setting = framework.as_ref().map(|name| format!("TargetFramework={}", escaped(name)));
        format!(
            r#"<Asked Include="{}" SetTargetFramework="{}" />"#,
            text(project),
            setting.unwrap_or_default()
        )
    };
    format!(
        "<Project><PropertyGroup><SharpsightSolution>{}</SharpsightSolution></\
         PropertyGroup><ItemGroup>{}</ItemGroup></Project>",
        solution.map(text).unwrap_or_default(),
        questions.iter().map(item).collect::<String>()
    )
}
