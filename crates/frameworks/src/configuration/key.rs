//! [`Key`]: a key as code puts it together.

use super::Spelling;

/// A key, with what spells each of its segments.
#[derive(Clone, Default)]
pub(super) struct Key(pub Vec<(String, Spelling)>);

impl Key {
    pub fn unknown() -> Self {
        Self::of("*", Spelling::Unknown)
    }

    pub fn of(segment: &str, spelling: Spelling) -> Self {
        Self(vec![(segment.to_owned(), spelling)])
    }

    /// The key as the value of a constant or a variable. That may be used under other sections too,
    /// or be no key there, so its first segment is not this key's to change.
    pub fn shared(mut self) -> Self {
        if let Some((_, first @ Spelling::Text(_))) = self.0.first_mut() {
            *first = Spelling::Unknown;
        }
        self
    }

    pub fn then(mut self, below: Self) -> Self {
        self.0.extend(below.0);
        self
    }

    /// Joins two texts, so that the last segment of one and the first of the other become one.
    pub fn append(mut self, mut rest: Self) -> Self {
        let (Some(last), false) = (self.0.last_mut(), rest.0.is_empty()) else {
            return self.then(rest);
        };
        let first = rest.0.remove(0);
        if last.0.is_empty() {
            *last = first;
        } else if !first.0.is_empty() {
            let is_known = last.0 != "*" && first.0 != "*";
            *last = (
                if is_known { format!("{}{}", last.0, first.0) } else { "*".to_owned() },
                Spelling::Unknown,
            );
        }
        self.then(rest)
    }
}
