//! Orders of growth in several variables: their algebra, and their text.

use std::collections::BTreeSet;
use std::sync::Arc;

const UNIT: f64 = 1000.0;

/// A size that a bound depends on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Var {
    /// `orders`, `this.rows[]` for the largest element, or `~text` for what is no input.
    pub path: Arc<str>,
    /// `.Count`, `.Length`, or nothing for a number.
    pub measure: &'static str,
}

/// One variable's part in a product. The fields' order is that of growth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Factor {
    pub factorial: u32,
    /// The binary logarithm of an exponential's base, in thousandths.
    pub rate: u32,
    /// In thousandths.
    pub degree: u32,
    pub logs: u32,
}

impl Factor {
    pub const ONE: Self = Self { factorial: 0, rate: 0, degree: 0, logs: 0 };
    pub const LOG: Self = Self { logs: 1, ..Self::ONE };
    pub const LINEAR: Self = Self { degree: 1000, ..Self::ONE };
    pub const FACTORIAL: Self = Self { factorial: 1, ..Self::ONE };

    pub fn power(degree: f64) -> Self {
        Self { degree: thousandths(degree), ..Self::ONE }
    }

    pub fn exponential(base: f64) -> Self {
        Self { rate: thousandths(base.log2()), ..Self::ONE }
    }

    pub fn times(self, other: Self) -> Self {
        Self {
            factorial: self.factorial.saturating_add(other.factorial),
            rate: self.rate.saturating_add(other.rate),
            degree: self.degree.saturating_add(other.degree),
            logs: self.logs.saturating_add(other.logs),
        }
    }

    fn text(self, name: &str) -> String {
        let number = |value: f64| ((value * UNIT).round() / UNIT).to_string();
        let base = (f64::from(self.rate) / UNIT).exp2();
        let polynomial = match self.degree {
            0 => String::new(),
            1000 => name.to_owned(),
            2000 => format!("{name}²"),
            3000 => format!("{name}³"),
            degree => format!("{name}^{}", number(f64::from(degree) / UNIT)),
        };
        let logs = ["".to_owned(), format!("log {name}"), format!("log^{} {name}", self.logs)]
            [self.logs.min(2) as usize]
            .clone();
        let exponential = (self.rate > 0).then(|| {
            format!(
                "{}^{name}",
                number(if (base - base.round()).abs() < 0.005 { base.round() } else { base })
            )
        });
        let slow =
            Some(format!("{polynomial} {logs}").trim().to_owned()).filter(|text| !text.is_empty());
        slow.into_iter()
            .chain(exponential)
            .chain((0..self.factorial.min(9)).map(|_| format!("{name}!")))
            .collect::<Vec<_>>()
            .join(" · ")
    }

    /// The growth of a bound's text when all its variables grow together.
    pub fn parse(text: &str) -> Option<Self> {
        let inner = text
            .trim()
            .strip_prefix("O(")?
            .strip_suffix(')')?
            .replace("max(", "")
            .replace(['(', ')'], "");
        let term = |term: &str| {
            let (mut words, mut product) =
                (term.split([' ', '·', '*']).filter(|word| !word.is_empty()), Self::ONE);
            while let Some(word) = words.next() {
                let (base, exponent) = word.split_once('^').unwrap_or((word, "1"));
                product = product.times(match base.parse::<f64>() {
                    _ if base == "log" => words
                        .next()
                        .and(exponent.parse().ok())
                        .map(|logs| Self { logs, ..Self::ONE })?,
                    Ok(_) if exponent == "1" => Self::ONE,
                    Ok(base) => Self::exponential(base),
                    Err(_) if word.ends_with('!') => Self::FACTORIAL,
                    Err(_) if word.ends_with('²') => Self::power(2.0),
                    Err(_) if word.ends_with('³') => Self::power(3.0),
                    Err(_) => Self::power(
                        exponent
                            .parse()
                            .ok()
                            .filter(|_| base.chars().all(|c| c.is_ascii_alphanumeric()))?,
                    ),
                });
            }
            Some(product)
        };
        inner.split(['+', ',']).map(term).collect::<Option<Vec<_>>>()?.into_iter().max()
    }
}

