//! `using` and `lock`.

use super::check;

#[test]
fn a_resource_is_disposable_and_a_monitor_is_a_reference() {
    check(
        "
using System;
using System.IO;
using System.Threading.Tasks;
ref struct Lease { public void Dispose() { } }
class Plain { public void Dispose() { } }
class Late { public ValueTask DisposeAsync() => default; }
struct Handle : IDisposable { public void Dispose() { } }
class Cart {
    void Wrong(string s) { using (s) { } using var p = new Plain(); }
//                                ^ CS1674 string is no IDisposable, so it cannot stand in `using`
//                                       ^ CS1674 Plain is no IDisposable, so it cannot stand in `using`
    void Fine<T>(T t, Handle? h, dynamic d) where T : IDisposable { using (t) using (h) using (d) using (new Lease()) using (null) { } }
    void Sync(IAsyncDisposable d) { using (d) { } }
//                                         ^ CS8418 IAsyncDisposable is only an IAsyncDisposable; write `await using`
    async Task Async(string s) { await using (s) { } await using var r = new StringReader(s); await using var l = new Late(); }
//                                            ^ CS8410 string has no DisposeAsync, so it cannot stand in `await using`
//                                                   ^ CS8417 StringReader has no DisposeAsync; remove the `await` before `using`
    void Locks<T>(int n, T t) { lock (n) { } lock (t) { } lock (this) { } }
//                                    ^ CS0185 `lock` needs a reference, and int is a value type
}",
    );
}
