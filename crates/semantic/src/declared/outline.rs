//! A compilation's namespaces and types, with partial declarations merged. It needs no binding.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use sharpsight_metadata::TypeEntry;
use sharpsight_syntax::{Kind, List, Modifiers, Node, NodeId, Shape, TypeDeclKind};
use smallvec::SmallVec;

use super::attributes::{attribute_arguments, text_argument};
use super::{Header, each};
use crate::names::Imports;
use crate::{Access, CompilationId, FileId, Model, Name, Place};

#[derive(Clone, Default)]
pub(crate) struct Outline {
    pub rows: Vec<TypeEntry>,
    /// The declarations of each type, by row.
    pub types: Vec<SourceType>,
    pub files: Vec<FileOutline>,
    /// The assemblies that may see its internals.
    pub friends: Vec<Name>,
    /// The names that its `using` directives define, sorted.
    pub aliases: Vec<Name>,
}

#[derive(Clone, Default)]
pub(crate) struct SourceType {
    /// Its declarations. A `Program` that only top-level statements declare has none.
    pub parts: SmallVec<[Place; 1]>,
    pub nested: Vec<u32>,
    /// The last identifier of each type in its base lists.
    pub base_names: SmallVec<[Name; 1]>,
    /// The file to which a `file` type is local.
    pub only_in: Option<u32>,
    is_interface: bool,
}

#[derive(Clone, Default)]
pub(crate) struct FileOutline {
    /// Its namespace declarations, after a first scope that is the file itself.
    pub scopes: Vec<NamespaceScope>,
    /// The row and the declaration of each type in the file, in order.
    pub types: Vec<(u32, Place)>,
    /// The row of `Program`, if the file has top-level statements.
    pub program: Option<u32>,
}

pub(crate) struct NamespaceScope {
    pub parent: Option<u32>,
    pub name: Name,
    /// The declaration with its usings; none for the `A` of `namespace A.B`.
    pub node: Option<NodeId>,
    pub imports: OnceLock<Imports>,
}

/// A copy is made for another model, where the imports may mean something else, so it lacks them.
impl Clone for NamespaceScope {
    fn clone(&self) -> Self {
        Self { imports: OnceLock::new(), ..*self }
    }
}

impl Outline {
    pub fn namespaces(&self) -> impl Iterator<Item = Name> {
        self.files.iter().flat_map(|file| &file.scopes).map(|scope| scope.name)
    }
}

impl Model {
    pub(crate) fn outline(&self, id: CompilationId) -> &Outline {
        let compilation = self.compilation(id);
        compilation.outline.get_or_init(|| {
            let mut builder = Builder { outline: Outline::default(), merged: FxHashMap::default() };
            builder.outline.friends.extend(
                compilation.input.internals_visible_to.iter().map(|name| friend_name(name)),
            );
            for (index, tree) in (0..).zip(&compilation.input.files) {
                builder.file(FileId { compilation: id, index }, tree.root());
            }
            builder.outline.aliases.sort_unstable();
            builder.outline.aliases.dedup();
            builder.outline
        })
    }

    pub(crate) fn file_outline(&self, file: FileId) -> &FileOutline {
        &self.outline(file.compilation).files[file.index as usize]
    }
}

/// Drops the public key from `Name, PublicKey=...`.
fn friend_name(declared: &str) -> Name {
    declared.split(',').next().unwrap_or_default().trim().into()
}

/// What the parts of a partial type share: the row of the enclosing type, the namespace, the name,
/// the arity, and the file of a `file` type.
type MergeKey = (Option<u32>, Name, Name, u16, Option<u32>);

struct Builder {
    outline: Outline,
    merged: FxHashMap<MergeKey, u32>,
}

impl Builder {
    fn file(&mut self, file: FileId, root: Node<'_>) {
        let mut outline = FileOutline::default();
        outline.scopes.push(NamespaceScope {
            parent: None,
            name: Name::default(),
            node: Some(root.id()),
            imports: OnceLock::new(),
        });
        if let Shape::CompilationUnit { usings, attributes, members } = root.shape() {
            self.note_aliases(usings);
            let friends = attribute_arguments(Some(attributes), "InternalsVisibleTo")
                .filter_map(|args| text_argument(args.first()?));
            self.outline.friends.extend(friends.map(|name| friend_name(&name)));
            self.members(file, &mut outline, 0, None, Some(members));
        }
        self.outline.files.push(outline);
    }

    fn note_aliases(&mut self, usings: List<'_>) {
        self.outline.aliases.extend(usings.iter().filter_map(|using| match using.shape() {
            Shape::UsingDirective { alias, .. } => Some(alias?.name()),
            _ => None,
        }));
    }

