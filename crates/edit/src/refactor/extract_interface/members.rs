//! Chooses the members of the interface, and writes their headers.

use rustc_hash::FxHashSet;
use sharpsight_navigation::{AnalysisError, Entity, EntitySet, ErrorKind, select_to_edit};
use sharpsight_semantic::{Access, Known, MemberId, MemberKind, Model, Place, Symbol};
use sharpsight_syntax::{AccessorKind, DocTarget, Kind, List, Modifiers, Node, Shape, Span};
use sharpsight_workspace::Control;

use super::conditions;
use super::copying::Copier;
use crate::EditError;
use crate::change::Text;
use crate::code::layout::{indentation, line_before};
use crate::code::tags::element_around;
use crate::code::{Document, next_token};

/// The attributes that callers rely on, and that the compiler or the trimmer wants on both sides.
const CONTRACT_ATTRIBUTES: [&str; 15] = [
    "AllowNull",
    "DisallowNull",
    "DoesNotReturn",
    "DynamicallyAccessedMembers",
    "Experimental",
    "IndexerName",
    "MaybeNull",
    "NotNull",
    "NotNullIfNotNull",
    "Obsolete",
    "RequiresDynamicCode",
    "RequiresUnreferencedCode",
    "SupportedOSPlatform",
    "UnscopedRef",
    "UnsupportedOSPlatform",
];

pub(super) struct Chosen<'s> {
    pub entity: Entity<'s>,
    place: Place,
}

fn overrides_object(model: &Model, id: MemberId) -> bool {
    let root =
        std::iter::successors(Some(id), |&it| Some(model.overridden(it)?.id)).last().unwrap_or(id);
    model.type_def(model.member(root).owner).known == Some(Known::Object)
}

/// The public instance members that any framework has, in the order of the source.
fn candidates(subject: Entity<'_>) -> Vec<Chosen<'_>> {
    let (snapshot, model) = (subject.snapshot, subject.model());
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for variant in subject.variants() {
        let Symbol::Type(owner) = variant else { continue };
        for id in model.members(owner).filter(|&id| model.defining_part(id) == id) {
            let (member, Some(place)) = (model.member(id), model.place(id)) else { continue };
            let source = snapshot.source(place.file);
            let entity = subject.related(Symbol::Member(id));
            if member.access == Access::Public
                && !member.is_static()
                && !matches!(
                    member.kind,
                    MemberKind::Field | MemberKind::Constructor | MemberKind::Operator
                )
                && (!member.is_synthesized() || place.declarator.is_some())
                && !source.is_generated
                && snapshot.is_authored(place.file, entity.name_offset(place))
                && !entity.is_modelled()
                && seen.insert((&source.path, entity.name_offset(place)))
            {
                found.push(Chosen { entity, place });
            }
        }
    }
    found.sort_by_key(|it| (&snapshot.source(it.place.file).path, it.entity.name_offset(it.place)));
    found
}

pub(super) fn choose<'s>(
    subject: Entity<'s>,
    asked: &[&str],
    notes: &mut Vec<String>,
    control: &Control,
) -> Result<Vec<Chosen<'s>>, EditError> {
    let (model, mut all) = (subject.model(), candidates(subject));
    if asked.is_empty() {
        all.retain(|it| it.entity.member().is_some_and(|id| !overrides_object(model, id)));
        for skipped in all.extract_if(.., |it| inherits_constraints(it.entity)) {
            notes.push(format!(
                "{} is left out, since it inherits its constraints",
                skipped.entity.short_name()
            ));
        }
        return Ok(all);
    }
    let mut wanted = EntitySet::default();
    for &written in asked {
        let is_named = |it: &&Chosen| {
            it.entity.name() == written || written == "this" && it.entity.name() == "Item"
        };
        let mut found: Vec<_> = all.iter().filter(is_named).map(|it| it.entity).collect();
        for selector in [format!("{}.{written}", subject.qualified_name()), written.to_owned()] {
            let selected = found
                .is_empty()
                .then(|| select_to_edit(subject.snapshot, &selector, None, control).ok());
            let is_candidate = |it: &Entity| {
                all.iter().any(|own| EntitySet::of(*it).contains(model, own.entity.symbol))
            };
            found.extend(selected.flatten().filter(is_candidate));
        }
        if found.is_empty() {
            let message =
                format!("{} declares no public instance member `{written}`", subject.short_name());
            let mut names: Vec<_> = all.iter().map(|it| it.entity.name().to_owned()).collect();
            names.dedup();
            return Err(AnalysisError::new(ErrorKind::SymbolNotFound, message)
                .with_candidates(names)
                .into());
        }
        for entity in found {
            wanted.insert(entity);
        }
    }
    all.retain(|it| wanted.contains(model, it.entity.symbol));
    Ok(all)
}

