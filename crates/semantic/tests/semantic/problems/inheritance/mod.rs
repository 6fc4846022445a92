mod interfaces;
mod overrides;

use super::check;
