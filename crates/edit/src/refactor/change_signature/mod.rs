//! Gives a function another list of parameters, and mends all that depends on the old one.
//!
//! `request` reads the new list, and `signature` pairs it with the old. `target` finds the
//! declarations that change together and their uses, and `propagation` adds the callers that must
//! change too. The other modules each rewrite one kind of code, and `values` decides what a call
//! passes for a new parameter.

mod behaviour;
mod calls;
mod declarations;
mod deconstructions;
mod delegates;
mod docs;
mod effects;
mod lists;
mod method_groups;
mod outside;
mod propagation;
mod renames;
mod request;
mod signature;
mod snippet;
mod target;
mod values;
mod variables;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use sharpsight_frameworks::{EntryPoint, Links};
use sharpsight_navigation::{Filter, select_to_edit};
use sharpsight_semantic::FileId;
use sharpsight_workspace::{Control, Snapshot};

use self::signature::Signature;
use self::target::{Target, UsageKind};
use super::Plan;
use crate::EditError;
use crate::code::Document;

pub struct Request<'a> {
    pub symbol: &'a str,
    pub project: Option<&'a str>,
    /// The whole new list, as C#.
    pub parameters: &'a str,
    /// What callers pass, each as `name=expression`.
    pub arguments: Vec<&'a str>,
    /// Whether a caller that has nothing to pass gets the parameter too.
    pub propagates: bool,
}

/// The plan under construction, with what its steps share.
struct Editor<'s> {
    snapshot: &'s Snapshot,
    control: &'s Control,
    links: Links<'s>,
    documents: RefCell<FxHashMap<FileId, Rc<Document<'s>>>>,
    entry_points: OnceCell<Vec<EntryPoint<'s>>>,
    propagates: bool,
    supply: values::Supply<'s>,
    plan: Plan,
}

impl<'s> Editor<'s> {
    fn document(&self, file: FileId) -> Rc<Document<'s>> {
        let parse = || Rc::new(Document::new(self.snapshot, file));
        self.documents.borrow_mut().entry(file).or_insert_with(parse).clone()
    }
}

pub fn plan(snapshot: &Snapshot, request: &Request, control: &Control) -> Result<Plan, EditError> {
    let mut editor = Editor {
        snapshot,
        control,
        links: Links::new(snapshot, control),
        documents: RefCell::default(),
        entry_points: OnceCell::new(),
        propagates: request.propagates,
        supply: values::Supply::default(),
        plan: Plan::default(),
    };
    let selected = select_to_edit(snapshot, request.symbol, request.project, control)?;
    let mut subject = Target::of(&editor, target::function_for(selected)?)?;
    let wanted = request::read(&editor, &subject, request)?;
    subject.signature = Signature::between(subject.signature.old, wanted);
    subject.check_is_ours(&editor)?;
    control.report("Finding the uses");
    subject.find_usages(&editor)?;

    editor.plan.action = format!("change the signature of {}", subject.name());
    editor.plan.intent.filter = Filter::of(subject.entity);
    editor.plan.notes.extend(subject.signature.summary());
    let mut targets = vec![subject];
    delegates::add_handlers(&mut editor, &mut targets)?;
    for target in &targets {
        editor.supply.add_own(snapshot, target);
    }
    if request.propagates {
        propagation::add_callers(&mut editor, &mut targets)?;
    }

    let mut conflicts = Vec::new();
    for target in &targets {
        editor.plan.intent.filter.words.push(target.name_in_code());
        let mut results = vec![declarations::edit(&mut editor, target)];
        results.push(renames::edit(&mut editor, target));
        for usage in &target.usages {
            let edit = match usage.kind {
                UsageKind::Call => calls::edit,
                UsageKind::MethodGroup => method_groups::edit,
                UsageKind::Conversion => delegates::edit_conversion,
                UsageKind::Deconstruction => deconstructions::edit,
                UsageKind::Cref => docs::edit_cref,
            };
            results.push(edit(&mut editor, target, usage));
        }
        // One answer names all the sites that stand in the way.
        for result in results {
            match result {
                Err(EditError::Refused(more)) => conflicts.extend(more),
                other => other?,
            }
        }
        outside::add_risks(&mut editor, target)?;
        behaviour::add_risks(&mut editor, target)?;
    }
    if !conflicts.is_empty() {
        return Err(EditError::Refused(conflicts));
    }
    behaviour::add_notes(&mut editor, &targets[0]);
    editor.plan.notes.extend(editor.supply.notes());
    Ok(editor.plan)
}

/// The first few of some names, and how many more there are.
fn some_of(names: &[String]) -> String {
    const MAX_NAMED: usize = 4;
    match names.split_at_checked(MAX_NAMED) {
        Some((named, rest)) if !rest.is_empty() => {
            format!("{} and {} more", named.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}
