//! The text of each argument that is not simply a copy of an old one.

use sharpsight_semantic::{Name, Qualify, TyKind};
use sharpsight_syntax::{Kind, LanguageVersion, Node, Shape, Span};

use super::super::Editor;
use super::super::request::{Parts, Wanted};
use super::super::signature::Slot;
use super::super::snippet::{Home, Snippet, Sort};
use super::super::target::{function_at, parameters_of};
use super::Site;
use super::arguments::Passed;
use crate::EditError;
use crate::change::Text;
use crate::code::Speller;

impl<'s> Site<'_, 's> {
    /// The name that a parameter has afterwards, in the member that this call binds to.
    pub(super) fn name_of(&self, slot: &Slot) -> Name {
        let parameters = &self.target.entity.model().signature(self.call.target.id).parameters;
        let own = |old: usize| parameters.get(old).map_or(Name::default(), |it| it.name);
        match slot {
            Slot::Added(wanted) => wanted.name.trim_start_matches('@').into(),
            Slot::Altered(old, wanted, _) if own(*old) == self.target.signature.old[*old].name => {
                wanted.key
            }
            Slot::Kept(old) | Slot::Altered(old, ..) => own(*old),
        }
    }

    /// The argument for a parameter that the call does not fill today, if it needs one.
    pub(super) fn missing(
        &self,
        editor: &mut Editor<'s>,
        slot: &Slot,
        must_spell: bool,
    ) -> Result<Option<Text>, EditError> {
        let home = self.need.home();
        let (value, default) = match slot {
            Slot::Added(wanted) => (self.need.value(editor, wanted)?, wanted.default.as_ref()),
            Slot::Altered(_, wanted, _) if wanted.value.is_some() && !wraps(wanted) => {
                let value = wanted.value.as_ref();
                value.map(|it| it.import(editor, &home)).transpose()?;
                (value.map(|it| it.text.clone()), None)
            }
            Slot::Altered(old, wanted, changes)
                if changes.default && wanted.default.is_none() && !wanted.passing.is_params() =>
            {
                return self.old_default(editor, *old).map(Some);
            }
            Slot::Altered(_, wanted, changes) if changes.default => (None, wanted.default.as_ref()),
            Slot::Kept(old) | Slot::Altered(old, ..) => {
                return must_spell.then(|| self.old_default(editor, *old)).transpose();
            }
        };
        match (value, default) {
            (Some(value), _) => Ok(Some(value.into())),
            (None, Some(default)) if must_spell => {
                Ok(Some(default.spell(editor, &home, &[])?.into()))
            }
            (None, _) => Ok(None),
        }
    }

    /// The default value that the call gets today, as it can be written there.
    fn old_default(&self, editor: &mut Editor<'s>, old: usize) -> Result<Text, EditError> {
        let callee =
            self.target.entity.related(editor.snapshot.model().symbol_of(self.call.target.id));
        let declarations = &self.target.declarations;
        let (file, offset) = declarations
            .iter()
            .find(|it| it.member.symbol == callee.symbol)
            .unwrap_or(&declarations[0])
            .at;
        let document = editor.document(file);
        let parameter =
            function_at(&document, offset).and_then(|it| parameters_of(it).get(old).copied());
        let is_filled = |it: &Node| {
            it.children().any(|it| it.kind() == Kind::Attribute && it.text().contains("Caller"))
        };
        let parameter = parameter.filter(|it| !is_filled(it));
        let Some((parameter, span)) = parameter.and_then(|it| Some((it, Parts::of(it)?.default?)))
        else {
            let name = self.target.signature.old[old].name;
            let reason = format!("this would have to pass `{name}`, and has no value for it");
            return Err(self.need.document.refusal(self.need.node.span().start, reason));
        };
        let snippet =
            Snippet::of(parameter, span, Sort::Constant, &Home { document: &document, offset });
        Ok(snippet.spell(editor, &self.need.home(), &[])?.into())
    }

    /// An old argument with another `ref` keyword, or inside the expression that the request has for it.
    pub(super) fn altered(
        &self,
        editor: &mut Editor<'s>,
        slot: &Slot,
        passed: &Passed,
    ) -> Result<Option<Text>, EditError> {
        let (document, Slot::Altered(old, wanted, _)) = (self.need.document, slot) else {
            return Ok(None);
        };
        let has_same_keyword =
            wanted.passing.ref_kind == self.target.signature.old[*old].passing.ref_kind;
        // A function that passes its own parameter on has the new type already.
        let is_own = passed.value.text() == wanted.name && self.need.is_inside(self.target);
        let wrapper = wanted.value.as_ref().filter(|_| wraps(wanted) && !is_own);
        if has_same_keyword && wrapper.is_none() {
            return Ok(None);
        }
        let mut text = Text::default();
        if let Shape::Argument { name: Some(name), .. } = passed.node.shape() {
            text = text.then(document.part(name.span())?).then(": ");
        }
        text.push(wanted.passing.keyword());
        let value = document.part_of(passed.value)?;
        let Some(wrapper) = wrapper else { return Ok(Some(text.then(value))) };
        let spans: Vec<Span> = wrapper.spans_of(wanted.key).collect();
        if spans.len() > 1 && !passed.effects.can_be_repeated() {
            return Err(document
                .refusal(passed.value.span().start, "this would be evaluated more than once"));
        }
        wrapper.import(editor, &self.need.home())?;
        let is_primary = matches!(
            passed.value.kind(),
            Kind::Name
                | Kind::Literal
                | Kind::MemberAccess
                | Kind::Invocation
                | Kind::ElementAccess
                | Kind::Parenthesized
        );
        let mut done = 0;
        for span in spans {
            let (before, after) =
                (&wrapper.text[..span.start as usize], &wrapper.text[span.end as usize..]);
            let is_alone = before.trim_end().ends_with(['(', ',']) && after.starts_with([')', ',']);
            let (open, close) = if is_primary || is_alone { ("", "") } else { ("(", ")") };
            text = text.then(&before[done..]).then(open).then(value.clone()).then(close);
            done = span.end as usize;
        }
        Ok(Some(text.then(&wrapper.text[done..])))
    }

    /// The elements of a parameter that is no longer `params`, as one argument.
    pub(super) fn collection(
        &self,
        editor: &mut Editor<'s>,
        elements: &[&Passed],
    ) -> Result<Text, EditError> {
        let (document, model) = (self.need.document, editor.snapshot.model());
        let copies: Result<Vec<_>, _> =
            elements.iter().map(|it| document.part_of(it.value).map(Text::of)).collect();
        let copies = Text::joined(copies?, ", ");
        if document.tree.language_version() >= LanguageVersion::CSharp12 && !self.must_spell_all {
            return Ok(Text::of("[").then(copies).then("]"));
        }
        let mut speller = Speller::at(document, self.need.node.span().start);
        let signature = model.signature_of(&self.call.target);
        let ty = signature
            .parameters
            .last()
            .map(|it| it.ty)
            .filter(|&it| matches!(model.kind(it), TyKind::Array { .. }));
        let Some(ty) =
            ty.map(|it| speller.ty(it).unwrap_or_else(|| model.display(it, Qualify::Types)))
        else {
            return Err(document.refusal(
                self.need.node.span().start,
                "these arguments cannot be made one collection",
            ));
        };
        speller.finish(&mut editor.plan.change)?;
        let space = if elements.is_empty() { "" } else { " " };
        Ok(Text::of(format!("new {} {{ ", ty.trim_end_matches('?')))
            .then(copies)
            .then(format!("{space}}}")))
    }
}

/// In `id=new OrderId(id)`, the parameter's own name stands for the old argument.
fn wraps(wanted: &Wanted) -> bool {
    wanted.value.as_ref().is_some_and(|it| it.spans_of(wanted.key).next().is_some())
}
