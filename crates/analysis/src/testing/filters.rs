//! Each runner's way of selecting tests.

use std::collections::BTreeSet;

use sharpsight_frameworks::test_frameworks::Naming;
use sharpsight_project::FilterSyntax;

use super::selection::{ClassTests, Grain};

pub(super) struct Filter {
    pub arguments: Vec<String>,
    /// Whether it may match other tests too.
    pub is_wider: bool,
}

/// The filter for some tests. C# names hold no character that a runner treats specially.
pub(super) fn of_classes(syntax: FilterSyntax, classes: &[ClassTests], grain: Grain) -> Filter {
    match syntax {
        FilterSyntax::Expression => expression(classes, grain),
        FilterSyntax::XunitPlatform => xunit("--filter-method", classes, grain),
        FilterSyntax::XunitConsole => xunit("-method", classes, grain),
        FilterSyntax::Tree => tree(classes, grain),
    }
}

/// The arguments that select a category such as `Slow`, or a trait such as `Owner=Ann`.
pub fn category_filter(syntax: FilterSyntax, written: &str) -> Vec<String> {
    let (name, value) = written.split_once('=').unwrap_or(("Category", written));
    let (name, value) = (name.trim(), value.trim());
    let (option, selector) = match syntax {
        FilterSyntax::Expression => {
            let [name, value] = [name, value].map(|text| escaped(text, r"\()&|=!~"));
            // MSTest knows a category only by the second name, and xUnit only by the first.
            let selector = match name.as_str() {
                "Category" | "TestCategory" => format!("Category={value}|TestCategory={value}"),
                _ => format!("{name}={value}"),
            };
            ("--filter", selector)
        }
        FilterSyntax::XunitPlatform => ("--filter-trait", format!("{name}={value}")),
        FilterSyntax::XunitConsole => ("-trait", format!("{name}={value}")),
        FilterSyntax::Tree => {
            let [name, value] = [name, value].map(|text| escaped(text, r"\()[]&|=!*/"));
            ("--treenode-filter", format!("/*/*/*/*[{name}={value}]"))
        }
    };
    vec![option.to_owned(), selector]
}

/// The text with a backslash before each of the `special` characters.
fn escaped(text: &str, special: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if special.contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// VSTest's `FullyQualifiedName=Shop.Checks.Adds|…`. `=` on a method selects all its cases. No term
/// has a parenthesis or a space, which NUnit's adapter misreads.
fn expression(classes: &[ClassTests], grain: Grain) -> Filter {
    let mut terms = Vec::new();
    let mut is_wider = false;
    for class in classes {
        let name = class.name.full();
        let methods = class.methods.iter();
        match class.naming {
            Naming::Plain if grain == Grain::Classes || class.is_shorter_by_class() => {
                terms.push(format!("FullyQualifiedName~{name}."));
            }
            Naming::Plain => {
                terms.extend(methods.map(|method| format!("FullyQualifiedName={name}.{method}")));
            }
            Naming::WithArguments if grain == Grain::Classes => {
                terms.push(format!("FullyQualifiedName~{name}"));
            }
            // `Shop.Sized(3).Adds` is the `Adds` whose name has `Shop.Sized`, and not
            // `Shop.SizedList.`.
            Naming::WithArguments | Naming::Own => {
                let is_own = class.naming == Naming::Own;
                let start = if is_own { class.name.namespace_prefix() } else { name.clone() };
                let mut conditions = String::new();
                if !start.is_empty() {
                    conditions += &format!("&FullyQualifiedName~{start}");
                }
                for rival in &class.rivals {
                    // Excluding a rival whose name is part of this one's would exclude both.
                    let can_be_excluded = !name.contains(rival.as_str());
                    if can_be_excluded {
                        conditions += &format!("&FullyQualifiedName!~{rival}");
                    }
                    is_wider |= is_own || !can_be_excluded;
                }
                terms.extend(methods.map(|method| format!("Name={method}{conditions}")));
            }
        }
    }
    Filter { arguments: vec!["--filter".to_owned(), terms.join("|")], is_wider }
}

/// xUnit's filters of one kind are alternatives, and those of two kinds must both match. So a class
/// is given as a method with a wildcard.
fn xunit(option: &str, classes: &[ClassTests], grain: Grain) -> Filter {
    let mut arguments = Vec::new();
    for class in classes {
        let name = class.name.full();
        let mut add =
            |method: &str| arguments.extend([option.to_owned(), format!("{name}.{method}")]);
        if grain == Grain::Classes || class.is_shorter_by_class() {
            add("*");
        } else {
            for method in &class.methods {
                add(method);
            }
        }
    }
    Filter { arguments, is_wider: false }
}

/// TUnit's `/assembly/namespace/class/method`. It has alternatives only within a segment, so each
/// of the methods is selected in each of the classes. A generic method's name has its type
/// arguments, and a generic class's does not.
fn tree(classes: &[ClassTests], grain: Grain) -> Filter {
    let mut namespaces = BTreeSet::new();
    let mut class_names = BTreeSet::new();
    let mut methods = BTreeSet::new();
    for class in classes {
        namespaces.insert(class.name.namespace.clone());
        class_names.insert(class.name.nesting.join("+"));
        for method in &class.methods {
            let is_generic = class.generic_methods.contains(method);
            methods.insert(if is_generic { format!("{method}<*") } else { method.clone() });
        }
    }
    let has_global = namespaces.contains("");
    let is_by_class =
        grain == Grain::Classes || classes.iter().all(ClassTests::is_shorter_by_class);
    let namespace = if has_global { "*".to_owned() } else { alternatives(&namespaces) };
    let method = if is_by_class { "*".to_owned() } else { alternatives(&methods) };
    let path = format!("/*/{namespace}/{}/{method}", alternatives(&class_names));
    let has_crossings = classes.iter().any(|class| !class.others.is_disjoint(&methods));
    Filter {
        arguments: vec!["--treenode-filter".to_owned(), path],
        is_wider: has_global || namespaces.len() > 1 || has_crossings,
    }
}

/// `Adds` for one name, and `(Adds)|(Removes)` for several.
fn alternatives(names: &BTreeSet<String>) -> String {
    if names.len() == 1 {
        return names.iter().cloned().collect();
    }
    names.iter().map(|name| format!("({name})")).collect::<Vec<_>>().join("|")
}
