//! Big-O against the counted growth of methods that are composed at random.
//!
//! Each part is a template. In it `#` is a number that no other part has, and these stand for other
//! parts: `{items}` for a sequence, `{list}` for a list, `{text}` for a string, `{body}` for a
//! statement. What stands before a `|` are the statements that must come first.

use sharpsight_complexity::Factor;
use sharpsight_complexity::snapshot::Snapshot;

use crate::algorithms::{counted_runs, counting};
use crate::harness::Checkout;

const METHODS: usize = 500;
/// How far the measured degree may be from a bound's. That is too coarse to tell a logarithm.
const TOLERANCE: f64 = 0.4;

const INPUT_LISTS: &[&str] = &["left", "right", "note.Items"];
const LISTS: &[&str] = &[
    "var v# = {items}.ToList();|v#",
    "List<Item> v# = [.. {items}];|v#",
    "var v# = new List<Item>(); foreach (var x# in {items}) v#.Add(x#);|v#",
    "var v# = new List<Item>(); foreach (var x# in left) v#.AddRange(right);|v#",
    "var v# = new List<Item>(); Helpers.Fill(v#, {items});|v#",
    "var v# = new List<Item>(); foreach (var x# in {items}) Helpers.Put(v#, x#);|v#",
    "var v# = new List<Item>(); foreach (var x# in left) { var same# = v#; same#.Add(x#); }|v#",
    "var v# = new List<Item>(); IFiller f# = new Forwards(); f#.Fill(v#, {list});|v#",
    "Helpers.Give(left, out var v#);|v#",
    "var v# = (All: {list}, Size: 1);|v#.All",
    "var v# = new[] { {list} };|v#[0]",
    "var v# = new Copy(right);|v#.All",
    "var v# = n > 0 ? {list} : [];|v#",
    "var v# = new Dictionary<int, List<Item>>(); foreach (var x# in left) Helpers.Bucket(v#, 0).Add(x#);|v#[0]",
    "var v# = new Dictionary<int, List<Item>> { [0] = [] }; foreach (var x# in left) v#[0].Add(x#);|v#[0]",
    "var v# = new List<Item>[1]; v#[0] = []; foreach (var x# in {items}) { var b# = v#[0]; b#.Add(x#); }|v#[0]",
    "var v# = new List<Item>(); foreach (var x# in right) v# = [.. v#, x#];|v#",
];
const SEQUENCES: &[&str] = &[
    "var v# = {items}.Where(it => it.Key >= 0);|v#",
    "var v# = {items}.Select(it => it);|v#",
    "var v# = {items}.Concat({items});|v#",
    "var v# = {items}.OrderBy(it => it);|v#",
    "var v# = left.Distinct();|v#",
    "var v# = left.Where(it => !right.Contains(it));|v#",
    "var v# = left.SelectMany(it => right);|v#",
    "var v# = from it in {items} where it.Key >= 0 select it;|v#",
    "var v# = Helpers.Each({items});|v#",
    "var v# = Helpers.Same({items});|v#",
    "var v# = (Query: {items}.Where(it => it.Key >= 0), Size: 1);|v#.Query",
    "var v# = new Bag(); foreach (var x# in left) v#.Put(x#);|v#",
    "IEnumerable<Item> v# = left; foreach (var x# in right) v# = v#.Where(it => it != x#);|v#",
];
const INPUT_TEXTS: &[&str] = &["text", "note.Text"];
const TEXTS: &[&str] = &[
    "var v# = {text}.ToUpper();|v#",
    "var v# = $\"{note}\";|v#",
    "var v# = new string('c', n);|v#",
    "var v# = \"\"; foreach (var x# in left) v# += \"word\";|v#",
    "var v# = \"\"; foreach (var x# in left) v# = $\"{v#},{x#.Key % 7}\";|v#",
    "var v# = \"\"; for (var i# = 0; i# < n; i#++) v# = string.Concat(v#, \"word\");|v#",
    "var v# = \"\"; for (var i# = 0; i# < n; i#++) v# = Helpers.Extend(v#);|v#",
    "var v# = \"\"; for (var i# = 0; i# < n; i#++) { var next# = v# + \"word\"; v# = next#; }|v#",
    "var v# = left.Aggregate(\"\", (all, it) => all + \"word\");|v#",
    "var b# = new StringBuilder(); foreach (var x# in {items}) b#.Append(\"word\"); var v# = b#.ToString();|v#",
    "var v# = new StringBuilder().Append('-', n).ToString();|v#",
    "var v# = string.Join(\",\", {items}.Select(it => it.Key % 7));|v#",
];
const LOOPS: &[&str] = &[
    "foreach (var x# in {items}) { {body} }",
    "foreach (var x# in {items}) { if (x#.Key < 0) continue; {body} }",
    "for (var i# = 0; i# < {list}.Count; i#++) { {body} }",
    "for (var i# = 0; i# < {text}.Length; i#++) { {body} }",
    "for (var i# = n; i# > 0; i# -= 2) { {body} }",
    "var i# = 0; do { {body} } while (++i# < n);",
    "var q# = new Queue<Item>({list}); while (q#.TryDequeue(out _)) { {body} }",
    "void Round#(Item x#) { {body} } {list}.ForEach(Round#);",
    "void Round#(int i#) { {body} } Helpers.Times(n, Round#);",
    "int Round#() { {body} return 1; } sum += {items}.Sum(it => Round#());",
];
const OPERATIONS: &[&str] = &[
    "sum++;",
    "sum += {list}.Count;",
    "if ({list}.Contains(Item.Absent)) sum++;",
    "sum += {list}.IndexOf(Item.Absent);",
    "sum += {items}.Count(it => it.Key < 0);",
    "if ({items}.Any(it => it.Key < 0)) sum++;",
    "sum += {items}.ToArray().Length;",
    "sum += new HashSet<Item>({items}).Count;",
    "var s# = {items}.ToList(); s#.Sort();",
    "sum += Helpers.Sum({items});",
    "Meter m# = new SlowMeter(); sum += m#.Read({items});",
    "_ = new Copy({items});",
    "_ = new NamedCopy({items});",
    "note.Total += 1;",
    "note.Total++;",
    "if ({items}.ToArray() is [_, .. var rest#]) sum += rest#.Length;",
    "sum += {text}.Substring(1).Length;",
    "sum += {text}[1..].Length;",
    "sum += ({text} + \"!\").Length;",
    "sum += $\"<{{text}}>\".Length;",
    "sum += {text}.ToCharArray().Length;",
    "sum += Helpers.Down(n, \"\");",
];

