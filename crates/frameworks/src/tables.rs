//! What is known of each framework. Types are given by their dotted names, without type parameters.

use super::entrypoints::EntryKind;
use super::registrations::Form;

/// What a value of some type configures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Configures {
    Services,
    /// The pipeline and routes of a whole application.
    Application,
    /// Routes, under a prefix that the type does not tell.
    Routes,
    /// A host, which has services among its properties.
    Host,
    /// Autofac's container.
    Container,
}

pub(super) const BUILDERS: &[(&str, Configures)] = &[
    ("Microsoft.Extensions.DependencyInjection.IServiceCollection", Configures::Services),
    ("Microsoft.Extensions.DependencyInjection.ServiceCollection", Configures::Services),
    ("Microsoft.AspNetCore.Builder.WebApplication", Configures::Application),
    ("Microsoft.AspNetCore.Builder.IApplicationBuilder", Configures::Application),
    ("Microsoft.AspNetCore.Routing.IEndpointRouteBuilder", Configures::Routes),
    ("Microsoft.AspNetCore.Routing.RouteGroupBuilder", Configures::Routes),
    ("Microsoft.AspNetCore.Routing.IRouteBuilder", Configures::Routes),
    ("Microsoft.AspNetCore.Builder.WebApplicationBuilder", Configures::Host),
    ("Microsoft.AspNetCore.Hosting.IWebHostBuilder", Configures::Host),
    ("Microsoft.Extensions.Hosting.IHostApplicationBuilder", Configures::Host),
    ("Microsoft.Extensions.Hosting.HostApplicationBuilder", Configures::Host),
    ("Microsoft.Extensions.Hosting.IHostBuilder", Configures::Host),
    ("Microsoft.Extensions.DependencyInjection.IMvcBuilder", Configures::Host),
    ("Microsoft.Maui.Hosting.MauiAppBuilder", Configures::Host),
    ("Autofac.ContainerBuilder", Configures::Container),
];

/// Calls that give a builder whose type the code need not spell.
pub(super) const BUILDER_SOURCES: &[&str] = &[
    "CreateApplicationBuilder",
    "CreateBuilder",
    "CreateDefault",
    "CreateDefaultBuilder",
    "ConfigureServices",
];

/// The namespaces of the extension methods that register services.
pub(super) const SERVICE_NAMESPACES: &[&str] =
    &["Microsoft.Extensions.DependencyInjection", "Microsoft.Extensions.Hosting"];

/// What a `Map…` call adds to the routes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mapping {
    /// A template and a handler. An empty verb is any.
    Handler(&'static str),
    /// A template, verbs and a handler.
    Methods,
    /// What a library serves: at the template in the first argument, or else at this one.
    Library(Option<&'static str>),
    /// Matches what nothing else does. A template is given only before this many other arguments.
    Fallback(usize),
    Hub,
    Grpc,
    Controllers,
    /// Controllers, and a template for those without routes of their own, in the argument at this
    /// position.
    Conventional(Option<usize>),
    Pages,
    Components,
    /// The routes of ASP.NET Core Identity.
    Identity,
    /// A template for the controllers of Web API 2 or MVC 5, in the second argument.
    Classic(Dialect),
}

/// The frameworks that have controllers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Core,
    WebApi,
    Mvc5,
}

