//! Projects made in memory for code that has no project file, so that one evaluator serves all.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sharpsight_vfs::path;

use super::{Plan, Synthetic};
use crate::msbuild::{Document, escape};
use crate::xml::Element;

#[derive(Default)]
pub struct Builder {
    pub sdks: Vec<String>,
    properties: Vec<Element>,
    items: Vec<Element>,
}

fn element(name: &str, attributes: &[(&str, &str)], children: Vec<Element>) -> Element {
    let attributes =
        attributes.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect();
    Element { name: name.to_owned(), attributes, text: String::new(), children }
}

impl Builder {
    /// `value` is MSBuild text, and may use properties.
    pub fn property(&mut self, name: &str, value: &str) {
        self.properties.push(Element { text: value.to_owned(), ..element(name, &[], Vec::new()) });
    }

    pub fn item(&mut self, item_type: &str, attributes: &[(&str, &str)]) {
        self.items.push(element(item_type, attributes, Vec::new()));
    }

    pub fn file(&mut self, item_type: &str, file: &Path) {
        self.item(item_type, &[("Include", &escape(&path::to_slashes(file)))]);
    }

    /// Adds the project to the plan as if it were the file `path`.
    pub fn add_to(self, plan: &mut Plan, path: PathBuf, origin: PathBuf) {
        let groups = vec![
            element("PropertyGroup", &[], self.properties),
            element("ItemGroup", &[], self.items),
        ];
        let root = element("Project", &[("Sdk", &self.sdks.join(";"))], groups);
        plan.projects.push(path.clone());
        plan.synthetic.insert(
            path.clone(),
            Synthetic { document: Arc::new(Document { path, root }), origin },
        );
    }
}
