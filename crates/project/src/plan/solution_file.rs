//! `.sln`, `.slnx` and `.slnf` files: their projects, and how configurations map to them.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde_json::Value;
use sharpsight_vfs::{Vfs, path};

use crate::model::LoadError;
use crate::xml::Element;

const FOLDER_TYPE: &str = "{2150E333-8FDC-42A3-9474-1A3956D46DE8}";

/// A configuration and a platform.
type Pair = (String, String);

#[derive(Debug, Default)]
pub struct SolutionFile {
    /// For a filter, its solution.
    pub path: PathBuf,
    pub projects: Vec<ListedProject>,
    configurations: Vec<Pair>,
}

#[derive(Debug)]
pub struct ListedProject {
    pub path: PathBuf,
    /// False if a filter leaves it out.
    pub is_selected: bool,
    rules: Vec<Rule>,
}

/// Under the solution's configurations that match `when`, the project uses `then`. `*` matches any,
/// and changes nothing.
#[derive(Debug)]
struct Rule {
    when: Pair,
    then: Pair,
}

fn pair(text: &str) -> Pair {
    let (configuration, platform) = text.split_once('|').unwrap_or((text, "*"));
    let or_any =
        |part: &str| Some(part.trim()).filter(|part| !part.is_empty()).unwrap_or("*").to_owned();
    (or_any(configuration), or_any(platform))
}

fn same(a: &str, b: &str) -> bool {
    a.replace(' ', "").eq_ignore_ascii_case(&b.replace(' ', ""))
}

impl ListedProject {
    fn new(directory: &Path, written: &str) -> ListedProject {
        ListedProject { path: path::join(directory, written), is_selected: true, rules: Vec::new() }
    }

    /// The project's own configuration and platform under the solution's.
    pub fn mapped(&self, solution: &Pair) -> Pair {
        let fits = |pattern: &str, value: &str| pattern == "*" || same(pattern, value);
        let rules = self
            .rules
            .iter()
            .filter(|rule| fits(&rule.when.0, &solution.0) && fits(&rule.when.1, &solution.1));
        let configuration = rules
            .clone()
            .map(|rule| &*rule.then.0)
            .rfind(|name| *name != "*")
            .unwrap_or(&solution.0);
        let platform = rules
            .map(|rule| &*rule.then.1)
            .rfind(|name| *name != "*")
            .filter(|name| !same(name, "AnyCPU"));
        (configuration.to_owned(), platform.unwrap_or("AnyCPU").to_owned())
    }
}

