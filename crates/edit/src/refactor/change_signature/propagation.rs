//! Adds a new parameter to the callers that have nothing to pass for it, and then to theirs.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use sharpsight_frameworks::MentionKind;
use sharpsight_navigation::{Entity, variables};
use sharpsight_semantic::{Qualify, Symbol};
use sharpsight_syntax::{Kind, Modifiers, Node, Shape, Span};

use super::lists::{Item, WrittenList};
use super::request::Wanted;
use super::signature::Slot;
use super::snippet::Snippet;
use super::target::{Target, UsageKind, function_at, parameters_of};
use super::values::Need;
use super::variables::{Choice, functions_around, is_static, key_of};
use super::{Editor, calls, method_groups, outside};
use crate::EditError;
use crate::proof::{Spot, spot};

/// Why a caller does not get the parameter, as a clause that follows "where".
type Stop = String;

struct Propagation<'e, 's> {
    editor: &'e mut Editor<'s>,
    targets: &'e mut Vec<Target<'s>>,
    /// The position in `targets` of the function that each declaration belongs to.
    by_declaration: FxHashMap<Spot<'s>, usize>,
    /// The functions that have got a parameter, and whose callers are yet to be seen to.
    open: VecDeque<usize>,
}

pub(super) fn add_callers<'s>(
    editor: &mut Editor<'s>,
    targets: &mut Vec<Target<'s>>,
) -> Result<(), EditError> {
    let added: Vec<_> = targets[0].signature.added().cloned().collect();
    let first_caller = targets.len();
    let mut propagation = Propagation {
        editor,
        targets,
        by_declaration: FxHashMap::default(),
        open: VecDeque::new(),
    };
    for wanted in
        added.iter().filter(|it| it.passing.keyword().is_empty() && !it.passing.is_params())
    {
        propagation.open.extend(0..first_caller);
        let mut stopped = FxHashMap::default();
        while let Some(next) = propagation.open.pop_front() {
            propagation.visit_callers(next, wanted, &mut stopped)?;
        }
    }
    Ok(())
}

