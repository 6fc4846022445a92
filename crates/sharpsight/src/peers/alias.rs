//! One row of the table of aliases: another server's tool, and how its arguments map to ours.

use serde_json::{Map, Value};

use super::Shaping;
use crate::answer::Output;
use crate::error::ToolError;
use crate::registry::{Kind, Tool};
use crate::server::Call;
use crate::tools;

pub struct Alias {
    pub name: &'static str,
    /// The name of the tool that answers.
    pub tool: &'static str,
    parameters: &'static [&'static [Parameter]],
    /// Those of our arguments that the name itself stands for.
    pub implies: &'static [(&'static str, &'static str)],
    /// What its preset lists, where the tool's own description would mislead.
    pub description: Option<&'static str>,
    pub answer: Answer,
    /// What runs in place of the tool under the preset, where their arguments mean more than ours.
    pub run: Option<Run>,
    /// The fields of its answer with their types, where they are not the tool's.
    pub fields: Option<&'static [(&'static str, &'static str)]>,
}

type Run = fn(&Call) -> Result<Output, ToolError>;

/// How a tool answers under its server's preset.
#[derive(Clone, Copy)]
pub enum Answer {
    Ours,
    /// From a page of our JSON. An array comes out as it is, and a string as plain text.
    Reshaped(fn(&Shaping, Value) -> Value),
    /// The whole answer, made from the libraries' results.
    Own(fn(&Call) -> Result<Value, ToolError>),
}

impl Alias {
    pub const fn new(
        name: &'static str,
        tool: &'static str,
        parameters: &'static [&'static [Parameter]],
    ) -> Self {
        Self {
            name,
            tool,
            parameters,
            implies: &[],
            description: None,
            answer: Answer::Ours,
            run: None,
            fields: None,
        }
    }

    /// A tool that has the same name as ours.
    pub const fn namesake(name: &'static str, parameters: &'static [&'static [Parameter]]) -> Self {
        Self::new(name, name, parameters)
    }

    pub const fn implying(self, implies: &'static [(&'static str, &'static str)]) -> Self {
        Self { implies, ..self }
    }

    pub const fn described(self, description: &'static str) -> Self {
        Self { description: Some(description), ..self }
    }

    pub const fn reshaped(self, reshape: fn(&Shaping, Value) -> Value) -> Self {
        Self { answer: Answer::Reshaped(reshape), ..self }
    }

    pub const fn answered_by(self, answer: fn(&Call) -> Result<Value, ToolError>) -> Self {
        Self { answer: Answer::Own(answer), ..self }
    }

    pub const fn run_by(self, run: Run) -> Self {
        Self { run: Some(run), ..self }
    }

    pub const fn with_fields(self, fields: &'static [(&'static str, &'static str)]) -> Self {
        Self { fields: Some(fields), ..self }
    }

    pub fn target(&self) -> Option<&'static Tool> {
        tools::named(self.tool)
    }

    pub fn parameters(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        self.parameters.iter().copied().flatten()
    }

    pub fn parameter(&self, name: &str) -> Option<&'static Parameter> {
        self.parameters().find(|parameter| parameter.name == name)
    }
}

/// An argument of another server's tool.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub meaning: Meaning,
    /// Applies under the preset alone.
    pub default: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    /// Our argument of this name.
    Ours(&'static str),
    /// A part of our `symbol`.
    Selects(Part),
    /// Changes our arguments, once the plain ones are in place. The value has been given its type.
    Converted(Kind, fn(Value, &mut Map<String, Value>)),
    /// No argument of our tool. The preset's own answer may go by it.
    Cosmetic(Kind),
}

/// The other servers select a symbol by several arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// A documentation id, which wins over any place that is given beside it.
    Id,
    Name,
    /// The type that declares `Name`, or that is itself meant.
    Owner,
    Signature,
    File,
    Line,
    Column,
}

impl Parameter {
    pub const fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }
}

pub const fn same(name: &'static str) -> Parameter {
    renamed(name, name)
}

pub const fn renamed(name: &'static str, ours: &'static str) -> Parameter {
    Parameter { name, meaning: Meaning::Ours(ours), default: None }
}

pub const fn selects(name: &'static str, part: Part) -> Parameter {
    Parameter { name, meaning: Meaning::Selects(part), default: None }
}

pub const fn converted(
    name: &'static str,
    kind: Kind,
    convert: fn(Value, &mut Map<String, Value>),
) -> Parameter {
    Parameter { name, meaning: Meaning::Converted(kind, convert), default: None }
}

pub const fn cosmetic(name: &'static str, kind: Kind) -> Parameter {
    Parameter { name, meaning: Meaning::Cosmetic(kind), default: None }
}
