//! Which routes there are, which wins, and what may serve the rest.

use expect_test::expect;

use super::{request, routes, web};
use crate::harness::{Checkout, project_with_packages};
use crate::snapshot::{cases, check};

#[test]
fn order_comes_before_precedence_and_a_tie_is_named() {
    let checkout = web(
        r#"using Microsoft.AspNetCore.Mvc;
var app = WebApplication.Create();
app.MapFallback("/app/{*rest}", () => 0);
app.MapGet("/app/{page}", () => 1);
app.MapGet("/twice/{a}", () => 1);
app.MapGet("/twice/{b}", () => 2);
var books = app.NewVersionedApi();
books.MapGroup("books").HasApiVersion(1, 0).MapGet("/", () => 1);
books.MapGroup("books").HasApiVersion(2, 0).MapGet("/", () => 2);
app.MapControllers();
public class ItemsController : ControllerBase {
    [HttpGet("items/new", Order = 2)] public int Blank() => 1;
    [HttpGet("items/{name}", Order = 1)] public int ByName(string name) => 2;
}"#,
        &["Asp.Versioning.Http"],
    );
    let requests = [
        "GET /app/home",
        "GET /items/new",
        "GET /twice/1",
        "GET /books",
        "GET /books?api-version=2.0",
    ];
    check(
        &cases(requests, |it| request(&checkout, it)),
        expect![[r#"
        > GET /app/home
        2 routes, complete
        in order of precedence: within one application, the first is taken
        Code.cs
          4 GET /app/{page}  lambda
          3 * /app/{*rest}  lambda
        > GET /items/new
        2 routes, complete
        in order of precedence: within one application, the first is taken
        Code.cs
          13 GET /items/{name}  ItemsController.ByName
          12 GET /items/new  ItemsController.Blank
        > GET /twice/1
        2 routes, complete
        the first of these tie: unless a condition, a host or a content type tells them apart, the request fails as ambiguous
        Code.cs
          5 GET /twice/{a}  lambda
          6 GET /twice/{b}  lambda
        > GET /books
        2 routes, complete
        the request's API version chooses among the first of these
        2 (by name): a package is missing, so told by the project's references, usings and names
        Code.cs
          8 GET /books  version 1.0  lambda  (by name)
          9 GET /books  version 2.0  lambda  (by name)
        > GET /books?api-version=2.0
        2 routes, complete
        in order of precedence: within one application, the first is taken
        2 (by name): a package is missing, so told by the project's references, usings and names
        Code.cs
          9 GET /books  version 2.0  lambda  (by name)
          8 GET /books  version 1.0  lambda  (by name)
    "#]],
    );
}

#[test]
fn a_request_that_nothing_matches_is_in_doubt_only_where_a_library_may_serve_it() {
    let checkout = web(
        r#"var app = WebApplication.Create();
app.UseAuthorization();
app.UseStaticFiles();
app.MapHealthChecks("/health");
app.MapDashboard("/jobs");
app.MapGroup("/account").MapIdentityApi<string>();"#,
        &["Jobs.Dashboard"],
    );
    let requests = ["GET /orders", "GET /site.css", "POST /jobs/7", "GET /account/manage/info"];
    check(
        &cases(requests, |it| request(&checkout, it)),
        expect![[r#"
        > GET /orders
        0 routes, complete
        no template matches this request; listed are those that hold its text
        > GET /site.css
        0 routes, incomplete
        no template matches this request; listed are those that hold its text
        a library may serve it: UseStaticFiles at Code.cs:3
        > POST /jobs/7
        0 routes, incomplete
        no template matches this request; listed are those that hold its text
        a library may serve it: MapDashboard at Code.cs:5
        > GET /account/manage/info
        1 route, complete
        1 (by name): a package is missing, so told by the project's references, usings and names
        Code.cs
          6 GET /account/manage/info  MapIdentityApi  authorize  (by name)
    "#]],
    );
}

#[test]
fn a_loop_over_an_assembly_s_types_gives_each_its_own_group() {
    let checkout = web(
        r#"var app = WebApplication.Create();
var types = typeof(IGroup).Assembly.GetTypes();
foreach (var type in types.Where(t => t is { IsAbstract: false } && t.IsAssignableTo(typeof(IGroup)))) {
    var prefix = type.GetProperty("Prefix")?.GetValue(null) as string ?? $"/api/{type.Name}";
    type.GetMethod("Map")!.Invoke(null, [app.MapGroup(prefix)]);
}
foreach (var type in types.Where(t => t.IsSubclassOf(typeof(Part))))
    if (Activator.CreateInstance(type) is Part part) part.Map(app.MapGroup(part.GetType().Name));
interface IGroup;
class Notes : IGroup {
    public static void Map(RouteGroupBuilder group) => group.RequireAuthorization().MapGet("/", () => 1);
}
class Tags : IGroup {
    public static string Prefix => "/labels";
    public static void Map(RouteGroupBuilder group) => group.MapGet("/", () => 1);
}
abstract class Part { public abstract void Map(RouteGroupBuilder group); }
class Left : Part { public override void Map(RouteGroupBuilder group) => group.MapGet("l", () => 1); }
class Right : Part { public override void Map(RouteGroupBuilder group) => group.MapGet("r", () => 1); }"#,
        &[],
    );
    check(
        &routes(&checkout),
        expect![[r#"
        4 routes, complete
        Code.cs
          11 GET /api/Notes  lambda  authorize
          15 GET /labels  lambda
          18 GET /Left/l  lambda
          19 GET /Right/r  lambda"#]],
    );
}

#[test]
fn the_controllers_of_web_api_2_and_mvc_5_follow_their_own_rules() {
    let checkout = Checkout::of(
        r#"using System.Web.Http;
public static class ApiConfig {
    public static void Register(HttpConfiguration config) {
        config.Filters.Add(new AuthorizeAttribute());
        config.Routes.MapHttpRoute(name: "api", routeTemplate: "api/{controller}/{id}", defaults: new { id = RouteParameter.Optional });
    }
}
public class CartsController : ApiController {
    public int Get() => 1;
    public int Get(int id) => id;
    [AllowAnonymous] public void Save(string text) { }
}
[RoutePrefix("api/orders"), Authorize(Roles = "clerk")]
public class OrdersController : ApiController {
    [HttpGet, Route("{id:int}")] public int Show(int id) => id;
    [Route("~/purge")] public void DeleteAll() { }
}"#,
    );
    checkout.write(
        "Site.cs",
        r#"using System.Web.Mvc;
using System.Web.Routing;
public static class RouteConfig {
    public static void Register(RouteCollection routes) =>
        routes.MapRoute("Default", "{controller}/{action}/{id}", new { controller = "Home", action = "Index", id = UrlParameter.Optional });
}
public class HomeController : Controller {
    public ActionResult Index() => null;
    [HttpPost, Authorize] public ActionResult Save() => null;
    [ChildActionOnly] public ActionResult Menu() => null;
}"#,
    );
    checkout.write(
        "Odd.cs",
        "public class OddController : Rails.ActionController { public void Show() { } }",
    );
    let packages = [("Microsoft.AspNet.WebApi", "5.3.0"), ("Microsoft.AspNet.Mvc", "5.3.0")];
    checkout.write("App.csproj", project_with_packages(&packages, ""));
    check(
        &routes(&checkout),
        expect![[r#"
        7 routes, incomplete
        7 (by name): a package is missing, so told by the project's references, usings and names
        routes not read: OddController at Odd.cs:1
        Code.cs
          9 GET /api/Carts  CartsController.Get  authorize  (by name)
          10 GET /api/Carts/{id}  CartsController.Get  authorize  (by name)
          11 POST /api/Carts  CartsController.Save  anonymous  (by name)
          15 GET /api/orders/{id:int}  OrdersController.Show  authorize authorize(roles: clerk)  (by name)
          16 DELETE /purge  OrdersController.DeleteAll  authorize authorize(roles: clerk)  (by name)
        Site.cs
          8 * /Home/Index/{id?}  HomeController.Index  (by name)
          9 POST /Home/Save/{id?}  HomeController.Save  authorize  (by name)"#]],
    );
    check(
        &request(&checkout, "GET /"),
        expect![[r#"
        1 route, complete
        1 (by name): a package is missing, so told by the project's references, usings and names
        Site.cs
          8 * /Home/Index/{id?}  HomeController.Index  (by name)"#]],
    );
}

#[test]
fn an_endpoint_class_is_guarded_unless_it_says_otherwise() {
    let checkout = web(
        r#"using FastEndpoints;
WebApplication.Create().UseFastEndpoints(it => it.Endpoints.RoutePrefix = "api");
class List : EndpointWithoutRequest {
    public override void Configure() { Get("/notes"); AllowAnonymous(); }
    public override Task HandleAsync(CancellationToken stop) => null;
}
class Add : Endpoint<string> {
    const string Route = "/notes";
    public override void Configure() { Post(Route); Roles("editor"); }
    public override Task HandleAsync(string note, CancellationToken stop) => null;
}
class Drop : Endpoint<string> { public override void Configure() => Delete("/notes/{id}"); }
class Odd : Endpoint<string>;"#,
        &["FastEndpoints"],
    );
    check(
        &routes(&checkout),
        expect![[r#"
        3 routes, incomplete
        3 (by name): a package is missing, so told by the project's references, usings and names
        routes not read: Odd at Code.cs:13
        Code.cs
          5 GET /notes  List.HandleAsync  anonymous  (by name)
          10 POST /notes  Add.HandleAsync  authorize(roles: editor)  (by name)
          12 DELETE /notes/{id}  Drop  authorize  (by name)"#]],
    );
}

#[test]
fn a_demand_in_a_lambda_that_may_not_run_guards_nothing_outside_it() {
    let code = r#"var app = WebApplication.Create();
var route = app.MapGet("/open", () => 1);
Action guard = () => route.RequireAuthorization();
Action map = () => app.MapGet("/shut", () => 1).RequireAuthorization();"#;
    check(
        &routes(&web(code, &[])),
        expect![[r#"
        2 routes, complete
        Code.cs
          2 GET /open  lambda  possibly open: authorize only if its function is called
          4 GET /shut  lambda  authorize"#]],
    );
}
