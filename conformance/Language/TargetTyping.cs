namespace Cases.TargetTyping;

class Options
{
    public Options() { }
    public Options(int size) { }
    public Options(string name, Options? parent = null) { }
    public Options? Child { get; set; }
    public List<Options> Others { get; } = new();
    public static implicit operator Options(bool enabled) => new(1);
}

struct Size { public Size(double side) { } public int Width; }
interface IShape;
class Square : IShape;
class Disc : IShape;

class Uses(Options options)
{
    static readonly Dictionary<string, Size?> Sizes = new(StringComparer.Ordinal) { ["a"] = new(1), ["b"] = null };

    Uses() : this(new("name", new(2))) { }

    static void Take(Options value, int tag) { }
    static void Take(Size value, string tag) { }
    static void Draw(IShape shape) { }
    static void Draw(string text) { }
    static void Number(short value) { }
    static void Number(long value) { }
    static T Same<T>(T first, T second) => first;

    async Task<Options> Creations(bool flag)
    {
        Take(new(1), 1);
        Take(new(1), "tag");
        Take(default!, 1);
        Options nested = new() { Child = new("a") { Child = new(1) }, Others = { new(), new(2) } };
        Options[] array = [new(), new(1)], old = { new("a") };
        Size? lifted = new(1) { Width = 2 };
        Size zero = new();
        (Options, Size) pair = (new(1), new(2));
        Func<Options> lambda = () => new("a");
        var cast = (Options)new(3);
        var inferred = Same(options, new(4));
        var other = flag ? options : new(5);
        nested.Child ??= new(6);
        var fallback = nested.Child ?? new("b");
        object boxed = new();
        if (flag) throw new("message");
        await Task.Yield();
        return flag ? new(7) : new("c");
    }

    IEnumerable<Size> Yielded() { yield return new(1); }
    T Made<T>() where T : new() => new();

    void Branches(bool flag, int number)
    {
        IShape shape = flag ? new Square() : new Disc();
        Draw(flag ? new Square() : new Disc());
        Draw(number switch { 0 => new Square(), 1 => null!, _ => flag ? new Disc() : new Square() });
        Draw(flag ? null! : "text");
        Number(flag ? 1 : 2);
        Number(number switch { 0 => 1, _ => 2 });
        Is(flag ? 1 : null);
        Is(flag ? default : 1L);
        Is(flag ? 1f : throw new Exception());
        Options mixed = number switch { 0 => true, 1 => new("a"), _ => null! };
        Func<string, long> function = flag ? text => text.Length : long.Parse;
        List<Size> list = flag ? [new(1)] : [];
        Span<int> stack = flag ? stackalloc int[1] : new int[1];
    }
}
