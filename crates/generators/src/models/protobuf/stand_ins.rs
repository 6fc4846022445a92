//! Stand-ins for the generic types that hand out messages, while their packages are missing.
//!
//! Without `RepeatedField<T>`, nothing says that `line` in `foreach (var line in order.Lines)` is a
//! `Line`. So the property gets a type of the same name that says that much. It derives from the
//! real type, which is unknown, and so its other members stay unresolved and are never errors.

use sharpsight_project::{AssemblyReference, Compilation, Package};

use crate::models::Declarations;
use crate::models::spelling::identifier_from;

const COLLECTIONS: &str = "\
public abstract class RepeatedField<T> : global::Google.Protobuf.Collections.RepeatedField<T>,
    global::System.Collections.Generic.IList<T>,
    global::System.Collections.Generic.IReadOnlyList<T>, global::System.Collections.IList {
public abstract T this[int index] { get; set; }
public abstract int Count { get; }
public abstract void Add(T item);
public abstract void Add(global::System.Collections.Generic.IEnumerable<T> values);
public abstract void AddRange(global::System.Collections.Generic.IEnumerable<T> values);
public abstract global::System.Collections.Generic.IEnumerator<T> GetEnumerator();
}
public abstract class MapField<TKey, TValue>
    : global::Google.Protobuf.Collections.MapField<TKey, TValue>,
    global::System.Collections.Generic.IDictionary<TKey, TValue>,
    global::System.Collections.Generic.IReadOnlyDictionary<TKey, TValue>,
    global::System.Collections.IDictionary {
public abstract TValue this[TKey key] { get; set; }
public abstract global::System.Collections.Generic.ICollection<TKey> Keys { get; }
public abstract global::System.Collections.Generic.ICollection<TValue> Values { get; }
public abstract bool TryGetValue(TKey key, out TValue value);
public abstract global::System.Collections.Generic.IEnumerator<
    global::System.Collections.Generic.KeyValuePair<TKey, TValue>> GetEnumerator();
}";

const UNARY_CALL: &str = "\
public abstract class AsyncUnaryCall<TResponse> : global::Grpc.Core.AsyncUnaryCall<TResponse>,
    global::System.IDisposable {
public abstract global::System.Threading.Tasks.Task<TResponse> ResponseAsync { get; }
public abstract global::System.Runtime.CompilerServices.TaskAwaiter<TResponse> GetAwaiter();
public abstract global::System.Runtime.CompilerServices.ConfiguredTaskAwaitable<TResponse>
    ConfigureAwait(bool continueOnCapturedContext);
}";

/// The namespaces in which a compilation has those types: the packages' own, or the stand-ins'.
pub struct Namespaces {
    /// That of `RepeatedField<T>` and `MapField<TKey, TValue>`.
    pub collections: String,
    /// That of `AsyncUnaryCall<TResponse>`.
    pub unary_call: String,
}

/// Also gives the file of stand-ins, if any are needed.
pub fn choose(compilation: &Compilation) -> (Namespaces, Option<Declarations>) {
    let mut namespaces = Namespaces {
        collections: "global::Google.Protobuf.Collections".to_owned(),
        unary_call: "global::Grpc.Core".to_owned(),
    };
    let lacks_protobuf = is_missing(compilation, &["Google.Protobuf"]);
    let lacks_grpc = is_missing(compilation, &["Grpc.Core.Api", "Grpc.Core"])
        && compilation.proto_files.iter().any(|it| it.services.is_some() && it.has_clients);
    if !lacks_protobuf && !lacks_grpc {
        return (namespaces, None);
    }

    // Each assembly has its own, so that a project which references two sees no type twice.
    let namespace = format!("__MissingPackages._{}", identifier_from(&compilation.assembly_name));
    let mut file = Declarations::new("MissingPackages.cs");
    file.line("#nullable disable");
    file.line(&format!("namespace {namespace};"));
    if lacks_protobuf {
        file.line(COLLECTIONS);
        namespaces.collections = format!("global::{namespace}");
    }
    if lacks_grpc {
        file.line(UNARY_CALL);
        namespaces.unary_call = format!("global::{namespace}");
    }
    (namespaces, Some(file))
}

/// Whether the compilation has none of some assemblies, and a missing package could bring one.
fn is_missing(compilation: &Compilation, assemblies: &[&str]) -> bool {
    let is_wanted = |reference: &AssemblyReference| match reference {
        AssemblyReference::File { path, .. } => {
            path.file_stem().is_some_and(|stem| assemblies.iter().any(|name| stem == *name))
        }
        AssemblyReference::Embedded { .. } => false,
    };
    let could_bring_one = |package: &Package| package.is_missing() && package.is_compiled_against;
    compilation.packages.iter().any(could_bring_one)
        && !compilation.assembly_references.iter().any(is_wanted)
}
