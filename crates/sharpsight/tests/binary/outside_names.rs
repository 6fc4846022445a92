//! The names that frameworks go by: what a rename makes of them, and dead code and references.

use expect_test::{expect, expect_file};
use serde_json::json;

use crate::harness::{Checkout, project, project_with_packages, reference, solution};
use crate::snapshot::{case, check, check_file};

pub const WEB: &str = r#"<Project Sdk="Microsoft.NET.Sdk.Web"><PropertyGroup>
<TargetFramework>net10.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>"#;

pub fn checkout_of(project: &str, files: &[(&str, &str)]) -> Checkout {
    let checkout = Checkout::empty();
    checkout.write("App.csproj", project);
    for (path, text) in files {
        checkout.write(path, text);
    }
    checkout
}

/// For each `symbol>name`, the risks of that rename, and the edits that it makes outside of code.
pub fn previews(checkout: &Checkout, renames: &str) -> String {
    let mut server = checkout.serve(&[]);
    let mut answers = String::new();
    for rename in renames.split_whitespace() {
        let (symbol, name) = rename.rsplit_once('>').unwrap();
        let arguments = json!({"symbol": symbol, "newName": name});
        let answer = server.call("preview_rename", arguments);
        let mut lines = answer.lines().skip(2);
        let counts = lines.next().unwrap();
        let risks = lines
            .skip_while(|line| *line != "risks")
            .skip(1)
            .take_while(|line| line.starts_with(' '));
        answers += &case(rename, &[counts].into_iter().chain(risks).collect::<Vec<_>>().join("\n"));
    }
    answers
}

fn rename(checkout: &Checkout, symbol: &str, name: &str) -> String {
    checkout.call("rename_symbol", json!({"symbol": symbol, "newName": name, "applyEdits": true}))
}

#[test]
fn requests_go_by_the_names_of_controllers_parameters_and_models() {
    let program = r#"var app = WebApplication.Create(args);
app.MapGet("/find", (string term, HttpContext context, IClock clock) => new Hit(term));
app.MapGroup("/shops/{shop}").MapPost("/", (int shop, Order order) => Results.Ok(new Receipt()));
app.UseMiddleware<Stamp>();
record Hit(string Text);
class Receipt { public int Number { get; set; } }
interface IClock { }
public class Stamp { public Task InvokeAsync(HttpContext context) => null; public void Spare() { } }"#;
    let code = r#"using Microsoft.AspNetCore.Mvc; using Microsoft.AspNetCore.SignalR;
public class Order { public Line[] Lines { get; set; } public Size Size { get; set; } }
public class Line { public int Count { get; set; }
  [System.Text.Json.Serialization.JsonPropertyName("sku")] public string Code { get; set; }
  [System.Text.Json.Serialization.JsonIgnore] public int Cache { get; set; } }
public enum Size { Small }
public class Form { public string Email { get; set; } }
public class Unsent { public int Count { get; set; } }
[ApiController, Route("api/[controller]")] public class OrdersController : ControllerBase {
  [HttpGet] public int List([FromQuery(Name = "p")] int page, int size, [FromServices] Unsent unsent) => 0;
  [HttpGet("[action]")] public int Total() => 0;
  [HttpGet("{id}")] public int Show(int id) => 0;
  [HttpPost] public IActionResult Add() => CreatedAtAction(nameof(Show), new { id = 1 }); }
[ApiController, Route("api/fixed")] public class FixedController : ControllerBase { [HttpGet] public int One() => 1; }
public class HomeController : Controller {
  public IActionResult Index(Form form) => View();
  public IActionResult Leave() => RedirectToAction("Index"); }
public interface IListener { Task Heard(string text); }
public class ChatHub : Hub<IListener> { public void Say() { } [HubMethodName("Go")] public void Leave() { } }"#;
    let files = [
        ("Program.cs", program),
        ("Code.cs", code),
        ("Views/Home/Index.cshtml", "<p></p>"),
        ("wwwroot/chat.js", "hub.invoke('say');"),
    ];
    let renames = "Program.cs:2:term>text Program.cs:2:term>Term Program.cs:2:context>http \
        Program.cs:2:clock>time Program.cs:3:shop>store Program.cs:3:order>body Hit.Text>Words \
        Receipt.Number>Id Line.Count>Amount Line.Code>Sku Line.Cache>Memo Size.Small>Little \
        Unsent.Count>Amount Form.Email>Address OrdersController>SalesController \
        FixedController>SetController OrdersController.List>All OrdersController.Total>Sum \
        OrdersController.Total>TotalAsync Code.cs:10:page>number Code.cs:10:size>length \
        Code.cs:12:id>number HomeController.Index>Start HomeController>MainController \
        ChatHub.Say>Tell ChatHub.Leave>Quit IListener.Heard>Told Stamp.InvokeAsync>RunAsync \
        Stamp.InvokeAsync>Invoke Stamp.Spare>Idle";
    check_file(
        &previews(&checkout_of(WEB, &files), renames),
        expect_file!["snapshots/outside_names/requests.txt"],
    );
}

