//! `foreach` over what cannot be enumerated.

use super::check;

#[test]
fn a_collection_has_a_whole_enumerator() {
    check(
        "
using System.Collections.Generic;
using System.Threading.Tasks;
class Odd { public Cart GetEnumerator() => null; }
class Cart {
    int[] All() => [.. 5];
//                     ^ CS9212 int has no GetEnumerator, so it cannot be spread
    void Null() { foreach (var n in null) { } }
//                                  ^ CS0186 null cannot be enumerated
    void Method() { foreach (var n in All) { } }
//                                    ^ CS0446 a method cannot be enumerated; call it
    void Sync(IAsyncEnumerable<int> all) { foreach (var n in all) { } }
//                                                           ^ CS8414 IAsyncEnumerable<int> has no GetEnumerator; write `await foreach`
    async Task Async(List<int> all) { await foreach (var n in all) { } await foreach (var n in 5) { } }
//                                                            ^ CS8415 List<int> has no GetAsyncEnumerator; remove the `await` before `foreach`
//                                                                                             ^ CS8411 int has no GetAsyncEnumerator, so `await foreach` cannot enumerate it
    void Incomplete() { foreach (var n in new Odd()) { } }
//                                        ^ CS0117 Cart has no Current
//                                        ^ CS0202 Cart is no enumerator; it needs a MoveNext() and a Current
    void Fine(dynamic d, System.Collections.IEnumerable e) { foreach (var n in d) { } foreach (int n in e) { } }
}",
    );
}
