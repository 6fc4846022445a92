//! Which files may have other errors after a change.
//!
//! | What changed | What is affected, beside the changed files |
//! |---|---|
//! | Only bodies | The other parts of their types, and the files whose fields they use |
//! | Members | The files that may use them, and those of their types and subtypes |
//! | Files, `using`s or the heads of types | All files of the projects that can see them |
//! | A project's settings | Everything |

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{AnalysisError, Entity, Filter, descendants, inputs_of};
use sharpsight_project::Compilation;
use sharpsight_semantic::{
    CompilationId, FileId, MemberFlags, MemberId, MemberKind, Qualify, Symbol, TypeKind,
};
use sharpsight_syntax::{Kind, Node, Shape};
use sharpsight_workspace::{Control, Snapshot, SourceFile};

/// The files of `after` that must be checked again.
///
/// Whoever made the change may know that only the code which a filter accepts can bind otherwise.
/// That filter, `bounds`, then stands in for all the files that can see a changed type.
pub(crate) fn affected_files(
    before: &Snapshot,
    after: &Snapshot,
    bounds: Option<&Filter>,
    control: &Control,
) -> Result<Vec<FileId>, AnalysisError> {
    let all = after.files().iter().flat_map(|file| &file.ids).copied();
    if !std::ptr::eq(before.solution(), after.solution()) && settings(before) != settings(after) {
        return Ok(all.collect());
    }
    // Snapshots share their model if no declaration differs.
    let have_same_declarations = std::ptr::eq(before.model(), after.model());
    let mut changed = FxHashSet::default();
    let mut reach = Reach::default();
    // What was removed shows on the one pass, and what was added on the other.
    for (own, other) in [(before, after), (after, before)] {
        let others: FxHashMap<_, _> =
            other.files().iter().map(|file| (identity(file), file)).collect();
        for file in own.files() {
            let counterpart = others.get(&identity(file)).copied();
            if counterpart.is_some_and(|counterpart| counterpart.text == file.text) {
                continue;
            }
            changed.insert(file.relative_path.as_str());
            for &id in &file.ids {
                let partners = partners_of(own, id, control)?.into_iter();
                changed.extend(partners.map(|partner| own.source(partner).relative_path.as_str()));
            }
            if !have_same_declarations {
                let counterpart = counterpart.map(|file| Version { snapshot: other, file });
                reach.add_file(Version { snapshot: own, file }, counterpart);
            }
        }
    }

    let dependents: FxHashSet<_> =
        after.model().compilation_ids().filter(|&id| reach.is_seen_from(after, id)).collect();
    let is_affected = |&file: &FileId| {
        changed.contains(after.source(file).relative_path.as_str())
            || dependents.contains(&file.compilation)
                && (after.source(file).stems_from_source() || reach.may_touch(after, file, bounds))
    };
    Ok(all.filter(is_affected).collect())
}

/// The files whose warnings rest on the bodies of a file, such as that a field is never assigned.
fn partners_of(
    snapshot: &Snapshot,
    file: FileId,
    control: &Control,
) -> Result<Vec<FileId>, AnalysisError> {
    let model = snapshot.model();
    let mut types: FxHashSet<_> = model.types_in(file).map(|(id, _)| id).collect();
    let touches = snapshot.findings(file, control)?.flat_map(|body| &body.touches);
    types.extend(touches.filter_map(|&(symbol, _)| model.owner_of(symbol)));
    Ok(types.into_iter().flat_map(|id| model.parts(id)).map(|part| part.file).collect())
}

/// The inputs of each compilation, apart from its list of files.
fn settings(snapshot: &Snapshot) -> Vec<Compilation> {
    let compilations = snapshot.solution().compilations.iter();
    compilations.map(|inputs| Compilation { files: Vec::new(), ..Clone::clone(inputs) }).collect()
}

/// A file that joins or leaves a compilation counts as another file.
fn identity(file: &SourceFile) -> (&str, &[CompilationId]) {
    (&file.relative_path, &file.compilations)
}

/// A file as one of the two snapshots has it.
#[derive(Clone, Copy)]
struct Version<'s> {
    snapshot: &'s Snapshot,
    file: &'s SourceFile,
}

/// What the changed declarations can reach.
#[derive(Default)]
struct Reach<'s> {
    /// Those in which declarations changed.
    compilations: BTreeSet<CompilationId>,
    /// Whether more than members changed, so that any file that sees them may bind otherwise.
    is_wide: bool,
    /// For each changed member, a test of whether a file may use it.
    members: Vec<Filter>,
    /// The files of the members' types and their subtypes, which may have to implement or override
    /// them.
    subtype_files: BTreeSet<&'s str>,
}

