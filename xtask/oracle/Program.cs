using Oracle;

const string Usage = """
    oracle bindings SOLUTION          what every name binds to, as TSV
    oracle expressions SOLUTION       types, type arguments, argument maps and null states, as TSV
    oracle errors SOLUTION            the compiler's errors
    oracle diagnostics SOLUTION       the compiler's errors and warnings, as JSON
    oracle mistakes SOLUTION N SEED   N small edits and the diagnostics that each adds, as JSON lines
    oracle snippets FOLDER            the diagnostics of each subfolder, compiled alone, as JSON lines
    oracle verdicts SOLUTION FILE     an error that each edit in a file of JSON lines adds, if it adds any
    oracle renames SOLUTION FILE      the errors and bindings that each rename in a file of JSON lines changes
    oracle projects SOLUTION          each project's compiler inputs, as JSON lines
    oracle references SOLUTION ID...  SymbolFinder's references to each ID, as TSV
    oracle sample SOLUTION COUNT      the same for a sample of symbols of every kind
    oracle time SOLUTION ID...        load, query and edit times, as JSON
    oracle api DLL...                 the public and protected API of assemblies, as TSV
    oracle syntax FOLDER              each .cs file's count of syntax errors, as TSV
    """;

using var output = new StreamWriter(Console.OpenStandardOutput(), bufferSize: 1 << 16) { NewLine = "\n" };
switch (args)
{
    case ["bindings", var path]:
        await FileRows.Write(await Loaded.Open(path), model => new Bindings(model), output);
        return 0;
    case ["expressions", var path]:
        await FileRows.Write(await Loaded.Open(path), model => new Expressions(model), output);
        return 0;
    case ["errors", var path]:
        await Reports.Errors(await Loaded.Open(path), output);
        return 0;
    case ["diagnostics", var path]:
        await Diagnostics.OfSolution(await Loaded.Open(path), output);
        return 0;
    case ["mistakes", var path, var count, var seed]:
        await Diagnostics.AfterMistakes(await Loaded.Open(path), int.Parse(count), int.Parse(seed), output);
        return 0;
    case ["snippets", var folder]:
        Diagnostics.OfSnippets(folder, output);
        return 0;
    case ["verdicts", var path, var edits]:
        await Diagnostics.Verdicts(await Loaded.Open(path), edits, output);
        return 0;
    case ["renames", var path, var renames]:
        await Renames.Write(await Loaded.Open(path), renames, output);
        return 0;
    case ["projects", var path]:
        await Reports.Projects(await Loaded.Open(path), output);
        return 0;
    case ["references", var path, .. var ids]:
        await Reports.References(await Loaded.Open(path), ids, output);
        return 0;
    case ["sample", var path, var written] when int.TryParse(written, out var count):
        await Sample.Write(await Loaded.Open(path), count, output);
        return 0;
    case ["time", var path, _, ..]:
        await Reports.Time(path, args[2..], output);
        return 0;
    case ["api", .. var assemblies]:
        Api.Write(assemblies, output);
        return 0;
    case ["syntax", var folder]:
        Reports.Syntax(folder, output);
        return 0;
    default:
        Console.Error.WriteLine(Usage);
        return 2;
}
