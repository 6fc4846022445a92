//! Which types and members were added, removed or changed.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{Entity, Location, name_of, owner_of, project_of};
use sharpsight_semantic::{BodyKind, Declaration, FileId, Symbol, TypeKind};
use sharpsight_syntax::{Kind, Node, Shape, Span, Tree};
use sharpsight_workspace::{Snapshot, SourceFile};

use super::FilePair;
use super::tokens::{Tokens, digest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Removed,
    /// Its attributes, modifiers, types, parameters or bases; perhaps its body too.
    Signature,
    Body,
}

impl ChangeKind {
    pub fn name(self) -> &'static str {
        ["added", "removed", "signature", "body"][self as usize]
    }
}

pub struct Change<'s> {
    pub kind: ChangeKind,
    /// As it is now, or as it was if it is removed.
    pub entity: Entity<'s>,
    pub location: Location<'s>,
    pub before: Option<Entity<'s>>,
    pub after: Option<Entity<'s>>,
    /// For a new parameter list: how many uses on unedited lines still bind to it.
    pub unedited_uses: usize,
    /// Whether it came or went with its type.
    pub(super) is_implied: bool,
}

pub struct FileChange<'s> {
    pub location: Location<'s>,
    pub what: &'static str,
}

pub(super) struct Comparison<'s> {
    pub changes: Vec<Change<'s>>,
    pub file_changes: Vec<FileChange<'s>>,
    pub reformatted: Vec<&'s str>,
}

/// A project's name and a documentation id.
type Key<'s> = (&'s str, String);

/// A symbol's declarations in the differing files, in all their frameworks.
struct Written<'s> {
    entity: Entity<'s>,
    location: Location<'s>,
    headers: BTreeSet<u64>,
    bodies: BTreeSet<u64>,
}

pub(super) fn compare<'s>(
    before: &'s Snapshot,
    after: &'s Snapshot,
    files: &[FilePair<'s>],
) -> Comparison<'s> {
    let mut old = declared_in(before, files.iter().filter_map(|pair| pair.before).collect());
    let new = declared_in(after, files.iter().filter_map(|pair| pair.after).collect());
    let (mut changes, mut added) = (Vec::new(), Vec::new());
    for (key, now) in new {
        match old.remove(&key) {
            Some(then) if then.headers != now.headers => {
                changes.push(changed(ChangeKind::Signature, &then, &now))
            }
            Some(then) if then.bodies != now.bodies => {
                changes.push(changed(ChangeKind::Body, &then, &now))
            }
            Some(_) => {}
            None => added.push((key, now)),
        }
    }
    // One overload gone and one come is a change of parameters.
    let mut families = BTreeMap::<_, [Vec<Written>; 2]>::new();
    for (side, (key, written)) in
        old.into_iter().map(|it| (0, it)).chain(added.into_iter().map(|it| (1, it)))
    {
        let stem = key
            .1
            .split(['(', '~'])
            .next()
            .and_then(|name| name.split("``").next())
            .map(str::to_owned);
        families.entry((key.0, stem)).or_default()[side].push(written);
    }
    for [gone, come] in families.values() {
        if let ([then], [now]) = (&gone[..], &come[..]) {
            changes.push(changed(ChangeKind::Signature, then, now));
            continue;
        }
        changes.extend(
            gone.iter()
                .map(|then| Change { after: None, ..changed(ChangeKind::Removed, then, then) }),
        );
        changes.extend(
            come.iter().map(|now| Change { before: None, ..changed(ChangeKind::Added, now, now) }),
        );
    }
    // A part of a partial type comes and goes without the type.
    changes.retain(|change| match change.kind {
        ChangeKind::Added => !is_type_in(before, change),
        ChangeKind::Removed => !is_type_in(after, change),
        _ => true,
    });
    mark_implied(&mut changes);
    changes.sort_by_key(|change| change.location.key());
    // A file that several projects compile.
    changes.dedup_by(|a, b| a.location.key() == b.location.key() && a.entity.id() == b.entity.id());

    let (mut file_changes, mut reformatted) = (Vec::new(), Vec::new());
    let has_changes: FxHashSet<_> = changes.iter().map(|change| change.location.file).collect();
    for (pair, then, now) in files.iter().filter_map(|pair| Some((pair, pair.before?, pair.after?)))
    {
        let [old, new] =
            [(before, then), (after, now)].map(|(snapshot, file)| Frame::of(snapshot, file));
        let location = Location::in_file(after, now.compilations[0], now, 0);
        let aspects = [
            (old.directives != new.directives, "using directives or assembly attributes"),
            (old.inactive != new.inactive, "code that #if excludes"),
            (
                old.code != new.code
                    && old.directives == new.directives
                    && !has_changes.contains(pair.path),
                "order or place of declarations",
            ),
        ];
        let differing: Vec<_> = aspects.into_iter().filter(|(differs, _)| *differs).collect();
        let is_cosmetic =
            differing.is_empty() && !has_changes.contains(pair.path) && now.origin.is_none();
        reformatted.extend(is_cosmetic.then_some(pair.path));
        file_changes.extend(differing.into_iter().map(|(_, what)| FileChange { location, what }));
    }
    Comparison { changes, file_changes, reformatted }
}

