//! Finds the `.resx` files for which a build generates a class, and how it would name them.

use std::path::{Path, PathBuf};

use sharpsight_vfs::path;

use super::inputs::existing_file;
use super::packages::Packages;
use crate::context::Problem;
use crate::msbuild::{Evaluation, Item, split_path};
use crate::{ResxFile, ResxGenerator, ResxMembers, Visibility};

const ROSLYN_PACKAGE: &str = "Microsoft.CodeAnalysis.ResxSourceGenerator";
const ARCADE_SDK: &str = "Microsoft.DotNet.Arcade.Sdk";

/// `compiled` are the project's own C# files.
pub fn gather(
    evaluation: &Evaluation,
    packages: &Packages,
    compiled: &[PathBuf],
    problems: &mut Vec<Problem>,
) -> Vec<ResxFile> {
    let has_roslyn =
        packages.resolved.iter().any(|it| path::same_name(&it.package.name, ROSLYN_PACKAGE));
    let has_arcade = evaluation.sdk.names.iter().any(|name| path::same_name(name, ARCADE_SDK))
        && (evaluation.is_true("GenerateResxSource")
            || evaluation.may_set_metadata("EmbeddedResource", "GenerateSource"));
    let has_msbuild = evaluation.may_set_metadata("EmbeddedResource", "StronglyTypedLanguage");
    // The wildcard for resources walks the whole project, which most projects are spared.
    if !has_roslyn && !has_arcade && !has_msbuild {
        return Vec::new();
    }

    let items = evaluation.items(&["EmbeddedResource", "AdditionalFiles"]);
    let embedded = items.of("EmbeddedResource");
    let project = Resources { evaluation, embedded, compiled };
    let mut wanted = Vec::new();
    for item in embedded.iter().filter(|item| is_resx(item)) {
        wanted.push((item, project.for_msbuild(item)));
        if has_roslyn && !hides_resources_from_roslyn(evaluation) {
            wanted.push((item, project.for_roslyn(item)));
        } else if has_arcade {
            wanted.push((item, project.for_arcade(item)));
        }
    }
    for item in items.of("AdditionalFiles").iter().filter(|item| has_roslyn && is_resx(item)) {
        wanted.push((item, project.for_roslyn(item)));
    }

    let mut files = Vec::new();
    for (item, file) in wanted {
        let Some(file) = file else { continue };
        let Some(path) = existing_file(evaluation, item, problems) else { continue };
        let file = ResxFile { path, ..file };
        if !files.contains(&file) {
            files.push(file);
        }
    }
    files
}

fn is_resx(item: &Item) -> bool {
    item.is("Extension", ".resx")
}

fn hides_resources_from_roslyn(evaluation: &Evaluation) -> bool {
    evaluation.is_true("SkipAddAllResxFilesAsAdditionalFiles")
        && evaluation.is_true("SkipAddGenerateSourceResxFilesAsAdditionalFiles")
}

fn metadata(item: &Item, name: &str) -> Option<String> {
    Some(item.get(name)).filter(|value| !value.is_empty())
}

fn public_if(is_public: bool) -> Visibility {
    if is_public { Visibility::Public } else { Visibility::Internal }
}

struct Resources<'a> {
    evaluation: &'a Evaluation<'a>,
    embedded: &'a [Item],
    compiled: &'a [PathBuf],
}

