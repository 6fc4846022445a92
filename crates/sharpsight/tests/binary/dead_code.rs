//! `find_dead_code_candidates`.

use expect_test::expect;
use serde_json::{Value, json};

use crate::harness::{Checkout, project};
use crate::snapshot::check;

fn candidates(checkout: &Checkout, arguments: Value) -> Vec<String> {
    let answer = checkout.call_json("find_dead_code_candidates", arguments);
    let describe = |it: &Value| {
        format!("{} {}", it["name"].as_str().unwrap(), it["confidence"].as_str().unwrap())
    };
    answer["candidates"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn what_only_dead_code_uses_is_found_too() {
    let checkout = Checkout::of(
        "public class Api {
            public void Run() => ((IStep)new Step()).Go();
            void Lone() => Helper();
            void Helper() { }
            void Again() => Again();
            int Named => 0;
            public string Name => \"Named\";
        }
        interface IStep { void Go(); void Skip(); }
        class Step : IStep, System.IDisposable { void IStep.Go() => Own(); public void Skip() { } void Own() { } public void Dispose() { } }
        class Orphan { Orphan Self() => this; }",
    );
    let expected = [
        "Api.Lone() high",
        "Api.Again() high",
        "Orphan high",
        "Api.Helper() medium",
        "Api.Named medium",
        "IStep.Skip() medium",
        "Step.Skip() medium",
    ];
    assert_eq!(candidates(&checkout, json!({})), expected);
    assert_eq!(
        candidates(&checkout, json!({"includePublicTypes": true}))[..2],
        ["Orphan high", "Api medium"]
    );
    let verdict =
        |symbol: &str| checkout.call("find_dead_code_candidates", json!({"symbol": symbol}));
    check(
        &verdict("Step.Own"),
        expect![[r#"
            Step.Own()  Code.cs:10:104
            alive:
              Step.Own used by Step.IStep.Go  Code.cs:10
              Step.IStep.Go implements or overrides IStep.Go
              IStep.Go used by Api.Run  Code.cs:2
              Api.Run: public
            complete"#]],
    );
    check(
        &verdict("Api.Lone"),
        expect![[r#"
            Api.Lone()  Code.cs:3:18
            nothing alive uses it: it can be deleted
            complete"#]],
    );
    check(
        &verdict("Api.Helper"),
        expect![[r#"
            Api.Helper()  Code.cs:4:18
            nothing alive uses it, but only dead code uses it: Api.Lone
            complete"#]],
    );
}

#[test]
fn what_is_reached_unseen_is_spared() {
    let checkout = Checkout::of(
        "using System; using System.Linq; using System.Reflection; using UnityEngine;
        public class Host {
            Type[] _types = Assembly.GetExecutingAssembly().GetTypes();
            Type[] Find<T>() => _types.Where(typeof(T).IsAssignableFrom).ToArray();
            public Type[] Exports<T>() => Find<T>();
            [System.Runtime.Serialization.DataMember] int _stored;
            void Traced() { }
            public void Start() {
        #if TRACE_ALL
                Traced();
        #endif
            }
        }
        public class App { public object Run(Host host) => (host.Exports<IJob>(), System.Text.Json.JsonSerializer.Deserialize<Outer>(\"\"), typeof(Table).GetMethods(BindingFlags.Static | BindingFlags.NonPublic)); }
        interface IJob; class Nightly : IJob;
        class Outer { public Inner Part { get; set; } } class Inner { public int Size { get; set; } }
        static class Table { static void Row() { } }
        class Player : MonoBehaviour { void Update() { } void OnTriggerEnter() { } void Spare() { } }
        static class Boot { [System.Runtime.CompilerServices.ModuleInitializer] internal static void Init() { } }",
    );
    checkout.write(
        "App.csproj",
        project(r#"<ItemGroup><Reference Include="UnityEngine" /></ItemGroup>"#),
    );
    assert_eq!(candidates(&checkout, json!({})), ["Player.Spare() high"]);
}

#[test]
fn markup_keeps_alive_what_it_uses_and_no_more() {
    assert_eq!(
        candidates(&Checkout::fixture("blazor"), json!({"includePublicTypes": true})),
        ["Home.Unused() high"]
    );
}

#[test]
fn an_unresolved_name_revives_no_type_that_nothing_uses() {
    let checkout = Checkout::of(
        "public class Api { public void Go(Absent it) { it.Run(); it.Twice(); new Used(); } }
 class Used { internal void Run() { } }
 class Unused { internal void Run() { } }
 static class Extensions { internal static void Twice(this object it) { } }",
    );
    assert_eq!(candidates(&checkout, json!({})), ["Unused high"]);
}

#[test]
fn listing_members_by_reflection_lowers_the_confidence_in_public_ones() {
    let checkout = Checkout::of(
 "public class Api { public object Go() => List(new Helper()); static object List(object it) => it.GetType().GetMethods(); }
 class Helper { public void Unwrap() { } }",
 );
    assert_eq!(candidates(&checkout, json!({})), ["Helper.Unwrap() medium"]);
}

#[test]
fn a_listing_spares_private_members_only_if_its_flags_may_ask_for_them() {
    for (listing, expected) in [
        ("GetMethods()", &["Table.Hidden() high"][..]),
        ("GetMethods(BindingFlags.Static | BindingFlags.Public)", &["Table.Hidden() high"]),
        ("GetMethods(BindingFlags.Static | flags)", &[]),
        ("GetRuntimeMethods()", &[]),
        ("GetTypeInfo().DeclaredMethods", &[]),
    ] {
        let checkout = Checkout::of(&format!(
            "using System.Reflection; public class Api {{ public object Go(BindingFlags flags) => typeof(Table).{listing}; }}
            static class Table {{ public static void Row() {{ }} static void Hidden() {{ }} }}"
        ));
        assert_eq!(candidates(&checkout, json!({})), expected, "{listing}");
    }
}
