using Shop.Core.Catalog;
using Shop.Core.Orders;

namespace Shop.Core.Pricing;

public interface IDiscount
{
    /// <summary>How much to take off the cart's subtotal.</summary>
    Money Saving(Cart cart);
}

/// <summary>A discount that looks at one line at a time.</summary>
public abstract class LineDiscount : IDiscount
{
    public Money Saving(Cart cart) => cart.Lines.Sum(SavingOn);

    protected abstract Money SavingOn(CartLine line);
}

public sealed class CategorySale(Category category, decimal percent) : LineDiscount
{
    protected override Money SavingOn(CartLine line) =>
        line.Product.Category == category ? line.Total * (percent / 100) : Money.Zero;
}

public sealed class BulkDiscount : LineDiscount
{
    protected override Money SavingOn(CartLine line) => line.Quantity switch
    {
        >= 20 => line.Total * 0.15m,
        >= 10 => line.Total * 0.05m,
        _ => Money.Zero,
    };
}

public sealed class Voucher(Money value, Money minimumSpend) : IDiscount
{
    public Money Saving(Cart cart) => cart.Subtotal.CompareTo(minimumSpend) >= 0 ? value : Money.Zero;
}
