//! Code without a solution: a folder of projects, or a folder of sources and file-based apps.

use std::path::PathBuf;

use rayon::prelude::*;
use sharpsight_vfs::{Vfs, path};

use super::file_app::{self, FileApp};
use super::synthetic::Builder;
use super::{Plan, unity};
use crate::context::{LINK_LEAVES, Problem};
use crate::discovery;
use crate::model::LoadOptions;

/// The settings of a new console project, which a file-based program also gets.
pub fn new_project() -> Builder {
    let mut project = Builder::default();
    for (name, value) in [
        ("TargetFramework", "net10.0"),
        ("ImplicitUsings", "enable"),
        ("Nullable", "enable"),
        ("OutputType", "Exe"),
    ] {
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
    plan_file_apps(vfs, plan, options, &mut sources);
    if sources.is_empty() && !plan.synthetic.is_empty() {
        return;
    }
    let mut project = new_project();
    project.sdks.push("Microsoft.NET.Sdk".into());
    project.property("AllowUnsafeBlocks", "true");
    project.property("EnableDefaultItems", "false");
    project.item("FrameworkReference", &[("Include", "Microsoft.AspNetCore.App")]);
    for source in &sources {
        project.file("Compile", source);
    }
    let name = directory.file_name().unwrap_or_default().to_string_lossy();
    project.add_to(plan, directory.join(format!("{name}.csproj")), directory.clone());
    let message = "there is no project file, so the folder's C# files are taken as one net10.0 \
                   project with no packages";
    plan.problems.push(Problem::new("no_project", message));
}

/// Adds a project for each of the sources that is a file-based app, and takes the apps' files out
/// of `sources`.
fn plan_file_apps(vfs: &Vfs, plan: &mut Plan, options: &LoadOptions, sources: &mut Vec<PathBuf>) {
    let marked = sources.par_iter().filter(|file| file_app::is_marked(vfs, file, options));
    let apps: Vec<_> = marked.filter_map(|file| FileApp::read(vfs, file, options).ok()).collect();
    // An included file may have directives too. Of two that include each other, the first is the
    // app.
    let includes = |app: &FileApp, other: &FileApp| app.files[1..].contains(&other.files[0]);
    let is_part = |part: &FileApp| {
        apps.iter().any(|app| {
            includes(app, part) && (!includes(part, app) || app.files[0] < part.files[0])
        })
    };
    let are_parts: Vec<_> = apps.iter().map(is_part).collect();
    for (app, is_part) in apps.into_iter().zip(are_parts) {
        if !is_part {
            sources.retain(|file| !app.files.contains(file));
            app.add_to(plan);
        }
    }
}
