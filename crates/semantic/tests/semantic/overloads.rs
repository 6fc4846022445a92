//! The examples by which `src/bind/overloads` explains its rules.

use crate::fixture::check;

/// Checks which of two overloads of `Put` is chosen, in whichever order they are declared. `chosen`
/// is what follows the name in its documentation id.
fn check_choice([first, second]: [&str; 2], arguments: &str, chosen: &str) {
    for (first, second) in [(first, second), (second, first)] {
        check(&format!(
            "
using System;
using System.Collections.Generic;
class Log {{
    void {first} {{ }}
    void {second} {{ }}
    void Test(bool flag) => Put({arguments});
//                          ^ M:Log.Put{chosen}
}}"
        ));
    }
}

#[test]
fn a_derived_type_then_the_conversions_then_a_tie_break_decide() {
    check(
        "
class Log { public void Put(int n) { } }
class FileLog : Log {
    public void Put(string text) { }
    public void Put(long n) { }
    public void Put(double n) { }
    public void Put(long n, bool flush = false) { }
    static void Test(FileLog log) => log.Put(1);
//                                       ^ M:FileLog.Put(System.Int64)
}",
    );
}

#[test]
fn a_non_generic_member_wins_a_tie() {
    check_choice(["Put(int n)", "Put<T>(T n)"], "1", "(System.Int32)");
}

#[test]
fn the_normal_form_wins_a_tie() {
    check_choice(["Put(int n)", "Put(params int[] n)"], "1", "(System.Int32)");
}

#[test]
fn more_declared_parameters_win_a_tie() {
    check_choice(
        ["Put(int n, params int[] m)", "Put(params int[] n)"],
        "1, 2",
        "(System.Int32,System.Int32[])",
    );
}

#[test]
fn more_specific_parameters_win_a_tie() {
    check_choice(
        ["Put<T>(List<T> n)", "Put<T>(T n)"],
        "new List<int>()",
        "``1(System.Collections.Generic.List{``0})",
    );
}

#[test]
fn passing_by_value_wins_a_tie() {
    check_choice(["Put(int n)", "Put(in int n)"], "1", "(System.Int32)");
}

#[test]
fn a_params_span_wins_a_tie() {
    check_choice(
        ["Put(params ReadOnlySpan<int> n)", "Put(params int[] n)"],
        "1, 2",
        "(System.ReadOnlySpan{System.Int32})",
    );
}

#[test]
fn a_conditional_prefers_what_its_own_type_converts_to() {
    check_choice(["Put(long n)", "Put(short n)"], "flag ? 1 : 2", "(System.Int64)");
}

#[test]
fn a_signed_integer_is_the_better_target() {
    check_choice(["Put(int n)", "Put(uint n)"], "(ushort)1", "(System.Int32)");
}

#[test]
fn a_delegate_is_better_than_a_natural_type() {
    check_choice(["Put(Func<int> n)", "Put(Delegate n)"], "() => 1", "(System.Func{System.Int32})");
}

#[test]
fn a_span_conversion_is_better_than_a_reference_conversion() {
    check_choice(
        ["Put(ReadOnlySpan<int> n)", "Put(IEnumerable<int> n)"],
        "new int[1]",
        "(System.ReadOnlySpan{System.Int32})",
    );
}

#[test]
fn a_collection_converts_by_its_elements() {
    check_choice(
        ["Put(List<int> n)", "Put(List<long> n)"],
        "[1, 2]",
        "(System.Collections.Generic.List{System.Int32})",
    );
}

#[test]
fn the_receiver_of_a_method_group_does_not_convert_to_a_span() {
    check(
        "
using System; using System.Collections.Generic;
static class Tests {
    public static bool Has(this ReadOnlySpan<char> all, char one) => true;
    public static bool Has(this IEnumerable<char> all, char one) => true;
    static Func<char, bool> Group(char[] letters) => letters.Has;
//                                                           ^ M:Tests.Has(System.Collections.Generic.IEnumerable{System.Char},System.Char)
    static bool Call(char[] letters) => letters.Has('a');
//                                              ^ M:Tests.Has(System.ReadOnlySpan{System.Char},System.Char)
}",
    );
}
