//! Prints how fast one core parses the files whose paths are on standard input.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sharpsight_syntax::{ParseOptions, Tree, outline, parse};

fn main() -> std::io::Result<()> {
    let read =
        |path: std::io::Result<String>| Ok(String::from_utf8_lossy(&std::fs::read(path?)?).into());
    let texts: Vec<Arc<str>> =
        std::io::stdin().lines().map(read).collect::<std::io::Result<_>>()?;
    let megabytes = texts.iter().map(|text| text.len()).sum::<usize>() as f64 / 1e6;
    println!("{} files, {megabytes:.1} MB", texts.len());
    println!("outline: {:.0} MB/s", megabytes / time(&texts, outline).as_secs_f64());
    println!("parse: {:.0} MB/s", megabytes / time(&texts, parse).as_secs_f64());
    Ok(())
}

/// The best of three runs for each batch of files, which keeps other processes out of the figure.
fn time(texts: &[Arc<str>], parser: fn(Arc<str>, &ParseOptions) -> Tree) -> Duration {
    let run = |batch: &[Arc<str>]| {
        let start = Instant::now();
        for text in batch {
            std::hint::black_box(parser(text.clone(), &ParseOptions::default()));
        }
        start.elapsed()
    };
    texts.chunks(50).filter_map(|batch| (0..3).map(|_| run(batch)).min()).sum()
}
