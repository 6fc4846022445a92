//! The errors that a change brought: which files it can affect, and which of their errors are new.

use std::collections::BTreeSet;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{AnalysisError, Entity, Filter, descendants, inputs_of};
use sharpsight_semantic::{CompilationId, FileId, Symbol};
use sharpsight_syntax::{Kind, Node, Shape, Span, Tree};
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use super::{Checked, Diagnostic, Diagnostics, diagnostic_of};

/// The errors that `after` has and `before` had not, in the files that differ and in those that
/// their declarations can affect. An error that only moved is not new.
pub fn new_errors(
    before: &Snapshot,
    after: &Snapshot,
    control: &Control,
) -> Result<Diagnostics, AnalysisError> {
    let now = Checked::run(after, &affected(before, after), control)?;
    let doubted = now.doubts.iter().map(|&(_, file, _)| after.source(file).relative_path.as_str());
    let suspects: FxHashSet<_> =
        now.errors.iter().map(|error| error.file.as_str()).chain(doubted).collect();
    let earlier =
        before.files().iter().filter(|file| suspects.contains(file.relative_path.as_str()));
    let then = Checked::run(
        before,
        &earlier.flat_map(|file| &file.ids).copied().collect::<Vec<_>>(),
        control,
    )?;

    // One more use of a name that was in doubt before says nothing.
    let familiar: FxHashSet<_> =
        then.doubts.iter().map(|(.., fault)| (fault.name, fault.code())).collect();
    let doubts =
        now.doubts.iter().filter(|(.., fault)| !familiar.contains(&(fault.name, fault.code())));
    let doubtful = doubts.map(|&(doubt, _, fault)| (doubt, diagnostic_of(after, fault))).collect();

    let (mut old, mut found) = (then.errors, now.errors);
    cancel(&mut old, &mut found, |error| (error.message.clone(), error.source.clone()));
    cancel(&mut old, &mut found, |error| error.message.clone());
    Ok(Diagnostics { found, doubtful, unchecked: Vec::new() })
}

/// Takes out of both lists the pairs that agree in file, code and key.
fn cancel<K: Hash + Eq>(
    old: &mut Vec<Diagnostic>,
    new: &mut Vec<Diagnostic>,
    key: impl Fn(&Diagnostic) -> K,
) {
    let whole_key = |error: &Diagnostic| (error.file.clone(), error.code.clone(), key(error));
    let mut unpaired = FxHashMap::<_, Vec<Diagnostic>>::default();
    old.drain(..).for_each(|error| unpaired.entry(whole_key(&error)).or_default().push(error));
    new.retain(|error| unpaired.get_mut(&whole_key(error)).and_then(Vec::pop).is_none());
    old.extend(unpaired.into_values().flatten());
}

/// What changed declarations can reach.
#[derive(Default)]
struct Reach<'s> {
    /// Whether more than members changed, so that any file of the compilations may bind otherwise.
    is_wide: bool,
    members: Vec<Filter>,
    /// The files of the members' types and their subtypes, which may have to implement or override
    /// them.
    subtypes: BTreeSet<&'s str>,
    compilations: BTreeSet<CompilationId>,
}

fn affected(before: &Snapshot, after: &Snapshot) -> Vec<FileId> {
    let all = || after.files().iter().flat_map(|file| &file.ids).copied();
    let settings = |snapshot: &Snapshot| -> Vec<_> {
        let without_files =
            |c| sharpsight_project::Compilation { files: Vec::new(), ..Clone::clone(c) };
        snapshot.solution().compilations.iter().map(without_files).collect()
    };
    if !std::ptr::eq(before.solution(), after.solution()) && settings(before) != settings(after) {
        return all().collect();
    }
    let (mut changed, mut reach) = (FxHashSet::default(), Reach::default());
    for (own, other) in [(before, after), (after, before)] {
        let others: FxHashMap<_, _> =
            other.files().iter().map(|file| (key_of(file), file)).collect();
        for file in own.files() {
            let counterpart = others.get(&key_of(file)).copied();
            if counterpart.is_none_or(|other| other.text != file.text) {
                changed.insert(file.relative_path.as_str());
                if !std::ptr::eq(before.model(), after.model()) {
                    reach.add(own, file, counterpart.map(|file| (other, file)));
                }
            }
        }
    }
    let sees = |id: CompilationId| {
        let referenced = inputs_of(after, id)
            .project_references
            .iter()
            .map(|to| CompilationId(to.compilation.0 as u32));
        referenced.chain([id]).any(|id| reach.compilations.contains(&id))
    };
    let dependents: FxHashSet<_> = after.model().compilation_ids().filter(|&id| sees(id)).collect();
    let is_affected = |&file: &FileId| {
        let path = after.source(file).relative_path.as_str();
        changed.contains(path)
            || dependents.contains(&file.compilation)
                && (reach.is_wide
                    || reach.subtypes.contains(path)
                    || reach
                        .members
                        .iter()
                        .any(|filter| filter.accepts_file(file, after.outline(file))))
    };
    all().filter(is_affected).collect()
}

