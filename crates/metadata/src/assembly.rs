//! One view of an assembly, whether it comes from a DLL or from the embedded API.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use ustr::Ustr;

use crate::{
    ExtensionBlock, MemberInfo, ReadError, TypeEntry, TypeIndex, TypeInfo, TypeName, Version,
};

/// Where an [`Assembly`] decodes its contents from. Indices are in range.
pub(crate) trait Source: Send + Sync {
    fn types(&self) -> &[TypeEntry];
    fn forwarders(&self) -> Vec<Forwarder>;
    fn type_info(&self, index: TypeIndex) -> TypeInfo;
    fn members(&self, index: TypeIndex) -> Vec<MemberInfo>;
    fn extension_blocks(&self, index: TypeIndex) -> Vec<ExtensionBlock>;
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Identity {
    pub name: Ustr,
    pub version: Version,
    pub internals_visible_to: Vec<Ustr>,
    pub references: Vec<Ustr>,
}

/// A top-level type that has moved to another assembly.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Forwarder {
    pub namespace: Ustr,
    pub name: TypeName,
    pub assembly: Ustr,
}

/// A compiled assembly. Details are decoded at each call, and only [`Assembly::shared_members`]
/// keeps them.
///
/// Damage that [`Assembly::read`] does not notice costs only the member or type in which it lies.
pub struct Assembly {
    identity: Identity,
    source: Box<dyn Source>,
    forwarders: OnceLock<FxHashMap<(Ustr, TypeName), Ustr>>,
    nested: OnceLock<FxHashMap<TypeIndex, Vec<TypeIndex>>>,
    members: Mutex<FxHashMap<TypeIndex, Vec<Arc<MemberInfo>>>>,
}

impl Assembly {
    /// Opens the bytes of a DLL or EXE, reading only its headers and its table of types.
    pub fn read(bytes: Vec<u8>) -> Result<Self, ReadError> {
        let (identity, source) = crate::ecma::open(bytes, false)?;
        Ok(Self::new(identity, source))
    }

    /// The same, with private members among [`Self::members`].
    pub fn read_with_private(bytes: Vec<u8>) -> Result<Self, ReadError> {
        let (identity, source) = crate::ecma::open(bytes, true)?;
        Ok(Self::new(identity, source))
    }

    pub(crate) fn new(identity: Identity, source: Box<dyn Source>) -> Self {
        Self {
            identity,
            source,
            forwarders: OnceLock::new(),
            nested: OnceLock::new(),
            members: Mutex::default(),
        }
    }

    /// The simple name, like `System.Runtime`.
    pub fn name(&self) -> Ustr {
        self.identity.name
    }

    pub fn version(&self) -> Version {
        self.identity.version
    }

    /// The simple names of friend assemblies, without their public keys.
    pub fn internals_visible_to(&self) -> &[Ustr] {
        &self.identity.internals_visible_to
    }

    /// The simple names of the assemblies that this one refers to. A core library has none.
    pub fn references(&self) -> &[Ustr] {
        &self.identity.references
    }

    /// The assembly to which a top-level type, and all types nested in it, have moved.
    pub fn forwarded_to(&self, namespace: Ustr, name: Ustr, arity: u16) -> Option<Ustr> {
        let forwarders = self.forwarders.get_or_init(|| {
            self.forwarders()
                .into_iter()
                .map(|moved| ((moved.namespace, moved.name), moved.assembly))
                .collect()
        });
        forwarders.get(&(namespace, TypeName { name, arity })).copied()
    }

    pub fn forwarders(&self) -> Vec<Forwarder> {
        self.source.forwarders()
    }

    /// Every type that C# could name, nested ones included: not `<Module>`, closures or `file`
    /// types.
    pub fn types(&self) -> &[TypeEntry] {
        self.source.types()
    }

    /// The types declared directly in a type.
    pub fn nested(&self, index: TypeIndex) -> &[TypeIndex] {
        let nested = self.nested.get_or_init(|| {
            let mut nested = FxHashMap::<_, Vec<_>>::default();
            for (inner, entry) in (0..).zip(self.types()) {
                if let Some(outer) = entry.enclosing {
                    nested.entry(outer).or_default().push(inner);
                }
            }
            nested
        });
        nested.get(&index).map_or(&[], Vec::as_slice)
    }

    /// # Panics
    /// If `index` is not a position in [`Self::types`].
    pub fn type_info(&self, index: TypeIndex) -> TypeInfo {
        self.source.type_info(index)
    }

    /// The members that a type declares. Of the private ones, only explicit interface
    /// implementations and a struct's instance fields are listed. A struct's implicit parameterless
    /// constructor is not.
    ///
    /// # Panics
    /// If `index` is not a position in [`Self::types`].
    pub fn members(&self, index: TypeIndex) -> Vec<MemberInfo> {
        self.source.members(index)
    }

    /// [`Self::members`], decoded once for all who ask.
    pub fn shared_members(&self, index: TypeIndex) -> Vec<Arc<MemberInfo>> {
        let known = || self.members.lock();
        if let Some(members) = known().get(&index) {
            return members.clone();
        }
        let members = self.members(index).into_iter().map(Arc::new).collect();
        known().entry(index).or_insert(members).clone()
    }

    /// A static class's `extension` blocks. The static methods that implement their members are
    /// among [`Self::members`], where those of instance methods are marked as classic extension
    /// methods.
    ///
    /// # Panics
    /// If `index` is not a position in [`Self::types`].
    pub fn extension_blocks(&self, index: TypeIndex) -> Vec<ExtensionBlock> {
        self.source.extension_blocks(index)
    }
}

impl std::fmt::Debug for Assembly {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Assembly({} {})", self.name(), self.version())
    }
}
