using Numbers = System.Collections.Generic.List<int>;

namespace Cases.Crefs;

/// <summary>
/// <see cref="Shelf"/>, <see cref="Shelf{T}"/>, <see cref="Shelf{Renamed}.Put(Renamed)"/>, <see cref="Shelf{T}.Slot{U}"/>,
/// <see cref="Cases.Crefs"/>, <see cref="global::System.String"/>, <see cref="string.Empty"/>, <see cref="int"/>,
/// <see cref="Numbers"/>, <see cref="Dictionary{TKey, TValue}.TryGetValue"/>, <see cref="List{T}.Enumerator.Current"/>,
/// <see cref="Enumerable.Select{A, B}(IEnumerable{A}, Func{A, int, B})"/>, <see cref="T:System.NotBound"/>,
/// <see cref="Math.Max(long, long)"/>, <see cref="string.Join(string, string[])"/>, <see cref="Shelf&lt;T&gt;.Count"/>.
/// </summary>
/// <seealso cref="Own"/>
class Shelf
{
    /// <summary><see cref="Shelf()"/>, <see cref="Shelf(int)"/> and <see cref="Shelf.Shelf(int)"/>.</summary>
    public Shelf() { }

    /// <param name="size">See <paramref name="size"/>.</param>
    /// <exception cref="ArgumentException">Never.</exception>
    public Shelf(int size) { }

    void Own() { }
}

/// <typeparam name="T">See <typeparamref name="T"/>.</typeparam>
/// <param name="capacity">A primary constructor's.</param>
class Shelf<T>(int capacity) : Shelf
{
    public int Count => capacity;

    /// <summary>
    /// <see cref="Put(T)"/>, <see cref="Put(T[], int?)"/>, <see cref="Put(ref int)"/>, <see cref="Put(out string)"/>,
    /// <see cref="Put(in long)"/>, <see cref="Put{X}(X, List{X})"/>, <see cref="Put(ValueTuple{int, T})"/>,
    /// <see cref="Put(byte*)"/>, <see cref="Put(int[,][])"/>, <see cref="Put(nint)"/>, <see cref="Put"/>.
    /// </summary>
    public void Put(T item) { }
    public void Put(T[] items, int? count) { }
    public void Put(ref int value) { }
    public void Put(out string value) => value = "";
    public void Put(in long value) { }
    public void Put((int, T) pair) { }
    public unsafe void Put(byte* bytes) { }
    public void Put(int[,][] grid) { }
    public void Put(nint handle) { }

    /// <typeparam name="U">With <typeparamref name="T"/>.</typeparam>
    /// <param name="first">Before <paramref name="rest"/>.</param>
    /// <inheritdoc cref="Put(T)"/>
    public void Put<U>(U first, List<U> rest) { }

    /**
     * <summary><see cref="this[int]"/>, <see cref="operator +(Shelf{T}, T)"/>, <see cref="operator -"/>,
     * <see cref="implicit operator int"/>, <see cref="explicit operator Shelf{T}(T[])"/>, <see cref='Changed'/>.</summary>
     * <param name="index">A position.</param>
     */
    public T this[int index] => default!;
    public static Shelf<T> operator +(Shelf<T> shelf, T item) => shelf;
    public static Shelf<T> operator -(Shelf<T> shelf) => shelf;
    public static implicit operator int(Shelf<T> shelf) => 0;
    public static explicit operator Shelf<T>(T[] items) => new(0);
    public event Action? Changed;

    /// <summary><see cref="Count"/>, <see cref="Shelf{A}.Slot{B}.Swap(A, B)"/>, <see cref="ToString"/>, <see cref="Kind.Open"/>.</summary>
    public class Slot<U>
    {
        public void Swap(T outer, U inner) { }
    }
}

/// <summary>Starts as <see cref="Open"/>.</summary>
enum Kind
{
    /// <summary>Not <see cref="Closed"/>.</summary>
    Open,
    Closed,
}

/// <summary><see cref="Name"/> and <paramref name="Name"/>.</summary>
/// <param name="Name">The label's text.</param>
record Label(string Name);

/// <param name="value">The input.</param>
/// <typeparam name="TResult">The output.</typeparam>
delegate TResult Reader<TResult>(string value);

/// <summary><see cref="extension(string).Width"/> and <see cref="Pad(string, int)"/>.</summary>
static class Extensions
{
    /// <param name="text">The receiver.</param>
    extension(string text)
    {
        /// <summary>Of <paramref name="text"/>.</summary>
        public int Width => text.Length;
        public string Pad(int width) => text;
    }
}