fn key_of(file: &SourceFile) -> (&str, &[CompilationId]) {
    (&file.relative_path, &file.compilations)
}

impl<'s> Reach<'s> {
    /// Adds the declarations of a file that its other version lacks.
    fn add(
        &mut self,
        snapshot: &'s Snapshot,
        source: &SourceFile,
        counterpart: Option<(&Snapshot, &SourceFile)>,
    ) {
        self.compilations.extend(&source.compilations);
        let Some((other, other_source)) = counterpart else {
            self.is_wide = true;
            return;
        };
        for (&file, &other_file) in source.ids.iter().zip(&other_source.ids) {
            let (tree, other_tree) = (snapshot.outline(file), other.outline(other_file));
            self.is_wide |= frame(tree) != frame(other_tree) || !tree.errors().is_empty();
            if self.is_wide {
                return;
            }
            let mut kept = FxHashMap::<_, usize>::default();
            members(other, other_file).for_each(|(_, key)| *kept.entry(key).or_default() += 1);
            for (entity, key) in members(snapshot, file) {
                match kept.get_mut(&key).filter(|count| **count > 0) {
                    Some(count) => *count -= 1,
                    None => self.add_member(entity),
                }
            }
        }
    }

    fn add_member(&mut self, member: Entity<'s>) {
        let (snapshot, model) = (member.snapshot, member.model());
        let Some(id) = member.member() else { return };
        let owner = member.related(Symbol::Type(model.member(id).owner));
        let types =
            descendants(owner).into_iter().map(|id| owner.related(Symbol::Type(id))).chain([owner]);
        let files = types
            .flat_map(|ty| ty.places())
            .map(|place| snapshot.source(place.file).relative_path.as_str());
        self.subtypes.extend(files);
        // Every creation must set it.
        self.is_wide |= model.member(id).flags.contains(sharpsight_semantic::MemberFlags::REQUIRED);
        self.members.push(Filter::of(member));
    }
}

/// Each member of a file, with its type's name and its text without bodies.
fn members(
    snapshot: &Snapshot,
    file: FileId,
) -> impl Iterator<Item = (Entity<'_>, (String, String))> {
    let (model, tree) = (snapshot.model(), snapshot.outline(file));
    model.declarations(file).into_iter().filter_map(move |declaration| {
        let Symbol::Member(id) = declaration.symbol else { return None };
        let owner = model.display(
            model.instance_type(model.member(id).owner),
            sharpsight_semantic::Qualify::Namespaces,
        );
        let node = tree.node(declaration.place.node);
        let bodies =
            node.descendants().filter(|inner| inner.kind() == Kind::Deferred).map(Node::span);
        let text = format!("{} {}", model.member(id).name, without(tree, node.span(), bodies));
        Some((Entity::new(snapshot, declaration.symbol), (owner, text)))
    })
}

/// A file's usings, namespaces and the heads of its types.
fn frame(tree: &Tree) -> Vec<String> {
    let holds_members = |node: Node| {
        matches!(
            node.kind(),
            Kind::CompilationUnit | Kind::Namespace | Kind::TypeDecl | Kind::Extension
        )
    };
    let head = |node: Node| match node.shape() {
        Shape::Namespace { name, .. } => Some(name.text().to_owned()),
        Shape::TypeDecl { .. } | Shape::Extension { .. } => {
            let text = node.text();
            let members = node.children().find(|child| is_member(*child) || holds_members(*child));
            let head = members
                .map_or(text, |first| &text[..(first.span().start - node.span().start) as usize]);
            // Comments on the first member follow the brace.
            let last_part = node.children().take_while(|child| Some(*child) != members).last();
            let from = last_part.map_or(0, |part| (part.span().end - node.span().start) as usize);
            Some(head[..head[from..].find('{').map_or(head.len(), |brace| from + brace)].to_owned())
        }
        Shape::UsingDirective { .. }
        | Shape::ExternAlias { .. }
        | Shape::Delegate { .. }
        | Shape::Attribute { .. } => Some(node.text().to_owned()),
        _ => None,
    };
    tree.root().descendants_where(holds_members).filter_map(head).collect()
}

fn is_member(node: Node) -> bool {
    use Kind::*;
    matches!(
        node.kind(),
        Field
            | Method
            | Constructor
            | Destructor
            | Operator
            | Conversion
            | Property
            | EnumMember
            | Delegate
    )
}

/// The text of a span, less some spans in it that are in order.
fn without(tree: &Tree, whole: Span, holes: impl Iterator<Item = Span>) -> String {
    let (mut text, mut from) = (String::new(), whole.start);
    for hole in holes.chain([Span::empty(whole.end)]) {
        text += &tree.text()[from as usize..hole.start.max(from) as usize];
        from = hole.end;
    }
    text
}
