namespace Cases.Constants;

enum Tiny : byte { None, One, Two = One + 1, Both = One | Two }

class Folding
{
    const int Late = Early * 2;
    const int Early = 100;
    const long Wide = 5;
    const string Name = "a" + nameof(Folding);
    const string Interpolated = $"{Name}!";
    static readonly int NotConstant = 1;

    // Which of these applies depends on a constant's value.
    static void Fit(sbyte value) { }
    static void Fit(byte value) { }
    static void Fit(short value) { }
    static void Fit(ushort value) { }
    static void Fit(ulong value) { }
    static void Fit(double value) { }

    static void Zero(Tiny value) { }
    static void Zero(object value) { }
    static void Lifted(byte? value) { }
    static void Lifted(long? value) { }

    void Ranges()
    {
        Fit(127);
        Fit(128);
        Fit(-129);
        Fit(Late);
        Fit(Late + 56);
        Fit(1 << 15);
        Fit(1 << 16);
        Fit(1 << 33);
        Fit(-1 >>> 24);
        Fit(-256 >> 1);
        Fit(~0);
        Fit(0xFF & 0b1000_0000);
        Fit(1000 / 7);
        Fit(-1000 % 7);
        Fit('a' + 100);
        Fit('a');
        Fit(Wide);
        Fit(-Wide);
        Fit(NotConstant);
        Fit((int)200.9);
        Fit((int)300m);
        Fit((int)Tiny.Both * 50);
        Fit(unchecked((int)0xFFFFFF80));
        Fit(unchecked(int.MaxValue + int.MaxValue));
        Fit(sizeof(long) * 16);
        Fit(byte.MaxValue + 1);
        Fit(default(int));
        Fit(Name == "aFolding" ? 1 : 1000);
        Fit(Interpolated != "aFolding!" || 1.5 > 2 ? 1 : 1000);
        Fit((int)DayOfWeek.Saturday * 40);
        Fit(Name.Length);
        const int local = Early + 28;
        Fit(local);
        Lifted(255);
        Lifted(256);
    }

    void Zeroes()
    {
        Zero(0);
        Zero(1);
        Zero(Early - 100);
        Zero(0L);
        Zero(0.0);
        Zero('\0');
    }

    void Literals()
    {
        Is(2147483647);
        Is(2147483648);
        Is(-2147483648);
        Is(-(2147483648));
        Is(4294967296);
        Is(9223372036854775808);
        Is(-9223372036854775808);
        Is(0xFFFF_FFFF);
        Is(1u);
        Is(5000000000U);
        Is(1Lu);
        Is(1e3);
        Is(1f);
        Is(.5m);
        Is(0x1D);
        Is(1D);
        Is("""raw""");
        Is("bytes"u8[0]);
    }

    void Promotions(byte b, uint u, int i, long l, ulong ul, char c, float f, decimal m, nint n, Tiny tiny, int? maybe)
    {
        Is(b + b);
        Is(-b);
        Is(-u);
        Is(~c);
        Is(u + 1);
        Is(u + -1);
        Is(u + i);
        Is(u + b);
        Is(ul + 1);
        Is(ul * Wide);
        Is(l * f);
        Is(m / c);
        Is(b << i);
        Is(l >>> b);
        Is(b += 1);
        Is(c++);
        Is(n + i);
        Is(n + l);
        Is(tiny - tiny);
        Is(tiny + 1);
        Is(tiny & ~Tiny.One);
        Is(maybe + l);
        Is(maybe * 1.0);
        Is(maybe > 1);
        Is(maybe ?? l);
        Is(maybe ?? b);
        Is(c + "s");
        Is(null + "s" + tiny);
        Is(i > 0 ? b : 1);
        Is(i > 0 ? u : 1);
        Is(i > 0 ? c : i);
        Is(i > 0 ? maybe : b);
    }
}
