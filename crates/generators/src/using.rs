//! What a generator's output may use of the user's code.

use rustc_hash::FxHashSet;
use sharpsight_semantic::{
    Access, CompilationId, MemberId, MemberKind, Model, Name, Symbol, Ty, TyKind, TypeId, TypeKind,
};

use crate::catalog::Uses;
use crate::generator::{Generator, Knowledge};
use crate::last_build::visible_from;
use crate::outdated::mentions;
use crate::state::{Attached, Generators};

/// The source types that a generator is given to work on.
#[derive(Default)]
pub(crate) struct DataTypes {
    /// Those whose data it may read and fill.
    data: FxHashSet<TypeId>,
    /// Those that a mark names or stands on a field of. It may call any of their methods.
    helpers: FxHashSet<TypeId>,
}

/// The names of the methods by which a mapper makes one type from another.
const FACTORY_PREFIXES: [&str; 4] = ["Create", "From", "Parse", "To"];

impl<'s> Generators<'s> {
    /// A generator whose stale or absent output may use a type or a member.
    pub fn may_use(self, symbol: Symbol) -> Option<&'s Generator> {
        let symbol = self.model().home(symbol);
        let may_use = |attached: &&'s Attached| {
            if self.uses(attached, symbol) {
                !self.is_fresh(attached) && !self.is_used_by_fresh_part(attached, symbol)
            } else {
                self.was_used(attached, symbol)
            }
        };
        self.attached_over(symbol).find(may_use).map(|attached| &*attached.generator)
    }

    /// The generators of the compilations that can see a symbol from source.
    pub(crate) fn attached_over(self, symbol: Symbol) -> impl Iterator<Item = &'s Attached> {
        let model = self.model();
        let home = model.owner_of(symbol).and_then(|owner| model.declaring_compilation(owner));
        let is_private = access_of(model, symbol) == Access::Private;
        let sees = move |&id: &CompilationId| {
            Some(id) == home
                || !is_private && visible_from(self.solution, id).any(|seen| Some(seen) == home)
        };
        model.compilation_ids().filter(sees).flat_map(move |id| self.attached_to(id))
    }

    pub(crate) fn at_home(self, id: TypeId) -> TypeId {
        match self.model().home(Symbol::Type(id)) {
            Symbol::Type(home) => home,
            _ => id,
        }
    }

    /// Whether a symbol carries a mark, or its type or a member of that does.
    pub(crate) fn is_marked(self, attached: &'s Attached, symbol: Symbol) -> bool {
        let owner = self.model().owner_of(symbol);
        owner.is_some_and(|owner| self.marks(attached).types.contains(&owner))
    }

    /// Whether a symbol is within reach only as a member of a marked type, whose generated part
    /// holds although its generator is stale.
    fn is_used_by_fresh_part(self, attached: &'s Attached, symbol: Symbol) -> bool {
        self.model().owner_of(symbol).is_some_and(|owner| {
            self.is_marked(attached, symbol)
                && self.has_fresh_part(attached, owner)
                && !self.is_used_as_data(attached, symbol, owner)
        })
    }

    /// Whether an outdated file names both a symbol and its type.
    fn was_used(self, attached: &'s Attached, symbol: Symbol) -> bool {
        let model = self.model();
        let Some(owner) = model.owner_of(symbol) else { return false };
        let type_name = model.type_def(owner).name;
        let name = spelled_name(model, symbol, owner);
        let mut outdated =
            self.last_builds().outdated_outputs(attached.compilation, &attached.generator);
        outdated.any(|outline| mentions(outline, &name) && mentions(outline, &type_name))
    }

    /// Whether a generator's output could use a symbol, going by what the generator reads.
    pub(crate) fn uses(self, attached: &'s Attached, symbol: Symbol) -> bool {
        let model = self.model();
        let Some(owner) = model.owner_of(symbol) else { return false };
        let member = match symbol {
            Symbol::Member(id) => Some(model.member(id)),
            _ => None,
        };
        let is_type_or_constructor = member.is_none_or(|it| it.kind == MemberKind::Constructor);
        if member.is_some_and(|member| self.marks(attached).strings.contains(member.name.as_str()))
            && self.is_marked_or_named(attached, owner)
        {
            return true;
        }
        let profile = match attached.generator.knowledge {
            Knowledge::Profile(profile) => profile,
            Knowledge::Words(_) | Knowledge::Nothing => {
                return self.unknown_uses(attached, symbol, owner);
            }
            Knowledge::BuildStep | Knowledge::MissingPackages => return false,
            Knowledge::UndeclaredAttributes => {
                let marked = [symbol, Symbol::Type(owner)];
                return member.is_some()
                    && model.is_partial(owner)
                    && model.declaring_compilation(owner) == Some(attached.compilation)
                    && marked.into_iter().any(|symbol| self.has_undeclared_attribute(symbol));
            }
        };
        match profile.uses {
            Uses::Nothing => false,
            Uses::Marked => {
                self.marks(attached).symbols.contains(&symbol)
                    || is_type_or_constructor && self.is_marked(attached, symbol)
            }
            Uses::Contents => {
                member.is_some_and(|member| member.access != Access::Private)
                    && model.nesting(owner).any(|id| self.marks(attached).types.contains(&id))
            }
            Uses::Hooks(names) => {
                member.is_some_and(|member| names.contains(&member.name.as_str()))
                    && self.is_marked(attached, symbol)
            }
            Uses::Mapped => {
                member.is_some() && self.is_marked(attached, symbol)
                    || self.is_used_as_data(attached, symbol, owner)
            }
            Uses::Arguments => {
                member.is_some_and(|member| is_data(member.kind))
                    && self.is_used_as_data(attached, symbol, owner)
            }
            Uses::Implementers(namespace) => {
                member.is_none()
                    && supertypes(model, owner)
                        .any(|id| !model.is_source(id) && model.type_def(id).namespace == namespace)
            }
        }
    }

    /// The reach of a generator of which only its words are known.
    fn unknown_uses(self, attached: &'s Attached, symbol: Symbol, owner: TypeId) -> bool {
        let (model, generator) = (self.model(), &*attached.generator);
        let is_own = model.declaring_compilation(owner) == Some(attached.compilation);
        let is_open = is_own && model.is_partial(owner);
        if !is_open && access_of(model, symbol) == Access::Private {
            return false;
        }
        if self.is_marked(attached, symbol) || self.is_used_as_data(attached, symbol, owner) {
            return true;
        }
        // The templates of a solution's own generator name that solution's symbols.
        if generator.is_solutions_own && generator.spells(&spelled_name(model, symbol, owner)) {
            return true;
        }
        if let Symbol::Member(id) = symbol
            && self.may_win_by_added_supertype(attached, id)
        {
            return true;
        }
        // Without an attribute, it finds types by their supertypes, or by a word of their names.
        let is_spelled =
            |id: TypeId| !is_platforms(model, id) && generator.spells(&model.type_def(id).name);
        if supertypes(model, owner).any(is_spelled) {
            return true;
        }
        let name = model.type_def(owner).name;
        let last_word = &name[name.rfind(char::is_uppercase).unwrap_or(0)..];
        !self.marks(attached).is_sure && (is_open || generator.looks_for(last_word))
    }

    fn is_marked_or_named(self, attached: &'s Attached, id: TypeId) -> bool {
        self.marks(attached).types.contains(&id) || self.data_types(attached).helpers.contains(&id)
    }

    /// Whether a call that binds to another overload would bind to this one, if a generator gave an
    /// argument's type the supertype that it takes.
    fn may_win_by_added_supertype(self, attached: &'s Attached, id: MemberId) -> bool {
        let model = self.model();
        let member = model.member(id);
        let may_be_added = |ty: Ty| {
            model.definition(ty).is_some_and(|def| {
                model.type_def(def).kind == TypeKind::Interface
                    && attached.generator.spells(&model.type_def(def).name)
            })
        };
        model.members_named(member.owner, member.name).len() > 1
            && model.signature(id).parameters.iter().any(|parameter| may_be_added(parameter.ty))
            && self.marks(attached).types.iter().any(|&marked| model.is_partial(marked))
    }

    /// Whether a symbol is one of the [`DataTypes`], or a way to read, fill or make one.
    fn is_used_as_data(self, attached: &'s Attached, symbol: Symbol, owner: TypeId) -> bool {
        let (model, types) = (self.model(), self.data_types(attached));
        if let Symbol::Member(id) = symbol {
            let member = model.member(id);
            if member.access == Access::Private {
                return false;
            }
            if member.kind == MemberKind::Method && !is_factory(&member.name) {
                return types.helpers.contains(&owner);
            }
        }
        types.data.contains(&owner)
    }

    /// The source types in the signatures of the methods that a generator implements, with their
    /// base classes and the types of their properties and fields in turn.
    pub(crate) fn data_types(self, attached: &'s Attached) -> &'s DataTypes {
        attached.inputs.data_types.get_or_init(|| {
            let model = self.model();
            let (mut named, mut pending) = (Vec::new(), Vec::new());
            for &marked in &self.marks(attached).types {
                named.extend(self.types_in_attributes(Symbol::Type(marked)));
                if !attached.generator.is_known() {
                    pending.extend(model.bases(marked).base);
                }
                for id in model.members(marked) {
                    let symbol = Symbol::Member(id);
                    named.extend(self.types_in_attributes(symbol));
                    if self.semantics.has_attribute(symbol, "UseMapper") {
                        named.push(model.signature(id).ty);
                    }
                    if model.lacks_body(id) {
                        let signature = model.signature(id);
                        pending.push(signature.ty);
                        pending.extend(signature.parameters.iter().map(|parameter| parameter.ty));
                    }
                }
            }
            let helpers = named.iter().filter_map(|&ty| model.definition(ty));
            let helpers = helpers.map(|id| self.at_home(id)).collect();
            pending.extend(named);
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
            DataTypes { data: found, helpers }
        })
    }

    fn types_in_attributes(self, symbol: Symbol) -> impl Iterator<Item = Ty> {
        self.semantics.attributes(symbol).flat_map(|attribute| attribute.named_types())
    }
}

