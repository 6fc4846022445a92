//! Packages: what a restore chose, or what it would choose from the local cache.

mod assets;
mod cache;
mod folders;
mod lookup;
mod resolve;
mod version;

use std::path::PathBuf;

pub use assets::AssetsFiles;
pub use cache::{Cache, assemblies_in, best_version, installed, is_assembly};
pub use folders::{on_this_machine, package_folders};
pub use lookup::{asset_groups, nearest_framework, package_cache, versions_in};
pub use resolve::{Declarer, resolve};
pub use version::Range;

/// The kinds of a package's content that bear on compilation, as a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Assets(u8);

impl Assets {
    pub const NONE: Assets = Assets(0);
    pub const COMPILE: Assets = Assets(1);
    pub const BUILD: Assets = Assets(2);
    pub const BUILD_TRANSITIVE: Assets = Assets(4);
    pub const CONTENT: Assets = Assets(8);
    /// Everything else. A dependency that has only this is still restored.
    const OTHER: Assets = Assets(16);
    pub const ALL: Assets = Assets(31);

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
            _ => Assets::OTHER,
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
    pub sources: Vec<PathBuf>,
    pub shared_frameworks: Vec<String>,
    pub framework_assemblies: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Resolved {
    pub package: crate::model::Package,
    pub contents: Contents,
}

/// Whether the package only stands for the framework, or for a part of its runtime.
pub fn is_platform_package(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let prefixes =
        ["netstandard.library", "microsoft.netcore.", "microsoft.netframework.referenceassemblies", "runtime."];
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}