/// Whether it is an override of a generic method with constraints, which it does not spell.
fn inherits_constraints(entity: Entity) -> bool {
    let (model, Some(id)) = (entity.model(), entity.member()) else { return false };
    let is_constrained = |&it: &_| {
        !model.keyword_constraints(it).is_empty() || !model.constraint_types(it).is_empty()
    };
    model.member(id).is_override() && model.member(id).type_params.iter().any(is_constrained)
}

/// The lines of all the members. `home` is where the type's name is, whose directives hold already.
pub(super) fn write<'s>(
    copier: &mut Copier<'s>,
    chosen: &[Chosen<'s>],
    margin: &str,
    home: (&Document, u32),
) -> Result<Text, EditError> {
    let outer = conditions::at(home.0.text(), home.1);
    let mut nullable = conditions::nullable_at(home.0.text(), home.1);
    let mut members = Vec::new();
    for member in chosen {
        let document = copier.document(member.place.file);
        let (text, name_at) = (document.text(), member.entity.name_offset(member.place));
        let mut lines = Text::default();
        let own = conditions::nullable_at(text, name_at);
        if own != nullable && !document.is_markup() {
            lines.push(format!("{}\n", own.as_deref().unwrap_or("#nullable restore")));
            nullable = own;
        }
        let mut writer = Writer {
            copier,
            document: &document,
            margin,
            from: indentation(line_before(text, name_at)),
        };
        let header = writer.member(document.tree.node_at(name_at), member.entity)?;
        members
            .push(lines.then(conditions::wrap(&conditions::beyond(&outer, text, name_at), header)));
    }
    Ok(Text::joined(members, "\n"))
}

/// Writes one member.
struct Writer<'a, 's> {
    copier: &'a mut Copier<'s>,
    document: &'a Document<'s>,
    margin: &'a str,
    /// The member's old indentation.
    from: &'a str,
}

fn attribute_name(attribute: Node<'_>) -> &str {
    let Shape::Attribute { name, .. } = attribute.shape() else { return "" };
    let last = name.text().rsplit('.').next().unwrap_or_default();
    last.strip_suffix("Attribute").unwrap_or(last)
}

impl Writer<'_, '_> {
    fn copy(&mut self, span: Span) -> Result<Text, EditError> {
        Ok(self.copier.copy(self.document, span)?.reindented(self.from, self.margin))
    }

    fn member(&mut self, named: Node, entity: Entity) -> Result<Text, EditError> {
        let node =
            if named.kind() == Kind::Declarator { named.parent().unwrap_or(named) } else { named };
        let mut text = Text::of(self.margin).then(self.documentation(node)?);
        let own_attributes = node
            .children()
            .filter(|it| it.kind() == Kind::Attribute && node.kind() != Kind::Parameter);
        for attribute in self.attributes(own_attributes)? {
            text = text.then(attribute).then(format!("\n{}", self.margin));
        }
        if let Shape::Method { modifiers, .. } | Shape::Property { modifiers, .. } = node.shape()
            && modifiers.contains(Modifiers::UNSAFE)
        {
            text.push("unsafe ");
        }
        match (node.shape(), named.shape()) {
            (Shape::Method { return_type, name, type_params, params, constraints, .. }, _) => {
                let before = type_params
                    .last()
                    .map_or(name.span().end, |it| self.after_token(it.span().end));
                let end =
                    constraints.last().map_or(self.end_of_list(before, params), |it| it.span().end);
                text = text
                    .then(self.header(Span::new(return_type.span().start, end), params)?)
                    .then(";");
            }
            (Shape::Property { is_event: true, ty, name, .. }, _)
            | (Shape::Field { ty, .. }, Shape::Declarator { name, .. }) => {
                text = text
                    .then("event ")
                    .then(self.copy(ty.span())?)
                    .then(" ")
                    .then(self.copy(name.span())?)
                    .then(";");
            }
            (Shape::Property { ty, name, params, accessors, .. }, _) => {
                let end =
                    params.map_or(name.span().end, |it| self.end_of_list(name.span().end, it));
                let span = Span::new(ty.span().start, end);
                text.push(match params {
                    Some(params) => self.header(span, params)?,
                    None => self.copy(span)?,
                });
                text.push(self.accessors(accessors)?);
            }
            (Shape::Parameter { ty: Some(ty), name, .. }, _) => {
                let is_init_only =
                    entity.member().is_some_and(|id| entity.model().is_init_only(id));
                text = text.then(self.copy(ty.span())?).then(" ").then(self.copy(name.span())?);
                text.push(if is_init_only { " { get; init; }" } else { " { get; set; }" });
            }
            _ => {
                return Err(self.document.refusal(node.span().start, "this member cannot be read"));
            }
        }
        Ok(text.then("\n"))
    }

    fn after_token(&self, offset: u32) -> u32 {
        next_token(self.document.text(), offset) + 1
    }

    /// The offset after the closing bracket of a list that follows `before`.
    fn end_of_list(&self, before: u32, parameters: List) -> u32 {
        self.after_token(parameters.last().map_or(self.after_token(before), |it| it.span().end))
    }

