//! Which message or enum a name in a `.proto` file means, and what C# calls it.

use std::path::PathBuf;

use prost_types::{DescriptorProto, EnumDescriptorProto};
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_vfs::path;

use super::names::{qualified, simple};
use super::source::{Source, Sources};
use super::well_known::WellKnownFile;
use crate::models::writing::escaped;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TypeKind {
    Message,
    Enum,
}

#[derive(Clone)]
pub struct ProtoType {
    pub kind: TypeKind,
    /// Such as `shop.Order.Line`.
    pub full_name: String,
    /// Such as `global::Shop.Order.Types.Line`.
    pub csharp: String,
}

impl ProtoType {
    /// Stands for a name that was not found. Its C# namespace does not exist.
    pub fn unresolved(written: &str) -> Self {
        let csharp = format!("global::__NotImported.{}", escaped(simple(written)));
        Self { kind: TypeKind::Message, full_name: written.to_owned(), csharp }
    }
}

/// The types that one file can name.
#[derive(Default)]
pub struct Types {
    by_full_name: FxHashMap<String, ProtoType>,
    /// What is wrong with the first import that could not be read. That matters only if a type is
    /// then not found, since many imports bring nothing but options.
    pub failed_import: Option<String>,
}

/// The package and the C# namespace of the file that declares a type.
#[derive(Clone, Copy)]
struct Home<'a> {
    package: &'a str,
    namespace: &'a str,
}

impl Types {
    /// A file sees its own types, those of its imports, and those that they import with `public`.
    pub fn visible_in(source: &Source, folders: &[PathBuf], sources: &mut Sources<'_>) -> Self {
        let mut types = Self::default();
        types.add_file(source);
        let mut pending: Vec<_> = source.file.dependency.iter().rev().cloned().collect();
        let mut seen = FxHashSet::default();
        while let Some(import) = pending.pop() {
            if !seen.insert(import.clone()) {
                continue;
            }
            if let Some(file) = WellKnownFile::imported_as(&import) {
                types.add_well_known(file);
                continue;
            }
            let found = folders.iter().find_map(|folder| sources.get(&path::join(folder, &import)));
            match found.unwrap_or_else(|| Err(format!("the import {import} was not found"))) {
                Ok(imported) => {
                    types.add_file(&imported);
                    for &position in &imported.file.public_dependency {
                        pending.extend(imported.file.dependency.get(position as usize).cloned());
                    }
                }
                Err(cause) => types.failed_import = types.failed_import.or(Some(cause)),
            }
        }
        types
    }

    /// Looks in a scope such as `shop.Order`, and then in each one around it. A name that starts
    /// with a dot is a full one.
    pub fn resolve(&self, written: &str, mut scope: &str) -> Option<&ProtoType> {
        if let Some(full_name) = written.strip_prefix('.') {
            return self.by_full_name.get(full_name);
        }
        loop {
            let found = self.by_full_name.get(&qualified(scope, written));
            if found.is_some() || scope.is_empty() {
                return found;
            }
            scope = scope.rsplit_once('.').map_or("", |(outer, _)| outer);
        }
    }

    fn add_file(&mut self, source: &Source) {
        let home = Home { package: source.file.package(), namespace: &source.namespace };
        self.add_declared(home, "", &source.file.message_type, &source.file.enum_type);
    }

    fn add_declared(
        &mut self,
        home: Home<'_>,
        enclosing: &str,
        messages: &[DescriptorProto],
        enums: &[EnumDescriptorProto],
    ) {
        for enumeration in enums {
            self.add(home, &qualified(enclosing, enumeration.name()), TypeKind::Enum);
        }
        for message in messages {
            let name = qualified(enclosing, message.name());
            self.add(home, &name, TypeKind::Message);
            self.add_declared(home, &name, &message.nested_type, &message.enum_type);
        }
    }

    fn add_well_known(&mut self, file: &WellKnownFile) {
        let home = Home { package: "google.protobuf", namespace: file.namespace() };
        for (names, kind) in [(file.messages, TypeKind::Message), (file.enums, TypeKind::Enum)] {
            for name in names.split_whitespace() {
                self.add(home, name, kind);
            }
        }
    }

    /// `name` is the type's within its package, such as `Order.Line`.
    fn add(&mut self, home: Home<'_>, name: &str, kind: TypeKind) {
        let nesting = escaped(name).replace('.', ".Types.");
        let csharp = format!("global::{}", qualified(home.namespace, &nesting));
        let full_name = qualified(home.package, name);
        self.by_full_name.insert(full_name.clone(), ProtoType { kind, full_name, csharp });
    }
}
