//! Declares an interface for a type's public members, in a new file, and has the type implement it.
//!
//! `members` chooses the members and writes their headers. `copying` takes text out of the type,
//! and `file` puts the interface into a file that looks like the type's own.

mod conditions;
mod copying;
mod file;
mod members;

use sharpsight_navigation::{AnalysisError, Entity, ErrorKind, Filter, select_to_edit};
use sharpsight_semantic::{Access, Name, Symbol, TypeFlags, TypeId, TypeKind, TypeName};
use sharpsight_syntax::{List, Modifiers, Node, Shape, Span};
use sharpsight_workspace::{Control, Snapshot};

use self::copying::Copier;
use super::Plan;
use crate::EditError;
use crate::change::Text;
use crate::code::checked_identifier;
use crate::code::layout::{indentation, line_before, starts_line};
use crate::code::tags::element_around;
use crate::code::{Document, next_token};

pub struct Request<'a> {
    pub symbol: &'a str,
    pub project: Option<&'a str>,
    /// Without one, it is the type's name after an `I`.
    pub new_name: Option<&'a str>,
    /// Names or selectors. With none, all public members are meant.
    pub members: Vec<&'a str>,
}

pub fn plan(snapshot: &Snapshot, request: &Request, control: &Control) -> Result<Plan, EditError> {
    let subject = select_to_edit(snapshot, request.symbol, request.project, control)?;
    let id = checked_type(subject)?;
    let model = snapshot.model();
    let name = checked_identifier(request.new_name.unwrap_or(&format!("I{}", subject.name())))?;
    let (document, name_at) = main_part(subject)?;
    let declaration = document.tree.node_at(name_at);
    let path = document.original.path.with_file_name(format!("{name}.cs"));
    if snapshot.files().iter().any(|it| it.path == path) || snapshot.read_beside(&path).is_some() {
        return Err(
            document.refusal(name_at, format!("{} exists already", snapshot.relative(&path)))
        );
    }
    let is_local = |it: Node| matches!(it.shape(), Shape::TypeDecl { modifiers, .. } if modifiers.contains(Modifiers::FILE));
    if declaration.ancestors().chain([declaration]).any(is_local) {
        return Err(document.refusal(name_at, "a `file` type cannot be seen from another file"));
    }

    let mut plan =
        Plan { action: format!("extract {name} from {}", subject.short_name()), ..Plan::default() };
    let chosen = members::choose(subject, &request.members, &mut plan.notes, control)?;
    if chosen.is_empty() {
        return Err(document
            .refusal(name_at, format!("{} has no public instance member", subject.short_name())));
    }
    let mut copier = Copier::new(id, &chosen, &document, control);
    let (style, margin) = (document.style(), file::margin(&document, declaration));
    let conditions = conditions::at(document.text(), name_at);
    let body = members::write(
        &mut copier,
        &chosen,
        &format!("{margin}{}", style.indent),
        (&document, name_at),
    )?;

    let (type_parameters, constraints) = copier.type_parameters(declaration)?;
    let site = document.site_at(name_at);
    let meaning = |site| {
        snapshot.uncancellable_semantics().type_name(
            site,
            name.as_str().into(),
            type_parameters.len(),
        )
    };
    if site.map(meaning).is_some_and(|it| it != TypeName::Free) {
        return Err(document.refusal(name_at, format!("`{name}` means another type here already")));
    }
    let names: Vec<_> = type_parameters.iter().map(|(name, _)| *name).collect();
    let is_public = model.nesting(id).all(|it| model.type_def(it).access == Access::Public);
    let mut interface = Text::of(margin.as_str()).then(documentation(
        &mut copier,
        &document,
        declaration,
        &names,
        &margin,
    )?);
    interface.push(format!("{} interface {name}", if is_public { "public" } else { "internal" }));
    let mut reference = name.clone();
    if !names.is_empty() {
        let copies = type_parameters.into_iter().map(|(_, text)| text);
        interface = interface.then("<").then(Text::joined(copies, ", ")).then(">");
        reference +=
            &format!("<{}>", names.iter().map(Name::as_str).collect::<Vec<_>>().join(", "));
    }
    for (clause, has_own_line) in constraints {
        interface.push(if has_own_line {
            format!("\n{margin}{}", style.indent)
        } else {
            " ".to_owned()
        });
        interface.push(clause);
    }
    let has_own_brace_line = style.has_own_brace_line
        && !declaration.text().lines().next().is_some_and(|it| it.trim_end().ends_with('{'));
    interface.push(if has_own_brace_line { format!("\n{margin}{{\n") } else { " {\n".to_owned() });
    interface = interface.then(body).then(format!("{margin}}}\n"));

    plan.change.create(
        &path,
        file::around(&copier, &document, declaration, &conditions, &name, interface),
    );
    let (offset, separator) = end_of_bases(&document, declaration);
    plan.change.replace(document.part(Span::empty(offset))?, format!("{separator}{reference}"));
    plan.intent.filter = Filter::of_words([name, subject.name().to_owned()]);
    plan.intent.bounds_errors = true;
    plan.intent.changes_bases = true;
    Ok(plan)
}

