//! What is known of the generators that have no model: what they read, declare and use.
//!
//! In a pattern, `*` stands for any text.

/// A generator, or a build step that writes C#.
pub(crate) struct Profile {
    /// What answers call it.
    pub name: &'static str,
    /// Patterns for the packages that bring it, in lower case.
    pub packages: &'static [&'static str],
    /// Its assemblies, by which a build's record names its output. A build step has none.
    pub assemblies: &'static [&'static str],
    /// Patterns for the attributes that it reads. With none, it reads every declaration.
    pub marks: &'static [&'static str],
    /// Patterns for the namespaces, types and extension methods that it declares in any project.
    pub always: &'static [&'static str],
    /// The same, for those that it declares only where one of its marks is used.
    pub when_marked: &'static [&'static str],
    /// Patterns for the members that it adds to a marked partial type. A lone `*` also allows for
    /// interfaces and operators.
    pub members: &'static [&'static str],
    pub uses: Uses,
}

/// What a generator's code uses of the user's own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Uses {
    Nothing,
    /// What carries a mark, and the constructors of its type.
    Marked,
    /// The members of a marked type, and of the types in it.
    Contents,
    /// The members of these names in a marked type.
    Hooks(&'static [&'static str]),
    /// The types that the methods of a marked type take and return, the types of their data in
    /// turn, and the marked type's own members. It pairs their members by name.
    Mapped,
    /// The data of the types that marked methods take.
    Arguments,
    /// The types that have an interface of this namespace.
    Implementers(&'static str),
}

const NOTHING: Profile = Profile {
    name: "",
    packages: &[],
    assemblies: &[],
    marks: &[],
    always: &[],
    when_marked: &[],
    members: &[],
    uses: Uses::Nothing,
};

/// Every project has these generators. Their output is never read, since it declares nothing, but
/// it calls the methods of custom marshallers.
pub(crate) const INTEROP: Profile = Profile {
    name: "the SDK's interop generators",
    marks: &["CustomMarshaller"],
    uses: Uses::Contents,
    ..NOTHING
};

pub(crate) const PROFILES: &[Profile] = &[
    Profile {
        name: "Mapperly",
        packages: &["riok.mapperly"],
        assemblies: &["Riok.Mapperly"],
        marks: &["Mapper", "MapperDefaults", "UseStaticMapper"],
        members: &["MapTo*"],
        uses: Uses::Mapped,
        ..NOTHING
    },
    Profile {
        name: "Mediator",
        packages: &["mediator.sourcegenerator"],
        assemblies: &["Mediator.SourceGenerator"],
        always: &[
            "AddMediator",
            "AssemblyReference",
            "Internals",
            "Mediator",
            "MediatorDependencyInjectionExtensions",
            "MediatorOptions",
            "MediatorOptionsAttribute",
        ],
        uses: Uses::Implementers("Mediator"),
        ..NOTHING
    },
    Profile {
        name: "Refit",
        packages: &["refit"],
        assemblies: &["InterfaceStubGeneratorV*"],
        marks: &["Get", "Post", "Put", "Delete", "Patch", "Head", "Options"],
        when_marked: &["Implementation", "RefitInternalGenerated"],
        uses: Uses::Arguments,
        ..NOTHING
    },
    Profile {
        name: "Vogen",
        packages: &["vogen"],
        assemblies: &["Vogen"],
        marks: &[
            "ValueObject",
            "VogenDefaults",
            "EfCoreConverter",
            "BsonSerializer",
            "MessagePack",
            "OpenApiMarker",
        ],
        when_marked: &[
            "*Vogen*",
            "*EfCore*",
            "*Bson*",
            "*MessagePack*",
            "RegisterAllIn*",
            "SwaggerSchemaFilter",
        ],
        members: &["*", "From", "TryFrom", "Value", "IsInitialized", "Parse", "TryParse"],
        uses: Uses::Hooks(&["Validate", "NormalizeInput"]),
        ..NOTHING
    },
    Profile {
        name: "TUnit",
        packages: &["tunit.core"],
        assemblies: &["TUnit.Core.SourceGenerator"],
        marks: &[
            "Test",
            "Before",
            "After",
            "BeforeEvery",
            "AfterEvery",
            "DynamicTestBuilder",
            "*DataSource",
        ],
        always: &["Generated"],
        uses: Uses::Marked,
        ..NOTHING
    },
    Profile {
        name: "TUnit's assertions",
        packages: &["tunit.assertions"],
        assemblies: &["TUnit.Assertions.SourceGenerator"],
        marks: &["GenerateAssertion", "AssertionExtension", "AssertionFrom"],
        when_marked: &["*"],
        members: &["*"],
        uses: Uses::Marked,
        ..NOTHING
    },
    Profile {
        name: "the test runner's build step",
        packages: &[
            "microsoft.net.test.sdk",
            "microsoft.testing.platform.msbuild",
            "xunit.v3.core*",
        ],
        always: &[
            "AddSelfRegisteredExtensions",
            "AutoGeneratedProgram",
            "*EntryPoint",
            "SelfRegisteredExtensions",
        ],
        ..NOTHING
    },
    Profile {
        name: "Reqnroll",
        packages: &["reqnroll*", "specflow*"],
        always: &["*Feature"],
        ..NOTHING
    },
    Profile {
        name: "System.ClientModel",
        packages: &["system.clientmodel"],
        assemblies: &["System.ClientModel.SourceGeneration"],
        marks: &["ModelReaderWriterBuildable"],
        members: &["Default"],
        ..NOTHING
    },
    Profile {
        name: "the MCP SDK",
        packages: &["modelcontextprotocol.core"],
        assemblies: &["ModelContextProtocol.Analyzers"],
        marks: &["McpServerTool", "McpServerPrompt", "McpServerResource"],
        ..NOTHING
    },
];

