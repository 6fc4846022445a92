//! Finds the files of this checkout that a PDB's paths mean. The build may have run in another
//! folder or on another system, or have mapped its paths with `PathMap`.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use sharpsight_project::Compilation;
use sharpsight_vfs::path;

/// A large project votes with a sample of its files.
const MAX_VOTERS: usize = 200;

/// Every path that is called `written` here is a PDB's, with `/` as its separator.
pub(super) struct LocalPaths<'a> {
    compilation: &'a Compilation,
    project_folder: &'a Path,
    /// The project's folder as the PDB writes it, with a slash at its end unless it is empty.
    written_folder: String,
    /// The part of the intermediate folder that it does not share with the project, such as
    /// `/obj/debug/net8.0/`.
    intermediate: String,
    /// The compilation's files by their paths in lower case.
    files: FxHashMap<String, Vec<&'a Path>>,
}

impl<'a> LocalPaths<'a> {
    pub fn new(project: &'a Path, compilation: &'a Compilation, written: &[&str]) -> Self {
        let project_folder = project.parent().unwrap_or(project);
        let folder = &compilation.intermediate_directory;
        let mut above = project_folder.ancestors();
        let shared = above.find(|above| folder.starts_with(above)).unwrap_or(project_folder);
        let intermediate = format!("/{}/", path::relative(shared, folder).to_ascii_lowercase());
        let mut files: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for file in &compilation.files {
            files.entry(key(file)).or_default().push(file.as_path());
        }
        let mut paths = Self {
            compilation,
            project_folder,
            written_folder: String::new(),
            intermediate,
            files,
        };
        paths.written_folder = paths.likeliest_folder(shared, written);
        paths
    }

    /// The folder under which most of the project's files are found. `/_/src/App/Cart.cs` is a
    /// vote for `/_/src/App/` if the project has a `Cart.cs`.
    fn likeliest_folder(&self, shared: &Path, written: &[&str]) -> String {
        let own = format!("{}/", path::to_slashes(self.project_folder).trim_end_matches('/'));
        let own_key = own.to_ascii_lowercase();
        let mut votes: FxHashMap<String, usize> = FxHashMap::default();
        for file in written.iter().step_by(written.len() / MAX_VOTERS + 1) {
            let starts = file.match_indices('/').map(|(slash, _)| slash + 1).chain([0]);
            for (folder, rest) in starts.map(|start| file.split_at(start)) {
                if self.files.contains_key(&format!("{own_key}{}", rest.to_ascii_lowercase())) {
                    *votes.entry(folder.to_owned()).or_default() += 1;
                }
            }
        }
        // The SDK's own files vote too, which decides when all the sources have moved since.
        if let Some((above, _)) = written.iter().find_map(|file| self.split_at_intermediate(file)) {
            let folder = match path::relative(shared, self.project_folder).as_str() {
                "." => format!("{above}/"),
                below => format!("{above}/{below}/"),
            };
            *votes.entry(folder).or_default() += 1;
        }
        let rank =
            |(folder, count): &(String, usize)| (Reverse(*count), folder.len(), folder.clone());
        votes.into_iter().min_by_key(rank).map_or(own, |(folder, _)| folder)
    }

