//! Tells a framework's types, whether or not its package is there, and binds bodies once for all
//! who ask.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sharpsight_navigation::{Entity, Location, Scope, direct_supertypes};
use sharpsight_semantic::{
    Body, BodyKind, BodySite, Cause, CompilationId, FileId, MemberId, Model, Symbol, Ty, TyKind,
    TypeId, TypeParamId,
};
use sharpsight_syntax::{Kind, Shape, Span, Tree, occurrences};
use sharpsight_workspace::{Control, Snapshot};

use super::tables::{self, Configures, simple_name};

/// Only bases that expand without end come near this.
const MAX_ANCESTORS: usize = 500;

/// Why something counts as a framework's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    Bound,
    /// A reference is missing, the file imports the framework's namespace, and the name is the
    /// framework's.
    Named,
}

/// A type or one of its supertypes, and the file that names it.
pub(crate) type Ancestor = (Ty, FileId);

pub struct Context<'s> {
    pub snapshot: &'s Snapshot,
    pub model: &'s Model,
    pub control: &'s Control,
    /// The namespaces that each compilation imports everywhere.
    global_usings: Vec<OnceLock<Vec<&'s str>>>,
    bodies: Mutex<FxHashMap<BodySite, Arc<Body>>>,
}

/// The namespaces that a file imports or lies in, each with whether a `global using` names it.
fn namespaces_in(tree: &Tree) -> impl Iterator<Item = (&str, bool)> {
    let nodes = tree
        .root()
        .descendants_where(|node| matches!(node.kind(), Kind::CompilationUnit | Kind::Namespace));
    nodes.filter_map(|node| match node.shape() {
        Shape::UsingDirective { is_global, target, .. } => {
            Some((target.text().trim_start_matches("global::"), is_global))
        }
        Shape::Namespace { name, .. } => Some((name.text(), false)),
        _ => None,
    })
}

impl<'s> Context<'s> {
    pub fn new(snapshot: &'s Snapshot, control: &'s Control) -> Self {
        let global_usings =
            snapshot.solution().compilations.iter().map(|_| OnceLock::new()).collect();
        Self { snapshot, model: snapshot.model(), control, global_usings, bodies: Mutex::default() }
    }

