//! [`Target`]: the declarations that share one signature, and all their uses.

use rustc_hash::FxHashSet;
use sharpsight_navigation::{
    AnalysisError, At, Entity, EntitySet, ErrorKind, Family, Filter, Scope, variables,
};
use sharpsight_semantic::{
    BodySite, FileId, MemberKind, Role, Symbol, TypeFlags, TypeKind, Usage as How, Use,
};
use sharpsight_syntax::{Kind, Node, Span};
use sharpsight_workspace::BodyFacts;

use super::signature::{Old, Signature};
use super::{Editor, delegates};
use crate::EditError;
use crate::code::Document;
use crate::proof::spot;

/// One written list of parameters.
pub(super) struct Declaration<'s> {
    pub member: Entity<'s>,
    /// Where the function's name is.
    pub at: At,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum UsageKind {
    Call,
    MethodGroup,
    /// A lambda or a method group that becomes the changed delegate.
    Conversion,
    /// A positional record is taken apart.
    Deconstruction,
    Cref,
}

pub(super) struct Usage {
    pub kind: UsageKind,
    pub file: FileId,
    /// As in [`Use`].
    pub at: u32,
    pub site: Span,
    /// The member of the family that it binds to. A conversion has none.
    pub symbol: Option<Symbol>,
}

pub(super) struct Target<'s> {
    pub entity: Entity<'s>,
    /// The function, and all that is tied to it by overriding or implementing, at any distance.
    pub members: Vec<Entity<'s>>,
    /// The function's own comes first.
    pub declarations: Vec<Declaration<'s>>,
    pub signature: Signature,
    pub usages: Vec<Usage>,
    /// Why the types in its list are not ours to change, if they are not.
    pub obstacle: Option<String>,
}

/// The function that a symbol stands for. For a type, that is its constructor or its `Invoke`.
pub(super) fn function_for(entity: Entity) -> Result<Entity, AnalysisError> {
    let (model, name) = (entity.model(), entity.full_name());
    let wrong = |message: String| Err(AnalysisError::new(ErrorKind::WrongKind, message));
    if let Some(assembly) = entity.assembly() {
        return wrong(format!("{name} is compiled, in {assembly}"));
    }
    let Symbol::Type(id) = entity.symbol else { return Ok(entity) };
    let is_delegate = model.type_def(id).kind == TypeKind::Delegate;
    let mut found = model.members_named(id, if is_delegate { "Invoke" } else { ".ctor" }.into());
    found.retain(|&mut it| is_delegate || !model.member(it).is_synthesized());
    match (model.primary_constructor(id), &found[..]) {
        (Some(only), _) | (None, &[only]) => Ok(entity.related(Symbol::Member(only))),
        (None, []) => wrong(format!("{name} declares no constructor")),
        (None, several) => {
            let selector = |&it| entity.related(Symbol::Member(it)).selector();
            let message = format!("{name} has {} constructors", several.len());
            Err(AnalysisError::new(ErrorKind::AmbiguousSymbol, message)
                .with_candidates(several.iter().map(selector).collect()))
        }
    }
}

/// The declaration whose name is at an offset, if it has a list of parameters.
pub(super) fn function_at<'d>(document: &'d Document, offset: u32) -> Option<Node<'d>> {
    use sharpsight_syntax::Shape;
    let innermost = document.tree.node_at(offset);
    let node = match innermost.kind() {
        // The name of a conversion is its type.
        Kind::Name | Kind::Predefined => innermost.parent()?,
        _ => innermost,
    };
    match node.shape() {
        Shape::TypeDecl { params, .. } | Shape::Property { params, .. } => params.map(|_| node),
        Shape::Method { .. }
        | Shape::LocalFunction { .. }
        | Shape::Constructor { .. }
        | Shape::Delegate { .. }
        | Shape::Operator { .. }
        | Shape::Conversion { .. } => Some(node),
        _ => None,
    }
}

