using System.Numerics;

namespace Cases.Operators;

struct Vec
{
    public static Vec operator +(Vec left, Vec right) => left;
    public static Vec operator checked +(Vec left, Vec right) => left;
    public static Vec operator -(Vec value) => value;
    public static long operator -(Vec left, Vec right) => 0;
    public static Vec operator *(Vec left, int right) => left;
    public static Vec operator *(Vec left, double right) => left;
    public static Vec operator *(double left, in Vec right) => right;
    public static Vec operator ++(Vec value) => value;
    public static Vec operator checked ++(Vec value) => value;
    public static string operator <<(Vec left, string right) => right;
    public static Vec operator >>>(Vec left, int right) => left;
    public static int operator ~(Vec value) => 0;
    public static bool operator ==(Vec left, Vec right) => true;
    public static bool operator !=(Vec left, Vec right) => false;
    public static bool operator <(Vec left, Vec right) => true;
    public static bool operator >(Vec left, Vec right) => false;
}

class Truth
{
    public static bool operator true(Truth value) => true;
    public static bool operator false(Truth value) => false;
    public static Truth operator &(Truth left, Truth right) => left;
    public static Truth operator |(Truth left, Truth right) => left;
    public static Truth operator !(Truth value) => value;
}

class Shape
{
    public static int operator +(Shape left, Shape right) => 0;
    public static int operator /(Shape left, int right) => 0;
    public static bool operator ==(Shape? left, Shape? right) => true;
    public static bool operator !=(Shape? left, Shape? right) => false;
}

class Circle : Shape
{
    public static string operator +(Circle left, Circle right) => "";
    public static double operator /(Circle left, double right) => 0;
}

class Total
{
    public static Total operator +(Total left, long right) => left;
    public void operator +=(int amount) { }
    public void operator checked +=(int amount) { }
    public void operator *=(double factor) { }
    public void operator ++() { }
    public static Total operator --(Total value) => value;
}

class Uses
{
    Total Property { get; set; } = new();

    void Plain(Vec a, Vec b)
    {
        Is(a + b);
        Is(checked(a + b));
        checked { a += b; a++; Is(a - b); unchecked { ++a; } }
        Is(-a * 2 * 2f);
        Is(2 * a);
        Is(a << "s");
        a >>>= 1;
        Is(~a);
        Is(a == default != (a < b));
        Is((a, 1) == (b, 1L));
    }

    void Lifted(Vec? a, Vec b, TimeSpan? span, DateTime? time, bool? maybe, decimal? money)
    {
        Is(a + b);
        Is(a - b);
        Is(~a);
        Is(a == b);
        Is(a != null);
        Is(b == null);
        Is(a > b);
        a++;
        a *= 2;
        Is((time - time)?.Days);
        Is(time + span > DateTime.Now);
        Is(span / span);
        Is(maybe & true);
        Is(money * 2 >= 1);
    }

    void Logical(Truth a, Truth b)
    {
        if (a && b || !a) { }
        Is(a ? 1 : 2);
        a |= b;
    }

    void Inherited<T>(Shape shape, Circle circle, T constrained, object boxed, Type type) where T : Circle
    {
        Is(circle + circle);
        Is(circle + shape);
        Is(circle / 2);
        Is(constrained + constrained);
        Is(circle == null);
        Is(circle == boxed);
        Is(circle is null);
        Is(circle + "s");
        Is(type != typeof(int));
        Is(new Version() >= new Version());
    }

    void InPlace(Total total)
    {
        total += 1;
        total += 1L;
        checked { total += 1; }
        total *= 2;
        total++;
        total--;
        Property += 1;
    }

    event Action? Changed;

    void BuiltIn(Action action, string text, DayOfWeek day, nint native)
    {
        action += () => { };
        action -= action + action;
        Changed += action;
        Is(action == Changed);
        Is(text == "a" || text + 1 != null);
        Is(day++ < DayOfWeek.Friday);
        Is(native == IntPtr.Zero);
        text ??= "b";
    }

    T Generic<T>(T a, T b) where T : INumber<T> => a > b ? checked(a + b) * T.One : -a % ++b;
}
