//! `extract_method`: what goes in and comes out, and what is refused.

use expect_test::expect;
use serde_json::json;

use crate::harness::Checkout;
use crate::snapshot::check;

fn extract(code: &str, start: u32, end: u32) -> String {
    let arguments =
        json!({"file": "Code.cs", "startLine": start, "endLine": end, "newName": "Part"});
    // A diff's empty lines lose their space, which rustfmt would take out of the expected text.
    Checkout::of(code).call("extract_method", arguments).replace("\n \n", "\n\n")
}

/// Extracts the first place where some text stands.
fn extract_value(code: &str, value: &str) -> String {
    let (before, _) = code.split_once(value).unwrap();
    let (line, column) =
        (before.split('\n').count(), before.rsplit('\n').next().unwrap().len() + 1);
    let arguments = json!({"file": "Code.cs", "startLine": line, "endLine": line, "newName": "Part", "startColumn": column, "endColumn": column + value.len()});
    Checkout::of(code).call("extract_method", arguments)
}

#[test]
fn variables_go_in_and_come_out_as_the_flow_needs() {
    let code = r#"class Cart
{
    private int rate;

    public int Total(int[] prices, int fee)
    {
        int count = 0, last;
        // Add them up.
        var sum = 0;
        foreach (var price in prices)
        {
            sum += price * rate;
            count++;
        }
        last = prices[^1];
        fee *= 2;
        return sum + count + last + fee;
    }
}
"#;
    check(
        &extract(code, 8, 14),
        expect![[r#"
            can extract Part: 1 file, not written
            0 conflicts, 2 hunks
            +++ Code.cs
            @@ -7,2 +7,10 @@
                     int count = 0, last;
            +        var sum = Part(prices, ref count);
            +        last = prices[^1];
            +        fee *= 2;
            +        return sum + count + last + fee;
            +    }
            +
            +    private int Part(int[] prices, ref int count)
            +    {
                     // Add them up.
            @@ -14,5 +22,4 @@
                     }
            -        last = prices[^1];
            -        fee *= 2;
            -        return sum + count + last + fee;
            +
            +        return sum;
                 }"#]],
    );
    check(
        &extract(code, 15, 16),
        expect![[r#"
            can extract Part: 1 file, not written
            0 conflicts, 1 hunk
            +++ Code.cs
            @@ -14,5 +14,10 @@
                     }
            +        Part(prices, ref fee, out last);
            +        return sum + count + last + fee;
            +    }
            +
            +    private static void Part(int[] prices, ref int fee, out int last)
            +    {
                     last = prices[^1];
                     fee *= 2;
            -        return sum + count + last + fee;
                 }"#]],
    );
    check(
        &extract(code, 17, 17),
        expect![[r#"
            can extract Part: 1 file, not written
            0 conflicts, 1 hunk
            +++ Code.cs
            @@ -16,2 +16,7 @@
                     fee *= 2;
            +        return Part(fee, count, last, sum);
            +    }
            +
            +    private static int Part(int fee, int count, int last, int sum)
            +    {
                     return sum + count + last + fee;"#]],
    );
    check(
        &extract_value(code, "price * rate"),
        expect![[r#"
            can extract Part: 1 file, not written
            0 conflicts, 2 hunks
            +++ Code.cs
            @@ -11,3 +11,3 @@
                     {
            -            sum += price * rate;
            +            sum += Part(price);
                         count++;
            @@ -18,2 +18,7 @@
                 }
            +
            +    private int Part(int price)
            +    {
            +        return price * rate;
            +    }
             }"#]],
    );
    check(
        &extract(code, 10, 12),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        conflicts
          Code.cs
            10:9 the selection is no whole statements and no whole expression"#]],
    );
}

#[test]
fn jumps_become_results() {
    let code = r#"class Cart
{
    string? Find(string[] names, int limit)
    {
        if (limit < 0)
        {
            return null;
        }
        foreach (var name in names)
        {
            if (name == "") continue;
            if (name.Length > limit) break;
            if (name.Length == limit) return name;
        }
        return "none";
    }
}
"#;
    check(
        &extract(code, 5, 8),
        expect![[r#"
            can extract Part: 1 file, not written
            0 conflicts, 2 hunks
            +++ Code.cs
            @@ -4,3 +4,3 @@
                 {
            -        if (limit < 0)
            +        if (!Part(limit))
                     {
            @@ -16,2 +16,12 @@
                 }
            +
            +    static bool Part(int limit)
            +    {
            +        if (limit < 0)
            +        {
            +            return false;
            +        }
            +
            +        return true;
            +    }
             }"#]],
    );
    check(
        &extract(code, 9, 14),
        expect![[r#"
            can extract Part: 1 file, not written
            0 conflicts, 2 hunks
            +++ Code.cs
            @@ -8,2 +8,11 @@
                     }
            +        if (Part(names, limit, out var result))
            +        {
            +            return result;
            +        }
            +        return "none";
            +    }
            +
            +    static bool Part(string[] names, int limit, out string? result)
            +    {
                     foreach (var name in names)
            @@ -12,5 +21,7 @@
                         if (name.Length > limit) break;
            -            if (name.Length == limit) return name;
            +            if (name.Length == limit) { result = name; return true; }
                     }
            -        return "none";
            +
            +        result = default;
            +        return false;
                 }"#]],
    );
    check(
        &extract(code, 11, 11),
        expect![[r#"
            can extract Part: 1 file, not written
            0 conflicts, 2 hunks
            +++ Code.cs
            @@ -10,3 +10,6 @@
                     {
            -            if (name == "") continue;
            +            if (!Part(name))
            +            {
            +                continue;
            +            }
                         if (name.Length > limit) break;
            @@ -16,2 +19,8 @@
                 }
            +
            +    static bool Part(string name)
            +    {
            +        if (name == "") return false;
            +        return true;
            +    }
             }"#]],
    );
    check(
        &extract(code, 11, 12),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        conflicts
          Code.cs
            11:29 the selection is left in several ways, and one call could not tell them apart"#]],
    );
}

#[test]
fn awaits_and_type_parameters_come_along() {
    let code = r#"using System.Threading.Tasks;

class Cart
{
    static async Task<int> Load<T>(Task<T> source, int tries) where T : class
    {
        var item = await source.ConfigureAwait(false);
        var text = item.ToString() ?? "";
        tries++;
        return text.Length + tries;
    }
}
"#;
    check(
        &extract(code, 7, 8),
        expect![[r#"
            can extract Part: 1 file, not written
            0 conflicts, 2 hunks
            +++ Code.cs
            @@ -6,4 +6,3 @@
                 {
            -        var item = await source.ConfigureAwait(false);
            -        var text = item.ToString() ?? "";
            +        var text = await Part(source).ConfigureAwait(false);
                     tries++;
            @@ -11,2 +10,9 @@
                 }
            +
            +    static async Task<string> Part<T>(Task<T> source)
            +        where T : class
            +    {
            +        var item = await source.ConfigureAwait(false);
            +        return item.ToString() ?? "";
            +    }
             }"#]],
    );
    check(
        &extract(code, 7, 9),
        expect![[r#"
            can extract Part: 1 file, not written
            0 conflicts, 2 hunks
            +++ Code.cs
            @@ -6,2 +6,9 @@
                 {
            +        (tries, var text) = await Part(source, tries).ConfigureAwait(false);
            +        return text.Length + tries;
            +    }
            +
            +    static async Task<(int Tries, string Text)> Part<T>(Task<T> source, int tries)
            +        where T : class
            +    {
                     var item = await source.ConfigureAwait(false);
            @@ -9,3 +16,3 @@
                     tries++;
            -        return text.Length + tries;
            +        return (tries, text);
                 }"#]],
    );
}

#[test]
fn copies_captures_and_disposal_keep_their_meaning() {
    let code = r#"using System;
using System.Collections.Generic;

class Cart
{
    void Run(List<int> items, IDisposable source)
    {
        var cursor = items.GetEnumerator();
        cursor.MoveNext();
        var seen = cursor.Current;
        Action show = () => Console.WriteLine(seen);
        seen++;
        using var held = source;
        show();
        Log();
    }

    void Log([System.Runtime.CompilerServices.CallerMemberName] string from = "") { }
}
"#;
    check(
        &extract(code, 9, 9),
        expect![[r#"
            can extract Part: 1 file, not written
            0 conflicts, 2 hunks
            +++ Code.cs
            @@ -8,3 +8,3 @@
                     var cursor = items.GetEnumerator();
            -        cursor.MoveNext();
            +        cursor = Part(cursor);
                     var seen = cursor.Current;
            @@ -17,2 +17,8 @@
 
            +    static List<int>.Enumerator Part(List<int>.Enumerator cursor)
            +    {
            +        cursor.MoveNext();
            +        return cursor;
            +    }
            +
                 void Log([System.Runtime.CompilerServices.CallerMemberName] string from = "") { }"#]],
    );
    check(
        &extract(code, 11, 11),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        conflicts
          Code.cs
            11:47 `seen` is captured by a lambda in the selection and changes, so the lambda would have a stale copy"#]],
    );
    check(
        &extract(code, 12, 12),
        expect![[r#"
            can extract Part: 1 file, not written
            0 conflicts, 2 hunks
            +++ Code.cs
            @@ -11,3 +11,3 @@
                     Action show = () => Console.WriteLine(seen);
            -        seen++;
            +        Part(ref seen);
                     using var held = source;
            @@ -17,2 +17,7 @@
 
            +    static void Part(ref int seen)
            +    {
            +        seen++;
            +    }
            +
                 void Log([System.Runtime.CompilerServices.CallerMemberName] string from = "") { }"#]],
    );
    check(
        &extract(code, 13, 13),
        expect![[r#"
            refused: nothing can be written
            1 conflict
            conflicts
              Code.cs
                13:9 this would be disposed before the rest of its block has run"#]],
    );
    check(
        &extract(code, 15, 15),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        conflicts
          Code.cs
            15:9 this call is given the name of the member that it is in"#]],
    );
}

#[test]
fn what_must_be_assigned_still_is() {
    let code = r#"class Cart
{
    readonly string name;

    Cart(string text)
    {
        name = text.Trim();
    }

    static bool TryRead(string text, out int size)
    {
        if (text == "") { size = 0; return false; }
        size = text.Length;
        return true;
    }
}
"#;
    check(
        &extract(code, 7, 7),
        expect![[r#"
        can extract Part: 1 file, not written
        0 conflicts, 1 hunk
        +++ Code.cs
        @@ -6,3 +6,8 @@
             {
        -        name = text.Trim();
        +        name = Part(text);
        +    }
        +
        +    static string Part(string text)
        +    {
        +        return text.Trim();
             }"#]],
    );
    check(
        &extract(code, 12, 14),
        expect![[r#"
        can extract Part: 1 file, not written
        0 conflicts, 1 hunk
        +++ Code.cs
        @@ -11,2 +11,7 @@
             {
        +        return Part(text, out size);
        +    }
        +
        +    static bool Part(string text, out int size)
        +    {
                 if (text == "") { size = 0; return false; }"#]],
    );
}

#[test]
fn a_change_that_the_caller_could_see_reaches_it() {
    let cases = [
        ("for (var i = 0; i < 3; i++)", "Use(i++);", "", "i = Part(i);"),
        ("ref int r = ref a;", "a = 5;", "Use(r);", "Part(out a);"),
        ("again: Use(a);", "a = 5;", "goto again;", "a = Part();"),
        ("", "e.MoveNext();", "Use(e.Current);", "e = Part(e);"),
        ("", "int n = 0; System.Action f = () => Use(n);", "n = 5; f();", "`n` is captured"),
    ];
    for (before, selected, after, expected) in cases {
        let header =
            "void Use(object o) { } void M<T>(int a, T e) where T : System.Collections.IEnumerator";
        let answer =
            extract(&format!("class A {{ {header} {{ {before}\n{selected}\n{after} }} }}"), 2, 2);
        assert!(answer.contains(expected), "{selected}: {answer}");
    }
}

#[test]
fn what_an_async_method_would_reset_stays_in_the_caller() {
    let code = "using System.Threading; using System.Threading.Tasks;\n\
        class A { async Task<int> M(AsyncLocal<int> id) {\nid.Value = 1; await Task.Yield();\nreturn id.Value; } }";
    let answer = extract(code, 3, 3);
    assert!(answer.contains("3:1 this would be reset"), "{answer}");
}

#[test]
fn an_out_parameter_may_still_be_unassigned_after_an_attempt() {
    let code = "class A { bool M(int a, out int size) {\nif (a > 0) { size = a; return true; }\nsize = 0; return false; } }";
    let answer = extract(code, 2, 2);
    assert!(answer.starts_with("can extract") && answer.contains("size = default;"), "{answer}");
}

#[test]
fn a_throw_keeps_its_type_parameter_and_ends_an_iterator() {
    let code = r#"using System;
using System.Collections.Generic;

class Guard
{
    static List<T> Make<T>(bool isBad)
    {
        if (isBad)
        {
            throw new Exception();
        }
        return new();
    }

    static IEnumerable<int> Count(bool isBad)
    {
        if (isBad)
        {
            throw new Exception();
        }
        yield return 1;
    }
}
"#;
    check(
        &extract(code, 10, 10),
        expect![[r#"
        can extract Part: 1 file, not written
        0 conflicts, 2 hunks
        +++ Code.cs
        @@ -9,3 +9,3 @@
                 {
        -            throw new Exception();
        +            return Part<T>();
                 }
        @@ -14,2 +14,7 @@

        +    static List<T> Part<T>()
        +    {
        +        throw new Exception();
        +    }
        +
             static IEnumerable<int> Count(bool isBad)"#]],
    );
    check(
        &extract(code, 19, 19),
        expect![[r#"
        can extract Part: 1 file, not written
        0 conflicts, 2 hunks
        +++ Code.cs
        @@ -18,3 +18,4 @@
                 {
        -            throw new Exception();
        +            Part();
        +            yield break;
                 }
        @@ -22,2 +23,7 @@
             }
        +
        +    static void Part()
        +    {
        +        throw new Exception();
        +    }
         }"#]],
    );
}

#[test]
fn a_struct_whose_getter_may_change_it_goes_by_reference() {
    let code = r#"struct Counter { public int Count; public int Next => Count++; }

class Use
{
    int Run(Counter counter)
    {
        System.Console.Write(counter.Next);
        return counter.Count;
    }
}
"#;
    check(
        &extract(code, 7, 7),
        expect![[r#"
        can extract Part: 1 file, not written
        0 conflicts, 1 hunk
        +++ Code.cs
        @@ -6,4 +6,10 @@
             {
        +        counter = Part(counter);
        +        return counter.Count;
        +    }
        +
        +    static Counter Part(Counter counter)
        +    {
                 System.Console.Write(counter.Next);
        -        return counter.Count;
        +        return counter;
             }"#]],
    );
}

#[test]
fn a_throw_may_end_a_getter() {
    let code = "class A\n{\n    int Size\n    {\n        get\n        {\n            throw new System.Exception();\n        }\n    }\n}\n";
    check(
        &extract(code, 7, 7),
        expect![[r#"
        can extract Part: 1 file, not written
        0 conflicts, 1 hunk
        +++ Code.cs
        @@ -6,5 +6,10 @@
                 {
        -            throw new System.Exception();
        +            return Part();
                 }
             }
        +
        +    private static int Part()
        +    {
        +        throw new System.Exception();
        +    }
         }"#]],
    );
}
