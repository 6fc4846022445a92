//! The code of a compiled type or member: its source where a PDB embeds it, else a decompiler's C#,
//! else IL.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sharpsight_metadata::{Access, Assembly, Code, MemberInfo, MemberKind, Method, TypeIndex};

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

/// Each overload takes a run of the decompiler, so those after this many are only declared.
const MOST_DECOMPILED_OVERLOADS: usize = 8;

/// A symbol without its prefix, type arguments and arities, and its parameter types if it has a
/// list of them.
fn parse(symbol: &str) -> (String, Option<Vec<String>>) {
    let symbol = symbol.trim().split_once(':').map_or(symbol.trim(), |(_, rest)| rest);
    let (mut plain, mut depth, mut in_arity) = (String::new(), 0, false);
    for c in symbol.chars() {
        depth += i32::from("<{".contains(c));
        in_arity = c == '`' && !plain.contains('(') || in_arity && c.is_ascii_digit();
        plain.extend((depth == 0 && !in_arity).then_some(if c == '+' { '.' } else { c }));
        depth -= i32::from(">}".contains(c));
    }
    let Some((name, list)) = plain.split_once('(') else { return (plain, None) };
    let types = list
        .split(')')
        .next()
        .unwrap_or_default()
        .split(',')
        .map(str::trim)
        .filter(|it| !it.is_empty());
    (
        name.to_owned(),
        Some(types.map(|it| it.rsplit(['.', ' ']).next().unwrap_or(it).to_owned()).collect()),
    )
}

fn ends_with(name: &str, ending: &str) -> bool {
    name.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn types_named(assembly: &Assembly, name: &str) -> Vec<TypeIndex> {
    let all = (0..assembly.types().len() as TypeIndex)
        .filter(|&index| name.ends_with(assembly.types()[index as usize].name.as_str()));
    let (exact, others): (Vec<_>, _) = all
        .filter(|&index| ends_with(&assembly.dotted_name(index), name))
        .partition(|&index| assembly.dotted_name(index) == name);
    if exact.is_empty() { others } else { exact }
}

pub fn decompile(
    locator: &Locator,
    library: &Library,
    symbol: &str,
    decompiler: Decompiler,
) -> Result<Decompiled, PackageError> {
    let (name, parameters) = parse(symbol);
    let readings = [(name.as_str(), None)]
        .into_iter()
        .chain(name.rsplit_once('.').map(|(owner, member)| (owner, Some(member))));
    for (owner, member) in readings {
        for part in &library.parts {
            // A nested type moves with the outermost type around it.
            let mut around =
                std::iter::successors(Some(owner), |name| Some(name.rsplit_once('.')?.0));
            let forwarders = part.assembly.forwarders();
            let moved = around.find_map(|outer| {
                forwarders
                    .iter()
                    .find(|it| ends_with(&format!("{}.{}", it.namespace, it.name.name), outer))
            });
            let moved = moved
                .and_then(|it| locator.runtime(&it.assembly, Some(part.assembly.version().major)));
            let moved = moved.map(|file| Part::read(&locator.files, &file, None)).transpose()?;
            let part = moved.as_ref().unwrap_or(part);
            let types = types_named(&part.assembly, owner);
            let names: BTreeSet<_> =
                types.iter().map(|&index| part.assembly.dotted_name(index)).collect();
            if names.len() > 1 {
                return Err(PackageError::new(
                    "ambiguous_symbol",
                    format!("{} types are named {owner}", names.len()),
                    "Give one in full.",
                )
                .among(names));
            }
            let shown = types.into_iter().filter_map(|index| {
                Shown::of(locator, part, index, member, parameters.as_deref())
                    .map(|shown| shown.render(decompiler))
            });
            if let Some(all) = shown.reduce(|first, next| Decompiled {
                lines: [first.lines, next.lines].concat(),
                ..first
            }) {
                return Ok(all);
            }
        }
    }
    Err(PackageError::new(
        "symbol_not_found",
        format!("{} has no type or member {name}", library.name),
        "inspect_package lists what it has.",
    ))
}

/// Those overloads whose parameters are as written, or all that have as many where no spelling
/// matches.
fn overloads(
    assembly: &Assembly,
    index: TypeIndex,
    name: &str,
    written: Option<&[String]>,
) -> Vec<MemberInfo> {
    let is_constructor = ["#ctor", "ctor", &assembly.types()[index as usize].name].contains(&name);
    let mut members = assembly.members(index);
    members.retain(|it| {
        if is_constructor { it.kind == MemberKind::Constructor } else { it.name == name }
    });
    let Some(written) = written else { return members };
    members.retain(|it| it.parameters.len() == written.len());
    let fits = |member: &MemberInfo| {
        let generics = assembly.generics(index).with_method(member);
        let bare = |text: &str| parse(text).0.replace(['?', '@'], "");
        let mut pairs = member.parameters.iter().zip(written);
        pairs.all(|(it, written)| {
            bare(&generics.spell(&it.ty)) == sharpsight_metadata::keyword(&bare(written))
        })
    };
    if members.iter().any(fits) { members.into_iter().filter(fits).collect() } else { members }
}

fn is_part_of(method: &Method, member: &MemberInfo) -> bool {
    let name = method.moved_from.as_deref().unwrap_or(&method.info.name);
    let is_accessor = name.split_once('_').is_some_and(|(verb, rest)| {
        ["get", "set", "add", "remove"].contains(&verb) && member.name == rest
    });
    let types = |it: &MemberInfo| it.parameters.iter().map(|it| it.ty.clone()).collect::<Vec<_>>();
    is_accessor
        || member.name == name
            && (method.moved_from.is_some() || types(&method.info) == types(member))
}

/// A type, or some overloads of one of its members.
struct Shown<'a> {
    locator: &'a Locator<'a>,
    part: &'a Part,
    index: TypeIndex,
    /// `None` for the whole type.
    member: Option<&'a str>,
    members: Vec<MemberInfo>,
}

