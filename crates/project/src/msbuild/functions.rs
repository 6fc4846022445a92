//! Static property functions: `$([MSBuild]::…)`, and the pure part of what MSBuild allows of .NET.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use regex_lite::{Regex, RegexBuilder};
use sharpsight_vfs::{Kind, path};

use super::expand::{MAX_VALUE_BYTES, Scope};
use super::glob::name_matches;
use super::methods::{self, Value};
use super::text::{escape, split_list};
use crate::framework::{Framework, Version};

/// Names are in lower case. `None` means unknown, or arguments that do not fit.
pub fn call(scope: &Scope, type_name: &str, name: &str, arguments: &[String]) -> Option<Value> {
    let arguments = &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..];
    let vfs = scope.evaluation.context.vfs;
    let existing = |written: &str| vfs.find(&scope.full_path(written));
    Some(match (type_name.strip_prefix("system.").unwrap_or(type_name), name, arguments) {
        ("msbuild", ..) => msbuild(scope, name, arguments)?,
        ("io.path", "getfullpath", [_] | [_, _]) => full_path(scope, arguments.iter().rev()).into(),
        ("io.path", "getrelativepath", [base, target]) => {
            path::relative(&scope.full_path(base), &scope.full_path(target)).into()
        }
        ("io.path", ..) => path_function(name, arguments)?,
        ("io.file", "exists", [file]) => {
            existing(file).is_some_and(|file| vfs.is_file(&file)).into()
        }
        ("io.directory", "exists", [folder]) => {
            existing(folder).is_some_and(|folder| vfs.is_dir(&folder)).into()
        }
        ("io.file", "readalltext", [file]) => vfs.read_source(&existing(file)?).ok()?.text.into(),
        ("io.directory", "getfiles", [folder, rest @ ..]) => {
            entries_of(scope, Kind::File, folder, rest)?
        }
        ("io.directory", "getdirectories", [folder, rest @ ..]) => {
            entries_of(scope, Kind::Directory, folder, rest)?
        }
        ("io.directory", "getcurrentdirectory", []) => {
            path::to_slashes(scope.evaluation.directory()).into()
        }
        ("io.directory", "getparent", [folder]) => {
            Value::Directory(scope.full_path(split_path(&full_path(scope, [folder])).0))
        }
        ("string", ..) => string_function(name, arguments)?,
        ("text.regularexpressions.regex", ..) => regex_function(name, arguments)?,
        ("version", "parse" | "new", [_, ..]) => Value::Version(
            arguments
                .join(".")
                .split('.')
                .map(|part| part.trim().parse().ok())
                .collect::<Option<_>>()?,
        ),
        ("datetime" | "datetimeoffset", "now" | "utcnow" | "today", []) => Value::now(),
        ("environment", "newline", []) => "\n".into(),
        ("environment", "is64bitoperatingsystem" | "is64bitprocess", []) => {
            cfg!(target_pointer_width = "64").into()
        }
        ("environment", "getenvironmentvariable", [variable]) => scope
            .evaluation
            .context
            .variable(&variable.to_ascii_lowercase())
            .unwrap_or_default()
            .into(),
        ("environment", "getfolderpath", [folder]) if folder.ends_with("UserProfile") => {
            scope.evaluation.context.home().map(path::to_slashes).unwrap_or_default().into()
        }
        ("runtime.interopservices.osplatform", "create", [platform]) => (*platform).into(),
        ("runtime.interopservices.osplatform", platform, []) => platform.into(),
        ("runtime.interopservices.runtimeinformation", "isosplatform", [platform]) => {
            is_os(platform).into()
        }
        (
            "runtime.interopservices.runtimeinformation",
            "osarchitecture" | "processarchitecture",
            [],
        ) => if cfg!(target_arch = "aarch64") { "Arm64" } else { "X64" }.into(),
        ("operatingsystem", _, []) => is_os(name.strip_prefix("is")?).into(),
        ("math", "max", [a, b]) => Value::number(number(a)?.max(number(b)?)),
        ("math", "min", [a, b]) => Value::number(number(a)?.min(number(b)?)),
        ("math", "abs", [a]) => Value::number(number(a)?.abs()),
        ("math", "floor", [a]) => Value::number(number(a)?.floor()),
        ("math", "ceiling", [a]) => Value::number(number(a)?.ceil()),
        ("int32" | "int64" | "double", "parse", [a]) | ("convert", "toint32" | "toint64", [a]) => {
            Value::number(number(a)?)
        }
        ("boolean", "parse", [a]) | ("convert", "toboolean", [a]) => {
            a.trim().to_lowercase().parse::<bool>().ok()?.into()
        }
        ("convert", "tostring", [a]) => (*a).into(),
        _ => return None,
    })
}

