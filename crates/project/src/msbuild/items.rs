//! The passes for item definitions and items. Only the item types that are asked for, and those
//! that they mention, are evaluated: most globs in a project are about content that no compiler
//! sees.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_vfs::path;

use super::expand::Scope;
use super::functions::split_path;
use super::glob::{Found, Glob};
use super::text::{escape, name_length, split_list, split_outside, unescape};
use super::{Evaluation, condition, transforms};
use crate::xml::Element;

const MAX_ITEMS: usize = 400_000;
const OPERATION_ATTRIBUTES: [&str; 11] = [
    "Include",
    "Exclude",
    "Remove",
    "Update",
    "Condition",
    "Label",
    "KeepDuplicates",
    "KeepMetadata",
    "RemoveMetadata",
    "MatchOnMetadata",
    "MatchOnMetadataOptions",
];

#[derive(Clone, Debug)]
pub struct Item {
    /// What the project included, unescaped.
    pub identity: String,
    /// The project's folder.
    directory: Arc<Path>,
    /// The identity as a path from there, with `/`. Most items are no files, and never need it.
    full_path: OnceCell<String>,
    /// A hash of `full_path` in lower case. Items are matched by it, so that hundreds of updates to
    /// thousands of items stay cheap.
    key: OnceCell<u128>,
    recursive_directory: String,
    /// The file whose element included it, with `/`.
    defined_in: Option<Arc<str>>,
    /// Whether a wildcard found it and no link leads to it, so that the file exists just where its
    /// path says.
    pub is_plain_file: bool,
    /// Escaped values.
    metadata: Vec<(String, String)>,
}

impl Item {
    pub(super) fn new(scope: &Scope, identity: impl Into<String>) -> Item {
        Item {
            identity: identity.into(),
            directory: scope.evaluation.directory.clone(),
            full_path: OnceCell::new(),
            key: OnceCell::new(),
            recursive_directory: String::new(),
            defined_in: None,
            is_plain_file: false,
            metadata: Vec::new(),
        }
    }

    fn found(
        scope: &Scope,
        Found { identity, full_path, recursive_directory, is_linked }: Found,
    ) -> Item {
        Item {
            full_path: full_path.into(),
            recursive_directory,
            is_plain_file: !is_linked,
            ..Item::new(scope, identity)
        }
    }

    /// An item with this one's metadata.
    pub(super) fn renamed(&self, scope: &Scope, identity: &str) -> Item {
        Item {
            metadata: self.metadata.clone(),
            recursive_directory: self.recursive_directory.clone(),
            defined_in: self.defined_in.clone(),
            ..Item::new(scope, identity)
        }
    }

    fn full_path(&self) -> &str {
        self.full_path
            .get_or_init(|| path::to_slashes(&path::join(&self.directory, self.identity.trim())))
    }

    fn key(&self) -> u128 {
        *self
            .key
            .get_or_init(|| xxhash_rust::xxh3::xxh3_128(self.full_path().to_lowercase().as_bytes()))
    }

    pub fn path(&self) -> PathBuf {
        if cfg!(windows) {
            path::normalize(Path::new(self.full_path()))
        } else {
            PathBuf::from(self.full_path())
        }
    }

    /// The metadata's value, unescaped and trimmed.
    pub fn get(&self, name: &str) -> String {
        unescape(self.raw(name).trim()).into_owned()
    }

    pub fn is(&self, name: &str, value: &str) -> bool {
        self.get(name).eq_ignore_ascii_case(value)
    }

    /// A reference's extern aliases. None means `global` alone.
    pub fn aliases(&self) -> Vec<String> {
        split_aliases(&self.get("Aliases"))
    }

    /// The escaped value of custom or well-known metadata.
    pub(super) fn raw(&self, name: &str) -> String {
        if let Some((_, value)) =
            self.metadata.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))
        {
            return value.clone();
        }
        let (folder, stem, extension) = split_path(&self.identity);
        let defined_in = self.defined_in.as_deref().unwrap_or_default();
        let value = match name.to_ascii_lowercase().as_str() {
            "identity" => &self.identity,
            "fullpath" => self.full_path(),
            "filename" => stem,
            "extension" => extension,
            "relativedir" => folder,
            part @ ("rootdir" | "directory") => {
                // For `C:/code/App/A.cs`, these are `C:/` and `code/App/`.
                let (full_folder, ..) = split_path(self.full_path());
                let root_length = full_folder.find('/').map_or(0, |slash| slash + 1);
                let (root, directory) = full_folder.split_at(root_length);
                if part == "rootdir" { root } else { directory }
            }
            "recursivedir" => &self.recursive_directory,
            "definingprojectfullpath" => defined_in,
            "definingprojectdirectory" => split_path(defined_in).0,
            "definingprojectname" => split_path(defined_in).1,
            "definingprojectextension" => split_path(defined_in).2,
            _ => "",
        };
        escape(value).into_owned()
    }

    pub(super) fn set(&mut self, name: &str, value: String) {
        self.metadata.retain(|(own, _)| !own.eq_ignore_ascii_case(name));
        self.metadata.push((name.to_owned(), value));
    }
}

