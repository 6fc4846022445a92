//! The embedded API, against signatures known from .NET's documentation.

use std::sync::Arc;

use sharpsight_metadata::Assembly;
use sharpsight_metadata::embedded::{Framework, Pack, assemblies};

use crate::render::{declaration, find, members};

fn assembly(framework: Framework, pack: Pack, name: &str) -> Arc<Assembly> {
    assemblies(framework, pack).into_iter().find(|assembly| assembly.name() == name).unwrap()
}

fn runtime(framework: Framework) -> Arc<Assembly> {
    assembly(framework, Pack::NetCore, "System.Runtime")
}

#[track_caller]
fn assert_has(assembly: &Assembly, name: &str, arity: u16, expected: &str) {
    let members = members(assembly, find(assembly, name, arity));
    assert!(members.iter().any(|member| member == expected), "no `{expected}` in {members:#?}");
}

#[test]
fn signatures_keep_their_annotations() {
    let runtime = runtime(Framework::Net10);
    assert_has(
        &runtime,
        "String",
        0,
        "Public static Method Boolean IsNullOrEmpty([NotNullWhen(false)] String? value)",
    );
    assert_has(&runtime, "String", 0, "Public Indexer Char Chars(Int32 index) { Public get }");
    assert_has(&runtime, "String", 0, "Public override Method String ToString");
    assert_has(&runtime, "Object", 0, "Public virtual Method String? ToString");
    assert_has(&runtime, "Decimal", 0, "Public static const Field Decimal MinusOne = -1e-0m");
    assert_has(
        &runtime,
        "Math",
        0,
        "Public static Method ValueTuple<Int32, Int32>(Quotient, Remainder) DivRem(Int32 left, Int32 right)",
    );
    assert_has(
        &runtime,
        "ReadOnlySpan",
        1,
        "Public Indexer RefReadonly !0 Item(Int32 index) { Public get }",
    );
    assert_eq!(
        declaration(&runtime, find(&runtime, "IEnumerable", 1)),
        "Public abstract Interface IEnumerable<out allows_ref_struct T?> : IEnumerable"
    );
}

#[test]
fn each_release_has_its_own_api() {
    let has_lock = |framework| runtime(framework).types().iter().any(|entry| entry.name == "Lock");
    assert_eq!(
        [Framework::Net8, Framework::Net9, Framework::Net10].map(has_lock),
        [false, true, true]
    );
    let has_span = |framework| {
        assembly(framework, Pack::NetCore, "netstandard")
            .types()
            .iter()
            .any(|entry| entry.name == "Span")
    };
    assert_eq!([Framework::NetStandard20, Framework::NetStandard21].map(has_span), [false, true]);
    assert!(assemblies(Framework::NetStandard21, Pack::AspNetCore).is_empty());
}

#[test]
fn facades_forward_to_the_real_assemblies() {
    let facade = assembly(Framework::Net8, Pack::NetCore, "netstandard");
    let home = |name: &str, arity| {
        facade.forwarded_to("System.Collections.Generic".into(), name.into(), arity)
    };
    assert_eq!(home("List", 1).unwrap(), "System.Collections");
    assert_eq!(home("List", 2), None);
}

#[test]
fn aspnetcore_has_extension_classes_and_nested_types() {
    let routing = assembly(Framework::Net9, Pack::AspNetCore, "Microsoft.AspNetCore.Routing");
    assert!(
        routing.types()[find(&routing, "EndpointRouteBuilderExtensions", 0) as usize]
            .has_extensions
    );
    let http = assembly(Framework::Net9, Pack::AspNetCore, "Microsoft.AspNetCore.Http");
    let nested = http.nested(find(&http, "HeaderDictionary", 0));
    assert_eq!(
        nested.iter().map(|index| http.types()[*index as usize].name).collect::<Vec<_>>(),
        ["Enumerator"]
    );
}

/// Fails when the model has changed and the snapshot has not.
#[test]
fn every_stored_type_decodes() {
    let mut count = 0;
    for assembly in assemblies(Framework::NetStandard20, Pack::NetCore) {
        for index in 0..assembly.types().len() as u32 {
            count += assembly.type_info(index).interfaces.len() + assembly.members(index).len();
        }
    }
    assert!(count > 25_000, "{count}");
}
