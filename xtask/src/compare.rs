//! Scores our rows against Roslyn's. docs/conformance.md defines the rows and the figures.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};

/// Marks a place of Roslyn's that is not scored.
const UNSCORED: &str = "?";
const METHODS: &str = "name: method";
/// A smaller group cannot be the worst one.
const LARGE_GROUP: usize = 100;

/// The first six fields of a row, with their tabs: project, framework, file, line, column and role.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place<'a>(&'a str);

impl<'a> Place<'a> {
    pub fn fields(self) -> [&'a str; 6] {
        let mut fields = self.0.split('\t');
        std::array::from_fn(|_| fields.next().unwrap_or_default())
    }

    fn compilation(self) -> &'a str {
        self.without_last(4)
    }

    fn line(self) -> &'a str {
        self.without_last(2)
    }

    fn without_last(self, fields: usize) -> &'a str {
        self.0.rsplitn(fields + 1, '\t').last().unwrap_or_default()
    }

    /// Sorts as a reader goes through the files.
    pub fn order(self) -> impl Ord + use<'a> {
        let [project, framework, file, line, column, role] = self.fields();
        (file, project, framework, line.parse::<u32>().ok(), column.parse::<u32>().ok(), role)
    }
}

pub struct Row<'a> {
    pub place: Place<'a>,
    pub value: &'a str,
    pub damaged: bool,
}

/// `source` names the text in errors.
pub fn parse_rows<'a>(source: &str, text: &'a str) -> Result<Vec<Row<'a>>> {
    let row = |(index, line): (usize, &'a str)| {
        let sixth_tab = line.match_indices('\t').nth(5);
        let (end, _) =
            sixth_tab.with_context(|| format!("{source}:{}: a row has seven fields", index + 1))?;
        let (value, state) = line[end + 1..].split_once('\t').unwrap_or((&line[end + 1..], ""));
        Ok(Row { place: Place(&line[..end]), value, damaged: state == "damaged" })
    };
    text.lines().enumerate().map(row).collect()
}

#[derive(Clone, Copy, Default)]
struct Tally {
    agree: usize,
    missing: usize,
    wrong: usize,
}

impl Tally {
    fn rows(self) -> usize {
        self.agree + self.missing + self.wrong
    }

    fn share(self, count: usize) -> f64 {
        100.0 * count as f64 / self.rows().max(1) as f64
    }

    fn agreement(self) -> f64 {
        self.share(self.agree)
    }

    fn add(&mut self, verdict: Option<Verdict>) {
        match verdict {
            None => self.agree += 1,
            Some(Verdict::Missing) => self.missing += 1,
            Some(_) => self.wrong += 1,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Missing,
    Wrong,
    Extra,
}

/// A disagreement in sound code.
pub struct Difference<'a> {
    place: Place<'a>,
    verdict: Verdict,
    group: &'a str,
    roslyn: &'a str,
    ours: Vec<&'a str>,
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [_, framework, file, line, column, role] = self.place.fields();
        let verdict = match self.verdict {
            Verdict::Missing => "missing",
            Verdict::Wrong => "wrong",
            Verdict::Extra => "extra",
        };
        let ours = if self.ours.is_empty() { "-".to_owned() } else { self.ours.join(" ") };
        write!(
            f,
            "{file}:{line}:{column} [{framework}] {role} {verdict}\n  roslyn {}\n  ours   {ours}",
            self.roslyn
        )
    }
}

/// Percentages: what was measured, or the limits that it must keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figures {
    pub agree: f64,
    pub methods: f64,
    pub worst_group: f64,
    pub damaged: f64,
    pub wrong: f64,
    pub extra: f64,
}

impl Figures {
    pub const NO_LIMITS: Self = Self {
        agree: 0.0,
        methods: 0.0,
        worst_group: 0.0,
        damaged: 0.0,
        wrong: 100.0,
        extra: 100.0,
    };
}

