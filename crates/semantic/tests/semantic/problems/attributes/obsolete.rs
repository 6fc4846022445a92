//! Uses of what is obsolete or experimental.

use super::check;

#[test]
fn the_attribute_decides_the_code() {
    check(
        r#"
using System;
using System.Diagnostics.CodeAnalysis;
class Cart {
    const string Advice = "Use Put.";
    [Obsolete] void Plain() { }
    [Obsolete(Advice)] void Advised() { }
    [Obsolete("Gone.", true)] void Gone() { }
    [Obsolete("Old.", DiagnosticId = "SHOP1")] void Numbered() { }
    [Experimental("SHOP2")] void Early() { }
    void Test() {
        Plain();
//      ^ warning CS0612 Cart.Plain() is obsolete
        Advised();
//      ^ warning CS0618 Cart.Advised() is obsolete: Use Put.
        Gone();
//      ^ CS0619 Cart.Gone() is obsolete, and may not be used: Gone.
        Numbered();
//      ^ warning SHOP1 Cart.Numbered() is obsolete: Old.
        Early();
//      ^ warning SHOP2 Cart.Early() is experimental, and may change; suppress this id to use it
        _ = nameof(Plain);
    }
}"#,
    );
}

#[test]
fn a_type_is_used_where_it_is_named() {
    check(
        "
using System.Collections.Generic;
using Former = Shop.Box;
namespace Shop { [System.Obsolete] class Box { public static int Count() => 0; } }
class Cart {
    List<Shop.Box> All() => null;
//       ^ warning CS0612 Box is obsolete
    Former First() => null;
//  ^ warning CS0612 Box is obsolete
    void Test() {
        var box = All()[0];
        box = new();
        Shop.Box.Count();
//      ^ warning CS0612 Box is obsolete
        Former.Count();
    }
}",
    );
}

#[test]
fn obsolete_code_may_use_what_is_obsolete() {
    check(
        r#"
using System;
using System.Diagnostics.CodeAnalysis;
[Obsolete] class OldAttribute : Attribute { }
[Experimental("SHOP2")] class Early { }
[Obsolete] [Old] class Box { class Lid { OldAttribute Mark() => null; } }
class Cart {
    [Obsolete] Box Make() => new Box();
    [Obsolete] [Old] void Marked() { }
//              ^ warning CS0612 OldAttribute is obsolete
    [Obsolete] Early Try() => null;
//             ^ warning SHOP2 Early is experimental, and may change; suppress this id to use it
    [Experimental("SHOP3")] Early TryAgain() => null;
    object Item {
        [Obsolete] get => new Box();
        set => new Box();
//                 ^ warning CS0612 Box is obsolete
    }
    void Test() {
        [Obsolete] object Local() => new Box();
        Local();
//      ^ warning CS0612 Local() is obsolete
        Item = 1;
        _ = Item;
//          ^ warning CS0612 Cart.Item.get is obsolete
    }
}"#,
    );
}

#[test]
fn calls_that_are_not_spelled_count() {
    check(
        r#"
using System;
using System.Collections;
class Box : IEnumerable, IDisposable {
    [Obsolete] public Box() { }
    public Box(int size) { }
    [Obsolete] public void Add(int item) { }
    [Obsolete("Slow.")] public void Add(long item) { }
    [Obsolete("Gone.", true)] public void Add(char item) { }
    [Obsolete] public IEnumerator GetEnumerator() => null;
    [Obsolete] public void Dispose() { }
    [Obsolete] public static implicit operator int(Box box) => 0;
}
  class Crate : Box { }
//^ warning CS0612 Box() is obsolete
class Cart : Box {
    public Cart() { }
//  ^ warning CS0612 Box() is obsolete
    int Test(Box box) {
        foreach (var item in box) { }
//      ^ warning CS0612 Box.GetEnumerator() is obsolete
        using var other = new Box(1) { 1, 2L, 'c' };
//                                     ^ warning CS1064 the element is added by Box.Add(int), which is obsolete
//                                        ^ warning CS1062 the element is added by Box.Add(long), which is obsolete: Slow.
//                                            ^ CS1063 the element is added by Box.Add(char), which may not be used: Gone.
        return box;
//             ^ warning CS0612 Box.implicit operator int(Box) is obsolete
    }
}"#,
    );
}

#[test]
fn the_first_declaration_of_a_virtual_member_counts() {
    check(
        "
using System;
class Box {
    [Obsolete] public virtual void Open() { }
    public virtual void Close() { }
    public virtual int Size { [Obsolete] get => 0; }
}
class Crate : Box {
    public override void Open() { }
//                       ^ warning CS0672 Crate.Open() overrides Box.Open(), which is obsolete; mark it `[Obsolete]` too
    [Obsolete] public override void Close() { }
//                                  ^ warning CS0809 Crate.Close() is obsolete, but Box.Close() is not, so its callers are not warned
    public override int Size => 1;
//                              ^ warning CS0672 Crate.Size.get overrides Box.Size.get, which is obsolete; mark it `[Obsolete]` too
}
class Cart : Crate {
    void Test() {
        Open();
//      ^ warning CS0612 Box.Open() is obsolete
        Close();
        base.Close();
//      ^ warning CS0612 Crate.Close() is obsolete
    }
}",
    );
}

#[test]
fn compiled_symbols_have_their_attributes() {
    check(
        "
class Cart {
    System.Span<int> Items() => default;
    int Test() => System.AppDomain.CurrentDomain.ShadowCopyFiles ? 0 : 1;
    object Make() => new System.Security.Cryptography.RijndaelManaged();
//                       ^ warning SYSLIB0022 RijndaelManaged is obsolete: The Rijndael and RijndaelManaged types are obsolete. Use Aes instead.
}",
    );
}
