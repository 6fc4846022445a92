//! A compilation's own inputs: options, files, markup and generated usings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use sharpsight_vfs::{CodePage, path};

use super::packages::Packages;
use super::projects::Target;
use super::{protos, resources, sdk_sources, warnings};
use crate::context::{LINK_LEAVES, Problem, absence_of};
use crate::framework::Version;
use crate::model::{
    Compilation, GeneratedSource, MarkupFile, MarkupKind, Nullable, OutputKind, Package,
};
use crate::msbuild::{Evaluation, Item, Items, split_list};
use crate::response_file::CompilerSwitches;
use crate::sdk;

const MARKUP_ITEMS: [&str; 6] =
    ["Page", "ApplicationDefinition", "MauiXaml", "AvaloniaXaml", "RazorComponent", "Content"];

/// The item types that a compilation is made from.
pub fn item_types(evaluation: &Evaluation) -> Vec<&'static str> {
    let sources = [
        "Compile",
        "Using",
        "InternalsVisibleTo",
        "AssemblyAttribute",
        "PreprocessorValue",
        "Protobuf",
    ];
    let references = ["Reference", "ProjectReference", "FrameworkReference", "Analyzer"];
    // Content matters only where it can hold Razor or Web Forms, and its globs are often the widest
    // of a project.
    let has_pages = evaluation.is_true("UsingMicrosoftNETSdkRazor")
        || !evaluation.sdk.has_props
        || evaluation.is("TargetFrameworkIdentifier", ".NETFramework");
    let markup = MARKUP_ITEMS.into_iter().filter(|name| has_pages || *name != "Content");
    sources.into_iter().chain(references).chain(markup).collect()
}

pub fn data_files(evaluation: &Evaluation) -> Vec<std::path::PathBuf> {
    let items = evaluation.items(&["EmbeddedResource", "AdditionalFiles", "Content", "None"]);
    let compiled = items.of("EmbeddedResource").iter().chain(items.of("AdditionalFiles"));
    let copied = items.of("Content").iter().chain(items.of("None"));
    let copied = copied.filter(|item| {
        !item.is("CopyToOutputDirectory", "") && !item.is("CopyToOutputDirectory", "Never")
    });
    compiled.chain(copied).map(|item| item.path()).collect()
}

/// The compiler names an assembly after the file that it writes.
pub fn assembly_name(evaluation: &Evaluation) -> String {
    evaluation.get(if evaluation.is("TargetName", "") { "AssemblyName" } else { "TargetName" })
}

/// The evaluation with the switches of `CompilerResponseFile` applied, if it names any file.
pub fn with_response_files<'a>(
    evaluation: &Evaluation<'a>,
    problems: &mut Vec<Problem>,
) -> Option<Evaluation<'a>> {
    let (context, listed) = (evaluation.context, evaluation.get("CompilerResponseFile"));
    let mut switched = None;
    for written in split_list(&listed) {
        let file = path::join(evaluation.directory(), written);
        let file = context.locate(&file, problems).unwrap_or(file);
        let mut warn = |code, cause: &str| {
            problems.push(Problem::new(code, format!("{} {cause}", context.show(&file))))
        };
        let Ok(read) = context.vfs.read_text(&file) else {
            warn("file_not_found", absence_of(&file));
            continue;
        };
        let switches = CompilerSwitches::parse(&read.text);
        if switches.names_files {
            warn("unknown_directive", "gives the compiler more files, which are not read");
        }
        let switched = switched.get_or_insert_with(|| evaluation.clone());
        for (name, added) in switches.additions {
            let list = format!("{};{added}", crate::msbuild::escape(&switched.get(name)));
            switched.set_in_target(name, list);
        }
        for (name, value) in switches.properties {
            switched.set_in_target(name, value);
        }
    }
    switched
}

pub fn output_assembly(evaluation: &Evaluation) -> PathBuf {
    evaluation.get_path("OutDir").join(evaluation.get("TargetName") + &evaluation.get("TargetExt"))
}

