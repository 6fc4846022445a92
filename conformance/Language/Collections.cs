using System.Collections;
using System.Collections.Immutable;
using System.Runtime.CompilerServices;

namespace Cases.Collections;

[CollectionBuilder(typeof(Ring), nameof(Ring.Create))]
class Ring<T>
{
    public IEnumerator<T> GetEnumerator() { yield break; }
}

static class Ring
{
    public static Ring<T> Create<T>(ReadOnlySpan<T> items) => new();
}

class Table : IEnumerable
{
    public void Add(int value) { }
    public void Add(string key, double value = 0) { }
    public void Add<T>(T first, T second, params T[] rest) { }
    public IEnumerator GetEnumerator() { yield break; }
    public Table Inner { get; } = null!;
    public Cell this[int row, string column] { get => new(); set { } }
}

class Cell
{
    public Cell() { }
    public Cell(long value) { }
    public string? Text;
    public List<int> Marks { get; } = [];
    public static implicit operator Cell(char letter) => new();
}

static class Adders
{
    public static void Add(this Table table, Guid id) { }
    public static void Add<T>(this Queue<T> queue, T item) { }
}

[InlineArray(4)]
struct Four<T> { T first; }

class Expressions
{
    static void Shape(int[] items) { }
    static void Shape(ReadOnlySpan<int> items) { }
    static void Shape(IEnumerable<int> items) { }
    static void Concrete(List<int> items) { }
    static void Concrete(IReadOnlyList<int> items) { }
    static void Element(List<int> items) { }
    static void Element(List<byte> items) { }
    static void Element(List<string> items) { }
    static void Mixed(ReadOnlySpan<object> items) { }
    static void Mixed(HashSet<string> items) { }
    static void Scalar(string text) { }
    static void Scalar(char[] letters) { }
    static T First<T>(IEnumerable<T> items) => default!;
    static T Built<T>(Ring<T> items) => default!;
    static T Deep<T>(List<T[]> rows) => default!;
    static T Called<T>(Func<T>[] functions) => default!;

    void Use(byte[] bytes, List<long> longs, bool flag)
    {
        Shape([1, 2]);
        Shape([]);
        Shape([.. bytes]);
        Concrete([1]);
        Element([1]);
        Element([(byte)1]);
        Element([.. bytes]);
        Element(["a", null!]);
        Mixed(["a"]);
        Mixed(["a", 1]);
        Scalar(['a']);
        Is(First([1, 2L]));
        Is(First([1, .. longs]));
        Is(First([null, "a"]));
        Is(Built([1f, 2]));
        Is(Deep([[1], [], [2.0]]));
        Is(Called([() => 'c']));
        Ring<Cell> ring = [new(1), 'c', .. "text"];
        ImmutableArray<Cell>? lifted = [new()];
        IList<Func<string, int>> functions = [text => text.Length, int.Parse];
        Queue<int> queue = [1];
        Table table = [];
        Dictionary<string, int> empty = [];
        Is(((int[])[1, 2]).Length);
        foreach (var cell in ring) Is(cell.Text);
        longs.AddRange([1, 2]);
        Is(string.Concat(["a", "b"]));
    }
}

class Initializers
{
    void Use(string Text)
    {
        var table = new Table { 1, "key", { "key", 2 }, { 1L, 2, 3 }, { 'a' }, Guid.Empty };
        var members = new Table { Inner = { 1, { "a", "b" } }, [1, "a"] = 'c', [2, "b"] = { Text = Text, Marks = { 1 } } };
        var nested = new Dictionary<string, List<Cell>> { { "a", new() { new(1), 'c' } }, { "b", [new Cell { Text = Text }] } };
        var queue = new Queue<long> { 1 };
        var anonymous = new { Text, Text.Length, Inner = new { table.Inner, Wide = 1L } };
        Is(anonymous.Inner.Wide + anonymous.Length);
        Is((anonymous with { Length = 2 }).Text);
        Is(anonymous.Equals(anonymous));
    }

    void Inline(Four<long> four)
    {
        Is(four[0] + four[^1]);
        Is(four[1..].Length);
        foreach (var item in four) Is(item);
        Span<long> span = four;
    }
}