    /// A header without `[EnumeratorCancellation]`, which means nothing where there is no body.
    fn header(&mut self, span: Span, parameters: List) -> Result<Text, EditError> {
        let text = self.document.text();
        if conditions::at(text, span.start) != conditions::at(text, span.end) {
            return Err(self
                .document
                .refusal(span.start, "an `#if` cuts through this member's header"));
        }
        let attributes = parameters.iter().flat_map(Node::children);
        let mut splices = Vec::new();
        for attribute in
            attributes.filter(|&it| attribute_name(it) == "EnumeratorCancellation").map(Node::span)
        {
            let (before, after) =
                (text[..attribute.start as usize].trim_end(), next_token(text, attribute.end));
            let start = before.len() as u32 - 1;
            splices.push(match (before.ends_with('['), text[after as usize..].starts_with(']')) {
                (true, true) => Span::new(start, next_token(text, after + 1)),
                (true, false) => Span::new(attribute.start, next_token(text, after + 1)),
                (false, _) => Span::new(start, attribute.end),
            });
        }
        let splices = splices.into_iter().map(|span| (span, String::new())).collect();
        Ok(self.copier.copy_with(self.document, span, splices)?.reindented(self.from, self.margin))
    }

    fn attributes<'t>(
        &mut self,
        all: impl Iterator<Item = Node<'t>>,
    ) -> Result<Vec<Text>, EditError> {
        let mut found = Vec::new();
        let text = self.document.text();
        for attribute in all.filter(|&it| CONTRACT_ATTRIBUTES.contains(&attribute_name(it))) {
            let Shape::Attribute { target, name, .. } = attribute.shape() else { continue };
            let target = target.map_or(String::new(), |it| format!("{}: ", it.text()));
            let copy = self.copy(Span::new(name.span().start, attribute.span().end))?;
            let copy = Text::of(format!("[{target}")).then(copy).then("]");
            let outer =
                attribute.parent().map_or(Vec::new(), |it| conditions::at(text, it.span().end));
            found.push(match &conditions::beyond(&outer, text, attribute.span().start)[..] {
                [] => copy,
                own => {
                    let opening: String = own
                        .iter()
                        .flatten()
                        .map(|line| format!("{line}\n{}", self.margin))
                        .collect();
                    Text::of(opening)
                        .then(copy)
                        .then(format!("\n{}#endif", self.margin).repeat(own.len()))
                }
            });
        }
        Ok(found)
    }

    /// ` { get; set; }`, with only the accessors that are as public as the property.
    fn accessors(&mut self, accessors: List) -> Result<Text, EditError> {
        let mut text = Text::of(if accessors.is_empty() { " { get; " } else { " { " });
        for accessor in accessors {
            let Shape::Accessor { attributes, modifiers, kind, .. } = accessor.shape() else {
                continue;
            };
            if modifiers.intersects(Modifiers::PRIVATE | Modifiers::PROTECTED | Modifiers::INTERNAL)
            {
                continue;
            }
            for attribute in self.attributes(attributes.iter())? {
                text = text.then(attribute).then(" ");
            }
            text.push(match kind {
                AccessorKind::Set => "set; ",
                AccessorKind::Init => "init; ",
                _ => "get; ",
            });
        }
        Ok(text.then("}"))
    }

    /// A member's doc comment and the margin after it. A record's property has that of its `<param>`.
    fn documentation(&mut self, node: Node) -> Result<Text, EditError> {
        let (document, next_line) = (self.document, format!("\n{}", self.margin));
        let Shape::Parameter { name, .. } = node.shape() else {
            let Some(comment) = document.tree.doc_comment(node) else { return Ok(Text::default()) };
            let span = Span::new(
                comment.span.start,
                comment.span.start + comment.text.trim_end().len() as u32,
            );
            return Ok(self.copy(span)?.then(next_line));
        };
        let Some(comment) = node.parent().and_then(|record| document.tree.doc_comment(record))
        else {
            return Ok(Text::default());
        };
        let mut tags = document
            .tree
            .doc_references()
            .filter(|it| it.describes && comment.span.covers(it.value));
        let tag = tags
            .find(|it| matches!(it.target, DocTarget::Parameter(own) if own.name() == name.name()));
        let element =
            tag.and_then(|it| element_around(document.text(), comment.span, it.value.start));
        let content = element.and_then(|span| {
            let whole = &document.text()[span.range()];
            Some(Span::new(
                span.start + whole.find('>')? as u32 + 1,
                span.start + whole.rfind("</")? as u32,
            ))
        });
        let Some(content) = content else { return Ok(Text::default()) };
        let from = indentation(line_before(document.text(), comment.span.start));
        let copy =
            self.copier.copy_of_type_doc(document, content, &[])?.reindented(from, self.margin);
        Ok(Text::of("/// <summary>").then(copy).then("</summary>").then(next_line))
    }
}
