using System.Collections.Concurrent;
using System.Linq.Expressions;

namespace Cases.Inference;

class Animal { public long Age; }
class Cat : Animal { public new string Age = ""; }
class Both : List<int>, IComparable<string> { public int CompareTo(string? other) => 0; }

static class Cases
{
    static T Common<T>(T first, T second) => first;
    static T Element<T>(IEnumerable<T> items, T fallback) => fallback;
    static T Invariant<T>(IList<T> items, T fallback) => fallback;
    static T Consumed<T>(Action<T> first, Action<T> second) => default!;
    static T Between<T>(T lower, Action<T> upper) => lower;
    static T Compared<T>(IComparable<T> value) => default!;
    static T Unwrap<T>(T? value) where T : struct => default;
    static T Grid<T>(T[,] cells, T[][] rows) => default!;
    static C Chain<A, B, C>(Func<B, C> second, Func<A, B> first, A seed) => second(first(seed));
    static T Returned<T>(Func<T> first, Func<T> second) => first();
    static T Awaited<T>(Func<Task<T>> function) => default!;
    static R Typed<T, R>(Func<T, R> function) => default!;
    static R Tree<T, R>(T value, Expression<Func<T, R>> tree) => default!;
    static B Second<A, B>((A, B) pair) => pair.Item2;
    static T Either<T>((T, T) pair) => pair.Item1;
    static T Nested<T>(Func<int, Func<string, T>> curried) => default!;
    static void Fallback<T>(T first, T second) { }
    static void Fallback(object? first, object? second) { }
    static long Widen(int value) => value;
    static string Widen(string value) => value;

    static void Bounds(Cat cat, Animal animal, List<Cat> cats, Both both, int? maybe, Action<Animal> feed, Action<Cat> stroke)
    {
        Is(Common(1, 2L));
        Is(Common((byte)1, 2));
        Is(Common(1f, 2UL));
        Is(Common(1, maybe));
        Is(Common("s", null));
        Is(Common(default, 'c'));
        Is(Common(cat, animal).Age);
        Is(Element(cats, animal).Age);
        Is(Element(both, (byte)1));
        Is(Element("text", 'c'));
        Is(Invariant(cats, cat).Age);
        Is(Invariant(new Cat[0], animal).Age);
        Is(Consumed(feed, stroke).Age);
        Is(Between(cat, feed).Age);
        Is(Compared(both));
        Is(Unwrap(maybe));
        Is(Grid(new Cat[1, 1], new Animal[1][]).Age);
        Is(Second((1, "s")));
        Is(Either((1, 2.0)));
        Is(Either(("s", null)));
        Fallback(1, "s");
        Fallback(null, null);
        Fallback(1, 2L);
    }

    static void Functions(bool flag, Cat cat, Animal animal)
    {
        Is(Chain(b => b.Length * 1.5, a => a.ToString(), 1));
        Is(Chain(Widen, a => a.Length, "s"));
        Is(Returned(() => 1, () => 2L));
        Is(Returned(() => null, () => "s"));
        Is(Returned(() => throw new Exception(), () => 'c'));
        Is(Returned(() => { if (flag) return cat; return animal; }, () => cat).Age);
        Is(Awaited(async () => { await Task.Yield(); return 1m; }));
        Is(Awaited(() => Task.FromResult("s")));
        Is(Typed((string text) => text[0]));
        Is(Typed(long (int value) => value));
        Is(Tree(cat, c => c.Age));
        Is(Nested<long>(number => text => number + text.Length));
        Is(Common(() => 1, () => 2)());
    }

    static void BestCommonType(Cat cat, Animal animal, int number, int? maybe)
    {
        Is(new[] { 1, 2L }[0]);
        Is(new[] { null, "s" }[0]);
        Is(new[] { cat, animal }[0].Age);
        Is(new[,] { { 1 }, { 2f } }[0, 0]);
        Is(new[] { maybe, 1, null }[0]);
        Is(number switch { 0 => 1, 1 => 2.0, _ => throw new Exception() });
        Is(new[] { new { Id = 1L }, new { Id = 2L } }[0].Id);
    }

    static void Libraries(List<Cat> cats, ConcurrentDictionary<string, long> counts, string[] words)
    {
        Is(words.Aggregate(0L, (sum, word) => sum + word.Length, sum => sum / 2.0));
        Is(words.Select(int.Parse).Sum());
        Is(words.Select((word, index) => index).Average());
        Is(words.Sum(word => word.Length > 0 ? word.Length : null));
        Is(words.Sum(word => (byte)1));
        Is(words.Max(word => word[0]));
        Is(words.Max(word => word.Length * 1m));
        Is(words.Min(word => word));
        Is(words.SelectMany(word => word, (word, letter) => letter).First());
        Is(words.GroupBy(word => word.Length, word => word[0], (key, letters) => letters.First()).First());
        Is(words.ToDictionary(word => word, word => word.Length, StringComparer.Ordinal)["a"]);
        Is(words.Zip(cats).First().Second.Age);
        Is(words.OrderBy(word => word, StringComparer.Ordinal).ThenBy(Widen).First());
        Is(cats.Concat(new Animal[0]).First().Age);
        Is(counts.GetOrAdd("a", key => key.Length));
        Is(counts.GetOrAdd("a", static (key, extra) => extra, 1));
        Is(counts.AddOrUpdate("a", 1, (_, old) => old + 1));
        Is(Task.FromResult(1).ContinueWith(task => task.Result * 2L).Result);
        Is(words.Sum(a => words.Max(b => words.Select(c => words.Sum(d => a.Length + b.Length * 1L + c.Length)).Max())));
    }
}
