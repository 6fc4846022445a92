//! Shows a type, or some overloads of one of its members, in the best form that can be had.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use sharpsight_metadata::{Access, Code, MemberInfo, Method, TypeIndex};

use crate::{Decompiled, Decompiler, Form, Locator, Part};

/// Each overload takes a run of the decompiler, so those after this many are only declared.
const MOST_DECOMPILED_OVERLOADS: usize = 8;
/// How far above its first statement the name of a member is looked for.
const MOST_HEADER_LINES: usize = 12;

pub(crate) struct Shown<'a> {
    pub locator: &'a Locator<'a>,
    pub part: &'a Part,
    pub index: TypeIndex,
    /// This is `None` for the whole type.
    pub member: Option<&'a str>,
    pub members: Vec<MemberInfo>,
}

impl Shown<'_> {
    pub fn render(&self, decompiler: Decompiler) -> Decompiled {
        let assembly = format!("{} {}", self.part.assembly.name(), self.part.assembly.version());
        let code = match &self.part.code {
            Some(code) if !self.part.is_reference() => code,
            _ => {
                let lines = self.declarations(|_| true);
                return Decompiled { assembly, form: Form::Declarations, lines, obstacle: None };
            }
        };
        let mut methods = code.methods(self.index);
        methods.retain(|method| self.members.iter().any(|member| is_part_of(method, member)));
        let (form, body, obstacle) = match self.source(code, &methods) {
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
        let type_name = &assembly.types()[self.index as usize].name;
        assembly.generics(self.index).spell_member(type_name, member)
    }

    fn declarations(&self, is_listed: impl Fn(&MemberInfo) -> bool) -> Vec<String> {
        let mut lines = vec![self.part.assembly.spell_type(self.index)];
        for member in self.members.iter().filter(|member| is_listed(member)) {
            lines.push(format!("  {}", self.declaration(member)));
        }
        lines
    }

    /// The source that a PDB embeds: whole documents for a type, and a member's own lines.
    fn source(&self, code: &Code, methods: &[Method]) -> Option<Vec<String>> {
        let beside = self.part.path.as_ref()?.with_extension("pdb");
        let pdb = code.symbols(self.locator.files.read(&beside).ok())?;
        let places: Vec<_> = methods.iter().filter_map(|method| pdb.lines(method.row)).collect();
        let documents: BTreeSet<_> = places.iter().map(|&(document, _)| document).collect();
        if documents.is_empty() {
            return None;
        }
        let mut shown = Vec::new();
        for document in documents {
            let text = sharpsight_vfs::decode(&pdb.source(document)?).text;
            let lines: Vec<_> = text.lines().collect();
            let numbers: BTreeSet<_> = match self.member {
                Some(name) => {
                    let here = places.iter().filter(|&&(other, _)| other == document);
                    here.flat_map(|(_, statements)| with_header(&lines, statements, name)).collect()
                }
                None => (1..=lines.len()).collect(),
            };
            let path = pdb.path(document);
            shown.push(format!("// {}", path.rsplit(['/', '\\']).next().unwrap_or_default()));
            shown.extend(
                numbers.into_iter().map(|number| format!("{number} {}", lines[number - 1])),
            );
        }
        Some(shown)
    }

    /// The decompiler's C#, or why there is none.
    fn csharp(&self, code: &Code, decompiler: Decompiler) -> Result<Vec<String>, String> {
        let file = self.part.path.as_deref().ok_or("the assembly has no file")?;
        let references = self.locator.folders_of_references(&self.part.assembly);
        if self.member.is_none() {
            let text = decompiler(file, code.token_of_type(self.index), &references)?;
            // The documentation of every member would double the pages. get_symbol_detail has it.
            let lines = text.lines().filter(|line| !line.trim_start().starts_with("///"));
            return Ok(lines.map(str::to_owned).collect());
        }
        // Each overload comes with using directives of its own, which are shown once for all.
        let is_preamble = |line: &&str| line.starts_with("using ") || line.is_empty();
        let mut usings = BTreeSet::new();
        let mut lines = Vec::new();
        for (position, member) in self.members.iter().enumerate() {
            if position < MOST_DECOMPILED_OVERLOADS
                && let Some(token) = code.token_of_member(self.index, member)
            {
                let text = decompiler(file, token, &references)?;
                let preamble = text.lines().take_while(is_preamble);
                usings.extend(preamble.filter(|line| !line.is_empty()).map(str::to_owned));
                lines.extend(text.lines().skip_while(is_preamble).map(str::to_owned));
            } else {
                let declaration = self.declaration(member);
                lines.push(format!("{declaration}; // Give its parameters for its code."));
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
                if method.info.name != member.name {
                    lines.push(format!("    // {}", method.info.name));
                }
                lines.extend(code.instructions(&method).iter().map(|line| format!("    {line}")));
            }
        }
        lines
    }
}

/// Whether a method holds code of a member: it is that member, or an accessor of it, or something
/// that the compiler moved out of one of those, such as a lambda.
fn is_part_of(method: &Method, member: &MemberInfo) -> bool {
    let name = method.moved_from.as_deref().unwrap_or(&method.info.name);
    if let Some(("get" | "set" | "add" | "remove", accessed)) = name.split_once('_')
        && member.name == accessed
    {
        return true;
    }
    let own_types = method.info.parameters.iter().map(|parameter| &parameter.ty);
    let member_types = member.parameters.iter().map(|parameter| &parameter.ty);
    member.name == name && (method.moved_from.is_some() || own_types.eq(member_types))
}

/// The numbers of a member's lines, from the one that names it to its last statement. A PDB gives
/// only those of the statements, and a damaged one may give any.
fn with_header(
    lines: &[&str],
    statements: &RangeInclusive<u32>,
    name: &str,
) -> RangeInclusive<usize> {
    let first = (*statements.start() as usize).clamp(1, lines.len().max(1));
    let last = (*statements.end() as usize).min(lines.len());
    let names_it = |&number: &usize| lines.get(number - 1).is_some_and(|line| line.contains(name));
    (1..=first).rev().take(MOST_HEADER_LINES).find(names_it).unwrap_or(first)..=last
}
