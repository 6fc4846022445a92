namespace Cases.Ranges;

class Countable
{
    public int Count => 0;
    public char this[int index] { get => 'c'; set { } }
    public string Slice(int start, int length) => "";
}

class Direct
{
    public int Length => 0;
    public char this[int index] => 'c';
    public long this[Index index] => 0;
    public double this[Range range] => 0;
    public string Slice(int start, int length) => "";
}

class Renamed
{
    [System.Runtime.CompilerServices.IndexerName("Cell")]
    public float this[string key] => 0;
}

class Uses
{
    void Access(Countable countable, Direct direct, int[] array, string text, List<long> list, Span<byte> span, Index index, Range range)
    {
        Is(countable[^1]);
        Is(countable[1..]);
        Is(countable[index]);
        countable[^2] = 'd';
        Is(direct[1]);
        Is(direct[^1]);
        Is(direct[..]);
        Is(direct?[range]);
        Is(array[^1]);
        Is(array[1..^1].Length);
        Is(array[1L]);
        Is(text[^1]);
        Is(text[..^1].Trim());
        Is(text?[0]);
        Is(list[^1]);
        Is(list[1..][0]);
        Is(span[range][index]);
        Is((1..2).End.Value);
        Is((^1).IsFromEnd);
        Is(list.Take(1..).ElementAt(^1));
        Is(new Renamed()["a"]);
        var initialized = new Countable { [^1] = 'e' };
    }

    void ListPatterns(Countable countable, Direct direct, int[][] rows, string text, List<string> words, ReadOnlySpan<char> span)
    {
        if (countable is [var first, .. var middle, _]) { Is(first); Is(middle); }
        if (direct is [var head, .. var rest]) { Is(head); Is(rest); }
        if (rows is [[var corner, ..], .., { Length: > 0 } last]) Is(corner + last[0]);
        if (text is ['a' or 'b', .. var tail]) Is(tail);
        if (words is [{ Length: 1 } word, .. [var next, ..] others]) Is(word + next + others.Count);
        if (span is "text" or [.., '!']) Is(span.Length);
    }
}
