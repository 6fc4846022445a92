//! The tables, columns and backing fields of Entity Framework, and the rows of Dapper.

use sharpsight_navigation::EntityKind;
use sharpsight_semantic::{MemberKind, Symbol};

use super::{Framework, found_by_ending};
use crate::links::data::{EnumMembers, Handed, Members, Store};
use crate::links::strings::{Lookup, Sought};
use crate::links::subject::{Marks, Subject};
use crate::links::{ExternalName, Link, LinkKind, Links};

pub(super) const EF_CORE: Framework = Framework {
    discovers: &[
        "DbContext",
        "IDesignTimeDbContextFactory",
        "IDesignTimeServices",
        "IEntityTypeConfiguration",
        "Migration",
        "ModelSnapshot",
    ],
    rules: &[table_of_set, table_of_class, backing_field, by_ending],
    stores: &[&ENTITIES],
    lookups: &[
        Lookup { takers: &["BackingField"], namespace: "", of: Sought::OwnMember },
        Lookup {
            takers: &[
                "HasField",
                "ForeignKey",
                "InverseProperty",
                "HasForeignKey",
                "HasPrincipalKey",
                "HasIndex",
                "HasKey",
                "FindNavigation",
                "Navigation",
                "Index",
                "PrimaryKey",
                "Include",
                "Property",
                "HasOne",
                "HasMany",
                "WithOne",
                "WithMany",
                "OwnsOne",
                "OwnsMany",
                "Ignore",
            ],
            namespace: "",
            of: Sought::NearbyMember,
        },
    ],
    outside_names: &[(
        "table or column",
        &[
            "Table",
            "Column",
            "ToTable",
            "ToView",
            "HasColumnName",
            "FromSqlRaw",
            "ExecuteSqlRaw",
            "ExecuteSqlRawAsync",
        ],
    )],
    ..Framework::named("Entity Framework")
};

pub(super) const MICRO_ORMS: Framework =
    Framework { stores: &[&ROWS], ..Framework::named("Dapper") };

const NAMESPACES: [&str; 2] = ["Microsoft.EntityFrameworkCore", "System.Data.Entity"];
const ENTITY_CALLS: &[&str] = &["Entity", "Set", "SqlQuery", "SqlQueryRaw", "ComplexType"];

static ENTITIES: Store = Store {
    what: "column",
    calls: &[(NAMESPACES[0], ENTITY_CALLS), (NAMESPACES[1], ENTITY_CALLS)],
    roots: Some(entities),
    type_marks: &["Table", "Owned", "Keyless"],
    member_marks: &["Column"],
    naming: &[("Column", "")],
    ignoring: &["NotMapped"],
    configuring: &["HasColumnName", "Ignore"],
    keep: "[Column(\"{}\")]",
    members: Members::SettableProperties,
    enum_members: EnumMembers::With(&["HasConversion", "HaveConversion", "EnumToStringConverter"]),
    pairs_constructors: true,
    ..Store::PLAIN
};

static ROWS: Store = Store {
    what: "column or parameter of a query",
    calls: &[(
        "Dapper",
        &[
            "Query",
            "QueryAsync",
            "QueryFirst",
            "QueryFirstAsync",
            "QueryFirstOrDefault",
            "QueryFirstOrDefaultAsync",
            "QuerySingle",
            "QuerySingleAsync",
            "QuerySingleOrDefault",
            "QuerySingleOrDefaultAsync",
            "Execute",
            "ExecuteAsync",
            "Read",
            "ReadAsync",
        ],
    )],
    ignores_case: true,
    enum_members: EnumMembers::With(&[]),
    pairs_constructors: true,
    has_clients: true,
    ..Store::PLAIN
};

/// The type arguments of each `DbSet<T>` property, of each `IEntityTypeConfiguration<T>`, and of a
/// library's context such as `IdentityDbContext<User>`.
fn entities(links: &Links) -> Vec<Handed> {
    let (cx, model) = (&links.cx, links.cx.model);
    let holders = ["DbSet", "IDbSet", "IEntityTypeConfiguration", "EntityTypeConfiguration"];
    let mut found = Vec::new();
    for &file in cx.snapshot.files().iter().flat_map(|file| &file.ids) {
        let tree = cx.snapshot.outline(file);
        if !holders.iter().any(|holder| tree.may_mention(holder))
            && !tree.text().contains("DbContext<")
        {
            continue;
        }
        for (class, place) in model.types_in(file) {
            let properties =
                model.members(class).filter(|&id| model.member(id).kind == MemberKind::Property);
            let ancestry = links.ancestry(class);
            let types = properties
                .map(|id| model.signature(id).ty)
                .chain(ancestry.iter().map(|&(ty, _)| ty));
            let held = types.filter(|&ty| holders.contains(&cx.name_of(ty)));
            let contexts =
                ancestry.iter().skip(1).filter(|it| cx.name_of(it.0).ends_with("DbContext"));
            // Some take the class that derives from them.
            let chosen = contexts.flat_map(|it| model.kind(it.0).components());
            let chosen = chosen.filter(|&ty| model.definition(ty) != Some(class));
            found.extend(held.chain(chosen).map(|ty| (ty, (file, place.name_span(tree).start))));
        }
    }
    found
}

