//! Seeded damage to the conformance suite's sources.

use std::path::Path;
use std::sync::Arc;

use sharpsight_metadata::embedded::Framework;
use sharpsight_semantic::{Bound, CompilationId, FileId, Model, Semantics};

use crate::fixture::{compilation, on_large_stack};

const USINGS: &str = "using System; using System.Linq; using System.Collections.Generic; using System.Threading.Tasks;\n";

fn sources() -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance/Language");
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "cs"));
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// Deletes, repeats or replaces some words and punctuation marks.
fn damaged(text: &str, random: &mut fastrand::Rng) -> String {
    let mut pieces: Vec<&str> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
    for _ in 0..random.usize(1..30) {
        let (at, other) = (random.usize(..pieces.len()), pieces[random.usize(..pieces.len())]);
        match random.u8(..3) {
            0 => pieces[at] = "",
            1 => pieces[at] = other,
            _ => pieces.insert(at, other),
        }
    }
    pieces.concat()
}

/// `SHARPSIGHT_ROUNDS` asks for a longer run.
#[test]
fn damaged_code_binds_to_finished_bodies() {
    let rounds = std::env::var("SHARPSIGHT_ROUNDS").map_or(6, |rounds| rounds.parse().unwrap());
    on_large_stack(|| {
        for (seed, source) in (0..).zip(sources().iter().cycle().take(rounds * sources().len())) {
            let text = USINGS.to_owned() + &damaged(source, &mut fastrand::Rng::with_seed(seed));
            let input = compilation("App", Framework::Net10, &text);
            let (tree, file) =
                (Arc::clone(&input.files[0]), FileId { compilation: CompilationId(0), index: 0 });
            let model = Model::new(vec![input]);
            let semantics = Semantics::as_built(&model);
            for site in model.bodies(file, &tree) {
                let body = semantics.body(&site).unwrap();
                let pending =
                    body.descendants().find(|&id| matches!(body.shape(id), Bound::Pending));
                assert_eq!(
                    pending.map(|id| &text[body[id].span.range()]),
                    None,
                    "seed {seed} left an expression pending"
                );
                semantics.null_flow(&site, &body);
                let stray = body
                    .uses(&model)
                    .into_iter()
                    .find(|found| text.get(found.site.range()).is_none());
                assert_eq!(stray, None, "seed {seed} placed a use outside the text");
            }
            assert!(!semantics.oracle_rows(file).unwrap().is_empty(), "seed {seed} bound nothing");
        }
    });
}
