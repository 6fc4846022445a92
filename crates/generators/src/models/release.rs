//! Which release of a generator a compilation has.

use sharpsight_project::{Compilation, Package};

/// The first two numbers of a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Release(pub u32, pub u32);

impl Release {
    const NEWEST: Self = Self(u32::MAX, u32::MAX);

    /// The release of a package. Where that is open, as in `8.*`, or there is no such package, it
    /// is the newest that fits.
    pub fn of(compilation: &Compilation, package_name: &str) -> Self {
        let Some(package) = package(compilation, package_name) else { return Self::NEWEST };
        let lowest = package.version.trim_start_matches(['[', '(', ' ']);
        let mut numbers = lowest.split(['.', '-', ',', ']']).map(str::parse);
        match (numbers.next(), numbers.next()) {
            (Some(Ok(major)), Some(Ok(minor))) => Self(major, minor),
            (Some(Ok(major)), _) => Self(major, u32::MAX),
            _ => Self::NEWEST,
        }
    }
}

pub(super) fn package<'a>(compilation: &'a Compilation, name: &str) -> Option<&'a Package> {
    compilation.packages.iter().find(|package| package.name.eq_ignore_ascii_case(name))
}

/// Whether a compilation targets some major version of .NET, or a later one.
pub(super) fn targets_at_least(compilation: &Compilation, major: u32) -> bool {
    compilation.defines.contains(&format!("NET{major}_0_OR_GREATER"))
}
