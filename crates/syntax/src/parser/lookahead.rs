//! Questions about the tokens ahead, which settle the grammar's ambiguities.

use super::{Context, Parser};
use crate::token::{T, Word};

/// Where a type stands, which decides whether a `?` or `*` after it belongs to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TypeMode {
    Normal,
    /// After `is` or `as`, or in a pattern.
    Tested,
    /// In a possible tuple literal, where `a * b` is a product.
    TupleElement,
    /// After `new` or `stackalloc`, where ranks may hold sizes.
    Created,
}

#[derive(Clone, Copy)]
pub(super) struct ScannedType {
    /// The index after it.
    pub(super) end: usize,
    /// Whether it could not also be an expression.
    pub(super) is_definite: bool,
}

/// The memo, in the `partner` of a `<`, that no type arguments start there. Success is
/// `end << 1 | is_definite`.
const NO_TYPE_ARGUMENTS: u32 = u32::MAX;

/// Bounds the searches that may be repeated from each token of a run, which keeps them linear.
const SEARCH_STEPS: usize = 1000;

impl Parser {
    pub(super) fn scan_type(&mut self, index: usize, mode: TypeMode) -> Option<ScannedType> {
        let mut scanned = match self.kind_at(index) {
            T::Ident => self.scan_name(index)?,
            T::LParen => self.descend(|p| p.scan_tuple_type(index))??,
            T::Delegate if self.kind_at(index + 1) == T::Star => {
                self.scan_function_pointer(index)?
            }
            kind => {
                kind.predefined_type().map(|_| ScannedType { end: index + 1, is_definite: true })?
            }
        };
        while let Some(end) = self.scan_type_suffix(scanned.end, mode) {
            scanned = ScannedType { end, is_definite: true };
        }
        Some(scanned)
    }

    /// The end of a type that may start with `ref` or `ref readonly`.
    pub(super) fn scan_return_type(&mut self, mut index: usize) -> Option<usize> {
        if self.kind_at(index) == T::Ref {
            index += 1 + usize::from(self.kind_at(index + 1) == T::Readonly);
        }
        Some(self.scan_type(index, TypeMode::Normal)?.end)
    }

    fn scan_name(&mut self, mut index: usize) -> Option<ScannedType> {
        loop {
            if !self.is_ident(index) {
                return None;
            }
            index += 1;
            if let Some(arguments) = self.scan_type_arguments(index) {
                index = arguments.end;
            }
            if !matches!(self.kind_at(index), T::Dot | T::ColonColon)
                || self.kind_at(index + 1) != T::Ident
            {
                return Some(ScannedType { end: index, is_definite: false });
            }
            index += 1;
        }
    }

    fn scan_tuple_type(&mut self, open: usize) -> Option<ScannedType> {
        // Spares descending into `((((a) + b) + c)` from each of its levels.
        if self.kind_at(open + 1) == T::LParen
            && !matches!(
                self.kind_at(self.after_partner(open + 1)?),
                T::Comma | T::Ident | T::Question | T::LBracket | T::Star
            )
        {
            return None;
        }
        let (mut index, mut count) = (open, 0);
        while count == 0 || self.kind_at(index) == T::Comma {
            index = self.scan_type(index + 1, TypeMode::Normal)?.end;
            index += usize::from(self.is_ident(index));
            count += 1;
        }
        (count > 1 && self.kind_at(index) == T::RParen)
            .then_some(ScannedType { end: index + 1, is_definite: false })
    }

    fn scan_function_pointer(&mut self, keyword: usize) -> Option<ScannedType> {
        let mut index = keyword + 2;
        index += usize::from(self.kind_at(index) == T::Ident);
        if self.kind_at(index) == T::LBracket {
            index = self.after_partner(index)?;
        }
        let mut separator = T::Less;
        while self.kind_at(index) == separator {
            separator = T::Comma;
            index += 1;
            while matches!(self.kind_at(index), T::Ref | T::Out | T::In | T::Readonly) {
                index += 1;
            }
            index = self.descend(|p| p.scan_type(index, TypeMode::Normal))??.end;
        }
        (self.kind_at(index) == T::Greater)
            .then_some(ScannedType { end: index + 1, is_definite: true })
    }

