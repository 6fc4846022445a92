//! `inspect_file` and `inspect_context`.

use serde_json::{Value, json};
use sharpsight_navigation::{Contract, Declared};

use crate::error::ToolError;
use crate::peers::shapes::with;
use crate::server::Call;
use crate::tools::inspect_context::Inspected;
use crate::tools::inspect_file;
use crate::tools::parts::sparse;

const TYPE_KINDS: [&str; 6] = ["class", "struct", "interface", "enum", "record", "delegate"];

/// A type, and those of its members that are not private.
struct Type<'a> {
    declared: &'a Declared,
    members: Vec<&'a Declared>,
}

fn types(contract: &Contract) -> Vec<Type<'_>> {
    let all = contract.declarations.iter().enumerate();
    let shown =
        all.filter(|(_, it)| TYPE_KINDS.contains(&it.kind) && it.header.access != "private");
    let with_members = |(index, declared): (usize, &'_ Declared)| {
        let inside =
            contract.declarations[index + 1..].iter().take_while(|it| it.depth > declared.depth);
        let members =
            inside.filter(|it| it.depth == declared.depth + 1 && it.header.access != "private");
        Type { declared: &contract.declarations[index], members: members.collect() }
    };
    shown.map(with_members).collect()
}

impl Type<'_> {
    fn of_kind(&self, kinds: &'static [&str]) -> impl Iterator<Item = &Declared> {
        self.members.iter().copied().filter(|member| kinds.contains(&member.kind))
    }

    /// The parameters of its primary constructor, or else of its widest.
    fn dependencies(&self) -> &[(String, String)] {
        let written =
            self.of_kind(&["constructor"]).filter_map(|it| it.header.parameters.as_deref());
        self.declared
            .header
            .parameters
            .as_deref()
            .or_else(|| written.max_by_key(|list| list.len()))
            .unwrap_or_default()
    }

    /// Syntax alone tells a base class from an interface only by convention.
    fn bases(&self) -> (Option<&String>, &[String]) {
        let is_interface = |base: &str| {
            let name = base.split('<').next().unwrap_or(base).rsplit('.').next().unwrap_or(base);
            name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase))
        };
        match self.declared.header.bases.split_first() {
            Some((first, rest))
                if matches!(self.declared.kind, "class" | "record") && !is_interface(first) =>
            {
                (Some(first), rest)
            }
            _ => (None, &self.declared.header.bases),
        }
    }

    fn in_full(&self) -> Value {
        let (declared, (base, implements)) = (self.declared, self.bases());
        let members = |kinds| self.of_kind(kinds).map(member).collect::<Value>();
        let mut enum_members = Vec::new();
        if declared.kind == "enum" {
            enum_members.extend(self.of_kind(&["field"]).map(|field| &field.name));
        }
        sparse(json!({
            "name": declared.name,
            "kind": declared.kind,
            "access": declared.header.access,
            "isPartial": declared.header.is_partial(),
            "isStatic": declared.header.is_static(),
            "base": base,
            "implements": implements,
            "attributes": declared.attributes,
            "genericConstraints": declared.header.constraints,
            "constructorDependencies": parameters(self.dependencies()),
            "methods": members(&["method", "operator"]),
            "properties": members(&["property", "indexer"]),
            "events": members(&["event"]),
            "members": enum_members,
        }))
    }

    fn in_brief(&self) -> Value {
        let or_null = |texts: Vec<String>| Some(texts).filter(|texts| !texts.is_empty());
        let line = |method: &Declared| {
            let list: Vec<_> = method
                .header
                .parameters
                .iter()
                .flatten()
                .map(|(ty, name)| format!("{ty} {name}"))
                .collect();
            format!(
                "{} {}({})",
                method.header.ty.as_deref().unwrap_or("void"),
                name_of(method),
                list.join(", ")
            )
        };
        let (base, implements) = self.bases();
        let dependencies = self.dependencies().iter().map(|(ty, _)| ty.clone()).collect();
        json!({
            "name": self.declared.name,
            "kind": self.declared.kind,
            "base": base,
            "implements": or_null(implements.to_vec()),
            "attributes": or_null(self.declared.attributes.clone()),
            "constructorDependencies": or_null(dependencies),
            "methods": or_null(self.of_kind(&["method"]).map(line).collect()),
        })
    }
}

fn parameters(list: &[(String, String)]) -> Value {
    list.iter().map(|(ty, name)| json!({"type": ty, "name": name})).collect()
}

fn name_of(member: &Declared) -> String {
    member
        .header
        .interface
        .as_ref()
        .map_or_else(|| member.name.clone(), |interface| format!("{interface}.{}", member.name))
}

fn member(member: &Declared) -> Value {
    let (header, is_code) = (&member.header, matches!(member.kind, "method" | "operator"));
    sparse(json!({
        "name": name_of(member),
        "type": if is_code { &None } else { &header.ty },
        "access": header.access,
        "returnType": if is_code { &header.ty } else { &None },
        "startLine": is_code.then_some(header.line),
        "endLine": is_code.then_some(member.end_line),
        "parameters": header.parameters.as_deref().map(parameters),
        "genericConstraints": header.constraints,
        "attributes": member.attributes,
        "isRequired": header.is_required(),
        "accessors": header.accessors,
    }))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn heading(path: &str, contract: &Contract) -> Value {
    let namespace = contract.declarations.iter().find(|declared| declared.kind == "namespace");
    json!({"file": file_name(path), "namespace": namespace.map(|it| &it.name)})
}

pub fn inspect_file(call: &Call) -> Result<Value, ToolError> {
    let (file, contract) =
        inspect_file::read(call, call.arguments.text("file").unwrap_or_default())?;
    let usings: Vec<_> = contract
        .usings
        .iter()
        .map(|it| it.trim_start_matches("global ").trim_start_matches("using "))
        .collect();
    let errors: Vec<_> = contract
        .syntax_errors
        .iter()
        .map(|(line, message)| format!("line {line}: {message}"))
        .collect();
    let body = json!({
        "usings": usings,
        "types": types(&contract).iter().map(Type::in_full).collect::<Value>(),
    });
    let doubts = sparse(json!({"parseErrors": errors, "inactiveLines": contract.inactive_lines}));
    Ok(with(with(heading(&file.name, &contract), body), doubts))
}

pub fn inspect_context(call: &Call) -> Result<Value, ToolError> {
    let inspected = Inspected::read(call)?;
    let links = inspected.links(call)?;
    let files = inspected.files.iter().map(|(file, contract)| {
        with(
            heading(&file.name, contract),
            json!({"types": types(contract).iter().map(Type::in_brief).collect::<Value>()}),
        )
    });
    let references = links.found.iter().flat_map(|link| {
        let kinds = link
            .via
            .iter()
            .filter(|via| ["base", "implements", "constructor", "parameter"].contains(via));
        kinds.map(|via| {
            json!({
                "from": link.from.short_name(),
                "to": link.to.short_name(),
                "via": via,
                "resolvedFile": file_name(link.file),
            })
        })
    });
    let unresolved: Vec<_> = links.outside.iter().map(|(name, _)| name).collect();
    let failures = inspected.failures.iter().map(
        |(file, error)| json!({"filePath": file, "code": error.code, "message": error.message}),
    );
    let answer = json!({
        "files": files.collect::<Value>(),
        "references": references.collect::<Value>(),
        "unresolved": unresolved,
    });
    Ok(with(
        answer,
        sparse(json!({"failures": failures.collect::<Value>(), "notLoaded": links.blindness.gaps})),
    ))
}
