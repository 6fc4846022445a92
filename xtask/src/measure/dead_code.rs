//! Whether dead code that was planted is found, and whether what is found with high confidence can
//! be deleted.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use serde_json::json;
use sharpsight_syntax::{
    Kind, LineColumn, Modifiers, ParseOptions, Shape, Span, Tree, TypeDeclKind,
};

use super::percent;
use crate::client::{Client, items, text};
use crate::files;
use crate::quick::roslyn_errors;
use crate::scratch::Scratch;

/// `@` stands for a fresh name, which is what must be found. The last of a pair is used by dead
/// code alone.
const MEMBERS: [&str; 11] = [
    "private static int @(int value) => value + 1;",
    "private static void @(int depth) { if (depth > 0) @(depth - 1); }",
    "internal static string @ => string.Empty;",
    "private static readonly object @ = new object();",
    "private const int @ = 7;",
    "private static event System.Action @;",
    "private sealed class @ { public int Size => 1; }",
    "internal enum @ { First, Second }",
    "private static void @User() => @(); private static void @() { }",
    "private static int @User() => @; private static int @;",
    "private static T @<T>(T value) where T : class => value;",
];
const TYPES: [&str; 4] = [
    "internal sealed class @ { private int _count; public void Add() => _count++; }",
    "internal interface @ { void Run(); }",
    "internal static class @User { internal static object Make() => new @(); } internal struct @ \
     { }",
    "internal delegate void @(int value);",
];

fn classes(tree: &Tree) -> Vec<(Span, bool)> {
    let class = |node: sharpsight_syntax::Node| match node.shape() {
        // A planted class is reported as a whole, and is none of the solution's own code.
        Shape::TypeDecl { kind: TypeDeclKind::Class, modifiers, name, .. }
            if node.text().ends_with('}')
                && !name.text().starts_with("Planted")
                && !modifiers.contains(Modifiers::FILE) =>
        {
            Some((node.span(), node.parent().is_some_and(|parent| parent.kind() != Kind::TypeDecl)))
        }
        _ => None,
    };
    tree.root().descendants().filter_map(class).collect()
}

pub fn seeded(scratch: &Scratch, count: usize, seed: u64) -> Result<bool> {
    let (mut client, mut random) = (Client::of(scratch)?, fastrand::Rng::with_seed(seed));
    let overview =
        client.json("project_overview", json!({"fileFilter": ".cs", "includeTests": false}))?;
    let sources: Vec<_> = items(&overview["files"]).map(|row| text(&row["file"])).collect();
    let mut planted = Vec::new();
    while planted.len() < count {
        let file = *random.choice(&sources).context("the solution has no source")?;
        let path = scratch.directory().join(file);
        let mut source = files::read_text(&path)?;
        let Some((span, is_outermost)) = random.choice(classes(&sharpsight_syntax::outline(
            source.as_str(),
            &ParseOptions::default(),
        ))) else {
            continue;
        };
        let (name, kind) =
            (format!("Planted{}x", planted.len()), planted.len() % (MEMBERS.len() + TYPES.len()));
        let (at, code) = match MEMBERS.get(kind) {
            Some(member) => (span.end - 1, member),
            None if is_outermost => (span.end, &TYPES[kind - MEMBERS.len()]),
            None => continue,
        };
        source.insert_str(at as usize, &format!("\n{}\n", code.replace('@', &name)));
        files::write(&path, source)?;
        planted.push((name, file));
    }
    let answer = client.json("find_dead_code_candidates", json!({}))?;
    let (mut found, mut high) = (0, 0);
    for (name, file) in &planted {
        let is_it = |id: &str| id.split(['(', '`']).any(|part| part.ends_with(name.as_str()));
        match items(&answer["candidates"]).find(|row| is_it(text(&row["id"]))) {
            Some(row) => {
                (found, high) = (found + 1, high + usize::from(row["confidence"] == "high"))
            }
            None => {
                println!(
                    "missed in {file}: {}",
                    client.call("find_dead_code_candidates", json!({"symbol": name}))?
                )
            }
        }
    }
    println!(
        "{found} of {count} found ({:.1}%), {high} with high confidence",
        percent(found, count)
    );
    Ok(percent(found, count) >= 95.0)
}

pub fn deleted(scratch: &Scratch) -> Result<bool> {
    let answer = Client::of(scratch)?
        .json("find_dead_code_candidates", json!({"includePublicMembers": true}))?;
    let before = roslyn_errors(scratch)?;
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for row in items(&answer["candidates"]).filter(|row| row["confidence"] == "high") {
        let number = |field: &str| row[field].as_u64().unwrap_or(1) as u32;
        by_file
            .entry(text(&row["file"]))
            .or_default()
            .push(LineColumn { line: number("line"), column: number("column") });
    }
    let overview = Client::of(scratch)?.json("project_overview", json!({}))?;
    for (file, places) in &by_file {
        let path = scratch.directory().join(file);
        let mut source = files::read_text(&path)?.trim_start_matches('\u{feff}').to_owned();
        let spans: Option<Vec<_>> =
            places.iter().map(|&place| declaration(&source, place)).collect();
        // Blanks keep every other error in its line.
        for span in spans.with_context(|| {
            format!("a candidate of {file} is no declaration, in {}", overview["solution"])
        })? {
            let blank: String = source[span.range()]
                .bytes()
                .map(|byte| if byte == b'\n' { '\n' } else { ' ' })
                .collect();
            source.replace_range(span.range(), &blank);
        }
        files::write(&path, source)?;
    }
    let after = roslyn_errors(scratch)?;
    let added: BTreeSet<_> = after.difference(&before).collect();
    for (file, line, code) in &added {
        println!("{file}:{line} {code}");
    }
    let count: usize = by_file.values().map(Vec::len).sum();
    println!(
        "{} candidates, {count} of high confidence deleted; Roslyn has {} new errors",
        answer["total"],
        added.len()
    );
    Ok(added.is_empty())
}

/// Under whichever of the file's `#if` symbols make the place active.
fn declaration(source: &str, place: LineColumn) -> Option<Span> {
    let plain = sharpsight_syntax::outline(source, &ParseOptions::default());
    let offset = plain.line_index().offset(place)?;
    let symbols: Vec<_> = plain.consulted_symbols().iter().map(|(name, _)| name.clone()).collect();
    let choices = [Vec::new(), symbols.clone()]
        .into_iter()
        .chain(symbols.iter().map(|symbol| vec![symbol.clone()]));
    let mut trees = choices.map(|defines| {
        sharpsight_syntax::outline(source, &ParseOptions { defines, ..ParseOptions::default() })
    });
    let tree =
        trees.find(|tree| !tree.inactive_spans().iter().any(|span| span.contains(offset)))?;
    let node = tree.node_at(offset);
    let is_container = |kind| {
        matches!(kind, Kind::TypeDecl | Kind::Namespace | Kind::CompilationUnit | Kind::Extension)
    };
    [node]
        .into_iter()
        .chain(node.ancestors())
        .find(|node| node.parent().is_some_and(|parent| is_container(parent.kind())))
        .map(|node| node.span())
}
