//! Each runner's way of selecting tests.

use std::collections::BTreeSet;

use sharpsight_project::TestRunner;

use super::frameworks::Framework;

/// Some tests of one class.
pub(super) struct Selection {
    pub framework: Framework,
    /// Empty for the global namespace.
    pub namespace: String,
    /// The class's name and those of the classes around it, outermost first, each with whether it is generic.
    pub nesting: Vec<(String, bool)>,
    /// Whether its tests' names hold arguments that only the runner knows.
    pub is_parameterized: bool,
    pub methods: BTreeSet<String>,
    /// Whether `methods` are all its tests, and the class's name is part of no other's.
    pub is_whole: bool,
}

pub(super) struct Filter {
    pub arguments: Vec<String>,
    /// Whether it may match other tests too.
    pub is_wider: bool,
}

impl Selection {
    /// `Shop.Outer+Inner`, cut where type arguments would follow.
    pub fn class_name(&self) -> String {
        let end = self.nesting.iter().position(|&(_, is_generic)| is_generic).map_or(self.nesting.len(), |at| at + 1);
        let names: Vec<_> = self.nesting[..end].iter().map(|(name, _)| name.as_str()).collect();
        format!("{}{}{}", self.namespace, if self.namespace.is_empty() { "" } else { "." }, names.join("+"))
    }
}

/// With `by_class`, every test of each class is selected. C# names hold no character that a runner treats specially.
pub(super) fn filter(runner: TestRunner, selections: &[Selection], by_class: bool) -> Filter {
    let is_for = |framework| selections.iter().all(|selection| selection.framework == framework);
    match runner {
        TestRunner::XunitProgram => xunit("-method", selections, by_class),
        TestRunner::VsTest => expression(selections, by_class),
        _ if is_for(Framework::XUnit) => xunit("--filter-method", selections, by_class),
        _ if is_for(Framework::TUnit) => tree(selections, by_class),
        _ => expression(selections, by_class),
    }
}

/// VSTest's syntax, which MSTest and NUnit keep on the platform. `=` on a method selects all its cases. No term has
/// a parenthesis: NUnit's adapter reads on to the matching one, escaped or not.
fn expression(selections: &[Selection], by_class: bool) -> Filter {
    let terms_of = |selection: &Selection| {
        let class = selection.class_name();
        let methods = selection.methods.iter();
        match (by_class || selection.is_whole && methods.len() > 1, selection.is_parameterized) {
            (true, true) => vec![format!("FullyQualifiedName~{class}")],
            (true, false) => vec![format!("FullyQualifiedName~{class}.")],
            (false, true) => {
                methods.map(|name| format!("FullyQualifiedName~{class}&FullyQualifiedName~.{name}")).collect()
            }
            (false, false) => methods.map(|name| format!("FullyQualifiedName={class}.{name}")).collect(),
        }
    };
    let terms: Vec<_> = selections.iter().flat_map(terms_of).collect();
    let is_wider = selections.iter().any(|selection| selection.is_parameterized);
    Filter { arguments: vec!["--filter".to_owned(), terms.join("|")], is_wider }
}

/// Filters of one kind are alternatives, and those of two kinds must both match; so a class is a wildcard method.
fn xunit(option: &str, selections: &[Selection], by_class: bool) -> Filter {
    let patterns_of = |selection: &Selection| match selection.class_name() {
        class if by_class || selection.is_whole && selection.methods.len() > 1 => vec![format!("{class}.*")],
        class => selection.methods.iter().map(|name| format!("{class}.{name}")).collect(),
    };
    let arguments = selections.iter().flat_map(patterns_of).flat_map(|pattern| [option.to_owned(), pattern]);
    Filter { arguments: arguments.collect(), is_wider: false }
}

/// TUnit's `/assembly/namespace/class/method`, which has alternatives only within a segment. Some releases take a
/// segment without a wildcard literally, parentheses and all, and name a nested class without those around it.
fn tree(selections: &[Selection], by_class: bool) -> Filter {
    let segment = |names: BTreeSet<String>| match names.len() {
        1 => names.into_iter().collect(),
        _ => names.iter().map(|name| format!("({}*)", name.trim_end_matches('*'))).collect::<Vec<_>>().join("|"),
    };
    let class_of = |selection: &Selection| {
        let (name, is_generic) = selection.nesting.last().cloned().unwrap_or_default();
        format!("{}{name}{}", if selection.nesting.len() > 1 { "*" } else { "" }, if is_generic { "*" } else { "" })
    };
    let shared = |namespace: &&str| !namespace.is_empty() && selections.iter().all(|it| it.namespace == *namespace);
    let namespace = selections.first().map(|first| first.namespace.as_str()).filter(shared).unwrap_or("*");
    let classes = segment(selections.iter().map(class_of).collect());
    let is_whole = by_class || selections.iter().all(|selection| selection.is_whole);
    let methods = (!is_whole).then(|| segment(selections.iter().flat_map(|it| it.methods.clone()).collect()));
    let is_wider = classes.contains('*') || methods.as_ref().is_some_and(|methods| methods.contains('*'));
    let path = format!("/*/{namespace}/{classes}/{}", methods.as_deref().unwrap_or("*"));
    Filter { arguments: vec!["--treenode-filter".to_owned(), path], is_wider: is_wider || namespace == "*" }
}
