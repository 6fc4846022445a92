using System.Collections;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;

namespace Cases.Statements;

class Duck : IEnumerable<string>
{
    public Walker GetEnumerator() => default;
    IEnumerator<string> IEnumerable<string>.GetEnumerator() { yield break; }
    IEnumerator IEnumerable.GetEnumerator() { yield break; }
    public struct Walker { public long Current => 0; public bool MoveNext() => false; }
}

class Hidden : IEnumerable<char>
{
    IEnumerator<char> IEnumerable<char>.GetEnumerator() { yield break; }
    IEnumerator IEnumerable.GetEnumerator() { yield break; }
}

class Ticks
{
    public Ticks GetAsyncEnumerator(CancellationToken cancellation = default) => this;
    public Later<bool> MoveNextAsync() => new();
    public float Current => 0;
    public Task DisposeAsync() => Task.CompletedTask;
}

[AsyncMethodBuilder(typeof(LaterBuilder<>))]
class Later<T> : INotifyCompletion
{
    public Later<T> GetAwaiter() => this;
    public bool IsCompleted => true;
    public T GetResult() => default!;
    public void OnCompleted(Action continuation) { }
}

class LaterBuilder<T>
{
    public static LaterBuilder<T> Create() => new();
    public Later<T> Task => new();
    public void Start<M>(ref M machine) where M : IAsyncStateMachine { }
    public void SetStateMachine(IAsyncStateMachine machine) { }
    public void SetResult(T result) { }
    public void SetException(Exception exception) { }
    public void AwaitOnCompleted<A, M>(ref A awaiter, ref M machine) where A : INotifyCompletion where M : IAsyncStateMachine { }
    public void AwaitUnsafeOnCompleted<A, M>(ref A awaiter, ref M machine) where A : ICriticalNotifyCompletion where M : IAsyncStateMachine { }
}

static class Extensions
{
    public static IEnumerator<int> GetEnumerator(this Range range) { yield break; }
    public static TaskAwaiter GetAwaiter(this TimeSpan delay) => Task.Delay(delay).GetAwaiter();
    public static TaskAwaiter<T[]> GetAwaiter<T>(this (Task<T>, Task<T>) tasks) => Task.WhenAll(tasks.Item1, tasks.Item2).GetAwaiter();
}

class Uses
{
    void Loops<T>(Duck duck, Hidden hidden, T constrained, IList<byte> list, double[,] grid, ArrayList untyped, Match match, Duck.Walker[]? walkers)
        where T : IEnumerable<decimal>
    {
        foreach (var item in duck) Is(item);
        foreach (var item in (IEnumerable<string>)duck) Is(item);
        foreach (var item in hidden) Is(item);
        foreach (var item in constrained) Is(item);
        foreach (var item in list) Is(item);
        foreach (var item in grid) Is(item);
        foreach (var item in untyped) Is(item);
        foreach (string item in untyped) Is(item);
        foreach (var item in match.Groups) Is(item);
        foreach (var item in 1..3) Is(item);
        foreach (var item in walkers ?? []) Is(item.Current);
        foreach (var item in new Dictionary<int, char>().Values) Is(item);
        foreach (var item in "text".AsSpan()) Is(item);
    }

    async IAsyncEnumerable<long> Streams(Ticks ticks, IAsyncEnumerable<string> lines, [EnumeratorCancellation] CancellationToken cancellation = default)
    {
        await foreach (var tick in ticks) Is(tick);
        await foreach (var line in lines) yield return line.Length;
        await foreach (var line in lines.WithCancellation(cancellation).ConfigureAwait(false)) Is(line);
        await foreach (var (index, line) in lines.Index()) Is(index);
        await using var resource = ticks;
        await using (var stream = new MemoryStream().ConfigureAwait(false)) { }
    }

    static T Run<T>(Func<Later<T>> function) => default!;

    async Later<double> Awaits(Task<Task<char>> nested, ValueTask<int> value, Task<long> task)
    {
        Is(await await nested);
        Is(await value.ConfigureAwait(false));
        Is(await new Later<string>());
        await TimeSpan.Zero;
        Is((await (task, task))[0]);
        Is(await await Task.WhenAny(task, task));
        await task.ConfigureAwait(ConfigureAwaitOptions.None);
        Is(Run(async () => await task * 1f));
        return 1;
    }

    string? Name { get; set; }
    Uses? Next;

    void ConditionalAccess(Uses? other, int[]? numbers, Func<long>? function, DateTime? time)
    {
        Is(other?.Next?.Name?.Length);
        Is(other?.Next!.Name!.Length.CompareTo(1));
        Is((other?.Name?.Length).HasValue);
        Is(numbers?[0]);
        Is(function?.Invoke());
        Is(time?.Date.Ticks ?? 0);
        other?.Next?.Name = "assigned";
        numbers?[0] += 1;
        other?.Next ??= new();
    }
}
