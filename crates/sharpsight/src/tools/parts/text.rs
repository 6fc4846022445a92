//! Builds the lines of answers.

use sharpsight_navigation::Reference;

/// What stands between the columns of a line.
pub const GAP: &str = "  ";

/// A line of those columns that are present.
pub fn columns(columns: impl IntoIterator<Item = Option<String>>) -> String {
    columns.into_iter().flatten().collect::<Vec<_>>().join(GAP)
}

/// The first `most` items, or all if there are fewer.
pub fn first<T>(items: &[T], most: usize) -> &[T] {
    &items[..items.len().min(most)]
}

/// The first few names and how many more there are, as in `Cart, Order and 3 more`.
pub fn some_of(names: &[impl AsRef<str>], most: usize) -> String {
    let shown: Vec<_> = first(names, most).iter().map(AsRef::as_ref).collect();
    let mut text = shown.join(", ");
    if names.len() > most {
        text += &format!(" and {} more", names.len() - most);
    }
    text
}

/// Where a reference is and of what sort, as in `31:14 call implicit via IBasket.Add`.
pub fn reference_marks(reference: &Reference) -> String {
    let at = reference.location;
    let mut marks = format!("{}:{} {}", at.line, at.column, reference.kind.name());
    if reference.is_implicit {
        marks += " implicit";
    }
    if let Some(via) = reference.via {
        marks += &format!(" via {}", via.short_name());
    }
    marks
}
