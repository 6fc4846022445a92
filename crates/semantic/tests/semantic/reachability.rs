//! Whether a lambda's block can run to its end, seen in the overload that the lambda chooses.
//!
//! A lambda that returns nothing fits `Func<int>` only if its end is unreachable, and then fits it
//! better than `Action`. The compiler of the .NET 10 SDK agrees with each line of the tables.

use std::sync::Arc;

use sharpsight_metadata::embedded::Framework;
use sharpsight_semantic::{CompilationId, CompilationInput, FileId, Model, Role};
use sharpsight_syntax::LanguageVersion;

use self::End::{Reachable, Undecided, Unreachable};
use crate::fixture::{compilation, on_large_stack, uses};

#[derive(Clone, Copy, Debug, PartialEq)]
enum End {
    Reachable,
    Unreachable,
    Undecided,
}

const DECLARATIONS: &str = "
using System; using System.Collections.Generic;
enum Small : byte { A, B }
class Shape { public bool Flag; public Shape Next; public virtual bool Open => true; }
class Circle : Shape { public override bool Open => false; }
class Square : Shape { }
record Pair(bool Left, bool Right);
class Bag { public int Count => 0; }
partial class A<T> {
    const bool Yes = true; const int One = 1; const string Nothing = null;
    Exception e; bool b, c; bool? maybe; int n; int? count; byte octet; char letter; uint size;
    long big; nint native; double real; float single; decimal money; string text; object any;
    T item; Small small; Shape shape; Circle circle; Pair pair; Bag bag; bool[] flags;
    List<int> list; (bool Key, int Value) entry; (Pair, int) nested;
    static void Take(Action reachable) { }
    static void Take(Func<int> unreachable) { }
}
";

/// What is found for each of these blocks.
fn ends_of(version: LanguageVersion, blocks: &[&str]) -> Vec<End> {
    let mut code = format!("{DECLARATIONS} partial class A<T> {{");
    let mut calls = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        code += &format!("\nvoid M{index}() {{ ");
        calls.push(code.len() as u32);
        code += &format!("Take(() => {{ {block} }}); }}");
    }
    code += "}";
    let mut ends = Vec::new();
    on_large_stack(|| {
        let input = CompilationInput {
            language_version: version,
            ..compilation("App", Framework::Net10, &code)
        };
        let tree = Arc::clone(&input.files[0]);
        let model = Model::new(vec![input]);
        let uses = uses(&model, FileId { compilation: CompilationId(0), index: 0 }, &tree);
        for at in calls {
            let call = uses.iter().find(|found| found.at == at && found.role == Role::Name);
            ends.push(match &call.unwrap().target {
                Ok(symbol) if model.doc_id(*symbol).unwrap().contains("Action") => Reachable,
                Ok(_) => Unreachable,
                Err(_) => Undecided,
            });
        }
    });
    ends
}

/// Each line of the table is a block of its own.
#[track_caller]
fn check(expected: End, table: &str) {
    let blocks: Vec<_> = table.trim().lines().map(str::trim).collect();
    let mut wrong = Vec::new();
    for (block, end) in blocks.iter().zip(ends_of(LanguageVersion::default(), &blocks)) {
        if end != expected {
            wrong.push(format!("{end:?}: {block:.200}"));
        }
    }
    assert!(wrong.is_empty(), "expected {expected:?}, but found\n{}", wrong.join("\n"));
}

/// Each line is a value, a `:` and patterns that `;` separates. They become a `switch` whose every
/// section throws, so its end is unreachable just if the patterns match every value.
#[track_caller]
fn check_switches(expected: End, table: &str) {
    let mut blocks = String::new();
    for line in table.trim().lines() {
        let (value, patterns) = line.trim().split_once(": ").unwrap();
        let cases: String =
            patterns.split(';').map(|case| format!("case {case}: throw e;")).collect();
        blocks += &format!("switch ({value}) {{ {cases} }}\n");
    }
    check(expected, &blocks);
}

