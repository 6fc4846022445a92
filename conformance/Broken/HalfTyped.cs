namespace Broken;

class HalfTyped
{
    int count;

    void NoName(string text)
    {
        Is(text.Length);
        text.;
        Is(text.Trim());
    }

    void NoSemicolon(List<long> values)
    {
        var first = values[0]
        var second = values.Sum();
        Is(first);
        Is(second);
    }

    void OpenCall(string text)
    {
        Is(count);
        Is(text.Substring(count, ;
        Is(text[count]);
    }

    void NoOperand(double scale)
    {
        if (scale > )
            Is(scale);
        var size = count * ;
        Is(scale * count);
    }

    void WrongArguments(string text)
    {
        NoName(count);
        NoName(text, text);
        NoName(text);
        int wrong = text;
        Is(wrong);
    }

    public int

    void After() => NoOperand(count);
}
