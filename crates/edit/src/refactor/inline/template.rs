//! [`Template`]: the code of a member, written as it must read at one of its uses.
//!
//! In `int Net(int gross) => Round(gross * rate);`, a call `shop.Net(a + b)` in another class needs
//! `Shop.Round((a + b) * shop.rate)`. Each such difference fills a *hole* in a copy of the code.

use sharpsight_navigation::{Entity, name_of, variables::declaration_of};
use sharpsight_semantic::{BoundCode, MemberKind, MemberRef, Role, Symbol, Ty, TypeParamId, Use};
use sharpsight_syntax::{Kind, Node, Shape, Span, occurrences};
use sharpsight_workspace::Control;

use super::Value;
use crate::EditError;
use crate::change::Text;
use crate::code::{Document, Speller};

pub(super) struct Template<'a, 's> {
    pub member: Entity<'s>,
    pub document: &'a Document<'s>,
    pub code: &'a BoundCode<'s>,
    /// The statements that run before the result.
    pub statements: Vec<Node<'a>>,
    /// What it gives, or for a method without a result, its one expression.
    pub result: Option<Node<'a>>,
    /// The names in its code, and those in its header.
    uses: Vec<&'s Use>,
}

/// What one use of the member supplies.
pub(super) struct Filling<'a, 'd, 's> {
    pub document: &'d Document<'s>,
    pub place: Node<'d>,
    pub target: &'a MemberRef,
    /// The object that it is used on, unless that is the user's own `this`.
    pub receiver: Option<Value<'d>>,
    pub parameters: Vec<(&'static str, Value<'d>)>,
    pub speller: Speller<'d, 's>,
    /// The variables that the uses before it have brought into the same member.
    pub taken: &'a [String],
    /// The variables that it brings in.
    pub declared: Vec<String>,
}

impl Filling<'_, '_, '_> {
    /// A name, with a number after it if the member around the use has that one already.
    pub fn free_name(&self, name: &str) -> String {
        let around = member_around(self.place).map_or(&**self.place.tree().text(), Node::text);
        let is_member_name =
            |at: usize| around[..at].ends_with('.') && !around[..at].ends_with("..");
        let is_free = |name: &String| {
            !self.taken.contains(name) && occurrences(around, name).all(is_member_name)
        };
        let numbered = (2..).map(|number| format!("{name}{number}"));
        std::iter::once(name.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
    }
}

impl<'a, 's> Template<'a, 's> {
    pub fn new(
        member: Entity<'s>,
        (document, code): (&'a Document<'s>, &'a BoundCode<'s>),
        (statements, result): (Vec<Node<'a>>, Option<Node<'a>>),
        control: &Control,
    ) -> Result<Self, EditError> {
        let mut uses = Vec::new();
        for (index, site) in document.snapshot.bodies(document.file).iter().enumerate() {
            if site.owner == Some(member.symbol) {
                uses.extend(&document.snapshot.facts(document.file, index, control)?.uses);
            }
        }
        Ok(Self { member, document, code, statements, result, uses })
    }