/// Whether an attribute or a call names the table of the entity with a simple name.
fn has_named_table(subject: &Subject, entity: sharpsight_semantic::TypeId) -> bool {
    let class = subject.entity.related(Symbol::Type(entity));
    let argument = format!("<{}>", class.name());
    let names_it = |text: &str| {
        let mut parts = text.match_indices(&argument).map(|(at, _)| &text[at..]);
        // The configuration of an entity ends where that of the next one starts.
        parts.any(|rest| rest.split(".Entity<").next().is_some_and(|own| own.contains(".ToTable(")))
    };
    Marks::of(class).has("Table")
        || subject
            .entity
            .snapshot
            .files()
            .iter()
            .any(|file| !file.looks_generated() && names_it(&file.text))
}

/// A `DbSet` gives its name to its entity's table.
fn table_of_set(subject: &Subject) -> Option<Link> {
    let (cx, model) = (&subject.links.cx, subject.model);
    let ty = model
        .signature(subject.entity.member().filter(|_| subject.kind == EntityKind::Property)?)
        .ty;
    let is_context =
        || subject.ancestry.iter().any(|&(ty, _)| cx.name_of(ty).ends_with("DbContext"));
    if cx.name_of(ty) != "DbSet" || !is_context() {
        return None;
    }
    let entity = model.definition(*model.kind(ty).components().first()?)?;
    let name = ExternalName::new("table", subject.name).kept_by("[Table(\"{}\")] on the entity");
    Some(if has_named_table(subject, entity) {
        Link::new(LinkKind::Stores)
    } else {
        name.link(LinkKind::Stores)
    })
}

/// An entity without a `DbSet` gives its own name to its table, or to its discriminator.
fn table_of_class(subject: &Subject) -> Option<Link> {
    if !matches!(subject.kind, EntityKind::Class | EntityKind::Record)
        || subject.entity.is_abstract()
    {
        return None;
    }
    subject.links.stored_by(&ENTITIES).holds(&subject.links.cx, subject.class)?;
    let set = format!("DbSet<{}>", subject.class_name());
    let has_set = subject.entity.snapshot.files().iter().any(|file| file.text.contains(&set));
    let name = ExternalName::new("table or discriminator", subject.name).kept_by("[Table(\"{}\")]");
    (!has_set && !has_named_table(subject, subject.class)).then(|| name.link(LinkKind::Names))
}

/// A property is filled through the field `_name` or `m_name`, if its class has one.
fn backing_field(subject: &Subject) -> Option<Link> {
    fn stem(name: &str) -> &str {
        name.strip_prefix("m_").unwrap_or(name).trim_start_matches('_')
    }

    let model = subject.model;
    let own =
        subject.entity.member().filter(|_| subject.is_data() && !subject.entity.is_static())?;
    subject.links.stored_by(&ENTITIES).holds(&subject.links.cx, subject.class)?;
    let is_partner = |&id: &_| {
        let other = model.member(id);
        matches!(other.kind, MemberKind::Field | MemberKind::Property)
            && other.kind != model.member(own).kind
            && stem(&other.name).eq_ignore_ascii_case(stem(subject.entity.name()))
    };
    let partner = model.members(subject.class).find(is_partner)?;
    let property = if subject.kind == EntityKind::Property { own } else { partner };
    // With a setter, the property can be filled without its field.
    if model.setter(property).is_some()
        || Marks::of(subject.entity.related(Symbol::Member(property)))
            .has_any(&["BackingField", "NotMapped"])
    {
        return None;
    }
    let name =
        ExternalName::new("name that a property shares with its backing field", stem(subject.name));
    Some(name.in_any_case().kept_by("[BackingField] on the property").link(LinkKind::Stores))
}

fn by_ending(subject: &Subject) -> Option<Link> {
    found_by_ending(subject, &["Migration"])
}
