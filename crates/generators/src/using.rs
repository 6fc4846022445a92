//! What a generator may read of the user's code, and what its output may use.

use rustc_hash::FxHashSet;
use sharpsight_semantic::{
    Access, CompilationId, MemberId, MemberKind, Model, Name, Symbol, Ty, TyKind, TypeId, TypeKind,
};

use crate::catalog::Uses;
use crate::generator::{Generator, Knowledge};
use crate::last_build::{mentions, visible_from};
use crate::state::{Generators, Output, Running};

/// How a generator depends on the name of a member.
#[derive(Clone, Copy)]
pub enum NameBinding<'s> {
    /// It looks for a member of just this name, as Vogen does for `Validate`.
    Fixed(&'s Generator),
    /// It pairs the member with one of the same name in another type, as a mapper does.
    Paired(&'s Generator),
}

/// The names of the methods by which a mapper makes one type from another.
const FACTORY_PREFIXES: [&str; 4] = ["Create", "From", "Parse", "To"];

impl<'s> Generators<'s> {
    /// A generator whose stale or absent output may use a type or a member.
    pub fn may_use(self, symbol: Symbol) -> Option<&'s Generator> {
        let symbol = self.model().home(symbol);
        let may_use = |running: &&'s Running| {
            if self.uses(running, symbol) {
                self.output(running) != Output::Fresh
                    && !self.is_used_by_fresh_part(running, symbol)
            } else {
                self.was_used(running, symbol)
            }
        };
        self.running_over(symbol).find(may_use).map(|running| &*running.generator)
    }

    /// A generator that may derive names from that of a type or a member, whether or not its output
    /// is known.
    pub fn may_derive_from(self, symbol: Symbol) -> Option<&'s Generator> {
        let symbol = self.model().home(symbol);
        let may_derive = |running: &&'s Running| match running.generator.knowledge {
            Knowledge::Profile(profile) if profile.uses == Uses::Nothing => false,
            Knowledge::Words(_) if self.reads_everything(running) => true,
            _ => self.is_marked(running, symbol) || self.uses(running, symbol),
        };
        self.running_over(symbol).find(may_derive).map(|running| &*running.generator)
    }

    /// An unknown generator that can see a type or a member, and has its name among its own words.
    pub fn speller_of(self, symbol: Symbol) -> Option<&'s Generator> {
        let model = self.model();
        let symbol = model.home(symbol);
        let name = spelled_name(model, symbol, owner_of(model, symbol)?);
        let mut generators = self.running_over(symbol).map(|running| &*running.generator);
        generators.find(|it| matches!(&it.knowledge, Knowledge::Words(words) if words.has(&name)))
    }

    /// Whether a generator would do something else if a member had another name.
    pub fn name_binding(self, id: MemberId) -> Option<NameBinding<'s>> {
        let symbol = self.model().home(Symbol::Member(id));
        let member = self.model().member(id);
        self.running_over(symbol).find_map(|running| {
            let generator = &*running.generator;
            let binding = match generator.knowledge {
                Knowledge::Profile(profile) => match profile.uses {
                    Uses::Hooks(_) => NameBinding::Fixed(generator),
                    Uses::Mapped if is_data(member.kind) => NameBinding::Paired(generator),
                    _ => return None,
                },
                _ if member.kind == MemberKind::Method
                    && generator.spells(&member.name)
                    && self.marks(running).types.contains(&self.at_home(member.owner))
                    && !self.marks(running).symbols.contains(&symbol) =>
                {
                    NameBinding::Fixed(generator)
                }
                _ => return None,
            };
            self.uses(running, symbol).then_some(binding)
        })
    }

    /// The generators of the compilations that can see a symbol from source.
    fn running_over(self, symbol: Symbol) -> impl Iterator<Item = &'s Running> {
        let model = self.model();
        let home = owner_of(model, symbol).and_then(|owner| model.declaring_compilation(owner));
        let is_private = access_of(model, symbol) == Access::Private;
        let sees = move |&id: &CompilationId| {
            Some(id) == home
                || !is_private && visible_from(self.solution, id).any(|seen| Some(seen) == home)
        };
        model.compilation_ids().filter(sees).flat_map(move |id| self.running_in(id))
    }

    pub(crate) fn at_home(self, id: TypeId) -> TypeId {
        match self.model().home(Symbol::Type(id)) {
            Symbol::Type(home) => home,
            _ => id,
        }
    }

    /// Whether a symbol carries a mark, or its type or a member of that does.
    fn is_marked(self, running: &'s Running, symbol: Symbol) -> bool {
        let owner = owner_of(self.model(), symbol);
        owner.is_some_and(|owner| self.marks(running).types.contains(&owner))
    }

    /// Whether a symbol is within reach only as a member of a marked type, whose generated part holds
    /// although its generator is stale.
    fn is_used_by_fresh_part(self, running: &'s Running, symbol: Symbol) -> bool {
        owner_of(self.model(), symbol).is_some_and(|owner| {
            self.is_marked(running, symbol)
                && self.has_fresh_part(running, owner)
                && !self.is_used_as_data(running, symbol, owner)
        })
    }

    /// Whether an outdated file names both a symbol and its type.
    fn was_used(self, running: &'s Running, symbol: Symbol) -> bool {
        let model = self.model();
        let Some(owner) = owner_of(model, symbol) else { return false };
        let type_name = model.type_def(owner).name;
        let name = spelled_name(model, symbol, owner);
        let mut outdated =
            self.last_builds().outdated_outputs(running.compilation, &running.generator);
        outdated.any(|outline| mentions(outline, &name) && mentions(outline, &type_name))
    }

    /// Whether a generator's output could use a symbol, going by what the generator reads.
    fn uses(self, running: &'s Running, symbol: Symbol) -> bool {
        let model = self.model();
        let Some(owner) = owner_of(model, symbol) else { return false };
        let member = match symbol {
            Symbol::Member(id) => Some(model.member(id)),
            _ => None,
        };
        let is_type_or_constructor = member.is_none_or(|it| it.kind == MemberKind::Constructor);
        let profile = match running.generator.knowledge {
            Knowledge::Profile(profile) => profile,
            Knowledge::Words(_) => return self.unknown_uses(running, symbol, owner),
            Knowledge::Nothing | Knowledge::MissingPackages => return false,
            Knowledge::UndeclaredAttributes => {
                let marked = [symbol, Symbol::Type(owner)];
                return member.is_some()
                    && model.is_partial(owner)
                    && model.declaring_compilation(owner) == Some(running.compilation)
                    && marked.into_iter().any(|symbol| self.has_undeclared_attribute(symbol));
            }
        };
        match profile.uses {
            Uses::Nothing => false,
            Uses::Marked => {
                self.marks(running).symbols.contains(&symbol)
                    || is_type_or_constructor && self.is_marked(running, symbol)
            }
            Uses::Contents => {
                member.is_some_and(|member| member.access != Access::Private)
                    && model.nesting(owner).any(|id| self.marks(running).types.contains(&id))
            }
            Uses::Hooks(names) => {
                member.is_some_and(|member| names.contains(&member.name.as_str()))
                    && self.is_marked(running, symbol)
            }
            Uses::Mapped => {
                member.is_some() && self.is_marked(running, symbol)
                    || self.is_used_as_data(running, symbol, owner)
            }
            Uses::Arguments => {
                member.is_some_and(|member| is_data(member.kind))
                    && self.is_used_as_data(running, symbol, owner)
            }
            Uses::Implementers(namespace) => {
                member.is_none()
                    && supertypes(model, owner)
                        .any(|id| !model.is_source(id) && model.type_def(id).namespace == namespace)
            }
        }
    }

    /// The reach of a generator of which only its words are known.
    fn unknown_uses(self, running: &'s Running, symbol: Symbol, owner: TypeId) -> bool {
        let (model, generator) = (self.model(), &*running.generator);
        let is_own = model.declaring_compilation(owner) == Some(running.compilation);
        let is_open = is_own && model.is_partial(owner);
        if !is_open && access_of(model, symbol) == Access::Private {
            return false;
        }
        if self.is_marked(running, symbol) || self.is_used_as_data(running, symbol, owner) {
            return true;
        }
        // The templates of a solution's own generator name that solution's symbols.
        if generator.is_solutions_own && generator.spells(&spelled_name(model, symbol, owner)) {
            return true;
        }
        if let Symbol::Member(id) = symbol
            && self.may_win_by_added_supertype(running, id)
        {
            return true;
        }
        if !self.reads_everything(running) {
            return false;
        }
        // With no attribute to go by, it finds types by their names or by their supertypes.
        let is_spelled =
            |id: TypeId| !is_platforms(model, id) && generator.spells(&model.type_def(id).name);
        is_open || supertypes(model, owner).any(is_spelled)
    }

    /// Whether a call that binds to another overload would bind to this one, if a generator gave an
    /// argument's type the supertype that it takes.
    fn may_win_by_added_supertype(self, running: &'s Running, id: MemberId) -> bool {
        let model = self.model();
        let member = model.member(id);
        let may_be_added = |ty: Ty| {
            model.definition(ty).is_some_and(|def| {
                model.type_def(def).kind == TypeKind::Interface
                    && running.generator.spells(&model.type_def(def).name)
            })
        };
        model.members_named(member.owner, member.name).len() > 1
            && model.signature(id).parameters.iter().any(|parameter| may_be_added(parameter.ty))
            && self.marks(running).types.iter().any(|&marked| model.is_partial(marked))
    }

    /// Whether a symbol is one of the [`Self::data_types`], or a way to read, fill or make one.
    fn is_used_as_data(self, running: &'s Running, symbol: Symbol, owner: TypeId) -> bool {
        let model = self.model();
        if let Symbol::Member(id) = symbol {
            let member = model.member(id);
            let is_factory = FACTORY_PREFIXES.iter().any(|start| member.name.starts_with(start));
            if member.access == Access::Private || member.kind == MemberKind::Method && !is_factory
            {
                return false;
            }
        }
        self.data_types(running).contains(&owner)
    }

    /// The source types in the signatures of the methods that a generator implements, with their
    /// base classes and the types of their properties and fields in turn.
    pub(crate) fn data_types(self, running: &'s Running) -> &'s FxHashSet<TypeId> {
        running.data_types.get_or_init(|| {
            let model = self.model();
            let mut pending: Vec<Ty> = Vec::new();
            for &marked in &self.marks(running).types {
                pending.extend(self.types_in_attributes(Symbol::Type(marked)));
                for id in model.members(marked) {
                    pending.extend(self.types_in_attributes(Symbol::Member(id)));
                    if model.lacks_body(id) {
                        let signature = model.signature(id);
                        pending.push(signature.ty);
                        pending.extend(signature.parameters.iter().map(|parameter| parameter.ty));
                    }
                }
            }
            let mut found = FxHashSet::default();
            while let Some(ty) = pending.pop() {
                pending.extend(model.type_args(ty).iter());
                if let TyKind::Array { element, .. } = model.kind(ty) {
                    pending.push(*element);
                }
                let Some(id) = model.definition(ty).filter(|&id| model.is_source(id)) else {
                    continue;
                };
                if found.insert(self.at_home(id)) {
                    pending.extend(model.bases(id).base);
                    let data = model.members(id).filter(|&it| is_data(model.member(it).kind));
                    let open = data.filter(|&it| model.member(it).access != Access::Private);
                    pending.extend(open.map(|it| model.signature(it).ty));
                }
            }
            found
        })
    }

    fn types_in_attributes(self, symbol: Symbol) -> impl Iterator<Item = Ty> {
        self.semantics.attributes(symbol).flat_map(|attribute| attribute.named_types())
    }
}

