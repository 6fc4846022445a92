//! The algebra of orders of growth in several variables.
//!
//! `O(n² · m + log k)` is a [`Growth`] of two [`Term`]s. The first has the [`Factor`]s `²` and
//! linear, each of one [`Var`].

use std::collections::BTreeSet;
use std::sync::Arc;

/// Degrees and rates are kept in thousandths, so that they compare exactly.
pub const UNIT: f64 = 1000.0;
/// A growth with more variables than this is too long to read.
const MAX_VARS: usize = 6;
const MAX_LOGS: u32 = 8;
/// What starts the path of a size that means the same in every function, as a static field's does.
pub const SHARED: &str = "~::";
pub const OTHER_STRINGS: &str = "~the longest other string";

/// How a value is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SizeKind {
    /// A number is its own size.
    Magnitude,
    Count,
    Length,
    /// The length of a string.
    Text,
}

impl SizeKind {
    pub fn counts_elements(self) -> bool {
        self != Self::Magnitude
    }

    /// What follows a value's name to give its size.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Magnitude => "",
            Self::Count => ".Count",
            Self::Length | Self::Text => ".Length",
        }
    }
}

/// A size that a growth depends on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Var {
    /// `orders`, `this.rows[]` for the largest element, or `~text` for what is no input.
    pub path: Arc<str>,
    pub kind: SizeKind,
}

impl Var {
    /// Linear growth in this variable.
    pub fn growth(&self) -> Growth {
        Growth::of(self.path.clone(), self.kind)
    }

    /// Whether it is the size of a parameter itself, and not of something reached through one.
    pub fn is_parameter(&self) -> bool {
        !self.path.contains(['~', '.', '['])
    }
}

/// One variable's part in a product. The fields are in order of growth, so factors compare by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Factor {
    /// The power of `n!`.
    pub factorial: u32,
    /// The binary logarithm of an exponential's base, in thousandths: 1000 for `2^n`.
    pub rate: u32,
    /// The power of `n`, in thousandths.
    pub degree: u32,
    /// The power of `log n`.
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

    /// Just its exponential and factorial parts.
    pub fn without_powers(self) -> Self {
        Self { degree: 0, logs: 0, ..self }
    }

    /// This factor to a power, which is given in thousandths.
    fn raised(self, degree: u32) -> Self {
        let scale = |part: u32| {
            let scaled = (u64::from(part) * u64::from(degree)).div_ceil(1000);
            u32::try_from(scaled).unwrap_or(u32::MAX)
        };
        Self {
            factorial: scale(self.factorial),
            rate: scale(self.rate),
            degree: scale(self.degree),
            logs: scale(self.logs),
        }
    }

    fn log(self) -> Self {
        match self {
            Self { factorial: 1.., .. } => Self::LINEAR.times(Self::LOG),
            Self { rate: 1.., .. } => Self::LINEAR,
            _ => Self::LOG,
        }
    }
}

/// This rounds up, so that a bound is never understated.
fn thousandths(value: f64) -> u32 {
    (value * UNIT - 1e-6).ceil().max(0.0) as u32
}

/// A product, in order of variable.
pub type Term = Vec<(Var, Factor)>;

/// Whether `small` adds nothing to a sum that has `large`, as `n` adds nothing to `n · m`.
fn absorbs(large: &Term, small: &Term) -> bool {
    small
        .iter()
        .all(|(var, factor)| large.iter().any(|(own, larger)| own == var && larger >= factor))
}

fn multiply(term: &mut Term, var: &Var, factor: Factor) {
    match term.binary_search_by(|(own, _)| own.cmp(var)) {
        Ok(position) => {
            let (_, own) = &mut term[position];
            *own = own.times(factor);
        }
        Err(position) => term.insert(position, (var.clone(), factor)),
    }
}

fn product(first: &Term, second: &Term) -> Term {
    let mut product = first.clone();
    for (var, factor) in second {
        multiply(&mut product, var, *factor);
    }
    product
}

/// A sum of products, none of which another absorbs. The empty one is a constant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Growth(Vec<Term>);

impl Growth {
    pub const ONE: Self = Self(Vec::new());

    /// Linear growth in the size of one value.
    pub fn of(path: impl Into<Arc<str>>, kind: SizeKind) -> Self {
        Self(vec![vec![(Var { path: path.into(), kind }, Factor::LINEAR)]])
    }

