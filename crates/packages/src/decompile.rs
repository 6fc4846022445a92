//! The code of a compiled type or member: its source where a PDB embeds it, else a decompiler's C#,
//! else IL.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::selector::{Selector, ends_with, overloads, types_named};
use crate::shown::Shown;
use crate::{Library, Locator, PackageError, Part};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Source,
    CSharp,
    Il,
    /// All that a reference assembly has.
    Declarations,
}

pub struct Decompiled {
    pub assembly: String,
    pub form: Form,
    pub lines: Vec<String>,
    /// Why it is IL and not C#.
    pub obstacle: Option<String>,
}

/// Gives the C# of the type or member that has a metadata token in an assembly, or says why it
/// cannot. The last argument is the folders of the assemblies that this one refers to.
pub type Decompiler<'a> = &'a dyn Fn(&Path, u32, &[PathBuf]) -> Result<String, String>;

/// One way to read a dotted name: as a type, or as a member of one.
#[derive(Clone, Copy)]
struct Reading<'a> {
    class: &'a str,
    member: Option<&'a str>,
    parameters: Option<&'a [String]>,
}

pub fn decompile(
    locator: &Locator,
    library: &Library,
    symbol: &str,
    decompiler: Decompiler,
) -> Result<Decompiled, PackageError> {
    let not_found = |name: &str| {
        let message = format!("{} has no type or member {name}", library.name);
        PackageError::new("symbol_not_found", message, "inspect_package lists what it has.")
    };
    let Some(Selector { name, parameters }) = Selector::parse(symbol) else {
        return Err(not_found(symbol.trim()));
    };
    let mut readings = vec![Reading { class: &name, member: None, parameters: None }];
    if let Some((class, member)) = name.rsplit_once('.') {
        readings.push(Reading { class, member: Some(member), parameters: parameters.as_deref() });
    }
    for reading in readings {
        for part in &library.parts {
            let moved = forwarded(locator, part, reading.class)?;
            let part = moved.as_ref().unwrap_or(part);
            if let Some(code) = decompile_in(locator, part, reading, decompiler)? {
                return Ok(code);
            }
        }
    }
    Err(not_found(&name))
}

/// The assembly of the installed runtime to which `part` forwards a type, if it does. A nested type
/// moves with the outermost type around it.
fn forwarded(locator: &Locator, part: &Part, class: &str) -> Result<Option<Part>, PackageError> {
    let forwarders = part.assembly.forwarders();
    let mut name = class;
    let forwarder = loop {
        let mut all = forwarders.iter();
        let found = all.find(|it| ends_with(&format!("{}.{}", it.namespace, it.name.name), name));
        match (found, name.rsplit_once('.')) {
            (Some(forwarder), _) => break forwarder,
            (None, Some((outer, _))) => name = outer,
            (None, None) => return Ok(None),
        }
    };
    let file = locator.runtime(&forwarder.assembly, Some(part.assembly.version().major));
    file.map(|file| Part::read(&locator.files, &file, None)).transpose()
}

/// Gives `None` if the assembly has no such type or member.
fn decompile_in(
    locator: &Locator,
    part: &Part,
    reading: Reading,
    decompiler: Decompiler,
) -> Result<Option<Decompiled>, PackageError> {
    let assembly = &*part.assembly;
    let types = types_named(assembly, reading.class);
    let names: BTreeSet<_> = types.iter().map(|&index| assembly.dotted_name(index)).collect();
    if names.len() > 1 {
        let message = format!("{} types are named {}", names.len(), reading.class);
        return Err(
            PackageError::new("ambiguous_symbol", message, "Give one in full.").among(names)
        );
    }
    // Types that differ only in arity, as `Task` and `Task<T>` do, are shown one after the other.
    let mut all: Option<Decompiled> = None;
    for index in types {
        let members = match reading.member {
            Some(name) => overloads(assembly, index, name, reading.parameters),
            None => assembly.members(index),
        };
        if reading.member.is_some() && members.is_empty() {
            continue;
        }
        let code =
            Shown { locator, part, index, member: reading.member, members }.render(decompiler);
        match &mut all {
            Some(all) => all.lines.extend(code.lines),
            None => all = Some(code),
        }
    }
    Ok(all)
}
