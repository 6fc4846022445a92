//! Finds the files that are named after a type, and so move when it is renamed.

use std::path::Path;

use sharpsight_vfs::path;

use super::group::Group;
use super::{Move, RenameOptions};

/// The moves of a type's files, and of those that go with them: `Cart.razor`, `Cart.razor.cs` and
/// `Cart.razor.css`. A component gets its name from its file, so that file moves unasked.
pub(super) fn find(group: &Group, options: RenameOptions) -> Vec<Move> {
    let subject = group.subject();
    if !subject.is_type() {
        return Vec::new();
    }
    let mut moves = Vec::new();
    for place in subject.places() {
        let file = &group.snapshot.source(place.file).path;
        if options.file || path::has_extension(file, "razor") {
            add_with_companions(group, file, &mut moves);
        }
    }
    moves.sort();
    moves.dedup();
    moves
}

fn add_with_companions(group: &Group, file: &Path, moves: &mut Vec<Move>) {
    let file_name = file.file_name().unwrap_or_default().to_string_lossy();
    if !file_name.starts_with(&format!("{}.", group.old)) {
        return;
    }
    let siblings = file.parent().and_then(|folder| group.snapshot.disk().list(folder));
    let companion_start = format!("{file_name}.");
    for sibling in siblings.unwrap_or_default().iter() {
        let name = sibling.name.as_str();
        if name == file_name || name.starts_with(&companion_start) {
            let new_name = format!("{}{}", group.new, &name[group.old.len()..]);
            moves.push(Move { from: file.with_file_name(name), to: file.with_file_name(new_name) });
        }
    }
}