impl Resources<'_> {
    fn for_roslyn(&self, item: &Item) -> Option<ResxFile> {
        let is_wanted = item.is("GenerateSource", "true")
            || !item.is("GenerateSource", "false") && !self.is_translation(item);
        if !is_wanted {
            return None;
        }
        // This generator takes the folders as the project spells them, and ignores a `Link`.
        let name = item.get("RelativeDir").replace(['/', '\\'], ".") + &item.get("Filename");
        Some(ResxFile {
            path: item.path(),
            resource_name: self.in_root_namespace(name),
            named_after: None,
            class_name: metadata(item, "ClassName"),
            visibility: public_if(item.is("Public", "true")),
            generator: ResxGenerator::Roslyn(ResxMembers {
                are_constants: item.is("AsConstants", "true"),
                has_lookup: !item.is("OmitGetResourceString", "true"),
                has_default_values: item.is("IncludeDefaultValues", "true"),
                has_format_methods: item.is("EmitFormatMethods", "true"),
            }),
        })
    }

    fn for_arcade(&self, item: &Item) -> Option<ResxFile> {
        let evaluation = self.evaluation;
        let is_wanted = item.is("GenerateSource", "true")
            || item.is("GenerateSource", "")
                && evaluation.is_true("GenerateResxSource")
                && !self.is_translation(item);
        let has_other_generator =
            !item.is("Generator", "") && !item.is("Generator", "MSBuild:_GenerateResxSource");
        if !is_wanted || has_other_generator {
            return None;
        }
        let (resource_name, named_after) = match metadata(item, "Namespace") {
            Some(namespace) => (format!("{namespace}.{}", item.get("Filename")), None),
            None => self.manifest_name(item),
        };
        let class_name = metadata(item, "ClassName");
        let output = format!("{}.cs", class_name.as_ref().unwrap_or(&resource_name));
        if self.compiled.contains(&evaluation.get_path("IntermediateOutputPath").join(output)) {
            return None;
        }
        Some(ResxFile {
            path: item.path(),
            resource_name,
            named_after,
            class_name,
            visibility: Visibility::Internal,
            generator: ResxGenerator::Arcade(ResxMembers {
                are_constants: item.is("GenerateResourcesCodeAsConstants", "true"),
                has_lookup: !evaluation.is_true("GenerateResxSourceOmitGetResourceString"),
                has_default_values: evaluation.is_true("GenerateResxSourceIncludeDefaultValues"),
                has_format_methods: evaluation.is_true("GenerateResxSourceEmitFormatMethods"),
            }),
        })
    }

    fn for_msbuild(&self, item: &Item) -> Option<ResxFile> {
        if !["CSharp", "C#", "cs"].iter().any(|name| item.is("StronglyTypedLanguage", name)) {
            return None;
        }
        let output = path::join(self.evaluation.directory(), &item.get("StronglyTypedFileName"));
        if self.compiled.contains(&output) {
            return None;
        }
        let (resource_name, named_after) = self.manifest_name(item);
        Some(ResxFile {
            path: item.path(),
            resource_name,
            named_after,
            class_name: metadata(item, "StronglyTypedClassName"),
            visibility: public_if(item.is("PublicClass", "true")),
            generator: ResxGenerator::MsBuild { namespace: item.get("StronglyTypedNamespace") },
        })
    }

    /// Whether the file is for one culture, as `Strings.de.resx` and `Strings.pt-BR.resx` are.
    ///
    /// MSBuild asks the operating system which cultures there are. Here a part of the name counts
    /// if it has the form of one. That alone would also take `Strings.old.resx`, so a bare word
    /// must be two small letters, or stand beside a `Strings.resx`.
    fn is_translation(&self, item: &Item) -> bool {
        if !item.is("WithCulture", "") {
            return item.is("WithCulture", "true");
        }
        let stem = item.get("Filename");
        let Some((neutral, culture)) = stem.rsplit_once('.') else { return false };
        let language = culture.split('-').next().unwrap_or(culture);
        if !matches!(language.len(), 2 | 3) || !language.chars().all(|c| c.is_ascii_alphabetic()) {
            return false;
        }
        let neutral_file = item.path().with_file_name(format!("{neutral}.resx"));
        culture.contains('-')
            || culture.len() == 2 && culture.chars().all(|c| c.is_ascii_lowercase())
            || self.embedded.iter().any(|other| other.path() == neutral_file)
    }

    fn in_root_namespace(&self, name: String) -> String {
        let root = self.evaluation.get("RootNamespace");
        if root.is_empty() { name } else { format!("{root}.{name}") }
    }

    /// The name under which MSBuild embeds the file, and the source whose class overrides it.
    fn manifest_name(&self, item: &Item) -> (String, Option<PathBuf>) {
        if let Some(name) = metadata(item, "ManifestResourceName") {
            return (name, None);
        }
        let place = self.place_in_project(item);
        let (folder, stem, _) = split_path(&place);
        let folders = folder.split(['/', '\\', '.']).filter(|part| !part.is_empty());
        let parts: Vec<_> = folders.map(folder_as_identifier).chain([stem.to_owned()]).collect();
        (self.in_root_namespace(parts.join(".")), self.source_depended_on(item))
    }

    /// The relative path at which the project shows the file, also if it lies elsewhere.
    fn place_in_project(&self, item: &Item) -> String {
        let (project, file) = (self.evaluation.directory(), item.path());
        match metadata(item, "Link") {
            Some(link) => link,
            None if file.starts_with(project) => path::relative(project, &file),
            None => {
                let (base, below) = (item.get("LinkBase"), item.get("RecursiveDir"));
                format!("{base}/{below}{}.resx", item.get("Filename"))
            }
        }
    }

    /// `Window.cs` for `Window.resx`.
    fn source_depended_on(&self, item: &Item) -> Option<PathBuf> {
        let (evaluation, file) = (self.evaluation, item.path());
        let convention = "EmbeddedResourceUseDependentUponConvention";
        let is_conventional = evaluation.is_true(convention)
            || evaluation.is(convention, "")
                && (evaluation.is("TargetFrameworkIdentifier", ".NETCoreApp")
                    || evaluation.is("TargetFramework", "netstandard2.1"));
        let source = match metadata(item, "DependentUpon") {
            Some(written) => path::join(file.parent().unwrap_or(Path::new("")), &written),
            None if is_conventional => file.with_extension("cs"),
            None => return None,
        };
        self.compiled.contains(&source).then_some(source)
    }
}

/// `My-Texts` becomes `My_Texts`, and `2nd` becomes `_2nd`.
fn folder_as_identifier(folder: &str) -> String {
    let name = folder.replace(|c: char| !c.is_alphanumeric(), "_");
    if name.starts_with(char::is_numeric) { format!("_{name}") } else { name }
}
