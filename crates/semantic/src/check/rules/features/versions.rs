//! The problem of a feature that is newer than the project's language version. Its code tells which
//! version the project has.

use sharpsight_syntax::{LanguageVersion, Span};

use crate::Premise;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;

/// A construct that came with a version of the language.
#[derive(Clone, Copy)]
pub(super) struct Feature {
    pub since: LanguageVersion,
    pub what: &'static str,
}

problems! {
    /// In C# 1.
    NotInCSharp1 { what: &'static str, since: String } => {
        code: Error(8022),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 1; raise LangVersion",
    }

    /// In C# 2.
    NotInCSharp2 { what: &'static str, since: String } => {
        code: Error(8023),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 2; raise LangVersion",
    }

    /// In C# 3.
    NotInCSharp3 { what: &'static str, since: String } => {
        code: Error(8024),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 3; raise LangVersion",
    }

    /// In C# 4.
    NotInCSharp4 { what: &'static str, since: String } => {
        code: Error(8025),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 4; raise LangVersion",
    }

    /// In C# 5.
    NotInCSharp5 { what: &'static str, since: String } => {
        code: Error(8026),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 5; raise LangVersion",
    }

    /// In C# 6.
    NotInCSharp6 { what: &'static str, since: String } => {
        code: Error(8059),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 6; raise LangVersion",
    }

    /// In C# 7.
    NotInCSharp7 { what: &'static str, since: String } => {
        code: Error(8107),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 7; raise LangVersion",
    }

    /// In C# 7.1.
    NotInCSharp7Point1 { what: &'static str, since: String } => {
        code: Error(8302),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 7.1; raise LangVersion",
    }

    /// In C# 7.2.
    NotInCSharp7Point2 { what: &'static str, since: String } => {
        code: Error(8320),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 7.2; raise LangVersion",
    }

    /// In C# 7.3.
    NotInCSharp7Point3 { what: &'static str, since: String } => {
        code: Error(8370),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 7.3; raise LangVersion",
    }

    /// In C# 8.
    NotInCSharp8 { what: &'static str, since: String } => {
        code: Error(8400),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 8; raise LangVersion",
    }

    /// In C# 9.
    NotInCSharp9 { what: &'static str, since: String } => {
        code: Error(8773),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 9; raise LangVersion",
    }

    /// In C# 10.
    NotInCSharp10 { what: &'static str, since: String } => {
        code: Error(8936),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 10; raise LangVersion",
    }

    /// In C# 11.
    NotInCSharp11 { what: &'static str, since: String } => {
        code: Error(9058),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 11; raise LangVersion",
    }

    /// In C# 12.
    NotInCSharp12 { what: &'static str, since: String } => {
        code: Error(9202),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 12; raise LangVersion",
    }

    /// In C# 13.
    NotInCSharp13 { what: &'static str, since: String } => {
        code: Error(9260),
        premise: Premise::Settings,
        message: "{what} needs C# {since}, and the project has 13; raise LangVersion",
    }
}

pub(super) fn version(check: &BodyCheck<'_>) -> LanguageVersion {
    check.model.input(check.site.place.file.compilation).language_version
}

/// Reports the use of a feature, if the project lacks it.
pub(super) fn require(check: &mut BodyCheck<'_>, span: Span, feature: Feature) {
    use LanguageVersion::*;
    if version(check) >= feature.since {
        return;
    }
    let (what, since) = (feature.what, spelled(feature.since));
    match version(check) {
        CSharp1 => check.report(span, NotInCSharp1 { what, since }),
        CSharp2 => check.report(span, NotInCSharp2 { what, since }),
        CSharp3 => check.report(span, NotInCSharp3 { what, since }),
        CSharp4 => check.report(span, NotInCSharp4 { what, since }),
        CSharp5 => check.report(span, NotInCSharp5 { what, since }),
        CSharp6 => check.report(span, NotInCSharp6 { what, since }),
        CSharp7 => check.report(span, NotInCSharp7 { what, since }),
        CSharp7_1 => check.report(span, NotInCSharp7Point1 { what, since }),
        CSharp7_2 => check.report(span, NotInCSharp7Point2 { what, since }),
        CSharp7_3 => check.report(span, NotInCSharp7Point3 { what, since }),
        CSharp8 => check.report(span, NotInCSharp8 { what, since }),
        CSharp9 => check.report(span, NotInCSharp9 { what, since }),
        CSharp10 => check.report(span, NotInCSharp10 { what, since }),
        CSharp11 => check.report(span, NotInCSharp11 { what, since }),
        CSharp12 => check.report(span, NotInCSharp12 { what, since }),
        CSharp13 => check.report(span, NotInCSharp13 { what, since }),
        CSharp14 | Preview => {}
    }
}

/// `9` or `7.3`
pub(super) fn spelled(version: LanguageVersion) -> String {
    version.to_string().trim_end_matches(".0").to_owned()
}
