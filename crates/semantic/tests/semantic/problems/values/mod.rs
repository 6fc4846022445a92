mod conversions;
mod operators;

use super::check;
