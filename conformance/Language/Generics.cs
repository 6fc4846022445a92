namespace Cases.Generics;

class Animal { public long Age; }
class Cat : Animal;
interface IProducer<out T> { T Next(); }
interface IConsumer<in T> { void Put(T value); }
delegate TOut Map<in TIn, out TOut>(TIn value);

class Variance
{
    static void Produce(IProducer<Animal> producer) { }
    static void Produce(IProducer<object> producer) { }
    static void Produce(object other) { }
    static void Consume(IConsumer<Cat> consumer) { }
    static void Consume(object other) { }
    static void Twice(IConsumer<IConsumer<Animal>> consumer) { }
    static void Twice(object other) { }
    static void Convert(Map<Cat, object> map) { }
    static void Convert(Delegate other) { }
    static void Items(IList<Animal> items) { }
    static void Items(System.Collections.IEnumerable items) { }

    void Use<T, U>(IProducer<Cat> cats, IProducer<int> numbers, IProducer<T> open, IProducer<U> known) where U : Animal
    {
        Produce(cats);
        Produce(numbers);
        Produce(open);
        Produce(known);
        Produce(default(IProducer<IDisposable>)!);
        Consume(default(IConsumer<object>)!);
        Consume(default(IConsumer<string>)!);
        Twice(default(IConsumer<IConsumer<Cat>>)!);
        Twice(default(IConsumer<IConsumer<object>>)!);
        Convert(default(Map<Animal, string>)!);
        Convert(default(Map<Animal, int>)!);
        Items(new Cat[0]);
        Items(new List<Cat>());
        Items(new Cat[0, 0]);
    }
}

struct Plain { int number; DayOfWeek day; }
struct Holder { public string Text { get; set; } }
struct Wrapper<T> { T value; }
abstract class Abstract { public Abstract() { } }
class NeedsArgument(int value);

class Constraints
{
    static void Unmanaged<T>(T value) where T : unmanaged { }
    static void Unmanaged(object? value) { }
    static void Creatable<T>(T value) where T : new() { }
    static void Creatable(object? value) { }
    static void Value<T>(T value) where T : struct { }
    static void Value(object? value) { }
    static void Ordered<T>(T value) where T : IComparable<T> { }
    static void Ordered(object? value) { }
    static void Related<T, U>(T first, U second) where T : U { }
    static void Related(object first, object second) { }
    static void Enumeration<T>(T value) where T : struct, Enum { }
    static void Enumeration(object value) { }
    static int Stack<T>(T value) where T : allows ref struct => 0;
    static long Heap<T>(T value) => 0;
    static char Heap(ReadOnlySpan<char> value) => 'c';

    void Use<T>(T open, int? maybe, Span<char> span) where T : IComparable<T>, new()
    {
        Unmanaged(new Plain());
        Unmanaged(new Holder());
        Unmanaged(new Wrapper<int>());
        Unmanaged(new Wrapper<string>());
        Unmanaged((1, Guid.Empty));
        Unmanaged(new CancellationToken());
        Creatable(new Cat());
        Creatable(default(Abstract));
        Creatable(new NeedsArgument(1));
        Creatable(open);
        Creatable("s");
        Value(1);
        Value(maybe);
        Ordered("s");
        Ordered(open);
        Ordered(maybe);
        Ordered(DayOfWeek.Monday);
        Related(new Cat(), new Animal());
        Related(new Animal(), new Cat());
        Related(1, 1L);
        Enumeration(DayOfWeek.Monday);
        Enumeration(1);
        Is(Stack(span));
        Is(Heap(span));
    }

    void Members<T, U, V, D>(T first, V? third, D function) where T : U where U : Animal, IProducer<string> where V : struct, IFormattable where D : Delegate
    {
        Is(first.Age);
        Is(first.Next());
        Is(third?.ToString("G", null));
        Is(third.GetValueOrDefault().GetHashCode());
        Is(function.Method.Name);
    }
}

abstract class Builder<TSelf, TItem> where TSelf : Builder<TSelf, TItem>
{
    public TSelf With(TItem item) => (TSelf)this;
    public abstract TResult Build<TResult>(TResult seed, List<TItem> items) where TResult : Animal;
    public virtual void Reset<T>(T? value) where T : struct { }
    public virtual void Reset<T>(T? value) { }

    public class Step<TExtra>
    {
        public (TItem Item, TExtra Extra) Both;
        public Builder<TSelf, TItem>.Step<TItem[]>? Next(TExtra[,] grid, ref TItem[][] rows) => null;
    }
}

class TextBuilder : Builder<TextBuilder, string>
{
    public override R Build<R>(R seed, List<string> items) { Is(seed.Age); return seed; }
    public override void Reset<T>(T? value) => Is(value.HasValue);
    public override void Reset<T>(T? value) where T : default { }

    void Use(Step<long> step, string[][] rows)
    {
        var cat = With("a").With("b").Build(new Cat(), []);
        Is(step.Both.Item);
        Is(step.Next(new long[1, 1], ref rows)!.Both.Extra[0]);
        Reset((int?)1);
        Reset("s");
    }
}
