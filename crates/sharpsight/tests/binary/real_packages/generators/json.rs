//! The model of System.Text.Json.

use super::uses::compare_uses;
use super::{compare, fixture};

#[test]
fn json_contexts_declare_and_use_what_their_model_does() {
    let Some(checkout) = fixture("json") else { return };
    let plumbing = [
        r"\.(_|Create_|PropName_)\w+",
        r"\w(PropInit|CtorParamInit|SerializeHandler)\b",
        r"\.(InstanceMemberBindingFlags|ExpandConverter|GetRuntimeConverterForType)\b",
        r"\.TryGetTypeInfoForRuntimeCustomConverter\b",
    ];
    compare_uses(&compare(&checkout, &plumbing));
}
