//! Clauses of a query for which no method is found.

use super::check;

#[test]
fn the_source_must_have_the_methods() {
    check(
        "
using System.Linq;
class Cart {
    object Plain(int count) => from it in count select it;
//                                        ^ CS1936 int has no query method Select
    object Untyped(System.Collections.ArrayList all) => from it in all select it;
//                                                                 ^ CS1934 ArrayList has no query method Select; write the type of the range variable
    object Late(dynamic all) => from it in all select it;
//                                         ^ CS1979 a dynamic value cannot be queried; cast it to a collection
    object Typed(System.Collections.ArrayList all) => from int it in all select it;
}",
    );
}

#[test]
fn the_methods_must_be_imported() {
    check(
        "
class Cart {
    object Test(int[] all) => from it in all select it;
//                                       ^ CS1935 int[] has no query method Select
}",
    );
}

#[test]
fn each_clause_must_have_a_type() {
    check(
        r#"
using System.Linq;
class Cart {
    object Selected(int[] all) => from it in all select null;
//                                               ^ CS1942 the type of the clause cannot be inferred for Enumerable.Select<TSource, TResult>(IEnumerable<TSource>, Func<TSource, int, TResult>)
    object Named(int[] all) => from it in all let none = null select it;
//                                                ^ CS1932 the value of none has no type
    object Nested(int[] all) => from it in all from part in it select part;
//                                                          ^ CS1943 the source of this `from` is no collection that Enumerable.SelectMany<TSource, TCollection, TResult>(IEnumerable<TSource>, Func<TSource, IEnumerable<TCollection>>, Func<TSource, TCollection, TResult>) takes
    object Joined(int[] all) => from a in all join b in all on a equals "b" select a;
//                                            ^ CS1941 the type of the keys cannot be inferred for Enumerable.Join<TOuter, TInner, TKey, TResult>(IEnumerable<TOuter>, IEnumerable<TInner>, Func<TOuter, TKey>, Func<TInner, TKey>, Func<TOuter, TInner, TResult>)
    object Swapped(int[] all) => from a in all join b in all on b equals a select a;
//                                                              ^ CS1937 b is only in scope right of `equals`; swap the two keys
//                                                                       ^ CS1938 a is only in scope left of `equals`; swap the two keys
    object Fit(int[] all) => from a in all join b in all on a equals b select a;
}"#,
    );
}
