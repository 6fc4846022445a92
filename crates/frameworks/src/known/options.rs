//! Options classes, whose properties are filled from the configuration keys of their names.

use sharpsight_navigation::EntityKind;

use super::Framework;
use crate::links::data::{Members, Store};
use crate::links::subject::Subject;
use crate::links::{ExternalName, Link, LinkKind};

pub(super) const CONFIGURATION: Framework =
    Framework { rules: &[key], stores: &[&ENUM_VALUES], ..Framework::named("configuration") };

pub(super) const SETTINGS: Framework =
    Framework { rules: &[taken_key], ..Framework::named("a setting that exists already") };

static ENUM_VALUES: Store = Store {
    what: "enum value",
    calls: &[("Microsoft.Extensions.Configuration", &["Get", "GetValue"])],
    roots: Some(|links| links.configuration().bound_types()),
    members: Members::None,
    ignores_case: true,
    ..Store::PLAIN
};

/// A bound property is one segment of a key. So is anything whose `nameof` is in a key.
fn key(subject: &Subject) -> Option<Link> {
    if subject.kind == EntityKind::Parameter || subject.entity.is_private() && !subject.is_type() {
        return None;
    }
    // Reading the keys binds much code, and a method gets into one only by `nameof`.
    if subject.kind == EntityKind::Method && !subject.links.may_be_in_name_of(subject.entity.name())
    {
        return None;
    }
    let configuration = subject.links.configuration();
    let keys = configuration.keys_named_by(subject.entity);
    let (first, is_bound) = keys.first().map(|it| (&it.key, it.is_bound))?;
    let explicit = subject.explicit_name(&[("ConfigurationKeyName", "")]).filter(|_| is_bound);
    let section =
        first.rsplit_once(':').map_or(String::new(), |(section, _)| format!("{section}:"));
    let keep = match is_bound {
        true => format!("[ConfigurationKeyName(\"{}\")]", subject.name),
        false => format!("\"{}\" in place of nameof", subject.name),
    };
    let name = ExternalName::new(
        "key",
        &format!("{section}{}", explicit.as_deref().unwrap_or(subject.name)),
    );
    let name = name
        .in_any_case()
        .kept_by(&keep)
        .spelled_by(configuration.other_side(subject.links, subject.entity));
    Some(name.link(if is_bound { LinkKind::Stores } else { LinkKind::Names }))
}

/// A section cannot have one key twice, so the new name must be free there.
fn taken_key(subject: &Subject) -> Option<Link> {
    if subject.kind == EntityKind::Parameter
        || subject.name.eq_ignore_ascii_case(subject.entity.name())
    {
        return None;
    }
    let links = subject.links;
    let key = links.configuration().key_taken_by(links, subject.entity, subject.name)?;
    Some(ExternalName::new("key", &key).link(LinkKind::Names))
}
