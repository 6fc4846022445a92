//! Text that spells a symbol's name and may mean something else. A rename must not edit it.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, project, reference, solution};
use crate::outside_names::{WEB, checkout_of, previews};
use crate::snapshot::check;

const MAIL: &str = r#"using Microsoft.Extensions.Configuration;
class Mail { public string Host { get; set; } static Mail Of(IConfiguration all) => all.GetSection("Mail").Get<Mail>(); }"#;
const SETTINGS: &str = r#"{"Mail": {"Host": "a", "Port": 1}}"#;

fn rename_despite_risks(checkout: &Checkout, symbol: &str, name: &str) {
    let arguments =
        json!({"symbol": symbol, "newName": name, "applyEdits": true, "acceptRisks": true});
    checkout.call("rename_symbol", arguments);
}

#[test]
fn a_full_name_in_settings_is_edited_only_where_it_is_code() {
    let settings = r#"{"Store": "Shop.BigCart, App", "Old": "Shop.BigCart, Legacy",
"StoreType": "Shop.BigCart", "Cart": "Shop.BigCart", "Queue": "Shop.BigCart",
"Db": "Server=a;Database=Shop.BigCart;", "Queues": {"Shop.BigCart": 1},
"LogLevel": {"Default": "Error", "Shop.BigCart": "Debug"}}"#;
    let files = [
        ("Code.cs", "namespace Shop; class BigCart;"),
        ("appsettings.json", settings),
        ("saved.json", r#"{"$type": "Shop.BigCart, App"}"#),
        ("packages.lock.json", r#"{"Shop.BigCart": {}}"#),
        (
            "Pins.props",
            r#"<Project><ItemGroup><PackageVersion Include="Shop.BigCart" /></ItemGroup></Project>"#,
        ),
        ("template.yaml", "Handler: App::Shop.BigCart"),
    ];
    let checkout = checkout_of(WEB, &files);
    check(
        &previews(&checkout, "BigCart>Basket"),
        expect![[r#"
        > BigCart>Basket
        0 conflicts, 1 risk, 5 edits, incomplete
          a settings or project file spells its name: appsettings.json:1, appsettings.json:2, appsettings.json:3, saved.json:1
    "#]],
    );
    rename_despite_risks(&checkout, "BigCart", "Basket");
    check(
        &files.map(|(path, _)| checkout.read(path)).join("\n"),
        expect![[r#"
        namespace Shop; class Basket;
        {"Store": "Shop.Basket, App", "Old": "Shop.BigCart, Legacy",
        "StoreType": "Shop.Basket", "Cart": "Shop.BigCart", "Queue": "Shop.BigCart",
        "Db": "Server=a;Database=Shop.BigCart;", "Queues": {"Shop.BigCart": 1},
        "LogLevel": {"Default": "Error", "Shop.Basket": "Debug"}}
        {"$type": "Shop.BigCart, App"}
        {"Shop.BigCart": {}}
        <Project><ItemGroup><PackageVersion Include="Shop.BigCart" /></ItemGroup></Project>
        Handler: App::Shop.Basket"#]],
    );
}

#[test]
fn a_string_is_edited_only_where_it_names_the_member() {
    let code = r#"using System.ComponentModel.DataAnnotations; using System.Diagnostics;
namespace Shop;
[DebuggerDisplay("{Size} {Label(\"Size\")}")] class Box {
  public int Size { get; set; } public Lid Lid { get; set; }
  [Compare("Size", ErrorMessage = "Size")] public int Again { get; set; }
  string Label(string text) => text;
  object[] Find() => [typeof(Box).GetProperty("Size"), typeof(Crate).GetProperty("Size"),
    typeof(Box).GetProperty("Lid").PropertyType.GetProperty("Size"),
    typeof(Box).InvokeMember("Label", default, null, this, ["Size"]),
    Type.GetType("Shop.Lid, App"), Type.GetType("Shop.Lid, Legacy")]; }
class Crate : Box { public new int Size { get; set; } }
class Lid { public int Size { get; set; } }"#;
    let checkout = checkout_of(WEB, &[("Code.cs", code)]);
    rename_despite_risks(&checkout, "Box.Size", "Volume");
    rename_despite_risks(&checkout, "T:Shop.Lid", "Cover");
    check(
        &checkout.read("Code.cs"),
        expect![[r#"
        using System.ComponentModel.DataAnnotations; using System.Diagnostics;
        namespace Shop;
        [DebuggerDisplay("{Volume} {Label(\"Size\")}")] class Box {
          public int Volume { get; set; } public Cover Lid { get; set; }
          [Compare("Volume", ErrorMessage = "Size")] public int Again { get; set; }
          string Label(string text) => text;
          object[] Find() => [typeof(Box).GetProperty("Volume"), typeof(Crate).GetProperty("Size"),
            typeof(Box).GetProperty("Lid").PropertyType.GetProperty("Size"),
            typeof(Box).InvokeMember("Label", default, null, this, ["Size"]),
            Type.GetType("Shop.Cover, App"), Type.GetType("Shop.Lid, Legacy")]; }
        class Crate : Box { public new int Size { get; set; } }
        class Cover { public int Size { get; set; } }"#]],
    );
}

#[test]
fn a_key_that_may_be_another_is_a_risk() {
    let with = |more: (&str, &str), rename| {
        let files = [("Code.cs", MAIL), ("appsettings.json", SETTINGS), more];
        previews(&checkout_of(WEB, &files), rename)
    };
    let answers = [
        with(("compose.yml", "- Mail__Host=b"), "Mail.Host>Server Mail.Host>Port"),
        with(("compose.yml", "- Mail__Host=${Mail__Host}"), "Mail.Host>Server"),
        with(
            ("Db.cs", r#"class Db(IConfigurationSection own) { string At => own["Host"]; }"#),
            "Mail.Host>Server",
        ),
        with(("Code.cs", &MAIL.replace("\"Mail\"", "\"Kestrel\"")), "Mail.Host>Server"),
    ];
    check(
        &answers.concat(),
        expect![[r#"
        > Mail.Host>Server
        0 conflicts, 1 left behind, 3 edits, incomplete
        > Mail.Host>Port
        0 conflicts, 1 risk, 1 left behind, 3 edits, incomplete
          Mail.Host: under the new name, a setting that exists already knows it by the key `Mail:Port`
        > Mail.Host>Server
        0 conflicts, 1 risk, 1 edit, incomplete
          Mail.Host: configuration reads or fills it by the key `Mail:Host`: appsettings.json:1, compose.yml:1; keep it with [ConfigurationKeyName("Host")]
        > Mail.Host>Server
        0 conflicts, 1 risk, 1 edit, incomplete
          Mail.Host: configuration reads or fills it by the key `Mail:Host`: Db.cs:1, appsettings.json:1; keep it with [ConfigurationKeyName("Host")]
        > Mail.Host>Server
        0 conflicts, 1 risk, 1 edit, incomplete
          Mail.Host: configuration reads or fills it by the key `Kestrel:Host`; keep it with [ConfigurationKeyName("Host")]
    "#]],
    );
}

#[test]
fn the_keys_of_other_applications_stay() {
    let checkout = Checkout::empty();
    let reader = r#"class Reader(Microsoft.Extensions.Configuration.IConfiguration all) { string At => all["Mail:Host"]; }"#;
    checkout.write("All.slnx", solution(&["One"]));
    for (name, code) in [("One", MAIL), ("Two", reader)] {
        checkout.write(&format!("{name}/{name}.csproj"), WEB);
        checkout.write(&format!("{name}/Code.cs"), code);
        checkout.write(&format!("{name}/appsettings.json"), SETTINGS);
    }
    let mut answers = previews(&checkout, "Mail.Host>Server");
    // The file may start either application.
    checkout.write("compose.yml", "- Mail__Host=b");
    answers += &previews(&checkout, "Mail.Host>Server");
    // A library under the application reads the key too.
    checkout.remove("compose.yml");
    checkout.write("All.slnx", solution(&["One", "Two"]));
    let one = project(&reference("Two")).replace("Microsoft.NET.Sdk", "Microsoft.NET.Sdk.Web");
    checkout.write("One/One.csproj", one);
    answers += &previews(&checkout, "Mail.Host>Server");
    check(
        &answers,
        expect![[r#"
        > Mail.Host>Server
        0 conflicts, 1 left behind, 2 edits, incomplete
        > Mail.Host>Server
        0 conflicts, 1 risk, 1 edit, incomplete
          Mail.Host: configuration reads or fills it by the key `Mail:Host`: One/appsettings.json:1, compose.yml:1; keep it with [ConfigurationKeyName("Host")]
        > Mail.Host>Server
        0 conflicts, 1 risk, 1 edit, incomplete
          Mail.Host: configuration reads or fills it by the key `Mail:Host`: One/appsettings.json:1, Two/Code.cs:1, Two/appsettings.json:1; keep it with [ConfigurationKeyName("Host")]
    "#]],
    );
}

#[test]
fn a_key_is_followed_into_added_files_and_not_into_a_shared_constant() {
    let with = |code: &str| {
        let files = [
            ("Code.cs", MAIL),
            ("More.cs", code),
            ("appsettings.json", SETTINGS),
            ("mail.Staging.json", SETTINGS),
            ("local.settings.json", r#"{"Values": {"Mail:Host": "a"}}"#),
        ];
        previews(&checkout_of(WEB, &files), "Mail.Host>Server")
    };
    let answers = [
        with(
            r#"class More { void Add(IConfigurationBuilder to, string stage) => to.AddJsonFile($"mail.{stage}.json"); }"#,
        ),
        with(
            r#"class More(IConfiguration all) { const string Key = "Mail:Host"; string At => all[Key]; }"#,
        ),
        with(
            r#"class More(IConfiguration all) { const string Key = "Host"; string At => all[$"Mail:{Key}"] + all[$"Db:{Key}"]; }"#,
        ),
    ];
    check(
        &answers.concat(),
        expect![[r#"
        > Mail.Host>Server
        0 conflicts, 1 left behind, 4 edits, incomplete
        > Mail.Host>Server
        0 conflicts, 1 left behind, 4 edits, incomplete
        > Mail.Host>Server
        0 conflicts, 1 risk, 1 left behind, 1 edit, incomplete
          Mail.Host: configuration reads or fills it by the key `Mail:Host`: appsettings.json:1, local.settings.json:1; keep it with [ConfigurationKeyName("Host")]
    "#]],
    );
}

#[test]
fn a_placeholder_is_not_all_that_a_parameter_goes_by() {
    let code = r#"var app = WebApplication.Create();
app.MapGet("/posts/{id}/{slug}", (
    int id) => id);
app.MapGet("/users/{id}", Users.Show); app.MapGet("/users", Users.Show);
class Users { public static int Show(int id) => id; }"#;
    let renames = "Code.cs:3:id>number Code.cs:3:id>slug Code.cs:5:id>number";
    check(
        &previews(&checkout_of(WEB, &[("Code.cs", code)]), renames),
        expect![[r#"
        > Code.cs:3:id>number
        0 conflicts, 3 edits, complete
        > Code.cs:3:id>slug
        0 conflicts, 1 risk, 3 edits, incomplete
          id: under the new name, its route knows it by the placeholder of another value `slug`
        > Code.cs:5:id>number
        0 conflicts, 1 risk, 2 edits, incomplete
          id: a minimal API reads or fills it by the route value `id`: Code.cs:4; keep it with [FromRoute(Name = "id")]
    "#]],
    );
}
