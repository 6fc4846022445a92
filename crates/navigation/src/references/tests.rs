//! A search through the filter finds exactly what binding every body finds.

use sharpsight_vfs::{Overlay, Vfs};
use sharpsight_workspace::{Options, Workspaces};

use super::*;
use crate::entity::distinct;
use crate::scope::Scope;

const LIBRARY: &str = r#"
using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
namespace Lib;
public interface IShape { int Area(); }
public class MarkAttribute : Attribute { public MarkAttribute(int level = 0) {} public int Weight { get; set; } }
public delegate void Notify(int code);
public record Point(int X, int Y);
public class Shape : IShape { public Shape() {} public Shape(int size) {} public virtual int Area() => 0; public event Notify Changed; }
public struct Money {
    public static Money operator +(Money a, Money b) => a;
    public static Money operator -(Money a) => a;
    public static Money operator ++(Money a) => a;
    public static Money operator &(Money a, Money b) => a;
    public static bool operator true(Money a) => true;
    public static bool operator false(Money a) => false;
    public static bool operator <(Money a, Money b) => true;
    public static bool operator >(Money a, Money b) => true;
    public static implicit operator Money(int cents) => default;
    public static explicit operator long(Money money) => 0;
}
public class Cursor : IDisposable { public bool MoveNext() => false; public Point Current => null; public void Dispose() {} }
public class Waiter : INotifyCompletion { public bool IsCompleted => true; public int GetResult() => 0; public void OnCompleted(Action then) {} }
public class Bag : IEnumerable {
    public void Add(int item) {}
    public int Count => 0;
    public int this[int index] { get => 0; set {} }
    public Bag Slice(int start, int length) => this;
    public Cursor GetEnumerator() => null;
    IEnumerator IEnumerable.GetEnumerator() => null;
    public Waiter GetAwaiter() => null;
    public void Deconstruct(out int first, out int second) { first = second = 0; }
    public Bag Where(Func<int, bool> test) => this;
    public Bag Select(Func<int, int> map) => this;
    public ref int GetPinnableReference() => throw null;
}
[CollectionBuilder(typeof(Builder), "Make")] public class Frozen { public IEnumerator<int> GetEnumerator() => null; }
public static class Builder { public static Frozen Make(ReadOnlySpan<int> items) => null; }
public static class Source { public static Bag B; public static Money M; public static Shape S; public static Notify N; public static Point P; public static Frozen F; public static Cursor C; }
"#;

/// Most spell neither the member that they use nor its type.
const STATEMENTS: [&str; 38] = [
    "foreach (var item in B) {}",
    "foreach (var (x, y) in B) {}",
    "await B;",
    "var (a, b) = B;",
    "_ = B is (1, 2);",
    "_ = B is [1, .. var rest];",
    "_ = B[0];",
    "_ = B[^1];",
    "_ = B[1..];",
    "B = new() { 1, 2 };",
    "B = new() { [0] = 1 };",
    "B = [1, 2];",
    "F = [1];",
    "int[] all = [.. F];",
    "_ = from n in B where n > 0 select n + 1;",
    "fixed (int* p = B) {}",
    "using (C) {}",
    "using var held = C;",
    "M += M;",
    "M = -M;",
    "M++;",
    "if (M && M) {}",
    "_ = M < M;",
    "M = 5;",
    "_ = (long)M;",
    "N(1);",
    "S.Changed += N;",
    "S = new(3);",
    "_ = new Form();",
    "_ = new Figure(1).Area();",
    "_ = S.\\u0041rea();",
    "_ = ((IShape)S).@Area();",
    "_ = S.Ar\u{200d}ea();",
    "/* — */ var shape = S; S = new /* — */ (3); shape.Area();",
    "_ = P with { X = 1 };",
    "_ = P == P;",
    "_ = nameof(S.Area);",
    "_ = $\"{S.Area()}\";",
];

