//! `extract_method`: some statements, or an expression, become a method and a call of it.
//!
//! `selection` finds the code. `variables` works out what goes in and comes out, and `exits` how
//! control leaves it. `writing` makes the method and the call.

mod exits;
mod selection;
mod variables;
mod writing;

use sharpsight_navigation::{Filter, Scope};
use sharpsight_semantic::{Bound, BoundRef, Scopes};
use sharpsight_syntax::{Kind, Node};
use sharpsight_workspace::{Control, Snapshot};

pub use self::selection::Lines;
use self::selection::Selection;
use super::Plan;
use crate::EditError;
use crate::code::bound::{bound_at, call_that_names_its_caller, is_in_expression_tree, subtree};
use crate::code::evaluation::is_target;
use crate::code::{Document, checked_identifier};

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub file: &'a str,
    pub project: Option<&'a str>,
    pub lines: Lines,
    pub name: &'a str,
}

/// The selected code, as syntax and as bound nodes.
struct Region<'a, 's> {
    document: &'a Document<'s>,
    selection: Selection<'a>,
    /// One for each of the selection's nodes.
    parts: Vec<BoundRef<'a>>,
    /// The member or the top-level statement that holds it.
    member: Node<'a>,
}

impl<'a> Region<'a, '_> {
    /// All its bound nodes, those in lambdas too.
    fn nodes(&self) -> impl Iterator<Item = BoundRef<'a>> {
        self.parts.iter().flat_map(|&part| subtree(part))
    }

    /// Its nodes outside of its own lambdas and local functions.
    fn own_nodes(&self) -> Vec<BoundRef<'a>> {
        let (mut open, mut found) = (self.parts.clone(), Vec::new());
        while let Some(node) = open.pop() {
            found.push(node);
            open.extend(node.children().filter(|_| !node.shape().is_function()));
        }
        found.sort_by_key(|node| node.node().span.start);
        found
    }

    fn holds(&self, offset: u32) -> bool {
        self.selection.span.contains(offset)
    }

    fn refusal_at(&self, node: BoundRef, reason: impl Into<String>) -> EditError {
        self.document.refusal(node.node().span.start, reason)
    }
}

pub fn plan(snapshot: &Snapshot, request: Request, control: &Control) -> Result<Plan, EditError> {
    let name = checked_identifier(request.name)?;
    let scope = Scope::of_project(snapshot, request.project)?;
    let (file, offset) = selection::start_of(&scope, request.file, request.lines)?;
    let document = Document::new(snapshot, file);
    let selection = Selection::find(&scope, &document, request.file, request.lines)?;
    let code = document.code_at(selection.nodes[0].span().start, control)?;
    let unbound = || document.refusal(offset, "this is no code that runs");
    let parts = selection
        .nodes
        .iter()
        .map(|&node| bound_at(&code, node).ok_or_else(unbound))
        .collect::<Result<_, _>>()?;
    let is_member = |node: &Node| {
        node.parent().is_some_and(|it| {
            matches!(it.kind(), Kind::TypeDecl | Kind::Extension | Kind::CompilationUnit)
        })
    };
    let member = selection.nodes[0].ancestors().find(is_member).ok_or_else(unbound)?;
    let region = Region { document: &document, selection, parts, member };
    check_name(&region, &name)?;
    check_movable(&region)?;

    let exits = exits::find(&region)?;
    if exits.is_async {
        check_async_context(&region)?;
    }
    let variables = variables::find(&region, &exits, control)?;
    let mut plan = Plan { action: format!("extract {name}"), ..Plan::default() };
    plan.intent.filter = Filter::of_words([name.clone()]);
    writing::write(&region, &code, (&exits, &variables), &name, &mut plan)?;
    Ok(plan)
}

/// The new call is new text, which the proof does not follow. So nothing else may have its name.
fn check_name(region: &Region, name: &str) -> Result<(), EditError> {
    let (document, start) = (region.document, region.selection.span.start);
    let model = document.snapshot.model();
    let owner = region.parts[0].site().owner.and_then(|owner| model.owner_of(owner));
    let mut classes = owner.into_iter().flat_map(|id| model.class_chain(model.instance_type(id)));
    let has_member = classes.any(|ty| {
        model.definition(ty).is_some_and(|id| !model.members_named(id, name.into()).is_empty())
    });
    let has_local = Scopes::around(document.snapshot.outline(document.file), start)
        .find(name.into(), start)
        .is_some();
    if has_member || has_local {
        return Err(document.refusal(start, format!("`{name}` is declared here already")));
    }
    Ok(())
}

/// Refuses code that would do something else in another method.
fn check_movable(region: &Region) -> Result<(), EditError> {
    let snapshot = region.document.snapshot;
    if is_in_expression_tree(snapshot.model(), region.parts[0]) {
        return Err(region.refusal_at(
            region.parts[0],
            "this is in an expression tree, whose provider cannot look into a method",
        ));
    }
    if let Some(call) =
        region.parts.iter().find_map(|&part| call_that_names_its_caller(snapshot, part))
    {
        return Err(
            region.refusal_at(call, "this call is given the name of the member that it is in")
        );
    }
    if let Some(field) = region.nodes().find(|node| matches!(node.shape(), Bound::BackingField)) {
        return Err(region.refusal_at(field, "`field` can be used only in its property"));
    }
    let resource =
        region.parts.iter().find(|part| matches!(part.shape(), Bound::UsingDeclaration { .. }));
    match resource.filter(|_| !region.selection.ends_block()) {
        Some(&resource) => Err(region
            .refusal_at(resource, "this would be disposed before the rest of its block has run")),
        None => Ok(()),
    }
}

/// What an async method sets in the flow's context, such as the culture, is reset when it returns.
fn check_async_context(region: &Region) -> Result<(), EditError> {
    let model = region.document.snapshot.model();
    let sets_context = |&node: &BoundRef| {
        let Bound::Member { member, .. } = node.shape() else { return false };
        let member = model.member(member.id);
        let is_ambient = member.is_static() && member.name.starts_with("Current");
        is_target(node) && (is_ambient || model.type_def(member.owner).name == "AsyncLocal")
    };
    match region.own_nodes().into_iter().find(sets_context) {
        Some(node) => {
            Err(region.refusal_at(node, "this would be reset when the new async method returns"))
        }
        None => Ok(()),
    }
}
