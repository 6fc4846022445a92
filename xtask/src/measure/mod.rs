//! Measures the tools on real solutions, through the binary. Each task gives whether its limit was
//! met.

mod compiler;
mod dead_code;
mod hook;
mod refactorings;
mod references;
mod renames;
mod risks;
mod test_runs;
mod tokens;

use std::ffi::OsString;

use anyhow::{Context, Result, bail};

use self::test_runs::Restored;
use crate::scratch::Scratch;

pub fn run(arguments: &[OsString]) -> Result<bool> {
    let arguments: Option<Vec<_>> = arguments.iter().map(|argument| argument.to_str()).collect();
    let arguments = arguments.context("an argument is not UTF-8")?;
    let [task, solution, rest @ ..] = &arguments[..] else {
        bail!("`measure` takes a task and a solution")
    };
    let number =
        |at: usize, default| rest.get(at).map_or(Ok(default), |text| text.parse::<usize>());
    match *task {
        "compiler" => return compiler::compare(solution.as_ref(), rest),
        "test-counts" => {
            return test_runs::counts::compare(&Restored::at(solution.as_ref())?, rest);
        }
        "test-commands" => {
            let (restored, projects) =
                (Restored::at(solution.as_ref())?, rest.get(2..).unwrap_or_default());
            return test_runs::commands::check(
                &restored,
                number(0, 200)?,
                number(1, 0)? as u64,
                projects,
            );
        }
        "refactorings" => {
            let (restored, tools) =
                (Restored::at(solution.as_ref())?, rest.get(2..).unwrap_or_default());
            return refactorings::check(&restored, number(0, 100)?, number(1, 0)? as u64, tools);
        }
        "hook" => {
            let [project, file] = *rest else {
                bail!("`hook` takes a project and one of its files")
            };
            return hook::compare(&Restored::at(solution.as_ref())?, project, file);
        }
        "test-selection" => {
            let [subject, tests, ..] = *rest else { bail!("`test-selection` takes two projects") };
            let (restored, seed) = (Restored::at(solution.as_ref())?, number(3, 0)? as u64);
            return test_runs::selection::check(&restored, [subject, tests], number(2, 100)?, seed);
        }
        _ => {}
    }
    let scratch = Scratch::of(solution.as_ref())?;
    match *task {
        "references" => references::compare(&scratch, number(0, 200)?),
        "renames" => renames::check(&scratch, number(0, 100)?, number(1, 0)? as u64),
        "risks" => risks::check(&scratch, number(0, 200)?, number(1, 0)? as u64),
        "tokens" => tokens::compare(&scratch, rest),
        "seeded-dead-code" => dead_code::seeded(&scratch, number(0, 200)?, number(1, 0)? as u64),
        "deleted-dead-code" => dead_code::deleted(&scratch),
        _ => bail!("`measure` has no task `{task}`; see `cargo xtask --help`"),
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    part as f64 * 100.0 / whole.max(1) as f64
}
