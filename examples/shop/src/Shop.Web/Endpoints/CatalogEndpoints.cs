using Microsoft.AspNetCore.Http.HttpResults;
using Shop.Core.Catalog;

namespace Shop.Web.Endpoints;

public static class CatalogEndpoints
{
    public static void MapCatalog(this IEndpointRouteBuilder routes)
    {
        var products = routes.MapGroup("/products");
        products.MapGet("/", (ICatalog catalog, string? text, Category? category) => catalog.Search(text ?? "", category));
        products.MapGet("/{sku}", GetProduct);
    }

    private static Results<Ok<Product>, NotFound> GetProduct(ICatalog catalog, string sku) =>
        catalog.Find(sku) is { } product ? TypedResults.Ok(product) : TypedResults.NotFound();
}
