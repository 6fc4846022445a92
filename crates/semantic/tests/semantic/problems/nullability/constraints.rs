//! Type arguments whose annotations break a constraint.

use super::check;

#[test]
fn the_type_arguments_of_calls_meet_their_constraints() {
    check(
        "
#nullable enable
using System;
class Shop {
    void Key<T>(T key) where T : notnull { }
    void Hold<T>(T item) where T : class { }
    void Loose<T>(T item) where T : class? { }
    void Rank<T>(T item) where T : IComparable { }
    void Run(string? note) {
        Key(note);
//      ^ warning CS8714 string? may be null, but T is constrained to `notnull`
        Hold(note);
//      ^ warning CS8634 string? may be null, but T is constrained to `class`
        Rank(note);
//      ^ warning CS8631 string? allows a null that IComparable, the constraint of T, does not
        Loose(note);
        if (note != null) Key(note);
    }
}",
    );
}

#[test]
fn the_type_arguments_of_written_types_meet_their_constraints() {
    check(
        "
#nullable enable
using System.Collections.Generic;
class Shop {
    void Open<T>(Dictionary<T, int> counts) { }
//                                  ^ warning CS8714 T may be null, but TKey is constrained to `notnull`
    void Keyed<T>(Dictionary<T, string?> notes) where T : notnull { }
    object Make() => new Dictionary<string?, int>();
//                                  ^ warning CS8714 string? may be null, but TKey is constrained to `notnull`
}",
    );
}
