//! What the framework's collections, strings, spans and LINQ cost.

use Cost::{Arguments, Both, Log, One, Product, Receiver, Sort};
use Effect::{AddsAll, AddsOne, Count, Element, Joined, Larger, Nothing, Root, Same, Smaller};

use super::Assumption::{self, Amortized, Elements, Hashing};

#[derive(Clone, Copy, PartialEq)]
pub enum Cost {
    One,
    Log,
    /// Linear in the receiver, which for a static method is its first argument.
    Receiver,
    Sort,
    Arguments,
    Both,
    Product,
}

/// On the receiver's size, or what the result's is.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Nothing,
    AddsOne,
    AddsAll,
    /// No larger than the receiver, with its elements.
    Same,
    Count,
    Element,
    /// As large as the receiver and the arguments together.
    Joined,
    Smaller,
    Larger,
    Root,
}

pub type Row = (&'static str, &'static str, Cost, Effect, Option<Assumption>);

const LISTS: &str = "List IList ICollection Collection ArrayList ObservableCollection \
                     ReadOnlyCollection Queue Stack LinkedList ConcurrentQueue ConcurrentStack \
                     ConcurrentBag BlockingCollection Builder";
const HASHED: &str = "Dictionary IDictionary IReadOnlyDictionary ReadOnlyDictionary \
                      ConcurrentDictionary FrozenDictionary HashSet ISet IReadOnlySet FrozenSet \
                      Hashtable Lookup ILookup ConditionalWeakTable";
const TREES: &str = "SortedDictionary SortedSet PriorityQueue ImmutableDictionary \
                     ImmutableHashSet ImmutableSortedSet ImmutableSortedDictionary";
const TEXT: &str = "String MemoryExtensions";
const VIEWS: &str = "Span ReadOnlySpan Memory ReadOnlyMemory ArraySegment MemoryExtensions \
                     MemoryMarshal CollectionsMarshal";
const SCALARS: &str = "Math MathF Char Boolean Byte SByte Int16 UInt16 Int32 UInt32 Int64 UInt64 \
                       Single Double Decimal Nullable Interlocked Volatile BitOperations DateTime \
                       DateTimeOffset TimeSpan Guid Random Stopwatch ArgumentNullException \
                       ArgumentOutOfRangeException ObjectDisposedException CancellationToken \
                       KeyValuePair ValueTuple Tuple Index Range Unsafe Debug";

/// The first row that has a type and a member counts. `*` is any collection, or any member.
const ROWS: &[Row] = &[
    ("* String StringBuilder", "Count Length LongLength GetLength GetUpperBound", One, Count, None),
    (
        "* String MemoryExtensions CollectionsMarshal",
        "GetEnumerator GetAsyncEnumerator Keys Values AsSpan AsMemory Span AsReadOnly op_Implicit",
        One,
        Same,
        None,
    ),
    ("*", "MoveNext MoveNextAsync Dispose DisposeAsync IsEmpty Reset Capacity", One, Nothing, None),
    (VIEWS, "Slice", One, Same, None),
    (HASHED, "Add TryAdd GetOrAdd AddOrUpdate set_Item", One, AddsOne, Some(Hashing)),
    (
        HASHED,
        "Item Contains ContainsKey TryGetValue Remove TryRemove TryUpdate",
        One,
        Element,
        Some(Hashing),
    ),
    ("CollectionExtensions", "GetValueOrDefault", One, Element, Some(Hashing)),
    ("CollectionExtensions", "TryAdd", One, AddsOne, Some(Hashing)),
    (TREES, "Add TryAdd Enqueue set_Item SetItem", Log, AddsOne, Some(Elements)),
    (
        TREES,
        "Item Contains ContainsKey TryGetValue Remove Dequeue TryDequeue EnqueueDequeue Min Max",
        Log,
        Element,
        Some(Elements),
    ),
    (TREES, ".ctor UnionWith EnqueueRange", Sort, Joined, Some(Elements)),
    (
        "SortedList ImmutableList",
        "Item ContainsKey TryGetValue IndexOfKey",
        Log,
        Element,
        Some(Elements),
    ),
    ("SortedList", "Add set_Item", Receiver, AddsOne, Some(Elements)),
    (
        "ImmutableArray ImmutableList",
        "Add AddRange Insert SetItem Remove RemoveAt",
        Both,
        Joined,
        None,
    ),
    (LISTS, "Add Push Enqueue AddFirst AddLast AddBefore AddAfter", One, AddsOne, Some(Amortized)),
    (
        "* String StringBuilder",
        "Item set_Item Chars set_Chars Current Peek TryPeek Pop TryPop Dequeue TryDequeue TryTake \
         First Last RemoveFirst RemoveLast GetValue SetValue",
        One,
        Element,
        None,
    ),
    ("*", "Insert", Receiver, AddsOne, None),
    ("* CollectionExtensions", "AddRange UnionWith", Arguments, AddsAll, Some(Amortized)),
    ("*", "InsertRange SymmetricExceptWith", Both, AddsAll, None),
    ("* MemoryExtensions", "Sort", Sort, Nothing, Some(Elements)),
    ("* MemoryExtensions", "BinarySearch", Log, Count, Some(Elements)),
    ("String", "IsNullOrEmpty", One, Nothing, None),
    (
        TEXT,
        "IndexOf LastIndexOf IndexOfAny LastIndexOfAny Contains Replace Split",
        Product,
        Same,
        None,
    ),
    (TEXT, "StartsWith EndsWith", Arguments, Nothing, None),
    ("String", "Concat Join Format Insert PadLeft PadRight .ctor", Both, Joined, None),
    ("String", "op_Equality op_Inequality Equals GetHashCode", One, Nothing, Some(Elements)),
    (
        "*",
        "Contains ContainsValue IndexOf LastIndexOf FindIndex FindLastIndex Remove",
        Receiver,
        Count,
        Some(Elements),
    ),
    ("*", "Find FindLast", Receiver, Element, None),
    (
        "*",
        ".ctor Create CreateRange Copy CopyTo ExceptWith IntersectWith IsSubsetOf IsSupersetOf \
         Overlaps SetEquals",
        Both,
        Joined,
        None,
    ),
    ("Array", "Resize", Both, AddsAll, None),
    (
        "StringBuilder",
        "Append AppendLine AppendFormat AppendJoin",
        Arguments,
        AddsAll,
        Some(Amortized),
    ),
    ("StringBuilder", "Insert Replace", Both, AddsAll, None),
    ("StringBuilder", ".ctor", Both, Joined, None),
    ("* String StringBuilder MemoryExtensions", "*", Receiver, Same, None),
    ("Math MathF", "Min", One, Smaller, None),
    ("Math MathF", "Max Abs Floor Ceiling Round Truncate Clamp", One, Larger, None),
    ("Math MathF", "Sqrt", One, Root, None),
    (SCALARS, "*", One, Nothing, None),
    ("Object", ".ctor GetType ReferenceEquals", One, Nothing, None),
    (
        "Object ValueType Enum IEquatable IComparable IComparer Comparer IEqualityComparer \
         EqualityComparer StringComparer HashCode",
        "*",
        One,
        Nothing,
        Some(Elements),
    ),
];