    /// The index after the `?`, `*` or empty rank at `index`, if that continues a type.
    pub(super) fn scan_type_suffix(&mut self, index: usize, mode: TypeMode) -> Option<usize> {
        let next = self.kind_at(index + 1);
        let continues = match (self.kind_at(index), mode) {
            (T::LBracket, _) => return self.scan_empty_rank(index),
            (T::Question, _) if self.kind_at(index - 1) == T::Question => false,
            (T::Question, TypeMode::Tested) if next == T::LBracket => {
                self.scan_empty_rank(index + 1).is_some() && !self.starts_conditional(index)
            }
            (T::Question, TypeMode::Tested) if self.is_ident(index + 1) => {
                let after = self.kind_at(index + 2);
                after.is_closer() || matches!(after, T::Comma | T::Semicolon)
            }
            (T::Question, TypeMode::Tested) => !self.can_start_expression(index + 1),
            (T::Question, TypeMode::Created) => matches!(next, T::LParen | T::LBracket | T::LBrace),
            (T::Star, TypeMode::Tested | TypeMode::TupleElement) => {
                let after = (index..index + 8).find(|&i| self.kind_at(i) != T::Star)?;
                self.kind_at(after) == T::LBracket
                    || mode == TypeMode::Tested && !self.can_start_expression(after)
            }
            (kind, _) => matches!(kind, T::Question | T::Star),
        };
        continues.then_some(index + 1)
    }

    fn scan_empty_rank(&self, open: usize) -> Option<usize> {
        let close = (open + 1..).find(|&index| self.kind_at(index) != T::Comma)?;
        (self.kind_at(close) == T::RBracket).then_some(close + 1)
    }

    /// `<A, B>` or `<,>` at `open`. The answer is kept, or `a < b < c < ...` would take quadratic
    /// time.
    #[inline]
    pub(super) fn scan_type_arguments(&mut self, open: usize) -> Option<ScannedType> {
        if self.kind_at(open) != T::Less {
            return None;
        }
        if self.tokens[open].partner == 0 {
            // What is kept must not depend on who asked first.
            let scanned = self
                .with_context(Context::default(), |p| {
                    p.descend(|p| p.scan_type_argument_list(open))
                })
                .flatten();
            self.tokens[open].partner = scanned.map_or(NO_TYPE_ARGUMENTS, |list| {
                (list.end as u32) << 1 | u32::from(list.is_definite)
            });
        }
        let memo = self.tokens[open].partner;
        (memo != NO_TYPE_ARGUMENTS)
            .then_some(ScannedType { end: memo as usize >> 1, is_definite: memo & 1 == 1 })
    }

    pub(super) fn forget_type_arguments(&mut self) {
        for token in self.tokens.iter_mut().filter(|token| token.kind == T::Less) {
            token.partner = 0;
        }
    }

    fn scan_type_argument_list(&mut self, open: usize) -> Option<ScannedType> {
        let mut index = (open + 1..).find(|&index| self.kind_at(index) != T::Comma)?;
        let mut is_definite = self.kind_at(index) == T::Greater;
        if !is_definite {
            index = open;
            while index == open || self.kind_at(index) == T::Comma {
                // Attributes are for a local function's type parameters.
                let first = self.after_attributes(index + 1);
                let argument = self.scan_type(first, TypeMode::Normal)?;
                is_definite |= argument.is_definite;
                index = argument.end;
            }
        }
        (self.kind_at(index) == T::Greater).then_some(ScannedType { end: index + 1, is_definite })
    }

    /// Whether the `<` at `open`, in an expression, starts type arguments ("Grammar ambiguities" in
    /// the standard).
    pub(super) fn has_type_arguments(&mut self, open: usize) -> bool {
        let Some(ScannedType { end, is_definite }) = self.scan_type_arguments(open) else {
            return false;
        };
        is_definite
            || match self.kind_at(end) {
                T::LParen
                | T::Colon
                | T::Semicolon
                | T::Comma
                | T::Dot
                | T::Question
                | T::EqEq
                | T::BangEq => true,
                T::Bar
                | T::Caret
                | T::AmpAmp
                | T::BarBar
                | T::Amp
                | T::LBracket
                | T::LBrace
                | T::FatArrow => true,
                T::Less | T::LessEq | T::GreaterEq | T::Is | T::As | T::Coalesce => true,
                T::Ident => !self.is_ident(end),
                kind => kind.is_closer(),
            }
    }

