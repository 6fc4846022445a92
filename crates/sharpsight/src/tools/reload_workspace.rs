//! `reload_workspace`: changes the default solution, configuration or framework.

use sharpsight_analysis::{Scope, overview};

use super::project_overview::{problem_list, report_on_solution};
use crate::answer::{Output, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "reload_workspace",
    title: "Switch solution, configuration or framework",
    description: "Makes another solution, build configuration or target framework the default for later calls. Never needed \
        after an edit: every call reads the files as they are.",
    core: false,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument::new("configuration", Kind::Text, "Such as Release; Debug if left out"),
            Argument::new("targetFramework", Kind::Text, "Load only this one, or the nearest; all if left out"),
        ],
        shared::ANSWER,
    ],
    fields: &[
        ("solution", "string"),
        ("configuration", "string"),
        ("projectCount", "integer"),
        ("diagnostics", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let text = |name| call.arguments.text(name);
    let opened =
        call.workspaces().switch(text("solution"), text("configuration"), text("targetFramework"), call.control)?;
    let scope = Scope::everything(&opened.snapshot);
    let (projects, problems) = (overview::projects(&scope), overview::problems(&scope));
    let mut report = report_on_solution(&opened.snapshot, &projects);
    report.head[0] += &format!(" in {}", counted(projects.len(), ("project", "projects")));
    report.set("projectCount", projects.len());
    report.lists.push(problem_list(&problems));
    call.answer(&opened, report)
}
