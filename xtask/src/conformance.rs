//! Runs sharpsight and Roslyn on the same copy of a solution.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::oracle::Oracle;
use crate::scratch::Scratch;
use crate::{files, process};

/// A set of rows that both the oracle and `sharpsight dump` print.
#[derive(Clone, Copy, Default)]
pub enum Dump {
    #[default]
    Bindings,
    Expressions,
}

impl Dump {
    pub const ALL: [Self; 2] = [Self::Bindings, Self::Expressions];

    pub fn name(self) -> &'static str {
        match self {
            Self::Bindings => "bindings",
            Self::Expressions => "expressions",
        }
    }
}

#[derive(Default)]
pub struct Options {
    pub dump: Dump,
    /// Hide the reference packs from sharpsight, so that it uses its embedded API.
    pub without_sdk: bool,
    /// The sharpsight to run, instead of building one.
    pub binary: Option<PathBuf>,
}

/// Returns the files that hold Roslyn's rows and ours.
pub fn run(solution: &Path, options: &Options) -> Result<[PathBuf; 2]> {
    let scratch = Scratch::of(solution)?;
    let oracle = Oracle::get()?;

    // Ours goes first, while the copy is unrestored.
    let mut sharpsight = options.binary.as_ref().map_or_else(cargo_run, Command::new);
    sharpsight
        .env("DOTNET_ROOT", &oracle.sdk.root)
        .env("NUGET_PACKAGES", scratch.spare_folder("packages")?);
    sharpsight.env("SHARPSIGHT_NO_SDK", if options.without_sdk { "1" } else { "0" });
    let ours = process::output(
        "sharpsight",
        sharpsight.args(["dump", options.dump.name()]).arg(&scratch.solution),
    )?;
    oracle.restore(&scratch)?;
    let roslyn = oracle.ask(options.dump.name(), &scratch)?;

    let folder = files::repository().join("target/conformance").join(files::name(solution));
    let paths =
        ["roslyn", "ours"].map(|side| folder.join(format!("{}.{side}.tsv", options.dump.name())));
    files::write(&paths[0], roslyn)?;
    files::write(&paths[1], ours)?;
    eprintln!("The rows are in {}", folder.display());
    Ok(paths)
}

fn cargo_run() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(files::repository());
    cargo.args(["run", "--quiet", "--profile", "quick", "--package", "sharpsight", "--"]);
    cargo
}