fn changed<'s>(kind: ChangeKind, then: &Written<'s>, now: &Written<'s>) -> Change<'s> {
    let (entity, location, before) = (now.entity, now.location, Some(then.entity));
    Change {
        kind,
        entity,
        location,
        before,
        after: Some(entity),
        unedited_uses: 0,
        is_implied: false,
    }
}

/// Whether the change is of a type that the same project has in the other snapshot.
fn is_type_in(other: &Snapshot, change: &Change) -> bool {
    let (entity, model) = (change.entity, other.model());
    let name = name_of(entity.model(), entity.symbol);
    let compilations =
        model.compilation_ids().filter(|&id| project_of(other, id).name == change.location.project);
    let mut namesakes = compilations.flat_map(|id| model.source_types(id, |own| own == name));
    entity.is_type() && namesakes.any(|id| model.doc_id(Symbol::Type(id)) == entity.id())
}

fn mark_implied(changes: &mut [Change]) {
    let is_whole = |change: &Change| matches!(change.kind, ChangeKind::Added | ChangeKind::Removed);
    let types = changes.iter().filter(|change| change.entity.is_type() && is_whole(change));
    let types: FxHashSet<_> =
        types.map(|change| (change.kind as u8, change.entity.symbol)).collect();
    for change in changes {
        let (model, symbol) = (change.entity.model(), change.entity.symbol);
        let mut around =
            owner_of(model, symbol).into_iter().flat_map(|id| model.nesting(id)).map(Symbol::Type);
        change.is_implied =
            around.any(|outer| outer != symbol && types.contains(&(change.kind as u8, outer)));
    }
}

/// A file in each of its projects, and in each framework that reads it differently.
fn versions<'s>(snapshot: &'s Snapshot, file: &'s SourceFile) -> impl Iterator<Item = FileId> + 's {
    let mut seen = FxHashSet::default();
    file.ids.iter().copied().filter(move |&id| {
        seen.insert((
            &project_of(snapshot, id.compilation).name,
            std::ptr::from_ref(snapshot.outline(id)).addr(),
        ))
    })
}

fn declared_in<'s>(
    snapshot: &'s Snapshot,
    files: Vec<&'s SourceFile>,
) -> BTreeMap<Key<'s>, Written<'s>> {
    let ids: Vec<_> = files.into_iter().flat_map(|file| versions(snapshot, file)).collect();
    let parts: Vec<_> =
        ids.into_par_iter().flat_map_iter(|file| parts_in(snapshot, file)).collect();
    let mut found = BTreeMap::new();
    for (entity, location, header, body) in parts {
        let key = (location.project, entity.id().unwrap_or_default());
        let (headers, bodies) = Default::default();
        let written = found.entry(key).or_insert(Written { entity, location, headers, bodies });
        written.headers.insert(header);
        written.bodies.insert(body);
    }
    found
}

