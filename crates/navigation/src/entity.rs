//! [`Entity`]: a symbol as a user thinks of it, one thing however many frameworks and projects
//! compile it.

use rustc_hash::FxHashSet;
use sharpsight_semantic::{
    Access, BodySite, CompilationId, FileId, MemberId, Model, Name, Place, Symbol, TypeId,
};
use sharpsight_workspace::Snapshot;

use crate::location::{Location, compilations_of, project_of};

#[derive(Clone, Copy)]
pub struct Entity<'s> {
    pub snapshot: &'s Snapshot,
    pub symbol: Symbol,
    /// Where a local, a parameter or a type parameter is declared, which the symbol itself does not
    /// say.
    pub declared_at: Option<(FileId, u32)>,
}

/// Equal for two symbols exactly if they are the same declaration in the same compilation, or the
/// same compiled API.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Source(Symbol),
    Compiled(String),
}

impl Key {
    pub fn of(model: &Model, symbol: Symbol) -> Self {
        match symbol {
            _ if owner_of(model, symbol).is_some_and(|owner| !model.is_source(owner)) => {
                Self::Compiled(model.doc_id(symbol).unwrap_or_default())
            }
            _ => Self::Source(canonical(model, symbol)),
        }
    }
}

/// The type itself, or the type that declares the member.
pub fn owner_of(model: &Model, symbol: Symbol) -> Option<TypeId> {
    match symbol {
        Symbol::Type(id) => Some(id),
        Symbol::Member(id) => Some(model.member(id).owner),
        _ => None,
    }
}

fn canonical(model: &Model, symbol: Symbol) -> Symbol {
    match model.home(symbol) {
        Symbol::Member(id) => Symbol::Member(model.defining_part(id)),
        home => home,
    }
}

/// The name in metadata: `.ctor`, `op_Addition`.
pub fn name_of(model: &Model, symbol: Symbol) -> Name {
    match symbol {
        Symbol::Type(id) => model.type_def(id).name,
        Symbol::Member(id) => model.member(id).name,
        Symbol::TypeParameter(id) => model.type_param(id).name,
        Symbol::Namespace(name)
        | Symbol::Parameter { name, .. }
        | Symbol::LambdaParameter { name, .. }
        | Symbol::Local { name, .. }
        | Symbol::Element(name) => name,
        Symbol::Structural(_) => Name::default(),
    }
}

/// Some entities, to test symbols against.
#[derive(Default)]
pub struct EntitySet {
    names: FxHashSet<Name>,
    keys: FxHashSet<Key>,
}

impl<'s> FromIterator<Entity<'s>> for EntitySet {
    fn from_iter<I: IntoIterator<Item = Entity<'s>>>(entities: I) -> Self {
        let mut set = Self::default();
        for entity in entities {
            set.insert(entity);
        }
        set
    }
}

impl EntitySet {
    pub fn of(entity: Entity) -> Self {
        Self::from_iter([entity])
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Gives whether it was new.
    pub fn insert(&mut self, entity: Entity) -> bool {
        let model = entity.model();
        let is_new = !self.contains(model, entity.symbol);
        if is_new {
            self.names.insert(name_of(model, entity.symbol));
            self.keys.extend(entity.variants().into_iter().map(|variant| Key::of(model, variant)));
        }
        is_new
    }

    pub fn contains(&self, model: &Model, symbol: Symbol) -> bool {
        self.names.contains(&name_of(model, symbol)) && self.keys.contains(&Key::of(model, symbol))
    }
}

impl<'s> Entity<'s> {
    pub fn new(snapshot: &'s Snapshot, symbol: Symbol) -> Self {
        Self { snapshot, symbol: canonical(snapshot.model(), symbol), declared_at: None }
    }

    /// The innermost type or member whose declaration holds an offset.
    pub fn around(snapshot: &'s Snapshot, file: FileId, offset: u32) -> Option<Self> {
        let tree = snapshot.outline(file);
        let extent = |site: &BodySite| tree.node(site.place.node).span();
        let sites = snapshot
            .bodies(file)
            .iter()
            .filter(|site| site.owner.is_some() && extent(site).contains(offset));
        let innermost = sites.min_by_key(|site| {
            (extent(site).len(), !site.span.contains(offset), site.span.len())
        })?;
        Some(Self::new(snapshot, innermost.owner?))
    }

    /// Whether it is one of some types, or is declared in one at any depth.
    pub fn is_within(&self, types: &EntitySet) -> bool {
        let model = self.model();
        owner_of(model, self.symbol).is_some_and(|owner| {
            model.nesting(owner).any(|id| types.contains(model, Symbol::Type(id)))
        })
    }

    /// Another symbol of the same snapshot.
    pub fn related(&self, symbol: Symbol) -> Self {
        Self::new(self.snapshot, symbol)
    }

    pub fn model(&self) -> &'s Model {
        self.snapshot.model()
    }

    pub fn member(&self) -> Option<MemberId> {
        match self.symbol {
            Symbol::Member(id) => Some(id),
            _ => None,
        }
    }

    /// `None` for anything but a member.
    pub fn declaring_type(&self) -> Option<Self> {
        Some(self.related(Symbol::Type(self.model().member(self.member()?).owner)))
    }

    pub fn is_type(&self) -> bool {
        matches!(self.symbol, Symbol::Type(_))
    }

    /// The documentation id. Locals and parameters have none.
    pub fn id(&self) -> Option<String> {
        self.model().doc_id(self.symbol)
    }

    /// The compilation that declares it; none for what is compiled, and for a namespace.
    pub fn compilation(&self) -> Option<CompilationId> {
        let declared = self.declared_at.map(|(file, _)| file.compilation);
        declared
            .or_else(|| self.model().declaring_compilation(owner_of(self.model(), self.symbol)?))
    }