/// `Directory.GetFiles` and `GetDirectories`. A pattern and a `SearchOption` may follow the folder.
fn entries_of(scope: &Scope, kind: Kind, written: &str, arguments: &[&str]) -> Option<Value> {
    let vfs = scope.evaluation.context.vfs;
    let folder = vfs.find(&scope.full_path(written))?;
    let pattern = arguments.first().copied().filter(|pattern| *pattern != "*.*").unwrap_or("*");
    let is_recursive = arguments.get(1).is_some_and(|option| option.contains("AllDirectories"));
    if is_recursive && folder.parent().is_none() {
        return None;
    }
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    let enter = |below: &Path| {
        folders.push(below.to_owned());
        is_recursive
    };
    vfs.walk(&folder, enter, |parent, name| files.push(parent.join(name)));
    let mut found = if kind == Kind::File { files } else { folders };
    found.retain(|entry| {
        name_matches(pattern, &entry.file_name().unwrap_or_default().to_string_lossy())
    });
    let spelled =
        |entry: &PathBuf| with_trailing_slash(written.to_owned()) + &path::relative(&folder, entry);
    Some(Value::List(found.iter().map(spelled).collect()))
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok()
}

fn is_os(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name == std::env::consts::OS || name == "osx" && cfg!(target_os = "macos")
}

pub fn with_trailing_slash(path: String) -> String {
    if path.is_empty() || path.ends_with(['/', '\\']) { path } else { path + "/" }
}

fn is_rooted(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path::has_drive(path)
}

fn combine<'a>(parts: impl IntoIterator<Item = &'a &'a str>) -> String {
    let parts = parts.into_iter().filter(|part| !part.is_empty());
    parts.fold(String::new(), |base, part| {
        if is_rooted(part) { part.to_string() } else { with_trailing_slash(base) + part }
    })
}

/// Unlike [`combine`], it keeps what comes before a rooted part.
fn join(parts: &[&str]) -> String {
    let mut joined = String::new();
    for part in parts.iter().filter(|part| !part.is_empty()) {
        if !part.starts_with(['/', '\\']) {
            joined = with_trailing_slash(joined);
        }
        joined += part;
    }
    joined
}

/// Joins and resolves the parts, and keeps a trailing slash.
fn full_path<'a>(scope: &Scope, parts: impl IntoIterator<Item = &'a &'a str>) -> String {
    let combined = combine(parts);
    let full = path::to_slashes(&scope.full_path(&combined));
    if combined.ends_with(['/', '\\']) { with_trailing_slash(full) } else { full }
}

