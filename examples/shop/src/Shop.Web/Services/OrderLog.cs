using Shop.Core.Orders;

namespace Shop.Web.Services;

/// <summary>Logs each order while the application runs.</summary>
public sealed class OrderLog(Checkout checkout, ILogger<OrderLog> logger) : IHostedService
{
    public Task StartAsync(CancellationToken cancellationToken)
    {
        checkout.Placed += Log;
        return Task.CompletedTask;
    }

    public Task StopAsync(CancellationToken cancellationToken)
    {
        checkout.Placed -= Log;
        return Task.CompletedTask;
    }

    private void Log(Order order) => logger.LogInformation("Order {Id} came to {Total}", order.Id, order.Total);
}
