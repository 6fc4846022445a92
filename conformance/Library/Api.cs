namespace Library;

public class Widget
{
    public void Set(long value) { }
    internal void Set(int value) { }
    protected void Set(short value) { }
    private protected void Set(byte value) { }
    protected internal void Set(char value) { }
    private void Set(sbyte value) { }

    public int Size { get; protected set; }
    protected internal virtual void Draw() { }
    protected class Part { public int Weight; }
    public const byte Small = 7;
    public const int Wide = Small * 100;
}

public class Gadget : Widget
{
    internal new string Size => "";
}

internal class Secret
{
    public static int Value => 1;
}

public class Shadowed
{
    public static int Origin => 1;
}

internal static class FriendExtensions
{
    public static string Show(this Widget widget) => "";
}

public static class PublicExtensions
{
    public static int Show(this object value) => 0;
    public static long Twice(this IComparable value) => 0;
    public static Portable.Bag<T> ToBag<T>(this IEnumerable<T> items) => [.. items];
}
