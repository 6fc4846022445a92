//! What a review and the overview say of the application.

use expect_test::expect;
use serde_json::json;

use super::web;
use crate::harness::{Checkout, project, reference, solution};
use crate::review::committed;
use crate::snapshot::check;

const SHOP: &str = r#"using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.Mvc;
var builder = WebApplication.CreateBuilder();
builder.Services.AddScoped<IStore, Store>();
builder.Services.AddScoped<Cart>();
builder.Services.AddSingleton<IMailer, Mailer>();
var app = builder.Build();
var admin = app.MapGroup("/admin").RequireAuthorization("admin");
admin.MapGet("/users", () => 1);
app.MapGet("/cart", (Cart cart) => cart.Total());
app.MapGet("/tight", () => 2).RequireAuthorization();
app.MapControllers();
interface IStore; class Store : IStore; public interface IMailer; class Mailer : IMailer;
class Cart(IStore store) {
    public int Total() => Tax();
    int Tax() => Rate();
    int Rate() => 2;
}
[Authorize] public class MailController(IMailer mailer) : ControllerBase {
    [HttpPost("mail")] public void Send() { }
}"#;

fn reviewed(edits: &[(&str, &str)]) -> String {
    let checkout = committed(web(SHOP, &[]));
    let edited = edits.iter().fold(SHOP.to_owned(), |text, (old, new)| text.replace(old, new));
    checkout.write("Code.cs", edited);
    checkout.call("review_changes", json!({}))
}

