//! `fix_code`: usings and missing members.

use expect_test::expect;
use serde_json::json;

use super::{check_calls, checkout};
use crate::harness::{Checkout, project_with_packages};
use crate::snapshot::check;

#[test]
fn usings_are_added_and_removed_for_every_framework() {
    let checkout = checkout(
        r#"
--- Shop.csproj
<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFrameworks>net10.0;netstandard2.0</TargetFrameworks><LangVersion>latest</LangVersion></PropertyGroup></Project>
--- Lacking.cs
namespace Shop;

class Lacking
{
    StringBuilder text = new StringBuilder();
    int Sum(int[] all) => all.Sum();
    Timer timer;
}
--- Spare.cs
using System;
using System.IO;
using System.Linq;
using System.Net;
using System.Text;
using Shop;
using Map = System.Collections.Generic.List<int>;
using static System.Math;

namespace Shop;

/// <see cref="Stream"/>
class Spare
{
    object Run(int[] all) => from one in all select one;
#if NETSTANDARD
    StringBuilder text;
#endif
}
--- Inactive.cs
using System.Text;

class Inactive
{
#if NEVER
    StringBuilder text;
#endif
}"#,
    );
    check_calls(
        "fix_usings",
        &checkout,
        "fix_code",
        &[
            json!({"file": "Inactive.cs"}),
            json!({"file": "Spare.cs", "codes": ["CS0246"]}),
            json!({"file": "Spare.cs", "codes": ["CA1822"]}),
            json!({"project": "Shop", "applyEdits": true}),
        ],
    );
}

#[test]
fn a_namesake_does_not_stand_in_for_a_namespace_that_is_missing() {
    let checkout = Checkout::of("using Acme;\n\nclass Page { SafeFileHandle handle; }\n");
    let answer = checkout.call("fix_code", json!({"file": "Code.cs"}));
    check(
        &answer,
        expect![[r#"
            fix the code: nothing to change
            0 conflicts
            Code.cs:3 is left: a missing package may be meant, and not Microsoft.Win32.SafeHandles
            some usings may be kept for names that are not bound"#]],
    );
}

#[test]
fn missing_members_are_written() {
    let checkout = checkout(
        r#"
--- Duties.cs
#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;

namespace Shop;

public interface IStore<T>
{
    event EventHandler Changed;
    string? Name { get; init; }
    T this[int index] { get; }
    Task<T?> Load<TKey>(TKey key, out int count, CancellationToken token = default) where TKey : class, IComparable<T>, new();
    void Optional() { }
    static abstract T Parse(params string[] parts);
}

public abstract class Job
{
    protected abstract int Size { get; set; }
    public abstract T? Find<T>(ref int at);
}
--- Code.cs
#nullable enable
using System.Collections.Generic;

namespace Shop;

class Store : Job, IStore<string>
{
    int count;
}

record Lines(int Count) : IEnumerable<int>;"#,
    );
    check_calls(
        "fix_members",
        &checkout,
        "fix_code",
        &[json!({"file": "Code.cs", "applyEdits": true})],
    );
}

#[test]
#[ignore = "needs the .NET SDK"]
fn with_sdk_compiler_mode_formats_and_a_preview_writes_nothing() {
    let code = "class Cart\n{\n  int   Total() => 1;\n}\n";
    let checkout = Checkout::of(code).with_sdk();
    checkout.dotnet(&["restore"]);
    check(
        &checkout.call("fix_code", json!({"file": "Code.cs", "mode": "compiler"})),
        expect![[r#"
        dotnet format would change 1 file, not written
        1 fix
        Code.cs
          3 WHITESPACE Fix whitespace formatting"#]],
    );
    assert_eq!(checkout.read("Code.cs"), code);
    let fix = json!({"file": "Code.cs", "mode": "compiler", "codes": ["CA1822", "WHITESPACE"], "applyEdits": true});
    check(
        &checkout.call("fix_code", fix),
        expect![[r#"
        dotnet format: 1 file written
        0 new errors, 0 mended, 0 remain
        2 fixes
        Code.cs
          3 CA1822 Member 'Total' does not access instance data and can be marked as static
          1 WHITESPACE Fix whitespace formatting"#]],
    );
    check(
        &checkout.read("Code.cs"),
        expect![[r#"
        class Cart
        {
            static int Total() => 1;
        }
    "#]],
    );
}

#[test]
fn a_member_that_only_lacks_a_using_is_not_written_twice() {
    let checkout = Checkout::of("class A : I { public void Put(StringBuilder text) { } }\n");
    checkout.write("I.cs", "interface I { void Put(System.Text.StringBuilder text); }\n");
    checkout.call("fix_code", json!({"file": "Code.cs", "applyEdits": true}));
    let expected =
        "using System.Text;\n\nclass A : I { public void Put(StringBuilder text) { } }\n";
    assert_eq!(checkout.read("Code.cs"), expected);
}

#[test]
fn of_two_types_of_a_name_the_one_with_the_used_members_is_imported() {
    let checkout = Checkout::of("class A { int Of(Season season) => season.Year; }\n");
    let types =
        "namespace Db { class Season { } }\nnamespace Tv { class Season { public int Year; } }\n";
    checkout.write("Types.cs", types);
    checkout.call("fix_code", json!({"file": "Code.cs", "applyEdits": true}));
    assert_eq!(
        checkout.read("Code.cs"),
        "using Tv;\n\nclass A { int Of(Season season) => season.Year; }\n"
    );
}

#[test]
fn the_type_that_a_property_is_named_after_is_imported() {
    let code = "class A : Item { bool IsRed => Color == Color.Red; }\n";
    let checkout = Checkout::of(code);
    let types =
        "namespace Paint { enum Color { Red } }\nclass Item { internal Paint.Color Color; }\n";
    checkout.write("Types.cs", types);
    checkout.call("fix_code", json!({"file": "Code.cs", "applyEdits": true}));
    assert_eq!(checkout.read("Code.cs"), format!("using Paint;\n\n{code}"));
}

#[test]
fn a_namesake_without_the_used_members_does_not_stand_in_for_a_missing_package() {
    let checkout = Checkout::of("class A { string Of(Video video) => video.Site; }\n");
    checkout.write("App.csproj", project_with_packages(&[("Films", "1.0.0")], ""));
    checkout.write("Types.cs", "namespace Library { class Video { } }\n");
    check(
        &checkout.call("fix_code", json!({"file": "Code.cs"})),
        expect![[r#"
            fix the code: nothing to change
            0 conflicts
            Code.cs:1 is left: the name in Library lacks a member that the code uses"#]],
    );
}

#[test]
fn an_interface_with_members_to_write_is_as_good_a_choice_as_an_empty_one() {
    let checkout = Checkout::of("class A : IShop { public void Buy() { } }\n");
    checkout.write("Shop.cs", "namespace Shop { interface IShop { void Buy(); void Sell(); } }\n");
    checkout.write("Legacy.cs", "namespace Legacy { interface IShop { } }\n");
    check(
        &checkout.call("fix_code", json!({"file": "Code.cs"})),
        expect![[r#"
        fix the code: nothing to change
        0 conflicts
        Code.cs:1 needs a choice: Shop or Legacy"#]],
    );
}

#[test]
fn the_number_of_type_arguments_settles_a_choice() {
    let checkout = Checkout::of("class A { public IList<int> All; }\n");
    checkout.call("fix_code", json!({"file": "Code.cs", "applyEdits": true}));
    assert!(checkout.read("Code.cs").starts_with("using System.Collections.Generic;\n\nclass"));
}
