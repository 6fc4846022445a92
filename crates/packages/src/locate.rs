//! Finds what a name means: a file, a package or reference of the solution, a package in the cache,
//! or the runtime's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sharpsight_metadata::Assembly;
use sharpsight_metadata::embedded::{self, Framework, Pack};
use sharpsight_project::{
    AssemblyReference, Compilation, EmbeddedPack, Package, asset_groups, nearest_framework,
    versions_in,
};
use sharpsight_vfs::{Vfs, path};

use crate::{Library, PackageError, Part, runtimes};

/// The folders under `shared` in an installation of .NET.
const SHARED_RUNTIMES: [&str; 3] =
    ["Microsoft.NETCore.App", "Microsoft.AspNetCore.App", "Microsoft.WindowsDesktop.App"];

#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    pub name: &'a str,
    pub version: Option<&'a str>,
    pub framework: Option<&'a str>,
    /// Whether an implementation is preferred to a reference assembly.
    pub needs_code: bool,
}

pub struct Locator<'a> {
    pub files: Vfs,
    /// The compilations whose packages and references count.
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
        let mut folders = Vec::from_iter(self.cache.as_deref());
        folders.extend(self.installation);
        folders.extend(self.packages().filter_map(|package| package.directory.as_deref()));
        let real = self.files.resolve(file);
        folders.iter().any(|folder| real.starts_with(self.files.resolve(folder)))
            || self.referenced_files().any(|referenced| referenced == file)
    }

    fn packages(&self) -> impl Iterator<Item = &Package> {
        self.compilations.iter().flat_map(|compilation| &compilation.packages)
    }

    fn referenced_files(&self) -> impl Iterator<Item = &Path> {
        self.compilations.iter().flat_map(|compilation| referenced_files(compilation))
    }

    /// Looks among the solution's packages, then its other references, then in the package cache
    /// and the installed runtime. Gives `None` if only a restore could find it.
    pub fn find(&self, request: Request) -> Result<Option<Library>, PackageError> {
        check_name(request.name)?;
        if let Some(version) = request.version {
            check_name(version)?;
        }
        let users = self.users(request);
        if let Some((user, package)) = used_package(&users, request)? {
            // A package may hold only dependencies, of which one has an assembly of its name.
            let library = self.of_solution(user, package, request)?;
            let is_empty = library.as_ref().is_some_and(|it| it.parts.is_empty());
            let namesake = if is_empty { self.reference(&users, request)? } else { None };
            return Ok(namesake.or(library));
        }
        // Only a package has a version to ask for.
        if request.version.is_some() {
            return self.cached(request);
        }
        if let Some(library) = self.reference(&users, request)? {
            return Ok(Some(library));
        }
        if let Some(library) = self.cached(request)? {
            return Ok(Some(library));
        }
        self.runtime(request.name, None).map(|file| self.file(&file, "framework")).transpose()
    }

    /// The compilations for the requested framework, or all if there are none.
    fn users(&self, request: Request) -> Vec<&Compilation> {
        let mut users = self.compilations.clone();
        if let Some(framework) = request.framework {
            users.retain(|user| user.framework.eq_ignore_ascii_case(framework));
        }
        if users.is_empty() { self.compilations.clone() } else { users }
    }

    /// A package as a compilation uses it.
    fn of_solution(
        &self,
        user: &Compilation,
        package: &Package,
        request: Request,
    ) -> Result<Option<Library>, PackageError> {
        let framework = request.framework.unwrap_or(&user.framework);
        let request = Request {
            name: &package.name,
            // Before a restore, the version may be a range such as `[1.0,2.0)`.
            version: Some(package.version.as_str()).filter(|version| is_name(version)),
            framework: Some(framework),
            ..request
        };
        let Some(folder) = &package.directory else { return self.cached(request) };
        let is_users_framework = framework.eq_ignore_ascii_case(&user.framework);
        let in_use = if is_users_framework { group_in_use(user, folder) } else { None };
        self.package(folder, request, in_use, "solution").map(Some)
    }

    /// The version that the solution asks for, if it does.
    pub fn used_version(&self, name: &str) -> Option<&str> {
        let package = self.packages().find(|package| package.name.eq_ignore_ascii_case(name))?;
        Some(package.version.as_str()).filter(|version| !version.is_empty())
    }

    fn cached(&self, request: Request) -> Result<Option<Library>, PackageError> {
        let Some(cache) = &self.cache else { return Ok(None) };
        let folder = cache.join(request.name.to_lowercase());
        let Some(version) = versions_in(&self.files, &folder, request.version).pop() else {
            return Ok(None);
        };
        let request = Request { version: Some(&version), ..request };
        self.package(&folder.join(&version), request, None, "cache").map(Some)
    }

    /// Reads a package from its folder. `in_use` is the group of assets that the solution compiles
    /// against, which is not always the nearest by its name.
    fn package(
        &self,
        folder: &Path,
        request: Request,
        in_use: Option<&str>,
        origin: &'static str,
    ) -> Result<Library, PackageError> {
        let mut groups = asset_groups(&self.files, folder, request.needs_code);
        let mut library = Library {
            name: request.name.to_owned(),
            version: request.version.unwrap_or_default().to_owned(),
            origin,
            frameworks: groups.iter().map(|(name, _)| name.clone()).collect(),
            ..Library::default()
        };
        if groups.is_empty() {
            return Ok(library);
        }
        let in_use = library.frameworks.iter().position(|name| Some(name.as_str()) == in_use);
        let nearest = || nearest_framework(request.framework, &library.frameworks);
        let Some(chosen) = in_use.or_else(nearest) else {
            let wanted = request.framework.unwrap_or("any known framework");
            let message = format!("{} has no assemblies for {wanted}", request.name);
            let hint = "Give one of these as `targetFramework`.";
            let error = PackageError::new("framework_not_found", message, hint);
            return Err(error.among(library.frameworks));
        };
        let (mut framework, mut files) = groups.swap_remove(chosen);

        // Where a package has code for this system, that runs in place of `lib`.
        if request.needs_code {
            library.other_runtimes = runtimes::in_package(&self.files, folder);
            for runtime in runtimes::of_this_machine() {
                let wanted = request.framework.unwrap_or(&framework);
                if library.other_runtimes.contains(&runtime)
                    && let Some(group) = self.for_runtime(folder, &runtime, wanted)
                {
                    (framework, files) = group;
                    library.other_runtimes.retain(|other| *other != runtime);
                    library.runtime = Some(runtime);
                    break;
                }
            }
        }
        library.framework = Some(framework);
        for file in files {
            library.parts.push(Part::read(&self.files, &file, Some(folder))?);
        }
        Ok(library)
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
        let mut folders = BTreeSet::new();
        for name in assembly.references() {
            let in_solution = self.referenced_files().find(|file| is_file_of(file, name));
            let file = in_solution.map(Path::to_owned).or_else(|| self.runtime(name, None));
            folders.extend(file.as_deref().and_then(Path::parent).map(Path::to_owned));
        }
        folders.into_iter().collect()
    }

    /// An assembly that one of `users` refers to, or its implementation if that is needed.
    fn reference(
        &self,
        users: &[&Compilation],
        request: Request,
    ) -> Result<Option<Library>, PackageError> {
        let Some(library) = self.as_referenced(users, request.name)? else { return Ok(None) };
        let part = &library.parts[0];
        if request.needs_code
            && part.is_reference()
            && let Some(file) = self.implementation(part)
        {
            return self.file(&file, "reference").map(Some);
        }
        Ok(Some(library))
    }

    fn as_referenced(
        &self,
        users: &[&Compilation],
        name: &str,
    ) -> Result<Option<Library>, PackageError> {
        let mut searched = BTreeSet::new();
        for reference in users.iter().rev().flat_map(|user| &user.assembly_references) {
            match reference {
                AssemblyReference::File { path, is_framework, .. } if is_file_of(path, name) => {
                    let origin = if *is_framework { "framework" } else { "reference" };
                    return self.file(path, origin).map(Some);
                }
                AssemblyReference::Embedded { framework, pack, .. } => {
                    let is_web = *pack == EmbeddedPack::AspNetCore;
                    let pack = if is_web { Pack::AspNetCore } else { Pack::NetCore };
                    if searched.insert((framework.moniker(), is_web))
                        && let Some(library) = embedded_library(framework.moniker(), pack, name)
                    {
                        return Ok(Some(library));
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// `lib` holds the code of what a package has in `ref`, and the runtime that of a reference
    /// pack.
    fn implementation(&self, part: &Part) -> Option<PathBuf> {
        if let Some(reference) = &part.path {
            let in_lib = PathBuf::from(path::to_slashes(reference).replace("/ref/", "/lib/"));
            if in_lib != *reference && self.files.is_file(&in_lib) {
                return Some(in_lib);
            }
        }
        self.runtime(&part.assembly.name(), Some(part.assembly.version().major))
    }

    /// An assembly's file in the installed runtime of a major version, or else in the newest.
    pub(crate) fn runtime(&self, name: &str, major: Option<u16>) -> Option<PathBuf> {
        let shared = self.installation?.join("shared");
        SHARED_RUNTIMES.iter().find_map(|runtime| {
            let folder = shared.join(runtime);
            let versions = versions_in(&self.files, &folder, None);
            let wanted = major.and_then(|major| {
                versions.iter().rfind(|version| version.starts_with(&format!("{major}.")))
            });
            let version = wanted.or(versions.last())?;
            self.files.find(&folder.join(version).join(format!("{name}.dll")))
        })
    }
}

/// Whether a text is a package's name or an exact version, and so can be part of a path.
fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || ".-_+".contains(c))
}

fn check_name(text: &str) -> Result<(), PackageError> {
    if is_name(text) {
        return Ok(());
    }
    let message = format!("`{text}` is no package's name or version");
    Err(PackageError::new("invalid_argument", message, "Give an exact name and version."))
}

/// The requested package with the last of `users` that has it, unless they have several versions.
fn used_package<'c>(
    users: &[&'c Compilation],
    request: Request,
) -> Result<Option<(&'c Compilation, &'c Package)>, PackageError> {
    let mut versions = BTreeSet::new();
    let mut last = None;
    for &user in users {
        for package in &user.packages {
            if package.name.eq_ignore_ascii_case(request.name)
                && request
                    .version
                    .is_none_or(|wanted| wanted.eq_ignore_ascii_case(&package.version))
            {
                versions.insert(package.version.clone());
                last = Some((user, package));
            }
        }
    }
    if versions.len() > 1 {
        let message = format!("the solution uses {} versions of {}", versions.len(), request.name);
        let hint = "Give `version` or `project`.";
        return Err(PackageError::new("ambiguous_package", message, hint).among(versions));
    }
    Ok(last)
}

fn referenced_files(compilation: &Compilation) -> impl Iterator<Item = &Path> {
    compilation.assembly_references.iter().filter_map(|reference| match reference {
        AssemblyReference::File { path, .. } => Some(path.as_path()),
        _ => None,
    })
}

fn is_file_of(file: &Path, assembly: &str) -> bool {
    file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(assembly))
}

/// The name of the folder in a package, such as `net8.0`, whose assemblies a compilation refers to.
fn group_in_use<'c>(user: &'c Compilation, package: &Path) -> Option<&'c str> {
    let file = referenced_files(user).find(|file| file.starts_with(package))?;
    file.parent()?.file_name()?.to_str()
}

/// An assembly of the framework API that is built into the program.
fn embedded_library(moniker: &str, pack: Pack, name: &str) -> Option<Library> {
    let mut assemblies = embedded::assemblies(Framework::from_moniker(moniker)?, pack).into_iter();
    let assembly = assemblies.find(|assembly| assembly.name().eq_ignore_ascii_case(name))?;
    Some(lone(Part::embedded(assembly), "framework"))
}

/// The library that is just one assembly.
fn lone(part: Part, origin: &'static str) -> Library {
    let name = part.assembly.name().to_string();
    let version = part.assembly.version().to_string();
    Library { name, version, origin, parts: vec![part], ..Library::default() }
}