pub fn gather(
    target: &Target,
    evaluation: &Evaluation,
    items: &Items,
    packages: &Packages,
    problems: &mut Vec<Problem>,
) -> Compilation {
    let intermediate_directory = evaluation.get_path("IntermediateOutputPath");
    let compiled = items
        .of("Compile")
        .iter()
        .filter(|item| !is_for_other_platform(evaluation, target, &item.path()))
        .filter(|item| !is_snapshot_of_verify(packages, &item.path()));
    let (mut files, missing_files) = existing_files(evaluation, compiled, problems);
    let (mut sdk_sources, mut package_sources) = (Vec::new(), Vec::new());
    for each in &packages.resolved {
        for file in each
            .contents
            .sources
            .iter()
            .filter(|file| evaluation.context.vfs.check_root(file).is_ok())
        {
            if path::has_extension(file, "pp") {
                sdk_sources.extend(sdk_sources::preprocessed(
                    evaluation,
                    items,
                    &each.package,
                    file,
                ));
            } else {
                package_sources.push(file.clone());
            }
        }
    }
    files.extend(evaluation.without_removed_sources(package_sources));
    sdk_sources.extend(sdk_sources::validation_attribute(evaluation, items));
    let mut framework = target.framework.clone();
    if framework.platform_version == Version::default() {
        framework.platform_version = packages.platform_version;
    }
    let markup = MARKUP_ITEMS.iter().flat_map(|item_type| items.of(item_type));
    let markup = markup.filter(|item| {
        markup_kind(&item.path()).is_some()
            && !is_for_other_platform(evaluation, target, &item.path())
    });
    let markup = existing_files(evaluation, markup, problems).0.into_iter();
    Compilation {
        assembly_name: assembly_name(evaluation),
        framework: target.alias.clone(),
        proto_files: protos::gather(evaluation, items, &files, problems),
        resx_files: resources::gather(evaluation, packages, &files, problems),
        warnings: warnings::gather(evaluation, &framework, items, &files),
        files,
        missing_files,
        code_page: code_page(evaluation, problems),
        defines: sdk::defines(evaluation, &framework),
        language_version: sdk::language_version(evaluation),
        nullable: match evaluation.get("Nullable").to_ascii_lowercase().as_str() {
            "enable" => Nullable::Enable,
            "warnings" => Nullable::Warnings,
            "annotations" => Nullable::Annotations,
            _ => Nullable::Disable,
        },
        allow_unsafe: evaluation.is_true("AllowUnsafeBlocks"),
        check_overflow: evaluation.is_true("CheckForOverflowUnderflow"),
        writes_documentation: !evaluation.is("DocumentationFile", ""),
        has_startup_object: !evaluation.is("StartupObject", ""),
        output_kind: match evaluation.get("OutputType").to_ascii_lowercase().as_str() {
            "exe" => OutputKind::Exe,
            "winexe" | "appcontainerexe" => OutputKind::WinExe,
            "module" => OutputKind::Module,
            _ => OutputKind::Library,
        },
        root_namespace: evaluation.get("RootNamespace"),
        global_usings: global_usings(evaluation, items, &intermediate_directory),
        sdk_sources,
        internals_visible_to: friends(evaluation, items),
        markup_files: markup
            .filter_map(|path| Some(MarkupFile { kind: markup_kind(&path)?, path }))
            .collect(),
        generator_properties: generator_properties(evaluation),
        sdks: evaluation.sdk.names.clone(),
        output_assembly: output_assembly(evaluation),
        intermediate_directory,
        ..Compilation::default()
    }
}

fn generator_properties(evaluation: &Evaluation) -> BTreeMap<&'static str, String> {
    const NAMES: [&str; 7] = [
        "PolySharpExcludeGeneratedTypes",
        "PolySharpIncludeGeneratedTypes",
        "PolySharpIncludeRuntimeSupportedAttributes",
        "PolySharpUseEmbeddedAttributeForGeneratedTypes",
        "PolySharpUseInteropServices2NamespaceForUnmanagedCallersOnlyAttribute",
        "PolySharpUsePublicAccessibilityForGeneratedTypes",
        "UseWindowsForms",
    ];
    let values = NAMES.into_iter().map(|name| (name, evaluation.get(name)));
    values.filter(|(_, value)| !value.is_empty()).collect()
}

