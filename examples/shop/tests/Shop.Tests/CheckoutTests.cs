using Shop.Core;
using Shop.Core.Catalog;
using Shop.Core.Orders;
using Shop.Core.Pricing;

namespace Shop.Tests;

public sealed class CheckoutTests
{
    private readonly PriceCalculator prices =
        new([new BulkDiscount(), new CategorySale(Category.Tea, percent: 10), new Voucher(5m, minimumSpend: 50m)]);

    [Fact]
    public void TheBestDiscountWins()
    {
        var cart = new Cart();
        cart.Add(Samples.Sencha, quantity: 10);
        Assert.Equal(new Money(6m), prices.BestSaving(cart));
    }

    [Fact]
    public async Task APlacedOrderIsStored()
    {
        var store = new InMemoryOrderStore();
        var cart = new Cart();
        cart.Add(Samples.Beans);

        var order = await new Checkout(prices, store, TimeProvider.System).Place("customer-1", cart);

        Assert.Equal(1, store.Count);
        Assert.Equal(order, await store.Find(order.Id));
    }
}
