//! Options classes, whose properties are filled from the configuration keys of their names.

use sharpsight_navigation::EntityKind;

use super::Framework;
use crate::links::subject::Subject;
use crate::links::{ExternalName, Link, LinkKind};

pub(super) const CONFIGURATION: Framework =
    Framework { rules: &[key], ..Framework::named("configuration") };

/// A bound property is one segment of a key. So is anything whose `nameof` is in a key.
fn key(subject: &Subject) -> Option<Link> {
    if subject.kind == EntityKind::Parameter || subject.entity.is_private() && !subject.is_type() {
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
    let name =
        name.in_any_case().kept_by(&keep).spelled_by(configuration.other_side(subject.entity));
    Some(name.link(if is_bound { LinkKind::Stores } else { LinkKind::Names }))
}
