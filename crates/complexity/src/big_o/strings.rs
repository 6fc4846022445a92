//! Which strings are long enough to count.
//!
//! Every string has a length. But `foreach (var user in users) Print(user.Name + "!")` is linear to
//! a reader, so the work of copying a string that an element holds is taken for one step. That ends
//! once the string proves to be *long*: a loop runs over it, or makes it grow without a known limit.

use sharpsight_semantic::BoundId;

use super::values::{Operand, Value};
use super::walker::Walker;
use super::{Assumption, keys};
use crate::growth::{Growth, OTHER_STRINGS, SizeKind, Var};

pub fn is_long(var: &Var, long_strings: &[Var]) -> bool {
    long_strings.contains(var) || var.path.starts_with(OTHER_STRINGS) && !long_strings.is_empty()
}

impl Walker<'_> {
    /// How many elements or characters a value has. Any other value counts as one.
    pub fn extent(&self, id: BoundId, value: &Value) -> Growth {
        let bare = self.code.bare(id);
        if self.code.has_elements(bare) { self.size(bare, value) } else { Growth::ONE }
    }

    /// The work of copying a value.
    pub fn length(&mut self, id: BoundId, value: &Value) -> Growth {
        self.without_short_strings(&self.extent(id, value))
    }

    pub fn without_short_strings(&mut self, work: &Growth) -> Growth {
        self.without_strings(work, |var| keys::is_one_of_many(&var.path))
    }

    /// The work of comparing or hashing a value. Only a string that is long or built up counts.
    pub fn comparison(&mut self, operand: &Operand) -> Growth {
        if !self.code.is_string(self.code.bare(operand.node)) {
            return Growth::ONE;
        }
        self.without_strings(&self.extent(operand.node, &operand.value), |_| true)
    }

    /// The work of comparing two values, which ends with the shorter one.
    pub fn equality(&mut self, first: &Operand, second: &Operand) -> Growth {
        if [first, second].iter().any(|it| self.code.body[it.node].constant.is_some()) {
            return Growth::ONE;
        }
        std::cmp::min_by_key(self.comparison(first), self.comparison(second), Growth::overall)
    }

    fn without_strings(&mut self, work: &Growth, may_be_short: fn(&Var) -> bool) -> Growth {
        let rest = work.without(|var| {
            var.kind == SizeKind::Text && may_be_short(var) && !is_long(var, &self.long_strings)
        });
        if rest != *work {
            self.assume(Assumption::Elements);
        }
        rest
    }

    /// Notes that the strings among some sizes are long.
    pub fn note_long_strings(&mut self, sizes: &Growth) {
        for var in sizes.vars() {
            if var.kind == SizeKind::Text && !self.long_strings.contains(var) {
                self.long_strings.push(var.clone());
                self.has_learned = true;
            }
        }
    }
}