pub(super) const MAPPINGS: &[(&str, Mapping)] = &[
    ("MapGet", Mapping::Handler("GET")),
    ("MapPost", Mapping::Handler("POST")),
    ("MapPut", Mapping::Handler("PUT")),
    ("MapPatch", Mapping::Handler("PATCH")),
    ("MapDelete", Mapping::Handler("DELETE")),
    ("Map", Mapping::Handler("")),
    ("MapMethods", Mapping::Methods),
    ("MapHealthChecks", Mapping::Library(None)),
    ("MapOpenApi", Mapping::Library(Some("/openapi/{documentName}.json"))),
    ("MapBlazorHub", Mapping::Library(Some("/_blazor"))),
    ("MapFallback", Mapping::Fallback(1)),
    ("MapFallbackToFile", Mapping::Fallback(1)),
    ("MapFallbackToPage", Mapping::Fallback(1)),
    ("MapFallbackToController", Mapping::Fallback(2)),
    ("MapHub", Mapping::Hub),
    ("MapGrpcService", Mapping::Grpc),
    ("MapControllers", Mapping::Controllers),
    ("MapDefaultControllerRoute", Mapping::Conventional(None)),
    ("MapControllerRoute", Mapping::Conventional(Some(1))),
    ("MapAreaControllerRoute", Mapping::Conventional(Some(2))),
    ("MapRazorPages", Mapping::Pages),
    ("MapRazorComponents", Mapping::Components),
    ("MapIdentityApi", Mapping::Identity),
    ("MapRoute", Mapping::Conventional(Some(1))),
    ("MapAreaRoute", Mapping::Conventional(Some(2))),
    ("MapHttpRoute", Mapping::Classic(Dialect::WebApi)),
];

/// What `MapIdentityApi` serves. Those under `manage` demand authorization.
pub(super) const IDENTITY_ROUTES: &[(&str, &str)] = &[
    ("POST", "register"),
    ("POST", "login"),
    ("POST", "refresh"),
    ("GET", "confirmEmail"),
    ("POST", "resendConfirmationEmail"),
    ("POST", "forgotPassword"),
    ("POST", "resetPassword"),
    ("POST", "manage/2fa"),
    ("GET", "manage/info"),
    ("POST", "manage/info"),
];

/// The libraries' calls that serve just the template that they are given, or just what is listed
/// elsewhere. Any other may serve paths of its own.
pub(super) const EXACT_CALLS: &[&str] = &[
    "MapForwarder",
    "MapHealthChecks",
    "MapOpenApi",
    "UseAntiforgery",
    "UseAuthentication",
    "UseAuthorization",
    "UseCookiePolicy",
    "UseCors",
    "UseDeveloperExceptionPage",
    "UseEndpoints",
    "UseExceptionHandler",
    "UseFastEndpoints",
    "UseForwardedHeaders",
    "UseHostFiltering",
    "UseHsts",
    "UseHttpLogging",
    "UseHttpsRedirection",
    "UseMiddleware",
    "UseMvc",
    "UseMvcWithDefaultRoute",
    "UseOutputCache",
    "UseRateLimiter",
    "UseRequestLocalization",
    "UseRequestTimeouts",
    "UseResponseCaching",
    "UseResponseCompression",
    "UseRouting",
    "UseSerilogRequestLogging",
    "UseSession",
    "UseStatusCodePages",
    "UseStatusCodePagesWithReExecute",
    "UseWebSockets",
    "UseWhen",
    "Use",
];

/// These serve files, and so only a `GET` or a `HEAD`.
pub(super) const FILE_CALLS: &[&str] =
    &["MapStaticAssets", "UseBlazorFrameworkFiles", "UseDefaultFiles", "UseStaticFiles"];

/// The conventions that start with `Require` and say nothing of who may call.
pub(super) const OTHER_REQUIREMENTS: &[&str] =
    &["RequireCors", "RequireHost", "RequireRateLimiting"];

pub(super) const DEFAULT_CONTROLLER_ROUTE: &str = "{controller=Home}/{action=Index}/{id?}";
pub(super) const FALLBACK_ROUTE: &str = "{*path:nonfile}";

/// How the calls of libraries start that describe a group or an endpoint, and leave its prefix as
/// it is.
pub(super) const CONVENTION_PREFIXES: &[&str] = &[
    "Accepts",
    "Add",
    "Advertises",
    "Allow",
    "Cache",
    "Disable",
    "Enable",
    "Exclude",
    "Has",
    "IsApiVersion",
    "MapToApiVersion",
    "NewVersionedApi",
    "Produces",
    "Re",
    "With",
];

