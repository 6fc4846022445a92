//! The types that PolySharp can declare, with their public members.

use crate::models::release::Release;

pub(super) struct Polyfill {
    pub namespace: &'static str,
    pub name: &'static str,
    pub form: Form,
    /// Each is C# without its `public` and its body. A list of parameters alone is a constructor.
    pub members: &'static [&'static str],
    pub support: Support,
    pub since: Release,
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Attribute,
    /// A read-only struct that can be compared with its like.
    Value,
    Enum,
    Interface,
    StaticClass,
}

/// What heeds a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Support {
    Language,
    /// Such a type does nothing on an old runtime, and is declared only on request.
    Runtime,
}

type Text = &'static str;

const fn language(namespace: Text, name: Text, members: &'static [Text]) -> Polyfill {
    let (form, support, since) = (Form::Attribute, Support::Language, Release(0, 0));
    Polyfill { namespace, name, form, members, support, since }
}

const fn runtime(namespace: Text, name: Text, members: &'static [Text]) -> Polyfill {
    Polyfill { support: Support::Runtime, ..language(namespace, name, members) }
}

impl Polyfill {
    const fn form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    const fn since(self, major: u32, minor: u32) -> Self {
        Self { since: Release(major, minor), ..self }
    }
}

const ANALYSIS: Text = "System.Diagnostics.CodeAnalysis";
const COMPILER: Text = "System.Runtime.CompilerServices";
const DIAGNOSTICS: Text = "System.Diagnostics";
const INTEROP: Text = "System.Runtime.InteropServices";
const VERSIONING: Text = "System.Runtime.Versioning";

