//! Turns a bound pattern into the [`Formula`] that is true where it matches.

use sharpsight_syntax::BinaryOp;

use super::formula::{Formula, Question};
use super::places::{Origin, Place, Places, Step};
use crate::flow::engine::pattern_chain;
use crate::lookup::{MemberLookup, Wanted};
use crate::model::Cx;
use crate::types::elements::{element_position, item_position};
use crate::{Body, Bound, BoundId, Constant, Known, MemberRef, Ty};

/// What a pattern is applied to.
#[derive(Clone, Copy)]
struct Input {
    place: Place,
    ty: Ty,
    /// How much greater the place is than the value that the pattern sees. The length of a slice is
    /// tested as that of its whole list.
    offset: i128,
}

impl Input {
    fn new(place: Place, ty: Ty) -> Input {
        Input { place, ty, offset: 0 }
    }
}

pub struct Lowering<'a> {
    cx: Cx<'a>,
    body: &'a Body,
    pub places: Places,
    /// Whether an input of unknown type was taken to have the type of a constant that tests it.
    pub has_assumed_type: bool,
}

impl<'a> Lowering<'a> {
    pub fn new(cx: Cx<'a>, body: &'a Body) -> Self {
        Lowering { cx, body, places: Places::default(), has_assumed_type: false }
    }

    pub fn whole_pattern(&mut self, id: BoundId, ty: Ty) -> Formula {
        self.pattern(id, Input::new(Place::INPUT, ty))
    }

    fn pattern(&mut self, id: BoundId, input: Input) -> Formula {
        self.bound_pattern(id, input)
            .unwrap_or_else(|| Formula::test(input.place, Question::Matches(id)))
    }

    /// Gives nothing if a part of the pattern could not be bound.
    fn bound_pattern(&mut self, id: BoundId, input: Input) -> Option<Formula> {
        let body = self.body;
        Some(match body.shape(id) {
            Bound::DiscardPattern | Bound::Gap => Formula::Certain(true),
            Bound::VarPattern { designation } => self.designation(designation, input)?,
            Bound::ConstantPattern { value } => self.constant(input, BinaryOp::Equal, value)?,
            Bound::RelationalPattern { op, value } => self.constant(input, op, value)?,
            Bound::TypePattern { ty } | Bound::DeclarationPattern { ty, .. } => {
                self.has_type(input, body[ty].ty?)
            }
            Bound::NotPattern { pattern } => self.pattern(pattern, input).negated(),
            Bound::BinaryPattern { .. } => {
                let (first, links) = pattern_chain(body, id);
                let mut so_far = self.pattern(first, input);
                for link in links {
                    so_far = so_far.linked(link.connective, self.pattern(link.right, input));
                }
                so_far
            }
            Bound::RecursivePattern { ty, source, subpatterns, .. } => {
                let outer = match ty {
                    Some(ty) => self.has_type(input, body[ty].ty?),
                    None => self.is_not_null(input),
                };
                outer.and(self.subpatterns(input.place, source, subpatterns)?)
            }
            Bound::ListPattern { element, patterns, .. } => {
                self.is_not_null(input).and(self.list(input.place, body[element].ty?, patterns)?)
            }
            _ => return None,
        })
    }

    fn is_not_null(&self, input: Input) -> Formula {
        let m = self.cx.m;
        let is_plain_struct = m.is_value_type(input.ty) && !m.is(input.ty, Known::Nullable);
        // The compiler takes it that no slice is null.
        let is_slice = matches!(
            self.places.origin(input.place),
            Some(Origin { step: Step::Slice { .. }, .. })
        );
        if is_plain_struct || is_slice {
            return Formula::Certain(true);
        }
        Formula::test(input.place, Question::IsNotNull)
    }

    fn has_type(&self, input: Input, ty: Ty) -> Formula {
        let m = self.cx.m;
        let own = m.strip_nullable(input.ty);
        let is_not_null = self.is_not_null(input);
        if m.same_type(own, ty) || self.cx.is_subtype_of(own, ty) {
            return is_not_null;
        }
        is_not_null.and(Formula::test(input.place, Question::HasType(ty)))
    }

