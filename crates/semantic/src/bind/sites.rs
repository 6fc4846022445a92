//! The parts into which a file divides for binding. Together they hold every name in it.

use sharpsight_syntax::{Node, NodeId, Shape, Span, Tree};

use crate::declared::{Header, each};
use crate::{FileId, Model, Place, Symbol, TypeId, TypeKind};

/// Something that binds by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodySite {
    pub kind: BodyKind,
    /// The type or member that it belongs to.
    pub owner: Option<Symbol>,
    /// Covers all of its text, and may cover more.
    pub span: Span,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BodyKind {
    /// A namespace's name and usings; for the file itself, its usings and the assembly's
    /// attributes.
    Directives,
    /// A type's or member's attributes, types, constraints, default values and base arguments.
    Header,
    /// The body of a member, with a constructor's initializer; or that of this accessor.
    Code {
        accessor: Option<NodeId>,
    },
    /// The value of a field, property, constant or enum member.
    Initializer,
    TopLevel,
    /// The doc comment before the token at this offset.
    Doc {
        owner_at: u32,
    },
}

impl Model {
    /// All that there is to bind in a file, given its current tree.
    pub fn bodies(&self, file: FileId, tree: &Tree) -> Vec<BodySite> {
        let mut sites = self.file_sites(file, tree);
        let blocks =
            self.types_in(file).filter(|&(id, _)| self.type_def(id).kind == TypeKind::Extension);
        let declared = self
            .declarations(file)
            .into_iter()
            .map(|declaration| (declaration.symbol, declaration.place));
        let owners: Vec<_> =
            declared.chain(blocks.map(|(id, place)| (Symbol::Type(id), place))).collect();
        for &(owner, place) in &owners {
            let mut add =
                |kind, span| sites.push(BodySite { kind, owner: Some(owner), span, place });
            declaration_sites(tree, place, &mut add);
        }
        self.doc_sites(tree, &owners, &mut sites);
        sites
    }

    /// The innermost type that a site lies in.
    pub(crate) fn type_around(&self, site: &BodySite) -> Option<TypeId> {
        match site.owner? {
            Symbol::Member(id) => Some(self.member(id).owner),
            Symbol::Type(id) => Some(id),
            _ => None,
        }
    }

    fn file_sites(&self, file: FileId, tree: &Tree) -> Vec<BodySite> {
        let outline = self.file_outline(file);
        let mut sites = Vec::new();
        for (scope, node) in
            (0..).zip(&outline.scopes).filter_map(|(index, scope)| Some((index, scope.node?)))
        {
            let place = Place { file, node, declarator: None, scope };
            let node = tree.node(node);
            let (Shape::CompilationUnit { members, .. } | Shape::Namespace { members, .. }) =
                node.shape()
            else {
                continue;
            };
            let end = members.first().map_or(node.span().end, |first| first.span().start);
            sites.push(BodySite {
                kind: BodyKind::Directives,
                owner: None,
                span: Span::new(node.span().start, end),
                place,
            });
            if let Some(row) = outline.program.filter(|_| scope == 0) {
                let program = self.type_at(self.compilation(file.compilation).unit, row);
                sites.push(BodySite {
                    kind: BodyKind::TopLevel,
                    owner: Some(Symbol::Type(program)),
                    span: node.span(),
                    place,
                });
            }
        }
        sites
    }

    fn doc_sites(&self, tree: &Tree, owners: &[(Symbol, Place)], sites: &mut Vec<BodySite>) {
        let scopes: Vec<Place> = sites
            .iter()
            .filter(|site| site.kind == BodyKind::Directives)
            .map(|site| site.place)
            .collect();
        let mut by_start: Vec<(Span, Option<Symbol>, Place)> = owners
            .iter()
            .map(|&(owner, place)| (Some(owner), place))
            .chain(scopes.iter().map(|&place| (None, place)))
            .map(|(owner, place)| (tree.node(place.node).span(), owner, place))
            .collect();
        by_start.sort_by_key(|(span, owner, _)| (span.start, owner.is_some()));
        for reference in tree.doc_references() {
            let (owner_at, span) = (reference.owner_at, super::crefs::span_of(reference.target));
            let kind = BodyKind::Doc { owner_at };
            if let Some(last) = sites.last_mut().filter(|last| last.kind == kind) {
                last.span.end = span.end;
                continue;
            }
            let before = &by_start[..by_start.partition_point(|(span, ..)| span.start <= owner_at)];
            let innermost = before
                .iter()
                .rev()
                .find(|(span, ..)| span.contains(owner_at))
                .map(|&(_, owner, place)| (owner, place));
            if let Some((owner, place)) = innermost.or_else(|| Some((None, *scopes.first()?))) {
                sites.push(BodySite { kind, owner, span, place });
            }
        }
    }
}

fn declaration_sites(tree: &Tree, place: Place, add: &mut impl FnMut(BodyKind, Span)) {
    let node = tree.node(place.node);
    let header = Header::of(node);
    let until = |next: Option<Node<'_>>| {
        Span::new(node.span().start, next.map_or(node.span().end, |next| next.span().start))
    };
    // Fields that are declared together share one header.
    let shares_header = match node.shape() {
        Shape::Field { declarators, .. } => declarators.first().map(Node::id) != place.declarator,
        _ => false,
    };
    if !shares_header {
        add(BodyKind::Header, until(each(header.members).next().or(header.body)));
    }
    match tree.node(place.declarator.unwrap_or(place.node)).shape() {
        Shape::Constructor { .. } => add(
            BodyKind::Code { accessor: None },
            Span::new(header.name_span.start, node.span().end),
        ),
        Shape::Declarator { value, size, .. } => {
            if let Some(value) = value.or(size) {
                add(BodyKind::Initializer, value.span());
            }
        }
        Shape::EnumMember { value: Some(value), .. } => add(BodyKind::Initializer, value.span()),
        shape => {
            if let Some(body) = header.body {
                add(BodyKind::Code { accessor: None }, body.span());
            }
            if let Shape::Property { accessors, value, .. } = shape {
                for (accessor, body) in accessors
                    .iter()
                    .filter_map(|accessor| Some((accessor.id(), Header::of(accessor).body?)))
                {
                    add(BodyKind::Code { accessor: Some(accessor) }, body.span());
                }
                if let Some(value) = value {
                    add(BodyKind::Initializer, value.span());
                }
            }
        }
    }
}