pub(super) fn parameters_of(function: Node) -> Vec<Node> {
    function.children().filter(|child| child.kind() == Kind::Parameter).collect()
}

impl<'s> Target<'s> {
    /// A function with its signature as it is, and no uses yet.
    pub fn of(editor: &Editor<'s>, entity: Entity<'s>) -> Result<Self, EditError> {
        let (members, mut obstacle) = family(entity);
        let (mut declarations, mut seen) = (Vec::new(), FxHashSet::default());
        for &member in &members {
            for at in
                names_of(member).into_iter().filter(|&at| seen.insert(spot(editor.snapshot, at)))
            {
                let document = editor.document(at.0);
                let Some(function) = function_at(&document, at.1) else { continue };
                if document.part(Span::new(at.1, at.1 + 1)).is_err() {
                    obstacle.get_or_insert(format!("{} is generated", member.short_name()));
                } else if is_listed_by(member, function) {
                    declarations.push(Declaration { member, at });
                }
            }
        }
        let Some(first) = declarations.first().filter(|it| it.member.symbol == entity.symbol)
        else {
            let message = format!("{} has no written list of parameters", entity.full_name());
            return Err(AnalysisError::new(ErrorKind::WrongKind, message).into());
        };
        let document = editor.document(first.at.0);
        let old = function_at(&document, first.at.1).map(parameters_of).unwrap_or_default();
        let signature = Signature::unchanged(old.into_iter().filter_map(Old::of).collect());
        Ok(Self { entity, members, declarations, signature, usages: Vec::new(), obstacle })
    }

    pub fn check_is_ours(&self, editor: &Editor) -> Result<(), EditError> {
        let (file, offset) = self.declarations[0].at;
        match &self.obstacle {
            Some(obstacle) if self.signature.reshapes() => {
                let reason = format!("{} must keep its signature: {obstacle}", self.name());
                Err(editor.document(file).refusal(offset, reason))
            }
            _ => Ok(()),
        }
    }

    /// The type whose `Invoke` it is.
    pub fn delegate(&self) -> Option<Entity<'s>> {
        let model = self.entity.model();
        let owner = model.member(self.entity.member()?).owner;
        (model.type_def(owner).kind == TypeKind::Delegate)
            .then(|| self.entity.related(Symbol::Type(owner)))
    }

    /// The record whose primary constructor it is.
    pub fn record(&self) -> Option<Entity<'s>> {
        let (model, id) = (self.entity.model(), self.entity.member()?);
        let owner = model.member(id).owner;
        let is_record = model.type_def(owner).flags.contains(TypeFlags::RECORD);
        (is_record && model.primary_constructor(owner) == Some(id))
            .then(|| self.entity.related(Symbol::Type(owner)))
    }

    pub fn name(&self) -> String {
        self.delegate().unwrap_or(self.entity).short_name()
    }

    pub fn name_in_code(&self) -> String {
        self.delegate().unwrap_or(self.entity).name().to_owned()
    }

    pub fn find_usages(&mut self, editor: &Editor<'s>) -> Result<(), EditError> {
        let mut found = uses_of(editor, self.entity, &self.members, self.delegate().is_some())?;
        if let Some(delegate) = self.delegate() {
            found.extend(delegates::conversions_to(editor, delegate)?);
        }
        if let Some(Entity { symbol: Symbol::Type(id), .. }) = self.record() {
            let model = self.entity.model();
            let made = model.members_named(id, "Deconstruct".into()).into_iter();
            for method in made.filter(|&it| model.member(it).is_synthesized()) {
                let method = self.entity.related(Symbol::Member(method));
                let uses = uses_of(editor, method, &[method], false)?.into_iter();
                found.extend(uses.map(|it| Usage { kind: UsageKind::Deconstruction, ..it }));
            }
        }
        // Each framework of a project finds the same use, and one edit serves them all.
        let mut seen = FxHashSet::default();
        found.retain(|it| seen.insert((spot(editor.snapshot, (it.file, it.at)), it.site.len())));
        self.usages = found;
        Ok(())
    }
}

