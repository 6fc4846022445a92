//! Errors and warnings in MSBuild's canonical format, which no locale changes.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use sharpsight_vfs::path;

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

impl Message {
    /// Whether its place is in a `.targets` or `.props` file, which says nothing of the project
    /// that it is about.
    pub fn is_from_import(&self) -> bool {
        ["targets", "props"].iter().any(|kind| path::has_extension(Path::new(&self.origin), kind))
    }

    /// A compiler's message is one line, though several may have one place and code.
    fn is_from_compiler(&self) -> bool {
        let is_in_source =
            self.line > 0 && !self.is_from_import() && !self.origin.ends_with("proj");
        is_in_source
            || self.project.is_empty() && self.origin.is_empty()
            || self.origin.eq_ignore_ascii_case("csc")
    }

    /// Whether `line` is more of this message. MSBuild repeats the whole prefix on each line, so
    /// only the text tells them from two messages with one code, which come from one template and
    /// start with the same word.
    fn goes_on_with(&self, line: &Message) -> bool {
        let has_same_prefix = Message { text: self.text.clone(), ..line.clone() } == *self;
        has_same_prefix
            && !self.is_from_compiler()
            && self.text.split(' ').next() != line.text.split(' ').next()
    }
}

/// Of a longer message, such as the tree of a conflict between assemblies, the rest is only in the
/// log.
const MAX_LINES: usize = 8;

/// `origin(line,column): subcategory error CODE: text`. What a tool merely prints, MSBuild indents.
static CANONICAL: LazyLock<Regex> = LazyLock::new(|| {
    let place = r"(?:\((\d+)(?:,(\d+)(?:,(\d+),(\d+))?)?[-\d]*\))?";
    let build_node = r"(?:\s*\d+>)?";
    let origin = format!(r"(?:(\S.*?){place} ?: (?:[\w ]+ )??)??");
    let message = r"(error|warning)(?: ([^\s:]+))? ?:(?: (.*))?";
    Regex::new(&format!("^{build_node}{origin}{message}$")).expect("the pattern is valid")
});

/// `text [/a/A.csproj::TargetFramework=net8.0]`. Both the text and the path may hold brackets, but
/// the path is absolute.
static PROJECT: LazyLock<Regex> = LazyLock::new(|| {
    let project = r"(?:/|\\\\|[A-Za-z]:[\\/]).*?(?:proj|\.slnx?|\.slnf)";
    Regex::new(&format!(r"^(.*) \[({project})(?:::(?:.*?TargetFramework=([^\] ;,]+))?[^\]]*)?\]$"))
        .expect("the pattern is valid")
});

fn parse_line(line: &str) -> Option<Message> {
    let suffix = PROJECT.captures(line);
    let of_suffix =
        |index| suffix.as_ref().and_then(|found| found.get(index)).map(|part| part.as_str());
    let found = CANONICAL.captures(of_suffix(1).unwrap_or(line))?;
    let text = |index| found.get(index).map_or("", |part| part.as_str()).to_owned();
    let number = |index| text(index).parse::<u32>().ok();
    // MSBuild leaves the project out when it is the origin itself, as in the warnings of a restore.
    let own_project = Some(text(1)).filter(|origin| origin.ends_with("proj"));
    Some(Message {
        origin: text(1),
        line: number(2).unwrap_or(0),
        column: number(3).unwrap_or(0),
        end: number(4).zip(number(5)),
        severity: if text(6) == "error" { "error" } else { "warning" },
        code: text(7),
        text: text(8),
        project: of_suffix(2).map(str::to_owned).or(own_project).unwrap_or_default(),
        frameworks: of_suffix(3).map(str::to_owned).into_iter().collect(),
    })
}

pub(crate) fn parse(output: &str) -> Vec<Message> {
    merged(parse_each(output))
}

/// In the order of the output, with repeats. The lines of one message are joined by ` | `.
pub(crate) fn parse_each(output: &str) -> Vec<Message> {
    let mut found: Vec<(Message, Vec<String>)> = Vec::new();
    let candidates =
        output.lines().filter(|line| line.contains("error") || line.contains("warning"));
    for line in candidates.filter_map(|line| parse_line(line.trim_end())) {
        match found.last_mut() {
            Some((first, more)) if first.goes_on_with(&line) => more.push(line.text),
            _ => found.push((line, Vec::new())),
        }
    }
    let join = |(first, more): (Message, Vec<String>)| {
        let all = std::iter::once(&first.text).chain(&more);
        let lines: Vec<_> = all.map(|line| line.trim()).filter(|line| !line.is_empty()).collect();
        let mut text = lines[..lines.len().min(MAX_LINES)].join(" | ");
        if lines.len() > MAX_LINES {
            text += &format!(" | and {} more in the build's log", lines.len() - MAX_LINES);
        }
        Message { text, ..first }
    };
    found.into_iter().map(join).collect()
}