#[test]
fn stored_data_is_found_by_type_even_while_its_packages_are_missing() {
    let packages = [
        ("Newtonsoft.Json", "13.0.3"),
        ("Microsoft.EntityFrameworkCore", "10.0.0"),
        ("AutoMapper", "13.0.1"),
    ];
    let code = r#"using System.Collections.Generic; using System.Text.Json;
using AutoMapper; using Microsoft.EntityFrameworkCore; using Newtonsoft.Json;
public class Saved { public List<Part> Parts { get; set; } public int Field; public Mode Mode { get; set; } }
public class Part { public int Weight { get; set; } }
public class Screw : Part { public int Thread { get; set; } }
public enum Mode { Fast }
public class Money { public Money(int cents) => Cents = cents; public int Cents { get; } }
public class Old { public int Field; [JsonProperty("n")] public int Named; public bool ShouldSerializeField() => true; }
public class Row { public int Id { get; set; } public int Sum { get; set; } public int Twice => Id * 2;
  List<Cell> _cells; public IEnumerable<Cell> Cells => _cells; int secret; }
public class Cell { public int Width { get; set; } }
public class Db : DbContext { public DbSet<Row> Rows { get; set; }
  void Map(ModelBuilder model) { model.Entity<Row>().Property("secret"); } }
public class Car { public int Doors { get; set; } } public class CarView { public int Doors { get; set; } }
public class Cars : Profile { public Cars() => CreateMap<Car, CarView>(); }
public class Plain { public int Count { get; set; } }
static class Disk {
  static T Load<T>(string text) => System.Text.Json.JsonSerializer.Deserialize<T>(text);
  static void Save(object value) => JsonConvert.SerializeObject(value);
  static void Use() { Load<Saved>(""); Load<Money>(""); Save(new Old()); } }"#;
    let checkout = checkout_of(&project_with_packages(&packages, ""), &[("Code.cs", code)]);
    let renames = "Part.Weight>Mass Screw.Thread>Pitch Saved.Field>Other Mode.Fast>Quick Code.cs:7:cents>value \
        Old.Field>Other Old.Named>Other Old.ShouldSerializeField>Writes Row.Sum>Total Row.Twice>Double \
        Cell.Width>Size Row._cells>_items Row.secret>hidden Db.Rows>Lines Cell>Box Row>Line Car.Doors>Gates \
        Plain.Count>Size";
    check_file(&previews(&checkout, renames), expect_file!["snapshots/outside_names/stored.txt"]);
}

