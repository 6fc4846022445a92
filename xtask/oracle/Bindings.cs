using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Oracle;

/// <summary>What each name, and each call that has no name, binds to.</summary>
sealed class Bindings(SemanticModel semanticModel) : FileRows(semanticModel)
{
    const string Unscored = "?";

    readonly List<SimpleNameSyntax> unbound = [];

    protected override void Collect(SyntaxNode root)
    {
        foreach (var node in root.DescendantNodes(descendIntoTrivia: true))
        {
            Declared(node);
            Named(node);
            Unnamed(node);
        }
        foreach (var name in unbound.Where(IsDamaged))
            AddRow(name, name.SpanStart, "name", Unscored);
    }

    void Declared(SyntaxNode node)
    {
        if (node is not (MemberDeclarationSyntax or VariableDeclaratorSyntax { Parent.Parent: BaseFieldDeclarationSyntax })
            || node is BaseNamespaceDeclarationSyntax or ExtensionBlockDeclarationSyntax
            || Model.GetDeclaredSymbol(node) is not { } symbol
            || symbol.Locations.FirstOrDefault(l => l.SourceTree == node.SyntaxTree && node.Span.Contains(l.SourceSpan)) is not { } name)
            return;
        var position = name.SourceSpan.Start;
        Add(node, position, "declares", symbol);
        Add(node, position, "overrides", symbol switch
        {
            IMethodSymbol method => method.OverriddenMethod,
            IPropertySymbol property => property.OverriddenProperty,
            IEventSymbol e => e.OverriddenEvent,
            _ => null,
        });
        if (symbol is IMethodSymbol or IPropertySymbol or IEventSymbol && symbol.ContainingType is { } type)
            foreach (var member in type.AllInterfaces.SelectMany(i => i.GetMembers()).Where(m => m.Kind == symbol.Kind))
                if (SymbolEqualityComparer.Default.Equals(type.FindImplementationForInterfaceMember(member), symbol))
                    Add(node, position, "implements", member);
    }

    void Named(SyntaxNode node)
    {
        if (node is not SimpleNameSyntax name || name.Identifier.IsMissing || name.FirstAncestorOrSelf<DirectiveTriviaSyntax>() is not null)
            return;
        var info = Model.GetSymbolInfo(name);
        var symbol = info.Symbol;
        if (symbol is null && info.CandidateSymbols.IsEmpty && !IsContextualKeyword(name) && Model.GetTypeInfo(name).Type is IErrorTypeSymbol)
            MarkDamaged(name);
        if (symbol is IMethodSymbol { MethodKind: MethodKind.Constructor } constructor && name.FirstAncestorOrSelf<AttributeSyntax>() is not null)
            symbol = constructor.ContainingType;
        var role = name.IsPartOfStructuredTrivia() ? "doc" : name.IsVar && symbol is ITypeSymbol ? "var" : "name";
        Add(name, name.SpanStart, role, symbol);
        if (symbol is null && (info.CandidateReason == CandidateReason.MemberGroup || name.Parent is NameEqualsSyntax { Parent: UsingDirectiveSyntax }
            || role == "doc"))
            AddRow(name, name.SpanStart, role, Unscored);
        else if (Ids.Of(symbol) is null)
            unbound.Add(name);
    }

    void Unnamed(SyntaxNode node)
    {
        if (node.IsPartOfStructuredTrivia())
            return;
        switch (node)
        {
            case BaseObjectCreationExpressionSyntax or AttributeSyntax or PrimaryConstructorBaseTypeSyntax:
                if (Model.GetSymbolInfo(node).Symbol is IMethodSymbol constructor)
                    Add(node, node.SpanStart, "new", constructor);
                break;
            case ConstructorInitializerSyntax initializer:
                Add(node, initializer.ThisOrBaseKeyword.SpanStart, "new", Model.GetSymbolInfo(node).Symbol);
                break;
            case BracketedArgumentListSyntax { Parent: ExpressionSyntax access }:
                Add(node, node.SpanStart, "index", Model.GetSymbolInfo(access).Symbol as IPropertySymbol);
                break;
            case BinaryExpressionSyntax binary: Operator(node, binary.OperatorToken); break;
            case PrefixUnaryExpressionSyntax prefix: Operator(node, prefix.OperatorToken); break;
            case PostfixUnaryExpressionSyntax postfix: Operator(node, postfix.OperatorToken); break;
            case AssignmentExpressionSyntax { Left: TupleExpressionSyntax or DeclarationExpressionSyntax } deconstruction:
                Add(node, deconstruction.OperatorToken.SpanStart, "deconstruct", Model.GetDeconstructionInfo(deconstruction).Method);
                break;
            case AssignmentExpressionSyntax assignment: Operator(node, assignment.OperatorToken); break;
            case CastExpressionSyntax when Model.GetSymbolInfo(node).Symbol is IMethodSymbol { MethodKind: MethodKind.Conversion } cast:
                Add(node, node.SpanStart, "convert", cast);
                break;
            case CommonForEachStatementSyntax loop:
                if (Model.GetTypeInfo(loop.Expression).Type is not (IArrayTypeSymbol or { SpecialType: SpecialType.System_String }))
                    Add(node, loop.ForEachKeyword.SpanStart, "foreach", Model.GetForEachStatementInfo(loop).GetEnumeratorMethod);
                if (loop is ForEachVariableStatementSyntax variables)
                    Add(node, loop.InKeyword.SpanStart, "deconstruct", Model.GetDeconstructionInfo(variables).Method);
                break;
            case AwaitExpressionSyntax awaited:
                Add(node, node.SpanStart, "await", Model.GetAwaitExpressionInfo(awaited).GetAwaiterMethod);
                break;
            case InitializerExpressionSyntax items when items.IsKind(SyntaxKind.CollectionInitializerExpression):
                foreach (var item in items.Expressions)
                    Add(item, item.SpanStart, "add", Model.GetCollectionInitializerSymbolInfo(item).Symbol);
                break;
            case QueryClauseSyntax clause and not OrderByClauseSyntax:
                Add(node, node.SpanStart, "query", Model.GetQueryClauseInfo(clause).OperationInfo.Symbol);
                break;
            case SelectOrGroupClauseSyntax or OrderingSyntax:
                Add(node, node.SpanStart, "query", Model.GetSymbolInfo(node).Symbol);
                break;
        }
        if (node is ExpressionSyntax expression && Model.GetConversion(expression) is { IsUserDefined: true, IsImplicit: true } conversion
            && expression.Parent is not (ParenthesizedExpressionSyntax or CastExpressionSyntax))
            Add(node, node.SpanStart, "convert", conversion.MethodSymbol);
    }

    void Operator(SyntaxNode node, SyntaxToken token)
    {
        if (Model.GetSymbolInfo(node).Symbol is IMethodSymbol { MethodKind: MethodKind.UserDefinedOperator } method
            && method.ContainingType.SpecialType == SpecialType.None)
            Add(node, token.SpanStart, "operator", method);
    }

    void Add(SyntaxNode node, int position, string role, ISymbol? symbol)
    {
        if (Ids.IsDamaged(symbol))
            MarkDamaged(node);
        if (Ids.Of(symbol) is { } id)
            AddRow(node, position, role, id);
    }

    static bool IsContextualKeyword(SimpleNameSyntax name) => name.Identifier.Text is "nameof" or "unmanaged" or "notnull" or "global" or "_";
}
