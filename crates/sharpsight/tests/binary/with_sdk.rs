//! What only the real SDK can judge: routes as a running application has them, and builds after
//! renames.

use serde_json::json;

use crate::editing::{RENAMES_IN_BLAZOR, RENAMES_IN_PAGES};
use crate::harness::Checkout;
use crate::system::{FIXTURE_ROUTES, routes};

const LIST_ROUTES: &str = r#"
foreach (var route in ((IEndpointRouteBuilder)app).DataSources.SelectMany(source => source.Endpoints).OfType<RouteEndpoint>())
    foreach (var verb in route.Metadata.GetMetadata<IHttpMethodMetadata>()?.HttpMethods ?? ["*"])
        Console.WriteLine($"route {verb} /{route.RoutePattern.RawText!.Trim('/')}");
"#;

fn routes_at_run_time(checkout: &Checkout, folder: &str) -> Vec<String> {
    let program = format!("{folder}/Program.cs");
    checkout.write(&program, checkout.read(&program).replace("app.Run();", LIST_ROUTES));
    let output = checkout.dotnet(&["run", "--project", folder]);
    let mut found: Vec<_> =
        output.lines().filter_map(|line| line.strip_prefix("route ")).map(str::to_owned).collect();
    found.sort();
    found
}

#[test]
#[ignore = "needs the .NET SDK"]
fn routes_are_those_that_asp_net_core_lists() {
    let shop = Checkout::copy_of("examples/shop");
    assert_eq!(routes(&shop), routes_at_run_time(&shop, "src/Shop.Web"));
    assert_eq!(routes_at_run_time(&Checkout::fixture("pages"), "."), FIXTURE_ROUTES);
}

#[test]
#[ignore = "needs the .NET SDK"]
fn razor_builds_after_renames() {
    for (fixture, renames) in [("pages", RENAMES_IN_PAGES), ("blazor", RENAMES_IN_BLAZOR)] {
        let checkout = Checkout::fixture(fixture).with_sdk();
        for (symbol, new_name) in renames {
            let arguments = json!({"symbol": symbol, "newName": new_name, "applyEdits": true, "acceptRisks": true});
            let answer = checkout.call_json("rename_symbol", arguments);
            assert_eq!(answer["applied"], true, "{answer}");
        }
        checkout.dotnet(&["build", "-warnaserror"]);
    }
}
