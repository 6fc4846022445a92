using Shop.Core.Orders;

namespace Shop.Core.Pricing;

/// <summary>Discounts do not combine: the customer gets the best one.</summary>
public sealed class PriceCalculator(IEnumerable<IDiscount> discounts)
{
    public Money Total(Cart cart) => cart.Subtotal - BestSaving(cart);

    internal Money BestSaving(Cart cart) => discounts.Select(discount => discount.Saving(cart)).DefaultIfEmpty().Max();
}
