using Shop.Core.Catalog;
using Shop.Core.Orders;
using Shop.Core.Pricing;
using Shop.Web.Endpoints;
using Shop.Web.Services;

var builder = WebApplication.CreateBuilder(args);

builder.Services.AddControllers();
builder.Services.AddSingleton(TimeProvider.System);
builder.Services.AddSingleton<ICatalog>(new InMemoryCatalog(
    new Product("ESP-250", "Espresso beans", Category.Coffee, 8.50m),
    new Product("SEN-100", "Sencha", Category.Tea, 6.00m),
    new Product("GRI-001", "Hand grinder", Category.Equipment, 42.00m)));
builder.Services.AddSingleton<IOrderStore, InMemoryOrderStore>();
builder.Services.AddSingleton<IDiscount, BulkDiscount>();
builder.Services.AddSingleton<IDiscount>(new CategorySale(Category.Tea, percent: 10));
builder.Services.AddSingleton<PriceCalculator>();
builder.Services.AddSingleton<Checkout>();
builder.Services.AddHostedService<OrderLog>();

var app = builder.Build();
app.MapControllers();
app.MapCatalog();
app.Run();
