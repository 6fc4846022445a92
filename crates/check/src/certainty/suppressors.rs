//! Which warnings a package's *suppressor* may lift. A suppressor is an analyzer that knows better
//! than the compiler, as EF Core's knows that a `DbSet` property is set by its context.

use sharpsight_navigation::{Entity, inputs_of};
use sharpsight_project::AssemblyReference;
use sharpsight_semantic::{Fault, MemberId, Symbol};

use super::Judge;

struct Suppressor {
    /// As an answer names it.
    name: &'static str,
    /// A compilation has it if the name of one of its packages, assemblies or SDKs starts so.
    packages: &'static [&'static str],
    ids: &'static [&'static str],
    sign: Sign,
}

/// What the code must show for a suppressor to act. Each is wider than what the suppressor asks.
enum Sign {
    /// The member that is warned of has a type of one of these names.
    MemberType(&'static [&'static str]),
    /// The member has one of these attributes.
    MemberAttribute(&'static [&'static str]),
    /// The type around the warning, or one of its base classes, has one of these in its text.
    InType(&'static [&'static str]),
    /// The member's text has one of these before the warning.
    Before(&'static [&'static str]),
}

const UNINITIALIZED: &[&str] = &["CS8618"];
const MAYBE_NULL: &[&str] =
    &["CS8600", "CS8601", "CS8602", "CS8603", "CS8604", "CS8605", "CS8607", "CS8629"];

const SUPPRESSORS: &[Suppressor] = &[
    Suppressor {
        name: "EF Core",
        packages: &["Microsoft.EntityFrameworkCore"],
        ids: UNINITIALIZED,
        sign: Sign::MemberType(&["DbSet"]),
    },
    Suppressor {
        name: "NUnit",
        packages: &["NUnit.Analyzers"],
        ids: UNINITIALIZED,
        sign: Sign::InType(&["SetUp"]),
    },
    Suppressor {
        name: "NUnit",
        packages: &["NUnit.Analyzers"],
        ids: MAYBE_NULL,
        sign: Sign::Before(&["Assert.", "Assume."]),
    },
    Suppressor {
        name: "MSTest",
        packages: &["MSTest"],
        ids: UNINITIALIZED,
        sign: Sign::MemberType(&["TestContext"]),
    },
    Suppressor {
        name: "xUnit",
        packages: &["xunit"],
        ids: UNINITIALIZED,
        sign: Sign::InType(&["InitializeAsync"]),
    },
    Suppressor {
        name: "TUnit",
        packages: &["TUnit"],
        ids: UNINITIALIZED,
        sign: Sign::InType(&["[Before", "InitializeAsync"]),
    },
    Suppressor {
        name: "TUnit",
        packages: &["TUnit"],
        ids: MAYBE_NULL,
        sign: Sign::Before(&["IsNotNull"]),
    },
    Suppressor {
        name: "the MVVM toolkit",
        packages: &["CommunityToolkit.Mvvm"],
        ids: &["CS0657", "CS0658", "CS0414"],
        sign: Sign::InType(&["ObservableProperty", "RelayCommand"]),
    },
    Suppressor {
        name: "Unity",
        packages: &["Microsoft.Unity.Analyzers", "UnityEngine"],
        ids: &["CS0169", "CS0414", "CS0649", "CS8618"],
        sign: Sign::MemberAttribute(&["SerializeField", "SerializeReference"]),
    },
    Suppressor {
        name: "Unity",
        packages: &["Microsoft.Unity.Analyzers", "UnityEngine"],
        ids: &["CS0649", "CS8618"],
        sign: Sign::InType(&["MonoBehaviour", "ScriptableObject"]),
    },
    Suppressor {
        name: "Blazor",
        packages: &["Microsoft.NET.Sdk.Web", "Microsoft.NET.Sdk.Razor", "Microsoft.NET.Sdk.Blazor"],
        ids: UNINITIALIZED,
        sign: Sign::MemberAttribute(&["EditorRequired"]),
    },
];

impl Judge<'_> {
    /// The name of a suppressor that may lift a warning.
    pub fn suppressor_of(&self, fault: &Fault, id: &str) -> Option<&'static str> {
        let may_lift = |suppressor: &&Suppressor| {
            suppressor.ids.contains(&id)
                && self.is_installed(suppressor, fault)
                && self.shows(&suppressor.sign, fault)
        };
        SUPPRESSORS.iter().find(may_lift).map(|suppressor| suppressor.name)
    }

    fn is_installed(&self, suppressor: &Suppressor, fault: &Fault) -> bool {
        let compilation = fault.place.file.compilation;
        let inputs = inputs_of(self.snapshot, compilation);
        let packages = inputs.packages.iter().map(|package| package.name.as_str());
        let assemblies = inputs.assembly_references.iter().filter_map(|assembly| match assembly {
            AssemblyReference::File { path, .. } => path.file_stem()?.to_str(),
            AssemblyReference::Embedded { .. } => None,
        });
        let analyzers = inputs.analyzer_projects.iter().filter_map(|it| it.file_stem()?.to_str());
        let sdks = inputs.sdks.iter().map(String::as_str);
        let missing = self.snapshot.missing_references(compilation);
        let mut names = packages.chain(assemblies).chain(sdks).chain(missing).chain(analyzers);
        names.any(|name| {
            let starts_with = |start: &&str| {
                name.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
            };
            suppressor.packages.iter().any(starts_with)
        })
    }

    fn shows(&self, sign: &Sign, fault: &Fault) -> bool {
        let (model, snapshot) = (self.model, self.snapshot);
        let has_any = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
        match *sign {
            Sign::MemberType(names) => fault.members.iter().any(|&member| {
                let ty = model.definition(model.signature(member).ty);
                ty.is_some_and(|id| names.contains(&model.type_def(id).name.as_str()))
            }),
            Sign::MemberAttribute(names) => fault.members.iter().any(|&member: &MemberId| {
                let mut attributes = Entity::new(snapshot, Symbol::Member(member)).attributes();
                attributes.any(|attribute| names.contains(&attribute.name()))
            }),
            Sign::InType(words) => {
                let own = model.types_around(fault.within).take(1);
                let classes = own.flat_map(|ty| model.class_chain(ty));
                let mut parts =
                    classes.filter_map(|ty| model.definition(ty)).flat_map(|id| model.parts(id));
                parts.any(|part| has_any(snapshot.outline(part.file).node(part.node).text(), words))
            }
            Sign::Before(words) => {
                let outline = snapshot.outline(fault.place.file);
                let start = outline.node(fault.place.node).span().start.min(fault.span.start);
                has_any(&outline.text()[start as usize..fault.span.start as usize], words)
            }
        }
    }
}
