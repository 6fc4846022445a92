//! The pieces from which tools build their answers.

mod json;
mod rows;
mod subject;
mod text;
mod unseen;

pub use json::{joined, placed, sparse, symbol_json};
pub use rows::{declaration_row, failure_entry, lines, origin, origin_in, row_at};
pub use subject::{add_bases, note_generic_overloads, report_on, selected};
pub use subject::{named, selected_code, titled};
pub use text::{GAP, columns, first, reference_marks, some_of};
pub use unseen::{BY_NAME, add_completeness, add_gaps, capped_gaps, note_by_name, note_not_loaded};
