//! Tries each documented limit just below and just above, under caps on memory and time. It needs
//! Linux's `prlimit`.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use crate::bench::milliseconds;
use crate::client::{self, Client};
use crate::files;

/// Of private memory, which counts the threads' reserved stacks; and seconds of CPU.
const CAPS: [&str; 2] = ["--data=6000000000", "--cpu=60"];
const PROJECT: &str = "<Project Sdk=\"Microsoft.NET.Sdk\">\
    <PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>";

/// Lays out an input of a size, and gives the blanks to pad the request with.
type Layout = fn(&Path, usize) -> Result<String>;

fn code(root: &Path, text: String) -> Result<String> {
    files::write(&root.join("Large.cs"), text).map(|()| String::new())
}

/// Each with a size that works, one that is refused, and a word of the refusal.
const LIMITS: [(&str, Layout, usize, usize, &str); 5] = [
    (
        "bytes of a file",
        |root, size| code(root, "class Large { }".to_owned() + &" ".repeat(size - 15)),
        64 << 20,
        (64 << 20) + 1,
        "source_too_large",
    ),
    (
        "nesting",
        |root, size| {
            code(
                root,
                format!("class Large {{ int F() => {}1{}; }}", "(".repeat(size), ")".repeat(size)),
            )
        },
        2_000,
        2_100,
        "CS8078",
    ),
    ("depth of imports", imports, 200, 201, "deep"),
    ("files", many_files, 200_000, 200_001, "too_many_files"),
    ("bytes of a request", |_, size| Ok(" ".repeat(size - 200)), 16 << 20, (16 << 20) + 200, "MiB"),
];

fn imports(root: &Path, depth: usize) -> Result<String> {
    let import = |level: usize| {
        if level < depth {
            format!(r#"<Import Project="{}.props" />"#, level + 1)
        } else {
            String::new()
        }
    };
    files::write(
        &root.join("App.csproj"),
        PROJECT.replace("</Project>", &(import(0) + "</Project>")),
    )?;
    for level in 1..=depth {
        files::write(
            &root.join(format!("{level}.props")),
            format!("<Project>{}</Project>", import(level)),
        )?;
    }
    Ok(String::new())
}

fn many_files(root: &Path, count: usize) -> Result<String> {
    for at in 0..count {
        files::write(&root.join(format!("{}/{at}.cs", at % 500)), format!("class C{at} {{ }}"))?;
    }
    Ok(String::new())
}

pub fn run() -> Result<bool> {
    let (binary, mut has_passed) = (client::binary()?, true);
    for (name, lay_out, below, above, refusal) in LIMITS {
        let root = tempfile::tempdir()?;
        files::write(&root.path().join("App.csproj"), PROJECT)?;
        for size in [below, above] {
            let padding = lay_out(root.path(), size)?;
            let mut command = Command::new("prlimit");
            command.args(CAPS).arg(&binary).current_dir(root.path());
            let mut client = Client::start(command)?;
            let (time, said) = milliseconds(|| {
                client.send(
                    "tools/call",
                    json!({
                        "name": "get_diagnostics",
                        "arguments": {"mode": "quick", "projectFilter": padding},
                    }),
                )?;
                Ok(client.receive()?.to_string() + &client.call("project_overview", json!({}))?)
            })?;
            let is_right = if size == above {
                said.contains(refusal)
            } else {
                said.contains("0 errors") && !said.contains(refusal)
            };
            has_passed &= is_right;
            println!(
                "{name} {size}: {} in {time:.0} ms and {:.0} MiB",
                if is_right { ["answered", "refused"][usize::from(size == above)] } else { &said },
                client.memory("VmHWM")?
            );
        }
    }
    Ok(has_passed)
}