/// Displays as the table of scores.
#[derive(Default)]
pub struct Comparison<'a> {
    groups: BTreeMap<&'a str, Tally>,
    sound: Tally,
    damaged: Tally,
    extra: usize,
    /// In the order of the files.
    pub differences: Vec<Difference<'a>>,
}

impl<'a> Comparison<'a> {
    pub fn new(roslyn: &[Row<'a>], ours: &[Row<'a>]) -> Self {
        let (expected, got) = (by_place(roslyn), by_place(ours));
        let damaged: FxHashSet<_> =
            roslyn.iter().filter(|row| row.damaged).map(|row| row.place).collect();
        let mut result = Self::default();
        for (&place, values) in &expected {
            let ours = got.get(&place).map_or(&[][..], Vec::as_slice);
            let is_wrong = ours.iter().any(|value| *value == UNSCORED || !values.contains(value));
            for &value in values.iter().filter(|value| **value != UNSCORED) {
                let verdict = if is_wrong {
                    Some(Verdict::Wrong)
                } else {
                    (!ours.contains(&value)).then_some(Verdict::Missing)
                };
                if damaged.contains(&place) {
                    result.damaged.add(verdict);
                    continue;
                }
                let group = group(place.fields()[5], value);
                result.groups.entry(group).or_default().add(verdict);
                result.sound.add(verdict);
                let difference = |verdict| Difference {
                    place,
                    verdict,
                    group,
                    roslyn: value,
                    ours: ours.to_vec(),
                };
                result.differences.extend(verdict.map(difference));
            }
        }

        let damaged_lines: FxHashSet<_> = damaged.iter().map(|place| place.line()).collect();
        let compilations: FxHashSet<_> = expected.keys().map(|place| place.compilation()).collect();
        for (place, ours) in got {
            if !expected.contains_key(&place)
                && compilations.contains(place.compilation())
                && !damaged_lines.contains(place.line())
            {
                result.extra += 1;
                result.differences.push(Difference {
                    place,
                    verdict: Verdict::Extra,
                    group: "extra",
                    roslyn: "-",
                    ours,
                });
            }
        }
        result
            .differences
            .sort_by_cached_key(|difference| (difference.place.order(), difference.roslyn));
        result
    }

    /// At most `count` differences, spread evenly over those whose group starts with `only`.
    pub fn sample(&self, only: &str, count: usize) -> Vec<&Difference<'a>> {
        let chosen: Vec<_> = self
            .differences
            .iter()
            .filter(|difference| difference.group.starts_with(only))
            .collect();
        let count = count.min(chosen.len());
        (0..count).map(|step| chosen[step * chosen.len() / count]).collect()
    }

    pub fn figures(&self) -> Figures {
        let large_groups = self.groups.values().filter(|tally| tally.rows() >= LARGE_GROUP);
        Figures {
            agree: self.sound.agreement(),
            methods: self.groups.get(METHODS).map_or(0.0, |tally| tally.agreement()),
            worst_group: large_groups.map(|tally| tally.agreement()).fold(100.0, f64::min),
            damaged: if self.damaged.rows() == 0 { 100.0 } else { self.damaged.agreement() },
            wrong: self.sound.share(self.sound.wrong),
            extra: self.sound.share(self.extra),
        }
    }

    /// A comparison of no rows never passes.
    pub fn passes(&self, limits: Figures) -> bool {
        let figures = self.figures();
        self.sound.rows() > 0
            && figures.agree >= limits.agree
            && figures.methods >= limits.methods
            && figures.worst_group >= limits.worst_group
            && figures.damaged >= limits.damaged
            && figures.wrong <= limits.wrong
            && figures.extra <= limits.extra
    }
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:16}{:>9}{:>9}{:>9}{:>7}", "", "rows", "agree %", "missing", "wrong")?;
        for (name, tally) in self.groups.iter().chain([(&"(damaged code)", &self.damaged)]) {
            writeln!(
                f,
                "{name:16}{:9}{:9.2}{:9}{:7}",
                tally.rows(),
                tally.agreement(),
                tally.missing,
                tally.wrong
            )?;
        }
        let Figures { agree, methods, worst_group, damaged, wrong, extra } = self.figures();
        write!(
            f,
            "agree {agree:.3}%, methods {methods:.3}%, worst group {worst_group:.2}%, damaged \
             {damaged:.2}%, "
        )?;
        write!(f, "wrong {wrong:.3}%, extra {extra:.3}%, of {} sound rows", self.sound.rows())
    }
}

