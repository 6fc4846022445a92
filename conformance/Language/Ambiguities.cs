#define LOCAL
#undef TRACE

// Text whose parse, and so whose meaning, turns on the grammar's rules of disambiguation.
namespace Cases.Ambiguities;

class A { public static A operator -(A value) => value; public static explicit operator A(int value) => new(); }

class Uses
{
    static void F(bool first, bool second) { }
    static void F(long only) { }
    static long G<T, U>(int value) => 0;

    void Generics(int G, int a, int b, object value)
    {
        F(G < a, b > 7);
        F(G < a, b > -7);
        Is(a < b >> 1);
        Is(value is List<int> ? a : b);
        Is(value is int ? a : b);
        Is(value is int[] { Length: 1 } ? [a] : new[] { b });
        Is(value as int? ?? a);
    }

    void Calls() => F(G<A, int>(7));

    void Casts(int x, int y, Func<int, long> f, bool flag, int[] items)
    {
        Is((x) - y);
        Is((A)(-y));
        Is((long)-y);
        Is((A)y);
        Is((f).Invoke(y));
        Is((x, y).x);
        Is(flag ? items?[0] : x);
        Is(flag ? (x) : y);
        Is(x is (1) or 2);
    }

    void Contextual(int from, int select, int async, int await, int yield, int record, int when, int with, int scoped, int not)
    {
        Is(from + select);
        yield = async + await;
        record = scoped * with;
        Is(not switch { 1 when when > 0 => when, _ => not });
        Func<int, int> lambda = async => async;
    }

#if LOCAL && !TRACE && (NET8_0_OR_GREATER || UNDEFINED)
    long Conditional => 1;
#elif DEBUG
    this is not even C# "
#else
    int Conditional => 1;
#endif

    void Positions()
    {
        #region Columns count UTF-16 units, and a tab is one
	    Is("😀é" + Conditional); /* 😀 */ Is(Conditional);
        #endregion
#line 500 "Elsewhere.cs"
        Is(Conditional);
#line default
    }
}
