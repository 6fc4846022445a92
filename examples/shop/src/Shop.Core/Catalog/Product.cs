namespace Shop.Core.Catalog;

public enum Category
{
    Coffee,
    Tea,
    Equipment,
}

public sealed record Product(string Sku, string Name, Category Category, Money Price);
