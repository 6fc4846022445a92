using System.Diagnostics.CodeAnalysis;

namespace Cases.NullFlow;

record Link(string? Label, Link? Next);

struct Pair { public string Left; public string? Right; }

class Cache
{
    static string? shared = "";
    static string late;
    readonly string name;
    string? note = "";
    string? spare;
    public string Title { get; set; }
    public event Action? Changed;

    static Cache() { See(shared); See(late); late = ""; }
    public Cache() { See(name); See(note); See(Title); name = Title = ""; See(name); }
    public Cache(int size) : this() { See(name); See(note); }

    static void See<T>(T value) { }

    [MemberNotNull(nameof(spare))]
    void Fill() { See(spare); spare = ""; }

    [MemberNotNullWhen(false, nameof(spare), nameof(note))]
    bool IsEmpty() => spare is null || note is null;

    [AllowNull] public string Lenient { get => name; set => See(value); }
    string Lazy => field ??= "";
    string Trimmed { get => field; set { See(field); field = value.Trim(); } } = "";

    void Members(Cache other)
    {
        if (!other.IsEmpty()) { See(other.spare); See(other.note); See(spare); }
        if (Changed != null) See(Changed);
        Changed += () => { };
        See(Changed);
        Interlocked.CompareExchange(ref spare, "", null);
        See(spare);
        if (shared != null) { Fill(); See(shared); }
    }

    void Loops(string[] words, int count)
    {
        string? a = "", b = "", c = "";
        for (var i = 0; i < count; i++) { See(c); c = b; b = a; a = null; }
        a = null;
        while (true) { if (count > 0) { a = ""; break; } }
        See(a);
        do { See(a); if (count > 1) { a = null; continue; } a = ""; } while (a == null);
        See(a);
        foreach (var word in words) { See(a); a = count > 2 ? word : null; }
        b = "";
    again:
        See(b);
        if (count-- > 0) { b = null; goto again; }
        switch (count)
        {
            case 0: c = ""; goto case 2;
            case 1: c = null; goto default;
            case 2: See(c); c = ""; break;
            default: See(c); return;
        }
        See(c);
    }

    void Exceptions(bool flag)
    {
        string? a = "", b = null;
        try { if (flag) a = null; a = ""; }
        catch (IOException error) when (a != null) { See(a); See(error); }
        finally { See(a); b = ""; }
        See(a);
        See(b);
        while (flag) { try { b = null; break; } finally { b = ""; } }
        See(b);
        try { } catch { a = null; throw; } finally { See(a); }
        See(a);
    }

    void Functions(string? a, string? b, List<string?> items)
    {
        if (a != null) Checked();
        if (b != null) Mixed();
        Mixed();
        items.ForEach(item => { See(item); a = null; });
        items.OfType<string>().ToList().ForEach(item => See(item));
        if (Parse(b, out var parsed)) See(parsed);
        See(items.Select(async item => { await Task.Yield(); return item; }).First().Result);
        See(items.Select(Identity).First());
        See(items.Where(item => item != null).Select(item => new { item, Sure = item! }).First().Sure);
        See(items.Aggregate("", (sum, item) => sum + item));
        See(from item in items where item != null select item);

        void Checked() => See(a);
        void Mixed() => See(b);
        void Unused() => See(a);
        static string? Identity(string? text) => text;
        static bool Parse(string? text, [NotNullWhen(true)] out string? result) => (result = text) != null;
    }

    void Patterns(Link? link, Link? other, object? boxed, string?[] words, int? number)
    {
        if (link is { Label: { } label, Next: var next }) { See(label); See(next); See(link.Label); }
        if (link is (not null, var rest)) { See(link); See(rest); }
        if (link is not { Next: not null }) See(link); else See(link.Next);
        if ((link, other) is (not null, not null)) { See(link); See(other); }
        if (words is [var first, { } second, ..]) { See(first); See(second); }
        if (boxed is int or string) See(boxed);
        if (number is > 0 and var positive) See(number);
        if (link?.Label is "a") See(link.Label);
        if (link?.Label?.StartsWith('a') ?? false) See(link.Label);
        if (string.IsNullOrEmpty(link?.Label) is false) See(link.Label);
        switch (boxed) { case null: return; case string text when other != null: See(other); break; default: See(boxed); break; }
    }

    void Values(string? maybe, Link link, Pair? pair, (string? A, string B) tuple)
    {
        See(default(Pair).Left);
        See(new Pair().Left);
        See(new Pair { Right = "" }.Right);
        if (pair?.Right != null) See(pair.Value.Right);
        See((link with { Label = "" }).Label);
        if (tuple.A != null) { var copy = tuple; See(copy.Item1); var (a, _) = tuple; See(a); }
        var (label, next) = link;
        See(label);
        See((string?)"text");
        See((object)maybe!);
        See(maybe as object);
        See(maybe + maybe);
        See(maybe ?? throw new Exception());
        See(maybe);
    }

    void Generic<T, N, C>(T open, T? marked, N sure, C loose, [DisallowNull] T given) where N : notnull where C : class?
    {
        See(open); See(marked); See(sure); See(loose); See(given);
        if (open != null) See(open);
        See(new List<T> { open }.Find(item => item is null));
        See(new[] { open, marked });
        See(new[] { open, given });
        if (EqualityComparer<C>.Default.Equals(loose, null)) return;
        See(loose);
    }
}

#nullable disable annotations
class WarningsOnly
{
    static int Length(string text) { var copy = text; if (copy == null) return copy.Length; return text.Length; }
}
