mod expression_trees;
mod frameworks;
mod language;
mod newer_meanings;

use super::check;
