//! A file to go to for a symbol of a package or the framework: the declarations of its type, in the
//! user's cache folder.

use std::io::Write;
use std::path::Path;

use gen_lsp_types::{Location, Position, Range};
use sharpsight_navigation::Entity;
use sharpsight_syntax::occurrences;
use sharpsight_vfs::{content_hash, path};

use crate::server::Context;

pub(crate) fn declaration(context: &Context, entity: Entity) -> Option<Location> {
    let assembly = entity.assembly()?;
    let ty = if entity.is_type() { entity } else { entity.containing_type()? };
    let mut lines = vec![format!(
        "// {}, from {assembly}. `sharpsight decompile` shows its code.",
        ty.full_name()
    )];
    let (wanted, mut range) = (entity.id(), Range::default());
    let mut add = |lines: &mut Vec<String>, declared: Entity, margin: &str, ending: &str| {
        let summary = declared.summary().unwrap_or_default();
        lines.push(String::new());
        lines.extend(summary.lines().map(|line| format!("{margin}// {line}")));
        let header = format!("{margin}{}{ending}", declared.signature());
        // A member that is not listed, such as a default constructor, is shown by its type.
        if declared.id() == wanted || margin.is_empty() {
            range = name_in(&header, declared, lines.len() as u32);
        }
        lines.push(header);
    };
    add(&mut lines, ty, "", " {");
    for member in ty.detail().members {
        add(&mut lines, member, "    ", ";");
    }
    let text = lines.join("\n") + "\n}\n";
    // The names of an assembly and its types are anybody's text, and so make no path as they are.
    let name: String = ty.name().chars().filter(|it| it.is_alphanumeric()).collect();
    let folder = context
        .cache
        .as_ref()?
        .join("declarations")
        .join(format!("{:016x}", content_hash(text.as_bytes())));
    let file = folder.join(format!("{name}.cs"));
    if !file.exists() {
        write(&folder, &file, &text)
            .inspect_err(|error| tracing::warn!("{}: {error}", file.display()))
            .ok()?;
    }
    Some(Location::new(path::to_file_uri(&file).into(), range))
}

/// Where a header has its name, or else the line's start. A member may be named after its type.
fn name_in(header: &str, declared: Entity, line: u32) -> Range {
    let name = declared.name();
    let is_declaration = |&at: &usize| header[at + name.len()..].starts_with(['(', '<', ' ', ';']);
    let mut places = occurrences(header, name).filter(is_declaration);
    let start = if declared.is_type() { places.next() } else { places.last() };
    let column = |at: usize| Position::new(line, header[..at].encode_utf16().count() as u32);
    start.map_or(Range::new(column(0), column(0)), |at| {
        Range::new(column(at), column(at + name.len()))
    })
}

fn write(folder: &Path, file: &Path, text: &str) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    draft.persist(file)?;
    Ok(())
}
