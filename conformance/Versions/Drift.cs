using System.Text;

// One text, whose meaning changes with the language version and the framework.
namespace Versions;

class Drift
{
    int field;

    int Keyword { get => field; set => field = value; }

    static void Many(params int[] values) { }
    static void Many(params long[] values) { }

    void Spans(int[] numbers, string[] words, string text)
    {
        var contains = numbers.Contains(1);
        var equal = words.SequenceEqual(words);
        var reversed = numbers.Reverse();
        var joined = string.Join(",", text, text);
        var concatenated = string.Concat(text, text, text, text, text);
        var formatted = string.Format("{0}{1}{2}{3}", 1, 2, 3, 4);
        var parts = text.Split(',', ';');
        var trimmed = text.Trim('a', 'b');
        var path = Path.Combine(text, text, text, text, text);
        new StringBuilder().AppendJoin(',', 1, 2).AppendFormat("", 1, 2, 3, 4);
        Many(1, 2);
    }

    void Overloads(Task a, Task b, Task<int> c)
    {
        var seconds = TimeSpan.FromSeconds(1);
        var minutes = TimeSpan.FromMinutes(1L);
        var milliseconds = TimeSpan.FromMilliseconds(5);
        var all = Task.WhenAll(a, b, a);
        var typed = Task.WhenAll(c, c);
        Task.WaitAll(a, b);
        System.Diagnostics.Debug.Assert(a != b);
    }

#if NET10_0_OR_GREATER
    readonly Lock gate = new();
    static long Pick(long value) => value;
#elif NET9_0 && !NETSTANDARD
    readonly Lock gate = new();
    static double Pick(double value) => value;
#else
    readonly object gate = new();
    static int Pick(int value) => value;
#endif

    void Conditional()
    {
        lock (gate)
        {
            var picked = Pick(1);
        }
    }
}
