extern alias twin;

global using Scores = System.Collections.Generic.Dictionary<string, int>;
using Library;
using static System.Math;
using static System.Linq.Enumerable;
using static System.DayOfWeek;
using static System.Collections.Generic.EqualityComparer<string>;
using static Cases.Aliases.Tools;
using Generic = System.Collections.Generic;
using Point = (int X, double Y);
using Grid = int[][];
using Maybe = long?;
using Whole = int;
using unsafe Cursor = byte*;
using Other = twin::Library.Widget;

namespace Cases.Aliases
{
    static class Tools
    {
        public static string Max(string left, string right) => left;
        public static int Tripled(this int value) => value * 3;
        public class Kit { public float Weight; }
    }

    class Uses
    {
        unsafe void Types(Scores scores, Point point, Grid grid, Maybe maybe, Cursor cursor, Builder builder, Kit kit)
        {
            Is(scores["a"]);
            Is(point.Y);
            Is(grid[0][1]);
            Is(maybe);
            Is(*cursor);
            Is(builder.Append(kit.Weight).Length);
            Is(Whole.MaxValue);
            Scores.KeyCollection keys = new Scores().Keys;
            Generic.List<Whole> dotted = new Generic::List<int>();
            var made = new Point(1, 2);
        }

        void Statics()
        {
            Is(Max(1, 2L));
            Is(Max("a", "b"));
            Is(PI);
            Is(Monday);
            Is(Default.GetHashCode("a"));
            Is(Range(0, 3).Max());
            Is(2.Tripled());
        }

        void Assemblies(Widget own, Other other, twin::Library.Widget.Nested<string> nested)
        {
            own.Set(1);
            other.Set(1);
            Is(own.Size);
            Is(other.Size);
            Is(nested.Item);
            Is(other.Show());
            Is(twin::Unscoped.Make().Size);
            Is(twin.Unscoped.Make().Size);
        }
    }
}

namespace Cases.Aliases.Inner
{
    using twin::Library;
    using Row = Generic.List<Point>;

    class NearerUsingWins
    {
        void Use(Widget widget, Row row)
        {
            widget.Set(1);
            Is(widget.Show());
            Is(row[0].X);
        }
    }
}