impl<'s> Reach<'s> {
    /// Adds the declarations of a file that its other version lacks.
    fn add_file(&mut self, own: Version<'s>, other: Option<Version<'s>>) {
        self.compilations.extend(&own.file.compilations);
        let Some(other) = other else {
            self.is_wide = true;
            return;
        };
        for (&file, &other_file) in own.file.ids.iter().zip(&other.file.ids) {
            let (tree, other_tree) =
                (own.snapshot.outline(file), other.snapshot.outline(other_file));
            if frame(tree.root()) != frame(other_tree.root()) || !tree.errors().is_empty() {
                self.is_wide = true;
                return;
            }
            // A member can be declared twice, so the other version's are counted off.
            let mut unmatched = FxHashMap::<MemberText, usize>::default();
            for (_, text) in members(other.snapshot, other_file) {
                *unmatched.entry(text).or_default() += 1;
            }
            for (member, text) in members(own.snapshot, file) {
                match unmatched.get_mut(&text) {
                    Some(count) if *count > 0 => *count -= 1,
                    _ => self.add_member(own.snapshot, member),
                }
            }
        }
    }

    fn add_member(&mut self, snapshot: &'s Snapshot, id: MemberId) {
        let declared = snapshot.model().member(id);
        let member = Entity::new(snapshot, Symbol::Member(id));
        let owner = member.related(Symbol::Type(declared.owner));
        let subtypes = descendants(owner).into_iter().map(|id| owner.related(Symbol::Type(id)));
        for place in subtypes.chain([owner]).flat_map(|ty| ty.places()) {
            self.subtype_files.insert(&snapshot.source(place.file).relative_path);
        }
        // Every creation must set a required member, and one that does not never names it.
        self.is_wide |= declared.flags.contains(MemberFlags::REQUIRED);
        // Other constants are worked out from a constant, and a struct is assigned field by field.
        let is_of_struct = snapshot.model().type_def(declared.owner).kind == TypeKind::Struct;
        self.is_wide |= declared.flags.contains(MemberFlags::CONST)
            || is_of_struct && declared.kind != MemberKind::Method
            || declared.name == "Main";
        self.members.push(Filter::of(member));
    }

    /// Whether a compilation has changed declarations, or references one that has.
    fn is_seen_from(&self, snapshot: &Snapshot, id: CompilationId) -> bool {
        let references = inputs_of(snapshot, id).project_references.iter();
        let referenced = references.map(|to| CompilationId(to.compilation.0 as u32));
        referenced.chain([id]).any(|visible| self.compilations.contains(&visible))
    }

    fn may_touch(&self, snapshot: &Snapshot, file: FileId, bounds: Option<&Filter>) -> bool {
        self.is_wide && bounds.is_none_or(|it| it.accepts_file(file, snapshot.outline(file)))
            || self.subtype_files.contains(snapshot.source(file).relative_path.as_str())
            || self.members.iter().any(|filter| filter.accepts_file(file, snapshot.outline(file)))
    }
}

/// What tells whether a member is the same in two versions of its file.
#[derive(PartialEq, Eq, Hash)]
struct MemberText {
    owner: String,
    /// The fields of `int a, b;` share their declaration.
    name: &'static str,
    without_bodies: String,
}

fn members(snapshot: &Snapshot, file: FileId) -> Vec<(MemberId, MemberText)> {
    let (model, tree) = (snapshot.model(), snapshot.outline(file));
    let mut members = Vec::new();
    for declaration in model.declarations(file) {
        let Symbol::Member(id) = declaration.symbol else { continue };
        let member = model.member(id);
        let text = MemberText {
            owner: model.display(model.instance_type(member.owner), Qualify::Namespaces),
            name: member.name.as_str(),
            without_bodies: text_without_bodies(tree.node(declaration.place.node)),
        };
        members.push((id, text));
    }
    members
}

fn text_without_bodies(member: Node<'_>) -> String {
    let file_text = member.tree().text();
    let mut text = String::new();
    let mut from = member.span().start as usize;
    for body in member.descendants().filter(|inner| inner.kind() == Kind::Deferred) {
        text += &file_text[from..from.max(body.span().start as usize)];
        from = body.span().end as usize;
    }
    text + &file_text[from..from.max(member.span().end as usize)]
}

/// All that a file declares beside members: its `using`s, namespaces, attributes and the heads of
/// its types.
fn frame(root: Node<'_>) -> Vec<&str> {
    let mut parts = Vec::new();
    for node in root.descendants_where(holds_members) {
        match node.shape() {
            Shape::Namespace { name, .. } => parts.push(name.text()),
            Shape::TypeDecl { .. } | Shape::Extension { .. } => parts.push(head_of(node)),
            Shape::UsingDirective { .. }
            | Shape::ExternAlias { .. }
            | Shape::Delegate { .. }
            | Shape::Attribute { .. } => parts.push(node.text()),
            _ => {}
        }
    }
    parts
}

/// The text of a type before its opening brace: `public class Cart : IPriced `.
fn head_of(ty: Node<'_>) -> &str {
    let offset_of = |position: u32| (position - ty.span().start) as usize;
    // The brace lies between the last part of the head and the first member. An attribute or a
    // default value in the head can hold braces too.
    let mut parts_end = 0;
    let mut members_start = ty.text().len();
    for child in ty.children() {
        if is_member(child) || holds_members(child) {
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

fn is_member(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        Kind::Field
            | Kind::Method
            | Kind::Constructor
            | Kind::Destructor
            | Kind::Operator
            | Kind::Conversion
            | Kind::Property
            | Kind::EnumMember
            | Kind::Delegate
    )
}
