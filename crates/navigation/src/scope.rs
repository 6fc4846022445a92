//! Which compilations a question concerns, and what in them could not be seen.

use sharpsight_project::{DiagnosticKind, Project};
use sharpsight_semantic::{CompilationId, FileId};
use sharpsight_vfs::path;
use sharpsight_workspace::{Snapshot, SourceFile};

use crate::entity::Entity;
use crate::error::{AnalysisError, ErrorKind};
use crate::location::{compilations_of, inputs_of, project_of};
use crate::nearest::nearest;

/// Some of a snapshot's compilations.
#[derive(Clone)]
pub struct Scope<'s> {
    pub snapshot: &'s Snapshot,
    included: Vec<bool>,
    /// The projects that were asked for by name, which may have no compilation.
    named: Option<Vec<&'s Project>>,
}

impl<'s> Scope<'s> {
    pub fn everything(snapshot: &'s Snapshot) -> Self {
        Self { snapshot, included: vec![true; snapshot.solution().compilations.len()], named: None }
    }

    /// A project by its name or path, perhaps with a framework as in `Shop(net8.0)`; with none,
    /// everything.
    pub fn of_project(
        snapshot: &'s Snapshot,
        written: Option<&str>,
    ) -> Result<Self, AnalysisError> {
        let Some(written) = written.map(str::trim) else { return Ok(Self::everything(snapshot)) };
        let (projects, framework) = match (
            projects_named(snapshot, written),
            written.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')),
        ) {
            (projects, Some((name, framework))) if projects.is_empty() => {
                (projects_named(snapshot, name.trim()), Some(framework))
            }
            (projects, _) => (projects, None),
        };
        let all = &snapshot.solution().projects;
        if projects.is_empty() {
            let holds = |name: &&str| name.to_lowercase().contains(&written.to_lowercase());
            let names = || all.iter().map(|project| project.name.as_str());
            let mut candidates = nearest(written, names());
            candidates.extend(
                names().filter(holds).filter(|name| !nearest(written, names()).contains(name)),
            );
            let error = AnalysisError::new(
                ErrorKind::ProjectNotFound,
                format!("the solution has no project `{written}`"),
            );
            return Err(error.with_candidates(candidates.into_iter().map(str::to_owned).collect()));
        }
        let compilations = || projects.iter().flat_map(|project| compilations_of(project));
        let has_framework = |&id: &CompilationId| {
            framework
                .is_none_or(|wanted| inputs_of(snapshot, id).framework.eq_ignore_ascii_case(wanted))
        };
        let mut included = vec![false; snapshot.solution().compilations.len()];
        for id in compilations().filter(has_framework) {
            included[id.0 as usize] = true;
        }
        if let Some(framework) = framework.filter(|_| !included.contains(&true)) {
            let spelled = |id| {
                format!("{}({})", project_of(snapshot, id).name, inputs_of(snapshot, id).framework)
            };
            let error = AnalysisError::new(
                ErrorKind::ProjectNotFound,
                format!("{} does not target {framework}", projects[0].name),
            );
            return Err(error.with_candidates(compilations().map(spelled).collect()));
        }
        Ok(Self { snapshot, included, named: Some(projects) })
    }

    /// The compilations that can refer to one of these.
    pub fn seeing(snapshot: &'s Snapshot, entities: impl IntoIterator<Item = Entity<'s>>) -> Self {
        let mut declaring = vec![false; snapshot.solution().compilations.len()];
        let mut included = declaring.clone();
        for entity in entities {
            for variant in entity.variants() {
                match (Entity { symbol: variant, ..entity }).compilation() {
                    Some(id) if entity.is_private() => included[id.0 as usize] = true,
                    Some(id) => declaring[id.0 as usize] = true,
                    None => return Self::everything(snapshot),
                }
            }
        }
        for (index, compilation) in snapshot.solution().compilations.iter().enumerate() {
            included[index] |= declaring[index]
                || compilation.project_references.iter().any(|to| declaring[to.compilation.0]);
        }
        Self { snapshot, included, named: None }
    }

    pub fn contains(&self, id: CompilationId) -> bool {
        self.included[id.0 as usize]
    }

    /// The projects that were asked for by name.
    pub fn named_projects(&self) -> &[&'s Project] {
        self.named.as_deref().unwrap_or_default()
    }

    pub fn contains_project(&self, project: &Project) -> bool {
        self.named
            .as_ref()
            .is_none_or(|named| named.iter().any(|&named| std::ptr::eq(named, project)))
    }

