//! The projects and files that could hold a use of the old name, and were not read.
//!
//! A rename writes nothing while there is one, so each is ruled out where that can be done without
//! binding it: a file that does not spell the name holds no use of it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sharpsight_navigation::{
    Entity, Scope, is_in_other_dotnet_language, occurrences, project_of, unlinked_users,
};
use sharpsight_project::{Compilation, Project, ProjectStatus, Solution, is_searched};
use sharpsight_semantic::Symbol;
use sharpsight_vfs::path;
use sharpsight_workspace::Snapshot;

use super::group::Group;

/// One sentence for each.
pub(super) fn find(group: &Group) -> Vec<String> {
    let snapshot = group.snapshot;
    let search = Search { snapshot, names: spellings(group) };
    let owners: Vec<_> =
        group.members.iter().filter_map(|member| seen_through(member.entity)).collect();
    let scope = Scope::seeing(snapshot, owners.iter().copied());

    let mut gaps = BTreeSet::from_iter(scope.absent_files());
    // A bad byte can turn a name that is not ASCII into another, and keep any use near it from
    // being bound.
    let misread = snapshot
        .files()
        .iter()
        .filter(|file| file.compilations.iter().any(|&id| scope.contains(id)));
    let misread = misread.filter_map(|file| Some((file, file.misreading()?)));
    let hides_use =
        |text: &str| !group.old.is_ascii() || search.is_spelled_in(&text.replace('\0', ""));
    gaps.extend(misread.filter(|(file, _)| hides_use(&file.text)).map(|(_, message)| message));

    if owners.iter().any(|owner| !owner.is_private()) {
        gaps.extend(scope.failed_projects());
        gaps.extend(owners.iter().flat_map(|&owner| unlinked_users(owner, &scope)));
        gaps.extend(
            snapshot
                .solution()
                .projects
                .iter()
                .filter_map(|project| search.in_other_language(project)),
        );
    }
    gaps.extend(search.in_enclosing_solution(group, &owners));
    gaps.into_iter().collect()
}

/// The type or member through which other files can reach a symbol. Any caller can name a
/// parameter, and nothing outside its declaration can name a local or a type parameter.
fn seen_through(entity: Entity) -> Option<Entity> {
    match (entity.symbol, entity.declared_at) {
        (Symbol::Parameter { .. }, Some((file, at))) => Entity::around(entity.snapshot, file, at)
            .filter(|owner| {
                let outline = entity.snapshot.outline(file);
                outline.node_at(at).kind() == sharpsight_syntax::Kind::Parameter || owner.is_type()
            }),
        (_, Some(_)) => None,
        (_, None) => Some(entity),
    }
}

/// The old names, with the short form of an attribute's.
fn spellings(group: &Group) -> Vec<String> {
    let names = group
        .members
        .iter()
        .flat_map(|member| [Some(&*member.old), member.old.strip_suffix("Attribute")]);
    let names: BTreeSet<_> = names.flatten().filter(|name| !name.is_empty()).collect();
    names.into_iter().map(str::to_owned).collect()
}

struct Search<'s> {
    snapshot: &'s Snapshot,
    names: Vec<String>,
}

