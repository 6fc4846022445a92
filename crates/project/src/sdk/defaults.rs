//! What MSBuild and the .NET SDK set before a project's own text and after it, as far as it bears
//! on the compiler's inputs. The order matters, since projects read and extend these properties.

use std::mem::replace;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use sharpsight_vfs::path;

use super::platforms;
use crate::framework::{Family, Framework, Version};
use crate::msbuild::{BUILT_IN_TARGETS, Document, Evaluation, escape};

static DEFAULT_ITEMS: LazyLock<Arc<Document>> =
    LazyLock::new(|| built_in(include_str!("default_items.xml")));

pub fn built_in(text: &str) -> Arc<Document> {
    Arc::new(Document::parse(Path::new("SDK defaults"), text).expect("a built-in project is valid"))
}

pub fn set_toolset_properties(evaluation: &mut Evaluation) {
    let installation = &evaluation.context.installation;
    let toolset = escape(&path::to_slashes(&installation.toolset)).into_owned();
    for name in
        ["MSBuildToolsPath", "MSBuildBinPath", "MSBuildExtensionsPath32", "MSBuildExtensionsPath64"]
    {
        evaluation.set(name, &toolset);
    }
    evaluation.set("MSBuildExtensionsPath", &format!("{toolset}/"));
    evaluation.set("MSBuildSDKsPath", &format!("{toolset}/Sdks"));
    let fixed = [
        ("MSBuildToolsVersion", "Current"),
        ("MSBuildRuntimeType", "Core"),
        ("MSBuildVersion", "18.0.2"),
        ("MSBuildAssemblyVersion", "18.0"),
        ("VisualStudioVersion", "18.0"),
        ("OS", if cfg!(windows) { "Windows_NT" } else { "Unix" }),
    ];
    for (name, value) in fixed {
        evaluation.set(name, value);
    }
}

/// Imports the nearest `Directory.Build.props` or the like. `stem` is how its properties spell it.
fn import_from_above(evaluation: &mut Evaluation, stem: &str, name: &'static str) {
    let (switch, property) = (format!("Import{stem}"), format!("{stem}Path"));
    evaluation.default_to(&switch, "true");
    if !evaluation.is_true(&switch) {
        return;
    }
    if evaluation.is(&property, "") {
        // Some repositories import the file of an outer folder through this property.
        evaluation.default_to(&format!("_{stem}File"), name);
        let Some(file) = evaluation.context.file_above(evaluation.directory(), name) else {
            return;
        };
        if let Some(folder) = file.parent() {
            evaluation.set(&format!("_{stem}BasePath"), &escape(&path::to_slashes(folder)));
        }
        evaluation.set(&property, &escape(&path::to_slashes(&file)));
    }
    import_named_by(evaluation, &property);
}

fn import_named_by(evaluation: &mut Evaluation, property: &str) {
    let directory = evaluation.directory().to_owned();
    for file in crate::msbuild::split_list(&evaluation.get(property)) {
        evaluation.import_pattern(&directory, &escape(file));
    }
}

fn end_with_slash(evaluation: &mut Evaluation, name: &str) {
    if !evaluation.get(name).ends_with(['/', '\\']) && !evaluation.is(name, "") {
        evaluation.assign(name, &format!("$({name})/"));
    }
}

pub fn common_props(evaluation: &mut Evaluation) {
    if replace(&mut evaluation.sdk.has_common_props, true) {
        return;
    }
    import_named_by(evaluation, "CustomBeforeDirectoryBuildProps");
    import_from_above(evaluation, "DirectoryBuildProps", "Directory.Build.props");
    import_named_by(evaluation, "CustomAfterDirectoryBuildProps");
    if evaluation.sdk.has_props && choose_artifacts_path(evaluation) {
        evaluation.default_to("BaseIntermediateOutputPath", &artifacts_folder(evaluation, "obj"));
    }
    evaluation.default_to("BaseIntermediateOutputPath", "obj/");
    end_with_slash(evaluation, "BaseIntermediateOutputPath");
    evaluation.default_to("MSBuildProjectExtensionsPath", "$(BaseIntermediateOutputPath)");
    let extensions = path::to_slashes(&evaluation.get_path("MSBuildProjectExtensionsPath"));
    evaluation.set("MSBuildProjectExtensionsPath", &escape(&format!("{extensions}/")));
    let packages = evaluation.packages.clone();
    for (name, value) in &packages.properties {
        evaluation.default_to(name, &escape(value));
    }
    evaluation.sdk.package_folders.extend(packages.folders);
    for file in &packages.props {
        evaluation.import_file(file);
    }
    import_extensions(evaluation, "props");
    import_named_by(evaluation, "CustomBeforeMicrosoftCommonProps");
    import_named_by(evaluation, "CustomAfterMicrosoftCommonProps");
    import_from_above(evaluation, "DirectoryPackagesProps", "Directory.Packages.props");
}

