using Shop.Core.Pricing;

namespace Shop.Core.Orders;

/// <summary>Turns a <see cref="Cart"/> into a stored <see cref="Order"/>.</summary>
public sealed class Checkout(PriceCalculator prices, IOrderStore orders, TimeProvider clock)
{
    public event Action<Order>? Placed;

    public async Task<Order> Place(string customer, Cart cart, CancellationToken cancellation = default)
    {
        if (cart.IsEmpty)
            throw new InvalidOperationException("The cart is empty.");

        var order = new Order(Guid.NewGuid(), customer, [.. cart.Lines], prices.Total(cart), clock.GetUtcNow());
        await orders.Add(order, cancellation);
        Placed?.Invoke(order);
        return order;
    }
}
