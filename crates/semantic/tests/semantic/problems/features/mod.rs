mod expression_trees;

use super::check;