/// Imports what tools such as Paket leave beside the restore's files.
fn import_extensions(evaluation: &mut Evaluation, extension: &str) {
    let pattern = format!("{}.*.{extension}", escape(&evaluation.get("MSBuildProjectFile")));
    evaluation.import_pattern(&evaluation.get_path("MSBuildProjectExtensionsPath"), &pattern);
}

/// Sets `ArtifactsPath`, and says whether the artifacts layout is in use.
fn choose_artifacts_path(evaluation: &mut Evaluation) -> bool {
    if !evaluation.is("ArtifactsPath", "") {
        evaluation.default_to("UseArtifactsOutput", "true");
    }
    if !evaluation.is_true("UseArtifactsOutput") {
        return false;
    }
    if evaluation.is("ArtifactsPath", "") && evaluation.is("DirectoryBuildPropsPath", "") {
        evaluation.default_to("IncludeProjectNameInArtifactsPaths", "false");
        evaluation.assign("ArtifactsPath", "$(MSBuildProjectDirectory)/artifacts");
    }
    evaluation.default_to(
        "ArtifactsPath",
        "$([System.IO.Path]::GetDirectoryName($(DirectoryBuildPropsPath)))/artifacts",
    );
    evaluation.default_to("ArtifactsProjectName", "$(MSBuildProjectName)");
    true
}

fn artifacts_folder(evaluation: &Evaluation, kind: &str) -> String {
    let project = if evaluation.is("IncludeProjectNameInArtifactsPaths", "false") {
        ""
    } else {
        "$(ArtifactsProjectName)/"
    };
    format!("$(ArtifactsPath)/{kind}/{project}")
}

pub fn sdk_props(evaluation: &mut Evaluation, flavour: &str) {
    let marks: &[&str] = match flavour {
        ".web" => &["Web", "Razor"],
        ".blazorwebassembly" => &["BlazorWebAssembly", "WebAssembly", "Razor"],
        ".webassembly" => &["WebAssembly"],
        ".razor" => &["Razor"],
        ".worker" => &["Worker"],
        _ => &[],
    };
    for mark in marks.iter().chain(&[""]) {
        evaluation.set(&format!("UsingMicrosoftNETSdk{mark}"), "true");
    }
    if !replace(&mut evaluation.sdk.has_props, true) {
        common_props(evaluation);
        let defaults = [
            ("Configuration", "Debug"),
            ("Platform", "AnyCPU"),
            ("OutputType", "Library"),
            ("AssemblyName", "$(MSBuildProjectName)"),
            ("RootNamespace", "$(MSBuildProjectName.Replace(' ', '_'))"),
            ("BundledNETCoreAppTargetFrameworkVersion", "10.0"),
            ("NETCoreAppMaximumVersion", "10.0"),
            ("BundledNETCoreAppTargetFramework", "net10.0"),
            ("NETCoreSdkRuntimeIdentifier", &platforms::host_runtime()),
            ("NETCoreSdkPortableRuntimeIdentifier", &platforms::host_runtime()),
            ("Configurations", "Debug;Release"),
            ("Platforms", "AnyCPU"),
            ("Deterministic", "true"),
            ("AllowUnsafeBlocks", "false"),
            ("CheckForOverflowUnderflow", "false"),
            ("TreatWarningsAsErrors", "false"),
            ("SignAssembly", "false"),
            ("Prefer32Bit", "false"),
            ("GeneratePackageOnBuild", "false"),
        ];
        default_all(evaluation, &defaults);
        set_configuration_defaults(evaluation);
        evaluation.default_to("NETCoreSdkVersion", evaluation.context.installation.sdk_version());
        evaluation.assign(
            "DefineConstants",
            if evaluation.is("DefineConstants", "") { "TRACE" } else { "$(DefineConstants);TRACE" },
        );
        evaluation.evaluate_file(&DEFAULT_ITEMS);
    }
    if marks.iter().any(|mark| *mark != "Razor") {
        evaluation.set("OutputType", "Exe");
    }
    if marks.contains(&"Razor") {
        evaluation.assign(
            "DefaultItemExcludes",
            "$(DefaultItemExcludes);**/node_modules/**;**/jspm_packages/**;**/bower_components/**",
        );
    }
}

