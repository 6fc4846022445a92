//! Which operator applies to some operands (the standard's "Unary" and "Binary operator overload
//! resolution").

use std::cmp::Ordering;

use sharpsight_syntax::{BinaryOp, LanguageVersion, UnaryOp};
use smallvec::{SmallVec, smallvec};

use super::overloads::{Argument, Arguments, Request, Target, unanimous};
use super::{Binder, Objection};
use crate::conversions::Conversion;
use crate::lookup::Members;
use crate::{BoundId, ConversionKind, Known, MemberRef, Name, Ty, TyKind, TyList};

#[derive(Clone)]
pub(super) struct Operator {
    pub operands: SmallVec<[Ty; 2]>,
    pub result: Ty,
    /// None for one that the language defines.
    pub method: Option<MemberRef>,
    pub is_lifted: bool,
}

pub(super) type Choice = Result<Operator, Objection>;

type Applicable = (Operator, SmallVec<[Conversion; 2]>);

const INTEGERS: [Known; 6] =
    [Known::Int, Known::UInt, Known::Long, Known::ULong, Known::NInt, Known::NUInt];
const REALS: [Known; 3] = [Known::Float, Known::Double, Known::Decimal];

pub(super) fn is_comparison(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
}

fn built_in(operands: &[Ty], result: Ty) -> Operator {
    Operator { operands: operands.into(), result, method: None, is_lifted: false }
}

impl Binder<'_, '_> {
    /// The form on nullable operands, if there is one. A comparison's result stays `bool`.
    fn lifted(&self, operator: &Operator, compares: bool) -> Option<Operator> {
        let (m, cx) = (self.m, self.cx);
        let lifts = operator.operands.iter().all(|&ty| m.is_liftable(ty))
            && if compares {
                m.is(operator.result, Known::Bool)
            } else {
                m.is_liftable(operator.result)
            };
        lifts.then(|| Operator {
            operands: operator.operands.iter().map(|&ty| cx.nullable(ty)).collect(),
            result: if compares { operator.result } else { cx.nullable(operator.result) },
            method: operator.method.clone(),
            is_lifted: true,
        })
    }

    fn applicable_operators(
        &mut self,
        operators: Vec<Operator>,
        operands: &[BoundId],
        compares: bool,
    ) -> Vec<Applicable> {
        // A lifted form can only win where an operand is, or may become, nullable.
        let may_lift = operands.iter().any(|&operand| {
            self.node(operand).ty.is_none_or(|ty| {
                self.cx.numeric(ty).is_none() && !self.m.is_enum(ty) && !self.m.is(ty, Known::Bool)
            })
        });
        let lifted: Vec<_> = operators
            .iter()
            .filter(|_| may_lift)
            .filter_map(|operator| self.lifted(operator, compares))
            .collect();
        let mut applies = |operator: Operator| {
            let convert = |(&operand, &ty): (&BoundId, &Ty)| {
                self.conversion(operand, ty)
                    .filter(|conversion| conversion.kind != ConversionKind::Unknown)
            };
            let conversions =
                operands.iter().zip(&operator.operands).map(convert).collect::<Option<_>>()?;
            Some((operator, conversions))
        };
        operators.into_iter().chain(lifted).filter_map(&mut applies).collect()
    }

    fn best_operator(&mut self, mut applicable: Vec<Applicable>, operands: &[BoundId]) -> Choice {
        let m = self.m;
        if applicable.is_empty() {
            return Err(Objection::Inapplicable);
        }
        let position = self.best_by(applicable.len(), |b, first, second| {
            let ((x, to_x), (y, to_y)) = (&applicable[first], &applicable[second]);
            let priority = |operator: &Operator| {
                operator.method.as_ref().map_or(0, |method| m.overload_priority(method.id))
            };
            let votes = (0..operands.len()).map(|i| {
                b.better_conversion(
                    operands[i],
                    Target { ty: x.operands[i], conversion: to_x[i].kind },
                    Target { ty: y.operands[i], conversion: to_y[i].kind },
                )
            });
            let Some(by_conversion) = unanimous(votes) else { return Ordering::Equal };
            let declared = |operator: &Operator| {
                operator.method.as_ref().map(|method| &m.signature(method.id).parameters)
            };
            let by_declaration = || {
                declared(x)
                    .into_iter()
                    .flatten()
                    .zip(declared(y).into_iter().flatten())
                    .fold(Ordering::Equal, |so_far, (p, q)| {
                        so_far.then(b.more_specific(p.ty, q.ty))
                    })
            };
            priority(y)
                .cmp(&priority(x))
                .then(by_conversion)
                .then_with(by_declaration)
                .then(x.is_lifted.cmp(&y.is_lifted))
        });
        Ok(applicable.swap_remove(position.ok_or(Objection::Ambiguous)?).0)
    }

