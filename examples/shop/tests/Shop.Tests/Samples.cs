using Shop.Core.Catalog;

namespace Shop.Tests;

internal static class Samples
{
    public static readonly Product Beans = new("ESP-250", "Espresso beans", Category.Coffee, 8.50m);

    public static readonly Product Sencha = new("SEN-100", "Sencha", Category.Tea, 6.00m);
}
