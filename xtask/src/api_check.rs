//! Compares what `inspect_package` lists with what Roslyn imports: each type, and each member by
//! name and arity.

use std::path::Path;

use anyhow::Result;
use sharpsight_metadata::{Assembly, Code, ReadError, UNREADABLE};
use sharpsight_packages::{ApiFilter, list};

use crate::files;
use crate::oracle::Oracle;

pub fn run(folder: &Path) -> Result<bool> {
    let (oracle, mut ours, mut read, mut faults) =
        (Oracle::get()?, Vec::new(), vec!["api".to_owned()], 0);
    for file in files::walk(folder, &[])?
        .into_iter()
        .filter(|file| files::extension(file) == "dll")
        .map(|file| folder.join(file))
    {
        let (bytes, name) = (files::read(&file)?, file.display().to_string());
        let (assembly, code) = match Assembly::read(bytes.clone()) {
            Err(ReadError::NotManaged) => continue,
            assembly => (assembly?, Code::read(bytes)?),
        };
        for ty in list(&assembly, &ApiFilter { includes_members: true, ..ApiFilter::default() }) {
            ours.push(format!("{name}\t{}\ttype", ty.name));
            ours.extend(ty.members.iter().map(|it| {
                format!("{name}\t{}.{}\t{}", ty.name, it.info.name, it.info.parameters.len())
            }));
            faults += code
                .methods(ty.index)
                .iter()
                .filter(|it| code.instructions(it).iter().any(|line| line.contains(UNREADABLE)))
                .count();
        }
        read.push(name);
    }
    let mut balance = std::collections::BTreeMap::<String, i32>::new();
    for some in read[1..].chunks(100) {
        for row in oracle.run(&[&read[..1], some].concat())?.lines() {
            *balance.entry(row.to_owned()).or_default() -= 1;
        }
    }
    let rows = ours.len();
    for row in ours {
        *balance.entry(row).or_default() += 1;
    }
    balance.retain(|_, count| *count != 0);
    for (row, count) in &balance {
        println!("only {}: {row}", if *count > 0 { "ours" } else { "Roslyn's" });
    }
    println!(
        "{} assemblies, {rows} rows, {} differ; {faults} bodies have unreadable IL",
        read.len() - 1,
        balance.len()
    );
    Ok(balance.is_empty() && faults == 0)
}
