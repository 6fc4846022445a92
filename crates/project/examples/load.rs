//! Loads a solution and prints its compilations as JSON lines; diagnostics and times go to stderr.
//!
//!     cargo run --release -p sharpsight-project --example load -- SOLUTION

use std::time::Instant;

use sharpsight_project::{LoadOptions, dump_projects, load};
use sharpsight_vfs::Vfs;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::path::absolute(std::env::args_os().nth(1).ok_or("usage: load SOLUTION")?)?;
    let (vfs, started) = (Vfs::disk(), Instant::now());
    let solution = load(&vfs, &path, &LoadOptions::from_environment())?;
    let loaded = started.elapsed();
    let changes = vfs.changes().len();
    let checked = started.elapsed() - loaded;
    print!("{}", dump_projects(&solution));
    for diagnostic in &solution.diagnostics {
        let project = diagnostic.project.map_or("solution", |id| &solution.project(id).name);
        eprintln!("{:?} {} {project}: {}", diagnostic.kind, diagnostic.code, diagnostic.message);
    }
    eprintln!(
        "{} compilations in {loaded:.1?}; {changes} changes found in {checked:.1?}",
        solution.compilations.len()
    );
    Ok(())
}
