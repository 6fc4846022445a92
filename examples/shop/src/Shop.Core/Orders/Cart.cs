using Shop.Core.Catalog;

namespace Shop.Core.Orders;

public sealed record CartLine(Product Product, int Quantity)
{
    public Money Total => Product.Price * Quantity;
}

/// <summary>What a customer is about to buy.</summary>
public sealed class Cart
{
    private readonly List<CartLine> lines = [];

    public IReadOnlyList<CartLine> Lines => lines;

    public bool IsEmpty => lines.Count == 0;

    public Money Subtotal => lines.Sum(line => line.Total);

    /// <summary>Adds one of a product; see <see cref="Add(Product, int)"/> for more.</summary>
    public void Add(Product product) => Add(product, 1);

    /// <summary>Adds to the product's line, or starts one.</summary>
    /// <exception cref="ArgumentOutOfRangeException">The quantity is not positive.</exception>
    public void Add(Product product, int quantity)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(quantity);
        var index = lines.FindIndex(line => line.Product.Sku == product.Sku);
        if (index < 0)
            lines.Add(new CartLine(product, quantity));
        else
            lines[index] = lines[index] with { Quantity = lines[index].Quantity + quantity };
    }

    public bool Remove(string sku) => lines.RemoveAll(line => line.Product.Sku == sku) > 0;
}
