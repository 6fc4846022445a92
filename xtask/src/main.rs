//! The command line of `cargo xtask`.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use lexopt::prelude::*;
use xtask::compare::{Comparison, Figures, parse_rows};
use xtask::conformance::{self, Dump};
use xtask::oracle::Oracle;
use xtask::sdk::Sdk;
use xtask::{api_snapshot, files, recording, syntax_conformance};

const USAGE: &str = "\
cargo xtask conformance SOLUTION   score sharpsight against Roslyn; takes the options of `compare` \
                     too
    --expressions                  score `dump expressions`, not `dump bindings`
    --no-sdk                       hide the SDK from sharpsight, so that it uses its embedded API
    --binary PATH                  run this sharpsight instead of building one
cargo xtask compare ROSLYN OURS    score two files of rows
    --show N                       print N disagreements
    --only GROUP                   ...of this group alone, such as 'name: method' or 'extra'
    --agree, --methods, --each, --damaged PERCENT
                                   fail below this agreement: overall, on 'name: method', in each \
                     group of 100 rows
                                   or more, in damaged code
    --wrong, --extra PERCENT       fail above this share of such rows
cargo xtask syntax-conformance FOLDER
                                   compare syntax errors with Roslyn's, as written and with a \
                     token deleted
    --seed N                       delete other tokens
cargo xtask quick untouched SOLUTION
                                   compare the quick check's diagnostics with Roslyn's
cargo xtask quick templates        the same for every C# project that `dotnet new` makes
cargo xtask quick snippets FOLDER  the same for each subfolder, compiled alone
cargo xtask quick mistakes SOLUTION [COUNT [SEED]]
                                   the same after each of some seeded mistakes
cargo xtask quick reverts SOLUTION [COUNT]
                                   compare whether taking back a hunk of a commit brings an error
cargo xtask quick misspellings SOLUTION [COUNT [SEED]]
                                   the same on seeded misspellings, in a restored copy that it edits
cargo xtask quick time SOLUTION    time them against `dotnet build`, after an edit to one file
cargo xtask measure TASK SOLUTION  measure a tool, through the binary that SHARPSIGHT_BINARY names \
                     or a release build
    references [COUNT]             find_references against Roslyn's, on symbols of every kind
    renames [COUNT [SEED]]         random renames, judged by Roslyn and undone
    refactorings [COUNT [SEED [TOOL...]]]
                                   COUNT random uses of each refactoring, on top of one another,
                                   judged by Roslyn. It changes a restored solution in place
    hook PROJECT FILE              time a hook against `git status`, and against a build after an
                                   edit to FILE. It builds in place, in a restored git checkout
    risks [COUNT [SEED]]           how many private and internal members rename with no risk named
    compiler [PROJECT...]          compiler mode's diagnostics against those of `dotnet build`. It \
                     builds in place:
                                   give it a restored copy, and projects by name or by the path of \
                     their file
    tokens [SYMBOL...]             the size of inspect_file's and find_references' answers
    seeded-dead-code [COUNT [SEED]]
                                   how much planted dead code is found
    deleted-dead-code              Roslyn's new errors after deleting the candidates of high \
                     confidence
    test-counts [PROJECT...]       run_dotnet_test's counts against dotnet test's; builds a \
                     restored solution in place
    test-commands [COUNT [SEED [PROJECT...]]]
                                   whether get_test_targets' command for a random test runs just \
                     it; also in place
    test-selection PROJECT TESTS [COUNT [SEED]]
                                   whether get_test_targets selects the tests that fail when a \
                     random method of
                                   PROJECT throws; also in place
cargo xtask bench [--restored] SOLUTION ID ID...
                                   time find_references beside Roslyn and rg; the first symbol is \
                     asked cold.
                                   It measures a copy with no packages, or a restored one in place
cargo xtask growth [SHAPE...]      what each tool costs at ten times the size, on shapes of code,
                                   and how soon it stops
cargo xtask scale                  time and memory at ten times the size, and CPU when idle
cargo xtask limits                 try each limit just below and above, under caps on memory and \
                     time
cargo xtask soak [CALLS]           concurrent calls and cancellations while files change
cargo xtask session SOLUTION [CALLS]
                                   memory over mixed calls and edits, and how soon a call stops
cargo xtask package PLATFORM FOLDER
                                   pack the binary for NuGet and npm, for linux-x64, osx-arm64, \
                     win-x64 and so on
cargo xtask api-check FOLDER       compare the listed API of every assembly below it with Roslyn's
cargo xtask oracle ARGUMENTS       print Roslyn's answers; with no arguments, its commands
cargo xtask record                 record Roslyn's answers for the suite in conformance/
cargo xtask api-snapshot           regenerate the embedded API
cargo xtask with-sdk COMMAND       run a command, such as `dotnet build`, with the SDK that these \
                     tasks install
";

