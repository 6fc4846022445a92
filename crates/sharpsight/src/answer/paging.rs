//! The page that a call asks for: its format and its budget.

use serde_json::{Value, json};

use super::{Format, Output};
use crate::registry::Arguments;

/// Larger answers need `allowLargeOutput`.
pub(super) const LARGEST_INLINE_BUDGET: usize = 16_384;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Budget {
    pub bytes: usize,
    pub lines: usize,
}

impl Budget {
    /// Some clients cut an answer at 10 KB, or at 256 lines whatever its size.
    pub const DEFAULT: Self = Self { bytes: 8_000, lines: 250 };
    pub const UNLIMITED: Self = Self { bytes: usize::MAX, lines: usize::MAX };
}

/// Makes the answer from a page's JSON and its totals in words.
pub type Reshape<'a> = &'a dyn Fn(Value, &str) -> Value;

pub struct Paging<'a> {
    pub(super) arguments: &'a Arguments,
    pub(super) format: Format,
    /// Whether the JSON is sent beside the text, so that both must fit.
    pub(super) structured: bool,
    pub(super) budget: Budget,
    pub(super) reduced_from: Option<usize>,
    /// Set under a preset that answers in JSON of its own.
    pub(super) reshape: Option<Reshape<'a>>,
}

impl<'a> Paging<'a> {
    /// `default` is the budget of a call that names none.
    pub fn new(
        arguments: &'a Arguments,
        default: Budget,
        structured: bool,
        reshape: Option<Reshape<'a>>,
    ) -> Self {
        let asked = arguments.integer("maxOutputBytes");
        let too_large =
            |bytes: &usize| *bytes > LARGEST_INLINE_BUDGET && !arguments.switch("allowLargeOutput");
        let reduced_from = asked.filter(|bytes| default != Budget::UNLIMITED && too_large(bytes));
        let bytes = reduced_from.map(|_| LARGEST_INLINE_BUDGET).or(asked);
        let budget = bytes.map_or(default, |bytes| Budget { bytes, ..Budget::UNLIMITED });
        Self {
            arguments,
            format: Format::named(arguments.text("format")),
            structured,
            budget,
            reduced_from,
            reshape,
        }
    }

    pub fn bytes(&self) -> usize {
        self.budget.bytes
    }

    /// What JSON says of a budget that was larger than is allowed.
    pub fn reduction(&self) -> Option<Value> {
        self.reduced_from
            .map(|asked| json!({"requested": asked, "reducedTo": LARGEST_INLINE_BUDGET}))
    }

    pub fn is_json(&self) -> bool {
        self.format == Format::Json || self.reshape.is_some()
    }

    /// Whether the caller gets JSON, alone or beside the text.
    pub fn has_json(&self) -> bool {
        self.is_json() || self.structured
    }

    pub fn fits(&self, output: &Output) -> bool {
        let json_fits = !self.structured || output.json.to_string().len() <= self.budget.bytes;
        json_fits
            && output.text.len() <= self.budget.bytes
            && output.text.lines().count() <= self.budget.lines
    }
}