/// Rounded up, so that a bound is never understated.
fn thousandths(value: f64) -> u32 {
    (value * UNIT - 1e-6).ceil().max(0.0) as u32
}

/// A product, in order of variable.
pub type Term = Vec<(Var, Factor)>;

/// A sum of products, none of which another absorbs. The empty one is a constant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bound(Vec<Term>);

fn absorbs(large: &Term, small: &Term) -> bool {
    small
        .iter()
        .all(|(var, factor)| large.iter().any(|(own, larger)| own == var && larger >= factor))
}

fn product(first: &Term, second: &Term) -> Term {
    let mut all = first.clone();
    for (var, factor) in second {
        match all.binary_search_by(|(own, _)| own.cmp(var)) {
            Ok(at) => all[at].1 = all[at].1.times(*factor),
            Err(at) => all.insert(at, (var.clone(), *factor)),
        }
    }
    all
}

impl Bound {
    pub const ONE: Self = Self(Vec::new());

    pub fn of(path: impl Into<Arc<str>>, measure: &'static str) -> Self {
        Self(vec![vec![(Var { path: path.into(), measure }, Factor::LINEAR)]])
    }

    pub fn sum(terms: impl IntoIterator<Item = Term>) -> Self {
        let mut kept: Vec<Term> = Vec::new();
        for mut term in terms {
            term.retain(|(_, factor)| *factor != Factor::ONE);
            if !term.is_empty() && !kept.iter().any(|large| absorbs(large, &term)) {
                kept.retain(|small| !absorbs(&term, small));
                kept.push(term);
            }
        }
        kept.sort();
        Self(kept)
    }

    pub fn terms(&self) -> &[Term] {
        &self.0
    }

    pub fn is_constant(&self) -> bool {
        self.0.is_empty()
    }

    pub fn plus(&self, other: &Self) -> Self {
        if other.is_constant() {
            self.clone()
        } else {
            Self::sum(self.0.iter().chain(&other.0).cloned())
        }
    }

    pub fn times(&self, other: &Self) -> Self {
        if self.is_constant() || other.is_constant() {
            return self.plus(other);
        }
        Self::sum(
            self.0
                .iter()
                .flat_map(|first| other.0.iter().map(move |second| product(first, second))),
        )
        .bounded()
    }

    /// How many times `size` fits in the terms that depend on it.
    pub fn per(&self, size: &Self) -> Self {
        let vars = size.vars();
        let reduced = |(var, it): &(Var, Factor)| {
            (
                var.clone(),
                Factor {
                    degree: it.degree.saturating_sub(if vars.contains(var) { 1000 } else { 0 }),
                    ..*it
                },
            )
        };
        Self::sum(
            self.0
                .iter()
                .filter(|term| term.iter().any(|(var, _)| vars.contains(var)))
                .map(|term| term.iter().map(reduced).collect()),
        )
    }

    pub fn log(&self) -> Self {
        let log = |factor: Factor| match factor {
            Factor { factorial: 1.., .. } => Factor::LINEAR.times(Factor::LOG),
            Factor { rate: 1.., .. } => Factor::LINEAR,
            _ => Factor::LOG,
        };
        Self::sum(self.0.iter().flatten().map(|(var, factor)| vec![(var.clone(), log(*factor))]))
    }

    /// `factor` as a function of this size. None for an exponential of more than a linear size.
    pub fn apply(&self, factor: Factor) -> Option<Self> {
        if factor == Factor::LINEAR || self.is_constant() {
            return Some(self.clone());
        }
        let scale = |part: u32| {
            u32::try_from((u64::from(part) * u64::from(factor.degree)).div_ceil(1000))
                .unwrap_or(u32::MAX)
        };
        let raised = |(var, it): &(Var, Factor)| {
            (
                var.clone(),
                Factor {
                    factorial: scale(it.factorial),
                    rate: scale(it.rate),
                    degree: scale(it.degree),
                    logs: scale(it.logs),
                },
            )
        };
        let mut result = Self::sum(self.0.iter().map(|term| term.iter().map(raised).collect()));
        for _ in 0..factor.logs.min(8) {
            result = result.times(&self.log());
        }
        let steep = Factor { degree: 0, logs: 0, ..factor };
        for term in self.0.iter().filter(|_| steep != Factor::ONE) {
            let [(var, Factor::LINEAR)] = &term[..] else { return None };
            result = result.times(&Self(vec![vec![(var.clone(), steep)]]));
        }
        Some(result)
    }

