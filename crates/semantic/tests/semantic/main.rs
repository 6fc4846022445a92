//! The binder on code that is incomplete, circular, enormous or damaged, and a few corners. The
//! language itself is covered by the suite in `conformance/`.

mod constants;
mod corners;
mod damage;
mod fixture;
mod flow;
mod incomplete;
mod limits;
mod overloads;
mod problems;
mod reachability;
mod semantics;
mod worlds;
