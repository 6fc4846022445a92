using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Text;

namespace Oracle;

/// <summary>Applies edits in memory, each to the solution as it was loaded, and prints the errors after each.</summary>
sealed class Edits(Loaded loaded)
{
    /// <summary>A file's new text, the errors that are claimed to follow, and other files that the edit may break.</summary>
    sealed record Edit(string File, string Text, Error[] Claimed, string[] Suspects);

    sealed record Error(string File, int Line, string Code, string Message);

    readonly Dictionary<DocumentId, List<Error>> original = [];
    readonly HashSet<ProjectId> projects = [.. loaded.Projects.Select(p => p.Id)];

    public async Task Write(string path, TextWriter output)
    {
        foreach (var line in File.ReadLines(path))
            output.WriteLine(await Judge(JsonSerializer.Deserialize<Edit>(line, JsonSerializerOptions.Web)!));
    }

    // Compiling everything for each edit would take hours, so a file is compiled only while a question is open.
    async Task<string> Judge(Edit edit)
    {
        var edited = loaded.Solution.WithDocumentText(Documents(edit.File), SourceText.From(edit.Text));
        var (errors, brought) = (new List<Error>(), new List<Error>());
        foreach (var file in edit.Claimed.Select(e => e.File).Append(edit.File).Concat(edit.Suspects).Distinct())
        {
            foreach (var id in Documents(file))
            {
                if (brought.Count > 0 && edit.Claimed.All(c => c.File != file || errors.Any(e => (e.File, e.Line) == (file, c.Line))))
                    break;
                var found = await ErrorsOf(edited.GetDocument(id)!);
                errors.AddRange(found);
                if (found.Count == 0)
                    continue;
                if (!original.TryGetValue(id, out var before))
                    original[id] = before = await ErrorsOf(loaded.Solution.GetDocument(id)!);
                // Messages name members, so an old error may read otherwise after the edit.
                var known = before.ToLookup(e => e.Code);
                var grown = found.GroupBy(e => e.Code).Where(same => same.Count() > known[same.Key].Count());
                brought.AddRange(grown.Select(same => same.FirstOrDefault(e => !before.Contains(e)) ?? same.First()));
            }
        }
        return JsonSerializer.Serialize(new { errors, brought }, JsonSerializerOptions.Web);
    }

    IEnumerable<DocumentId> Documents(string file) => loaded.Solution
        .GetDocumentIdsWithFilePath(Path.GetFullPath(file, loaded.Root))
        .Where(id => projects.Contains(id.ProjectId));

    async Task<List<Error>> ErrorsOf(Document document) =>
    [
        .. (await document.GetSemanticModelAsync())!.GetDiagnostics()
            .Where(d => d.DefaultSeverity == DiagnosticSeverity.Error)
            .Select(d => new Error(loaded.Relative(document.FilePath), d.Location.GetLineSpan().StartLinePosition.Line + 1, d.Id, d.GetMessage())),
    ];
}
