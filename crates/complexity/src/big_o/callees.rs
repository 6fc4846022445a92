//! Finds the code that a use of a member runs.

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sharpsight_semantic::{
    BodyKind, BodySite, FileId, Known, MemberFlags, MemberId, MemberKind, Model, Place, Symbol,
};
use sharpsight_syntax::{AccessorKind, Modifiers, Shape};
use sharpsight_workspace::Snapshot;

use crate::members::body_of;

/// Only overrides in a ring of classes, which does not compile, come near this.
const MAX_OVERRIDES: usize = 64;
/// A member with more implementations is a point of extension, of which little can be said.
const MAX_CANDIDATES: usize = 4;

/// Which accessor of a property, an indexer or an event runs. A method is always read.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Read,
    Write,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dispatch {
    /// An override may run instead.
    Virtual,
    /// `base.Run()` runs the very member that it names.
    Base,
}

pub enum Callee {
    /// It is in an assembly.
    Compiled,
    /// It has no code: a field, an automatic property, a default constructor.
    Trivial,
    /// It has several implementations, or none. If they are few, these are their bodies.
    Open(Vec<BodySite>),
    /// It must have code, and the source does not: an `extern` or a generated method.
    Missing,
    Code {
        site: BodySite,
        /// Whether the member is abstract, and this is its only implementation.
        is_sole_implementation: bool,
    },
}

pub struct Callees<'s> {
    snapshot: &'s Snapshot,
    /// The overrides and implementations of each source member, by its documentation id.
    implementations: FxHashMap<String, Vec<MemberId>>,
    /// For each compilation and file.
    code: Vec<Vec<OnceLock<FileCode>>>,
}

#[derive(Default)]
struct FileCode {
    /// By the declaration that callers bind to.
    bodies: FxHashMap<Place, Vec<BodySite>>,
    /// By the declaration of their type.
    initializers: FxHashMap<Place, Vec<BodySite>>,
}

impl<'s> Callees<'s> {
    /// For a program without bodies, which asks nothing.
    pub fn empty(snapshot: &'s Snapshot) -> Self {
        let of_files = |id| snapshot.files_of(id).map(|_| OnceLock::new()).collect();
        let code = snapshot.model().compilation_ids().map(of_files).collect();
        Self { snapshot, implementations: FxHashMap::default(), code }
    }

    /// Implementations count if they are in the newest framework of a project that is no test.
    pub fn new(snapshot: &'s Snapshot) -> Self {
        let is_product = |file: &FileId| {
            !snapshot.solution().compilations[file.compilation.0 as usize].is_test_project
        };
        let newest = snapshot.files().par_iter().filter_map(|file| file.ids.last().copied());
        let pairs: Vec<_> = newest
            .filter(is_product)
            .flat_map_iter(|file| implementations_in(snapshot.model(), file))
            .collect();
        let mut callees = Self::empty(snapshot);
        for (base, implementation) in pairs {
            callees.implementations.entry(base).or_default().push(implementation);
        }
        callees
    }

    pub fn of(&self, id: MemberId, direction: Direction, dispatch: Dispatch) -> Callee {
        let model = self.snapshot.model();
        let member = model.member(id);
        if !model.is_source(member.owner) {
            return Callee::Compiled;
        }
        if member.kind == MemberKind::Field || member.is_local_function() {
            return Callee::Trivial;
        }
        let overridable = MemberFlags::ABSTRACT | MemberFlags::VIRTUAL | MemberFlags::OVERRIDE;
        let running = if dispatch == Dispatch::Virtual && member.flags.intersects(overridable) {
            let is_abstract = member.flags.contains(MemberFlags::ABSTRACT);
            match self.concrete_implementations(id)[..] {
                [] if !is_abstract => id,
                [only] if is_abstract => only,
                ref all if all.len() > MAX_CANDIDATES => return Callee::Open(Vec::new()),
                ref all => {
                    let body = |&id: &MemberId| self.code_of(id, model.place(id)?, direction);
                    return Callee::Open(all.iter().chain([&id]).filter_map(body).collect());
                }
            }
        } else {
            id
        };
        let place = match model.place(running) {
            Some(place) if !model.member(running).is_synthesized() => place,
            _ => return Callee::Trivial,
        };
        match self.code_of(running, place, direction) {
            Some(site) => Callee::Code { site, is_sole_implementation: running != id },
            None if self.needs_code(running, place) => Callee::Missing,
            None => Callee::Trivial,
        }
    }