const MEMBERS: [&str; 7] = [
    "[Mark(1, Weight = 2)] int marked;",
    "[MarkAttribute] void Marked() {}",
    "/// <see cref=\"Figure.Area\"/> <see cref=\"Money.operator +\"/> <see cref=\"Bag.this[int]\"/>\nint documented;",
    "class Square : Figure { public Square() : base(4) {} public override int Area() => base.Area(); }",
    "class Plain : Figure { Plain(int unused) {} }",
    "class Primary() : Figure(2);",
    "Money Price => 3;",
];

fn random_file(random: &mut fastrand::Rng, number: usize) -> String {
    let mut member = |index: usize| match random.u8(0..4) {
        0 => format!("class Inner{index} {{\n{}\n}}", MEMBERS[random.usize(..MEMBERS.len())]),
        _ => format!(
            "async void Run{index}() {{ {} }}",
            STATEMENTS[random.usize(..STATEMENTS.len())]
        ),
    };
    let members: Vec<_> = (0..1 + number % 3).map(&mut member).collect();
    format!("unsafe class File{number} {{\n{}\n}}", members.join("\n"))
}

#[test]
fn a_filtered_search_equals_binding_everything() {
    let root = std::env::temp_dir().join("memory");
    let project = r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>"#;
    let usings = "global using Lib; global using static Lib.Source; global using Figure = Lib.Shape; global using Form = Lib.Shape;";
    let mut random = fastrand::Rng::with_seed(11);
    let fixed = [("App.csproj", project), ("Library.cs", LIBRARY), ("Usings.cs", usings)]
        .map(|(name, text)| (root.join(name), text.to_owned()));
    let files: Overlay = fixed
        .into_iter()
        .chain((0..150).map(|number| {
            (root.join(format!("File{number}.cs")), random_file(&mut random, number))
        }))
        .collect();
    let control = Control::default();
    let options = Options { solution: Some(root.join("App.csproj")), ..Options::default() };
    let snapshot =
        Workspaces::new(Vfs::in_memory(files), options).open(None, &[], &control).unwrap().snapshot;

    let model = snapshot.model();
    let library = Scope::everything(&snapshot)
        .files()
        .into_iter()
        .filter(|&file| snapshot.source(file).relative_path == "Library.cs");
    let types: Vec<_> = library.flat_map(|file| model.types_in(file)).map(|(id, _)| id).collect();
    let symbols = types
        .iter()
        .flat_map(|&id| model.members(id).map(Symbol::Member).chain([Symbol::Type(id)]));
    let sites = |references: References| {
        let unresolved = references
            .blindness
            .sites
            .iter()
            .map(|site| format!("{} {:?}", site.location, site.cause));
        references
            .found
            .iter()
            .map(|found| format!("{} {:?}", found.location, found.kind))
            .chain(unresolved)
            .collect::<Vec<_>>()
    };
    // These come first, while no body has been bound whole.
    let entities = distinct(symbols.map(|symbol| Entity::new(&snapshot, symbol)));
    let filtered: Vec<_> =
        entities.iter().map(|&it| sites(find_references(it, false, &control).unwrap())).collect();
    // Members that are spelled alike, such as the two `Area`s, are searched together.
    let together = find_references_of_each(&entities, false, &control).unwrap();
    for (&entity, found) in entities.iter().zip(&together.found) {
        let rows = |all: &[Reference]| {
            Vec::from_iter(
                all.iter().map(|it| (it.location.to_string(), it.kind, it.via.is_some())),
            )
        };
        let alone = find_references(entity, false, &control).unwrap().found;
        assert_eq!(rows(found), rows(&alone), "{}", entity.full_name());
    }
    let mut implicit = 0;
    for (entity, filtered) in entities.into_iter().zip(filtered) {
        let mut everything = Filter::of(entity);
        everything.accepts_all = true;
        let expected = search(&Target::new(entity, false), &everything, &control).unwrap();
        implicit += expected.found.iter().filter(|found| found.is_implicit).count();
        assert_eq!(filtered, sites(expected), "{}", entity.full_name());
    }
    assert!(implicit > 100, "only {implicit} unspelled uses were bound");
}
