mod annotations;
mod constraints;
mod constructors;
mod inheritance;
mod promises;
mod values;

use super::check;