fn code_page(evaluation: &Evaluation, problems: &mut Vec<Problem>) -> CodePage {
    let written = evaluation.get("CodePage");
    if matches!(written.trim(), "" | "0") {
        return CodePage::UTF8;
    }
    written.trim().parse().ok().and_then(CodePage::numbered).unwrap_or_else(|| {
        let message =
            format!("the CodePage {written} is not supported, so the sources are read as UTF-8");
        problems.push(Problem::new("unknown_code_page", message));
        CodePage::UTF8
    })
}

/// Whether a file of a MAUI project lies under `Platforms`, and outside the folder of the target's
/// platform.
fn is_for_other_platform(evaluation: &Evaluation, target: &Target, file: &Path) -> bool {
    if !evaluation.is_true("SingleProject") {
        return false;
    }
    let folder = |property: &str, default: PathBuf| {
        if evaluation.is(property, "") { default } else { evaluation.get_path(property) }
    };
    let lower = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
    let holds_file = |folder: &Path| lower(file).starts_with(lower(folder));
    let (all, platform) = (
        folder("PlatformsProjectFolder", evaluation.directory().join("Platforms")),
        &target.framework.platform,
    );
    holds_file(&all)
        && (platform.is_empty()
            || !holds_file(&folder(&format!("{platform}ProjectFolder"), all.join(platform))))
}

/// An item's file, if it exists inside the root.
pub fn existing_file(
    evaluation: &Evaluation,
    item: &Item,
    problems: &mut Vec<Problem>,
) -> Option<PathBuf> {
    existing_files(evaluation, [item].into_iter(), problems).0.pop()
}

/// The items' files that exist inside the root, each once; and those that do not exist.
fn existing_files<'a>(
    evaluation: &Evaluation,
    items: impl Iterator<Item = &'a Item>,
    problems: &mut Vec<Problem>,
) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let context = evaluation.context;
    let (mut files, mut absent, mut outside, mut linked) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut seen = FxHashSet::default();
    let generated = evaluation.get_path("BaseIntermediateOutputPath");
    for item in items {
        let written = item.path();
        let found = if item.is_plain_file {
            Some(written.clone())
        } else {
            context.locate(&written, problems).filter(|file| context.vfs.is_file(file))
        };
        match found {
            Some(file) if context.vfs.check_root(&file).is_err() => outside.push(file),
            Some(file)
                if !item.is_plain_file && context.leaves_by_link(evaluation.directory(), &file) =>
            {
                linked.push(file)
            }
            Some(file) => {
                if seen.insert(file.clone().into_os_string()) {
                    files.push(file);
                }
            }
            None if written.starts_with(&generated) => {}
            None => absent.push(written),
        }
    }
    for (code, cause, list) in [
        ("file_not_found", absent.first().map_or("", |file| absence_of(file)), &absent),
        ("outside_root", "is outside the root", &outside),
        ("outside_root", LINK_LEAVES, &linked),
    ] {
        let more = if list.len() > 1 {
            format!("; the same holds for {} more", list.len() - 1)
        } else {
            String::new()
        };
        problems.extend(
            list.first()
                .map(|first| Problem::new(code, format!("{} {cause}{more}", context.show(first)))),
        );
    }
    (files, absent)
}

fn markup_kind(file: &Path) -> Option<MarkupKind> {
    Some(match file.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "razor" => MarkupKind::RazorComponent,
        "cshtml" => MarkupKind::RazorView,
        "xaml" | "axaml" => MarkupKind::Xaml,
        "aspx" | "ascx" | "master" => MarkupKind::WebForms,
        _ => return None,
    })
}

