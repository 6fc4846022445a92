//! Makes the paths of an entry mean the same places to the client's server as they do to `setup`.

use std::path::{Path, PathBuf};

use sharpsight_vfs::path;

use super::client::Client;
use super::flags::{Flag, Flags};

const SOLUTION: &str = "solution";
const ROOT: &str = "root";
/// What the editors that do not start the server in the project's folder call that folder.
pub const PROJECT_FOLDER: &str = "${workspaceFolder}";

pub struct Places<'a> {
    client: &'a Client,
    /// The folder in which `setup` runs, which is the project's.
    here: PathBuf,
}

impl<'a> Places<'a> {
    pub fn of(client: &'a Client) -> Result<Self, String> {
        let here = std::env::current_dir()
            .map_err(|error| format!("the working directory is unknown: {error}"))?;
        Ok(Self { client, here: path::normalize(&here) })
    }

    /// Adds the `given` flags to those of an `entry`, and sees to it that the entry serves this
    /// project.
    pub fn apply(&self, entry: &mut Flags, given: Flags, is_new: bool) -> Result<(), String> {
        let (is_solution_given, is_root_given) =
            (given.value(SOLUTION).is_some(), given.value(ROOT).is_some());
        for mut flag in given.0 {
            if flag.is_path {
                flag.value = flag.value.map(|typed| self.spell_typed(typed));
            }
            entry.set(flag);
        }
        let root = self.place_of(entry, ROOT);
        if !is_solution_given {
            if let Some(root) = &root
                && !is_root_given
                && self.is_of_another_project(root)
            {
                return Err(outside_root(root, &self.here));
            }
            let folder =
                root.as_deref().filter(|root| !holds(root, &self.here)).unwrap_or(&self.here);
            if self.lacks_solution_in(folder, entry, is_new) {
                entry.set(Flag::path(SOLUTION, self.spell(folder)));
            }
        }
        match (root, self.place_of(entry, SOLUTION)) {
            (Some(root), Some(solution)) if !holds(&root, &solution) => {
                Err(outside_root(&root, &solution))
            }
            _ => Ok(()),
        }
    }

    fn is_of_another_project(&self, root: &Path) -> bool {
        self.client.is_user_wide() && !holds(root, &self.here) && !holds(&self.here, root)
    }

    /// Whether the entry has to name a solution and does not, or is user-wide and names one outside
    /// `folder`.
    fn lacks_solution_in(&self, folder: &Path, entry: &Flags, is_new: bool) -> bool {
        let is_user_wide = self.client.is_user_wide();
        if entry.value(SOLUTION).is_none() {
            return !self.client.starts_in_project && (is_new || is_user_wide);
        }
        is_user_wide
            && self.place_of(entry, SOLUTION).is_some_and(|solution| !holds(folder, &solution))
    }

    /// Spells a path from the command line. An absolute one outside the project is the same from
    /// any checkout.
    fn spell_typed(&self, typed: String) -> String {
        let place = path::join(&self.here, &typed);
        let is_fixed = Path::new(&typed).is_absolute() && !place.starts_with(&self.here);
        if is_fixed || starts_with_variable(&typed) { typed } else { self.spell(&place) }
    }

    /// A place is absolute in a user-wide file, and starts from the project's folder in a project's
    /// file.
    fn spell(&self, place: &Path) -> String {
        let relative = path::relative(&self.here, place);
        if self.client.is_user_wide() || Path::new(&relative).is_absolute() {
            place.display().to_string()
        } else if self.client.starts_in_project {
            relative
        } else if relative == "." {
            PROJECT_FOLDER.to_owned()
        } else {
            format!("{PROJECT_FOLDER}/{relative}")
        }
    }

    /// The place that a flag of the entry means in this project, unless only the client can tell.
    fn place_of(&self, entry: &Flags, name: &str) -> Option<PathBuf> {
        let written = entry.value(name)?;
        if let Some(rest) = written.strip_prefix(PROJECT_FOLDER) {
            return Some(path::join(&self.here, &format!(".{rest}")));
        }
        let is_known = Path::new(written).is_absolute() || self.client.starts_in_project;
        (is_known && !starts_with_variable(written)).then(|| path::join(&self.here, written))
    }
}

/// Whether the path starts with something that a client fills in, such as `${HOME}` or
/// `{env:HOME}`.
fn starts_with_variable(written: &str) -> bool {
    written.starts_with("${") || written.starts_with("{env:")
}

/// Whether `place` is `folder` or lies in it, as they are spelled or through links.
fn holds(folder: &Path, place: &Path) -> bool {
    let real = |path: &Path| std::fs::canonicalize(path).ok();
    place.starts_with(folder)
        || real(folder).zip(real(place)).is_some_and(|(folder, place)| place.starts_with(folder))
}

/// A root is a limit that the user chose, so `setup` neither drops nor moves it unasked.
fn outside_root(root: &Path, place: &Path) -> String {
    format!(
        "the entry's --root {} does not hold {}, so the server could not read it. Give a --root \
         that does, or a --solution inside the root",
        root.display(),
        place.display()
    )
}
