//! The `try` statement. A handler may start at any point of the code that it guards, and a
//! `finally` block runs on every way out of that code.

use sharpsight_syntax::Span;

use super::{Domain, Flow};
use crate::{Bound, BoundId};

impl<D: Domain> Flow<'_, D> {
    pub(super) fn try_statement(
        &mut self,
        block: BoundId,
        catches: &[BoundId],
        finally: Option<BoundId>,
    ) {
        let first_jump = self.frame.jumps.len();
        let first_exit = self.frame.exits.len();
        let outer_guarded = self.frame.guarded;
        if let Some(finally) = finally {
            let start = self.node(block).span.start;
            self.frame.guarded = Some(Span { start, end: self.node(finally).span.start });
        }

        let mut interrupted = self.state.clone();
        let block_effects = D::record_effects(self, |flow| flow.statement(block));
        self.domain.widen_for_exception(&mut interrupted, &block_effects);
        let catch_effects = D::record_effects(self, |flow| {
            for &catch in catches {
                let end_so_far = std::mem::replace(&mut flow.state, interrupted.clone());
                flow.catch_clause(catch);
                flow.join(end_so_far);
            }
        });
        self.frame.guarded = outer_guarded;
        let Some(finally) = finally else { return };

        // The block is walked once, from a state that covers all the ways into it.
        self.domain.widen_for_exception(&mut interrupted, &catch_effects);
        let mut end = std::mem::replace(&mut self.state, interrupted);
        let jumps = first_jump..self.frame.jumps.len();
        let exits = first_exit..self.frame.exits.len();
        let effects = D::record_effects(self, |flow| flow.statement(finally));

        let jumps = self.frame.jumps[jumps].iter_mut().map(|jump| &mut jump.state);
        let exits = self.frame.exits[exits].iter_mut().map(|exit| &mut exit.state);
        for way_out in jumps.chain(exits).chain([&mut end]) {
            self.domain.run_finally(way_out, &self.state, &effects);
        }
        self.state = end;
        self.resume_gotos(first_jump);
    }

    fn catch_clause(&mut self, catch: BoundId) {
        let Bound::Catch { variable, filter, block } = self.shape(catch) else {
            return self.statement(catch);
        };
        if let Some(variable) = variable {
            self.expression(variable);
        }
        // Where the filter is false the exception travels on, and the next clause covers that.
        self.assume(filter);
        self.statement(block);
    }
}
