//! The relation "may run", as test selection, paths and impact follow it. Packages are missing.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, project_with_packages, reference, solution};
use crate::snapshot::check;

const USINGS: &str = "global using System; global using System.Linq;
    global using System.Threading.Tasks; global using System.Collections.Generic;";
const EXECUTABLE: &str =
    "<Project><PropertyGroup><OutputType>Exe</OutputType></PropertyGroup></Project>";
const MARKS: &str = "public static class Mark {
    public static int A() => 1; public static int B() => 2; public static int C() => 3;
    public static int D() => 4; public static int E() => 5; public static int F() => 6; }";

/// An application and its tests. `Mark.A` to `Mark.F` are there for the application to call.
fn checkout(packages: &[&str], application: &str, tests: &str) -> Checkout {
    let checkout = Checkout::empty();
    let packages: Vec<_> = packages.iter().map(|&name| (name, "3.0.0")).collect();
    let web = r#"<ItemGroup><FrameworkReference Include="Microsoft.AspNetCore.App" /></ItemGroup>"#;
    let for_tests = [&packages[..], &[("xunit", "2.9.3"), ("xunit.runner.visualstudio", "3.0.0")]];
    checkout.write("All.slnx", solution(&["App", "Tests"]));
    let own: Vec<_> = packages.iter().copied().filter(|it| !it.0.contains("Reqnroll")).collect();
    checkout.write("App/App.csproj", project_with_packages(&own, web));
    checkout.write("App/Code.cs", application);
    checkout.write("App/Mark.cs", format!("{USINGS}{MARKS}"));
    let references = reference("App") + web;
    checkout.write("Tests/Tests.csproj", project_with_packages(&for_tests.concat(), &references));
    checkout.write("Tests/Tests.cs", format!("{USINGS} using Xunit; {tests}"));
    checkout
}

/// One line for each symbol: its tests, with `?` for a possible one, and what is not seen.
fn selections(checkout: &Checkout, symbols: &str) -> String {
    let mut lines = Vec::new();
    for symbol in symbols.split(' ') {
        let answer =
            checkout.call_json("get_test_targets", json!({"symbol": symbol, "helperDepth": 8}));
        let mut line = format!("{symbol}:");
        for test in answer["tests"].as_array().unwrap_or_else(|| panic!("{answer}")) {
            let doubt = if test["possible"] == true { "?" } else { "" };
            line += &format!(" {}{doubt}", test["name"].as_str().unwrap().trim_end_matches("()"));
        }
        if answer["complete"] != true {
            line += &format!(" (incomplete: {})", answer["calledUnseen"]);
        }
        lines.push(line);
    }
    lines.join("\n")
}

