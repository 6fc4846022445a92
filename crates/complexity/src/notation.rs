//! Writes a growth as `O(n · m + k)`, and reads such a text back.

use crate::growth::{Factor, Growth, UNIT, Var};

/// This keeps a text short, however a factor has saturated.
const MAX_FACTORIALS: u32 = 9;

/// The name of the variable at a position.
pub fn letter(position: usize) -> String {
    match ["n", "m", "k", "p"].get(position) {
        Some(&letter) => letter.to_owned(),
        None => format!("v{}", position + 1),
    }
}

/// A number with at most three decimals.
fn decimal(value: f64) -> String {
    ((value * UNIT).round() / UNIT).to_string()
}

impl Growth {
    /// `order` gives the variables their letters.
    pub fn text(&self, order: &[Var]) -> String {
        if self.is_constant() {
            return "O(1)".to_owned();
        }
        let position = |var: &Var| order.iter().position(|it| it == var).unwrap_or(order.len());
        let mut terms = Vec::new();
        for term in self.terms() {
            let mut factors: Vec<_> =
                term.iter().map(|(var, factor)| (position(var), *factor)).collect();
            factors.sort();
            terms.push(factors);
        }
        terms.sort();
        let mut products = Vec::new();
        for term in terms {
            let factors: Vec<_> =
                term.into_iter().map(|(position, factor)| factor.text(&letter(position))).collect();
            products.push(factors.join(" · "));
        }
        format!("O({})", products.join(" + "))
    }
}

impl Factor {
    fn text(self, name: &str) -> String {
        let polynomial = match self.degree {
            0 => String::new(),
            1000 => name.to_owned(),
            2000 => format!("{name}²"),
            3000 => format!("{name}³"),
            degree => format!("{name}^{}", decimal(f64::from(degree) / UNIT)),
        };
        let logs = match self.logs {
            0 => String::new(),
            1 => format!("log {name}"),
            logs => format!("log^{logs} {name}"),
        };
        let mut parts = Vec::new();
        if self.degree > 0 || self.logs > 0 {
            parts.push(format!("{polynomial} {logs}").trim().to_owned());
        }
        if self.rate > 0 {
            // The rate is rounded, so a base of 3 comes back as 3.0001.
            let base = (f64::from(self.rate) / UNIT).exp2();
            let base = if (base - base.round()).abs() < 0.005 { base.round() } else { base };
            parts.push(format!("{}^{name}", decimal(base)));
        }
        for _ in 0..self.factorial.min(MAX_FACTORIALS) {
            parts.push(format!("{name}!"));
        }
        parts.join(" · ")
    }

    /// How a text such as `O(n · m + k)` grows when all its variables grow together.
    pub fn parse(text: &str) -> Option<Self> {
        let inner = text.trim().strip_prefix("O(")?.strip_suffix(')')?;
        // A maximum grows as a sum does.
        let sum = inner.replace("max(", "").replace(['(', ')'], "");
        let mut largest = Self::ONE;
        for term in sum.split(['+', ',']) {
            largest = largest.max(Self::parse_product(term)?);
        }
        Some(largest)
    }

    fn parse_product(term: &str) -> Option<Self> {
        let mut words = term.split([' ', '·', '*']).filter(|word| !word.is_empty());
        let mut product = Self::ONE;
        while let Some(word) = words.next() {
            let (base, exponent) = word.split_once('^').unwrap_or((word, "1"));
            let factor = if base == "log" {
                let _variable = words.next()?;
                Self { logs: exponent.parse().ok()?, ..Self::ONE }
            } else if let Ok(number) = base.parse() {
                if exponent == "1" { Self::ONE } else { Self::exponential(number) }
            } else if word.ends_with('!') {
                Self::FACTORIAL
            } else if word.ends_with('²') {
                Self::power(2.0)
            } else if word.ends_with('³') {
                Self::power(3.0)
            } else if base.chars().all(|c| c.is_ascii_alphanumeric()) {
                Self::power(exponent.parse().ok()?)
            } else {
                return None;
            };
            product = product.times(factor);
        }
        Some(product)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::growth::SizeKind;

    #[test]
    fn texts_are_read_back_with_their_growth() {
        let (n, m) = (Growth::of("a", SizeKind::Magnitude), Growth::of("b", SizeKind::Magnitude));
        let order: Vec<_> = n.plus(&m).vars().into_iter().cloned().collect();
        let cases = [
            (Growth::ONE, "O(1)"),
            (n.times(&n.log()).plus(&n), "O(n log n)"),
            (n.times(&m).plus(&m), "O(n · m)"),
            (n.times(&n).plus(&m.log().times(&m.log())), "O(n² + log^2 m)"),
            (n.apply(Factor::power(3f64.log2())).unwrap(), "O(n^1.585)"),
            (n.apply(Factor::exponential(2.0)).unwrap().times(&n), "O(n · 2^n)"),
            (n.apply(Factor::FACTORIAL).unwrap(), "O(n!)"),
        ];
        for (growth, text) in cases {
            assert_eq!(
                (growth.text(&order).as_str(), Factor::parse(text)),
                (text, Some(growth.overall()))
            );
        }
        assert_eq!(
            (Factor::parse("O(max(n, m))"), Factor::parse("fast")),
            (Some(Factor::LINEAR), None)
        );
    }
}