    pub fn compilations(&self) -> Vec<CompilationId> {
        self.snapshot.model().compilation_ids().filter(|&id| self.contains(id)).collect()
    }

    /// Each written file in each of the compilations, in order of path.
    pub fn files(&self) -> Vec<FileId> {
        let files = self.snapshot.files().iter();
        files
            .filter(|file| !file.is_synthetic || file.stems_from_source())
            .flat_map(|file| &file.ids)
            .copied()
            .filter(|id| self.contains(id.compilation))
            .collect()
    }

    /// One sentence for each C# project and source file that did not load.
    pub fn load_failures(&self) -> Vec<String> {
        let mut gaps = self.unread_files();
        gaps.extend(self.failed_projects());
        gaps
    }

    /// One sentence for each project and file that was not read, and so may hide anything.
    pub fn gaps(&self) -> Vec<String> {
        let mut gaps = self.load_failures();
        let projects = self.snapshot.solution().projects.iter();
        for project in projects.filter(|project| self.contains_project(project)) {
            if is_in_other_dotnet_language(project) {
                gaps.push(format!("{} is not C#, and was not searched", project.name));
            } else if project.is_web_site {
                gaps.push(format!("{} is a Web Site, and was not searched", project.name));
            }
        }
        gaps
    }

    pub fn failed_projects(&self) -> Vec<String> {
        let mut gaps = Vec::new();
        for failure in
            self.snapshot.load_diagnostics().iter().filter(|it| it.kind == DiagnosticKind::Failure)
        {
            let message = self.snapshot.shorten_paths(&failure.message);
            match failure.project.map(|id| self.snapshot.solution().project(id)) {
                Some(project) if !self.contains_project(project) => {}
                Some(project) => gaps.push(format!("{} did not load: {message}", project.name)),
                None => gaps.push(message),
            }
        }
        gaps
    }

    /// Where a name that no symbol has is spelled in code that `#if` excludes.
    pub(crate) fn inactive_mention(&self, name: &str) -> Option<String> {
        let sites =
            crate::unresolved::in_inactive_code(self.snapshot, &self.files(), &[name.to_owned()]);
        sites.first().map(|site| {
            format!("{name} is spelled in inactive #if code, first at {}", site.location)
        })
    }

    /// The files that were not read, or not in the encoding that they were saved in.
    pub fn unread_files(&self) -> Vec<String> {
        let own = self
            .snapshot
            .files()
            .iter()
            .filter(|file| file.compilations.iter().any(|&id| self.contains(id)));
        self.absent_files().into_iter().chain(own.filter_map(SourceFile::misreading)).collect()
    }

    /// The files that projects list, and of which the snapshot has no text.
    pub fn absent_files(&self) -> Vec<String> {
        let unread = self
            .snapshot
            .unread_files()
            .iter()
            .filter(|file| file.compilations.iter().any(|&id| self.contains(id)));
        let fenced_off = self.snapshot.load_diagnostics().iter().filter(|warning| {
            let project = warning.project.map(|id| self.snapshot.solution().project(id));
            let is_in_scope =
                project.is_none_or(|project| compilations_of(project).any(|id| self.contains(id)));
            warning.code == "outside_root" && is_in_scope
        });
        let messages = unread
            .map(|file| file.error.to_string())
            .chain(fenced_off.map(|warning| warning.message.clone()));
        messages.map(|message| self.snapshot.shorten_paths(&message)).collect()
    }
}

/// Projects in other .NET languages can use C# symbols; those for scripts or databases cannot.
pub fn is_in_other_dotnet_language(project: &Project) -> bool {
    ["vbproj", "fsproj"].iter().any(|extension| path::has_extension(&project.path, extension))
}

fn projects_named<'s>(snapshot: &'s Snapshot, written: &str) -> Vec<&'s Project> {
    let readings = snapshot.candidate_paths(written);
    let file_name_is = |project: &Project| {
        project
            .path
            .file_name()
            .is_some_and(|name| path::same_name(&name.to_string_lossy(), written))
    };
    let is_at =
        |project: &Project| readings.iter().any(|at| *at == project.path || *at == project.folder);
    let tests: [&dyn Fn(&Project) -> bool; 3] =
        [&|project| path::same_name(&project.name, written), &is_at, &file_name_is];
    let matching = tests.iter().map(|test| {
        snapshot.solution().projects.iter().filter(|project| test(project)).collect::<Vec<_>>()
    });
    matching.into_iter().find(|projects| !projects.is_empty()).unwrap_or_default()
}
