//! Unity: which assembly each script belongs to, and projects for the assemblies that have none.
//!
//! Unity writes its project files itself, and they are seldom committed and often behind, so the
//! `.asmdef` files and the special folders are the truth about scripts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use sharpsight_vfs::{Vfs, path};

use super::Plan;
use super::synthetic::Builder;
use crate::context::Problem;
use crate::model::LoadOptions;
use crate::msbuild::escape;
use crate::response_file::CompilerSwitches;

/// The assemblies of scripts under no definition, each of which sees those before it that it may.
const PREDEFINED: [&str; 4] = [
    "Assembly-CSharp-firstpass",
    "Assembly-CSharp-Editor-firstpass",
    "Assembly-CSharp",
    "Assembly-CSharp-Editor",
];

#[derive(Debug, Default)]
pub struct Layout {
    /// The scripts of each assembly, by its name.
    pub scripts: BTreeMap<String, Vec<PathBuf>>,
    definitions: Vec<Definition>,
    plugins: Vec<PathBuf>,
}

/// An `.asmdef` file, or an `.asmref`, which has only `reference`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Definition {
    name: String,
    reference: String,
    root_namespace: String,
    references: Vec<String>,
    allow_unsafe_code: bool,
    auto_referenced: Option<bool>,
    override_references: bool,
    precompiled_references: Vec<String>,
    no_engine_references: bool,
    version_defines: Vec<VersionDefine>,
    #[serde(skip)]
    path: PathBuf,
    #[serde(skip)]
    guid: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct VersionDefine {
    name: String,
    expression: String,
    define: String,
}

pub fn is_unity_project(vfs: &Vfs, directory: &Path) -> bool {
    vfs.is_dir(&directory.join("ProjectSettings")) && vfs.is_dir(&directory.join("Assets"))
}

/// The value of a `key: value` line in one of Unity's YAML files.
fn setting(vfs: &Vfs, file: &Path, key: &str) -> Option<String> {
    let text = vfs.read_text(file).ok()?.text;
    text.lines()
        .find_map(|line| Some(line.trim().strip_prefix(key)?.strip_prefix(':')?.trim().to_owned()))
}

impl Layout {
    fn scan(vfs: &Vfs, root: &Path, problems: &mut Vec<Problem>) -> Layout {
        let (mut layout, mut scripts) = (Layout::default(), Vec::new());
        let is_imported = |folder: &Path| {
            folder
                .file_name()
                .and_then(|name| name.to_str())
                .is_some_and(|name| !name.starts_with('.') && !name.ends_with('~'))
        };
        for top in ["Assets", "Packages"] {
            vfs.walk(&root.join(top), is_imported, |folder, name| {
                match name.rsplit_once('.').unwrap_or_default().1 {
                    _ if name.starts_with('.') => {}
                    "cs" => scripts.push(folder.join(name)),
                    "dll" => layout.plugins.push(folder.join(name)),
                    "asmdef" | "asmref" => match Definition::read(vfs, &folder.join(name)) {
                        Ok(definition) => layout.definitions.push(definition),
                        Err(cause) => problems.push(Problem::new(
                            "invalid_json",
                            format!("{name} is not valid: {cause}"),
                        )),
                    },
                    _ => {}
                }
            });
        }
        let owners: BTreeMap<_, _> = layout
            .definitions
            .iter()
            .filter_map(|definition| {
                let name = if definition.name.is_empty() {
                    &layout.find(&definition.reference)?.name
                } else {
                    &definition.name
                };
                Some((definition.path.parent()?.to_owned(), name.clone()))
            })
            .collect();
        for script in scripts {
            let defined =
                script.ancestors().find_map(|folder| owners.get(folder).map(String::as_str));
            if let Some(owner) =
                defined.or_else(|| predefined_owner(script.strip_prefix(root.join("Assets")).ok()?))
            {
                layout.scripts.entry(owner.to_owned()).or_default().push(script);
            }
        }
        layout
    }

