using System.Collections.Immutable;
using System.Security.Cryptography;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.FindSymbols;

namespace Oracle;

/// <summary>SymbolFinder's references to a repeatable sample of a solution's symbols, drawn evenly from every kind.</summary>
static class Sample
{
    public static async Task Write(Loaded loaded, int count, TextWriter output)
    {
        var declared = new Dictionary<string, (ISymbol Symbol, Project Project)>();
        foreach (var project in loaded.Projects)
        {
            var written = loaded.Written(project).Select(d => d.FilePath).ToHashSet();
            var symbols = Below((await project.GetCompilationAsync())!.Assembly.GlobalNamespace);
            foreach (var symbol in symbols.Where(s => KindOf(s) is not null && written.Contains(s.Locations.FirstOrDefault()?.SourceTree?.FilePath)))
                declared.TryAdd(symbol.GetDocumentationCommentId()!, (symbol, project));
        }

        // A target framework whose reference pack is missing binds its calls wrongly.
        var documents = loaded.Projects.SelectMany(project => project.Documents).ToImmutableHashSet();
        var turns = declared.GroupBy(d => KindOf(d.Value.Symbol))
            .SelectMany(kind => kind.OrderBy(d => Shuffled(d.Key), StringComparer.Ordinal).Select((d, turn) => (turn, kind.Key, id: d.Key)));
        foreach (var (_, kind, id) in turns.OrderBy(t => t.turn).ThenBy(t => t.Key, StringComparer.Ordinal).Take(count))
        {
            var (symbol, project) = declared[id];
            output.WriteLine($"symbol\t{id}\t{kind}\t{loaded.Relative(project.FilePath)}\t{Place(loaded, symbol.Locations[0])}");
            var found = (await SymbolFinder.FindReferencesAsync(symbol, loaded.Solution, documents)).SelectMany(group => group.Locations.Select(l =>
                $"use\t{Place(loaded, l.Location)}\t{MarkOf(l)}\t{Ids.Of(group.Definition)}"));
            foreach (var line in found.Distinct().Order(StringComparer.Ordinal))
                output.WriteLine(line);
            output.Flush();
        }
    }

    static IEnumerable<ISymbol> Below(INamespaceOrTypeSymbol container) => container.GetMembers()
        .SelectMany(member => member is INamespaceOrTypeSymbol inner ? Below(inner).Prepend(member) : [member]);

    static string? KindOf(ISymbol symbol) => symbol switch
    {
        { IsImplicitlyDeclared: true } or { ContainingType.IsExtension: true } or INamedTypeSymbol { IsExtension: true } => null,
        INamedTypeSymbol { IsRecord: true } => "record",
        INamedTypeSymbol type => type.TypeKind.ToString().ToLowerInvariant(),
        IMethodSymbol { MethodKind: MethodKind.Constructor } => "constructor",
        IMethodSymbol { MethodKind: MethodKind.UserDefinedOperator } => "operator",
        IMethodSymbol { MethodKind: MethodKind.Conversion } => "conversion",
        IMethodSymbol { IsExtensionMethod: true } => "extension method",
        IMethodSymbol { MethodKind: not (MethodKind.Ordinary or MethodKind.ExplicitInterfaceImplementation) } or { Name: "<Main>$" } => null,
        IMethodSymbol { IsAbstract: true } or IMethodSymbol { IsVirtual: true } => "virtual method",
        IMethodSymbol { IsOverride: true } or IMethodSymbol { MethodKind: MethodKind.ExplicitInterfaceImplementation } => "override",
        IMethodSymbol => "method",
        IPropertySymbol property => property.IsIndexer ? "indexer" : "property",
        IFieldSymbol field => field.IsConst ? "constant" : "field",
        IEventSymbol => "event",
        _ => null,
    };

    static string MarkOf(ReferenceLocation use) => use.IsCandidateLocation ? "candidate" : use.IsImplicit ? "implicit" : "spelled";

    static string Shuffled(string id) => Convert.ToHexString(SHA256.HashData(Encoding.UTF8.GetBytes(id)));

    static string Place(Loaded loaded, Location location) =>
        $"{loaded.Relative(location.GetLineSpan().Path)}:{Loaded.OneBased(location.GetLineSpan().StartLinePosition, ':')}";
}