/// Whether the parameters of a declaration are a member's own. A record's `Equals` is declared by
/// the record too.
fn is_listed_by(member: Entity, function: Node) -> bool {
    let (model, Some(id)) = (member.model(), member.member()) else { return true };
    match function.kind() {
        Kind::TypeDecl => model.primary_constructor(model.member(id).owner) == Some(id),
        Kind::Delegate => member.name() == "Invoke",
        _ => true,
    }
}

fn names_of(member: Entity) -> Vec<At> {
    if let Some(at) = member.declared_at {
        return vec![at];
    }
    let variants = member.variants().into_iter().map(|symbol| member.related(symbol));
    let places = variants.flat_map(|variant| variant.all_places());
    places.map(|place| (place.file, member.name_offset(place))).collect()
}

/// The members of the source that are tied to one, with what ties them to any other.
fn family(subject: Entity) -> (Vec<Entity>, Option<String>) {
    let (mut found, mut obstacle) = (vec![subject], None);
    if subject.member().is_none() {
        return (found, obstacle);
    }
    let mut seen = EntitySet::of(subject);
    let mut next = 0;
    while let Some(&entity) = found.get(next)
        && let Some(id) = entity.member()
    {
        next += 1;
        let (member, Family { above, below, .. }) = (entity.model().member(id), Family::of(entity));
        if (member.is_override() || member.is_explicit_implementation) && above.is_empty() {
            obstacle = Some("it overrides or implements a member that is not found".to_owned());
        }
        for relative in above.into_iter().chain(below.into_iter().map(|(below, _)| below)) {
            if relative.assembly().is_some() {
                obstacle = Some(format!("{} is compiled", relative.short_name()));
            } else if seen.insert(relative) {
                found.push(relative);
            }
        }
    }
    (found, obstacle)
}

/// A delegate is invoked with no word of its own, so its search `reads_all` bodies.
fn uses_of<'s>(
    editor: &Editor<'s>,
    entity: Entity<'s>,
    members: &[Entity<'s>],
    reads_all: bool,
) -> Result<Vec<Usage>, AnalysisError> {
    let (snapshot, model) = (editor.snapshot, entity.model());
    let set: EntitySet = members.iter().copied().filter(|it| it.member().is_some()).collect();
    let is_meant = |file: FileId, symbol: Symbol, at: u32| match entity.declared_at {
        Some(declared) if matches!(symbol, Symbol::Local { .. }) => {
            let found = variables::declaration_of(snapshot, symbol, file, at);
            found.is_some_and(|it| spot(snapshot, it) == spot(snapshot, declared))
        }
        _ => set.contains(model, symbol),
    };
    let usage = |file: FileId, used: &Use| {
        let kind = match (used.usage, used.role) {
            (How::NameOf, _) => return None,
            (_, Role::Doc) => UsageKind::Cref,
            (How::MethodGroup, _) => UsageKind::MethodGroup,
            _ => UsageKind::Call,
        };
        let symbol = *used.target.as_ref().ok()?;
        let is_use = is_meant(file, symbol, used.at);
        is_use.then_some(Usage { kind, file, at: used.at, site: used.site, symbol: Some(symbol) })
    };
    let mut filter = Filter::of(entity);
    filter.accepts_all |= reads_all;
    filter.is_focused =
        entity.member().is_some_and(|id| model.member(id).kind == MemberKind::Method);
    let files = match entity.declared_at {
        Some((file, _)) => vec![file],
        None => Scope::seeing(snapshot, members.iter().copied()).files(),
    };
    filter.scan(snapshot, &files, editor.control, |site: &BodySite, facts: &BodyFacts| {
        facts.uses.iter().filter_map(|used| usage(site.place.file, used)).collect()
    })
}
