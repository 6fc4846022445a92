//! A file's contract: its declarations as written, without bodies. It needs the file's syntax
//! alone.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use sharpsight_syntax::{
    Kind, LineColumn, List, Modifiers, Node, ParseOptions, Shape, Span, Tree, TypeDeclKind,
};
use sharpsight_workspace::Snapshot;

use crate::select::find_file;

pub struct Declared {
    pub kind: &'static str,
    pub name: String,
    /// On one line, without attributes, comments, body or initializer. A constant keeps its value.
    pub signature: String,
    pub attributes: Vec<String>,
    /// How many types it lies in.
    pub depth: usize,
    /// The doc comment is part of it.
    pub start_line: u32,
    pub end_line: u32,
    /// Where its name is.
    pub position: LineColumn,
    /// True of top-level types, and of what they make public, protected or reachable through an
    /// interface.
    pub is_exposed: bool,
    pub header: Header,
}

/// The parts of a declaration's header, as written.
#[derive(Default)]
pub struct Header {
    /// Given or implied.
    pub access: &'static str,
    modifiers: Modifiers,
    /// Where it starts, after its doc comment.
    pub line: u32,
    /// What it holds or returns.
    pub ty: Option<String>,
    /// The interface that it implements explicitly.
    pub interface: Option<String>,
    /// Each one's type and name; none if it has no list.
    pub parameters: Option<Vec<(String, String)>>,
    pub bases: Vec<String>,
    pub constraints: Vec<String>,
    /// `get; private set;`
    pub accessors: Option<String>,
}

impl Header {
    pub fn is_partial(&self) -> bool {
        self.modifiers.contains(Modifiers::PARTIAL)
    }

    pub fn is_required(&self) -> bool {
        self.modifiers.contains(Modifiers::REQUIRED)
    }

    pub fn is_static(&self) -> bool {
        self.modifiers.contains(Modifiers::STATIC)
    }
}

pub struct Contract {
    pub line_count: u32,
    pub usings: Vec<String>,
    /// In source order.
    pub declarations: Vec<Declared>,
    /// The first and last lines of the code outside bodies that `#if` excludes.
    pub inactive_lines: Vec<(u32, u32)>,
    /// The line and message of each error outside bodies.
    pub syntax_errors: Vec<(u32, String)>,
    /// Whether a project's symbols could change it.
    pub is_conditional: bool,
}

impl Contract {
    /// With no symbol defined for `#if`.
    pub fn of_text(text: Arc<str>) -> Self {
        Self::of(&sharpsight_syntax::outline(text, &ParseOptions::default()))
    }

    /// As the compilation that leaves out the least of it sees the file, if the solution has it.
    pub fn in_solution(snapshot: &Snapshot, file: &str) -> Option<Self> {
        let trees = find_file(snapshot, file).ok()?.ids.iter().map(|&id| snapshot.outline(id));
        trees
            .min_by_key(|tree| tree.inactive_spans().iter().map(|span| span.len()).sum::<u32>())
            .map(Self::of)
    }

    fn of(tree: &Tree) -> Self {
        let of_kind = |kind| tree.root().descendants().filter(move |node| node.kind() == kind);
        let mut reader = Reader {
            tree,
            tokens: tree.token_spans(),
            attribute_starts: of_kind(Kind::Attribute).map(|node| node.span().start).collect(),
            found: Vec::new(),
        };
        if let Shape::CompilationUnit { members, .. } = tree.root().shape() {
            reader.read(
                members,
                Container { depth: 0, is_exposed: true, is_public_by_default: true },
            );
        }
        let lines = tree.line_index();
        let bodies: Vec<_> = of_kind(Kind::Deferred).map(Node::span).collect();
        let is_outside_bodies = |span: &&Span| !bodies.iter().any(|body| body.covers(**span));
        let inactive =
            tree.inactive_spans().iter().filter(|span| !span.is_empty()).filter(is_outside_bodies);
        Self {
            line_count: crate::excerpt::line_count(tree.text(), lines),
            usings: of_kind(Kind::UsingDirective)
                .map(|node| reader.spell(node.span(), &[";"]))
                .collect(),
            declarations: reader.found,
            inactive_lines: inactive
                .map(|span| (lines.line(span.start), lines.line(span.end - 1)))
                .collect(),
            syntax_errors: tree
                .errors()
                .iter()
                .map(|at| (lines.line(at.span.start), at.message.clone()))
                .collect(),
            is_conditional: !tree.consulted_symbols().is_empty(),
        }
    }
}

