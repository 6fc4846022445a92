//! The API of an assembly, narrowed by filters.

use sharpsight_metadata::{Access, Assembly, Generics, MemberInfo, TypeIndex};

/// Names match as substrings, in any letter case; kinds and accessibility match whole.
#[derive(Default)]
pub struct ApiFilter<'a> {
    pub namespace: Option<&'a str>,
    pub type_name: Option<&'a str>,
    pub type_kind: Option<&'a str>,
    pub member_name: Option<&'a str>,
    pub member_kind: Option<&'a str>,
    /// Matches a type's name or a member's.
    pub query: Option<&'a str>,
    pub accessibility: Option<&'a str>,
    pub includes_non_public: bool,
    pub includes_members: bool,
}

pub struct ListedType<'a> {
    pub assembly: &'a Assembly,
    pub index: TypeIndex,
    pub name: String,
    pub kind: &'static str,
    pub members: Vec<ListedMember>,
}

pub struct ListedMember {
    pub info: MemberInfo,
    pub generics: Generics,
}

impl ListedType<'_> {
    pub fn spell(&self, member: &ListedMember) -> String {
        member.generics.spell_member(&self.assembly.types()[self.index as usize].name, &member.info)
    }
}

fn holds(text: &str, part: Option<&str>) -> bool {
    part.is_none_or(|part| text.to_lowercase().contains(&part.trim().to_lowercase()))
}

fn is(text: &str, wanted: Option<&str>) -> bool {
    wanted.is_none_or(|wanted| wanted.split(',').any(|it| it.trim().eq_ignore_ascii_case(text)))
}

/// In order of name. A type that a filter on members leaves empty is dropped.
pub fn list<'a>(assembly: &'a Assembly, filter: &ApiFilter) -> Vec<ListedType<'a>> {
    let is_visible = |access: Access| {
        filter.includes_non_public || filter.accessibility.is_some() || access >= Access::Protected
    };
    let listed = |index: TypeIndex| {
        let (entry, name) = (assembly.types()[index as usize], assembly.dotted_name(index));
        let is_reachable = assembly
            .nesting(index)
            .iter()
            .all(|&outer| is_visible(assembly.types()[outer as usize].access));
        if !is_reachable
            || !holds(&entry.namespace, filter.namespace)
            || !holds(&name, filter.type_name)
        {
            return None;
        }
        let kind =
            Some(assembly.type_info(index).keyword()).filter(|kind| is(kind, filter.type_kind))?;
        let is_queried = holds(&name, filter.query);
        let is_kept = |member: &MemberInfo| {
            let is_named = holds(&member.name, filter.member_name)
                && (is_queried || holds(&member.name, filter.query));
            is_named
                && is_visible(member.access)
                && is(member.kind.name(), filter.member_kind)
                && is(member.access.keywords(), filter.accessibility)
        };
        let generics = assembly.generics(index);
        let members = assembly
            .members(index)
            .into_iter()
            .filter(is_kept)
            .map(|info| ListedMember { generics: generics.with_method(&info), info });
        let mut members: Vec<_> = members.collect();
        let stands_alone = is_queried
            && filter.member_name.or(filter.member_kind).is_none()
            && is(entry.access.keywords(), filter.accessibility);
        let is_listed = stands_alone || !members.is_empty();
        members.retain(|_| filter.includes_members);
        is_listed.then_some(ListedType { assembly, index, name, kind, members })
    };
    let mut types: Vec<_> = (0..assembly.types().len() as TypeIndex).filter_map(listed).collect();
    types.sort_by(|a, b| (&a.name, a.index).cmp(&(&b.name, b.index)));
    types
}
