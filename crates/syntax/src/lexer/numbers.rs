//! Numeric literals: their extent and their value.

use super::Lexer;
use crate::literal::LiteralValue;
use crate::token::{T, Word};

type Invalid = (u16, &'static str);

const MALFORMED: Invalid = (1013, "the number is malformed");
const REAL_OUT_OF_RANGE: Invalid = (594, "the number is outside the range of its type");

fn radix(bytes: &[u8]) -> u32 {
    match bytes {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'b' | b'B', ..] => 2,
        _ => 10,
    }
}

impl Lexer<'_> {
    pub(super) fn number(&mut self) {
        let (start, radix) = (self.at, radix(&self.bytes[self.at..]));
        self.at += if radix == 10 { 0 } else { 2 };
        self.digits(radix);
        let integer_end = self.at;
        if radix == 10 {
            if self.peek(0) == b'.' && self.peek(1).is_ascii_digit() {
                self.at += 1;
                self.digits(10);
            }
            if self.eat_any(b"eE") {
                self.eat_any(b"+-");
                self.digits(10);
            }
            self.eat_any(b"fFdDmM");
        }
        if self.at == integer_end {
            let is_unsigned = self.eat_any(b"uU");
            if self.eat_any(b"lL") && !is_unsigned {
                self.eat_any(b"uU");
            }
        }
        self.push(T::Number, Word::None, start);
        let spelling = &self.text[start..self.at];
        let is_plain = spelling.len() < 19 && spelling.bytes().all(|byte| byte.is_ascii_digit());
        if !is_plain && let Err((code, message)) = number_value(spelling) {
            self.error(start, code, message);
        }
    }

    fn digits(&mut self, radix: u32) {
        while self.peek(0) == b'_' || char::from(self.peek(0)).is_digit(radix) {
            self.at += 1;
        }
    }

    fn eat_any(&mut self, bytes: &[u8]) -> bool {
        let found = bytes.contains(&self.peek(0));
        self.at += usize::from(found);
        found
    }
}

pub(crate) fn number_value(spelling: &str) -> Result<LiteralValue, Invalid> {
    let radix = radix(spelling.as_bytes());
    let is_digit = |c: char| c.is_digit(radix);
    if spelling.split('_').skip(1).any(|after| after.starts_with(|c| !is_digit(c)))
        || spelling.ends_with('_')
    {
        return Err(MALFORMED);
    }
    let text = spelling[if radix == 10 { 0 } else { 2 }..].replace('_', "").to_ascii_lowercase();
    if radix == 10 && text.contains(['.', 'e', 'f', 'd', 'm']) {
        return real_value(&text);
    }
    let digits = text.trim_end_matches(['u', 'l']);
    if digits.is_empty() {
        return Err(MALFORMED);
    }
    let value =
        u64::from_str_radix(digits, radix).map_err(|_| (1021, "the integer is too large"))?;
    let (unsigned, long) = (text.contains('u'), text.contains('l'));
    Ok(match (i32::try_from(value), u32::try_from(value), i64::try_from(value)) {
        (Ok(value), ..) if !unsigned && !long => LiteralValue::Int(value),
        (_, Ok(value), _) if !long => LiteralValue::UInt(value),
        (.., Ok(value)) if !unsigned => LiteralValue::Long(value),
        _ => LiteralValue::ULong(value),
    })
}

fn real_value(text: &str) -> Result<LiteralValue, Invalid> {
    let digits = text.trim_end_matches(['f', 'd', 'm']);
    let double: f64 = digits.parse().map_err(|_| (595, "the real number is malformed"))?;
    let value = match &text[digits.len()..] {
        "m" => decimal_value(digits),
        "f" => digits.parse().ok().filter(|float: &f32| float.is_finite()).map(LiteralValue::Float),
        _ => double.is_finite().then_some(LiteralValue::Double(double)),
    };
    value.ok_or(REAL_OUT_OF_RANGE)
}

/// Keeps as many digits as 96 bits and a scale of 28 allow, and rounds half to even.
fn decimal_value(text: &str) -> Option<LiteralValue> {
    const LIMIT: u128 = 1 << 96;
    let (number, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits: Vec<u8> =
        whole.bytes().chain(fraction.bytes()).map(|b| b - b'0').skip_while(|&d| d == 0).collect();
    let exact_scale = fraction.len() as i64 - i64::from(exponent.parse::<i32>().ok()?);
    let digit = |index: i64| {
        usize::try_from(index).ok().and_then(|index| digits.get(index)).copied().unwrap_or(0)
    };
    (0..=exact_scale.clamp(0, 28)).rev().find_map(|scale| {
        let kept = if digits.is_empty() { 0 } else { digits.len() as i64 - exact_scale + scale };
        if kept > 29 {
            return None;
        }
        let truncated = (0..kept).fold(0, |value, index| value * 10 + u128::from(digit(index)));
        let has_more = digits.iter().skip((kept + 1).max(0) as usize).any(|&digit| digit != 0);
        let rounds_up = digit(kept) > 5 || digit(kept) == 5 && (has_more || truncated % 2 == 1);
        let mantissa = truncated + u128::from(rounds_up);
        (mantissa < LIMIT).then_some(LiteralValue::Decimal { mantissa, scale: scale as u8 })
    })
}
