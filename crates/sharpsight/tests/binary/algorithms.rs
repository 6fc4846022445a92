//! Big-O against the growth that counting operations in real runs shows.

use sharpsight_complexity::Factor;
use sharpsight_syntax::{Kind, ParseOptions, Shape, parse};

use crate::harness::Checkout;

/// A missing logarithm changes the ratio by more than this, which the test checks too.
const TOLERANCE: f64 = 1.25;

/// The source with a tick in each loop and function.
pub fn counting(text: &str) -> String {
    let (tree, mut insertions) = (parse(text, &ParseOptions::default()), Vec::new());
    for node in tree.root().descendants() {
        let body = match node.shape() {
            Shape::While { body, .. }
            | Shape::Do { body, .. }
            | Shape::For { body, .. }
            | Shape::ForEach { body, .. }
            | Shape::Lambda { body, .. }
            | Shape::Arrow { expr: body } => body,
            Shape::Method { body: Some(body), .. }
            | Shape::LocalFunction { body: Some(body), .. }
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

/// Runs a fixture, and gives each method's name with its count at each size.
pub fn counted_runs(checkout: &Checkout) -> Vec<(String, Vec<(f64, f64)>)> {
    let mut runs = Vec::new();
    for line in checkout.dotnet(&["run"]).lines() {
        let Some((name, counts)) = line.strip_prefix("count ").and_then(|it| it.split_once(' '))
        else {
            continue;
        };
        let pairs = counts.split(' ').filter_map(|it| it.split_once('='));
        let counts = pairs.map(|(size, count)| (size.parse().unwrap(), count.parse().unwrap()));
        runs.push((name.to_owned(), counts.collect()));
    }
    runs
}

fn value(factor: Factor, size: f64) -> f64 {
    let factorial: f64 = (1..=size.min(170.0) as u32).map(f64::from).product();
    factorial.powi(factor.factorial as i32)
        * (size * f64::from(factor.rate) / 1000.0).exp2()
        * size.powf(f64::from(factor.degree) / 1000.0)
        * size.log2().powi(factor.logs as i32)
}

/// How much faster than a bound the counts grow, from the square root of the largest size up to it.
/// Each end is the mean of neighbouring sizes, since a table that doubles makes counts jump.
fn excess(counts: &[(f64, f64)], bound: Factor) -> f64 {
    let largest = counts[counts.len() - 1].0;
    let (smaller, neighbours) =
        if largest > 32.0 { (largest.sqrt().max(32.0), 3) } else { (largest - 4.0, 1) };
    let up_to = |size: f64| {
        let nearest = counts.iter().rev().filter(|it| it.0 <= size).take(neighbours);
        nearest.map(|it| it.1 / value(bound, it.0)).sum::<f64>()
    };
    up_to(largest) / up_to(smaller)
}

/// Whether counts are a multiple of a bound with a logarithm, less a smaller term, as a sort's
/// `2n log n - 9n` is. Such counts outgrow the bound at any size that can be run, yet each doubling
/// adds the same to their logarithmic factor.
fn lacks_only_a_smaller_term(counts: &[(f64, f64)], bound: Factor) -> bool {
    let (last, log) = (counts.len() - 1, |at: usize| counts[at].0.log2());
    let factor = |at: usize| counts[at].1 / value(Factor { logs: 0, ..bound }, counts[at].0);
    // Sizes are half an octave apart.
    let slope = |at| {
        (factor(at) - factor(at - 2))
            / (log(at).powi(bound.logs as i32) - log(at - 2).powi(bound.logs as i32))
    };
    // One more logarithm would raise the slope by the square of this.
    bound.logs > 0 && slope(last) / slope(last - 4) < (log(last) / log(last - 4)).sqrt()
}

fn judge(counts: &[(f64, f64)], bound: Factor) -> &'static str {
    match excess(counts, bound) {
        ratio if ratio > TOLERANCE && !lacks_only_a_smaller_term(counts, bound) => "below",
        ratio if ratio < 1.0 / TOLERANCE => "loose",
        _ => "tight",
    }
}

#[test]
#[ignore = "needs the .NET SDK"]
fn no_bound_is_below_the_counted_growth_and_most_are_tight() {
    let checkout = Checkout::fixture("algorithms");
    let snapshot = sharpsight_complexity::snapshot::Snapshot::parse(
        &checkout.run(&["analyze", "--snapshot"]).stdout,
    )
    .unwrap();
    for file in ["Loops.cs", "Collections.cs", "Recursion.cs"] {
        checkout.write(file, counting(&checkout.read(file)));
    }
    let mut verdicts = Vec::new();
    for (name, mut counts) in counted_runs(&checkout) {
        // The first sizes pay for loading types, and a shift overflows at the last.
        counts.truncate(
            counts
                .windows(2)
                .position(|pair| pair[1].1 * 1000.0 < pair[0].1)
                .map_or(usize::MAX, |at| at + 1),
        );
        let member = snapshot
            .members()
            .find(|it| it.display_name == name && it.stable_id.starts_with("M:Algorithms."))
            .unwrap();
        let bound = member.big_o.value.as_deref().and_then(Factor::parse);
        let verdict = bound.map_or("unknown", |bound| judge(&counts, bound));
        println!(
            "{verdict} {name} {} {:.2?}",
            member.verdict(),
            bound.map(|bound| excess(&counts, bound))
        );
        if let Some(bound) = bound.filter(|bound| verdict == "tight" && bound.logs > 0) {
            let too_low = Factor { logs: bound.logs - 1, ..bound };
            assert_eq!(
                judge(&counts, too_low),
                "below",
                "a missing logarithm would go unseen in {name}"
            );
        }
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
    assert!(
        verdicts.len() >= 100 && count("below") == 0 && count("tight") * 100 >= verdicts.len() * 86
    );
}
