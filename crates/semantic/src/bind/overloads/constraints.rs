//! Whether type arguments meet the `where` clauses of a candidate (the standard's "Satisfying
//! constraints"). What an unknown type leaves open counts as met.

use crate::bind::Binder;
use crate::types::Substitution;
use crate::{Constraints, Known, MemberRef, Ty, TypeParamId};

impl Binder<'_, '_> {
    /// `substitution` is that of `type_args` for `type_params`.
    pub(super) fn satisfy_constraints(
        &self,
        member: &MemberRef,
        type_params: &[TypeParamId],
        type_args: &[Ty],
        substitution: &Substitution,
    ) -> bool {
        let m = self.m;
        let of_container = m.substitution(member.container);
        for (&parameter, &argument) in type_params.iter().zip(type_args) {
            // A `dynamic` argument has its real type only at run time.
            if m.is_unknown(argument) || m.is_dynamic(argument) {
                continue;
            }
            if !self.meets_keywords(argument, m.keyword_constraints(parameter)) {
                return false;
            }
            for &declared in m.constraint_types(parameter).iter() {
                let constraint = substitution.apply(m, of_container.apply(m, declared));
                let may_be_met = m.same_type(argument, constraint)
                    || self.cx.is_subtype_of(argument, constraint)
                    || m.unknown_within(constraint).or(m.unknown_within(argument)).is_some();
                if !may_be_met {
                    return false;
                }
            }
        }
        true
    }

    /// Whether a type argument that is unknown has constraints to meet.
    pub(super) fn has_unproved_constraints(
        &self,
        type_params: &[TypeParamId],
        type_args: &[Ty],
    ) -> bool {
        let m = self.m;
        let is_constrained = |parameter| {
            let narrowing = Constraints::CLASS | Constraints::STRUCT | Constraints::NEW;
            m.keyword_constraints(parameter).intersects(narrowing)
                || !m.constraint_types(parameter).is_empty()
        };
        let mut pairs = type_params.iter().zip(type_args);
        pairs.any(|(&parameter, &argument)| m.is_unknown(argument) && is_constrained(parameter))
    }

    fn meets_keywords(&self, ty: Ty, keywords: Constraints) -> bool {
        let m = self.m;
        let can_be_argument = !m.is_pointer(ty)
            && !m.is(ty, Known::Void)
            && (!m.is_ref_struct(ty) || keywords.contains(Constraints::ALLOWS_REF_STRUCT));
        let is_plain_struct = || m.is_value_type(ty) && !m.is(ty, Known::Nullable);
        let lacks = |keyword| !keywords.contains(keyword);
        can_be_argument
            && (lacks(Constraints::CLASS) || m.is_reference_type(ty))
            && (lacks(Constraints::STRUCT) || is_plain_struct())
            && (lacks(Constraints::UNMANAGED) || m.is_unmanaged(ty))
            && (lacks(Constraints::NEW) || m.has_default_constructor(ty))
    }
}
