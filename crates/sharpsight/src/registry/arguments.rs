//! A tool's arguments: how they are declared, coerced and checked.

use serde_json::{Map, Value, json};
use sharpsight_navigation::most_alike;

use super::Tool;
use crate::error::ToolError;

/// The type of an argument. Each has one JSON type, since some clients reject unions.
#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    /// Text that is meant even when it is empty.
    Content,
    /// Text that may hold an absolute path, which then picks the solution.
    Place,
    /// A list of such texts. Commas do not split one, since symbols and paths hold them.
    Places,
    Switch {
        default: bool,
    },
    Integer {
        min: u64,
        max: u64,
        default: Option<u64>,
    },
    OneOf(&'static [&'static str]),
    SomeOf(&'static [&'static str]),
    /// A list of objects with these fields. The tool checks each, so that a bad one fails alone.
    Objects(&'static [Argument]),
}

/// The declaration of one argument.
#[derive(Clone, Copy)]
pub struct Argument {
    pub name: &'static str,
    pub kind: Kind,
    /// A required argument is positional on the command line.
    pub required: bool,
    /// Another argument that can be given in place of a required one.
    pub alternative: Option<&'static str>,
    pub description: &'static str,
    /// Whether the MCP schema names it. It is accepted and documented either way.
    pub is_listed: bool,
    pub writes: Writes,
}

/// When an argument chooses a mode that writes, or runs the repository's code. `--read-only`
/// refuses it then.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Writes {
    /// It may lead to a restore, which a read-only server leaves out.
    IfAllowed,
    Never,
    IfGiven,
    IfIs(&'static str),
}

impl Argument {
    pub const fn new(name: &'static str, kind: Kind, description: &'static str) -> Self {
        Self {
            name,
            kind,
            required: false,
            alternative: None,
            description,
            is_listed: true,
            writes: Writes::Never,
        }
    }

    pub const fn switch(name: &'static str, description: &'static str) -> Self {
        Self::new(name, Kind::Switch { default: false }, description)
    }

    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub const fn required_without(self, other: &'static str) -> Self {
        Self { required: true, alternative: Some(other), ..self }
    }

    pub const fn unlisted(self) -> Self {
        Self { is_listed: false, ..self }
    }

    pub const fn writes(self) -> Self {
        Self { writes: Writes::IfGiven, ..self }
    }

    pub const fn writes_when(self, value: &'static str) -> Self {
        Self { writes: Writes::IfIs(value), ..self }
    }

    pub fn default(&self) -> Option<Value> {
        match self.kind {
            Kind::Switch { default: true } => Some(json!(true)),
            Kind::Integer { default, .. } => default.map(Value::from),
            _ => None,
        }
    }

    /// Clients send numbers, switches and lists as strings; this gives the value its declared type.
    pub fn coerce(&self, value: &Value) -> Result<Value, ToolError> {
        let coerced = match self.kind {
            Kind::Text | Kind::Content | Kind::Place => as_text(value).map(Value::from),
            Kind::Places => as_texts(value),
            Kind::Switch { .. } => as_switch(value).map(Value::from),
            Kind::Integer { min, max, .. } => {
                as_integer(value).filter(|n| (min..=max).contains(n)).map(Value::from)
            }
            Kind::OneOf(choices) => as_choice(value, choices),
            Kind::SomeOf(choices) => {
                as_list(value).iter().map(|item| as_choice(item, choices)).collect()
            }
            Kind::Objects(_) => as_array(value),
        };
        coerced.ok_or_else(|| {
            ToolError::invalid_argument(
                format!("`{}` cannot be {value}", self.name),
                format!("It takes {}.", self.accepted_values()),
            )
        })
    }

    pub fn accepted_values(&self) -> String {
        match self.kind {
            Kind::Text | Kind::Content | Kind::Place => "text".into(),
            Kind::Places => "a list of texts".into(),
            Kind::Switch { .. } => "true or false".into(),
            Kind::Integer { min, max: u64::MAX, .. } => format!("an integer from {min}"),
            Kind::Integer { min, max, .. } => format!("an integer from {min} to {max}"),
            Kind::OneOf(choices) => format!("one of {}", choices.join(", ")),
            Kind::SomeOf(choices) => format!("a list of {}", choices.join(", ")),
            Kind::Objects(fields) => {
                let names: Vec<_> = fields.iter().map(|field| field.name).collect();
                format!("a JSON list of objects with {}", names.join(", "))
            }
        }
    }
}

/// Some clients fill in every optional argument, with null or nothing.
pub fn is_blank(value: &Value) -> bool {
    value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn as_texts(value: &Value) -> Option<Value> {
    let items = as_array(value).unwrap_or_else(|| json!([value]));
    items.as_array()?.iter().map(|item| as_text(item).map(Value::from)).collect()
}

fn as_switch(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.trim().to_lowercase().parse().ok())
}

