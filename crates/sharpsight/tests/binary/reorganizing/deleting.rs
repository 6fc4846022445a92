//! `delete_symbol`: what goes along, and what stops it.

use serde_json::json;

use super::{check_calls, checkout};
use crate::harness::Checkout;

#[test]
fn a_deletion_takes_what_only_served_it() {
    let checkout = checkout(
        r#"
--- Shop.csproj
<Project Sdk="Microsoft.NET.Sdk.Web"><PropertyGroup><TargetFramework>net10.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>
--- Program.cs
using Shop;
using Shop.Mail;

var builder = WebApplication.CreateBuilder(args);
builder.Services.AddScoped<IMailer, Mailer>();
builder.Services.AddScoped<IStore, Store>()
    .AddSingleton<Clock>()
    .AddScoped<Cart>();
builder.Build().Run();
--- Mail/IMailer.cs
namespace Shop.Mail;

public interface IMailer { void Send(); }
--- Mail/Mailer.cs
namespace Shop.Mail;

public class Mailer : IMailer { public void Send() => Texts.Even(2); }
--- Texts.cs
namespace Shop;

static class Texts
{
    public static bool Even(int n) => n == 0 || Odd(n - 1);

    static bool Odd(int n) => n != 0 && Even(n - 1);

    public static void Shared() { }
}
--- Store.cs
using System.Text;

namespace Shop;

public interface IStore
{
    void Load();

    void Save();
}

/// <summary>See <see cref="Save"/>.</summary>
/// <seealso cref="Clock"/>
public class Store : IStore
{
    public void Load() => Texts.Shared();

    #region Saving
    // Writes it all.
    /// <inheritdoc/>
    [Obsolete]
    public void Save() => new StringBuilder(); // Slow.
    #endregion
}

public class Clock { }

public class Cart(IStore store) { void Open() => store.Load(); }"#,
    );
    check_calls(
        "deletion",
        &checkout,
        "delete_symbol",
        &[
            json!({"symbol": "IStore.Save"}),
            json!({"symbol": "IStore.Load"}),
            json!({"symbol": "Store.Save"}),
            json!({"symbol": "Shop.Store"}),
            json!({"symbol": "Clock"}),
            json!({"symbol": "IMailer", "withUnused": true, "applyEdits": true}),
        ],
    );
}

#[test]
fn a_deletion_changes_no_behaviour_silently() {
    let checkout = checkout(
        r#"
--- Code.cs
using System.Collections.Generic;

enum Size
{
    Small,
    Medium, // Rare.
    Large,
    Huge
}

class Base { public virtual void Run() { } public virtual void Stop() { } }

class Job : Base
{
    static int count;
    int number = ++count;
    System.Threading.Timer timer = new(_ => { }, null, 0, 1);
    List<int> plain = new() { 1 };
    int a = 1, b = 2, c = 3;

    static Job() { count = 1; }

    public override void Run() { count++; }

    public override void Stop() => base.Stop();

    public override string ToString() => "job";

    void Use(Base other) { other.Run(); other.Stop(); }
}"#,
    );
    let one = |symbol: &str| json!({"symbol": symbol});
    let mut calls = Vec::from(
        [
            "Size.Medium",
            "Size.Huge",
            "Job.number",
            "Job.timer",
            "Job.plain",
            "Code.cs:21",
            "Job.Run",
            "Job.Stop",
            "Job.ToString",
            "System.String",
        ]
        .map(one),
    );
    calls.push(json!({"symbols": ["Job.a", "Job.c"]}));
    calls.push(json!({"symbols": ["Job.Use", "Base.Run"]}));
    check_calls("behaviour", &checkout, "delete_symbol", &calls);
    check_calls(
        "patch",
        &checkout,
        "apply_patch",
        &[json!({"symbol": "Job.Stop", "newString": ""})],
    );
}

#[test]
fn what_the_runtime_or_reflection_calls_is_not_deleted_in_silence() {
    let checkout = Checkout::of(
        "class A {\npublic A() { }\npublic A(int a) { }\n\
         [System.Runtime.CompilerServices.ModuleInitializer]\n\
         internal static void Init() { System.Activator.CreateInstance<A>(); } }",
    );
    let delete = |symbol| checkout.call("delete_symbol", json!({"symbol": symbol}));
    assert!(delete("A.Init").contains("the runtime runs this"));
    assert!(delete("Code.cs:2").contains("reflection may create A"));
}

#[test]
fn a_member_that_reflection_lists_or_looks_up_is_a_risk() {
    let checkout = Checkout::of(
        "class A { static void Step() { } static object All() => typeof(A).GetMethods(); }\n\
         class B { static void Rows() { } static void Idle() { } object? One() => GetType().GetMethod(nameof(Rows)); }",
    );
    let deletion = checkout.call("delete_symbol", json!({"symbol": "A.Step"}));
    assert!(deletion.contains("A.Step: reflection finds it"), "{deletion}");
    let change = |symbol| {
        checkout.call_json("change_signature", json!({"symbol": symbol, "parameters": "int a"}))
    };
    assert_eq!(
        (&change("B.Rows")["safe"], &change("B.Idle")["safe"]),
        (&json!(false), &json!(true))
    );
}