/// 1 is a missed limit or a failed `with-sdk` command; 2 is any other failure.
fn main() -> ExitCode {
    match run(lexopt::Parser::from_env()) {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(mut parser: lexopt::Parser) -> Result<bool> {
    let task = match parser.next()? {
        Some(Value(task)) => task.string()?,
        None | Some(Long("help") | Short('h')) => return print(USAGE).map(|()| true),
        Some(other) => return Err(other.unexpected().into()),
    };
    match task.as_str() {
        "conformance" | "compare" => return score(&task, parser),
        "quick" => return xtask::quick::run(&parser.raw_args()?.collect::<Vec<_>>()),
        "measure" => return xtask::measure::run(&parser.raw_args()?.collect::<Vec<_>>()),
        "api-check" | "limits" | "bench" | "growth" | "scale" | "soak" | "session" | "package" => {
            return with_words(
                &task,
                parser.raw_args()?.map(|it| it.to_string_lossy().into_owned()).collect(),
            );
        }
        "with-sdk" => return with_sdk(parser.raw_args()?),
        "syntax-conformance" => return score_syntax(parser),
        "oracle" => print(&Oracle::get()?.run_on_copy(parser.raw_args()?.collect())?)?,
        "record" | "api-snapshot" if parser.next()?.is_some() => {
            bail!("`{task}` takes no arguments")
        }
        "record" => recording::record()?,
        "api-snapshot" => api_snapshot::run()?,
        _ => bail!("there is no task `{task}`\n\n{USAGE}"),
    }
    Ok(true)
}

fn with_words(task: &str, words: Vec<String>) -> Result<bool> {
    match (task, &words[..]) {
        ("bench", [flag, solution, symbols @ ..]) if flag == "--restored" => {
            xtask::bench::run_on_restored(solution.as_ref(), symbols)
        }
        ("bench", [solution, symbols @ ..]) => xtask::bench::run(solution.as_ref(), symbols),
        ("api-check", [folder]) => xtask::api_check::run(folder.as_ref()),
        ("limits", []) => xtask::limits::run(),
        ("growth", shapes) => xtask::growth::run(shapes),
        ("scale", []) => xtask::stress::scale(),
        ("soak", [] | [_]) => {
            xtask::stress::soak(words.first().map_or(Ok(10_000), |count| count.parse())?)
        }
        ("session", [solution]) => xtask::session::run(solution.as_ref(), 3000),
        ("session", [solution, calls]) => xtask::session::run(solution.as_ref(), calls.parse()?),
        ("package", [platform, folder]) => {
            xtask::package::pack(&xtask::client::binary()?, platform, folder.as_ref())
                .map(|()| true)
        }
        _ => bail!("`{task}` takes other arguments\n\n{USAGE}"),
    }
}

fn with_sdk(mut arguments: lexopt::RawArgs<'_>) -> Result<bool> {
    let program = arguments.next().context("`with-sdk` takes a command")?;
    let status = Sdk::get()?.command(&program)?.args(arguments).status();
    Ok(status.with_context(|| format!("cannot start {}", program.display()))?.success())
}

fn score(task: &str, mut parser: lexopt::Parser) -> Result<bool> {
    let runs = task == "conformance";
    let (mut paths, mut options) = (Vec::<PathBuf>::new(), conformance::Options::default());
    let (mut limits, mut show, mut only) = (Figures::NO_LIMITS, 0, String::new());
    while let Some(argument) = parser.next()? {
        match argument {
            Value(path) => paths.push(path.into()),
            Long("expressions") if runs => options.dump = Dump::Expressions,
            Long("no-sdk") if runs => options.without_sdk = true,
            Long("binary") if runs => options.binary = Some(parser.value()?.into()),
            Long("show") => show = parser.value()?.parse()?,
            Long("only") => only = parser.value()?.string()?,
            Long("agree") => limits.agree = parser.value()?.parse()?,
            Long("methods") => limits.methods = parser.value()?.parse()?,
            Long("each") => limits.worst_group = parser.value()?.parse()?,
            Long("damaged") => limits.damaged = parser.value()?.parse()?,
            Long("wrong") => limits.wrong = parser.value()?.parse()?,
            Long("extra") => limits.extra = parser.value()?.parse()?,
            _ => return Err(argument.unexpected().into()),
        }
    }
    let [roslyn, ours] = match paths.as_slice() {
        [solution] if runs => conformance::run(solution, &options)?,
        [roslyn, ours] if !runs => [roslyn.clone(), ours.clone()],
        _ => bail!("`{task}` takes {}", if runs { "one solution" } else { "two files of rows" }),
    };

    let texts = [files::read_text(&roslyn)?, files::read_text(&ours)?];
    let rows = |path: &Path, text| parse_rows(&path.to_string_lossy(), text);
    let comparison = Comparison::new(&rows(&roslyn, &texts[0])?, &rows(&ours, &texts[1])?);
    let shown: String =
        comparison.sample(&only, show).iter().map(|difference| format!("{difference}\n")).collect();
    print(&format!("{shown}{comparison}\n"))?;
    Ok(comparison.passes(limits))
}

fn score_syntax(mut parser: lexopt::Parser) -> Result<bool> {
    let (mut folder, mut seed) = (None::<PathBuf>, 0);
    while let Some(argument) = parser.next()? {
        match argument {
            Value(path) if folder.is_none() => folder = Some(path.into()),
            Long("seed") => seed = parser.value()?.parse()?,
            _ => return Err(argument.unexpected().into()),
        }
    }
    let Some(folder) = folder else { bail!("`syntax-conformance` takes a folder") };
    let report = syntax_conformance::run(&folder, seed)?;
    print(&report.to_string())?;
    Ok(report.passes())
}

/// A reader that stops early, like `head`, is no failure.
fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
