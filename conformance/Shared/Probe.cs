// The overload of Is that a call binds to shows the type of its argument. Wider types catch the rest.
static class Probe
{
    public static void Is(bool value) { }
    public static void Is(char value) { }
    public static void Is(sbyte value) { }
    public static void Is(byte value) { }
    public static void Is(short value) { }
    public static void Is(ushort value) { }
    public static void Is(int value) { }
    public static void Is(uint value) { }
    public static void Is(long value) { }
    public static void Is(ulong value) { }
    public static void Is(float value) { }
    public static void Is(double value) { }
    public static void Is(decimal value) { }
    public static void Is(bool? value) { }
    public static void Is(int? value) { }
    public static void Is(long? value) { }
    public static void Is(double? value) { }
    public static void Is(string value) { }
    public static void Is(object value) { }
}