/// The packages whose generators have a model, or add nothing that code could name.
const SETTLED_PACKAGES: &[&str] = &[
    "communitytoolkit.mvvm",
    "grpc.tools",
    "microsoft.aspnetcore.openapi",
    "microsoft.codeanalysis.resxsourcegenerator",
    "microsoft.extensions.configuration.binder",
    "microsoft.extensions.logging.abstractions",
    "microsoft.extensions.options",
    "microsoft.extensions.telemetry.abstractions",
    "polyfill",
    "polysharp",
    "system.text.json",
];

/// The families of packages that are taken to have no other generator while they are missing. A
/// package that is on the machine is looked into instead.
const PLAIN_PACKAGES: &[&str] = &[
    "*analyzer*",
    "coverlet.*",
    "google.protobuf",
    "grpc.*",
    "microsoft.codeanalysis.*",
    "microsoft.entityframeworkcore*",
    "microsoft.extensions.*",
    "microsoft.net.illink.tasks",
    "microsoft.netframework.referenceassemblies*",
    "microsoft.sourcelink.*",
    "minver",
    "mstest*",
    "netstandard.library",
    "nunit*",
    "system.*",
    "xunit*",
];

/// The MSBuild SDKs whose generated code is modelled, or derived from markup.
const SETTLED_SDKS: &[&str] =
    &["microsoft.net.sdk*", "microsoft.build.*", "mstest.sdk*", "msbuild.sdk.*"];

pub(crate) fn profile_of(package: &str) -> Option<&'static Profile> {
    let package = package.to_lowercase();
    PROFILES.iter().find(|profile| matches_any(profile.packages, &package))
}

pub(crate) fn is_settled_package(package: &str) -> bool {
    matches_any(SETTLED_PACKAGES, &package.to_lowercase())
}

pub(crate) fn is_plain_package(package: &str) -> bool {
    matches_any(PLAIN_PACKAGES, &package.to_lowercase())
}

pub(crate) fn is_settled_sdk(sdk: &str) -> bool {
    matches_any(SETTLED_SDKS, &sdk.to_lowercase())
}

pub(crate) fn matches_any(patterns: &[&str], name: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, name))
}

/// A pattern has `*` only at its ends.
fn matches(pattern: &str, name: &str) -> bool {
    let text = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(text),
        (true, false) => name.ends_with(text),
        (false, true) => name.starts_with(text),
        (false, false) => name == text,
    }
}
