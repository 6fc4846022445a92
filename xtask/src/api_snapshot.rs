//! Generates the embedded API from the SDK's reference packs.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sharpsight_metadata::Assembly;
use sharpsight_metadata::embedded::{self, Framework, Pack, PackContents};

use crate::files;
use crate::sdk::{ASPNETCORE_PACK, NETCORE_PACK, NETSTANDARD_PACK, Sdk};

const SIZE_LIMIT: usize = 6_000_000;

pub fn run() -> Result<()> {
    let snapshot = embedded::encode(&read_packs(&Sdk::get()?)?);
    ensure!(
        snapshot.len() <= SIZE_LIMIT,
        "the snapshot has {} bytes; the limit is {SIZE_LIMIT}",
        snapshot.len()
    );
    let path = files::repository().join("crates/metadata/data/api.bin");
    files::write(&path, &snapshot)?;
    println!("Wrote {} bytes to {}", snapshot.len(), path.display());
    Ok(())
}

/// Newest first.
pub fn read_packs(sdk: &Sdk) -> Result<Vec<PackContents>> {
    let dlls = |pack: &str, major: u32, framework: Framework| -> Result<Vec<PathBuf>> {
        let listed = files::list(&sdk.pack(pack, major)?.join("ref").join(framework.moniker()))?;
        Ok(listed.into_iter().filter(|path| files::extension(path) == "dll").collect())
    };
    let mut packs = Vec::new();
    for (framework, major) in [(Framework::Net10, 10), (Framework::Net9, 9), (Framework::Net8, 8)] {
        packs.push((framework, Pack::NetCore, dlls(NETCORE_PACK, major, framework)?));
        packs.push((framework, Pack::AspNetCore, dlls(ASPNETCORE_PACK, major, framework)?));
    }
    packs.push((
        Framework::NetStandard21,
        Pack::NetCore,
        dlls(NETSTANDARD_PACK, 2, Framework::NetStandard21)?,
    ));
    packs.push((
        Framework::NetStandard20,
        Pack::NetCore,
        vec![sdk.tools()?.join("ref/netstandard.dll")],
    ));
    let contents = |(framework, pack, paths): (_, _, Vec<PathBuf>)| {
        let assemblies = paths.iter().map(|path| read_assembly(path)).collect::<Result<_>>()?;
        Ok(PackContents { framework, pack, assemblies })
    };
    packs.into_iter().map(contents).collect()
}

pub fn read_assembly(path: &Path) -> Result<Assembly> {
    Assembly::read(files::read(path)?).with_context(|| path.display().to_string())
}