#[derive(Clone, Copy)]
struct Container {
    depth: usize,
    is_exposed: bool,
    is_public_by_default: bool,
}

impl Container {
    fn access(self, modifiers: Modifiers) -> &'static str {
        let words = [
            (Modifiers::PRIVATE | Modifiers::PROTECTED, "private protected"),
            (Modifiers::PROTECTED | Modifiers::INTERNAL, "protected internal"),
            (Modifiers::PUBLIC, "public"),
            (Modifiers::PROTECTED, "protected"),
            (Modifiers::INTERNAL, "internal"),
            (Modifiers::PRIVATE, "private"),
        ];
        let implied = match self {
            Self { depth: 0, .. } => "internal",
            Self { is_public_by_default: true, .. } => "public",
            _ => "private",
        };
        words
            .into_iter()
            .find(|&(flags, _)| modifiers.contains(flags))
            .map_or(implied, |(_, word)| word)
    }

    fn exposes(self, modifiers: Modifiers) -> bool {
        let is_open = modifiers.intersects(Modifiers::PUBLIC | Modifiers::PROTECTED)
            && !modifiers.contains(Modifiers::PRIVATE);
        let is_unmarked = !modifiers.intersects(Modifiers::PRIVATE | Modifiers::INTERNAL);
        self.depth == 0 || self.is_exposed && (is_open || is_unmarked && self.is_public_by_default)
    }
}

struct Reader<'t> {
    tree: &'t Tree,
    tokens: Vec<Span>,
    attribute_starts: FxHashSet<u32>,
    found: Vec<Declared>,
}

const BODY_STARTS: &[&str] = &["{", ";", "=>"];

