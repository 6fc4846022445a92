//! Turns a call in another server's words into one in ours.

use serde_json::{Map, Value};

use super::alias::Part;
use super::{Alias, Meaning, Parameter, Preset, all_aliases};
use crate::error::ToolError;
use crate::registry::{Argument, Kind, Tool, is_blank};
use crate::tools;

pub struct Translated {
    pub tool: &'static Tool,
    /// Set if the preset lists the name that was called.
    pub listed_as: Option<&'static Alias>,
    pub arguments: Map<String, Value>,
    /// The other servers' own arguments, typed, with the preset's defaults.
    pub cosmetic: Map<String, Value>,
}

/// `None` if no tool, ours or theirs, has this name.
pub fn translate(
    preset: Option<Preset>,
    name: &str,
    written: &Map<String, Value>,
) -> Option<Result<Translated, ToolError>> {
    let listed_as = preset.and_then(|preset| best_fit(preset.aliases().iter(), name, written));
    let own = tools::named(name);
    // Unless the preset lists the name, a tool of ours wins over another server's of that name.
    let alias = match (listed_as, own) {
        (None, None) => best_fit(all_aliases(), name, written),
        _ => listed_as,
    };
    let tool = alias.map_or(own, Alias::target)?;

    let mut written = written.clone();
    // An empty text may be meant, as a replacement is, so what our tool takes is left for its own
    // check.
    written.retain(|name, value| !is_blank(value) || value == "" && tool.argument(name).is_some());
    for parameter in listed_as.into_iter().flat_map(Alias::parameters) {
        let given_as_ours =
            matches!(parameter.meaning, Meaning::Ours(ours) if written.contains_key(ours));
        if let Some(default) = parameter.default
            && !given_as_ours
        {
            written.entry(parameter.name).or_insert(default.into());
        }
    }
    for &(name, value) in alias.map_or(&[][..], |alias| alias.implies) {
        written.entry(name).or_insert(value.into());
    }
    let translated = Vocabulary { tool, alias }.translate(&written);
    Some(translated.map(|(arguments, cosmetic)| Translated {
        tool,
        listed_as,
        arguments,
        cosmetic,
    }))
}

/// A name has several rows if its arguments decide which of our tools answers.
fn best_fit(
    aliases: impl Iterator<Item = &'static Alias>,
    name: &str,
    written: &Map<String, Value>,
) -> Option<&'static Alias> {
    let unknown = |alias: &&Alias| {
        written
            .iter()
            .filter(|(name, value)| !is_blank(value) && alias.parameter(name).is_none())
            .count()
    };
    aliases.filter(|alias| alias.name == name && alias.target().is_some()).min_by_key(unknown)
}

/// The argument names that one call may use.
struct Vocabulary {
    tool: &'static Tool,
    alias: Option<&'static Alias>,
}

type Arguments = Map<String, Value>;

impl Vocabulary {
    /// A name that our tool has keeps our meaning, though another server's spellings of its values
    /// are taken.
    fn parameter(&self, name: &str) -> Option<&'static Parameter> {
        let is_ours = self.tool.argument(name).is_some();
        let others = all_aliases().filter(|alias| alias.tool == self.tool.name);
        let mut known = others.filter_map(|alias| alias.parameter(name));
        let applies = |parameter: &&Parameter| {
            !is_ours || matches!(parameter.meaning, Meaning::Converted(..))
        };
        self.alias.and_then(|alias| alias.parameter(name)).or_else(|| known.find(applies))
    }

    /// Gives our arguments, and the cosmetic ones. What nobody knows is kept, for the tool's own
    /// check to name.
    fn translate(&self, written: &Arguments) -> Result<(Arguments, Arguments), ToolError> {
        let (mut ours, mut cosmetic) = (Map::new(), Map::new());
        let (mut parts, mut conversions) = (Vec::new(), Vec::new());
        for (name, value) in written.iter().filter(|(_, value)| !is_blank(value)) {
            let Some(parameter) = self.parameter(name) else {
                put(&mut ours, name, name, self.within_lists(name, value))?;
                continue;
            };
            let typed = |kind| Argument::new(parameter.name, kind, "").coerce(value);
            match parameter.meaning {
                Meaning::Ours(own) => put(&mut ours, name, own, self.within_lists(own, value))?,
                Meaning::Selects(part) => {
                    cosmetic.insert(name.clone(), typed(part.kind())?);
                    parts.push((part, parameter.name, typed(part.kind())?));
                }
                Meaning::Converted(kind, convert) => {
                    cosmetic.insert(name.clone(), typed(kind)?);
                    conversions.push((convert, typed(kind)?));
                }
                Meaning::Cosmetic(kind) => {
                    cosmetic.insert(name.clone(), typed(kind)?);
                }
            }
        }
        if let Some((_, first, _)) = parts.first() {
            put(&mut ours, first, "symbol", selector(&parts)?.into())?;
        }
        for (convert, value) in conversions {
            convert(value, &mut ours);
        }
        for (name, _) in written
            .iter()
            .filter(|(name, value)| *value == "" && self.tool.argument(name).is_some())
        {
            ours.entry(name).or_insert("".into());
        }
        Ok((ours, cosmetic))
    }

    /// Translates the items of a batch. One that cannot be is left as it is, to fail alone.
    fn within_lists(&self, name: &str, value: &Value) -> Value {
        let batch =
            self.tool.argument(name).filter(|argument| matches!(argument.kind, Kind::Objects(_)));
        let Some(Value::Array(items)) = batch.and_then(|argument| argument.coerce(value).ok())
        else {
            return value.clone();
        };
        let translated = |item: &Value| {
            let (written, mut ours) =
                (item.as_object()?, self.translate(item.as_object()?).ok()?.0);
            // An empty text may be meant here too, as the content of a file is.
            let is_field = |name: &str| {
                batch.is_some_and(|it| matches!(it.kind, Kind::Objects(fields) if fields.iter().any(|it| it.name == name)))
            };
            for (name, empty) in
                written.iter().filter(|(name, value)| *value == "" && is_field(name))
            {
                ours.entry(name).or_insert(empty.clone());
            }
            Some(Value::Object(ours))
        };
        items.into_iter().map(|item| translated(&item).unwrap_or(item)).collect()
    }
}

