using System.Diagnostics.CodeAnalysis;

namespace Cases.Constructors;

class Base
{
    protected Base(int value) { }
    protected Base(Func<long> value) { }
    public Base(object value, bool flag = false) { }
    protected string inherited = "";
}

class Primary(int size, string name, double inherited, long shadowed) : Base(() => size + shadowed)
{
    readonly string name = name.Trim();
    readonly char shadowed = (char)shadowed;
    double Initialized { get; } = inherited;

    public Primary(string text) : this(int.TryParse(text, out var parsed) ? parsed : 0, text, 0, 0) => Is(parsed);

    // In a body, a member wins over the parameter, even an inherited one.
    void Use()
    {
        Is(size++);
        Is(name);
        Is(shadowed);
        Is(inherited);
        Is(nameof(size));
    }

    void Hide(float size) => Is(size);

    class Nested : Base
    {
        Nested() : base(1) { }
        Nested(byte value) : base(value: "text") { }
        // A protected constructor cannot be used to create the base.
        object Create() => new Base(1);
    }
}

struct Size(int width)
{
    public Size(string text) : this() { }
    public Size() : this(1) { }
    public readonly int Width => width;
}

struct Implicit(int value = 1);

class Required
{
    public required string Name { get; init; }
    static Required() { }
    public Required() { }
    [SetsRequiredMembers] public Required(string name) => Name = name;
    ~Required() { }
}

class Defaulted;

class Uses
{
    void Create<T>() where T : Required, new()
    {
        Is(new Primary("a"));
        Is(new Primary(name: "a", size: 1, inherited: 2, shadowed: 3));
        Is(new Size().Width + new Size(1).Width);
        Is(new Implicit());
        Is(new Implicit(2));
        Is(new Required { Name = "a" });
        Is(new Defaulted());
        Is(new T { Name = "a" });
        Is(new int());
        Is(new int?(1));
        Is(new DayOfWeek());
        Is(new Guid());
        Is(new decimal(1));
        Is(new string('a', 2));
    }
}
