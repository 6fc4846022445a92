//! The model of `.proto` files against Grpc.Tools.

use super::{compare, fixture};

#[test]
fn protos_declare_what_protoc_and_the_grpc_plugin_do() {
    let Some(checkout) = fixture("protobuf") else { return };
    let plumbing = [
        r"^F:.*_codec$",
        r"^F:.*\._hasBits[0-9]+$",
        r"^F:.*DefaultValue$",
        r"^P:.*\._Extensions$",
        r"Reflection\.(descriptor|#cctor)$",
        r"\.__(ServiceName|Helper_|Marshaller_|Method_)",
    ];
    compare(&checkout, &plumbing);
}
