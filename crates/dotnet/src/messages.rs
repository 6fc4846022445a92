//! Errors and warnings in MSBuild's canonical format, which no locale changes.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Message {
    /// A path, or a tool's name such as `CSC`.
    pub origin: String,
    /// Zero if there is none.
    pub line: u32,
    pub column: u32,
    pub code: String,
    pub text: String,
    pub end: Option<(u32, u32)>,
    /// `error`, `warning` or `info`.
    pub severity: &'static str,
    /// The project file.
    pub project: String,
    /// Those that it was reported for, if the project has several.
    pub frameworks: Vec<String>,
}

static CANONICAL: LazyLock<Regex> = LazyLock::new(|| {
    let place = r"(?:\((\d+)(?:,(\d+)(?:,(\d+),(\d+))?)?[-\d]*\))?";
    let project = r"(?: \[([^\[\]]+?(?:proj|\.slnx?|\.slnf))(?:::TargetFramework=([^\] ]+)[^\]]*)?\])?";
    Regex::new(&format!(
        r"^\s*(?:\d+>)?(?:(.*?){place} ?: (?:[\w ]+ )?)?(error|warning) ?([A-Za-z_]+\d+\w*)? ?: (.*?){project}\s*$"
    ))
    .expect("the pattern is valid")
});

fn parse_line(line: &str) -> Option<Message> {
    let found = CANONICAL.captures(line)?;
    let text = |index| found.get(index).map_or("", |part| part.as_str()).to_owned();
    let number = |index| text(index).parse::<u32>().ok();
    Some(Message {
        origin: text(1),
        line: number(2).unwrap_or(0),
        column: number(3).unwrap_or(0),
        end: number(4).zip(number(5)),
        severity: if text(6) == "error" { "error" } else { "warning" },
        code: text(7),
        text: text(8),
        project: text(9),
        frameworks: found.get(10).map(|_| text(10)).into_iter().collect(),
    })
}

pub(crate) fn parse(output: &str) -> Vec<Message> {
    merged(
        output
            .lines()
            .filter(|line| line.contains("error") || line.contains("warning"))
            .filter_map(parse_line)
            .collect(),
    )
}

/// Each once, however many frameworks, projects and summaries repeat it.
pub(crate) fn merged(mut messages: Vec<Message>) -> Vec<Message> {
    messages.sort();
    messages.dedup_by(|later, first| {
        let key = |it: &Message| (it.origin.clone(), it.line, it.column, it.code.clone(), it.text.clone());
        let is_same = key(later) == key(first);
        if is_same {
            later.frameworks.retain(|it| !first.frameworks.contains(it));
            first.frameworks.append(&mut later.frameworks);
        }
        is_same
    });
    messages
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_form_is_read_and_repeats_are_merged() {
        let output = r"C:\a (1)\B.cs(3,9): error CS0103: The name 'x' [sic] is absent [C:\a (1)\A.csproj::TargetFramework=net8.0]
            2>C:\a (1)\B.cs(3,9): error CS0103: The name 'x' [sic] is absent [C:\a (1)\A.csproj::TargetFramework=net9.0]
            /a/A.csproj : error NU1903: Warning As Error: Package 'P' has a vulnerability [/a/All.slnx]
            CSC : warning CS8032: No analyzer
            error CS5001: No Main
            /sdk/X.targets(1,5): error : Stop [/a/A.csproj]
                0 Error(s), no warning here";
        let found: Vec<_> = super::parse(output)
            .iter()
            .map(|it| format!("{}|{}|{}|{}|{}", it.origin, it.line, it.code, it.text, it.frameworks.join("+")))
            .collect();
        let expected = [
            "|0|CS5001|No Main|",
            "/a/A.csproj|0|NU1903|Warning As Error: Package 'P' has a vulnerability|",
            "/sdk/X.targets|1||Stop|",
            r"C:\a (1)\B.cs|3|CS0103|The name 'x' [sic] is absent|net8.0+net9.0",
            "CSC|0|CS8032|No analyzer|",
        ];
        assert_eq!(found, expected);
    }
}
