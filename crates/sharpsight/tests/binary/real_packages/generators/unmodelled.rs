//! The generators of the catalog, for real: before a build, after it, and after edits.

use expect_test::expect;
use serde_json::json;

use crate::generators::rename;
use crate::harness::{Checkout, project_with_packages};
use crate::snapshot::{cases, check};

const PACKAGES: [(&str, &str); 6] = [
    ("Riok.Mapperly", "4.3.1"),
    ("Vogen", "8.0.7"),
    ("Refit", "15.2.0"),
    ("Mediator.Abstractions", "3.0.2"),
    ("Mediator.SourceGenerator", "3.0.2"),
    ("Microsoft.Extensions.DependencyInjection", "10.0.0"),
];

const FILES: [(&str, &str); 7] = [
    ("Car.cs", "public class Car { public System.TimeSpan Age { get; set; } }"),
    (
        "Cars.cs",
        "public class CarDto { public int Age { get; set; } }
        [Riok.Mapperly.Abstractions.Mapper] public static partial class Cars {
            public static partial CarDto ToDto(Car car);
            private static int Years(System.TimeSpan age) => age.Days / 365;
        }",
    ),
    (
        "Plate.cs",
        "[Vogen.ValueObject<int>] public partial struct Plate {
            private static Vogen.Validation Validate(int number) => Vogen.Validation.Ok;
        }",
    ),
    ("Seat.cs", "[Vogen.ValueObject<int>] public partial struct Seat { }"),
    (
        "Api.cs",
        r#"public class Filter { public int Page { get; set; } }
        public interface IApi { [Refit.Get("/{filter.Page}")] System.Threading.Tasks.Task Find(Filter filter); }"#,
    ),
    (
        "Ping.cs",
        "using System.Threading; using System.Threading.Tasks;
        public record Ping : Mediator.IRequest<int>;
        public class Pinger : Mediator.IRequestHandler<Ping, int> {
            public ValueTask<int> Handle(Ping ping, CancellationToken token) => new(1);
        }",
    ),
    (
        "Use.cs",
        "using Microsoft.Extensions.DependencyInjection;
        public class Use {
            public int A() => Plate.From(1).Value;
            public int B() => Seat.From(1).Value;
            public void C(IServiceCollection services) => services.AddMediator();
        }",
    ),
];

/// The first line of the check and of four searches, and the generators that they name.
fn verdicts(checkout: &Checkout) -> String {
    let mut lines = Vec::new();
    let checked = checkout.call_json("get_diagnostics", json!({}));
    lines.push(format!("{} errors", checked["total"]));
    for possible in checked["possibleErrors"].as_array().into_iter().flatten() {
        lines.push(format!("possible at line {}: {}", possible["line"], possible["generator"]));
    }
    for symbol in ["Cars.Years", "Plate.Validate", "T:Pinger", "Filter.Page"] {
        let found = checkout.call_json("find_references", json!({"symbol": symbol}));
        let (is_used, doubt) = (found["total"] != 0, &found["unresolved"][0]["generator"]);
        lines.push(format!("{symbol}: used {is_used}, in doubt {doubt}"));
    }
    lines.join("\n")
}

#[test]
fn each_is_absent_then_fresh_then_stale_by_what_it_reads() {
    let Some(checkout) = Checkout::with_packages() else { return };
    checkout.write("App.csproj", project_with_packages(&PACKAGES, ""));
    for (name, text) in FILES {
        checkout.write(name, text);
    }
    checkout.dotnet(&["restore"]);
    check(
        &verdicts(&checkout),
        expect![[r#"
        0 errors
        possible at line 5: "Mediator"
        possible at line 3: "Vogen"
        possible at line 4: "Vogen"
        Cars.Years: used false, in doubt "Mapperly"
        Plate.Validate: used false, in doubt "Vogen"
        T:Pinger: used false, in doubt "Mediator"
        Filter.Page: used false, in doubt "Refit""#]],
    );

    checkout.dotnet(&["build", "--no-restore"]);
    let fresh = verdicts(&checkout);
    check(
        &fresh,
        expect![[r#"
        0 errors
        Cars.Years: used true, in doubt null
        Plate.Validate: used true, in doubt null
        T:Pinger: used true, in doubt null
        Filter.Page: used true, in doubt null"#]],
    );

    // A newer time alone changes nothing.
    checkout.write("Car.cs", checkout.read("Car.cs"));
    assert_eq!(verdicts(&checkout), fresh);

    let changes = [
        "T:Cars to Mapper",
        "T:Plate to Number",
        "IApi.Find to Get",
        "Cars.Years to Age",
        "Car.Age to Span",
        "Plate.Validate to Check",
    ];
    check(
        &cases(changes, |change| rename(&checkout, change)),
        expect![[r#"
            > T:Cars to Mapper
            Cars  Cars.cs:2:73
            can be renamed to Mapper: 1 edit in 1 file, not written
            0 conflicts, 1 edit, complete
            Cars.cs
              2:73 [Riok.Mapperly.Abstractions.Mapper] public static partial class Cars {
            > T:Plate to Number
            Plate  Plate.cs:1:48
            can be renamed to Number: 2 edits in 2 files, not written
            0 conflicts, 2 edits, complete
            Plate.cs
              1:48 [Vogen.ValueObject<int>] public partial struct Plate {
            Use.cs
              3:31 public int A() => Plate.From(1).Value;
            > IApi.Find to Get
            IApi.Find(Filter)  Api.cs:2:91
            can be renamed to Get: 1 edit in 1 file, not written
            0 conflicts, 1 edit, complete
            Api.cs
              2:91 public interface IApi { [Refit.Get("/{filter.Page}")] System.Threading.Tasks.Task Find(Filter filter); }
            > Cars.Years to Age
            Cars.Years(TimeSpan)  Cars.cs:4:32
            can be renamed to Age: 1 edit in 1 file, not written
            0 conflicts, 1 edit, complete
            Cars.cs
              4:32 private static int Years(System.TimeSpan age) => age.Days / 365;
            > Car.Age to Span
            Car.Age  Car.cs:1:43
            can be renamed to Span only with acceptRisks: 1 edit in 1 file, not written
            0 conflicts, 1 risk, 1 edit, incomplete
            risks
              a generated mapper pairs it by its name, and would skip it or fail
            Car.cs
              1:43 public class Car { public System.TimeSpan Age { get; set; } }
            > Plate.Validate to Check
            cannot_rename: Vogen looks for Plate.Validate(int) by its name
            Only what the solution's source declares and names can be renamed.
        "#]],
    );

    checkout.write("Car.cs", checkout.read("Car.cs").replace("System.TimeSpan", "int"));
    checkout.write("Seat.cs", checkout.read("Seat.cs").replace("<int>", "<short>"));
    check(
        &verdicts(&checkout),
        expect![[r#"
            0 errors
            possible at line 4: "Vogen"
            Cars.Years: used false, in doubt "Mapperly"
            Plate.Validate: used true, in doubt "Vogen"
            T:Pinger: used true, in doubt "Mediator"
            Filter.Page: used true, in doubt null"#]],
    );
}
