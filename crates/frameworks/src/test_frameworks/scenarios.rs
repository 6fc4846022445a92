//! Reqnroll and SpecFlow: the scenarios that run a step definition, a hook or a binding class.
//!
//! The build makes a test of each scenario, which finds its steps at run time. So the scenarios are
//! read from the `.feature` files, whether or not they have been built.

use std::path::Path;

use regex::Regex;
use sharpsight_navigation::{Entity, inputs_of, project_of};
use sharpsight_project::ProjectId;
use sharpsight_semantic::{Attribute, CompilationId, Constant, Symbol};

use super::gherkin::{self, Written};
use super::set_up::runs_unasked;
use crate::context::Context;

const NAMESPACES: [&str; 2] = ["Reqnroll", "TechTalk.SpecFlow"];
const STEPS: [&str; 4] = ["Given", "When", "Then", "StepDefinition"];
/// The names of hooks are these after `Before` or `After`.
const HOOKS: [&str; 6] = ["", "Scenario", "ScenarioBlock", "Step", "Feature", "TestRun"];
const TRANSFORMATION: &str = "StepArgumentTransformation";

#[derive(Clone)]
pub struct Scenario<'s> {
    /// `Doubling: A small number`
    pub name: String,
    pub file: String,
    pub line: u32,
    pub project: ProjectId,
    pub project_name: &'s str,
    pub framework: &'static str,
    compilation: CompilationId,
    written: Written,
}

/// All the scenarios of a solution.
#[derive(Default)]
pub struct Scenarios<'s> {
    pub all: Vec<Scenario<'s>>,
    /// Whether a feature file could not be read, as one in another language than English.
    has_unread: bool,
}

/// Whether it is a step definition or a hook.
pub fn is_binding(cx: &Context, member: Entity) -> bool {
    member.member().is_some() && bindings_of(cx, member).next().is_some()
}

fn bindings_of<'s>(cx: &Context, member: Entity<'s>) -> impl Iterator<Item = Attribute<'s>> {
    member.attributes().filter(|attribute| {
        let name = attribute.name();
        let hook = name.strip_prefix("Before").or(name.strip_prefix("After"));
        let is_ours = |namespace: &&str| {
            attribute.qualifier() == *namespace || cx.imports(attribute.file(), namespace)
        };
        (STEPS.contains(&name)
            || name == TRANSFORMATION
            || hook.is_some_and(|it| HOOKS.contains(&it)))
            && NAMESPACES.iter().any(is_ours)
    })
}

impl<'s> Scenarios<'s> {
    pub fn of(cx: &Context<'s>) -> Self {
        let snapshot = cx.snapshot;
        let mut scenarios = Self::default();
        let mut read_projects = Vec::new();
        for compilation in cx.model.compilation_ids() {
            let inputs = inputs_of(snapshot, compilation);
            let has = |name: &str| inputs.packages.iter().any(|it| it.name.starts_with(name));
            let Some(framework) = ["Reqnroll", "SpecFlow"].into_iter().find(|name| has(name))
            else {
                continue;
            };
            if !read_projects.contains(&inputs.project) {
                read_projects.push(inputs.project);
                scenarios.add_project(cx, compilation, framework);
            }
        }
        scenarios
    }

    fn add_project(
        &mut self,
        cx: &Context<'s>,
        compilation: CompilationId,
        framework: &'static str,
    ) {
        let snapshot = cx.snapshot;
        let project = project_of(snapshot, compilation);
        let folder = &project.folder;
        let mut files = Vec::new();
        let is_input = |it: &Path| !["bin", "obj", "node_modules"].iter().any(|n| it.ends_with(n));
        snapshot.disk().walk(folder, is_input, |folder, name| {
            if name.ends_with(".feature") {
                files.push(folder.join(name));
            }
        });
        for file in files {
            let text = snapshot.read_beside(&file);
            let Some((feature, written)) = text.as_deref().and_then(gherkin::read) else {
                self.has_unread = true;
                continue;
            };
            self.all.extend(written.into_iter().map(|written| Scenario {
                name: format!("{feature}: {}", written.title),
                file: snapshot.relative(&file),
                line: written.line,
                project: inputs_of(snapshot, compilation).project,
                project_name: &project.name,
                framework,
                compilation,
                written,
            }));
        }
    }

