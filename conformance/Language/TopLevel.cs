using System.Text;

var count = args.Length;
Is(count);
Is(Double(count));
Is(Later("text"));
const byte Limit = 3;
Is(Limit);

await Task.Yield();
await using (var stream = new MemoryStream())
    Is(await stream.ReadAsync(new byte[Limit]));

if (int.TryParse(args[0], out var parsed) && parsed is > 0 and var positive)
    goto done;
Is(parsed);
Is(Helper(count));
Is(Program.Helper("text"));
Is(new Beside().Name);
Is(new StringBuilder().Append(count).Length);

long Double(int value) => value * 2L + count;
static T Later<T>(T value) => value;

done:
return count;

partial class Program
{
    static int Helper(int value) => value;
    static string Helper(string value) => value;
}

class Beside
{
    public string Name => nameof(Program);
}