fn global_usings(
    evaluation: &Evaluation,
    items: &Items,
    directory: &Path,
) -> Option<GeneratedSource> {
    let directive = |item: &Item| {
        let alias =
            Some(item.get("Alias")).filter(|alias| !alias.is_empty()).map(|alias| alias + " = ");
        let modifier = if item.is("Static", "true") { "static " } else { "" };
        format!("global using {modifier}{}{};\n", alias.unwrap_or_default(), item.identity)
    };
    let mut directives = BTreeSet::new();
    if evaluation.sdk.has_props {
        directives.extend(items.of("Using").iter().map(directive));
    }
    directives.extend(sdk_sources::validation_using(evaluation, items));
    let path = directory.join(evaluation.get("MSBuildProjectName") + ".GlobalUsings.g.cs");
    // With the SDK's first line, an error in the file has the line that a build gives it.
    let text = format!("// <auto-generated/>\n{}", String::from_iter(directives.iter().cloned()));
    (!directives.is_empty()).then_some(GeneratedSource { path, text })
}

fn friends(evaluation: &Evaluation, items: &Items) -> Vec<String> {
    if !evaluation.sdk.has_props || evaluation.is("GenerateAssemblyInfo", "false") {
        return Vec::new();
    }
    let attributes = items
        .of("AssemblyAttribute")
        .iter()
        .filter(|item| item.identity.trim_end_matches("Attribute").ends_with("InternalsVisibleTo"));
    let is_switched_off = evaluation.is("GenerateInternalsVisibleToAttributes", "false");
    let listed = if is_switched_off { &[] } else { items.of("InternalsVisibleTo") };
    let names = listed
        .iter()
        .map(|item| item.identity.clone())
        .chain(attributes.map(|item| item.get("_Parameter1")));
    let names: BTreeSet<_> =
        names.map(|name| name.split(',').next().unwrap_or_default().trim().to_owned()).collect();
    names.into_iter().filter(|name| !name.is_empty()).collect()
}

pub fn is_test_project(evaluation: &Evaluation, items: &Items, packages: &[Package]) -> bool {
    const FRAMEWORKS: &str = "microsoft.net.test.sdk xunit xunit.core xunit.v3 xunit.v3.core \
                              xunit.v3.mtp-v1 xunit.v3.mtp-v2 xunit.v3.mtp-off nunit \
                              nunit.framework mstest mstest.testframework tunit tunit.engine \
                              microsoft.visualstudio.qualitytools.unittestframework";
    // These make a test program of any program that gets them, through a project reference too.
    const ENGINES: [&str; 2] = ["xunit.v3.runner.inproc.console", "TUnit.Engine"];
    let is_engine =
        |package: &Package| ENGINES.iter().any(|engine| path::same_name(engine, &package.name));
    let is_program = evaluation.is("OutputType", "Exe");
    let mut packages = packages
        .iter()
        .filter(|it| it.is_direct || is_program && is_engine(it))
        .map(|it| &*it.name);
    let mut references = items
        .of("Reference")
        .iter()
        .map(|item| item.identity.split(',').next().unwrap_or_default());
    // Unity gives NUnit to its predefined assemblies whether or not they hold tests.
    let is_predefined = evaluation.get("AssemblyName").starts_with("Assembly-CSharp");
    let is_known =
        |name| FRAMEWORKS.split(' ').chain(ENGINES).any(|known| path::same_name(known, name));
    let has_framework = packages.any(is_known) || !is_predefined && references.any(is_known);
    evaluation.is_true("IsTestProject")
        || is_program && evaluation.is_true("IsTestingPlatformApplication")
        || has_framework && !evaluation.is("IsTestProject", "false")
}

/// Verify keeps expected output in files such as `Test.verified.cs`. Its own build files take those
/// out of the compilation, which is done here too, for when they are not on the machine.
fn is_snapshot_of_verify(packages: &Packages, file: &std::path::Path) -> bool {
    let is_verify =
        |name: &str| name.split('.').next().is_some_and(|it| it.eq_ignore_ascii_case("Verify"));
    let name = file.to_string_lossy();
    (name.ends_with(".verified.cs") || name.ends_with(".received.cs"))
        && packages.resolved.iter().any(|each| is_verify(&each.package.name))
}
