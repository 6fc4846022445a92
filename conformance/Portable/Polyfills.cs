// Internal copies of types that later frameworks have. A consumer must get the framework's.
namespace System.Runtime.CompilerServices
{
    internal static class IsExternalInit;

    [AttributeUsage(AttributeTargets.Parameter)]
    internal sealed class CallerArgumentExpressionAttribute(string parameterName) : Attribute
    {
        public string ParameterName => parameterName;
    }
}

namespace System
{
    internal sealed class TimeProvider
    {
        public static TimeProvider System { get; } = new();
    }
}
