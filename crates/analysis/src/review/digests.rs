//! Reduces each declaration of some files to two hashes: one of its header and one of its code.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{Entity, Location, project_of};
use sharpsight_semantic::{BodyKind, Declaration, FileId, Place, Symbol, TypeKind};
use sharpsight_syntax::{Kind, Node, Shape, Span, Tree};
use sharpsight_workspace::{Snapshot, SourceFile};

use super::tokens::{Tokens, digest};

/// What tells a symbol in both snapshots.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key<'s> {
    pub project: &'s str,
    /// Its documentation id.
    pub id: String,
}

/// A symbol's declarations in the differing files, in all their frameworks.
pub(super) struct Digested<'s> {
    pub entity: Entity<'s>,
    pub location: Location<'s>,
    pub headers: BTreeSet<u64>,
    pub bodies: BTreeSet<u64>,
}

/// One declaration of a symbol.
struct Part<'s> {
    entity: Entity<'s>,
    location: Location<'s>,
    header: u64,
    body: u64,
}

pub(super) fn declared_in<'s>(
    snapshot: &'s Snapshot,
    files: impl Iterator<Item = &'s SourceFile>,
) -> BTreeMap<Key<'s>, Digested<'s>> {
    let ids: Vec<_> = files.flat_map(|file| versions(snapshot, file)).collect();
    let parts: Vec<_> =
        ids.into_par_iter().flat_map_iter(|file| Digester::new(snapshot, file).parts()).collect();
    let mut found = BTreeMap::new();
    for Part { entity, location, header, body } in parts {
        let key = Key { project: location.project, id: entity.id().unwrap_or_default() };
        let digested = found.entry(key).or_insert(Digested {
            entity,
            location,
            headers: BTreeSet::new(),
            bodies: BTreeSet::new(),
        });
        digested.headers.insert(header);
        digested.bodies.insert(body);
    }
    found
}

/// A file in each of its projects, and in each framework that reads it differently. Frameworks that
/// read it alike share one outline.
pub(super) fn versions<'s>(
    snapshot: &'s Snapshot,
    file: &'s SourceFile,
) -> impl Iterator<Item = FileId> + 's {
    let mut seen = FxHashSet::default();
    file.ids.iter().copied().filter(move |&id| {
        let outline = std::ptr::from_ref(snapshot.outline(id)).addr();
        seen.insert((&project_of(snapshot, id.compilation).name, outline))
    })
}

struct Digester<'s> {
    snapshot: &'s Snapshot,
    file: FileId,
    tree: &'s Tree,
    tokens: Tokens<'s>,
    initializers: FxHashMap<Place, Span>,
}

impl<'s> Digester<'s> {
    fn new(snapshot: &'s Snapshot, file: FileId) -> Self {
        let tree = snapshot.outline(file);
        let sites = snapshot.bodies(file).iter().filter(|site| site.kind == BodyKind::Initializer);
        let initializers = sites.map(|site| (site.place, site.span)).collect();
        Self { snapshot, file, tree, tokens: Tokens::of(tree), initializers }
    }

    fn parts(&self) -> Vec<Part<'s>> {
        let declarations = self.snapshot.model().declarations(self.file).into_iter();
        let mut parts: Vec<_> = declarations.map(|declaration| self.part(declaration)).collect();
        if let Some(program) = self.top_level_statements() {
            // This takes the place of the declaration that the statements imply.
            parts.retain(|part| {
                part.entity.symbol != program.entity.symbol
                    || part.location.line > program.location.line
            });
            parts.push(program);
        }
        parts
    }

    fn part(&self, Declaration { symbol, place }: Declaration) -> Part<'s> {
        let node = self.tree.node(place.node);
        let mut code = Vec::from_iter(self.initializers.get(&place).copied());
        // The header is all of the declaration but its code, and what declares other symbols.
        let mut holes = Vec::new();
        match node.shape() {
            Shape::TypeDecl { members, .. } => holes.extend(members.iter().map(Node::span)),
            Shape::Field { declarators, .. } => {
                let others = declarators.iter().filter(|it| Some(it.id()) != place.declarator);
                holes.extend(others.map(Node::span));
            }
            _ => {
                let outside_code = node.descendants_where(|inner| !is_code(inner));
                code.extend(outside_code.filter(|&inner| is_code(inner)).map(Node::span));
            }
        }
        holes.extend(&code);

        // What separates or ends members and bodies says nothing of the header.
        let model = self.snapshot.model();
        let is_enum =
            matches!(symbol, Symbol::Type(id) if model.type_def(id).kind == TypeKind::Enum);
        let commas_separate_members = is_enum || place.declarator.is_some();
        let mut header = self.tokens.texts(node.span(), &holes);
        header.retain(|&token| match token {
            ";" | "{" | "}" | "=" => false,
            "," => !commas_separate_members,
            _ => true,
        });
        Part {
            entity: Entity::new(self.snapshot, symbol),
            location: Location::new(self.snapshot, self.file, place.name_span(self.tree).start),
            header: digest(header),
            body: self.code_digest(&code),
        }
    }

    fn top_level_statements(&self) -> Option<Part<'s>> {
        let sites = self.snapshot.bodies(self.file).iter();
        let program =
            sites.filter(|site| site.kind == BodyKind::TopLevel).find_map(|it| it.owner)?;
        let statements =
            self.tree.root().children().filter(|it| it.kind() == Kind::GlobalStatement);
        let statements: Vec<_> = statements.map(Node::span).collect();
        let start = statements.first().map_or(0, |first| first.start);
        Some(Part {
            entity: Entity::new(self.snapshot, program),
            location: Location::new(self.snapshot, self.file, start),
            header: 0,
            body: self.code_digest(&statements),
        })
    }

    fn code_digest(&self, spans: &[Span]) -> u64 {
        digest(spans.iter().flat_map(|&span| self.tokens.texts(span, &[])))
    }
}

fn is_code(node: Node) -> bool {
    matches!(node.kind(), Kind::Deferred | Kind::Block | Kind::Arrow | Kind::ConstructorInitializer)
}
