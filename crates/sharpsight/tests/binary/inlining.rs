//! `inline_symbol`: values keep their type, their precedence and their turn.

use expect_test::expect;
use serde_json::json;

use crate::harness::Checkout;
use crate::snapshot::check;

/// A diff's empty lines lose their space, which rustfmt would take out of the expected text.
fn inline(code: &str, symbol: &str) -> String {
    Checkout::of(code).call("inline_symbol", json!({"symbol": symbol})).replace("\n \n", "\n\n")
}

#[test]
fn a_local_keeps_its_precedence_and_its_type() {
    let code = r#"class Cart
{
    object Price(int a, int b)
    {
        var sum = a + b;
        double half = a;
        return new { sum, Ratio = half / 2, Twice = sum * 2 };
    }
}
"#;
    check(
        &inline(code, "Code.cs:5:sum"),
        expect![[r#"
        can inline sum: 1 file, not written
        0 conflicts, 1 hunk
        +++ Code.cs
        @@ -4,5 +4,4 @@
             {
        -        var sum = a + b;
                 double half = a;
        -        return new { sum, Ratio = half / 2, Twice = sum * 2 };
        +        return new { sum = a + b, Ratio = half / 2, Twice = (a + b) * 2 };
             }"#]],
    );
    check(
        &inline(code, "Code.cs:6:half"),
        expect![[r#"
        can inline half: 1 file, not written
        0 conflicts, 1 hunk
        +++ Code.cs
        @@ -5,4 +5,3 @@
                 var sum = a + b;
        -        double half = a;
        -        return new { sum, Ratio = half / 2, Twice = sum * 2 };
        +        return new { sum, Ratio = (double)a / 2, Twice = sum * 2 };
             }"#]],
    );
}

#[test]
fn a_local_whose_value_would_come_at_another_time_is_refused() {
    let code = r#"class Cart
{
    int stock;
    int Take() => stock--;

    int Run(int a, bool wanted)
    {
        var first = Take();
        var before = stock;
        var twice = Take();
        var old = a;
        a++;
        var maybe = Take();
        return (wanted ? maybe : 0) + before + first + twice + twice + old;
    }
}
"#;
    check(
        &inline(code, "Code.cs:8:first"),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        conflicts
          Code.cs
            14:48 `first` would get its value only after other code that may change it, or that it may change"#]],
    );
    check(
        &inline(code, "Code.cs:9:before"),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        conflicts
          Code.cs
            14:39 `before` would get its value only after other code that may change it, or that it may change"#]],
    );
    check(
        &inline(code, "Code.cs:10:twice"),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        conflicts
          Code.cs
            14:64 `twice` is used again here, so its value would be worked out or created twice"#]],
    );
    check(
        &inline(code, "Code.cs:11:old"),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        conflicts
          Code.cs
            14:72 `old` would get its value only after other code that may change it, or that it may change"#]],
    );
    check(
        &inline(code, "Code.cs:13:maybe"),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        conflicts
          Code.cs
            14:26 `maybe` is used under a condition, a loop, a `try` or a [Conditional] call, where its value would not be worked out just once"#]],
    );
}

#[test]
fn a_constant_goes_to_other_types() {
    let code = r#"class Limits
{
    const int Base = 4;
    public const int Low = 1;

    /// <summary>The most items.</summary>
    public const long Most = Low + 2;
}

/// <summary>Holds up to <see cref="Limits.Most"/>.</summary>
class Cart
{
    object Room(int used) => Limits.Most * used + nameof(Limits.Most);
}
"#;
    check(
        &inline(code, "Limits.Most"),
        expect![[r#"
            can inline Limits.Most: 1 file, not written
            0 conflicts, 1 hunk
            +++ Code.cs
            @@ -4,11 +4,8 @@
                 public const int Low = 1;
            -
            -    /// <summary>The most items.</summary>
            -    public const long Most = Low + 2;
             }
 
            -/// <summary>Holds up to <see cref="Limits.Most"/>.</summary>
            +/// <summary>Holds up to <c>Most</c>.</summary>
             class Cart
             {
            -    object Room(int used) => Limits.Most * used + nameof(Limits.Most);
            +    object Room(int used) => (long)(Limits.Low + 2) * used + "Most";
             }"#]],
    );
}

#[test]
fn a_methods_arguments_are_evaluated_once_and_in_order() {
    let code = r#"class Shop
{
    public int Rate;
    public int Next() => Rate++;
    public int Net(int gross, int off = 1) => gross * Rate - off;
    public static int Square(int side) => side * side;
    public static int Less(int a, int b) => b - a;

    public void Log(string text)
    {
        // Numbers help to find it.
        var line = Rate + text;
        System.Console.WriteLine(line);
    }
}

class Cart
{
    int Pay(Shop shop, int line)
    {
        shop.Log("paid");
        var area = Shop.Square(shop.Next());
        var gap = Shop.Less(shop.Next(), shop.Next());
        return 2 * shop.Net(line + area) + gap;
    }
}
"#;
    check(
        &inline(code, "Shop.Net"),
        expect![[r#"
        can inline Shop.Net: 1 file, not written
        0 conflicts, 2 hunks
        +++ Code.cs
        @@ -4,3 +4,2 @@
             public int Next() => Rate++;
        -    public int Net(int gross, int off = 1) => gross * Rate - off;
             public static int Square(int side) => side * side;
        @@ -23,3 +22,3 @@
                 var gap = Shop.Less(shop.Next(), shop.Next());
        -        return 2 * shop.Net(line + area) + gap;
        +        return 2 * ((line + area) * shop.Rate - 1) + gap;
             }"#]],
    );
    check(
        &inline(code, "Shop.Square"),
        expect![[r#"
        can inline Shop.Square: 1 file, not written
        0 conflicts, 2 hunks
        +++ Code.cs
        @@ -5,3 +5,2 @@
             public int Net(int gross, int off = 1) => gross * Rate - off;
        -    public static int Square(int side) => side * side;
             public static int Less(int a, int b) => b - a;
        @@ -21,3 +20,4 @@
                 shop.Log("paid");
        -        var area = Shop.Square(shop.Next());
        +        var side = shop.Next();
        +        var area = side * side;
                 var gap = Shop.Less(shop.Next(), shop.Next());"#]],
    );
    check(
        &inline(code, "Shop.Less"),
        expect![[r#"
        can inline Shop.Less: 1 file, not written
        0 conflicts, 2 hunks
        +++ Code.cs
        @@ -6,3 +6,2 @@
             public static int Square(int side) => side * side;
        -    public static int Less(int a, int b) => b - a;
        @@ -22,3 +21,4 @@
                 var area = Shop.Square(shop.Next());
        -        var gap = Shop.Less(shop.Next(), shop.Next());
        +        var a = shop.Next();
        +        var gap = shop.Next() - a;
                 return 2 * shop.Net(line + area) + gap;"#]],
    );
    check(
        &inline(code, "Shop.Log"),
        expect![[r#"
        can inline Shop.Log: 1 file, not written
        0 conflicts, 2 hunks
        +++ Code.cs
        @@ -7,9 +7,2 @@
             public static int Less(int a, int b) => b - a;
        -
        -    public void Log(string text)
        -    {
        -        // Numbers help to find it.
        -        var line = Rate + text;
        -        System.Console.WriteLine(line);
        -    }
         }
        @@ -20,3 +13,5 @@
             {
        -        shop.Log("paid");
        +        // Numbers help to find it.
        +        var line2 = shop.Rate + "paid";
        +        System.Console.WriteLine(line2);
                 var area = Shop.Square(shop.Next());"#]],
    );
}

#[test]
fn a_method_that_may_be_another_or_is_not_called_is_refused() {
    let code = r#"class Cart
{
    public virtual int Size() => 1;
    int Fee() => 2;
    int Down(int n) => n == 0 ? 0 : Down(n - 1);
    System.Func<int> Later() => Fee;
}
"#;
    check(
        &inline(code, "Cart.Size"),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        conflicts
          Code.cs
            3:24 Size is virtual or implements a member, so a call may run other code"#]],
    );
    check(
        &inline(code, "Cart.Fee"),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        conflicts
          Code.cs
            6:33 Fee is used here without being called"#]],
    );
    check(
        &inline(code, "Cart.Down"),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        conflicts
          Code.cs
            5:37 Down uses itself"#]],
    );
}

#[test]
fn nothing_is_written_that_would_behave_otherwise() {
    let members = "int t; int? f; int N() => t++; void Use(object o) { } \
        struct S { public int V; public void Inc() => V++; } S s;";
    let cases = [
        ("x", "void M() { var x = N(); f ??= x; }"),
        ("x", "void M() { var x = N(); t += x; }"),
        ("x", "void M(string a) { var x = int.Parse(a); N(); Use(x); }"),
        ("x", "void M() { var x = System.DateTime.UtcNow; Use(x == x); }"),
        ("x", "int M(int a) { ref int r = ref a; var x = a; r = 5; return x; }"),
        ("x", "int M(ref int p) { var x = t; p = 5; return x; }"),
        ("x", "void M() { var x = N(); System.Diagnostics.Debug.WriteLine(x); }"),
        ("x", "bool M(int a) { object x = a; return ReferenceEquals(x, x); }"),
        ("x", "void M(int i) { var x = i; again: Use(x); i++; if (i < 3) goto again; }"),
        ("Log", "[System.Diagnostics.Conditional(\"NO\")] void Log() => N(); void M() => Log();"),
        ("Get", "S Get() => s; void M() { Get().Inc(); }"),
        ("Eq", "bool Eq<T>(T a, T b) where T : class => a == b; bool M(string a) => Eq(a, \"\");"),
    ];
    for (name, case) in cases {
        let code = format!("class A {{ {members}\n{case} }}");
        let column = case.find(&format!(" {name}")).unwrap() + 2;
        let answer = inline(&code, &format!("Code.cs:2:{column}"));
        assert!(answer.starts_with("refused"), "{case}: {answer}");
    }
}

#[test]
fn an_argument_that_changes_is_copied_and_comments_stay() {
    let code = r#"class A
{
    static void Set(ref int a, int b) { a = 1; System.Console.WriteLine(b); }
    static System.Func<int> Hold(int a) => () => a;
    static int Next(int a)
    {
        // The reason.
        return a + 1; // More.
    }

    int M(int v)
    {
        Set(ref v, v);
        System.Func<int> held = Hold(v);
        v = Next(v /* who */);
        return held();
    }
}
"#;
    check(
        &inline(code, "A.Set"),
        expect![[r#"
        can inline A.Set: 1 file, not written
        0 conflicts, 2 hunks
        +++ Code.cs
        @@ -2,3 +2,2 @@
         {
        -    static void Set(ref int a, int b) { a = 1; System.Console.WriteLine(b); }
             static System.Func<int> Hold(int a) => () => a;
        @@ -12,3 +11,4 @@
             {
        -        Set(ref v, v);
        +        var b = v;
        +        v = 1; System.Console.WriteLine(b);
                 System.Func<int> held = Hold(v);"#]],
    );
    check(
        &inline(code, "A.Hold"),
        expect![[r#"
        can inline A.Hold: 1 file, not written
        0 conflicts, 3 hunks
        +++ Code.cs
        @@ -1 +1,3 @@
        +using System;
        +
         class A
        @@ -3,3 +5,2 @@
             static void Set(ref int a, int b) { a = 1; System.Console.WriteLine(b); }
        -    static System.Func<int> Hold(int a) => () => a;
             static int Next(int a)
        @@ -13,3 +14,4 @@
                 Set(ref v, v);
        -        System.Func<int> held = Hold(v);
        +        var a = v;
        +        System.Func<int> held = (Func<int>)(() => a);
                 v = Next(v /* who */);"#]],
    );
    check(
        &inline(code, "A.Next"),
        expect![[r#"
        can inline A.Next: 1 file, not written
        0 conflicts, 2 hunks
        +++ Code.cs
        @@ -4,7 +4,2 @@
             static System.Func<int> Hold(int a) => () => a;
        -    static int Next(int a)
        -    {
        -        // The reason.
        -        return a + 1; // More.
        -    }
        @@ -14,3 +9,6 @@
                 System.Func<int> held = Hold(v);
        -        v = Next(v /* who */);
        +        // The reason.
        +        // More.
        +        /* who */
        +        v = v + 1;
                 return held();"#]],
    );
}

#[test]
fn two_uses_in_one_member_get_variables_of_their_own() {
    let code = r#"class Cart
{
    static int Fee()
    {
        var rate = 2;
        return rate + 1;
    }

    int Total()
    {
        var first = Fee();
        var second = Fee();
        return first + second;
    }
}
"#;
    check(
        &inline(code, "Cart.Fee"),
        expect![[r#"
        can inline Cart.Fee: 1 file, not written
        0 conflicts, 1 hunk
        +++ Code.cs
        @@ -2,12 +2,8 @@
         {
        -    static int Fee()
        +    int Total()
             {
                 var rate = 2;
        -        return rate + 1;
        -    }
        -
        -    int Total()
        -    {
        -        var first = Fee();
        -        var second = Fee();
        +        var first = rate + 1;
        +        var rate2 = 2;
        +        var second = rate2 + 1;
                 return first + second;"#]],
    );
}

#[test]
fn a_renamed_local_keeps_the_names_that_it_lends() {
    let code = r#"class Cart
{
    static object Wrap(int size)
    {
        var id = size + 1;
        return new { id, Name = nameof(id) };
    }

    object Use(int id)
    {
        return Wrap(id);
    }
}
"#;
    check(
        &inline(code, "Cart.Wrap"),
        expect![[r#"
        can inline Cart.Wrap: 1 file, not written
        0 conflicts, 1 hunk
        +++ Code.cs
        @@ -2,11 +2,6 @@
         {
        -    static object Wrap(int size)
        -    {
        -        var id = size + 1;
        -        return new { id, Name = nameof(id) };
        -    }
        -
             object Use(int id)
             {
        -        return Wrap(id);
        +        var id2 = id + 1;
        +        return new { id = id2, Name = "id" };
             }"#]],
    );
}

#[test]
fn a_read_only_struct_is_not_copied_for_each_use_and_a_plain_getter_changes_nothing() {
    let code = r#"struct S
{
    public int V;
    public int Twice => V * 2;
    public void Inc() => V++;
    public int Next() { Inc(); return V; }
}

class Use
{
    readonly S held;
    int Step() { return held.Next(); }
    int Read(S[] all) { var first = all[0]; return first.Twice; }
}
"#;
    check(
        &inline(code, "S.Next"),
        expect![[r#"
        refused: nothing can be written
        1 conflict
        conflicts
          Code.cs
            12:25 this may change a copy of a struct, and each use would get its own copy"#]],
    );
    check(
        &inline(code, "Code.cs:13:first"),
        expect![[r#"
        can inline first: 1 file, not written
        0 conflicts, 1 hunk
        +++ Code.cs
        @@ -12,3 +12,3 @@
             int Step() { return held.Next(); }
        -    int Read(S[] all) { var first = all[0]; return first.Twice; }
        +    int Read(S[] all) { return all[0].Twice; }
         }"#]],
    );
}
