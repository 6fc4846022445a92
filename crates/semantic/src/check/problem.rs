//! What a diagnostic consists of, and the macro that defines one.

use std::fmt;

use sharpsight_syntax::{Span, SyntaxError};

use super::Premise;
use super::rules::attributes::obsolete::ExperimentalUse;
use super::subjects::Subjects;
use crate::{MemberId, Model, Name, Place, TyList, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Warning,
    Error,
}

/// The compiler's number for a diagnostic. It prints as `CS0103`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code(pub u16);

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "CS{:04}", self.0)
    }
}

/// What is worth looking for, to suggest a fix. The problem's premise says where to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// A `using` that brings in a type of the name.
    Using,
    /// A `using` that brings in the name, or else a member with a similar one.
    UsingOrSpelling,
    /// A `using` that brings in the type which the receiver is named after.
    UsingOfReceiver,
}

/// One of the compiler's diagnostics. [`problems!`] implements it.
pub(super) trait Problem: fmt::Debug + Send + Sync + 'static {
    fn code(&self) -> Code;
    fn severity(&self) -> Severity;
    fn premise(&self) -> Premise;
    fn subjects(&self) -> Subjects;
    fn message(&self, model: &Model) -> String;

    fn remedy(&self) -> Option<Remedy> {
        None
    }

    fn custom_id(&self) -> Option<Name> {
        None
    }
}

/// Defines diagnostics. Each becomes a struct that implements [`Problem`].
///
/// ```text
/// problems! {
///     /// `class Cart : IPriced { }`, where `IPriced` has a member.
///     Unimplemented { ty: Ty, member: MemberId } => {
///         code: Error(535),
///         premise: Premise::Types,
///         message: "{ty} does not implement {member}",
///     }
/// }
/// ```
///
/// - A field may have any type that is a [`Subject`](super::subjects::Subject), such as `Ty`,
///   `MemberId`, `Name` or `String`.
/// - `code` is `Error(number)` or `Warning(number)`.
/// - `premise` is a [`Premise`]. It can use the fields, which it sees by reference.
/// - `message` names fields in braces, and they come out as C# spells them. It is only formatted
///   for a fault that is shown.
/// - `remedy`, which may follow, is a [`Remedy`].
/// - `custom_id`, which may follow, names the field, an `Option<Name>`, that gives
///   [`Fault::id`].
macro_rules! problems {
    ($(
        $(#[$doc:meta])*
        $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty),* $(,)? } => {
            code: $severity:ident($number:literal),
            premise: $premise:expr,
            message: $message:literal,
            $(remedy: $remedy:expr,)?
            $(custom_id: $custom_id:ident,)?
        }
    )*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub(crate) struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl $name {
            pub const CODE: $crate::Code = $crate::Code($number);
        }

        // Each method is given all the fields, and few need them all.
        #[allow(unused, clippy::useless_format)]
        impl $crate::check::problem::Problem for $name {
            fn code(&self) -> $crate::Code {
                Self::CODE
            }

            fn severity(&self) -> $crate::Severity {
                $crate::Severity::$severity
            }

            fn premise(&self) -> $crate::Premise {
                let Self { $($field),* } = self;
                $premise
            }

            fn subjects(&self) -> $crate::check::subjects::Subjects {
                use $crate::check::subjects::{Subject, Subjects};
                let mut subjects = Subjects::default();
                $(self.$field.add_to(&mut subjects);)*
                subjects
            }

            fn message(&self, model: &$crate::Model) -> String {
                use $crate::check::subjects::{Speller, Subject};
                let speller = Speller::new(model, &self.subjects());
                $(let $field = self.$field.spell(&speller);)*
                format!($message)
            }

            $(fn remedy(&self) -> Option<$crate::Remedy> {
                Some($remedy)
            })?

            $(fn custom_id(&self) -> Option<$crate::Name> {
                self.$custom_id
            })?
        }
    )*};
}
pub(super) use problems;

/// The parser defines its own errors.
impl Problem for SyntaxError {
    fn code(&self) -> Code {
        Code(self.code)
    }

    fn severity(&self) -> Severity {
        Severity::Error
    }

    fn premise(&self) -> Premise {
        Premise::Syntax
    }

    fn subjects(&self) -> Subjects {
        Subjects::default()
    }

    fn message(&self, _: &Model) -> String {
        self.message.clone()
    }
}

/// A problem at a place in the code.
#[derive(Debug)]
pub struct Fault {
    pub span: Span,
    /// The declaration that it lies in.
    pub place: Place,
    /// The innermost type around it.
    pub within: Option<TypeId>,
    pub premise: Premise,
    /// The name that was looked for, or else the first that it speaks of. It may be empty.
    pub name: Name,
    /// The types that it speaks of, which it takes to be complete.
    pub types: TyList,
    pub members: Vec<MemberId>,
    problem: Box<dyn Problem>,
}

impl Fault {
    pub(super) fn new(
        model: &Model,
        span: Span,
        place: Place,
        within: Option<TypeId>,
        problem: impl Problem,
    ) -> Self {
        let Subjects { name, types, members } = problem.subjects();
        let premise = problem.premise();
        let of_member = members.first().map(|&id| model.member(id).name);
        // A wrong call names a parameter too, but it was the method that was looked for.
        let name = match premise {
            Premise::NoMember { .. } | Premise::NoOverloadForLambda { .. } => of_member.or(name),
            _ => name.or(of_member),
        };
        let name = name.unwrap_or_default();
        Self { span, place, within, premise, name, types, members, problem: Box::new(problem) }
    }

    pub fn code(&self) -> Code {
        self.problem.code()
    }

    /// What it is shown and suppressed as. That is its code, unless an attribute gives another id,
    /// as `[Obsolete(DiagnosticId = "SYSLIB0011")]` does.
    pub fn id(&self) -> String {
        self.problem.custom_id().map_or_else(|| self.code().to_string(), |id| id.to_string())
    }

    /// Whether it is a warning that counts as an error unless it is suppressed or given another
    /// severity. The use of something `[Experimental]` is one.
    pub fn is_error_by_default(&self) -> bool {
        self.code() == ExperimentalUse::CODE
    }

    pub fn severity(&self) -> Severity {
        self.problem.severity()
    }

    pub fn message(&self, model: &Model) -> String {
        self.problem.message(model)
    }

    pub fn remedy(&self) -> Option<Remedy> {
        self.problem.remedy()
    }
}
