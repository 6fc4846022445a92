namespace Cases.Spans;

static class Uses
{
    static void Read(ReadOnlySpan<int> items) { }
    static void Read(IEnumerable<int> items) { }
    static void Both(ReadOnlySpan<int> items) { }
    static void Both(Span<int> items) { }
    static void Exact(int[] items) { }
    static void Exact(ReadOnlySpan<int> items) { }
    static void Text(ReadOnlySpan<char> text) { }
    static void Text(object text) { }
    static void Covariant(ReadOnlySpan<object> items) { }
    static void Covariant(ReadOnlySpan<IComparable> items) { }
    static T Head<T>(ReadOnlySpan<T> items) => items[0];
    static T Writable<T>(Span<T> items, T value) => value;
    static T Wider<T>(ReadOnlySpan<T> items, T value) => value;
    static long Checksum(this ReadOnlySpan<byte> bytes) => 0;
    static int Size<T>(this ReadOnlySpan<T> items) => 0;
    static long Size<T>(this IEnumerable<T> items) => 0;

    static void Choose(int[] numbers, Span<int> span, string text, string[] words, byte[] bytes, ArraySegment<int> segment, List<int> list)
    {
        Read(numbers);
        Read(span);
        Read(list);
        Both(numbers);
        Both(span);
        Both(stackalloc int[2]);
        Exact(numbers);
        Exact(segment);
        Text(text);
        Text(text.ToCharArray());
        Covariant(words);
        Is(Head(numbers));
        Is(Head(span));
        Is(Writable(numbers, (byte)1));
        Is(Wider(words, new object()));
        Is(bytes.Checksum());
        Is(bytes.AsSpan().Checksum());
        Is("text"u8.Checksum());
        Is(numbers.Size());
        Is(list.Size());
        // The conversion to a span does not apply to the receiver of a method group.
        Func<long> group = numbers.Size;
        ReadOnlySpan<int> fromArray = numbers, fromSpan = span, fromSegment = segment;
        ReadOnlySpan<char> fromText = text;
        var cast = (Span<int>)numbers;
    }

    static void Framework(int[] numbers, string text, string[] words, Span<char> buffer, Uri[] addresses)
    {
        Is(numbers.Contains(1));
        Is(addresses.Contains(addresses[0]));
        Is(words.Contains("a", StringComparer.Ordinal));
        Is(numbers.IndexOf(1));
        Is(numbers.SequenceEqual(numbers));
        Is(numbers.Reverse().Count());
        Is(numbers.Count(number => number > 0));
        Is(text.Contains('a'));
        Is(text.AsSpan().Trim().StartsWith("a"));
        Is(text.AsSpan(1).Equals("a", StringComparison.Ordinal));
        Is(buffer.IndexOfAny('a', 'b'));
        Is(buffer.IndexOfAny("ab"));
        Is(int.Parse(buffer));
        Is(new string(buffer));
        Is(string.Concat(buffer, text));
        Is(1.TryFormat(buffer, out var written, "G"));
        numbers.CopyTo(numbers, 0);
        numbers.CopyTo(numbers.AsSpan());
        foreach (var range in text.AsSpan().Split(',')) Is(text[range]);
        var pointerless = (stackalloc[] { 1L, 2 });
        Is(pointerless[0]);
    }
}
