//! Overrides, implementations and partial members whose annotations break what their callers were
//! told.

use super::check;

#[test]
fn an_override_takes_as_much_and_gives_no_more() {
    check(
        r#"
#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
abstract class Base {
    public abstract string Name();
    public abstract string? Note(string text);
    public abstract void Print(string? text);
    public abstract List<string> All();
    public abstract void Add(List<string> all);
    public abstract string? Label { get; set; }
    public abstract event Action? Changed;
    [DoesNotReturn] public abstract void Fail();
}
class Derived : Base {
    public override string? Name() => null;
//                          ^ warning CS8764 the result allows a null that Base.Name() does not
    public override string Note(string? text) => "";
    public override void Print(string text) { }
//                       ^ warning CS8765 the parameter text and that of Base.Print(string?) differ in what may be null
    public override List<string?> All() => [];
//                                ^ warning CS8609 the type and that of Base.All() differ in what may be null
    public override void Add(List<string?> all) { }
//                       ^ warning CS8610 the parameter all and that of Base.Add(List<string>) differ in what may be null
    public override string Label { get; set; } = "";
//                                      ^ warning CS8765 the parameter value and that of Base.Label differ in what may be null
    public override event Action Changed { add { } remove { } }
//                               ^ warning CS8608 the type and that of Base.Changed differ in what may be null
    public override void Fail() { }
//                       ^ warning CS8770 Base.Fail() is marked [DoesNotReturn]; mark this method too
}"#,
    );
}

#[test]
fn so_does_an_implementation() {
    check(
        "
#nullable enable
using System;
using System.Collections.Generic;
interface IShop {
    string Name();
    void Print(string? text);
    List<string> All();
    void Add(List<string> all);
    event Action? Changed;
    void Keep<T>(T item);
}
class Open : IShop {
    public string? Name() => null;
//                 ^ warning CS8766 the result allows a null that IShop.Name() does not
    public void Print(string text) { }
//              ^ warning CS8767 the parameter text and that of IShop.Print(string?) differ in what may be null
    public List<string?> All() => [];
//                       ^ warning CS8613 the type and that of IShop.All() differ in what may be null
    public void Add(List<string?> all) { }
//              ^ warning CS8614 the parameter all and that of IShop.Add(List<string>) differ in what may be null
    public event Action Changed { add { } remove { } }
//                      ^ warning CS8612 the type and that of IShop.Changed differ in what may be null
    public void Keep<T>(T item) where T : notnull { }
//              ^ warning CS8633 the constraints of T forbid a null that IShop.Keep<T>(T) allows
}
class Hidden : IShop {
    string? IShop.Name() => null;
//                ^ warning CS8768 the result allows a null that IShop.Name() does not
    void IShop.Print(string text) { }
//             ^ warning CS8769 the parameter text and that of IShop.Print(string?) differ in what may be null
    List<string?> IShop.All() => [];
//                      ^ warning CS8616 the type and that of IShop.All() differ in what may be null
    void IShop.Add(List<string?> all) { }
//             ^ warning CS8617 the parameter all and that of IShop.Add(List<string>) differ in what may be null
    event Action IShop.Changed { add { } remove { } }
//                     ^ warning CS8615 the type and that of IShop.Changed differ in what may be null
    void IShop.Keep<T>(T item) { }
}",
    );
}

#[test]
fn an_interface_has_one_set_of_annotations() {
    check(
        "
#nullable enable
interface ISink<T> { void Add(T item); }
interface INames : ISink<string> { }
class Plain { public void Add(string item) { } }
class Inherits : Plain, ISink<string?> { }
//                      ^ warning CS8767 the parameter item and that of ISink<T>.Add(T) differ in what may be null
class Suits : Plain, ISink<string> { }
class Named : ISink<string> { void ISink<string?>.Add(string? item) { } }
//                                 ^ warning CS8643 ISink<string?> and the implemented ISink<string> differ in what may be null
class Both : INames, ISink<string?> { public void Add(string? item) { } }
//    ^ warning CS8645 the type implements both ISink<string> and ISink<string?>",
    );
}

#[test]
fn the_parts_of_a_partial_method_agree() {
    check(
        "
#nullable enable
partial class Shop {
    public partial string Name();
    public partial string? Name() => null;
//                         ^ warning CS8819 the type and that of Shop.Name() differ in what may be null
    partial void Log(string? text);
    partial void Log(string text) { }
//               ^ warning CS8611 the parameter text and that of Shop.Log(string?) differ in what may be null
    partial void Hold<T>() where T : class;
    partial void Hold<T>() where T : class? { }
//               ^ warning CS8667 the parts of the method differ in whether T may be null
}",
    );
}
