//! An entry's command line, as the words that start the server and the flags that it gets.

use std::path::PathBuf;

use super::NAME;
use super::client::Client;
use super::flags::Flags;
use super::places::PROJECT_FOLDER;

/// The server's flags that the hook and the language server get too.
const SHARED_FLAGS: [&str; 3] = ["solution", "root", "property"];

pub struct Launch {
    /// The program, or a launcher with its own arguments.
    start: Vec<String>,
    /// Whether a `--` has to part the launcher's options from the server's flags.
    needs_separator: bool,
    pub flags: Flags,
}

impl Launch {
    /// Reads the entry that is there; with no `program`, it is a new one. An entry that is not
    /// understood in full is refused, since a flag that never reaches the server would be a limit
    /// that does not hold.
    pub fn of_entry(
        client: &Client,
        program: Option<String>,
        arguments: &[String],
    ) -> Result<Self, String> {
        let program = match program {
            Some(program) if !(client.is_user_wide() && is_server(&program)) => program,
            // A desktop application may not have the shell's PATH.
            _ if client.is_user_wide() => own_path()?,
            // A project's file is shared with other machines.
            _ => NAME.to_owned(),
        };
        let words = [&[program], arguments].concat();
        let Some(start) = Start::of(&words) else {
            return Err(format!(
                "its entry starts through `{}`, and setup cannot tell how that passes on flags \
                 and paths. Edit the entry by hand, or remove it and run setup again",
                words[0]
            ));
        };
        let (head, rest) = words.split_at(start.length);
        let mut head = head.to_vec();
        let (flags, mut others) = Flags::split(rest)?;
        if start.takes_options {
            let separator = others.iter().position(|word| word == "--").unwrap_or(others.len());
            head.extend(others.drain(..separator));
            others.retain(|word| word != "--");
        }
        if let Some(word) = others.first() {
            return Err(format!(
                "its entry has the argument `{word}`, which is no flag of the server. Take it out"
            ));
        }
        Ok(Self { start: head, needs_separator: start.takes_options, flags })
    }

    /// The command line that starts the MCP server.
    pub fn server_line(&self) -> Vec<String> {
        self.with_arguments(self.flags.words(|_| true))
    }

    /// The command line of a subcommand that reads the same solution. It runs in the project's folder.
    pub fn line_of(&self, subcommand: &[&str]) -> Vec<String> {
        let flags = self.flags.words(|name| SHARED_FLAGS.contains(&name));
        let flags = flags.into_iter().map(|word| word.replacen(PROJECT_FOLDER, ".", 1));
        self.with_arguments(flags.chain(subcommand.iter().map(|&it| it.to_owned())).collect())
    }

    fn with_arguments(&self, arguments: Vec<String>) -> Vec<String> {
        let separator = (self.needs_separator && !arguments.is_empty()).then(|| "--".to_owned());
        self.start.iter().cloned().chain(separator).chain(arguments).collect()
    }
}

/// Whether a command line is nothing but what [`Launch::line_of`] makes for a subcommand of two words.
pub fn is_plain_subcommand(words: &[String]) -> bool {
    let rest =
        Start::of(words).filter(|_| !words[0].contains('=')).map(|start| &words[start.length..]);
    rest.and_then(|rest| Flags::split(rest).ok()).is_some_and(|(flags, others)| {
        flags.words(|name| !SHARED_FLAGS.contains(&name)).is_empty()
            && others.iter().filter(|word| *word != "--").count() == 2
    })
}

/// The first words of a command line, up to the one that names the server.
struct Start {
    length: usize,
    /// Whether options of the launcher may follow, as in `dnx sharpsight --yes`.
    takes_options: bool,
}

impl Start {
    /// Knows only the launchers that pass on words as they are, and leave paths their meaning. A
    /// shell's `-c` does not do the first, and a container does not do the second.
    fn of(words: &[String]) -> Option<Self> {
        let (program, arguments) = words.split_first()?;
        if is_server(program) {
            return Some(Self { length: 1, takes_options: false });
        }
        let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
        match (program_name(program).as_str(), &arguments[..]) {
            ("cmd", ["/c" | "/C", ..]) => {
                let inner = Self::of(&words[2..])?;
                Some(Self { length: 2 + inner.length, ..inner })
            }
            ("dotnet", [NAME, ..]) => Some(Self { length: 2, takes_options: false }),
            ("dnx", _) | ("dotnet", ["dnx", ..] | ["tool", "run" | "exec" | "execute", ..]) => {
                let package = words.iter().position(|word| is_package(word))?;
                Some(Self { length: package + 1, takes_options: true })
            }
            _ => None,
        }
    }
}

/// The path by which this program was started. Installers link a lasting name to a folder that is
/// named for the version, and that the next update removes.
fn own_path() -> Result<String, String> {
    let running = std::env::current_exe().map_err(|error| error.to_string())?;
    let started_as = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let on_path = std::env::split_paths(&folders).map(|folder| folder.join(&started_as));
    let mut names = on_path.chain(std::path::absolute(&started_as));
    let is_this_program = |name: &PathBuf| {
        name.is_absolute() && name.canonicalize().ok() == running.canonicalize().ok()
    };
    let link = names.find(is_this_program).filter(|name| name.is_symlink());
    Ok(link.unwrap_or(running).display().to_string())
}

fn is_server(program: &str) -> bool {
    // A release may carry its version or platform, as in `sharpsight-1.2`.
    program_name(program).split(['-', '_']).next() == Some(NAME)
        || own_path().is_ok_and(|own| own == program)
}

/// Whether the word is `sharpsight`, perhaps with a version as in `sharpsight@1.2.0`.
fn is_package(word: &str) -> bool {
    word.split('@').next().is_some_and(|name| name.eq_ignore_ascii_case(NAME))
}

/// A program's name in lower case, without its folder or the extension that it has on Windows.
fn program_name(program: &str) -> String {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program).to_lowercase();
    name.trim_end_matches(".exe").trim_end_matches(".cmd").to_owned()
}