    fn constant(&mut self, input: Input, op: BinaryOp, value: BoundId) -> Option<Formula> {
        let m = self.cx.m;
        let constant = match self.body[value].constant.as_ref()? {
            Constant::Null => return Some(self.is_not_null(input).negated()),
            Constant::LongString => return None,
            Constant::Integer(value) => Constant::Integer(value + input.offset),
            other => other.clone(),
        };
        let ty = self.body[value].ty?;
        let compares = Formula::test(input.place, Question::Compares { ty, op, constant });
        if m.is_unknown(input.ty) {
            self.has_assumed_type = true;
            return Some(compares);
        }
        // A span of characters is compared with a string without being one.
        if m.span_element(input.ty).is_some() {
            return Some(compares);
        }
        Some(self.has_type(input, ty).and(compares))
    }

    /// `var x` matches anything, but `var (a, b)` is short for `(var a, var b)`.
    fn designation(&mut self, designation: BoundId, input: Input) -> Option<Formula> {
        match self.body.shape(designation) {
            Bound::DesignationList { value, .. } => self.deconstructed(value, input),
            _ => Some(Formula::Certain(true)),
        }
    }

    /// Whatever is taken apart, at any depth, must not be null.
    fn deconstructed(&mut self, value: BoundId, input: Input) -> Option<Formula> {
        let Bound::Deconstructed { source, parts } = self.body.shape(value) else {
            return Some(Formula::Certain(true));
        };
        let mut all = self.is_not_null(input);
        for (position, &part) in parts.iter().enumerate() {
            if let Bound::Deconstructed { source: inner, .. } = self.body.shape(part) {
                let place = self.position(input.place, source, position)?;
                let ty = self.type_taken_apart(inner)?;
                all = all.and(self.deconstructed(part, Input::new(place, ty))?);
            }
        }
        Some(all)
    }

    /// The type of the placeholder on which the source of a deconstruction is built.
    fn type_taken_apart(&self, source: BoundId) -> Option<Ty> {
        let mut nodes = self.body.subtree(source);
        let placeholder = nodes.find(|&id| matches!(self.body.shape(id), Bound::Placeholder))?;
        self.body[placeholder].ty
    }

    /// One part of a value that `source` takes apart.
    fn position(&mut self, whole: Place, source: BoundId, position: usize) -> Option<Place> {
        let step = match self.body.shape(source) {
            Bound::Placeholder => Step::Element(position),
            Bound::Call { call, .. } => Step::Output { method: call.target.id, position },
            _ => return None,
        };
        Some(self.places.child(whole, step))
    }

    fn subpatterns(
        &mut self,
        whole: Place,
        source: Option<BoundId>,
        subpatterns: &[BoundId],
    ) -> Option<Formula> {
        let mut all = Formula::Certain(true);
        let mut positions = 0;
        for &subpattern in subpatterns {
            let Bound::Subpattern { path, pattern } = self.body.shape(subpattern) else {
                return None;
            };
            let matches = if path.is_empty() {
                let place = self.position(whole, source?, positions)?;
                positions += 1;
                self.pattern(pattern, Input::new(place, self.body[subpattern].ty?))
            } else {
                self.property(whole, path, pattern)?
            };
            all = all.and(matches);
        }
        // Only at run time is it known whether an object is an `ITuple`, and of how many elements.
        if let Some(source) = source
            && let Bound::Placeholder = self.body.shape(source)
            && self.cx.m.tuple_elements(self.body[source].ty?).is_none()
        {
            let arity = self.places.child(whole, Step::Arity);
            all = self.compares_count(arity, BinaryOp::Equal, positions as i128).and(all);
        }
        Some(all)
    }

    fn compares_count(&self, place: Place, op: BinaryOp, count: i128) -> Formula {
        let ty = self.cx.ty(Known::Int);
        Formula::test(place, Question::Compares { ty, op, constant: Constant::Integer(count) })
    }

