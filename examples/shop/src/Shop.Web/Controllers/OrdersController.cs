using System.ComponentModel.DataAnnotations;
using Microsoft.AspNetCore.Mvc;
using Shop.Core.Catalog;
using Shop.Core.Orders;

namespace Shop.Web.Controllers;

public sealed record OrderItem(string Sku, [Range(1, 999)] int Quantity);

public sealed record OrderRequest(string Customer, [MinLength(1)] OrderItem[] Items);

[ApiController]
[Route("orders")]
public sealed class OrdersController(ICatalog catalog, Checkout checkout, IOrderStore orders) : ControllerBase
{
    [HttpGet("{id:guid}")]
    public async Task<ActionResult<Order>> Get(Guid id, CancellationToken cancellation) =>
        await orders.Find(id, cancellation) is { } order ? order : NotFound();

    [HttpPost]
    public async Task<ActionResult<Order>> Place(OrderRequest request, CancellationToken cancellation)
    {
        var cart = new Cart();
        foreach (var (sku, quantity) in request.Items)
        {
            if (catalog.Find(sku) is not { } product)
                return BadRequest($"The shop does not sell {sku}.");
            cart.Add(product, quantity);
        }

        var order = await checkout.Place(request.Customer, cart, cancellation);
        return CreatedAtAction(nameof(Get), new { order.Id }, order);
    }
}
