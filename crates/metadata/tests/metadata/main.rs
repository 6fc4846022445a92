//! The reader and the embedded API, checked without an SDK. `xtask`'s tests check both against a
//! real one.

mod damage;
mod embedded;
mod reader;
mod render;

/// Built from `fixture/Fixture.cs`.
const FIXTURE: &[u8] = include_bytes!("../fixture/Fixture.dll");
