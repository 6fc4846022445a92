//! Starts one framework of one project, with the options that make its runner report.

use std::path::Path;

use sharpsight_project::{FilterSyntax, TestRunner};
use sharpsight_vfs::Vfs;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use super::hosts::{Host, Way};
use super::results::Report;
use super::{TestProject, console, trx};
use crate::{BuildOptions, DotnetError, Ending, Sdk, Supervisor, process, property};

/// Part of the link in the error with which version 2 of the platform refuses `dotnet test` in
/// VSTest's mode.
const PLATFORM_REFUSAL: &str = "dotnet-test-mtp-error";
const PLATFORM_ARGUMENTS: &str = "TestingPlatformCommandLineArguments";
/// Options that name a report, which would not be looked for under that name.
const REPORT_NAMES: [&str; 2] = ["--report-trx-filename", "--report-xunit-trx-filename"];

/// A run that has ended.
pub(super) struct Launched {
    pub ending: Ending,
    /// From the TRX files. None if there is none that can be read.
    pub report: Option<Report>,
    /// From the runner's output, which is there after a crash or a timeout too.
    pub printed: Report,
    /// What the runtime printed as it ended the process.
    pub crash: Option<String>,
}

/// None if the runner has no way to say the project's filter.
pub(super) fn run(
    sdk: &Sdk,
    project: &TestProject,
    host: &Host,
    way: Way,
    build: &BuildOptions,
    supervisor: &Supervisor,
) -> Result<Option<Launched>, DotnetError> {
    let mut launch = Launch { project, host, build, way, asks_for_trx: host.can_write_trx };
    loop {
        // Each run has a folder of its own, so that no report replaces another.
        let folder = process::scratch()?;
        let Some(arguments) = launch.arguments(&sdk.real_path(&project.path), folder.path()) else {
            return Ok(None);
        };
        let reads_words = launch.way != Way::VsTest && !launch.asks_for_trx;
        let mut command =
            if reads_words && !speaks_english() { sdk.command() } else { sdk.command_for_tests() };
        command.args(arguments);
        let stage = format!("Testing {}", host.label(&project.name));
        let (ending, output) = supervisor.run_winding_down(&stage, command, end_test_hosts)?;
        let report = read_reports(folder.path());
        let mut printed = match (launch.way, host.syntax(launch.way)) {
            (Way::VsTest, _) => Report::default(),
            (_, FilterSyntax::XunitConsole) => console::of_xunit(&output),
            _ => console::of_platform(&output),
        };
        let has_not_started =
            report.is_none() && printed.results.is_empty() && ending != Ending::Exited(0);
        if has_not_started && launch.way != Way::Program && output.contains(PLATFORM_REFUSAL) {
            launch.way = Way::Program;
        } else if has_not_started && launch.asks_for_trx && output.contains("'--report-trx'") {
            // A program with its own `Main` may carry the extension and not register it.
            launch.asks_for_trx = false;
        } else {
            // `dotnet test` outlives a test program that dies, and prints a summary that adds up
            // all the same.
            let crash = if ending == Ending::Exited(0) { None } else { console::crash(&output) };
            printed.is_whole &=
                crash.is_none() && (!launch.asks_for_trx || printed.results.is_empty());
            return Ok(Some(Launched { ending, report, printed, crash }));
        }
    }
}

/// Whether .NET takes English for the user's language. On Windows the environment does not tell.
fn speaks_english() -> bool {
    let settings = ["DOTNET_CLI_UI_LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"];
    match settings
        .iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|value| !value.is_empty())
    {
        Some(language) => {
            matches!(language.split(['_', '-', '.']).next(), Some("en" | "C" | "POSIX"))
        }
        None => cfg!(target_os = "linux"),
    }
}

/// Ends VSTest's hosts below a process, and gives whether there were any. VSTest then writes the
/// results so far, and names the tests that were running.
fn end_test_hosts(root: u32) -> bool {
    let mut system = System::new();
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_cmd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let is_below_root = |process: &sysinfo::Process| {
        let ancestors = std::iter::successors(process.parent(), |&id| system.process(id)?.parent());
        // Windows reuses the ids of parents that have ended, so the chain can be a circle.
        ancestors.take(system.processes().len()).any(|id| id == Pid::from_u32(root))
    };
    let is_host = |process: &sysinfo::Process| {
        let mut files =
            process.cmd().iter().filter_map(|word| Path::new(word).file_name()?.to_str());
        files.any(|file| {
            file.starts_with("testhost.") && (file.ends_with(".dll") || file.ends_with(".exe"))
        })
    };
    let mut has_ended_one = false;
    for host in
        system.processes().values().filter(|process| is_host(process) && is_below_root(process))
    {
        has_ended_one |= host.kill();
    }
    has_ended_one
}

