//! Packages: what a restore chose, or what it would choose from the local cache.

mod assets;
mod cache;
mod folders;
mod lookup;
mod resolve;
mod spec;
mod version;

use std::path::PathBuf;

pub use assets::{AssetsFile, JsonFiles, Restore};
pub use cache::{Cache, assemblies_in, best_version, installed, is_assembly};
pub use folders::{ConfiguredFolders, on_this_machine, package_folders};
pub use lookup::{asset_groups, nearest_framework, package_cache, versions_in};
pub use resolve::{Declarer, Wanted, resolve};
pub use spec::{FrameworkSpec, RestoreGraph};
pub use version::Range;

/// The kinds of a package's content, as a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Assets(u8);

impl Assets {
    pub const NONE: Assets = Assets(0);
    pub const COMPILE: Assets = Assets(1);
    pub const BUILD: Assets = Assets(2);
    pub const BUILD_TRANSITIVE: Assets = Assets(4);
    pub const CONTENT: Assets = Assets(8);
    pub const ANALYZERS: Assets = Assets(16);
    /// The kinds above, which are those that bear on compilation.
    pub const COMPILER_INPUTS: Assets = Assets(31);
    const RUNTIME: Assets = Assets(32);
    const NATIVE: Assets = Assets(64);
    pub const ALL: Assets = Assets(127);

    /// Reads a list such as `compile; build`. An empty one is `default`.
    pub fn parse(list: &str, default: Assets) -> Assets {
        let kinds = list.split([';', ',']).map(str::trim).filter(|kind| !kind.is_empty());
        let kinds = kinds.map(|kind| match kind.to_ascii_lowercase().as_str() {
            "all" => Assets::ALL,
            "none" => Assets::NONE,
            "compile" => Assets::COMPILE,
            "build" => Assets::BUILD,
            "buildtransitive" => Assets::BUILD_TRANSITIVE,
            "contentfiles" => Assets::CONTENT,
            "analyzers" => Assets::ANALYZERS,
            "runtime" => Assets::RUNTIME,
            "native" => Assets::NATIVE,
            _ => Assets::NONE,
        });
        kinds.reduce(Assets::with).unwrap_or(default)
    }

    /// Reads a list in a project. There a comma separates nothing, and `buildTransitive` means
    /// `build` too.
    fn parse_written(list: &str, default: Assets) -> Assets {
        let kinds =
            crate::msbuild::split_list(list).map(|kind| match Assets::parse(kind, Assets::NONE) {
                _ if kind.contains(',') => Assets::NONE,
                Assets::BUILD_TRANSITIVE => Assets::BUILD_TRANSITIVE.with(Assets::BUILD),
                other => other,
            });
        kinds.reduce(Assets::with).unwrap_or(default)
    }

    pub fn with(self, other: Assets) -> Assets {
        Assets(self.0 | other.0)
    }

    pub fn without(self, other: Assets) -> Assets {
        Assets(self.0 & !other.0)
    }

    pub fn within(self, other: Assets) -> Assets {
        Assets(self.0 & other.0)
    }

    pub fn has(self, other: Assets) -> bool {
        self.within(other) == other
    }
}

/// What a reference brings to its own project, and what of that it passes on.
#[derive(Clone, Copy, PartialEq)]
pub struct Flow {
    pub own: Assets,
    /// `None` if consumers do not learn of the reference at all.
    pub passed_on: Option<Assets>,
}

impl Flow {
    /// From a reference's `IncludeAssets`, `ExcludeAssets` and `PrivateAssets`, as a project has
    /// them.
    pub fn written(included: &str, excluded: &str, private: &str) -> Flow {
        Flow::read([included, excluded, private], Assets::parse_written)
    }

    /// From the same lists, as a restore has recorded them.
    pub fn recorded(included: &str, excluded: &str, private: &str) -> Flow {
        Flow::read([included, excluded, private], Assets::parse)
    }

    fn read([included, excluded, private]: [&str; 3], parse: fn(&str, Assets) -> Assets) -> Flow {
        let own = parse(included, Assets::ALL).without(parse(excluded, Assets::NONE));
        let private = parse(private, Assets::BUILD.with(Assets::CONTENT).with(Assets::ANALYZERS));
        Flow { own, passed_on: (private != Assets::ALL).then(|| own.without(private)) }
    }
}

/// A project's or a package's need of a package.
#[derive(Clone, Debug)]
pub struct Request {
    pub name: String,
    /// `None` where it is not given, as with central versions whose file is absent.
    pub range: Option<Range>,
    pub assets: Assets,
}

/// What one package gives to one framework.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    pub assemblies: Vec<PathBuf>,
    /// `.props` and `.targets` files.
    pub imports: Vec<PathBuf>,
    /// C# files, and `.cs.pp` files that become C# once their tokens are replaced.
    pub sources: Vec<PathBuf>,
    pub has_tools: bool,
    pub shared_frameworks: Vec<String>,
    pub framework_assemblies: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Resolved {
    pub package: crate::model::Package,
    pub contents: Contents,
}

fn is_source(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with(".cs") || name.ends_with(".cs.pp")
}

/// Whether the package only stands for the framework, or for a part of its runtime.
pub fn is_platform_package(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let prefixes = [
        "netstandard.library",
        "microsoft.netcore.",
        "microsoft.netframework.referenceassemblies",
        "runtime.",
    ];
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}