/// The distinct values at each place, sorted.
fn by_place<'a>(rows: &[Row<'a>]) -> FxHashMap<Place<'a>, Vec<&'a str>> {
    let mut places = FxHashMap::<_, Vec<_>>::default();
    for row in rows {
        let values = places.entry(row.place).or_default();
        if let Err(position) = values.binary_search(&row.value) {
            values.insert(position, row.value);
        }
    }
    places
}

/// Names are split by what they bind to, so that the easy kinds cannot hide the hard ones.
fn group<'a>(role: &'a str, id: &str) -> &'a str {
    match (role, id.split(':').next()) {
        ("name", Some("M")) => METHODS,
        ("name", Some("P" | "F" | "E")) => "name: member",
        ("name", Some("T")) => "name: type",
        ("name", Some("N")) => "name: namespace",
        ("name", _) => "name: local",
        _ => role,
    }
}

#[cfg(test)]
mod tests {
    use super::{Comparison, Figures, parse_rows};

    fn rows(lines: &[&str]) -> String {
        lines.iter().map(|line| line.replace(' ', "\t") + "\n").collect()
    }

    #[test]
    fn rows_agree_or_are_missing_wrong_extra_or_unscored() {
        let roslyn = rows(&[
            "p - a.cs 1 1 name M:Agrees sound",
            "p - a.cs 2 1 name M:Wanted sound",
            "p - a.cs 3 1 implements M:First sound",
            "p - a.cs 3 1 implements M:Second sound",
            "p - a.cs 4 1 name ? sound",
            "p - a.cs 5 1 name T:Doubtful damaged",
        ]);
        let ours = rows(&[
            "p - a.cs 1 1 name M:Agrees",
            "p - a.cs 2 1 name M:Wanted",
            "p - a.cs 2 1 name M:Other",
            "p - a.cs 3 1 implements M:First",
            "p - a.cs 4 1 name T:Unscored",
            "p - a.cs 5 9 name T:OnDamagedLine",
            "p - a.cs 10 1 name T:Extra",
            "p net48 a.cs 1 1 name T:NotCompiledByRoslyn",
        ]);
        let comparison = Comparison::new(
            &parse_rows("roslyn", &roslyn).unwrap(),
            &parse_rows("ours", &ours).unwrap(),
        );
        let figures = Figures {
            agree: 50.0,
            methods: 50.0,
            worst_group: 100.0,
            damaged: 0.0,
            wrong: 25.0,
            extra: 25.0,
        };
        assert_eq!(comparison.figures(), figures);
        assert!(comparison.passes(figures));
        assert!(!comparison.passes(Figures { extra: 24.9, ..figures }));
        assert!(!comparison.passes(Figures { damaged: 0.1, ..figures }));

        let shown =
            |only| comparison.sample(only, 9).iter().map(ToString::to_string).collect::<Vec<_>>();
        assert_eq!(
            shown("name"),
            ["a.cs:2:1 [-] name wrong\n  roslyn M:Wanted\n  ours   M:Other M:Wanted"]
        );
        assert_eq!(shown("")[2], "a.cs:10:1 [-] name extra\n  roslyn -\n  ours   T:Extra");
    }

    #[test]
    fn nothing_to_compare_is_a_failure() {
        assert!(!Comparison::new(&[], &[]).passes(Figures::NO_LIMITS));
    }

    #[test]
    fn a_short_row_is_refused_with_its_line() {
        let text = rows(&["p - a.cs 1 1 name T:A", "p - a.cs 1 1 name"]);
        assert_eq!(
            parse_rows("ours.tsv", &text).err().unwrap().to_string(),
            "ours.tsv:2: a row has seven fields"
        );
    }
}
