//! Big-O against the growth that counting operations in real runs shows.

use sharpsight_complexity::Factor;
use sharpsight_syntax::{Kind, ParseOptions, Shape, parse};

use crate::harness::Checkout;

/// Between the two sizes, a missing logarithm changes the ratio by more than this.
const TOLERANCE: f64 = 1.25;

/// The source with a tick in each loop and function.
fn counting(text: &str) -> String {
    let (tree, mut insertions) = (parse(text, &ParseOptions::default()), Vec::new());
    for node in tree.root().descendants() {
        let body = match node.shape() {
            Shape::While { body, .. }
            | Shape::Do { body, .. }
            | Shape::For { body, .. }
            | Shape::ForEach { body, .. }
            | Shape::Lambda { body, .. }
            | Shape::Arrow { expr: body } => body,
            Shape::Method { body: Some(body), .. } | Shape::LocalFunction { body: Some(body), .. }
                if body.kind() == Kind::Block =>
            {
                body
            }
            _ => continue,
        };
        let (before, after) = if matches!(node.kind(), Kind::Lambda | Kind::Arrow) {
            ("Counter.Pass(", ")")
        } else {
            ("{ Counter.Tick(); ", "}")
        };
        insertions.extend([(body.span().start, before), (body.span().end, after)]);
    }
    insertions.sort();
    insertions.iter().rev().fold(text.to_owned(), |mut text, &(at, part)| {
        text.insert_str(at as usize, part);
        text
    })
}

fn value(factor: Factor, size: f64) -> f64 {
    let factorial: f64 = (1..=size as u32).map(f64::from).product();
    factorial.powi(factor.factorial as i32)
        * (size * f64::from(factor.rate) / 1000.0).exp2()
        * size.powf(f64::from(factor.degree) / 1000.0)
        * size.log2().powi(factor.logs as i32)
}

#[test]
#[ignore = "needs the .NET SDK"]
fn no_bound_is_below_the_counted_growth_and_most_are_tight() {
    let checkout = Checkout::fixture("algorithms");
    let snapshot =
        sharpsight_complexity::snapshot::Snapshot::parse(&checkout.run(&["analyze", "--snapshot"]).stdout).unwrap();
    for file in ["Loops.cs", "Collections.cs", "Recursion.cs"] {
        checkout.write(file, counting(&checkout.read(file)));
    }
    let (output, mut verdicts) = (checkout.dotnet(&["run"]), Vec::new());
    for (name, counts) in output.lines().filter_map(|line| line.strip_prefix("count ")?.split_once(' ')) {
        let mut counts: Vec<(f64, f64)> = counts
            .split(' ')
            .filter_map(|it| it.split_once('='))
            .map(|(size, count)| (size.parse().unwrap(), count.parse().unwrap()))
            .collect();
        // The first sizes pay for loading types, and a shift overflows at the last.
        counts.truncate(
            counts.windows(2).position(|pair| pair[1].1 * 1000.0 < pair[0].1).map_or(usize::MAX, |at| at + 1),
        );
        let large = *counts.last().unwrap();
        let small = *counts
            .iter()
            .rfind(|it| it.0 <= if large.0 > 32.0 { (large.0 / 32.0).max(32.0) } else { large.0 - 4.0 })
            .unwrap();
        let member =
            snapshot.members().find(|it| it.display_name == name && it.stable_id.starts_with("M:Algorithms.")).unwrap();
        let ratio = member
            .big_o
            .value
            .as_deref()
            .and_then(Factor::parse)
            .map(|bound| large.1 / small.1 / (value(bound, large.0) / value(bound, small.0)));
        let verdict = ratio.map_or("unknown", |ratio| {
            if ratio > TOLERANCE {
                "below"
            } else if ratio < 1.0 / TOLERANCE {
                "loose"
            } else {
                "tight"
            }
        });
        println!("{verdict} {name} {} {ratio:.2?} {small:?} {large:?}", member.verdict());
        verdicts.push(verdict);
    }
    let count = |verdict| verdicts.iter().filter(|&&it| it == verdict).count();
    println!(
        "{} algorithms: {} tight, {} loose, {} unknown, {} below",
        verdicts.len(),
        count("tight"),
        count("loose"),
        count("unknown"),
        count("below")
    );
    assert!(verdicts.len() >= 100 && count("below") == 0 && count("tight") * 100 >= verdicts.len() * 85);
}