impl SolutionFile {
    pub fn read(vfs: &Vfs, file: &Path) -> Result<SolutionFile, LoadError> {
        let text = vfs.read_source(file)?.text;
        let directory = file.parent().unwrap_or(file);
        let invalid = |cause: String| {
            let cause = crate::context::cause_of_invalid(&text, cause);
            LoadError::new("invalid_solution", format!("{} is not valid: {cause}", file.display()))
        };
        if !path::has_extension(file, "slnf") {
            let parsed = if path::has_extension(file, "slnx") {
                parse_xml(&text, directory)
            } else {
                parse_text(&text, directory)
            };
            return Ok(SolutionFile { path: file.to_owned(), ..parsed.map_err(invalid)? });
        }
        let filter: Value = crate::json::parse(&text).map_err(invalid)?;
        let named =
            filter["solution"]["path"].as_str().map(|written| path::join(directory, written));
        let named = named
            .filter(|named| !path::has_extension(named, "slnf"))
            .ok_or_else(|| invalid("it names no solution".into()))?;
        let mut solution = SolutionFile::read(vfs, &vfs.find(&named).unwrap_or(named))?;
        let base = solution.path.parent().unwrap_or(directory);
        let key = |project: &Path| path::to_slashes(project).to_lowercase();
        let selected = filter["solution"]["projects"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        let selected: rustc_hash::FxHashSet<_> =
            selected.map(|written| key(&path::join(base, written))).collect();
        for project in &mut solution.projects {
            project.is_selected = selected.contains(&key(&project.path));
        }
        Ok(solution)
    }

    pub fn has_configuration(&self, wanted: &str) -> bool {
        self.configurations.iter().any(|(name, _)| same(name, wanted))
    }

    /// The configuration and platform that a build would use, given those that the user asked for.
    pub fn choose(&self, configuration: Option<&str>, platform: Option<&str>) -> Pair {
        let pick = |offered: Vec<&String>, preferred: &[&str]| {
            let found =
                preferred.iter().find_map(|wanted| offered.iter().find(|name| same(name, wanted)));
            found.or(offered.first()).map(|name| (*name).clone())
        };
        let names = self.configurations.iter().map(|(name, _)| name).filter(|name| *name != "*");
        let configuration =
            configuration.map(str::to_owned).or_else(|| pick(names.collect(), &["Debug"]));
        let platforms =
            self.configurations.iter().map(|(_, name)| name).filter(|name| *name != "*");
        let platform = platform
            .map(str::to_owned)
            .or_else(|| pick(platforms.collect(), &["Mixed Platforms", "Any CPU"]));
        (
            configuration.unwrap_or_else(|| "Debug".into()),
            platform.unwrap_or_else(|| "Any CPU".into()),
        )
    }
}

fn parse_text(text: &str, directory: &Path) -> Result<SolutionFile, String> {
    if !text.contains("Microsoft Visual Studio Solution File") {
        return Err("it lacks the header \"Microsoft Visual Studio Solution File\"".into());
    }
    let mut solution = SolutionFile::default();
    let mut by_id = FxHashMap::default();
    let mut section = "";
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).map(str::trim).enumerate() {
        let (key, value) =
            line.split_once('=').map_or((line, ""), |(key, value)| (key.trim(), value.trim()));
        if line.starts_with("Project(") {
            let [kind, _name, written, id] =
                line.split('"').skip(1).step_by(2).collect::<Vec<_>>()[..]
            else {
                return Err(format!("line {} is not a whole project entry", index + 1));
            };
            if !kind.eq_ignore_ascii_case(FOLDER_TYPE) {
                by_id.insert(id.to_ascii_uppercase(), solution.projects.len());
                solution.projects.push(ListedProject::new(directory, written));
            }
        } else if key == "SlnRelativePath"
            && let Some(web_site) = solution.projects.last_mut()
        {
            // A Web Site that IIS serves is listed by its address, and this is its folder.
            web_site.path = path::join(directory, value.trim_matches('"'));
        } else if key.contains("GlobalSection") {
            section = ["SolutionConfigurationPlatforms", "ProjectConfigurationPlatforms"]
                .into_iter()
                .find(|name| key.contains(name))
                .unwrap_or("");
        } else if section == "SolutionConfigurationPlatforms" && key.contains('|') {
            solution.configurations.push(pair(key));
        } else if let Some((id, when)) =
            key.strip_suffix(".ActiveCfg").and_then(|rest| rest.split_once('.'))
            && let Some(&project) = by_id.get(&id.to_ascii_uppercase())
        {
            solution.projects[project].rules.push(Rule { when: pair(when), then: pair(value) });
        }
    }
    Ok(solution)
}

fn parse_xml(text: &str, directory: &Path) -> Result<SolutionFile, String> {
    let root = Element::parse(text)?;
    if root.name != "Solution" {
        return Err(format!("its root element is <{}>, not <Solution>", root.name));
    }
    let mut solution = SolutionFile::default();
    let oriented = |element: &Element, name: &str| {
        if element.name == "Platform" { pair(&format!("*|{name}")) } else { pair(name) }
    };
    let dimensions = [
        root.select(&["Configurations", "BuildType"]),
        root.select(&["Configurations", "Platform"]),
    ];
    solution.configurations = dimensions
        .concat()
        .into_iter()
        .map(|each| oriented(each, each.attribute("Name")))
        .collect();
    let mut pending: Vec<_> = root.children.iter().rev().collect();
    while let Some(element) = pending.pop() {
        if element.name == "Folder" {
            pending.extend(element.children.iter().rev());
        } else if element.name == "Project" {
            let rules =
                element.children_named("BuildType").chain(element.children_named("Platform"));
            let rules = rules.map(|rule| Rule {
                when: pair(rule.attribute("Solution")),
                then: oriented(rule, rule.attribute("Project")),
            });
            solution.projects.push(ListedProject {
                rules: rules.collect(),
                ..ListedProject::new(directory, element.attribute("Path"))
            });
        }
    }
    Ok(solution)
}
