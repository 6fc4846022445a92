//! What the path that a user gives stands for: the projects to load, and the properties to load them with.

mod loose;
mod solution_file;
mod synthetic;
pub mod unity;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use sharpsight_vfs::{Vfs, path};
pub use solution_file::SolutionFile;

use crate::context::Problem;
use crate::discovery;
use crate::model::{LoadError, LoadOptions};
use crate::msbuild::{Document, escape};

pub type Properties = Vec<(String, String)>;

#[derive(Debug, Default)]
pub struct Plan {
    pub path: PathBuf,
    pub directory: PathBuf,
    /// The solution or the project's folder of which what is loaded is only a part.
    pub enclosing: Option<PathBuf>,
    pub configuration: String,
    /// Whether a solution file declares `configuration`.
    pub solution_has_configuration: bool,
    /// The projects to load. Those that they reference are loaded too.
    pub projects: Vec<PathBuf>,
    /// The global properties of every project.
    properties: Properties,
    /// The configuration and platform that the solution maps each project to.
    mappings: FxHashMap<PathBuf, Properties>,
    /// Projects that have no file, by the path that such a file would have.
    pub synthetic: FxHashMap<PathBuf, Synthetic>,
    pub unity: Option<unity::Layout>,
    pub problems: Vec<Problem>,
}

#[derive(Debug)]
pub struct Synthetic {
    pub document: Arc<Document>,
    /// The file or folder that it was made from.
    pub origin: PathBuf,
}

impl Plan {
    pub fn new(vfs: &Vfs, given: &Path, options: &LoadOptions) -> Result<Plan, LoadError> {
        let not_found = || LoadError::new("solution_not_found", format!("{} does not exist", given.display()));
        let given = path::normalize(given);
        vfs.check_root(&given)?;
        let mut path = vfs.find(&given).ok_or_else(not_found)?;
        if vfs.is_dir(&path) {
            path = discovery::search_down(vfs, &path, options)?.path;
        }
        let is_folder = vfs.is_dir(&path);
        let directory = if is_folder { &path } else { path.parent().unwrap_or(&path) }.to_owned();
        let configuration = options.properties.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("Configuration"));
        let configuration = options.configuration.as_ref().or(configuration.map(|(_, value)| value));
        let mut plan = Plan { path: path.clone(), directory, ..Plan::default() };
        plan.configuration = configuration.map_or("Debug", String::as_str).to_owned();
        plan.properties = response_file_properties(vfs, &plan.directory);
        plan.properties.extend(options.properties.iter().cloned());
        plan.properties.extend(configuration.map(|name| ("Configuration".to_owned(), escape(name).into_owned())));
        if is_folder {
            loose::plan_folder(vfs, &mut plan, options);
        } else if discovery::is_solution(&path) {
            plan.add_solution(vfs, configuration.map(String::as_str))?;
        } else if path::has_extension(&path, "cs") {
            loose::plan_lone_file(vfs, &mut plan)?;
        } else if discovery::is_project(&path) {
            // Projects often name files from `$(SolutionDir)`, which a build of one project leaves undefined.
            let solution = discovery::search_up(vfs, &plan.directory, options).map(|found| found.path);
            if let Some(solution) = &solution {
                plan.define_solution(solution);
            }
            plan.enclosing = solution;
            plan.projects.push(path);
        } else {
            let message = format!("{} is not a .sln, .slnx, .slnf, .csproj or .cs file, nor a folder", path.display());
            return Err(LoadError::new("not_a_solution", message));
        }
        if is_folder || path::has_extension(&plan.path, "cs") {
            plan.enclosing = discovery::enclosing(vfs, &plan.directory, options).filter(|whole| *whole != plan.path);
        }
        if is_folder || discovery::is_solution(&plan.path) {
            unity::complete(vfs, &mut plan, options);
        }
        Ok(plan)
    }

    fn add_solution(&mut self, vfs: &Vfs, configuration: Option<&str>) -> Result<(), LoadError> {
        let solution = SolutionFile::read(vfs, &self.path)?;
        self.directory = solution.path.parent().unwrap_or(&solution.path).to_owned();
        self.define_solution(&solution.path);
        self.enclosing = Some(solution.path.clone()).filter(|whole| *whole != self.path);
        let platform = self.properties.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("Platform"));
        let chosen = solution.choose(configuration, platform.map(|(_, value)| value.as_str()));
        for project in &solution.projects {
            let (configuration, platform) = project.mapped(&chosen);
            let mapping = [("Configuration", configuration), ("Platform", platform)];
            let mapping = mapping.map(|(name, value)| (name.to_owned(), escape(&value).into_owned()));
            self.mappings.insert(vfs.find(&project.path).unwrap_or_else(|| project.path.clone()), mapping.into());
            self.projects.extend(project.is_selected.then(|| project.path.clone()));
        }
        self.solution_has_configuration = solution.has_configuration(&chosen.0);
        self.configuration = chosen.0;
        Ok(())
    }

    fn define_solution(&mut self, solution: &Path) {
        let full = path::to_slashes(solution);
        let (folder, name, extension) = crate::msbuild::split_path(&full);
        let values =
            [("Dir", folder), ("Path", &full), ("Name", name), ("FileName", &full[folder.len()..]), ("Ext", extension)];
        // They come first, so that the user's own values win.
        self.properties
            .splice(..0, values.map(|(part, value)| (format!("Solution{part}"), escape(value).into_owned())));
    }

    /// A project's global properties, with escaped values. Of two with one name, the later holds.
    pub fn properties_of(&self, project: &Path) -> Properties {
        self.properties.iter().chain(self.mappings.get(project).into_iter().flatten()).cloned().collect()
    }
}

/// The `-p:Name=Value` switches of `Directory.Build.rsp`, which every command-line build gets.
fn response_file_properties(vfs: &Vfs, directory: &Path) -> Properties {
    let mut files = directory.ancestors().map(|folder| folder.join("Directory.Build.rsp"));
    let Some(file) = files.find(|file| vfs.is_file(file)).and_then(|file| vfs.read_text(&file).ok()) else {
        return Vec::new();
    };
    let lines = file.text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let switches = lines.flat_map(|line| crate::msbuild::split_outside(line, b' ', b"\"")).filter_map(|word| {
        let (switch, value) = word.trim_start_matches(['-', '/']).split_once(':')?;
        ["p", "property"].iter().any(|name| switch.eq_ignore_ascii_case(name)).then_some(value)
    });
    let pairs = switches
        .flat_map(|value| crate::msbuild::split_outside(value, b';', b"\""))
        .filter_map(|pair| pair.split_once('='));
    pairs.map(|(name, value)| (name.replace('"', ""), value.replace('"', ""))).collect()
}
