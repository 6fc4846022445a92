//! The classes that give the resources of a `.resx` file a name in C#.
//!
//! Three generators are common. Roslyn's package and Arcade's task both write a `static_class`, and
//! MSBuild's own task writes a `typed_class`.

mod entries;
mod static_class;
mod typed_class;

use sharpsight_project::{Compilation, ResxFile, ResxGenerator, Visibility};
use sharpsight_syntax::{ParseOptions, Shape};

use self::entries::Entry;
use self::static_class::Dialect;
use super::spelling::{dotted_name, file_named_after, gap, write_summary};
use super::{Declarations, Modelled, Origin, Read};

/// What `Microsoft.CodeAnalysis.ResxSourceGenerator` declares.
pub fn declare_for_package(compilation: &Compilation, read: Read<'_>) -> Modelled {
    declare(compilation, read, |generator| matches!(generator, ResxGenerator::Roslyn(_)))
}

/// What the tasks of MSBuild and Arcade declare.
pub fn declare_for_tasks(compilation: &Compilation, read: Read<'_>) -> Modelled {
    declare(compilation, read, |generator| !matches!(generator, ResxGenerator::Roslyn(_)))
}

fn declare(
    compilation: &Compilation,
    read: Read,
    is_wanted: fn(&ResxGenerator) -> bool,
) -> Modelled {
    let mut modelled = Modelled::default();
    for resx in compilation.resx_files.iter().filter(|resx| is_wanted(&resx.generator)) {
        let mut writer = Writer { resx, out: file_named_after(&resx.path, &modelled.files) };
        match writer.file(compilation, read) {
            Ok(()) => modelled.files.push(writer.out),
            Err(cause) => modelled.gaps.push(gap(&resx.path, None, &cause)),
        }
    }
    modelled
}

/// Writes the C# of one `.resx` file.
struct Writer<'a> {
    resx: &'a ResxFile,
    out: Declarations,
}

impl Writer<'_> {
    fn file(&mut self, compilation: &Compilation, read: Read<'_>) -> Result<(), String> {
        let resx = self.resx;
        let entries = entries::parse(&read(&resx.path).ok_or("it could not be read")?)?;
        let named_after = resx.named_after.as_deref().and_then(read);
        let resource_name = named_after
            .and_then(|source| first_class_in(&source, compilation))
            .unwrap_or_else(|| resx.resource_name.clone());
        self.derive_from(0);
        match &resx.generator {
            ResxGenerator::Roslyn(members) => {
                let dialect = Dialect::of_roslyn(compilation.language_version);
                self.static_class(&resource_name, &entries, *members, &dialect)
            }
            ResxGenerator::Arcade(members) => {
                self.static_class(&resource_name, &entries, *members, &Dialect::ARCADE)
            }
            ResxGenerator::MsBuild { namespace } => {
                self.typed_class(namespace, &resource_name, &entries)
            }
        }
    }

    fn access(&self) -> &'static str {
        match self.resx.visibility {
            Visibility::Public => "public",
            Visibility::Internal => "internal",
        }
    }

    fn derive_from(&mut self, offset: u32) {
        self.out.derive_from(Origin::Text { path: self.resx.path.clone(), offset });
    }

    /// Starts a member that stands for an entry, with the start of its text as the summary.
    fn introduce(&mut self, entry: &Entry) {
        const SUMMARY_BYTES: usize = 256;
        self.derive_from(entry.offset);
        if entry.type_name.is_none() {
            let shown = &entry.value[..entry.value.floor_char_boundary(SUMMARY_BYTES)];
            let more = if shown.len() < entry.value.len() { "…" } else { "" };
            write_summary(&mut self.out, &format!("{shown}{more}"));
        }
    }

    /// Writes something inside a namespace, which may be the global one.
    fn in_namespace(&mut self, name: &str, write: impl FnOnce(&mut Self)) -> Result<(), String> {
        if name.is_empty() {
            write(self);
            return Ok(());
        }
        self.out.line(&format!("namespace {} {{", csharp_name(name)?));
        write(self);
        self.out.line("}");
        Ok(())
    }
}

fn csharp_name(name: &str) -> Result<String, String> {
    dotted_name(name).ok_or_else(|| format!("{name:?} is not a name in C#"))
}

/// The full name of the first class in a C# file.
fn first_class_in(source: &str, compilation: &Compilation) -> Option<String> {
    let options = ParseOptions { defines: compilation.defines.clone(), ..ParseOptions::default() };
    let outline = sharpsight_syntax::outline(source, &options);
    let (class, name) = outline.root().descendants().find_map(|node| match node.shape() {
        Shape::TypeDecl { kind: sharpsight_syntax::TypeDeclKind::Class, name, .. } => {
            Some((node, name))
        }
        _ => None,
    })?;
    let mut full_name = name.name().to_string();
    for around in class.ancestors() {
        if let Shape::Namespace { name, .. } = around.shape() {
            full_name = format!("{}.{full_name}", name.text());
        }
    }
    Some(full_name)
}
