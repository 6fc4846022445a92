//! Reading code that uses real libraries, and the libraries themselves.

use serde_json::json;

use crate::harness::{Checkout, project_with_packages};

#[test]
fn a_restored_package_binds() {
    let Some(checkout) = Checkout::with_packages() else { return };
    checkout.write("App.csproj", project_with_packages(&[("Serilog", "4.4.0")], ""));
    checkout.write("Use.cs", r#"class Use { void Run() => Serilog.Log.Information("ran"); }"#);
    checkout.dotnet(&["restore"]);
    let answer = checkout.call_json("find_references", json!({"symbol": "Serilog.Log.Information(string)"}));
    assert_eq!((&answer["total"], &answer["complete"]), (&json!(1), &json!(true)));
}
