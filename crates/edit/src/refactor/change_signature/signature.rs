//! [`Signature`]: a new list of parameters, in terms of the old one.

use std::rc::Rc;

use sharpsight_semantic::Name;
use sharpsight_syntax::{Node, Shape, Span};

use super::request::{Parts, Passing, Wanted};

/// A parameter as it is declared today. Its texts have no white space.
#[derive(Clone)]
pub(super) struct Old {
    pub name: Name,
    pub passing: Passing,
    pub ty: String,
    attributes: String,
    pub default: Option<String>,
}

fn bare(text: &str) -> String {
    text.split_whitespace().collect()
}

impl Old {
    pub fn of(parameter: Node) -> Option<Self> {
        let Shape::Parameter { name, .. } = parameter.shape() else { return None };
        let parts = Parts::of(parameter)?;
        let text = |span: Span| bare(&parameter.tree().text()[span.range()]);
        Some(Self {
            name: name.name(),
            passing: Passing::of(parameter),
            ty: text(parts.ty),
            attributes: text(parts.attributes),
            default: parts.default.map(text),
        })
    }
}

/// Which parts of a parameter change. The others stay as each declaration has them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Changes {
    pub attributes: bool,
    pub passing: bool,
    pub ty: bool,
    pub name: bool,
    pub default: bool,
}

/// One place in the new list.
#[derive(Clone)]
pub(super) enum Slot {
    /// The old parameter at this position, as it is.
    Kept(usize),
    Altered(usize, Rc<Wanted>, Changes),
    Added(Rc<Wanted>),
}

impl Slot {
    pub fn old(&self) -> Option<usize> {
        match self {
            Self::Kept(old) | Self::Altered(old, ..) => Some(*old),
            Self::Added(_) => None,
        }
    }

    /// The parameter that it becomes, if `changes` accepts how an old one changes.
    pub fn altered(&self, changes: impl Fn(Changes) -> bool) -> Option<&Rc<Wanted>> {
        match self {
            Self::Altered(_, wanted, own) if changes(*own) => Some(wanted),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub(super) struct Signature {
    pub old: Vec<Old>,
    pub slots: Vec<Slot>,
}

impl Signature {
    pub fn unchanged(old: Vec<Old>) -> Self {
        Self { slots: (0..old.len()).map(Slot::Kept).collect(), old }
    }

    /// Pairs parameters by name. One with a new name is the first leftover of its type, renamed,
    /// unless the request says what to pass for it, or only one of the two is optional.
    pub fn between(old: Vec<Old>, wanted: Vec<Wanted>) -> Self {
        let mut leftovers: Vec<_> =
            (0..old.len()).filter(|&it| wanted.iter().all(|new| new.key != old[it].name)).collect();
        let mut slot = |new: Wanted| {
            let namesake = old.iter().position(|it| it.name == new.key);
            let renamed = || {
                let is_alike = |&it: &usize| {
                    old[it].ty == bare(&new.ty.text)
                        && old[it].default.is_some() == new.default.is_some()
                        && new.value.is_none()
                };
                Some(leftovers.remove(leftovers.iter().position(is_alike)?))
            };
            let Some(position) = namesake.or_else(renamed) else { return Slot::Added(new.into()) };
            let (was, attributes) = (&old[position], bare(&new.attributes.text));
            let changes = Changes {
                attributes: !attributes.is_empty() && attributes != was.attributes,
                passing: new.passing != was.passing,
                ty: bare(&new.ty.text) != was.ty,
                name: new.key != was.name,
                default: new.default.as_ref().map(|it| bare(&it.text)) != was.default,
            };
            if changes == Changes::default() && new.value.is_none() {
                Slot::Kept(position)
            } else {
                Slot::Altered(position, new.into(), changes)
            }
        };
        Self { slots: wanted.into_iter().map(&mut slot).collect(), old }
    }

    pub fn added(&self) -> impl Iterator<Item = &Rc<Wanted>> {
        self.slots.iter().filter_map(|slot| match slot {
            Slot::Added(wanted) => Some(wanted),
            _ => None,
        })
    }

    /// The old position of each parameter that gets another name, with what it becomes.
    pub fn renamed(&self) -> impl Iterator<Item = (usize, &Rc<Wanted>)> {
        self.slots.iter().filter_map(|slot| Some((slot.old()?, slot.altered(|it| it.name)?)))
    }

    pub fn removed(&self) -> impl Iterator<Item = usize> {
        (0..self.old.len()).filter(|&old| self.position_of(old).is_none())
    }

    pub fn position_of(&self, old: usize) -> Option<usize> {
        self.slots.iter().position(|slot| slot.old() == Some(old))
    }

    pub fn passing(&self, slot: &Slot) -> Passing {
        match slot {
            Slot::Kept(old) => self.old[*old].passing,
            Slot::Altered(_, wanted, _) | Slot::Added(wanted) => wanted.passing,
        }
    }

    pub fn is_optional(&self, slot: &Slot) -> bool {
        match slot {
            Slot::Kept(old) => self.old[*old].default.is_some(),
            Slot::Altered(_, wanted, _) | Slot::Added(wanted) => wanted.default.is_some(),
        }
    }

    /// Whether a parameter comes, goes or moves.
    pub fn moves(&self) -> bool {
        !self.slots.iter().map(Slot::old).eq((0..self.old.len()).map(Some))
    }

    /// Whether the runtime would take it for another signature.
    pub fn reshapes(&self) -> bool {
        let differs = |slot: &Slot| match slot {
            Slot::Altered(old, new, _) => {
                let old = &self.old[*old];
                old.ty != bare(&new.ty.text) || old.passing.ref_kind != new.passing.ref_kind
            }
            _ => false,
        };
        self.moves() || self.slots.iter().any(differs)
    }

    /// Says how the lists were paired, where a name is gone.
    pub fn summary(&self) -> Option<String> {
        let renamed = self
            .renamed()
            .map(|(old, new)| format!("`{}` is renamed to `{}`", self.old[old].name, new.name));
        let removed = self.removed().map(|old| format!("`{}` is removed", self.old[old].name));
        let clauses: Vec<_> = renamed.chain(removed).collect();
        (!clauses.is_empty()).then(|| clauses.join(", "))
    }
}
