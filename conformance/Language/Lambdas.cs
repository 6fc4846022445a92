using System.Linq.Expressions;

namespace Cases.Lambdas;

class Marker : Attribute;

static class Extensions
{
    public static long Measure(this string text, int scale) => 0;
}

class Uses
{
    static int Single(string text) => 0;
    static void Over(int value) { }
    static void Over(string value) { }
    static void Over(object value) { }
    static T Identity<T>(T value) => value;
    static char Pruned() => 'c';
    static T Pruned<T>(T value) => value;
    static void Optional(int value = 1, params string[] rest) { }

    static void Accept(Delegate function) { }
    static void Accept(Func<int, int> function) { }
    static void Quote(Expression tree) { }
    static void Quote(string text) { }

    event EventHandler<string>? Changed;
    void OnChanged(object? sender, object value) { }
    void OnChanged(object? sender, int value) { }

    void NaturalTypes(string text)
    {
        var constant = () => 1L;
        var typed = (string value) => value[0];
        var action = (int a, int b) => { };
        var annotated = [Marker] static object (bool flag) => flag ? 1 : "s";
        var asynchronous = async () => { await Task.Yield(); return 1f; };
        var byReference = (ref int value) => value;
        var defaulted = (int value = 1, params long[] rest) => rest[value];
        var anonymous = delegate (double value) { return value; };
        var group = Single;
        var generic = Identity<decimal>;
        var pruned = Pruned;
        var extension = text.Measure;
        var optional = Optional;
        Is(constant());
        Is(typed.Invoke("s"));
        Is(annotated(true));
        Is(asynchronous().Result);
        Is(defaulted());
        Is(anonymous(1));
        Is(group("s") + generic(1));
        Is(pruned());
        Is(extension(2));
        optional();
        Is(Identity(Single)("s"));
        Is(new[] { (int x) => x * 1.0, x => 2.0 }[0](1));
        Accept(x => x);
        Accept((int x) => x);
        Accept((long x) => x);
        Accept(Single);
        Quote((string value) => value.Length);
        object boxed = () => text.Length;
        LambdaExpression tree = (DateTime time) => time.Year;
    }

    void MethodGroups(string text, List<string> words)
    {
        Action<int> a = Over;
        Action<string> b = Over;
        Action<Uri> c = Over;
        var d = new Action<string>(Over);
        var e = (Action<int>)Over;
        var f = new Func<string, string>(Identity);
        Func<int, long> g = text.Measure;
        Func<string, object> h = Identity;
        Func<int, string> i = text.Substring;
        Func<double, double> j = Math.Abs;
        var k = new Action<int>(a);
        words.ForEach(Console.WriteLine);
        Is(words.ConvertAll(Convert.ToInt64)[0]);
        Is(words.Where(string.IsNullOrEmpty).Select(Path.GetFileName).First());
        Changed += OnChanged;
        Changed -= new EventHandler<string>(OnChanged);
        Changed += delegate { };
        Changed?.Invoke(this, text);
        Changed!(this, text);
        new Thread(() => { }).Start();
        new Thread(state => Is(state)).Start();
    }

    void Bodies(int outer)
    {
        Func<int, Func<long, Func<float, double>>> curried = a => b => c => a + b + c;
        Is(curried(1)(2)(3));
        Func<int, int, int> discards = (_, _) => outer;
        Func<string, int> named = _ => _.Length;
        Expression<Func<string, bool>> tree = value => value.Contains('a') && value.Length > outer;
        Is(tree.Compile()("s"));

        Is(Recursive(3));
        Is(Generic("s"));
        Func<int, long> local = Recursive;
        Is(Single(1));
        long Recursive(int depth) => depth == 0 ? 0 : Recursive(depth - 1);
        static T Generic<T>(T value) where T : IComparable<T> => value.CompareTo(value) > 0 ? value : Generic<T>(value);
        byte Single(long hidesTheMethod) => 0;
    }
}