    /// Linear growth in a size that is no input, and that words describe.
    pub fn described(words: &str) -> Self {
        Self::of(format!("{SHARED}{words}"), SizeKind::Magnitude)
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

    pub fn vars(&self) -> BTreeSet<&Var> {
        self.0.iter().flatten().map(|(var, _)| var).collect()
    }

    pub fn is_constant(&self) -> bool {
        self.0.is_empty()
    }

    /// How it grows when all its variables grow together.
    pub fn overall(&self) -> Factor {
        let of_term = |term: &Term| term.iter().fold(Factor::ONE, |all, (_, it)| all.times(*it));
        self.0.iter().map(of_term).max().unwrap_or_default()
    }

    pub fn plus(&self, other: &Self) -> Self {
        if other.is_constant() {
            return self.clone();
        }
        Self::sum(self.0.iter().chain(&other.0).cloned())
    }

    pub fn times(&self, other: &Self) -> Self {
        if self.is_constant() || other.is_constant() {
            return self.plus(other);
        }
        let products =
            self.0.iter().flat_map(|own| other.0.iter().map(move |term| product(own, term)));
        Self::sum(products).bounded()
    }

    pub fn log(&self) -> Self {
        Self::sum(self.0.iter().flatten().map(|(var, factor)| vec![(var.clone(), factor.log())]))
    }

    fn map_factors(&self, change: impl Fn(&Var, Factor) -> Factor) -> Self {
        Self::sum(self.0.iter().map(|term| {
            term.iter().map(|(var, factor)| (var.clone(), change(var, *factor))).collect()
        }))
    }

    /// What is left if some variables count as constants.
    pub fn without(&self, is_constant: impl Fn(&Var) -> bool) -> Self {
        self.map_factors(|var, factor| if is_constant(var) { Factor::ONE } else { factor })
    }

    /// Lowers the degree of some variables by one: `n² · m` becomes `n · m` for `n`.
    pub fn divided_by(&self, is_divisor: impl Fn(&Var) -> bool) -> Self {
        self.map_factors(|var, mut factor| {
            if is_divisor(var) {
                factor.degree = factor.degree.saturating_sub(Factor::LINEAR.degree);
            }
            factor
        })
    }

    /// How many times `size` fits in the terms that depend on it.
    pub fn per(&self, size: &Self) -> Self {
        let vars = size.vars();
        let depends = |term: &&Term| term.iter().any(|(var, _)| vars.contains(var));
        Self(self.0.iter().filter(depends).cloned().collect()).divided_by(|var| vars.contains(var))
    }

    /// `factor` as a function of this size: squaring `n + m` gives `n² + m²`. None for an
    /// exponential or a factorial of a size that is not linear.
    pub fn apply(&self, factor: Factor) -> Option<Self> {
        if factor == Factor::LINEAR || self.is_constant() {
            return Some(self.clone());
        }
        let mut result = self.map_factors(|_, own| own.raised(factor.degree));
        for _ in 0..factor.logs.min(MAX_LOGS) {
            result = result.times(&self.log());
        }
        let steep = factor.without_powers();
        if steep != Factor::ONE {
            // `2^(n + m)` is `2^n · 2^m`.
            for term in &self.0 {
                let [(var, Factor::LINEAR)] = &term[..] else { return None };
                result = result.times(&Self(vec![vec![(var.clone(), steep)]]));
            }
        }
        Some(result)
    }

    /// Puts a growth in the place of each variable. None where [`Self::apply`] gives none.
    pub fn substitute(&self, mut size_of: impl FnMut(&Var) -> Self) -> Option<Self> {
        let mut sum = Self::ONE;
        for term in &self.0 {
            let mut product = Self::ONE;
            for (var, factor) in term {
                product = product.times(&size_of(var).apply(*factor)?);
            }
            sum = sum.plus(&product);
        }
        Some(sum)
    }

    /// Keeps a growth readable. With too many variables, the strings that are no parameter become
    /// one, their longest. If that is not enough, so do all other sizes, and last the parameters.
    pub fn bounded(self) -> Self {
        let factors: usize = self.0.iter().map(Vec::len).sum();
        if factors <= MAX_VARS || self.vars().len() <= MAX_VARS {
            return self;
        }
        let longest = Var { path: OTHER_STRINGS.into(), kind: SizeKind::Text };
        let path = format!("{SHARED}the largest other size that it reaches").into();
        let largest = Var { path, kind: SizeKind::Magnitude };
        let mut merged = self.merged(&longest, |it| it.kind != SizeKind::Text || it.is_parameter());
        if merged.vars().len() > MAX_VARS {
            merged = merged.merged(&largest, |it| it.is_parameter() || *it == longest);
        }
        if merged.vars().len() > MAX_VARS { merged.merged(&largest, |_| false) } else { merged }
    }

    /// Replaces the variables that are not kept by a single one.
    fn merged(&self, single: &Var, is_kept: impl Fn(&Var) -> bool) -> Self {
        Self::sum(self.0.iter().map(|term| {
            let mut merged = Term::new();
            for (var, factor) in term {
                multiply(&mut merged, if is_kept(var) { var } else { single }, *factor);
            }
            merged
        }))
    }
}
