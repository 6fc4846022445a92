//! One file in one compilation, and what has been learned by binding its bodies.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use sharpsight_semantic::{
    Body, BodySite, BoundKind, Fault, FileId, MemberFlags, MemberRef, Model, Name, Role, Ty, Use,
};
use sharpsight_syntax::{Kind, Span, Tree};

use crate::{Control, WorkspaceError};

/// It lasts while its text and the generation of symbols do.
pub(crate) struct Document {
    pub outline: Arc<Tree>,
    bodies: OnceLock<Bodies>,
    faults: OnceLock<Vec<Fault>>,
}

struct Bodies {
    sites: Box<[BodySite]>,
    /// By site.
    facts: Vec<Learned>,
}

#[derive(Default)]
struct Learned {
    whole: OnceLock<Box<BodyFacts>>,
    /// From the first search, with the offsets that it asked about.
    focused: OnceLock<Box<(Box<[u32]>, BodyFacts)>>,
}

/// What is kept of a bound body.
pub struct BodyFacts {
    /// In order of position.
    pub uses: Vec<Use>,
    /// For each use of a virtual member and each failed call, by the start of its site and the
    /// member's name.
    receivers: Vec<(u32, Name, Receiver)>,
    pub syntax_errors: Vec<Span>,
}

impl BodyFacts {
    /// What the member of a name is used on at a site, if it is virtual or the call failed, and
    /// that is known.
    pub fn receiver(&self, site: Span, name: Name) -> Option<Receiver> {
        let from = self.receivers.partition_point(|&(at, ..)| at < site.start);
        let here = self.receivers[from..].iter().take_while(|&&(at, ..)| at == site.start);
        here.filter(|&&(_, member, _)| member == name).map(|&(.., receiver)| receiver).next()
    }
}

#[derive(Clone, Copy)]
pub enum Receiver {
    /// `base`, which dispatches to no override.
    Base,
    /// A named type whose supertypes are all known.
    Typed { ty: Ty, has_known_arguments: bool },
}

impl Document {
    pub fn new(outline: Arc<Tree>) -> Self {
        Self { outline, bodies: OnceLock::new(), faults: OnceLock::new() }
    }

    fn bodies(&self, model: &Model, file: FileId) -> &Bodies {
        self.bodies.get_or_init(|| {
            let sites = model.bodies(file, &self.outline).into_boxed_slice();
            Bodies { facts: sites.iter().map(|_| Learned::default()).collect(), sites }
        })
    }

    pub fn sites(&self, model: &Model, file: FileId) -> &[BodySite] {
        &self.bodies(model, file).sites
    }

    pub fn faults(
        &self,
        model: &Model,
        file: FileId,
        control: &Control,
    ) -> Result<&[Fault], WorkspaceError> {
        if let Some(faults) = self.faults.get() {
            return Ok(faults);
        }
        control.check()?;
        let in_body = |site| model.body_faults(&self.outline, site, Some(control.cancellation()));
        let mut faults: Vec<_> =
            self.sites(model, file).par_iter().flat_map_iter(in_body).collect();
        faults.extend(model.declaration_faults(file, &self.outline));
        control.check()?;
        Ok(self.faults.get_or_init(|| faults))
    }

    /// Two threads may bind the same body, since neither should wait. What a cancelled call bound
    /// is not kept.
    pub fn facts(
        &self,
        model: &Model,
        file: FileId,
        site: usize,
        focus: Option<&[u32]>,
        control: &Control,
    ) -> Result<&BodyFacts, WorkspaceError> {
        let bodies = self.bodies(model, file);
        let Learned { whole, focused } = &bodies.facts[site];
        if let Some(facts) = whole.get() {
            return Ok(facts);
        }
        let bind = |focus| {
            let body = model.bind_around(
                &self.outline,
                &bodies.sites[site],
                focus,
                Some(control.cancellation()),
            );
            control.check()?;
            let mut uses = body.uses(model);
            uses.shrink_to_fit();
            Ok::<_, WorkspaceError>(BodyFacts {
                uses,
                receivers: receivers(model, &body),
                syntax_errors: body.syntax_errors,
            })
        };
        if let Some(focus) = focus {
            if focused.get().is_none() {
                let facts = bind(Some(focus))?;
                focused.get_or_init(|| Box::new((focus.into(), facts)));
            }
            // A second search that asks about other places binds all, so no body is bound a third
            // time.
            if let Some(known) = focused
                .get()
                .filter(|known| focus.iter().all(|at| known.0.binary_search(at).is_ok()))
            {
                return Ok(&known.1);
            }
        }
        let facts = bind(None)?;
        Ok(whole.get_or_init(|| Box::new(facts)))
    }
}

fn receivers(model: &Model, body: &Body) -> Vec<(u32, Name, Receiver)> {
    let virtual_name = |member: &MemberRef| {
        let member = model.member(member.id);
        member
            .flags
            .intersects(MemberFlags::VIRTUAL | MemberFlags::ABSTRACT | MemberFlags::OVERRIDE)
            .then_some(member.name)
    };
    let is_known =
        |ty: Ty| model.unknown_within(ty).is_none() && model.supertypes(ty).unknown.is_none();
    let receiver_of = |id| {
        let node = &body[id];
        let (receiver, arguments) = node.children.split_first()?;
        let receiver = &body[*receiver];
        let (site, name) = match &node.kind {
            BoundKind::Member { member, site, .. }
            | BoundKind::MethodReference { method: member, site } => (site, virtual_name(member)?),
            BoundKind::Call(call) if call.has_receiver => (&call.site, virtual_name(&call.target)?),
            // A first operand that stands before the name is no argument.
            BoundKind::Unresolved(failed)
                if failed.role == Role::Name && receiver.span.end <= failed.site.start =>
            {
                (&failed.site, failed.name)
            }
            _ => return None,
        };
        if matches!(receiver.kind, BoundKind::Syntax(Kind::Base)) {
            return Some((site.start, name, Receiver::Base));
        }
        let ty = receiver.ty.filter(|&ty| {
            model.definition(ty).is_some() && model.supertypes(ty).unknown.is_none()
        })?;
        let has_known_arguments = arguments
            .iter()
            .all(|&argument| !body[argument].broken && body[argument].ty.is_none_or(is_known));
        Some((site.start, name, Receiver::Typed { ty, has_known_arguments }))
    };
    let mut receivers: Vec<_> = body.descendants().filter_map(receiver_of).collect();
    receivers.sort_by_key(|&(at, ..)| at);
    receivers.shrink_to_fit();
    receivers
}