    /// The positions of the scenarios that run a member or a class's header unasked, and whether
    /// those are surely all. None if it is no part of a binding.
    pub fn running(&self, cx: &Context, entity: Entity) -> Option<(Vec<usize>, bool)> {
        let model = cx.model;
        let knows_them = |file| {
            let spells =
                |it: &str| it.split('.').all(|word| cx.snapshot.outline(file).may_mention(word));
            NAMESPACES.iter().any(|namespace| spells(namespace) || cx.imports(file, namespace))
        };
        let parts = model.parts(model.owner_of(entity.symbol)?);
        let mut members = vec![entity];
        if runs_unasked(entity) && parts.iter().any(|part| knows_them(part.file)) {
            let all = model.members(model.owner_of(entity.symbol)?);
            members = all.map(|id| entity.related(Symbol::Member(id))).collect();
        }
        members.retain(|&member| is_binding(cx, member));
        let home = members.first()?.compilation()?;
        let mut found = Vec::new();
        let mut is_sure = !self.has_unread && !self.all.is_empty();
        for member in members {
            for attribute in bindings_of(cx, member) {
                let wish = Wish::of(member, attribute);
                is_sure &= wish.is_some();
                let runs = |scenario: &Scenario| {
                    cx.reaches(scenario.compilation, home)
                        && wish.as_ref().is_none_or(|wish| wish.is_met_by(&scenario.written))
                };
                found.extend((0..self.all.len()).filter(|&position| runs(&self.all[position])));
            }
        }
        Some((found, is_sure))
    }
}

/// What a binding asks of a scenario.
enum Wish {
    /// A step that matches one of these.
    Step(Vec<Regex>),
    /// One of these tags, unless there are none.
    Tags(Vec<String>),
}

impl Wish {
    /// None for a pattern that cannot be read.
    fn of(member: Entity, attribute: Attribute) -> Option<Self> {
        let is_text = |name: &str| matches!(name, "Regex" | "Expression" | "regex" | "expression");
        let arguments = attribute.arguments().filter(|it| it.name.is_none_or(|it| is_text(&it)));
        let mut texts = Vec::new();
        for argument in arguments {
            let Constant::String(text) = argument.constant()? else { return None };
            texts.push(text.trim_start_matches('@').to_owned());
        }
        if attribute.name() == TRANSFORMATION {
            return Some(Self::Tags(Vec::new()));
        }
        if !STEPS.contains(&attribute.name()) {
            return Some(Self::Tags(texts));
        }
        match texts.first() {
            Some(pattern) => gherkin::readings(pattern).map(Self::Step),
            None => gherkin::readings(&pattern_of_name(member.name())).map(Self::Step),
        }
    }

    fn is_met_by(&self, scenario: &Written) -> bool {
        match self {
            Self::Step(readings) => {
                scenario.steps.iter().any(|step| readings.iter().any(|it| it.is_match(step)))
            }
            Self::Tags(tags) => {
                let is_wanted = |own: &String| tags.iter().any(|it| it.eq_ignore_ascii_case(own));
                tags.is_empty() || scenario.tags.iter().any(is_wanted)
            }
        }
    }
}

/// A step without a pattern goes by its name, where a word in capitals is a parameter:
/// `Given_I_have_COUNT_apples` or `GivenIHaveApples`.
fn pattern_of_name(name: &str) -> String {
    let name = STEPS.iter().find_map(|start| name.strip_prefix(start)).unwrap_or(name);
    let mut pattern = String::new();
    let letters: Vec<_> = name.chars().filter(|&letter| letter != '_').collect();
    for (position, &letter) in letters.iter().enumerate() {
        let starts_word = letters.get(position + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_lowercase() || starts_word {
            pattern += &format!(r"\W*{letter}");
        } else {
            pattern += ".*";
        }
    }
    pattern + r"\W*"
}
