using System.Globalization;
using System.Runtime.CompilerServices;

namespace Cases.Interpolation;

[InterpolatedStringHandler]
ref struct Handler
{
    public Handler(int literalLength, int formattedCount) { }
    public Handler(int literalLength, int formattedCount, Log log, int level, out bool enabled) => enabled = true;
    public void AppendLiteral(string text) { }
    public void AppendFormatted<T>(T value, int alignment = 0, string? format = null) { }
    public void AppendFormatted(Func<int, long> function) { }
}

class Cell(int value)
{
    public static implicit operator Cell(string text) => new(0);
}

class Log
{
    const string Constant = "constant";
    const int Width = 8;

    void Write(string text) { }
    void Write(Handler handler) { }
    void At(int level, [InterpolatedStringHandlerArgument("", nameof(level))] ref Handler handler) { }
    void At(int level, string text) { }
    void Formattable(FormattableString text) { }
    void Formattable(object text) { }
    void Plain(string text) { }
    void Plain(FormattableString text) { }
    T Generic<T>(T value) => value;

    void Use(int number, string text, Builder builder, Span<char> buffer, DateTime time)
    {
        Write("plain");
        Write($"{number}");
        Write($"{Constant} is folded");
        Write($"no holes");
        Write($"{number}" + $"{text}");
        Write($"{number}" + "plain");
        Write(($"{number,Width:X}"));
        Write($"{(x => x * 2L)} {"text"}");
        At(1, $"{text.Length}");
        At(1, text);
        Formattable($"{number}");
        Formattable($"{number}" + $"{number}");
        Plain($"{number}");
        Is(Generic($"{number}"));
        Handler direct = $"{number}";
        IFormattable formattable = $"{time:yyyy}";
        Cell converted = $"{number}";

        builder.Append($"{number}").AppendLine($"{Constant}").AppendLine(CultureInfo.InvariantCulture, $"{time.Year}");
        Is(string.Create(CultureInfo.InvariantCulture, $"{number}"));
        Is(FormattableString.Invariant($"{number}"));
        Is(buffer.TryWrite($"{number}", out var written));
        System.Diagnostics.Debug.Assert(number > 0, $"{number}");
        Console.WriteLine($"{number}");
    }

    void Forms(int number, string text)
    {
        Is($"{{{number}}} {(number > 0 ? text : $"{text.Length,-Width}")} {text[0]:c} {(global::System.Math.Abs(number))}");
        Is($@"""{number}"" {text
            .Trim()}");
        Is($$"""{number} {{number}} {{{text.Length}}}""");
        Is($"""
            é😀 {number switch { 0 => text, _ => "}" }} {nameof(Forms)}
            """);
    }
}
