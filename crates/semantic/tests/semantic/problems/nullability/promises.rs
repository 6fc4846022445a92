//! Functions that return without what their attributes promise.

use super::check;

#[test]
fn parameters_are_as_promised_on_return() {
    check(
        "
#nullable enable
using System;
using System.Diagnostics.CodeAnalysis;
class Shop {
    bool Find([NotNullWhen(true)] out string? name, bool flag) {
        name = null;
        if (flag) return true;
//                ^ warning CS8762 name may be null here, but must not be when the result is true
        return false;
    }
    bool Read([NotNullWhen(true)] out string? name) => (name = Console.ReadLine()) != null;
    void Require([NotNull] string? name) { }
//                                         ^ warning CS8777 name may be null here, though it is marked [NotNull]
    void Guard([NotNull] string? name) { if (name == null) throw new Exception(); }
    [return: NotNullIfNotNull(nameof(text))]
    string? Trim(string? text) {
        if (text == null) return null;
        return null;
//      ^ warning CS8825 the result may be null here, though text is not
    }
    void Copy(string? text, [NotNullIfNotNull(nameof(text))] out string? copy) {
        copy = null;
        if (text != null) return;
//                        ^ warning CS8824 copy may be null here, though text is not
    }
}",
    );
}

#[test]
fn members_are_as_promised_on_return() {
    check(
        r#"
#nullable enable
using System.Diagnostics.CodeAnalysis;
class Shop {
    string? name;
    [MemberNotNull(nameof(name))] void Forget() { }
//                                                ^ warning CS8774 name may be null here, though [MemberNotNull] names it
    [MemberNotNull(nameof(name))] void Load() => name = "";
    [MemberNotNullWhen(true, nameof(name))] bool Claims => true;
//                                                         ^ warning CS8775 name may be null here, but must not be when the result is true
    [MemberNotNullWhen(true, nameof(name))] bool IsLoaded => name != null;
}"#,
    );
}

#[test]
fn what_never_returns_does_not() {
    check(
        "
#nullable enable
using System.Diagnostics.CodeAnalysis;
class Shop {
    [DoesNotReturn] void Falls() { }
//                                 ^ warning CS8763 the method can return here, though it is marked [DoesNotReturn]
    [DoesNotReturn] void Fails() => throw new System.Exception();
    [DoesNotReturn] void Forwards() => Fails();
}",
    );
}

#[test]
fn a_local_function_promises_for_this() {
    check(
        r#"
#nullable enable
using System.Diagnostics.CodeAnalysis;
class Shop {
    string? name;
    int Length() {
        Load();
        return name.Length;
        [MemberNotNull(nameof(name))] void Load() => name = "";
    }
}"#,
    );
}