    pub(super) fn after_attributes(&self, index: usize) -> usize {
        let after_list = |&index: &usize| {
            if self.kind_at(index) == T::LBracket { self.after_partner(index) } else { None }
        };
        std::iter::successors(Some(index), after_list).take(SEARCH_STEPS).last().unwrap_or(index)
    }

    /// The next index outside any brackets or type arguments that open at `index`.
    pub(super) fn step_over(&mut self, index: usize) -> usize {
        match self.kind_at(index) {
            T::Less if self.has_type_arguments(index) => {
                self.scan_type_arguments(index).map_or(self.limit, |list| list.end)
            }
            kind if kind.is_opener() => self.after_partner(index).unwrap_or(self.limit),
            _ => index + 1,
        }
    }

    /// Whether a token directly inside the bracket ahead satisfies `is_wanted`.
    pub(super) fn encloses(&mut self, is_wanted: impl Fn(&Self, usize) -> bool) -> bool {
        let mut index = self.pos + 1;
        while !self.kind_at(index).is_closer() && self.kind_at(index) != T::Semicolon {
            if is_wanted(self, index) {
                return true;
            }
            index = self.step_over(index);
        }
        false
    }

    /// Whether the `?` at `question` has a `:` of its own, beyond those that enclosing constructs
    /// await.
    pub(super) fn starts_conditional(&mut self, question: usize) -> bool {
        let (mut index, mut needed) = (question + 1, self.context.awaited_colons + 1);
        for _ in 0..SEARCH_STEPS {
            match self.kind_at(index) {
                T::Colon if needed == 1 => return true,
                T::Colon => needed -= 1,
                T::Question if self.opens_branches(index) => needed += 1,
                kind if kind.is_closer() || matches!(kind, T::Semicolon | T::Comma) => {
                    return false;
                }
                _ => {}
            }
            index = self.step_over(index);
        }
        false
    }

    /// A quick judgement of a later `?`. Before `[` it goes by spacing, as looking further would be
    /// exponential.
    fn opens_branches(&self, question: usize) -> bool {
        self.can_start_expression(question + 1)
            && !(self.kind_at(question + 1) == T::LBracket && self.touches_next(question))
    }

    pub(super) fn touches_next(&self, index: usize) -> bool {
        index + 1 < self.limit && self.tokens[index].span.end == self.tokens[index + 1].span.start
    }

    pub(super) fn can_start_expression(&self, index: usize) -> bool {
        match self.kind_at(index) {
            T::Ident => self.is_ident(index) || self.word_at(index) == Word::From,
            T::LParen
            | T::LBracket
            | T::Plus
            | T::Minus
            | T::Bang
            | T::Tilde
            | T::PlusPlus
            | T::MinusMinus => true,
            T::Amp
            | T::Star
            | T::Caret
            | T::DotDot
            | T::New
            | T::This
            | T::Base
            | T::Typeof
            | T::Sizeof => true,
            T::Default
            | T::Checked
            | T::Unchecked
            | T::Delegate
            | T::Stackalloc
            | T::Throw
            | T::Ref => true,
            T::ArgList | T::MakeRef | T::RefType | T::RefValue => true,
            T::Static => {
                self.word_at(index + 1) == Word::Async
                    || matches!(self.kind_at(index + 1), T::LParen | T::Delegate)
                    || self.kind_at(index + 2) == T::FatArrow
            }
            kind => kind.is_literal() || kind.predefined_type().is_some(),
        }
    }

