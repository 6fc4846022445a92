//! DotSight's answers.

use serde_json::Value;

use super::rename;

pub fn failure(error: Value) -> Value {
    rename(error, &[("message", "error")])
}