    /// The assembly that a compiled symbol comes from.
    pub fn assembly(&self) -> Option<&'static str> {
        let owner =
            owner_of(self.model(), self.symbol).filter(|&owner| !self.model().is_source(owner))?;
        Some(self.model().assembly_name(owner).as_str())
    }

    /// Whether no other project can name it.
    pub fn is_private(&self) -> bool {
        let model = self.model();
        let mut types =
            owner_of(model, self.symbol).into_iter().flat_map(|owner| model.nesting(owner));
        self.member().is_some_and(|id| {
            model.member(id).access == Access::Private
                && !model.member(id).is_explicit_implementation
        }) || types.any(|id| model.type_def(id).access == Access::Private)
    }

    /// Where this compilation declares it, code before markup. A default constructor is declared by
    /// its type.
    pub fn places(&self) -> Vec<Place> {
        let model = self.model();
        match self.symbol {
            Symbol::Type(id) => {
                let mut parts = model.parts(id).to_vec();
                parts.sort_by_key(|part| self.snapshot.source(part.file).origin.is_some());
                parts
            }
            Symbol::Member(id) => model
                .place(id)
                .or_else(|| model.parts(model.member(id).owner).first().copied())
                .into_iter()
                .collect(),
            _ => Vec::new(),
        }
    }

    pub fn name_offset(&self, place: Place) -> u32 {
        place.name_span(self.snapshot.outline(place.file)).start
    }

    /// Where its name is, in its first declaration.
    pub fn location(&self) -> Option<Location<'s>> {
        let first = || self.places().first().map(|&place| (place.file, self.name_offset(place)));
        self.declared_at
            .or_else(first)
            .map(|(file, offset)| Location::new(self.snapshot, file, offset))
    }

    /// Where its name is in each declaration.
    pub fn locations(&self) -> Vec<Location<'s>> {
        let places =
            self.all_places().into_iter().map(|place| (place.file, self.name_offset(place)));
        self.declared_at
            .into_iter()
            .chain(places)
            .map(|(file, at)| Location::new(self.snapshot, file, at))
            .collect()
    }

    /// The symbols that stand for it: in its project's other frameworks, by documentation id, and
    /// in every compilation that shares one of its declarations, by position.
    pub fn variants(&self) -> Vec<Symbol> {
        let mut found = vec![self.symbol];
        let mut next = 0;
        let mut covered: Vec<_> = self.compilation().into_iter().collect();
        while let Some(&symbol) = found.get(next) {
            let entity = Self { symbol, ..*self };
            for place in entity.places() {
                for file in self.snapshot.source(place.file).ids.iter().copied() {
                    if !covered.contains(&file.compilation)
                        && let Some(twin) = entity.twin_in(file, place)
                    {
                        covered.push(file.compilation);
                        found.push(twin);
                    }
                }
            }
            let project = entity.compilation().map(|id| project_of(self.snapshot, id));
            for compilation in project.into_iter().flat_map(compilations_of) {
                if !covered.contains(&compilation)
                    && let Some(namesake) = entity.namesake_in(compilation)
                {
                    covered.push(compilation);
                    found.push(namesake);
                }
            }
            next += 1;
        }
        found
    }

    /// The symbols in a type that could be this one: the type, or its members of this name.
    fn lookalikes_in(&self, owner: TypeId) -> Vec<Symbol> {
        let model = self.model();
        match self.member().map(|id| model.member(id).name) {
            Some(name) => model
                .members(owner)
                .filter(|&id| model.member(id).name == name)
                .map(Symbol::Member)
                .collect(),
            None => vec![Symbol::Type(owner)],
        }
    }

    fn twin_in(&self, file: FileId, place: Place) -> Option<Symbol> {
        let model = self.model();
        let owner_name = model.type_def(owner_of(model, self.symbol)?).name;
        let owners = model.types_in(file).filter(|&(id, _)| model.type_def(id).name == owner_name);
        let is_twin = |&symbol: &Symbol| {
            let other = Self { symbol, ..*self };
            other
                .places()
                .into_iter()
                .any(|at| at.file == file && other.name_offset(at) == self.name_offset(place))
        };
        let twins: Vec<_> =
            owners.flat_map(|(owner, _)| self.lookalikes_in(owner)).filter(is_twin).collect();
        // The members that the compiler declares for a record share its position.
        twins.iter().copied().find(|&twin| twins.len() == 1 || model.doc_id(twin) == self.id())
    }

    fn namesake_in(&self, compilation: CompilationId) -> Option<Symbol> {
        let (model, id) = (self.model(), self.id());
        let owner_name = model.type_def(owner_of(model, self.symbol)?).name;
        let owners = model.source_types(compilation, |name| name == owner_name);
        owners
            .flat_map(|owner| self.lookalikes_in(owner))
            .find(|&symbol| model.doc_id(symbol) == id)
    }

    /// An order that depends on no interned id: source by position, then compiled symbols by id.
    pub fn sort_key(&self) -> (bool, Option<Location<'s>>, Option<String>) {
        let location = self.location();
        (location.is_none(), location, self.id())
    }
}

/// Each entity once, in a stable order.
pub fn distinct<'s>(entities: impl IntoIterator<Item = Entity<'s>>) -> Vec<Entity<'s>> {
    let mut entities: Vec<_> = entities.into_iter().collect();
    entities
        .sort_by_cached_key(|entity| (entity.sort_key(), entity.compilation(), entity.assembly()));
    let mut seen = EntitySet::default();
    entities.retain(|&entity| seen.insert(entity));
    entities
}
