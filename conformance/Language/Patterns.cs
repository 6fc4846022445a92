namespace Cases.Patterns;

abstract record Shape { public Shape? Parent { get; init; } public string Name = ""; }
record Circle(double Radius) : Shape;
record Box(int Width, long Height) : Shape;
enum Level { Low, High }

class Uses
{
    const int Limit = 10;
    const string Circle = "a constant named like a type";
    Level Level => Level.Low;

    void TypeOrConstant(object value)
    {
        Is(value is Circle);
        Is(value is Limit);
        Is(value is Level.High);
        Is(value is Patterns.Level);
        Is(value is not Box);
        Is(value is Box or Patterns.Circle or null);
        Is(value is int.MaxValue or Limit + 1 or nameof(Box));
        Is(value is List<int> or int[] or Dictionary<int, int>.Enumerator);
        switch (value)
        {
            case Circle: break;
            case Box: goto case Circle;
            case Level.Low when Level == Level.High: goto default;
            default: break;
        }
        Is(value switch { Box => 1, Circle => 2, Level.High => 3L, _ => 4 });
    }

    void Narrowing<T>(object value, int? maybe, Shape shape, T open, byte small)
    {
        if (value is int and var number) Is(number);
        if (value is long and > 0 and var positive) Is(positive);
        if (value is 1.5 and var real) Is(real);
        if (value is (int or long) and var either) Is(either);
        if (value is not string and var unchanged) Is(unchanged);
        if (value is IComparable and string { Length: var length } and var text) Is(text + length);
        if (value is (Box or Shape) and { Name: var name }) Is(name);
        if (maybe is { } present) Is(present);
        if (maybe is var copy) Is(copy);
        if (maybe is > 0 and var compared) Is(compared);
        if (maybe is not null and var stillNullable) Is(stillNullable);
        if (small is (1 or 2) and var same) Is(same);
        if (open is Box { Height: var height }) Is(height);
        if (shape is not Box box) return;
        Is(box.Width);
        Is((value as Box)?.Height);
    }

    void Recursive(Shape shape, (int Count, Shape Item) pair, object value, KeyValuePair<string, float> entry, DateTime? time)
    {
        if (shape is Box(var width, Height: > Limit and var height) { Name.Length: 1, Parent.Parent: Patterns.Circle(var radius) } whole)
            Is(width + height + radius + whole.Width);
        if (shape is { Parent: Box { Parent: { } grandparent } }) Is(grandparent.Name);
        if (pair is (Count: > 0, Item: Box(_, var tall))) Is(tall);
        if (pair is { Count: var count, Item2.Name: var label }) Is(label);
        if (value is (int first, var second)) Is(second);
        if (entry is var (key, amount)) Is(amount);
        if (time is { Date.DayOfWeek: DayOfWeek.Monday or DayOfWeek.Friday, Ticks: var ticks }) Is(ticks);
        Is((shape, Level) switch
        {
            (Box { Width: var size }, Level.Low) when size > Limit => size,
            (Patterns.Circle { Radius: var size }, _) => size,
            var (other, level) => other.Name.Length + (int)level,
        });
    }
}