fn put(
    arguments: &mut Arguments,
    written: &str,
    name: &str,
    value: Value,
) -> Result<(), ToolError> {
    match arguments.insert(name.to_owned(), value.clone()) {
        Some(earlier) if earlier != value => Err(ToolError::invalid_argument(
            format!(
                "`{written}` and another argument both stand for `{name}`, as {value} and \
                 {earlier}"
            ),
            "Give one of them.",
        )),
        _ => Ok(()),
    }
}

impl Part {
    pub fn kind(self) -> Kind {
        match self {
            Self::Line | Self::Column => Kind::Integer { min: 0, max: u64::MAX, default: None },
            _ => Kind::Text,
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Id => "A documentation id, which wins over a place",
            Self::Name => "A symbol's name or documentation id",
            Self::Owner => "A type's name",
            Self::Signature => "An overload's parameter types, as (int, string)",
            Self::File => "The file that holds the symbol or a use of it",
            Self::Line | Self::Column => "One-based",
        }
    }
}

/// Joins the parts into one of our selectors. A place is exact, so it wins over a name.
fn selector(parts: &[(Part, &str, Value)]) -> Result<String, ToolError> {
    let get = |wanted: Part| {
        let (_, _, value) = parts.iter().find(|(part, ..)| *part == wanted)?;
        Some(value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned()))
    };
    if let Some(id) = get(Part::Id) {
        return Ok(id);
    }
    let name = match (get(Part::Owner), get(Part::Name)) {
        (Some(owner), Some(name)) => Some(format!("{owner}.{name}")),
        (owner, name) => owner.or(name),
    };
    // A client that fills in every argument sends 0 for a line that it does not mean.
    let line = get(Part::Line).filter(|line| line != "0" || name.is_none());
    match (get(Part::File), line, name) {
        (Some(file), Some(line), name) => {
            let last_name = name.and_then(|name| {
                Some(name.split(['(', '<']).next()?.rsplit('.').next()?.to_owned())
            });
            let within = get(Part::Column)
                .filter(|column| column != "0" || last_name.is_none())
                .or(last_name);
            Ok([file, line].into_iter().chain(within).collect::<Vec<_>>().join(":"))
        }
        (_, _, Some(name)) => Ok(match get(Part::Signature).as_deref().and_then(parameter_list) {
            Some(list) => format!(
                "{}{list}",
                name.strip_suffix(parameter_list(&name).unwrap_or("")).unwrap_or(&name)
            ),
            None => name,
        }),
        _ => {
            let given: Vec<_> = parts.iter().map(|(_, name, _)| format!("`{name}`")).collect();
            let message = format!("no symbol is selected by {} alone", given.join(" and "));
            Err(ToolError::new(
                "missing_argument",
                message,
                "Give a symbol's name, or a file with a line and column.",
            ))
        }
    }
}

/// The list in brackets that ends a signature, which may start with a tuple type.
fn parameter_list(signature: &str) -> Option<&str> {
    let mut depth = 0;
    let is_start = |c: char| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth == 0
    };
    signature
        .ends_with(')')
        .then(|| signature.rfind(is_start))
        .flatten()
        .map(|start| &signature[start..])
}
