using Fixture;

// Declarations that come from a DLL, where attributes and name patterns stand for C#'s syntax.
namespace Friend;

class Tile : Square
{
    public override string ToString() => this[1, "a", "b"] ?? Name;
    public override Tile Copy() => this;
    public override event EventHandler<string?>? Changed;
}

unsafe class Uses
{
    void Members(Annotated annotated, Entry entry, Square square, int number, Map<string, object> map)
    {
        Is(annotated.Nested["a"]![0].Key);
        Is(annotated.Long.Item2.B);
        Is(annotated.Long.H.E);
        var loose = annotated.Long.I;
        var element = annotated.Loose![0][0, 0];
        Is(annotated.Managed(1).Y);
        Is(*annotated.Native(in number, out var text));
        Is(text);
        Is(annotated.Buffer[0]);
        Is(new Window(ref number).Start);
        Is((entry with { Rank = 1 }) == entry);
        Is(new Entry("key") { Rank = 2 }.Rank);
        Is(Values.Price * Values.Low);
        Is(Values.Echo(text));
        Is(map("a"));
        Is(Wide.Top - Wide.Top);
        Values.Defaults(m: 2, n: null);
        Values.Passing(ref number, out var written, number, in number, new int[1], 1, 2);
        Values.Variadic(1, __arglist(2, "three"));
        "text".Classic(1, 2);
        var copy = square.Copy();
        square[1] = "cell";
        square += (int)square;
        square.Changed += (_, name) => Is(name);
        Is(((IShape<Shape>)square)["key"]);
    }

    T Statics<T>(T shape) where T : IShape<T> => shape is null ? T.Create() : -shape;

    void Blocks(List<string> words, int number)
    {
        Is(words.Head);
        Is(words.Fold(word => word.Length * 1L));
        // A built-in operator that applies, here concatenation, wins over an extension.
        Is(words + "more");
        Is((new List<Uri>() + new Uri("urn:a")).Head);
        number.Bump();
        Is(Fixture.Blocks.get_Head(words));
        Is(Fixture.Blocks.Fold(words, word => word[0]));
    }
}
