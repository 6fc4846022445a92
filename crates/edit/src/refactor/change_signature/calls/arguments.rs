//! [`Arguments`]: what a call passes afterwards, in the order in which it is written.

use sharpsight_semantic::{Bound, BoundRef, Name};
use sharpsight_syntax::{Kind, Node, Shape};

use super::super::{Editor, effects};
use super::Site;
use crate::EditError;
use crate::change::Text;
use crate::code::evaluation::Effects;

pub(super) struct Argument {
    /// The position of its parameter in the new list.
    pub position: usize,
    pub name: Name,
    pub text: Text,
    /// Its position among the old written arguments.
    pub old: Option<usize>,
    pub is_named: bool,
    /// Whether it is one element of a `params` collection.
    pub is_element: bool,
    /// When it was evaluated, among the old arguments.
    turn: Option<usize>,
    effects: Effects,
}

pub(super) struct Arguments {
    pub list: Vec<Argument>,
    pub is_changed: bool,
    /// Whether the receiver of an extension is no longer one.
    pub takes_receiver: bool,
}

/// An old argument, or the receiver of an extension.
pub(super) struct Passed<'a> {
    parameter: usize,
    /// The whole argument.
    pub node: Node<'a>,
    pub value: Node<'a>,
    bound: BoundRef<'a>,
    /// Its position in the written list.
    old: Option<usize>,
    turn: usize,
    pub effects: Effects,
}

impl Passed<'_> {
    fn has_side_effects(&self) -> bool {
        self.effects.must_run()
    }

    fn is_named(&self) -> bool {
        matches!(self.node.shape(), Shape::Argument { name: Some(_), .. })
    }
}

impl Arguments {
    pub fn of<'s>(
        editor: &mut Editor<'s>,
        site: &Site<'_, 's>,
        written: &[Node],
    ) -> Result<Self, EditError> {
        let (document, signature) = (site.need.document, &site.target.signature);
        let takes_receiver = site.has_listed_receiver() && !site.keeps_receiver();
        let passed = passed_by(editor, site, written, takes_receiver)?;
        let mut is_changed = takes_receiver;
        for dropped in passed.iter().filter(|it| signature.position_of(it.parameter).is_none()) {
            let is_discard = dropped.value.text() == "_"
                || dropped.value.kind() == Kind::Declaration
                    && dropped.value.text().ends_with(" _");
            if dropped.has_side_effects() && !is_discard {
                let name = signature.old[dropped.parameter].name;
                let reason =
                    format!("the argument for `{name}` may have side effects, which would be lost");
                return Err(document.refusal(dropped.value.span().start, reason));
            }
            is_changed = true;
        }
        let has_elements = site.call.is_expanded
            && passed.iter().any(|it| it.parameter + 1 == signature.old.len());
        let mut list = Vec::new();
        for (position, slot) in
            signature.slots.iter().enumerate().skip(usize::from(site.keeps_receiver()))
        {
            let own: Vec<_> = passed.iter().filter(|it| Some(it.parameter) == slot.old()).collect();
            let is_expanded =
                site.call.is_expanded && slot.old().is_some_and(|it| it + 1 == signature.old.len());
            let is_params = signature.passing(slot).is_params();
            let made = |text: Text| Argument {
                position,
                name: site.name_of(slot),
                text,
                old: None,
                is_named: false,
                is_element: false,
                turn: None,
                effects: Effects::default(),
            };
            if is_expanded && !is_params {
                let effects = effects::of(editor, own.iter().map(|it| it.bound));
                let turn = own.first().map(|it| it.turn);
                list.push(Argument { turn, effects, ..made(site.collection(editor, &own)?) });
                is_changed = true;
            } else if own.is_empty() {
                // The elements of `params` have no names, so nothing before them can be left out.
                let must_spell = !is_params && (site.must_spell_all || has_elements);
                let text = site.missing(editor, slot, must_spell)?;
                is_changed |= text.is_some();
                list.extend(text.map(made));
            } else {
                for argument in own {
                    let altered = site.altered(editor, slot, argument)?;
                    is_changed |=
                        altered.is_some() || argument.parameter != position && !argument.is_named();
                    list.push(Argument {
                        old: argument.old,
                        is_named: argument.is_named(),
                        is_element: is_expanded,
                        turn: Some(argument.turn),
                        effects: argument.effects.clone(),
                        ..made(
                            altered.map_or_else(
                                || document.part_of(argument.node).map(Text::of),
                                Ok,
                            )?,
                        )
                    });
                }
            }
        }
        keep_order_of_effects(&mut list, site);
        is_changed |= !list.iter().filter_map(|it| it.turn).is_sorted();
        Ok(Self { list, is_changed, takes_receiver })
    }
}

/// Puts the old arguments back in their old order, where the new one could be told from it, or
/// where the caller had chosen an order of its own.
fn keep_order_of_effects(list: &mut Vec<Argument>, site: &Site) {
    let is_disturbed = list.iter().enumerate().any(|(at, first)| {
        let was_before = |it: &&Argument| it.turn.is_some() && it.turn < first.turn;
        list[at + 1..]
            .iter()
            .filter(was_before)
            .any(|it| it.effects.depends_on_order_with(&first.effects))
    });
    if is_disturbed || !site.call.arguments.iter().map(|it| it.parameter).is_sorted() {
        let places: Vec<_> = list.iter().map(|it| it.turn.is_some()).collect();
        let (mut old, new): (Vec<_>, Vec<_>) = list.drain(..).partition(|it| it.turn.is_some());
        old.sort_by_key(|it| it.turn);
        let (mut old, mut new) = (old.into_iter(), new.into_iter());
        list.extend(
            places.into_iter().filter_map(|is_old| if is_old { old.next() } else { new.next() }),
        );
    }
}

fn passed_by<'a>(
    editor: &Editor,
    site: &Site<'a, '_>,
    written: &[Node<'a>],
    takes_receiver: bool,
) -> Result<Vec<Passed<'a>>, EditError> {
    let Bound::Call { arguments, .. } = site.bound.shape() else { return Ok(Vec::new()) };
    let receivers = usize::from(site.call.is_extension);
    let unlisted = receivers - usize::from(site.has_listed_receiver());
    let mut found = Vec::new();
    for (turn, (binding, &id)) in site.call.arguments.iter().zip(arguments).enumerate() {
        let old = turn.checked_sub(receivers);
        let node = match old {
            Some(old) => written.get(old).copied(),
            None if takes_receiver => Some(super::callee::receiver(site)?),
            None => None,
        };
        let Some(node) = node else { continue };
        let value = if let Shape::Argument { expr, .. } = node.shape() { expr } else { node };
        let effects = effects::of(editor, [site.bound.part(id)].into_iter());
        let parameter = usize::from(binding.parameter) - unlisted;
        found.push(Passed {
            parameter,
            node,
            value,
            bound: site.bound.part(id),
            old,
            turn,
            effects,
        });
    }
    Ok(found)
}
