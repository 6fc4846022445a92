namespace Cases.Tuples;

class Point
{
    public void Deconstruct(out int x, out long y) => (x, y) = (0, 0);
    public void Deconstruct(out int x, out long y, out Point rest) => (x, y, rest) = (0, 0, this);
}

class Point3 : Point;

static class Extensions
{
    public static void Deconstruct(this Version version, out int major, out string text) => (major, text) = (0, "");
    public static void Deconstruct<T>(this T[] items, out T head, out T[] tail) => (head, tail) = (items[0], items[1..]);
    public static long Sum(this (long, long) pair) => 0;
    public static int Sum(this (int, int) pair) => 0;
}

class Uses
{
    (string Name, (int Low, double High) Range) field;

    static void Take((long, long) pair) { }
    static void Take((string?, Func<int, int>) pair) { }
    static void Take((byte, byte) pair) { }
    static T Same<T>(T first, T second) => first;

    void Names(int count, string text, List<(int Id, string Label)> rows)
    {
        var inferred = (count, text.Length, rows?.Capacity, 1L);
        Is(inferred.count + inferred.Length);
        Is(inferred.Capacity);
        Is(inferred.Item4);
        Is(inferred.Item1);
        Is(field.Range.High + field.Item2.Item1);
        Is(rows!.Select(row => (row.Label, Twice: row.Id * 2L)).First().Twice);
        Is(Same((a: 1, b: "s"), (a: 2, c: "t")).a);
        Is(Math.DivRem(1L, 2L).Remainder);
        Is(text.Index().First().Item);
        var wide = (1, 2, 3, 4, 5, 6, 7, eighth: 'c', ninth: "s");
        Is(wide.eighth);
        Is(wide.Item9);
        Is(wide.Rest.Item2);
        Is(wide.ToString() + wide.CompareTo(wide));
        (int First, int Second)? maybe = (count, count);
        Is(maybe?.Second);
        Is(maybe == (1, 2));
        Is(ValueTuple.Create(1, 2f).Item2);
        Is(new ValueTuple<int, string>(1, "s").Item2);
        Is((field with { Name = "n" }).Name);
    }

    void Conversions(int number, (int, int) pair)
    {
        Take((1, 2));
        Take((1, 300));
        Take((number, number));
        Take(pair);
        Take((null, x => x));
        Is(pair.Sum());
        Is((1L, 2L).Sum());
        Is((((byte, long))pair).Item1);
    }

    void Deconstruction(Point3 point, Version version, float[] floats, Dictionary<string, Point> map, Tuple<char, bool> old)
    {
        var (x, y) = point;
        Is(y);
        var (_, _, (innerX, innerY)) = point;
        Is(innerY);
        (double wider, var same) = point;
        (x, field.Range.High) = point;
        (x, var mixed) = (1, 2m);
        Is(mixed);
        (x, y) = (y > 0 ? 1 : 2, x);
        var (major, text) = version;
        Is(text);
        var (head, (next, _)) = floats;
        Is(next);
        var (letter, flag) = old;
        Is(letter);
        (string? none, Func<int, long> function, Point made) = (null, value => value, new());
        foreach (var (key, (left, right)) in map) Is(right);
        foreach ((int index, var item) in floats.Index()) Is(item);
        for (var (i, j) = (0, 1L); i < j; i++) Is(j);
        var (year, month, day) = DateOnly.MinValue;
        Is(((x, y) = point).y);
    }
}
