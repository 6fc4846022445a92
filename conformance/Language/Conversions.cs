using System.Numerics;
using System.Xml.Linq;

namespace Cases.Conversions;

struct Meters
{
    public static implicit operator Meters(int value) => default;
    public static implicit operator Meters(double value) => default;
    public static explicit operator Meters(string text) => default;
    public static implicit operator long(Meters value) => 0;
    public static explicit operator byte(Meters value) => 0;
    public static explicit operator checked byte(Meters value) => 0;
}

class Source { public static implicit operator Target(Source value) => new(); }
class DerivedSource : Source;
class TargetBase;
class Target : TargetBase { public static implicit operator Target(string? text) => new(); }

readonly struct Option<T>
{
    public static implicit operator Option<T>(T value) => default;
    public static explicit operator T(Option<T> option) => default!;
}

class Flag { public static implicit operator bool(Flag flag) => true; }
class Rule { public static implicit operator Rule(Func<int, bool> test) => new(); }
class Pair { public static implicit operator Pair((long, string) parts) => new(); }
class Position { public static implicit operator int(Position position) => 0; }

class Uses
{
    Meters initialized = 1;
    Meters Property => 1f;

    static void Take(Meters value) { }
    static void Take(object value) { }
    static void Prefer(Meters value) { }
    static void Prefer(long value) { }

    void MostSpecific(short small, uint unsigned, decimal exact, Meters meters, int? maybe, Meters? lifted)
    {
        Meters a = small, b = unsigned, c = 'c', d = 1L;
        long e = meters;
        double f = meters;
        var g = (Meters)"text";
        var h = (byte)meters;
        var i = checked((byte)meters);
        checked { var inBlock = (byte)meters; }
        var j = (short)meters;
        var k = (Meters)1;
        Meters? l = 1, m = maybe;
        long? n = lifted;
        var o = (byte?)lifted;
        var p = (long)lifted;
        Take(1);
        Take("text");
        Prefer(1L);
        Prefer(1.5);
    }

    void Classes<T>(DerivedSource derived, T constrained, Option<string> option) where T : Source
    {
        TargetBase notFound = (Target)derived;
        Target a = derived, b = constrained, c = "text", d = null!;
        Option<long> e = 1;
        Option<string> f = null!, g = default;
        Option<Source> h = derived;
        Is((string)option);
        Rule rule = (Func<int, bool>)(x => x > 0);
        Pair pair = (1, "a");
        (Meters, Target) elements = (1, derived);
    }

    IEnumerable<Meters> Places(Flag flag, Position position, Meters meters, int[] numbers, Meters? lifted)
    {
        if (flag) yield return 1;
        while (!flag && flag) { }
        Is(flag ? meters : 1.5);
        Is(numbers[position]);
        Is(new byte[position]);
        Is(meters + 1);
        Is(-position);
        Is(lifted ?? 2.5);
        meters = (2);
        meters += 1;
        switch (position) { case 1: break; }
        foreach (Meters item in numbers) { }
        Meters[] array = { 1, 2.0 }, created = new Meters[] { 3 };
        List<Meters> list = new() { 1 }, collection = [2, 3.0];
        Func<Meters> lambda = () => 1;
        Meters arms = position switch { null => meters, _ => 1.5 };
    }

    async Task<Meters> Returned() { await Task.Yield(); return 1; }

    void Framework(XElement element, DateTime time, byte[] bytes, int number, nint native)
    {
        XName name = "name";
        Is((int?)element.Attribute("id"));
        Is((string)element);
        DateTimeOffset offset = time;
        DateTimeOffset? lifted = time;
        Is(offset > time);
        BigInteger big = 1;
        Is((double)(big * 2));
        Memory<byte> memory = bytes;
        ReadOnlyMemory<byte> readOnly = memory;
        ArraySegment<byte> segment = bytes;
        Index index = number;
        Int128 wide = number;
        Half half = (Half)1.0;
        decimal money = number;
        Is((int)money);
        Is((int)native + (long)new IntPtr(1));
        System.Text.Json.Nodes.JsonNode node = 1;
    }
}
