//! The reader, against the declarations in `fixture/Fixture.cs`.

use expect_test::expect_file;
use sharpsight_metadata::{Assembly, TypeSig};

use crate::render::{block, declaration, find, members};

fn fixture() -> Assembly {
    Assembly::read(crate::FIXTURE.to_vec()).unwrap()
}

#[test]
fn declarations_read_as_they_were_written() {
    let assembly = fixture();
    let mut lines = Vec::new();
    for index in 0..assembly.types().len() as u32 {
        lines.push(declaration(&assembly, index));
        let contents = members(&assembly, index)
            .into_iter()
            .chain(assembly.extension_blocks(index).into_iter().map(|found| block(&found)));
        lines.extend(contents.map(|line| format!("    {line}")));
    }
    expect_file!["../fixture/Fixture.txt"].assert_eq(&(lines.join("\n") + "\n"));
}

#[test]
fn the_manifest_gives_identity_friends_and_forwarders() {
    let assembly = fixture();
    assert_eq!(format!("{} {}", assembly.name(), assembly.version()), "Fixture 1.2.3.4");
    assert_eq!(assembly.internals_visible_to(), ["Friend"]);
    assert!(assembly.references().contains(&"System.Runtime".into()));
    let home = assembly.forwarded_to("System.Collections.Generic".into(), "List".into(), 1);
    assert_eq!(home.unwrap(), "System.Collections");
}

#[test]
fn entries_give_nesting_and_extension_classes() {
    let assembly = fixture();
    let (outer, inner) = (find(&assembly, "Outer", 1), find(&assembly, "Inner", 2));
    assert_eq!(assembly.nested(outer), [inner, find(&assembly, "Small", 0)]);
    let entry = assembly.types()[inner as usize];
    assert_eq!((entry.namespace.as_str(), entry.enclosing), ("Fixture", Some(outer)));
    let extending = assembly.types().iter().filter(|entry| entry.has_extensions);
    assert_eq!(extending.map(|entry| entry.name).collect::<Vec<_>>(), ["Values", "Blocks"]);
}

#[test]
fn references_name_their_assembly_unless_it_is_this_one() {
    let assembly = fixture();
    let home_of_base = |name| match assembly.type_info(find(&assembly, name, 0)).base {
        Some(TypeSig::Named(base)) => base.reference.assembly,
        other => panic!("{other:?}"),
    };
    assert_eq!(
        [home_of_base("Square"), home_of_base("Shape")],
        [None, Some("System.Runtime".into())]
    );
}
