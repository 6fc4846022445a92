mod jumps;
mod locals;

use super::check;
