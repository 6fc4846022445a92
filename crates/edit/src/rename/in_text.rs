//! Finds the old name in comments and strings, where binding cannot tell what it means.

use rayon::prelude::*;
use sharpsight_navigation::{AnalysisError, Entity, Extent, Location, Scope};
use sharpsight_semantic::FileId;
use sharpsight_syntax::{DocTarget, Span, Tree, is_name_char, occurrences};
use sharpsight_workspace::Control;

use super::group::Group;
use super::leftovers::{Leftover, LeftoverCause};
use super::{Edits, RenameOptions};

/// The old name, as a whole word outside code.
struct Mention {
    file: FileId,
    offset: u32,
    setting: Setting,
}

#[derive(Clone, Copy)]
enum Setting {
    Comment,
    String,
}

/// Replaces the old name in comments and strings as asked, and gives the strings that name it and
/// stay.
pub(super) fn replace_or_list<'s>(
    group: &Group<'s>,
    options: RenameOptions,
    edits: &mut Edits<'s>,
    control: &Control,
) -> Result<Vec<Leftover>, AnalysisError> {
    let snapshot = group.snapshot;
    let old = group.old.as_str();
    let scope = Scope::seeing(snapshot, [group.subject()]);
    let reach = reach_of(group.subject());
    let mentions: Vec<_> = (snapshot.files().par_iter())
        .filter(|file| !file.is_synthetic && !file.is_generated && file.text.contains(old))
        .filter_map(|file| file.ids.iter().copied().find(|id| scope.contains(id.compilation)))
        .flat_map_iter(|file| mentions_in(group, file, options, reach.as_deref()))
        .collect();
    control.check()?;

    let mut leftovers = Vec::new();
    for Mention { file, offset, setting } in mentions {
        let tree = snapshot.outline(file);
        let is_replaced = match setting {
            Setting::String => options.strings,
            Setting::Comment => options.comments && !is_doc_reference(tree, offset),
        };
        if is_replaced {
            edits.put(snapshot, (file, offset), old.len() as u32, group.new.clone());
        } else if matches!(setting, Setting::String) && stands_as_name(tree.text(), offset as usize)
        {
            let at = Location::new(snapshot, file, offset);
            leftovers.push(Leftover::at(LeftoverCause::STRING, at));
        }
    }
    Ok(leftovers)
}

/// The lines in which a variable or a private member can be meant. Anything else can be meant
/// anywhere.
fn reach_of(subject: Entity<'_>) -> Option<Vec<Extent<'_>>> {
    if let Some((file, offset)) = subject.declared_at
        && let Some(holder) = Entity::around(subject.snapshot, file, offset)
    {
        return Some(holder.extents());
    }
    if subject.is_private() {
        return Some(subject.containing_type()?.extents());
    }
    None
}

fn mentions_in(
    group: &Group,
    file: FileId,
    options: RenameOptions,
    reach: Option<&[Extent]>,
) -> Vec<Mention> {
    let snapshot = group.snapshot;
    let tree = snapshot.outline(file);
    let text = &**tree.text();
    let wants_prose = options.comments || options.strings;
    let words: Vec<_> = occurrences(text, &group.old)
        .filter(|&at| wants_prose || stands_as_name(text, at))
        .collect();
    if words.is_empty() {
        return Vec::new();
    }
    let tokens = tree.token_spans();
    let mut mentions = Vec::new();
    for start in words {
        let word = Span::new(start as u32, (start + group.old.len()) as u32);
        let Some(setting) = setting_of(tree, &tokens, word) else { continue };
        let at = Location::new(snapshot, file, word.start);
        let holds_it = |extent: &Extent| {
            extent.file == at.file && (extent.start_line..=extent.end_line).contains(&at.line)
        };
        if reach.is_none_or(|reach| reach.iter().any(holds_it))
            && snapshot.is_authored(file, word.start)
        {
            mentions.push(Mention { file, offset: word.start, setting });
        }
    }
    mentions
}

/// Gives `None` for a word in code, in a directive, or in text that `#if` excludes.
fn setting_of(tree: &Tree, tokens: &[Span], word: Span) -> Option<Setting> {
    let text = tree.text();
    let next_token = tokens.get(tokens.partition_point(|token| token.end <= word.start));
    if let Some(token) = next_token
        && token.covers(word)
    {
        // A longer token around a whole word is a string, or the identifier `@word`.
        let is_identifier =
            token.len() == word.len() || text[token.range()][1..] == text[word.range()];
        return if is_identifier { None } else { Some(Setting::String) };
    }
    let line = text[..word.start as usize].rsplit('\n').next().unwrap_or_default();
    let is_inactive = tree.inactive_spans().iter().any(|inactive| inactive.covers(word));
    if line.trim_start().starts_with('#') || is_inactive { None } else { Some(Setting::Comment) }
}

/// Whether a word stands as a name would for reflection or a binding: `"Total"`, `"Cart.Total"` or
/// `"{Total:C}"`, but not `"Total is due"`.
fn stands_as_name(text: &str, offset: usize) -> bool {
    let is_of_dotted_name = |c| is_name_char(c) || c == '.';
    let before = text[..offset].trim_end_matches(is_of_dotted_name);
    let after = text[offset..].trim_start_matches(is_of_dotted_name);
    before.ends_with(['"', '{', ':']) && after.starts_with(['"', ',', '}', ':'])
}

/// Whether it is in a `cref` or a parameter's name. Those are bound, and renamed only if they mean
/// the symbol.
fn is_doc_reference(tree: &Tree, offset: u32) -> bool {
    tree.doc_references().any(|reference| match reference.target {
        DocTarget::Cref(node) => node.span().contains(offset),
        DocTarget::Parameter(name)
        | DocTarget::TypeParameter(name)
        | DocTarget::TypeParameterRef(name) => name.span().contains(offset),
    })
}
