using System.Runtime.InteropServices;

namespace Cases.References;

ref struct Cursor(ref int start)
{
    public ref int Position = ref start;
    public readonly ref readonly int Peek => ref Position;
    public void Dispose() { }
}

static class Passing
{
    static void Take(int value) { }
    static void Take(in int value) { }
    static void Take(ref long value) { }
    static void Take(out string value) => value = "";
    static void Wide(in long value) { }
    static void Wide(ref int value) { }
    static void Located(ref readonly int value) { }
    static void Located(object value) { }
    static void Exact(ref object value) { }
    static void Exact<T>(ref T value) { }
    static bool Read(out int value) => (value = 0) > 0;
    static bool Read(out double value) => (value = 0) > 0;
    static bool Find<T>(T[] items, out T found) => (found = items[0]) is null;
    static ref T At<T>(T[] items, scoped in int index) => ref items[index];
    static Span<T> Keep<T>(scoped ref T value, scoped ReadOnlySpan<T> others) => default;

    static void Bump(this ref int value) => value++;
    static long Peek(this in Guid value) => 0;

    delegate void Update(ref int value);
    delegate bool Parser<T>(string text, out T value);
    static void Apply(Update update) { }
    static void Apply(Action<int> action) { }

    static void Use(int number, long wide, string text, object boxed, float[] floats, List<byte> bytes)
    {
        Take(number);
        Take(in number);
        Take(ref wide);
        Take(out var declared);
        Is(declared);
        Take(out _);
        Wide(number);
        Wide(ref number);
        Located(number);
        Located(ref number);
        Located(in number);
        Located(wide);
        Exact(ref boxed);
        Exact(ref text);
        Read(out int _);
        Read(out double real);
        Read(out number);
        Is(Find(floats, out var found) ? found : 0);

        ref var first = ref At(floats, 0);
        ref readonly var chosen = ref number > 0 ? ref first : ref floats[1];
        Is(At(floats, 1) = 2);
        Is(chosen);
        scoped Span<float> span = Keep(ref first, floats);
        foreach (ref var item in CollectionsMarshal.AsSpan(bytes)) Is(item);
        using var cursor = new Cursor(ref number);
        Is(cursor.Peek);

        number.Bump();
        Is(Guid.NewGuid().Peek());
        Apply((ref int value) => value++);
        Apply((ref value) => value++);
        Apply(value => value++);
        Parser<long> parser = (input, out result) => long.TryParse(input, out result);
        Parser<double> group = double.TryParse;
        Is(Interlocked.Exchange(ref wide, 1));
        Is(Interlocked.CompareExchange(ref text, "a", null));
        Is(Volatile.Read(ref number));
    }
}