    pub fn text(&self, file: FileId, span: Span) -> &'s str {
        &self.snapshot.outline(file).text()[span.range()]
    }

    pub fn location(&self, file: FileId, offset: u32) -> Location<'s> {
        Location::new(self.snapshot, file, offset)
    }

    pub fn entity(&self, symbol: Symbol) -> Entity<'s> {
        Entity::new(self.snapshot, symbol)
    }

    pub fn is_test(&self, compilation: CompilationId) -> bool {
        sharpsight_navigation::inputs_of(self.snapshot, compilation).is_test_project
    }

    /// Whether one compilation is another, or references it.
    pub fn reaches(&self, from: CompilationId, to: CompilationId) -> bool {
        let references = &sharpsight_navigation::inputs_of(self.snapshot, from).project_references;
        from == to || references.iter().any(|reference| reference.compilation.0 == to.0 as usize)
    }

    /// Whether a file imports, or lies in, a namespace or one below it.
    pub fn imports(&self, file: FileId, namespace: &str) -> bool {
        let global = self.global_usings[file.compilation.0 as usize].get_or_init(|| {
            let trees =
                self.snapshot.files_of(file.compilation).map(|file| self.snapshot.outline(file));
            trees
                .flat_map(namespaces_in)
                .filter(|&(_, is_global)| is_global)
                .map(|(name, _)| name)
                .collect()
        });
        let own = namespaces_in(self.snapshot.outline(file)).map(|(name, _)| name);
        let mut all = global.iter().copied().chain(own);
        all.any(|name| {
            name.strip_prefix(namespace)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        })
    }

    /// A type's name, without its namespace and type arguments.
    pub fn name_of(&self, ty: Ty) -> &'static str {
        match self.model.kind(ty) {
            TyKind::Named { def, .. } => self.model.type_def(*def).name.as_str(),
            TyKind::Unknown { name, .. } => simple_name(name.as_str()),
            _ => "",
        }
    }

    /// Whether a type that a file names is the one with a dotted name.
    pub(crate) fn is(&self, ty: Ty, dotted: &str, file: FileId) -> Option<Evidence> {
        let (namespace, wanted) = dotted.rsplit_once('.')?;
        match self.model.kind(ty) {
            TyKind::Named { def, .. } => {
                let def = self.model.type_def(*def);
                (def.name == wanted && def.namespace == namespace).then_some(Evidence::Bound)
            }
            TyKind::Unknown { name, cause: Cause::MissingReference, .. } => {
                let written = self.name_of(ty);
                let is_named =
                    written == wanted || wanted.strip_suffix("Attribute") == Some(written);
                (is_named && (name.contains(namespace) || self.imports(file, namespace)))
                    .then_some(Evidence::Named)
            }
            _ => None,
        }
    }

    /// What a value of a type configures, if that is one of the frameworks' builders.
    pub(crate) fn configured_by(&self, ty: Ty, file: FileId) -> Option<Configures> {
        let name = self.name_of(ty);
        let mut rows = tables::BUILDERS
            .iter()
            .filter(|(dotted, _)| !name.is_empty() && dotted.ends_with(name));
        rows.find(|(dotted, _)| self.is(ty, dotted, file).is_some())
            .map(|&(_, configures)| configures)
    }

    /// The type, then its supertypes, nearest first. Unlike the model's list it has the unknown
    /// ones.
    pub fn ancestry(&self, ty: Ty, file: FileId) -> Vec<Ancestor> {
        let mut found = vec![(ty, file)];
        for next in 0..MAX_ANCESTORS {
            let Some(&(ty, named_in)) = found.get(next) else { break };
            let Some(def) = self.model.definition(ty) else { continue };
            let types = self.type_arguments(def, ty);
            // A source type names its bases in its own file.
            let declaration = self.entity(Symbol::Type(def)).places().first().copied();
            let file = declaration.map_or(named_in, |part| part.file);
            for base in direct_supertypes(self.model, def) {
                let base = self.substitute(base, &types);
                if found.iter().all(|&(seen, _)| seen != base) {
                    found.push((base, file));
                }
            }
        }
        found
    }

    /// Each type parameter of a definition, with what a construction of it gives to that.
    pub(crate) fn type_arguments(&self, definition: TypeId, ty: Ty) -> Vec<(TypeParamId, Ty)> {
        let parameters = self.model.type_def(definition).type_params.iter().copied();
        parameters.zip(self.model.type_args(ty).iter().copied()).collect()
    }

    /// The first of some ancestors that is the type with a dotted name.
    pub(crate) fn among(&self, ancestry: &[Ancestor], dotted: &str) -> Option<(Ty, Evidence)> {
        ancestry.iter().find_map(|&(ty, file)| Some((ty, self.is(ty, dotted, file)?)))
    }

    pub fn substitute(&self, ty: Ty, types: &[(TypeParamId, Ty)]) -> Ty {
        if types.is_empty() { ty } else { self.model.substitute(ty, types) }
    }

    /// A class and its bases, as far as they are source.
    pub fn source_chain(&self, class: TypeId) -> Vec<TypeId> {
        let chain = self
            .model
            .class_chain(self.model.instance_type(class))
            .filter_map(|ty| self.model.definition(ty));
        let at_home =
            |id| if let Symbol::Type(home) = self.model.home(Symbol::Type(id)) { home } else { id };
        chain.take_while(|&id| self.model.is_source(id)).map(at_home).collect()
    }

    pub fn body(&self, site: &BodySite) -> Arc<Body> {
        let bodies = || self.bodies.lock();
        if let Some(body) = bodies().get(site) {
            return body.clone();
        }
        let body =
            Arc::new(self.snapshot.semantics(self.control).uninterrupted_body(site).shrunk());
        bodies().entry(*site).or_insert(body).clone()
    }

    /// The sites of a type or member in each of its declarations.
    pub fn sites_of(&self, symbol: Symbol) -> Vec<&'s BodySite> {
        let entity = self.entity(symbol);
        let holder = entity
            .member()
            .map_or(entity, |id| entity.related(Symbol::Type(self.model.member(id).owner)));
        let is_own = |site: &&BodySite| match site.owner {
            Some(Symbol::Member(id)) => {
                Symbol::Member(self.model.defining_part(id)) == entity.symbol
            }
            owner => owner == Some(entity.symbol),
        };
        let in_part = |part: sharpsight_semantic::Place| {
            let all = self.snapshot.bodies(part.file);
            self.snapshot.bodies_in_part(part).into_iter().map(|position| &all[position])
        };
        // The class of top-level statements may have no declaration, or lack theirs.
        if holder.name() == "Program" {
            let mut files: Vec<_> = holder.places().iter().map(|part| part.file).collect();
            files.dedup();
            return files
                .into_iter()
                .flat_map(|it| self.snapshot.bodies(it))
                .filter(is_own)
                .collect();
        }
        holder.places().into_iter().flat_map(in_part).filter(is_own).collect()
    }

    /// A method's body, a property's getter, or an initializer.
    pub fn code_of(&self, member: MemberId) -> Option<&'s BodySite> {
        let sites = self.sites_of(Symbol::Member(member));
        sites
            .into_iter()
            .find(|site| matches!(site.kind, BodyKind::Code { .. } | BodyKind::Initializer))
    }

    /// The code that spells one of the words, itself or in its signature, in order of path. Its
    /// bodies are bound here, in parallel, so that [`Self::body`] has them at hand. A cancelled
    /// call gets none.
    pub fn code_spelling(&self, words: &[&str]) -> Vec<&'s BodySite> {
        let files = Scope::everything(self.snapshot).files();
        let sites: Vec<_> =
            files.into_par_iter().flat_map_iter(|file| self.spelling_in(file, words)).collect();
        let bind = |site: &&BodySite| self.control.check().map(|()| drop(self.body(site)));
        if sites.par_iter().try_for_each(bind).is_ok() { sites } else { Vec::new() }
    }

    fn spelling_in(&self, file: FileId, words: &[&str]) -> Vec<&'s BodySite> {
        let tree = self.snapshot.outline(file);
        let words: Vec<_> = words.iter().filter(|word| tree.may_mention(word)).collect();
        if words.is_empty() {
            return Vec::new();
        }
        let spells_one = |site: &&BodySite| {
            let text = tree.node(site.place.node).text();
            matches!(site.kind, BodyKind::Code { .. } | BodyKind::Initializer | BodyKind::TopLevel)
                && words.iter().any(|word| occurrences(text, word).next().is_some())
        };
        self.snapshot.bodies(file).iter().filter(spells_one).collect()
    }
}