/// Each once, however many frameworks and summaries repeat it. One in a source file is also merged
/// across the projects that share the file; any other is about its project.
pub(crate) fn merged(mut messages: Vec<Message>) -> Vec<Message> {
    let key = |it: &Message| {
        let has_own_file = it.origin.contains(['/', '\\', '.']) && !it.is_from_import();
        let project = if has_own_file { String::new() } else { it.project.clone() };
        (
            it.origin.clone(),
            it.line,
            it.column,
            it.code.clone(),
            it.text.clone(),
            it.severity,
            project,
        )
    };
    messages.sort();
    messages.sort_by_cached_key(key);
    messages.dedup_by(|later, first| {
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
    fn read(lines: &[&str]) -> Vec<String> {
        let show = |it: &super::Message| {
            format!(
                "{}~{}~{}~{}~{}~{}",
                it.origin,
                it.line,
                it.code,
                it.text,
                it.project,
                it.frameworks.join("+")
            )
        };
        super::parse(&lines.join("\n")).iter().map(show).collect()
    }

    #[test]
    fn every_form_is_read_and_repeats_are_merged() {
        let found = read(&[
            r"C:\a (1)\B.cs(3,9): error CS0103: No 'x' [sic] [C:\a (1)\A.csproj::TargetFramework=net8.0]",
            r"  2>C:\a (1)\B.cs(3,9): error CS0103: No 'x' [sic] [C:\a (1)\A.csproj::TargetFramework=net9.0]",
            "/a/A.csproj : error NU1903: Warning As Error: Package 'P' has a vulnerability \
             [/a/All.slnx]",
            "/a/B.csproj : warning NU1603: Another version was resolved",
            "CSC : warning CS8032: No analyzer",
            "error CS5001: No Main: error CS1: quoted",
            "/sdk/X.targets(1,5): error : Stop [/a/A.csproj]",
            "/b [old]/U.cs(1,2): warning Old-Api: gone [soon] [/b [old]/P.csproj]",
            "  lint: error: none",
            "    0 Error(s), no warning here",
        ]);
        let expected = [
            "~0~CS5001~No Main: error CS1: quoted~~",
            "/a/A.csproj~0~NU1903~Warning As Error: Package 'P' has a vulnerability~/a/All.slnx~",
            "/a/B.csproj~0~NU1603~Another version was resolved~/a/B.csproj~",
            "/b [old]/U.cs~1~Old-Api~gone [soon]~/b [old]/P.csproj~",
            "/sdk/X.targets~1~~Stop~/a/A.csproj~",
            r"C:\a (1)\B.cs~3~CS0103~No 'x' [sic]~C:\a (1)\A.csproj~net8.0+net9.0",
            "CSC~0~CS8032~No analyzer~~",
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn the_lines_of_one_message_are_joined_and_its_neighbours_are_not() {
        let found = read(&[
            "/A.csproj : error NU1605: Downgrade of P [/A.csproj]",
            "/A.csproj : error NU1605:  [/A.csproj]",
            "/A.csproj : error NU1605:  A -> P [/A.csproj]",
            "/A.csproj : error NU1605: Downgrade of Q [/A.csproj]",
            "/U.cs(1,2): error CS1: this [/A.csproj]",
            "/U.cs(1,2): error CS1: that [/A.csproj]",
            "CSC : error CS5001: No Main [/A.csproj]",
            "CSC : error CS5001: No Main [/B.csproj]",
        ]);
        let expected = [
            "/A.csproj~0~NU1605~Downgrade of P | A -> P~/A.csproj~",
            "/A.csproj~0~NU1605~Downgrade of Q~/A.csproj~",
            "/U.cs~1~CS1~that~/A.csproj~",
            "/U.cs~1~CS1~this~/A.csproj~",
            "CSC~0~CS5001~No Main~/A.csproj~",
            "CSC~0~CS5001~No Main~/B.csproj~",
        ];
        assert_eq!(found, expected);
    }
}
