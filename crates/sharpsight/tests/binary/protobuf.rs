//! What `.proto` files declare in a fresh clone, with no package and no build.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, project, references, solution};
use crate::snapshot::{cases, check, common_answer};

const PACKAGE: &str = r#"<PackageReference Include="Grpc.AspNetCore" Version="2.85.0" />"#;

const DOOR: &str = r#"syntax = "proto3";
package home.front_door;

// Who is there, & why.
message Knock {
  string visitor_name = 1;
}

service Door {
  rpc Open (Knock) returns (Knock);
}
"#;

const USE: &str = "using Grpc.Core;
using Home.FrontDoor;
using System.Threading.Tasks;

class Porter : Door.DoorBase
{
    public override Task<Knock> Open(Knock request, ServerCallContext context) => null;
}

class Guest
{
    string Visit(Door.DoorClient door) => door.Open(new Knock { VisitorName = \"me\" }).VisitorName;
}
";

fn with_items(items: &str) -> String {
    project(&format!("<ItemGroup>{PACKAGE}{items}</ItemGroup>"))
}

fn checkout(proto: impl AsRef<[u8]>) -> Checkout {
    let checkout = Checkout::of(USE);
    checkout.write("App.csproj", with_items(r#"<Protobuf Include="Protos\door.proto" />"#));
    checkout.write("Protos/door.proto", proto);
    checkout
}

fn diagnostics(checkout: &Checkout) -> String {
    checkout.call("get_diagnostics", json!({"mode": "quick"}))
}

/// Those of the types that are declared.
fn declared(checkout: &Checkout, types: &[&str]) -> String {
    let is_declared =
        |name: &&str| !references(checkout, &format!("T:{name}")).starts_with("symbol_not_found");
    types.iter().copied().filter(is_declared).collect::<Vec<_>>().join(" ")
}

#[test]
fn messages_clients_and_servers_bind_and_are_shown_in_the_proto() {
    let checkout = checkout(DOOR);
    let symbols = ["Knock.VisitorName", "DoorClient", "Porter.Open"];
    check(
        &cases(symbols, |symbol| references(&checkout, symbol)),
        expect![[r#"
            > Knock.VisitorName
            Home.FrontDoor.Knock.VisitorName  Protos/door.proto:6:10
            2 references in 1 file, complete
            Code.cs
              12:65 write  Guest.Visit  string Visit(Door.DoorClient door) => door.Open(new Knock { VisitorName = "me" }).VisitorName;
              12:87 read  Guest.Visit  string Visit(Door.DoorClient door) => door.Open(new Knock { VisitorName = "me" }).VisitorName;
            > DoorClient
            Home.FrontDoor.Door.DoorClient  Protos/door.proto:9:9
            1 reference in 1 file, complete
            Code.cs
              12:23 type  Guest  string Visit(Door.DoorClient door) => door.Open(new Knock { VisitorName = "me" }).VisitorName;
            > Porter.Open
            Porter.Open(Knock, ServerCallContext)  Code.cs:7:33
            1 reference in 1 file, complete
            Protos/door.proto
              10:7 call implicit via DoorBase.Open  Door.BindService(Grpc.Core.ServiceBinderBase, Door.DoorBase)  rpc Open (Knock) returns (Knock);
        "#]],
    );
    check(
        &diagnostics(&checkout),
        expect![[r#"
            0 errors, 2 possible errors
            not certain, since a missing package may declare the name; run dotnet restore
              Code.cs
                1:7 error CS0246 no type or namespace named Grpc is in scope
                7:53 error CS0246 no type or namespace named ServerCallContext is in scope"#]],
    );
}

#[test]
fn an_override_is_found_although_the_types_of_grpc_are_missing() {
    let answer = checkout(DOOR).call("find_implementations", json!({"symbol": "DoorBase.Open"}));
    check(
        &answer,
        expect![[r#"
        Home.FrontDoor.Door.DoorBase.Open(Knock, Grpc.Core.ServerCallContext)  Protos/door.proto:10:7
        1 implementation, complete
        Code.cs
          7:33 Porter.Open(Knock, ServerCallContext)"#]],
    );
}

#[test]
fn a_message_keeps_its_type_through_the_collections_and_calls_of_missing_packages() {
    let fields = "= 1;\n  repeated Knock echoes = 2;\n  map<string, Knock> by_door = 3;";
    let checkout = checkout(DOOR.replace("= 1;", fields));
    let code = r#"using Google.Protobuf.Collections;
using Grpc.Core;
using Home.FrontDoor;
using System.Collections.Generic;
using System.Linq;

class Guest : Door.DoorClient
{
    async void Read(Knock knock)
    {
        foreach (var echo in knock.Echoes) _ = echo.VisitorName;
        foreach (var (_, other) in knock.ByDoor) _ = other.VisitorName;
        _ = knock.Echoes.Select(echo => echo.VisitorName);
        _ = knock.ByDoor["back"].VisitorName;
        knock.Echoes[0] = new() { VisitorName = "me" };
        _ = (await OpenAsync(knock)).VisitorName;
    }

    public override AsyncUnaryCall<Knock> OpenAsync(Knock request, CallOptions options) =>
        base.OpenAsync(request, options);

    void Keep(RepeatedField<Knock> echoes) { }

    void Mix(Knock knock, RepeatedField<Knock> own, List<Knock> list)
    {
        Keep(knock.Echoes);
        own = list.Count > 0 ? knock.Echoes : own;
        List<RepeatedField<Knock>> all = list.Select(it => it.Echoes).ToList();
        knock = new Knock { Echoes = { list, own, knock }, ByDoor = { { "a", knock } } };
        knock.Echoes.RemoveAt(0);
        using var call = OpenAsync(knock);
        call.GetStatus();
    }
}"#;
    checkout.write("Code.cs", code);
    check(
        &references(&checkout, "Knock.VisitorName"),
        expect![[r#"
        Home.FrontDoor.Knock.VisitorName  Protos/door.proto:6:10
        6 references in 1 file, complete
        Code.cs
          11:53 read  Guest.Read  foreach (var echo in knock.Echoes) _ = echo.VisitorName;
          12:60 read  Guest.Read  foreach (var (_, other) in knock.ByDoor) _ = other.VisitorName;
          13:46 read  Guest.Read  _ = knock.Echoes.Select(echo => echo.VisitorName);
          14:34 read  Guest.Read  _ = knock.ByDoor["back"].VisitorName;
          15:35 write  Guest.Read  knock.Echoes[0] = new() { VisitorName = "me" };
          16:38 read  Guest.Read  _ = (await OpenAsync(knock)).VisitorName;"#]],
    );
    check(
        &references(&checkout, "Guest.Keep"),
        expect![[r#"
        Guest.Keep(RepeatedField<Knock>)  Code.cs:22:10
        1 reference in 1 file, complete
        Code.cs
          26:9 call  Guest.Mix  Keep(knock.Echoes);"#]],
    );
    check(
        &diagnostics(&checkout),
        expect![[r#"
            0 errors, 2 possible errors
            not certain, since a missing package may declare the name; run dotnet restore
              Code.cs
                1:7 error CS0246 no type or namespace named Google is in scope
                2:7 error CS0246 no type or namespace named Grpc is in scope"#]],
    );
}

#[test]
fn a_client_and_a_server_that_share_a_proto_share_its_symbols() {
    let checkout = Checkout::empty();
    checkout.write("All.slnx", solution(&["Client", "Server"]));
    checkout.write("Wire/door.proto", DOOR);
    for side in ["Client", "Server"] {
        let item = format!(r#"<Protobuf Include="../Wire/door.proto" GrpcServices="{side}" />"#);
        checkout.write(&format!("{side}/{side}.csproj"), with_items(&item));
        let code = "class Use { string Get(Home.FrontDoor.Knock it) => it.VisitorName; }";
        checkout.write(&format!("{side}/Use.cs"), code);
    }
    check(
        &references(&checkout, "Knock.VisitorName"),
        expect![[r#"
        Home.FrontDoor.Knock.VisitorName  Wire/door.proto:6:10
        2 references in 2 files, complete
        Client/Use.cs
          1:55 read  Use.Get  class Use { string Get(Home.FrontDoor.Knock it) => it.VisitorName; }
        Server/Use.cs
          1:55 read  Use.Get  class Use { string Get(Home.FrontDoor.Knock it) => it.VisitorName; }"#]],
    );
}

#[test]
fn a_misspelled_message_is_an_error() {
    let checkout = checkout(DOOR);
    let item = r#"<Protobuf Include="Protos/door.proto" GrpcServices="Client" />"#;
    checkout.write("App.csproj", project(&format!("<ItemGroup>{item}</ItemGroup>")));
    checkout.write("Code.cs", "class Use { object Get() => new Home.FrontDoor.Knok(); }");
    check(
        &diagnostics(&checkout),
        expect![[r#"
            1 error in 1 file
            Code.cs
              1:48 error CS0234 namespace Home.FrontDoor has no Knok"#]],
    );
}

#[test]
fn a_proto_that_cannot_be_modelled_leaves_names_in_doubt_and_says_why() {
    let protos = [
        "syntax = 'proto3';\nmessage Knock {\n  string name = \n}",
        "edition = '2023';\nmessage Knock {",
        "syntax = 'proto3'; import 'gone.proto';\nmessage Other { Knock knock = 1; }",
        "option csharp_namespace = 'A { class Knock {} }';",
    ];
    let answers = cases(protos.map(|proto| proto.replace('\n', "⏎")), |proto| {
        let checkout = Checkout::of("class Use { object Get() => new Knock(); }");
        let item = r#"<ItemGroup><Protobuf Include="door.proto" /></ItemGroup>"#;
        checkout.write("App.csproj", project(item));
        checkout.write("door.proto", proto.replace('⏎', "\n"));
        diagnostics(&checkout)
    });
    check(
        &answers,
        expect![[r#"
            > syntax = 'proto3';⏎message Knock {⏎  string name = ⏎}
            0 errors, 1 possible error
            not read, so a build may fail in Grpc.Tools: door.proto:4: expected an integer, but found '}'
            not certain, since Grpc.Tools (door.proto:4: expected an integer, but found '}') may generate the name; mode compiler settles it
              Code.cs
                1:33 error CS0246 no type or namespace named Knock is in scope
            > edition = '2023';⏎message Knock {
            0 errors, 1 possible error
            not read, so a build may fail in Grpc.Tools: door.proto:2: expected a message field, oneof, reserved range, enum, message, option or '}', but reached end of file
            not certain, since Grpc.Tools (door.proto:2: expected a message field, oneof, reserved range, enum, message, option or '}', but reached end of file) may generate the name; mode compiler settles it
              Code.cs
                1:33 error CS0246 no type or namespace named Knock is in scope
            > syntax = 'proto3'; import 'gone.proto';⏎message Other { Knock knock = 1; }
            0 errors, 1 possible error
            not read, so a build may fail in Grpc.Tools: door.proto:2: the type Knock was not found; the import gone.proto was not found
            not certain, since Grpc.Tools (door.proto:2: the type Knock was not found; the import gone.proto was not found) may generate the name; mode compiler settles it
              Code.cs
                1:33 error CS0246 no type or namespace named Knock is in scope
            > option csharp_namespace = 'A { class Knock {} }';
            0 errors, 1 possible error
            not read, so a build may fail in Grpc.Tools: door.proto: "A { class Knock {} }" is not the name of a C# namespace
            not certain, since Grpc.Tools (door.proto: "A { class Knock {} }" is not the name of a C# namespace) may generate the name; mode compiler settles it
              Code.cs
                1:33 error CS0246 no type or namespace named Knock is in scope
        "#]],
    );
}

#[test]
fn an_edit_to_a_proto_shows_at_once_and_old_output_is_ignored() {
    let checkout = checkout(DOOR);
    let old = "namespace Home.FrontDoor { public partial class Knock { public int Old; } }";
    checkout.write("obj/Debug/net8.0/Protos/Door.cs", old);
    let mut client = checkout.serve(&[]);
    let mut find = |symbol: &&str| client.call("find_references", json!({"symbol": symbol}));
    check(
        &cases(["Knock.Old", "Knock.Times"], &mut find),
        expect![[r#"
        > Knock.Old
        symbol_not_found: no symbol matches `Knock.Old`
        Search with find_symbols, or see what loaded with project_overview.
        > Knock.Times
        symbol_not_found: no symbol matches `Knock.Times`
        Search with find_symbols, or see what loaded with project_overview.
    "#]],
    );
    checkout.write("Protos/door.proto", DOOR.replace("= 1;", "= 1;\n  int32 times = 2;"));
    check(
        &cases(["Knock.Times"], &mut find),
        expect![[r#"
        > Knock.Times
        Home.FrontDoor.Knock.Times  Protos/door.proto:7:9
        0 references, complete
    "#]],
    );
}

#[test]
fn encodings_line_ends_and_editions_move_no_declaration() {
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let edition = DOOR.replace(r#"syntax = "proto3";"#, r#"/* é */ edition="2024";"#);
    let answer = common_answer(["plain", "mark", "crlf", "utf-16", "edition"], |&form| {
        let proto = match form {
            "mark" => format!("\u{feff}{DOOR}").into_bytes(),
            "crlf" => DOOR.replace('\n', "\r\n").into_bytes(),
            "utf-16" => utf16(DOOR),
            "edition" => edition.replace("message", "export message").into_bytes(),
            _ => DOOR.into(),
        };
        references(&checkout(proto), "Knock.VisitorName")
    });
    check(
        &answer,
        expect![[r#"
        Home.FrontDoor.Knock.VisitorName  Protos/door.proto:6:10
        2 references in 1 file, complete
        Code.cs
          12:65 write  Guest.Visit  string Visit(Door.DoorClient door) => door.Open(new Knock { VisitorName = "me" }).VisitorName;
          12:87 read  Guest.Visit  string Visit(Door.DoorClient door) => door.Open(new Knock { VisitorName = "me" }).VisitorName;"#]],
    );
}

#[test]
fn metadata_chooses_what_is_declared() {
    let metadata = [
        "",
        r#"GrpcServices="client""#,
        r#"GrpcServices="Server""#,
        r#"GrpcServices="None""#,
        r#"GrpcOutputOptions="no_server""#,
        r#"ProtoCompile="false""#,
        r#"CompileOutputs="false""#,
    ];
    let answers = cases(metadata, |metadata| {
        let checkout = Checkout::empty();
        checkout.write("All.slnx", solution(&["App"]));
        let item = format!(r#"<Protobuf Include="../Wire/door.proto" {metadata} />"#);
        checkout.write("App/App.csproj", with_items(&item));
        checkout.write("Wire/door.proto", DOOR.replace("package home.front_door;", ""));
        declared(&checkout, &["Knock", "Door", "Door.DoorBase", "Door.DoorClient"])
    });
    check(
        &answers,
        expect![[r#"
        >
        Knock Door Door.DoorBase Door.DoorClient
        > GrpcServices="client"
        Knock Door Door.DoorClient
        > GrpcServices="Server"
        Knock Door Door.DoorBase
        > GrpcServices="None"
        Knock
        > GrpcOutputOptions="no_server"
        Knock Door Door.DoorClient
        > ProtoCompile="false"

        > CompileOutputs="false"

    "#]],
    );
}

#[test]
fn output_among_the_projects_own_files_is_not_declared_again() {
    let checkout = Checkout::empty();
    let item = r#"<Protobuf Include="v1/front_door.proto" OutputDir="Made" />"#;
    checkout.write("App.csproj", with_items(item));
    checkout.write("v1/front_door.proto", DOOR);
    checkout.write("Made/v1/FrontDoor.cs", "namespace Home.FrontDoor { public class Knock { } }");
    check(
        &cases(["T:Home.FrontDoor.Knock", "DoorClient"], |it| references(&checkout, it)),
        expect![[r#"
            > T:Home.FrontDoor.Knock
            Home.FrontDoor.Knock  Made/v1/FrontDoor.cs:1:41
            0 references, complete
            > DoorClient
            Home.FrontDoor.Door.DoorClient  v1/front_door.proto:9:9
            0 references, complete
        "#]],
    );
    check(&diagnostics(&checkout), expect!["0 errors"]);
}

#[test]
fn imports_are_found_under_the_roots_and_may_form_a_cycle() {
    let checkout = Checkout::of("class Use { int Get(Letter it) => it.Stamp.Price.Cents; }");
    let items = r#"<Protobuf Include="Api/**/*.proto" ProtoRoot="Api" AdditionalImportDirs="Lib" />
        <Protobuf Include="Lib/*.proto" ProtoRoot="Lib" />"#;
    checkout.write("App.csproj", with_items(items));
    let write = |path, text| checkout.write(path, format!("syntax = 'proto3'; {text}"));
    write(
        "Api/letter.proto",
        "import 'post/all.proto'; import 'only/options.proto'; \
         message Letter { post.Stamp stamp = 1; }",
    );
    write("Api/post/all.proto", "import public 'post/stamp.proto';");
    write(
        "Api/post/stamp.proto",
        "package post; import public 'post/all.proto'; import 'price.proto'; \
         message Stamp { Price price = 1; }",
    );
    write("Lib/price.proto", "message Price { int32 cents = 1; }");
    check(
        &references(&checkout, "Price.Cents"),
        expect![[r#"
        Price.Cents  Lib/price.proto:1:42
        1 reference in 1 file, complete
        Code.cs
          1:50 read  Use.Get  class Use { int Get(Letter it) => it.Stamp.Price.Cents; }"#]],
    );
    check(&diagnostics(&checkout), expect!["0 errors"]);
}
