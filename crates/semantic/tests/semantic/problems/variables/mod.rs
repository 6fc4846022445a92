mod assignments;

use super::check;
