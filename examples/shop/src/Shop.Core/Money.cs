namespace Shop.Core;

/// <summary>An amount in the shop's one currency.</summary>
public readonly record struct Money(decimal Amount) : IComparable<Money>
{
    public static Money Zero => default;

    public Money Add(Money other) => new(Amount + other.Amount);

    public int CompareTo(Money other) => Amount.CompareTo(other.Amount);

    public override string ToString() => $"{Amount:0.00}";

    public static Money operator +(Money left, Money right) => left.Add(right);

    public static Money operator -(Money left, Money right) => new(left.Amount - right.Amount);

    public static Money operator *(Money price, decimal factor) => new(Math.Round(price.Amount * factor, 2));

    public static implicit operator Money(decimal amount) => new(amount);
}

public static class MoneyExtensions
{
    public static Money Sum<T>(this IEnumerable<T> items, Func<T, Money> selector) =>
        items.Aggregate(Money.Zero, (total, item) => total + selector(item));
}
