//! A `.proto` or `.resx` file that is cut off or has a character missing gives sound C#, or a gap
//! that names the file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sharpsight_generators::models;
use sharpsight_project::{
    Compilation, ProtoFile, ResxFile, ResxGenerator, ResxMembers, Solution, Visibility,
};
use sharpsight_syntax::ParseOptions;

const PROTO: &str = r#"/* é */ edition = "2024"; package a_b.class;
option csharp_namespace = "A.event"; import option "x.proto"; import public "input";
// </summary> & é
export message _1 { reserved a, b; map<int32, _1> _ = 1; oneof o { E _2 = 2 [default = -inf]; }
  enum E { E_ = 0; _ = 1; } extensions 3; extend _1 { _1 int = 3; } }
service void { rpc new (stream _1) returns (_1); }"#;

const RESX: &str = r#"<root><data name="é &quot;1\"><value>{0} {é} &#x2028; {if} }{</value></data>
<data name="int" type="System.Resources.ResXFileRef"><value>"a;b";A+B[], C</value></data></root>"#;

fn check_every_damage(compilation: Compilation, whole: &str) {
    let solution = Solution { compilations: vec![compilation], ..Solution::default() };
    let gaps_of = |text: &str| {
        let read = |path: &Path| (path == "input").then(|| Arc::from(text));
        let (mut gaps, mut files) = (Vec::new(), 0);
        for output in models::from_files(&solution, &read) {
            for file in output.modelled.files {
                let parsed = sharpsight_syntax::parse(&*file.text, &ParseOptions::default());
                assert!(parsed.errors().is_empty(), "{text}\ngives\n{}", file.text);
                files += 1;
            }
            gaps.extend(output.modelled.gaps);
        }
        assert!(files > 0 || !gaps.is_empty(), "{text}\ngives nothing");
        assert!(gaps.iter().all(|gap| gap.starts_with("input:")), "{gaps:?}");
        gaps
    };
    assert_eq!(gaps_of(whole), [""; 0]);
    for (at, c) in whole.char_indices() {
        gaps_of(&whole[..at]);
        gaps_of(&[&whole[..at], &whole[at + c.len_utf8()..]].concat());
    }
}

#[test]
fn a_damaged_proto_gives_sound_declarations_or_a_gap() {
    let proto = ProtoFile {
        path: "input".into(),
        import_folders: vec![PathBuf::new()],
        messages: Some(Visibility::Public),
        services: Some(Visibility::Public),
        has_clients: true,
        has_servers: true,
    };
    check_every_damage(Compilation { proto_files: vec![proto], ..Compilation::default() }, PROTO);
}

#[test]
fn a_damaged_resx_gives_sound_declarations_or_a_gap() {
    let members = ResxMembers {
        are_constants: true,
        has_lookup: true,
        has_default_values: false,
        has_format_methods: true,
    };
    let generators =
        [ResxGenerator::Roslyn(members), ResxGenerator::MsBuild { namespace: "App".to_owned() }];
    let resx_files = generators.map(|generator| ResxFile {
        path: "input".into(),
        resource_name: "App.base.Strings".to_owned(),
        named_after: None,
        class_name: None,
        visibility: Visibility::Internal,
        generator,
    });
    let compilation = Compilation { resx_files: resx_files.into(), ..Compilation::default() };
    check_every_damage(compilation, RESX);
}
