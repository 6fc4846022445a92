//! What the path that a user gives stands for: the projects to load, and the properties to load
//! them with.

mod file_app;
mod loose;
mod solution_file;
mod synthetic;
pub mod unity;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use sharpsight_vfs::{Vfs, path};
pub use solution_file::SolutionFile;

use crate::context::{Problem, project_identity};
use crate::discovery;
use crate::model::{LoadError, LoadOptions};
use crate::msbuild::{Document, Evaluation, escape, unescape};
use crate::response_file;

pub type Properties = Vec<(String, String)>;

/// The properties that a solution sets for each of its projects.
const SOLUTION_DIMENSIONS: [&str; 2] = ["Configuration", "Platform"];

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
    /// The configuration and platform that the solution maps each project to, by the project's
    /// identity.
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
        let not_found =
            || LoadError::new("solution_not_found", format!("{} does not exist", given.display()));
        let given = path::normalize(given);
        vfs.check_root(&given)?;
        let mut path = vfs.find(&given).ok_or_else(not_found)?;
        if vfs.is_dir(&path) {
            path = discovery::search_down(vfs, &path, options)?.path;
        }
        let is_folder = vfs.is_dir(&path);
        let directory = if is_folder { &path } else { path.parent().unwrap_or(&path) }.to_owned();
        let mut plan = Plan { path: path.clone(), directory, ..Plan::default() };
        plan.properties = response_file::build_properties(vfs, &plan.directory, options);
        plan.properties.extend(options.properties.iter().cloned());
        if let Some(name) = &options.configuration {
            plan.properties.push(("Configuration".to_owned(), escape(name).into_owned()));
        }
        plan.configuration =
            plan.setting("Configuration", options).unwrap_or_else(|| "Debug".to_owned());
        let is_file_app = !is_folder && file_app::is_file_app(vfs, &path);
        if is_folder {
            loose::plan_folder(vfs, &mut plan, options);
        } else if discovery::is_solution(&path) {
            plan.add_solution(vfs, options)?;
        } else if is_file_app {
            file_app::FileApp::read(vfs, &path, options)?.add_to(&mut plan);
        } else if discovery::is_project(&path) {
            // Projects often name files from `$(SolutionDir)`, which a build of one project leaves
            // undefined.
            let solution =
                discovery::search_up(vfs, &plan.directory, options).map(|found| found.path);
            if let Some(solution) = &solution {
                plan.define_solution(solution);
            }
            plan.enclosing = solution;
            plan.projects.push(path);
        } else {
            let message = format!(
                "{} is not a .sln, .slnx, .slnf, .csproj or .cs file, nor a folder",
                path.display()
            );
            return Err(LoadError::new("not_a_solution", message));
        }
        if is_folder || is_file_app {
            plan.enclosing = discovery::enclosing(vfs, &plan.directory, options)
                .filter(|whole| *whole != plan.path);
        }
        if is_folder || discovery::is_solution(&plan.path) {
            unity::complete(vfs, &mut plan, options);
        }
        Ok(plan)
    }

    /// What a build starts with for a property: its last switch, or else the environment's value.
    fn setting(&self, name: &str, options: &LoadOptions) -> Option<String> {
        let switch = self.properties.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(name));
        switch
            .map(|(_, value)| unescape(value).into_owned())
            .or_else(|| options.variable(name).map(str::to_owned))
    }

    fn add_solution(&mut self, vfs: &Vfs, options: &LoadOptions) -> Result<(), LoadError> {
        let solution = SolutionFile::read(vfs, &self.path)?;
        self.directory = solution.path.parent().unwrap_or(&solution.path).to_owned();
        self.define_solution(&solution.path);
        self.enclosing = Some(solution.path.clone()).filter(|whole| *whole != self.path);
        let [configuration, platform] = SOLUTION_DIMENSIONS.map(|name| self.setting(name, options));
        let chosen = solution.choose(configuration.as_deref(), platform.as_deref());
        for project in &solution.projects {
            let (configuration, platform) = project.mapped(&chosen);
            let mapping = [("Configuration", configuration), ("Platform", platform)];
            let mapping =
                mapping.map(|(name, value)| (name.to_owned(), escape(&value).into_owned()));
            self.mappings.insert(project_identity(vfs, &project.path), mapping.into());
            if project.is_selected {
                self.projects.push(project.path.clone());
            }
        }
        self.solution_has_configuration = solution.has_configuration(&chosen.0);
        self.configuration = chosen.0;
        Ok(())
    }

    fn define_solution(&mut self, solution: &Path) {
        let full = path::to_slashes(solution);
        let (folder, name, extension) = crate::msbuild::split_path(&full);
        let values = [
            ("Dir", folder),
            ("Path", &full),
            ("Name", name),
            ("FileName", &full[folder.len()..]),
            ("Ext", extension),
        ];
        // They come first, so that the user's own values win.
        self.properties.splice(
            ..0,
            values.map(|(part, value)| (format!("Solution{part}"), escape(value).into_owned())),
        );
    }

    /// A project's global properties, with escaped values. Of two with one name, the later holds.
    ///
    /// `referrer` is the project whose reference led to this one. A solution's build gives no
    /// configuration and no platform to a project that it does not list, unless the referrer asks
    /// to pass on its own.
    pub fn properties_of(&self, identity: &Path, referrer: Option<&Evaluation>) -> Properties {
        let mut properties = self.properties.clone();
        if let Some(mapping) = self.mappings.get(identity) {
            properties.extend_from_slice(mapping);
        } else if let Some(referrer) = referrer
            && !self.mappings.is_empty()
        {
            properties.retain(|(name, _)| {
                !SOLUTION_DIMENSIONS.iter().any(|own| own.eq_ignore_ascii_case(name))
            });
            if referrer.is("ShouldUnsetParentConfigurationAndPlatform", "false") {
                let own = |name: &str| (name.to_owned(), escape(&referrer.get(name)).into_owned());
                properties.extend(SOLUTION_DIMENSIONS.map(own));
            }
        }
        properties
    }
}