fn checked_type(subject: Entity) -> Result<TypeId, AnalysisError> {
    let name = subject.full_name();
    let wrong = |message: String| Err(AnalysisError::new(ErrorKind::WrongKind, message));
    let Symbol::Type(id) = subject.symbol else { return wrong(format!("{name} is not a type")) };
    let def = subject.model().type_def(id);
    if let Some(assembly) = subject.assembly() {
        return wrong(format!("{name} is compiled, in {assembly}"));
    }
    match def.kind {
        _ if def.flags.contains(TypeFlags::STATIC) => {
            wrong(format!("{name} is static, and can implement nothing"))
        }
        TypeKind::Class | TypeKind::Struct => Ok(id),
        _ => wrong(format!("{name} is not a class, a struct or a record")),
    }
}

/// The part that gets the interface, with the offset of its name: that which has a base list, or
/// else that whose file is named after the type.
fn main_part(subject: Entity<'_>) -> Result<(Document<'_>, u32), EditError> {
    let snapshot = subject.snapshot;
    let rank = |place: &sharpsight_semantic::Place| {
        let node = snapshot.outline(place.file).node(place.node);
        let has_bases = matches!(node.shape(), Shape::TypeDecl { bases, .. } if !bases.is_empty());
        let stem = snapshot.source(place.file).path.file_stem();
        (!has_bases, stem.is_none_or(|it| it != subject.name()))
    };
    let is_written = |place: &sharpsight_semantic::Place| {
        let source = snapshot.source(place.file);
        !source.is_generated && !source.is_synthetic && source.origin.is_none()
    };
    let Some(place) = subject.places().into_iter().filter(is_written).min_by_key(rank) else {
        let message =
            format!("{} is declared in no C# file that can be edited", subject.full_name());
        return Err(AnalysisError::new(ErrorKind::WrongKind, message).into());
    };
    Ok((Document::new(snapshot, place.file), subject.name_offset(place)))
}

/// The type's summary and the tags of the interface's type parameters, each with the margin after it.
fn documentation(
    copier: &mut Copier,
    document: &Document,
    declaration: Node,
    type_parameters: &[Name],
    margin: &str,
) -> Result<Text, EditError> {
    let mut text = Text::default();
    let Some(comment) =
        document.tree.doc_comment(declaration).filter(|it| it.text.starts_with("///"))
    else {
        return Ok(text);
    };
    let starts = std::iter::once("<summary".to_owned())
        .chain(type_parameters.iter().map(|it| format!("<typeparam name=\"{it}\"")));
    for start in starts {
        let at = comment.text.find(&start).map(|at| comment.span.start + at as u32 + 1);
        if let Some(element) = at.and_then(|at| element_around(document.text(), comment.span, at)) {
            let from = indentation(line_before(document.text(), comment.span.start));
            let copy = copier
                .copy_of_type_doc(document, element, type_parameters)?
                .reindented(from, margin);
            text = text.then("/// ").then(copy).then(format!("\n{margin}"));
        }
    }
    Ok(text)
}

/// Where one more base goes, and what comes before it.
fn end_of_bases(document: &Document, declaration: Node) -> (u32, String) {
    let text = document.text();
    let Shape::TypeDecl { name, type_params, params, bases, .. } = declaration.shape() else {
        return (declaration.span().end, String::new());
    };
    // A base that only some frameworks have is no place to put one that all must.
    let depth = conditions::at(text, name.span().start).len();
    if let Some(last) =
        bases.iter().rfind(|it| conditions::at(text, it.span().start).len() == depth)
    {
        let before = line_before(text, last.span().start);
        let has_own_line = bases.len() > 1 && starts_line(text, last.span().start);
        return (
            last.span().end,
            if has_own_line { format!(",\n{before}") } else { ", ".to_owned() },
        );
    }
    let after_token = |offset: u32| next_token(text, offset) + 1;
    let mut end = type_params.last().map_or(name.span().end, |last| after_token(last.span().end));
    if let Some(params) = params {
        end = after_token(List::last(params).map_or(after_token(end), |last| last.span().end));
    }
    (end, " : ".to_owned())
}