/// Each declaration, with the digests of its header and of its code.
fn parts_in(snapshot: &Snapshot, file: FileId) -> Vec<(Entity<'_>, Location<'_>, u64, u64)> {
    let (model, tree) = (snapshot.model(), snapshot.outline(file));
    let tokens = Tokens::of(tree);
    let sites = snapshot.bodies(file).iter();
    let initializers = sites.clone().filter(|site| site.kind == BodyKind::Initializer);
    let initializers: FxHashMap<_, _> = initializers.map(|site| (site.place, site.span)).collect();
    let code_digest =
        |spans: &[Span]| digest(spans.iter().flat_map(|&span| tokens.texts(span, &[])));
    let part = |Declaration { symbol, place }: Declaration| {
        let node = tree.node(place.node);
        let (mut holes, mut code) = (Vec::new(), Vec::from_iter(initializers.get(&place).copied()));
        match node.shape() {
            Shape::TypeDecl { members, .. } => holes.extend(members.iter().map(Node::span)),
            Shape::Field { declarators, .. } => {
                holes.extend(
                    declarators
                        .iter()
                        .filter(|it| Some(it.id()) != place.declarator)
                        .map(Node::span),
                );
            }
            _ => code.extend(
                node.descendants_where(|inner| !is_code(inner))
                    .filter(|&it| is_code(it))
                    .map(Node::span),
            ),
        }
        holes.extend(&code);
        // What separates or ends members and bodies says nothing of the header.
        let is_enum =
            matches!(symbol, Symbol::Type(id) if model.type_def(id).kind == TypeKind::Enum);
        let separates = is_enum || place.declarator.is_some();
        let is_telling = |token: &&str| {
            !matches!(*token, ";" | "{" | "}" | "=") && (*token != "," || !separates)
        };
        let header = digest(tokens.texts(node.span(), &holes).into_iter().filter(is_telling));
        let location = Location::new(snapshot, file, place.name_span(tree).start);
        (Entity::new(snapshot, symbol), location, header, code_digest(&code))
    };
    let mut parts: Vec<_> = model.declarations(file).into_iter().map(part).collect();
    if let Some(program) =
        sites.filter(|site| site.kind == BodyKind::TopLevel).find_map(|site| site.owner)
    {
        let statements = tree
            .root()
            .children()
            .filter(|node| node.kind() == Kind::GlobalStatement)
            .map(Node::span);
        let statements: Vec<_> = statements.collect();
        let location =
            Location::new(snapshot, file, statements.first().map_or(0, |first| first.start));
        parts.retain(|(entity, at, ..)| entity.symbol != program || at.line > location.line);
        parts.push((Entity::new(snapshot, program), location, 0, code_digest(&statements)));
    }
    parts
}

fn is_code(node: Node) -> bool {
    matches!(node.kind(), Kind::Deferred | Kind::Block | Kind::Arrow | Kind::ConstructorInitializer)
}

/// What a file holds beside its declarations.
pub(super) struct Frame {
    /// In any order.
    pub directives: BTreeSet<u64>,
    /// What no framework compiles.
    inactive: u64,
    /// The declarations, in order.
    code: u64,
}

impl Frame {
    pub fn of(snapshot: &Snapshot, file: &SourceFile) -> Self {
        let trees: Vec<&Tree> = versions(snapshot, file).map(|id| snapshot.outline(id)).collect();
        let (mut directives, mut code) = (BTreeSet::new(), Vec::new());
        for tree in &trees {
            let (tokens, is_scope) = (Tokens::of(tree), |node: Node| {
                matches!(node.kind(), Kind::CompilationUnit | Kind::Namespace)
            });
            for node in tree.root().descendants_where(is_scope).filter(|&node| !is_scope(node)) {
                match node.kind() {
                    Kind::UsingDirective | Kind::ExternAlias | Kind::Attribute => {
                        directives.insert(digest(tokens.texts(node.span(), &[])));
                    }
                    _ => code.extend(tokens.texts(node.span(), &[])),
                }
            }
        }
        let is_inactive = |span: &&Span| {
            trees.iter().all(|tree| tree.inactive_spans().iter().any(|it| it.covers(**span)))
        };
        let inactive =
            trees.iter().take(1).flat_map(|tree| tree.inactive_spans()).filter(is_inactive);
        let inactive: String =
            inactive.flat_map(|span| file.text[span.range()].split_whitespace()).collect();
        Self { directives, inactive: digest([inactive.as_str()]), code: digest(code) }
    }
}
