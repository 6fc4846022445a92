//! Which errors are certain while a package is missing.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, project_with_packages};
use crate::snapshot::check;

/// Every file may use `Acme`, which is missing, through a global `using`.
fn with_files(files: &[(&str, &str)]) -> String {
    let checkout = Checkout::of("global using Acme;\nglobal using static Acme.Guards;");
    checkout.write("App.csproj", project_with_packages(&[("Acme", "1.0.0")], ""));
    for (name, code) in files {
        checkout.write(name, code);
    }
    checkout.call("get_diagnostics", json!({"file": files[0].0, "minSeverity": "error"}))
}

#[test]
fn no_package_explains_a_misuse_of_what_is_in_sight() {
    let code = "using System;
using System.Collections.Generic;
class Cart {
    List lines;
    object Wrong() => new Uri(1);
    int Uncalled(string name) => name.GetHashCode;
    int Plural(int[] counts) => counts.Lengths;
    void Swapped(Action<int, string> log) => log(\"a\", 1);
    int Local(int amount) => total;
    async void Awaited() => await new Cart();
}";
    check(
        &with_files(&[("Cart.cs", code)]),
        expect![[r#"
            8 errors in 1 file (1 hidden by minSeverity)
            Cart.cs
              4:5 error CS0305 List takes another number of type arguments
              5:31 error CS1503 int does not convert to string, for uriString of Uri(string)
              6:39 error CS0428 GetHashCode is a method, and does not convert to int; call it
              7:40 error CS1061 int[] has no member Lengths; the nearest is Length
              8:50 error CS1503 string does not convert to int, for arg1 of Action<T1, T2>.Invoke(T1, T2)
              8:55 error CS1503 int does not convert to string, for arg2 of Action<T1, T2>.Invoke(T1, T2)
              9:30 error CS0103 nothing named total is in scope; the nearest is Local
              10:29 error CS1061 Cart has no member GetAwaiter"#]],
    );
}

#[test]
fn a_package_of_a_global_using_may_have_a_namesake() {
    let code = "using System.Linq;
class Cart : Module { [JsonIgnore] object All(IQueryable<int> rows) => rows.ToListAsync(); }";
    check(
        &with_files(&[("Cart.cs", code)]),
        expect![[r#"
        0 errors, 3 possible errors
        not certain, since a missing package may declare the name; run dotnet restore
          Cart.cs
            2:14 error CS0246 no type or namespace named Module is in scope; add using System.Reflection;
            2:24 error CS0246 no type or namespace named JsonIgnore is in scope; add using System.Text.Json.Serialization;
            2:77 error CS1061 IQueryable<int> has no member ToListAsync"#]],
    );
}

#[test]
fn a_name_that_another_file_imports_without_ambiguity_is_no_packages() {
    let lacking = ("Cart.cs", "class Cart { Card Get() => null; }");
    let declared = ("Pay.cs", "namespace Pay { class Card { } }");
    let heading = |other: &str| {
        let answer = with_files(&[lacking, declared, ("Till.cs", other)]);
        answer.lines().next().unwrap_or_default().to_owned()
    };
    assert_eq!(heading("using Pay; class Till { Card card; }"), "1 error in 1 file");
    for no_witness in [
        "using Pay; class Till { Pay.Card card; }",
        "using Pay; using Card = Pay.Card; class Till { Card card; }",
        "using Pay; namespace Pay.Desk { class Till { Card card; } }",
        "namespace Desk { using Pay; class Till { Card card; } }",
    ] {
        assert_eq!(heading(no_witness), "0 errors, 1 possible error", "{no_witness}");
    }
}

#[test]
fn two_types_of_one_of_the_solutions_namespaces_lack_their_using() {
    let declared = ("Pay.cs", "namespace Pay { class Card { } class Cash { } }");
    let one = "class Cart { Card Get() => null; }";
    check(
        &with_files(&[("Cart.cs", one), declared]),
        expect![[r#"
        0 errors, 1 possible error
        not certain, since a missing package may declare the name; run dotnet restore
          Cart.cs
            1:14 error CS0246 no type or namespace named Card is in scope; add using Pay;"#]],
    );
    let two = "class Cart { Card Get(Cash cash) => null; }";
    check(
        &with_files(&[("Cart.cs", two), declared]),
        expect![[r#"
        2 errors in 1 file
        Cart.cs
          1:14 error CS0246 no type or namespace named Card is in scope; add using Pay;
          1:23 error CS0246 no type or namespace named Cash is in scope; add using Pay;"#]],
    );
}

#[test]
fn a_namesake_that_lacks_the_member_is_not_what_was_meant() {
    let code = "class Cart { object Now() => Regex.Compile(); }";
    check(
        &with_files(&[("Cart.cs", code)]),
        expect![[r#"
        0 errors, 1 possible error
        not certain, since a missing package may declare the name; run dotnet restore
          Cart.cs
            1:30 error CS0103 nothing named Regex is in scope; add using System.Text.RegularExpressions;"#]],
    );
}

#[test]
fn an_inner_using_of_a_package_may_hide_a_type_further_out() {
    let code = "namespace Shop { interface Headers { } }
namespace Shop.Mail { using Acme.Mail; class Sender { object New() => new Headers(); } }";
    check(
        &with_files(&[("Sender.cs", code)]),
        expect![[r#"
        0 errors, 2 possible errors
        not certain, since a missing package may declare the name; run dotnet restore
          Sender.cs
            2:29 error CS0246 no type or namespace named Acme is in scope
            2:71 error CS0144 Headers cannot be instantiated"#]],
    );
}

#[test]
fn a_type_with_several_written_parts_awaits_no_generated_one() {
    let code = "partial class Cart { }
partial class Cart { int Get() => this.Total; }
partial class Till { int Get() => this.Total; }";
    check(
        &with_files(&[("Cart.cs", code)]),
        expect![[r#"
        1 error in 1 file, 1 possible error
        Cart.cs
          2:40 error CS1061 Cart has no member Total
        not certain, since a missing package may declare the name; run dotnet restore
          Cart.cs
            3:40 error CS1061 Till has no member Total"#]],
    );
}
