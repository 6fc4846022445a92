//! The argument matchers of NSubstitute, Moq and FakeItEasy.

/// What matches any value of a type, in the words of the library whose matcher an argument is.
///
/// Beside `It.IsAny<int>()`, the matcher for a `string` is `It.IsAny<string>()`.
pub fn matcher_beside(argument: &str, ty: &str) -> Option<String> {
    if argument.starts_with("Arg.Any") || argument.starts_with("Arg.Is") {
        Some(format!("Arg.Any<{ty}>()"))
    } else if argument.starts_with("It.Is") {
        Some(format!("It.IsAny<{ty}>()"))
    } else if argument.starts_with("A<")
        && [">._", ">.Ignored", ">.That."].iter().any(|it| argument.contains(it))
    {
        Some(format!("A<{ty}>._"))
    } else {
        None
    }
}
