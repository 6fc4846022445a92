//! Keeps the project files that list their sources in step with the files that a change creates,
//! moves and deletes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use roxmltree::{Document, Node};
use sharpsight_project::{Project, xml_nests_too_deeply};
use sharpsight_syntax::Span;
use sharpsight_vfs::path;
use sharpsight_workspace::Snapshot;

use super::{Fate, Original, SourceChange};
use crate::code::layout::{line_before, starts_line, with_own_lines};

/// How the items of a shared project, and some others, start.
const OWN_FOLDER: [&str; 3] =
    ["$(MSBuildThisFileDirectory)", "$(MSBuildProjectDirectory)\\", "$(MSBuildProjectDirectory)/"];

/// A file that is created, moved or deleted: where it was, and where it will be.
struct Passage {
    from: Option<PathBuf>,
    to: Option<PathBuf>,
}

/// A project file, or the `.projitems` of a shared project.
struct Listing {
    file: Arc<Original>,
    /// Whether an SDK finds the files in its folder, unless it says otherwise.
    has_sdk: bool,
}

/// A listing that the change edits itself is left to it.
pub(crate) fn update_listings(snapshot: &Snapshot, change: &mut SourceChange) {
    let created = change.created().map(|to| Passage { from: None, to: Some(to.to_owned()) });
    let others = change.fates().map(|(from, fate)| Passage {
        from: Some(from.to_owned()),
        to: if let Fate::MovesTo(to) = fate { Some(to.clone()) } else { None },
    });
    let passages: Vec<_> = created.chain(others).collect();
    if passages.is_empty() {
        return;
    }
    let listings = listings_of(snapshot);
    let folders: Vec<_> = listings.iter().map(Listing::folder).collect();
    for listing in &listings {
        if !change.touches(&listing.file.path)
            && let Some(xml) = parse(&listing.file.text)
        {
            Update { listing, xml: &xml, folders: &folders, passages: &passages }.apply(change);
        }
    }
}

/// Removes the `Using` items for a namespace from a project's file, and from the
/// `Directory.Build.props` files above it.
pub(crate) fn remove_using_items(
    snapshot: &Snapshot,
    change: &mut SourceChange,
    project: &Project,
    namespace: &str,
) {
    let shared = project.path.ancestors().skip(1).map(|it| it.join("Directory.Build.props"));
    for path in std::iter::once(project.path.clone()).chain(shared) {
        let Some(file) = Original::read(snapshot, &path) else { continue };
        let Some(xml) = parse(&file.text) else { continue };
        for item in items(&xml).filter(|item| item.has_tag_name("Using")) {
            if item.attribute("Include") == Some(namespace) {
                change.take_out(file.part(span(item.range())));
            }
        }
    }
}

fn parse(text: &str) -> Option<Document<'_>> {
    if xml_nests_too_deeply(text) { None } else { Document::parse(text).ok() }
}

fn span(range: std::ops::Range<usize>) -> Span {
    Span::new(range.start as u32, range.end as u32)
}

fn items<'x>(xml: &'x Document) -> impl Iterator<Item = Node<'x, 'x>> {
    let groups = xml.descendants().filter(|node| node.tag_name().name() == "ItemGroup");
    groups.flat_map(|group| group.children().filter(Node::is_element))
}

fn listings_of(snapshot: &Snapshot) -> Vec<Listing> {
    let solution = snapshot.solution();
    let (mut found, mut shared) = (Vec::new(), BTreeSet::new());
    for project in solution.projects.iter().filter(|it| path::has_extension(&it.path, "csproj")) {
        let Some(file) = Original::read(snapshot, &project.path) else { continue };
        let has_sdk =
            project.compilations.iter().any(|&id| !solution.compilation(id).sdks.is_empty());
        let listing = Listing { file, has_sdk };
        if listing.file.text.contains(".projitems")
            && let Some(xml) = parse(&listing.file.text)
        {
            let imports = xml.descendants().filter_map(|node| node.attribute("Project"));
            shared.extend(imports.filter_map(|written| resolve(listing.folder(), written)));
        }
        found.push(listing);
    }
    shared.retain(|file| path::has_extension(file, "projitems"));
    let shared = shared.iter().filter_map(|file| Original::read(snapshot, file));
    found.extend(shared.map(|file| Listing { file, has_sdk: false }));
    found
}

