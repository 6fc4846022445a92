//! The model of `.resx` files against Roslyn's generator and MSBuild's task.

use super::{compare, fixture};

#[test]
fn resources_declare_what_the_generator_and_msbuild_do() {
    let Some(checkout) = fixture("resx") else { return };
    compare(&checkout, &[r"^F:.*\.resource(Man|Culture)$"]);
}
