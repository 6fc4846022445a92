using System.Collections.Immutable;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

namespace Oracle;

/// <summary>Expressions' types and null states, inferred type arguments, and the parameter of each argument.</summary>
sealed class Expressions(SemanticModel semanticModel) : FileRows(semanticModel)
{
    protected override void Collect(SyntaxNode root)
    {
        foreach (var node in root.DescendantNodes(descendIntoChildren: node => !IsNameOf(node)))
        {
            if (node is ExpressionSyntax expression && IsValue(expression))
                Types(expression);
            if (node is IdentifierNameSyntax name)
                TypeArguments(name);
            if (node is BaseArgumentListSyntax list)
                Arguments(list.Parent!, list.Arguments.Select(a => ((SyntaxNode)a, a.NameColon)));
            if (node is AttributeArgumentListSyntax attribute)
                Arguments(attribute.Parent!, attribute.Arguments.Where(a => a.NameEquals is null).Select(a => ((SyntaxNode)a, a.NameColon)));
        }
    }

    void Types(ExpressionSyntax expression)
    {
        var info = Model.GetTypeInfo(expression);
        if (Ids.IsDamaged(info.Type) || Ids.IsDamaged(info.ConvertedType))
        {
            MarkDamaged(expression);
            return;
        }
        var position = Anchor(expression).SpanStart;
        var natural = info.Type is null ? null : TypeText.Of(info.Type);
        if (natural is not null)
            AddRow(expression, position, "type", natural);
        // Roslyn reports a foreach over an array or string as a conversion to IEnumerable, which it never makes.
        if (info.ConvertedType is not null && expression.Parent is not CommonForEachStatementSyntax
            && TypeText.Of(info.ConvertedType) is var converted && converted != natural)
            AddRow(expression, position, "converted", converted);

        if (info.Type is not { } type || !Model.GetNullableContext(position).WarningsEnabled())
            return;
        var canBeNull = !type.IsValueType || type.OriginalDefinition.SpecialType == SpecialType.System_Nullable_T;
        if (canBeNull && info.Nullability.FlowState != NullableFlowState.None)
            AddRow(expression, position, "flow", info.Nullability.FlowState == NullableFlowState.MaybeNull ? "maybe-null" : "not-null");
        if (TypeText.WithInnerAnnotations(type) is var annotated && annotated != natural)
            AddRow(expression, position, "annotations", annotated);
    }

    void TypeArguments(IdentifierNameSyntax name)
    {
        if (Model.GetSymbolInfo(name).Symbol is not IMethodSymbol method)
            return;
        var inferred = method.ContainingType is { IsExtension: true } block ? block.TypeArguments.AddRange(method.TypeArguments) : method.TypeArguments;
        if (inferred.Any(Ids.IsDamaged))
            MarkDamaged(name);
        else if (!inferred.IsEmpty)
            AddRow(name, name.SpanStart, "typeargs", string.Join(',', inferred.Select(TypeText.Of)));
    }

    void Arguments(SyntaxNode call, IEnumerable<(SyntaxNode Node, NameColonSyntax? Name)> arguments)
    {
        var symbol = Model.GetSymbolInfo(call).Symbol;
        var parameters = symbol switch
        {
            IMethodSymbol { MethodKind: not MethodKind.FunctionPointerSignature } method => method.Parameters,
            IPropertySymbol indexer => indexer.Parameters,
            _ => [],
        };
        if (Ids.IsDamaged(symbol))
            MarkDamaged(call);
        var passed = PassedTo(Model.GetOperation(call));
        if (parameters.IsEmpty || passed.IsEmpty)
            return;
        var isExpanded = passed.Any(a => a.ArgumentKind is ArgumentKind.ParamArray or ArgumentKind.ParamCollection);
        foreach (var (index, (node, name)) in arguments.Index())
        {
            var parameter = name is null
                ? parameters[Math.Min(index, parameters.Length - 1)]
                : parameters.FirstOrDefault(p => p.Name == name.Name.Identifier.ValueText);
            if (parameter is not null)
                AddRow(node, node.SpanStart, "argument", (isExpanded && parameter.Ordinal == parameters.Length - 1 ? "params:" : "") + parameter.Name);
        }
    }

    /// <summary>Empty unless the compiler chose a member and passes it these arguments, as it does not for <c>dynamic</c> or a range.</summary>
    static ImmutableArray<IArgumentOperation> PassedTo(IOperation? call) => call switch
    {
        IInvocationOperation invocation => invocation.Arguments,
        IObjectCreationOperation creation => creation.Arguments,
        IPropertyReferenceOperation indexer => indexer.Arguments,
        IAttributeOperation attribute => PassedTo(attribute.Operation),
        IConversionOperation targetTyped => PassedTo(targetTyped.Operand),
        _ => [],
    };

    /// <summary>Leaves out types, namespaces, labels of all kinds, and syntax that only repeats another expression.</summary>
    bool IsValue(ExpressionSyntax expression) => expression switch
    {
        ParenthesizedExpressionSyntax or RefExpressionSyntax or InitializerExpressionSyntax or OmittedArraySizeExpressionSyntax => false,
        { Parent: MemberAccessExpressionSyntax access } when access.Name == expression => false,
        { Parent: MemberBindingExpressionSyntax or BaseExpressionColonSyntax or NameEqualsSyntax } => false,
        TypeSyntax or MemberAccessExpressionSyntax => expression.FirstAncestorOrSelf<AttributeSyntax>()?.Name.Contains(expression) != true
            && !SyntaxFacts.IsInNamespaceOrTypeContext(expression)
            && Model.GetSymbolInfo(expression).Symbol is not (INamespaceOrTypeSymbol or ILabelSymbol),
        _ => true,
    };

    bool IsNameOf(SyntaxNode node) =>
        node is InvocationExpressionSyntax { Expression: IdentifierNameSyntax { Identifier.Text: "nameof" } } && Model.GetConstantValue(node).HasValue;

    /// <summary>A token that no other expression is placed at: many start at the same one.</summary>
    static SyntaxToken Anchor(ExpressionSyntax expression) =>
        expression.ChildTokens().Any() ? expression.ChildTokens().First() : expression.ChildNodes().Last().GetFirstToken();
}