pub(super) const POLYFILLS: &[Polyfill] = &[
    language(
        "System",
        "Index",
        &[
            "(int value, bool fromEnd = false)",
            "static Index Start { get; }",
            "static Index End { get; }",
            "int Value { get; }",
            "bool IsFromEnd { get; }",
            "static Index FromStart(int value)",
            "static Index FromEnd(int value)",
            "int GetOffset(int length)",
            "static implicit operator Index(int value)",
            "override bool Equals(object? value)",
            "bool Equals(Index other)",
            "override int GetHashCode()",
            "override string ToString()",
        ],
    )
    .form(Form::Value),
    language(
        "System",
        "Range",
        &[
            "(Index start, Index end)",
            "static Range All { get; }",
            "Index Start { get; }",
            "Index End { get; }",
            "static Range StartAt(Index start)",
            "static Range EndAt(Index end)",
            "(int Offset, int Length) GetOffsetAndLength(int length)",
            "override bool Equals(object? value)",
            "bool Equals(Range other)",
            "override int GetHashCode()",
            "override string ToString()",
        ],
    )
    .form(Form::Value),
    language(ANALYSIS, "AllowNullAttribute", &[]),
    language(ANALYSIS, "DisallowNullAttribute", &[]),
    language(ANALYSIS, "DoesNotReturnAttribute", &[]),
    language(ANALYSIS, "MaybeNullAttribute", &[]),
    language(ANALYSIS, "NotNullAttribute", &[]),
    language(ANALYSIS, "SetsRequiredMembersAttribute", &[]),
    language(ANALYSIS, "UnscopedRefAttribute", &[]),
    language(
        ANALYSIS,
        "ConstantExpectedAttribute",
        &["object? Min { get; set; }", "object? Max { get; set; }"],
    )
    .since(1, 15),
    language(
        ANALYSIS,
        "DoesNotReturnIfAttribute",
        &["(bool parameterValue)", "bool ParameterValue { get; }"],
    ),
    language(
        ANALYSIS,
        "ExperimentalAttribute",
        &[
            "(string diagnosticId)",
            "string DiagnosticId { get; }",
            "string? UrlFormat { get; set; }",
        ],
    )
    .since(1, 14),
    language(
        ANALYSIS,
        "MaybeNullWhenAttribute",
        &["(bool returnValue)", "bool ReturnValue { get; }"],
    ),
    language(
        ANALYSIS,
        "MemberNotNullAttribute",
        &["(string member)", "(params string[] members)", "string[] Members { get; }"],
    ),
    language(
        ANALYSIS,
        "MemberNotNullWhenAttribute",
        &[
            "(bool returnValue, string member)",
            "(bool returnValue, params string[] members)",
            "bool ReturnValue { get; }",
            "string[] Members { get; }",
        ],
    ),
    language(
        ANALYSIS,
        "NotNullIfNotNullAttribute",
        &["(string parameterName)", "string ParameterName { get; }"],
    ),
    language(
        ANALYSIS,
        "NotNullWhenAttribute",
        &["(bool returnValue)", "bool ReturnValue { get; }"],
    ),
    language(ANALYSIS, "RequiresUnsafeAttribute", &["()"]).since(1, 17),
    language(
        ANALYSIS,
        "StringSyntaxAttribute",
        &[
            "(string syntax)",
            "(string syntax, params object?[] arguments)",
            "string Syntax { get; }",
            "object?[] Arguments { get; }",
            "const string CompositeFormat = \"CompositeFormat\";",
            "const string DateOnlyFormat = \"DateOnlyFormat\";",
            "const string DateTimeFormat = \"DateTimeFormat\";",
            "const string EnumFormat = \"EnumFormat\";",
            "const string GuidFormat = \"GuidFormat\";",
            "const string Json = \"Json\";",
            "const string NumericFormat = \"NumericFormat\";",
            "const string Regex = \"Regex\";",
            "const string TimeOnlyFormat = \"TimeOnlyFormat\";",
            "const string TimeSpanFormat = \"TimeSpanFormat\";",
            "const string Uri = \"Uri\";",
            "const string Xml = \"Xml\";",
        ],
    ),
    language(COMPILER, "InterpolatedStringHandlerAttribute", &[]),
    language(COMPILER, "ModuleInitializerAttribute", &[]),
    language(COMPILER, "RequiredMemberAttribute", &[]),
    language(COMPILER, "SkipLocalsInitAttribute", &[]),
    language(
        COMPILER,
        "AsyncMethodBuilderAttribute",
        &["(Type builderType)", "Type BuilderType { get; }"],
    ),
    language(
        COMPILER,
        "CallerArgumentExpressionAttribute",
        &["(string parameterName)", "string ParameterName { get; }"],
    ),
    language(
        COMPILER,
        "CollectionBuilderAttribute",
        &[
            "(Type builderType, string methodName)",
            "Type BuilderType { get; }",
            "string MethodName { get; }",
        ],
    )
    .since(1, 14),
    language(
        COMPILER,
        "CompilerFeatureRequiredAttribute",
        &[
            "(string featureName)",
            "string FeatureName { get; }",
            "bool IsOptional { get; set; }",
            "const string RefStructs = \"RefStructs\";",
            "const string RequiredMembers = \"RequiredMembers\";",
        ],
    ),
    language(COMPILER, "CompilerLoweringPreserveAttribute", &["()"]).since(1, 16),
    language(COMPILER, "ExtensionMarkerAttribute", &["(string name)", "string Name { get; }"])
        .since(1, 16),
    language(
        COMPILER,
        "InterpolatedStringHandlerArgumentAttribute",
        &["(string argument)", "(params string[] arguments)", "string[] Arguments { get; }"],
    ),
    language(COMPILER, "IsClosedTypeAttribute", &["()", "Type[] DerivedTypes { get; set; }"])
        .since(1, 17),
    language(COMPILER, "IsExternalInit", &[]).form(Form::StaticClass),
    language(COMPILER, "IUnion", &["object? Value { get; }"]).form(Form::Interface).since(1, 17),
    language(
        COMPILER,
        "OverloadResolutionPriorityAttribute",
        &["(int priority)", "int Priority { get; }"],
    )
    .since(1, 15),
    language(COMPILER, "ParamCollectionAttribute", &[]).since(1, 15),
    language(COMPILER, "RequiresLocationAttribute", &[]).since(1, 14),
    language(COMPILER, "UnionAttribute", &[]).since(1, 17),
    language(
        VERSIONING,
        "RequiresPreviewFeaturesAttribute",
        &["()", "(string? message)", "string? Message { get; }", "string? Url { get; set; }"],
    ),
    runtime(
        ANALYSIS,
        "DynamicallyAccessedMembersAttribute",
        &[
            "(DynamicallyAccessedMemberTypes memberTypes)",
            "DynamicallyAccessedMemberTypes MemberTypes { get; }",
        ],
    ),
    runtime(
        ANALYSIS,
        "DynamicallyAccessedMemberTypes",
        &[
            "All = -1",
            "None = 0",
            "PublicParameterlessConstructor = 1",
            "PublicConstructors = 3",
            "NonPublicConstructors = 4",
            "PublicMethods = 8",
            "NonPublicMethods = 16",
            "PublicFields = 32",
            "NonPublicFields = 64",
            "PublicNestedTypes = 128",
            "NonPublicNestedTypes = 256",
            "PublicProperties = 512",
            "NonPublicProperties = 1024",
            "PublicEvents = 2048",
            "NonPublicEvents = 4096",
            "Interfaces = 8192",
        ],
    )
    .form(Form::Enum),
    runtime(
        ANALYSIS,
        "DynamicDependencyAttribute",
        &[
            "(string memberSignature)",
            "(string memberSignature, Type type)",
            "(string memberSignature, string typeName, string assemblyName)",
            "(DynamicallyAccessedMemberTypes memberTypes, Type type)",
            "(DynamicallyAccessedMemberTypes memberTypes, string typeName, string assemblyName)",
            "string? MemberSignature { get; }",
            "DynamicallyAccessedMemberTypes MemberTypes { get; }",
            "Type? Type { get; }",
            "string? TypeName { get; }",
            "string? AssemblyName { get; }",
            "string? Condition { get; set; }",
        ],
    ),
    runtime(
        ANALYSIS,
        "FeatureGuardAttribute",
        &["(Type featureType)", "Type FeatureType { get; }"],
    )
    .since(1, 15),
    runtime(
        ANALYSIS,
        "FeatureSwitchDefinitionAttribute",
        &["(string switchName)", "string SwitchName { get; }"],
    )
    .since(1, 15),
    runtime(
        ANALYSIS,
        "RequiresAssemblyFilesAttribute",
        &["()", "(string message)", "string? Message { get; }", "string? Url { get; set; }"],
    )
    .since(1, 13),
    runtime(
        ANALYSIS,
        "RequiresDynamicCodeAttribute",
        &["(string message)", "string Message { get; }", "string? Url { get; set; }"],
    )
    .since(1, 11),
    runtime(
        ANALYSIS,
        "RequiresUnreferencedCodeAttribute",
        &["(string message)", "string Message { get; }", "string? Url { get; set; }"],
    ),
    runtime(
        ANALYSIS,
        "UnconditionalSuppressMessageAttribute",
        &[
            "(string category, string checkId)",
            "string Category { get; }",
            "string CheckId { get; }",
            "string? Justification { get; set; }",
            "string? MessageId { get; set; }",
            "string? Scope { get; set; }",
            "string? Target { get; set; }",
        ],
    ),
    runtime(DIAGNOSTICS, "DebuggerDisableUserUnhandledExceptionsAttribute", &[]).since(1, 15),
    runtime(DIAGNOSTICS, "StackTraceHiddenAttribute", &["()"]),
    runtime(COMPILER, "DisableRuntimeMarshallingAttribute", &[]).since(1, 12),
    runtime(COMPILER, "InlineArrayAttribute", &["(int length)", "int Length { get; }"])
        .since(1, 14),
    runtime(
        COMPILER,
        "UnsafeAccessorAttribute",
        &[
            "(UnsafeAccessorKind kind)",
            "UnsafeAccessorKind Kind { get; }",
            "string? Name { get; set; }",
        ],
    )
    .since(1, 14),
    runtime(
        COMPILER,
        "UnsafeAccessorKind",
        &["Constructor", "Method", "StaticMethod", "Field", "StaticField"],
    )
    .form(Form::Enum)
    .since(1, 14),
    runtime(
        COMPILER,
        "UnsafeAccessorTypeAttribute",
        &["(string typeName)", "string TypeName { get; }"],
    )
    .since(1, 16),
    runtime(INTEROP, "SuppressGCTransitionAttribute", &["()"]),
    runtime(
        INTEROP,
        "UnmanagedCallersOnlyAttribute",
        &["Type[]? CallConvs;", "string? EntryPoint;"],
    ),
    runtime(INTEROP, "WasmImportLinkageAttribute", &["()"]).since(1, 15),
    runtime(
        VERSIONING,
        "ObsoletedOSPlatformAttribute",
        &[
            "(string platformName)",
            "(string platformName, string? message)",
            "string? Message { get; }",
            "string? Url { get; set; }",
        ],
    ),
    runtime(VERSIONING, "SupportedOSPlatformAttribute", &["(string platformName)"]),
    runtime(VERSIONING, "SupportedOSPlatformGuardAttribute", &["(string platformName)"]),
    runtime(VERSIONING, "TargetPlatformAttribute", &["(string platformName)"]),
    runtime(VERSIONING, "UnsupportedOSPlatformGuardAttribute", &["(string platformName)"]),
    runtime(
        VERSIONING,
        "UnsupportedOSPlatformAttribute",
        &[
            "(string platformName)",
            "(string platformName, string? message)",
            "string? Message { get; }",
        ],
    ),
];
