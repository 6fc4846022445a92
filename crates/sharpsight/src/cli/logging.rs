//! The log, which goes to stderr or a file and never to stdout.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Mutex;

use clap::builder::PossibleValue;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::writer::BoxMakeWriter;
use tracing_subscriber::prelude::*;

pub fn levels() -> [PossibleValue; 6] {
    let level = PossibleValue::new;
    [
        level("off").alias("none"),
        level("error").alias("critical"),
        level("warning").alias("warn"),
        level("information").alias("info"),
        level("debug"),
        level("trace"),
    ]
}

pub fn start(level: Option<&str>, file: Option<&PathBuf>) -> Result<(), String> {
    let default = if file.is_some() { "information" } else { "warning" };
    let level = match level.unwrap_or(default).to_lowercase().as_str() {
        "off" | "none" => LevelFilter::OFF,
        "error" | "critical" => LevelFilter::ERROR,
        "warning" | "warn" => LevelFilter::WARN,
        "information" | "info" => LevelFilter::INFO,
        "debug" => LevelFilter::DEBUG,
        _ => LevelFilter::TRACE,
    };
    let writer = match file {
        Some(path) => {
            let file = File::options().create(true).append(true).open(path);
            BoxMakeWriter::new(Mutex::new(
                file.map_err(|error| format!("cannot open {}: {error}", path.display()))?,
            ))
        }
        None => BoxMakeWriter::new(std::io::stderr),
    };
    // Libraries log every message of the protocol, which only `trace` is meant to show.
    let libraries = if level == LevelFilter::TRACE { level } else { level.min(LevelFilter::ERROR) };
    let targets = Targets::new().with_target("sharpsight", level).with_default(libraries);
    let subscriber = tracing_subscriber::fmt()
        .with_writer(writer)
        .with_target(false)
        .with_max_level(level)
        .finish();
    subscriber.with(targets).init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    Ok(())
}
