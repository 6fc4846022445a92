//! Batching: inside a target, `%(Metadata)` repeats an element once for each distinct value.

use rustc_hash::FxHashMap;

use super::expand::Scope;
use super::items::{Item, Items};
use super::text::name_length;
use super::transforms::replace_metadata;
use crate::xml::Element;

/// `%(Type.Name)` or `%(Name)`, in lower case.
#[derive(PartialEq)]
struct MetadataReference {
    item_type: Option<String>,
    name: String,
}

impl MetadataReference {
    fn parse(body: &str) -> Self {
        let clean = |text: &str| text.trim().to_ascii_lowercase();
        match body.split_once('.') {
            Some((item_type, name)) => {
                MetadataReference { item_type: Some(clean(item_type)), name: clean(name) }
            }
            None => MetadataReference { item_type: None, name: clean(body) },
        }
    }

    fn value(&self, item_type: &str, item: &Item) -> String {
        if self.item_type.as_deref().is_none_or(|own| own == item_type) {
            item.raw(&self.name)
        } else {
            String::new()
        }
    }
}

/// The items that agree in the metadata that is referred to.
pub struct Batch {
    values: Vec<String>,
    /// One list for each batched type.
    lists: Vec<Vec<Item>>,
}

/// How some texts divide the items.
pub struct Batching {
    references: Vec<MetadataReference>,
    types: Vec<String>,
    /// The lists of the batches that are done.
    finished: Vec<Vec<Item>>,
}

/// The attribute values and texts of an element and its descendants.
pub fn texts_of(element: &Element) -> Vec<&str> {
    let own =
        element.attributes.iter().map(|(_, value)| value.as_str()).chain([element.text.as_str()]);
    own.chain(element.children.iter().flat_map(texts_of)).collect()
}

/// The lower-case names that follow `opener`, such as `@(`.
pub fn names_after<'t>(text: &'t str, opener: &'t str) -> impl Iterator<Item = String> + 't {
    text.split(opener)
        .skip(1)
        .map(str::trim_start)
        .map(|rest| rest[..name_length(rest)].to_ascii_lowercase())
}

impl Batching {
    /// Metadata with no type divides every list that the texts mention, and that of `own_type`.
    pub fn new(scope: &Scope, texts: &[&str], own_type: Option<&str>) -> Self {
        let mut references = Vec::new();
        for text in texts {
            replace_metadata(scope, text, &mut |body| {
                let reference = MetadataReference::parse(body);
                if !references.contains(&reference) {
                    references.push(reference);
                }
                String::new()
            });
        }
        let mut types: Vec<_> =
            references.iter().filter_map(|reference| reference.item_type.clone()).collect();
        if types.len() < references.len() {
            types.extend(texts.iter().flat_map(|text| names_after(text, "@(")));
            types.extend(own_type.map(str::to_ascii_lowercase));
        }
        types.sort();
        types.dedup();
        Batching { references, finished: vec![Vec::new(); types.len()], types }
    }

    /// Takes the batched lists out of `items`, until [`Self::finish`]. With no items there is one
    /// empty batch.
    pub fn divide(&self, items: &mut Items) -> Vec<Batch> {
        let empty = |values| Batch { values, lists: vec![Vec::new(); self.types.len()] };
        let (mut batches, mut places) = (Vec::new(), FxHashMap::default());
        for (index, item_type) in self.types.iter().enumerate() {
            for item in items.replace(item_type, Vec::new()) {
                let values: Vec<_> =
                    self.references.iter().map(|each| each.value(item_type, &item)).collect();
                let place =
                    *places.entry(values.join("\0").to_lowercase()).or_insert(batches.len());
                if place == batches.len() {
                    batches.push(empty(values));
                }
                batches[place].lists[index].push(item);
            }
        }
        if batches.is_empty() {
            batches.push(empty(vec![String::new(); self.references.len()]));
        }
        batches
    }

    /// Makes the batch's items the only ones of their types.
    pub fn enter(&self, batch: &mut Batch, items: &mut Items) {
        for (item_type, list) in self.types.iter().zip(batch.lists.drain(..)) {
            items.replace(item_type, list);
        }
    }

    pub fn leave(&mut self, items: &mut Items) {
        for (item_type, finished) in self.types.iter().zip(&mut self.finished) {
            finished.extend(items.replace(item_type, Vec::new()));
        }
    }

    pub fn finish(self, items: &mut Items) {
        for (item_type, list) in self.types.iter().zip(self.finished) {
            items.replace(item_type, list);
        }
    }

    /// The element with the batch's values in place of the references.
    pub fn instance(&self, scope: &Scope, batch: &Batch, element: &Element) -> Element {
        let fill = |text: &str| {
            replace_metadata(scope, text, &mut |body| {
                let wanted = MetadataReference::parse(body);
                let place = self.references.iter().position(|reference| *reference == wanted);
                place.map(|place| batch.values[place].clone()).unwrap_or_default()
            })
        };
        Element {
            name: element.name.clone(),
            attributes: element
                .attributes
                .iter()
                .map(|(name, value)| (name.clone(), fill(value)))
                .collect(),
            text: fill(&element.text),
            children: element
                .children
                .iter()
                .map(|child| self.instance(scope, batch, child))
                .collect(),
        }
    }
}