#[test]
fn branches_and_loops() {
    check(
        Unreachable,
        "
        throw e; n++;
        if (b) throw e; else if (c) throw e; else throw e;
        if (Yes) throw e;
        if (b) throw e; else if (true) throw e;
        if (One > 2) { } else throw e;
        while (true) { if (false) break; }
        while (true) { throw e; break; }
        while (true) { while (b) break; switch (n) { default: break; } }
        for (;;) { continue; }
        for (; Yes; n++) { foreach (var x in list) break; }
        do { throw e; } while (b);
        do { continue; } while (true);
        do { if (false) continue; throw e; } while (b);
        lock (any) checked { unchecked { throw e; } }
        using (new System.IO.MemoryStream()) throw e;
        using var stream = new System.IO.MemoryStream(); throw e;
        throw e; void Local() { }
        ",
    );
    check(
        Reachable,
        "
        n++;
        if (b) throw e;
        if (false) throw e;
        if (b) throw e; else if (c) n++; else throw e;
        while (b) throw e;
        while (true) { if (b) break; }
        for (; false;) throw e;
        foreach (var x in list) throw e;
        do { continue; } while (b);
        do { switch (n) { default: continue; } } while (b);
        do { break; } while (true);
        Local(); void Local() { throw e; }
        Action inner = () => { throw e; }; inner();
        ",
    );
}

#[test]
fn labels_and_goto() {
    check(
        Unreachable,
        "
        throw e; unused: n++;
        again: n++; goto again;
        if (false) goto end; throw e; end: ;
        throw e; first: goto second; second: if (b) goto first;
        goto last; middle: throw e; last: goto middle;
        ",
    );
    check(
        Reachable,
        "
        goto end; throw e; end: ;
        while (true) { if (b) goto end; } end: ;
        goto third; first: goto end; second: goto first; third: goto second; end: ;
        ",
    );
}

#[test]
fn try_statements() {
    check(
        Unreachable,
        "
        try { throw e; } finally { }
        try { } finally { throw e; }
        try { } catch { } finally { while (true) { } }
        try { throw e; } catch (ArgumentException) { throw; } catch { throw; }
        try { throw e; } catch when (false) { }
        while (true) { try { break; } finally { throw e; } }
        do { try { continue; } finally { throw e; } } while (b);
        try { goto end; } finally { throw e; } end: ;
        try { throw e; } catch { goto end; } finally { throw e; } end: ;
        try { try { goto end; } finally { } } finally { throw e; } end: ;
        switch (One) { case 1: try { goto default; } finally { throw e; } default: break; }
        ",
    );
    check(
        Reachable,
        "
        try { throw e; } catch { }
        try { throw e; } catch when (b) { } finally { }
        while (true) { try { break; } finally { } }
        try { try { goto end; } finally { } } finally { } throw e; end: ;
        try { goto inner; throw e; inner: ; } finally { }
        try { try { goto inner; } finally { } throw e; inner: ; } finally { }
        try { try { } finally { throw e; } } catch { }
        ",
    );
}

#[test]
fn switch_sections() {
    check(
        Unreachable,
        r#"
        switch (n) { case 1: throw e; default: throw e; }
        switch (n) { case 1: goto default; default: goto case 1; }
        switch (n) { default: if (false) break; throw e; }
        switch (b) { case true: throw e; case false: throw e; default: break; }
        switch (n) { case 1 when false: break; default: throw e; }
        switch (One) { case 1: throw e; }
        switch (One) { case 1: throw e; case 2: break; default: break; }
        switch (One) { case 2: break; default: throw e; }
        switch (One) { case > 0 and < 5: throw e; }
        switch (Small.B) { case Small.A: break; case Small.B: throw e; }
        switch ("a") { case null: break; case "a": throw e; }
        switch (Nothing) { case null: throw e; case "a": break; }
        "#,
    );
    check(
        Reachable,
        r#"
        switch (n) { }
        switch (n) { case 1: break; default: throw e; }
        switch (One) { case 2: throw e; }
        switch (One) { case 2: break; case 1: goto case 2; }
        switch (One) { case 1 when b: throw e; }
        switch (b) { case true: throw e; case false: goto default; default: break; }
        switch ("abc") { case { Length: 3 }: throw e; }
        "#,
    );
}

