//! `dump expressions`: types, type arguments, argument maps and null states. docs/conformance.md
//! defines the rows.

use sharpsight_navigation::AnalysisError;
use sharpsight_semantic::{BoundCode, Model, NullState, Nullability, Ty, TyKind, TypeId};
use sharpsight_syntax::{Kind, LambdaKind, Node, Shape, Span, Tree};
use sharpsight_workspace::{Control, Snapshot};

use super::{Row, for_each_file, rows_text};

const EXPRESSIONS: &[Kind] = {
    use Kind::*;
    &[
        Name,
        MemberAccess,
        Literal,
        InterpolatedString,
        This,
        Base,
        FieldKeyword,
        Tuple,
        Declaration,
        PointerAccess,
        ConditionalAccess,
        Invocation,
        ElementAccess,
        ImplicitElementAccess,
        Unary,
        Binary,
        Assignment,
        Conditional,
        Range,
        Cast,
        As,
        Is,
        Await,
        Throw,
        Checked,
        TypeOf,
        SizeOf,
        Default,
        MakeRef,
        RefTypeOf,
        RefValue,
        ObjectCreation,
        ArrayCreation,
        ImplicitArrayCreation,
        StackAlloc,
        AnonymousObject,
        Collection,
        Lambda,
        With,
        SwitchExpression,
        Query,
    ]
};

/// One chunk of text for each file.
pub fn expressions(snapshot: &Snapshot, control: &Control) -> Result<Vec<String>, AnalysisError> {
    for_each_file(snapshot, control, |file| {
        let (model, tree) = (snapshot.model(), snapshot.outline(file));
        let code = snapshot.semantics(control).code_in(file)?;
        let mut rows = Rows { model, code, rows: Vec::new(), unrecorded: Span::default() };
        rows.add_tree(tree);
        rows.rows.sort_unstable();
        rows.rows.dedup();
        Ok(rows_text(snapshot, file, rows.rows))
    })
}

struct Rows<'a> {
    model: &'a Model,
    code: BoundCode<'a>,
    rows: Vec<Row>,
    /// The latest stretch of syntax without `flow` rows.
    unrecorded: Span,
}

impl Rows<'_> {
    fn add_tree(&mut self, tree: &Tree) {
        for node in tree.root().descendants_where(|node| !is_name_of(node)) {
            match node.shape() {
                Shape::Deferred { .. } => self.add_tree(&tree.parse_deferred(node)),
                Shape::Name { type_args, .. } if type_args.is_empty() => {
                    self.add_type_arguments(node)
                }
                _ if self.is_unrecorded(node) => {}
                Shape::Assignment { left, .. }
                    if matches!(left.kind(), Kind::Tuple | Kind::Declaration) =>
                {
                    self.unrecorded = node.span()
                }
                Shape::Subpattern { member: Some(path), .. } => self.unrecorded = path.span(),
                Shape::SwitchLabel { pattern: Some(pattern), guard: None }
                    if pattern.kind() == Kind::ConstantPattern =>
                {
                    self.unrecorded = node.span()
                }
                _ => {}
            }
            if node.children().any(|child| child.kind() == Kind::Argument) {
                for argument in self.code.arguments(node) {
                    let prefix = if argument.is_expanded { "params:" } else { "" };
                    self.rows.push((
                        argument.at,
                        "argument",
                        format!("{prefix}{}", argument.parameter),
                    ));
                }
            }
            if has_rows(node) {
                self.add_types(node);
            }
        }
    }

    fn add_type_arguments(&mut self, name: Node<'_>) {
        let types = self.code.type_arguments(name).unwrap_or_default();
        if !types.is_empty() && types.iter().all(|&ty| self.model.unknown_within(ty).is_none()) {
            self.rows.push((
                name.span().start,
                "typeargs",
                TypeText::plain(self.model).list(&types),
            ));
        }
    }

    /// Roslyn analyses these but keeps no state for them: a deconstruction, a subpattern's path and
    /// the constant of a plain `case`.
    fn is_unrecorded(&self, node: Node<'_>) -> bool {
        self.unrecorded.covers(node.span())
    }

    fn add_types(&mut self, node: Node<'_>) {
        let Some(facts) = self.code.facts(node) else { return };
        let mut types = facts.ty.into_iter().chain(facts.converted);
        if types.any(|ty| self.model.unknown_within(ty).is_some()) {
            return;
        }
        let plain = TypeText::plain(self.model);
        let natural = facts.ty.map(|ty| plain.of(ty));
        let mut values = Vec::new();
        let is_enumerated = node.parent().is_some_and(|parent| parent.kind() == Kind::ForEach);
        if !is_enumerated && let Some(converted) = facts.converted {
            values.push(("converted", plain.of(converted)));
        }
        if facts.has_nullable_warnings
            && let Some(ty) = facts.ty
        {
            values.push(("annotations", TypeText { has_annotations: true, ..plain }.of(ty)));
        }
        // These two rows are there only to say what the type's own row does not.
        values.retain(|(_, text)| Some(text) != natural.as_ref());
        values.extend(natural.map(|text| ("type", text)));
        if let Some(state) = facts.null_state
            && !self.is_unrecorded(node)
        {
            let text = if state == NullState::MaybeNull { "maybe-null" } else { "not-null" };
            values.push(("flow", text.to_owned()));
        }
        for (role, text) in values {
            if let Some(rank) = last_rank(node) {
                self.rows.push((rank.span().start, role, text.clone()));
            }
            self.rows.push((anchor(node), role, text));
        }
    }
}

