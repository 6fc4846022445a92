//! C# that the SDK's own tasks write before the compiler runs.

use std::path::Path;

use sharpsight_vfs::path;

use crate::framework::Family;
use crate::model::{GeneratedSource, Package};
use crate::msbuild::{Evaluation, Items};
use crate::sdk;

const VALIDATION_NAMESPACE: &str = "Microsoft.Extensions.Validation.Embedded";

/// The tokens of a `.pp` file, with the property that each stands for.
const TOKENS: [(&str, &str); 6] = [
    ("rootnamespace", "RootNamespace"),
    ("assemblyname", "AssemblyName"),
    ("fullpath", "MSBuildProjectDirectory"),
    ("outputfilename", "TargetFileName"),
    ("filename", "MSBuildProjectFile"),
    ("language", "Language"),
];

/// A package's `.cs.pp` file, with tokens such as `$rootnamespace$` replaced.
pub fn preprocessed(
    evaluation: &Evaluation,
    items: &Items,
    package: &Package,
    file: &Path,
) -> Option<GeneratedSource> {
    let value_of = |token: &str| {
        let own = items
            .of("PreprocessorValue")
            .iter()
            .rfind(|item| item.identity.eq_ignore_ascii_case(token));
        let usual = TOKENS.iter().find(|(name, _)| name.eq_ignore_ascii_case(token));
        own.map(|item| item.get("Value"))
            .or_else(|| usual.map(|(_, property)| evaluation.get(property)))
    };
    let template = evaluation.context.vfs.read_text(file).ok()?.text;
    let (mut text, mut rest) = (String::new(), template.as_str());
    while let Some((before, after)) = rest.split_once('$') {
        text += before;
        // `$$` is one dollar sign. One that starts no token stays, as that of an interpolated
        // string does.
        let token = after.split_once('$').and_then(|(token, after)| match token {
            "" => Some(("$".to_owned(), after)),
            token => Some((value_of(token)?, after)),
        });
        let (value, after) = token.unwrap_or(("$".to_owned(), after));
        text += &value;
        rest = after;
    }
    // What follows `contentFiles/LANGUAGE/FRAMEWORK`.
    let inside: std::path::PathBuf =
        file.strip_prefix(package.directory.as_ref()?).ok()?.iter().skip(3).collect();
    let folder = evaluation
        .get_path("IntermediateOutputPath")
        .join("NuGet")
        .join(&package.name)
        .join(&package.version);
    Some(GeneratedSource { path: folder.join(inside.with_extension("")), text: text + rest })
}

/// Whether a switch of the Razor SDK for .NET 10 is on. `default` is what it is when the project
/// does not set it.
fn is_on(evaluation: &Evaluation, switch: &str, default: impl FnOnce() -> bool) -> bool {
    if !evaluation.is_true("UsingMicrosoftNETSdkRazor") {
        return false;
    }
    let framework = sdk::framework_of(evaluation);
    let applies = framework.family == Family::Core && framework.version.major() >= 10;
    applies && if evaluation.is(switch, "") { default() } else { evaluation.is_true(switch) }
}

fn has_validation_attribute(evaluation: &Evaluation, items: &Items) -> bool {
    let mut markup = items.of("RazorComponent").iter().chain(items.of("Content"));
    let has_component =
        || markup.any(|item| path::has_extension(Path::new(&item.identity), "razor"));
    is_on(evaluation, "GenerateEmbeddedValidatableTypeAttribute", has_component)
}

/// The `[ValidatableType]` that a project with Razor components declares for itself.
pub fn validation_attribute(evaluation: &Evaluation, items: &Items) -> Option<GeneratedSource> {
    has_validation_attribute(evaluation, items).then(|| GeneratedSource {
        path: evaluation.get_path("IntermediateOutputPath").join("ValidatableTypeAttribute.cs"),
        text: format!(
            "namespace {VALIDATION_NAMESPACE} {{ class ValidatableTypeAttribute : \
             global::System.Attribute {{ }} }}\n"
        ),
    })
}

pub fn validation_using(evaluation: &Evaluation, items: &Items) -> Option<String> {
    is_on(evaluation, "IncludeEmbeddedValidationGlobalUsing", || {
        has_validation_attribute(evaluation, items)
    })
    .then(|| format!("global using {VALIDATION_NAMESPACE};\n"))
}
