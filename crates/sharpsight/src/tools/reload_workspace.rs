//! `reload_workspace`: changes the default solution, configuration or framework.

use std::collections::BTreeSet;

use sharpsight_analysis::overview;
use sharpsight_navigation::Scope;
use sharpsight_project::is_framework_name;

use super::project_overview::{problem_list, report_on_solution};
use crate::answer::{Output, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "reload_workspace",
    title: "Switch solution, configuration or framework",
    description: "Makes another solution, build configuration or target framework the default for \
                  later calls. Never needed after an edit: every call reads the files as they are.",
    core: false,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument::new("configuration", Kind::Text, "Such as Release; Debug if left out"),
            Argument::new(
                "targetFramework",
                Kind::Text,
                "Load only this one, or the nearest; all if left out",
            ),
        ],
        shared::ANSWER,
    ],
    fields: &[
        ("solution", "string"),
        ("configuration", "string"),
        ("frameworks", "array"),
        ("projectCount", "integer"),
        ("diagnostics", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let text = |name| call.arguments.text(name);
    if let Some(name) = text("targetFramework").filter(|name| !is_framework_name(name)) {
        return Err(ToolError::invalid_argument(
            format!("`{name}` is no target framework"),
            "Give one name such as net8.0, netstandard2.0 or net472, or leave `targetFramework` \
             out to load all.",
        ));
    }
    let opened = call.workspaces().switch(
        text("solution"),
        text("configuration"),
        text("targetFramework"),
        call.control,
    )?;
    let scope = Scope::everything(&opened.snapshot);
    let (projects, problems) = (overview::projects(&scope), overview::problems(&scope));
    let mut report = report_on_solution(&opened.snapshot, &projects);
    report.head[0] += &format!(" in {}", counted(projects.len(), ("project", "projects")));
    report.set("projectCount", projects.len());
    let compilations = opened.snapshot.solution().compilations.iter();
    let frameworks: BTreeSet<_> = compilations.map(|inputs| inputs.framework.as_str()).collect();
    let frameworks = Vec::from_iter(frameworks);
    if !frameworks.is_empty() {
        report.notes.push(format!("frameworks: {}", frameworks.join(", ")));
    }
    report.set("frameworks", frameworks);
    report.lists.push(problem_list(&problems));
    call.answer(&opened, report)
}
