using System.Collections;
using System.Diagnostics.CodeAnalysis;
using System.Numerics;

namespace Cases.Interfaces;

interface IStore<T>
{
    T Get(int id);
    void Put<U>(U key, in T value) where U : notnull;
    T this[string key] { get; }
    int Count { get; }
    event Action<T> Changed;
    string Describe() => $"{Count}";
    static int Instances;
    sealed void Reset() { }
    private void Hidden() { }
    class Options { public long Size; }
}

interface ICounted { int Count { get; } }

interface IVerbose<T> : IStore<T>
{
    string IStore<T>.Describe() => Get(0)!.ToString()!;
    abstract int IStore<T>.Count { get; }
    new long Get(long id);
}

class Twice : IStore<int>, IStore<string>, ICounted
{
    public int Get(int id) => 0;
    string IStore<string>.Get(int id) => "";
    public void Put<K>(K key, in int value) where K : notnull { }
    public void Put<K>(K key, in string value) where K : notnull { }
    public int this[string key] { get => 0; set { } }
    string IStore<string>.this[string key] => key;
    public int Count => 0;
    public event Action<int>? Changed;
    event Action<string> IStore<string>.Changed { add { } remove { } }
    public void Reset() { }
}

class Provider { public virtual void Dispose() { } public int Count => 0; }
class Inherits : Provider, IDisposable, ICounted;
class Overrides : Inherits { public override void Dispose() { } public new int Count => 1; }
class Reimplements : Inherits, ICounted { public new int Count => 2; }
class ExplicitWins : ICounted { public int Count => 0; int ICounted.Count => 1; }
class NotPublic : Provider, ICounted { new int Count => 0; }

abstract class Sequence : IReadOnlyList<(int Id, object Value)>
{
    public abstract (int Id, dynamic Value) this[int index] { get; }
    public abstract int Count { get; }
    public abstract IEnumerator<(int Id, object Value)> GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    public abstract event EventHandler Moved;
    public virtual string Name { get; set; } = "";
    public abstract override string ToString();
}

abstract class Middle : Sequence
{
    public override event EventHandler? Moved;
    public override string Name { get => base.Name; }
    public new virtual int GetHashCode() => 0;
}

abstract class Last : Middle
{
    public sealed override string Name { set => base.Name = value; }
    public override int GetHashCode() => 1;
    public override string ToString() => Name = Name;
}

interface IUnit<TSelf> where TSelf : IUnit<TSelf>
{
    static abstract TSelf Zero { get; }
    static abstract TSelf Parse(string text);
    static virtual long Scale(int factor) => factor;
    static abstract TSelf operator +(TSelf left, TSelf right);
    static abstract TSelf operator -(TSelf value);
    static abstract implicit operator double(TSelf value);
    static abstract explicit operator TSelf(int value);
}

struct Gram : IUnit<Gram>, IParsable<Gram>, IAdditionOperators<Gram, Gram, Gram>
{
    public static Gram Zero => default;
    static Gram IUnit<Gram>.Parse(string text) => default;
    public static Gram operator +(Gram left, Gram right) => left;
    static Gram IUnit<Gram>.operator -(Gram value) => value;
    public static implicit operator double(Gram value) => 0;
    static explicit IUnit<Gram>.operator Gram(int value) => default;
    public static Gram Parse(string s, IFormatProvider? provider) => default;
    public static bool TryParse([NotNullWhen(true)] string? s, IFormatProvider? provider, out Gram result) => (result = default) > 0;
}

class Uses
{
    void Instances(Twice twice, IVerbose<char> verbose, IStore<float>.Options options)
    {
        Is(twice.Get(1));
        Is(((IStore<string>)twice).Get(1));
        Is(((IStore<int>)twice).Describe());
        twice.Put('k', "value");
        Is(verbose.Get(1));
        Is(verbose["key"]);
        verbose.Reset();
        verbose.Changed += letter => Is(letter);
        Is(IStore<int>.Instances + options.Size);
    }

    double Statics<T, N>(T value, N number) where T : IUnit<T> where N : IBinaryInteger<N>, IMinMaxValue<N>
    {
        var sum = T.Zero + -T.Parse("1") + (T)1;
        Is(T.Scale(2));
        Func<string, T> group = T.Parse;
        Is(N.IsEvenInteger(number << 1 & N.MaxValue));
        Is(int.CreateChecked(N.Parse("1", null)));
        Is(Statics(Gram.Zero, 1L));
        return sum;
    }
}
