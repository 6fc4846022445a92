using System.Collections;
using Library;
using Portable;

namespace Library
{
    // A type in source wins over a referenced one of the same name.
    class Shadowed
    {
        public static string Origin => "";
    }
}

namespace Cases.Assemblies
{
    class Friend : Widget
    {
        protected internal override void Draw() => base.Draw();

        void Use(Widget widget, Friend friend, Gadget gadget)
        {
            widget.Set(1);
            widget.Set((short)1);
            friend.Set((short)1);
            widget.Set((byte)1);
            friend.Set((byte)1);
            Set((sbyte)1);
            Is(gadget.Size);
            Is(new Part().Weight);
            Is(Secret.Value);
            Is(widget.Show());
            Is(Shadowed.Origin);
            Is(Small);
            Is(Wide);
        }
    }

    class Utf8 : Codec
    {
        public override int Write(ReadOnlySpan<char> text, Span<byte> target) => 0;
        public override MemoryStream Open(Uri address, Dictionary<string, List<int>>? options = null) => new();
    }

    class Store : IStore<string, int>
    {
        public ValueTask<int> Load(string key, CancellationToken cancellation) => ValueTask.FromResult(1);
        public IAsyncEnumerable<(string Key, int Value)> Scan(Range range) => AsyncEnumerable.Empty<(string, int)>();
        public ValueTask DisposeAsync() => default;
        public IEnumerator<KeyValuePair<string, int>> GetEnumerator() { yield break; }
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }

    class Forwarded
    {
        async Task Use(IStore<string, long> store, Codec codec, Bag<object> bag, Setting setting)
        {
            Is(await store.Load("key").ConfigureAwait(false));
            await foreach (var entry in store.Scan(1..^1)) Is(entry.Value);
            foreach (var (key, value) in store) Is(value);
            Is(store.ToDictionary().Count);
            Is(store.Describe());
            Is(codec.Write("text", new byte[4]));
            // These members exist only in the consumer's framework.
            codec.Open(new Uri("urn:a"), new() { ["a"] = [1] }).ReadExactly(new byte[1]);
            Is(Codec.Names.Contains("a"));
            Is(Codec.Handle + 1L);
            Is(bag.EnsureCapacity(4));
            bag.Add("the internal overload is out of reach");
            bag.Added += (_, item) => Is(item);
            Is((setting with { Value = 2 }).Name);
            Is(new[] { "a" }.ToBag().Join());
            Is(2.Twice());
            Is(TimeProvider.System.GetTimestamp());
            Is(new[] { codec }.Order().Max());
        }
    }
}
