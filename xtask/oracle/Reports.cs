using System.Diagnostics;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.FindSymbols;
using Microsoft.CodeAnalysis.Text;

namespace Oracle;

/// <summary>The commands that do not print rows.</summary>
static class Reports
{
    public static async Task Projects(Loaded loaded, TextWriter output)
    {
        foreach (var project in loaded.Projects)
        {
            var parse = (CSharpParseOptions)project.ParseOptions!;
            var compilation = (await project.GetCompilationAsync())!;
            output.WriteLine(JsonSerializer.Serialize(new
            {
                project = loaded.Relative(project.FilePath),
                framework = Loaded.Framework(project),
                assembly = project.AssemblyName,
                languageVersion = parse.LanguageVersion.ToDisplayString(),
                nullable = compilation.Options.NullableContextOptions.ToString().ToLowerInvariant(),
                defines = Sorted(parse.PreprocessorSymbolNames),
                files = Sorted(loaded.Written(project).Select(d => loaded.Relative(d.FilePath))),
                projectReferences = Sorted(project.ProjectReferences.Select(r => loaded.Relative(loaded.Solution.GetProject(r.ProjectId)!.FilePath))),
                assemblies = Sorted(project.MetadataReferences.Select(r => Path.GetFileName(r.Display)!)),
            }));
        }
    }

    public static async Task Errors(Loaded loaded, TextWriter output)
    {
        foreach (var project in loaded.Projects)
        {
            var diagnostics = (await project.GetCompilationAsync())!.GetDiagnostics();
            foreach (var error in diagnostics.Where(d => d.DefaultSeverity == DiagnosticSeverity.Error))
            {
                var at = error.Location.GetLineSpan();
                var file = loaded.Relative(error.Location.IsInSource ? at.Path : project.FilePath);
                output.WriteLine($"{file}:{Loaded.OneBased(at.StartLinePosition, ':')} [{Loaded.Framework(project)}] {error.Id} {error.GetMessage()}");
            }
        }
    }

    public static async Task References(Loaded loaded, string[] ids, TextWriter output)
    {
        foreach (var id in ids)
        {
            var found = (await Find(loaded, id)).Select(l => l.Location.GetLineSpan());
            foreach (var line in Sorted(found.Select(at => $"{id}\t{loaded.Relative(at.Path)}\t{Loaded.OneBased(at.StartLinePosition, '\t')}")))
                output.WriteLine(line);
        }
    }

    /// <summary>What a server built on MSBuildWorkspace spends at the least: it adds its protocol and its own indexes.</summary>
    public static async Task Time(string path, string[] ids, TextWriter output)
    {
        var process = Process.GetCurrentProcess();
        double Elapsed() => Math.Round((DateTime.Now - process.StartTime).TotalMilliseconds);
        var loaded = await Loaded.Open(path);
        var loadMs = Elapsed();
        var first = await Find(loaded, ids[0]);
        var firstAnswerMs = Elapsed();

        var nextMs = new List<double>();
        foreach (var id in ids.Skip(1))
            nextMs.Add(await Timed(loaded, id));
        var repeatMs = await Timed(loaded, ids[0]);

        // Both edits are to the first method that holds a reference: a statement in its body, then a field beside it.
        var sites = first.OrderBy(l => l.Document.FilePath, StringComparer.Ordinal).ThenBy(l => l.Location.SourceSpan.Start);
        var (document, method) = sites
            .Select(l => (l.Document, Method: l.Location.SourceTree!.GetRoot().FindNode(l.Location.SourceSpan).FirstAncestorOrSelf<MethodDeclarationSyntax>()))
            .First(site => site.Method is { Body: not null, Parent: ClassDeclarationSyntax });
        var bodyEdit = (await document.GetTextAsync()).ToString().Insert(method!.Body!.OpenBraceToken.Span.End, " _ = 1;");
        var declarationEdit = bodyEdit.Insert(method.FullSpan.Start, "int addedByTheBenchmark;\n");
        Task<double> After(string text)
        {
            var copies = document.GetLinkedDocumentIds().Add(document.Id);
            loaded = loaded with { Solution = copies.Aggregate(loaded.Solution, (s, d) => s.WithDocumentText(d, SourceText.From(text))) };
            return Timed(loaded, ids[0]);
        }
        var afterEditMs = await After(bodyEdit);
        var afterDeclarationMs = await After(declarationEdit);
        var edited = document.FilePath;

        process.Refresh();
        var peakMiB = process.PeakWorkingSet64 >> 20;
        var references = first.DistinctBy(l => (l.Document.FilePath, l.Location.SourceSpan)).Count();
        output.WriteLine(JsonSerializer.Serialize(new { loadMs, firstAnswerMs, nextMs, repeatMs, afterEditMs, afterDeclarationMs, peakMiB, references, edited, bodyEdit, declarationEdit }));
    }

    public static void Syntax(string folder, TextWriter output)
    {
        var options = new CSharpParseOptions(LanguageVersion.CSharp14);
        foreach (var file in Sorted(Directory.EnumerateFiles(folder, "*.cs", SearchOption.AllDirectories).Where(f => !f.Contains("/obj/") && !f.Contains("/bin/"))))
        {
            var errors = CSharpSyntaxTree.ParseText(File.ReadAllText(file), options).GetDiagnostics().Count(d => d.Severity == DiagnosticSeverity.Error);
            output.WriteLine($"{Path.GetRelativePath(folder, file)}\t{errors}");
        }
    }

    static async Task<double> Timed(Loaded loaded, string id)
    {
        var clock = Stopwatch.StartNew();
        await Find(loaded, id);
        return Math.Round(clock.Elapsed.TotalMilliseconds, 1);
    }

    static async Task<List<ReferenceLocation>> Find(Loaded loaded, string id)
    {
        var order = loaded.Solution.GetProjectDependencyGraph().GetTopologicallySortedProjects().ToList();
        foreach (var project in loaded.Projects.OrderBy(p => order.IndexOf(p.Id)))
        {
            var symbol = DocumentationCommentId.GetFirstSymbolForDeclarationId(id, (await project.GetCompilationAsync())!);
            if (symbol is not null && symbol.Locations.Any(l => l.IsInSource))
                return [.. (await SymbolFinder.FindReferencesAsync(symbol, loaded.Solution)).SelectMany(r => r.Locations)];
        }
        throw new ArgumentException($"no source symbol has the id {id}");
    }

    static string[] Sorted(IEnumerable<string> items) => [.. items.Distinct().Order(StringComparer.Ordinal)];
}
