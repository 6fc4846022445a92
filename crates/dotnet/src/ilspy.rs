//! ILSpy's `ilspycmd`, which turns IL back into C#. It is used if it is installed, and never
//! installed here.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Ending, Supervisor};

const HOW_TO_INSTALL: &str = "`dotnet tool install --global ilspycmd` (version 11 or later)";

pub struct Ilspy {
    program: PathBuf,
    /// Where the runtime that it needs is installed.
    dotnet_root: Option<PathBuf>,
}

impl Ilspy {
    /// Looks on `PATH` and among the global .NET tools. The error says how to install it.
    pub fn find(dotnet_root: Option<&Path>) -> Result<Self, String> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let home =
            std::env::var_os("DOTNET_CLI_HOME").map(PathBuf::from).or_else(std::env::home_dir);
        let folders =
            std::env::split_paths(&path).chain(home.map(|home| home.join(".dotnet").join("tools")));
        // A relative folder would be one in the repository. On Windows the SDK may install a `.cmd`
        // file.
        let names: &[&str] =
            if cfg!(windows) { &["ilspycmd.exe", "ilspycmd.cmd"] } else { &["ilspycmd"] };
        let absolute = folders.filter(|folder| folder.is_absolute());
        let mut programs =
            absolute.flat_map(|folder| names.iter().map(move |name| folder.join(name)));
        match programs.find(|program| program.is_file()) {
            Some(program) => Ok(Self { program, dotnet_root: dotnet_root.map(Path::to_owned) }),
            None => Err(format!("for C#, run {HOW_TO_INSTALL}")),
        }
    }

    /// The C# of the type or member with a metadata token. `references` are the folders of the
    /// assemblies that it uses.
    pub fn decompile(
        &self,
        assembly: &Path,
        token: u32,
        references: &[PathBuf],
        supervisor: &Supervisor,
    ) -> Result<String, String> {
        let mut command = Command::new(&self.program);
        command.args(["--disable-updatecheck", "-m", &format!("0x{token:08X}")]).arg(assembly);
        for folder in references {
            command.arg("-r").arg(folder);
        }
        command.env("DOTNET_ROLL_FORWARD", "Major");
        if let Some(root) = &self.dotnet_root
            && std::env::var_os("DOTNET_ROOT").is_none()
        {
            command.env("DOTNET_ROOT", root);
        }
        let cause = match supervisor.run("Decompiling", command) {
            Ok((Ending::Exited(0), code)) if !code.trim().is_empty() => return Ok(code),
            Ok((Ending::Exited(_), output)) => {
                output.trim().lines().next().unwrap_or("it printed nothing").to_owned()
            }
            Ok(_) => "it took too long".to_owned(),
            Err(error) => error.to_string(),
        };
        Err(format!(
            "{} gave no C#: {cause}; a working one comes from {HOW_TO_INSTALL}",
            self.program.display()
        ))
    }
}
