//! The model of PolySharp.

use super::{compare, fixture};

#[test]
fn polysharp_declares_what_its_model_does() {
    let Some(checkout) = fixture("polysharp") else { return };
    let private_members = [
        r"\._\w+$",
        r"System\.(Index|Range)\.(ThrowHelper|HashHelpers|ToStringFromEnd)",
        r"System\.Index\.#ctor\(System\.Int32\)",
    ];
    compare(&checkout, &private_members);
}
