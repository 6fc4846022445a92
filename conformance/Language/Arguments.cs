using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Cases.Arguments;

class NamedAndOptional
{
    static void Fill(int a) { }
    static void Fill(int a, int b = 0) { }
    static void Fill(long a, int b = 0, string c = "") { }
    static void Swap(int x, string y) { }
    static void Swap(object y, object x, int z = 0) { }
    static void Exact(long value) { }
    static void Exact(int value, int more = 0) { }
    static void Marked([Optional] int value, [CallerMemberName] string caller = "") { }
    static T Pick<T>(int skip = 0, T first = default!, T second = default!) => first;
    long this[int row, int column = 0] => 0;
    delegate string Format(int value, string style = "G", params object[] rest);

    void Use(Format format)
    {
        Fill(1);
        Fill(1, b: 2);
        Fill(1, c: "s");
        Fill(a: 1, 2);
        Fill(b: 1, a: 2L);
        Swap(y: "s", x: 1);
        Swap(y: 1, x: "s");
        Swap(y: "s", 1);
        Exact(1);
        Marked();
        Is(Pick(second: 1L, first: 2));
        Is(this[column: 1, row: 2] + this[1]);
        Is(format(1) + format(style: "X", value: 1) + format.Invoke(1, "", 2, 3));
        Is("a,b".Split(',', options: StringSplitOptions.None, count: 2));
        void Local(int first, double second = 0) { }
        Local(second: 1, first: 2);
    }
}

class Params
{
    static void Log(string format, params object?[]? values) { }
    static void Log(string format, object? value) { }
    static void Count(params int[] values) { }
    static void Count(int first, params int[] rest) { }
    static void Tail(int first, int second = 0) { }
    static void Tail(int first, params int[] rest) { }
    static T First<T>(params T[] values) => values[0];
    static void Kinds(params int[] values) { }
    static void Kinds(params ReadOnlySpan<int> values) { }
    static void Kinds(params Span<int> values) { }
    static void Kinds(params IEnumerable<int> values) { }
    static void Lists(params List<string> values) { }
    static void Lists(params IEnumerable<string> values) { }
    static void Elements(params ReadOnlySpan<object> values) { }
    static void Elements(params string[] values) { }
    static T Last<T>(params IReadOnlyList<T> values) => values[^1];
    Params(params HashSet<char> letters) { }
    int this[params ReadOnlySpan<long> path] => 0;

    void Use(string[] words, int[] numbers, List<int> list)
    {
        Log("");
        Log("", 1);
        Log("", 1, 2);
        Log("", words);
        Log("", numbers);
        Log("", null);
        Log("", values: 1);
        Count();
        Count(1);
        Count(1, 2);
        Count(numbers);
        Count(1, numbers);
        Tail(1);
        Tail(1, 2, 3);
        Is(First(1, 2L));
        Is(First(words));
        Is(First(words, words));
        Is(First<object>(words));
        Kinds();
        Kinds(1, 2);
        Kinds(numbers);
        Kinds(list);
        Kinds([1]);
        Lists("a", "b");
        Lists(words);
        Elements("a", "b");
        Elements("a", 1);
        Is(Last(1f, 2));
        Is(Last(list));
        Is(new Params('a', 'b')[1, 2]);
        Console.WriteLine("{0}{1}{2}{3}", 1, 2, 3, 4);
        Is(string.Join(",", words) + string.Join(",", numbers) + string.Join(',', 1, "a") + string.Join(",", list));
    }
}
