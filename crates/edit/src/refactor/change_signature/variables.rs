//! Finds the variable in scope that a call can pass for a new parameter.

use sharpsight_semantic::{
    Access, Bound, BoundCode, MemberId, MemberKind, Model, Name, Qualify, Scopes, Symbol, Ty,
};
use sharpsight_syntax::{Kind, Modifiers, Node, RefKind, Shape};

use super::Editor;
use super::request::Wanted;
use super::target::parameters_of;
use crate::code::Document;

/// The functions whose parameters the code at a node can use, innermost first.
pub(super) fn functions_around(node: Node) -> Vec<Node> {
    let mut found = Vec::new();
    for outer in std::iter::once(node).chain(node.ancestors()) {
        match outer.shape() {
            Shape::Lambda { modifiers, .. } | Shape::LocalFunction { modifiers, .. } => {
                found.push(outer);
                if modifiers.contains(Modifiers::STATIC) {
                    break;
                }
            }
            Shape::Method { .. }
            | Shape::Constructor { .. }
            | Shape::Destructor { .. }
            | Shape::Operator { .. }
            | Shape::Conversion { .. }
            | Shape::Property { .. }
            | Shape::Field { .. }
            | Shape::TypeDecl { .. } => {
                found.push(outer);
                break;
            }
            Shape::Attribute { .. } => break,
            _ => {}
        }
    }
    found
}

/// The offset by which a function is known: that of its name, or for a lambda its start.
pub(super) fn key_of(function: Node) -> u32 {
    match function.shape() {
        Shape::Method { name, .. }
        | Shape::LocalFunction { name, .. }
        | Shape::Constructor { name, .. }
        | Shape::Property { name, .. }
        | Shape::TypeDecl { name, .. } => name.span().start,
        _ => function.span().start,
    }
}

pub(super) fn is_static(function: Node) -> bool {
    match function.shape() {
        Shape::Lambda { modifiers, .. }
        | Shape::LocalFunction { modifiers, .. }
        | Shape::Method { modifiers, .. }
        | Shape::Constructor { modifiers, .. }
        | Shape::Property { modifiers, .. }
        | Shape::Field { modifiers, .. } => modifiers.contains(Modifiers::STATIC),
        _ => matches!(function.kind(), Kind::Operator | Kind::Conversion),
    }
}

/// What a search for a variable comes to.
pub(super) enum Choice {
    None,
    One(String),
    Several,
}

/// The search at one call.
pub(super) struct Search<'a, 's> {
    model: &'s Model,
    document: &'a Document<'s>,
    call: Node<'a>,
    wanted: &'a Wanted,
    /// The wanted type, as [`Qualify::Namespaces`] displays it.
    ty: String,
    /// Whether only a variable with the parameter's name will do.
    goes_by_name: bool,
}

impl<'a, 's> Search<'a, 's> {
    pub fn new(
        editor: &Editor<'s>,
        document: &'a Document<'s>,
        call: Node<'a>,
        wanted: &'a Wanted,
    ) -> Self {
        // That a `bool` is in scope is no reason to pass it, where there is another way.
        let goes_by_name = wanted.is_plain && (editor.propagates || wanted.default.is_some());
        let (model, ty) = (editor.snapshot.model(), wanted.ty.qualified(editor));
        Self { model, document, call, wanted, ty, goes_by_name }
    }

    fn fits(&self, ty: Ty) -> bool {
        let shown: String =
            self.model.display(ty, Qualify::Namespaces).split_whitespace().collect();
        let shown = if self.model.is_value_type(ty) { &shown } else { shown.trim_end_matches('?') };
        shown == self.ty || shown == self.ty.trim_end_matches('?')
    }

    fn choose(&self, candidates: &[Name]) -> Choice {
        let is_namesake =
            |name: &&Name| name.trim_start_matches('_').eq_ignore_ascii_case(&self.wanted.key);
        match (candidates.iter().find(is_namesake), candidates) {
            (Some(name), _) => Choice::One(Qualify::Source.name(name)),
            _ if self.goes_by_name => Choice::None,
            (_, []) => Choice::None,
            (_, [only]) => Choice::One(Qualify::Source.name(only)),
            _ => Choice::Several,
        }
    }