impl<'s> Propagation<'_, 's> {
    /// `stopped` has the functions that are known not to take the parameter.
    fn visit_callers(
        &mut self,
        callee: usize,
        wanted: &Wanted,
        stopped: &mut FxHashMap<Spot<'s>, Stop>,
    ) -> Result<(), EditError> {
        for position in 0..self.targets[callee].usages.len() {
            let usage = &self.targets[callee].usages[position];
            let document = self.editor.document(usage.file);
            let code = document.code_at(usage.at, self.editor.control)?;
            let node = match usage.kind {
                UsageKind::Call => calls::find(&document, &code, usage).map(|(node, _)| node),
                UsageKind::MethodGroup => Some(method_groups::expression_at(&document, usage.site))
                    .filter(|&it| method_groups::obstacle(&document, &code, it).is_none()),
                _ => None,
            };
            let Some(node) = node else { continue };
            let need = Need { document: &document, code: &code, node };
            if !matches!(need.variable(self.editor, wanted), Choice::None) {
                continue;
            }
            let functions = functions_around(node);
            let outcome = match (self.add_to_endpoint(&need, &functions, wanted)?, functions.last())
            {
                (Some(outcome), _) => outcome,
                (None, None) => Err("there is no method around the call".to_owned()),
                (None, Some(&function)) => {
                    let key = spot(self.editor.snapshot, (document.file, key_of(function)));
                    match stopped.get(&key) {
                        Some(stop) => Err(stop.clone()),
                        None => self.add_to(&need, function, wanted)?.inspect_err(|stop| {
                            stopped.insert(key, stop.clone());
                        }),
                    }
                }
            };
            if let Err(stop) = outcome {
                self.editor.supply.stops.insert((need.spot(), wanted.key), stop);
            }
        }
        Ok(())
    }

    /// Sees to a call in a lambda that serves requests. For any other call it gives `None`.
    fn add_to_endpoint(
        &mut self,
        need: &Need<'_, 's>,
        functions: &[Node],
        wanted: &Wanted,
    ) -> Result<Option<Result<(), Stop>>, EditError> {
        let (snapshot, document) = (self.editor.snapshot, need.document);
        for &lambda in functions.iter().filter(|it| it.kind() == Kind::Lambda) {
            let is_it = |(file, span): (_, Span)| {
                snapshot.source(file).path == snapshot.source(document.file).path
                    && span.covers(lambda.span())
                    && span.len() - lambda.span().len() <= 2
            };
            let mut entries = self.editor.entry_points()?.iter();
            let Some(entry) =
                entries.find(|it| it.lambda.and_then(|it| it.lambda).is_some_and(is_it))
            else {
                continue;
            };
            let (old, start) = (parameters_of(lambda), lambda.span().start);
            let is_typed = |it: &Node| {
                matches!(it.shape(), Shape::Parameter { ty: Some(_), default: None, .. })
            };
            let open = super::delegates::open_parenthesis(lambda);
            let (true, Some(open)) =
                (self.editor.supplies(entry, wanted) && old.iter().all(is_typed), open)
            else {
                return Ok(Some(Err("the caller is an entry point".to_owned())));
            };
            let Some(list) = WrittenList::after(document, open, &old)? else { continue };
            let name = free_name(&wanted.name, &[lambda]);
            let mut items = Vec::new();
            for (position, &parameter) in old.iter().enumerate() {
                items.push(Item { text: document.part_of(parameter)?.into(), old: Some(position) });
            }
            let ty = wanted.ty.spell(self.editor, &need.home(), &[])?;
            items.push(Item { text: format!("{ty} {name}").into(), old: None });
            list.replace(&mut self.editor.plan.change, items)?;
            let supply = &mut self.editor.supply;
            supply.gained.insert((spot(snapshot, (document.file, start)), wanted.key), name);
            let at = document.location(start);
            supply.note(supplied(wanted), format!("{}:{}", at.file, at.line));
            return Ok(Some(Ok(())));
        }
        Ok(None)
    }

    /// Gives the parameter to the outermost function that a call sees, with its relatives.
    fn add_to(
        &mut self,
        need: &Need<'_, 's>,
        function: Node,
        wanted: &Wanted,
    ) -> Result<Result<(), Stop>, EditError> {
        let (snapshot, file) = (self.editor.snapshot, need.document.file);
        let around = Entity::around(snapshot, file, key_of(function));
        let is_chained =
            matches!(need.node.kind(), Kind::ConstructorInitializer | Kind::PrimaryBase);
        let entity = match function.shape() {
            Shape::Method { modifiers, .. } if !modifiers.contains(Modifiers::EXTERN) => around,
            Shape::LocalFunction { .. } if is_static(function) => {
                variables::declared_at(snapshot, file, key_of(function))
            }
            Shape::Constructor { .. } if is_chained => around,
            Shape::TypeDecl { .. } if is_chained => {
                around.and_then(|it| super::target::function_for(it).ok())
            }
            Shape::Lambda { .. } if is_static(function) => {
                return Ok(Err("the call is in a static lambda".to_owned()));
            }
            Shape::Constructor { .. } => return Ok(Err("the caller is a constructor".to_owned())),
            _ => None,
        };
        let key = spot(snapshot, (file, key_of(function)));
        let position =
            match (self.by_declaration.get(&key), entity.map(|it| Target::of(self.editor, it))) {
                (Some(&known), _) => known,
                (None, Some(Ok(mut target))) => {
                    if let Err(stop) = self.check(&mut target, wanted)? {
                        return Ok(Err(stop));
                    }
                    let spots = target
                        .declarations
                        .iter()
                        .map(|it| (spot(snapshot, it.at), self.targets.len()));
                    self.by_declaration.extend(spots);
                    self.targets.push(target);
                    self.targets.len() - 1
                }
                _ => return Ok(Err("there is no method around the call".to_owned())),
            };
        let target = &mut self.targets[position];
        let documents: Vec<_> =
            target.declarations.iter().map(|it| (self.editor.document(it.at.0), it.at.1)).collect();
        let functions: Vec<_> =
            documents.iter().filter_map(|(document, at)| function_at(document, *at)).collect();
        let name = free_name(&wanted.name, &functions);
        for declaration in &target.declarations {
            self.editor
                .supply
                .gained
                .insert((spot(snapshot, declaration.at), wanted.key), name.clone());
        }
        let is_token = wanted.ty.qualified(self.editor) == "System.Threading.CancellationToken";
        let has_default =
            |it: &Node| matches!(it.shape(), Shape::Parameter { default: Some(_), .. });
        let optional =
            functions.iter().filter_map(|&it| parameters_of(it).iter().position(has_default)).min();
        insert(
            target,
            optional,
            Wanted { name, attributes: Snippet::verbatim(""), ..wanted.clone() },
            is_token,
        );
        self.open.push_back(position);
        Ok(Ok(()))
    }

    /// Whether a caller's signature is ours to change. It finds the caller's uses on the way.
    fn check(
        &mut self,
        target: &mut Target<'s>,
        wanted: &Wanted,
    ) -> Result<Result<(), Stop>, EditError> {
        let editor = &mut *self.editor;
        let stop = |reason: &str| Ok(Err(reason.to_owned()));
        if target.obstacle.is_some() || outside::unknown_interface(target).is_some() {
            return stop("the caller's signature is not ours");
        }
        let served = editor.served_by(target)?;
        let is_supplied = served.is_some_and(|entry| editor.supplies(entry, wanted));
        if !is_supplied && (served.is_some() || editor.outside_call(target).is_some()) {
            let is_test = target.entity.location().is_some_and(|at| at.in_test);
            return stop(if is_test {
                "the caller is a test"
            } else {
                "the caller is an entry point"
            });
        }
        if has_overload_with(editor, target, wanted) {
            return stop("an overload of the caller has such a parameter");
        }
        for &member in &target.members {
            let mentions = editor.links.mentions_in_source(member)?;
            if mentions.iter().any(|it| matches!(it.kind, MentionKind::Lookup(_))) {
                return stop("the caller is looked up by a string");
            }
        }
        target.find_usages(editor)?;
        for usage in target.usages.iter().filter(|it| it.kind != UsageKind::Cref) {
            let document = editor.document(usage.file);
            let code = document.code_at(usage.at, editor.control)?;
            if document.part(usage.site).is_err() {
                return stop("generated code uses the caller");
            }
            if usage.kind != UsageKind::MethodGroup {
                if calls::find(&document, &code, usage).is_none() {
                    return stop("the language calls the caller by a pattern");
                }
            } else if !is_supplied
                && method_groups::obstacle(
                    &document,
                    &code,
                    method_groups::expression_at(&document, usage.site),
                )
                .is_some()
            {
                return stop("the caller is a delegate or an event's handler");
            }
        }
        if is_supplied {
            editor.supply.note(supplied(wanted), target.name());
        }
        Ok(Ok(()))
    }
}