    /// The definition that a reference means, by name or by `GUID:`.
    fn find(&self, reference: &str) -> Option<&Definition> {
        let mut named = self.definitions.iter().filter(|definition| !definition.name.is_empty());
        named.find(|definition| {
            reference
                .strip_prefix("GUID:")
                .map_or(definition.name == reference, |guid| guid == definition.guid)
        })
    }

    fn predefined(&self, name: &str, root: &Path) -> Definition {
        let earlier = PREDEFINED
            .iter()
            .take_while(|other| **other != name)
            .filter(|other| name.contains("Editor") || !other.contains("Editor"));
        let defined = self
            .definitions
            .iter()
            .filter(|each| each.auto_referenced != Some(false) && !each.name.is_empty());
        let references = earlier
            .copied()
            .chain(defined.map(|each| &*each.name))
            .filter(|other| self.scripts.contains_key(*other));
        Definition {
            name: name.to_owned(),
            references: references.map(str::to_owned).collect(),
            path: root.join(format!("{name}.csproj")),
            ..Definition::default()
        }
    }
}

fn predefined_owner(in_assets: &Path) -> Option<&'static str> {
    let is_early = ["Plugins", "Standard Assets", "Pro Standard Assets"]
        .iter()
        .any(|folder| in_assets.starts_with(folder));
    let is_editor = in_assets.parent()?.iter().any(|folder| folder.eq_ignore_ascii_case("Editor"));
    Some(PREDEFINED[2 * usize::from(!is_early) + usize::from(is_editor)])
}

impl Definition {
    fn read(vfs: &Vfs, file: &Path) -> Result<Definition, String> {
        let parsed: Definition =
            crate::json::parse(&vfs.read_source(file).map_err(|error| error.to_string())?.text)?;
        let guid = setting(vfs, &file.with_added_extension("meta"), "guid").unwrap_or_default();
        Ok(Definition { path: file.to_owned(), guid, ..parsed })
    }
}

/// What every assembly of the project gets from the editor.
struct Editor {
    defines: Vec<String>,
    engine: Vec<PathBuf>,
    /// Packages that the editor has compiled.
    compiled: Vec<PathBuf>,
    /// The versions of the editor and of the project's packages, by name.
    versions: BTreeMap<String, String>,
    year: u32,
}

impl Editor {
    fn find(vfs: &Vfs, root: &Path, options: &LoadOptions) -> Editor {
        let version = setting(
            vfs,
            &path::join(root, "ProjectSettings/ProjectVersion.txt"),
            "m_EditorVersion",
        )
        .unwrap_or_default();
        let numbers: Vec<u32> = version
            .split(|c: char| !c.is_ascii_digit())
            .map_while(|part| part.parse().ok())
            .take(3)
            .collect();
        let (year, minor) =
            (numbers.first().copied().unwrap_or(2022), numbers.get(1).copied().unwrap_or(3));
        let host = if cfg!(windows) {
            "WIN"
        } else if cfg!(target_os = "macos") {
            "OSX"
        } else {
            "LINUX"
        };
        let fixed = "DEBUG TRACE UNITY_EDITOR UNITY_STANDALONE UNITY_ASSERTIONS \
                     UNITY_INCLUDE_TESTS ENABLE_MONO CSHARP_7_3_OR_NEWER";
        let mut defines: Vec<_> = fixed.split(' ').map(str::to_owned).collect();
        defines.extend([
            format!("UNITY_EDITOR_{host}"),
            format!("UNITY_STANDALONE_{host}"),
            format!("UNITY_{year}"),
            format!("UNITY_{year}_{minor}"),
        ]);
        let releases = [
            (5, 3..=6),
            (2017, 1..=4),
            (2018, 1..=4),
            (2019, 1..=4),
            (2020, 1..=3),
            (2021, 1..=3),
            (2022, 1..=3),
            (2023, 1..=3),
            (6000, 0..=9),
        ];
        let releases =
            releases.into_iter().flat_map(|(year, minors)| minors.map(move |minor| (year, minor)));
        defines.extend(
            releases
                .filter(|release| *release <= (year, minor))
                .map(|(year, minor)| format!("UNITY_{year}_{minor}_OR_NEWER")),
        );
        defines.extend(player_defines(vfs, root));
        let hubs = [
            ("ProgramFiles", "Unity/Hub/Editor"),
            ("HOME", "Unity/Hub/Editor"),
            ("HOME", "/Applications/Unity/Hub/Editor"),
        ];
        let hubs = hubs.iter().filter_map(|(variable, hub)| {
            Some(path::join(Path::new(options.environment.get(*variable)?), hub))
        });
        let managed = hubs.flat_map(|hub| {
            ["Editor/Data", "Unity.app/Contents"]
                .map(|data| path::join(&hub, &format!("{version}/{data}/Managed/UnityEngine")))
        });
        let assemblies = |folder: PathBuf| -> Vec<PathBuf> {
            let entries = vfs.list(&folder).unwrap_or_default();
            entries
                .iter()
                .map(|entry| folder.join(&entry.name))
                .filter(|file| path::has_extension(file, "dll"))
                .collect()
        };
        let manifest = vfs.read_text(&path::join(root, "Packages/manifest.json")).ok();
        let manifest: serde_json::Value =
            manifest.and_then(|file| crate::json::parse(&file.text).ok()).unwrap_or_default();
        let mut versions: BTreeMap<String, String> =
            serde_json::from_value(manifest["dependencies"].clone()).unwrap_or_default();
        versions.insert(
            "Unity".into(),
            numbers.iter().map(u32::to_string).collect::<Vec<_>>().join("."),
        );
        let engine = managed.map(assemblies).find(|files| !files.is_empty()).unwrap_or_default();
        Editor {
            defines,
            engine,
            compiled: assemblies(path::join(root, "Library/ScriptAssemblies")),
            versions,
            year,
        }
    }

