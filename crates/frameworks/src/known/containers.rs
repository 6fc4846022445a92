//! The parameters and properties that a container's registration names in a string.

use super::Framework;
use crate::links::strings::{Lookup, Sought};

pub(super) const AUTOFAC: Framework = Framework {
    lookups: &[
        Lookup {
            takers: &["WithParameter", "NamedParameter"],
            namespace: "Autofac",
            of: Sought::NearbyParameter,
        },
        Lookup {
            takers: &["WithProperty", "NamedPropertyParameter"],
            namespace: "Autofac",
            of: Sought::NearbyMember,
        },
    ],
    ..Framework::named("Autofac")
};