    pub fn substitute(&self, mut size: impl FnMut(&Var) -> Self) -> Option<Self> {
        self.0.iter().try_fold(Self::ONE, |sum, term| {
            let product = term.iter().try_fold(Self::ONE, |product, (var, factor)| {
                Some(product.times(&size(var).apply(*factor)?))
            })?;
            Some(sum.plus(&product))
        })
    }

    pub fn vars(&self) -> BTreeSet<&Var> {
        self.0.iter().flatten().map(|(var, _)| var).collect()
    }

    /// With too many variables to read, those that are no plain parameter become one, their
    /// largest; and then all do.
    pub fn bounded(self) -> Self {
        const MOST_VARS: usize = 6;
        if self.0.iter().map(Vec::len).sum::<usize>() <= MOST_VARS || self.vars().len() <= MOST_VARS
        {
            return self;
        }
        let largest = Var { path: "~the largest other size that it reaches".into(), measure: "" };
        let merged = |keeps: fn(&Var) -> bool| {
            let renamed = |(var, factor): &(Var, Factor)| {
                vec![(if keeps(var) { var.clone() } else { largest.clone() }, *factor)]
            };
            Self::sum(self.0.iter().map(|term| {
                term.iter().map(renamed).fold(Vec::new(), |all, next| product(&all, &next))
            }))
        };
        Some(merged(|var| !var.path.contains(['~', '.', '['])))
            .filter(|it| it.vars().len() <= MOST_VARS)
            .unwrap_or_else(|| merged(|_| false))
    }

    /// When all variables grow together.
    pub fn overall(&self) -> Factor {
        self.0
            .iter()
            .map(|term| term.iter().fold(Factor::ONE, |all, (_, factor)| all.times(*factor)))
            .max()
            .unwrap_or_default()
    }

    /// `order` gives the variables their letters.
    pub fn text(&self, order: &[Var]) -> String {
        let position = |var: &Var| order.iter().position(|it| it == var).unwrap_or(order.len());
        let mut terms: Vec<Vec<_>> = self
            .0
            .iter()
            .map(|term| term.iter().map(|(var, factor)| (position(var), *factor)).collect())
            .collect();
        terms.iter_mut().for_each(|term| term.sort());
        terms.sort();
        let term = |term: &Vec<(usize, Factor)>| {
            term.iter()
                .map(|(at, factor)| factor.text(&letter(*at)))
                .collect::<Vec<_>>()
                .join(" · ")
        };
        format!(
            "O({})",
            if terms.is_empty() {
                "1".to_owned()
            } else {
                terms.iter().map(term).collect::<Vec<_>>().join(" + ")
            }
        )
    }
}

pub fn letter(position: usize) -> String {
    ["n", "m", "k", "p"]
        .get(position)
        .map_or_else(|| format!("v{}", position + 1), |&letter| letter.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_are_read_back_with_their_growth() {
        let (n, m) = (Bound::of("a", ""), Bound::of("b", ""));
        let order: Vec<_> = n.plus(&m).vars().into_iter().cloned().collect();
        let cases = [
            (Bound::ONE, "O(1)"),
            (n.times(&n.log()).plus(&n), "O(n log n)"),
            (n.times(&m).plus(&m), "O(n · m)"),
            (n.times(&n).plus(&m.log().times(&m.log())), "O(n² + log^2 m)"),
            (n.apply(Factor::power(3f64.log2())).unwrap(), "O(n^1.585)"),
            (n.apply(Factor::exponential(2.0)).unwrap().times(&n), "O(n · 2^n)"),
            (n.apply(Factor::FACTORIAL).unwrap(), "O(n!)"),
        ];
        for (bound, text) in cases {
            assert_eq!(
                (bound.text(&order).as_str(), Factor::parse(text)),
                (text, Some(bound.overall()))
            );
        }
        assert_eq!(
            (Factor::parse("O(max(n, m))"), Factor::parse("fast")),
            (Some(Factor::LINEAR), None)
        );
    }
}
