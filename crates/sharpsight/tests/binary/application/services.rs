//! What is registered, and what is not.

use expect_test::expect;
use serde_json::json;

use super::web;
use crate::harness::{Checkout, project, solution};
use crate::snapshot::check;

fn all(checkout: &Checkout) -> String {
    checkout.call("find_registrations", json!({}))
}

#[test]
fn helpers_of_an_own_builder_and_loops_over_types_are_followed() {
    let checkout = web(
        r#"var services = WebApplication.CreateBuilder().Services;
services.AddBus().AddHandlers();
foreach (var type in new[] { typeof(Paid), typeof(Sent) }) services.AddScoped(type);
foreach (var type in typeof(Bus).Assembly.GetTypes().Where(it => it.Name.EndsWith("Rule")))
    services.AddSingleton(typeof(IHandler), type);
services.AddMediatR(it => it.AddOpenBehavior(typeof(Logging<,>)));
interface IHandler; class Paid : IHandler; class Sent : IHandler; class Late : IHandler; class Logging<A, B>;
class Bus { public IServiceCollection Services { get; set; } public static Bus Shared; }
static class Setup {
    public static Bus AddBus(this IServiceCollection services) => new() { Services = services };
    public static void Subscribe<T>(this Bus bus) where T : class, IHandler => bus.Services.AddTransient<IHandler, T>();
    public static void AddHandlers(this Bus bus) { bus.Subscribe<Paid>(); bus.Subscribe<Sent>(); }
    public static void Later() => Bus.Shared.Subscribe<Late>();
}"#,
        &["MediatR"],
    );
    check(
        &all(&checkout),
        expect![[r#"
        8 registrations, complete
        2 (by name): a package is missing, so told by the project's references, usings and names
        Code.cs
          3 scoped Paid
          3 scoped Sent
          5 singleton IHandler -> «type»
          6 «AddMediatR(it => it.AddOpenBehavior(typeof(Logging<,>)))»  scan  (by name)
          6 transient IPipelineBehavior -> Logging<A, B>  open generic  (by name)
          11 transient IHandler -> Late
          11 transient IHandler -> Paid
          11 transient IHandler -> Sent"#]],
    );
}

#[test]
fn autofac_s_chains_give_services_keys_and_lifetimes() {
    let checkout = web(
        r#"using Autofac;
var builder = new ContainerBuilder();
builder.RegisterType<Clock>().As<IClock>().AsSelf().SingleInstance();
builder.RegisterInstance(new Zone()).Keyed<IZone>("utc");
builder.RegisterGeneric(typeof(Box<>)).As(typeof(IBox<>));
builder.Register(c => new Report(c.Resolve<IStore>())).SingleInstance();
builder.RegisterModule<Data>();
builder.RegisterAssemblyTypes(typeof(Data).Assembly).AsImplementedInterfaces();
class Data : Module {
    protected override void Load(ContainerBuilder builder) =>
        builder.RegisterType<Store>().AsImplementedInterfaces().InstancePerLifetimeScope();
}
interface IClock; class Clock : IClock; interface IZone; class Zone : IZone; interface IBox<T>; class Box<T> : IBox<T>;
interface IStore; class Store : IStore; class Report(IStore store);"#,
        &["Autofac"],
    );
    check(
        &all(&checkout),
        expect![[r#"
        7 registrations, 1 captured scoped service, complete
        7 (by name): a package is missing, so told by the project's references, usings and names
        not checked for unregistered services, since any type may be registered there: App
        Code.cs
          3 singleton Clock  (by name)
          3 singleton IClock -> Clock  (by name)
          4 singleton IZone -> Zone  instance  key "utc"  (by name)
          5 transient IBox<T> -> Box<T>  open generic  (by name)
          6 singleton Report  factory  (by name)
          8 transient «RegisterAssemblyTypes(typeof(Data).Assembly)»  scan  (by name)
          11 scoped IStore -> Store  (by name)  2 consumers
        singletons that capture a scoped service
          Code.cs
            6 Report -> IStore  scoped at Code.cs:11"#]],
    );
}

#[test]
fn a_service_is_called_unregistered_only_where_that_is_sure() {
    let checkout = web(
        r#"using Microsoft.AspNetCore.Mvc;
var builder = WebApplication.CreateBuilder();
builder.Services.AddScoped<Signup>().AddKeyedScoped<IStore, Store>("cold").AddThings<Thing>();
builder.Build().MapGet("/", (IClock clock, Body body) => 1);
interface IMailer; interface IStore; interface IClock; interface IPlug; interface IAudit; interface IRare;
class Store : IStore; class Thing; class Body; class Rules : Library.Validator; class Audit : IAudit;
class Signup(IMailer mailer, IStore store, ILogger<Signup> log, IEnumerable<IPlug> plugs, Thing thing, Rules rules, IRare rare = null);
class MadeByHand(IRare rare);
public class HomeController(IAudit audit) : ControllerBase;
static class Forgotten { public static void AddAudit(this IServiceCollection it) => it.AddScoped<IAudit, Audit>(); }"#,
        &["Library"],
    );
    check(
        &all(&checkout),
        expect![[r#"
            3 registrations, 4 unregistered services, 1 call into a library, complete
            Code.cs
              3 scoped Signup
              3 scoped IStore -> Store  key "cold"
              10 scoped IAudit -> Audit  nothing calls Forgotten.AddAudit  1 consumer
            injected, and not registered
              IAudit  in App  needed by HomeController at Code.cs:9  the registration at Code.cs:10 does not apply
              IClock  in App  needed by Program at Code.cs:4
              IMailer  in App  needed by Signup at Code.cs:7
              IStore  in App  needed by Signup at Code.cs:7  the registration at Code.cs:3 does not apply
            calls into libraries, which register what they like
              Code.cs
                3 AddThings<Thing>"#]],
    );
    check(
        &checkout.call("find_registrations", json!({"query": "IRare"})),
        expect![[r#"
        0 registrations, 2 consumers, incomplete
        a library's own Add… call may register it
        consumers, for which no registration was found
          IRare
            Signup  Code.cs:7
            MadeByHand  Code.cs:8"#]],
    );
}

#[test]
fn a_linked_helper_s_registration_counts_for_the_application_that_calls_it() {
    let checkout = Checkout::empty();
    checkout.write("All.slnx", solution(&["Billing", "Shipping"]));
    checkout.write(
        "Caching.cs",
        "global using Microsoft.Extensions.DependencyInjection;
        class Cache<T>;
        static class Caching { public static void AddCache<T>(this IServiceCollection it) => it.AddSingleton<Cache<T>>(); }",
    );
    for (name, item) in [("Billing", "Invoice"), ("Shipping", "Parcel")] {
        let text = project(r#"<ItemGroup><Compile Include="../Caching.cs" /></ItemGroup>"#);
        checkout.write(&format!("{name}/{name}.csproj"), text.replace("NET.Sdk", "NET.Sdk.Web"));
        let code = format!("new ServiceCollection().AddCache<{item}>(); class {item};");
        checkout.write(&format!("{name}/Program.cs"), code);
    }
    check(
        &checkout.call("find_registrations", json!({"projectFilter": "Billing"})),
        expect![[r#"
        1 registration (1 hidden by projectFilter), complete
        Caching.cs
          3 singleton Cache<Invoice>"#]],
    );
}

#[test]
fn a_descriptor_that_is_inserted_or_assigned_is_a_registration() {
    let code = r#"var services = WebApplication.CreateBuilder().Services;
services.Insert(0, ServiceDescriptor.Scoped<IStore, Disk>());
services[1] = ServiceDescriptor.Singleton<IStore, Memory>();
interface IStore; class Disk : IStore; class Memory : IStore;"#;
    check(
        &all(&web(code, &[])),
        expect![[r#"
        2 registrations, complete
        not checked for unregistered services, since any type may be registered there: App
        Code.cs
          2 scoped IStore -> Disk
          3 singleton IStore -> Memory"#]],
    );
}
