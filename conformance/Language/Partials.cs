namespace Cases.Partials;

partial class Model<T> : IDisposable where T : class
{
    partial void OnChanged(string declared);
    partial void NeverImplemented(int value);
    public partial long Compute<U>(U seed, int scale = 1) where U : struct;
    public partial string Title { get; set; }
    public partial T this[int index] { get; }
    public partial event Action Saved;
    public partial Model(int size);

    partial class Nested { public int First; }

    void Use(Nested nested)
    {
        OnChanged(declared: "a");
        NeverImplemented(1);
        Is(Compute(1.0));
        Is(Title + this[0]);
        Saved += Dispose;
        Is(new Model<string>(size: 1).Count + nested.First + nested.Second);
        Is(new Local().FromThisFile);
        Is(1.OnlyHere());
    }
}

file class Local { public int FromThisFile; }

file static class LocalExtensions
{
    public static int OnlyHere(this int value) => value;
}

class Shadowed { public static int Origin; }

class FieldKeyword
{
    long field;
    string Lazy => field ??= "value";
    int Clamped { get; set => field = Math.Max(value, field); } = 1;
    long Escaped { get => @field + this.field; }
    static double Captured { get { Func<double> read = () => field; Is(field); return read(); } }
    long this[int index] => field;
    long Method() => field;
}
