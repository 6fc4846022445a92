mod duplicates;
mod partial_members;

use super::check;
