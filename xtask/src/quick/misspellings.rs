//! How many seeded misspellings the quick check calls errors, with a solution's own packages.
//!
//! Each name is bound before its edit, and its new spelling is nowhere in the solution. So the
//! compiler would reject it, and need not be asked.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use sharpsight_check::quick_check;
use sharpsight_navigation::Scope;
use sharpsight_project::LoadOptions;
use sharpsight_semantic::{Role, Symbol, Usage, Use};
use sharpsight_syntax::{Node, Shape, Span, Tree, identifier_at, is_keyword};
use sharpsight_vfs::Vfs;
use sharpsight_workspace::{Control, Options, Snapshot, SourceFile, Workspaces};

use crate::files;

const LEAST_PERCENT: usize = 99;

/// Edits the solution in place, as an agent would, and restores each file afterwards.
pub fn score(solution: &Path, count: usize, seed: u64) -> Result<bool> {
    let solution = std::path::absolute(solution)?;
    let options = Options {
        working_directory: solution.parent().context("the solution has no folder")?.to_owned(),
        solution: Some(solution),
        load: LoadOptions::from_environment(),
        ..Options::default()
    };
    let (workspaces, control) = (Workspaces::new(Vfs::disk(), options), Control::default());
    let open = || workspaces.open(None, &[], &control).map_err(|error| anyhow!("{error}"));
    let original = open()?.snapshot;
    let names = bound_names(&original, &control)?;
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut tried, mut errors, mut possible) = (0, 0, 0);
    while tried < count {
        let &(file, span) = random.choice(&names).context("no name is bound")?;
        let written = misspelled(&file.text[span.range()], &mut random);
        let exists = original.files().iter().any(|other| has_word(&other.text, &written));
        if exists || is_keyword(&written) || written.starts_with(char::is_numeric) {
            continue;
        }
        tried += 1;
        let saved = std::fs::read(&file.path)?;
        let mut text = file.text.to_string();
        text.replace_range(span.range(), &written);
        files::write(&file.path, text)?;
        let opened = open();
        std::fs::write(&file.path, saved)?;

        let snapshot = opened?.snapshot;
        let edited = snapshot.files().iter().find(|other| other.path == file.path);
        let found = quick_check(&Scope::everything(&snapshot), Some(edited.as_slice()), &control);
        let found = found.map_err(|error| anyhow!(error.message))?;
        let line = file.lines().line(span.start);
        let is_about_it = |error: &sharpsight_check::Diagnostic| {
            error.line == line && error.message.contains(&written)
        };
        if found.found.iter().any(is_about_it) {
            errors += 1;
            continue;
        }
        let doubt = found.doubtful.iter().find(|(_, error)| is_about_it(error));
        possible += usize::from(doubt.is_some());
        let why = doubt.map_or(found.unchecked.join("; "), |(doubt, _)| doubt.reason());
        println!("missed {written} at {}:{line}: {why}", file.relative_path);
    }
    println!("{count} misspellings: {errors} errors, {possible} more listed as possible");
    Ok(errors * 100 >= count * LEAST_PERCENT)
}

/// Every name in written code that is bound, and has at least three letters.
fn bound_names<'s>(
    snapshot: &'s Snapshot,
    control: &Control,
) -> Result<Vec<(&'s SourceFile, Span)>> {
    let mut names = Vec::new();
    for source in snapshot.files().iter().filter(|file| file.is_written_csharp()) {
        if source.relative_path.starts_with("..") {
            continue;
        }
        let file = source.ids[0];
        for body in 0..snapshot.bodies(file).len() {
            let facts = snapshot.facts(file, body, control).map_err(|error| anyhow!("{error}"))?;
            for used in &facts.uses {
                if used.role == Role::Name
                    && used.usage != Usage::Doc
                    && used.target.is_ok()
                    && let Some((span, name)) = identifier_at(&source.text, used.site.start)
                    && name.len() >= 3
                    && name.is_ascii()
                    && !is_keyword(&name)
                    && !is_declaration(snapshot.outline(file), used, span)
                    && name.len() == span.len() as usize
                {
                    names.push((source, span));
                }
            }
        }
    }
    Ok(names)
}

/// The names in `namespace Shop.Carts;` and `new { Total = 1 }` are bound too, but they declare
/// something, and may be spelled in any way.
fn is_declaration(outline: &Tree, used: &Use, span: Span) -> bool {
    let is_in_namespace_name = |node: Node| match node.shape() {
        Shape::Namespace { name, .. } => name.span().covers(span),
        _ => false,
    };
    let after = outline.text()[span.end as usize..].trim_start();
    let is_assigned = after.starts_with('=') && !after.starts_with("==") || after.starts_with(':');
    outline.node_at(span.start).ancestors().any(is_in_namespace_name)
        || matches!(used.target, Ok(Symbol::Element(_))) && is_assigned
}

/// The name with one letter dropped, doubled, swapped, replaced or added, at any position.
fn misspelled(name: &str, random: &mut fastrand::Rng) -> String {
    let mut letters: Vec<char> = name.chars().collect();
    let at = random.usize(..letters.len() - 1);
    match random.u8(..5) {
        0 => {
            letters.remove(at);
        }
        1 => letters.insert(at, letters[at]),
        2 => letters.swap(at, at + 1),
        3 => letters[at] = random.lowercase(),
        _ => letters.insert(at + 2, random.lowercase()),
    }
    letters.into_iter().collect()
}

fn has_word(text: &str, word: &str) -> bool {
    sharpsight_syntax::occurrences(text, word).next().is_some()
}