struct Composer {
    random: fastrand::Rng,
    parts: usize,
    /// The statements that make the values which the method uses.
    preparation: String,
}

impl Composer {
    /// One or two statements, each in up to two loops.
    fn method(&mut self, name: &str) -> String {
        let mut statements = String::new();
        for _ in 0..self.random.usize(1..=2) {
            let loops = *self.random.choice(&[0, 1, 1, 1, 2]).unwrap();
            statements += &self.statement(loops);
        }
        format!(
            "public static int {name}(List<Item> left, List<Item> right, string text, Note note, \
             int n) {{ var sum = 0; {}{statements}return sum; }}\n",
            std::mem::take(&mut self.preparation)
        )
    }

    fn statement(&mut self, loops: usize) -> String {
        if loops == 0 {
            return self.part(OPERATIONS, 0) + " ";
        }
        self.part(LOOPS, 0).replace("{body}", &self.statement(loops - 1)) + " "
    }

    /// `depth` is the number of values that this one goes into. The deeper ones are inputs.
    fn part(&mut self, templates: &[&str], depth: usize) -> String {
        self.parts += 1;
        let mut text = self.random.choice(templates).unwrap().replace('#', &self.parts.to_string());
        for hole in ["{items}", "{list}", "{text}"] {
            while text.contains(hole) {
                let is_input = self.random.usize(..3) <= depth;
                let kind = match hole {
                    "{text}" if is_input => INPUT_TEXTS,
                    "{text}" => TEXTS,
                    _ if is_input => INPUT_LISTS,
                    "{items}" if self.random.bool() => SEQUENCES,
                    _ => LISTS,
                };
                text = text.replacen(hole, &self.part(kind, depth + 1), 1);
            }
        }
        let Some((before, value)) = text.split_once('|') else { return text };
        self.preparation += &format!("{before} ");
        value.to_owned()
    }
}

/// The power of the size by which the last two counts differ, less what a bound's logarithms explain.
fn measured_degree(counts: &[(f64, f64)], bound: Factor) -> f64 {
    let [.., (small, before), (large, after)] = *counts else { panic!("too few counts") };
    let logarithms = (large.log2() / small.log2()).powi(bound.logs as i32);
    (after / before / logarithms).log2() / (large / small).log2()
}

#[test]
#[ignore = "needs the .NET SDK"]
fn no_bound_of_a_composed_method_is_below_its_counted_growth_and_most_are_tight() {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut composer =
        Composer { random: fastrand::Rng::with_seed(seed), parts: 0, preparation: String::new() };
    let methods: Vec<_> = (0..METHODS).map(|at| composer.method(&format!("M{at}"))).collect();
    let checkout = Checkout::fixture("composed");
    let class =
        format!("using System.Text;\npublic static class Composed {{\n{}}}", methods.concat());
    checkout.write("Composed.cs", class);
    let snapshot = Snapshot::parse(&checkout.run(&["analyze", "--snapshot"]).stdout).unwrap();
    for file in ["Composed.cs", "Helpers.cs"] {
        checkout.write(file, counting(&checkout.read(file)));
    }

    let mut verdicts = Vec::new();
    for ((name, counts), method) in counted_runs(&checkout).into_iter().zip(&methods) {
        let member = snapshot.members().find(|it| it.display_name == name).unwrap();
        let bound = member.big_o.value.as_deref().and_then(Factor::parse);
        let excess = bound.map(|it| measured_degree(&counts, it) - f64::from(it.degree) / 1000.0);
        let verdict = match excess {
            None => "unknown",
            Some(excess) if excess > TOLERANCE => "below",
            Some(excess) if excess < -TOLERANCE => "loose",
            Some(_) => "tight",
        };
        if verdict != "tight" {
            print!("{verdict} {} {excess:.2?} {method}", member.verdict());
        }
        verdicts.push(verdict);
    }
    let [tight, loose, unknown, below] = ["tight", "loose", "unknown", "below"]
        .map(|verdict| verdicts.iter().filter(|&&it| it == verdict).count());
    println!("{METHODS} methods: {tight} tight, {loose} loose, {unknown} unknown, {below} below");
    assert!(verdicts.len() == METHODS && below == 0 && tight * 100 >= METHODS * 75);
}
