//! Random renames: each is judged by Roslyn, and undone.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use sharpsight_syntax::{Ident, Kind, Node, ParseOptions, Shape};

use super::percent;
use crate::client::{Client, items, text};
use crate::files;
use crate::oracle::Oracle;
use crate::scratch::Scratch;

const SUFFIX: &str = "Zq7";

/// Drawn in turn, so that locals and parameters do not crowd out the rest.
const KINDS: [&[Kind]; 7] = [
    &[Kind::TypeDecl, Kind::Delegate],
    &[Kind::Method],
    &[Kind::Property],
    &[Kind::Field, Kind::EnumMember],
    &[Kind::Parameter],
    &[Kind::LocalDeclaration, Kind::SingleDesignation, Kind::LocalFunction, Kind::FromClause],
    &[Kind::TypeParameter],
];

pub(super) fn declared(node: Node<'_>) -> Option<Ident<'_>> {
    match node.shape() {
        Shape::Field { declarators, .. } | Shape::LocalDeclaration { declarators, .. } => {
            declared(declarators.first()?)
        }
        Shape::TypeDecl { name, .. }
        | Shape::Delegate { name, .. }
        | Shape::Method { name, .. }
        | Shape::Property { name, params: None, .. }
        | Shape::EnumMember { name, .. }
        | Shape::Parameter { name, .. }
        | Shape::Declarator { name, .. }
        | Shape::SingleDesignation { name }
        | Shape::LocalFunction { name, .. }
        | Shape::FromClause { name, .. }
        | Shape::TypeParameter { name, .. } => {
            Some(name).filter(|name| !name.is_missing() && name.text() != "_")
        }
        _ => None,
    }
}

pub fn check(scratch: &Scratch, count: usize, seed: u64) -> Result<bool> {
    let (mut client, mut random) = (Client::of(scratch)?, fastrand::Rng::with_seed(seed));
    let overview = client.json("project_overview", json!({"fileFilter": ".cs"}))?;
    let sources: Vec<_> = items(&overview["files"]).map(|row| text(&row["file"])).collect();
    let (mut questions, mut places, mut refused, mut unrestored) =
        (String::new(), Vec::new(), 0, 0);
    while places.len() + refused < count {
        let file = *random.choice(&sources).context("the solution has no source")?;
        let source = files::read_text(&scratch.directory().join(file))?;
        let tree = sharpsight_syntax::parse(
            source.trim_start_matches('\u{feff}'),
            &ParseOptions::default(),
        );
        let kinds = KINDS[(places.len() + refused) % KINDS.len()];
        let names: Vec<_> = tree
            .root()
            .descendants()
            .filter(|node| kinds.contains(&node.kind()))
            .filter_map(declared)
            .collect();
        let Some(name) = random.choice(names) else { continue };
        let (at, old) = (tree.line_index().line_column(name.span().start), name.name().as_str());
        let (place, new) = (format!("{file}:{}:{}", at.line, at.column), format!("{old}{SUFFIX}"));
        let preview = client.json("preview_rename", json!({"symbol": place, "newName": new}))?;
        // A risk lies outside the code, where Roslyn cannot judge it.
        let has_only_risks =
            preview["conflicts"] == json!([]) && preview.get("notLoaded").is_none();
        if !has_only_risks {
            println!(
                "refused {old} at {place}: {}",
                preview.get("message").unwrap_or(&preview["conflicts"][0])
            );
            refused += 1;
            continue;
        }
        let read = || {
            items(&preview["edits"])
                .map(|edit| {
                    Ok((
                        text(&edit["file"]),
                        files::read(&scratch.directory().join(text(&edit["file"])))?,
                    ))
                })
                .collect::<Result<BTreeMap<_, _>>>()
        };
        let before = read()?;
        let answer = client.json(
            "rename_symbol",
            json!({"symbol": place, "newName": new, "applyEdits": true, "acceptRisks": true}),
        )?;
        ensure!(answer["applied"] == true, "{place} was not renamed: {answer}");
        let texts: BTreeMap<_, _> = read()?
            .into_iter()
            .map(|(file, bytes)| (file, sharpsight_vfs::decode(&bytes).text))
            .collect();
        let is_local = kinds.contains(&Kind::LocalDeclaration) || kinds == [Kind::TypeParameter];
        questions += &format!(
            "{}\n",
            json!({"old": old, "suffix": SUFFIX, "isLocal": is_local, "files": texts})
        );
        let back = client.call(
            "rename_symbol",
            json!({
                "symbol": format!("{file}:{}:{new}", at.line),
                "newName": old,
                "applyEdits": true,
                "acceptRisks": true,
            }),
        )?;
        if read()? != before {
            println!("not restored, {old} at {place}: {back}");
            unrestored += 1;
            for (file, bytes) in &before {
                files::write(&scratch.directory().join(file), bytes)?;
            }
        }
        places.push((format!("{old} at {place}"), items(&preview["leftBehind"]).count()));
    }
    let (oracle, path) = (Oracle::get()?, scratch.root().join("renames.jsonl"));
    files::write(&path, questions)?;
    oracle.restore(scratch)?;
    let answers =
        oracle.run(&["renames".as_ref(), scratch.solution.as_os_str(), path.as_os_str()])?;
    ensure!(answers.lines().count() == places.len(), "the oracle did not answer for every rename");
    let mut broken = 0;
    for ((place, left), answer) in places.iter().zip(answers.lines()) {
        let changes: Vec<Value> = serde_json::from_str(answer)?;
        if let Some(first) = changes.first() {
            println!("{place}, with {left} left behind, changed {} things: {first}", changes.len());
            broken += 1;
        }
    }
    println!(
        "{count} renames: {refused} refused, {} written, {broken} changed errors or bindings, \
         {unrestored} not restored",
        places.len()
    );
    Ok(percent(places.len(), count) >= 95.0 && broken + unrestored == 0)
}