pub fn split_aliases(written: &str) -> Vec<String> {
    let aliases: Vec<_> = written
        .split([',', ';'])
        .map(str::trim)
        .filter(|alias| !alias.is_empty())
        .map(str::to_owned)
        .collect();
    if aliases == ["global"] { Vec::new() } else { aliases }
}

/// Item lists, by lower-case type.
#[derive(Debug, Default)]
pub struct Items(FxHashMap<String, Vec<Item>>);

impl Items {
    pub fn of(&self, item_type: &str) -> &[Item] {
        self.0.get(&item_type.to_ascii_lowercase()).map_or(&[], Vec::as_slice)
    }

    pub(super) fn list_mut(&mut self, item_type: &str) -> &mut Vec<Item> {
        self.0.entry(item_type.to_owned()).or_default()
    }

    pub(super) fn replace(&mut self, item_type: &str, list: Vec<Item>) -> Vec<Item> {
        std::mem::replace(self.list_mut(item_type), list)
    }
}

impl Evaluation<'_> {
    pub fn items(&self, wanted: &[&str]) -> Items {
        self.item_pass(wanted).items
    }

    /// Whether any item or definition of a type has some metadata written on it, whatever its
    /// condition. This evaluates nothing, and so is cheap.
    pub fn may_set_metadata(&self, item_type: &str, name: &str) -> bool {
        let groups = self.deferred.iter().map(|deferred| deferred.element());
        groups.flat_map(|group| group.children_named(item_type)).any(|element| {
            !element.attribute(name).is_empty() || element.children_named(name).next().is_some()
        })
    }

    pub(super) fn item_pass(&self, wanted: &[&str]) -> Pass {
        let needed = self.needed_types(wanted);
        let is_needed =
            |element: &&Element| needed.iter().any(|name| name.eq_ignore_ascii_case(&element.name));
        let mut pass = Pass::default();
        // All definitions come before all items, wherever they are written.
        for kind in ["ItemDefinitionGroup", "ItemGroup"] {
            for deferred in &self.deferred {
                let group = deferred.element();
                if group.name != kind {
                    continue;
                }
                let scope = Scope::new(self, &deferred.file);
                let mut elements = group.children.iter().filter(is_needed).peekable();
                if elements.peek().is_none() || !pass.applies(&scope, group, None) {
                    continue;
                }
                for element in elements {
                    if kind == "ItemGroup" {
                        pass.operate(&scope, element);
                    } else {
                        pass.define(&scope, element);
                    }
                }
            }
        }
        pass
    }

    /// The folders in which wildcards start to look for items of a type, whatever their conditions.
    pub fn wildcard_bases(&self, item_type: &str) -> Vec<PathBuf> {
        let mut bases = Vec::new();
        for deferred in &self.deferred {
            for element in deferred.element().children_named(item_type) {
                let scope = Scope::new(self, &deferred.file).quiet_if(true);
                let patterns = scope.expand(element.attribute("Include"));
                let globs =
                    split_list(&patterns).filter_map(|it| Glob::parse(self.directory(), it));
                bases.extend(globs.map(|glob| glob.base()));
            }
        }
        bases
    }

    /// Those of packages' sources that no `<Compile Remove="..." />` takes away. A restore makes
    /// them items before all others.
    pub fn without_removed_sources(&self, sources: Vec<PathBuf>) -> Vec<PathBuf> {
        if sources.is_empty() {
            return sources;
        }
        let (mut pass, scope) = (Pass::default(), Scope::new(self, &self.project));
        let items = sources.iter().map(|file| Item::new(&scope, path::to_slashes(file)));
        pass.items.replace("compile", items.collect());
        for deferred in &self.deferred {
            let (group, scope) = (deferred.element(), Scope::new(self, &deferred.file));
            for element in group.children_named("Compile") {
                if !element.attribute("Remove").is_empty() && pass.applies(&scope, group, None) {
                    pass.operate(&scope, element);
                }
            }
        }
        pass.items.of("Compile").iter().map(Item::path).collect()
    }

    /// The wanted item types, and those that they are made from: `<Compile Include="@(Shared)" />`
    /// makes `Shared` needed for `Compile`.
    fn needed_types(&self, wanted: &[&str]) -> Vec<String> {
        let mut needed: Vec<String> = wanted.iter().map(|name| name.to_ascii_lowercase()).collect();
        let mut next = 0;
        while let Some(item_type) = needed.get(next).cloned() {
            next += 1;
            for deferred in &self.deferred {
                let group = deferred.element();
                for element in group.children_named(&item_type) {
                    let attributes =
                        group.attributes.iter().chain(&element.attributes).map(|(_, value)| value);
                    for text in attributes.chain(element.children.iter().map(|child| &child.text)) {
                        self.mentioned_types(text, &mut needed);
                    }
                }
            }
        }
        needed
    }

    /// A property can hold an item list, so the properties that `text` names are searched too.
    fn mentioned_types<'t>(&'t self, text: &'t str, types: &mut Vec<String>) {
        let name = |after: &str| after[..name_length(after)].to_ascii_lowercase();
        let after = |text: &'t str, sign: char| {
            text.split(sign).skip(1).filter_map(|rest| rest.strip_prefix('('))
        };
        let values = after(text, '$').map(|rest| self.raw(&name(rest)));
        for mentioned in values
            .chain([text])
            .flat_map(|text| after(text, '@'))
            .map(|rest| name(rest.trim_start()))
        {
            if !types.contains(&mentioned) {
                types.push(mentioned);
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Pass {
    pub items: Items,
    /// Each type's default metadata, on an item with no identity.
    definitions: FxHashMap<String, Item>,
}

impl Pass {
    pub fn expand(&self, scope: &Scope, text: &str, item: Option<&Item>) -> String {
        if !text.contains('(') {
            return text.to_owned();
        }
        let text = match item {
            Some(item) => scope.expand(&transforms::expand_metadata(scope, text, item)),
            None => scope.expand(text),
        };
        transforms::expand_lists(scope, &self.items, text)
    }

    pub fn applies(&self, scope: &Scope, element: &Element, item: Option<&Item>) -> bool {
        let expand = |text: &str| self.expand(scope, text, item);
        condition::holds(
            scope,
            element.attribute("Condition"),
            scope.evaluation.directory(),
            &expand,
        )
    }

    fn define(&mut self, scope: &Scope, element: &Element) {
        let item_type = element.name.to_ascii_lowercase();
        let mut defaults =
            self.definitions.remove(&item_type).unwrap_or_else(|| Item::new(scope, ""));
        if self.applies(scope, element, Some(&defaults)) {
            self.assign_metadata(scope, element, &mut defaults);
        }
        self.definitions.insert(item_type, defaults);
    }

    fn assign_metadata(&self, scope: &Scope, element: &Element, item: &mut Item) {
        for (name, value) in element
            .attributes
            .iter()
            .filter(|(name, _)| !OPERATION_ATTRIBUTES.contains(&name.as_str()))
        {
            item.set(name, self.expand(scope, value, Some(item)));
        }
        for child in &element.children {
            if self.applies(scope, child, Some(item)) {
                item.set(&child.name, self.expand(scope, &child.text, Some(item)));
            }
        }
    }

    fn operate(&mut self, scope: &Scope, element: &Element) {
        if !self.applies(scope, element, None) {
            return;
        }
        let item_type = element.name.to_ascii_lowercase();
        if !element.attribute("Include").is_empty() {
            let added = self.include(scope, element, &item_type);
            self.items.list_mut(&item_type).extend(added);
        } else if !element.attribute("Remove").is_empty() {
            self.remove(scope, element, &item_type);
        } else {
            let updated = self.matcher(scope, element.attribute("Update"));
            self.update(scope, element, &item_type, |item| updated.matches(item));
        }
    }

    pub fn remove(&mut self, scope: &Scope, element: &Element, item_type: &str) {
        if !element.attribute("MatchOnMetadata").is_empty() {
            return self.remove_by_metadata(scope, element, item_type);
        }
        let removed = self.matcher(scope, element.attribute("Remove"));
        self.items.list_mut(item_type).retain(|item| !removed.matches(item));
    }

    /// Removes the items that agree with one of the `Remove` list in all the metadata that
    /// `MatchOnMetadata` names.
    fn remove_by_metadata(&mut self, scope: &Scope, element: &Element, item_type: &str) {
        let names = self.expand(scope, element.attribute("MatchOnMetadata"), None);
        let options =
            scope.expand(element.attribute("MatchOnMetadataOptions")).trim().to_ascii_lowercase();
        let comparable = |value: String| match options.as_str() {
            "caseinsensitive" => value.to_lowercase(),
            "pathlike" => path::to_slashes(&scope.full_path(&value)).to_lowercase(),
            _ => value,
        };
        let key = |item: &Item| {
            split_list(&names).map(|name| comparable(item.get(name))).collect::<Vec<_>>()
        };
        let mut removed = FxHashSet::default();
        for part in self.parts(scope, element.attribute("Remove")) {
            if let Part::Items(items) = part {
                removed.extend(items.iter().map(key));
            }
        }
        self.items.list_mut(item_type).retain(|item| !removed.contains(&key(item)));
    }

    pub fn update(
        &mut self,
        scope: &Scope,
        element: &Element,
        item_type: &str,
        is_from_author: impl Fn(&Item) -> bool,
    ) {
        let matching =
            self.items.of(item_type).iter().enumerate().filter(|(_, item)| is_from_author(item));
        let mut changed: Vec<_> = matching.map(|(index, item)| (index, item.clone())).collect();
        for (_, item) in &mut changed {
            self.assign_metadata(scope, element, item);
        }
        let list = self.items.list_mut(item_type);
        for (index, item) in changed {
            list[index] = item;
        }
    }

    pub fn include(&self, scope: &Scope, element: &Element, item_type: &str) -> Vec<Item> {
        let excluded = self.matcher(scope, element.attribute("Exclude"));
        let (mut added, room) =
            (Vec::new(), MAX_ITEMS.saturating_sub(self.items.of(item_type).len()));
        for part in self.parts(scope, element.attribute("Include")) {
            match part {
                Part::Items(items) => {
                    added.extend(items.into_iter().filter(|item| !excluded.matches(item)))
                }
                Part::Glob(glob) if glob.scans_a_drive() => {
                    let message = format!(
                        "\"{}\" would search a whole drive, and is ignored",
                        element.attribute("Include")
                    );
                    scope.warn("limit_exceeded", &message);
                }
                Part::Glob(glob) => {
                    let found =
                        glob.find(scope.evaluation.context.vfs, &excluded.globs).into_iter();
                    added.extend(
                        found
                            .map(|found| Item::found(scope, found))
                            .filter(|item| !excluded.names(item)),
                    );
                }
            }
            if added.len() > room {
                scope.warn(
                    "limit_exceeded",
                    &format!("there are more than {MAX_ITEMS} {} items", element.name),
                );
                return Vec::new();
            }
        }
        let defaults =
            self.definitions.get(item_type).map_or(&[][..], |definition| &definition.metadata);
        let defined_in: Arc<str> = path::to_slashes(&scope.file.path).into();
        for item in &mut added {
            item.defined_in = Some(defined_in.clone());
            let own = std::mem::replace(&mut item.metadata, defaults.to_vec());
            for (name, value) in own {
                item.set(&name, value);
            }
            self.assign_metadata(scope, element, item);
        }
        added
    }

    /// The parts of an `Include`, `Exclude`, `Remove` or `Update`.
    fn parts<'a>(
        &'a self,
        scope: &'a Scope,
        written: &str,
    ) -> impl Iterator<Item = Part> + use<'a> {
        let expanded = scope.expand(written);
        let texts: Vec<_> = split_outside(&expanded, b';', &[])
            .into_iter()
            .filter(|part| !part.is_empty())
            .map(str::to_owned)
            .collect();
        texts.into_iter().map(move |text| {
            let list = transforms::item_list(scope, &self.items, &text).map(Part::Items);
            let glob = || Glob::parse(scope.evaluation.directory(), &text).map(Part::Glob);
            list.or_else(glob)
                .unwrap_or_else(|| Part::Items(vec![Item::new(scope, unescape(&text))]))
        })
    }

    fn matcher(&self, scope: &Scope, written: &str) -> Matcher {
        let mut matcher = Matcher::default();
        if written.is_empty() {
            return matcher;
        }
        for part in self.parts(scope, written) {
            match part {
                Part::Items(items) => matcher.paths.extend(items.iter().map(Item::key)),
                Part::Glob(glob) => matcher.globs.push(glob),
            }
        }
        matcher
    }
}

enum Part {
    Items(Vec<Item>),
    Glob(Glob),
}

#[derive(Default)]
struct Matcher {
    /// The keys of items.
    paths: FxHashSet<u128>,
    globs: Vec<Glob>,
}

impl Matcher {
    fn matches(&self, item: &Item) -> bool {
        self.names(item) || self.globs.iter().any(|glob| glob.matches(item.full_path()))
    }

    fn names(&self, item: &Item) -> bool {
        !self.paths.is_empty() && self.paths.contains(&item.key())
    }
}