fn read_reports(folder: &Path) -> Option<Report> {
    let (disk, mut reports, mut unfinished) = (Vfs::disk(), Vec::new(), Vec::new());
    disk.walk(
        folder,
        |_| true,
        |inside, name| {
            let text = || {
                disk.read(&inside.join(name))
                    .map(|bytes| sharpsight_vfs::decode(&bytes).text)
                    .unwrap_or_default()
            };
            if name.ends_with(".trx") {
                reports.push(trx::parse(&text()));
            } else if name.starts_with("Sequence") {
                unfinished.extend(trx::unfinished(&text()));
            }
        },
    );
    unfinished.sort();
    unfinished.dedup();
    let is_readable = reports.iter().all(Option::is_some);
    let merged = reports.into_iter().flatten().reduce(Report::merge)?;
    Some(Report { is_whole: merged.is_whole && is_readable, unfinished, ..merged })
}

struct Launch<'a> {
    project: &'a TestProject,
    host: &'a Host,
    build: &'a BuildOptions,
    way: Way,
    asks_for_trx: bool,
}

impl Launch<'_> {
    /// The arguments of `dotnet`, for a run that writes its report into `folder`.
    fn arguments(&self, project_file: &Path, folder: &Path) -> Option<Vec<String>> {
        let own_options = options_in(&self.host.platform_arguments);
        let mut for_runner = self.reporting(&folder.display().to_string());
        for_runner.extend(self.filter(&own_options)?);

        let mut for_sdk = vec!["--no-build".to_owned()];
        if self.host.is_one_of_several {
            for_sdk.extend(["--framework".to_owned(), self.host.framework.clone()]);
        }
        let mut properties: Vec<_> = self.build.property_arguments().collect();
        properties.extend(self.host.properties.iter().map(|(name, value)| property(name, value)));

        // The platform refuses an option that is given twice.
        let is_replaced = |name: &str| {
            let is_given = name.starts_with("--") && for_runner.iter().any(|word| word == name);
            is_given
                || REPORT_NAMES.contains(&name)
                || name == "--minimum-expected-tests" && self.project.filter.is_some()
        };
        let kept = own_options.iter().filter(|option| !is_replaced(&option.name));
        let mut own: Vec<_> = kept.map(|option| option.written.join(" ")).collect();
        if self.way == Way::PlatformBridge {
            own.extend(for_runner.drain(..).map(|word| quoted(&word)));
            properties.push(property("TestingPlatformCaptureOutput", "false"));
        }
        if self.way == Way::PlatformBridge
            || self.way != Way::VsTest && own.len() < own_options.len()
        {
            properties.push(property(PLATFORM_ARGUMENTS, &own.join(" ")));
        }
        // To `dotnet run`, `-p` can also mean `--project`.
        for_sdk
            .extend(properties.iter().map(|argument| argument.replacen("-p:", "--property:", 1)));

        let runner = match self.way {
            Way::VsTest | Way::PlatformBridge => TestRunner::VsTest,
            Way::PlatformMode => TestRunner::PlatformMode,
            Way::Program => TestRunner::PlatformProgram,
        };
        Some(runner.arguments(&project_file.display().to_string(), &for_sdk, &for_runner))
    }

    fn reporting(&self, folder: &str) -> Vec<String> {
        let report = format!("{folder}/results.trx");
        let mut words = vec![
            "--output",
            "Detailed",
            "--no-ansi",
            "--no-progress",
            "--results-directory",
            folder,
        ];
        match self.host.syntax(self.way) {
            _ if self.way == Way::VsTest => {
                words = vec!["--logger", "trx", "--results-directory", folder, "--blame"]
            }
            FilterSyntax::XunitConsole => words = vec!["-verbose", "-noColor", "-trx", &report],
            FilterSyntax::XunitPlatform => words.push("--report-xunit-trx"),
            _ if self.asks_for_trx => words.push("--report-trx"),
            _ => {}
        }
        words.into_iter().map(str::to_owned).collect()
    }

    fn filter(&self, own_options: &[OwnOption]) -> Option<Vec<String>> {
        let Some(filter) = &self.project.filter else { return Some(Vec::new()) };
        let (_, words) =
            filter.spellings.iter().find(|(syntax, _)| *syntax == self.host.syntax(self.way))?;
        let own = match self.way {
            Way::VsTest => self.host.vstest_filter.clone(),
            _ => own_options
                .iter()
                .find(|option| option.name == "--filter")
                .map(OwnOption::value)
                .unwrap_or_default(),
        };
        Some(match &words[..] {
            [option, expression]
                if option == "--filter" && !own.is_empty() && !filter.replaces_own =>
            {
                vec![option.clone(), format!("({own})&({expression})")]
            }
            _ => words.clone(),
        })
    }
}