impl<'a> Shown<'a> {
    /// `None` if the type has no such member.
    fn of(
        locator: &'a Locator<'a>,
        part: &'a Part,
        index: TypeIndex,
        member: Option<&'a str>,
        parameters: Option<&[String]>,
    ) -> Option<Self> {
        let members = match member {
            Some(name) => Some(overloads(&part.assembly, index, name, parameters))
                .filter(|found| !found.is_empty())?,
            None => part.assembly.members(index),
        };
        Some(Self { locator, part, index, member, members })
    }

    fn render(&self, decompiler: Decompiler) -> Decompiled {
        let assembly = format!("{} {}", self.part.assembly.name(), self.part.assembly.version());
        let Some(code) = self.part.code.as_ref().filter(|_| !self.part.is_reference()) else {
            let lines = self.declarations(|_| true);
            return Decompiled { assembly, form: Form::Declarations, lines, obstacle: None };
        };
        let mut methods = code.methods(self.index);
        methods.retain(|method| self.members.iter().any(|member| is_part_of(method, member)));
        let (form, body, obstacle) =
            match source(self.locator, self.part, code, &methods, self.member) {
                Some(lines) => (Form::Source, lines, None),
                None => match self.csharp(code, decompiler) {
                    Ok(lines) => (Form::CSharp, lines, None),
                    Err(obstacle) => (Form::Il, self.il(code, methods), Some(obstacle)),
                },
            };
        // A type's code runs to many pages, and the first should show all that it offers.
        let mut lines = Vec::new();
        if self.member.is_none() {
            lines = self.declarations(|member| member.access != Access::Private);
            lines.push("// Its code:".to_owned());
        }
        lines.extend(body);
        Decompiled { assembly, form, lines, obstacle }
    }

    fn declaration(&self, member: &MemberInfo) -> String {
        let assembly = &self.part.assembly;
        assembly
            .generics(self.index)
            .spell_member(&assembly.types()[self.index as usize].name, member)
    }

    fn declarations(&self, is_listed: impl Fn(&MemberInfo) -> bool) -> Vec<String> {
        let members = self.members.iter().filter(|member| is_listed(member));
        let header = self.part.assembly.spell_type(self.index);
        [header]
            .into_iter()
            .chain(members.map(|member| format!("  {}", self.declaration(member))))
            .collect()
    }