    /// All its code, from the first statement to the result.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.statements.iter().copied().chain(self.result)
    }

    /// A span of the member's declaration, with its holes filled.
    pub fn fill(&self, span: Span, filling: &mut Filling) -> Result<Text, EditError> {
        let mut holes = Vec::new();
        for used in
            self.uses.iter().filter(|used| span.covers(used.site) && used.role == Role::Name)
        {
            if let Ok(symbol) = used.target {
                holes.extend(self.hole(symbol, used.site, filling)?);
            }
        }
        for node in self.nodes().flat_map(Node::descendants).filter(|it| span.covers(it.span())) {
            match (node.shape(), &filling.receiver) {
                (Shape::This {}, Some(receiver)) => holes.push((node.span(), receiver.at(node))),
                (Shape::Base {}, _) if !self.is_at_home(filling) || filling.receiver.is_some() => {
                    return Err(self.document.refusal(
                        node.span().start,
                        "`base` would mean another class or object at its use",
                    ));
                }
                (
                    Shape::Declarator { name, .. }
                    | Shape::SingleDesignation { name }
                    | Shape::Parameter { name, .. },
                    _,
                ) => {
                    holes.extend(self.renamed(name.text(), name.span(), filling)?);
                    if node.kind() != Kind::Parameter {
                        filling.declared.push(filling.free_name(name.text()));
                    }
                }
                _ => {}
            }
        }
        holes.sort_by_key(|(hole, _)| (hole.start, hole.end));
        holes.dedup_by_key(|(hole, _)| *hole);
        let (mut text, mut done) = (Text::default(), span.start);
        for (hole, filled) in holes.into_iter().filter(|(hole, _)| hole.start >= span.start) {
            if hole.start >= done {
                text = text.then(self.document.part(Span::new(done, hole.start))?).then(filled);
                done = hole.end;
            }
        }
        Ok(text.then(self.document.part(Span::new(done, span.end))?))
    }

    /// Whether the use is in the member's own type, where its other members need no qualifier.
    fn is_at_home(&self, filling: &Filling) -> bool {
        let user = Entity::around(
            self.document.snapshot,
            filling.document.file,
            filling.place.span().start,
        );
        let owner = self.member.containing_type().into_iter().collect();
        user.is_some_and(|user| user.is_within(&owner))
    }

    /// Each type parameter of the member and of its type, with what the use gives for it.
    pub fn type_arguments(&self, target: &MemberRef) -> Vec<(TypeParamId, Ty)> {
        let model = self.member.model();
        let member = model.member(target.id);
        let of_type =
            model.type_def(member.owner).type_params.iter().zip(model.type_args(target.container));
        of_type
            .chain(member.type_params.iter().zip(&target.type_args))
            .map(|(&parameter, &ty)| (parameter, ty))
            .collect()
    }

    fn hole(
        &self,
        symbol: Symbol,
        site: Span,
        filling: &mut Filling,
    ) -> Result<Option<(Span, Text)>, EditError> {
        let (document, model) = (self.document, self.member.model());
        let node = document.node_covering(site);
        let is_qualified = node.parent().is_some_and(|it| match it.shape() {
            Shape::MemberAccess { name, .. } | Shape::AliasQualified { name, .. } => name == node,
            Shape::Assignment { left, .. } => {
                left == node && it.parent().is_some_and(|list| list.kind() == Kind::Initializer)
            }
            Shape::Subpattern { member, .. } => member == Some(node),
            _ => false,
        });
        let before = Span::new(site.start, site.start);
        let (name, user, place) =
            (name_of(model, symbol).as_str(), filling.document, filling.place);
        let unnamed =
            || user.refusal(place.span().start, format!("the type of `{name}` has no name here"));
        Ok(match symbol {
            _ if node.kind() != Kind::Name => None,
            Symbol::Parameter { owner, .. }
                if owner.map(|id| self.member.related(Symbol::Member(id)).symbol)
                    == Some(self.member.symbol) =>
            {
                let value = filling.parameters.iter().find(|(own, _)| *own == name);
                as_name_of(node, name).or_else(|| value.map(|(_, value)| (site, value.at(node))))
            }
            Symbol::Local { .. } | Symbol::LambdaParameter { .. } => {
                let is_own =
                    declaration_of(document.snapshot, symbol, document.file, site.start).is_some();
                let renamed = if is_own { self.renamed(name, site, filling)? } else { None };
                renamed.map(|(site, text)| {
                    as_name_of(node, name).unwrap_or((site, Value::primary(text).at(node)))
                })
            }
            Symbol::TypeParameter(_) => {
                let arguments = self.type_arguments(filling.target);
                let given = arguments
                    .iter()
                    .find(|&&(parameter, _)| model.type_param(parameter).name == name);
                let spelled =
                    given.map(|&(_, ty)| filling.speller.ty(ty).ok_or_else(unnamed)).transpose()?;
                spelled.map(|spelled| (site, spelled.into()))
            }
            Symbol::Type(id) if !is_qualified && node.text().starts_with(name) => {
                let spelled = filling.speller.ty(model.instance_type(id)).ok_or_else(unnamed)?;
                let qualifier = spelled.rfind(&format!(".{name}")).map(|at| &spelled[..=at]);
                qualifier.map(|qualifier| (before, qualifier.into()))
            }
            Symbol::Member(id) if is_qualified => {
                // Spelling the class of an extension method brings in its namespace.
                if self.member.related(symbol).is_extension()
                    && filling.document.file != document.file
                {
                    filling.speller.ty(model.instance_type(model.member(id).owner));
                }
                None
            }
            Symbol::Member(id) if model.member(id).kind == MemberKind::Constructor => None,
            Symbol::Member(id) if model.member(id).is_static() => {
                let owner = self.member.related(symbol).containing_type();
                let is_in_scope = self.is_at_home(filling)
                    && (filling.document.file == document.file
                        || owner.is_some_and(|it| it.assembly().is_none()));
                let class = model.substitute(
                    model.instance_type(model.member(id).owner),
                    &self.type_arguments(filling.target),
                );
                if is_in_scope {
                    None
                } else {
                    Some((
                        before,
                        format!("{}.", filling.speller.ty(class).ok_or_else(unnamed)?).into(),
                    ))
                }
            }
            Symbol::Member(_) => {
                filling.receiver.as_ref().map(|receiver| (before, receiver.as_receiver().then(".")))
            }
            _ => None,
        })
    }

    /// Another name for one of the code's own variables, if the member around the use has that one.
    fn renamed(
        &self,
        name: &str,
        site: Span,
        filling: &Filling,
    ) -> Result<Option<(Span, Text)>, EditError> {
        let free = filling.free_name(name);
        (free != name)
            .then(|| Ok((site, Text::standing_for(&free, self.document.part(site)?))))
            .transpose()
    }
}

/// The string that takes the place of the `nameof` around a variable, if it is in one.
fn as_name_of(variable: Node, name: &str) -> Option<(Span, Text)> {
    let call = variable.parent()?.parent().filter(|it| it.text().starts_with("nameof("))?;
    Some((call.span(), format!("\"{name}\"").into()))
}

pub(super) fn member_around(place: Node) -> Option<Node> {
    place.ancestors().find(|node| {
        node.parent().is_some_and(|it| matches!(it.kind(), Kind::TypeDecl | Kind::Extension))
    })
}
