using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Oracle;

/// <summary>The public and protected types and members of assemblies that C# can name, as Roslyn imports them.</summary>
static class Api
{
    public static void Write(string[] files, TextWriter output)
    {
        foreach (var file in files)
        {
            var reference = MetadataReference.CreateFromFile(file);
            var compilation = CSharpCompilation.Create("Reader", references: [reference]);
            if (compilation.GetAssemblyOrModuleSymbol(reference) is IAssemblySymbol assembly)
                Write(file, assembly.GlobalNamespace, "", output);
        }
    }

    static void Write(string file, INamespaceOrTypeSymbol container, string path, TextWriter output)
    {
        foreach (var symbol in container.GetMembers().Where(IsListed))
        {
            if (symbol is not INamespaceSymbol)
                output.WriteLine($"{file}\t{path}{(symbol is ITypeSymbol ? symbol.Name : symbol.MetadataName)}\t{Parameters(symbol)}");
            if (symbol is INamespaceOrTypeSymbol inner)
                Write(file, inner, $"{path}{symbol.Name}.", output);
        }
    }

    static bool IsListed(ISymbol symbol) =>
        symbol.DeclaredAccessibility is Accessibility.Public or Accessibility.Protected or Accessibility.ProtectedOrInternal
        && symbol is not (IMethodSymbol { AssociatedSymbol: not null } or IMethodSymbol { IsImplicitlyDeclared: true } or INamedTypeSymbol { CanBeReferencedByName: false })
        && symbol.Name is not ("value__" or "<Clone>$")
        && !IsEventAccessor(symbol);

    // With no references an event's type can be unknown, and Roslyn then lists its accessors apart from it.
    static bool IsEventAccessor(ISymbol symbol) =>
        symbol is IMethodSymbol && symbol.Name.Split('_', 2) is ["add" or "remove", var name]
        && symbol.ContainingType.GetMembers(name).Any(member => member is IEventSymbol);

    static string Parameters(ISymbol symbol) => symbol switch
    {
        IMethodSymbol method => $"{method.Parameters.Length}",
        IPropertySymbol property => $"{property.Parameters.Length}",
        ITypeSymbol => "type",
        _ => "0",
    };
}
