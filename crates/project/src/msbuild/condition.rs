//! The `Condition` attribute: comparisons, `and`, `or`, `!`, `Exists` and `HasTrailingSlash`.

use std::cmp::Ordering;
use std::path::Path;

use sharpsight_vfs::path;

use super::expand::Scope;
use super::text::{expression_length, find_outside, split_list, unescape};
use crate::framework::Version;

const MAX_NESTING: usize = 64;

/// Evaluates a condition; one that is malformed is false, with a warning. `Exists` looks from
/// `directory`.
pub fn holds(
    scope: &Scope,
    condition: &str,
    directory: &Path,
    expand: &dyn Fn(&str) -> String,
) -> bool {
    if condition.trim().is_empty() {
        return true;
    }
    let mut parser = Parser { scope, directory, expand, rest: condition, nesting: 0 };
    if let Some(value) = parser.disjunction(true)
        && parser.rest.trim().is_empty()
    {
        return value;
    }
    let shown: String = condition.trim().chars().take(200).collect();
    let message = format!("the condition \"{shown}\" cannot be evaluated, and is taken as false");
    scope.warn("unsupported_condition", &message);
    false
}

/// Parses and evaluates at once. Where `live` is false the outcome is already known, and text is
/// only passed over.
struct Parser<'a> {
    scope: &'a Scope<'a>,
    directory: &'a Path,
    expand: &'a dyn Fn(&str) -> String,
    rest: &'a str,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        let rest = self.rest.trim_start();
        let Some((start, after)) = rest.split_at_checked(token.len()) else { return false };
        let is_word =
            |text: &str| text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let found = start.eq_ignore_ascii_case(token) && !(is_word(token) && is_word(after));
        if found {
            self.rest = after;
        }
        found
    }

    fn disjunction(&mut self, live: bool) -> Option<bool> {
        let mut value = self.conjunction(live)?;
        while self.eat("or") {
            value |= self.conjunction(live && !value)?;
        }
        Some(value)
    }

    fn conjunction(&mut self, live: bool) -> Option<bool> {
        let mut value = self.comparison(live)?;
        while self.eat("and") {
            value &= self.comparison(live && value)?;
        }
        Some(value)
    }

    fn comparison(&mut self, live: bool) -> Option<bool> {
        let left = self.operand(live)?;
        let Some(operator) =
            ["==", "!=", "<=", ">=", "<", ">"].into_iter().find(|operator| self.eat(operator))
        else {
            return if live { truth(&left) } else { Some(false) };
        };
        let right = self.operand(live)?;
        Some(match operator {
            _ if !live => false,
            "==" => equal(&left, &right),
            "!=" => !equal(&left, &right),
            "<" => order(&left, &right)?.is_lt(),
            "<=" => order(&left, &right)?.is_le(),
            ">" => order(&left, &right)?.is_gt(),
            _ => order(&left, &right)?.is_ge(),
        })
    }

    fn operand(&mut self, live: bool) -> Option<String> {
        self.nesting += 1;
        let value = if self.nesting > MAX_NESTING {
            return None;
        } else if self.eat("!") {
            let operand = self.operand(live)?;
            (live && !truth(&operand)?).to_string()
        } else if self.eat("(") {
            let inner = self.disjunction(live)?;
            self.expect(")")?;
            inner.to_string()
        } else if self.eat("Exists") {
            self.argument(live).map(|paths| live && self.all_exist(&paths))?.to_string()
        } else if self.eat("HasTrailingSlash") {
            self.argument(live)?.ends_with(['/', '\\']).to_string()
        } else {
            unescape(&self.literal(live)?).into_owned()
        };
        self.nesting -= 1;
        Some(value)
    }

    fn argument(&mut self, live: bool) -> Option<String> {
        self.expect("(")?;
        let argument = self.literal(live)?;
        self.expect(")")?;
        Some(argument)
    }

    fn expect(&mut self, mark: &str) -> Option<()> {
        self.eat(mark).then_some(())
    }

    fn literal(&mut self, live: bool) -> Option<String> {
        let rest: &'a str = self.rest.trim_start();
        let (text, after) = if let Some(quoted) = rest.strip_prefix('\'') {
            let end = find_outside(quoted, b'\'', &[])?;
            (&quoted[..end], &quoted[end + 1..])
        } else {
            let word = || {
                rest.find(|c: char| !(c.is_alphanumeric() || "_.-+".contains(c)))
                    .unwrap_or(rest.len())
            };
            Some(rest.split_at(expression_length(rest).unwrap_or_else(word)))
                .filter(|(text, _)| !text.is_empty())?
        };
        self.rest = after;
        Some(if live { (self.expand)(text) } else { String::new() })
    }

    fn all_exist(&self, paths: &str) -> bool {
        let context = self.scope.evaluation.context;
        let exists = |written: &str| {
            let path = path::join(self.directory, &unescape(written));
            crate::sdk::is_built_in(context, &path) || context.vfs.find(&path).is_some()
        };
        split_list(paths).next().is_some() && split_list(paths).all(exists)
    }
}

fn truth(text: &str) -> Option<bool> {
    let is_any = |words: [&str; 6]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_any(["true", "on", "yes", "!false", "!off", "!no"]) {
        Some(true)
    } else {
        is_any(["false", "off", "no", "!true", "!on", "!yes"]).then_some(false)
    }
}

fn number(text: &str) -> Option<f64> {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        None => text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte))
            .then(|| text.parse().ok())?,
    }
}

fn equal(left: &str, right: &str) -> bool {
    if let (Some(left), Some(right)) = (number(left), number(right)) {
        return left == right;
    }
    let same_path = || path::same_name(&left.replace('\\', "/"), &right.replace('\\', "/"));
    left.len() == right.len() && same_path()
        || truth(left).is_some_and(|left| truth(right) == Some(left))
}

fn order(left: &str, right: &str) -> Option<Ordering> {
    match (number(left), number(right)) {
        (Some(left), Some(right)) => left.partial_cmp(&right),
        _ => Some(Version::parse(left)?.cmp(&Version::parse(right)?)),
    }
}