fn default_all(evaluation: &mut Evaluation, defaults: &[(&str, &str)]) {
    for (name, expression) in defaults {
        evaluation.default_to(name, expression);
    }
}

/// What follows from the configuration and the platform.
fn set_configuration_defaults(evaluation: &mut Evaluation) {
    if evaluation.is("Configuration", "Debug") {
        default_all(evaluation, &[("DebugSymbols", "true"), ("Optimize", "false")]);
    } else if evaluation.is("Configuration", "Release") {
        evaluation.default_to("Optimize", "true");
    }
    if evaluation.is("DebugSymbols", "false") {
        evaluation.set("DebugType", "None");
    }
    default_all(evaluation, &[("DebugType", "portable"), ("DebugSymbols", "false")]);
    if let Some(processor) =
        ["x64", "x86", "ARM", "arm64"].into_iter().find(|name| evaluation.is("Platform", name))
    {
        evaluation.default_to("PlatformTarget", processor);
    }
}

/// A self-contained program that names no runtime is built for this machine's.
fn infer_runtime(evaluation: &mut Evaluation) {
    let is_program = is_program(evaluation);
    if is_program {
        default_all(evaluation, &[("_IsExecutable", "true"), ("HasRuntimeOutput", "true")]);
    }
    let needs_runtime =
        is_program && evaluation.is_true("SelfContained") && !evaluation.is_true("IsRidAgnostic");
    if needs_runtime && evaluation.is("RuntimeIdentifier", "") {
        evaluation.default_to("UseCurrentRuntimeIdentifier", "true");
    }
    if evaluation.is_true("UseCurrentRuntimeIdentifier") {
        evaluation.assign("RuntimeIdentifier", "$(NETCoreSdkPortableRuntimeIdentifier)");
    }
    let runtime = evaluation.get("RuntimeIdentifier");
    if !runtime.is_empty() {
        let processor =
            runtime.split('-').find(|part| ["x86", "x64", "arm", "arm64"].contains(part));
        evaluation.default_to("PlatformTarget", processor.unwrap_or("AnyCPU"));
    }
}

fn is_program(evaluation: &Evaluation) -> bool {
    evaluation.is("OutputType", "exe") || evaluation.is("OutputType", "winexe")
}

pub fn sdk_targets(evaluation: &mut Evaluation) {
    if replace(&mut evaluation.sdk.has_targets, true) {
        return;
    }
    evaluation.default_to("Configuration", "Debug");
    evaluation.default_to("Platform", "AnyCPU");
    evaluation.default_to("VersionPrefix", "1.0.0");
    evaluation.default_to(
        "Version",
        if evaluation.is("VersionSuffix", "") {
            "$(VersionPrefix)"
        } else {
            "$(VersionPrefix)-$(VersionSuffix)"
        },
    );
    import_named_by(evaluation, "BeforeTargetFrameworkInferenceTargets");
    infer_framework(evaluation);
    infer_runtime(evaluation);
    set_output_paths(evaluation);
    let has_documentation = !evaluation.is("DocumentationFile", "");
    evaluation
        .default_to("GenerateDocumentationFile", if has_documentation { "true" } else { "false" });
    // This comes before `Directory.Build.targets`, where the switch therefore has no effect.
    if evaluation.is_true("GenerateDocumentationFile") {
        default_all(
            evaluation,
            &[("DocumentationFile", "$(IntermediateOutputPath)$(AssemblyName).xml")],
        );
    } else {
        evaluation.set("DocumentationFile", "");
    }
    common_targets(evaluation);
    forbid_binary_formatter(evaluation);
    let holds_tests =
        evaluation.is_true("IsTestProject") || evaluation.is_true("IsTestingPlatformApplication");
    evaluation.default_to("IsPackable", if holds_tests { "false" } else { "true" });
    default_all(evaluation, &[("PackageId", "$(AssemblyName)"), ("PackageVersion", "$(Version)")]);
    for switch in ["Items", "CompileItems", "NoneItems", "ContentItems", "EmbeddedResourceItems"] {
        evaluation.default_to(&format!("EnableDefault{switch}"), "true");
    }
    evaluation.assign(
        "DefaultItemExcludes",
        "$(DefaultItemExcludes);$(BaseOutputPath)/**;$(BaseIntermediateOutputPath)/**;**/*.user;**\
         /*.*proj;**/*.sln;**/*.slnx",
    );
    evaluation.assign(
        "DefaultExcludesInProjectFolder",
        "$(DefaultExcludesInProjectFolder);$(DefaultItemExcludesInProjectFolder);**/.*/**",
    );
    if !evaluation.is_true("DisableImplicitConfigurationDefines") {
        let symbol = evaluation.get("Configuration").to_uppercase().replace(['-', '.', ' '], "_");
        evaluation.assign("DefineConstants", &format!("$(DefineConstants);{}", escape(&symbol)));
    }
}

