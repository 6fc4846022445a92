//! Whether rename cries wolf: how many private and internal members have a risk named.

use anyhow::{Context, Result};
use serde_json::json;
use sharpsight_syntax::{Kind, Modifiers, Node, ParseOptions, Shape};

use super::percent;
use super::renames::declared;
use crate::client::{Client, items, text};
use crate::files;
use crate::scratch::Scratch;

/// Whether it is a private or internal member of a class or a struct. One with an attribute is left
/// out, since a framework may see that.
fn is_hidden_member(node: &Node) -> bool {
    let (Shape::Method { attributes, modifiers, interface: None, .. }
    | Shape::Property { attributes, modifiers, interface: None, .. }
    | Shape::Field { attributes, modifiers, .. }) = node.shape()
    else {
        return false;
    };
    attributes.is_empty()
        && modifiers.intersects(Modifiers::PRIVATE | Modifiers::INTERNAL)
        && node.parent().is_some_and(|parent| parent.kind() == Kind::TypeDecl)
}

pub fn check(scratch: &Scratch, count: usize, seed: u64) -> Result<bool> {
    let mut client = Client::of(scratch)?;
    let overview = client.json("project_overview", json!({"fileFilter": ".cs"}))?;
    let mut members = Vec::new();
    for file in items(&overview["files"]).map(|row| text(&row["file"])) {
        let source = files::read_text(&scratch.directory().join(file))?;
        let tree = sharpsight_syntax::outline(
            source.trim_start_matches('\u{feff}'),
            &ParseOptions::default(),
        );
        for name in tree.root().descendants().filter(is_hidden_member).filter_map(declared) {
            let at = tree.line_index().line_column(name.span().start);
            members.push((format!("{file}:{}:{}", at.line, at.column), name.text().to_owned()));
        }
    }
    fastrand::Rng::with_seed(seed).shuffle(&mut members);
    let members = members.get(..count).context("the solution has too few such members")?;
    let mut clean = 0;
    for (place, name) in members {
        let preview = client
            .json("preview_rename", json!({"symbol": place, "newName": format!("{name}Zq7")}))?;
        if preview["safe"] == true {
            clean += 1;
        } else {
            println!("{name} at {place}: {}", preview.get("message").unwrap_or(&preview["risks"]));
        }
    }
    println!("{clean} of {count} are safe to rename, with no risk named");
    Ok(percent(clean, count) >= 95.0)
}