    /// The initializers that a constructor runs. For a primary or default one, these include the
    /// header of its type, which calls the base class. Any other member has none.
    pub fn initializers_of(&self, id: MemberId) -> Vec<BodySite> {
        let model = self.snapshot.model();
        let member = model.member(id);
        if member.kind != MemberKind::Constructor || member.is_static() {
            return Vec::new();
        }
        let of_part = |part: &Place| self.code_in(part.file).initializers.get(part);
        let sites = model.parts(member.owner).iter().filter_map(of_part).flatten().copied();
        sites.filter(|site| site.kind != BodyKind::Header || member.is_synthesized()).collect()
    }

    fn concrete_implementations(&self, id: MemberId) -> Vec<MemberId> {
        let model = self.snapshot.model();
        let all = model.doc_id(Symbol::Member(id)).and_then(|id| self.implementations.get(&id));
        let is_concrete = |&id: &MemberId| !model.member(id).flags.contains(MemberFlags::ABSTRACT);
        all.into_iter().flatten().copied().filter(is_concrete).collect()
    }

    /// The body of the member that is declared at `place`.
    fn code_of(&self, id: MemberId, place: Place, direction: Direction) -> Option<BodySite> {
        let model = self.snapshot.model();
        let member = model.member(id);
        let find_in = |file| {
            let mut sites = self.code_in(file).bodies.get(&place)?.iter().copied();
            sites.find(|site| self.runs_for(site, direction))
        };
        let beside_declaration = find_in(place.file);
        if beside_declaration.is_some() || member.kind != MemberKind::Method {
            return beside_declaration;
        }
        // A partial method may have its body in another part of its type.
        model.parts(member.owner).iter().find_map(|part| find_in(part.file))
    }

    fn code_in(&self, file: FileId) -> &FileCode {
        self.code[file.compilation.0 as usize][file.index as usize].get_or_init(|| {
            let (model, mut code) = (self.snapshot.model(), FileCode::default());
            for &site in self.snapshot.bodies(file) {
                match (site.kind, site.owner) {
                    (BodyKind::Code { .. }, Some(Symbol::Member(id))) => {
                        let halves = [id, model.defining_part(id)].into_iter();
                        for place in halves.filter_map(|half| model.place(half)) {
                            code.bodies.entry(place).or_default().push(site);
                        }
                    }
                    (BodyKind::Header, Some(Symbol::Type(_))) => {
                        code.initializers.entry(site.place).or_default().push(site);
                    }
                    (BodyKind::Initializer, Some(Symbol::Member(id)))
                        if !model.member(id).is_static() =>
                    {
                        let mut parts = model.parts(model.member(id).owner).iter();
                        if let Some(&part) = parts.find(|part| part.file == file) {
                            code.initializers.entry(part).or_default().push(site);
                        }
                    }
                    _ => {}
                }
            }
            code
        })
    }

    fn runs_for(&self, site: &BodySite, direction: Direction) -> bool {
        let BodyKind::Code { accessor } = site.kind else { return false };
        let tree = self.snapshot.outline(site.place.file);
        let own_direction = match accessor.map(|accessor| tree.node(accessor).shape()) {
            None | Some(Shape::Accessor { kind: AccessorKind::Get, .. }) => Direction::Read,
            Some(_) => Direction::Write,
        };
        own_direction == direction
            && body_of(tree.node(accessor.unwrap_or(site.place.node))).is_some()
    }

    /// Whether a member without a body runs code all the same. A `partial void` method may have
    /// none, and a `[GeneratedRegex]` method only gives back a cached object.
    fn needs_code(&self, id: MemberId, place: Place) -> bool {
        let model = self.snapshot.model();
        let gives_value = model.member(id).kind == MemberKind::Method
            && !model.is(model.signature(id).ty, Known::Void);
        let is_extern = match self.snapshot.outline(place.file).node(place.node).shape() {
            Shape::Method { modifiers, .. } => modifiers.contains(Modifiers::EXTERN),
            _ => false,
        };
        let semantics = self.snapshot.uncancellable_semantics();
        (gives_value || is_extern) && !semantics.has_attribute(Symbol::Member(id), "GeneratedRegex")
    }
}

/// Each member of a file, after the documentation id of a source member that it overrides or
/// implements.
fn implementations_in(model: &Model, file: FileId) -> Vec<(String, MemberId)> {
    let overridden = |id: MemberId| Some(model.overridden(id)?.id);
    let mut found = Vec::new();
    for declaration in model.declarations(file) {
        let Symbol::Member(id) = declaration.symbol else { continue };
        if model.member(id).kind == MemberKind::Field {
            continue;
        }
        let overrides = std::iter::successors(overridden(id), |&base| overridden(base));
        let interfaces = model.implemented(id).into_iter().map(|member| member.id);
        for base in overrides.take(MAX_OVERRIDES).chain(interfaces) {
            if model.is_source(model.member(base).owner)
                && let Some(doc_id) = model.doc_id(Symbol::Member(base))
            {
                found.push((doc_id, id));
            }
        }
    }
    found
}
