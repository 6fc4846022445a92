//! The projects and files that could hold a use of the old name, and were not read.
//!
//! A rename writes nothing while there is one, so each is ruled out where that can be done without
//! binding it: a file that does not spell the name holds no use of it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sharpsight_navigation::{
    Entity, Scope, is_in_other_dotnet_language, project_of, unlinked_users,
};
use sharpsight_project::{Compilation, Project, ProjectStatus, Solution, is_searched};
use sharpsight_semantic::Symbol;
use sharpsight_syntax::Kind;
use sharpsight_syntax::occurrences;
use sharpsight_vfs::path;
use sharpsight_workspace::Snapshot;

use super::group::Group;

/// Gives one sentence for each.
pub(super) fn find(group: &Group) -> Vec<String> {
    let snapshot = group.snapshot;
    let mut names = group.old_words();
    names.retain(|name| !name.is_empty());
    let search = Search { snapshot, names };
    let owners: Vec<_> =
        group.members.iter().filter_map(|member| seen_through(member.entity)).collect();
    let scope = Scope::seeing(snapshot, owners.iter().copied());

    let mut gaps = BTreeSet::from_iter(scope.absent_files());
    // A bad byte can turn a name that is not ASCII into another, and keep any use near it from
    // being bound.
    for file in snapshot.files() {
        if file.compilations.iter().any(|&id| scope.contains(id))
            && let Some(message) = file.misreading()
            && (!group.old.is_ascii() || search.is_spelled_in(&file.text.replace('\0', "")))
        {
            gaps.insert(message);
        }
    }
    if is_exported(&owners) {
        gaps.extend(scope.failed_projects());
        gaps.extend(owners.iter().flat_map(|&owner| unlinked_users(owner, &scope)));
        for project in &snapshot.solution().projects {
            gaps.extend(search.in_other_language(project));
        }
    }
    gaps.extend(search.in_enclosing_solution(group, &owners));
    gaps.into_iter().collect()
}

/// Whether another project could name one of them.
fn is_exported(owners: &[Entity]) -> bool {
    owners.iter().any(|owner| !owner.is_private())
}

/// The type or member through which other files can reach a symbol. Any caller can name a
/// parameter, and nothing outside its declaration can name a local or a type parameter.
fn seen_through(entity: Entity) -> Option<Entity> {
    let Some((file, offset)) = entity.declared_at else { return Some(entity) };
    if !matches!(entity.symbol, Symbol::Parameter { .. }) {
        return None;
    }
    let owner = Entity::around(entity.snapshot, file, offset)?;
    // The outline skips bodies, and so lacks the parameters of lambdas and local functions.
    let is_in_header = entity.snapshot.outline(file).node_at(offset).kind() == Kind::Parameter;
    if is_in_header || owner.is_type() { Some(owner) } else { None }
}

struct Search<'s> {
    snapshot: &'s Snapshot,
    /// The old names, with the short form of an attribute's.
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
        let top = &project.folder;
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
        let snapshot = self.snapshot;
        let open = snapshot.solution();
        let Some(enclosing) = &open.enclosing else { return Vec::new() };
        if owners.is_empty() {
            return Vec::new();
        }
        let (options, _) = snapshot.evaluation();
        let whole = match sharpsight_project::load(&snapshot.disk(), enclosing, options) {
            Ok(whole) => whole,
            Err(error) => return vec![snapshot.shorten_paths(&error.message)],
        };
        let files = || group.declarations.iter().map(|&(file, _)| file);
        let declaring = Declaring {
            projects: files().map(|file| &*project_of(snapshot, file.compilation).path).collect(),
            files: files().map(|file| &*snapshot.source(file).path).collect(),
            is_exported: is_exported(owners),
        };
        let mut gaps = Vec::new();
        for project in &whole.projects {
            let is_open = open.projects.iter().any(|own| own.path == project.path);
            if !is_open && let Some(file) = self.in_closed_project(&whole, project, &declaring) {
                gaps.push(format!(
                    "{} is not loaded, and {} may use the name: pass {} as `solution`",
                    project.name,
                    snapshot.relative(&file),
                    snapshot.relative(enclosing)
                ));
            }
        }
        gaps
    }

    /// The first file that may hold a use, in a project of `solution` that is not open.
    fn in_closed_project(
        &self,
        solution: &Solution,
        project: &Project,
        declaring: &Declaring,
    ) -> Option<PathBuf> {
        if project.status != ProjectStatus::Loaded {
            if !declaring.is_exported {
                return None;
            }
            return self
                .in_folder_of(project, &["cs", "razor", "cshtml", "vb", "fs", "fsi", "xaml"]);
        }
        // A file that an open project compiles too has been searched.
        let is_open = |file: &Path| {
            self.snapshot.files().iter().chain(self.snapshot.markup()).any(|own| own.path == file)
        };
        let compilations = project.compilations.iter().map(|&id| solution.compilation(id));
        let mut sources =
            compilations.filter(|it| declaring.is_seen_by(solution, it)).flat_map(sources_of);
        sources.find(|file| self.may_spell(file) && !is_open(file)).cloned()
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