#[test]
fn engines_interop_and_weavers_go_by_names() {
    let code = r#"using System.Runtime.InteropServices; using UnityEngine;
namespace UnityEngine { public class MonoBehaviour { } class SerializeField : System.Attribute { } }
public class Spinner : MonoBehaviour { [SerializeField] int speed; int turns;
  void Update() { } void Tick() { } void Fire() { } void Helper() { } }
static class Native {
  [DllImport("c")] static extern int getpid();
  [DllImport("c", EntryPoint = "getuid")] static extern int User(); }
class Person { public string Name { get; set; } void OnNameChanged() { } }"#;
    let scene = "MonoBehaviour:\n  speed: 3\n  m_MethodName: Fire\n";
    let project = project_with_packages(&[("PropertyChanged.Fody", "4.1.0")], "");
    let checkout = checkout_of(&project, &[("Spinner.cs", code), ("Main.unity", scene)]);
    let renames = "Spinner.Update>Step Spinner.Tick>LateUpdate Spinner.Fire>Shoot Spinner.Helper>Aid \
        Spinner.speed>pace Spinner.turns>rounds Spinner>Turner Native.getpid>Process Native.User>Owner \
        Person.OnNameChanged>Renamed Person.Name>Title";
    check_file(&previews(&checkout, renames), expect_file!["snapshots/outside_names/engines.txt"]);
}

