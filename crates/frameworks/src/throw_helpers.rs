//! The methods of libraries whose whole job is to throw.

use crate::context::Context;
use sharpsight_semantic::FileId;

const ARGUMENT: &[&str] = &["ArgumentException", "SystemException"];
const NULL: &[&str] = &["ArgumentNullException", "ArgumentException", "SystemException"];
const RANGE: &[&str] = &["ArgumentOutOfRangeException", "ArgumentException", "SystemException"];
const OPERATION: &[&str] = &["InvalidOperationException", "SystemException"];

/// The namespace that a file must import if the call cannot be bound, how the call's text ends up
/// to the method's name, and the exception with its bases. A final `*` stands for the rest of the
/// name. The first row that fits counts.
const HELPERS: &[(&str, &str, &[&str])] = &[
    ("System", ".ThrowIfCancellationRequested", &["OperationCanceledException", "SystemException"]),
    ("System", ".EnsureSuccessStatusCode", &["HttpRequestException"]),
    ("FluentValidation", ".ValidateAndThrow*", &["ValidationException"]),
    ("Ardalis.GuardClauses", "Guard.Against.NotFound", &["NotFoundException"]),
    ("Ardalis.GuardClauses", "Guard.Against.Null", NULL),
    ("Ardalis.GuardClauses", "Guard.Against.OutOfRange", RANGE),
    ("Ardalis.GuardClauses", "Guard.Against.*", ARGUMENT),
    ("CommunityToolkit.Diagnostics", "Guard.IsNotNull", NULL),
    ("CommunityToolkit.Diagnostics", "Guard.IsInRange*", RANGE),
    ("CommunityToolkit.Diagnostics", "Guard.*", ARGUMENT),
    ("CommunityToolkit.Diagnostics", "ThrowHelper.ThrowArgumentNullException", NULL),
    ("CommunityToolkit.Diagnostics", "ThrowHelper.ThrowArgumentOutOfRangeException", RANGE),
    ("CommunityToolkit.Diagnostics", "ThrowHelper.ThrowArgumentException", ARGUMENT),
    ("CommunityToolkit.Diagnostics", "ThrowHelper.ThrowInvalidOperationException", OPERATION),
    ("Volo.Abp", "Check.NotNull", NULL),
    ("Volo.Abp", "Check.*", ARGUMENT),
];

/// The exception that a call of a library's method throws, followed by its bases. `before` is the
/// text of the call before the method's name.
pub fn thrown_by_helper(
    cx: &Context,
    file: FileId,
    before: &str,
    method: &str,
) -> Option<&'static [&'static str]> {
    let row = HELPERS.iter().find(|(namespace, pattern, _)| {
        let (receiver, name) = pattern.rsplit_once('.').unwrap_or_default();
        let is_named = name.strip_suffix('*').map_or(name == method, |it| method.starts_with(it));
        is_named
            && before.trim_end().trim_end_matches('.').trim_end().ends_with(receiver)
            && (*namespace == "System" || cx.imports(file, namespace))
    });
    row.map(|&(.., lineage)| lineage)
}
