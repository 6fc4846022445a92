//! The `.proto` and `.resx` files from which a build generates C#, with their options.

use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Internal,
}

/// A `Protobuf` item whose output the build would compile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProtoFile {
    pub path: PathBuf,
    /// Where its imports are looked for, in order.
    pub import_folders: Vec<PathBuf>,
    /// `None` if the project has the C# of the messages among its own files.
    pub messages: Option<Visibility>,
    /// `None` if the project has the C# of the services among its own files, or wants none.
    pub services: Option<Visibility>,
    pub has_clients: bool,
    pub has_servers: bool,
}

/// A `.resx` file for which the build would generate a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResxFile {
    pub path: PathBuf,
    /// The dotted name of the resources, such as `Shop.Texts.Strings`.
    pub resource_name: String,
    /// A C# file whose first class, if it has any, gives the resources its full name instead.
    pub named_after: Option<PathBuf>,
    /// The name that the project gives the class. Without one, it is named after the resources.
    pub class_name: Option<String>,
    pub visibility: Visibility,
    pub generator: ResxGenerator,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ResxGenerator {
    /// The package `Microsoft.CodeAnalysis.ResxSourceGenerator`.
    Roslyn(ResxMembers),
    /// The task of `Microsoft.DotNet.Arcade.Sdk`.
    Arcade(ResxMembers),
    /// MSBuild's own task, which `StronglyTypedLanguage` turns on. An empty namespace is the global
    /// one.
    MsBuild { namespace: String },
}

/// Which members a static class of resources has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResxMembers {
    /// Each resource is a constant that holds its key, and not a property that gives its text.
    pub are_constants: bool,
    /// It has `Culture` and `GetResourceString`, which otherwise the user writes.
    pub has_lookup: bool,
    /// Its properties pass their text to `GetResourceString`, after their key.
    pub has_default_values: bool,
    /// A text with placeholders also has a method: `FormatGreeting(object p0)` for `Greeting`.
    pub has_format_methods: bool,
}