/// The name by which code uses a symbol. For a constructor, that is its type's.
pub(crate) fn spelled_name(model: &Model, symbol: Symbol, owner: TypeId) -> Name {
    match symbol {
        Symbol::Member(id) if model.member(id).kind != MemberKind::Constructor => {
            model.member(id).name
        }
        _ => model.type_def(owner).name,
    }
}

pub(crate) fn is_factory(method: &str) -> bool {
    FACTORY_PREFIXES.iter().any(|start| method.starts_with(start))
}

pub(crate) fn is_data(kind: MemberKind) -> bool {
    matches!(kind, MemberKind::Property | MemberKind::Field)
}

pub(crate) fn is_platforms(model: &Model, id: TypeId) -> bool {
    model.type_def(id).namespace.split('.').next() == Some("System")
}

/// The definitions of a type and of all that it derives from.
fn supertypes(model: &Model, id: TypeId) -> impl Iterator<Item = TypeId> {
    model.self_and_supertypes(model.instance_type(id)).filter_map(|ty| model.definition(ty))
}

fn access_of(model: &Model, symbol: Symbol) -> Access {
    match symbol {
        Symbol::Type(id) => model.type_def(id).access,
        Symbol::Member(id) => model.member(id).access,
        _ => Access::Private,
    }
}