fn is_name_of(node: Node<'_>) -> bool {
    matches!(node.shape(), Shape::Invocation { target, .. } if target.text() == "nameof")
}

/// The last `[...]` of the type in `new int[3][]`. Roslyn takes that type for an expression, with
/// the facts of the creation.
fn last_rank(node: Node<'_>) -> Option<Node<'_>> {
    if !matches!(node.kind(), Kind::ArrayCreation | Kind::StackAlloc) {
        return None;
    }
    let ty = node.children().next().filter(|ty| ty.kind() == Kind::ArrayType)?;
    ty.children().next_back()
}

/// Leaves out what is no expression to Roslyn, or only repeats another.
fn has_rows(node: Node<'_>) -> bool {
    let is_label = match (node.parent().map(Node::shape), node.shape()) {
        (Some(Shape::MemberAccess { name, .. } | Shape::PointerAccess { name, .. }), _) => {
            name == node
        }
        (Some(Shape::Subpattern { .. } | Shape::TypePattern { .. }), _) => true,
        (Some(Shape::ForEach { .. }), Shape::Declaration { designation, .. }) => {
            designation.kind() != Kind::ParenthesizedDesignation
        }
        _ => false,
    };
    !is_label && EXPRESSIONS.contains(&node.kind())
}

/// Where an expression's rows are placed, so that no two expressions share a place: at its first
/// token that is part of no child in Roslyn's tree, as the `+` of `a + b` is. If it has no such
/// token, it is the first token of its last child.
fn anchor(node: Node<'_>) -> u32 {
    let tree = node.tree();
    match node.shape() {
        Shape::Declaration { designation, .. } => designation.span().start,
        Shape::Query { clauses } => clauses.get(1).unwrap_or(node).span().start,
        Shape::Lambda { attributes, modifiers, kind, params, .. } => {
            let mut at = attributes.last().map_or(node.span().start, |last| last.span().end);
            if kind == LambdaKind::AnonymousMethod || !modifiers.is_empty() {
                return skip_tokens(tree, at, |rest| rest.starts_with([']', ',']));
            }
            at = params.and_then(|params| params.last()).map_or(at, |last| last.span().end);
            skip_tokens(tree, at, |rest| !rest.starts_with("=>"))
        }
        _ => {
            let leading =
                node.children().next().filter(|first| first.span().start == node.span().start);
            leading.map_or(node.span().start, |first| tree.skip_trivia(first.span().end))
        }
    }
}

fn skip_tokens(tree: &Tree, mut at: u32, is_skipped: impl Fn(&str) -> bool) -> u32 {
    loop {
        at = tree.skip_trivia(at);
        let rest = &tree.text()[at as usize..];
        match rest.chars().next() {
            Some(first) if is_skipped(rest) => at += first.len_utf8() as u32,
            _ => return at,
        }
    }
}

/// One spelling for each type: full names, and no keywords, spaces or tuple names.
#[derive(Clone, Copy)]
struct TypeText<'a> {
    model: &'a Model,
    /// Whether the reference types inside a type show their `?`.
    has_annotations: bool,
}

impl<'a> TypeText<'a> {
    fn plain(model: &'a Model) -> Self {
        TypeText { model, has_annotations: false }
    }

    fn of(self, ty: Ty) -> String {
        match self.model.kind(ty) {
            TyKind::Named { def, args, .. } => self.named(*def, args),
            TyKind::Array { element, rank } => {
                format!("{}[{}]", self.inner(*element), ",".repeat(rank.saturating_sub(1).into()))
            }
            TyKind::Pointer(element) => self.inner(*element) + "*",
            TyKind::FunctionPointer(_) => "delegate*".to_owned(),
            TyKind::AnonymousDelegate(_) => "delegate".to_owned(),
            TyKind::Parameter(id) => self.model.type_param(*id).name.to_string(),
            TyKind::Dynamic { .. } => "dynamic".to_owned(),
            TyKind::Anonymous(members) => {
                let members: Vec<_> = members
                    .iter()
                    .map(|&(name, ty)| format!("{name}:{}", self.inner(ty)))
                    .collect();
                format!("{{{}}}", members.join(","))
            }
            TyKind::Unknown { name, .. } => name.to_string(),
        }
    }

    fn inner(self, ty: Ty) -> String {
        let is_marked = self.has_annotations && ty.nullability() == Nullability::Annotated;
        self.of(ty) + if is_marked && !self.model.is_value_type(ty) { "?" } else { "" }
    }

    fn list(self, types: &[Ty]) -> String {
        types.iter().map(|&ty| self.inner(ty)).collect::<Vec<_>>().join(",")
    }

    fn named(self, id: TypeId, args: &[Ty]) -> String {
        let def = self.model.type_def(id);
        let (outer, own) = args.split_at(args.len().saturating_sub(def.arity.into()));
        let name = match def.enclosing {
            Some(enclosing) => format!("{}.{}", self.named(enclosing, outer), def.name),
            None if def.namespace.is_empty() => def.name.to_string(),
            None => format!("{}.{}", def.namespace, def.name),
        };
        if own.is_empty() { name } else { format!("{name}<{}>", self.list(own)) }
    }
}
