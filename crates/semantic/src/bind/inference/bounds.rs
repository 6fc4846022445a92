//! What is known so far of each type parameter, and how one pair of types adds to it (the
//! standard's "Exact inferences", "Lower-bound inferences" and "Upper-bound inferences").

use smallvec::SmallVec;

use super::fixing;
use crate::model::Cx;
use crate::types::Substitution;
use crate::{Known, Ty, TyKind, TyList, TypeId, TypeParamId, Variance};

/// How a type limits the type argument that is sought.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    /// The type argument is that type, as when a `List<string>` is passed for `List<T>`.
    Exact,
    /// That type converts to the type argument, as when a `string` is passed for `T`.
    Lower,
    /// The type argument converts to that type, as when an `Action<string>` is passed for
    /// `Action<T>`.
    Upper,
}

impl Relation {
    fn reversed(self) -> Relation {
        match self {
            Relation::Exact => Relation::Exact,
            Relation::Lower => Relation::Upper,
            Relation::Upper => Relation::Lower,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct TypeBound {
    pub relation: Relation,
    pub ty: Ty,
}

/// A set of the type parameters being inferred, by position. Those beyond the 128th share the bits
/// of the first ones.
#[derive(Clone, Copy)]
pub(super) struct Variables(u128);

impl Variables {
    pub const NONE: Variables = Variables(0);

    fn only(position: usize) -> Variables {
        Variables(1 << (position % 128))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    fn contains(self, position: usize) -> bool {
        !self.intersection(Variables::only(position)).is_empty()
    }

    pub fn union(self, other: Variables) -> Variables {
        Variables(self.0 | other.0)
    }

    pub fn intersection(self, other: Variables) -> Variables {
        Variables(self.0 & other.0)
    }

    pub fn without(self, other: Variables) -> Variables {
        Variables(self.0 & !other.0)
    }
}

/// What is known of one type parameter.
#[derive(Clone, Default)]
struct Variable {
    bounds: SmallVec<[TypeBound; 2]>,
    /// The natural types of lambdas and method groups, as lower bounds. They count only if there is
    /// no other bound.
    natural_types: SmallVec<[TypeBound; 1]>,
    fixed: Option<Ty>,
}

pub(super) struct Inference<'m, 'p> {
    cx: Cx<'m>,
    parameters: &'p [TypeParamId],
    /// One for each of `parameters`.
    variables: SmallVec<[Variable; 2]>,
}

impl<'m, 'p> Inference<'m, 'p> {
    pub fn new(cx: Cx<'m>, parameters: &'p [TypeParamId]) -> Self {
        let variables = SmallVec::from_elem(Variable::default(), parameters.len());
        Inference { cx, parameters, variables }
    }

    /// The position of a type that is one of the type parameters, and is not fixed yet.
    pub fn unfixed(&self, ty: Ty) -> Option<usize> {
        let TyKind::Parameter(id) = self.cx.m.kind(ty) else { return None };
        let position = self.parameters.iter().position(|parameter| parameter == id)?;
        self.variables[position].fixed.is_none().then_some(position)
    }

    /// The unfixed type parameters that occur anywhere in a type.
    pub fn unfixed_in(&self, ty: Ty) -> Variables {
        let m = self.cx.m;
        if !m.has_type_parameters(ty) {
            return Variables::NONE;
        }
        let mut found = self.unfixed(ty).map_or(Variables::NONE, Variables::only);
        for part in m.kind(ty).components() {
            found = found.union(self.unfixed_in(part));
        }
        found
    }

    pub fn all_unfixed(&self) -> Variables {
        let mut found = Variables::NONE;
        for (position, variable) in self.variables.iter().enumerate() {
            if variable.fixed.is_none() {
                found = found.union(Variables::only(position));
            }
        }
        found
    }

    /// The positions of those `among` the unfixed type parameters of which anything is known.
    pub fn with_bounds(&self, among: Variables) -> SmallVec<[usize; 4]> {
        let has_bounds = |position: usize| {
            let Variable { bounds, natural_types, fixed } = &self.variables[position];
            fixed.is_none() && !(bounds.is_empty() && natural_types.is_empty())
        };
        (0..self.variables.len()).filter(|&it| among.contains(it) && has_bounds(it)).collect()
    }

    pub fn add_natural_type(&mut self, position: usize, ty: Ty) {
        self.variables[position].natural_types.push(TypeBound { relation: Relation::Lower, ty });
    }

    /// Settles one type parameter. That fails if no type suits its bounds.
    pub fn fix(&mut self, position: usize) -> Option<()> {
        let Variable { bounds, natural_types, fixed } = &mut self.variables[position];
        let bounds = if bounds.is_empty() { &natural_types[..] } else { &bounds[..] };
        *fixed = Some(fixing::type_within(self.cx, bounds)?);
        Some(())
    }

    /// Replaces the type parameters that are fixed, and leaves the others.
    pub fn substitution(&self) -> Substitution {
        let types: TyList = (self.variables.iter().zip(self.parameters))
            .map(|(variable, &id)| variable.fixed.unwrap_or(self.cx.m.param_type(id)))
            .collect();
        Substitution::new(self.parameters, &types)
    }

    /// The result, once all are fixed.
    pub fn type_arguments(&self) -> Option<TyList> {
        self.variables.iter().map(|variable| variable.fixed).collect()
    }

    /// Matches `from`, a type that an argument gives, against `to`, which mentions type parameters.
    /// Where `to` is one of them, `from` becomes its bound. Otherwise their parts are matched.
    pub fn infer(&mut self, relation: Relation, from: Ty, to: Ty) {
        let m = self.cx.m;
        if !m.has_type_parameters(to) {
            return;
        }
        if let Some(position) = self.unfixed(to) {
            self.variables[position].bounds.push(TypeBound { relation, ty: from });
            return;
        }
        // An unknown type could match in any way, so all that it would tell is unknown too.
        if m.is_unknown(from) {
            for part in m.kind(to).components() {
                self.infer(Relation::Exact, from, part);
            }
            return;
        }

        // An upper-bound inference is a lower-bound one with the sides swapped.
        let (sub, sup) = if relation == Relation::Upper { (to, from) } else { (from, to) };
        match (m.kind(sub), m.kind(sup)) {
            // `string[]` and `T[]`
            (
                &TyKind::Array { element, rank },
                &TyKind::Array { element: other, rank: other_rank },
            ) if rank == other_rank => {
                self.infer_from_part(relation, Part::Covariant, element, other);
            }
            // `string[]` and `IList<T>`
            (&TyKind::Array { element, rank: 1 }, _)
                if relation != Relation::Exact && m.array_interface_element(sup).is_some() =>
            {
                self.infer_from_part(relation, Part::Covariant, element, m.type_args(sup)[0]);
            }
            // `int*` and `T*`
            (TyKind::Pointer(_), TyKind::Pointer(_))
            | (TyKind::FunctionPointer(_), TyKind::FunctionPointer(_)) => {
                for (own, other) in
                    m.kind(sub).components().into_iter().zip(m.kind(sup).components())
                {
                    self.infer_from_part(relation, Part::Invariant, own, other);
                }
            }
            (_, TyKind::Named { def, args, .. }) => {
                // `string[]` and `ReadOnlySpan<T>`
                if relation != Relation::Upper
                    && let Some(element) = self.element_for_span(sub, sup)
                {
                    let is_read_only = m.is(sup, Known::ReadOnlySpan);
                    let part = if is_read_only { Part::Covariant } else { Part::Invariant };
                    self.infer_from_part(relation, part, element, args[0]);
                } else {
                    self.infer_from_construction(relation, sub, *def, args);
                }
            }
            _ => {}
        }
    }

    /// The element type of an array or a span that converts to `span`, since C# 14.
    fn element_for_span(&self, ty: Ty, span: Ty) -> Option<Ty> {
        let m = self.cx.m;
        m.span_element(span)?;
        let becomes_writable = m.is(ty, Known::ReadOnlySpan) && !m.is(span, Known::ReadOnlySpan);
        if !self.cx.has_first_class_spans() || becomes_writable {
            return None;
        }
        m.vector_element(ty).or(m.span_element(ty))
    }

    /// Matches `List<string>` with `IEnumerable<T>`, by way of the `IEnumerable<string>` that it
    /// implements. `def` and `args` are those of the supertype.
    fn infer_from_construction(&mut self, relation: Relation, sub: Ty, def: TypeId, args: &[Ty]) {
        let m = self.cx.m;
        let construction = if m.definition(sub) == Some(def) {
            sub
        } else if relation != Relation::Exact
            && let Some(supertype) = m.unique_construction(sub, def)
        {
            supertype
        } else {
            return;
        };
        let generic = m.type_def(def);
        let is_transparent = matches!(generic.known, Some(Known::Nullable | Known::ValueTuple));
        let pairs = m.type_args(construction).iter().zip(args);
        for ((&own, &other), &parameter) in pairs.zip(&generic.type_params) {
            let part = match m.type_param(parameter).variance {
                _ if is_transparent => Part::Transparent,
                Variance::Out => Part::Covariant,
                Variance::In => Part::Contravariant,
                Variance::Invariant => Part::Invariant,
            };
            self.infer_from_part(relation, part, own, other);
        }
    }

    /// Matches a part of the subtype with that of the supertype. `whole` relates the two types.
    fn infer_from_part(&mut self, whole: Relation, part: Part, of_sub: Ty, of_sup: Ty) {
        let (from, to) = if whole == Relation::Upper { (of_sup, of_sub) } else { (of_sub, of_sup) };
        // Variance holds only for references: an `IEnumerable<int>` is no `IEnumerable<object>`.
        let relation = match part {
            Part::Transparent => whole,
            Part::Covariant if self.cx.m.is_reference_type(from) => whole,
            Part::Contravariant if self.cx.m.is_reference_type(from) => whole.reversed(),
            _ => Relation::Exact,
        };
        self.infer(relation, from, to);
    }
}

/// How a part of a type may differ between two types of which one converts to the other.
#[derive(Clone, Copy)]
enum Part {
    /// The `T` of `List<T>`.
    Invariant,
    /// The `T` of `IEnumerable<T>` or `T[]`.
    Covariant,
    /// The `T` of `Action<T>`.
    Contravariant,
    /// The `T` of `T?` or `(T, int)`, which converts along with the whole even if it is a struct.
    Transparent,
}
