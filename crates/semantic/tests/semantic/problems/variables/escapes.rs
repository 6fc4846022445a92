//! References and ref structs that would outlive what they refer to.

use super::check;

#[test]
fn a_reference_does_not_outlive_its_variable() {
    check(
        "
struct Point { public int X; public ref int Own() => ref X; }
//                                                       ^ CS8170 no reference into `this` can leave a member of a struct without [UnscopedRef]
class Cart {
    int total;
    ref int Same(ref int count) => ref count;
    ref int Field() => ref Same(ref total);
    ref int Parameter(int count) => ref count;
//                                      ^ CS8166 count is passed by value, so no reference to it can leave
    ref int Scoped(scoped ref int count) => ref count;
//                                              ^ CS9075 count is scoped to the function, so no reference to it can leave
    ref int Part() { Point point = new(); return ref point.X; }
//                                                   ^ CS8169 point is a local, so no reference into it can leave its block
    ref int Alias() { int count = 0; ref int alias = ref count; return ref alias; }
//                                                                         ^ CS8157 alias refers to what does not live long enough
    ref int Passed() { int count = 0; return ref Same(ref count); }
//                                               ^ CS8347 the result of Cart.Same(ref int) may hold its count, which does not live long enough
//                                                        ^ CS8168 count is a local, so no reference to it can leave its block
    void Repoint(ref int other, int count) { other = ref count; }
//                                           ^ CS8374 the reference would outlive its new variable
}",
    );
}

#[test]
fn a_span_does_not_outlive_the_stack() {
    check(
        "
using System;
ref struct Reader {
    public void Reset(Span<int> counts) { }
    public void Copy(scoped Span<int> counts) { }
}
class Cart {
    Span<int> Direct() => stackalloc int[1];
//                        ^ CS8353 memory from `stackalloc` cannot leave the function; declare the variable `scoped`
    Span<int> Sliced() { Span<int> counts = stackalloc int[2]; return counts[1..]; }
//                                                                    ^ CS8352 counts may refer to the stack, and cannot leave its scope
    Span<int> Single(int count) => [count];
//                                 ^ CS9203 the span of a collection expression cannot leave its block; write an array
    ReadOnlySpan<int> Constant() => [1, 2];
    void Test(Reader reader) {
        Span<int> late;
        late = stackalloc int[1];
//             ^ CS8353 memory from `stackalloc` cannot leave the function; declare the variable `scoped`
        scoped Span<int> counts;
        counts = stackalloc int[1];
        reader.Reset(counts);
//      ^ CS8350 Reader.Reset(Span<int>) could store its counts in what lives longer; make the parameter `scoped`
//                   ^ CS8352 counts may refer to the stack, and cannot leave its scope
        reader.Copy(counts);
    }
}",
    );
}
