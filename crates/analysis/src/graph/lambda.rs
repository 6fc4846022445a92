//! Makes a node stand for one lambda of its code, as the start of a path.

use rustc_hash::FxHashMap;
use sharpsight_navigation::{AnalysisError, At, Entity, code_of};
use sharpsight_workspace::Control;

use super::{Graph, NodeId};

impl Graph<'_> {
    /// Finds an entity's node. For a lambda, the node keeps only the edges of that lambda's uses.
    pub fn start_at(&mut self, entity: Entity, control: &Control) -> Result<NodeId, AnalysisError> {
        let node = self.find(entity)?;
        let Some((file, _)) = entity.lambda else { return Ok(node) };
        let mut first_uses = FxHashMap::default();
        for (index, site) in code_of(entity) {
            let uses = &entity.snapshot.facts(file, index, control)?.uses;
            let share = entity.share_of(site, control)?;
            for found in uses.iter().filter(|found| share.contains(found.at)) {
                if let Ok(symbol) = found.target
                    && let Some(target) = self.node_of(entity.model(), symbol)
                {
                    first_uses.entry(target).or_insert((file, found.site.start));
                }
            }
            self.lambda = Some((node, share));
        }
        let edges = &mut self.edges;
        self.outgoing[node].retain(|&position| {
            let edge = &mut edges[position as usize];
            let at = first_uses.get(&edge.target).copied();
            edge.at = at.or(edge.at);
            at.is_some()
        });
        Ok(node)
    }

    /// Whether a site in a node's code counts. It does unless it lies outside the node's lambda.
    pub(super) fn keeps_site(&self, node: NodeId, at: Option<At>) -> bool {
        match &self.lambda {
            Some((own, share)) if *own == node => at.is_some_and(|(_, at)| share.contains(at)),
            _ => true,
        }
    }
}
