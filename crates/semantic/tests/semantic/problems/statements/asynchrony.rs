//! `async` and `await`.

use super::check;

#[test]
fn await_needs_an_async_function_and_something_to_await() {
    check(
        "
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
class Cart {
    static Task<int> Load() => null;
    async Task Save() { }
    int field = await Load();
//              ^ CS1992 `await` can only be used in an async function
    int Count() { return await Load(); }
//                       ^ CS4032 `await` needs an async function; add `async` to Count and return a Task
    void Run() { await Load(); }
//               ^ CS4033 `await` needs an async function; add `async` to Run and return Task
    Task Start() { await Load(); }
//       ^ CS0161 Start can reach its end without returning a value
//                 ^ CS4032 `await` needs an async function; add `async` to Start and return a Task
    Task<int> Start2() { var n = await Load(); return n; }
//                               ^ CS4032 `await` needs an async function; add `async` to Start2 and return a Task
//                                                    ^ CS0029 int does not convert to Task<int>
    void Lambda() { Action a = () => await Load(); }
//                                   ^ CS4034 `await` needs an async function; add `async` to the lambda
    void Each(IAsyncEnumerable<int> all, IAsyncDisposable d) { await foreach (var n in all) { } await using (d) { } }
//                                                             ^ CS4033 `await` needs an async function; add `async` to Each and return Task
//                                                                                              ^ CS4033 `await` needs an async function; add `async` to Each and return Task
    async int Plain() { return await Load(); }
//            ^ CS1983 Plain is async, so it cannot return int; return a Task, a ValueTask or void
    async int Plain2() { await Load(); }
//            ^ CS0161 Plain2 can reach its end without returning a value
//            ^ CS1983 Plain2 is async, so it cannot return int; return a Task, a ValueTask or void
    async Task ByRef(ref int n, Span<int> all) { await Load(); }
//                           ^ CS1988 an async function cannot take n by `ref`, `in` or `out`
//                                        ^ CS4012 an async function cannot take a Span<int>, which is a ref struct
    async Task Locked() { lock (this) { await Load(); Func<Task> f = async () => await Load(); } }
//                                      ^ CS1996 `await` cannot be used inside `lock`; use a SemaphoreSlim
    async Task Unsafe() { unsafe { await Load(); } }
//                                 ^ CS4004 `await` cannot be used in unsafe code
    async Task Filter() { try { } catch when (await Load() > 0) { await Load(); } }
//                                            ^ CS7094 `await` cannot be used in the filter of a `catch`
    async Task Query(int[] all) { _ = from n in all select await Load(); _ = from n in new[] { await Load() } select n; }
//                                                         ^ CS1995 in a query, `await` can only be used in the source of the first `from` or of a `join`
    async Task Void() { await Run(); await null; }
//                      ^ CS4008 the call returns void, so there is nothing to await
//                                   ^ CS4001 null cannot be awaited
    async Task Dropped(Cart c) { Load(); Load().ConfigureAwait(false); _ = Load(); c?.Save(); Action a = () => Load(); }
//                               ^ warning CS4014 the call of Cart.Load() is not awaited; add `await`, or discard its result with `_ =`
//                                       ^ warning CS4014 the call of Task<TResult>.ConfigureAwait(bool) is not awaited; add `await`, or discard its result with `_ =`
    void Sync(Cart c) { Load(); Save(); Action a = () => Save(); Inner(); async Task Inner() => await Load(); c?.Save(); }
//                              ^ warning CS4014 the call of Cart.Save() is not awaited; add `await`, or discard its result with `_ =`
//                                                       ^ warning CS4014 the call of Cart.Save() is not awaited; add `await`, or discard its result with `_ =`
//                                                               ^ warning CS4014 the call of Inner() is not awaited; add `await`, or discard its result with `_ =`
    async Task Arrow() => Load();
//                        ^ warning CS4014 the call of Cart.Load() is not awaited; add `await`, or discard its result with `_ =`
    async Task Group() { await Load; }
//                       ^ CS4001 Load cannot be awaited
    async Task New(Task t) { new Task(Run); t = Load(); Func<Task> f = Save; f(); }
//                                                                           ^ warning CS4014 the call of Func<TResult>.Invoke() is not awaited; add `await`, or discard its result with `_ =`
}",
    );
}
