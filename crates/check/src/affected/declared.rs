//! What a file declares, in a form that two snapshots can compare: as it is written, and as it binds.
//!
//! `Cart Get();` is another member once a `using` gives `Cart` another meaning.

use rustc_hash::FxHashMap;
use sharpsight_navigation::{AnalysisError, Entity};
use sharpsight_semantic::{
    BodyKind, FileId, MemberId, Model, Qualify, Symbol, Ty, TypeId, TypeParamId,
};
use sharpsight_syntax::{Kind, Node, NodeId, Shape, Span, Tree};
use sharpsight_workspace::{Control, Snapshot};

/// Other code must not be able to tell two declarations apart that have equal descriptions.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Description {
    /// Its own type, or the one that it is in.
    owner: String,
    /// The fields of `int a, b;` share their tokens.
    name: &'static str,
    /// The hashes of its active tokens with their nullable context, without bodies or members.
    tokens: Vec<u64>,
    /// The types that it names, what its attributes name, and its value.
    meaning: Vec<String>,
}

/// The declarations of one file.
#[derive(Default)]
pub(super) struct Declared {
    pub types: Vec<(TypeId, Description)>,
    pub members: Vec<(MemberId, Description)>,
}

struct Describer<'s> {
    snapshot: &'s Snapshot,
    file: FileId,
    tokens: Vec<(u32, u64)>,
    /// For each declaration with attributes, the ids of the symbols that its head refers to.
    named_by_attributes: FxHashMap<NodeId, Vec<String>>,
}

impl Declared {
    pub fn of(snapshot: &Snapshot, file: FileId, control: &Control) -> Result<Self, AnalysisError> {
        let describer = Describer {
            snapshot,
            file,
            tokens: snapshot.outline(file).declaring_tokens(),
            named_by_attributes: named_by_attributes(snapshot, file, control)?,
        };
        Ok(Self { types: describer.types(), members: describer.members() })
    }
}

fn named_by_attributes(
    snapshot: &Snapshot,
    file: FileId,
    control: &Control,
) -> Result<FxHashMap<NodeId, Vec<String>>, AnalysisError> {
    let (tree, mut named) = (snapshot.outline(file), FxHashMap::<_, Vec<_>>::default());
    for (index, site) in snapshot.bodies(file).iter().enumerate() {
        let declaration = tree.node(site.place.node);
        let mut parts = declaration.descendants_where(|it| {
            it == declaration || !it.is_declaration() && !holds_members(it)
        });
        if site.kind == BodyKind::Header && parts.any(|it| it.kind() == Kind::Attribute) {
            let uses = snapshot.facts(file, index, control)?.uses.iter();
            let symbols = uses.filter_map(|it| it.target.as_ref().ok());
            let ids = symbols.filter_map(|&symbol| Entity::new(snapshot, symbol).id());
            named.entry(site.place.node).or_default().extend(ids);
        }
    }
    Ok(named)
}

impl Describer<'_> {
    fn members(&self) -> Vec<(MemberId, Description)> {
        let (model, tree) = (self.snapshot.model(), self.snapshot.outline(self.file));
        let mut members = Vec::new();
        for declaration in model.declarations(self.file) {
            let Symbol::Member(id) = declaration.symbol else { continue };
            let (member, node) = (model.member(id), tree.node(declaration.place.node));
            let mut named = types_in_signature(model, id);
            named.extend(model.is_in_extension_block(id).then(|| model.receiver(member.owner).ty));
            let mut meaning = self.meaning_of(node, &member.type_params, named);
            meaning.extend(model.constant(id).map(|value| format!("{value:?}")));
            let owner = spelled(model, model.instance_type(member.owner));
            let tokens = self.tokens_in(node.span());
            members.push((id, Description { owner, name: member.name.as_str(), tokens, meaning }));
        }
        members
    }

    fn types(&self) -> Vec<(TypeId, Description)> {
        let (model, tree) = (self.snapshot.model(), self.snapshot.outline(self.file));
        let mut types = Vec::new();
        // The parts of a partial type share their implied members.
        let mut implied = FxHashMap::default();
        for (id, place) in model.types_in(self.file) {
            let (def, bases, node) = (model.type_def(id), model.bases(id), tree.node(place.node));
            let mut named: Vec<_> = bases.base.iter().chain(&bases.interfaces).copied().collect();
            named
                .extend(&*implied.entry(id).or_insert_with(|| types_in_implied_members(model, id)));
            named.extend((node.kind() == Kind::Extension).then(|| model.receiver(id).ty));
            let meaning = self.meaning_of(node, &def.type_params, named);
            let head = if holds_members(node) { head_of(node) } else { node.text() };
            let start = node.span().start;
            let tokens = self.tokens_in(Span::new(start, start + head.len() as u32));
            let owner = spelled(model, model.instance_type(id));
            types.push((id, Description { owner, name: def.name.as_str(), tokens, meaning }));
        }
        types
    }

    fn tokens_in(&self, span: Span) -> Vec<u64> {
        let first = self.tokens.partition_point(|&(at, _)| at < span.start);
        let inside = self.tokens[first..].iter().take_while(|&&(at, _)| at < span.end);
        inside.map(|&(_, hash)| hash).collect()
    }

    fn meaning_of(
        &self,
        declaration: Node,
        generics: &[TypeParamId],
        named: Vec<Ty>,
    ) -> Vec<String> {
        let model = self.snapshot.model();
        let constraints = generics.iter().flat_map(|&it| model.constraint_types(it)).copied();
        let types = named.into_iter().chain(constraints).map(|ty| spelled(model, ty));
        let by_attributes = self.named_by_attributes.get(&declaration.id());
        types.chain(by_attributes.into_iter().flatten().cloned()).collect()
    }
}

