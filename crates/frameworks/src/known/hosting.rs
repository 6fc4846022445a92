//! What a web host finds by name: middleware, `Startup`, the builders that tools call, and the
//! events of `Global.asax` and Web Forms.

use super::{Framework, found_by_ending};
use crate::links::subject::Subject;
use crate::links::{ExternalName, Link, LinkKind};

pub(super) const HOSTING: Framework = Framework {
    discovers: &["HttpApplication", "IHostingStartup", "ICarterModule", "Module"],
    rules: &[
        middleware,
        startup_method,
        builder_for_tools,
        wired_event,
        function_parameter,
        by_ending,
    ],
    outside_names: &[("function's name", &["Function", "FunctionName"])],
    ..Framework::named("the host")
};

/// The two names are alike to `UseMiddleware`.
fn middleware(subject: &Subject) -> Option<Link> {
    if !subject.is_method_named(&["Invoke", "InvokeAsync"]) {
        return None;
    }
    let takes_context =
        matches!(subject.parameter_types().first(), Some(&("HttpContext" | "IOwinContext")));
    let is_by_convention = takes_context && subject.is_public_instance_method();
    Some(if is_by_convention { Link::call_of("Invoke") } else { Link::possible_call() })
}

/// `Configure`, `ConfigureServices` and `ConfigureContainer`, each also with an environment in it,
/// as in `ConfigureStagingServices`.
fn startup_method(subject: &Subject) -> Option<Link> {
    let rest = subject.name.strip_prefix("Configur").filter(|_| subject.is_method())?;
    let is_plain = ["e", "eServices", "eContainer"].contains(&rest);
    let rest =
        rest.trim_start_matches('e').trim_end_matches("Services").trim_end_matches("Container");
    let is_conventional = ["", "ation", "Development", "Staging", "Production"].contains(&rest);
    let takes_builder = || {
        let builders =
            ["IApplicationBuilder", "IServiceCollection", "ContainerBuilder", "IAppBuilder"];
        subject.parameter_types().iter().any(|name| builders.contains(name))
    };
    if is_conventional
        && subject.is_public()
        && subject.class_name().contains("Startup")
        && takes_builder()
    {
        return Some(Link::call_of(subject.name));
    }
    is_plain.then(Link::possible_call)
}

/// Test hosts, EF Core's tools and the previewers build the application through these.
fn builder_for_tools(subject: &Subject) -> Option<Link> {
    if subject.is_method_named(&["CreateMauiApp"]) {
        return Some(Link::possible_call());
    }
    let names = ["CreateHostBuilder", "CreateWebHostBuilder", "BuildWebHost", "BuildAvaloniaApp"];
    if !subject.is_method_named(&names) {
        return None;
    }
    let is_beside_main = subject.entity.is_static() && subject.has_sibling("Main");
    Some(if is_beside_main { Link::call_of(subject.name) } else { Link::possible_call() })
}

fn wired_event(subject: &Subject) -> Option<Link> {
    let (source, _) = subject.name.split_once('_').filter(|_| subject.is_method())?;
    let bases: &[&str] = match source {
        "Application" | "Session" => &["System.Web.HttpApplication"],
        "Page" => &["System.Web.UI.Page", "System.Web.UI.UserControl", "System.Web.UI.MasterPage"],
        _ => return None,
    };
    Some(if subject.derives_from_any(bases) {
        Link::call_of(subject.name)
    } else {
        Link::possible_call()
    })
}

/// An Azure Function's parameter is filled from a `{name}` in its trigger or bindings.
fn function_parameter(subject: &Subject) -> Option<Link> {
    let function = subject.entity.related(sharpsight_semantic::Symbol::Member(subject.function?));
    function.attributes().find(|it| matches!(it.name(), "Function" | "FunctionName"))?;
    let is_bound = function.parameter_attributes().any(|attribute| {
        super::requests::placeholders(attribute.text(), subject.entity.name()).next().is_some()
    });
    is_bound.then(|| {
        ExternalName::new("binding expression", subject.name).in_any_case().link(LinkKind::Stores)
    })
}

fn by_ending(subject: &Subject) -> Option<Link> {
    found_by_ending(subject, &["Middleware", "Startup", "Program"])
}
