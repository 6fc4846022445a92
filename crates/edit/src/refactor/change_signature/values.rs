//! Decides what a call passes for a new parameter.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use sharpsight_frameworks::matcher_beside;
use sharpsight_navigation::Entity;
use sharpsight_semantic::{BoundCode, Name};
use sharpsight_syntax::{Kind, LanguageVersion, Node, RefKind};
use sharpsight_workspace::Snapshot;

use super::request::Wanted;
use super::snippet::Home;
use super::target::Target;
use super::variables::{Choice, Search, functions_around, key_of};
use super::{Editor, some_of};
use crate::EditError;
use crate::code::Document;
use crate::proof::{Spot, spot};

/// Where the values for new parameters come from. Its keys are a place and [`Wanted::key`].
#[derive(Default)]
pub(super) struct Supply<'s> {
    /// The parameters that the request adds, by function. A recursive call passes those on.
    own: FxHashMap<(Spot<'s>, Name), String>,
    /// The parameters that callers get, by function.
    pub gained: FxHashMap<(Spot<'s>, Name), String>,
    /// Why the caller does not get the parameter, by call.
    pub stops: FxHashMap<(Spot<'s>, Name), String>,
    /// The names of the callers to which each note applies.
    notes: BTreeMap<String, Vec<String>>,
    /// What those callers pass, for the notes that say so.
    passed: BTreeMap<String, BTreeSet<String>>,
}

impl<'s> Supply<'s> {
    pub fn add_own(&mut self, snapshot: &'s Snapshot, target: &Target) {
        for wanted in target.signature.added() {
            for declaration in &target.declarations {
                self.own.insert((spot(snapshot, declaration.at), wanted.key), wanted.name.clone());
            }
        }
    }

    /// Adds a caller to those of which a note speaks.
    pub fn note(&mut self, note: String, caller: String) {
        let callers = self.notes.entry(note).or_default();
        if !callers.contains(&caller) {
            callers.push(caller);
        }
    }

    pub fn notes(&self) -> Vec<String> {
        let sentence = |(note, callers): (&String, &Vec<String>)| {
            let values = self.passed.get(note).into_iter().flatten().cloned().collect::<Vec<_>>();
            let passed = if values.is_empty() {
                String::new()
            } else {
                format!(", and {} is passed", values.join(" or "))
            };
            format!("{note}{passed}: {}", some_of(callers))
        };
        self.notes.iter().map(sentence).collect()
    }
}

/// A place at which a value is needed.
pub(super) struct Need<'a, 's> {
    pub document: &'a Document<'s>,
    pub code: &'a BoundCode<'s>,
    pub node: Node<'a>,
}

impl<'s> Need<'_, 's> {
    pub fn spot(&self) -> Spot<'s> {
        spot(self.document.snapshot, (self.document.file, self.node.span().start))
    }

    pub fn home(&self) -> Home<'_, 's> {
        Home { document: self.document, offset: self.node.span().start }
    }

    /// The name of the member that it is in, or else its line.
    pub fn caller(&self) -> String {
        let (document, offset) = (self.document, self.node.span().start);
        let at = document.location(offset);
        let written = Entity::around(document.snapshot, document.file, offset).filter(|it| {
            !it.is_plumbing()
                && !self.node.ancestors().any(|it| it.kind() == Kind::GlobalStatement)
                && !document.is_markup()
        });
        written.map_or(format!("{}:{}", at.file, at.line), |it| it.short_name())
    }

    /// Whether it lies in one of a function's declarations.
    pub fn is_inside(&self, target: &Target) -> bool {
        let Document { snapshot, file, .. } = *self.document;
        functions_around(self.node).into_iter().any(|function| {
            let own = spot(snapshot, (file, key_of(function)));
            target.declarations.iter().any(|it| spot(snapshot, it.at) == own)
        })
    }

    /// The new parameter of a function around it, among some.
    fn parameter_in(
        &self,
        among: &FxHashMap<(Spot<'s>, Name), String>,
        key: Name,
    ) -> Option<String> {
        let Document { snapshot, file, .. } = *self.document;
        let mut functions = functions_around(self.node).into_iter();
        functions.find_map(|it| among.get(&(spot(snapshot, (file, key_of(it))), key)).cloned())
    }

    /// What the function around it has or gets of its own.
    pub fn variable(&self, editor: &Editor<'s>, wanted: &Wanted) -> Choice {
        if let Some(own) = self.parameter_in(&editor.supply.own, wanted.key) {
            return Choice::One(own);
        }
        if wanted.value.is_some() && !editor.propagates {
            return Choice::None;
        }
        match Search::new(editor, self.document, self.node, wanted).among_locals(self.code) {
            Choice::One(name) => Choice::One(name),
            other => {
                self.parameter_in(&editor.supply.gained, wanted.key).map_or(other, Choice::One)
            }
        }
    }

    /// The argument for a new parameter. It is `None` where the call can leave it out.
    pub fn value(
        &self,
        editor: &mut Editor<'s>,
        wanted: &Wanted,
    ) -> Result<Option<String>, EditError> {
        let keyword = wanted.passing.keyword();
        if wanted.passing.ref_kind == RefKind::Out && wanted.value.is_none() {
            let own = self.parameter_in(&editor.supply.own, wanted.key);
            return Ok(Some(format!("out {}", own.as_deref().unwrap_or("_"))));
        }
        // A mock's setup that got one value would no longer match the calls that pass another.
        let arguments = || self.node.children().filter(|it| it.kind() == Kind::Argument);
        if keyword.is_empty() && arguments().any(|it| matcher_beside(it.text(), "").is_some()) {
            let ty = wanted.ty.spell(editor, &self.home(), &[])?;
            return Ok(arguments().find_map(|it| matcher_beside(it.text(), &ty)));
        }
        let variable = self.variable(editor, wanted);
        if let Choice::One(name) = variable {
            return Ok(Some(format!("{keyword}{name}")));
        }
        let member = Search::new(editor, self.document, self.node, wanted).among_members();
        let mut is_made_up = false;
        let value = match (&wanted.value, &variable, member) {
            (Some(value), ..) => {
                value.import(editor, &self.home())?;
                Some(value.text.clone())
            }
            (None, Choice::None, Choice::One(name)) => Some(name),
            _ if wanted.default.is_some() || wanted.passing.is_params() => None,
            _ => {
                is_made_up = true;
                Some(self.empty_value(editor, wanted, &variable)?)
            }
        };
        let name = wanted.key;
        let note = match (editor.supply.stops.get(&(self.spot(), name)), variable) {
            (Some(reason), _) => Some(format!("`{name}` stops where {reason}")),
            (None, Choice::Several) if wanted.value.is_none() => {
                Some(format!("several variables fit `{name}`"))
            }
            _ => is_made_up.then(|| format!("no variable fits `{name}`")),
        };
        if let Some(note) = note {
            let passed = value.as_ref().map_or("its default".to_owned(), |it| format!("`{it}`"));
            editor.supply.passed.entry(note.clone()).or_default().insert(passed);
            editor.supply.note(note, self.caller());
        }
        Ok(value.map(|value| format!("{keyword}{value}")))
    }

    /// The default value of a parameter's type, where that is a sound one to pass.
    fn empty_value(
        &self,
        editor: &mut Editor<'s>,
        wanted: &Wanted,
        variable: &Choice,
    ) -> Result<String, EditError> {
        let ty = wanted.ty.qualified(editor);
        let is_by_value = wanted.passing.keyword().is_empty();
        Ok(match ty.as_str() {
            _ if is_by_value && ty.ends_with('?') => "null".to_owned(),
            "bool" if is_by_value => "false".to_owned(),
            "int" | "long" if is_by_value => "0".to_owned(),
            "System.Threading.CancellationToken" if is_by_value => {
                format!("{}.None", wanted.ty.spell(editor, &self.home(), &[])?)
            }
            _ if is_by_value && wanted.ty.is_value_type(editor) => {
                if self.document.tree.language_version() >= LanguageVersion::CSharp7_1 {
                    "default".to_owned()
                } else {
                    format!("default({})", wanted.ty.spell(editor, &self.home(), &[])?)
                }
            }
            _ => {
                let count = if matches!(variable, Choice::Several) {
                    "several variables fit"
                } else {
                    "no variable fits"
                };
                let name = wanted.key;
                let reason = format!(
                    "{count} `{name}` here; give it a default value, or `{name}=...` in `arguments`"
                );
                return Err(self.document.refusal(self.node.span().start, reason));
            }
        })
    }
}