/// A head also declares members: a primary constructor, a record's properties, a delegate's `Invoke`.
fn types_in_implied_members(model: &Model, id: TypeId) -> Vec<Ty> {
    let implied = model.members(id).filter(|&it| model.member(it).is_synthesized());
    implied.flat_map(|it| types_in_signature(model, it)).collect()
}

/// What bears on other files and has no name: global `using`s and the assembly's attributes.
pub(super) fn globals(tree: &Tree) -> Vec<&str> {
    let is_global = |node: &Node| {
        matches!(
            node.shape(),
            Shape::UsingDirective { is_global: true, .. } | Shape::Attribute { .. }
        )
    };
    tree.root().children().filter(is_global).map(Node::text).collect()
}

pub(super) fn has_top_level_statements(tree: &Tree) -> bool {
    tree.root().children().any(|node| node.kind() == Kind::GlobalStatement)
}

/// The full names of the namespaces that a file declares.
pub(super) fn namespaces(tree: &Tree) -> Vec<String> {
    let name_of = |node: Node| match node.shape() {
        Shape::Namespace { name, .. } => Some(name.text().to_owned()),
        _ => None,
    };
    let all = tree
        .root()
        .descendants_where(|it| matches!(it.kind(), Kind::CompilationUnit | Kind::Namespace));
    let full_name = |node: Node| {
        Some(
            node.ancestors()
                .filter_map(name_of)
                .fold(name_of(node)?, |inner, outer| format!("{outer}.{inner}")),
        )
    };
    all.filter_map(full_name).collect()
}

fn types_in_signature(model: &Model, id: MemberId) -> Vec<Ty> {
    let signature = model.signature(id);
    signature
        .parameters
        .iter()
        .map(|it| it.ty)
        .chain([signature.ty])
        .chain(signature.interface)
        .collect()
}

/// A name that does not bind reads like one in the global namespace, so each such gets a mark.
fn spelled(model: &Model, ty: Ty) -> String {
    let (mut text, mut open) = (model.display(ty, Qualify::Namespaces), vec![ty]);
    while let Some(part) = open.pop() {
        text.push(if model.is_unknown(part) { '?' } else { '.' });
        open.extend(model.kind(part).components());
    }
    text
}

/// The text of a type before its opening brace: `public class Cart : IPriced `.
fn head_of(ty: Node<'_>) -> &str {
    let offset_of = |position: u32| (position - ty.span().start) as usize;
    // The brace lies between the last part of the head and the first member. An attribute or a
    // default value in the head can hold braces too.
    let mut parts_end = 0;
    let mut members_start = ty.text().len();
    for child in ty.children() {
        if child.is_declaration() || holds_members(child) {
            members_start = offset_of(child.span().start);
            break;
        }
        parts_end = offset_of(child.span().end);
    }
    let brace = ty.text()[parts_end..members_start].find('{');
    &ty.text()[..brace.map_or(members_start, |brace| parts_end + brace)]
}

fn holds_members(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        Kind::CompilationUnit | Kind::Namespace | Kind::TypeDecl | Kind::Extension
    )
}
