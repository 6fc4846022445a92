//! The signatures of .NET and ASP.NET Core, built into the program so that it needs no SDK.
//!
//! `api.bin` is written by `cargo xtask api-snapshot`; `NOTICE` beside it credits its source.

mod format;
mod reader;
mod surface;
mod writer;

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
pub use writer::{PackContents, encode};

use crate::Assembly;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Framework {
    NetStandard20,
    NetStandard21,
    Net8,
    Net9,
    Net10,
}

impl Framework {
    pub const ALL: [Self; 5] =
        [Self::NetStandard20, Self::NetStandard21, Self::Net8, Self::Net9, Self::Net10];

    /// The short name, as in `TargetFramework`.
    pub fn moniker(self) -> &'static str {
        match self {
            Self::NetStandard20 => "netstandard2.0",
            Self::NetStandard21 => "netstandard2.1",
            Self::Net8 => "net8.0",
            Self::Net9 => "net9.0",
            Self::Net10 => "net10.0",
        }
    }

    pub fn from_moniker(moniker: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|framework| framework.moniker().eq_ignore_ascii_case(moniker))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pack {
    /// `Microsoft.NETCore.App`, or .NET Standard's library.
    NetCore,
    /// `Microsoft.AspNetCore.App`, without `NetCore`. Empty for .NET Standard.
    AspNetCore,
}

/// The assemblies of a reference pack, facades included, by name. Every call returns the same
/// `Arc`s.
///
/// They hold what code outside the framework can see. .NET Standard 2.0 is `netstandard` alone,
/// without facades.
pub fn assemblies(framework: Framework, pack: Pack) -> Vec<Arc<Assembly>> {
    static SNAPSHOT: LazyLock<reader::Snapshot> =
        LazyLock::new(|| reader::Snapshot::open(include_bytes!("../../data/api.bin")));
    SNAPSHOT.assemblies(framework, pack)
}