    /// `{ A.B: pattern }` is short for `{ A: { B: pattern } }`.
    fn property(&mut self, whole: Place, path: &[BoundId], pattern: BoundId) -> Option<Formula> {
        let (&first, rest) = path.split_first()?;
        let mut all = Formula::Certain(true);
        let mut input = self.member(whole, first)?;
        for &next in rest {
            all = all.and(self.is_not_null(input));
            input = self.member(input.place, next)?;
        }
        Some(all.and(self.pattern(pattern, input)))
    }

    /// What the node `access` reads from the value at `whole`.
    fn member(&mut self, whole: Place, access: BoundId) -> Option<Input> {
        let m = self.cx.m;
        let ty = self.body[access].ty?;
        let step = match self.body.shape(access) {
            Bound::Element { name, receiver, .. } => {
                Step::Element(element_position(m, self.body[receiver].ty?, name)?)
            }
            Bound::Member { member, receiver: Some(receiver), .. }
                if self.is_length_of(self.body[receiver].ty?, member) =>
            {
                let cut = self.places.cut_of(whole);
                let place = self.places.child(cut.list, Step::Length);
                return Some(Input { place, ty, offset: cut.before + cut.after });
            }
            Bound::Member { member, .. } => match item_position(&m.member(member.id).name) {
                Some(position) if m.is(member.container, Known::ValueTuple) => {
                    Step::Element(position)
                }
                _ => Step::Member(member.id),
            },
            // A property of an extension block is read by a call.
            Bound::Call { call, .. } => Step::Member(call.target.id),
            _ => return None,
        };
        Some(Input::new(self.places.child(whole, step), ty))
    }

    /// Whether a list pattern on a `list` would take its length from this member.
    fn is_length_of(&self, list: Ty, member: &MemberRef) -> bool {
        let m = self.cx.m;
        let lookup = |name: &str| self.cx.lookup_member(list, Wanted::named(name));
        let is_count = match m.member(member.id).name.as_str() {
            "Length" => true,
            "Count" => !matches!(lookup("Length"), MemberLookup::Value(_)),
            _ => false,
        };
        if !is_count || !m.is(m.type_of(member), Known::Int) {
            return false;
        }
        let takes_position = |indexer: &MemberRef| match &m.signature_of(indexer).parameters[..] {
            [only] => m.is(only.ty, Known::Int) || m.is(only.ty, Known::Index),
            _ => false,
        };
        match lookup("this[]") {
            MemberLookup::Methods(indexers) => indexers.iter().any(takes_position),
            _ => m.vector_element(list).is_some(),
        }
    }

    fn list(&mut self, list: Place, item_type: Ty, patterns: &[BoundId]) -> Option<Formula> {
        let body = self.body;
        let is_slice =
            |&id: &BoundId| matches!(body.shape(id), Bound::Gap | Bound::SlicePattern { .. });
        let (prefix, slice, suffix) = match patterns.iter().position(is_slice) {
            Some(at) => (&patterns[..at], Some(patterns[at]), &patterns[at + 1..]),
            None => (patterns, None, &[][..]),
        };
        let cut = self.places.cut_of(list);
        let before = cut.before + prefix.len() as i128;
        let after = cut.after + suffix.len() as i128;

        let length = self.places.child(cut.list, Step::Length);
        let op = if slice.is_some() { BinaryOp::GreaterOrEqual } else { BinaryOp::Equal };
        let mut all = self.compares_count(length, op, before + after);
        for (index, &pattern) in (0..).zip(prefix) {
            let item = self.places.item_from_start(cut, index);
            all = all.and(self.pattern(pattern, Input::new(item, item_type)));
        }
        for (distance, &pattern) in (1..).zip(suffix.iter().rev()) {
            let item = self.places.item_from_end(cut, distance);
            all = all.and(self.pattern(pattern, Input::new(item, item_type)));
        }
        if let Some(Bound::SlicePattern { slice, pattern }) = slice.map(|id| body.shape(id)) {
            let middle = self.places.child(cut.list, Step::Slice { before, after });
            all = all.and(self.pattern(pattern, Input::new(middle, body[slice].ty?)));
        }
        Some(all)
    }
}
