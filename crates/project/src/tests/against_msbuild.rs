//! Awkward projects, whose properties and items must equal those of `dotnet msbuild`.
//!
//! The head of `fixtures/NAME.txt` says what to evaluate, and `fixtures/NAME.recorded` holds
//! MSBuild's answers. `RECORD=1 cargo test -p sharpsight-project -- --ignored recordings` writes
//! those anew.

use std::path::{Path, PathBuf};

use serde_json::Value;
use sharpsight_vfs::{Vfs, path};

use super::{overlay, root, sorted, write_files};
use crate::context::Context;
use crate::msbuild::{Evaluation, PackageImports, split_list};
use crate::{LoadOptions, sdk};

const FIXTURES: [&str; 7] =
    ["defaults", "choices", "passes", "expressions", "items", "frameworks", "layouts"];

fn fixture_file(name: &str, extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name).with_extension(extension)
}

fn read(name: &str, extension: &str) -> String {
    std::fs::read_to_string(fixture_file(name, extension)).unwrap().replace("\r\n", "\n")
}

struct Query<'a> {
    project: String,
    globals: Vec<(String, String)>,
    properties: Vec<&'a str>,
    /// Each item type, with the metadata to compare.
    items: Vec<(&'a str, Vec<&'a str>)>,
}

/// The defines, each property's value, and for each item type its items as their identity and
/// metadata.
type Answer = (Vec<String>, Vec<String>, Vec<Vec<Vec<String>>>);

/// Asks every query of the fixture, and prints the answers without this machine's paths and
/// separators.
fn transcript(fixture: &str, directory: &Path, ask: impl Fn(&Query) -> Answer) -> String {
    let lines = |kind: &'static str| {
        fixture.lines().filter_map(move |line| line.strip_prefix("//? ")?.strip_prefix(kind))
    };
    let words = |kind| lines(kind).flat_map(str::split_whitespace);
    let mut text = Vec::new();
    for run in lines("run ") {
        let (name, globals) = run.split_once(".csproj").unwrap();
        let globals = globals.split_whitespace().filter_map(|pair| pair.split_once('='));
        let items = words("items").map(|word| {
            word.split_once(':')
                .map_or((word, Vec::new()), |(name, keys)| (name, keys.split(',').collect()))
        });
        let query = Query {
            project: format!("{name}.csproj"),
            globals: globals.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            properties: words("properties").collect(),
            items: items.collect(),
        };
        let (defines, properties, items) = ask(&query);
        text.push(format!("# {run}\ndefines: {}", sorted(defines.into_iter()).join(" ")));
        text.extend(
            query
                .properties
                .iter()
                .zip(properties)
                .map(|(name, value)| format!("{name} = {}", value.trim())),
        );
        for ((name, _), items) in query.items.iter().zip(items) {
            text.extend(sorted(
                items.iter().map(|item| format!("{name}: {}", item.join(" | ")).replace('\\', "/")),
            ));
        }
    }
    let text: String = text.iter().map(|line| format!("{}\n", line.trim_end())).collect();
    text.replace('\\', "/").replace(&path::to_slashes(directory), "/repo")
}

fn ask_evaluator(vfs: &Vfs, query: &Query) -> Answer {
    let options = LoadOptions::default();
    let context = Context::new(vfs, &options, &root());
    let document = context.document(&path::join(&root(), &query.project)).unwrap();
    let evaluation = Evaluation::new(&context, document, &query.globals, PackageImports::default());
    let found = evaluation.items(&query.items.iter().map(|(name, _)| *name).collect::<Vec<_>>());
    assert_eq!(evaluation.problems(), []);
    let items = query.items.iter().map(|(name, keys)| {
        found
            .of(name)
            .iter()
            .map(|item| ["Identity"].iter().chain(keys).map(|key| item.get(key)).collect())
            .collect()
    });
    let defines = sdk::defines(&evaluation, &sdk::framework_of(&evaluation));
    (defines, query.properties.iter().map(|name| evaluation.get(name)).collect(), items.collect())
}

fn ask_msbuild(directory: &Path, query: &Query) -> Answer {
    let project = directory.join(&query.project);
    let mut command = xtask::sdk::Sdk::get().unwrap().dotnet().unwrap();
    command
        .current_dir(project.parent().unwrap())
        .arg("msbuild")
        .arg(&project)
        .arg("-getProperty:DefineConstants,MSBuildProjectName");
    command.args(query.globals.iter().map(|(name, value)| format!("-p:{name}={value}")));
    command.args(query.properties.iter().map(|name| format!("-getProperty:{name}")));
    command.args(query.items.iter().map(|(name, _)| format!("-getItem:{name}")));
    if std::fs::read_to_string(&project).unwrap().contains("Microsoft.NET.Sdk") {
        command.arg("-t:AddImplicitDefineConstants");
    }
    let output = command.output().unwrap();
    let json: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let items = query.items.iter().map(|(name, keys)| {
        let found = json["Items"][name].as_array().into_iter().flatten();
        found
            .map(|item| ["Identity"].iter().chain(keys).map(|key| text(&item[key])).collect())
            .collect()
    });
    let defines =
        split_list(&text(&json["Properties"]["DefineConstants"])).map(str::to_owned).collect();
    (
        defines,
        query.properties.iter().map(|name| text(&json["Properties"][name])).collect(),
        items.collect(),
    )
}

fn differences(name: &str, actual: &str) -> Vec<String> {
    let recorded = read(name, "recorded");
    let only_in = |mark: &str, text: &str, other: &str| -> Vec<String> {
        text.lines()
            .filter(|line| other.lines().all(|own| own != *line))
            .map(|line| format!("{name} {mark} {line}"))
            .collect()
    };
    let mut lines =
        [only_in("lacks", &recorded, actual), only_in("adds", actual, &recorded)].concat();
    lines.extend((lines.is_empty() && recorded != actual).then(|| format!("{name} is:\n{actual}")));
    lines
}

#[test]
fn evaluation_equals_the_recordings() {
    let found = FIXTURES.map(|name| {
        let fixture = read(name, "txt");
        let vfs = Vfs::in_memory(overlay(&fixture));
        differences(name, &transcript(&fixture, &root(), |query| ask_evaluator(&vfs, query)))
    });
    assert!(found.concat().is_empty(), "{}", found.concat().join("\n"));
}

#[test]
#[ignore = "needs the .NET SDK"]
fn recordings_equal_msbuild() {
    for name in FIXTURES {
        let (fixture, directory) = (read(name, "txt"), tempfile::tempdir().unwrap());
        write_files(directory.path(), &fixture);
        let actual =
            transcript(&fixture, directory.path(), |query| ask_msbuild(directory.path(), query));
        if std::env::var_os("RECORD").is_some() {
            std::fs::write(fixture_file(name, "recorded"), &actual).unwrap();
        }
        assert_eq!(differences(name, &actual), [""; 0]);
    }
}
