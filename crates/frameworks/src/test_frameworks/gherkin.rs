//! Reads the scenarios of a `.feature` file, and matches their steps to a binding's pattern.

use regex::Regex;

const SCENARIOS: [&str; 4] = ["Scenario", "Example", "Scenario Outline", "Scenario Template"];
const STEPS: [&str; 6] = ["Given ", "When ", "Then ", "And ", "But ", "* "];

#[derive(Clone, Default)]
pub(super) struct Written {
    pub title: String,
    pub line: u32,
    /// Its own, and those of its feature and rule, without the `@`.
    pub tags: Vec<String>,
    /// Those of the backgrounds come first. An outline has each step once for each example.
    pub steps: Vec<String>,
}

/// The title of the feature, and its scenarios. None if it is not in English.
pub(super) fn read(text: &str) -> Option<(String, Vec<Written>)> {
    let mut feature = None;
    // What a scenario starts with: that of the feature, and then that of the rule too.
    let mut inherited = vec![Written::default()];
    let mut scenarios: Vec<Written> = Vec::new();
    let mut tags = Vec::new();
    let mut is_in_background = false;
    let mut is_in_text = false;
    let mut examples: Option<Vec<&str>> = None;
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if line.starts_with("\"\"\"") || line.starts_with("```") {
            is_in_text = !is_in_text;
        }
        if is_in_text {
            continue;
        }
        let (keyword, title) = line.split_once(':').unwrap_or_default();
        if line.starts_with('@') {
            tags.extend(line.split_whitespace().map(|tag| tag.trim_start_matches('@').to_owned()));
        } else if let Some(step) = STEPS.iter().find_map(|start| line.strip_prefix(start)) {
            let holder = if is_in_background { inherited.last_mut() } else { scenarios.last_mut() };
            if let Some(holder) = holder {
                holder.steps.push(step.trim().to_owned());
            }
        } else if keyword == "Feature" || keyword == "Rule" {
            feature.get_or_insert_with(|| title.trim().to_owned());
            inherited.truncate(1);
            if keyword == "Rule" {
                inherited.push(inherited[0].clone());
            }
            inherited.last_mut()?.tags.append(&mut tags);
        } else if keyword == "Background" {
            (is_in_background, examples) = (true, None);
        } else if SCENARIOS.contains(&keyword) {
            (is_in_background, examples) = (false, None);
            let title = title.trim().to_owned();
            let mut scenario = Written { title, line: number, ..inherited.last()?.clone() };
            scenario.tags.append(&mut tags);
            scenarios.push(scenario);
        } else if keyword == "Examples" || keyword == "Scenarios" {
            scenarios.last_mut()?.tags.append(&mut tags);
            examples = Some(Vec::new());
        } else if let (Some(row), Some(names)) = (line.strip_prefix('|'), &mut examples) {
            let cells: Vec<_> = row.split('|').map(str::trim).collect();
            if names.is_empty() {
                *names = cells;
            } else {
                add_example(scenarios.last_mut()?, names, &cells);
            }
        }
    }
    Some((feature?, scenarios))
}

fn add_example(outline: &mut Written, names: &[&str], values: &[&str]) {
    let mut filled = Vec::new();
    for step in &outline.steps {
        let mut text = step.clone();
        for (name, value) in names.iter().zip(values) {
            text = text.replace(&format!("<{name}>"), value);
        }
        if text != *step {
            filled.push(text);
        }
    }
    outline.steps.extend(filled);
}

/// A pattern is a regular expression or a Cucumber expression. This gives both readings, or None
/// if it looks like the first and cannot be read as one.
pub(super) fn readings(pattern: &str) -> Option<Vec<Regex>> {
    let whole = |inner: &str| Regex::new(&format!("(?i)^(?:{inner})$")).ok();
    let as_written = whole(pattern);
    if as_written.is_none() && pattern.contains("(?") {
        return None;
    }
    Some(as_written.into_iter().chain(whole(&from_cucumber(pattern))).collect())
}

/// `I have {int} apple(s) in my bag/box`
fn from_cucumber(expression: &str) -> String {
    let mut pattern = String::new();
    let mut word = String::new();
    let mut letters = expression.chars().chain([' ']);
    let mut is_optional = false;
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => word += &regex::escape(&letters.next().unwrap_or('\\').to_string()),
            '{' => {
                let kind: String = letters.by_ref().take_while(|&it| it != '}').collect();
                word += match kind.as_str() {
                    "int" | "long" | "byte" | "float" | "double" | "decimal" => r"[-+.,\dEe]+",
                    "word" => r"\S+",
                    "string" => r#"(?:".*"|'.*')"#,
                    _ => ".*",
                };
            }
            '(' | ')' => {
                is_optional = letter == '(';
                word += if is_optional { "(?:" } else { ")?" };
            }
            '/' => word.push('|'),
            ' ' if !is_optional => pattern += &format!("(?:{}) ", std::mem::take(&mut word)),
            _ => word += &regex::escape(&letter.to_string()),
        }
    }
    pattern.trim_end().to_owned()
}
