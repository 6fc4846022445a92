//! How costly code is to run and to read: Big-O with evidence, structural metrics and duplicates,
//! as a snapshot that can be stored, compared and reported.
//!
//! [`analyze`] makes the [`snapshot`]: `big_o` costs each body in the algebra of `growth`, and
//! `reader` adds the `metrics` of each member. [`compare()`], [`apply_gates`], [`html()`] and
//! [`sarif`] read snapshots and need no code.

mod analysis;
mod big_o;
mod compare;
mod duplicates;
mod gates;
mod growth;
mod halstead;
mod html;
mod json;
mod members;
mod metrics;
mod notation;
mod placer;
mod queries;
mod ranking;
mod reader;
mod repeats;
pub mod sarif;
pub mod snapshot;
mod steps;

pub use analysis::{Options, analyze};
pub use compare::{Classification, Comparison, Finding, compare};
pub use gates::{Gate, METRIC_GATES, apply_gates};
pub use growth::Factor;
pub use html::html;
pub use json::{to_json, write_json};
pub use queries::{Coverage, EditedFiles, analyze_member};
