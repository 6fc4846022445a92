using System.Numerics;

namespace Cases.ExtensionBlocks;

class Item
{
    public int Own => 0;
    public void Put(int value) { }
}

enum Level { Low }

static class Sequences
{
    extension<T>(IEnumerable<T> source)
    {
        public bool IsEmpty => !source.Any();
        public T Head => source.First();
        public IEnumerable<R> Map<R>(Func<T, R> selector) => source.Select(selector);
        public static IEnumerable<T> None => [];
        public static IEnumerable<T> Of(params T[] items) => items;
        public static IEnumerable<T> operator +(IEnumerable<T> left, T right) => left.Append(right);
    }

    extension<T>(T[] array) where T : INumber<T>
    {
        public T Total => array.Aggregate(T.Zero, (sum, item) => sum + item);
        public void operator *=(T factor) { }
    }

    extension<TKey, TValue>(Dictionary<TKey, TValue> map) where TKey : notnull
    {
        public TValue Head => map.Values.Head;
    }

    public static long Map(this string text, int classic) => 0;
}

static class Others
{
    extension(Item item)
    {
        public string Own => "the instance member wins";
        public long Size { get => item.Own; set => item.Put((int)value); }
        public Func<int, double> Callback => value => value;
        public void Put(string value) => item.Put(value.Length);
        public static Item Create() => new();
        public static char Create(int value) => 'c';
        public static Item operator -(Item value) => value;
        public static bool operator >(Item left, int right) => true;
        public static bool operator <(Item left, int right) => false;
        public void Deconstruct(out int first, out string second) => (first, second) = (0, "");
        public IEnumerator<float> GetEnumerator() { yield break; }
    }

    extension(ref int number)
    {
        public void Bump() => number++;
    }

    extension(string)
    {
        public static decimal Price => 1;
        public static string Join(Item item) => "";
    }

    extension(Level level)
    {
        public static Level Default => Level.Low;
        public string Label => nameof(level);
    }

    extension(ReadOnlySpan<char> text)
    {
        public byte Width => (byte)text.Length;
    }

    extension<T>(T value) where T : struct
    {
        public T? Lifted => value;
    }
}

class Uses
{
    void Instances(List<string> words, int[] numbers, Dictionary<int, char> map, Item? item, int number)
    {
        Is(words.IsEmpty);
        Is(words.Head);
        Is(map.Head);
        Is(numbers.Total);
        Is(words.Map(word => word.Length * 1L).Head);
        Is(words.Map<string, object>(word => word).Head);
        Is("text".Map(1));
        Is("text".Map(letter => letter).Head);
        Is("text".Width);
        Is(number.Lifted);
        Is(item?.Size);
        Is(item!.Own);
        Is(item.Callback(1));
        item.Size += 1;
        item.Put(1);
        item.Put("a");
        number.Bump();
        Action<string> group = item.Put;
        Is(new Item { Size = 1 } is { Size: var size } ? size : 0);
        var (first, second) = item;
        foreach (var element in item) Is(element);
    }

    void Statics(Item item, int[] numbers, List<string> words)
    {
        Is(Item.Create().Size);
        Is(Item.Create(1));
        Is(string.Price);
        Is(string.Join(item) + string.Join(",", words));
        Is(Level.Default.Label);
        Is(IEnumerable<long>.None.Head);
        Is(List<double>.Of(1, 2).Head);
        Is(-item > 1);
        Is((numbers + 1).Head);
        numbers *= 2;
        // The methods that implement the members can be called by name.
        Is(Sequences.Map(words, word => word[0]).Head);
        Is(Sequences.get_Head(words));
        Others.set_Size(item, 1);
        Is(Others.Create(1));
    }
}