    fn holds(&self, rule: &VersionDefine) -> bool {
        let Some(version) = self.versions.get(&rule.name) else { return false };
        crate::nuget::Range::parse(&rule.expression).is_none_or(|range| range.admits(version))
    }
}

/// The symbols that the player settings give to desktop builds, and those of the input system in
/// use.
fn player_defines(vfs: &Vfs, root: &Path) -> Vec<String> {
    let file = path::join(root, "ProjectSettings/ProjectSettings.asset");
    let text = vfs.read_text(&file).map(|file| file.text).unwrap_or_default();
    let section = text
        .lines()
        .skip_while(|line| line.trim() != "scriptingDefineSymbols:")
        .skip(1)
        .take_while(|line| line.starts_with("    "));
    let own = section.filter_map(|line| {
        line.trim().strip_prefix("Standalone:").or_else(|| line.trim().strip_prefix("1:"))
    });
    let input = match setting(vfs, &file, "activeInputHandler").as_deref() {
        Some("1") => "ENABLE_INPUT_SYSTEM",
        Some("2") => "ENABLE_INPUT_SYSTEM;ENABLE_LEGACY_INPUT_MANAGER",
        _ => "ENABLE_LEGACY_INPUT_MANAGER",
    };
    own.chain([input]).map(|symbols| symbols.trim().to_owned()).collect()
}

/// If the plan is of a Unity project, adds a project for each assembly that has none.
pub fn complete(vfs: &Vfs, plan: &mut Plan, options: &LoadOptions) {
    let root = plan.directory.clone();
    if !is_unity_project(vfs, &root) {
        return;
    }
    let mut layout = Layout::scan(vfs, &root, &mut plan.problems);
    let editor = Editor::find(vfs, &root, options);
    // A committed solution often lists projects that were not committed with it.
    plan.projects.retain(|project| project.parent() != Some(&root) || vfs.find(project).is_some());
    layout.plugins.retain(|file| {
        vfs.read(file).is_ok_and(|bytes| sharpsight_metadata::Assembly::read(bytes).is_ok())
    });
    let project_path = |name: &str| root.join(format!("{}.csproj", name.replace(['/', '\\'], "_")));
    for (name, scripts) in &layout.scripts {
        if plan.projects.contains(&project_path(name)) {
            continue;
        }
        let definition =
            layout.find(name).cloned().unwrap_or_else(|| layout.predefined(name, &root));
        let mut project = Builder::default();
        set_properties(&mut project, &definition, &editor);
        apply_compiler_switches(vfs, &mut project, &definition, &root);
        for script in scripts {
            project.file("Compile", script);
        }
        for reference in &definition.references {
            let name = layout.find(reference).map_or(reference, |found| &found.name);
            if layout.scripts.contains_key(name) {
                project.file("ProjectReference", &project_path(name));
            } else if editor.compiled.is_empty() && layout.find(reference).is_none() {
                project.item("Reference", &[("Include", &escape(name))]);
            }
        }
        add_assemblies(&mut project, &definition, &layout, &editor);
        project.add_to(plan, project_path(name), definition.path);
    }
    plan.unity = Some(layout);
}

