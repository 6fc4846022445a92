//! A framework's API: embedded, from an installed reference pack, or borrowed from the nearest
//! embedded one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_metadata::{Access, Assembly, Version as AssemblyVersion, embedded};
use sharpsight_vfs::path;

use crate::context::Context;
use crate::framework::{Family, Framework, Version};
use crate::memo::Memo;
use crate::model::{AssemblyReference, EmbeddedFramework, EmbeddedPack};
use crate::nuget;
use crate::xml::Element;

/// The assemblies of .NET Framework whose API .NET Standard 2.0 stands in for.
const COVERED_BY_STANDARD: &str = "mscorlib netstandard System System.Core System.Data \
                                   System.IO.Compression System.IO.Compression.FileSystem \
                                   System.Net System.Net.Http System.Numerics System.Runtime \
                                   System.Runtime.Serialization System.Transactions \
                                   System.ValueTuple System.Xml System.Xml.Linq Microsoft.CSharp";

/// The framework's part of one compilation's references.
#[derive(Debug, Default)]
pub struct FrameworkApi {
    pub references: Vec<AssemblyReference>,
    pub borrowed: Option<String>,
    pub missing: Vec<String>,
    /// .NET Framework's folder, from which a project takes assemblies by name.
    pub desktop_folder: Option<PathBuf>,
}

/// Finds packs, and remembers what it learned of the assemblies that had to be compared.
pub struct Packs<'a> {
    context: &'a Context<'a>,
    versions: Memo<PathBuf, Option<AssemblyVersion>>,
    absorbed: Memo<PathBuf, bool>,
    embedded: Memo<(EmbeddedFramework, EmbeddedPack), Arc<FxHashMap<String, AssemblyVersion>>>,
}

fn exactly_embedded(framework: &Framework) -> Option<EmbeddedFramework> {
    Some(match (&framework.family, framework.version.0) {
        (Family::Core, [8, 0, ..]) => EmbeddedFramework::Net8,
        (Family::Core, [9, 0, ..]) => EmbeddedFramework::Net9,
        (Family::Core, [10, 0, ..]) => EmbeddedFramework::Net10,
        (Family::Standard, [2, 0, ..]) => EmbeddedFramework::NetStandard20,
        (Family::Standard, [2, 1, ..]) => EmbeddedFramework::NetStandard21,
        _ => return None,
    })
}

fn nearest_embedded(framework: &Framework) -> EmbeddedFramework {
    match framework.family {
        Family::Core if framework.version.major() >= 10 => EmbeddedFramework::Net10,
        Family::Core => EmbeddedFramework::Net8,
        _ if framework.standard() == Some(Version::new(2, 1)) => EmbeddedFramework::NetStandard21,
        _ => EmbeddedFramework::NetStandard20,
    }
}

fn embedded_assemblies(framework: EmbeddedFramework, pack: EmbeddedPack) -> Vec<Arc<Assembly>> {
    let pack = if pack == EmbeddedPack::Base {
        embedded::Pack::NetCore
    } else {
        embedded::Pack::AspNetCore
    };
    embedded::Framework::from_moniker(framework.moniker())
        .map_or_else(Vec::new, |framework| embedded::assemblies(framework, pack))
}

fn is_named(file: &Path, name: &str) -> bool {
    file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
}

