//! The embedded API, against signatures known from .NET's documentation.

use std::sync::Arc;

use expect_test::expect;
use sharpsight_metadata::Assembly;
use sharpsight_metadata::embedded::{Framework, Pack, assemblies};

use crate::render::{declaration, find, members};

fn assembly(framework: Framework, pack: Pack, name: &str) -> Arc<Assembly> {
    assemblies(framework, pack).into_iter().find(|assembly| assembly.name() == name).unwrap()
}

fn runtime(framework: Framework) -> Arc<Assembly> {
    assembly(framework, Pack::NetCore, "System.Runtime")
}

/// The overloads of a member, one a line.
fn overloads(assembly: &Assembly, type_name: &str, arity: u16, name: &str) -> String {
    let index = find(assembly, type_name, arity);
    let mut lines = String::new();
    for (member, line) in assembly.members(index).iter().zip(members(assembly, index)) {
        if member.name == name {
            lines += &format!("{type_name}: {line}\n");
        }
    }
    lines
}

#[test]
fn signatures_keep_their_annotations() {
    let runtime = runtime(Framework::Net10);
    let signatures = [
        overloads(&runtime, "String", 0, "IsNullOrEmpty"),
        overloads(&runtime, "String", 0, "Chars"),
        overloads(&runtime, "String", 0, "ToString"),
        overloads(&runtime, "Object", 0, "ToString"),
        overloads(&runtime, "Decimal", 0, "MinusOne"),
        overloads(&runtime, "Math", 0, "DivRem"),
        overloads(&runtime, "ReadOnlySpan", 1, "Item"),
    ];
    let expected = expect![[r#"
        String: Public static Method Boolean IsNullOrEmpty([NotNullWhen(false)] String? value)
        String: Public Indexer Char Chars(Int32 index) { Public get }
        String: Public override Method String ToString
        String: Public Method String ToString(IFormatProvider? provider)
        Object: Public virtual Method String? ToString
        Decimal: Public static const Field Decimal MinusOne = -1e-0m
        Math: Public static Method ValueTuple<Byte, Byte>(Quotient, Remainder) DivRem(Byte left, Byte right)
        Math: Public static Method ValueTuple<Int16, Int16>(Quotient, Remainder) DivRem(Int16 left, Int16 right)
        Math: Public static Method ValueTuple<Int32, Int32>(Quotient, Remainder) DivRem(Int32 left, Int32 right)
        Math: Public static Method Int32 DivRem(Int32 a, Int32 b, Out Int32 result)
        Math: Public static Method ValueTuple<Int64, Int64>(Quotient, Remainder) DivRem(Int64 left, Int64 right)
        Math: Public static Method Int64 DivRem(Int64 a, Int64 b, Out Int64 result)
        Math: Public static Method ValueTuple<IntPtr, IntPtr>(Quotient, Remainder) DivRem(IntPtr left, IntPtr right)
        Math: Public static Method ValueTuple<SByte, SByte>(Quotient, Remainder) DivRem(SByte left, SByte right)
        Math: Public static Method ValueTuple<UInt16, UInt16>(Quotient, Remainder) DivRem(UInt16 left, UInt16 right)
        Math: Public static Method ValueTuple<UInt32, UInt32>(Quotient, Remainder) DivRem(UInt32 left, UInt32 right)
        Math: Public static Method ValueTuple<UInt64, UInt64>(Quotient, Remainder) DivRem(UInt64 left, UInt64 right)
        Math: Public static Method ValueTuple<UIntPtr, UIntPtr>(Quotient, Remainder) DivRem(UIntPtr left, UIntPtr right)
        ReadOnlySpan: Public Indexer RefReadonly !0 Item(Int32 index) { Public get }
    "#]];
    expected.assert_eq(&signatures.concat());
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