/// These read or write more than their arguments show: by a part of their namespace, and the start
/// of their name.
const TRANSFERS: [(&str, &str); 4] = [
    ("System.IO", "ReadAll ReadToEnd GetFiles GetDirectories GetFileSystem CopyTo"),
    ("System.Net.Http", "ReadAs GetString GetByteArray GetFromJson CopyTo"),
    ("Json", "Serialize Deserialize"),
    ("Xml", "Serialize Deserialize Load Save XPath ReadOuterXml ReadInnerXml"),
];
/// Types that run work of any size.
const OPAQUE: &str = "ParallelEnumerable Parallel BigInteger";
/// Their work depends on more than their arguments' sizes.
const UNBOUNDED: &str = "Sleep Collect";
/// They run code that is chosen at run time, as a delegate does.
pub const REFLECTIVE: &str = "Invoke DynamicInvoke InvokeMember CreateInstance";
pub const QUERY_PROVIDERS: &str = "Queryable EntityFrameworkQueryableExtensions";

pub fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

pub fn row(ty: &str, is_collection: bool, member: &str) -> Option<&'static Row> {
    let has_type = |types| has(types, ty) || is_collection && has(types, "*");
    ROWS.iter()
        .find(|(types, members, ..)| (*members == "*" || has(members, member)) && has_type(types))
}

/// Whether a member outside the table cannot even be assumed to be linear.
pub fn is_unbounded(namespace: &str, ty: &str, member: &str) -> bool {
    has(OPAQUE, ty) || namespace.starts_with("System") && has(UNBOUNDED, member)
}

pub fn transfers(namespace: &str, member: &str) -> bool {
    TRANSFERS.iter().any(|(part, starts)| {
        namespace.contains(part) && starts.split(' ').any(|start| member.starts_with(start))
    })
}

/// LINQ's operators that do their work when they are enumerated.
pub const LAZY: &str = "Where Select SelectMany Cast OfType Skip SkipWhile SkipLast Take \
                        TakeWhile TakeLast Reverse Distinct DistinctBy GroupBy Chunk \
                        DefaultIfEmpty AsEnumerable Concat Append Prepend Zip Union UnionBy \
                        Intersect IntersectBy Except ExceptBy Join GroupJoin LeftJoin RightJoin \
                        Index CountBy AggregateBy Shuffle Range Repeat Empty Order \
                        OrderDescending OrderBy OrderByDescending ThenBy ThenByDescending";
pub const HASHING: &str = "Distinct DistinctBy GroupBy Union UnionBy Intersect IntersectBy Except \
                           ExceptBy Join GroupJoin LeftJoin RightJoin CountBy AggregateBy \
                           ToDictionary ToHashSet ToLookup";
/// Those that change the elements.
pub const PROJECTING: &str = "Select SelectMany GroupBy Chunk Zip Join GroupJoin LeftJoin \
                              RightJoin Index CountBy AggregateBy ToDictionary ToLookup Concat \
                              Append Prepend Union UnionBy";
pub const PICKING: &str = "First FirstOrDefault Last LastOrDefault Single SingleOrDefault \
                           ElementAt ElementAtOrDefault Min Max MinBy MaxBy";
/// Without a predicate, these read one element of any sequence; and those, one or the count of a
/// collection.
pub const PEEKING: &str =
    "Any First FirstOrDefault Single SingleOrDefault TryGetNonEnumeratedCount";
pub const INDEXING: &str = "Last LastOrDefault ElementAt ElementAtOrDefault";

pub const GROWING: &str = "Add TryAdd GetOrAdd AddOrUpdate Push Enqueue AddFirst AddLast \
                           AddBefore AddAfter Insert AddRange InsertRange UnionWith EnqueueRange \
                           Append AppendLine AppendFormat";
pub const SHRINKING: &str = "Pop TryPop Dequeue TryDequeue TryTake RemoveAt RemoveFirst RemoveLast";
