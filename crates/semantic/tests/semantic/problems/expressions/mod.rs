mod calls;
mod creation;
mod members;
mod names;

use super::check;