impl Reader<'_> {
    fn read(&mut self, members: List, container: Container) {
        for node in members {
            match node.shape() {
                Shape::Namespace { name, members, .. } => {
                    let name = self.spell(name.span(), &[]);
                    self.add(
                        node,
                        container,
                        "namespace",
                        &name,
                        format!("namespace {name}"),
                        Modifiers::PUBLIC,
                    );
                    self.read(members, container);
                }
                Shape::GlobalStatement { .. } => {
                    match self.found.last_mut().filter(|last| last.kind == "statements") {
                        Some(last) => last.end_line = self.tree.line_index().line(node.span().end),
                        None => {
                            let signature = "top-level statements".to_owned();
                            self.add(
                                node,
                                container,
                                "statements",
                                "Program",
                                signature,
                                Modifiers::PUBLIC,
                            );
                        }
                    }
                }
                Shape::TypeDecl { modifiers, kind, name, members, .. } => {
                    let signature = self.spell(node.span(), BODY_STARTS);
                    self.add(node, container, type_kind(kind), name.text(), signature, modifiers);
                    let is_public_by_default =
                        matches!(kind, TypeDeclKind::Interface | TypeDeclKind::Enum);
                    let is_exposed = container.exposes(modifiers);
                    self.read(
                        members,
                        Container { depth: container.depth + 1, is_exposed, is_public_by_default },
                    );
                }
                Shape::Extension { members, .. } => {
                    let signature = self.spell(node.span(), BODY_STARTS);
                    self.add(
                        node,
                        container,
                        "extension",
                        "extension",
                        signature,
                        Modifiers::PUBLIC,
                    );
                    self.read(members, Container { depth: container.depth + 1, ..container });
                }
                Shape::Field { modifiers, is_event, ty, declarators, .. } => {
                    let start = self.spell(Span::new(node.span().start, ty.span().end), &[]);
                    let stops: &[&str] =
                        if modifiers.contains(Modifiers::CONST) { &[] } else { &["="] };
                    for declarator in declarators {
                        let Shape::Declarator { name, .. } = declarator.shape() else { continue };
                        let signature = format!("{start} {}", self.spell(declarator.span(), stops));
                        let kind = if is_event { "event" } else { "field" };
                        self.add(node, container, kind, name.text(), signature, modifiers);
                    }
                }
                _ => self.read_member(node, container),
            }
        }
    }

    fn read_member(&mut self, node: Node, container: Container) {
        let header = || self.spell(node.span(), BODY_STARTS);
        // An explicit implementation is as reachable as its interface.
        let access =
            |modifiers, interface: Option<Node>| interface.map_or(modifiers, |_| Modifiers::PUBLIC);
        let (kind, name, signature, modifiers) = match node.shape() {
            Shape::EnumMember { name, .. } => {
                ("field", name.text(), self.spell(node.span(), &[]), Modifiers::PUBLIC)
            }
            Shape::Delegate { modifiers, name, .. } => {
                ("delegate", name.text(), header(), modifiers)
            }
            Shape::Method { modifiers, interface, name, .. } => {
                ("method", name.text(), header(), access(modifiers, interface))
            }
            Shape::Constructor { modifiers, name, .. } => (
                "constructor",
                name.text(),
                self.spell(node.span(), &["{", ";", "=>", ":"]),
                modifiers,
            ),
            Shape::Destructor { modifiers, .. } => ("method", "Finalize", header(), modifiers),
            Shape::Operator { modifiers, interface, .. }
            | Shape::Conversion { modifiers, interface, .. } => {
                ("operator", "operator", header(), access(modifiers, interface))
            }
            Shape::Property {
                modifiers,
                is_event,
                interface,
                name,
                params,
                accessors,
                body,
                ..
            } => {
                let accessors = self.accessors(accessors, body);
                let kind = match params {
                    _ if is_event => "event",
                    Some(_) => "indexer",
                    None => "property",
                };
                (
                    kind,
                    name.text(),
                    format!("{} {{ {accessors} }}", header()),
                    access(modifiers, interface),
                )
            }
            _ => return,
        };
        self.add(node, container, kind, name, signature, modifiers);
    }

    fn add(
        &mut self,
        node: Node,
        container: Container,
        kind: &'static str,
        name: &str,
        signature: String,
        modifiers: Modifiers,
    ) {
        let lines = self.tree.line_index();
        let attributes = node.children().filter(|child| child.kind() == Kind::Attribute);
        // A name is a part of the file's text, unless it is made up.
        let authored_at = name.as_ptr().addr().checked_sub(self.tree.text().as_ptr().addr());
        let offset = authored_at
            .filter(|&at| at < self.tree.text().len())
            .map_or(node.span().start, |at| at as u32);
        self.found.push(Declared {
            position: lines.line_column(offset),
            kind,
            name: name.to_owned(),
            signature,
            attributes: attributes.map(|attribute| self.spell(attribute.span(), &[])).collect(),
            depth: container.depth,
            start_line: lines
                .line(self.tree.doc_comment(node).map_or(node.span(), |doc| doc.span).start),
            end_line: lines.line(node.span().end),
            is_exposed: container.exposes(modifiers),
            header: Header {
                access: container.access(modifiers),
                modifiers,
                line: lines.line(node.span().start),
                ..self.header(node)
            },
        });
    }

    fn accessors(&self, accessors: List, body: Option<Node>) -> String {
        let written =
            accessors.iter().map(|accessor| self.spell(accessor.span(), BODY_STARTS) + ";");
        written.chain(body.map(|_| "get;".to_owned())).collect::<Vec<_>>().join(" ")
    }

    fn header(&self, node: Node) -> Header {
        let text = |part: Node| self.spell(part.span(), &[]);
        let parameter = |part: Node| match part.shape() {
            Shape::Parameter { ty: Some(ty), name, .. } => Some((text(ty), name.text().to_owned())),
            _ => None,
        };
        let base = |part: Node| {
            if let Shape::PrimaryBase { ty, .. } = part.shape() { text(ty) } else { text(part) }
        };
        let mut header = Header::default();
        let (ty, interface, parameters) = match node.shape() {
            Shape::TypeDecl { params, bases, .. } => {
                header.bases = bases.iter().map(base).collect();
                (None, None, params)
            }
            Shape::Property { ty, interface, params, accessors, body, .. } => {
                header.accessors = Some(self.accessors(accessors, body));
                (Some(ty), interface, params)
            }
            Shape::Method { return_type: ty, interface, params, .. }
            | Shape::Operator { return_type: ty, interface, params, .. }
            | Shape::Conversion { ty, interface, params, .. } => {
                (Some(ty), interface, Some(params))
            }
            Shape::Delegate { return_type, params, .. } => (Some(return_type), None, Some(params)),
            Shape::Constructor { params, .. } => (None, None, Some(params)),
            Shape::Field { ty, .. } => (Some(ty), None, None),
            _ => (None, None, None),
        };
        Header {
            ty: ty.map(text),
            interface: interface.map(text),
            parameters: parameters.map(|list| list.iter().filter_map(parameter).collect()),
            constraints: node
                .children()
                .filter(|child| child.kind() == Kind::ConstraintClause)
                .map(text)
                .collect(),
            ..header
        }
    }

    /// The tokens of a span on one line, without attribute lists, up to the first of `stops`
    /// outside brackets.
    fn spell(&self, span: Span, stops: &[&str]) -> String {
        let text_of = |token: &Span| &self.tree.text()[token.range()];
        let from = |offset| self.tokens.partition_point(|token| token.start < offset);
        let tokens = &self.tokens[from(span.start)..from(span.end)];
        // The attribute comes at once, or after a target such as `return:`.
        let opens_attributes = |index: usize| {
            let is_attribute = |at: usize| {
                tokens.get(at).is_some_and(|next| self.attribute_starts.contains(&next.start))
            };
            is_attribute(index + 1) || is_attribute(index + 3) && text_of(&tokens[index + 2]) == ":"
        };
        let (mut spelled, mut depth, mut skipped_from, mut last_end) =
            (String::new(), 0_usize, None, span.start);
        for (index, token) in tokens.iter().enumerate() {
            let text = text_of(token);
            if depth == 0 && stops.contains(&text) {
                break;
            }
            if text == "[" && skipped_from.is_none() && opens_attributes(index) {
                skipped_from = Some(depth);
            }
            depth = match text {
                "(" | "[" => depth + 1,
                ")" | "]" => depth.saturating_sub(1),
                _ => depth,
            };
            if skipped_from.is_some() {
                skipped_from = skipped_from.filter(|&outer| depth > outer);
                continue;
            }
            let is_tight = spelled.is_empty()
                || spelled.ends_with(['(', '['])
                || matches!(text, ")" | "]" | ",");
            if token.start > last_end && !is_tight {
                spelled.push(' ');
            }
            spelled.extend(text.chars().map(|c| if matches!(c, '\r' | '\n') { ' ' } else { c }));
            last_end = token.end;
        }
        spelled
    }
}

fn type_kind(kind: TypeDeclKind) -> &'static str {
    match kind {
        TypeDeclKind::Class => "class",
        TypeDeclKind::Struct => "struct",
        TypeDeclKind::Interface => "interface",
        TypeDeclKind::Enum => "enum",
        TypeDeclKind::Record | TypeDeclKind::RecordStruct => "record",
    }
}
