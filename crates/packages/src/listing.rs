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

/// `wanted` may list several, as in `class, record`.
fn is_one_of(text: &str, wanted: Option<&str>) -> bool {
    wanted.is_none_or(|wanted| wanted.split(',').any(|it| it.trim().eq_ignore_ascii_case(text)))
}

/// Lists the types in order of name. A type that a filter on members leaves empty is dropped.
pub fn list<'a>(assembly: &'a Assembly, filter: &ApiFilter) -> Vec<ListedType<'a>> {
    let indices = 0..assembly.types().len() as TypeIndex;
    let mut types: Vec<_> = indices.filter_map(|index| filter.apply(assembly, index)).collect();
    types.sort_by(|a, b| (&a.name, a.index).cmp(&(&b.name, b.index)));
    types
}

impl ApiFilter<'_> {
    fn apply<'a>(&self, assembly: &'a Assembly, index: TypeIndex) -> Option<ListedType<'a>> {
        let entry = assembly.types()[index as usize];
        let name = assembly.dotted_name(index);
        let is_shown = |&outer: &TypeIndex| self.shows(assembly.types()[outer as usize].access);
        if !assembly.nesting(index).iter().all(is_shown)
            || !holds(&entry.namespace, self.namespace)
            || !holds(&name, self.type_name)
        {
            return None;
        }
        let kind = assembly.type_info(index).keyword();
        if !is_one_of(kind, self.type_kind) {
            return None;
        }

        // A query that matches the type's name keeps all its members.
        let is_queried = holds(&name, self.query);
        let mut members = assembly.members(index);
        members
            .retain(|member| self.keeps(member) && (is_queried || holds(&member.name, self.query)));
        let is_wanted_itself = is_queried
            && self.member_name.is_none()
            && self.member_kind.is_none()
            && is_one_of(entry.access.keywords(), self.accessibility);
        if members.is_empty() && !is_wanted_itself {
            return None;
        }
        if !self.includes_members {
            members.clear();
        }
        let generics = assembly.generics(index);
        let listed = |info| ListedMember { generics: generics.with_method(&info), info };
        let members = members.into_iter().map(listed).collect();
        Some(ListedType { assembly, index, name, kind, members })
    }

    fn shows(&self, access: Access) -> bool {
        self.includes_non_public || self.accessibility.is_some() || access >= Access::Protected
    }

    fn keeps(&self, member: &MemberInfo) -> bool {
        holds(&member.name, self.member_name)
            && self.shows(member.access)
            && is_one_of(member.kind.name(), self.member_kind)
            && is_one_of(member.access.keywords(), self.accessibility)
    }
}
