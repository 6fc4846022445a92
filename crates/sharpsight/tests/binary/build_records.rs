//! What a build and `compiler` mode record of a compilation, and when that record no longer fits.

use std::fs::{self, File};
use std::path::Path;
use std::time::SystemTime;

use expect_test::expect;
use serde_json::json;
use sharpsight_project::{CompilationId, CompiledSource, CompilerRun, LoadOptions};
use sharpsight_vfs::{Vfs, path};
use sharpsight_workspace::{Control, Options, Workspaces};

use crate::harness::{Checkout, project_with_packages, reference, solution};
use crate::snapshot::{case, check};

fn workspaces(checkout: &Checkout) -> Workspaces {
    let mut load = LoadOptions::from_environment();
    load.environment.insert("SHARPSIGHT_CACHE_DIR".to_owned(), path::to_slashes(checkout.cache()));
    let working_directory = checkout.root().to_owned();
    Workspaces::new(Vfs::disk(), Options { working_directory, load, ..Options::default() })
}

/// Records that the compiler made the files in a folder from the only project's present sources,
/// so that a test can have fresh generated code without an SDK.
pub fn record_as_generated(checkout: &Checkout, folder: &str) {
    let snapshot = workspaces(checkout).open(None, &[], &Control::default()).unwrap().snapshot;
    let files = snapshot.solution().compilations[0].files.iter().cloned();
    snapshot.run_keeper().keep(&CompilerRun {
        compilation: CompilationId(0),
        started: SystemTime::now(),
        defines: None,
        sources: files.map(|path| CompiledSource { path, temporary: None }).collect(),
        other_files: Vec::new(),
        generated_folder: checkout.root().join(folder),
    });
}

/// The record of the project `App` as a new process reads it. Only the sources that no longer fit
/// are listed, and only the defines that differ from the evaluated ones.
pub fn record_of(checkout: &Checkout) -> String {
    let solution = workspaces(checkout).projects(&Control::default()).unwrap();
    let app = solution.compilations.iter().find(|it| it.assembly_name == "App").unwrap();
    let Some(record) = &app.build else { return "no record\n".to_owned() };

    let show = |file: &Path| match file.strip_prefix(checkout.root()) {
        Ok(inside) => path::to_slashes(inside),
        Err(_) => format!(".../{}", file.file_name().unwrap().display()),
    };
    let mut lines = Vec::new();
    for source in &record.sources {
        if !fs::read(&source.path).is_ok_and(|bytes| source.checksum.matches(&bytes)) {
            lines.push(format!("changed {}", show(&source.path)));
        } else if !app.files.contains(&source.path) {
            lines.push(format!("dropped {}", show(&source.path)));
        }
    }
    let is_new = |file: &&_| record.sources.iter().all(|source| source.path != **file);
    lines.extend(app.files.iter().filter(is_new).map(|file| format!("new {}", show(file))));
    for output in &record.outputs {
        let maker = if output.generator.is_empty() { "a step" } else { &output.generator };
        lines.push(format!("{maker} made {}", show(&output.path)));
    }
    let added = app.defines.iter().filter(|it| !app.build_inputs.defines.contains(it));
    lines.extend(added.map(|symbol| format!("defines {symbol}")));
    if record.other_inputs_changed {
        lines.push("other inputs changed".to_owned());
    }
    lines.join("\n") + "\n"
}

/// The record while a file has another text. The file then gets its text and its time back.
pub fn record_with(checkout: &Checkout, file: &str, edit: impl Fn(&str) -> String) -> String {
    let path = checkout.root().join(file);
    let (text, time) = (checkout.read(file), fs::metadata(&path).unwrap().modified().unwrap());
    checkout.write(file, edit(&text));
    let record = record_of(checkout);
    checkout.write(file, text);
    File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    record
}

fn with_comment(text: &str) -> String {
    format!("{text}// edited\n")
}

fn with_property(property: &str) -> impl Fn(&str) -> String {
    move |text| text.replacen("</PropertyGroup>", &format!("{property}</PropertyGroup>"), 1)
}

