//! Where code enumerates an assembly's types, and so may use one that nothing names.

use sharpsight_navigation::{
    AnalysisError, Entity, EntityKind, Filter, Location, ReferenceKind, References, Scope,
};
use sharpsight_semantic::{Role, Symbol};
use sharpsight_workspace::Control;

/// Members of `System.Reflection.Assembly`.
const ENUMERATIONS: [&str; 4] = ["GetTypes", "GetExportedTypes", "DefinedTypes", "ExportedTypes"];

/// What common libraries call their scans. They count by name, since their packages may be missing.
const LIBRARY_SCANS: [&str; 13] = [
    "AddAutoMapper",
    "AddMediatR",
    "AddValidatorsFromAssembly",
    "AddValidatorsFromAssemblyContaining",
    "ApplyConfigurationsFromAssembly",
    "FromAssemblies",
    "FromAssembliesOf",
    "FromAssemblyOf",
    "FromCallingAssembly",
    "FromExecutingAssembly",
    "RegisterAssemblyTypes",
    "RegisterServicesFromAssembly",
    "RegisterServicesFromAssemblyContaining",
];

/// The scans that may load a concrete class which no other code outside tests uses.
pub fn reflection_scans<'s>(
    entity: Entity<'s>,
    references: &References<'s>,
    control: &Control,
) -> Result<Vec<Location<'s>>, AnalysisError> {
    let is_used = references.found.iter().any(|found| {
        !found.is_inside_itself && !found.location.in_test && found.kind != ReferenceKind::Doc
    });
    if is_used
        || !matches!(entity.kind(), EntityKind::Class | EntityKind::Record)
        || entity.is_abstract()
        || entity.assembly().is_some()
    {
        return Ok(Vec::new());
    }
    let sites = scan_sites(&Scope::seeing(entity.snapshot, [entity]), control)?;
    let is_test_type = entity.location().is_some_and(|at| at.in_test);
    let mut scans: Vec<_> =
        sites.into_iter().map(|(_, at)| at).filter(|at| is_test_type || !at.in_test).collect();
    scans.sort();
    scans.dedup_by_key(|at| at.key());
    Ok(scans)
}

/// Each scan, with the member that makes it.
pub fn scan_sites<'s>(
    scope: &Scope<'s>,
    control: &Control,
) -> Result<Vec<(Option<Symbol>, Location<'s>)>, AnalysisError> {
    let (snapshot, model) = (scope.snapshot, scope.snapshot.model());
    let filter = Filter::of_words(ENUMERATIONS.into_iter().chain(LIBRARY_SCANS).map(str::to_owned));
    filter.scan(snapshot, &scope.files(), control, |site, facts| {
        let is_scan = |found: &&sharpsight_semantic::Use| match &found.target {
            Ok(Symbol::Member(id)) => {
                let member = model.member(*id);
                let enumerates = ENUMERATIONS.contains(&member.name.as_str())
                    && model.type_def(member.owner).namespace == "System.Reflection";
                enumerates || LIBRARY_SCANS.contains(&member.name.as_str())
            }
            Ok(_) => false,
            Err(unresolved) => LIBRARY_SCANS.contains(&unresolved.name.as_str()),
        };
        let scans = facts.uses.iter().filter(|found| found.role == Role::Name).filter(is_scan);
        scans
            .map(|found| (site.owner, Location::new(snapshot, site.place.file, found.site.start)))
            .collect()
    })
}
