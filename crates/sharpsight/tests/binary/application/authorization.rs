//! Who may call a route.

use expect_test::expect;
use serde_json::json;

use super::{routes, web};
use crate::snapshot::check;

#[test]
fn a_demand_keeps_the_conditions_that_its_route_does_not_share() {
    let checkout = web(
        r#"var app = WebApplication.Create();
var locked = args.Length > 0;
var some = app.MapGroup("/if");
if (locked) some.RequireAuthorization();
some.MapGet("/", () => 1);
var both = app.MapGroup("/either");
if (locked) both.RequireAuthorization("a"); else both.RequireAuthorization("b");
both.MapGet("/", () => 1);
if (locked) app.MapGet("/inside", () => 1).RequireAuthorization();
Setup.Lock(app.MapGet("/early", () => 1), locked);
var chosen = app.MapGet("/ternary", () => 1);
_ = locked ? chosen.RequireAuthorization() : chosen;
var looped = app.MapGet("/loop", () => 1);
foreach (var policy in args) looped.RequireAuthorization(policy);
var lifted = app.MapGet("/lifted", () => 1).RequireAuthorization();
if (!locked) lifted.AllowAnonymous();
app.MapGet("/metadata", () => 1).WithMetadata(new Microsoft.AspNetCore.Authorization.AuthorizeAttribute("c"));
app.MapGet("/filter", () => 1).AddEndpointFilter<ApiKeyFilter>();
app.MapGet("/open", () => 1);
abstract class ApiKeyFilter : IEndpointFilter {
    public abstract ValueTask<object> InvokeAsync(EndpointFilterInvocationContext c, EndpointFilterDelegate next);
}
static class Setup {
    public static void Lock<T>(T route, bool on) where T : IEndpointConventionBuilder {
        if (!on) return;
        route.RequireAuthorization();
    }
    public static void Uncalled(RouteGroupBuilder group) {
        group.RequireAuthorization();
        group.MapGet("/notes", () => 1);
    }
}"#,
        &[],
    );
    check(
        &routes(&checkout),
        expect![[r#"
            11 routes, incomplete
            «…» is known only at run time, or comes from a caller that was not found
            Code.cs
              5 GET /if  lambda  possibly open: authorize only if locked
              8 GET /either  lambda  authorize(a) only if locked; authorize(b) only if !(locked)
              9 GET /inside  lambda  authorize  if locked
              10 GET /early  lambda  possibly open: authorize only if on
              11 GET /ternary  lambda  possibly open: authorize only if locked
              13 GET /loop  lambda  possibly open: authorize(policy) only if args has items
              15 GET /lifted  lambda  possibly open: authorize; anonymous only if !locked
              17 GET /metadata  lambda  authorize(c)
              18 GET /filter  lambda  possibly open: check(ApiKeyFilter)
              19 GET /open  lambda
              30 GET /«group»/notes  lambda  authorize"#]],
    );
    let open = checkout.call_json("find_entrypoints", json!({"authorization": "none"}));
    let templates = crate::harness::field_of_each(&open["routes"], "template");
    check(&templates.join(" "), expect!["/if /early /ternary /loop /lifted /filter /open"]);
}

#[test]
fn options_apply_to_the_routes_of_their_application() {
    let checkout = web(
        r#"using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.Mvc;
using Microsoft.AspNetCore.Mvc.Authorization;
var builder = WebApplication.CreateBuilder();
if (args.Length > 0) builder.Services.AddAuthorizationBuilder().SetFallbackPolicy(new AuthorizationPolicyBuilder().Build());
builder.Services.AddControllers(it => it.Filters.Add(new AuthorizeFilter("staff")));
builder.Services.AddRazorPages(it => {
    it.Conventions.AuthorizeFolder("/Admin", "admin").AllowAnonymousToPage("/Admin/Help");
    it.Conventions.AuthorizeAreaFolder("Shop", "/", "buyer");
    it.Conventions.AddPageRoute("/Admin/Users", "people/{id?}");
    it.Conventions.AuthorizePage(args[0]);
});
var app = builder.Build();
app.MapGet("/plain", () => 1);
app.MapControllers();
app.MapRazorPages();
public class CartController : ControllerBase {
    [HttpGet("cart")] public int Show() => 1;
    [HttpGet("cart/help"), AllowAnonymous] public int Help() => 1;
}"#,
        &[],
    );
    for page in
        ["Pages/Admin/Users", "Pages/Admin/Help", "Pages/Administer", "Areas/Shop/Pages/Pay"]
    {
        checkout.write(&format!("{page}.cshtml"), "@page\n");
    }
    check(
        &routes(&checkout),
        expect![[r#"
        8 routes, incomplete
        not applied: AuthorizePage at Code.cs:11
        Areas/Shop/Pages/Pay.cshtml
          1 page  * /Shop/Pay  Areas_Shop_Pages_Pay  authorize(staff) authorize(buyer)
        Code.cs
          14 GET /plain  lambda  possibly open: authorize(fallback policy) only if args.Length > 0
          18 GET /cart  CartController.Show  authorize(staff)
          19 GET /cart/help  CartController.Help  anonymous
        Pages/Admin/Help.cshtml
          1 page  * /Admin/Help  Pages_Admin_Help  anonymous
        Pages/Admin/Users.cshtml
          1 page  * /Admin/Users  Pages_Admin_Users  authorize(staff) authorize(admin)
          1 page  * /people/{id?}  Pages_Admin_Users  authorize(staff) authorize(admin)
        Pages/Administer.cshtml
          1 page  * /Administer  Pages_Administer  authorize(staff)"#]],
    );
}

#[test]
fn a_fallback_policy_counts_only_where_something_sets_it() {
    let code = |call: &str| {
        format!(
            r#"var builder = WebApplication.CreateBuilder();
{call}
var app = builder.Build();
app.MapGet("/orders", () => 1);
app.MapGet("/health", () => 1).AllowAnonymous();
static class Security {{
    public static void Lock(this IServiceCollection services) =>
        services.AddAuthorization(it => it.FallbackPolicy = it.DefaultPolicy);
}}"#
        )
    };
    check(
        &routes(&web(&code("builder.Services.Lock();"), &[])),
        expect![[r#"
        2 routes, complete
        Code.cs
          4 GET /orders  lambda  authorize(fallback policy)
          5 GET /health  lambda  anonymous"#]],
    );
    check(
        &routes(&web(&code(""), &[])),
        expect![[r#"
        2 routes, complete
        Code.cs
          4 GET /orders  lambda  possibly open: authorize(fallback policy) only if Security.Lock is called
          5 GET /health  lambda  anonymous"#]],
    );
}

#[test]
fn a_helper_s_arguments_decide_its_conditions() {
    let checkout = web(
        r#"var app = WebApplication.Create();
app.Serve("/open");
app.Serve("/admin", "admin");
app.Serve("/inside", group: app.MapGroup("/group").RequireAuthorization());
app.Serve("/unsure", args[0]);
app.Serve("/off", isOn: false);
static class Setup {
    public static void Serve(this WebApplication app, string path, string policy = null, RouteGroupBuilder group = null, bool isOn = true) {
        if (!isOn) return;
        IEndpointRouteBuilder routes = group is null ? app : group;
        var route = routes.MapGet(path, () => 1);
        if (policy != null) route.RequireAuthorization(policy);
    }
}"#,
        &[],
    );
    check(
        &routes(&checkout),
        expect![[r#"
        4 routes, complete
        Code.cs
          11 GET /admin  lambda  authorize(admin)
          11 GET /group/inside  lambda  authorize
          11 GET /open  lambda
          11 GET /unsure  lambda  possibly open: authorize(policy) only if policy != null"#]],
    );
}