#[test]
fn what_comes_with_an_object_runs_where_it_is_made() {
    let application = "public class Base { protected Base(int n = 0) => Mark.A(); }
        public class Derived(string name) : Base;
        public class Table { static Table() => Mark.B(); public static void Touch() { } }
        public class Cache { static int size = Mark.C(); public static int Size => size; public static void Idle() { } }
        public class Report { public int Total => Mark.D(); }
        public struct Key { public override int GetHashCode() => Mark.E(); }
        public class Guarded : Attribute { public Guarded() => Mark.F(); }
        [Guarded] public class Door { public Door(int width) { } }";
    let tests = r#"public class T {
        [Fact] public void Derives() => new Derived("");
        [Fact] public void Touches() => Table.Touch();
        [Fact] public void Sizes() => _ = Cache.Size;
        [Fact] public void Idles() => Cache.Idle();
        [Fact] public void Writes() => System.Text.Json.JsonSerializer.Serialize(new Report());
        [Fact] public void Hashes() => new HashSet<object> { default(Key) };
        [Fact] public void Opens() => new Door(1); }"#;
    let marks = "Mark.A Mark.B Mark.C Mark.D Mark.E Mark.F";
    check(
        &selections(&checkout(&[], application, tests), marks),
        expect![[r#"
            Mark.A: T.Derives
            Mark.B: T.Touches
            Mark.C: T.Sizes
            Mark.D: T.Writes?
            Mark.E: T.Hashes?
            Mark.F: T.Opens?"#]],
    );
}

#[test]
fn a_container_and_reflection_may_run_what_they_are_given() {
    let application = r#"using Microsoft.Extensions.Hosting; using System.Threading;
        public class Prices { public Prices() => Mark.A(); }
        public class Sweeper : BackgroundService { protected override async Task ExecuteAsync(CancellationToken t) => Mark.B(); }
        public class Secret { void Hidden() => Mark.C(); void Other() => Mark.D(); }
        public interface IPlugin; public class Plugin : IPlugin { public Plugin() => Mark.E(); }
        public static class Plugins { public static object Load() => typeof(IPlugin).Assembly.GetTypes(); }
        public static class Start { [System.Runtime.CompilerServices.ModuleInitializer] internal static void Run() => Mark.F(); }"#;
    let tests = r#"using Microsoft.Extensions.DependencyInjection; public class T {
        [Fact] public void Resolves() => new ServiceCollection().AddSingleton<Prices>();
        [Fact] public void Sweeps() => new Sweeper().StartAsync(default);
        [Fact] public void Peeks() => new Secret().GetType().GetMethod("Hidden").Invoke(null, null);
        [Fact] public void Loads() => Plugins.Load(); }"#;
    let marks = "Mark.A Mark.B Mark.C Mark.D Mark.E Mark.F";
    check(
        &selections(&checkout(&[], application, tests), marks),
        expect![[r#"
        Mark.A: T.Resolves?
        Mark.B: T.Sweeps? (incomplete: ["Sweeper.ExecuteAsync"])
        Mark.C: T.Peeks?
        Mark.D:
        Mark.E: T.Loads?
        Mark.F: (incomplete: ["Start.Run"])"#]],
    );
}

#[test]
fn reflection_follows_a_type_down_and_an_attribute_to_its_methods() {
    let application = "public static class Api { public static int Get() => Mark.A(); }
        public class CommandAttribute : Attribute;
        public static class Commands { [Command] public static int Go() => Mark.B(); }
        public static class Shell { public static object Find() => typeof(CommandAttribute); }";
    let tests = "public class T {
        [Fact] public void Surveys() => CallAll(typeof(Api));
        [Fact] public void Finds() => Shell.Find();
        void CallAll(Type type) { foreach (var method in type.GetMethods()) method.Invoke(null, null); }
    #if NEVER
        [Fact] public void Absent() => Mark.A();
    #endif
    }";
    check(
        &selections(&checkout(&[], application, tests), "Mark.A Mark.B"),
        expect![[r#"
        Mark.A: T.Surveys?
        Mark.B: T.Finds?"#]],
    );
}

#[test]
fn what_a_framework_finds_by_name_is_run_by_its_object_or_named_as_unseen() {
    let application = "using Microsoft.AspNetCore.Http;
        public class Program { static void Main() { } }
        public class Handle { ~Handle() => Mark.A(); }
        public class Timing(RequestDelegate next) { public async Task InvokeAsync(HttpContext context) => Mark.B(); }
        public class Startup { public void Configure(Microsoft.AspNetCore.Builder.IApplicationBuilder app) => Mark.C(); }";
    let tests = "using Microsoft.AspNetCore.Builder; public class T(IApplicationBuilder app) {
        [Fact] public void Drops() => new Handle();
        [Fact] public void Times() => app.UseMiddleware<Timing>(); }";
    let checkout = checkout(&[], application, tests);
    checkout.write("App/Directory.Build.props", EXECUTABLE);
    check(
        &selections(&checkout, "Mark.A Mark.B Mark.C"),
        expect![[r#"
        Mark.A: T.Drops?
        Mark.B: T.Times?
        Mark.C: (incomplete: ["Startup.Configure"])"#]],
    );
}

const MEDIATED: &str = "using MediatR; using MediatR.Pipeline; using FluentValidation;
public record Place : IRequest<int>; public record Cancel : IRequest<int>;
public record Once<T>(T Inner) : IRequest<int>; public record Paid : INotification; public record Lost : IRequest<int>;
public class Placing : IRequestHandler<Place, int> { public int Handle(Place it) => Mark.A(); }
public class Cancelling : IRequestHandler<Cancel, int> { public int Handle(Cancel it) => Mark.B(); }
public class Unwrapping<T>(ISender bus) : IRequestHandler<Once<T>, int> { public int Handle(Once<T> it) => bus.Send(it.Inner); }
public class Thanking : INotificationHandler<Paid> { public int Handle(Paid it) => 0; }
public class Timing<T, R> : IPipelineBehavior<T, R> { public int Handle(T it) => Mark.C(); }
public class Noting : IRequestPostProcessor<Cancel, int> { public int Process(Cancel it) => Mark.D(); }
public class Rules : AbstractValidator<Place> { public Rules() => Mark.E(); }
public class Finding : IRequestHandler<Lost, int> { public int Handle(Lost it) => Mark.F(); }
public class Desk(ISender bus) {
    public void Wrap(Cancel it) => bus.Send(new Once<Cancel>(it));
    public void Pass(Place it) => bus.Send(it); }";

#[test]
fn a_message_leads_to_its_handler_and_its_pipeline() {
    let tests = "public class T(MediatR.IMediator bus) {
        [Fact] public void Places() => bus.Send(new Place());
        [Fact] public void Cancels() => new Desk(bus).Wrap(null);
        [Fact] public void Pays() => bus.Publish(new Paid()); }";
    let checkout = checkout(&["MediatR", "FluentValidation"], MEDIATED, tests);
    let symbols = "Mark.A Mark.B Mark.C Mark.D Mark.E Mark.F Thanking.Handle";
    check(
        &selections(&checkout, symbols),
        expect![[r#"
        Mark.A: T.Places?
        Mark.B: T.Cancels?
        Mark.C: T.Places? T.Cancels?
        Mark.D: T.Cancels?
        Mark.E: T.Places?
        Mark.F: (incomplete: ["Finding.Handle"])
        Thanking.Handle: T.Pays?"#]],
    );
    check(
        &checkout.call("get_test_targets", json!({"symbol": "Placing.Handle"})),
        expect![[r#"
        Placing.Handle(Place)  App/Code.cs:4:65
        1 test in 1 file, complete
        run: dotnet test Tests/Tests.csproj --filter 'FullyQualifiedName=T.Places'
        xUnit: [Fact] by name, with using Xunit and a reference to xunit, which is not restored
        Tests/Tests.cs
          3:28 T.Places  possible, direct via Place  3: [Fact] public void Places() => bus.Send(new Place());"#]],
    );
    let path = json!({"from": "Desk.Pass", "to": "Mark.A"});
    check(
        &checkout.call("graph_path_find", path),
        expect![[r#"
        Desk.Pass(Place)  App/Code.cs:14:17
        3 hops, complete
        sends Place  App/Code.cs:14
        handled by Placing.Handle(Place)  App/Code.cs:4
        calls Mark.A()  App/Code.cs:4"#]],
    );
    check(
        &checkout.call("graph_impact_analysis", json!({"symbol": "Mark.B"})),
        expect![[r#"
        Mark.B()  App/Mark.cs:3:51
        3 affected types in 2 files, complete
        distance 1
          Cancelling  calls Mark.B
        distance 2
          Desk  sends Cancel
        distance 3
          T  calls Desk.Wrap  test"#]],
    );
}

#[test]
fn a_solution_may_have_a_bus_of_its_own() {
    let application = "public record Shipped; public record Billed; public class Order;
        public interface IReacts<T> { void Handle(T message); }
        public interface IRepository<T> { void Add(T item); }
        public class Orders : IRepository<Order> { public void Add(Order item) { } }
        public class OnShipped : IReacts<Shipped> { public void Handle(Shipped message) => Mark.A(); }
        public class OnBilled : IReacts<Billed> { void IReacts<Billed>.Handle(Billed message) => Mark.B(); }
        public class Bus { public void Publish<T>(T message) => Find<T>().Handle(message); IReacts<T> Find<T>() => null; }";
    let tests = "public class T {
        [Fact] public void Ships() => new Bus().Publish(new Shipped());
        [Fact] public void Bills() => new Bus().Publish(new Billed()); }";
    let checkout = checkout(&[], application, tests);
    check(
        &checkout.call("find_entrypoints", json!({})),
        expect![[r#"
        0 routes, 2 handlers, complete
        handlers
          App/Code.cs
            5 message  Shipped  OnShipped.Handle
            6 message  Billed  OnBilled.IReacts<Billed>.Handle"#]],
    );
    check(
        &selections(&checkout, "Mark.A Mark.B OnShipped.Handle"),
        expect![[r#"
        Mark.A: T.Ships?
        Mark.B: T.Bills?
        OnShipped.Handle: T.Ships?"#]],
    );
}

#[test]
fn a_request_leads_to_its_route_and_a_host_to_the_others() {
    let application = r#"using Microsoft.AspNetCore.Mvc;
        [Route("orders")] public class OrdersController : ControllerBase {
            public OrdersController() => Mark.E();
            [HttpGet("{id:guid}")] public int Show(Guid id) => Mark.A();
            [HttpDelete("{id:int}")] public int Drop(int id) => Mark.B();
            [HttpPost] public int Add(Draft draft) => Mark.C(); }
        public class Draft { public int Size { set => Mark.D(); } }"#;
    let tests = r#"using Microsoft.AspNetCore.Mvc.Testing;
        public class Site : WebApplicationFactory<Draft> { public Site() { } }
        public class T(Site site) : IClassFixture<Site> {
            [Fact] public void Shows() => site.CreateClient().GetAsync($"/orders/{Guid.Empty}");
            [Fact] public void Drops() => site.CreateClient().DeleteAsync("orders/" + 7); }
        public class Other { [Fact] public void Idles() { } }"#;
    let checkout = checkout(&["Microsoft.AspNetCore.Mvc.Testing"], application, tests);
    check(
        &selections(&checkout, "Mark.A Mark.B Mark.C Mark.D Mark.E Mark.F"),
        expect![[r#"
        Mark.A: T.Shows? (incomplete: ["OrdersController.Show"])
        Mark.B: T.Drops? (incomplete: ["OrdersController.Drop"])
        Mark.C: T.Shows? T.Drops? (incomplete: ["OrdersController.Add"])
        Mark.D: T.Shows? T.Drops? (incomplete: ["OrdersController.Add"])
        Mark.E: T.Shows? T.Drops? (incomplete: ["OrdersController.OrdersController"])
        Mark.F:"#]],
    );
}

#[test]
fn a_fake_and_a_shared_fixture_run_in_the_tests_that_have_them() {
    let application = "public interface IClock { int Now(); }
        public class Timer { public int Read(IClock clock) => clock.Now(); }";
    let tests = r#"class Fake : IClock { public int Now() => Mark.A(); }
        public class Database { public Database() => Mark.B(); }
        [CollectionDefinition("db")] public class Shared : ICollectionFixture<Database>;
        [Collection("db")] public class Stored { [Fact] public void Reads() { } }
        public class T {
            [Fact] public void Fakes() => new Timer().Read(new Fake());
            [Fact] public void Lacks() => new Timer().Read(null); }"#;
    check(
        &selections(&checkout(&[], application, tests), "Mark.A Mark.B"),
        expect![[r#"
            Mark.A: T.Fakes?
            Mark.B: Stored.Reads"#]],
    );
}

#[test]
fn a_scenario_runs_its_steps_and_hooks() {
    let steps = r#"using Reqnroll; public class World { public World() => Mark.E(); }
        [Binding] public class Steps(World world) {
            [Given("I have {int} apple(s)")] public void Have(int n) => Mark.A();
            [When(@"^I eat (\d+)$")] public void Eat(int n) => Mark.B();
            [Then] public void Then_I_am_full() => Mark.C(); }
        [Binding] public class Hooks {
            [BeforeScenario("@slow")] public static void Wait() => Mark.D();
            [Given("nobody says this")] public void Unused() => Mark.F(); }"#;
    let checkout = checkout(&["Reqnroll.xUnit"], "", steps);
    let feature = "Feature: Lunch
        Background:
          Given I have 3 apples
        @slow
        Scenario: Nothing
          Then I am full
        Scenario Outline: Some
          When I eat <count>
          Examples:
            | count |
            | 2     |";
    checkout.write("Tests/Lunch.feature", feature);
    check(
        &selections(&checkout, "Mark.A Mark.B Mark.C Mark.D Mark.E Mark.F"),
        expect![[r#"
        Mark.A: Lunch: Nothing? Lunch: Some?
        Mark.B: Lunch: Some?
        Mark.C: Lunch: Nothing?
        Mark.D: Lunch: Nothing?
        Mark.E: Lunch: Nothing? Lunch: Some?
        Mark.F:"#]],
    );
    check(
        &checkout.call("get_test_targets", json!({"symbol": "Mark.B"})),
        expect![[r#"
        Mark.B()  App/Mark.cs:3:51
        1 test in 1 file, complete
        run: dotnet test Tests/Tests.csproj  # runs the whole project, for its scenarios
        Tests/Lunch.feature
          7 Lunch: Some  possible, scenario Steps.Eat"#]],
    );
}

#[test]
fn a_depth_makes_an_answer_incomplete_only_if_tests_lie_beyond_it() {
    let application = "public static class Chain {
        public static int One() => Mark.A() + Mark.B(); public static int Two() => One();
        static int Lone() => Mark.C(); static int Loner() => Lone(); }";
    let tests = "public class T { [Fact] public void Far() => Chain.Two(); }";
    let checkout = checkout(&[], application, tests);
    check(
        &checkout.call("get_test_targets", json!({"symbol": "Mark.A"})),
        expect![[r#"
        Mark.A()  App/Mark.cs:3:23
        0 tests, incomplete
        not listed: 1 more test beyond helperDepth 1"#]],
    );
    check(
        &checkout.call("get_test_targets", json!({"symbol": "Mark.C"})),
        expect![[r#"
        Mark.C()  App/Mark.cs:3:79
        0 tests, complete"#]],
    );
}

#[test]
fn an_attribute_on_a_property_may_run_wherever_the_object_is_made() {
    let application = "using System.ComponentModel.DataAnnotations;
public class EvenAttribute : ValidationAttribute { public override bool IsValid(object it) => Mark.A() > 0; }
public class Form { [Even] public int Count { get; set; } }";
    let tests = "public class Forms { [Fact] public void Checks() => new Form(); [Fact] public void Idles() { } }";
    let arguments = json!({"symbol": "Mark.A", "helperDepth": 64});
    check(
        &checkout(&[], application, tests).call("get_test_targets", arguments),
        expect![[r#"
        Mark.A()  App/Mark.cs:3:23
        1 test in 1 file, complete
        run: dotnet test Tests/Tests.csproj --filter 'FullyQualifiedName=Forms.Checks'
        xUnit: [Fact] by name, with using Xunit and a reference to xunit, which is not restored
        Tests/Tests.cs
          2:136 Forms.Checks  possible, helper Form  2: global using System.Threading.Tasks; global using System.Collections.Generic; using Xunit; public class Forms { [Fact] public void Checks() => new Form(); [Fact] public void Idles() { } }"#]],
    );
}
