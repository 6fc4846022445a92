//! How large answers are beside what they replace: the file itself, and what `rg -n` prints.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::json;

use crate::bench::median;
use crate::client::{self, Client, items, text};
use crate::scratch::Scratch;
use crate::{files, process};

const LONG_FILE_LINES: usize = 300;

pub fn compare(scratch: &Scratch, symbols: &[&str]) -> Result<bool> {
    let (binary, mut client) = (client::binary()?, Client::of(scratch)?);
    let unpaged = |arguments: [&str; 2]| {
        anyhow::Ok(
            process::output("sharpsight", client::command(&binary, scratch)?.args(arguments))?
                .len(),
        )
    };
    let mut shares = Vec::new();
    for file in
        files::walk(scratch.directory(), &[])?.iter().filter(|file| files::extension(file) == "cs")
    {
        let source = files::read(&scratch.directory().join(file))?;
        if source.iter().filter(|&&byte| byte == b'\n').count() > LONG_FILE_LINES {
            let outline = client.call(
                "inspect_file",
                json!({"file": file, "maxOutputBytes": 65_536, "allowLargeOutput": true}),
            )?;
            shares.push(outline.len() as f64 / source.len() as f64);
        }
    }
    let (count, share) = (shares.len(), median(shares));
    println!("inspect_file: {:.1}% of the source, at the median of {count} files", share * 100.0);
    let mut passes = share <= 0.1;
    for symbol in symbols {
        let answer = client.json("find_references", json!({"symbol": symbol}))?;
        let rows = items(&answer["references"]).chain(items(&answer["unresolved"]));
        let lines: BTreeSet<_> = rows
            .map(|row| (text(&row["file"]), row["line"].as_u64().unwrap_or(1) as usize))
            .collect();
        let mut grepped = 0;
        for &(file, line) in &lines {
            let source = files::read_text(&scratch.directory().join(file))?;
            grepped +=
                format!("{file}:{line}:{}\n", source.lines().nth(line - 1).unwrap_or_default())
                    .len();
        }
        let ours = unpaged(["find-references", symbol])?;
        println!(
            "find_references {symbol}: {ours} bytes, {:.2} of rg's for {} lines",
            ours as f64 / grepped as f64,
            lines.len()
        );
        passes &= ours <= grepped;
    }
    Ok(passes)
}
