namespace Cases.Dynamic;

class Target
{
    public Target(int value) { }
    public Target(string value) { }
    public long Only(int value) => 0;
    public long Over(int value) => 0;
    public long Over(string value) => 0;
    public long Arity(int value) => 0;
    public long Arity(int first, int second) => 0;
    public char this[int index] => 'c';
    public dynamic Value { get; set; } = 1;
    public virtual object Loose(dynamic value) => value;
    public static Target operator +(Target left, int right) => left;
}

class Derived() : Target(1)
{
    public override dynamic Loose(object value) => value;
}

class Uses
{
    static T Same<T>(T first, T second) => first;

    async Task Use(dynamic value, Target target, List<dynamic> list, object boxed, Func<int, string> function)
    {
        var member = value.Anything.At(1).All[2];
        var only = target.Only(value);
        var over = target.Over(value);
        var arity = target.Arity(value, 1);
        var indexed = target[value];
        var created = new Target(value);
        var sum = target + value;
        var invoked = function(value);
        var awaited = await value;
        var element = list[0];
        var loose = new Derived().Loose(1);
        var merged = Same(list, new List<object>())[0];
        var branch = boxed is null ? value : boxed;
        Is((int)value);
        Is(target.Over((string)target.Value.Name));
        Is(list.Count);
        Is(value is string text ? text.Length : 0);
        Is((value as Target)?.Only(1));
        Is((object)value.ToString());
        int converted = value;
        foreach (var item in value) item.Run(name: converted);
        foreach (Target item in value) Is(item.Only(1));
        var lengths = list.Select(item => item.Length).First();
        long Local(int number) => number;
        var local = Local(value);
    }
}