    fn csharp(&self, code: &Code, decompiler: Decompiler) -> Result<Vec<String>, String> {
        let file = self.part.path.as_deref().ok_or("the assembly has no file")?;
        let references = self.locator.folders_of_references(&self.part.assembly);
        if self.member.is_none() {
            // The documentation of every member would double the pages. get_symbol_detail has it.
            let text = decompiler(file, code.token_of_type(self.index), &references)?;
            return Ok(text
                .lines()
                .filter(|line| !line.trim_start().starts_with("///"))
                .map(str::to_owned)
                .collect());
        }
        let (mut usings, mut lines) = (BTreeSet::new(), Vec::new());
        for (position, member) in self.members.iter().enumerate() {
            match code
                .token_of_member(self.index, member)
                .filter(|_| position < MOST_DECOMPILED_OVERLOADS)
            {
                Some(token) => {
                    let text = decompiler(file, token, &references)?;
                    let is_preamble = |line: &&str| line.starts_with("using ") || line.is_empty();
                    usings.extend(
                        text.lines()
                            .take_while(is_preamble)
                            .filter(|it| !it.is_empty())
                            .map(str::to_owned),
                    );
                    lines.extend(text.lines().skip_while(is_preamble).map(str::to_owned));
                }
                None => lines.push(format!(
                    "{}; // Give its parameters for its code.",
                    self.declaration(member)
                )),
            }
        }
        let owner = format!("// In {}", self.part.assembly.dotted_name(self.index));
        Ok([owner].into_iter().chain(usings).chain(lines).collect())
    }

    fn il(&self, code: &Code, mut methods: Vec<Method>) -> Vec<String> {
        let mut lines = vec![self.part.assembly.spell_type(self.index)];
        for member in &self.members {
            lines.push(format!("  {}", self.declaration(member)));
            for method in methods.extract_if(.., |method| is_part_of(method, member)) {
                lines.extend(
                    (method.info.name != member.name)
                        .then(|| format!("    // {}", method.info.name)),
                );
                lines.extend(code.instructions(&method).iter().map(|line| format!("    {line}")));
            }
        }
        lines
    }
}

/// Whole documents for a type. For a member, from the line that names it to its last statement.
fn source(
    locator: &Locator,
    part: &Part,
    code: &Code,
    methods: &[Method],
    member: Option<&str>,
) -> Option<Vec<String>> {
    const MOST_HEADER_LINES: usize = 12;
    let pdb = code.symbols(locator.files.read(&part.path.as_ref()?.with_extension("pdb")).ok())?;
    let places: Vec<_> = methods.iter().filter_map(|method| pdb.lines(method.row)).collect();
    let mut shown = Vec::new();
    for document in places.iter().map(|(document, _)| *document).collect::<BTreeSet<_>>() {
        let text = sharpsight_vfs::decode(&pdb.source(document)?).text;
        let lines: Vec<_> = text.lines().collect();
        let extent = |(_, range): &(u32, std::ops::RangeInclusive<u32>)| {
            let (first, last) = (
                (*range.start() as usize).clamp(1, lines.len().max(1)),
                (*range.end() as usize).min(lines.len()),
            );
            let names_it = |&number: &usize| {
                lines.get(number - 1).zip(member).is_some_and(|(line, name)| line.contains(name))
            };
            (1..=first).rev().take(MOST_HEADER_LINES).find(names_it).unwrap_or(first)..=last
        };
        let numbers: BTreeSet<_> = if member.is_some() {
            places.iter().filter(|it| it.0 == document).flat_map(extent).collect()
        } else {
            (1..=lines.len()).collect()
        };
        shown.push(format!(
            "// {}",
            pdb.path(document).rsplit(['/', '\\']).next().unwrap_or_default()
        ));
        shown.extend(numbers.into_iter().map(|number| format!("{number} {}", lines[number - 1])));
    }
    Some(shown).filter(|lines| !lines.is_empty())
}