fn msbuild(scope: &Scope, name: &str, arguments: &[&str]) -> Option<Value> {
    let above = |start: &Path, file: &str| -> Option<PathBuf> {
        start
            .ancestors()
            .find(|folder| scope.evaluation.context.vfs.is_file(&path::join(folder, file)))
            .map(Path::to_owned)
    };
    let shown = |found: Option<PathBuf>| {
        Value::from(found.map(|path| path::to_slashes(&path)).unwrap_or_default())
    };
    let parts = |count: &[&str]| count.first().map_or(Some(2), |count| count.trim().parse().ok());
    Some(match (name, arguments) {
        ("valueordefault", [value, default]) => {
            (*if value.is_empty() { default } else { value }).into()
        }
        ("escape", [text]) => Value::Escaped(escape(text).into_owned()),
        ("unescape", [text]) => Value::Escaped((*text).to_owned()),
        ("ensuretrailingslash", [text]) => with_trailing_slash((*text).to_owned()).into(),
        ("ensuretrailingslash", []) => "".into(),
        ("normalizepath", [_, ..]) => full_path(scope, arguments).into(),
        ("normalizedirectory", [_, ..]) => with_trailing_slash(full_path(scope, arguments)).into(),
        ("makerelative", [base, target]) => {
            let base = scope.full_path(base);
            let relative = path::relative(&base, &path::join(&base, target));
            if target.ends_with(['/', '\\']) && relative != "." {
                with_trailing_slash(relative)
            } else {
                relative
            }
            .into()
        }
        ("getdirectorynameoffileabove", [start, file]) => {
            shown(above(&scope.full_path(start), file))
        }
        ("getpathoffileabove", [file, start @ ..]) => {
            let start = start
                .first()
                .map_or_else(|| scope.file.directory().to_owned(), |start| scope.full_path(start));
            shown(above(&start, file).map(|folder| folder.join(file)))
        }
        ("isosplatform", [platform]) => is_os(platform).into(),
        ("isosunixlike", []) => cfg!(unix).into(),
        ("isosbsdlike" | "isrunningfromvisualstudio", []) => false.into(),
        ("arefeaturesenabled", [_]) => true.into(),
        ("getregistryvalue" | "getregistryvaluefromview", [_, _, default @ ..]) => {
            default.first().copied().filter(|default| *default != "null").unwrap_or_default().into()
        }
        ("gettargetframeworkidentifier", [moniker]) => {
            Framework::parse(moniker).identifier().into()
        }
        ("gettargetframeworkversion", [moniker, count @ ..]) => {
            Framework::parse(moniker).version.display(parts(count)?).into()
        }
        ("gettargetplatformidentifier", [moniker]) => Framework::parse(moniker).platform.into(),
        ("gettargetplatformversion", [moniker, count @ ..]) => {
            Framework::parse(moniker).platform_version.display(parts(count)?).into()
        }
        ("istargetframeworkcompatible", [own, other]) => {
            // Here a platform with no version has the lowest, where in a project it has its
            // default.
            let (own, other) = (Framework::parse(own), Framework::parse(other));
            (own.can_use(&other) && other.platform_version <= own.platform_version).into()
        }
        ("filtertargetframeworks", [offered, wanted]) => {
            let release = |moniker: &str| Framework::parse(moniker).moniker();
            let is_wanted =
                |moniker: &&str| split_list(wanted).any(|each| release(each) == release(moniker));
            Value::List(split_list(offered).filter(is_wanted).map(str::to_owned).collect())
        }
        ("bitwisenot", [a]) => Value::number(!a.trim().parse::<i32>().ok()?),
        (_, [a, b]) => match name.strip_prefix("version") {
            Some(test) => holds(test, Version::parse(a)?.cmp(&Version::parse(b)?))?.into(),
            None => arithmetic(name, a.trim(), b.trim())?,
        },
        _ => return None,
    })
}

fn holds(test: &str, order: Ordering) -> Option<bool> {
    Some(match test {
        "equals" => order.is_eq(),
        "notequals" => order.is_ne(),
        "lessthan" => order.is_lt(),
        "lessthanorequals" => order.is_le(),
        "greaterthan" => order.is_gt(),
        "greaterthanorequals" => order.is_ge(),
        _ => return None,
    })
}

fn arithmetic(name: &str, a: &str, b: &str) -> Option<Value> {
    if let (Ok(a), Ok(b)) = (a.parse::<i64>(), b.parse::<i64>()) {
        return Some(Value::number(match name {
            "add" => a.wrapping_add(b),
            "subtract" => a.wrapping_sub(b),
            "multiply" => a.wrapping_mul(b),
            "divide" => a.checked_div(b)?,
            "modulo" => a.checked_rem(b)?,
            "bitwiseand" => a & b,
            "bitwiseor" => a | b,
            "bitwisexor" => a ^ b,
            "leftshift" => a.checked_shl(b.try_into().ok()?)?,
            "rightshift" => a.checked_shr(b.try_into().ok()?)?,
            _ => return None,
        }));
    }
    let (a, b) = (number(a)?, number(b)?);
    Some(Value::number(match name {
        "add" => a + b,
        "subtract" => a - b,
        "multiply" => a * b,
        "divide" => a / b,
        "modulo" => a % b,
        _ => return None,
    }))
}

