namespace Cases.Lookup
{
    class Color
    {
        public static Color Red = new();
        public static void Mix(int parts) { }
        public void Mix(string name) { }
        public class Shade;
        public int Depth;
    }

    enum Mode { Off, On }

    class SameNameAsItsType
    {
        Color Color { get; } = Color.Red;
        Mode Mode = Mode.On;

        void Use()
        {
            Color.Mix(1);
            Color.Mix("blue");
            Is(Color.Depth + Color.Red.Depth);
            Color.Shade shade = new Color.Shade();
            Is(Mode.HasFlag(Mode.Off));
            Is(Mode is Mode.On);
        }

        static void Static(Color Color)
        {
            Color.Mix(2);
            Color.Mix("green");
        }
    }

    class Item;
    class Item<T>;
    class Item<T, U> : Item<T>;

    class Base
    {
        public class Item;
        protected int Count() => 0;
        public int Length;
        public string Label = "";
        public static long Shared;
        public void Run(int value) { }
        public Func<int> Callback = () => 1;
    }

    class Derived : Base
    {
        // A call skips members that cannot be called, and so finds the hidden method.
        public new int Count;
        public new long Length() => 0;
        private new int Label;
        public void Run<T>() { }

        void Use(Item nested, Item<int> generic, Item<Item, Lookup.Item> both)
        {
            Is(Count());
            Is(Count);
            Is(Length());
            Is(base.Length);
            Is(Label);
            Is(Callback());
            Run(1);
            Run<int>();
        }

        class Inner
        {
            long Outer() => Shared;
            int Private(Derived derived) => derived.Label;
        }
    }

    class Outside
    {
        void Use(Derived derived)
        {
            Is(derived.Label);
            Is(Derived.Shared);
            Derived.Item item = new();
        }
    }

    class Scopes<T>
    {
        int value;
        string Item = "";

        class Box<U> { public T? First; public U? Second; }
        class Flipped : Scopes<string>.Box<T>;

        void Shadow<T>(T value, Flipped flipped)
        {
            Is(value);
            Is(this.value);
            Is(flipped.First);
            // Where only a type can stand, the field of that name is passed over.
            Item item = new Item();
            Is(Item);
            Is(item is Item);
            Is(typeof(Item<,>));
            Is(default(Item<T>));
        }

        void Blocks(object input)
        {
            { long value = 1; Is(value); }
            { Is(value); }
            for (var value = 'a'; value < 'z'; value++) Is(value);
            foreach (var value in "text") Is(value);
            while (input is double value) Is(value);
            using (var value = new StringReader("")) Is(value.Read());
            try { } catch (Exception value) when (value.InnerException is { } inner) { Is(inner.Message); }
            switch (input)
            {
                case float value: Is(value); break;
                case decimal value: int shared = 1; Is(value); break;
                default: shared = 2; Is(value); goto value;
            }
            value: Is(value);
            Func<string, int> lambda = input => input.Length;
        }
    }

    interface ILeft { int Size { get; } void Put(long value); }
    interface IHides : ILeft { new string Size { get; } void Put(double value); }
    interface IRight : ILeft;
    interface IDiamond : IRight, IHides;

    class ThroughInterfaces
    {
        void Use<T>(IDiamond diamond, T constrained, IList<int> list) where T : Base, IRight
        {
            Is(diamond.Size);
            diamond.Put(1);
            Is(diamond.ToString());
            Is(constrained.Size + constrained.Length);
            Is(list.Count);
            Is(list.GetEnumerator().Current);
            Is(list.Count());
        }
    }

    // A base list sees the type's own nested types only through its name, and a base's through the enclosing type.
    class Tree : List<Tree.Node>
    {
        public class Node : Base
        {
            public class Leaf : Item;
        }
    }

    class Spelling
    {
        int @class, \u0061b, var, _;
        static int nameof(int value) => value;

        void Use()
        {
            Is(@class + ab + @ab + var);
            _ = 1;
            Is(nameof(ab));
        }
    }
}

namespace Cases.Lookup.System
{
    class Console { public static void WriteLine(long value) { } }
}

namespace Cases.Lookup.Deeper
{
    using Item = Base;

    class Task;

    class Nearest
    {
        void Use(Task task, Task<int> generic, Item alias, Item<int> notTheAlias)
        {
            System.Console.WriteLine(1);
            global::System.Console.WriteLine(1);
            Is(alias.Length + generic.Result);
        }
    }
}