pub(super) mod mvc {
    pub const BASES: &[&str] =
        &["Microsoft.AspNetCore.Mvc.ControllerBase", "Microsoft.AspNetCore.Mvc.Controller"];
    pub const CONTROLLER: &[&str] = &[
        "Microsoft.AspNetCore.Mvc.ControllerAttribute",
        "Microsoft.AspNetCore.Mvc.ApiControllerAttribute",
    ];
    pub const NON_CONTROLLER: &str = "Microsoft.AspNetCore.Mvc.NonControllerAttribute";
    pub const ROUTE: &str = "Microsoft.AspNetCore.Mvc.RouteAttribute";
    pub const ANY_VERB: &str = "Microsoft.AspNetCore.Mvc.Routing.HttpMethodAttribute";
    pub const NON_HANDLER: &str = "Microsoft.AspNetCore.Mvc.RazorPages.NonHandlerAttribute";
    /// Code that implements one of these can change any route.
    pub const CONVENTIONS: &[&str] = &[
        "Microsoft.AspNetCore.Mvc.ApplicationModels.IApplicationModelConvention",
        "Microsoft.AspNetCore.Mvc.ApplicationModels.IControllerModelConvention",
        "Microsoft.AspNetCore.Mvc.ApplicationModels.IActionModelConvention",
        "Microsoft.AspNetCore.Mvc.ApplicationModels.IPageRouteModelConvention",
        "Microsoft.AspNetCore.Routing.IOutboundParameterTransformer",
        "Microsoft.AspNetCore.Mvc.Routing.IRouteTemplateProvider",
    ];
}

pub(super) const COMPONENT_ROUTE: &str = "Microsoft.AspNetCore.Components.RouteAttribute";
pub(super) const COMPONENT: &str = "Microsoft.AspNetCore.Components.IComponent";

/// A base or an interface that makes a framework call a class, and the methods that it may call,
/// best first. With none, it calls all the public ones.
pub(super) const CALLED_TYPES: &[(&str, EntryKind, &[&str])] = &[
    ("Microsoft.Extensions.Hosting.BackgroundService", EntryKind::HostedService, &["ExecuteAsync"]),
    ("Microsoft.Extensions.Hosting.IHostedService", EntryKind::HostedService, &["StartAsync"]),
    (
        "Microsoft.Extensions.Hosting.IHostedLifecycleService",
        EntryKind::HostedService,
        &["StartAsync"],
    ),
    ("Microsoft.AspNetCore.SignalR.Hub", EntryKind::HubMethod, &[]),
    ("MediatR.IRequestHandler", EntryKind::Message, &["Handle"]),
    ("MediatR.IStreamRequestHandler", EntryKind::Message, &["Handle"]),
    ("MediatR.INotificationHandler", EntryKind::Message, &["Handle"]),
    ("Mediator.IRequestHandler", EntryKind::Message, &["Handle"]),
    ("Mediator.ICommandHandler", EntryKind::Message, &["Handle"]),
    ("Mediator.IQueryHandler", EntryKind::Message, &["Handle"]),
    ("Mediator.INotificationHandler", EntryKind::Message, &["Handle"]),
    ("MassTransit.IConsumer", EntryKind::Message, &["Consume"]),
    ("NServiceBus.IHandleMessages", EntryKind::Message, &["Handle"]),
    ("NServiceBus.IAmStartedByMessages", EntryKind::Message, &["Handle"]),
    ("Rebus.Handlers.IHandleMessages", EntryKind::Message, &["Handle"]),
    ("Paramore.Brighter.RequestHandlerAsync", EntryKind::Message, &["HandleAsync"]),
    ("Quartz.IJob", EntryKind::Job, &["Execute"]),
];