fn set_properties(project: &mut Builder, definition: &Definition, editor: &Editor) {
    let conditional = definition
        .version_defines
        .iter()
        .filter(|rule| editor.holds(rule))
        .map(|rule| &*rule.define);
    let defines: Vec<_> = editor.defines.iter().map(String::as_str).chain(conditional).collect();
    let (standard, language) = match editor.year {
        2021.. => ("2.1", "9.0"),
        2020 => ("2.0", "8.0"),
        _ => ("2.0", "7.3"),
    };
    let properties = [
        ("AssemblyName", &*definition.name),
        ("RootNamespace", &definition.root_namespace),
        ("OutputType", "Library"),
        ("TargetFrameworkIdentifier", ".NETStandard"),
        ("TargetFrameworkVersion", standard),
        ("LangVersion", language),
        (
            "DefineConstants",
            &format!(
                "{};NET_STANDARD;NET_STANDARD_{}",
                defines.join(";"),
                standard.replace('.', "_")
            ),
        ),
        ("AllowUnsafeBlocks", &definition.allow_unsafe_code.to_string()),
        ("OutputPath", "Library/ScriptAssemblies/"),
    ];
    for (name, value) in &properties {
        project.property(name, &escape(value));
    }
}

/// Applies the `csc.rsp` beside the definition, or else the project's own.
fn apply_compiler_switches(vfs: &Vfs, project: &mut Builder, definition: &Definition, root: &Path) {
    let files = [definition.path.with_file_name("csc.rsp"), path::join(root, "Assets/csc.rsp")];
    let text = files
        .iter()
        .find_map(|file| vfs.read_source(file).ok())
        .map(|file| file.text)
        .unwrap_or_default();
    let switches = CompilerSwitches::parse(&text);
    for (name, added) in &switches.additions {
        project.property(name, &format!("$({name});{added}"));
    }
    for (name, value) in &switches.properties {
        project.property(name, value);
    }
}

fn add_assemblies(
    project: &mut Builder,
    definition: &Definition,
    layout: &Layout,
    editor: &Editor,
) {
    let file_name =
        |file: &Path| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_wanted = |file: &&PathBuf| {
        !definition.override_references
            || definition.precompiled_references.contains(&file_name(file))
    };
    let is_package =
        |file: &&PathBuf| !layout.scripts.contains_key(file_name(file).trim_end_matches(".dll"));
    let engine = if definition.no_engine_references { &[][..] } else { &editor.engine };
    for file in layout
        .plugins
        .iter()
        .filter(is_wanted)
        .chain(editor.compiled.iter().filter(is_package))
        .chain(engine)
    {
        project.file("Reference", file);
    }
    let absent = definition
        .precompiled_references
        .iter()
        .filter(|name| layout.plugins.iter().all(|file| file_name(file) != **name));
    let mut names = Vec::new();
    if definition.override_references {
        names.extend(absent.map(|name| name.trim_end_matches(".dll")));
    }
    if editor.engine.is_empty() && !definition.no_engine_references {
        names.extend(["UnityEngine", "UnityEditor"]);
    }
    for name in names {
        project.item("Reference", &[("Include", &escape(name))]);
    }
}
