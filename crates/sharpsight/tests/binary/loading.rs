//! Checkouts as they are found: odd encodings and paths, other kinds of project, restores, and
//! size.

use std::fs;
use std::path::Path;

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, project, reference, references, solution, text_of};
use crate::snapshot::{case, check, check_shop_references, common_answer};

fn targeting(frameworks: &str, items: &str) -> String {
    let properties =
        format!("<PropertyGroup><TargetFrameworks>{frameworks}</TargetFrameworks></PropertyGroup>");
    format!(
        r#"<Project Sdk="Microsoft.NET.Sdk">{properties}<ItemGroup>{items}</ItemGroup></Project>"#
    )
}

#[test]
fn every_way_to_save_a_source_gives_the_same_references() {
    let mut answers = String::new();
    for (field, comment, number, code_page) in [
        ("größe", "Die Größe wird für jede Lieferung geprüft", 1252, encoding_rs::WINDOWS_1252),
        ("размер", "Размер проверяется для каждой поставки", 1251, encoding_rs::WINDOWS_1251),
        ("大きさ", "配送のたびに大きさを確認します。表示もできます", 932, encoding_rs::SHIFT_JIS),
    ] {
        // The declaration stays in UTF-8, so a name that is decoded wrongly is not found.
        let checkout = Checkout::of(&format!("\u{feff}class Crate {{ public int {field}; }}"));
        let code = format!(
            "// {comment}\nclass User\n{{\n#if DEBUG\n    int Get(Crate c) => \"{comment}\".Length + c.{field};\n#endif\n}}\n"
        );
        let answer = |code_page: u16, bytes: &[u8]| {
            checkout.write(
                "App.csproj",
                project(&format!(
                    "<PropertyGroup><CodePage>{code_page}</CodePage></PropertyGroup>"
                )),
            );
            checkout.write("User.cs", bytes);
            references(&checkout, &format!("Crate.{field}"))
        };
        let clean = answer(0, code.as_bytes());
        answers += &case(code_page.name(), &clean);
        let mixed = code.replacen('\n', "\r", 2).replacen('\n', "\r\n", 2);
        for text in [
            code.replace('\n', "\r\n"),
            code.replace('\n', "\r"),
            mixed,
            code.trim_end().to_owned(),
        ] {
            let marked = format!("\u{feff}{text}");
            let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| {
                text.encode_utf16().flat_map(order).collect()
            };
            let saved: [(u16, Vec<u8>); 6] = [
                (0, utf16(&marked, u16::to_le_bytes)),
                (number, utf16(&marked, u16::to_be_bytes)),
                (1200, utf16(&text, u16::to_le_bytes)),
                (number, code_page.encode(&text).0.into()),
                (number, marked.into()),
                (0, text.clone().into()),
            ];
            for (index, (code_page, bytes)) in saved.iter().enumerate() {
                assert_eq!(answer(*code_page, bytes), clean, "encoding {index} of {text:?}");
            }
        }
    }
    check(
        &answers,
        expect![[r#"
            > windows-1252
            Crate.größe  Code.cs:1:26
            1 reference in 1 file, complete
            User.cs
              5:80 read  User.Get  int Get(Crate c) => "Die Größe wird für jede Lieferung geprüft".Length + c.größe;
            > windows-1251
            Crate.размер  Code.cs:1:26
            1 reference in 1 file, complete
            User.cs
              5:77 read  User.Get  int Get(Crate c) => "Размер проверяется для каждой поставки".Length + c.размер;
            > Shift_JIS
            Crate.大きさ  Code.cs:1:26
            1 reference in 1 file, complete
            User.cs
              5:62 read  User.Get  int Get(Crate c) => "配送のたびに大きさを確認します。表示もできます".Length + c.大きさ;
        "#]],
    );
}

#[test]
fn odd_paths_give_the_same_references() {
    let answer = |top: &str, folder: &str, written: &str| {
        let checkout = Checkout::empty();
        let item = format!(r#"<ItemGroup><Compile Include="{written}" /></ItemGroup>"#);
        checkout.write(&format!("{top}/All.slnx"), solution(&["App"]));
        checkout.write(&format!("{top}/App/App.csproj"), project(&item));
        checkout.write(&format!("{top}/App/Bell.cs"), "class Bell { public void Ring() { } }");
        checkout.write(
            &format!("{top}/{folder}/Door.cs"),
            "class Door { void Open(Bell bell) => bell.Ring(); }",
        );
        references(&checkout, "Bell.Ring").replace(folder, "common")
    };
    let clean = answer("plain", "common", "../common/Door.cs");
    check(
        &clean,
        expect![[r#"
            Bell.Ring()  App/Bell.cs:1:26
            1 reference in 1 file, complete
            common/Door.cs
              1:43 call  Door.Open  class Door { void Open(Bell bell) => bell.Ring(); }"#]],
    );
    assert_eq!(answer("plain", "common", r"..\Common\DOOR.cs"), clean);
    assert_eq!(answer("José's $(work); 100% [old]", "common", r"..\\common\.\*.cs"), clean);
    assert_eq!(answer("plain", "Données 共有 (1)", r"..\Données 共有 (1)\**\*.cs"), clean);
    assert_eq!(answer("plain", "a;b#c", "../a%3Bb#c/Door.cs"), clean);
}

#[cfg(unix)]
#[test]
fn link_loops_and_assets_change_nothing_and_no_watch_is_used() {
    let checkout = Checkout::shop();
    let clean = references(&checkout, "Cart.Add(int)");
    checkout.write("Api/Art/Picture.png", [0x89, 0, 0xff]);
    for (target, link) in
        [("..", "Api/Art/up"), (".", "Api/here"), ("knot", "Api/knot"), ("absent", "Api/Gone.cs")]
    {
        std::os::unix::fs::symlink(target, checkout.path(link)).unwrap();
    }
    let mut client = checkout.serve(&[]);
    assert_eq!(client.call("find_references", json!({"symbol": "Cart.Add(int)"})), clean);
    if cfg!(target_os = "linux") {
        let open = fs::read_dir(format!("/proc/{}/fd", client.process.id())).unwrap();
        let mut targets = open.filter_map(|entry| fs::read_link(entry.ok()?.path()).ok());
        assert!(!targets.any(|target| target.to_string_lossy().contains("inotify")));
    }
}

#[test]
fn frameworks_from_shared_props_are_all_searched() {
    let checkout = Checkout::of(
        "class Bell { void Ring() { }\nvoid Both() => Ring();\n#if NETFRAMEWORK\nvoid Old() => Ring();\n#else\nvoid New() => Ring();\n#endif\n}",
    );
    let frameworks =
        "<PropertyGroup><TargetFrameworks>net8.0;net48</TargetFrameworks></PropertyGroup>";
    checkout.write("Directory.Build.props", format!("<Project>{frameworks}</Project>"));
    checkout.write("App.csproj", r#"<Project Sdk="Microsoft.NET.Sdk" />"#);
    check(
        &references(&checkout, "Bell.Ring"),
        expect![[r#"
            Bell.Ring()  Code.cs:1:19
            3 references in 1 file, complete
            Code.cs
              2:16 call  Bell.Both  void Both() => Ring();
              4:15 call  Bell.Old  void Old() => Ring();
              6:15 call  Bell.New  void New() => Ring();"#]],
    );
}

#[test]
fn an_old_web_project_answers_and_names_what_is_absent() {
    let checkout = Checkout::of("class Bell { void Ring() => Ring(); }");
    checkout.write(
        "App.csproj",
        r#"<Project ToolsVersion="15.0" xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
             <ItemGroup><Compile Include="Code.cs" /></ItemGroup>
             <Import Project="$(MSBuildToolsPath)\Microsoft.CSharp.targets" />
             <Import Project="$(MSBuildExtensionsPath32)\Microsoft\VisualStudio\v15.0\WebApplications\Microsoft.WebApplication.targets" />
           </Project>"#,
    );
    check(
        &references(&checkout, "Bell.Ring"),
        expect![[r#"
            Bell.Ring()  Code.cs:1:19
            1 reference in 1 file, complete
            Code.cs
              1:29 call  Bell.Ring  class Bell { void Ring() => Ring(); }"#]],
    );
    check(
        &checkout.call("project_overview", json!({})),
        expect![[r#"
            <checkout>  Debug, 1 C# file
            1 project, 1 load diagnostic
            applications
              App.csproj  net40  1 file
                borrows the API of: netstandard2.0 for net40
            load diagnostics
              warning import_not_found in App: Microsoft.WebApplication.targets comes with Visual Studio or a workload, and is not imported"#]],
    );
}

#[test]
fn a_new_unity_script_joins_the_nearest_assembly() {
    let checkout = Checkout::empty();
    checkout.write("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.1f1\n");
    checkout.write("Assets/Core/Core.asmdef", r#"{"name": "Core"}"#);
    checkout.write(
        "Assets/Core/Bell.cs",
        "public class Bell { public void Ring() { } internal void Tune() { } }",
    );
    checkout
        .write("Assets/Editor/Panel.cs", "class Panel { void Draw(Bell bell) => bell.Ring(); }");
    let mut client = checkout.serve(&[]);
    check(
        &client.call("find_references", json!({"symbol": "Bell.Ring"})),
        expect![[r#"
            Bell.Ring()  Assets/Core/Bell.cs:1:33
            1 reference in 1 file, complete
            Assets/Editor/Panel.cs
              1:44 call  Panel.Draw  class Panel { void Draw(Bell bell) => bell.Ring(); }"#]],
    );
    checkout
        .write("Assets/Core/Deep/Tuner.cs", "class Tuner { void Run(Bell bell) => bell.Tune(); }");
    check(
        &client.call("find_references", json!({"symbol": "Bell.Tune"})),
        expect![[r#"
            Bell.Tune()  Assets/Core/Bell.cs:1:58
            1 reference in 1 file, complete
            Assets/Core/Deep/Tuner.cs
              1:43 call  Tuner.Run  class Tuner { void Run(Bell bell) => bell.Tune(); }"#]],
    );
}

#[test]
fn a_lone_file_binds_extension_members_despite_a_missing_package() {
    let checkout = Checkout::empty();
    checkout.write(
        "tool.cs",
        "#!/usr/bin/env dotnet\n#:package Paint@2.0.0\nConsole.WriteLine(21.Twice);\n\
         static class Numbers { extension(int n) { public int Twice => n * 2; } }\n",
    );
    let call = |tool, mut arguments: serde_json::Value| {
        arguments["solution"] = json!("tool.cs");
        checkout.call(tool, arguments)
    };
    check(
        &call("find_references", json!({"symbol": "tool.cs:4:Twice"})),
        expect![[r#"
            solution: <checkout>/tool.cs
            Numbers.Twice  tool.cs:4:54
            1 reference in 1 file, complete
            tool.cs
              3:22 read  Program  Console.WriteLine(21.Twice);"#]],
    );
    check(
        &call("project_overview", json!({"includePackages": true})),
        expect![[r#"
            <checkout>/tool.cs  Debug, 1 C# file
            1 project, 1 package
            1 package is missing: run dotnet restore to bind what uses them
            applications
              tool.cs  net10.0  1 file
            packages
              Paint 2.0.0  missing  tool"#]],
    );
}

#[test]
fn a_package_is_used_as_soon_as_it_arrives() {
    let checkout = Checkout::of("class User { Fixture.Wide Get() => Fixture.Wide.Top; }");
    checkout.write(
        "App.csproj",
        targeting("net10.0", r#"<PackageReference Include="Fixture" Version="1.0.0" />"#),
    );
    let mut client = checkout.serve(&[]);
    let question = json!({"symbol": "Fixture.Wide.Top"});
    check(
        &client.error("find_references", question.clone()),
        expect![[r#"
            symbol_not_found: no symbol matches `Fixture.Wide.Top`; Top may be from a missing package: run dotnet restore
            Search with find_symbols, or see what loaded with project_overview."#]],
    );
    let assembly = fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../metadata/tests/fixture/Fixture.dll"),
    );
    checkout.write(".packages/fixture/1.0.0/lib/net10.0/Fixture.dll", assembly.unwrap());
    check(
        &client.call("find_references", question),
        expect![[r#"
            Fixture.Wide.Top  in Fixture
            1 reference in 1 file, complete
            Code.cs
              1:49 read  User.Get  class User { Fixture.Wide Get() => Fixture.Wide.Top; }"#]],
    );
}

#[test]
fn a_folder_swapped_for_an_older_one_is_noticed() {
    let checkout = Checkout::shop();
    checkout.write(".other/Api.csproj", project(&reference("Shop")));
    checkout.write(".other/Kiosk.cs", "class Kiosk { void Sell(Shop.Cart cart) => cart.Add(2); }");
    let mut client = checkout.serve(&[]);
    let question = json!({"symbol": "Cart.Add(int)"});
    check_shop_references(&client.call("find_references", question.clone()));
    fs::rename(checkout.path("Api"), checkout.path(".former")).unwrap();
    fs::rename(checkout.path(".other"), checkout.path("Api")).unwrap();
    check(
        &client.call("find_references", question),
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            3 references in 3 files, complete
            Api/Kiosk.cs
              1:49 call  Kiosk.Sell  class Kiosk { void Sell(Shop.Cart cart) => cart.Add(2); }
            Shop/Cart.cs
              16:37 call  Cart.Add(string)  public void Add(string code) => Add(code.Length);
            Tests/CartTests.cs
              3:43 call  CartTests.Adds  public void Adds() => new Shop.Cart().Add(1);"#]],
    );
}

#[test]
fn a_long_chain_of_projects_is_read_on_first_use_and_every_early_call_waits() {
    let checkout = Checkout::empty();
    let names: Vec<_> = (0..30).map(|number| format!("P{number}")).collect();
    checkout.write("All.slnx", solution(&names.iter().map(String::as_str).collect::<Vec<_>>()));
    checkout.write("P0/Bell.cs", "public class Bell { public static void Ring() { } }");
    let mut below = String::new();
    for name in &names {
        checkout.write(
            &format!("{name}/{name}.csproj"),
            targeting("net8.0;net9.0;netstandard2.0", &below),
        );
        checkout.write(
            &format!("{name}/Use.cs"),
            format!("class Use{name} {{ void Go() => Bell.Ring(); }}"),
        );
        below = format!(r#"<ProjectReference Include="../{name}/{name}.csproj" />"#);
    }
    let mut client = checkout.serve(&["--log-level", "debug", "--log-file", "server.log"]);
    client.request("tools/list", json!({}));
    let loads = || {
        fs::read_to_string(checkout.path("server.log")).unwrap().matches("Reading sources").count()
    };
    assert_eq!(loads(), 0);
    let call = json!({"name": "find_references", "arguments": {"symbol": "Bell.Ring", "format": "summary"}});
    for _ in 0..4 {
        client.send("tools/call", call.clone());
    }
    check(
        &common_answer(0..4, |_| text_of(&client.response()["result"])),
        expect![[r#"
            Bell.Ring()  P0/Bell.cs:1:40
            30 references in 30 files, complete
            by project: P0 1, P1 1, P10 1, P11 1, P12 1, P13 1, P14 1, P15 1, P16 1, P17 1, P18 1, P19 1, P2 1, P20 1, P21 1, P22 1, P23 1, P24 1, P25 1, P26 1, P27 1, P28 1, P29 1, P3 1, P4 1, P5 1, P6 1, P7 1, P8 1, P9 1"#]],
    );
    assert!(loads() > 0);
}

const ENGINE: &str = "namespace Parts { public class Engine {
#if NET9_0
    public void Start(int speed) { }
#else
    public void Start(long speed) { }
#endif
#if SECOND
    public void Stop(int speed) { }
#endif
    public void Stop(double speed) { }
} }";

#[test]
#[ignore = "needs the .NET SDK"]
fn a_restored_solution_binds_the_same_with_obj_deleted() {
    let checkout = Checkout::empty();
    let dotnet = |arguments: &str| {
        let mut command = xtask::sdk::Sdk::get().unwrap().dotnet().unwrap();
        command.current_dir(checkout.root()).env("NUGET_PACKAGES", checkout.path(".packages"));
        xtask::process::output(
            arguments,
            command.args(arguments.split(' ')).arg("-p:NuGetAudit=false"),
        )
        .unwrap();
    };
    let package = |name: &str, version: &str| {
        format!(r#"<PackageReference Include="{name}" Version="{version}" />"#)
    };
    let sources = r#"<packageSources><clear /><add key="local" value="feed" /></packageSources>"#;
    checkout.write("nuget.config", format!("<configuration>{sources}</configuration>"));
    checkout.write("feed/.keep", "");
    checkout.write("made/Parts/Parts.csproj", targeting("netstandard2.1;net9.0", ""));
    checkout.write("made/Parts/Engine.cs", ENGINE);
    checkout.write("made/Cars/Cars.csproj", targeting("net8.0", &package("Parts", "1.0.0")));
    checkout.write(
        "made/Cars/Car.cs",
        "namespace Cars; public class Car { public Parts.Engine Engine = new(); }",
    );
    dotnet("pack made/Parts -o feed -p:Version=1.0.0");
    checkout.write("made/Parts/Engine.cs", format!("#define SECOND\n{ENGINE}"));
    dotnet("pack made/Parts -o feed -p:Version=2.0.0");
    dotnet("pack made/Cars -o feed");

    let drive = "{ void Drive(Cars.Car car) { car.Engine.Start(1); car.Engine.Stop(1); } }";
    let upgraded =
        package("Parts", "2.0.0") + r#"<ProjectReference Include="../Lib/Lib.csproj" />"#;
    checkout.write("All.slnx", solution(&["Lib", "App"]));
    checkout.write("Lib/Lib.csproj", targeting("net8.0;net10.0", &package("Cars", "1.0.0")));
    checkout.write("Lib/Lib.cs", format!("class Lib {drive}"));
    checkout.write("App/App.csproj", targeting("net9.0", &upgraded));
    checkout.write("App/App.cs", format!("class App {drive}"));
    dotnet("restore All.slnx");

    let restored = checkout.run(&["dump", "bindings", "All.slnx"]).stdout;
    let calls = |start: &str| {
        let rows = restored.lines().filter(|row| row.starts_with(start));
        let mut called: Vec<_> =
            rows.filter_map(|row| Some(row.split_once("M:Parts.Engine.")?.1)).collect();
        called.sort();
        called
    };
    assert_eq!(calls("Lib/Lib.csproj\tnet8.0"), ["Start(System.Int64)", "Stop(System.Double)"]);
    assert_eq!(calls("Lib/Lib.csproj\tnet10.0"), ["Start(System.Int32)", "Stop(System.Double)"]);
    assert_eq!(calls("App/App.csproj"), ["Start(System.Int32)", "Stop(System.Int32)"]);
    for folder in ["Lib/obj", "App/obj"] {
        fs::remove_dir_all(checkout.path(folder)).unwrap();
    }
    assert_eq!(checkout.run(&["dump", "bindings", "All.slnx"]).stdout, restored);
}
