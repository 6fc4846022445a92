//! Runs a compiler on the command line that MSBuild gave for it.

use std::path::Path;

use sharpsight_vfs::path;

use super::finished;
use super::records::{CompilerCall, Language, Record};
use crate::{DotnetError, Ending, Message, Sdk, Supervisor, messages};

const EMIT_SWITCH: &str = "/generatedfilesout:";

/// Also puts the assemblies where the projects above look for them. The record's folder for
/// generated files then holds this run's, or does not exist if the compiler cannot write them.
pub(super) fn run_compiler(
    sdk: &Sdk,
    record: &Record,
    call: &CompilerCall,
    lists_infos: bool,
    supervisor: &Supervisor,
) -> Result<Vec<Message>, DotnetError> {
    let generated = record.generated_folder();
    if generated.exists() {
        std::fs::remove_dir_all(&generated)?;
    }
    let mut arguments = call.arguments.clone();
    if arguments.iter().any(|argument| argument.starts_with(EMIT_SWITCH)) {
        std::fs::create_dir(&generated)?;
        let messages = run_with(sdk, record, call, &arguments, lists_infos, supervisor)?;
        // A generator may give its file a name that is too long for the disk. That is no error in
        // a build, which keeps the file in memory.
        if !messages.iter().any(|message| message.code == "CS0016") {
            return Ok(messages);
        }
        std::fs::remove_dir_all(&generated)?;
        arguments.retain(|argument| !argument.starts_with(EMIT_SWITCH));
    }
    run_with(sdk, record, call, &arguments, lists_infos, supervisor)
}

fn run_with(
    sdk: &Sdk,
    record: &Record,
    call: &CompilerCall,
    arguments: &[String],
    lists_infos: bool,
    supervisor: &Supervisor,
) -> Result<Vec<Message>, DotnetError> {
    let (response, log) = (record.folder.join("arguments.rsp"), record.folder.join("log.sarif"));
    let lists_infos = lists_infos && record.language == Language::CSharp;
    let mut command = sdk.hosting(&call.sdk).command();
    command
        .current_dir(record.project.parent().unwrap_or(&record.folder))
        .arg("exec")
        .arg(&call.compiler);
    let lines = if record.language == Language::FSharp {
        // Its response file has one argument on each line, without quotes.
        arguments.to_vec()
    } else {
        command.args(["/noconfig", "/shared"]);
        let mut lines: Vec<_> =
            arguments.iter().filter(|it| *it != "/noconfig").map(|it| quoted(it)).collect();
        lines.extend(["/utf8output", "/preferreduilang:en", "/nologo"].map(str::to_owned));
        if record.language == Language::CSharp {
            lines.extend(["/fullpaths", "/errorendlocation"].map(str::to_owned));
        }
        if lists_infos {
            lines.push(format!("/errorlog:\"{},version=2\"", log.display()));
        }
        lines
    };
    std::fs::write(&response, format!("\u{feff}{}", lines.join("\n")))?;
    command.arg(format!("@{}", response.display()));
    let (ending, output) = supervisor.run(&format!("Compiling {}", record.name()), command)?;
    finished(ending)?;

    let mut messages = messages::parse(&output);
    // It rejects our choice of language where .NET runs without culture data.
    messages.retain(|message| !["CS2038", "BC2038"].contains(&message.code.as_str()));
    if ending == Ending::Exited(0) {
        for (written, copy) in &call.copies {
            std::fs::create_dir_all(copy.parent().unwrap_or(&record.folder))?;
            std::fs::copy(written, copy)?;
        }
    } else if messages.iter().all(|message| message.severity != "error") {
        let cause = output.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let message = format!("the compiler failed on {} without an error: {cause}", record.name());
        return Err(DotnetError {
            code: "dotnet_failed",
            message,
            hint: "run_dotnet_build shows the whole log.",
        });
    }
    if lists_infos {
        messages.extend(suggestions(&log).unwrap_or_default());
    }
    Ok(messages)
}

/// MSBuild keeps the quotes inside an argument, as in `/out:"a b.dll"`, and drops those around a
/// whole one.
fn quoted(argument: &str) -> String {
    let needs_quotes = argument.contains(char::is_whitespace) || argument.starts_with('#');
    match argument.strip_prefix('@') {
        _ if !needs_quotes || argument.contains('"') => argument.to_owned(),
        Some(response_file) => format!("@\"{response_file}\""),
        None => format!("\"{argument}\""),
    }
}

/// The console leaves them out.
fn suggestions(log: &Path) -> Option<Vec<Message>> {
    let log: serde_json::Value = serde_json::from_slice(&std::fs::read(log).ok()?).ok()?;
    let message = |result: &serde_json::Value| {
        let place = &result["locations"][0]["physicalLocation"];
        let number = |name: &str| Some(place["region"][name].as_u64()? as u32);
        Some(Message {
            origin: path::from_file_uri(place["artifactLocation"]["uri"].as_str()?)?,
            line: number("startLine")?,
            column: number("startColumn")?,
            end: number("endLine").zip(number("endColumn")),
            code: result["ruleId"].as_str()?.to_owned(),
            text: result["message"]["text"].as_str()?.to_owned(),
            severity: "info",
            ..Message::default()
        })
    };
    let results = log["runs"][0]["results"].as_array()?.iter();
    Some(
        results
            .filter(|it| it["level"] == "note" && it["suppressions"].is_null())
            .filter_map(message)
            .collect(),
    )
}