    /// The `checked` twin of an operator, if its type declares one.
    pub(super) fn checked_form(&self, method: MemberRef) -> MemberRef {
        let m = self.m;
        let name = Name::from(&m.member(method.id).name.replacen("op_", "op_Checked", 1));
        let is_twin = |&id: &crate::MemberId| {
            m.same_parameters(id, method.id)
                && m.same_type(m.signature(id).ty, m.signature(method.id).ty)
        };
        let twin = m.members_named(m.member(method.id).owner, name).into_iter().find(is_twin);
        MemberRef { id: twin.unwrap_or(method.id), ..method }
    }

    /// The best of the operators that the operands' types declare, if any applies.
    pub(super) fn user_operator(
        &mut self,
        name: Name,
        operands: &[BoundId],
        compares: bool,
    ) -> Option<Choice> {
        let (m, cx) = (self.m, self.cx);
        let mut applicable: Vec<Applicable> = Vec::new();
        let types: TyList = operands
            .iter()
            .filter_map(|&operand| self.node(operand).ty)
            .map(|ty| m.strip_nullable(ty))
            .collect();
        for ty in types.into_iter().filter(|&ty| {
            cx.numeric(ty).is_none() && !m.is(ty, Known::String) && !m.is_delegate(ty)
        }) {
            for container in cx.containers(ty) {
                if matches!(m.known(container), Some(Known::Delegate | Known::MulticastDelegate))
                    || applicable.iter().any(|(o, _)| {
                        o.method
                            .as_ref()
                            .is_some_and(|method| m.same_type(method.container, container))
                    })
                {
                    break;
                }
                let operators = cx
                    .declared_in(container, name)
                    .into_iter()
                    .filter_map(|method| self.declared_operator(method, operands.len()))
                    .collect();
                let found = self.applicable_operators(operators, operands, compares);
                // The nearest type with an applicable operator hides its bases'.
                if !found.is_empty() {
                    applicable.extend(found);
                    break;
                }
            }
        }
        (!applicable.is_empty()).then(|| self.best_operator(applicable, operands))
    }

    fn declared_operator(&self, method: MemberRef, count: usize) -> Option<Operator> {
        let signature = self.m.signature_of(&method);
        let operands: SmallVec<_> =
            signature.parameters.iter().map(|parameter| parameter.ty).collect();
        let method = if self.is_checked { self.checked_form(method) } else { method };
        (operands.len() == count).then(|| Operator {
            operands,
            result: signature.ty,
            method: Some(method),
            is_lifted: false,
        })
    }

    /// C# 14's operators in extension blocks, which count when no other applies.
    pub(super) fn extension_operator(
        &mut self,
        name: Name,
        operands: &[BoundId],
        compares: bool,
    ) -> Option<Operator> {
        if !self.cx.at_least(LanguageVersion::CSharp14) {
            return None;
        }
        self.extension_scopes(name).into_iter().find_map(|members| {
            let mut operators = Vec::new();
            for id in members {
                let stripped: Arguments = operands
                    .iter()
                    .map(|&operand| {
                        self.node(operand).ty.map_or(operand, |ty| {
                            self.placeholder(self.span(operand), self.m.strip_nullable(ty))
                        })
                    })
                    .map(Argument::of)
                    .collect();
                let written: Arguments = operands.iter().copied().map(Argument::of).collect();
                let candidate: Members =
                    smallvec![MemberRef::new(id, self.m.instance_type(self.m.member(id).owner))];
                let chosen = self
                    .resolve(&candidate, Request::new(&written))
                    .chosen()
                    .or_else(|| self.resolve(&candidate, Request::new(&stripped)).chosen());
                operators.extend(
                    chosen.and_then(|chosen| self.declared_operator(chosen.target, operands.len())),
                );
            }
            let applicable = self.applicable_operators(operators, operands, compares);
            self.best_operator(applicable, operands).ok()
        })
    }

