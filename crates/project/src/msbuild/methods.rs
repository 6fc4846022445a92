//! The values of property functions, and the instance members of .NET's types that they may call.

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use super::expand::MAX_VALUE_BYTES;
use super::text::escape;
use crate::framework::Version;

pub enum Value {
    /// A string; also a number or a truth value, as it prints.
    Text(String),
    /// Text that takes effect as MSBuild syntax.
    Escaped(String),
    List(Vec<String>),
    Version(Vec<u32>),
    Directory(PathBuf),
    /// The groups of a regular expression's match, each with its name. A failed match has none.
    Match(Vec<(Option<String>, String)>),
    /// Year, month, day, hour, minute and second, in UTC.
    Time([u64; 6]),
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::Text(if truth { "True" } else { "False" }.to_owned())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::Text(text)
    }
}

impl Value {
    pub fn number(number: impl ToString) -> Value {
        Value::Text(number.to_string())
    }

    pub fn now() -> Value {
        let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let (mut year, mut month, mut day) = (1970, 1, seconds / 86_400);
        loop {
            let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            let length = [31, 28 + u64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
                [month as usize - 1];
            if day < length {
                return Value::Time([
                    year,
                    month,
                    day + 1,
                    seconds / 3600 % 24,
                    seconds / 60 % 60,
                    seconds % 60,
                ]);
            }
            (year, month, day) = (year + month / 12, month % 12 + 1, day - length);
        }
    }

    pub fn into_text(self) -> String {
        match self {
            Value::Text(text) | Value::Escaped(text) => text,
            Value::List(parts) => parts.join(";"),
            Value::Directory(folder) => sharpsight_vfs::path::to_slashes(&folder),
            Value::Version(numbers) => {
                numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(".")
            }
            Value::Match(groups) => {
                groups.into_iter().next().map(|(_, text)| text).unwrap_or_default()
            }
            Value::Time(time) => format_time(time, "MM/dd/yyyy HH:mm:ss"),
        }
    }

    pub fn into_escaped(self) -> String {
        match self {
            Value::Escaped(text) => text,
            Value::List(parts) => {
                parts.iter().map(|part| escape(part)).collect::<Vec<_>>().join(";")
            }
            other => escape(&other.into_text()).into_owned(),
        }
    }
}

fn format_time(time: [u64; 6], format: &str) -> String {
    let [year, month, day, hour, minute, second] = time;
    let fields = [
        ("yyyy", year),
        ("yy", year % 100),
        ("MM", month),
        ("dd", day),
        ("HH", hour),
        ("mm", minute),
        ("ss", second),
    ];
    fields
        .iter()
        .fold(format.to_owned(), |text, (field, value)| text.replace(field, &format!("{value:02}")))
}

pub fn index(value: Value, key: &str) -> Option<Value> {
    let position = key.trim().parse::<usize>().ok();
    match value {
        Value::List(parts) => parts.into_iter().nth(position?).map(Value::Text),
        Value::Match(groups) => {
            let name = Some(super::text::unquote(key.trim()));
            let wanted = |(at, group): &(usize, &(Option<String>, String))| {
                position == Some(*at) || group.0.as_deref() == name
            };
            Some(Value::Match(
                groups
                    .iter()
                    .enumerate()
                    .find(wanted)
                    .map(|(_, group)| group.clone())
                    .into_iter()
                    .collect(),
            ))
        }
        other => other.into_text().chars().nth(position?).map(Value::number),
    }
}

/// Calls the member `name`, given in lower case. `None` means unknown, or arguments that do not
/// fit.
pub fn call(value: Value, name: &str, arguments: &[String]) -> Option<Value> {
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    Some(match (value, name, &arguments[..]) {
        (value, "get_item" | "getvalue" | "get_chars", [key]) => index(value, key)?,
        (Value::List(parts), "length" | "count", []) => Value::number(parts.len()),
        (Value::Version(numbers), "major" | "minor" | "build" | "revision", []) => {
            let position =
                ["major", "minor", "build", "revision"].iter().position(|part| *part == name)?;
            Value::number(numbers.get(position).map_or(-1, |&number| i64::from(number)))
        }
        (Value::Version(numbers), "tostring", [count]) => {
            Value::Version(numbers.get(..count.parse().ok()?)?.to_vec())
        }
        (own @ Value::Version(_), "compareto", [other]) => {
            Value::number(Version::parse(&own.into_text())?.cmp(&Version::parse(other)?) as i8)
        }
        (folder @ Value::Directory(_), "fullname", []) => folder,
        (Value::Directory(folder), "parent", []) => Value::Directory(folder.parent()?.to_owned()),
        (Value::Directory(folder), "name", []) => folder.file_name()?.to_str()?.into(),
        (groups @ Value::Match(_), "groups", []) => groups,
        (Value::Match(groups), "success", []) => (!groups.is_empty()).into(),
        (Value::Time(time), "tostring", [format]) => format_time(time, format).into(),
        (Value::Time(time), _, []) if name != "tostring" => Value::number(
            time[["year", "month", "day", "hour", "minute", "second"]
                .iter()
                .position(|part| *part == name)?],
        ),
        (value, "tostring" | "value", []) => value.into_text().into(),
        (value, _, arguments) => string_member(&value.into_text(), name, arguments)?,
    })
}

fn string_member(text: &str, name: &str, arguments: &[&str]) -> Option<Value> {
    let trimmed = |c: char| {
        if arguments.is_empty() {
            c.is_whitespace()
        } else {
            arguments.iter().any(|set| set.contains(c))
        }
    };
    let count = |argument: &str| argument.trim().parse::<usize>().ok();
    let offset =
        |position: usize| text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(position);
    let range = |start: &str, length: &str| {
        Some(offset(count(start)?)?..offset(count(start)?.checked_add(count(length)?)?)?)
    };
    Some(match (name, arguments) {
        ("length", []) => Value::number(text.encode_utf16().count()),
        ("tolower" | "tolowerinvariant", []) => text.to_lowercase().into(),
        ("toupper" | "toupperinvariant", []) => text.to_uppercase().into(),
        ("trim", _) => text.trim_matches(trimmed).into(),
        ("trimstart", _) => text.trim_start_matches(trimmed).into(),
        ("trimend", _) => text.trim_end_matches(trimmed).into(),
        ("replace", [old, new, ..]) if !old.is_empty() => {
            let grows_by = text.matches(old).count().checked_mul(new.len())?;
            (text.len() + grows_by <= MAX_VALUE_BYTES).then(|| text.replace(old, new))?.into()
        }
        ("substring", [start]) => text[offset(count(start)?)?..].into(),
        ("substring", [start, length]) => text[range(start, length)?].into(),
        ("remove", [start]) => text[..offset(count(start)?)?].into(),
        ("remove", [start, length]) => {
            range(start, length).map(|cut| [&text[..cut.start], &text[cut.end..]].concat())?.into()
        }
        ("insert", [start, new]) => {
            offset(count(start)?).map(|at| [&text[..at], new, &text[at..]].concat())?.into()
        }
        ("padleft" | "padright", [width, fill @ ..]) => {
            let missing = count(width)
                .filter(|&width| width <= MAX_VALUE_BYTES)?
                .saturating_sub(text.chars().count());
            let padding = fill
                .first()
                .map_or(Some(' '), |fill| fill.chars().next())?
                .to_string()
                .repeat(missing);
            if name == "padleft" { padding + text } else { text.to_owned() + &padding }.into()
        }
        ("split", _) => {
            let (options, separators): (Vec<&str>, Vec<&str>) =
                arguments.iter().partition(|each| each.contains("StringSplitOptions"));
            let keeps_empty = !options.iter().any(|option| option.contains("RemoveEmptyEntries"));
            let splits = |c: char| {
                if separators.is_empty() {
                    c.is_whitespace()
                } else {
                    separators.iter().any(|set| set.contains(c))
                }
            };
            Value::List(
                text.split(splits)
                    .filter(|part| keeps_empty || !part.is_empty())
                    .map(str::to_owned)
                    .collect(),
            )
        }
        (_, [other, options @ ..]) => {
            let start = options.first().and_then(|start| count(start));
            if options.iter().any(|option| option.contains("IgnoreCase")) {
                search(&text.to_lowercase(), name, &other.to_lowercase(), start)?
            } else {
                search(text, name, other, start)?
            }
        }
        _ => return None,
    })
}

/// The members that look for or compare with another string. Slashes are alike here, since a
/// project may test a path of this machine with the separator of its author's.
fn search(text: &str, name: &str, other: &str, start: Option<usize>) -> Option<Value> {
    let (text, other) = (text.replace('\\', "/"), &other.replace('\\', "/"));
    let position = |found: Option<usize>| {
        Value::number(found.map_or(-1, |at| text[..at].chars().count() as i64))
    };
    let from = text.char_indices().nth(start.unwrap_or(0)).map_or(text.len(), |(at, _)| at);
    Some(match name {
        "contains" => text.contains(other).into(),
        "startswith" => text.starts_with(other).into(),
        "endswith" => text.ends_with(other).into(),
        "equals" => (text == *other).into(),
        "compareto" => Value::number(text.cmp(other) as i8),
        "indexof" => position(text[from..].find(other).map(|at| at + from)),
        "indexofany" => position(text[from..].find(|c| other.contains(c)).map(|at| at + from)),
        "lastindexof" if start.is_none() => position(text.rfind(other)),
        "lastindexofany" if start.is_none() => position(text.rfind(|c| other.contains(c))),
        _ => return None,
    })
}