/// The name by which code uses a symbol. For a constructor, that is its type's.
fn spelled_name(model: &Model, symbol: Symbol, owner: TypeId) -> Name {
    match symbol {
        Symbol::Member(id) if model.member(id).kind != MemberKind::Constructor => {
            model.member(id).name
        }
        _ => model.type_def(owner).name,
    }
}

fn is_data(kind: MemberKind) -> bool {
    matches!(kind, MemberKind::Property | MemberKind::Field)
}

fn is_platforms(model: &Model, id: TypeId) -> bool {
    model.type_def(id).namespace.split('.').next() == Some("System")
}

/// The definitions of a type and of all that it derives from.
fn supertypes(model: &Model, id: TypeId) -> impl Iterator<Item = TypeId> {
    model.self_and_supertypes(model.instance_type(id)).filter_map(|ty| model.definition(ty))
}

fn owner_of(model: &Model, symbol: Symbol) -> Option<TypeId> {
    match symbol {
        Symbol::Type(id) => Some(id),
        Symbol::Member(id) => Some(model.member(id).owner),
        _ => None,
    }
}

fn access_of(model: &Model, symbol: Symbol) -> Access {
    match symbol {
        Symbol::Type(id) => model.type_def(id).access,
        Symbol::Member(id) => model.member(id).access,
        _ => Access::Private,
    }
}