impl Listing {
    fn folder(&self) -> &Path {
        self.file.path.parent().unwrap_or(&self.file.path)
    }
}

/// What says that a path starts in the listing's folder, and the rest.
fn split_prefix(written: &str) -> (&str, &str) {
    let prefix = OWN_FOLDER.into_iter().find(|it| written.starts_with(it)).unwrap_or_default();
    written.split_at(prefix.len())
}

/// The one file that an item names. A wildcard or a property names none.
fn resolve(folder: &Path, written: &str) -> Option<PathBuf> {
    let (_, rest) = split_prefix(written.trim());
    let is_literal = !rest.is_empty() && !rest.contains(['*', '?', '$', '@']);
    let literal = rest.replace("&amp;", "&").replace("%3B", ";").replace("%25", "%");
    is_literal.then(|| path::join(folder, &literal))
}

/// A path as an item has it, in the manner of another item.
fn spell(folder: &Path, file: &Path, like: &str) -> String {
    let (prefix, rest) = split_prefix(like.trim());
    let relative = path::relative(folder, file);
    let relative = if rest.contains('/') { relative } else { relative.replace('/', "\\") };
    let escaped = relative.replace('%', "%25").replace(';', "%3B").replace('&', "&amp;");
    format!("{prefix}{escaped}")
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    path::same_name(&a.to_string_lossy(), &b.to_string_lossy())
}

/// The edits of one listing.
struct Update<'a> {
    listing: &'a Listing,
    xml: &'a Document<'a>,
    /// The folders of all listings.
    folders: &'a [&'a Path],
    passages: &'a [Passage],
}

