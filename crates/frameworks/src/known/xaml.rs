//! What WPF, Avalonia, MAUI and their kin find by name, beyond what is bound in XAML.

use sharpsight_syntax::occurrences;

use super::Framework;
use crate::links::strings::{Lookup, Sought};
use crate::links::subject::{Subject, is_spelled_anywhere};
use crate::links::unbound::Sort;
use crate::links::{ExternalName, Link, LinkKind, Mention, MentionKind, Site, span_of};

pub(super) const XAML: Framework = Framework {
    rules: &[property_field, located_view],
    lookups: &[
        Lookup {
            takers: &[
                "OnPropertyChanged",
                "OnPropertyChanging",
                "RaisePropertyChanged",
                "NotifyPropertyChanged",
                "NotifyOfPropertyChange",
                "PropertyChangedEventArgs",
                "QueryProperty",
                "ContentProperty",
            ],
            namespace: "",
            of: Sought::OwnMember,
        },
        Lookup {
            takers: &["Register", "RegisterReadOnly", "RegisterRoutedEvent"],
            namespace: "System.Windows",
            of: Sought::NearbyMember,
        },
        Lookup {
            takers: &["Register", "RegisterDirect"],
            namespace: "Avalonia",
            of: Sought::NearbyMember,
        },
        Lookup { takers: &["Register"], namespace: "Microsoft.UI.Xaml", of: Sought::NearbyMember },
        Lookup {
            takers: &["Create", "CreateReadOnly", "SetBinding"],
            namespace: "Microsoft.Maui",
            of: Sought::NearbyMember,
        },
        Lookup {
            takers: &["Binding", "PropertyPath", "SortDescription", "PropertyGroupDescription"],
            namespace: "",
            of: Sought::NearbyMember,
        },
    ],
    searches: &[attached_property],
    ..Framework::named("XAML")
};

const PROPERTY_TYPES: [&str; 6] = [
    "DependencyProperty",
    "BindableProperty",
    "AvaloniaProperty",
    "StyledProperty",
    "DirectProperty",
    "AttachedProperty",
];

/// XAML finds the field `CountProperty` for a binding of `Count`.
fn property_field(subject: &Subject) -> Option<Link> {
    let (cx, model) = (&subject.links.cx, subject.model);
    if !subject.is_data() || !subject.is_public() {
        return None;
    }
    let is_definition = |id| {
        model.member(id).is_static() && PROPERTY_TYPES.contains(&cx.name_of(model.signature(id).ty))
    };
    let name = if is_definition(subject.entity.member()?) {
        subject.name.strip_suffix("Property")?
    } else {
        let fields = model.members_named(
            subject.class,
            format!("{}Property", subject.entity.name()).as_str().into(),
        );
        fields.into_iter().find(|&id| is_definition(id)).map(|_| subject.name)?
    };
    Some(
        ExternalName::new("name that a property shares with its Property field", name)
            .link(LinkKind::Stores),
    )
}

/// `local:Badge.Count="3"` calls `Badge.SetCount`, and a binding calls `GetCount`.
fn attached_property(subject: &Subject) -> Vec<Mention> {
    let property = subject.name.strip_prefix("Get").or(subject.name.strip_prefix("Set"));
    let Some(property) = property.filter(|_| subject.is_method() && subject.entity.is_static())
    else {
        return Vec::new();
    };
    let (snapshot, word) =
        (subject.entity.snapshot, format!("{}.{property}", subject.class_name()));
    let mut sites = subject.links.unbound.first_in_each(Sort::Code, &word, false);
    for file in snapshot.markup() {
        let first = occurrences(&file.text, &word).next();
        sites.extend(first.map(|at| Site::in_source(snapshot, file, span_of(at, &word))));
    }
    sites.retain(|site| site.file.ends_with("xaml"));
    MentionKind::Markup.at(sites)
}

/// A locator pairs `OrdersViewModel` with `OrdersView` by their names.
fn located_view(subject: &Subject) -> Option<Link> {
    fn stem(name: &str) -> Option<&str> {
        name.strip_suffix("ViewModel").or(name.strip_suffix("View"))
    }

    let own = subject.entity.name();
    let own_stem = stem(own).filter(|_| subject.is_type())?;
    let partner =
        format!("{own_stem}{}", if own.ends_with("Model") { "View" } else { "ViewModel" });
    let has_locator = is_spelled_anywhere(
        subject.links,
        &["ViewLocator", "ViewModelLocator", "ViewModelLocationProvider"],
    ) || subject.has_package("Caliburn.Micro")
        || subject.has_package("Prism")
        || subject.has_package("Stylet");
    let name =
        ExternalName::new("name that a view shares with its view model", stem(subject.name)?);
    (has_locator && is_spelled_anywhere(subject.links, &[&partner]))
        .then(|| name.link(LinkKind::Discovers))
}
