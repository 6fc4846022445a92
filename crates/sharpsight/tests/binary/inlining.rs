//! `inline_symbol`: values keep their type, their precedence and their turn.

use expect_test::expect;
use serde_json::json;

use crate::harness::Checkout;
use crate::snapshot::check;

fn inline(code: &str, symbol: &str) -> String {
    Checkout::of(code).call("inline_symbol", json!({"symbol": symbol}))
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
            14:26 `maybe` is used under a condition, a loop or a `try`, where its value would not be worked out just once"#]],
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
