// The same names as in Library; only an extern alias reaches them.
namespace Library
{
    public class Widget
    {
        public void Set(double value) { }
        public string Size => "";
        public class Nested<T> { public T? Item; }
    }

    public static class TwinExtensions
    {
        public static bool Show(this Widget widget) => true;
    }
}

public static class Unscoped
{
    public static Library.Widget Make() => new();
}
