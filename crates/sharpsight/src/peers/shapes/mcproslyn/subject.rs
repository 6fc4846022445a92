//! The symbol that a call means. A position need not be on a name: in a declaration's indent,
//! modifiers or keyword it means what is declared, and in any other indent the line's first word.

use sharpsight_navigation::{Entity, find_file, select};
use sharpsight_syntax::LineColumn;
use sharpsight_workspace::Snapshot;

use crate::answer::Output;
use crate::error::ToolError;
use crate::server::Call;
use crate::tools::rename_symbol;

pub fn subject<'s>(call: &Call, snapshot: &'s Snapshot) -> Result<Entity<'s>, ToolError> {
    Ok(select(snapshot, &selector(call, snapshot)?, call.arguments.text("project"), call.control)?)
}

pub fn rename(call: &Call) -> Result<Output, ToolError> {
    let symbol = selector(call, &call.open()?.snapshot)?;
    (rename_symbol::TOOL.run)(&call.with_argument("symbol", symbol)?)
}

/// The call's selector, moved onto a name if its position is on none.
pub fn selector(call: &Call, snapshot: &Snapshot) -> Result<String, ToolError> {
    let Some(written) = call.arguments.text("symbol") else {
        let hint = "Give symbolId, or filePath with line and column.";
        return Err(ToolError::new("position_invalid", "no symbol is selected", hint));
    };
    let selects_nothing = call.their_text("symbolId").is_none()
        && select(snapshot, written, None, call.control)
            .is_err_and(|error| ToolError::from(error).code == "position_invalid");
    let moved = selects_nothing.then(|| meant_position(call, snapshot)).flatten();
    Ok(moved.unwrap_or_else(|| written.to_owned()))
}

fn meant_position(call: &Call, snapshot: &Snapshot) -> Option<String> {
    let source = find_file(snapshot, call.their_text("filePath")?).ok()?;
    let number = |name| u32::try_from(call.limit(name)).ok();
    let (line, column) = (number("line")?, number("column")?);
    let offset = source.lines().offset(LineColumn { line, column })?;
    let span = source.lines().line_span(line)?;
    let first_word = span.end - source.text[span.range()].trim_start().len() as u32;
    let offset = offset.max(first_word);

    let declared = source.ids.iter().filter_map(|&file| Entity::around(snapshot, file, offset));
    let name = declared
        .flat_map(|entity| entity.locations())
        .find(|at| at.file == source.relative_path && at.line == line && at.column > column);
    let column = name.map_or(source.lines().line_column(offset).column, |at| at.column);
    Some(format!("{}:{line}:{column}", source.relative_path))
}
