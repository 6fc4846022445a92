//! The models of the generators that come with the SDK and with Microsoft.Extensions.

use expect_test::expect;
use serde_json::json;

use super::{modelled, survives_typing, with_code};
use crate::harness::{Checkout, project_with_packages, reference, solution};
use crate::snapshot::{cases, check};

const PACKAGES: &[(&str, &str)] = &[("Microsoft.Extensions.Telemetry.Abstractions", "10.9.0")];

const SERVICES: &str = r#"
class Mail { [System.ComponentModel.DataAnnotations.Required] public string Host { get; } }
[OptionsValidator] partial class Validator : IValidateOptions<Mail>;
partial class Job {
    ILogger log;
    [LoggerMessage] internal partial void Sent([LogProperties] Mail @in);
    [LoggerMessage] static partial void Plain(ILogger logger);
    [Counter<int>("a.-b", "class", "no name")] static partial Sales Create(Meter meter);
}"#;

fn web_project(framework: &str) -> String {
    project_with_packages(&[], "").replace("NET.Sdk", "NET.Sdk.Web").replace("net10.0", framework)
}

#[test]
fn validators_loggers_and_metrics_need_no_package() {
    check(
        &modelled(&with_code(PACKAGES, SERVICES)),
        expect![[r#"
        #nullable enable
        partial class Job {
            internal partial void Sent(Mail @in) {
                _ = log;
                _ = default(Mail).Host;
            }
        }
        #nullable enable
        partial class Validator {
            public Microsoft.Extensions.Options.ValidateOptionsResult Validate(string? name, Mail options) {
                _ = default(Mail).Host;
                throw null;
            }
        }
        #nullable enable
        partial class Job {
            static partial Sales Create(Meter meter) {
                throw null;
            }
        }
        internal sealed class Sales {
            public Sales(System.Diagnostics.Metrics.Counter<int> counter) { }
            public void Add(int value, object? a_b, object? @class) {
            }
        }
    "#]],
    );
}

#[test]
fn half_typed_services_give_sound_text() {
    survives_typing(PACKAGES, SERVICES);
}

#[test]
fn tests_can_name_the_program_of_asp_net_core_10() {
    let answers = cases(["net9.0", "net10.0"], |framework| {
        let checkout = Checkout::empty();
        checkout.write("All.slnx", solution(&["Web", "Tests"]));
        checkout.write("Web/Web.csproj", web_project(framework));
        checkout.write("Web/Program.cs", "System.Console.WriteLine();");
        checkout.write("Tests/Tests.csproj", project_with_packages(&[], &reference("Web")));
        checkout.write("Tests/Host.cs", "class Host { Program program; }");
        checkout
            .call("get_diagnostics", json!({"mode": "quick"}))
            .lines()
            .next()
            .unwrap()
            .to_owned()
    });
    check(
        &answers,
        expect![[r#"
            > net9.0
            1 error, 1 warning in 1 file
            > net10.0
            0 errors, 1 warning in 1 file
        "#]],
    );
}

#[test]
fn a_program_that_is_declared_keeps_its_accessibility() {
    let checkout = Checkout::empty();
    checkout.write("Web.csproj", web_project("net10.0"));
    checkout.write("Program.cs", "System.Console.WriteLine(); partial class Program;");
    assert_eq!(modelled(&checkout), "");
}

#[test]
fn windows_forms_configures_the_namespace_of_main_unless_the_name_is_taken() {
    let forms = "<PropertyGroup><OutputType>WinExe</OutputType>\
        <UseWindowsForms>true</UseWindowsForms></PropertyGroup>";
    let checkout = Checkout::empty();
    checkout.write("App.csproj", project_with_packages(&[], forms));
    checkout.write("Program.cs", "namespace Till { class Program { static void Main() { } } }");
    check(
        &modelled(&checkout),
        expect![[r#"
        namespace Till;
        internal static partial class ApplicationConfiguration {
            public static void Initialize() { }
        }
    "#]],
    );
    checkout.write("Settings.cs", "namespace Settings; class ApplicationConfiguration;");
    assert_eq!(modelled(&checkout), "");
}
