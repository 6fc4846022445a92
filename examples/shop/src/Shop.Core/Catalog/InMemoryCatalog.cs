namespace Shop.Core.Catalog;

public sealed class InMemoryCatalog(params IEnumerable<Product> products) : ICatalog
{
    private readonly Dictionary<string, Product> bySku = products.ToDictionary(product => product.Sku);

    public Product? Find(string sku) => bySku.GetValueOrDefault(sku);

    public IReadOnlyList<Product> Search(string text, Category? category = null)
    {
        var matches =
            from product in bySku.Values
            where product.Name.Contains(text, StringComparison.OrdinalIgnoreCase)
            where category is null || product.Category == category
            orderby product.Price
            select product;
        return [.. matches];
    }
}
