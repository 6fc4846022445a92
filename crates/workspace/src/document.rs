//! One file in one compilation, and what has been learned by binding its bodies.

use std::sync::{Arc, OnceLock};

use sharpsight_semantic::{Body, BodySite, BoundKind, FileId, Model, Ty, Use};
use sharpsight_syntax::{Kind, Span, Tree};

use crate::{Control, WorkspaceError};

/// It lasts while its text and the generation of symbols do.
pub(crate) struct Document {
    pub outline: Arc<Tree>,
    bodies: OnceLock<Bodies>,
}

struct Bodies {
    sites: Vec<BodySite>,
    /// By site.
    facts: Vec<OnceLock<Box<BodyFacts>>>,
}

/// What is kept of a bound body.
pub struct BodyFacts {
    /// In order of position.
    pub uses: Vec<Use>,
    /// For each use of a virtual member of a class, by the start of its site.
    pub receivers: Vec<(u32, Receiver)>,
    pub syntax_errors: Vec<Span>,
}

/// What a virtual member is used on.
#[derive(Clone, Copy)]
pub enum Receiver {
    /// `base`, which dispatches to no override.
    Base,
    Typed(Ty),
}

impl Document {
    pub fn new(outline: Arc<Tree>) -> Self {
        Self { outline, bodies: OnceLock::new() }
    }

    fn bodies(&self, model: &Model, file: FileId) -> &Bodies {
        self.bodies.get_or_init(|| {
            let sites = model.bodies(file, &self.outline);
            Bodies { facts: sites.iter().map(|_| OnceLock::new()).collect(), sites }
        })
    }

    pub fn sites(&self, model: &Model, file: FileId) -> &[BodySite] {
        &self.bodies(model, file).sites
    }

    /// Two threads may bind the same body, since neither should wait. What a cancelled call bound is not kept.
    pub fn facts(
        &self,
        model: &Model,
        file: FileId,
        site: usize,
        control: &Control,
    ) -> Result<&BodyFacts, WorkspaceError> {
        let bodies = self.bodies(model, file);
        if let Some(facts) = bodies.facts[site].get() {
            return Ok(facts);
        }
        let body = model.bind(&self.outline, &bodies.sites[site], Some(control.cancellation()));
        control.check()?;
        let mut uses = body.uses(model);
        uses.shrink_to_fit();
        let facts = BodyFacts { uses, receivers: receivers(model, &body), syntax_errors: body.syntax_errors };
        Ok(bodies.facts[site].get_or_init(|| Box::new(facts)))
    }
}

fn receivers(model: &Model, body: &Body) -> Vec<(u32, Receiver)> {
    use sharpsight_semantic::MemberFlags as Flags;
    let receiver_of = |id| {
        let node = &body[id];
        let (member, site) = match &node.kind {
            BoundKind::Member { member, site, .. } | BoundKind::MethodReference { method: member, site } => {
                (member, site)
            }
            BoundKind::Call(call) if call.has_receiver => (&call.target, &call.site),
            _ => return None,
        };
        let is_virtual = model.member(member.id).flags.intersects(Flags::VIRTUAL | Flags::ABSTRACT | Flags::OVERRIDE);
        let receiver = &body[*node.children.first().filter(|_| is_virtual && !model.is_interface(member.container))?];
        let is_base = matches!(receiver.kind, BoundKind::Syntax(Kind::Base));
        Some((site.start, if is_base { Receiver::Base } else { Receiver::Typed(receiver.ty?) }))
    };
    body.descendants().filter_map(receiver_of).collect()
}