#[test]
fn a_review_leads_with_authorization_routes_and_registrations() {
    let edits = [
        (r#".RequireAuthorization("admin")"#, ""),
        (".RequireAuthorization()", r#".RequireAuthorization("stricter")"#),
        ("[Authorize]", "[AllowAnonymous]"),
        (r#""/cart""#, r#""/basket""#),
        ("AddScoped<Cart>", "AddSingleton<Cart>"),
        ("builder.Services.AddSingleton<IMailer, Mailer>();", ""),
    ];
    check(
        &reviewed(&edits),
        expect![[r#"
        working tree against HEAD (4087a2713d)
        0 new errors, 0 mended, 0 remain, 2 losses of authorization, 1 route changed, 4 changes to injection, 1 symbol now unused, 2 changes in 1 file
        no test reaches the changes
        authorization weakened
          Code.cs
            9 GET /admin/users  was authorize(admin), now open
            20 POST /mail  MailController.Send  was authorize, now anonymous
        routes
          Code.cs
            10 changed GET /basket  was GET /cart
        registrations
          Code.cs
            5 changed Cart  was scoped, now singleton
            5 captures a scoped service Cart -> IStore
            removed IMailer  was singleton Mailer
            19 unregistered IMailer  needed by MailController in App
        now unused in this solution
          Code.cs
            13 Mailer
        changes
          Code.cs
            3 body Program
            19 signature MailController"#]],
    );
}

#[test]
fn a_review_names_the_code_that_lost_its_last_use() {
    check(
        &reviewed(&[("Total() => Tax()", "Total() => 1")]),
        expect![[r#"
        working tree against HEAD (4087a2713d)
        0 new errors, 0 mended, 0 remain, 2 symbols now unused, 1 change in 1 file
        no test reaches the changes
        now unused in this solution
          Code.cs
            16 Cart.Tax
            17 Cart.Rate  only dead code uses it
        changes
          Code.cs
            15 body Cart.Total()"#]],
    );
}

#[test]
fn the_overview_has_applications_layers_and_tests_and_a_review_sees_a_new_reference() {
    let checkout = Checkout::empty();
    checkout.write("All.slnx", solution(&["Core", "Data", "Tests", "Web"]));
    checkout.write("Core/Core.csproj", project(""));
    checkout.write("Data/Data.csproj", project(&reference("Core")));
    let is_test = "<PropertyGroup><IsTestProject>true</IsTestProject></PropertyGroup>";
    checkout.write("Tests/Tests.csproj", project(&(reference("Web") + is_test)));
    let write_web = |checkout: &Checkout, references: &str| {
        let usings = "<PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup>";
        let text = project(&format!("{usings}{references}")).replace("NET.Sdk", "NET.Sdk.Web");
        checkout.write("Web/Web.csproj", text);
    };
    write_web(&checkout, &reference("Core"));
    checkout.write("Web/Program.cs", SHOP);
    let checkout = committed(checkout);
    write_web(&checkout, &(reference("Core") + &reference("Data")));
    check(
        &checkout.call("project_overview", json!({})),
        expect![[r#"
        <checkout>/All.slnx  Debug, 1 C# file
        4 projects
        net8.0 unless a row says otherwise
        applications
          Web  1 file  -> Core, Data
            4 routes, 1 open: /admin, /cart, /mail, /tight
            3 services
        libraries, layer 1
          Data  0 files  -> Core
        libraries, layer 0
          Core  0 files
        tests
          Tests  0 files  -> Web"#]],
    );
    check(
        &checkout.call("review_changes", json!({})),
        expect![[r#"
        working tree against HEAD (d0d27b2f6e)
        0 new errors, 0 mended, 0 remain, 1 new project reference
        no C# changed
        1 other file differs: Web/Web.csproj
        new project references
          Web -> Data"#]],
    );
}

#[test]
fn what_startup_code_no_longer_reaches_is_removed() {
    let code = |calls: &str| {
        format!(
            r#"var builder = WebApplication.CreateBuilder();
var app = builder.Build();
{calls}
class Cart;
public class HomeController {{ [Microsoft.AspNetCore.Mvc.HttpGet("home")] public int Show() => 1; }}
static class Setup {{
    public static void AddCart(this IServiceCollection it) => it.AddScoped<Cart>();
    public static void MapCart(this IEndpointRouteBuilder it) => it.MapGet("/cart", () => 1);
}}"#
        )
    };
    let calls =
        "builder.Services.AddCart(); app.UseAuthorization(); app.MapCart(); app.MapControllers();";
    let checkout = committed(web(&code(calls), &[]));
    checkout.write("Code.cs", code(""));
    check(
        &checkout.call("review_changes", json!({})),
        expect![[r#"
            working tree against HEAD (f4b3f34404)
            0 new errors, 0 mended, 0 remain, 3 routes changed, 1 change to injection, 2 symbols now unused, 1 change in 1 file
            no test reaches the changes
            routes
              Code.cs
                removed UseAuthorization
                removed GET /home  HomeController.Show
                removed GET /cart
            registrations
              Code.cs
                removed Cart  was scoped
            now unused in this solution
              Code.cs
                4 Cart  only dead code uses it
                6 Setup
            changes
              Code.cs
                1 body Program"#]],
    );
}

#[test]
fn a_review_names_wire_names_and_configuration_keys_that_changed() {
    let code = r#"using System.Text.Json.Serialization;
var app = WebApplication.Create();
app.MapGet("/address", Api.Find);
_ = app.Configuration["Mail:Host"] + app.Configuration["Mail:Port"];
static class Api { public static Address Find(string town) => new(); }
class Address {
    public string City { get; set; }
    public string Zip { get; set; }
}"#;
    let checkout = web(code, &[]);
    checkout.write("appsettings.json", r#"{"Mail": {"Host": "a", "Port": 1}}"#);
    let checkout = committed(checkout);
    let edited = (code.replace("City", "Town").replace("town", "place"))
        .replace("public string Zip", r#"[JsonPropertyName("Zip")] public string Code"#)
        .replace("Mail:Host", "Mail:Server");
    checkout.write("Code.cs", edited);
    checkout.write("appsettings.json", r#"{"Mail": {"Host": "a"}}"#);
    check(
        &checkout.call("review_changes", json!({})),
        expect![[r#"
        working tree against HEAD (3b4479697c)
        0 new errors, 0 mended, 0 remain, 2 wire names changed, 3 configuration keys changed, 6 changes in 1 file
        no test reaches the changes
        1 other file differs: appsettings.json
        wire names
          Code.cs
            5 changed query key place  of Api.Find  was town
            7 changed JSON key Town  of Address  was City
        configuration keys
          no longer read Mail:Host  still set at appsettings.json:1
          no longer set Mail:Port  read at Code.cs:4
          now read Mail:Server  at Code.cs:4, and the repository does not set it
        changes
          Code.cs
            2 body Program
            5 signature Api.Find(string)  was: public static Address Find(string town)
            removed Address.City
            7 added Address.Town
            removed Address.Zip
            8 added Address.Code"#]],
    );
}

#[test]
fn middleware_that_changes_places_is_named() {
    let code =
        |calls: &str| format!("var app = WebApplication.Create();\napp.UseRouting();\n{calls}");
    let checkout = committed(web(&code("app.UseAuthentication();\napp.UseAuthorization();"), &[]));
    checkout.write("Code.cs", code("app.UseAuthorization();\napp.UseAuthentication();"));
    let answer = checkout.call("review_changes", json!({}));
    check(
        answer.split_once('\n').unwrap().1,
        expect![[r#"
        0 new errors, 0 mended, 0 remain, 1 route changed, 1 change in 1 file
        no test reaches the changes
        routes
          Code.cs
            3 moved UseAuthorization  was middleware after UseAuthentication, now before it
        changes
          Code.cs
            1 body Program"#]],
    );
}
