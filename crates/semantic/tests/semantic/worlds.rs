//! Symbols across target frameworks.

use sharpsight_metadata::embedded::Framework;
use sharpsight_semantic::{CompilationId, Model, Reference, ReferenceTarget, Symbol};

use crate::fixture::{check_last, compilation};

const LIBRARY: &str = "public class Store<T> {
    public System.Collections.Generic.List<U> Map<U>(System.Func<T, U> map) where U : System.IComparable<U> => null;
}";

fn library_and(application: &str) -> Vec<sharpsight_semantic::CompilationInput> {
    let mut application = compilation("App", Framework::Net10, application);
    application.references.push(Reference {
        target: ReferenceTarget::Compilation(CompilationId(0)),
        aliases: Vec::new(),
    });
    vec![compilation("Library", Framework::NetStandard20, LIBRARY), application]
}

#[test]
fn a_portable_librarys_signatures_use_the_applications_framework() {
    check_last(library_and(
        r#"
class Job {
    void Run(Store<string> store) => store.Map(text => text.ReplaceLineEndings()).EnsureCapacity(1);
//                                                          ^ M:System.String.ReplaceLineEndings
//                                                                                ^ M:System.Collections.Generic.List`1.EnsureCapacity(System.Int32)
}
"#,
    ));
}

#[test]
fn a_member_seen_from_another_framework_has_one_home() {
    let model = Model::new(library_and(""));
    let map_in = |compilation| {
        let store = model.find_type(CompilationId(compilation), "", "Store", 1).unwrap();
        Symbol::Member(model.members_named(store, "Map".into())[0])
    };
    assert_ne!(map_in(0), map_in(1));
    assert_eq!(model.home(map_in(1)), map_in(0));
    assert_eq!(model.home(map_in(0)), map_in(0));
}
