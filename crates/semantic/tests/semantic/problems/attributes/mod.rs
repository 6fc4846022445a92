mod obsolete;

use super::check;
