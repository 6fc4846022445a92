//! A throwaway copy of a solution. MSBuild writes into what it loads, and runs its targets.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::files;

/// Without build output the copy is unrestored, so that both compilers miss the same packages.
const LEFT_OUT: &[&str] = &[".git", ".vs", "bin", "obj", "node_modules"];

pub struct Scratch {
    folder: TempDir,
    pub solution: PathBuf,
}

impl Scratch {
    /// Copies the git repository around the solution, or else its folder.
    pub fn of(solution: &Path) -> Result<Self> {
        ensure!(solution.is_file(), "{} is not a solution or project file", solution.display());
        let solution = solution.canonicalize()?;
        let mut folders = solution.ancestors().skip(1);
        let root = folders
            .find(|folder| folder.join(".git").exists())
            .or(solution.parent())
            .context("no folder")?;
        Self::of_folder(root, &solution)
    }

    /// `global.json` is left out so that our SDK is used, and `Exec` tasks are cut from the build
    /// files.
    pub fn of_folder(root: &Path, solution: &Path) -> Result<Self> {
        // MSBuild's globs would skip a folder whose name starts with a dot, as the default does.
        let folder = TempDir::with_prefix("sharpsight-")?;
        let copy = folder.path().join("copy");
        for file in files::walk(root, LEFT_OUT)?
            .iter()
            .filter(|file| !matches!(files::name(file), "global.json" | ".git"))
        {
            let bytes = files::read(&root.join(file))?;
            let extension = files::extension(file).to_ascii_lowercase();
            let is_build_file = extension.ends_with("proj")
                || matches!(&*extension, "props" | "targets" | "projitems");
            files::write(
                &copy.join(file),
                if is_build_file { without_exec_tasks(&bytes) } else { bytes },
            )?;
        }
        Ok(Self { solution: copy.join(solution.strip_prefix(root)?), folder })
    }

    /// The folder that holds the copy and the spare folders.
    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    /// What paths in answers are relative to.
    pub fn directory(&self) -> &Path {
        self.solution.parent().unwrap_or(self.root())
    }

    /// A folder beside the copy, empty at first.
    pub fn spare_folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(&path)?;
        Ok(path)
    }
}

fn without_exec_tasks(file: &[u8]) -> Vec<u8> {
    // Works on one ASCII letter for each code unit, whatever the encoding.
    let (width, low_byte) = match file {
        [0xFF, 0xFE, ..] => (2, 0),
        [0xFE, 0xFF, ..] => (2, 1),
        _ => (1, 0),
    };
    let letter = |unit: &[u8]| match unit.get(low_byte) {
        Some(byte) if byte.is_ascii() && (width == 1 || unit.contains(&0)) => {
            char::from(byte.to_ascii_lowercase())
        }
        _ => '_',
    };
    let text: String = file.chunks(width).map(letter).collect();

    let (mut kept, mut from) = (Vec::new(), 0);
    for (start, opening) in text.match_indices("<exec") {
        let after_name = start + opening.len();
        if let Some(length) = (start >= from).then(|| rest_of_task(&text[after_name..])).flatten() {
            kept.extend(&file[from * width..start * width]);
            from = after_name + length;
        }
    }
    kept.extend(file.get(from * width..).unwrap_or_default());
    kept
}

/// The length of an `Exec` element from the end of its name.
fn rest_of_task(text: &str) -> Option<usize> {
    if !text.starts_with(|next: char| next.is_whitespace() || next == '/' || next == '>') {
        return None;
    }
    let mut quote = None;
    let tag_end = text.find(|letter| {
        match quote {
            None if letter == '"' || letter == '\'' => quote = Some(letter),
            Some(open) if letter == open => quote = None,
            _ => {}
        }
        quote.is_none() && letter == '>'
    })?;
    let last_tag = if text[..tag_end].ends_with('/') {
        tag_end
    } else {
        tag_end + text[tag_end..].find("</exec")?
    };
    Some(last_tag + text[last_tag..].find('>')? + 1)
}

#[cfg(test)]
mod tests {
    use super::{Scratch, without_exec_tasks};
    use crate::files;

    const PROJECT: &str =
        r#"<T>é<Exec Command="a > b" /><exec C='"/>'><Output/></Exec ><ExecuteMe/></T>"#;
    const CUT: &str = "<T>é<ExecuteMe/></T>";

    #[test]
    fn exec_tasks_are_cut_in_any_encoding() {
        assert_eq!(without_exec_tasks(PROJECT.as_bytes()), CUT.as_bytes());
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let encode = |text: &str| {
                format!("\u{FEFF}{text}").encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()
            };
            assert_eq!(without_exec_tasks(&encode(PROJECT)), encode(CUT));
        }
    }

    #[test]
    fn the_copy_is_of_the_repository_without_its_output() {
        let root = tempfile::tempdir().unwrap();
        for file in [
            ".git/HEAD",
            "global.json",
            "Directory.Build.props",
            "src/A.sln",
            "src/obj/project.assets.json",
        ] {
            files::write(&root.path().join(file), PROJECT).unwrap();
        }
        let scratch = Scratch::of(&root.path().join("src/A.sln")).unwrap();
        let copy = scratch.solution.ancestors().nth(2).unwrap();
        assert_eq!(
            files::walk(copy, &[]).unwrap(),
            ["Directory.Build.props", "src/A.sln"].map(std::path::Path::new)
        );
        assert_eq!(files::read_text(&copy.join("Directory.Build.props")).unwrap(), CUT);
    }
}
