//! What frameworks, compilers and conventions reach without a reference.

/// Attributes that make nothing call or read what they mark, without their `Attribute`.
const INERT_ATTRIBUTES: [&str; 38] = [
    "AllowNull",
    "AttributeUsage",
    "Browsable",
    "CLSCompliant",
    "ComVisible",
    "Conditional",
    "DefaultValue",
    "Description",
    "DisallowNull",
    "DoesNotReturn",
    "DynamicallyAccessedMembers",
    "EditorBrowsable",
    "ExcludeFromCodeCoverage",
    "Experimental",
    "Flags",
    "MaybeNull",
    "MemberNotNull",
    "MemberNotNullWhen",
    "MethodImpl",
    "MustUseReturnValue",
    "NonSerialized",
    "NotNull",
    "NotNullIfNotNull",
    "Obsolete",
    "OverloadResolutionPriority",
    "Pure",
    "RequiresDynamicCode",
    "RequiresUnreferencedCode",
    "Serializable",
    "SkipLocalsInit",
    "StackTraceHidden",
    "StructLayout",
    "SupportedOSPlatform",
    "SuppressMessage",
    "ThreadStatic",
    "UnconditionalSuppressMessage",
    "UnscopedRef",
    "UnsupportedOSPlatform",
];

pub(super) fn is_inert(attribute: &str) -> bool {
    INERT_ATTRIBUTES.contains(&attribute) || attribute.starts_with("Debugger")
}

/// Attributes of a type under which even its private data is stored.
pub(super) const STORING_ATTRIBUTES: [&str; 2] = ["Serializable", "StructLayout"];

/// Members that a runtime or a framework looks up by name.
const CONVENTIONAL_MEMBERS: [&str; 24] = [
    "BindAsync",
    "BuildWebHost",
    "Configure",
    "ConfigureContainer",
    "ConfigureServices",
    "CreateHostBuilder",
    "CreateMauiApp",
    "CreateWebHostBuilder",
    "BuildAvaloniaApp",
    "DebuggerDisplay",
    "Dispose",
    "DisposeAsync",
    "Equals",
    "EqualityContract",
    "Finalize",
    "GetHashCode",
    "Invoke",
    "InvokeAsync",
    "OnCompleted",
    "PrintMembers",
    "ToString",
    "TryParse",
    "UnsafeOnCompleted",
    "GetObjectData",
];
const CONVENTIONAL_PREFIXES: [&str; 4] = ["ShouldSerialize", "Application_", "Session_", "Page_"];

pub(super) fn is_conventional_member(name: &str) -> bool {
    CONVENTIONAL_MEMBERS.contains(&name)
        || CONVENTIONAL_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// How the names of classes end that a framework finds by name.
pub(super) const CONVENTIONAL_ENDINGS: [&str; 9] = [
    "Controller",
    "Hub",
    "Middleware",
    "Migration",
    "Startup",
    "StartupHook",
    "Program",
    "ViewComponent",
    "TagHelper",
];

/// Bases and interfaces whose subtypes a framework or its tools discover, and whose public members
/// it calls.
pub(super) const DISCOVERED_BASES: [&str; 30] = [
    "AbstractValidator",
    "ApiController",
    "CodeFixProvider",
    "ComponentBase",
    "Controller",
    "ControllerBase",
    "DbContext",
    "DiagnosticAnalyzer",
    "HttpApplication",
    "Hub",
    "ICarterModule",
    "IConsumer",
    "IDesignTimeDbContextFactory",
    "IDesignTimeServices",
    "IEntityTypeConfiguration",
    "IHandleMessages",
    "IHostingStartup",
    "INotificationHandler",
    "IRequestHandler",
    "ITagHelper",
    "ITask",
    "Migration",
    "ModelSnapshot",
    "Module",
    "PageModel",
    "Profile",
    "RazorPage",
    "TagHelper",
    "Task",
    "ViewComponent",
];

/// The namespaces of game engines, whose scenes and messages name scripts, fields and methods.
pub(super) const ENGINES: [&str; 3] = ["UnityEngine", "UnityEditor", "Godot"];

const ENGINE_MESSAGES: [&str; 8] = [
    "Awake",
    "Start",
    "Update",
    "FixedUpdate",
    "LateUpdate",
    "Reset",
    "CreateGUI",
    "ModifierKeysChanged",
];

pub(super) fn is_engine_message(name: &str) -> bool {
    ENGINE_MESSAGES.contains(&name) || name.starts_with("On") || name.starts_with('_')
}

/// Supertypes that no scan looks for.
pub(super) const PLAIN_SUPERTYPES: [&str; 14] = [
    "Object",
    "ValueType",
    "Enum",
    "Delegate",
    "MulticastDelegate",
    "IDisposable",
    "IAsyncDisposable",
    "IEquatable",
    "IComparable",
    "IConvertible",
    "IFormattable",
    "ISpanFormattable",
    "ICloneable",
    "ISerializable",
];

/// Members of `System.Type` that give members without naming them.
pub(super) const MEMBER_ENUMERATIONS: [&str; 15] = [
    "GetMethods",
    "GetFields",
    "GetProperties",
    "GetMembers",
    "GetConstructors",
    "GetEvents",
    "GetNestedTypes",
    "DeclaredMethods",
    "DeclaredFields",
    "DeclaredProperties",
    "DeclaredMembers",
    "DeclaredConstructors",
    "GetRuntimeMethods",
    "GetRuntimeFields",
    "GetRuntimeProperties",
];
