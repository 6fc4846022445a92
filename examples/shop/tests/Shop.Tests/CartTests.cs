using Shop.Core.Orders;
using static Shop.Tests.Samples;

namespace Shop.Tests;

public sealed class CartTests
{
    private readonly Cart cart = new();

    [Fact]
    public void AddingAProductTwiceMakesOneLine()
    {
        cart.Add(Beans);
        cart.Add(Beans, 2);
        Assert.Equal(new CartLine(Beans, 3), cart.Lines.Single());
    }

    [Fact]
    public void TheSubtotalCoversEveryLine()
    {
        cart.Add(Beans, 2);
        cart.Add(Sencha);
        Assert.Equal(23m, cart.Subtotal.Amount);
    }

    [Fact]
    public void RemovingTheLastLineEmptiesTheCart()
    {
        cart.Add(Sencha);
        cart.Remove(Sencha.Sku);
        Assert.Equal(true, cart.IsEmpty);
    }
}
