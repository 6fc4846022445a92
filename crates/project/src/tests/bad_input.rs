//! Broken and hostile input: each costs only itself, and its cause is named.

use super::*;

fn codes_for(body: &str) -> Vec<&'static str> {
    let solution = load(&format!("//- App.csproj\n<Net8>{body}</Net8>\n//- Main.cs"));
    assert_eq!(files(get(&solution, "App")), ["Main.cs"]);
    codes(&solution)
}

#[test]
fn what_is_no_solution_is_an_error() {
    let vfs = Vfs::in_memory(overlay(
        "//- A.sln\nhello\n//- B.slnx\n<Solution>\n//- C.slnf\n{\"solution\":{\"path\":\"C.slnf\"}}\n//- D.txt",
    ));
    let code = |name: &str| crate::load(&vfs, &root().join(name), &options()).unwrap_err().code;
    assert_eq!(["A.sln", "B.slnx", "C.slnf"].map(code), ["invalid_solution"; 3]);
    assert_eq!(["D.txt", "E.sln"].map(code), ["not_a_solution", "solution_not_found"]);
}

#[test]
fn a_broken_project_fails_alone() {
    let deep = format!("<Project>{}", "<Choose>".repeat(100_000));
    let solution = load_folder(&format!(
        "//- A/A.csproj\n<Project>\n<a></b>\n//- B/B.csproj\n<Net8/>\n//- C/C.csproj\n{deep}"
    ));
    assert_eq!((codes(&solution), solution.compilations.len()), (vec!["invalid_xml"; 2], 1));
    assert!(
        solution.diagnostics[0].message.contains("A/A.csproj")
            && solution.diagnostics[0].message.contains("2:4")
    );
}

#[test]
fn what_cannot_be_evaluated_is_a_warning() {
    let property = |value: &str| codes_for(&format!("<PropertyGroup>{value}</PropertyGroup>"));
    assert_eq!(property("<A>$([System.Net.Dns]::GetHostName())</A>"), ["unsupported_expression"]);
    assert_eq!(property("<A Condition=\"'a' = 'b\" />"), ["unsupported_condition"]);
    assert_eq!(property("<LangVersion>banana</LangVersion>"), ["unknown_language_version"]);
    assert_eq!(codes_for("<Import Project='absent.props' />"), ["import_not_found"]);
    assert_eq!(
        codes_for("<ItemGroup><Compile Include='$(Unset)/**/*.cs' /></ItemGroup>"),
        ["limit_exceeded"]
    );
}

#[test]
fn growth_and_nesting_are_bounded() {
    let property =
        |value: &str| codes_for(&format!("<PropertyGroup><A>x</A>{value}</PropertyGroup>"));
    assert_eq!(property(&"<A>$(A)$(A)</A>".repeat(64)), ["limit_exceeded"]);
    assert_eq!(
        property(&format!("<A Condition='{}' />", "(!".repeat(50_000))),
        ["unsupported_condition"]
    );
    assert!(
        property(&format!("<A>{}{}</A>", "$(A.Trim(".repeat(2_000), "))".repeat(2_000)))
            .contains(&"unsupported_expression")
    );
    let link = |index: usize| {
        format!(
            "//- {index}.props\n<Project><Import Project='{}.props' /><Import Project='0.props' /></Project>\n",
            index + 1
        )
    };
    let chain: String = (0..300).map(link).collect();
    assert_eq!(
        codes(&load(&format!(
            "//- App.csproj\n<Net8><Import Project='0.props' /></Net8>\n{chain}"
        ))),
        ["limit_exceeded"]
    );
}

#[test]
fn a_cycle_of_references_is_cut() {
    let project = |name: &str, other: &str| {
        format!(
            "//- {name}.csproj\n<Net8><ItemGroup><ProjectReference Include='{other}.csproj' /></ItemGroup></Net8>\n"
        )
    };
    let solution = load(&(project("A", "B") + &project("B", "A")));
    assert_eq!(
        (references(&solution, "A"), references(&solution, "B")),
        (vec!["B".to_owned()], vec![])
    );
    assert_eq!(codes(&solution), ["reference_cycle"]);
}

#[test]
fn damaged_projects_never_panic() {
    let fixtures = [
        include_str!("../../fixtures/expressions.txt"),
        include_str!("../../fixtures/items.txt"),
        include_str!("../../fixtures/passes.txt"),
    ];
    let pieces = [
        "$(",
        "@(",
        "%(",
        "(",
        ")",
        "'",
        "`",
        "[",
        "]",
        "::",
        "->",
        ",",
        ";",
        "*",
        "**",
        "\\",
        "..",
        "%",
        "é",
        "😀",
        "-1",
        "99999999999999999999",
        "",
    ];
    let mut random = fastrand::Rng::with_seed(11);
    for round in 0..300 {
        let mut damaged = files_of(fixtures[round % fixtures.len()]);
        for (_, text) in damaged.iter_mut().filter(|(_, text)| text.contains("<Project")) {
            for _ in 0..8 {
                let spots: Vec<_> =
                    text.match_indices(['(', ')', '\'', '.', ',', '*']).map(|(at, _)| at).collect();
                if let Some(&at) = random.choice(&spots) {
                    text.replace_range(
                        at..at + random.usize(..2),
                        pieces[random.usize(..pieces.len())],
                    );
                }
            }
        }
        let files = damaged.into_iter().map(|(name, text)| (path::join(&root(), &name), text));
        let solution = load_from(files.collect(), "App/App.csproj", &options());
        assert!(
            !solution.compilations.is_empty() || codes(&solution) == ["invalid_xml"],
            "round {round}"
        );
    }
}