    /// At a `(`: whether it starts a cast ("Cast expressions" in the standard).
    pub(super) fn at_cast(&mut self) -> bool {
        let Some(ScannedType { end, is_definite }) = self.scan_type(self.pos + 1, TypeMode::Normal)
        else {
            return false;
        };
        let next = end + 1;
        self.kind_at(end) == T::RParen
            && match self.kind_at(next) {
                _ if is_definite => true,
                T::Ident if self.word_at(next) == Word::With => self.kind_at(next + 1) != T::LBrace,
                T::Ident => self.can_start_expression(next),
                T::LBracket => {
                    self.kind_at(end - 1) == T::Greater || self.kind_at(next + 1) == T::RBracket
                }
                T::Bang => {
                    self.can_start_expression(next + 1) && self.kind_at(next + 1) != T::LBracket
                }
                T::LParen | T::Tilde => true,
                T::As | T::Is | T::Switch | T::In => false,
                kind => kind.is_literal() || kind.is_keyword(),
            }
    }

    /// The index after the `async` and `static` that an anonymous function at `index` would have.
    pub(super) fn after_lambda_modifiers(&self, first: usize) -> usize {
        let is_modifier = |index| {
            self.kind_at(index) == T::Static
                || self.word_at(index) == Word::Async && self.kind_at(index + 1) != T::FatArrow
        };
        (first..first + 2).find(|&index| !is_modifier(index)).unwrap_or(first + 2)
    }

    pub(super) fn at_lambda_parameters(&self, index: usize) -> bool {
        self.kind_at(index) == T::LParen
            && self.after_partner(index).is_some_and(|after| self.kind_at(after) == T::FatArrow)
    }

    pub(super) fn at_lambda(&mut self) -> bool {
        let index = self.after_lambda_modifiers(self.after_attributes(self.pos));
        if self.is_ident(index) && self.kind_at(index + 1) == T::FatArrow
            || self.at_lambda_parameters(index)
        {
            return true;
        }
        self.scan_return_type(index).is_some_and(|end| {
            self.at_lambda_parameters(end)
                && !(self.kind_at(end - 1) == T::Question && self.starts_conditional(end - 1))
        })
    }

    pub(super) fn at_query(&mut self) -> bool {
        self.word() == Word::From
            && (self.peek(1) == T::Ident && self.peek(2) == T::In
                || self.scan_type(self.pos + 1, TypeMode::Normal).is_some_and(|ty| {
                    self.kind_at(ty.end) == T::Ident && self.kind_at(ty.end + 1) == T::In
                }))
    }

    /// Outside async code `await` is a name, unless what follows could not follow one.
    pub(super) fn at_await(&self) -> bool {
        self.word() == Word::Await
            && match self.peek(1) {
                _ if self.context.is_async => true,
                T::Ident => self.word_at(self.pos + 1) != Word::With && self.peek(2) != T::Eq,
                T::New
                | T::This
                | T::Base
                | T::Delegate
                | T::Typeof
                | T::Checked
                | T::Unchecked
                | T::Default => true,
                kind => kind.is_literal(),
            }
    }

    /// The index after `(a, (b, _))` at `open`.
    pub(super) fn scan_designations(&self, open: usize) -> Option<usize> {
        if self.kind_at(open) != T::LParen {
            return None;
        }
        let after = self.after_partner(open)?;
        let fits = |index: usize| match self.kind_at(index) {
            T::LParen | T::Comma => matches!(self.kind_at(index + 1), T::LParen | T::Ident),
            T::Ident | T::RParen => matches!(self.kind_at(index + 1), T::Comma | T::RParen),
            _ => false,
        };
        (open..after - 1).all(fits).then_some(after)
    }

    /// Whether `scoped` is a modifier here rather than a type or a name.
    pub(super) fn at_scoped(&mut self) -> bool {
        self.word() == Word::Scoped
            && (matches!(self.peek(1), T::Ref | T::In | T::Out | T::Readonly | T::This | T::Params)
                || self
                    .scan_type(self.pos + 1, TypeMode::Normal)
                    .is_some_and(|ty| self.is_ident(ty.end)))
    }

    /// The index after `T x` or `var (x, y)` at the current token.
    pub(super) fn scan_declaration(&mut self, mode: TypeMode) -> Option<usize> {
        if self.word() == Word::Var && self.peek(1) == T::LParen {
            return self.scan_designations(self.pos + 1);
        }
        if self.at_await() {
            return None;
        }
        let first = self.pos + usize::from(self.at_scoped());
        let end = self.scan_type(first, mode)?.end;
        self.is_ident(end).then_some(end + 1)
    }
}