#[test]
fn an_expression_counts_only_as_a_constant() {
    check(
        Unreachable,
        "
        while (true || false) { }
        while (!(Yes && One == 2)) { }
        while (Yes ? true : false) { }
        while (Nothing == null) { }
        ",
    );
    check(
        Reachable,
        "
        while (true || b) { }
        while (b ? true : true) { }
        n = true ? throw e : 1;
        n = n switch { _ => throw e };
        text = Nothing ?? throw e;
        if (n is var copy) throw e;
        if (One is 1) throw e;
        ",
    );
}

#[test]
fn patterns_over_numbers() {
    check_switches(
        Unreachable,
        "
        b: true; false
        b: true; not true
        n: < 0; 0; > 0
        n: <= 9; >= 10
        n: < 0 or > 9; >= 0 and <= 9
        n: >= int.MinValue
        octet: < 128; >= 128 and <= 255
        size: 0; > 0
        big: < 0; >= 0
        letter: < 'a'; >= 'a'
        native: < 0; >= 0
        small: Small.A; > Small.A
        real: < 0; >= 0; double.NaN
        single: <= 1f; >= 1.0000001f; float.NaN
        money: < 0; >= 0
        n: var _ when Yes
        b: true when true; false
        ",
    );
    check_switches(
        Reachable,
        "
        b: true
        b: true; false when c
        n: < 0; > 0
        n: < 9; >= 10
        n: < int.MaxValue
        big: >= int.MinValue and <= int.MaxValue
        native: >= int.MinValue and <= int.MaxValue
        small: Small.A; Small.B
        real: < 0; >= 0
        real: <= 1; >= 2; double.NaN
        money: <= 0; >= 1
        n: var x when b
        ",
    );
}

#[test]
fn patterns_over_null_and_types() {
    check_switches(
        Unreachable,
        r#"
        any: var x
        any: null; not null
        any: null; { }
        any: null; object x
        n: int x
        n: IComparable x
        maybe: true; false; null
        count: int x; null
        text: "a"; not "a"
        text: string; null
        circle: Shape x; null
        shape: Circle; not Circle
        any: not Circle; Shape
        any: not Circle; not Square
        any: true; false; not bool
        any: int and < 0; >= 0; not int
        item: T x; null
        "#,
    );
    check_switches(
        Reachable,
        r#"
        any: { }
        any: true; false; null
        maybe: true; false
        count: int x
        text: "a"; "b"; null
        text: string x
        shape: Circle; Square; null
        any: not Shape; Circle
        any: not Shape; not IDisposable
        any: 1; not int
        any: < 0; >= 0L; not (int or long)
        item: T x
        "#,
    );
}

#[test]
fn patterns_over_parts() {
    check_switches(
        Unreachable,
        "
        (b, c): (true, _); (_, true); (false, false)
        (b, text): (true, null); (true, { }); (false, _)
        entry: (true, _); { Key: false, Value: < 0 }; { Item2: >= 0 }
        entry: var (key, value)
        pair: (true, _); (false, _); null
        pair: var (left, right); null
        nested: var ((left, right), other); (null, _)
        shape: { Flag: true }; { Flag: false }; null
        shape: { Next.Flag: true }; { Next: null or { Flag: false } }; null
        shape: Circle { Flag: true }; { Flag: false }; not Circle
        any: (_, _); not (_, _)
        ",
    );
    check_switches(
        Reachable,
        "
        (b, c): (true, _); (_, true)
        (b, b): (true, true); (false, false)
        pair: (_, _)
        pair: var (left, right)
        pair: (true, _); { Left: false }; null
        nested: var ((left, right), other)
        shape: { Flag: true }; { Open: false }; null
        shape: { Next.Flag: true }; { Next.Flag: false }; null
        shape: Circle { Open: true }; { Open: false }; not Circle
        any: (_, _); null
        bag: { Count: >= 0 }; null
        ",
    );
}

