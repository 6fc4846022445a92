using System.Collections.Concurrent;

namespace Shop.Core.Orders;

public sealed class InMemoryOrderStore : IOrderStore
{
    private readonly ConcurrentDictionary<Guid, Order> orders = new();

    internal int Count => orders.Count;

    public Task Add(Order order, CancellationToken cancellation = default)
    {
        orders[order.Id] = order;
        return Task.CompletedTask;
    }

    public Task<Order?> Find(Guid id, CancellationToken cancellation = default) =>
        Task.FromResult(orders.TryGetValue(id, out var order) ? order : null);
}
