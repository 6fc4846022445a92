using System.Reflection;

// A stand-in for xUnit, so that the solution needs no package.
namespace Xunit;

[AttributeUsage(AttributeTargets.Method)]
public sealed class FactAttribute : Attribute;

public static class Assert
{
    public static void Equal<T>(T expected, T actual)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
            throw new InvalidOperationException($"Expected {expected}, got {actual}.");
    }
}

internal static class Runner
{
    private static async Task Main()
    {
        var methods = typeof(Runner).Assembly.GetTypes().SelectMany(type => type.GetMethods());
        foreach (var test in methods.Where(method => method.IsDefined(typeof(FactAttribute))))
        {
            if (test.Invoke(Activator.CreateInstance(test.DeclaringType!), null) is Task running)
                await running;
            Console.WriteLine($"Passed {test.Name}");
        }
    }
}