#[test]
fn patterns_over_lists() {
    check_switches(
        Unreachable,
        "
        flags: [..]; null
        flags: []; [_, ..]; null
        flags: []; [true, ..]; [false, ..]; null
        flags: []; [true]; [.., false]; [_, _, ..]; null
        flags: []; [true, ..]; [.., false]; [false, .., true]; null
        flags: { Length: 0 }; [_, .. var rest]; null
        flags: []; [_, .. []]; [_, .. [true, ..]]; [_, false, ..]; null
        flags: []; [_, .. { Length: 0 }]; { Length: > 1 }; null
        list: { Count: 0 }; { Count: > 0 }; null
        text: { Length: >= 0 }; null
        text.AsSpan(): []; [_, ..]
        ",
    );
    check_switches(
        Reachable,
        "
        flags: [..]
        flags: []; [_]; null
        flags: [true, ..]; [false, ..]; null
        flags: []; [true, ..]; [.., false]; null
        flags: []; [_, .. [_, ..]]; null
        ",
    );
}

#[test]
fn before_csharp_8_a_switch_of_plain_constants_is_never_exhaustive() {
    let blocks = [
        "switch (b) { case true: throw e; case false: throw e; }",
        "switch (b) { case true: throw e; case false when true: throw e; }",
        "switch (One) { case 1: throw e; }",
    ];
    assert_eq!(ends_of(LanguageVersion::CSharp7_3, &blocks), [Reachable, Unreachable, Unreachable]);
}

#[test]
fn a_switch_on_an_unknown_type_decides_only_what_holds_for_any_type() {
    check_switches(Undecided, "Missing.Flag: true; false");
    check_switches(Reachable, "Missing.Kind: Missing.A; Missing.B");
    check_switches(Unreachable, "Missing.Kind: null; not null");
    check(Reachable, "switch (Missing.Flag) { case true: break; case false: throw e; }");
}

#[test]
fn long_ladders_patterns_and_switches_are_walked() {
    check(Unreachable, &format!("{} throw e;", "if (n == 1) throw e; else ".repeat(20_000)));
    let numbers = |count, separator| {
        (0..count).map(|number: u32| number.to_string()).collect::<Vec<_>>().join(separator)
    };
    check_switches(Unreachable, &format!("octet: {}", numbers(256, ";")));
    check_switches(Reachable, &format!("n: {}", numbers(20_000, " or ")));
}

/// The patterns say that a pigeon has no hole, or that two share one. With more pigeons than holes
/// that is always so, but a search takes exponential time to see it.
#[test]
fn the_search_gives_up_on_pathological_patterns() {
    let pigeonhole = |holes: usize| {
        let pigeons = holes + 1;
        let mut cases = Vec::new();
        let mut add_case = |places: &[usize], value| {
            let mut items = vec!["_"; pigeons * holes];
            for &place in places {
                items[place] = value;
            }
            cases.push(format!("[{}]", items.join(", ")));
        };
        for pigeon in 0..pigeons {
            add_case(&Vec::from_iter(pigeon * holes..(pigeon + 1) * holes), "false");
            for other in 0..pigeon {
                for hole in 0..holes {
                    add_case(&[pigeon * holes + hole, other * holes + hole], "true");
                }
            }
        }
        format!("flags: not {{ Length: {} }}; {}", pigeons * holes, cases.join(";"))
    };
    check_switches(Unreachable, &pigeonhole(3));
    check_switches(Undecided, &pigeonhole(9));
}