/// From .NET 7, the SDK makes an error of the warning that `BinaryFormatter` is obsolete.
fn forbid_binary_formatter(evaluation: &mut Evaluation) {
    let framework = framework_of(evaluation);
    let is_desktop = evaluation.is_true("UseWindowsForms") || evaluation.is_true("UseWPF");
    if framework.family == Family::Core
        && framework.version.major() >= 7
        && !is_desktop
        && !evaluation.is_true("EnableUnsafeBinaryFormatterSerialization")
    {
        evaluation.assign("WarningsAsErrors", "$(WarningsAsErrors);SYSLIB0011");
    }
}

fn infer_framework(evaluation: &mut Evaluation) {
    if evaluation.is("TargetFramework", "") {
        return;
    }
    let framework = Framework::parse(&evaluation.get("TargetFramework"));
    if evaluation.is("TargetFrameworkIdentifier", "") || evaluation.is("TargetFrameworkVersion", "")
    {
        evaluation.set("TargetFrameworkIdentifier", framework.identifier());
        evaluation.set("TargetFrameworkVersion", &format!("v{}", framework.version.display(2)));
    }
    evaluation
        .assign("_TargetFrameworkVersionWithoutV", "$(TargetFrameworkVersion.TrimStart('vV'))");
    let is_windows = framework.platform.eq_ignore_ascii_case("windows");
    evaluation.default_to(
        "TargetPlatformIdentifier",
        if is_windows { "Windows" } else { &framework.platform },
    );
    let version = match framework.platform_version {
        Version([0, ..]) if is_windows => "7.0".to_owned(),
        Version([0, ..]) if matches!(framework.platform.as_str(), "browser" | "wasi") => {
            "1.0".to_owned()
        }
        Version([0, ..]) => String::new(),
        version => version.display(if is_windows && version.major() >= 10 { 4 } else { 2 }),
    };
    evaluation.default_to("TargetPlatformVersion", &version);
}

/// The framework that an evaluation is for.
pub fn framework_of(evaluation: &Evaluation) -> Framework {
    let version = |name| Version::parse(&evaluation.get(name)).unwrap_or_default();
    let family = Framework::parse(&evaluation.get("TargetFrameworkIdentifier")).family;
    let platform = if family == Family::Core {
        evaluation.get("TargetPlatformIdentifier")
    } else {
        String::new()
    };
    let platform_version =
        if platform.is_empty() { Version::default() } else { version("TargetPlatformVersion") };
    Framework { family, version: version("TargetFrameworkVersion"), platform, platform_version }
}

fn set_output_paths(evaluation: &mut Evaluation) {
    let framework = escape(&evaluation.get("TargetFramework").to_lowercase()).into_owned();
    let has_runtime = !evaluation.is("RuntimeIdentifier", "");
    if choose_artifacts_path(evaluation) {
        let mut pivots = "$(Configuration.ToLowerInvariant())".to_owned();
        if !evaluation.is("TargetFrameworks", "") && !framework.is_empty() {
            pivots += &format!("_{framework}");
        }
        evaluation.default_to(
            "ArtifactsPivots",
            &(pivots + if has_runtime { "_$(RuntimeIdentifier)" } else { "" }),
        );
        evaluation.default_to("BaseOutputPath", &artifacts_folder(evaluation, "bin"));
        evaluation.default_to("OutputPath", "$(BaseOutputPath)$(ArtifactsPivots)/");
        evaluation.default_to(
            "IntermediateOutputPath",
            "$(BaseIntermediateOutputPath)$(ArtifactsPivots)/",
        );
        return evaluation.assign(
            "DefaultItemExcludes",
            "$(DefaultItemExcludes);$(ArtifactsPath)/**;bin/**;obj/**",
        );
    }
    evaluation.default_to("BaseOutputPath", "bin/");
    for name in ["OutputPath", "IntermediateOutputPath"] {
        default_to_configuration_folder(evaluation, name);
        evaluation.assign("DefaultItemExcludes", &format!("$(DefaultItemExcludes);$({name})/**"));
        if !framework.is_empty() && !evaluation.is("AppendTargetFrameworkToOutputPath", "false") {
            evaluation.assign(name, &format!("$({name}){framework}/"));
        }
        if has_runtime && !evaluation.is("AppendRuntimeIdentifierToOutputPath", "false") {
            evaluation.assign(name, &format!("$({name})$(RuntimeIdentifier)/"));
        }
    }
}

