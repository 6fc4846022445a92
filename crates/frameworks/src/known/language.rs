//! The names that the compiler looks for, where no bound use shows it.

use sharpsight_navigation::inputs_of;
use sharpsight_project::OutputKind;
use sharpsight_semantic::TypeFlags;

use super::Framework;
use crate::links::Link;
use crate::links::strings::{Lookup, Sought};
use crate::links::subject::Subject;

pub(super) const COMPILER: Framework = Framework {
    rules: &[main, record_member, pattern_member],
    lookups: &[
        Lookup {
            takers: &["MemberNotNull", "MemberNotNullWhen"],
            namespace: "",
            of: Sought::OwnMembers,
        },
        Lookup {
            takers: &["CollectionBuilder", "DefaultMember"],
            namespace: "",
            of: Sought::OwnMember,
        },
        Lookup {
            takers: &[
                "NotNullIfNotNull",
                "CallerArgumentExpression",
                "InterpolatedStringHandlerArgument",
            ],
            namespace: "",
            of: Sought::OwnParameter,
        },
        Lookup {
            takers: &["SuppressMessage", "UnconditionalSuppressMessage"],
            namespace: "",
            of: Sought::FullName,
        },
    ],
    ..Framework::named("the compiler")
};

/// What the compiler makes for a record that does not declare it.
const RECORD_MEMBERS: [&str; 2] = ["PrintMembers", "EqualityContract"];

/// What patterns of the language and the runtime's interfaces use.
const PATTERN_MEMBERS: [&str; 10] = [
    "Dispose",
    "DisposeAsync",
    "Equals",
    "EqualityContract",
    "Finalize",
    "GetHashCode",
    "OnCompleted",
    "PrintMembers",
    "ToString",
    "UnsafeOnCompleted",
];

fn main(subject: &Subject) -> Option<Link> {
    if !subject.is_method_named(&["Main"]) || !subject.entity.is_static() {
        return None;
    }
    let output = inputs_of(subject.entity.snapshot, subject.entity.compilation()?).output_kind;
    matches!(output, OutputKind::Exe | OutputKind::WinExe).then(|| Link::call_of("Main"))
}

/// Under another name, the record silently gets the compiler's own.
fn record_member(subject: &Subject) -> Option<Link> {
    let is_record = subject.model.type_def(subject.class).flags.contains(TypeFlags::RECORD);
    (is_record && subject.entity.member().is_some() && RECORD_MEMBERS.contains(&subject.name))
        .then(|| Link::call_of(subject.name))
}

fn pattern_member(subject: &Subject) -> Option<Link> {
    (subject.entity.member().is_some() && PATTERN_MEMBERS.contains(&subject.name))
        .then(Link::possible_call)
}