#[test]
fn a_risk_keeps_a_rename_from_being_written_until_it_is_accepted() {
    let code = "public class City { public int Zip { get; set; } string Text() => System.Text.Json.JsonSerializer.Serialize(this); }";
    let checkout = Checkout::of(code);
    check(
        &rename(&checkout, "City.Zip", "Code"),
        expect![[r#"
        rename_risk: nothing was written: the new name has 1 risk
        Keep the outside names first, or pass acceptRisks and mend the other side:
          City.Zip: System.Text.Json reads or fills it by the JSON key `Zip` (see Code.cs:1); keep it with [JsonPropertyName("Zip")]"#]],
    );
    assert_eq!(checkout.read("Code.cs"), code);
    let accepted =
        json!({"symbol": "City.Zip", "newName": "Code", "applyEdits": true, "acceptRisks": true});
    check(
        &checkout.call("rename_symbol", accepted),
        expect![[r#"
        City.Zip  Code.cs:1:32
        renamed to Code: 1 edit in 1 file written
        0 new errors, 0 mended, 0 remain
        0 conflicts, 1 risk, 1 file, incomplete
        risks
          City.Zip: System.Text.Json reads or fills it by the JSON key `Zip` (see Code.cs:1); keep it with [JsonPropertyName("Zip")]
        edited
          Code.cs 1"#]],
    );
    assert_eq!(checkout.read("Code.cs"), code.replace("Zip", "Code"));
}

#[test]
fn text_that_surely_means_the_symbol_is_renamed_with_it() {
    let code = r#"using System.Diagnostics; using Microsoft.AspNetCore.Mvc;
[assembly: System.Diagnostics.CodeAnalysis.SuppressMessage("a", "b", Target = "~P:Shop.Cart.Total")]
namespace Shop;
[DebuggerDisplay("Total: {Total}")] public class Cart { public int Total => 0;
  object Found => typeof(Cart).GetProperty("Total") ?? typeof(Books).GetProperty("Total"); }
public class Books : ControllerBase { [HttpGet("books/{Id:int}/id")] public int Show(int id) => id; }"#;
    let files = [
        ("Code.cs", code),
        ("appsettings.json", r#"{"Store": "Shop.Cart, App", "File": "Shop.Cart.cs"}"#),
    ];
    let checkout = checkout_of(WEB, &files);
    for (symbol, name) in
        [("Cart.Total", "Sum"), ("Shop.Cart", "Basket"), ("Code.cs:6:id", "number")]
    {
        assert!(rename(&checkout, symbol, name).contains("renamed to"), "{symbol}");
    }
    check(
        &format!("{}\n{}", checkout.read("Code.cs"), checkout.read("appsettings.json")),
        expect![[r#"
            using System.Diagnostics; using Microsoft.AspNetCore.Mvc;
            [assembly: System.Diagnostics.CodeAnalysis.SuppressMessage("a", "b", Target = "~P:Shop.Basket.Sum")]
            namespace Shop;
            [DebuggerDisplay("Total: {Sum}")] public class Basket { public int Sum => 0;
              object Found => typeof(Basket).GetProperty("Sum") ?? typeof(Books).GetProperty("Total"); }
            public class Books : ControllerBase { [HttpGet("books/{number:int}/id")] public int Show(int number) => number; }
            {"Store": "Shop.Basket, App", "File": "Shop.Cart.cs"}"#]],
    );
}

const MAIL: &str = r#"var builder = WebApplication.CreateBuilder(args);
var mail = builder.Configuration.GetSection(Mail.Section);
builder.Services.Configure<Mail>(mail);
Console.WriteLine(mail["Host"] + builder.Configuration[$"{nameof(Mail)}:Retry:Count"] + builder.Configuration[args[0]]);
class Mail { public const string Section = nameof(Mail);
  public string Host { get; set; } public int Port { get; set; } public Retry Retry { get; set; } }
class Retry { public int Count { get; set; } }"#;

fn mail_checkout() -> Checkout {
    let settings = "{ // Mail\n  \"Mail\": { \"Host\": \"secret\", \"Retry\": { \"Count\": 3 } },\n  \"Other\": { \"Host\": \"\" } }";
    checkout_of(
        WEB,
        &[
            ("Program.cs", MAIL),
            ("appsettings.json", settings),
            ("compose.yml", "env:\n  - MAIL__HOST=secret\n"),
        ],
    )
}

#[test]
fn a_configuration_key_has_references_and_none_shows_a_value() {
    let checkout = mail_checkout();
    let references = |key| checkout.call("find_references", json!({"symbol": key}));
    check(
        &references("config:mail:host"),
        expect![[r#"
            configuration key mail:host
            4 references in 3 files, 1 unresolved, incomplete
            Program.cs
              4:23 read Mail:Host  Program
              6:17 bound Mail:Host  Mail.Host
            appsettings.json
              2:14 set Mail:Host
            compose.yml
              2:5 set MAIL:HOST
            may be this key, where * is known only at run time
              Program.cs
                4:110 read *  Program"#]],
    );
    check(
        &references("config:Mail:Retry"),
        expect![[r#"
            configuration key Mail:Retry
            4 references in 2 files, 1 unresolved, incomplete
            Program.cs
              4:55 read Mail:Retry:Count  Program
              6:79 bound Mail:Retry  Mail.Retry
              7:26 bound Mail:Retry:Count  Retry.Count
            appsettings.json
              2:43 set Mail:Retry:Count
            may be this key, where * is known only at run time
              Program.cs
                4:110 read *  Program"#]],
    );
    check(
        &references("config:Mail:"),
        expect![[r#"
        invalid_symbol: `config:Mail:` names no key: write it as config:Section:Key
        Write Cart.Add, Cart.Add(int), M:Shop.Cart.Add(System.Int32) or src/Cart.cs:42."#]],
    );
}

#[test]
fn a_key_that_the_repository_sets_is_renamed_on_both_sides() {
    let checkout = mail_checkout();
    check(
        &rename(&checkout, "Mail.Port", "Number"),
        expect![[r#"
        rename_risk: nothing was written: the new name has 1 risk
        Keep the outside names first, or pass acceptRisks and mend the other side:
          Mail.Port: configuration reads or fills it by the key `Mail:Port`; keep it with [ConfigurationKeyName("Port")]"#]],
    );
    check(
        &rename(&checkout, "Mail.Host", "Server"),
        expect![[r#"
        Mail.Host  Program.cs:6:17
        renamed to Server: 4 edits in 3 files written
        0 new errors, 0 mended, 0 remain
        0 conflicts, 1 left behind, 3 files, incomplete
        left behind: edited keys, which a deployment may set too
          appsettings.json
            2 Host
        edited
          Program.cs 2
          appsettings.json 1
          compose.yml 1"#]],
    );
    rename(&checkout, "T:Mail", "Post");
    let files = ["Program.cs", "appsettings.json", "compose.yml"].map(|file| checkout.read(file));
    check(
        &files.join("\n"),
        expect![[r#"
        var builder = WebApplication.CreateBuilder(args);
        var mail = builder.Configuration.GetSection(Post.Section);
        builder.Services.Configure<Post>(mail);
        Console.WriteLine(mail["Server"] + builder.Configuration[$"{nameof(Post)}:Retry:Count"] + builder.Configuration[args[0]]);
        class Post { public const string Section = nameof(Post);
          public string Server { get; set; } public int Port { get; set; } public Retry Retry { get; set; } }
        class Retry { public int Count { get; set; } }
        { // Mail
          "Post": { "Server": "secret", "Retry": { "Count": 3 } },
          "Other": { "Host": "" } }
        env:
          - POST__SERVER=secret
    "#]],
    );
}

#[test]
fn a_rename_follows_uses_into_other_solutions_and_configurations() {
    let checkout = Checkout::empty();
    let release_only = r#"<ItemGroup Condition="'$(Configuration)' != 'Release'"><Compile Remove="Late.cs" /></ItemGroup>"#;
    let prices = "public class Prices { public static int Net() => 1;\n#if !DEBUG\nint N => Net();\n#endif\n}";
    let files = [
        ("App.slnx", solution(&["Lib"])),
        ("Lib/Lib.csproj", project(release_only)),
        ("Lib/Prices.cs", prices.to_owned()),
        ("Lib/Late.cs", "class Late { int N => Prices.Net(); }".to_owned()),
        ("Tool/Tool.csproj", project(&reference("Lib"))),
        ("Tool/Report.cs", "class Report : Prices { int N => Net() + new Own().Net; int Taken; }\nclass Own { public int Net; }".to_owned()),
        ("Stranger/Stranger.csproj", project("")),
        ("Stranger/Prices.cs", "class Prices { int Net; }".to_owned()),
    ];
    for (path, text) in &files {
        checkout.write(path, text);
    }
    check(
        &checkout.call("find_references", json!({"symbol": "Prices.Net"})),
        expect![[r#"
        Prices.Net()  Lib/Prices.cs:1:41
        0 references, 1 unresolved, incomplete
        another solution or configuration may use it: Lib/Late.cs:1, Tool/Report.cs:1
        unresolved, inactive #if: read the site, or pick a configuration with reload_workspace
          Lib/Prices.cs
            3:10  Prices  int N => Net();"#]],
    );
    check(
        &rename(&checkout, "Prices.Net", "N"),
        expect![[r#"
        rename_conflict: nothing was written: the name has 1 conflict
        Choose another name, or mend these first:
          Lib/Prices.cs:3:5 CS0102 Prices already has a member N"#]],
    );
    check(
        &rename(&checkout, "Prices.Net", "Before"),
        expect![[r#"
        Prices.Net()  Lib/Prices.cs:1:41
        renamed to Before: 4 edits in 3 files written
        0 new errors, 0 mended, 0 remain
        0 conflicts, 3 files, complete
        edited
          Lib/Prices.cs 2
          Lib/Late.cs 1
          Tool/Report.cs 1"#]],
    );
    check(
        &checkout.read("Tool/Report.cs"),
        expect![[r#"
        class Report : Prices { int N => Before() + new Own().Net; int Taken; }
        class Own { public int Net; }"#]],
    );
}

#[test]
fn an_alias_is_renamed_apart_from_its_target() {
    let checkout = Checkout::of(
        "using Pen = Desk.Pen;\nclass Use { Pen held = new Pen(); Desk.Pen other; Ids all = new Ids(); }",
    );
    checkout.write("Desk.cs", "global using Ids = System.Collections.Generic.List<int>;\nnamespace Desk { class Pen { Pen next; } }");
    check(
        &checkout.call("find_references", json!({"symbol": "Ids"})),
        expect![[r#"
        Ids  Desk.cs:1:14
        2 references in 1 file, complete
        Code.cs
          2:51 type  Use  class Use { Pen held = new Pen(); Desk.Pen other; Ids all = new Ids(); }
          2:65 new  Use.all  class Use { Pen held = new Pen(); Desk.Pen other; Ids all = new Ids(); }"#]],
    );
    for (symbol, name) in
        [("Desk.Pen", "Quill"), ("Code.cs:2:Ids", "Keys"), ("Code.cs:1:7", "Tool")]
    {
        assert!(rename(&checkout, symbol, name).contains("renamed to"), "{symbol}");
    }
    check(
        &format!("{}\n{}", checkout.read("Code.cs"), checkout.read("Desk.cs")),
        expect![[r#"
        using Tool = Desk.Quill;
        class Use { Tool held = new Tool(); Desk.Quill other; Keys all = new Keys(); }
        global using Keys = System.Collections.Generic.List<int>;
        namespace Desk { class Quill { Quill next; } }"#]],
    );
}

#[test]
fn a_record_that_reuses_a_property_is_renamed_with_it() {
    let code = "record Pet(string Name);\nrecord Dog(string Name) : Pet(Name) { object Twin => new Dog(Name: Name); }";
    for symbol in ["Pet.Name", "Code.cs:2:19"] {
        let checkout = Checkout::of(code);
        rename(&checkout, symbol, "Title");
        assert_eq!(checkout.read("Code.cs"), code.replace("Name", "Title"), "{symbol}");
    }
}

#[test]
fn what_a_library_or_an_unbound_file_may_use_is_not_dead_with_high_confidence() {
    let code = r#"using System; using System.Reflection; using Runner;
namespace Shop;
public class Root { static readonly System.Threading.Timer timer = new(_ => { });
  static readonly string[] inert = "a,b".Split(',');
  public void Run() { App.Execute<Tool>(); new System.Collections.Generic.List<Plain>(); new Lister().List(); }
  internal static void InRelease() { } }
class Tool { void OnStart() { } }
class Plain { void Spare() { } }
class Lister { public object List() => GetType().GetMethods(BindingFlags.NonPublic); void Listed() { } }
class Exporter { }"#;
    let release_only = r#"<ItemGroup><Compile Remove="Late.cs" /></ItemGroup>"#;
    let files = [
        ("Code.cs", code),
        ("Late.cs", "class Late { void M() => Shop.Root.InRelease(); }"),
        ("appsettings.json", r#"{"Exporter": "Shop.Exporter"}"#),
    ];
    let checkout =
        checkout_of(&project_with_packages(&[("Runner", "1.0.0")], release_only), &files);
    check(
        &checkout.call("find_dead_code_candidates", json!({})),
        expect![[r#"
        6 candidates in 1 file, complete
        public code counts as used; in an application, set includePublicTypes
        high confidence
          Code.cs
            4:28 field Root.inert
            8:20 method Plain.Spare()
        medium confidence
          Code.cs
            3:60 field Root.timer  its initializer runs code
            6:24 method Root.InRelease()  source that was not compiled spells its name
            7:19 method Tool.OnStart()  its type is handed to a library, which may look for it by its name
            10:7 class Exporter  a settings or project file spells its name"#]],
    );
}

#[test]
fn names_leave_through_anonymous_objects_subclasses_and_settings() {
    let code = r#"using System.Text.Json;
class Api { public int Count { get; set; }
  IResult Sum(int total, int spare) { var kept = new { spare }; return Results.Ok(new { total, Count }); }
  void Publish(Notice notice) => Send(notice.GetType().Name, JsonSerializer.Serialize(notice));
  void Send(string topic, string body) { }
  Mail Read(IConfiguration all) => all.GetSection("Mail").Get<Mail>(); }
record Notice; record Paid : Notice;
class Consumer<T> { public T Take(string text) => JsonSerializer.Deserialize<T>(text); }
class Orders : Consumer<Order>; class Order { public int Size { get; set; } }
class Mail { public Mode Mode { get; set; } } enum Mode { Fast }"#;
    let renames = "Code.cs:3:total>sum Code.cs:3:spare>rest Api.Count>Size Paid>Settled Order.Size>Count Mode.Fast>Quick";
    check(
        &previews(&checkout_of(WEB, &[("Code.cs", code)]), renames),
        expect![[r#"
        > Code.cs:3:total>sum
        0 conflicts, 1 risk, 1 left behind, 2 edits, incomplete
          a framework gets an anonymous object with a member of its name: Code.cs:3
        > Code.cs:3:spare>rest
        0 conflicts, 1 left behind, 2 edits, incomplete
        > Api.Count>Size
        0 conflicts, 1 risk, 1 left behind, 2 edits, incomplete
          a framework gets an anonymous object with a member of its name: Code.cs:3
        > Paid>Settled
        0 conflicts, 1 risk, 1 edit, incomplete
          Paid: a message bus knows it by the message type `Paid`
        > Order.Size>Count
        0 conflicts, 1 risk, 1 edit, incomplete
          Order.Size: System.Text.Json reads or fills it by the JSON key `Size` (see Code.cs:8); keep it with [JsonPropertyName("Size")]
        > Mode.Fast>Quick
        0 conflicts, 1 risk, 1 edit, incomplete
          Mode.Fast: configuration reads or fills it by the enum value `Fast` (see Code.cs:10)
    "#]],
    );
}

#[test]
fn containers_contracts_jobs_and_scans_go_by_names() {
    let packages =
        ["Autofac", "Hangfire.Core", "Refit", "Microsoft.AspNetCore.Identity.EntityFrameworkCore"]
            .map(|name| (name, "1.0.0"));
    let code = r#"using System; using Autofac; using Hangfire; using Refit;
class Client(string url);
interface IUsers { [Get("/users/{name}")] Profile Find(string name); }
class Profile { public int Age { get; set; } }
[System.ServiceModel.ServiceContract] interface IGreeter { void Greet(); }
class Mailer { public void Flush() { } public void Spare() { } }
class Db : IdentityDbContext<User>; class User { public string Nick { get; set; } }
class OrderRepository; namespace Verbs { class AddCommand; }
class Setup { void Run(ContainerBuilder builder, string verb) {
  builder.RegisterType<Client>().WithParameter("url", "a");
  builder.RegisterAssemblyTypes(typeof(Setup).Assembly).Where(type => type.Name.EndsWith("Repository"));
  Type.GetType($"Verbs.{verb}Command");
  BackgroundJob.Enqueue<Mailer>(mailer => mailer.Flush()); } }"#;
    let checkout = checkout_of(&project_with_packages(&packages, ""), &[("Code.cs", code)]);
    let renames = "Code.cs:2:url>address Code.cs:3:63>login Profile.Age>Years IGreeter.Greet>Hail \
        Mailer.Flush>Drain Mailer.Spare>Idle User.Nick>Alias OrderRepository>OrderStore \
        OrderRepository>SaleRepository AddCommand>PutCommand";
    check(
        &previews(&checkout, renames),
        expect![[r#"
        > Code.cs:2:url>address
        0 conflicts, 1 risk, 1 edit, incomplete
          WithParameter takes its name from a string: Code.cs:10
        > Code.cs:3:63>login
        0 conflicts, 1 risk, 1 left behind, 1 edit, incomplete
          name: Refit knows it by the route value or query key `name`; keep it with [AliasAs("name")]
        > Profile.Age>Years
        0 conflicts, 1 risk, 1 edit, incomplete
          Profile.Age: Refit reads or fills it by the JSON key `Age` (see Code.cs:3); keep it with [JsonPropertyName("Age")]
        > IGreeter.Greet>Hail
        0 conflicts, 1 risk, 1 edit, incomplete
          IGreeter.Greet: a client of the service contract knows it by the operation `Greet`; keep it with [OperationContract(Name = "Greet")]
        > Mailer.Flush>Drain
        0 conflicts, 1 risk, 1 left behind, 1 edit, incomplete
          Mailer.Flush: Hangfire knows it by the name in stored jobs `Flush`
        > Mailer.Spare>Idle
        0 conflicts, 1 edit, complete
        > User.Nick>Alias
        0 conflicts, 1 risk, 1 edit, incomplete
          User.Nick: Entity Framework reads or fills it by the column `Nick` (see Code.cs:7); keep it with [Column("Nick")]
        > OrderRepository>OrderStore
        0 conflicts, 1 risk, 1 edit, incomplete
          OrderRepository: reflection finds it by the ending `Repository` (see Code.cs:11)
        > OrderRepository>SaleRepository
        0 conflicts, 1 edit, complete
        > AddCommand>PutCommand
        0 conflicts, 1 risk, 1 edit, incomplete
          AddCommand: reflection finds it by the computed name `AddCommand` (see Code.cs:12)
    "#]],
    );
}

#[test]
fn what_is_found_by_a_computed_name_or_a_manifest_is_not_dead() {
    let code = r#"using System; using System.Diagnostics.Tracing;
public class Root { public object Run(string verb) => (new Events(), Type.GetType("Verbs." + verb + "Command")); }
class Events : EventSource { public class Keywords { public const EventKeywords Disk = (EventKeywords)1; } }
namespace Verbs { class AddCommand; class Spare; }"#;
    check(
        &Checkout::of(code).call("find_dead_code_candidates", json!({})),
        expect![[r#"
        1 candidate in 1 file, complete
        public code counts as used; in an application, set includePublicTypes
        high confidence
          Code.cs
            4:43 class Spare"#]],
    );
}

#[test]
fn json_takes_what_its_options_and_attributes_let_in() {
    let code = r#"using System.Text.Json; using System.Text.Json.Serialization;
class Page { [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)] public string Next { get; set; }
  [JsonIgnore(Condition = JsonIgnoreCondition.Always)] public int Cache { get; set; }
  [JsonInclude] Margin margin; public int Number; public IShape Shape { get; set; }
  string Write() => JsonSerializer.Serialize(this, new JsonSerializerOptions { IncludeFields = true }); }
class Margin { public int Left { get; set; } }
interface IShape; class Circle : IShape { public int Radius { get; set; } }"#;
    let renames =
        "Page.Next>After Page.Cache>Memo Page.Number>Id Margin.Left>Start Circle.Radius>Size";
    check(
        &previews(&checkout_of(WEB, &[("Code.cs", code)]), renames),
        expect![[r#"
        > Page.Next>After
        0 conflicts, 1 risk, 1 edit, incomplete
          Page.Next: System.Text.Json reads or fills it by the JSON key `Next` (see Code.cs:5); keep it with [JsonPropertyName("Next")]
        > Page.Cache>Memo
        0 conflicts, 1 edit, complete
        > Page.Number>Id
        0 conflicts, 1 risk, 1 edit, incomplete
          Page.Number: System.Text.Json reads or fills it by the JSON key `Number` (see Code.cs:5); keep it with [JsonPropertyName("Number")]
        > Margin.Left>Start
        0 conflicts, 1 risk, 1 edit, incomplete
          Margin.Left: System.Text.Json reads or fills it by the JSON key `Left` (see Code.cs:5); keep it with [JsonPropertyName("Left")]
        > Circle.Radius>Size
        0 conflicts, 1 risk, 1 edit, incomplete
          Circle.Radius: System.Text.Json reads or fills it by the JSON key `Radius` (see Code.cs:5); keep it with [JsonPropertyName("Radius")]
    "#]],
    );
}