    fn members(
        &mut self,
        file: FileId,
        outline: &mut FileOutline,
        scope: u32,
        enclosing: Option<u32>,
        members: Option<List<'_>>,
    ) {
        let namespace = outline.scopes[scope as usize].name;
        for node in each(members) {
            match node.kind() {
                Kind::Namespace => {
                    let Shape::Namespace { name, usings, members, .. } = node.shape() else {
                        continue;
                    };
                    self.note_aliases(usings);
                    let inner = open_namespace(outline, scope, name);
                    outline.scopes[inner as usize].node = Some(node.id());
                    self.members(file, outline, inner, None, Some(members));
                }
                Kind::GlobalStatement if outline.program.is_none() => {
                    outline.program =
                        Some(self.row(
                            (None, Name::default(), "Program".into(), 0, None),
                            Access::Internal,
                        ));
                }
                Kind::TypeDecl | Kind::Delegate | Kind::Extension => {
                    let header = Header::of(node);
                    let place = Place { file, node: node.id(), declarator: None, scope };
                    let row = self.declare(place, &header, namespace, enclosing);
                    self.outline.types[row as usize].is_interface = matches!(
                        node.shape(),
                        Shape::TypeDecl { kind: TypeDeclKind::Interface, .. }
                    );
                    outline.types.push((row, place));
                    self.members(file, outline, scope, Some(row), header.members);
                }
                _ => {}
            }
            if let Some(row) = enclosing
                && is_extension(node)
            {
                self.outline.rows[row as usize].has_extensions = true;
            }
        }
        // Only a top-level class can extend.
        if let Some(entry) = enclosing.map(|row| &mut self.outline.rows[row as usize]) {
            entry.has_extensions &= entry.enclosing.is_none();
        }
    }

    fn declare(
        &mut self,
        place: Place,
        header: &Header<'_>,
        namespace: Name,
        enclosing: Option<u32>,
    ) -> u32 {
        let arity = header.type_params.map_or(0, List::len) as u16;
        let only_in = header.modifiers.contains(Modifiers::FILE).then_some(place.file.index);
        let key = (enclosing, namespace, header.name(), arity, only_in);
        let default = match enclosing {
            _ if header.ident.is_none() => Access::Public,
            Some(_) => Access::Private,
            None => Access::Internal,
        };
        let row = self.row(key, default);
        // Extension blocks have no name to merge by.
        if header.name().is_empty() {
            self.merged.remove(&key);
        }
        self.outline.types[row as usize].parts.push(place);
        self.outline.types[row as usize].base_names.extend(each(header.bases).map(base_name));
        let in_interface =
            enclosing.is_some_and(|outer| self.outline.types[outer as usize].is_interface);
        if let Some(access) = header.access().or(in_interface.then_some(Access::Public)) {
            self.outline.rows[row as usize].access = access;
        }
        row
    }

    fn row(&mut self, key: MergeKey, access: Access) -> u32 {
        let (enclosing, namespace, name, arity, only_in) = key;
        *self.merged.entry(key).or_insert_with(|| {
            let row = self.outline.rows.len() as u32;
            self.outline.rows.push(TypeEntry {
                namespace,
                name,
                arity,
                enclosing,
                access,
                has_extensions: false,
            });
            self.outline.types.push(SourceType { only_in, ..SourceType::default() });
            if let Some(outer) = enclosing {
                self.outline.types[outer as usize].nested.push(row);
            }
            row
        })
    }
}

/// The last identifier of a base type. It is empty if the base is not written as a name.
fn base_name(base: Node<'_>) -> Name {
    let ty = if let Shape::PrimaryBase { ty, .. } = base.shape() { ty } else { base };
    super::syntax::last_ident(ty).map(|ident| ident.name()).unwrap_or_default()
}

/// Adds a scope for each part of a dotted name, and returns the innermost.
fn open_namespace(outline: &mut FileOutline, outer: u32, name: Node<'_>) -> u32 {
    let parent = match name.shape() {
        Shape::MemberAccess { target, .. } => open_namespace(outline, outer, target),
        _ => outer,
    };
    let simple = super::syntax::last_ident(name).map(|ident| ident.name()).unwrap_or_default();
    let prefix = outline.scopes[parent as usize].name;
    let name = if prefix.is_empty() { simple } else { Name::from(&format!("{prefix}.{simple}")) };
    outline.scopes.push(NamespaceScope {
        parent: Some(parent),
        name,
        node: None,
        imports: OnceLock::new(),
    });
    outline.scopes.len() as u32 - 1
}

pub(super) fn is_extension(node: Node<'_>) -> bool {
    let is_this = |parameter: Node| match parameter.shape() {
        Shape::Parameter { modifiers, .. } => modifiers.contains(Modifiers::THIS),
        _ => false,
    };
    match node.shape() {
        Shape::Extension { .. } => true,
        Shape::Method { params, .. } => params.first().is_some_and(is_this),
        _ => false,
    }
}
