//! The class that MSBuild's own task declares for a `.resx` file, with a type for each resource.

use sharpsight_syntax::is_keyword;

use super::Writer;
use super::entries::Entry;
use crate::models::spelling::{dotted_name, identifier_from};

impl Writer<'_> {
    pub(super) fn typed_class(
        &mut self,
        namespace: &str,
        resource_name: &str,
        entries: &[Entry],
    ) -> Result<(), String> {
        const MANAGER: &str = "global::System.Resources.ResourceManager";
        const CULTURE: &str = "global::System.Globalization.CultureInfo";
        let class = identifier(self.resx.class_name.as_deref().unwrap_or(resource_name));
        let access = self.access();
        self.out.line("#nullable disable");
        self.in_namespace(namespace, |writer| {
            writer.out.line(&format!("{access} class {class} {{"));
            writer.out.line(&format!("internal {class}() {{ }}"));
            writer.out.line(&format!("{access} static {MANAGER} ResourceManager => throw null;"));
            writer.out.line(&format!(
                "{access} static {CULTURE} Culture {{ get => throw null; set {{ }} }}"
            ));
            for entry in entries.iter().filter(|entry| !is_for_designer(entry)) {
                let (ty, name) = (csharp_type(entry), identifier(&entry.key));
                writer.introduce(entry);
                writer.out.line(&format!("{access} static {ty} {name} => throw null;"));
            }
            writer.out.line("}");
        })
    }
}

/// The designer of Windows Forms keeps its own data under keys such as `$this.Text`.
fn is_for_designer(entry: &Entry) -> bool {
    entry.key.starts_with('$') || entry.key.starts_with(">>")
}

/// A keyword gets a `_` before it, and not an `@`.
fn identifier(text: &str) -> String {
    let name = identifier_from(text);
    if is_keyword(&name) { format!("_{name}") } else { name }
}

fn csharp_type(entry: &Entry) -> String {
    let name = match entry.type_name.as_deref() {
        None => "System.String",
        Some("System.IO.MemoryStream") => "System.IO.UnmanagedMemoryStream",
        Some(name) => name,
    };
    let element = name.trim_end_matches("[]");
    match dotted_name(&element.replace('+', ".")) {
        Some(dotted) => format!("global::{dotted}{}", &name[element.len()..]),
        None => "object".to_owned(),
    }
}
