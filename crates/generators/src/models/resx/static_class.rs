//! The static class that Roslyn's generator and Arcade's task declare for a `.resx` file.

use sharpsight_project::{LanguageVersion, ResxMembers};
use sharpsight_syntax::is_identifier_part;

use super::entries::Entry;
use super::{Writer, csharp_name};
use crate::models::spelling::{identifier_from, string_literal};
use crate::models::writing::escaped;

/// The ways in which the two generators differ.
pub struct Dialect {
    /// The accessibility of the resources, of `Culture` and of `ResourceManager`.
    member_access: &'static str,
    is_annotated: bool,
    /// How long the name in a placeholder such as `{user}` has to be.
    shortest_placeholder: usize,
}

impl Dialect {
    pub const ARCADE: Self =
        Self { member_access: "internal", is_annotated: false, shortest_placeholder: 2 };

    pub fn of_roslyn(version: LanguageVersion) -> Self {
        Self { member_access: "public", is_annotated: version.major >= 8, shortest_placeholder: 1 }
    }

    /// What follows a type that may be null.
    fn or_null(&self) -> &'static str {
        if self.is_annotated { "?" } else { "" }
    }
}

fn split_namespace(full_name: &str) -> (&str, &str) {
    full_name.rsplit_once('.').unwrap_or(("", full_name))
}

impl Writer<'_> {
    pub(super) fn static_class(
        &mut self,
        resource_name: &str,
        entries: &[Entry],
        members: ResxMembers,
        dialect: &Dialect,
    ) -> Result<(), String> {
        let class_name = self.resx.class_name.as_deref().unwrap_or(resource_name);
        self.out.line(if dialect.is_annotated { "#nullable enable" } else { "#nullable disable" });
        // The resources are found through a type of their name, so there always is one.
        if class_name != resource_name {
            let (namespace, name) = split_namespace(resource_name);
            let marker = format!("internal static class {} {{ }}", csharp_name(name)?);
            self.in_namespace(namespace, |writer| writer.out.line(&marker))?;
        }
        let (namespace, name) = split_namespace(class_name);
        let header = format!("{} static partial class {} {{", self.access(), csharp_name(name)?);
        self.in_namespace(namespace, |writer| {
            writer.out.line(&header);
            writer.lookup_members(members, dialect);
            for entry in entries {
                writer.static_members(entry, members, dialect);
            }
            writer.out.line("}");
        })
    }

    fn lookup_members(&mut self, members: ResxMembers, dialect: &Dialect) {
        const MANAGER: &str = "global::System.Resources.ResourceManager";
        const CULTURE: &str = "global::System.Globalization.CultureInfo";
        let (access, or_null) = (dialect.member_access, dialect.or_null());
        self.out.line(&format!("private static {MANAGER}{or_null} s_resourceManager;"));
        self.out.line(&format!("{access} static {MANAGER} ResourceManager => throw null;"));
        if !members.has_lookup {
            return;
        }
        self.out.line(&format!("{access} static {CULTURE}{or_null} Culture {{ get; set; }}"));
        self.out.line(&format!(
            "internal static string{or_null} GetResourceString(string resourceKey, \
             string{or_null} defaultValue = null) => throw null;"
        ));
        if members.has_format_methods {
            self.out.line(&format!(
                "private static string GetResourceString(string resourceKey, \
                 string[]{or_null} formatterNames) => throw null;"
            ));
        }
    }

    fn static_members(&mut self, entry: &Entry, members: ResxMembers, dialect: &Dialect) {
        let (access, name) = (dialect.member_access, identifier_from(&entry.key));
        let (member, key) = (escaped(&name), string_literal(&entry.key));
        self.introduce(entry);
        self.out.line(&match (members.are_constants, members.has_lookup) {
            (true, _) => format!("{access} const string {member} = {key};"),
            (false, true) => format!("{access} static string {member} => throw null;"),
            // The user writes `GetResourceString`, and this call keeps it live.
            (false, false) if members.has_default_values => {
                format!("{access} static string {member} => GetResourceString({key}, \"\");")
            }
            (false, false) => {
                format!("{access} static string {member} => GetResourceString({key});")
            }
        });

        if !members.has_format_methods {
            return;
        }
        let mut parameters = Vec::new();
        for parameter in placeholders(&entry.value, dialect) {
            parameters.push(format!("object{} {parameter}", dialect.or_null()));
        }
        if !parameters.is_empty() {
            self.introduce(entry);
            let parameters = parameters.join(", ");
            self.out
                .line(&format!("internal static string Format{name}({parameters}) => throw null;"));
        }
    }
}

/// The parameters that a text asks for. Names come in their order: `{user} has {count}`. Only a
/// text with no name has numbers, which are sorted: `{1} of {0}` gives `p0` and `p1`. A placeholder
/// with a format, such as `{0:N}`, does not count.
fn placeholders(text: &str, dialect: &Dialect) -> Vec<String> {
    let (mut names, mut numbers) = (Vec::new(), Vec::new());
    for (inside, _) in text.split('{').skip(1).filter_map(|rest| rest.split_once('}')) {
        let is_name = inside.starts_with(|c: char| c.is_ascii_alphabetic())
            && inside.chars().all(is_identifier_part)
            && inside.chars().count() >= dialect.shortest_placeholder;
        if is_name && !names.contains(&inside) {
            names.push(inside);
        } else if inside.bytes().all(|byte| byte.is_ascii_digit()) {
            numbers.extend(inside.parse::<u32>().ok().map(|number| (number, inside)));
        }
    }
    if !names.is_empty() {
        return names.into_iter().map(escaped).collect();
    }
    numbers.sort_unstable();
    numbers.dedup();
    numbers.into_iter().map(|(_, digits)| format!("p{digits}")).collect()
}