    fn split_at_intermediate<'w>(&self, written: &'w str) -> Option<(&'w str, &'w str)> {
        let start = written.to_ascii_lowercase().rfind(&self.intermediate)?;
        Some((&written[..start], &written[start + self.intermediate.len()..]))
    }

    /// The path below the intermediate folder, if the file is there.
    pub fn in_intermediate<'w>(&self, written: &'w str) -> Option<&'w str> {
        Some(self.split_at_intermediate(written)?.1)
    }

    /// Whether it is relative, although the paths of the project's files are not.
    pub fn is_bare(&self, written: &str) -> bool {
        is_absolute(&self.written_folder) && !is_absolute(written)
    }

    /// The file need not exist.
    pub fn local(&self, written: &str) -> PathBuf {
        let moved = self.moved(written);
        let listed = self.listed(&moved).or_else(|| self.listed(Path::new(written)));
        listed.map_or(moved, Path::to_owned)
    }

    /// One of the compilation's files, which a build on Windows may have spelled in another case.
    fn listed(&self, file: &Path) -> Option<&'a Path> {
        let alike = self.files.get(&key(file))?;
        alike.iter().find(|own| **own == file).or(alike.first()).copied()
    }

    fn moved(&self, written: &str) -> PathBuf {
        if let Some(rest) = self.in_intermediate(written) {
            return path::join(&self.compilation.intermediate_directory, rest);
        }
        if let Some(rest) = written.strip_prefix(&self.written_folder)
            && !is_absolute(rest)
        {
            return path::join(self.project_folder, rest);
        }
        let lower = written.to_ascii_lowercase();
        for package in &self.compilation.packages {
            let inside = format!("/{}/{}/", package.name, package.version).to_ascii_lowercase();
            if let (Some(start), Some(folder)) = (lower.find(&inside), &package.directory) {
                return path::join(folder, &written[start + inside.len()..]);
            }
        }
        // A linked file has moved with the project.
        let relative = path::relative(Path::new(&self.written_folder), Path::new(written));
        path::join(self.project_folder, &relative)
    }
}

fn is_absolute(written: &str) -> bool {
    written.starts_with('/') || path::has_drive(written)
}

fn key(file: &Path) -> String {
    path::to_slashes(file).to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use sharpsight_project::Package;

    use super::*;

    /// The local paths of a PDB's, from the root, for the project `src/App`.
    fn local(written: &[&str]) -> Vec<String> {
        let root = std::path::absolute("/now").unwrap();
        let at = |relative| path::join(&root, relative);
        let compilation = Compilation {
            files: ["src/App/Cart.cs", "src/App/Deep/Line.cs", "src/Link.cs"].map(at).to_vec(),
            intermediate_directory: at("src/App/obj/Debug/net8.0"),
            packages: vec![Package {
                name: "Kit".to_owned(),
                version: "1.0.0".to_owned(),
                is_direct: true,
                directory: Some(at("cache/kit/1.0.0")),
                is_compiled_against: true,
            }],
            ..Compilation::default()
        };
        let project = at("src/App/App.csproj");
        let paths = LocalPaths::new(&project, &compilation, written);
        written.iter().map(|file| path::relative(&root, &paths.local(file))).collect()
    }

    #[test]
    fn a_build_elsewhere_or_with_mapped_paths_names_the_same_files() {
        for top in ["/now/", "/then/repo/", "/_/", "D:/a/1/s/", "./", ""] {
            let files = [
                "App/Cart.cs",
                "App/deep/Line.cs",
                "Link.cs",
                "App/Gone.cs",
                "App/obj/Debug/net8.0/A.cs",
            ];
            let mut written = files.map(|file| format!("{top}src/{file}")).to_vec();
            written.push("C:/Users/me/.nuget/packages/kit/1.0.0/build/Main.cs".to_owned());
            assert_eq!(
                local(&written.iter().map(String::as_str).collect::<Vec<_>>()),
                [
                    "src/App/Cart.cs",
                    "src/App/Deep/Line.cs",
                    "src/Link.cs",
                    "src/App/Gone.cs",
                    "src/App/obj/Debug/net8.0/A.cs",
                    "cache/kit/1.0.0/build/Main.cs"
                ],
                "{top}"
            );
        }
    }

    #[test]
    fn a_file_that_has_moved_is_not_taken_for_its_namesake() {
        assert_eq!(
            local(&["/_/App/Old/Cart.cs", "/_/App/obj/Debug/net8.0/A.cs"]),
            ["src/App/Old/Cart.cs", "src/App/obj/Debug/net8.0/A.cs"]
        );
    }
}
