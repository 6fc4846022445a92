using System.Linq.Expressions;
using System.Runtime.CompilerServices;

namespace Cases.Overloads;

class Animal;
class Cat : Animal;

class Betterness
{
    static void Sign(int value) { }
    static void Sign(uint value) { }
    static void Lifted(long? value) { }
    static void Lifted(ulong? value) { }
    static void Real(long value) { }
    static void Real(float value) { }
    static void Null(object? value) { }
    static void Null(Animal? value) { }
    static void Null(Cat? value) { }
    static void Sequence(IEnumerable<object> values) { }
    static void Sequence(IEnumerable<Animal> values) { }
    static void Sequence(object value) { }
    static void Awaited(Task<long> value) { }
    static void Awaited(Task<int> value) { }

    void Targets(byte b, ushort us, ulong ul, List<Cat> cats, int[] numbers)
    {
        Sign(b);
        Sign(us);
        Sign(default);
        Lifted(b);
        Real(1);
        Real(ul);
        Null(null);
        Null(default(Animal));
        Sequence(cats);
        Sequence(numbers);
        Sequence(new[] { "a" });
        Awaited(null!);
    }

    static void Generic(int value) { }
    static void Generic(Animal value) { }
    static void Generic<T>(T value) { }
    static void Generic<T>(T[] values) { }
    static void Generic<T>(List<T> values) { }
    static void Generic<T>(List<List<T>> values) { }
    static void Generic<T>(IEnumerable<T> values) { }
    static void Pair<T>(T first, T second) { }
    static void Pair<T>(T first, int second) { }

    void Specificity(short s, Cat cat, List<List<int>> nested, HashSet<int> set, IEnumerable<int> sequence)
    {
        Generic(1);
        Generic<int>(1);
        Generic(s);
        Generic(cat);
        Generic((Animal)cat);
        Generic(new int[0]);
        Generic(nested);
        Generic(nested[0]);
        Generic(set);
        Generic(sequence);
        Pair(1, 1);
        Pair(1L, 1L);
        new Slot<int>().Put(1);
        new Slot<long>().Put(1L);
        Is(new Slot<int>()[0]);
    }

    class Slot<T>
    {
        public void Put(T value) { }
        public void Put(int value) { }
        public void Put<U>(U value) { }
        public string this[T key] => "";
        public long this[int index] => 0;
    }

    static void Result(Func<int> function) { }
    static void Result(Func<double> function) { }
    static void Result(Func<Task> function) { }
    static void Result(Func<Task<long>> function) { }
    static void Result(Func<Task<int>> function) { }
    static void Result(Action action) { }
    static void Body(Func<string, int> function) { }
    static void Body(Func<int[], int> function) { }
    static void Tree(Expression<Func<int, object>> tree) { }
    static void Tree(Expression<Func<int, long>> tree) { }
    static int Number() => 1;
    static void Nothing() { }

    void Lambdas()
    {
        Result(() => 1);
        Result(() => (byte)1);
        Result(() => 1f);
        Result(() => Number());
        Result(() => Nothing());
        Result(() => { Number(); });
        Result(async () => { await Task.Yield(); });
        Result(async () => 1);
        Result(async () => 1u);
        Result(Number);
        Result(Nothing);
        Result(delegate { return 1.0; });
        Body(x => x.Rank);
        Body(x => x.Trim().Length);
        Body(x => { string copy = x; return 0; });
        Body(x => { foreach (string item in x.Split()) { } return 0; });
        Body(x => x[0] = 1);
        Tree(x => x);
        Tree(x => "s");
        var a = Task.Run(() => Task.Delay(1));
        var b = Task.Run(async () => { await a; return 1; });
        var c = Task.Run(Nothing);
        var d = Task.Run(() => { while (true) { } });
        var e = Task.Run(() => throw new Exception());
    }
}

class Base
{
    public virtual void Put(int value) { }
    public void Put(string value) { }
    public virtual long this[int index] => 0;
    public virtual void Named(int first, int second = 0) { }
    public virtual void Spread(params int[] values) { }
    public virtual Animal Make() => new();
}

class Derived : Base
{
    // Any applicable method here beats the base's, and an override counts as the base's.
    public override void Put(int value) { }
    public void Put(double value) { }
    public override long this[int index] => 1;
    public string this[object key] => "";
    public override void Named(int left, int right = 1) { }
    public override void Spread(int[] values) { }
    public override Cat Make() => new();

    void Use(Base plain, Leaf leaf)
    {
        Put(1);
        Put("s");
        base.Put(1);
        plain.Put(1);
        Is(this[1]);
        Is(base[1]);
        Named(right: 1, left: 2);
        plain.Named(second: 1, first: 2);
        Spread(1, 2);
        leaf.Named(1);
        var cat = leaf.Make();
        var animal = plain.Make();
        Is(leaf.ToString());
        Is(1.ToString() + DayOfWeek.Monday.ToString() + default(int?).GetHashCode());
    }
}

class Leaf : Derived;

class Pruning
{
    static void Either(long value) { }
    void Either(int value) { }
    static void Constrained<T>(T value, int unused = 0) where T : struct { }
    static void Constrained<T>(T value, long unused = 0) where T : class { }

    static void FromStatic(Pruning other)
    {
        Either(1);
        Pruning.Either(1);
        other.Either((short)1);
        Constrained(1);
        Constrained("s");
    }
}

class Priority
{
    [OverloadResolutionPriority(1)] public void Put(object value) { }
    public void Put(string value) { }
    [OverloadResolutionPriority(-1)] public Priority(int value) { }
    public Priority(double value) { }
    [OverloadResolutionPriority(High)] public long this[long index] => 0;
    public int this[int index] => 0;
    [OverloadResolutionPriority(priority: 9)] public virtual void Inherited(long value) { }
    public virtual void Inherited(int value) { }
    const int High = 1 + 1;

    class Child() : Priority(1)
    {
        public override void Inherited(long value) { }
        public override void Inherited(int value) { }
    }

    void Use(Child child)
    {
        Put("s");
        Is(new Priority(1)[1]);
        child.Inherited(1);
        Action<string> group = Put;
        System.Diagnostics.Debug.Assert(true);
    }
}