    /// The numeric types whose operators compete; the native integers only when an operand is one.
    fn numeric_types(&self, kinds: &[&[Known]], operands: &[BoundId]) -> TyList {
        let is_native = |known: Known| matches!(known, Known::NInt | Known::NUInt);
        let has_native = operands.iter().any(|&operand| {
            self.cx.numeric(self.m.strip_nullable(self.type_of(operand))).is_some_and(is_native)
        });
        kinds
            .concat()
            .into_iter()
            .filter(|&known| has_native || !is_native(known))
            .map(|known| self.cx.numeric_type(known))
            .collect()
    }

    pub(super) fn built_in_unary(&mut self, op: UnaryOp, operand: BoundId) -> Choice {
        let (m, own) = (self.m, self.m.strip_nullable(self.type_of(operand)));
        let mut types = match op {
            UnaryOp::Not => smallvec![self.cx.ty(Known::Bool)],
            UnaryOp::Complement => self.numeric_types(&[&INTEGERS], &[operand]),
            UnaryOp::Plus => self.numeric_types(&[&INTEGERS, &REALS], &[operand]),
            UnaryOp::Minus => {
                self.numeric_types(&[&[Known::Int, Known::Long, Known::NInt], &REALS], &[operand])
            }
            _ => self.numeric_types(
                &[
                    &[Known::SByte, Known::Byte, Known::Short, Known::UShort, Known::Char],
                    &INTEGERS,
                    &REALS,
                ],
                &[operand],
            ),
        };
        if (m.is_enum(own) || m.is_pointer(own))
            && !matches!(op, UnaryOp::Not | UnaryOp::Plus | UnaryOp::Minus)
        {
            types.push(own);
        }
        if let Some(&exact) = types.iter().find(|&&ty| m.same_type(ty, self.type_of(operand))) {
            return Ok(built_in(&[exact], exact));
        }
        if op == UnaryOp::Minus && matches!(self.cx.numeric(own), Some(Known::ULong | Known::NUInt))
        {
            return Err(Objection::Inapplicable);
        }
        let applicable = self.applicable_operators(
            types.into_iter().map(|ty| built_in(&[ty], ty)).collect(),
            &[operand],
            false,
        );
        self.best_operator(applicable, &[operand])
    }

