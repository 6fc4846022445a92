//! What makes two services, or two keys, the same to a container.
//!
//! A registration and its consumer may be in projects for different frameworks, whose types have
//! different ids. So types are compared as one compilation sees them: the *container*, which is
//! most often the application.

use rustc_hash::FxHashMap;
use sharpsight_semantic::{CompilationId, Ty, TyKind};

use crate::context::Context;
use crate::tables::{self, row};

/// What a registration provides, or a consumer asks for.
#[derive(Clone, Copy)]
pub(super) struct Service {
    breadth: Breadth,
    ty: Ty,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Breadth {
    /// Just the type.
    Exact,
    /// Every construction of the type's generic definition: `typeof(IRepository<>)`.
    Open,
    /// A family of a library's types around the type. `IOptions` stands for `IOptions<T>`,
    /// `IOptionsMonitor<T>` and `IOptionsSnapshot<T>`.
    Wrapped(&'static str),
}

impl Service {
    /// What a registration of a type provides.
    pub fn of(cx: &Context, ty: Ty) -> Self {
        match Self::unwrapped(cx, ty) {
            Some((family, inner)) if family == cx.name_of(ty) => Self::wrapped(family, inner),
            _ => Self { breadth: Breadth::Exact, ty },
        }
    }

    pub fn open(cx: &Context, ty: Ty) -> Self {
        let ty = cx.model.definition(ty).map_or(ty, |id| cx.model.instance_type(id));
        Self { breadth: Breadth::Open, ty }
    }

    pub fn wrapped(family: &'static str, ty: Ty) -> Self {
        Self { breadth: Breadth::Wrapped(family), ty }
    }

    /// What meets a demand for a type, best first: what it wraps, itself, and its open form.
    pub fn meeting(cx: &Context, ty: Ty) -> Vec<Self> {
        let mut services = match Self::unwrapped(cx, ty) {
            Some(("", element)) => Self::meeting(cx, element),
            Some((family, inner)) => vec![Self::wrapped(family, inner)],
            None => Vec::new(),
        };
        services.push(Self { breadth: Breadth::Exact, ty });
        if let TyKind::Named { args, .. } | TyKind::Unknown { args, .. } = cx.model.kind(ty)
            && !args.is_empty()
        {
            services.push(Self::open(cx, ty));
        }
        services
    }

    /// The family and the type argument of one of [`tables::SERVICE_WRAPPERS`].
    fn unwrapped(cx: &Context, ty: Ty) -> Option<(&'static str, Ty)> {
        let family = row(tables::SERVICE_WRAPPERS, cx.name_of(ty))?;
        let is_source = cx.model.definition(ty).is_some_and(|id| cx.model.is_source(id));
        match cx.model.kind(ty).components()[..] {
            [inner] if !is_source => Some((family, inner)),
            _ => None,
        }
    }

    pub fn is(self, cx: &Context, container: CompilationId, other: Self) -> bool {
        if self.breadth != other.breadth {
            return false;
        }
        match (cx.model.kind(self.ty), cx.model.kind(other.ty)) {
            // A generic type of a missing package has no definition to compare.
            (
                TyKind::Unknown { name, args, .. },
                TyKind::Unknown { name: other_name, args: other_args, .. },
            ) if self.breadth == Breadth::Open => {
                name == other_name && args.len() == other_args.len()
            }
            _ => cx.model.same_type_seen_from(container, self.ty, other.ty),
        }
    }

    /// The simple names in its type. Services that differ in these differ to every container.
    fn names(self, cx: &Context) -> Vec<&'static str> {
        let mut names = Vec::new();
        let mut pending = vec![self.ty];
        while let Some(ty) = pending.pop() {
            names.push(cx.name_of(ty));
            if self.breadth != Breadth::Open {
                pending.extend(cx.model.kind(ty).components());
            }
        }
        names
    }
}

/// Values that are looked up by service. No one container is known when they are put in, so they
/// are filed by names, and the caller tells the few that are filed together apart.
pub(super) struct ServiceIndex<T> {
    by_names: FxHashMap<Vec<&'static str>, Vec<(Service, T)>>,
}

impl<T> ServiceIndex<T> {
    pub fn new() -> Self {
        Self { by_names: FxHashMap::default() }
    }

    pub fn insert(&mut self, cx: &Context, service: Service, value: T) {
        self.by_names.entry(service.names(cx)).or_default().push((service, value));
    }

    /// The entries that may be of a service. [`Service::is`] says which are.
    pub fn candidates(&self, cx: &Context, service: Service) -> &[(Service, T)] {
        self.by_names.get(&service.names(cx)).map_or(&[], Vec::as_slice)
    }
}

/// The key of a keyed service, or the name of some options.
#[derive(Clone, Default, PartialEq)]
pub struct Key {
    /// One spelling for a value, however it is written: `"cold"`, `Tier.Cold`, `typeof(Order)`.
    pub text: String,
    /// The type that the text names, which it does not tell from another of that name.
    pub(super) ty: Option<Ty>,
}

pub(super) fn same_key(
    cx: &Context,
    container: CompilationId,
    first: Option<&Key>,
    second: Option<&Key>,
) -> bool {
    match (first, second) {
        (Some(a), Some(b)) => a.text == b.text && same_type_if_any(cx, container, a.ty, b.ty),
        (a, b) => a.is_none() && b.is_none(),
    }
}

/// Where only one type is known, the text that goes with it has to decide.
pub(super) fn same_type_if_any(
    cx: &Context,
    container: CompilationId,
    first: Option<Ty>,
    second: Option<Ty>,
) -> bool {
    match (first, second) {
        (Some(a), Some(b)) => cx.model.same_type_seen_from(container, a, b),
        _ => true,
    }
}
