using System.Diagnostics;
using System.Diagnostics.CodeAnalysis;

namespace Cases.Nullability;

class Node
{
    public string? Name;
    public Node? Next { get; set; }
    [AllowNull] public string Lenient { get; set; } = "";
    [MaybeNull] public string Doubtful => null;
    [NotNull] public string? Certain => "";

    [MemberNotNull(nameof(Name))] public void Initialize() => Name = "";
    [MemberNotNullWhen(true, nameof(Next))] public bool HasNext => Next is not null;
}

#nullable disable
class Oblivious { public static string Text; public static List<string> Items; }
#nullable restore

class Flow
{
    static void See<T>(T value) { }
    static T Same<T>(T first, T second) => first;
    static bool TryGet([NotNullWhen(true)] out string? value) => (value = "") != null;
    static void Ensure([NotNull] object? value) => ArgumentNullException.ThrowIfNull(value);
    [return: NotNullIfNotNull(nameof(value))] static string? Echo(string? value) => value;
    [DoesNotReturn] static void Fail() => throw new Exception();

    void Tests(string? a, string? b, string? c, string sure, object? boxed, int? number, Node? node)
    {
        if (a != null) See(a); else See(a);
        if (b is null || b.Length == 0) See(b); else See(b);
        if (c is { Length: > 0 } or "") See(c);
        if (c == sure) See(c);
        if (boxed is string) See(boxed);
        if (number.HasValue) See(number);
        if (number > 0) See(number);
        if (node?.Next?.Name != null) { See(node); See(node.Next); See(node.Next.Name); }
        if (node?.Name?.Length > 0) See(node.Name);
        if (node?.HasNext == true) See(node.Next);
        if (node is { Next.Name: not null }) See(node.Next.Name);
        See(a ?? b);
        See(a ?? sure);
        See(boxed as string);
        See(a!);
        See(b.Length);
        See(b);
        if (sure == null) See(sure);
        See(sure);
        See(c switch { null => "", var other => other });
    }

    void Assignments(Node node, Node other, bool flag)
    {
        string? text = null;
        See(text);
        text = "";
        See(text);
        while (flag) { See(text); text = null; }
        text ??= "";
        See(text);
        try { text = null; text = ""; } catch { See(text); } finally { See(text); }
        node.Name = "";
        var alias = node;
        See(alias.Name);
        node = other;
        See(node.Name);
        See(new Node { Next = new() }.Next);
        var (first, second) = (text, (string?)null);
        See(first);
        See(second);
        text = "";
        Action later = () => See(text);
        See(flag ? text : null);
    }

    void Attributes(string? a, string? b, string? c, string? d, Node node, Dictionary<string, Node> map)
    {
        if (TryGet(out var got)) See(got); else See(got);
        if (map.TryGetValue("key", out var found)) See(found); else See(found);
        if (!string.IsNullOrEmpty(a)) See(a);
        See(Echo(a));
        See(Echo("text"));
        Ensure(a);
        See(a);
        Debug.Assert(b != null);
        See(b);
        if (c is null) Fail();
        See(c);
        if ("text".Equals(d)) See(d);
        node.Initialize();
        See(node.Name);
        node.Lenient = null;
        See(node.Lenient);
        See(node.Doubtful);
        See(node.Certain);
    }

    void Inference<T, C>(string? maybe, string sure, List<string?> items, T open, C known) where C : class
    {
        See(Same(sure, maybe));
        See(Same(sure, sure));
        See(new[] { sure, maybe }[0]);
        See(items[0]);
        See(items.Select(item => item ?? "").First());
        See(items.OfType<string>().FirstOrDefault());
        See(Task.FromResult(maybe).Result);
        foreach (var item in items) See(item);
        See(open);
        See(default(T));
        See(known);
        See(Oblivious.Text);
        See(Oblivious.Items[0]);
        if (maybe is not null) See(Task.FromResult(maybe).Result);
    }
}
