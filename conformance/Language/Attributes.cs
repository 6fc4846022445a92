using System.ComponentModel;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using Cases.Attributes;
using Short = Cases.Attributes.TagAttribute;

[assembly: Tag("assembly")]
[module: Tag]

namespace Cases.Attributes;

[AttributeUsage(AttributeTargets.All, AllowMultiple = true, Inherited = false)]
class TagAttribute : Attribute
{
    public TagAttribute() { }
    public TagAttribute(string name, params int[] codes) { }
    public TagAttribute(long code) { }
    public TagAttribute(Type type, DayOfWeek day = default) { }
    public TagAttribute(object value) { }
    public string? Note { get; set; }
    public int[]? Order;
}

class DerivedAttribute : TagAttribute;
class OfAttribute<T>(T value) : Attribute;
class Plain : Attribute;
class PlainAttribute : Attribute;

// Not an attribute, so the name with the suffix is the only candidate.
class Tag;

[Tag(Code), Tag(Note = nameof(Method)), TagAttribute("a", 1, 2), Short(1.5), Derived(Order = [1])]
[Tag(typeof(List<>), day: DayOfWeek.Monday), Cases.Attributes.Tag(DayOfWeek.Monday), Of<long>(1), @Plain, PlainAttribute]
class Uses<[Tag] T>
{
    const int Code = 1;
    const string Note = "a constant named like the property";

    [field: Tag(Note = Note), NonSerialized]
    [DefaultValue(Code), Description(nameof(T))]
    public int Property { [Tag] get; [param: Tag] set; }

    [Tag] event Action? First, Second;

    [return: NotNullIfNotNull(nameof(value))]
    [Obsolete("old", error: false, DiagnosticId = "X1"), Tag(nameof(U))]
    static string? Method<U>(string? value, [CallerArgumentExpression(nameof(value))] string text = Note, int size = Code + 1)
    {
        [Tag(nameof(local))] void Local([Tag(Code)] int local) { }
        var lambda = [return: Tag] ([Tag("a")] int item) => item;
        return value;
    }

    enum Kind { [Tag((long)Kind.Second)] First, Second = First + 1 }

    void Names(Uses<int> other)
    {
        Is(nameof(Property) + nameof(other.Property) + nameof(Uses<int>.Property) + nameof(List<>.Count) + nameof(Method));
        Is(nameof(System.Text) + nameof(Kind.First) + nameof(TagAttribute.Note.Length) + nameof(Short) + nameof(First));
    }
}
