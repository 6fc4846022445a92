using Microsoft.CodeAnalysis;

namespace Oracle;

/// <summary>One spelling for each type: full names, and no keywords, spaces or tuple names.</summary>
static class TypeText
{
    public static string Of(ITypeSymbol type) => Write(type, Of);

    /// <summary>With <c>?</c> on the annotated reference types inside it.</summary>
    public static string WithInnerAnnotations(ITypeSymbol type) => Write(type, inner =>
        WithInnerAnnotations(inner) + (inner is { NullableAnnotation: NullableAnnotation.Annotated, IsValueType: false } ? "?" : ""));

    static string Write(ITypeSymbol type, Func<ITypeSymbol, string> inner) => type switch
    {
        IArrayTypeSymbol array => $"{inner(array.ElementType)}[{new string(',', array.Rank - 1)}]",
        IPointerTypeSymbol pointer => $"{inner(pointer.PointedAtType)}*",
        IFunctionPointerTypeSymbol => "delegate*",
        INamedTypeSymbol { IsAnonymousType: true, TypeKind: TypeKind.Delegate } => "delegate",
        INamedTypeSymbol { IsAnonymousType: true } =>
            $"{{{string.Join(',', type.GetMembers().OfType<IPropertySymbol>().Select(p => $"{p.Name}:{inner(p.Type)}"))}}}",
        INamedTypeSymbol { Arity: 0 } => Qualifier(type, inner) + type.Name,
        INamedTypeSymbol generic => $"{Qualifier(type, inner)}{type.Name}<{string.Join(',', generic.TypeArguments.Select(inner))}>",
        _ => type.Name,
    };

    static string Qualifier(ITypeSymbol type, Func<ITypeSymbol, string> inner) => type switch
    {
        { ContainingType: { } outer } => $"{Write(outer, inner)}.",
        { ContainingNamespace.IsGlobalNamespace: false } => $"{type.ContainingNamespace.ToDisplayString().Replace("@", "")}.",
        _ => "",
    };
}
