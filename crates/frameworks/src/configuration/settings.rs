//! Finds where the repository sets keys: in `appsettings*.json` and the files that code adds, and as `Section__Key` for an
//! environment. A value may be a secret, so none is kept.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use sharpsight_navigation::compilations_of;
use sharpsight_semantic::CompilationId;
use sharpsight_syntax::is_name_char;
use sharpsight_workspace::Snapshot;

use super::{KeyUse, KeyUseKind, Spelling};
use crate::links::unbound::{File, Sort, Unbound, file_name};
use crate::links::{Site, span_of};

/// The host reads these before an environment variable's key.
const PREFIXES: [&str; 2] = ["ASPNETCORE_", "DOTNET_"];
/// What C# spells when it sets keys in memory, as tests do.
const SETTERS: [&str; 2] = ["AddInMemoryCollection", "UseSetting"];

pub(super) fn find(snapshot: &Snapshot, unbound: &Unbound) -> Vec<KeyUse> {
    let mut found = Vec::new();
    let added = added_files(snapshot);
    for file in unbound.files(Sort::Settings) {
        let site = |offset, text: &str| unbound.site(file, offset, text.len()).without_its_line();
        let name = file_name(&file.path).to_ascii_lowercase();
        let stem = name.split('.').next().unwrap_or_default();
        let is_added =
            name.starts_with("appsettings") || added.iter().any(|it| it.eq_ignore_ascii_case(stem));
        if is_added && name.ends_with(".json") {
            found.extend(in_json(file, &site, project_around(snapshot, file)));
        } else {
            found.extend(paths_in(&file.text, "__", &site));
            if name.ends_with("settings.json") || name.ends_with(".config") {
                let is_quoted =
                    |used: &KeyUse| file.text[..used.site.start as usize].ends_with('"');
                found.extend(paths_in(&file.text, ":", &site).into_iter().filter(is_quoted));
            }
        }
    }
    for file in snapshot.files().iter().filter(|file| !file.is_generated && file.origin.is_none()) {
        let site = |offset, text: &str| {
            Site::in_source(snapshot, file, span_of(offset, text)).without_its_line()
        };
        let is_quoted = |used: &KeyUse| file.text[..used.site.start as usize].ends_with('"');
        found.extend(paths_in(&file.text, "__", &site).into_iter().filter(is_quoted));
        if SETTERS.iter().any(|setter| file.text.contains(setter)) {
            found.extend(paths_in(&file.text, ":", &site).into_iter().filter(is_quoted));
        }
    }
    found
}

/// The `mail` of each `AddJsonFile("config/mail.json")` and `AddJsonFile($"mail.{stage}.json")`.
fn added_files(snapshot: &Snapshot) -> Vec<&str> {
    fn stem(arguments: &str) -> Option<&str> {
        let path = arguments
            .split(';')
            .next()?
            .split('"')
            .skip(1)
            .step_by(2)
            .find(|it| it.ends_with(".json"))?;
        path.rsplit(['/', '\\']).next()?.split('.').next().filter(|stem| !stem.is_empty())
    }
    let calls = snapshot.files().iter().flat_map(|file| file.text.split("AddJsonFile(").skip(1));
    calls.filter_map(stem).collect()
}

/// A compilation of the innermost project whose folder has a file.
fn project_around(snapshot: &Snapshot, file: &File) -> Option<CompilationId> {
    let projects = snapshot.solution().projects.iter();
    let around = projects.filter(|it| file.path.starts_with(&it.folder));
    compilations_of(around.max_by_key(|it| it.folder.components().count())?).next()
}

type SiteAt<'a> = &'a dyn Fn(usize, &str) -> Site;

fn setting(path: &[(String, Spelling)], compilation: Option<CompilationId>) -> Option<KeyUse> {
    let (texts, spellings): (Vec<_>, Vec<_>) = path.iter().cloned().unzip();
    let site = spellings
        .iter()
        .rev()
        .find_map(|it| if let Spelling::Text(site) = it { Some(site.clone()) } else { None })?;
    Some(KeyUse {
        key: texts.join(":"),
        kind: KeyUseKind::Set,
        site,
        member: None,
        spellings,
        compilation,
        value: None,
    })
}

fn split(offset: usize, text: &str, separator: &str, site: SiteAt) -> Vec<(String, Spelling)> {
    let with_site = |segment: &str| {
        let at = offset + (segment.as_ptr().addr() - text.as_ptr().addr());
        (segment.to_owned(), Spelling::Text(site(at, segment)))
    };
    text.split(separator).map(with_site).collect()
}

/// One setting for each value that is no object or array.
fn in_json(file: &File, site: SiteAt, compilation: Option<CompilationId>) -> Vec<KeyUse> {
    let parsed = jsonc_parser::parse_to_ast(&file.text, &Default::default(), &Default::default());
    let Some(root) = parsed.ok().and_then(|parsed| parsed.value) else { return Vec::new() };
    let mut found = Vec::new();
    let mut open = vec![(&root, Vec::new())];
    while let Some((value, path)) = open.pop() {
        let below = |more: Vec<_>| [path.clone(), more].concat();
        match value {
            Value::Object(object) if !object.properties.is_empty() => {
                for property in &object.properties {
                    let written = &file.text[property.name.start()..property.name.end()];
                    let offset = property.name.start() + usize::from(written.starts_with('"'));
                    open.push((
                        &property.value,
                        below(split(offset, written.trim_matches('"'), ":", site)),
                    ));
                }
            }
            Value::Array(array) if !array.elements.is_empty() => {
                for (position, element) in array.elements.iter().enumerate() {
                    open.push((element, below(vec![(position.to_string(), Spelling::Unknown)])));
                }
            }
            _ => found.extend(setting(&path, compilation)),
        }
    }
    found
}

/// The words of a text that are several names with a separator between them, as `Mail__Host` is.
fn paths_in(text: &str, separator: &str, site: SiteAt) -> Vec<KeyUse> {
    let is_of_path = |c: char| is_name_char(c) || separator.contains(c);
    let mut found = Vec::new();
    let mut done = 0;
    for at in memchr::memmem::find_iter(text.as_bytes(), separator) {
        if at < done {
            continue;
        }
        let mut start = text[..at].trim_end_matches(is_of_path).len();
        done = text.len() - text[at..].trim_start_matches(is_of_path).len();
        start +=
            PREFIXES.iter().find(|it| text[start..done].starts_with(*it)).map_or(0, |it| it.len());
        let path = &text[start..done];
        if path.split(separator).all(|segment| segment.starts_with(char::is_alphanumeric)) {
            let Some(mut used) = setting(&split(start, path, separator, site), None) else {
                continue;
            };
            used.site = site(start, path);
            // `${Mail__Host}` and `secrets.Mail__Host` read what is set outside the repository.
            if text[..start].ends_with(['$', '{', '%', '.']) {
                used.spellings.fill(Spelling::Unknown);
            }
            found.push(used);
        }
    }
    found
}