/// An attribute that makes a framework call a method. Its first argument is the method's name
/// there.
pub(super) const CALLED_METHODS: &[(&str, EntryKind)] = &[
    ("Microsoft.Azure.Functions.Worker.FunctionAttribute", EntryKind::Function),
    ("Microsoft.Azure.WebJobs.FunctionNameAttribute", EntryKind::Function),
    ("DotNetCore.CAP.CapSubscribeAttribute", EntryKind::Message),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lifetime {
    Singleton,
    Scoped,
    Transient,
}

impl Lifetime {
    pub fn name(self) -> &'static str {
        match self {
            Self::Singleton => "singleton",
            Self::Scoped => "scoped",
            Self::Transient => "transient",
        }
    }

    /// The lifetime that a name such as `AddKeyedScoped` or `WithSingletonLifetime` holds.
    pub(super) fn within(name: &str) -> Option<Self> {
        let all = [
            ("Singleton", Self::Singleton),
            ("Scoped", Self::Scoped),
            ("Transient", Self::Transient),
        ];
        all.into_iter().find(|(word, _)| name.contains(word)).map(|(_, lifetime)| lifetime)
    }
}

/// What a call on a service collection registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Registers {
    /// A service and an implementation, a factory or an instance. The name tells the lifetime, and
    /// whether it has a key.
    Service,
    /// The same, from a `ServiceDescriptor`.
    Descriptor,
    /// Its type arguments, which are a service and perhaps an implementation.
    Typed {
        form: Form,
        lifetime: Option<Lifetime>,
    },
    /// A generic type around its type argument: `Configure<T>` registers `IOptions<T>`.
    Wrapped {
        wrapper: &'static str,
        form: Form,
        lifetime: Option<Lifetime>,
    },
    HostedService,
    Scan,
    /// A step of a mediator's pipeline, as a service of this name.
    Behavior(&'static str),
    /// One of Autofac's `Register…` calls. The calls chained to it tell the rest.
    Component,
}

const DB_CONTEXT: Registers =
    Registers::Typed { form: Form::DbContext, lifetime: Some(Lifetime::Scoped) };
const DB_FACTORY: Registers = Registers::Wrapped {
    wrapper: "IDbContextFactory",
    form: Form::DbContext,
    lifetime: Some(Lifetime::Singleton),
};
const CLIENT: Registers =
    Registers::Typed { form: Form::HttpClient, lifetime: Some(Lifetime::Transient) };
const OPTIONS: Registers =
    Registers::Wrapped { wrapper: "IOptions", form: Form::Options, lifetime: None };

/// The names tell a registration apart even where the receiver's type is unknown.
pub(super) const DISTINCT_REGISTRATIONS: &[(&str, Registers)] = &[
    ("AddSingleton", Registers::Service),
    ("AddScoped", Registers::Service),
    ("AddTransient", Registers::Service),
    ("TryAddSingleton", Registers::Service),
    ("TryAddScoped", Registers::Service),
    ("TryAddTransient", Registers::Service),
    ("AddKeyedSingleton", Registers::Service),
    ("AddKeyedScoped", Registers::Service),
    ("AddKeyedTransient", Registers::Service),
    ("TryAddKeyedSingleton", Registers::Service),
    ("TryAddKeyedScoped", Registers::Service),
    ("TryAddKeyedTransient", Registers::Service),
    ("TryAddEnumerable", Registers::Descriptor),
    ("AddHostedService", Registers::HostedService),
    ("AddHttpClient", CLIENT),
    ("AddGrpcClient", CLIENT),
    ("AddRefitClient", CLIENT),
    ("AddDbContext", DB_CONTEXT),
    ("AddDbContextPool", DB_CONTEXT),
    ("AddNpgsqlDbContext", DB_CONTEXT),
    ("AddSqlServerDbContext", DB_CONTEXT),
    ("AddMySqlDbContext", DB_CONTEXT),
    ("AddCosmosDbContext", DB_CONTEXT),
    ("AddDbContextFactory", DB_FACTORY),
    ("AddPooledDbContextFactory", DB_FACTORY),
    ("AddOptions", OPTIONS),
    ("AddOptionsWithValidateOnStart", OPTIONS),
    ("AddMediatR", Registers::Scan),
    ("AddAutoMapper", Registers::Scan),
    ("AddValidatorsFromAssembly", Registers::Scan),
    ("AddValidatorsFromAssemblies", Registers::Scan),
    ("AddValidatorsFromAssemblyContaining", Registers::Scan),
    ("AddCarter", Registers::Scan),
    ("AddOpenBehavior", Registers::Behavior("IPipelineBehavior")),
    ("AddBehavior", Registers::Behavior("IPipelineBehavior")),
    ("AddOpenStreamBehavior", Registers::Behavior("IStreamPipelineBehavior")),
    ("AddStreamBehavior", Registers::Behavior("IStreamPipelineBehavior")),
    ("AddOpenRequestPreProcessor", Registers::Behavior("IRequestPreProcessor")),
    ("AddRequestPreProcessor", Registers::Behavior("IRequestPreProcessor")),
    ("AddOpenRequestPostProcessor", Registers::Behavior("IRequestPostProcessor")),
    ("AddRequestPostProcessor", Registers::Behavior("IRequestPostProcessor")),
];