    pub(super) fn built_in_binary(&mut self, op: BinaryOp, operands: [BoundId; 2]) -> Choice {
        let m = self.m;
        let types = operands.map(|operand| self.node(operand).ty);
        let mut operators = self.scalar_operators(op, &operands);
        let is_exact = |operator: &&Operator| {
            operator
                .operands
                .iter()
                .zip(types)
                .all(|(&wanted, given)| given.is_some_and(|given| m.same_type(wanted, given)))
        };
        if let Some(exact) = operators.iter().find(is_exact) {
            return Ok(exact.clone());
        }
        if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) && self.compares_references(operands)
        {
            let object = self.cx.ty(Known::Object);
            return Ok(built_in(&[object, object], self.cx.ty(Known::Bool)));
        }
        let mut seen = TyList::new();
        for ty in types.into_iter().flatten().map(|ty| m.strip_nullable(ty)) {
            if !seen.iter().any(|&other| m.same_type(other, ty)) {
                seen.push(ty);
                operators.extend(self.own_operators(op, ty));
            }
        }
        let mut applicable = self.applicable_operators(operators, &operands, is_comparison(op));
        if matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr) {
            applicable.retain(|(operator, _)| !operator.is_lifted);
        }
        // Like Roslyn, take the first of an enum's subtractions that tie, as they do for `e - 0`.
        let first_of_enum = applicable
            .first()
            .filter(|(operator, _)| m.is_enum(m.strip_nullable(operator.operands[0])))
            .map(|(operator, _)| operator.clone());
        self.best_operator(applicable, &operands)
            .or_else(|objection| first_of_enum.ok_or(objection))
    }

    /// Whether `==` on these can only be that of references.
    fn compares_references(&self, operands: [BoundId; 2]) -> bool {
        let m = self.m;
        let has_null = operands.iter().any(|&operand| self.is_null(operand));
        let types = || operands.iter().filter_map(|&operand| self.node(operand).ty);
        let has_own = |ty| m.is(ty, Known::String) || m.is_delegate(ty);
        let is_function = operands.iter().any(|&operand| {
            self.node(operand).ty.is_none()
                && self.pending(operand).is_some_and(|p| !matches!(*p, super::Pending::Default))
        });
        let may_be_null = |ty| m.is_type_parameter(ty) && !m.is_value_type(ty);
        !is_function
            && types().all(|ty| m.is_reference_type(ty) || (has_null && may_be_null(ty)))
            && !types().all(has_own)
            && types().next().zip(types().nth(1)).is_none_or(|(a, b)| self.may_be_one_object(a, b))
    }

    /// Whether a reference of one type could be one of the other too. That is taken to be so where
    /// a type is not known in full.
    fn may_be_one_object(&self, first: Ty, second: Ty) -> bool {
        let m = self.m;
        let is_open = |ty| m.is_type_parameter(ty) || m.unknown_around(ty).is_some();
        self.cx.is_explicit_reference(first, second) || is_open(first) || is_open(second)
    }

    /// The operators of numbers, `bool` and `string`.
    fn scalar_operators(&self, op: BinaryOp, operands: &[BoundId]) -> Vec<Operator> {
        use BinaryOp::*;
        let cx = self.cx;
        let (boolean, string) = (cx.ty(Known::Bool), cx.ty(Known::String));
        let mut types = match op {
            LogicalAnd | LogicalOr => TyList::new(),
            And | Or | Xor | ShiftLeft | ShiftRight | UnsignedShiftRight => {
                self.numeric_types(&[&INTEGERS], operands)
            }
            _ => self.numeric_types(&[&INTEGERS, &REALS], operands),
        };
        types.extend(
            matches!(op, And | Or | Xor | LogicalAnd | LogicalOr | Equal | NotEqual)
                .then_some(boolean),
        );
        types.extend(matches!(op, Add | Equal | NotEqual).then_some(string));
        let right = |ty| {
            if matches!(op, ShiftLeft | ShiftRight | UnsignedShiftRight) {
                cx.ty(Known::Int)
            } else {
                ty
            }
        };
        let mut operators: Vec<_> = types
            .into_iter()
            .map(|ty| built_in(&[ty, right(ty)], if is_comparison(op) { boolean } else { ty }))
            .collect();
        if op == Add {
            let object = cx.ty(Known::Object);
            operators
                .extend([built_in(&[string, object], string), built_in(&[object, string], string)]);
        }
        operators
    }

    /// The operators that an enum, a delegate, a pointer or a UTF-8 string has by being one.
    fn own_operators(&self, op: BinaryOp, ty: Ty) -> Vec<Operator> {
        use BinaryOp::*;
        let (m, cx) = (self.m, self.cx);
        let offsets: TyList = match (m.enum_underlying(ty), m.kind(ty)) {
            (Some(underlying), _) => smallvec![cx.ty(underlying)],
            (_, TyKind::Pointer(_) | TyKind::FunctionPointer(_)) => {
                INTEGERS[..4].iter().map(|&known| cx.ty(known)).collect()
            }
            _ if m.is_delegate(ty)
                || matches!(m.known(ty), Some(Known::Delegate | Known::MulticastDelegate)) =>
            {
                return match op {
                    Equal | NotEqual => vec![built_in(&[ty, ty], cx.ty(Known::Bool))],
                    Add | Subtract if m.is_delegate(ty) => vec![built_in(&[ty, ty], ty)],
                    _ => Vec::new(),
                };
            }
            _ if op == Add && m.is(ty, Known::ReadOnlySpan) => {
                let is_utf8 = m.is(m.type_args(ty)[0], Known::Byte);
                return Vec::from_iter(is_utf8.then(|| built_in(&[ty, ty], ty)));
            }
            _ => return Vec::new(),
        };
        let compared =
            if m.is_pointer(ty) { m.intern(TyKind::Pointer(cx.ty(Known::Void))) } else { ty };
        let difference = if m.is_pointer(ty) {
            cx.ty(Known::Long)
        } else {
            offsets.first().copied().unwrap_or(ty)
        };
        match op {
            _ if is_comparison(op) => vec![built_in(&[compared, compared], cx.ty(Known::Bool))],
            Add => offsets
                .iter()
                .flat_map(|&offset| [built_in(&[ty, offset], ty), built_in(&[offset, ty], ty)])
                .collect(),
            Subtract => [built_in(&[ty, ty], difference)]
                .into_iter()
                .chain(offsets.iter().map(|&offset| built_in(&[ty, offset], ty)))
                .collect(),
            And | Or | Xor if m.is_enum(ty) => vec![built_in(&[ty, ty], ty)],
            _ => Vec::new(),
        }
    }
}
