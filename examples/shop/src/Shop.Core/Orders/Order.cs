namespace Shop.Core.Orders;

public sealed record Order(Guid Id, string Customer, IReadOnlyList<CartLine> Lines, Money Total, DateTimeOffset PlacedAt);

public interface IOrderStore
{
    Task Add(Order order, CancellationToken cancellation = default);

    Task<Order?> Find(Guid id, CancellationToken cancellation = default);
}
