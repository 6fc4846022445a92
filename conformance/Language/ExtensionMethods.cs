using Cases.ExtensionMethods.Far;

namespace Cases.ExtensionMethods.Far
{
    static class FarExtensions
    {
        public static int Scope(this string text) => 0;
        public static int Skipped(this string text, int value) => 0;
        public static int Imported(this string text) => 0;
    }
}

namespace Cases.ExtensionMethods.Near
{
    static class NearExtensions
    {
        public static long Imported(this object value) => 0;
        public static long Scope(this string text) => 0;
    }
}

namespace Cases.ExtensionMethods
{
    using Near;

    class Item
    {
        public int Size => 0;
        public void Put(object value) { }
        public void Put(int first, int second) { }
        private void Private() { }
        public Action<int> Callback = _ => { };
    }

    static class Extensions
    {
        // The nearest scope with an applicable method wins, however good a farther one is.
        public static char Scope(this object value) => 'c';
        public static char Skipped(this string text, string value) => 'c';
        public static void Put(this Item item, string value) { }
        public static void Put(this Item item, string first, string second) { }
        public static void Private(this Item item) { }
        public static long Size(this Item item) => 0;
        public static long Widen(this long value) => 0;
        public static string Widen(this IComparable value) => "";
        public static int Lifted(this int? value) => 0;
        public static char Lifted(this object value) => 'c';
        public static T Only<T>(this T value) where T : struct => value;
        public static string Only(this object value) => "";
        public static T Head<T>(this IEnumerable<T> items) => default!;
        public static long Head<T>(this IReadOnlyList<T> items) => 0;
        public static R As<T, R>(this T value, R fallback = default!) => fallback;
        public static float Each(this IEnumerable<object> items, params int[] rest) => 0;
        public static R Pipe<T, R>(this T value, Func<T, R> function) => function(value);
        public static int Flags(this Enum value) => 0;
        public static int Run(this Func<int> function) => 0;
    }

    class Uses
    {
        void Use(Item item, string text, int number, List<char> letters, HashSet<byte> set, Func<int> function)
        {
            Is(text.Scope());
            Is(text.Imported());
            Is(text.Skipped(1));
            Is(text.Skipped("a"));
            item.Put("a");
            item.Put("a", "b");
            item.Private();
            item.Callback(1);
            Is(item.Size() + item.Size);
            Is(number.Widen());
            Is(1L.Widen());
            Is(number.Lifted());
            Is(number.Only());
            Is(text.Only());
            Is(letters.Head());
            Is(set.Head());
            Is(text.As<object, double>());
            Is(text.As(fallback: 1m));
            Is(new[] { text }.Each(1, 2));
            Is(text?.Pipe(value => value.Length).Pipe(Convert.ToDouble));
            Is(DayOfWeek.Monday.Flags() + function.Run());
            Is(Extensions.Head(items: set));
            Is(FarExtensions.Scope(text!));
            Is(this.Scope());
        }
    }
}
