//! Declarations and uses as the rows that Roslyn's semantic model gives, for comparing the two.
//!
//! Where that model hides a use or reports one twice, so do the rows. Tools read [`Body::uses`]
//! instead.

use rustc_hash::FxHashSet;
use sharpsight_syntax::{Kind, Tree, UnaryOp};

use crate::{
    Body, Bound, BoundId, Cancelled, ConversionKind, FileId, Known, MemberKind, Model, Role,
    Semantics, Symbol, TyKind, TypeKind, Usage, Use,
};

/// An offset, a role and an id.
pub type OracleRow = (u32, &'static str, String);

impl Semantics<'_> {
    /// The rows of `dump bindings` for a file, in order.
    pub fn oracle_rows(self, file: FileId) -> Result<Vec<OracleRow>, Cancelled> {
        let (model, tree) = (self.model(), self.tree(file));
        let mut rows = Vec::new();
        let mut add =
            |at, role, symbol| rows.extend(model.oracle_id(symbol, tree).map(|id| (at, role, id)));
        for declaration in model.declarations(file) {
            let at = declaration.place.name_span(tree).start;
            add(at, "declares", declaration.symbol);
            if let Symbol::Member(id) = declaration.symbol
                && tree.node(declaration.place.node).kind() != Kind::Destructor
            {
                if let Some(base) = model.overridden(id) {
                    add(at, "overrides", Symbol::Member(base.id));
                }
                for base in model.implemented(id) {
                    add(at, "implements", Symbol::Member(base.id));
                }
            }
        }
        for site in model.bodies(file, tree) {
            let body = self.body(&site)?;
            let hidden: FxHashSet<_> =
                body.descendants().filter_map(|id| hidden_below(&body, id)).collect();
            for found in body
                .uses(model)
                .into_iter()
                .filter(|found| !hidden.contains(&(found.at, found.role)))
            {
                if let (Some(role), Ok(symbol)) = (model.oracle_role(&found), found.target) {
                    add(found.at, role, symbol);
                }
            }
            for (at, symbol) in body.descendants().filter_map(|id| repeated_conversion(&body, id)) {
                add(at, "convert", symbol);
            }
        }
        rows.sort_unstable();
        rows.dedup();
        Ok(rows)
    }
}

impl Model {
    fn oracle_role(&self, found: &Use) -> Option<&'static str> {
        // Roslyn reports the operators of the types that it treats specially as built in.
        let is_built_in = || {
            let Ok(Symbol::Member(id)) = found.target else { return false };
            let known = self.type_def(self.member(id).owner).known;
            known.is_some_and(|k| {
                k.is_numeric()
                    || matches!(
                        k,
                        Known::String
                            | Known::DateTime
                            | Known::Delegate
                            | Known::MulticastDelegate
                    )
            })
        };
        let is_group = || match found.target {
            Ok(Symbol::Member(id)) => self.member(id).kind == MemberKind::Method,
            _ => false,
        };
        Some(match found.role {
            Role::Name if found.usage == Usage::NameOf && is_group() => return None,
            Role::Name => "name",
            Role::Var => "var",
            Role::Doc => "doc",
            Role::New => "new",
            Role::Index => "index",
            Role::Operator if !is_built_in() => "operator",
            Role::Convert => "convert",
            Role::Deconstruct => "deconstruct",
            Role::Foreach => "foreach",
            Role::Await => "await",
            Role::Add => "add",
            Role::Query => "query",
            Role::Operator | Role::Implicit => return None,
        })
    }

    fn oracle_id(&self, symbol: Symbol, tree: &Tree) -> Option<String> {
        Some(match symbol {
            Symbol::Local { at, .. } => {
                let position = tree.line_index().line_column(at);
                format!("local:{}:{}", position.line, position.column)
            }
            Symbol::Parameter { name, .. } | Symbol::LambdaParameter { name, .. } => {
                format!("parameter:{name}")
            }
            Symbol::TypeParameter(id) => format!("typeparameter:{}", self.type_param(id).name),
            Symbol::Element(name) => format!("element:{name}"),
            Symbol::Structural(ty) => match self.kind(ty) {
                TyKind::Array { .. } => "array".to_owned(),
                TyKind::Pointer(_) | TyKind::FunctionPointer(_) => "pointer".to_owned(),
                TyKind::Dynamic { .. } => "dynamic".to_owned(),
                TyKind::Anonymous(_) | TyKind::AnonymousDelegate(_) => "anonymous".to_owned(),
                _ => return None,
            },
            Symbol::Member(id) => {
                let (member, owner) = (self.member(id), self.type_def(self.member(id).owner));
                let signature = self.signature(id);
                let in_id = signature
                    .parameters
                    .iter()
                    .map(|p| p.ty)
                    .chain(signature.interface)
                    .chain((member.kind == MemberKind::Conversion).then_some(signature.ty));
                let is_unspellable = in_id.into_iter().any(|ty| self.unknown_within(ty).is_some());
                match owner.enclosing {
                    Some(class) if owner.kind == TypeKind::Extension => {
                        format!("extension:{}.{}", self.type_def(class).name, member.name)
                    }
                    _ if owner.known == Some(Known::ValueTuple)
                        && member.kind == MemberKind::Field =>
                    {
                        format!("element:{}", member.name)
                    }
                    // The member is known, but not the full name of a missing type in its id.
                    _ if is_unspellable => return None,
                    _ => return self.doc_id(symbol),
                }
            }
            Symbol::Namespace(_) | Symbol::Type(_) => return self.doc_id(symbol),
        })
    }
}

/// The use below a conversion that Roslyn does not report, by its offset and role. It describes
/// only the last step of a cast, and gives no method for a group that converts through its natural
/// type or by `&`.
fn hidden_below(body: &Body, id: BoundId) -> Option<(u32, Role)> {
    let Bound::Convert { kind, is_cast, operand } = body.shape(id) else { return None };
    let (operand, is_address) = match body.shape(operand) {
        Bound::Unary { op: UnaryOp::AddressOf, operand } => (operand, true),
        _ => (operand, false),
    };
    match body.shape(operand) {
        Bound::Call { call, .. }
            if is_cast && call.role == Role::Convert && call.site == body[id].span =>
        {
            Some((call.at, call.role))
        }
        Bound::MethodReference { site, .. }
            if kind == ConversionKind::FunctionType || is_address =>
        {
            Some((site.start, Role::Name))
        }
        _ => None,
    }
}

/// Roslyn reports an implicit conversion of `a.B` at the `B` as well, and of `new T[1]` at the `T`.
fn repeated_conversion(body: &Body, id: BoundId) -> Option<(u32, Symbol)> {
    let Bound::Call { call, arguments: &[mut operand], .. } = body.shape(id) else { return None };
    if call.role != Role::Convert {
        return None;
    }
    while let Bound::Convert { is_cast: false, operand: inner, .. } = body.shape(operand) {
        operand = inner;
    }
    let span = body[operand].span;
    if span.start != call.at {
        return None;
    }
    let at = match body.shape(operand) {
        Bound::Member { site, .. } | Bound::Element { site, .. } if site.end == span.end => {
            site.start
        }
        Bound::ArrayCreation { .. } | Bound::StackAlloc { .. } => {
            body[operand].mentions.iter().map(|mention| mention.at).min()?
        }
        _ => return None,
    };
    Some((at, Symbol::Member(call.target.id)))
}
