//! Mappers that pair the members of two types by their names, at run time.

use super::Framework;
use crate::links::data::{Members, Store};

pub(super) const MAPPERS: Framework =
    Framework { discovers: &["Profile"], stores: &[&MAPPED], ..Framework::named("a mapper") };

static MAPPED: Store = Store {
    what: "name that it has in both types",
    calls: &[
        ("AutoMapper", &["CreateMap", "CreateProjection", "Map", "ProjectTo"]),
        ("Mapster", &["Adapt", "Map", "ProjectToType", "NewConfig", "ForType"]),
        ("AgileObjects", &["Map", "ToANew"]),
    ],
    type_marks: &["AutoMap", "AdaptTo", "AdaptFrom", "AdaptTwoWays"],
    naming: &[("SourceMember", ""), ("AdaptMember", "")],
    ignoring: &["AdaptIgnore"],
    ignores_case: true,
    members: Members::PropertiesAndFields,
    pairs_constructors: true,
    ..Store::PLAIN
};
