//! Finds what a name means: a file, a package or reference of the solution, a package in the cache,
//! or the runtime's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sharpsight_metadata::Assembly;
use sharpsight_metadata::embedded::{self, Framework, Pack};
use sharpsight_project::{
    AssemblyReference, Compilation, EmbeddedPack, asset_groups, nearest_framework, versions_in,
};
use sharpsight_vfs::{Vfs, path};

use crate::{Library, PackageError, Part, runtimes};

#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    pub name: &'a str,
    pub version: Option<&'a str>,
    pub framework: Option<&'a str>,
    /// Prefers an implementation to a reference assembly.
    pub needs_code: bool,
}

pub struct Locator<'a> {
    pub files: Vfs,
    /// Those whose packages and references count.
    pub compilations: Vec<&'a Compilation>,
    pub cache: Option<PathBuf>,
    /// Where `dotnet` is installed.
    pub installation: Option<&'a Path>,
}

impl Locator<'_> {
    pub fn file(&self, file: &Path, origin: &'static str) -> Result<Library, PackageError> {
        Ok(lone(Part::read(&self.files, file, None)?, origin))
    }

    /// Whether a file is in the package cache or the installed .NET, or is one that a project
    /// refers to.
    pub fn knows(&self, file: &Path) -> bool {
        let real = self.files.resolve(file);
        let packages = self
            .compilations
            .iter()
            .flat_map(|it| &it.packages)
            .filter_map(|it| it.directory.as_deref());
        let mut folders =
            self.cache.as_deref().into_iter().chain(self.installation).chain(packages);
        let mut references = self.compilations.iter().flat_map(|it| &it.assembly_references);
        folders.any(|folder| real.starts_with(self.files.resolve(folder)))
            || references
                .any(|it| matches!(it, AssemblyReference::File { path, .. } if path == file))
    }

    /// None if only a restore could find it.
    pub fn find(&self, request: Request) -> Result<Option<Library>, PackageError> {
        let is_name = |text: &str| {
            text.starts_with(char::is_alphanumeric)
                && text.chars().all(|c| c.is_alphanumeric() || ".-_+".contains(c))
        };
        if let Some(text) =
            [request.name].into_iter().chain(request.version).find(|text| !is_name(text))
        {
            return Err(PackageError::new(
                "invalid_argument",
                format!("`{text}` is no package's name or version"),
                "Give an exact name and version.",
            ));
        }
        let is_wanted = |c: &&&Compilation| {
            request.framework.is_none_or(|it| it.eq_ignore_ascii_case(&c.framework))
        };
        let mut users: Vec<_> = self.compilations.iter().filter(is_wanted).copied().collect();
        if users.is_empty() {
            users.clone_from(&self.compilations);
        }
        let used =
            users.iter().flat_map(|&user| user.packages.iter().map(move |package| (user, package)));
        let is_version =
            |version: &str| request.version.is_none_or(|it| it.eq_ignore_ascii_case(version));
        let used: Vec<_> = used
            .filter(|(_, it)| it.name.eq_ignore_ascii_case(request.name) && is_version(&it.version))
            .collect();
        let versions: BTreeSet<_> =
            used.iter().map(|(_, package)| package.version.clone()).collect();
        if versions.len() > 1 {
            let message =
                format!("the solution uses {} versions of {}", versions.len(), request.name);
            return Err(PackageError::new(
                "ambiguous_package",
                message,
                "Give `version` or `project`.",
            )
            .among(versions));
        }
        if let Some((user, package)) = used.last() {
            let version = Some(package.version.as_str()).filter(|it| is_name(it));
            let request = Request {
                name: &package.name,
                version,
                framework: request.framework.or(Some(&user.framework)),
                ..request
            };
            return match &package.directory {
                Some(folder) => {
                    let is_users = request
                        .framework
                        .is_some_and(|it| it.eq_ignore_ascii_case(&user.framework));
                    let restored = group_in_use(user, folder).filter(|_| is_users);
                    self.package(folder, request, restored, "solution").map(Some)
                }
                None => self.cached(request),
            };
        }
        if request.version.is_none()
            && let Some(library) = self.reference(&users, request)?
        {
            return Ok(Some(library));
        }
        match self.cached(request)? {
            None if request.version.is_none() => self
                .runtime(request.name, None)
                .map(|file| self.file(&file, "framework"))
                .transpose(),
            found => Ok(found),
        }
    }

    /// The version that the solution asks for, if it does.
    pub fn used_version(&self, name: &str) -> Option<&str> {
        let mut packages = self.compilations.iter().flat_map(|it| &it.packages);
        packages
            .find(|it| it.name.eq_ignore_ascii_case(name))
            .map(|it| it.version.as_str())
            .filter(|it| !it.is_empty())
    }

    fn cached(&self, request: Request) -> Result<Option<Library>, PackageError> {
        let Some(folder) = self.cache.as_ref().map(|cache| cache.join(request.name.to_lowercase()))
        else {
            return Ok(None);
        };
        let Some(version) = versions_in(&self.files, &folder, request.version).pop() else {
            return Ok(None);
        };
        self.package(
            &folder.join(&version),
            Request { version: Some(&version), ..request },
            None,
            "cache",
        )
        .map(Some)
    }

    /// `in_use` is the group that the solution compiles against, which is not always the nearest by
    /// its name.
    fn package(
        &self,
        folder: &Path,
        request: Request,
        in_use: Option<&str>,
        origin: &'static str,
    ) -> Result<Library, PackageError> {
        let groups = asset_groups(&self.files, folder, request.needs_code);
        let frameworks: Vec<_> = groups.iter().map(|(name, _)| name.clone()).collect();
        let version = request.version.unwrap_or_default().to_owned();
        let library = Library {
            name: request.name.to_owned(),
            version,
            origin,
            frameworks,
            ..Library::default()
        };
        if groups.is_empty() {
            return Ok(library);
        }
        let in_use = library.frameworks.iter().position(|name| Some(name.as_str()) == in_use);
        let Some(chosen) =
            in_use.or_else(|| nearest_framework(request.framework, &library.frameworks))
        else {
            let message = format!(
                "{} has no assemblies for {}",
                request.name,
                request.framework.unwrap_or("any known framework")
            );
            return Err(PackageError::new(
                "framework_not_found",
                message,
                "Give one of these as `targetFramework`.",
            )
            .among(library.frameworks));
        };
        let (mut group, mut runtime, mut other_runtimes) =
            (groups[chosen].clone(), None, Vec::new());
        if request.needs_code {
            let mut runtimes = runtimes::in_package(&self.files, folder);
            let mut own = runtimes::of_this_machine()
                .into_iter()
                .filter(|runtime| runtimes.contains(runtime));
            let framework = request.framework.unwrap_or(&group.0);
            if let Some((name, found)) =
                own.find_map(|it| Some((it.clone(), self.for_runtime(folder, &it, framework)?)))
            {
                runtimes.retain(|other| *other != name);
                (runtime, group) = (Some(name), found);
            }
            other_runtimes = runtimes;
        }
        let parts = group
            .1
            .iter()
            .map(|file| Part::read(&self.files, file, Some(folder)))
            .collect::<Result<_, _>>()?;
        Ok(Library { framework: Some(group.0), parts, runtime, other_runtimes, ..library })
    }

    /// The name and the assemblies of the nearest group in one of a package's `runtimes` folders.
    fn for_runtime(
        &self,
        package: &Path,
        runtime: &str,
        framework: &str,
    ) -> Option<(String, Vec<PathBuf>)> {
        let mut groups = asset_groups(&self.files, &package.join("runtimes").join(runtime), true);
        let names: Vec<_> = groups.iter().map(|(name, _)| name.clone()).collect();
        Some(groups.swap_remove(nearest_framework(Some(framework), &names)?))
    }

    /// Where the assemblies lie that one refers to, as far as the solution and the installed
    /// runtime have them.
    pub(crate) fn folders_of_references(&self, assembly: &Assembly) -> Vec<PathBuf> {
        let used = || self.compilations.iter().flat_map(|it| &it.assembly_references);
        let file_of = |name: &str| {
            let in_solution = used().find_map(|reference| match reference {
                AssemblyReference::File { path, .. }
                    if path.file_stem()?.eq_ignore_ascii_case(name) =>
                {
                    Some(path.clone())
                }
                _ => None,
            });
            in_solution.or_else(|| self.runtime(name, None))
        };
        let files = assembly.references().iter().filter_map(|name| file_of(name));
        let folders: BTreeSet<_> =
            files.filter_map(|file| file.parent().map(Path::to_owned)).collect();
        folders.into_iter().collect()
    }

    fn reference(
        &self,
        users: &[&Compilation],
        request: Request,
    ) -> Result<Option<Library>, PackageError> {
        let references = users.iter().rev().flat_map(|it| &it.assembly_references);
        let mut seen = BTreeSet::new();
        for reference in references {
            let library = match reference {
                AssemblyReference::File { path, is_framework, .. }
                    if path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(request.name)) =>
                {
                    Some(self.file(path, if *is_framework { "framework" } else { "reference" })?)
                }
                AssemblyReference::Embedded { framework, pack, .. }
                    if seen.insert((framework.moniker(), *pack == EmbeddedPack::AspNetCore)) =>
                {
                    let pack = if *pack == EmbeddedPack::AspNetCore {
                        Pack::AspNetCore
                    } else {
                        Pack::NetCore
                    };
                    let assemblies = Framework::from_moniker(framework.moniker())
                        .into_iter()
                        .flat_map(|it| embedded::assemblies(it, pack));
                    assemblies
                        .into_iter()
                        .find(|it| it.name().eq_ignore_ascii_case(request.name))
                        .map(|it| lone(Part::embedded(it), "framework"))
                }
                _ => None,
            };
            if let Some(library) = library {
                let part = &library.parts[0];
                let is_lacking = request.needs_code && part.is_reference();
                return is_lacking
                    .then(|| self.implementation(part))
                    .flatten()
                    .map_or(Ok(library), |file| self.file(&file, "reference"))
                    .map(Some);
            }
        }
        Ok(None)
    }

    /// `lib` holds the code of what a package has in `ref`, and the runtime that of a reference
    /// pack.
    fn implementation(&self, part: &Part) -> Option<PathBuf> {
        let beside = part
            .path
            .as_ref()
            .map(|file| PathBuf::from(path::to_slashes(file).replace("/ref/", "/lib/")));
        let beside =
            beside.filter(|file| Some(file) != part.path.as_ref() && self.files.is_file(file));
        beside.or_else(|| self.runtime(&part.assembly.name(), Some(part.assembly.version().major)))
    }

    /// In the installed runtime of that release, or else in the newest.
    pub(crate) fn runtime(&self, name: &str, major: Option<u16>) -> Option<PathBuf> {
        ["Microsoft.NETCore.App", "Microsoft.AspNetCore.App", "Microsoft.WindowsDesktop.App"]
            .iter()
            .find_map(|runtime| {
                let folder = self.installation?.join("shared").join(runtime);
                let versions = versions_in(&self.files, &folder, None);
                let own = versions
                    .iter()
                    .rfind(|it| major.is_some_and(|major| it.starts_with(&format!("{major}."))));
                self.files.find(&folder.join(own.or(versions.last())?).join(format!("{name}.dll")))
            })
    }
}

/// The name of the folder in a package, such as `net8.0`, whose assemblies a compilation refers to.
fn group_in_use<'c>(user: &'c Compilation, package: &Path) -> Option<&'c str> {
    user.assembly_references.iter().find_map(|reference| match reference {
        AssemblyReference::File { path, .. } if path.starts_with(package) => {
            path.parent()?.file_name()?.to_str()
        }
        _ => None,
    })
}

fn lone(part: Part, origin: &'static str) -> Library {
    let (name, version) = (part.assembly.name().to_string(), part.assembly.version().to_string());
    Library { name, version, origin, parts: vec![part], ..Library::default() }
}
