//! Chooses what of a reference pack goes into the snapshot. ASP.NET Core's reference assemblies
//! keep their internals for their friends, and no user's assembly is one.

use rustc_hash::{FxHashMap, FxHashSet};
use ustr::Ustr;

use crate::{
    Access, Assembly, MemberFlags, MemberInfo, MemberKind, TypeIndex, TypeKind, TypeName, TypeSig,
};

/// A position in the pack, and one in that assembly.
pub(super) type PackType = (usize, TypeIndex);

/// The visible types, and the hidden ones that they mention, such as an internal interface or a
/// field's struct.
pub(super) fn types(pack: &[Assembly]) -> FxHashSet<PackType> {
    let mut pending = Vec::new();
    let mut hidden = FxHashMap::<(Ustr, Vec<TypeName>), Vec<PackType>>::default();
    for (position, assembly) in pack.iter().enumerate() {
        let entries = assembly.types();
        for (index, entry) in (0..).zip(entries) {
            let outwards = std::iter::successors(Some(entry), |entry| {
                Some(&entries[entry.enclosing? as usize])
            });
            if outwards.clone().all(|entry| entry.access >= Access::Protected) {
                pending.push((position, index));
            } else {
                let path = outwards
                    .map(|entry| TypeName { name: entry.name, arity: entry.arity })
                    .collect();
                hidden.entry((entry.namespace, path)).or_default().push((position, index));
            }
        }
    }

    let mut kept = FxHashSet::default();
    while let Some((position, index)) = pending.pop() {
        if !kept.insert((position, index)) {
            continue;
        }
        let assembly = &pack[position];
        pending.extend(assembly.types()[index as usize].enclosing.map(|outer| (position, outer)));
        let info = assembly.type_info(index);
        let mut mentioned: Vec<TypeSig> = info.base.into_iter().chain(info.interfaces).collect();
        for member in members(assembly, index) {
            mentioned.push(member.ty);
            mentioned.extend(member.parameters.into_iter().map(|parameter| parameter.ty));
        }
        while let Some(ty) = mentioned.pop() {
            match ty {
                TypeSig::Named(named) => {
                    let key = (
                        named.reference.namespace,
                        named.reference.path.into_iter().rev().collect(),
                    );
                    pending.extend(hidden.remove(&key).unwrap_or_default());
                    mentioned.extend(named.args);
                }
                TypeSig::Array { element, .. } | TypeSig::Pointer(element) => {
                    mentioned.push(*element)
                }
                _ => {}
            }
        }
    }
    kept
}

/// The visible members, explicit implementations, and the fields that decide whether a struct is
/// unmanaged.
pub(super) fn members(assembly: &Assembly, index: TypeIndex) -> Vec<MemberInfo> {
    let is_struct = assembly.type_info(index).kind == TypeKind::Struct;
    let mut members = assembly.members(index);
    members.retain(|member| {
        member.access >= Access::Protected
            || !member.explicit_implementations.is_empty()
            || is_struct
                && member.kind == MemberKind::Field
                && !member.flags.contains(MemberFlags::STATIC)
    });
    members
}