fn default_to_configuration_folder(evaluation: &mut Evaluation, name: &str) {
    let omits_platform =
        evaluation.is("Platform", "AnyCPU") || evaluation.is("AppendPlatformToOutputPath", "false");
    end_with_slash(evaluation, &format!("Base{name}"));
    evaluation.default_to(
        name,
        &format!(
            "$(Base{name}){}$(Configuration)/",
            if omits_platform { "" } else { "$(Platform)/" }
        ),
    );
    end_with_slash(evaluation, name);
}

pub fn common_targets(evaluation: &mut Evaluation) {
    if replace(&mut evaluation.sdk.has_common_targets, true) {
        return;
    }
    common_props(evaluation);
    let user_file = evaluation.get("MSBuildProjectFile") + ".user";
    if evaluation.context.vfs.is_file(&evaluation.directory().join(&user_file)) {
        evaluation.import_file(&evaluation.directory().join(user_file));
    }
    import_named_by(evaluation, "CustomBeforeMicrosoftCommonTargets");
    let is_outer_build =
        evaluation.is("TargetFramework", "") && !evaluation.is("TargetFrameworks", "");
    if !is_outer_build {
        set_compiler_defaults(evaluation);
    }
    evaluation.set("BuildDependsOn", BUILT_IN_TARGETS);
    evaluation.set("CompileDependsOn", BUILT_IN_TARGETS);
    import_named_by(evaluation, "CustomAfterMicrosoftCommonTargets");
    for file in &evaluation.packages.targets.clone() {
        evaluation.import_file(file);
    }
    import_extensions(evaluation, "targets");
    import_named_by(evaluation, "CustomBeforeDirectoryBuildTargets");
    import_from_above(evaluation, "DirectoryBuildTargets", "Directory.Build.targets");
    import_named_by(evaluation, "CustomAfterDirectoryBuildTargets");
}

fn set_compiler_defaults(evaluation: &mut Evaluation) {
    let (language, source_extension) =
        match evaluation.get("MSBuildProjectExtension").to_ascii_lowercase().as_str() {
            ".fsproj" => ("F#", ".fs"),
            ".vbproj" => ("VB", ".vb"),
            _ => ("C#", ".cs"),
        };
    let defaults = [
        ("TargetFrameworkIdentifier", ".NETFramework"),
        ("TargetFrameworkVersion", "v4.0"),
        (
            "TargetFrameworkMoniker",
            "$(TargetFrameworkIdentifier),Version=$(TargetFrameworkVersion)",
        ),
        ("Configuration", "Debug"),
        ("Platform", "AnyCPU"),
        ("OutputType", "exe"),
        ("AssemblyName", "$(MSBuildProjectName)"),
        ("TargetName", "$(AssemblyName)"),
        ("ProjectName", "$(MSBuildProjectName)"),
        ("ProjectDir", "$(MSBuildProjectDirectory)/"),
        ("ProjectFileName", "$(MSBuildProjectFile)"),
        ("ProjectPath", "$(MSBuildProjectFullPath)"),
        ("ProjectExt", "$(MSBuildProjectExtension)"),
        ("ConfigurationName", "$(Configuration)"),
        ("PlatformName", "$(Platform)"),
        ("Language", language),
        ("DefaultLanguageSourceExtension", source_extension),
        ("TargetRuntime", "Managed"),
        ("BaseOutputPath", "bin/"),
    ];
    default_all(evaluation, &defaults);
    default_to_configuration_folder(evaluation, "OutputPath");
    default_to_configuration_folder(evaluation, "IntermediateOutputPath");
    evaluation.default_to("OutDir", "$(OutputPath)");
    let framework = framework_of(evaluation);
    let is_exe = is_program(evaluation) && framework.family != Family::Core;
    evaluation.default_to("TargetExt", if is_exe { ".exe" } else { ".dll" });
    evaluation.default_to("TargetFileName", "$(TargetName)$(TargetExt)");
    evaluation.set("TargetDir", &escape(&(path::to_slashes(&evaluation.get_path("OutDir")) + "/")));
    evaluation.default_to("TargetPath", "$(TargetDir)$(TargetFileName)");
    evaluation.default_to(
        "LangVersion",
        &super::defines::default_language_version(&framework).to_string(),
    );
}
