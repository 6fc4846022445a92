//! Groups compilations into worlds: sets in which each assembly name means one thing.
//!
//! Within a world every assembly has one set of symbols, so types compare by id and the binder
//! never retargets. A project that is referenced from another world, as a `netstandard` library is
//! from a `net10.0` application, gets a second unit there, whose signatures are those of its home,
//! translated by name.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use sharpsight_metadata::Assembly;

use super::index::Index;
use super::{Compilation, CompilationInput, ReferenceTarget};
use crate::{CompilationId, Name, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UnitId(pub u32);

/// An assembly or a compilation, as one world sees it.
pub(crate) struct Unit {
    pub name: Name,
    pub world: u32,
    pub source: UnitSource,
    /// The definition of each of its types, by row, made on first use.
    pub types: OnceLock<Box<[OnceLock<TypeId>]>>,
}

#[derive(Clone)]
pub(crate) enum UnitSource {
    Compilation(CompilationId),
    Assembly { assembly: Arc<Assembly>, is_framework: bool },
}

impl UnitSource {
    fn is(&self, other: &UnitSource) -> bool {
        match (self, other) {
            (Self::Compilation(a), Self::Compilation(b)) => a == b,
            (Self::Assembly { assembly: a, .. }, Self::Assembly { assembly: b, .. }) => {
                Arc::ptr_eq(a, b)
            }
            _ => false,
        }
    }

    pub fn is_framework(&self) -> bool {
        matches!(self, Self::Assembly { is_framework: true, .. })
    }
}

/// Some compilations that agree on what each assembly name means, and all that they reference.
pub(crate) struct World {
    pub units: Vec<UnitId>,
    pub by_name: FxHashMap<Name, UnitId>,
    /// One of its compilations. Any will do for finding core types, since they all agree on those.
    pub representative: CompilationId,
    core: Option<Name>,
    pub index: OnceLock<Index>,
}

pub(super) struct Linked {
    pub compilations: Vec<Compilation>,
    pub worlds: Vec<World>,
    pub units: Vec<Unit>,
}

/// An assembly or a compilation that a compilation must have in its world.
struct Need {
    name: Name,
    source: UnitSource,
    aliases: Vec<Name>,
}

pub(super) fn link(inputs: Vec<CompilationInput>) -> Linked {
    let names: Vec<Name> = inputs.iter().map(|input| Name::from(&input.assembly_name)).collect();
    let mut linked = Linked { compilations: Vec::new(), worlds: Vec::new(), units: Vec::new() };
    for (id, input) in (0..).map(CompilationId).zip(inputs) {
        let needs = needs_of(id, &input, &names);
        let world = linked.world_for(id, &needs);
        let units: Vec<UnitId> = needs.iter().map(|need| linked.unit_for(world, need)).collect();
        let mut visible = vec![false; linked.units.len()];
        let mut aliased = Vec::new();
        for (need, &unit) in needs.iter().zip(&units) {
            visible[unit.0 as usize] |=
                need.aliases.is_empty() || need.aliases.iter().any(|alias| *alias == "global");
            aliased.extend(need.aliases.iter().map(|&alias| (alias, unit)));
        }
        linked.compilations.push(Compilation {
            input,
            world,
            unit: units[0],
            visible,
            aliased,
            outline: OnceLock::new(),
            global_imports: OnceLock::new(),
            known: std::array::from_fn(|_| OnceLock::new()),
        });
    }
    linked
}

/// The compilation itself, then its references.
fn needs_of(id: CompilationId, input: &CompilationInput, names: &[Name]) -> Vec<Need> {
    let own = Need {
        name: names[id.0 as usize],
        source: UnitSource::Compilation(id),
        aliases: Vec::new(),
    };
    let references = input.references.iter().map(|reference| {
        let (name, source) = match reference.target.clone() {
            ReferenceTarget::Compilation(other) => {
                (names[other.0 as usize], UnitSource::Compilation(other))
            }
            ReferenceTarget::Assembly { assembly, is_framework } => {
                (assembly.name(), UnitSource::Assembly { assembly, is_framework })
            }
        };
        Need {
            name,
            source,
            aliases: reference.aliases.iter().map(|alias| Name::from(alias)).collect(),
        }
    });
    std::iter::once(own).chain(references).collect()
}

/// The name of the assembly that defines `System.Object`.
fn core_of(needs: &[Need]) -> Option<Name> {
    let defines_object = |need: &&Need| match &need.source {
        UnitSource::Assembly { assembly, .. } => {
            assembly.types().iter().any(|t| t.name == "Object" && t.namespace == "System")
        }
        UnitSource::Compilation(_) => false,
    };
    let usual = ["System.Runtime", "netstandard", "mscorlib", "System.Private.CoreLib"];
    needs
        .iter()
        .filter(|need| usual.contains(&need.name.as_str()))
        .find(defines_object)
        .map(|need| need.name)
}

impl Linked {
    /// The first world that agrees with all of a compilation's needs, or else a new one.
    fn world_for(&mut self, id: CompilationId, needs: &[Need]) -> u32 {
        let core = core_of(needs);
        let fits = |world: &World| {
            let agrees = |need: &Need| {
                world
                    .by_name
                    .get(&need.name)
                    .is_none_or(|u| self.units[u.0 as usize].source.is(&need.source))
            };
            world.core == core && needs.iter().all(agrees)
        };
        let position = self.worlds.iter().position(fits).unwrap_or(self.worlds.len());
        if position == self.worlds.len() {
            let (units, by_name) = Default::default();
            self.worlds.push(World {
                units,
                by_name,
                representative: id,
                core,
                index: OnceLock::new(),
            });
        }
        position as u32
    }

    fn unit_for(&mut self, world_id: u32, need: &Need) -> UnitId {
        let world = &mut self.worlds[world_id as usize];
        if let Some(&unit) = world
            .by_name
            .get(&need.name)
            .filter(|u| self.units[u.0 as usize].source.is(&need.source))
        {
            return unit;
        }
        let unit = UnitId(self.units.len() as u32);
        self.units.push(Unit {
            name: need.name,
            world: world_id,
            source: need.source.clone(),
            types: OnceLock::new(),
        });
        world.units.push(unit);
        world.by_name.entry(need.name).or_insert(unit);
        unit
    }
}
