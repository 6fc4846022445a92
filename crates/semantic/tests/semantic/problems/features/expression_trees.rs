//! What an expression tree cannot hold.

use super::check;

#[test]
fn a_query_that_is_translated_has_only_the_older_operators() {
    check(
        "
using System.Collections.Generic;
using System.Linq;
class Cart {
    void Test(IQueryable<string> names, IEnumerable<string> plain, int[] sizes, int count) {
        _ = names.Where(name => name?.Length > 0);
//                              ^ CS8072 an expression tree cannot use `?.`; compare with null
        _ = plain.Where(name => name?.Length > 0);
        _ = names.Where(name => name is null || name is string);
//                              ^ CS8122 an expression tree cannot match a pattern; use `==`, or `is` with just a type
        _ = from name in names select (name, 1);
//                                    ^ CS8143 an expression tree cannot write a tuple; use `new { ... }`
        _ = names.Select(name => { return 1; });
//                       ^ CS0834 an expression tree cannot have a body in braces
        _ = names.Select(name => count++);
//                               ^ CS0832 an expression tree cannot assign
        _ = names.Select(name => name ?? throw null);
//                                       ^ CS8188 an expression tree cannot throw
        _ = names.Select(name => count switch { _ => 1 });
//                               ^ CS8514 an expression tree cannot `switch`; use `?:`
        _ = names.Where(name => int.TryParse(name, out _));
//                                                     ^ CS8207 an expression tree cannot discard
        _ = names.Select(name => name[^1]);
//                               ^ CS8790 an expression tree cannot index by an Index or a Range
//                                    ^ CS8791 an expression tree cannot use `^`
        _ = names.Where(name => sizes.Contains(name.Length));
        _ = names.Select(name => new List<int>(1) { Capacity = 2 });
    }
}",
    );
}

#[test]
fn arguments_are_passed_in_full_before_csharp_14() {
    check(
        "
//@ language 13
using System.Linq;
class Cart {
    int Find(int id = 0, params int[] more) => 0;
    object Omitted(IQueryable<int> ids) => ids.Select(id => Find());
//                                                          ^ CS0854 before C# 14, an expression tree must pass every argument of Cart.Find(int, int[])
    object Named(IQueryable<int> ids) => ids.Select(id => Find(id: id));
//                                                        ^ CS0853 before C# 14, an expression tree cannot name the arguments of Cart.Find(int, int[])
    object Plain(IQueryable<int> ids) => ids.Select(id => Find(id));
}",
    );
}

#[test]
fn arguments_keep_their_order() {
    check(
        "
using System.Linq;
class Cart {
    int Move(int x = 0, int y = 0) => 0;
    object Swapped(IQueryable<int> ids) => ids.Select(id => Move(y: 1, x: 2));
//                                                          ^ CS9307 an expression tree must pass the arguments of Cart.Move(int, int) in their order
    object Kept(IQueryable<int> ids) => ids.Select(id => Move(x: 1) + Move());
}",
    );
}