/// A path's folder with its trailing slash, its file's name without the extension, and that
/// extension.
pub fn split_path(path: &str) -> (&str, &str, &str) {
    let (folder, file) = path.split_at(path.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
    let (stem, extension) = file.split_at(file.rfind('.').unwrap_or(file.len()));
    (folder, stem, extension)
}

fn path_function(name: &str, arguments: &[&str]) -> Option<Value> {
    let first = arguments.first().copied().unwrap_or_default();
    let (folder, stem, extension) = split_path(first);
    Some(match (name, arguments) {
        ("combine", _) => combine(arguments).into(),
        ("join", _) => join(arguments).into(),
        ("endsindirectoryseparator", [_]) => first.ends_with(['/', '\\']).into(),
        ("trimendingdirectoryseparator", [_]) => {
            first.strip_suffix(['/', '\\']).filter(|rest| !rest.is_empty()).unwrap_or(first).into()
        }
        ("directoryseparatorchar" | "altdirectoryseparatorchar", []) => "/".into(),
        ("getfilename", _) => first[folder.len()..].into(),
        ("getfilenamewithoutextension", _) => stem.into(),
        ("getextension", _) => extension.into(),
        ("hasextension", _) => (extension.len() > 1).into(),
        ("getdirectoryname", _) => {
            if folder.len() > 1 { &folder[..folder.len() - 1] } else { folder }.into()
        }
        ("changeextension", [_, new]) => {
            format!("{folder}{stem}.{}", new.trim_start_matches('.')).into()
        }
        ("ispathrooted" | "ispathfullyqualified", _) => is_rooted(first).into(),
        _ => return None,
    })
}

fn string_function(name: &str, arguments: &[&str]) -> Option<Value> {
    Some(match (name, arguments) {
        ("isnullorempty", _) => arguments.concat().is_empty().into(),
        ("isnullorwhitespace", _) => arguments.concat().trim().is_empty().into(),
        ("copy" | "new" | "concat" | "empty", _) => arguments.concat().into(),
        ("join", [separator, parts @ ..]) => parts.join(separator).into(),
        ("format", [format, values @ ..]) => {
            values.iter().enumerate().try_fold(Value::from(*format), |text, (at, value)| {
                methods::call(text, "replace", &[format!("{{{at}}}"), (*value).to_owned()])
            })?
        }
        ("equals", [text, rest @ ..]) => methods::call(
            (*text).into(),
            name,
            &rest.iter().map(|each| (*each).to_owned()).collect::<Vec<_>>(),
        )?,
        _ => return None,
    })
}

fn regex_function(name: &str, arguments: &[&str]) -> Option<Value> {
    let build = |pattern: &str, options: &[&str]| -> Option<Regex> {
        let has = |option: &str| options.iter().any(|given| given.contains(option));
        let mut builder = RegexBuilder::new(pattern);
        builder
            .case_insensitive(has("IgnoreCase"))
            .multi_line(has("Multiline"))
            .dot_matches_new_line(has("Singleline"));
        builder.build().ok()
    };
    Some(match (name, arguments) {
        ("escape", [text]) => regex_lite::escape(text).into(),
        ("ismatch", [text, pattern, options @ ..]) => {
            build(pattern, options)?.is_match(text).into()
        }
        ("split", [text, pattern, options @ ..]) => {
            Value::List(build(pattern, options)?.split(text).map(str::to_owned).collect())
        }
        ("match", [text, pattern, options @ ..]) => {
            let regex = build(pattern, options)?;
            let Some(captures) = regex.captures(text) else {
                return Some(Value::Match(Vec::new()));
            };
            let texts =
                captures.iter().map(|group| group.map_or("", |group| group.as_str()).to_owned());
            Value::Match(
                regex.capture_names().map(|name| name.map(str::to_owned)).zip(texts).collect(),
            )
        }
        ("replace", [text, pattern, replacement, options @ ..]) => {
            // .NET ends a group's number at the first letter; this engine would read on.
            let replacement = Regex::new(r"\$(\d+)").ok()?.replace_all(replacement, "$${$1}");
            let regex = build(pattern, options)?;
            let most = regex.find_iter(text).count() * replacement.len()
                + text.len() * replacement.matches('$').count();
            (most <= MAX_VALUE_BYTES)
                .then(|| regex.replace_all(text, &*replacement).into_owned())?
                .into()
        }
        _ => return None,
    })
}
