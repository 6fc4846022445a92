//! Each runner's way of selecting tests.

use std::collections::BTreeSet;

use sharpsight_project::FilterSyntax;

use super::fixtures::Naming;
use super::selection::ClassTests;

pub(super) struct Filter {
    pub arguments: Vec<String>,
    /// Whether it may match other tests too.
    pub is_wider: bool,
}

/// With `by_class`, every test of each class is selected. C# names hold no character that a runner
/// treats specially.
pub(super) fn of_classes(syntax: FilterSyntax, classes: &[ClassTests], by_class: bool) -> Filter {
    match syntax {
        FilterSyntax::Expression => expression(classes, by_class),
        FilterSyntax::XunitPlatform => xunit("--filter-method", classes, by_class),
        FilterSyntax::XunitConsole => xunit("-method", classes, by_class),
        FilterSyntax::Tree => tree(classes, by_class),
    }
}

/// The arguments that select a category such as `Slow`, or a trait such as `Owner=Ann`.
pub fn category_filter(syntax: FilterSyntax, written: &str) -> Vec<String> {
    let (name, value) = written.split_once('=').unwrap_or(("Category", written));
    let (name, value) = (name.trim(), value.trim());
    let escaped = |text: &str, special: &str| -> String {
        text.chars()
            .map(|it| if special.contains(it) { format!("\\{it}") } else { it.to_string() })
            .collect()
    };
    let (option, selector) = match syntax {
        FilterSyntax::Expression => {
            let [name, value] = [name, value].map(|text| escaped(text, r"\()&|=!~"));
            // MSTest knows a category only by the second name, and xUnit only by the first.
            let is_category = matches!(&*name, "Category" | "TestCategory");
            (
                "--filter",
                if is_category {
                    format!("Category={value}|TestCategory={value}")
                } else {
                    format!("{name}={value}")
                },
            )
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

/// `=` on a method selects all its cases. No term has a parenthesis or a space, which NUnit's
/// adapter misreads.
fn expression(classes: &[ClassTests], by_class: bool) -> Filter {
    let (mut terms, mut is_wider) = (Vec::new(), false);
    for class in classes {
        let name = class.name.full();
        match class.naming {
            Naming::Plain if by_class || class.is_whole && class.methods.len() > 1 => {
                terms.push(format!("FullyQualifiedName~{name}."));
            }
            Naming::Plain => terms
                .extend(class.methods.iter().map(|it| format!("FullyQualifiedName={name}.{it}"))),
            Naming::WithArguments if by_class => terms.push(format!("FullyQualifiedName~{name}")),
            // `Shop.Sized(3).Adds` is the `Adds` whose name has `Shop.Sized`, and not
            // `Shop.SizedList.`.
            Naming::WithArguments | Naming::Own => {
                let start = if class.naming == Naming::Own {
                    class.name.namespace_prefix()
                } else {
                    name.clone()
                };
                let mut conditions = if start.is_empty() {
                    String::new()
                } else {
                    format!("&FullyQualifiedName~{start}")
                };
                for rival in &class.rivals {
                    if name.contains(rival.as_str()) {
                        is_wider = true;
                    } else {
                        conditions += &format!("&FullyQualifiedName!~{rival}");
                    }
                }
                is_wider |= class.naming == Naming::Own && !class.rivals.is_empty();
                terms.extend(
                    class.methods.iter().map(|method| format!("Name={method}{conditions}")),
                );
            }
        }
    }
    Filter { arguments: vec!["--filter".to_owned(), terms.join("|")], is_wider }
}

/// Filters of one kind are alternatives, and those of two kinds must both match; so a class is a
/// wildcard method.
fn xunit(option: &str, classes: &[ClassTests], by_class: bool) -> Filter {
    let patterns_of = |class: &ClassTests| match class.name.full() {
        name if by_class || class.is_whole && class.methods.len() > 1 => vec![format!("{name}.*")],
        name => class.methods.iter().map(|method| format!("{name}.{method}")).collect(),
    };
    let arguments =
        classes.iter().flat_map(patterns_of).flat_map(|pattern| [option.to_owned(), pattern]);
    Filter { arguments: arguments.collect(), is_wider: false }
}

/// TUnit's `/assembly/namespace/class/method`. It has alternatives only within a segment, so each
/// of the methods is selected in each of the classes. A generic method's name has its type
/// arguments, and a generic class's does not.
fn tree(classes: &[ClassTests], by_class: bool) -> Filter {
    let segment = |names: &BTreeSet<String>| match names.len() {
        1 => names.iter().cloned().collect(),
        _ => names.iter().map(|name| format!("({name})")).collect::<Vec<_>>().join("|"),
    };
    let class_name = |class: &ClassTests| {
        class.name.nesting.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join("+")
    };
    let namespaces: BTreeSet<_> =
        classes.iter().map(|class| class.name.namespace.clone()).collect();
    let has_global = namespaces.contains("");
    let namespace = if has_global { "*".to_owned() } else { segment(&namespaces) };
    let mut methods = BTreeSet::new();
    for class in classes {
        let pattern = |name: &String| {
            if class.generic_methods.contains(name) { format!("{name}<*") } else { name.clone() }
        };
        methods.extend(class.methods.iter().map(pattern));
    }
    let is_whole =
        by_class || classes.iter().all(|class| class.is_whole && class.methods.len() > 1);
    let has_crossings = classes.iter().any(|class| !class.others.is_disjoint(&methods));
    let method = if is_whole { "*".to_owned() } else { segment(&methods) };
    let path =
        format!("/*/{namespace}/{}/{method}", segment(&classes.iter().map(class_name).collect()));
    Filter {
        arguments: vec!["--treenode-filter".to_owned(), path],
        is_wider: has_global || namespaces.len() > 1 || has_crossings,
    }
}