/// An option that the project gives its runner.
struct OwnOption {
    name: String,
    /// The option and its values, with their quotes.
    written: Vec<String>,
}

impl OwnOption {
    fn value(&self) -> String {
        let written = self.written.join(" ");
        written[self.name.len()..].trim_start_matches([' ', '=', ':']).trim_matches('"').to_owned()
    }
}

fn options_in(line: &str) -> Vec<OwnOption> {
    let mut is_quoted = false;
    let words = line.split(|letter: char| {
        is_quoted ^= letter == '"';
        letter.is_whitespace() && !is_quoted
    });
    let mut options: Vec<OwnOption> = Vec::new();
    for word in words.filter(|word| !word.is_empty()) {
        match options.last_mut() {
            Some(option) if !word.starts_with("--") => option.written.push(word.to_owned()),
            _ => {
                let name = word.split(['=', ':']).next().unwrap_or(word).to_owned();
                options.push(OwnOption { name, written: vec![word.to_owned()] });
            }
        }
    }
    options
}

/// One word of a command line, as .NET splits it: backslashes are doubled only before a quote.
fn quoted(word: &str) -> String {
    let parts =
        word.split('"').map(|part| format!("{part}{}", &part[part.trim_end_matches('\\').len()..]));
    format!("\"{}\"", parts.collect::<Vec<_>>().join("\\\""))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Expectation, TestFilter};

    fn line(way: Way, own: &str, replaces_own: bool) -> String {
        let spellings = vec![(FilterSyntax::Expression, vec!["--filter".into(), "F".into()])];
        let project = TestProject {
            name: "T".into(),
            path: "/T.csproj".into(),
            filter: Some(TestFilter { spellings, replaces_own }),
            unwanted_frameworks: Vec::new(),
            frameworks_with_tests: Vec::new(),
            expectation: Expectation::Unknown,
        };
        let host = Host {
            platform_arguments: own.into(),
            vstest_filter: "Own".into(),
            ..Host::assumed(TestRunner::VsTest, FilterSyntax::Expression, "net10.0", false)
        };
        let launch = Launch {
            project: &project,
            host: &host,
            build: &BuildOptions::default(),
            way,
            asks_for_trx: true,
        };
        launch.arguments(&launch.project.path, Path::new("/r")).unwrap().join(" ")
    }

    #[test]
    fn a_selection_narrows_the_projects_filter_and_a_filter_replaces_it() {
        let start = "test /T.csproj --no-build --logger trx --results-directory /r --blame";
        assert_eq!(line(Way::VsTest, "", false), format!("{start} --filter (Own)&(F)"));
        assert_eq!(line(Way::VsTest, "", true), format!("{start} --filter F"));
    }

    #[test]
    fn no_option_reaches_the_platform_twice() {
        assert_eq!(
            line(
                Way::PlatformMode,
                r#"--results-directory "a --b" --seed 1 --filter "A=b c""#,
                false
            ),
            "test --project /T.csproj --no-build \
             --property:TestingPlatformCommandLineArguments=--seed 1 --output Detailed --no-ansi \
             --no-progress --results-directory /r --report-trx --filter (A=b c)&(F)"
        );
    }

    #[test]
    fn a_quoted_word_keeps_its_quotes_and_backslashes() {
        assert_eq!(quoted(r#"a\b "c\" d\"#), r#""a\b \"c\\\" d\\""#);
    }
}
