// Compiled against .NET Standard, and used from .NET, where each of these framework types lives elsewhere.
namespace Portable;

public interface IStore<TKey, TValue> : IEnumerable<KeyValuePair<TKey, TValue>>, IAsyncDisposable
{
    ValueTask<TValue?> Load(TKey key, CancellationToken cancellation = default);
    IAsyncEnumerable<(TKey Key, TValue Value)> Scan(Range range);
    string Describe() => "store";
}

public abstract class Codec : IComparable<Codec>
{
    public abstract int Write(ReadOnlySpan<char> text, Span<byte> target);
    public virtual Stream Open(Uri address, Dictionary<string, List<int>>? options = null) => Stream.Null;
    public int CompareTo(Codec? other) => 0;
    public static Dictionary<string, int>.KeyCollection Names => new Dictionary<string, int>().Keys;
    public static IntPtr Handle => default;
}

public class Bag<T> : List<T>
{
    public event EventHandler<T>? Added;
    internal void Add(string hidden) { }
}

public record Setting(string Name, int Value);

public static class Text
{
    public static string Join(this IEnumerable<string> parts) => string.Join(",", parts);
    public static string Format(int a, int b, int c, int d) => string.Format("{0}{1}{2}{3}", a, b, c, d);
    public static bool Has(string[] parts) => parts.Contains("x");
    public static Task All(Task a, Task b) => Task.WhenAll(a, b);
}

internal static class Hidden
{
    public static int Twice(this int value) => value * 2;
}
