//! Functions with `yield`.

use super::check;

#[test]
fn yield_needs_an_iterator_and_a_place_to_resume() {
    check(
        "
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;
class Cart {
    IEnumerable<int> Fine() { try { yield return 1; } finally { } try { yield break; } catch { yield break; } }
    List<int> Listed() { yield return 1; }
//            ^ CS1624 Listed cannot use `yield`, since List<int> is no IEnumerable or IEnumerator
    void Nothing() { yield break; }
//       ^ CS1624 Nothing cannot use `yield`, since void is no IEnumerable or IEnumerator
    int Count { get { yield return 1; } }
//              ^ CS1624 Count cannot use `yield`, since int is no IEnumerable or IEnumerator
    IEnumerable<int> Returns() { yield return 1; return 2; }
//                                               ^ CS1622 an iterator cannot use `return`; use `yield return` or `yield break`
    IEnumerable<int> Bare() { yield return 1; return; }
//                                            ^ CS1622 an iterator cannot use `return`; use `yield return` or `yield break`
    IEnumerable<int> ByRef(ref int n) { yield break; }
//                                 ^ CS1623 an iterator cannot take n by `ref`, `in` or `out`
    IEnumerable<int> Guarded() { try { yield return 1; } catch { yield return 2; } finally { yield return 3; } }
//                                     ^ CS1626 `yield return` cannot be used in a `try` block that has a `catch`
//                                                               ^ CS1631 `yield return` cannot be used in a `catch` block
//                                                                                           ^ CS1625 `yield` cannot be used in a `finally` block
    IEnumerable<int> Unsafe() { unsafe { yield return 1; } }
//                                       ^ CS9238 `yield return` cannot be used in an `unsafe` block
    void Lambda() { Func<IEnumerable<int>> f = () => { yield return 1; }; }
//                                                ^ CS1643 the lambda can reach its end without returning a value, which Func<IEnumerable<int>> needs
//                                                     ^ CS1621 a lambda cannot use `yield`; use a local function
    IAsyncEnumerable<int> Sync() { yield return 1; }
//                        ^ CS8403 an iterator that returns IAsyncEnumerable<int> must be async; add `async` to Sync
    async IAsyncEnumerable<int> Unmarked(CancellationToken token) { yield return 1; }
//                              ^ warning CS8425 Unmarked ignores the token of GetAsyncEnumerator; add [EnumeratorCancellation] to its CancellationToken
    async IAsyncEnumerable<int> Marked([EnumeratorCancellation] CancellationToken token) { yield return 1; }
    void Ignored([EnumeratorCancellation] CancellationToken token) { }
//                ^ warning CS8424 [EnumeratorCancellation] does nothing on token; it is for a CancellationToken of an async iterator
    async IEnumerable<int> Mixed() { yield return 1; }
//                         ^ CS1983 Mixed is async, so it cannot return IEnumerable<int>; return a Task, a ValueTask or void
    async System.Threading.Tasks.Task<IEnumerable<int>> Wrapped() { yield return 1; }
//                                                      ^ CS1624 Wrapped cannot use `yield`, since Task<IEnumerable<int>> is no IEnumerable or IEnumerator
}",
    );
}
