//! What test frameworks find by name: the sources of cases, and recorded results.

use std::path::Path;

use super::Framework;
use crate::links::strings::{Lookup, Sought};
use crate::links::subject::Subject;
use crate::links::unbound::file_name;
use crate::links::{Mention, MentionKind};

pub(super) const TESTING: Framework = Framework {
    lookups: &[
        Lookup {
            takers: &[
                "MemberData",
                "TestCaseSource",
                "TestFixtureSource",
                "ValueSource",
                "DynamicData",
                "MethodDataSource",
                "ParamsSource",
                "ArgumentsSource",
            ],
            namespace: "",
            of: Sought::OwnMember,
        },
        Lookup {
            takers: &["Setup", "Verify", "SetupGet"],
            namespace: "Moq.Protected",
            of: Sought::NearbyMember,
        },
    ],
    searches: &[recorded_results],
    ..Framework::named("a test framework")
};

/// Verify and ApprovalTests compare with `CartTests.Prints.verified.txt`.
fn recorded_results(subject: &Subject) -> Vec<Mention> {
    let is_in_test = subject.entity.location().is_some_and(|at| at.in_test);
    let start = match (subject.is_type(), subject.is_method()) {
        _ if !is_in_test => return Vec::new(),
        (true, _) => subject.name.to_owned(),
        (_, true) => format!("{}.{}", subject.class_name(), subject.name),
        _ => return Vec::new(),
    };
    let is_its_own = |path: &Path| {
        let rest = file_name(path).strip_prefix(&start).unwrap_or_default();
        rest.starts_with(['.', '_', '#'])
            && (rest.contains(".verified.") || rest.contains(".approved."))
    };
    MentionKind::FileName.at(subject.links.unbound.named_beside(subject.entity, is_its_own))
}
