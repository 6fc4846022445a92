//! Checks what is committed, and the assembly reader, against a real SDK, which the first run
//! installs.

use std::path::Path;

use sharpsight_metadata::embedded::{self, PackContents};
use sharpsight_metadata::{Access, Assembly, MemberInfo, ReadError, TypeIndex, TypeSig};
use xtask::scratch::Scratch;
use xtask::sdk::Sdk;
use xtask::{api_snapshot, files, process, recording, restore};

fn indices(assembly: &Assembly) -> std::ops::Range<TypeIndex> {
    0..assembly.types().len() as TypeIndex
}

#[test]
#[ignore = "needs the .NET SDK"]
fn the_recording_is_what_roslyn_answers() {
    let (live, committed) = (recording::live().unwrap(), recording::committed().unwrap());
    let stale: Vec<_> = live
        .keys()
        .chain(committed.keys())
        .filter(|file| live.get(*file) != committed.get(*file))
        .collect();
    assert!(stale.is_empty(), "run `cargo xtask record`; these differ: {stale:?}");
}

#[test]
#[ignore = "needs the .NET SDK"]
fn the_embedded_api_is_the_visible_api_of_the_packs() {
    let visible_types = |assembly: &Assembly| {
        let entries = assembly.types();
        let outwards =
            |index| std::iter::successors(Some(index), |index| entries[*index as usize].enclosing);
        let is_visible = |index: &_| {
            outwards(*index).all(|index| entries[index as usize].access >= Access::Protected)
        };
        indices(assembly).filter(is_visible).collect::<Vec<_>>()
    };
    // As text, because a constant may be NaN.
    let describe = |assembly: &Assembly, index: TypeIndex| {
        let entry = assembly.types()[index as usize];
        let outer = entry.enclosing.map(|outer| assembly.types()[outer as usize].name);
        let mut members = assembly.members(index);
        members.retain(|member| {
            member.access >= Access::Protected || !member.explicit_implementations.is_empty()
        });
        let name =
            (entry.namespace, outer, entry.name, entry.arity, entry.access, entry.has_extensions);
        format!(
            "{:?}",
            (name, assembly.type_info(index), members, assembly.extension_blocks(index))
        )
    };

    for PackContents { framework, pack, assemblies } in
        api_snapshot::read_packs(&Sdk::get().unwrap()).unwrap()
    {
        let stored = embedded::assemblies(framework, pack);
        assert_eq!(stored.len(), assemblies.len(), "{framework:?} {pack:?}");
        for real in &assemblies {
            let stored = stored.iter().find(|stored| stored.name() == real.name()).unwrap();
            assert_eq!(
                (stored.version(), stored.forwarders()),
                (real.version(), real.forwarders())
            );
            let (stored_types, real_types) = (visible_types(stored), visible_types(real));
            assert_eq!(stored_types.len(), real_types.len(), "{real:?}");
            for (ours, theirs) in stored_types.into_iter().zip(real_types) {
                assert_eq!(
                    describe(stored, ours),
                    describe(real, theirs),
                    "{real:?}; run `cargo xtask api-snapshot`"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs the .NET SDK"]
fn the_readers_fixture_is_built_from_its_source() {
    let (source, copy) =
        (files::repository().join("crates/metadata/tests/fixture"), tempfile::tempdir().unwrap());
    let project = copy.path().join("fixture");
    files::copy_tree(&source, &project).unwrap();
    let mut dotnet = Sdk::get().unwrap().dotnet().unwrap();
    process::output(
        "the build",
        dotnet.current_dir(&project).args(["build", "-c", "Release", "-o", "out"]),
    )
    .unwrap();

    let contents = |path: &Path| {
        let assembly = api_snapshot::read_assembly(path).unwrap();
        let details = |index| {
            (assembly.type_info(index), assembly.members(index), assembly.extension_blocks(index))
        };
        (assembly.types().to_vec(), indices(&assembly).map(details).collect::<Vec<_>>())
    };
    assert_eq!(contents(&source.join("Fixture.dll")), contents(&project.join("out/Fixture.dll")));
}

#[test]
#[ignore = "needs the .NET SDK"]
fn every_assembly_in_the_sdk_is_understood() {
    let root = Sdk::get().unwrap().root;
    let (mut assemblies, mut members) = (0, 0);
    for file in
        files::walk(&root, &[]).unwrap().iter().filter(|file| files::extension(file) == "dll")
    {
        let assembly = match Assembly::read(files::read(&root.join(file)).unwrap()) {
            Err(ReadError::NotManaged) => continue,
            result => result.unwrap_or_else(|error| panic!("{}: {error}", file.display())),
        };
        assemblies += 1;
        for index in indices(&assembly) {
            let (info, declared) = (assembly.type_info(index), assembly.members(index));
            let types =
                info.base.iter().chain(&info.interfaces).chain(declared.iter().flat_map(signature));
            assert!(
                types.into_iter().all(|ty| *ty != TypeSig::Unsupported),
                "{assembly:?} {:?}",
                assembly.types()[index as usize]
            );
            members += declared.len();
        }
    }
    println!("{assemblies} assemblies, {members} members");
    assert!(assemblies > 3000 && members > 1_000_000, "{assemblies} assemblies, {members} members");
}

fn signature(member: &MemberInfo) -> impl Iterator<Item = &TypeSig> {
    member.parameters.iter().map(|parameter| &parameter.ty).chain([&member.ty])
}

/// Unlike the reader's small fixture, this assembly has four-byte indices.
#[test]
#[ignore = "needs the .NET SDK"]
fn random_damage_to_a_large_assembly_is_survived() {
    let intact =
        files::read(&Sdk::get().unwrap().tools().unwrap().join("ref/netstandard.dll")).unwrap();
    let mut random = fastrand::Rng::with_seed(335);
    let mut members = 0;
    for _ in 0..30 {
        let mut bytes = intact.clone();
        for _ in 0..2000 {
            bytes[random.usize(..intact.len())] = random.u8(..);
        }
        if let Ok(assembly) = Assembly::read(bytes) {
            members += indices(&assembly)
                .map(|index| {
                    assembly.type_info(index).interfaces.len() + assembly.members(index).len()
                })
                .sum::<usize>();
        }
    }
    assert!(
        members > 100_000,
        "damage cost more than the members in which it lay: {members} are left"
    );
}

#[test]
#[ignore = "needs the .NET SDK"]
fn a_project_that_cannot_be_restored_costs_only_itself() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| files::write(&folder.path().join(name), text).unwrap();
    let mut listed = String::new();
    for (name, body) in [
        (
            "Stuck",
            r#"<Target Name="Stop" BeforeTargets="CollectPackageReferences"><Error Text="No" /></Target>"#,
        ),
        ("Top", r#"<ItemGroup><ProjectReference Include="../Middle/Middle.csproj" /></ItemGroup>"#),
        ("Middle", r#"<ItemGroup><ProjectReference Include="../Base/Base.csproj" /></ItemGroup>"#),
        ("Base", r#"<ItemGroup><PackageReference Include="Absent" Version="1.0.0" /></ItemGroup>"#),
    ] {
        let framework = "<PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>";
        write(
            &format!("{name}/{name}.csproj"),
            &format!(r#"<Project Sdk="Microsoft.NET.Sdk">{framework}{body}</Project>"#),
        );
        listed += &format!(r#"<Project Path="{name}/{name}.csproj" />"#);
    }
    write("All.slnx", &format!("<Solution>{listed}</Solution>"));
    let scratch = Scratch::of_folder(folder.path(), &folder.path().join("All.slnx")).unwrap();
    let left = restore::without_feed(&Sdk::get().unwrap(), &scratch).unwrap();
    assert_eq!(
        left.iter().map(|project| files::name(project)).collect::<Vec<_>>(),
        ["Stuck.csproj"]
    );
    let assets =
        files::read_text(&scratch.solution.with_file_name("Top/obj/project.assets.json")).unwrap();
    assert!(assets.contains("Base/Base.csproj"), "{assets}");
}

#[test]
#[ignore = "needs the .NET SDK"]
fn the_marked_errors_are_roslyns() {
    let folder = xtask::files::repository().join("xtask/fixtures/errors");
    let scratch =
        xtask::scratch::Scratch::of_folder(&folder, &folder.join("Errors.csproj")).unwrap();
    let code = xtask::files::read_text(&folder.join("Errors.cs")).unwrap();
    let marks = (1..)
        .zip(code.lines())
        .filter_map(|(line, text)| Some((line, text.split_once("// CS")?.1)));
    let marked: Vec<_> =
        marks.map(|(line, code)| ("Errors.cs".to_owned(), line, format!("CS{code}"))).collect();
    assert_eq!(Vec::from_iter(xtask::quick::roslyn_errors(&scratch).unwrap()), marked);
}

/// The tests of the rules hold only their writers' claims, so Roslyn is asked about each.
#[test]
#[ignore = "needs the .NET SDK"]
fn roslyn_gives_each_diagnostic_that_a_test_of_the_rules_expects() {
    let fixtures = tempfile::tempdir().unwrap();
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.current_dir(files::repository()).env("SAVE_FIXTURES_IN", fixtures.path());
    cargo.args(["test", "--workspace", "--test", "semantic", "problems::"]);
    process::output("the tests of the rules", &mut cargo).unwrap();
    let (count, unconfirmed) =
        xtask::quick::snippets::unconfirmed_annotations(fixtures.path()).unwrap();
    assert!(count > 1000, "only {count} annotations were found");
    assert!(unconfirmed.is_empty(), "{}", unconfirmed.join("\n"));
}
