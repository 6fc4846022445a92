//! User-defined conversions (the standard's "User-defined implicit conversions" and "... explicit
//! conversions").

use smallvec::SmallVec;

use super::{Conversion, ConversionKind, Source};
use crate::model::Cx;
use crate::{Known, MemberRef, Name, Ty, TyKind, TyList};

/// Whether a conversion is spelled. A cast may also use the explicit operators.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Written {
    Implicitly,
    AsCast,
}

/// An operator that applies, with the types that it converts between once it is lifted.
struct Operator {
    method: MemberRef,
    from: Ty,
    to: Ty,
    is_lifted: bool,
}

#[derive(Default)]
struct Candidates {
    operators: SmallVec<[Operator; 2]>,
    /// Whether one more may apply, whose own project lacks a type that it converts from or to.
    has_doubtful: bool,
}

impl Cx<'_> {
    /// Whether any operator applies. Where there is no conversion, that means that none is best.
    pub fn has_conversion_operators(self, from: Source, to: Ty, written: Written) -> bool {
        !self.applicable_operators(from, to, written).operators.is_empty()
    }

    /// Picks the one operator whose parameter is nearest to the source and whose result is nearest
    /// to the target. There is no conversion if no operator, or more than one, has both.
    pub(super) fn user_defined(self, from: Source, to: Ty, written: Written) -> Option<Conversion> {
        let Candidates { operators, has_doubtful } = self.applicable_operators(from, to, written);
        let m = self.m;
        if operators.is_empty() {
            return has_doubtful.then(|| ConversionKind::Unknown.into());
        }
        let sources: TyList = operators.iter().map(|operator| operator.from).collect();
        let targets: TyList = operators.iter().map(|operator| operator.to).collect();
        let exact = |types: &TyList, wanted: Option<Ty>| {
            wanted.filter(|&wanted| types.iter().any(|&ty| m.same_type(ty, wanted)))
        };
        let source = exact(&sources, from.ty()).or_else(|| {
            let wider: TyList =
                sources.iter().copied().filter(|&ty| self.encompasses(ty, from)).collect();
            if wider.is_empty() { self.widest(&sources) } else { self.narrowest(&wider) }
        })?;
        let target = exact(&targets, Some(to)).or_else(|| {
            let narrower: TyList = targets
                .iter()
                .copied()
                .filter(|&ty| self.encompasses(to, Source::Type(ty)))
                .collect();
            if narrower.is_empty() { self.narrowest(&targets) } else { self.widest(&narrower) }
        })?;
        let specific = |lifted: bool| {
            let mut found = operators.iter().filter(|o| {
                o.is_lifted == lifted && m.same_type(o.from, source) && m.same_type(o.to, target)
            });
            let only = found.next()?;
            found.next().is_none().then_some(only)
        };
        let method = specific(false).or_else(|| specific(true))?.method.clone();
        Some(Conversion { method: Some(Box::new(method)), ..ConversionKind::UserDefined.into() })
    }

    /// Whether a standard implicit conversion leads from `narrow` to `wide`.
    fn encompasses(self, wide: Ty, narrow: Source) -> bool {
        self.standard_implicit(narrow, wide).is_some()
    }

    /// The standard's "most encompassed type": the one that converts to all the others.
    fn narrowest(self, types: &[Ty]) -> Option<Ty> {
        types
            .iter()
            .copied()
            .find(|&ty| types.iter().all(|&other| self.encompasses(other, Source::Type(ty))))
    }

    /// The standard's "most encompassing type": the one to which all the others convert.
    fn widest(self, types: &[Ty]) -> Option<Ty> {
        types
            .iter()
            .copied()
            .find(|&ty| types.iter().all(|&other| self.encompasses(ty, Source::Type(other))))
    }

    /// The types whose operators count: the source with its bases, and the target, with its bases
    /// for a cast.
    fn declaring_types(self, from: Option<Ty>, to: Ty, written: Written) -> TyList {
        let m = self.m;
        let mut types = TyList::new();
        let mut add = |ty: Ty, most_classes: usize| {
            let ty = m.strip_nullable(ty);
            // A type parameter stands for its constraints.
            let is_parameter = m.is_type_parameter(ty);
            let classes = m.class_chain(ty).skip(usize::from(is_parameter)).take(most_classes);
            let interfaces = if is_parameter { &m.supertypes(ty).interfaces[..] } else { &[] };
            for candidate in classes.chain(interfaces.iter().copied()) {
                // The conversions of numbers are the language's own.
                let is_plain = self.numeric(candidate).is_some()
                    || matches!(m.known(candidate), Some(Known::Object | Known::ValueType));
                if !is_plain && !types.iter().any(|&seen| m.same_type(seen, candidate)) {
                    types.push(candidate);
                }
            }
        };
        if let Some(from) = from {
            add(from, usize::MAX);
        }
        add(to, if written == Written::AsCast { usize::MAX } else { 1 });
        types
    }

    fn applicable_operators(self, from: Source, to: Ty, written: Written) -> Candidates {
        let m = self.m;
        let explicit = written == Written::AsCast;
        let mut found = Candidates::default();
        if m.is_interface(to)
            || from.ty().is_some_and(|ty| m.is_interface(ty) || self.is_left_to_spans(ty, to))
        {
            return found;
        }
        // A cast may also unwrap a nullable source, and wrap the result for a nullable target.
        let are_related = |first: Ty, second: Ty| {
            self.encompasses(first, Source::Type(second))
                || self.encompasses(second, Source::Type(first))
        };
        let casts = |own: Ty, declared: Ty| {
            explicit
                && (are_related(own, declared)
                    || m.nullable_underlying(own).is_some_and(|held| are_related(held, declared)))
        };
        let accepts = |parameter: Ty| {
            self.encompasses(parameter, from) || from.ty().is_some_and(|ty| casts(ty, parameter))
        };
        let yields = |result: Ty| self.encompasses(to, Source::Type(result)) || casts(to, result);
        let takes_null = m.is(to, Known::Nullable) || m.is_reference_type(to) || m.is_pointer(to);
        for ty in self.declaring_types(from.ty(), to, written) {
            let Some(table) = m.definition(ty).map(|def| m.member_table(def)) else { continue };
            let names = [Some(*IMPLICIT), explicit.then(|| *EXPLICIT)];
            for &id in names.iter().flatten().filter_map(|name| table.by_name.get(name)).flatten() {
                let method = MemberRef::new(id, ty);
                let signature = m.signature_of(&method);
                let ([parameter], result) = (signature.parameters.as_slice(), signature.ty) else {
                    continue;
                };
                let parameter = parameter.ty;
                let lifted_result = if m.is_liftable(result) && m.is(to, Known::Nullable) {
                    self.nullable(result)
                } else {
                    result
                };
                let source_is_nullable = from.ty().is_some_and(|ty| m.is(ty, Known::Nullable));
                // Like Roslyn, lift an operator whose result can hold null even where the standard
                // would not.
                let lifts = source_is_nullable && m.is_liftable(parameter) && takes_null;
                let result_or_null =
                    if m.is_liftable(result) { self.nullable(result) } else { result };
                if lifts && accepts(self.nullable(parameter)) && yields(result_or_null) {
                    found.operators.push(Operator {
                        method,
                        from: self.nullable(parameter),
                        to: result_or_null,
                        is_lifted: true,
                    });
                } else if accepts(parameter) && yields(result) {
                    found.operators.push(Operator {
                        method,
                        from: parameter,
                        to: lifted_result,
                        is_lifted: lifted_result != result,
                    });
                } else if let Some(from) = from.ty() {
                    found.has_doubtful |= self.may_be_missing_as(from, parameter)
                        || self.may_be_missing_as(to, result);
                }
            }
        }
        found
    }

    /// Whether `missing` is an unknown type with the name of `ty` or of one of its supertypes.
    fn may_be_missing_as(self, ty: Ty, missing: Ty) -> bool {
        let m = self.m;
        let TyKind::Unknown { name, .. } = m.kind(missing) else { return false };
        let name = name.rsplit('.').next();
        let mut definitions = m.self_and_supertypes(ty).filter_map(|it| m.definition(it));
        definitions.any(|def| name == Some(m.type_def(def).name.as_str()))
    }

    /// Since C# 14 the operators between arrays, strings and spans give way to the language's
    /// conversions.
    fn is_left_to_spans(self, from: Ty, to: Ty) -> bool {
        let m = self.m;
        let is_sequence = |ty| {
            m.vector_element(ty).is_some()
                || m.span_element(ty).is_some()
                || m.is(ty, Known::String)
        };
        self.has_first_class_spans() && m.span_element(to).is_some() && is_sequence(from)
    }
}

static IMPLICIT: std::sync::LazyLock<Name> = std::sync::LazyLock::new(|| "op_Implicit".into());
static EXPLICIT: std::sync::LazyLock<Name> = std::sync::LazyLock::new(|| "op_Explicit".into());
