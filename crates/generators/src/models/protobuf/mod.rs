//! What Grpc.Tools declares for `.proto` files: `protoc`'s messages, and gRPC's services.
//!
//! `source` parses a file, `types` finds what the names in it mean, and a [`Writer`] writes the C#,
//! with the parts in `messages`, `fields` and `services`.

mod editions;
mod fields;
mod messages;
mod names;
mod services;
mod source;
mod stand_ins;
mod types;
mod well_known;

use sharpsight_project::{Compilation, ProtoFile, Visibility};

use self::source::{Element, Source, Sources};
use self::stand_ins::Namespaces;
use self::types::{ProtoType, Types};
use super::spelling::{file_named_after, gap, write_summary};
use super::{Declarations, Modelled, Origin, Read};

const RUNTIME: &str = "global::Google.Protobuf";

pub fn declare(compilation: &Compilation, read: Read<'_>) -> Modelled {
    let (mut modelled, mut sources) = (Modelled::default(), Sources::new(read));
    if compilation.proto_files.is_empty() {
        return modelled;
    }
    let (namespaces, stand_ins) = stand_ins::choose(compilation);
    modelled.files.extend(stand_ins);
    let has_buffers =
        !compilation.defines.iter().any(|it| it == "GOOGLE_PROTOBUF_REFSTRUCT_COMPATIBILITY_MODE");
    for proto in &compilation.proto_files {
        let source = match sources.get(&proto.path) {
            Some(Ok(source)) => source,
            Some(Err(cause)) => {
                modelled.gaps.push(cause);
                continue;
            }
            None => {
                modelled.gaps.push(gap(&proto.path, None, "it could not be read"));
                continue;
            }
        };
        let mut writer = Writer {
            source: &source,
            types: Types::visible_in(&source, &proto.import_folders, &mut sources),
            out: file_named_after(&proto.path, &modelled.files),
            access: "public",
            namespaces: &namespaces,
            has_buffers,
            gap: None,
        };
        writer.file(proto);
        modelled.files.push(writer.out);
        modelled.gaps.extend(writer.gap);
    }
    modelled
}

/// Writes the C# of one `.proto` file.
struct Writer<'a> {
    source: &'a Source,
    types: Types,
    out: Declarations,
    /// The accessibility of the types that are being written.
    access: &'static str,
    namespaces: &'a Namespaces,
    /// Whether messages implement `IBufferMessage`.
    has_buffers: bool,
    /// What is wrong with the first name of a type that was not found.
    gap: Option<String>,
}

fn keyword(visibility: Visibility) -> &'static str {
    match visibility {
        Visibility::Public => "public",
        Visibility::Internal => "internal",
    }
}

impl Writer<'_> {
    fn file(&mut self, proto: &ProtoFile) {
        let namespace = &self.source.namespace;
        self.derive_from(&Element::FILE);
        self.out.line("#nullable disable");
        if !namespace.is_empty() {
            self.out.line(&format!("namespace {namespace};"));
        }
        if let Some(visibility) = proto.messages {
            self.access = keyword(visibility);
            self.messages_of_file();
        }
        if let Some(visibility) = proto.services {
            self.access = keyword(visibility);
            self.services(proto);
        }
    }

    fn derive_from(&mut self, element: &Element) {
        let offset = self.source.name_offset(element);
        self.out.derive_from(Origin::Text { path: self.source.path.clone(), offset });
    }

    /// Starts the main declaration of an element, with its comment and whether it is deprecated.
    fn introduce(&mut self, element: &Element, is_deprecated: bool) {
        self.derive_from(element);
        write_summary(&mut self.out, self.source.comment(element));
        if is_deprecated {
            self.out.line("[global::System.Obsolete]");
        }
    }

    /// What the name of a type means in a scope such as `shop.Order`. A name that means nothing is
    /// noted as a gap, and becomes a type that does not bind.
    fn resolve(&mut self, written: &str, scope: &str, user: &Element) -> ProtoType {
        if let Some(found) = self.types.resolve(written, scope) {
            return found.clone();
        }
        self.gap.get_or_insert_with(|| {
            let mut cause = format!("the type {written} was not found");
            if let Some(failure) = &self.types.failed_import {
                cause += &format!("; {failure}");
            }
            gap(&self.source.path, Some(self.source.line(user)), &cause)
        });
        ProtoType::unresolved(written)
    }
}