fn titled<const N: usize>(records: [(&str, String); N]) -> String {
    records.map(|(title, record)| case(title, &record)).concat()
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_a_build_is_recorded_wherever_it_ran_and_fits_while_its_inputs_stand() {
    let elsewhere = Checkout::fixture("records").with_sdk();
    let mapped = format!("-p:PathMap={}=/_", elsewhere.path("Gen"));
    let switches =
        ["-p:DebugType=embedded", "-p:ChecksumAlgorithm=SHA1", "-p:EmbedAllSources=true"];
    elsewhere.dotnet(&[&["build", "--disable-build-servers", &mapped], &switches[..]].concat());
    let checkout = Checkout::empty();
    for name in ["All.slnx", "App", "Gen"] {
        fs::rename(elsewhere.path(name), checkout.path(name)).unwrap();
    }
    let project = "App/App.csproj";
    let records = [
        ("as built", record_of(&checkout)),
        ("a source is touched", record_with(&checkout, "App/Use.cs", str::to_owned)),
        ("a source with no body", record_with(&checkout, "App/IBodiless.cs", with_comment)),
        ("the generator is touched", record_with(&checkout, "Gen/Words.cs", str::to_owned)),
        ("the generator is edited", record_with(&checkout, "Gen/Words.cs", with_comment)),
        (
            "the step is gone",
            record_with(&checkout, project, |text| {
                format!("{}</Project>", text.split_once("<Target ").unwrap().0)
            }),
        ),
        ("a source is renamed", {
            fs::rename(checkout.path("App/Use.cs"), checkout.path("App/User.cs")).unwrap();
            record_of(&checkout)
        }),
        ("an additional file is deleted", {
            fs::rename(checkout.path("App/User.cs"), checkout.path("App/Use.cs")).unwrap();
            checkout.remove("App/Words/Colors.txt");
            record_of(&checkout)
        }),
    ];
    check(
        &titled(records),
        expect![[r#"
        > as built
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        defines STAMPED
        > a source is touched
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        defines STAMPED
        > a source with no body
        changed App/IBodiless.cs
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        defines STAMPED
        > the generator is touched
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        defines STAMPED
        > the generator is edited
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        defines STAMPED
        other inputs changed
        > the step is gone
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        other inputs changed
        > a source is renamed
        changed App/Use.cs
        new App/User.cs
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        defines STAMPED
        > an additional file is deleted
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        defines STAMPED
        other inputs changed
    "#]],
    );
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_compiler_mode_keeps_what_was_generated_for_the_native_tools() {
    let checkout = Checkout::fixture("records").with_sdk();
    checkout.dotnet(&["restore", "--disable-build-servers"]);
    let files = || xtask::files::walk(checkout.root(), &[]).unwrap();
    let (before, mut client) = (files(), checkout.serve(&[]));
    let references = |symbol| ("find_references", json!({"symbol": symbol}));
    let (tool, red) = references("Colors.Red");
    assert_eq!(client.call_json(tool, red.clone())["code"], "symbol_not_found");
    assert_eq!(fs::read_dir(checkout.cache()).unwrap().count(), 0);

    // Another process runs the compiler, on code with an error.
    checkout.write("App/IBodiless.cs", "interface IBodiless { Absent Make(); }");
    let compiler = json!({"mode": "compiler"});
    assert_eq!(checkout.call_json("get_diagnostics", compiler.clone())["total"], 1);
    assert_eq!(files(), before);
    check(
        &client.call(tool, red),
        expect![[r#"
        Colors.Red  App/obj/Debug/net10.0/Gen/Words/Colors.g.cs:1:40
        1 reference in 1 file, complete
        App/Use.cs
          3:27 read  Use.Color  int Color() => Colors.Red;"#]],
    );
    check(
        &client.call(tool, references("Stamp").1),
        expect![[r#"
        Stamp  App/obj/Debug/net10.0/Made/By/Stamp.cs:1:7
        1 reference in 1 file, complete
        App/Use.cs
          5:29 new  Use.Stamped  object Stamped() => new Stamp();"#]],
    );

    // The record has what the target adds, so no name is excused by that target any more.
    check(
        &client.call("get_diagnostics", json!({"mode": "quick"})),
        expect![[r#"
            1 error in 1 file
            analyzers and generators not run (Gen); mode compiler runs them
            App/IBodiless.cs
              1:23 error CS0246 no type or namespace named Absent is in scope"#]],
    );

    let project = "App/App.csproj";
    let records = [
        ("as compiled", record_of(&checkout)),
        ("the project is touched", record_with(&checkout, project, str::to_owned)),
        ("the words are touched", record_with(&checkout, "App/Words/Colors.txt", str::to_owned)),
        ("the words are edited", record_with(&checkout, "App/Words/Colors.txt", with_comment)),
        ("the generator is edited", record_with(&checkout, "Gen/Words.cs", with_comment)),
        ("the project is edited", record_with(&checkout, project, with_property("<A>1</A>"))),
        ("after a syntax error, at which no generator runs", {
            checkout.write("App/IBodiless.cs", "interface IBodiless {");
            assert_eq!(client.call_json("get_diagnostics", compiler.clone())["total"], 1);
            record_of(&checkout)
        }),
    ];
    check(
        &titled(records),
        expect![[r#"
        > as compiled
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        defines STAMPED
        > the project is touched
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        defines STAMPED
        > the words are touched
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        defines STAMPED
        > the words are edited
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        defines STAMPED
        other inputs changed
        > the generator is edited
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        defines STAMPED
        other inputs changed
        > the project is edited
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        other inputs changed
        > after a syntax error, at which no generator runs
        changed App/IBodiless.cs
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        defines STAMPED
    "#]],
    );

    // A build and a later run of the compiler each saw their own sources.
    let sound = "interface IBodiless { }";
    checkout.write("App/IBodiless.cs", sound);
    checkout.dotnet(&["build", "--disable-build-servers"]);
    checkout.write("App/IBodiless.cs", with_comment(sound));
    assert_eq!(client.call_json("get_diagnostics", compiler.clone())["total"], 0);
    let fitting = record_of(&checkout);
    assert_eq!(record_with(&checkout, "App/IBodiless.cs", |_| sound.to_owned()), fitting);
    check(
        &fitting,
        expect![[r#"
        Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
        a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
        defines STAMPED
    "#]],
    );

    checkout.write("App/Words/Colors.txt", "Blue");
    assert_eq!(client.call_json("get_diagnostics", compiler)["total"], 1);
    check(
        &client.call(tool, references("Colors.Blue").1),
        expect![[r#"
        Colors.Blue  App/obj/Debug/net10.0/Gen/Words/Colors.g.cs:1:40
        0 references, complete"#]],
    );

    // With the kept records swapped, cut short or changed, only the build's is left.
    let kept: Vec<_> = fs::read_dir(checkout.cache().join("generated")).unwrap().collect();
    let [one, other] = [0, 1].map(|index| kept[index].as_ref().unwrap().path());
    let texts = [&one, &other].map(|file| fs::read_to_string(file).unwrap());
    let spoiled = [
        [texts[1].clone(), texts[0].clone()],
        texts.clone().map(|text| text[..text.len() / 2].to_owned()),
        texts.clone().map(|text| text.replace("Blue", "Pink")),
    ];
    for [first, second] in spoiled {
        fs::write(&one, first).unwrap();
        fs::write(&other, second).unwrap();
        check(
            &record_of(&checkout),
            expect![[r#"
            changed App/IBodiless.cs
            Gen made App/obj/Debug/net10.0/Gen/Words/Colors.g.cs
            a step made App/obj/Debug/net10.0/Made/By/Stamp.cs
            defines STAMPED
            other inputs changed
        "#]],
        );
    }
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_a_record_falls_behind_a_referenced_project_that_is_compiled_without_it() {
    let checkout = Checkout::empty().with_sdk();
    checkout.write("All.slnx", solution(&["App", "Lib"]));
    checkout.write("App/App.csproj", project_with_packages(&[], &reference("Lib")));
    checkout.write("Lib/Lib.csproj", project_with_packages(&[], ""));
    checkout.write("App/Use.cs", "class Use : Car { }");
    let mut client = checkout.serve(&[]);
    let mut stands_after = |members: &str, step: &str| {
        checkout.write("Lib/Car.cs", format!("public class Car {{ {members} }}"));
        match step.split_once(' ').unwrap() {
            ("build", project) => {
                drop(checkout.dotnet(&["build", project, "--disable-build-servers"]))
            }
            (_, project) => {
                let arguments = json!({"mode": "compiler", "project": project});
                assert_eq!(client.call_json("get_diagnostics", arguments)["total"], 0);
            }
        }
        !record_of(&checkout).contains("other inputs changed")
    };
    assert!(stands_after("public int Speed() => 1;", "build App"));
    assert!(stands_after("public int Speed() => 2;", "build Lib"));
    assert!(!stands_after("public long Speed() => 2;", "build Lib"));
    assert!(stands_after("public long Speed() => 2;", "compile App"));
    assert!(!stands_after("public long Speed() => 3;", "compile Lib"));
    // The compiler has nothing to do for `App`, whose record is renewed all the same.
    assert!(stands_after("public long Speed() => 3;", "compile App"));
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_a_generated_name_that_no_disk_can_hold_is_no_error() {
    let checkout = Checkout::fixture("records").with_sdk();
    let long = checkout.read("Gen/Words.cs").replace("{name}.g.cs", &"n".repeat(300));
    checkout.write("Gen/Words.cs", long);
    checkout.dotnet(&["restore", "--disable-build-servers"]);
    assert_eq!(checkout.call_json("get_diagnostics", json!({"mode": "compiler"}))["total"], 0);
    assert_eq!(record_of(&checkout), "no record\n");
}

#[test]
fn emitted_files_with_no_pdb_vouch_for_no_source() {
    let checkout = Checkout::of("class Code { }");
    let emit = with_property("<EmitCompilerGeneratedFiles>true</EmitCompilerGeneratedFiles>");
    checkout.write("App.csproj", emit(&checkout.read("App.csproj")));
    checkout.write("obj/Debug/net8.0/App.pdb", "Microsoft C/C++ MSF 7.00");
    checkout.write("obj/Debug/net8.0/generated/Kit/Kit.Maker/Deep/Made.g.cs", "class Made { }");
    check(
        &record_of(&checkout),
        expect![[r#"
        new Code.cs
        Kit made obj/Debug/net8.0/generated/Kit/Kit.Maker/Deep/Made.g.cs
        other inputs changed
    "#]],
    );
}