impl Search<'_> {
    fn is_spelled_in(&self, text: &str) -> bool {
        self.names.iter().any(|name| occurrences(text, name).next().is_some())
    }

    /// A file that cannot be read may hold anything. Visual Basic ignores letter case.
    fn may_spell(&self, file: &Path) -> bool {
        let Some(text) = self.snapshot.read_beside(file) else { return true };
        if path::has_extension(file, "vb") {
            let text = text.to_lowercase();
            return self
                .names
                .iter()
                .any(|name| occurrences(&text, &name.to_lowercase()).next().is_some());
        }
        self.is_spelled_in(&text)
            || text.contains('\u{fffd}') && self.names.iter().any(|name| !name.is_ascii())
    }

    /// The first file of these kinds in a project's folder that may hold a use.
    fn in_folder_of(&self, project: &Project, extensions: &[&str]) -> Option<PathBuf> {
        let mut sources = Vec::new();
        let top = if project.is_web_site { &project.path } else { project.path.parent()? };
        self.snapshot.disk().walk(top, is_searched, |folder, name| {
            if extensions.iter().any(|extension| path::has_extension(Path::new(name), extension)) {
                sources.push(folder.join(name));
            }
        });
        sources.into_iter().find(|file| self.may_spell(file))
    }

    fn in_other_language(&self, project: &Project) -> Option<String> {
        if project.is_web_site {
            let extensions =
                ["cs", "vb", "aspx", "ascx", "master", "ashx", "asmx", "asax", "cshtml", "vbhtml"];
            let file = self.snapshot.relative(&self.in_folder_of(project, &extensions)?);
            return Some(format!("{} is a Web Site, and {file} may use the name", project.name));
        }
        if !is_in_other_dotnet_language(project) {
            return None;
        }
        let file = self.in_folder_of(project, &["vb", "fs", "fsi", "xaml"])?;
        Some(format!(
            "{} is not C#, and {} may use the name",
            project.name,
            self.snapshot.relative(&file)
        ))
    }

    /// When only a project or a filter is open, the other projects of its solution may use what it
    /// declares.
    fn in_enclosing_solution(&self, group: &Group, owners: &[Entity]) -> Vec<String> {
        let (snapshot, open) = (self.snapshot, self.snapshot.solution());
        let Some(enclosing) = open.enclosing.as_ref().filter(|_| !owners.is_empty()) else {
            return Vec::new();
        };
        let remedy = format!("pass {} as `solution`", snapshot.relative(enclosing));
        let whole =
            match sharpsight_project::load(&snapshot.disk(), enclosing, snapshot.evaluation().0) {
                Ok(whole) => whole,
                Err(error) => return vec![snapshot.shorten_paths(&error.message)],
            };
        let is_exported = owners.iter().any(|owner| !owner.is_private());
        let declaring = Declaring {
            projects: group
                .declarations
                .iter()
                .map(|&(file, _)| &*project_of(snapshot, file.compilation).path)
                .collect(),
            files: group
                .declarations
                .iter()
                .map(|&(file, _)| &*snapshot.source(file).path)
                .collect(),
            is_exported,
        };
        let is_open = |file: &Path| {
            snapshot.files().iter().chain(snapshot.markup()).any(|own| own.path == file)
        };
        let mut gaps = Vec::new();
        for project in whole
            .projects
            .iter()
            .filter(|project| open.projects.iter().all(|own| own.path != project.path))
        {
            let user = match project.status {
                ProjectStatus::Loaded => {
                    let compilations = project.compilations.iter().map(|&id| whole.compilation(id));
                    let mut sources = compilations
                        .filter(|it| declaring.is_seen_by(&whole, it))
                        .flat_map(sources_of);
                    sources.find(|file| self.may_spell(file) && !is_open(file)).cloned()
                }
                _ if is_exported => self
                    .in_folder_of(project, &["cs", "razor", "cshtml", "vb", "fs", "fsi", "xaml"]),
                _ => None,
            };
            if let Some(file) = user {
                let file = snapshot.relative(&file);
                gaps.push(format!(
                    "{} is not loaded, and {file} may use the name: {remedy}",
                    project.name
                ));
            }
        }
        gaps
    }
}

/// Where the renamed symbols are declared.
struct Declaring<'s> {
    projects: BTreeSet<&'s Path>,
    files: BTreeSet<&'s Path>,
    /// Whether another project could name one of them.
    is_exported: bool,
}

impl Declaring<'_> {
    /// Whether a compilation refers to a declaring project, or compiles a declaring file itself.
    fn is_seen_by(&self, solution: &Solution, compilation: &Compilation) -> bool {
        let declares = |it: &Compilation| {
            self.projects.contains(&*solution.project(it.project).path)
                || it.files.iter().any(|file| self.files.contains(&**file))
        };
        let mut referenced =
            compilation.project_references.iter().map(|to| solution.compilation(to.compilation));
        declares(compilation) || self.is_exported && referenced.any(declares)
    }
}

fn sources_of(compilation: &Compilation) -> impl Iterator<Item = &PathBuf> {
    compilation.files.iter().chain(compilation.markup_files.iter().map(|markup| &markup.path))
}
