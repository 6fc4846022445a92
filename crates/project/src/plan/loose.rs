//! Code without a solution: a folder of projects, a folder of sources, or a lone file with `#:` directives.

use std::path::Path;

use sharpsight_vfs::{Vfs, path};

use super::synthetic::Builder;
use super::{Plan, unity};
use crate::context::{LINK_LEAVES, Problem};
use crate::discovery;
use crate::model::{LoadError, LoadOptions};

/// The settings of a new console project, which a file-based program also gets.
fn new_project() -> Builder {
    let mut project = Builder::default();
    for (name, value) in
        [("TargetFramework", "net10.0"), ("ImplicitUsings", "enable"), ("Nullable", "enable"), ("OutputType", "Exe")]
    {
        project.property(name, value);
    }
    project
}

pub fn plan_folder(vfs: &Vfs, plan: &mut Plan, options: &LoadOptions) {
    let directory = plan.directory.clone();
    if unity::is_unity_project(vfs, &directory) {
        return;
    }
    let mut sources = Vec::new();
    vfs.walk(&directory, discovery::is_searched, |folder, name| {
        let file = folder.join(name);
        if discovery::is_project(&file) {
            // No solution names this project, so a link does not bring it in from elsewhere.
            if options.boundary.as_ref().is_none_or(|boundary| boundary.holds(vfs, &file)) {
                plan.projects.push(file);
            } else {
                let message = format!("{} {LINK_LEAVES}", path::relative(&directory, &file));
                plan.problems.push(Problem::new("outside_root", message));
            }
        } else if path::has_extension(&file, "cs") {
            sources.push(file);
        }
    });
    if plan.projects.iter().any(|project| path::has_extension(project, "csproj")) {
        return;
    }
    let mut project = new_project();
    project.sdks.push("Microsoft.NET.Sdk".into());
    project.property("AllowUnsafeBlocks", "true");
    project.property("EnableDefaultItems", "false");
    project.item("FrameworkReference", &[("Include", "Microsoft.AspNetCore.App")]);
    sources.iter().for_each(|source| project.file("Compile", source));
    let name = directory.file_name().unwrap_or_default().to_string_lossy();
    project.add_to(plan, directory.join(format!("{name}.csproj")), directory.clone());
    let message =
        "there is no project file, so the folder's C# files are taken as one net10.0 project with no packages";
    plan.problems.push(Problem::new("no_project", message));
}

pub fn plan_lone_file(vfs: &Vfs, plan: &mut Plan) -> Result<(), LoadError> {
    let file = plan.path.clone();
    let text = vfs.read_source(&file)?.text;
    let mut project = new_project();
    project.property("EnableDefaultCompileItems", "false");
    project.file("Compile", &file);
    for directive in directives(&text) {
        let (kind, value) =
            directive.split_once(char::is_whitespace).map_or((directive, ""), |(kind, value)| (kind, value.trim()));
        let split =
            |separator| value.split_once(separator).map(|(name, value): (&str, &str)| (name.trim(), value.trim()));
        match (kind, split('=')) {
            ("sdk", _) if !value.is_empty() => project.sdks.push(value.replace('@', "/")),
            ("property", Some((name, value))) => project.property(name, value),
            ("package", _) if !value.is_empty() => {
                let (name, version) = split('@').unwrap_or((value, ""));
                project.item("PackageReference", &[("Include", name), ("Version", version)]);
            }
            ("project", _) if !value.is_empty() => {
                project.file("ProjectReference", &project_at(vfs, &path::join(&plan.directory, value)))
            }
            _ => plan
                .problems
                .push(Problem::new("unknown_directive", format!("the directive #:{directive} is not understood"))),
        }
    }
    if project.sdks.is_empty() {
        project.sdks.push("Microsoft.NET.Sdk".into());
    }
    // Its own name keeps it apart from a real project beside it, and from that project's restore.
    project.property("ProjectAssetsFile", "obj/$(MSBuildProjectFile).assets.json");
    project.add_to(plan, file.clone(), file);
    Ok(())
}

/// The text after each `#:` that comes before the file's first token.
fn directives(text: &str) -> Vec<&str> {
    let (mut found, mut rest) = (Vec::new(), text.trim_start());
    while rest.starts_with('#') || rest.starts_with("//") || rest.starts_with("/*") {
        let split = if rest.starts_with("/*") { rest.split_once("*/") } else { rest.split_once(['\n', '\r']) };
        let (line, after) = split.unwrap_or((rest, ""));
        found.extend(line.strip_prefix("#:").map(str::trim));
        rest = after.trim_start();
    }
    found
}

/// A project file, or the one in a folder.
fn project_at(vfs: &Vfs, place: &Path) -> std::path::PathBuf {
    let entries = vfs.list(place).unwrap_or_default();
    entries
        .iter()
        .map(|entry| place.join(&entry.name))
        .find(|file| discovery::is_project(file))
        .unwrap_or_else(|| place.to_owned())
}
