//! The `complexity-snapshot/1.0` format. Fields are in the order of its keys.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::growth::Factor;
use crate::json::number;

/// Raise its number with any change that can give the same code another bound.
pub const ANALYZER: &str = "sharpsight/2";
pub const SCHEMA: &str = "complexity-snapshot/1.0";

type Word = Cow<'static, str>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Snapshot {
    pub schema_version: Word,
    pub deterministic: bool,
    pub origin: Origin,
    pub configuration: Configuration,
    pub entry_point: String,
    pub projects: Vec<Project>,
    pub duplicates: Duplicates,
    pub quality_gates: Vec<GateResult>,
    /// One sentence for each project and source file that did not load, and whose members are
    /// therefore missing. The key is our addition to the format, so it is written only when there
    /// is something to say.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_loaded: Vec<String>,
    /// Which rules gave the bounds. This key is our addition too, and older files lack it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub analyzer: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Origin {
    pub kind: Word,
    pub entry_point: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Configuration {
    pub include_generated: bool,
    pub include_build_output: bool,
    pub include_evidence: bool,
    pub detect_duplicates: bool,
    pub minimum_duplicate_tokens: usize,
    pub minimum_duplicate_lines: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Metric {
    pub status: Word,
    #[serde(serialize_with = "number")]
    pub value: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Project {
    pub name: String,
    pub path: String,
    pub language: Word,
    /// See [`Snapshot::share_with`].
    pub files: Vec<Arc<File>>,
    pub duplicate_rate: Metric,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct File {
    pub path: String,
    pub normalized_token_count: usize,
    pub duplicate_token_count: usize,
    pub duplicate_rate: Metric,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Member {
    pub stable_id: String,
    pub display_name: String,
    pub kind: Word,
    pub symbol_id: Option<String>,
    pub location: Location,
    pub big_o: BigO,
    pub evidence: Option<Evidence>,
    pub cyclomatic_complexity: Metric,
    pub maximum_nesting_depth: Metric,
    pub nloc: Metric,
    pub statement_count: Metric,
    pub token_count: Metric,
    pub parameter_count: Metric,
    pub cognitive_complexity: Metric,
    pub halstead: Halstead,
    #[serde(skip)]
    pub account: Account,
}

/// What reports say of a member beyond what the format stores.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    /// The member's name, after that of its type.
    pub name: String,
    /// What costs most, or what could not be costed.
    pub cause: Option<String>,
    /// For a member with no bound, the bound of what could be costed.
    pub known_part: Option<String>,
    pub has_loop: bool,
    pub in_test: bool,
    /// The growth that its own loops and recursion make, where a call counts as linear at most.
    pub own_growth: Factor,
    /// What a developer can mend in it, the most pressing first.
    pub leads: Vec<Lead>,
}

/// Work that a loop does for each element, and that could be done once.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Lead {
    pub kind: &'static str,
    pub line: u32,
    pub finding: String,
    pub mend: &'static str,
    /// The lower it is, the more the lead matters.
    #[serde(skip)]
    pub rank: usize,
}

/// `start` and `length` are in UTF-16 units.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Location {
    pub file_path: String,
    pub start_line: u32,
    pub start_column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub start: usize,
    pub length: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct BigO {
    pub status: Word,
    pub value: Option<String>,
    pub is_unknown: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Halstead {
    pub status: Word,
    pub distinct_operator_count: Option<usize>,
    pub distinct_operand_count: Option<usize>,
    pub total_operator_count: Option<usize>,
    pub total_operand_count: Option<usize>,
    pub vocabulary: Option<usize>,
    pub length: Option<usize>,
    #[serde(serialize_with = "number")]
    pub calculated_length: Option<f64>,
    #[serde(serialize_with = "number")]
    pub volume: Option<f64>,
    #[serde(serialize_with = "number")]
    pub difficulty: Option<f64>,
    #[serde(serialize_with = "number")]
    pub effort: Option<f64>,
    #[serde(serialize_with = "number")]
    pub estimated_implementation_time: Option<f64>,
    #[serde(serialize_with = "number")]
    pub estimated_delivered_bugs: Option<f64>,
}

/// The first step is the member as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Evidence {
    pub is_truncated: bool,
    pub maximum_depth: usize,
    pub maximum_steps: usize,
    pub unknown_reason: Option<Word>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Step {
    pub identity: String,
    pub kind: Word,
    pub origin: Word,
    pub operation: String,
    pub location: Option<Extent>,
    pub depth: usize,
    /// What each letter stands for, such as `n = orders.Count`.
    pub dimensions: Vec<String>,
    pub estimate: StepEstimate,
    pub composition: Option<Word>,
    pub unknown_reason: Option<Word>,
    #[serde(skip)]
    pub line: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Extent {
    pub relative_start: usize,
    pub length: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct StepEstimate {
    pub status: Word,
    pub value: Option<String>,
    pub guarantee: Word,
    pub assumptions: Vec<Assumption>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Assumption {
    pub kind: Word,
    pub description: Word,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Duplicates {
    pub enabled: bool,
    pub minimum_tokens: usize,
    pub minimum_lines: Option<usize>,
    pub total_normalized_tokens: usize,
    pub duplicate_token_count: usize,
    pub duplicate_rate: Metric,
    pub clone_groups: Vec<CloneGroup>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct CloneGroup {
    pub id: String,
    pub normalized_token_count: usize,
    pub occurrence_count: usize,
    pub duplicate_token_count: usize,
    pub duplicate_percentage: Metric,
    pub occurrences: Vec<Occurrence>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Occurrence {
    pub project_path: String,
    pub file_path: String,
    pub location: Location,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct GateResult {
    pub metric: String,
    pub subject: String,
    pub threshold: String,
    pub actual: String,
    pub passed: bool,
    #[serde(skip)]
    pub location: Option<Location>,
}

pub(crate) fn status(is_known: bool) -> Word {
    if is_known { "known" } else { "unknown" }.into()
}

impl Metric {
    pub(crate) fn of(value: Option<usize>) -> Self {
        Self { status: status(value.is_some()), value: value.map(|it| it as f64) }
    }

    pub(crate) fn percentage(part: usize, whole: usize) -> Self {
        if whole == 0 {
            return Self::of(None);
        }
        let hundredths = (part as f64 * 10_000.0 / whole as f64).round();
        Self { status: status(true), value: Some(hundredths / 100.0) }
    }
}

impl Snapshot {
    /// Takes from another snapshot each file that is equal in both, so that keeping the two costs
    /// little more memory than keeping one.
    pub fn share_with(&mut self, other: &Self) {
        let theirs = other.projects.iter().flat_map(|project| &project.files);
        let theirs: FxHashMap<_, _> = theirs.map(|file| (&file.path, file)).collect();
        for file in self.projects.iter_mut().flat_map(|project| &mut project.files) {
            if let Some(&same) = theirs.get(&file.path).filter(|&&it| it == file) {
                *file = same.clone();
            }
        }
    }

    /// The error says what is wrong, and names no path.
    pub fn parse(text: &str) -> Result<Self, String> {
        let describe = |error: serde_json::Error| {
            let fault =
                if error.is_data() { "has a value of the wrong type" } else { "is not valid JSON" };
            format!("it {fault} at line {}, column {}", error.line(), error.column())
        };
        let snapshot: Self =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(describe)?;
        if snapshot.schema_version != SCHEMA {
            return Err(format!("its SchemaVersion is not {SCHEMA}"));
        }
        if snapshot.members().any(|member| member.stable_id.is_empty()) {
            return Err("a member has no StableId".to_owned());
        }
        Ok(snapshot)
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.projects.iter().flat_map(|project| &project.files).flat_map(|file| &file.members)
    }
}
