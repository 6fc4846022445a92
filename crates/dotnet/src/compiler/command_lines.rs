//! Asks MSBuild for the command line that a build would give the compiler, without compiling.

use std::path::{Path, PathBuf};

use sharpsight_project::{CompilationId, Solution};

use crate::{DotnetError, Ending, Message, Sdk, Supervisor, escaped, messages};

/// The second call finds `CoreCompile` done, and only takes what it returned.
const TARGET: &str = r#"<Target Name="Ask" Outputs="%(Asked.Folder)">
  <MSBuild Projects="%(Asked.Project)" Targets="Compile" Properties="%(Asked.Settings)" ContinueOnError="ErrorAndContinue" />
  <MSBuild Projects="%(Asked.Project)" Targets="CoreCompile" Properties="%(Asked.Settings)" ContinueOnError="ErrorAndContinue" Condition="$(MSBuildLastTaskResult)">
    <Output TaskParameter="TargetOutputs" ItemName="Line" />
  </MSBuild>
  <WriteLinesToFile File="%(Asked.Folder)/arguments.txt" Lines="@(Line)" Overwrite="true" />
</Target>"#;

/// Where a compilation's generated inputs and its outputs go, in place of the user's `obj`.
pub(super) fn folder_of(root: &Path, id: CompilationId) -> PathBuf {
    root.join(id.0.to_string())
}

pub(super) fn read(root: &Path, id: CompilationId) -> Option<Vec<String>> {
    let text = std::fs::read_to_string(folder_of(root, id).join("arguments.txt")).ok()?;
    Some(text.lines().map(str::to_owned).collect()).filter(|lines: &Vec<_>| !lines.is_empty())
}

/// Leaves each command line for [`read`], and gives MSBuild's own errors.
pub(super) fn ask(
    sdk: &Sdk,
    solution: &Solution,
    properties: &[(String, String)],
    (root, ids): (&Path, &[CompilationId]),
    supervisor: &Supervisor,
) -> Result<(Ending, Vec<Message>), DotnetError> {
    let text = |path: &Path| escaped(&path.display().to_string());
    let item = |&id: &CompilationId| {
        let (compilation, folder) = (solution.compilation(id), text(&folder_of(root, id)));
        let project = solution.project(compilation.project);
        let mut settings =
            format!("IntermediateOutputPath={folder}/;OutDir={folder}/bin/;SolutionDir={}/", text(&solution.directory));
        settings += ";SkipCompilerExecution=true;ProvideCommandLineArgs=true;BuildProjectReferences=false;EmitCompilerGeneratedFiles=false";
        if project.compilations.len() > 1 || !compilation.sdks.is_empty() {
            settings += &format!(";TargetFramework={}", escaped(&compilation.framework));
        }
        properties.iter().for_each(|(name, value)| settings += &format!(";{}={}", escaped(name), escaped(value)));
        format!(
            r#"<Asked Include="{}" Project="{}" Folder="{folder}" Settings="{settings}" />"#,
            id.0,
            text(&project.path)
        )
    };
    let file = root.join("ask.proj");
    std::fs::write(
        &file,
        format!("<Project><ItemGroup>{}</ItemGroup>{TARGET}</Project>", ids.iter().map(item).collect::<String>()),
    )?;
    let mut command = sdk.command();
    command.arg("msbuild").arg(&file).args([
        "-verbosity:quiet",
        "-tl:off",
        "-consoleLoggerParameters:NoSummary;ForceNoAlign;DisableConsoleColor",
    ]);
    let (ending, output) = supervisor.run("Asking MSBuild for the compiler's arguments", command)?;
    Ok((ending, messages::parse(&output).into_iter().filter(|message| message.severity == "error").collect()))
}
