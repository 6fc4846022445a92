using Text = System.String;

namespace Cases.Partials;

partial class Model<T> : List<long>
{
    partial void OnChanged(Text implemented) => Is(implemented);
    public partial long Compute<V>(V seed, int scale) where V : struct => scale;
    public partial Text Title { get => field; set => field = value.Trim(); }
    public partial T this[int position] => default!;
    public partial event Action Saved { add => value(); remove { } }
    public partial Model(int capacity) : base(capacity) { }

    partial class Nested { public long Second; }

    public void Dispose()
    {
        Is(new Local().FromTheOtherFile);
        Is(1.OnlyHere());
        Is(Shadowed.Origin);
    }
}

file class Local { public string FromTheOtherFile = ""; }

file static class LocalExtensions
{
    public static string OnlyHere(this object value) => "";
}

// A file's own type wins over another file's ordinary one.
file class Shadowed { public static char Origin; }
