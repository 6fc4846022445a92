//! What may be written, passed by reference or pointed to, and for how long.

mod assignments;
mod captures;
mod escapes;
mod pointers;
mod primary_parameters;
mod ref_structs;
mod references;
mod static_functions;
mod unsafe_contexts;

use super::check;
