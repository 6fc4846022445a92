using System.Text.Json;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Oracle;

/// <summary>Applies renames in memory, and prints for each the errors and bindings that it changed.</summary>
static class Renames
{
    /// <summary>The new name is the old one and a suffix that nothing else has.</summary>
    sealed record Rename(string Old, string Suffix, bool IsLocal, Dictionary<string, string> Files);

    public static async Task Write(Loaded loaded, string path, TextWriter output)
    {
        foreach (var line in File.ReadLines(path))
        {
            var rename = JsonSerializer.Deserialize<Rename>(line, JsonSerializerOptions.Web)!;
            var after = rename.Files.Aggregate(loaded.Solution, (solution, file) => solution.WithDocumentText(
                solution.GetDocumentIdsWithFilePath(Path.GetFullPath(file.Key, loaded.Root)), SourceText.From(file.Value)));
            var word = new Regex($@"\b{Regex.Escape(rename.Old)}({rename.Suffix})?\b");
            var changes = new List<string>();
            foreach (var document in loaded.Projects.SelectMany(loaded.Written))
            {
                var file = loaded.Relative(document.FilePath);
                if (!rename.Files.ContainsKey(file) && (rename.IsLocal || !word.IsMatch((await document.GetTextAsync()).ToString())))
                    continue;
                var (then, now) = (await Facts(document, word, rename), await Facts(after.GetDocument(document.Id)!, word, rename));
                changes.AddRange(now.Errors.Except(then.Errors).Concat(then.Bindings.Except(now.Bindings)).Select(change => $"{file}:{change}"));
            }
            output.WriteLine(JsonSerializer.Serialize(changes.Distinct()));
        }
    }

    // Only the members that spell the name are bound, since binding whole files for each rename would take hours.
    static async Task<(List<string> Errors, List<string> Bindings)> Facts(Document document, Regex word, Rename rename)
    {
        var (model, root) = ((await document.GetSemanticModelAsync())!, (await document.GetSyntaxRootAsync())!);
        static bool HoldsMembers(SyntaxNode node) => node is CompilationUnitSyntax or BaseNamespaceDeclarationSyntax or TypeDeclarationSyntax;
        var parts = root.DescendantNodes(HoldsMembers).Where(node => !HoldsMembers(node) && word.IsMatch(node.ToFullString())).ToList();
        var diagnostics = parts.OfType<MemberDeclarationSyntax>().SelectMany(part => model.GetMethodBodyDiagnostics(part.Span)).Concat(model.GetDeclarationDiagnostics());
        var errors = diagnostics.Where(d => d.DefaultSeverity == DiagnosticSeverity.Error).Select(d => $"{LineOf(d.Location)} new {d.Id}");
        var names = parts.SelectMany(part => part.DescendantNodesAndSelf(descendIntoTrivia: true)).OfType<SimpleNameSyntax>();
        var bindings = names.GroupBy(name => LineOf(name.GetLocation())).SelectMany(line => line.Select((name, position) =>
            model.GetSymbolInfo(name).Symbol is { } symbol and not IErrorTypeSymbol ? $"{line.Key} name {position} meant {Identity(symbol)}" : null));
        return ([.. errors], [.. bindings.OfType<string>().Select(binding => binding.Replace(rename.Suffix, ""))]);
    }

    static string Identity(ISymbol symbol) =>
        $"{symbol.OriginalDefinition.ToDisplayString()} of line {symbol.OriginalDefinition.Locations.Where(l => l.IsInSource).Select(LineOf).FirstOrDefault()}";

    static int LineOf(Location location) => location.GetLineSpan().StartLinePosition.Line + 1;
}