impl Update<'_> {
    fn apply(&self, change: &mut SourceChange) {
        let mut listed = Vec::new();
        for item in items(self.xml) {
            listed.extend(self.follow(item, change));
        }
        let mut arrivals: Vec<_> = self.passages.iter().filter_map(|it| it.to.as_deref()).collect();
        arrivals.sort();
        for file in arrivals {
            if path::has_extension(file, "cs")
                && self.holds(file)
                && !listed.iter().any(|it| it == file)
                && !self.finds_by_itself(file)
            {
                self.add(file, change);
            }
        }
    }

    /// Whether a file lies in its folder, and in that of no project further in.
    fn holds(&self, file: &Path) -> bool {
        let around = self.folders.iter().filter(|folder| file.starts_with(folder));
        around.max_by_key(|folder| folder.as_os_str().len()) == Some(&self.listing.folder())
    }

    fn compiled(&self) -> impl Iterator<Item = (Node<'_, '_>, &str)> {
        let items = items(self.xml).filter(|item| item.tag_name().name() == "Compile");
        items.filter_map(|item| Some((item, item.attribute("Include")?)))
    }

    /// Whether the SDK's own wildcard, or one of the listing's, takes a file in.
    fn finds_by_itself(&self, file: &Path) -> bool {
        let is_switched_off = |node: Node| {
            matches!(node.tag_name().name(), "EnableDefaultCompileItems" | "EnableDefaultItems")
                && node.text().is_some_and(|it| it.trim().eq_ignore_ascii_case("false"))
        };
        let takes_in = |pattern: &str| {
            let Some((start, rest)) = split_prefix(pattern.trim()).1.split_once('*') else {
                return false;
            };
            let folder = path::join(self.listing.folder(), start);
            file.parent() == Some(&folder) || rest.starts_with('*') && file.starts_with(&folder)
        };
        self.listing.has_sdk && !self.xml.descendants().any(is_switched_off)
            || self.compiled().any(|(_, include)| include.split(';').any(takes_in))
    }

    fn passage_of(&self, file: &Path) -> Option<&Passage> {
        self.passages
            .iter()
            .find(|it| it.from.as_ref().is_some_and(|from| is_same_file(from, file)))
    }

    /// Edits an item whose files move or go, and gives the files that it compiles afterwards.
    fn follow(&self, item: Node, change: &mut SourceChange) -> Vec<PathBuf> {
        let (file, folder) = (&self.listing.file, self.listing.folder());
        let mut attributes = item.attributes();
        let Some(names) =
            attributes.find(|it| matches!(it.name(), "Include" | "Update" | "Remove"))
        else {
            return Vec::new();
        };
        let compiles = item.tag_name().name() == "Compile" && names.name() == "Include";
        let value = file.part(span(names.range_value()));
        let (mut kept, mut listed) = (Vec::new(), Vec::new());
        let pieces = if value.text().contains('&') {
            vec![value.text()]
        } else {
            value.text().split(';').collect()
        };
        for written in pieces {
            let Some(old) = resolve(folder, written) else {
                kept.push(written.to_owned());
                continue;
            };
            let new = match self.passage_of(&old) {
                None => old.clone(),
                Some(Passage { to: Some(new), .. }) if self.keeps(&old, new, compiles) => {
                    new.clone()
                }
                Some(_) => continue,
            };
            kept.push(if new == old { written.to_owned() } else { spell(folder, &new, written) });
            self.follow_parent(item, (&old, &new), change);
            listed.extend(compiles.then_some(new));
        }
        if kept.is_empty() {
            change.take_out(file.part(span(item.range())));
        } else if kept.join(";") != value.text() {
            change.replace(value, kept.join(";"));
        }
        listed
    }

    /// Whether an item stays when its file moves. It goes if the file passes to another project, or
    /// if a wildcard would compile the file a second time.
    fn keeps(&self, old: &Path, new: &Path, compiles: bool) -> bool {
        if self.holds(new) {
            return !compiles || self.holds(old) || !self.finds_by_itself(new);
        }
        !self.holds(old) || !self.folders.iter().any(|folder| new.starts_with(folder))
    }

    /// Keeps `DependentUpon` true, which is relative to the folder of the item's file.
    fn follow_parent(&self, item: Node, (old, new): (&Path, &Path), change: &mut SourceChange) {
        let file = &self.listing.file;
        let element = item.children().find(|it| it.tag_name().name() == "DependentUpon");
        let as_element = element.and_then(|it| Some((it.range(), it.first_child()?.range())));
        let attribute = item.attributes().find(|it| it.name() == "DependentUpon");
        let Some((whole, value)) =
            as_element.or(attribute.map(|it| (it.range(), it.range_value())))
        else {
            return;
        };
        let value = file.part(span(value));
        let (Some(old_folder), Some(new_folder)) = (old.parent(), new.parent()) else { return };
        let Some(parent) = resolve(old_folder, value.text()) else { return };
        match self.passage_of(&parent).map_or(Some(&parent), |it| it.to.as_ref()) {
            None => change.take_out(file.part(span(whole))),
            Some(moved) if *moved == parent && old_folder == new_folder => {}
            Some(moved) => change.replace(value.clone(), spell(new_folder, moved, value.text())),
        }
    }

    /// The item goes after the last that sorts before it, among those with no condition.
    fn add(&self, new: &Path, change: &mut SourceChange) {
        let (file, folder) = (&self.listing.file, self.listing.folder());
        let is_plain = |item: Node| item.ancestors().all(|it| !it.has_attribute("Condition"));
        let plain: Vec<_> = self.compiled().filter(|&(item, _)| is_plain(item)).collect();
        let usual = if path::has_extension(&file.path, "projitems") { OWN_FOLDER[0] } else { "" };
        let nested = plain.iter().find(|(_, include)| include.contains(['/', '\\']));
        let include = spell(folder, new, nested.or(plain.first()).map_or(usual, |it| it.1));
        let element = format!("<Compile Include=\"{include}\" />");
        let earlier =
            plain.iter().rfind(|(_, other)| other.to_lowercase() < include.to_lowercase());
        let Some((neighbour, _)) = earlier.or(plain.first()) else {
            let end = file.text.rfind("</").unwrap_or_default() as u32;
            return change.insert(
                file,
                end,
                format!("  <ItemGroup>\n    {element}\n  </ItemGroup>\n"),
            );
        };
        let own = span(neighbour.range());
        let lines = with_own_lines(&file.text, own);
        let at = if earlier.is_some() { lines.end } else { lines.start };
        if lines != own && starts_line(&file.text, own.start) {
            change.insert(file, at, format!("{}{element}\n", line_before(&file.text, own.start)));
        } else {
            change.insert(file, at, element);
        }
    }
}