    /// Looks among the locals and parameters, in the innermost function that has any that fit.
    pub fn among_locals(&self, code: &BoundCode) -> Choice {
        let (tree, at) = (&self.document.tree, self.call.span().start);
        let functions = functions_around(self.call);
        let scopes = Scopes::around(tree, at);
        // Each variable that fits, with the offset of its name.
        let mut found = self.declared_in_body(code);
        for &function in &functions {
            let Some(member) = self.member_of(function, code) else { continue };
            let parameters = self.model.signature(member).parameters.iter();
            for (node, parameter) in parameters_of(function).into_iter().zip(parameters) {
                if let Shape::Parameter { name, ref_kind, .. } = node.shape()
                    && (ref_kind == RefKind::None
                        || ref_kind != RefKind::Out && function == functions[0])
                    && self.fits(parameter.ty)
                {
                    found.push((name.name(), name.span().start));
                }
            }
        }
        found.retain(|&(name, declared)| {
            name != "_"
                && scopes.find(name, at).is_some_and(|it| it.declared.start == declared)
                && self.document.snapshot.is_authored(self.document.file, declared)
        });
        found.sort_by_key(|&(_, declared)| declared);
        found.dedup();
        let is_closed = functions.last().is_some_and(|&it| {
            !matches!(it.kind(), Kind::Lambda | Kind::LocalFunction) || is_static(it)
        });
        let top_level = (!is_closed).then(|| tree.root());
        for function in functions.iter().copied().chain(top_level) {
            let own = || found.iter().filter(|(_, declared)| function.span().contains(*declared));
            let choice = self.choose(&own().map(|&(name, _)| name).collect::<Vec<_>>());
            if !matches!(choice, Choice::None) {
                return choice;
            }
        }
        Choice::None
    }

    /// The locals and lambda parameters that fit, and surely have a value at the call.
    fn declared_in_body(&self, code: &BoundCode) -> Vec<(Name, u32)> {
        let mut around = std::iter::once(self.call).chain(self.call.ancestors());
        let Some(bound) = around.find_map(|node| code.node_at(node)) else { return Vec::new() };
        let (body, start) = (bound.body(), self.call.span().start);
        let has_value = |declared: u32| {
            let node = self.document.tree.node_at(declared);
            match node.shape() {
                Shape::Declarator { value, .. } => value.is_some() && node.span().end <= start,
                Shape::Parameter { ref_kind, .. } => ref_kind == RefKind::None,
                Shape::Catch { .. } => true,
                _ => node.ancestors().take(2).any(|it| it.kind() == Kind::ForEach),
            }
        };
        let declared = |id| match body.shape(id) {
            Bound::Declare {
                symbol: Symbol::Local { name, at } | Symbol::LambdaParameter { name, at },
                ..
            } if body[id].ty.is_some_and(|ty| self.fits(ty)) && has_value(at) => Some((name, at)),
            _ => None,
        };
        body.descendants().filter_map(declared).collect()
    }

    fn member_of(&self, function: Node, code: &BoundCode) -> Option<MemberId> {
        if function.kind() == Kind::LocalFunction {
            let body = self.call.ancestors().find_map(|node| code.node_at(node))?.body();
            return body.descendants().find_map(|id| match body.shape(id) {
                Bound::LocalFunction { function: id, .. }
                    if self.model.member(id).local_at() == Some(key_of(function)) =>
                {
                    Some(id)
                }
                _ => None,
            });
        }
        match self.document.site_at(self.call.span().start)?.owner? {
            _ if function.kind() == Kind::Lambda => None,
            Symbol::Member(id) => Some(id),
            Symbol::Type(id) => self.model.primary_constructor(id),
            _ => None,
        }
    }

    /// Looks among the fields and properties of the caller's type, and the parameters of its
    /// primary constructor.
    pub fn among_members(&self) -> Choice {
        let (model, at) = (self.model, self.call.span().start);
        let functions = functions_around(self.call);
        let owner = self.document.site_at(at).and_then(|site| model.owner_of(site.owner?));
        let (Some(&outermost), Some(owner)) = (functions.last(), owner) else {
            return Choice::None;
        };
        // In a constructor or an initializer, a member may not have its value yet.
        let is_early = matches!(outermost.kind(), Kind::Constructor | Kind::Field | Kind::TypeDecl)
            || matches!(outermost.shape(), Shape::Property { value: Some(it), .. } if it.span().contains(at));
        if self.wanted.is_plain || is_early || is_static(outermost) {
            return Choice::None;
        }
        let scopes = Scopes::around(&self.document.tree, at);
        let classes =
            model.class_chain(model.instance_type(owner)).filter_map(|ty| model.definition(ty));
        let is_usable = |&id: &MemberId| {
            let member = model.member(id);
            (member.kind == MemberKind::Field
                || member.kind == MemberKind::Property && model.has_storage(id))
                && (member.owner == owner || member.access != Access::Private)
                && !member.is_static()
                && self.fits(model.signature(id).ty)
        };
        let members = classes.filter(|&id| model.is_source(id)).flat_map(|id| model.members(id));
        let mut found: Vec<_> = members.filter(is_usable).map(|id| model.member(id).name).collect();
        if found.is_empty()
            && let Some(primary) = model.primary_constructor(owner)
        {
            let parameters = model.signature(primary).parameters.iter();
            found.extend(parameters.filter(|it| self.fits(it.ty)).map(|it| it.name));
        }
        found.retain(|&name| scopes.find(name, at).is_none());
        self.choose(&found)
    }
}