fn as_integer(value: &Value) -> Option<u64> {
    let number: f64 = as_text(value)?.trim().parse().ok()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as u64)
}

fn as_choice(value: &Value, choices: &[&str]) -> Option<Value> {
    let text = value.as_str()?.trim();
    choices.iter().find(|choice| choice.eq_ignore_ascii_case(text)).map(|choice| json!(choice))
}

fn as_array(value: &Value) -> Option<Value> {
    value
        .as_str()
        .map_or(Some(value.clone()), |text| serde_json::from_str(text).ok())
        .filter(Value::is_array)
}

fn as_list(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items.clone(),
        Value::String(text) => serde_json::from_str(text)
            .unwrap_or_else(|_| text.split(',').map(Value::from).collect()),
        _ => vec![value.clone()],
    }
}

/// The checked arguments of one call.
pub struct Arguments {
    pub tool: &'static Tool,
    given: Map<String, Value>,
}

impl Arguments {
    pub fn check(tool: &'static Tool, raw: &Map<String, Value>) -> Result<Self, ToolError> {
        let mut given = Map::new();
        for (name, value) in raw {
            let argument = tool.argument(name).ok_or_else(|| {
                let nearest = most_alike(name, tool.all_arguments().map(|argument| argument.name));
                let message = format!("{} has no argument `{name}`", tool.name);
                let all: Vec<_> = tool.all_arguments().map(|argument| argument.name).collect();
                let hint = format!("The nearest is `{nearest}`. It takes {}.", all.join(", "));
                ToolError::new("unknown_argument", message, hint)
            })?;
            if !is_blank(value) || value == "" && matches!(argument.kind, Kind::Content) {
                given.insert(name.clone(), argument.coerce(value)?);
            }
        }
        match tool
            .all_arguments()
            .filter(|argument| argument.alternative.is_none_or(|other| !given.contains_key(other)))
            .find(|argument| argument.required && !given.contains_key(argument.name))
        {
            Some(missing) => {
                let message = format!("{} needs `{}`", tool.name, missing.name);
                Err(ToolError::new("missing_argument", message, missing.description))
            }
            None => Ok(Self { tool, given }),
        }
    }

    /// Refuses what a read-only server must not do.
    pub fn check_read_only(&self) -> Result<(), ToolError> {
        let writes = |(name, value): &(&String, &Value)| match self
            .tool
            .argument(name)
            .map(|it| it.writes)
        {
            Some(Writes::IfGiven) => **value != false,
            Some(Writes::IfIs(mode)) => *value == mode,
            Some(Writes::Never | Writes::IfAllowed) | None => false,
        };
        self.given.iter().find(writes).map_or(Ok(()), |(name, value)| {
            let message = format!(
                "`{name}`: {value} would write or run the repository's code, and the server is \
                 read-only"
            );
            Err(ToolError::new(
                "read_only",
                message,
                "Leave it out, or start the server without --read-only.",
            ))
        })
    }

    pub fn with(&self, name: &str, value: impl Into<Value>) -> Self {
        let mut given = self.given.clone();
        given.insert(name.to_owned(), value.into());
        Self { tool: self.tool, given }
    }

    pub fn without(&self, names: &[&str]) -> Self {
        let mut given = self.given.clone();
        given.retain(|name, _| !names.contains(&name.as_str()));
        Self { tool: self.tool, given }
    }

    /// The arguments as they were given, without defaults.
    pub fn given(&self) -> &Map<String, Value> {
        &self.given
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.given.get(name)?.as_str()
    }

    pub fn switch(&self, name: &str) -> bool {
        self.or_default(name).is_some_and(|value| value == true)
    }

    pub fn integer(&self, name: &str) -> Option<usize> {
        Some(usize::try_from(self.or_default(name)?.as_u64()?).unwrap_or(usize::MAX))
    }

    pub fn list(&self, name: &str) -> Vec<&str> {
        self.given
            .get(name)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect()
    }

    /// The values that may be, or start with, an absolute path.
    pub fn places(&self) -> Vec<&str> {
        let mut places = Vec::new();
        for argument in self.tool.all_arguments() {
            match argument.kind {
                Kind::Place | Kind::Places => {
                    places.extend(
                        self.text(argument.name).into_iter().chain(self.list(argument.name)),
                    );
                }
                Kind::Objects(fields) => {
                    let objects = self.given.get(argument.name).and_then(Value::as_array);
                    for object in objects.into_iter().flatten() {
                        let fields =
                            fields.iter().filter(|field| matches!(field.kind, Kind::Place));
                        places.extend(fields.filter_map(|field| object.get(field.name)?.as_str()));
                    }
                }
                _ => {}
            }
        }
        places
    }

    pub fn or_default(&self, name: &str) -> Option<Value> {
        let declared = || self.tool.argument(name)?.default();
        self.given.get(name).cloned().or_else(declared)
    }
}