/// Autofac's calls that make a registration which is read.
pub(super) const COMPONENT_REGISTRATIONS: &[&str] = &[
    "Register",
    "RegisterAssemblyOpenGenericTypes",
    "RegisterAssemblyTypes",
    "RegisterDecorator",
    "RegisterGeneric",
    "RegisterGenericDecorator",
    "RegisterInstance",
    "RegisterType",
    "RegisterTypes",
];

/// How the packages start of the containers whose registrations are not read.
pub(super) const OTHER_CONTAINERS: &[&str] = &[
    "Castle.Windsor",
    "DryIoc",
    "Grace",
    "Jab",
    "Lamar",
    "LightInject",
    "Ninject",
    "Prism",
    "Pure.DI",
    "SimpleInjector",
    "Stashbox",
    "StrongInject",
    "StructureMap",
    "Unity",
];

/// These count only on a value that is known to be a service collection.
pub(super) const COMMON_REGISTRATIONS: &[(&str, Registers)] = &[
    ("Add", Registers::Descriptor),
    ("TryAdd", Registers::Descriptor),
    ("Insert", Registers::Descriptor),
    ("Replace", Registers::Descriptor),
    ("Configure", OPTIONS),
    ("ConfigureAll", OPTIONS),
    ("PostConfigure", OPTIONS),
    ("PostConfigureAll", OPTIONS),
    ("Decorate", Registers::Typed { form: Form::Decorator, lifetime: None }),
    ("Scan", Registers::Scan),
];

/// How the other calls start that change a service collection.
pub(super) const UNCLASSIFIED_PREFIXES: &[&str] =
    &["Add", "TryAdd", "Configure", "PostConfigure", "Replace", "Decorate", "Remove"];

pub(super) const DESCRIPTOR: &str = "Microsoft.Extensions.DependencyInjection.ServiceDescriptor";

/// The calls that ask a provider for the service in their type argument; those with `Keyed` take a
/// key.
pub(super) const RESOLVERS: &[&str] = &[
    "GetService",
    "GetRequiredService",
    "GetServices",
    "GetKeyedService",
    "GetRequiredKeyedService",
    "GetKeyedServices",
];

/// A registration of the second of each pair meets a demand for the first. Where the second is
/// empty, a registration of the type argument does.
pub(super) const SERVICE_WRAPPERS: &[(&str, &str)] = &[
    ("IEnumerable", ""),
    ("IOptions", "IOptions"),
    ("IOptionsMonitor", "IOptions"),
    ("IOptionsSnapshot", "IOptions"),
    ("IDbContextFactory", "IDbContextFactory"),
];

/// This service is scoped without any registration in the source.
pub(super) const BUILT_IN_SCOPED: &str = "IOptionsSnapshot";

pub(super) fn row<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
}

/// The last part of a dotted name.
pub(super) fn simple_name(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}
