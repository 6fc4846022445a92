//! Development tasks: Roslyn as the judge of our answers, and the generator of the embedded API.

pub mod api_check;
pub mod api_snapshot;
pub mod bench;
pub mod client;
pub mod compare;
pub mod conformance;
pub mod files;
pub mod growth;
pub mod limits;
pub mod measure;
pub mod oracle;
pub mod package;
pub mod process;
pub mod quick;
pub mod recording;
pub mod restore;
pub mod scratch;
pub mod sdk;
pub mod session;
pub mod stopping;
pub mod stress;
pub mod syntax_conformance;
