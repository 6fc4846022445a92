using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Library;
using static Probe;

// C# 7.3 on a new framework, in an assembly that is not Library's friend.
namespace Legacy
{
    // Later versions reserve these names.
    class record { public int Id; }
    class required { }
    class file { }
    class scoped { }
    class extension { public extension(int size) { } }
    class and { }
    class nint { public static nint Zero; }

    class Names
    {
        record field;
        required first;
        file second;
        record Current { get { return field; } }
        record Copy(record with) => with;

        void Use(object value, scoped third)
        {
            Is(Current.Id);
            Is(nint.Zero);
            Is(new extension(1));
            if (value is and or) Is(or);
            int await = 1, async = await, when = async, var = when;
            Is(var);
        }
    }

    class Calls : Widget
    {
        static void Take(object value) { }
        static void Take(Func<int, int> function) { }
        static void Sum(IEnumerable<int> values) { }
        static void Sum(ReadOnlySpan<int> values) { }

        void Access(Widget widget, Gadget gadget)
        {
            widget.Set(1);
            widget.Set('c');
            Set((byte)1);
            Set('c');
            Is(gadget.Size);
            Is(widget.Show());
            Is(2.Twice());
        }

        protected override void Draw() => base.Draw();

        void WithoutSpans(int[] numbers, string text, StringBuilder builder)
        {
            Is(numbers.Contains(1));
            Is(numbers.Reverse().First());
            Is(numbers.SequenceEqual(numbers));
            Is(string.Join(",", text, text));
            Is(string.Format("{0}{1}{2}{3}", 1, 2, 3, 4));
            Is(text.Split(',', ';'));
            Sum((IEnumerable<int>)numbers);
            Take(x => x);
            builder.Append($"{text}");
        }
    }
}
