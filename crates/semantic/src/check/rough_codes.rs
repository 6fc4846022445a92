//! What callers that run no rules can learn about a failure of the binder.

use super::Code;
use super::rules::expressions::{calls, functions, initializers, members, names};
use super::rules::statements::jumps;
use super::rules::values::{mismatches, operators};
use crate::Unresolved;
use crate::bind::{Misfit, Mistake, Reason, ValueMistake};

impl Unresolved {
    /// The compiler's usual code for this sort of failure. There is none where the reason lies
    /// elsewhere, as with an operand of unknown type.
    ///
    /// It costs nothing, and so it is rough: most calls that fit no overload get CS1501, where
    /// the rules would name the argument at fault.
    pub fn code(&self) -> Option<Code> {
        let mistake = self.mistake.as_ref()?;
        if let Some(Misfit { reason: Reason::MissingArgument { .. }, .. }) = mistake.misfit() {
            return Some(calls::MissingArgument::CODE);
        }
        Some(match mistake {
            Mistake::NoSuchName => names::NoSuchName::CODE,
            Mistake::NoSuchType => names::NoSuchType::CODE,
            Mistake::AmbiguousName => names::AmbiguousName::CODE,
            Mistake::InaccessibleName => names::InaccessibleName::CODE,
            Mistake::NotInNamespace { .. } => names::NotInNamespace::CODE,
            Mistake::NoNestedType { .. } => names::NoNestedType::CODE,
            Mistake::TypeAsValue { .. } => names::TypeAsValue::CODE,
            Mistake::NoSuchLabel => jumps::NoSuchLabel::CODE,
            Mistake::NoSuchMember { .. } => members::NoSuchMember::CODE,
            Mistake::NoMemberOrExtension { .. } | Mistake::NoMethodForReceiver { .. } => {
                members::NoMemberOrExtension::CODE
            }
            Mistake::InaccessibleMember { .. } => members::InaccessibleMember::CODE,
            Mistake::AmbiguousMember => members::AmbiguousMember::CODE,
            Mistake::NoIndexer { .. } => members::NoIndexer::CODE,
            Mistake::NotEnumerable { .. } => members::NotEnumerable::CODE,
            Mistake::AmbiguousCall { .. } => calls::AmbiguousCall::CODE,
            Mistake::NoApplicableMember { is_sure, .. }
            | Mistake::NoConstructor { is_sure, .. } => {
                return is_sure.then_some(calls::MethodArgumentCount::CODE);
            }
            Mistake::NotCallable { .. } => calls::NotCallable::CODE,
            Mistake::NoImplicitConversion { .. } => mismatches::NoImplicitConversion::CODE,
            Mistake::NoExplicitConversion { .. } => mismatches::NoExplicitConversion::CODE,
            Mistake::UnfitGroup { .. } => functions::NoOverloadForDelegate::CODE,
            Mistake::UnfitLambda { .. } => functions::LambdaToNonDelegate::CODE,
            Mistake::NamespaceAsType => names::NamespaceMisused::CODE,
            Mistake::NoSuchAlias => names::NoSuchAlias::CODE,
            Mistake::MemberOfMethod { .. } => members::MemberOfMethod::CODE,
            Mistake::MemberOfNoValue => members::MemberOfNoValue::CODE,
            Mistake::NotFieldOrProperty { .. } => initializers::NothingToInitialize::CODE,
            Mistake::NotACollection { .. } => initializers::NotACollection::CODE,
            // The construct around these may be what has failed.
            Mistake::UntargetedGroup { .. } | Mistake::UntargetedNew => return None,
            Mistake::Value(mistake) => match **mistake {
                ValueMistake::Operator { .. } => operators::NoBinaryOperator::CODE,
                _ => mismatches::NoImplicitConversion::CODE,
            },
        })
    }

    /// Whether the lookup ran to its end and failed by itself, not because of an unknown operand.
    pub fn is_own_fault(&self) -> bool {
        self.code().is_some()
    }

    /// Whether a receiver of a known type has no such member, so that only an extension could be
    /// meant.
    pub fn could_only_be_extension(&self) -> bool {
        matches!(
            self.mistake,
            Some(Mistake::NoMemberOrExtension { .. } | Mistake::NoMethodForReceiver { .. })
        )
    }
}
