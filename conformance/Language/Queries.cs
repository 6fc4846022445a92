namespace Cases.Queries;

record Customer(int Id, string Name, List<Order> Orders);
record Order(int CustomerId, decimal Total, DateTime Placed);

class Maybe<T>
{
    public Maybe<R> Select<R>(Func<T, R> selector) => new();
    public Maybe<T> Where(Func<T, string> notAPredicate) => this;
    public Maybe<R> Cast<R>() => new();
    public T Value => default!;
}

static class MaybeExtensions
{
    public static Maybe<R> SelectMany<T, U, R>(this Maybe<T> source, Func<T, Task<U>> next, Func<T, U, R> result) => new();
}

class Static
{
    public static long Select(Func<char, int> selector) => 0;
}

class Uses
{
    void Clauses(List<Customer> customers, Order[] orders, System.Collections.ArrayList untyped)
    {
        Is((from c in customers select c).First().Name);
        Is((from c in customers where c.Id > 0 select c).First().Id);
        Is((from c in customers orderby c.Name descending, c.Id, c.Orders.Count descending select c.Id).Sum());
        Is((from c in customers from o in c.Orders select o.Total).Sum());
        Is((from c in customers from o in c.Orders from letter in c.Name where o.Total > letter select letter).First());
        Is((from c in customers let size = c.Name.Length * 1L let half = size / 2.0 where half > c.Id select size + half).Max());
        Is((from c in customers join o in orders on c.Id equals o.CustomerId select o.Placed).First().Year);
        Is((from c in customers
            join o in orders on new { Key = c.Id } equals new { Key = o.CustomerId } into placed
            from o in placed.DefaultIfEmpty()
            orderby o?.Total
            select new { c.Name, o?.Total, Count = placed.Count() }).First().Count);
        Is((from o in orders group o by o.Placed.Year).First().Key);
        Is((from o in orders group o.Total by (o.CustomerId, o.Placed.Month) into g where g.Key.Month > 1 select g.Sum() into sum orderby sum select sum).First());
        Is((from string text in untyped from int code in untyped select text[code]).First());
        Is((from c in customers join Order o in untyped on 1L equals o.CustomerId group c by o.Total).First().Key);
        Is((from c in customers select (from o in c.Orders where o.CustomerId == c.Id select o.Total).Average()).First());
        Is((from c in customers where int.TryParse(c.Name, out var parsed) && parsed > c.Id select c.Orders.Sum(o => o.Total + c.Id)).First());
    }

    async Task Providers(IQueryable<Customer> table, Maybe<int> maybe, IAsyncEnumerable<Order> stream, string[] words)
    {
        Is((from c in table where c.Id > 0 orderby c.Name select c.Orders.Count(o => o.Total > 0)).Sum());
        Is((from c in table from o in c.Orders group o by c.Name into g select g.Max(o => o.Total)).First());
        Is((from word in words.AsParallel() where word != "" select word.Length).Sum());
        Is(await (from o in stream where o.Total > 0 select o.Total).SumAsync());
        Is((from x in maybe where x.ToString() select x * 1.5).Value);
        Is((from long x in maybe from y in Task.FromResult('c') select x + y).Value);
        Is(from letter in Static select letter + 1);
    }
}
