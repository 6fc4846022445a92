mod assignment;
mod asynchrony;
mod iterators;
mod jumps;
mod locals;
mod names;
mod reachability;
mod returns;
mod unused;

use super::check;
