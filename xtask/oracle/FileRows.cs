using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Oracle;

/// <summary>The rows of one file, each marked sound or damaged. docs/conformance.md defines the format.</summary>
abstract class FileRows(SemanticModel model)
{
    readonly List<(SyntaxNode Unit, int Position, string Role, string Value)> rows = [];
    readonly HashSet<SyntaxNode> damaged = [];

    protected SemanticModel Model => model;

    public static async Task Write(Loaded loaded, Func<SemanticModel, FileRows> create, TextWriter output)
    {
        foreach (var project in loaded.Projects)
        {
            var compilation = (await project.GetCompilationAsync())!;
            var prefix = $"{loaded.Relative(project.FilePath)}\t{Loaded.Framework(project)}";
            var trees = await Task.WhenAll(loaded.Written(project).Select(d => d.GetSyntaxTreeAsync()));
            var files = trees.AsParallel().AsOrdered().Select(tree =>
                string.Concat(create(compilation.GetSemanticModel(tree!)).Lines($"{prefix}\t{loaded.Relative(tree!.FilePath)}")));
            foreach (var file in files)
                output.Write(file);
        }
    }

    protected abstract void Collect(SyntaxNode root);

    protected void AddRow(SyntaxNode node, int position, string role, string value) => rows.Add((UnitOf(node), position, role, value));

    protected void MarkDamaged(SyntaxNode node) => damaged.Add(UnitOf(node));

    protected bool IsDamaged(SyntaxNode node) => damaged.Contains(UnitOf(node));

    IEnumerable<string> Lines(string prefix)
    {
        var root = model.SyntaxTree.GetRoot();
        foreach (var error in model.GetDiagnostics().Where(d => d.DefaultSeverity == DiagnosticSeverity.Error))
            MarkDamaged(root.FindNode(error.Location.SourceSpan, getInnermostNodeForTie: true));
        Collect(root);
        var text = model.SyntaxTree.GetText();
        return rows.DistinctBy(r => (r.Position, r.Role, r.Value)).OrderBy(r => r.Position).Select(r =>
            $"{prefix}\t{Loaded.OneBased(text.Lines.GetLinePosition(r.Position), '\t')}\t{r.Role}\t{r.Value}\t{(damaged.Contains(r.Unit) ? "damaged" : "sound")}\n");
    }

    /// <summary>The statement (outside any lambda) or declaration that an error in the node casts doubt on.</summary>
    static SyntaxNode UnitOf(SyntaxNode node)
    {
        var start = node.AncestorsAndSelf().LastOrDefault(n => n is AnonymousFunctionExpressionSyntax) ?? node;
        return start.AncestorsAndSelf().First(n =>
            n is StatementSyntax or MemberDeclarationSyntax or AttributeSyntax or UsingDirectiveSyntax or CompilationUnitSyntax);
    }
}
