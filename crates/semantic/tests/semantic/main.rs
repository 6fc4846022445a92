//! The binder on code that Roslyn cannot judge: incomplete, circular, enormous or damaged. Code that compiles is
//! covered by the suite in `conformance/`.

mod damage;
mod fixture;
mod flow;
mod incomplete;
mod limits;
mod worlds;
