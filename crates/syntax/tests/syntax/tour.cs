extern alias Old;
global using static System.Math;
using Pair = (int Left, int Right);
using unsafe Cursor = byte*;
[assembly: Tag("tour", Order = 1)]

await using var scope = Open();
static int Twice(int n) => (n * 2);

namespace Tour.Parts
{
#nullable enable
    /// <summary>Like <see cref="List{T}.Add(T)"/>, for <typeparamref name="T"/>.</summary>
    public sealed partial record Shelf<T>(int Size) : Base(Size), IShelf<T> where T : class?, new()
    {
        const int Limit = 1 << 4, Mask = 0xF_F;
        Dictionary<string, List<int>> index = new Dictionary<string, List<int>> { ["a"] = { 1 } }, spare = [];
        int[,] grid = { { 1, 2 }, { 3, 4 } };
        public required string Name { get => field; init => field = value ?? throw new(); } = "";
        public T? this[int at, params string[] rest] => items?[at]?.Value;
        event Action Changed, Cleared = delegate { };
        event Action IShelf<T>.Moved { add { } remove { } }
        public partial Shelf(ref readonly int size) : this(size: 1) { }
        ~Shelf() => Close();
        public static Shelf<T> operator >>>(Shelf<T> a, int b) => a with { Size = b };
        public void operator checked +=(int more) { }
        public static explicit operator int(Shelf<T> shelf) => checked((int)shelf.Size);

        async IAsyncEnumerable<(int Id, T)> Walk<U>([In] scoped Span<U> span, int step = -1) where U : allows ref struct
        {
            var (a, (b, _)) = global::Tour.Split(out var rest, in step);
            (int c, a) = (a > b ? a : b, span[1..^1].Length);
            ref readonly var head = ref span[0];
            for (int i = 0, j = 1; i < j; i++) { if (i is > 1 and not (2 or 3)) break; else if (a < b) continue; else ; }
            await foreach (var (key, value) in base.Pairs) yield return (key, await value);
            do lock (this) a >>= 1; while (a is int n && n != 0);
            while (false) checked { goto done; }
#if FAST
            Skip("}");
#else
            Log($"{a,4:N0} {{ {$@"{b}"""}", @"a""b", '}', "x"u8, $$"""
                { {{c}} }
                """); // }
#endif
            switch (rest)
            {
                case [1, .. var tail] when tail is { Length: 1, Owner.Name: null } one: goto default;
                case Point(_, var y) or string: throw null;
                default: yield break;
            }
            try { using (var file = new { a, Size = 1.5m }) { } } catch (Error e) when (e.Soft) { } finally { }
            var names = from int x in new[] { 1 } let y = x join z in new T[2][] on x equals z into zs
                        where y > 0 orderby x descending, y group x by y into g select g.Key switch { 1 => 'a', _ => default };
            Run(static async int (x, ref y) => x as int? ?? default(int), [.. names, typeof(List<>)], new Map { { 1, 2 } });
            done: return;
        }
    }

    unsafe ref struct Raw
    {
        fixed byte data[16];
        delegate* unmanaged[Cdecl]<ref int, void> call;
        void Poke(__arglist)
        {
            unsafe { fixed (byte* p = &data[0]) p->Next = stackalloc byte[sizeof(int)]; }
            __refvalue(__makeref(call), int) = __reftype(call);
        }
    }

    static class More { extension<T>(List<T> list) where T : struct { public bool IsEmpty => list.Count == 0; } }
    enum Level : byte { [Old] Low = 1, High, }
    file interface IShelf<in T>;
    delegate ref T Pick<T>(T[] from);
}