impl<'a> Packs<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Packs {
            context,
            versions: Memo::default(),
            absorbed: Memo::default(),
            embedded: Memo::default(),
        }
    }

    /// The API of `framework` and of its `shared` frameworks, such as `Microsoft.AspNetCore.App`.
    pub fn api(
        &self,
        framework: &Framework,
        shared: &[String],
        caches: &[PathBuf],
    ) -> FrameworkApi {
        let mut api = FrameworkApi::default();
        if framework.family == Family::Desktop {
            api.desktop_folder = self.desktop_folder(framework, caches);
        }
        if let Some(folder) = api.desktop_folder.clone() {
            let core = ["mscorlib.dll", "System.Core.dll"].map(|name| folder.join(name));
            api.add_files(core.into_iter().filter(|file| self.context.vfs.is_file(file)));
            api.add_files(nuget::assemblies_in(self.context, &folder.join("Facades")));
            return api;
        }
        self.add_pack(&mut api, framework, "Microsoft.NETCore.App", "", caches);
        // A later pack replaces an earlier one's assemblies, as WPF's `WindowsBase` does.
        let shared = if framework.family == Family::Core { shared } else { &[] };
        for name in shared {
            let profile = name.strip_prefix("Microsoft.WindowsDesktop.App.").unwrap_or_default();
            let pack = if profile.is_empty() { name } else { "Microsoft.WindowsDesktop.App" };
            if !pack.eq_ignore_ascii_case("Microsoft.NETCore.App") {
                self.add_pack(&mut api, framework, pack, profile, caches);
            }
        }
        let has_own_api = match framework.platform.to_ascii_lowercase().as_str() {
            "" | "browser" | "wasi" => false,
            "windows" => framework.platform_version.major() >= 10,
            _ => true,
        };
        if has_own_api {
            api.missing.push(format!("the {} platform API", framework.platform));
        }
        api
    }

    fn add_pack(
        &self,
        api: &mut FrameworkApi,
        framework: &Framework,
        name: &str,
        profile: &str,
        caches: &[PathBuf],
    ) {
        let pack = [
            ("Microsoft.NETCore.App", EmbeddedPack::Base),
            ("Microsoft.AspNetCore.App", EmbeddedPack::AspNetCore),
        ];
        let pack =
            pack.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, pack)| *pack);
        let embedded = |framework, pack| AssemblyReference::Embedded {
            framework,
            pack,
            superseded: Vec::new(),
        };
        if let (Some(framework), Some(pack)) = (exactly_embedded(framework), pack) {
            api.references.push(embedded(framework, pack));
        } else if let Some(files) = self.installed_pack(framework, name, profile, caches) {
            for file in &files {
                api.supersede(&file.file_stem().unwrap_or_default().to_string_lossy());
            }
            api.add_files(files);
        } else if let Some(pack) = pack {
            api.borrowed = Some(nearest_embedded(framework).moniker().to_owned());
            api.references.push(embedded(nearest_embedded(framework), pack));
        } else {
            api.missing.push([name, profile].join(".").trim_end_matches('.').to_owned());
        }
    }

    fn installed_pack(
        &self,
        framework: &Framework,
        name: &str,
        profile: &str,
        caches: &[PathBuf],
    ) -> Option<Vec<PathBuf>> {
        let context = self.context;
        if context.options.no_sdk || framework.family != Family::Core {
            return None;
        }
        let bundled = context
            .installation
            .root
            .iter()
            .map(|root| root.join("packs").join(format!("{name}.Ref")));
        let restored =
            caches.iter().map(|cache| cache.join(format!("{name}.ref").to_ascii_lowercase()));
        let release = nuget::Range::parse(&format!("{}.*-*", framework.version.display(2)))?;
        let pack = bundled
            .chain(restored)
            .find_map(|folder| nuget::best_version(context, &folder, &release))?
            .1;
        let mut files = nuget::assemblies_in(context, &pack.join("ref").join(framework.moniker()));
        let list = || {
            Element::parse(
                &context.vfs.read_text(&pack.join("data").join("FrameworkList.xml")).ok()?.text,
            )
            .ok()
        };
        if let Some(list) = (!profile.is_empty()).then(list).flatten() {
            let listed = list
                .children
                .iter()
                .filter(|file| file.attribute("Profile").split(';').any(|own| own == profile));
            let names: Vec<_> = listed.map(|file| file.attribute("AssemblyName")).collect();
            files.retain(|file| names.iter().any(|name| is_named(file, name)));
        }
        Some(files).filter(|files| !files.is_empty())
    }

    fn desktop_folder(&self, framework: &Framework, caches: &[PathBuf]) -> Option<PathBuf> {
        let context = self.context;
        if context.options.no_sdk {
            return None;
        }
        let version = framework.version.display(2);
        let programs =
            context.variable("programfiles(x86)").or_else(|| context.variable("programfiles"));
        let windows = programs.map(|folder| {
            path::join(
                Path::new(folder),
                &format!("Reference Assemblies/Microsoft/Framework/.NETFramework/v{version}"),
            )
        });
        let restored = caches.iter().filter_map(|cache| {
            let package = cache.join(format!(
                "microsoft.netframework.referenceassemblies.{}",
                framework.moniker()
            ));
            let (_, newest) = nuget::best_version(context, &package, &nuget::Range::parse("*-*")?)?;
            Some(path::join(&newest, &format!("build/.NETFramework/v{version}")))
        });
        let mono = context.home().map(|_| PathBuf::from(format!("/usr/lib/mono/{version}-api")));
        windows
            .into_iter()
            .chain(restored)
            .chain(mono)
            .find(|folder| context.vfs.is_file(&folder.join("mscorlib.dll")))
    }

    fn version_of(&self, file: &Path) -> Option<AssemblyVersion> {
        self.versions.get(file.to_owned(), || {
            Some(Assembly::read(self.context.vfs.read(file).ok()?).ok()?.version())
        })
    }

    fn embedded_version(
        &self,
        framework: EmbeddedFramework,
        pack: EmbeddedPack,
        name: &str,
    ) -> Option<AssemblyVersion> {
        // No other name is in the embedded API, and opening it is not free.
        ["System", "Microsoft.", "WindowsBase", "mscorlib", "netstandard"]
            .iter()
            .find(|start| name.starts_with(**start))?;
        let versions = self.embedded.get((framework, pack), || {
            let assemblies = embedded_assemblies(framework, pack);
            Arc::new(
                assemblies
                    .iter()
                    .map(|own| (own.name().to_ascii_lowercase(), own.version()))
                    .collect(),
            )
        });
        versions.get(&name.to_ascii_lowercase()).copied()
    }

    /// The names of the assemblies that the embedded parts of these references stand for.
    pub fn embedded_names(&self, references: &[AssemblyReference]) -> Vec<String> {
        let mut names = Vec::new();
        for reference in references {
            let AssemblyReference::Embedded { framework, pack, .. } = *reference else { continue };
            if framework.moniker().starts_with("netstandard") {
                names.extend(COVERED_BY_STANDARD.split(' ').map(str::to_owned));
            } else {
                names.extend(
                    embedded_assemblies(framework, pack).iter().map(|it| it.name().to_string()),
                );
            }
        }
        names
    }

    /// The version of the framework's own assembly of this name.
    pub fn provided(&self, api: &FrameworkApi, name: &str) -> Option<AssemblyVersion> {
        api.references.iter().find_map(|reference| match reference {
            AssemblyReference::File { path, .. } => {
                is_named(path, name).then(|| self.version_of(path))?
            }
            AssemblyReference::Embedded { framework, pack, .. } => {
                self.embedded_version(*framework, *pack, name)
            }
        })
    }

    /// Settles a clash of `file` with the framework's assembly of its name: the higher version
    /// stays, and the framework's on a tie. It is true if `file` stays.
    pub fn admit(&self, api: &mut FrameworkApi, file: &Path) -> bool {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let Some(provided) = self.provided(api, &name) else {
            return !self.is_inside_standard(api, file, &name);
        };
        let wins = self.version_of(file).is_some_and(|own| own > provided);
        if wins {
            api.supersede(&name);
        }
        wins
    }

    /// Whether a package's assembly is one that .NET Standard 2.0 absorbed, such as
    /// `System.Runtime`. A build replaces those with facades; the embedded API has none, so they
    /// are known by the types that they repeat.
    fn is_inside_standard(&self, api: &FrameworkApi, file: &Path, name: &str) -> bool {
        let Some(AssemblyReference::Embedded {
            framework: framework @ EmbeddedFramework::NetStandard20,
            pack,
            ..
        }) = api.references.first()
        else {
            return false;
        };
        let repeats_standard = || {
            let assembly = Assembly::read(self.context.vfs.read(file).ok()?).ok()?;
            let public = assembly
                .types()
                .iter()
                .filter(|own| own.enclosing.is_none() && own.access == Access::Public);
            let own: FxHashSet<_> =
                public.map(|own| (own.namespace, own.name, own.arity)).collect();
            let standard = embedded_assemblies(*framework, *pack);
            let types = standard.iter().flat_map(|assembly| assembly.types());
            Some(
                2 * types
                    .filter(|other| own.contains(&(other.namespace, other.name, other.arity)))
                    .count()
                    > own.len(),
            )
        };
        let is_candidate = name.starts_with("System.") || name.starts_with("Microsoft.Win32.");
        is_candidate && self.absorbed.get(file.to_owned(), || repeats_standard().unwrap_or(false))
    }

    /// Adds the framework's assembly that a project names. It is false if there is none.
    pub fn add_by_name(&self, api: &mut FrameworkApi, name: &str) -> bool {
        if self.provided(api, name).is_some() {
            return true;
        }
        let Some(folder) = &api.desktop_folder else {
            return COVERED_BY_STANDARD.split(' ').any(|own| own.eq_ignore_ascii_case(name));
        };
        let found = self.context.vfs.find(&folder.join(format!("{name}.dll")));
        found.map(|file| api.add_files([file])).is_some()
    }
}

impl FrameworkApi {
    pub fn add_files(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        self.references.extend(files.into_iter().map(|path| AssemblyReference::File {
            path,
            aliases: Vec::new(),
            is_framework: true,
        }));
    }

    fn supersede(&mut self, name: &str) {
        self.references.retain_mut(|reference| match reference {
            AssemblyReference::File { path, .. } => !is_named(path, name),
            AssemblyReference::Embedded { framework, pack, superseded } => {
                let own = embedded_assemblies(*framework, *pack)
                    .into_iter()
                    .find(|own| own.name().eq_ignore_ascii_case(name));
                superseded.extend(
                    own.map(|own| own.name().to_string()).filter(|name| !superseded.contains(name)),
                );
                true
            }
        });
    }
}
