namespace Shop.Core.Catalog;

public interface ICatalog
{
    /// <summary>The product with this stock-keeping unit, or null if the shop does not sell it.</summary>
    Product? Find(string sku);

    /// <summary>Products whose name contains <paramref name="text"/>, cheapest first.</summary>
    IReadOnlyList<Product> Search(string text, Category? category = null);
}
