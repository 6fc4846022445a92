//! [`Entity`]: a symbol as a user thinks of it, one thing however many frameworks and projects
//! compile it.
//!
//! A project that targets `net8.0` and `net48` is two compilations, so the model has two symbols
//! for its `Cart.Add`. An entity holds one of them and finds the others on demand, as its
//! [variants](Entity::variants). To ask whether a symbol is a certain entity, use an [`EntitySet`]
//! and never `==`.
//!
//! This file says where an entity is. Other files add what it is called (`naming.rs`), how it is
//! declared (`entity/facts.rs`, `signature.rs`, `detail.rs`) and documented (`inherited_docs.rs`).

mod facts;
mod generated;
mod kind;
mod lambda;
mod set;
mod variants;

use sharpsight_semantic::{BodySite, CompilationId, FileId, MemberId, Model, Name, Place, Symbol};
use sharpsight_syntax::Span;
use sharpsight_workspace::Snapshot;

pub use self::kind::{EntityKind, KINDS};
pub use self::lambda::Share;
pub(crate) use self::set::Key;
pub use self::set::{EntitySet, distinct};
use crate::location::Location;

/// A namespace, a type, a member or a variable of one snapshot.
#[derive(Clone, Copy)]
pub struct Entity<'s> {
    pub snapshot: &'s Snapshot,
    pub symbol: Symbol,
    /// Where a local, a parameter or a type parameter is declared, which the symbol itself does not
    /// say.
    pub declared_at: Option<(FileId, u32)>,
    /// Where only one lambda or local function of the symbol's code is meant, as by a request that
    /// a lambda serves.
    pub lambda: Option<(FileId, Span)>,
}

impl<'s> Entity<'s> {
    /// The entity of a namespace, a type or a member, from any compilation.
    pub fn new(snapshot: &'s Snapshot, symbol: Symbol) -> Self {
        let symbol = canonical(snapshot.model(), symbol);
        Self { snapshot, symbol, declared_at: None, lambda: None }
    }

    /// The innermost type or member whose declaration holds an offset.
    pub fn around(snapshot: &'s Snapshot, file: FileId, offset: u32) -> Option<Self> {
        let tree = snapshot.outline(file);
        let declaration = |site: &BodySite| tree.node(site.place.node).span();
        let around = |site: &&BodySite| site.owner.is_some() && declaration(site).contains(offset);
        let node = tree.node_at(offset);
        let starts = std::iter::once(node).chain(node.ancestors()).map(|it| it.span().start);
        let nearby = starts.flat_map(|at| {
            snapshot.bodies_declared_in(file, sharpsight_syntax::Span::new(at, at + 1))
        });
        let sites = nearby.map(|position| &snapshot.bodies(file)[position]);
        // The fields of `int a = 1, b = 2;` share a declaration, so their own sites decide.
        let innermost = sites.filter(around).min_by_key(|site| {
            (declaration(site).len(), !site.span.contains(offset), site.span.len())
        })?;
        Some(Self::new(snapshot, innermost.owner?))
    }

    /// Whether it is one of some types, or is declared in one at any depth.
    pub fn is_within(&self, types: &EntitySet) -> bool {
        let model = self.model();
        model.owner_of(self.symbol).is_some_and(|owner| {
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

    /// The named type that declares a member or holds a nested type. For a member of an extension
    /// block, that is the class around the block.
    pub fn containing_type(&self) -> Option<Self> {
        let model = self.model();
        let nesting = model.nesting(model.owner_of(self.symbol)?);
        let mut around = nesting.skip(usize::from(self.is_type()));
        let named = around.find(|&id| !model.type_def(id).name.is_empty())?;
        Some(self.related(Symbol::Type(named)))
    }

    /// The type or extension block that declares a member. Anything else has none.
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

    /// The compilation that declares it. A compiled symbol and a namespace have none.
    pub fn compilation(&self) -> Option<CompilationId> {
        if let Some((file, _)) = self.declared_at {
            return Some(file.compilation);
        }
        self.model().declaring_compilation(self.model().owner_of(self.symbol)?)
    }

    /// The name of the assembly that a compiled symbol comes from. Source has none.
    pub fn assembly(&self) -> Option<&'static str> {
        let model = self.model();
        Some(model.declaring_assembly(model.owner_of(self.symbol)?)?.name().as_str())
    }

    /// Where this compilation declares it: code, then markup, then a build's output. A modelled
    /// part counts only where there is no other. A default constructor is declared by its type.
    pub fn places(&self) -> Vec<Place> {
        let model = self.model();
        match self.symbol {
            Symbol::Type(id) => {
                let mut parts = model.parts(id).to_vec();
                if parts.iter().any(|&part| !self.is_in_model(part)) {
                    parts.retain(|&part| !self.is_in_model(part));
                }
                parts.sort_by_key(|part| {
                    let source = self.snapshot.source(part.file);
                    (source.is_generated, source.origin.is_some())
                });
                parts
            }
            Symbol::Member(id) => {
                let Some(place) = model.place(id) else {
                    let owner = Self { symbol: Symbol::Type(model.member(id).owner), ..*self };
                    return Vec::from_iter(owner.places().first().copied());
                };
                // The user may implement a partial method that a model defines.
                let written_half = self.is_in_model(place).then(|| model.implementing_part(id));
                vec![written_half.flatten().and_then(|half| model.place(half)).unwrap_or(place)]
            }
            _ => Vec::new(),
        }
    }

    /// Where the name is in one of its declarations.
    pub fn name_offset(&self, place: Place) -> u32 {
        place.name_span(self.snapshot.outline(place.file)).start
    }

    /// Where its name is, in its first declaration.
    pub fn location(&self) -> Option<Location<'s>> {
        let lambda = self.lambda.map(|(file, span)| (file, span.start));
        let (file, offset) = match self.declared_at.or(lambda) {
            Some(declared) => declared,
            None => {
                let first = *self.places().first()?;
                (first.file, self.name_offset(first))
            }
        };
        Some(Location::new(self.snapshot, file, offset))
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

    /// An order that depends on no interned id: source by position, then compiled symbols by id.
    pub fn sort_key(&self) -> (bool, Option<Location<'s>>, Option<String>) {
        let location = self.location();
        (location.is_none(), location, self.id())
    }
}

/// The name that a symbol has in metadata: `Add`, `.ctor`, `op_Addition`.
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

/// The symbol as its own compilation has it. For a partial member, that is the defining half.
fn canonical(model: &Model, symbol: Symbol) -> Symbol {
    match model.home(symbol) {
        Symbol::Member(id) => Symbol::Member(model.defining_part(id)),
        home => home,
    }
}