fn supplied(wanted: &Wanted) -> String {
    format!("`{}` comes from the framework at the entry points", wanted.key)
}

/// Puts a parameter as late as it can stand. Only a token, which by habit comes last, is made
/// optional for that. `optional` is the first old position at which any declaration has a default.
fn insert(target: &mut Target, optional: Option<usize>, mut wanted: Wanted, is_token: bool) {
    let signature = &mut target.signature;
    let end = signature.slots.iter().take_while(|it| !signature.passing(it).is_params()).count();
    let first_optional = signature
        .slots
        .iter()
        .position(|it| signature.is_optional(it) || optional.is_some() && it.old() == optional);
    if is_token && first_optional.is_some() && wanted.default.is_none() {
        wanted.default = Some(Snippet::verbatim("default"));
    }
    let position = if wanted.default.is_some() { end } else { first_optional.unwrap_or(end) };
    signature.slots.insert(position, Slot::Added(Rc::new(wanted)));
}

/// Whether the new parameter would give a member the signature of one of its overloads.
fn has_overload_with(editor: &Editor, target: &Target, wanted: &Wanted) -> bool {
    let (model, added) = (editor.snapshot.model(), wanted.ty.qualified(editor));
    let types_of = |id| {
        let shown = model
            .signature(id)
            .parameters
            .iter()
            .map(|it| model.display(it.ty, Qualify::Namespaces));
        shown.map(|it| it.replace(' ', "")).collect::<Vec<_>>()
    };
    let clashes = |member: &Entity| {
        let Symbol::Member(id) = member.symbol else { return false };
        let own = types_of(id);
        model.members_named(model.member(id).owner, model.member(id).name).into_iter().any(
            |other| {
                let mut types = types_of(other);
                types.iter().rposition(|it| *it == added).map(|at| types.remove(at)).is_some()
                    && types == own
            },
        )
    };
    target.members.iter().any(clashes)
}

/// A name that none of some functions declares or uses: the wanted one, or else that with a number.
pub(super) fn free_name(wanted: &str, functions: &[Node]) -> String {
    let spells = |node: Node, word: &str| match node.shape() {
        Shape::Name { ident: name, .. } => {
            name.is(word)
                && !matches!(node.parent().map(Node::shape), Some(Shape::MemberAccess { name, .. }) if name == node)
        }
        Shape::Declarator { name, .. }
        | Shape::Parameter { name, .. }
        | Shape::SingleDesignation { name }
        | Shape::LocalFunction { name, .. }
        | Shape::FromClause { name, .. }
        | Shape::LetClause { name, .. }
        | Shape::Catch { name: Some(name), .. } => name.is(word),
        _ => false,
    };
    let is_free = |word: &String| {
        !functions.iter().flat_map(|it| it.descendants()).any(|it| spells(it, word))
    };
    let numbered = (2..).map(|number| format!("{wanted}{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
}
