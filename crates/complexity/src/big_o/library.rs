//! What the framework's collections, strings, spans and LINQ cost.
//!
//! A list of names is one text, with a space between them. [`has`] searches it.

use Cost::{Arguments, Both, Log, One, Product, Receiver, Sort};
use Effect::{
    AddsAll, AddsOne, Count, Element, Joined, Larger, Nothing, Power, Root, Same, Smaller,
};

use super::Assumption::{self, Amortized, Elements, Hashing};

/// The work of one call, in terms of the sizes of its operands.
#[derive(Clone, Copy, PartialEq)]
pub enum Cost {
    One,
    Log,
    /// Linear in the receiver, which for a static method is its first argument.
    Receiver,
    /// `n log n`, in the receiver and the arguments together.
    Sort,
    Arguments,
    /// Linear in the receiver and the arguments together.
    Both,
    /// The receiver's size times that of the arguments.
    Product,
}

/// What a call does to the size of its receiver, or what the size of its result is.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Nothing,
    AddsOne,
    AddsAll,
    /// No larger than the receiver, with its elements.
    Same,
    /// A number that is no larger than the receiver's size.
    Count,
    Element,
    /// As large as the receiver and the arguments together.
    Joined,
    /// The smallest of the operands.
    Smaller,
    Larger,
    /// The square root of the operand.
    Root,
    /// The first operand to the power of the second.
    Power,
}

/// What some members of some types cost and do.
pub struct Row {
    types: &'static str,
    pub members: &'static str,
    pub cost: Cost,
    pub effect: Effect,
    pub assumption: Option<Assumption>,
}

const fn row(
    types: &'static str,
    members: &'static str,
    cost: Cost,
    effect: Effect,
    assumption: Option<Assumption>,
) -> Row {
    Row { types, members, cost, effect, assumption }
}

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
    row("ConcurrentDictionary ConcurrentBag", "Keys Values", Receiver, Same, None),
    row("ConcurrentStack", "Count", Receiver, Count, None),
    row("PriorityQueue", "Remove", Receiver, Nothing, Some(Elements)),
    row("ImmutableStack ImmutableQueue", "Push Enqueue", One, AddsOne, Some(Amortized)),
    row("CollectionsMarshal", "SetCount", Arguments, AddsAll, None),
    row("CollectionsMarshal", "GetValueRefOrAddDefault", One, AddsOne, Some(Hashing)),
    row("String", "Join", Product, Joined, None),
    row("Random", "Shuffle NextBytes GetItems", Both, Nothing, None),
    row("Math MathF", "Pow", One, Power, None),
    row(
        "* String StringBuilder",
        "Count Length LongLength GetLength GetUpperBound",
        One,
        Count,
        None,
    ),
    row(
        "* String MemoryExtensions CollectionsMarshal",
        "GetEnumerator GetAsyncEnumerator Keys Values AsSpan AsMemory Span AsReadOnly op_Implicit",
        One,
        Same,
        None,
    ),
    row(
        "*",
        "MoveNext MoveNextAsync Dispose DisposeAsync IsEmpty Reset Capacity",
        One,
        Nothing,
        None,
    ),
    row(VIEWS, "Slice", One, Same, None),
    row(HASHED, "Add TryAdd GetOrAdd AddOrUpdate set_Item", One, AddsOne, Some(Hashing)),
    row(
        HASHED,
        "Item Contains ContainsKey TryGetValue Remove TryRemove TryUpdate",
        One,
        Element,
        Some(Hashing),
    ),
    row("CollectionExtensions", "GetValueOrDefault", One, Element, Some(Hashing)),
    row("CollectionExtensions", "TryAdd", One, AddsOne, Some(Hashing)),
    row(TREES, "Add TryAdd Enqueue set_Item SetItem", Log, AddsOne, Some(Elements)),
    row(
        TREES,
        "Item Contains ContainsKey TryGetValue Remove Dequeue TryDequeue EnqueueDequeue Min Max",
        Log,
        Element,
        Some(Elements),
    ),
    row(TREES, ".ctor UnionWith EnqueueRange", Sort, Joined, Some(Elements)),
    row(
        "SortedList ImmutableList",
        "Item ContainsKey TryGetValue IndexOfKey",
        Log,
        Element,
        Some(Elements),
    ),
    row("SortedList", "Add set_Item", Receiver, AddsOne, Some(Elements)),
    row(
        "ImmutableArray ImmutableList",
        "Add AddRange Insert SetItem Remove RemoveAt",
        Both,
        Joined,
        None,
    ),
    row(
        LISTS,
        "Add Push Enqueue AddFirst AddLast AddBefore AddAfter",
        One,
        AddsOne,
        Some(Amortized),
    ),
    row(
        "* String StringBuilder",
        "Item set_Item Chars set_Chars Current Peek TryPeek Pop TryPop Dequeue TryDequeue TryTake \
         First Last RemoveFirst RemoveLast GetValue SetValue",
        One,
        Element,
        None,
    ),
    row("*", "Insert", Receiver, AddsOne, None),
    row("* CollectionExtensions", "AddRange UnionWith", Arguments, AddsAll, Some(Amortized)),
    row("*", "InsertRange SymmetricExceptWith", Both, AddsAll, None),
    row("* MemoryExtensions", "Sort", Sort, Nothing, Some(Elements)),
    row("* MemoryExtensions", "BinarySearch", Log, Count, Some(Elements)),
    row("String", "IsNullOrEmpty", One, Nothing, None),
    row(
        TEXT,
        "IndexOf LastIndexOf IndexOfAny LastIndexOfAny Contains Replace Split",
        Product,
        Same,
        None,
    ),
    row(TEXT, "StartsWith EndsWith", Arguments, Nothing, None),
    row("String", "Concat Format Insert PadLeft PadRight .ctor", Both, Joined, None),
    row("String", "op_Equality op_Inequality Equals GetHashCode", One, Nothing, Some(Elements)),
    row(
        "*",
        "Contains ContainsValue IndexOf LastIndexOf FindIndex FindLastIndex Remove",
        Receiver,
        Count,
        Some(Elements),
    ),
    row("*", "Find FindLast", Receiver, Element, None),
    row(
        "*",
        ".ctor Create CreateRange Copy CopyTo ExceptWith IntersectWith IsSubsetOf IsSupersetOf \
         Overlaps SetEquals IsProperSubsetOf IsProperSupersetOf Union Except Intersect \
         SymmetricExcept RemoveRange EnsureCapacity",
        Both,
        Joined,
        None,
    ),
    row("Array", "Resize", Both, AddsAll, None),
    row(
        "StringBuilder",
        "Append AppendLine AppendFormat AppendJoin",
        Arguments,
        AddsAll,
        Some(Amortized),
    ),
    row("StringBuilder", "Insert Replace", Both, AddsAll, None),
    row("StringBuilder", ".ctor", Both, Joined, None),
    row("* String StringBuilder MemoryExtensions", "*", Receiver, Same, None),
    row("Math MathF", "Min", One, Smaller, None),
    row("Math MathF", "Max Abs Floor Ceiling Round Truncate Clamp", One, Larger, None),
    row("Math MathF", "Sqrt", One, Root, None),
    row(SCALARS, "*", One, Nothing, None),
    row("Object", ".ctor GetType ReferenceEquals", One, Nothing, None),
    row(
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

pub fn row_for(ty: &str, is_collection: bool, member: &str) -> Option<&'static Row> {
    let has_type = |types| has(types, ty) || is_collection && has(types, "*");
    let has_member = |members| members == "*" || has(members, member);
    ROWS.iter().find(|row| has_member(row.members) && has_type(row.types))
}

/// Whether a member outside the table cannot even be assumed to be linear.
pub fn is_unbounded(namespace: &str, ty: &str, member: &str) -> bool {
    has(OPAQUE, ty) || namespace.starts_with("System") && has(UNBOUNDED, member)
}

/// Whether a member reads or writes a file, a response or a document, of a size of its own.
pub fn transfers(namespace: &str, member: &str) -> bool {
    TRANSFERS.iter().any(|(part, starts)| {
        namespace.contains(part) && starts.split(' ').any(|start| member.starts_with(start))
    })
}

/// Whether a name that does not bind is that of an operator on sequences.
pub fn may_be_query(name: &str) -> bool {
    let name = name.trim_end_matches("Async");
    has(LAZY, name) || has(PICKING, name) || has("Any All Count Sum ToDictionary ForEach", name)
}

/// LINQ's operators that do their work when they are enumerated.
pub const LAZY: &str = "Where Select SelectMany Cast OfType Skip SkipWhile SkipLast Take \
                        TakeWhile TakeLast Reverse Distinct DistinctBy GroupBy Chunk \
                        DefaultIfEmpty AsEnumerable Concat Append Prepend Zip Union UnionBy \
                        Intersect IntersectBy Except ExceptBy Join GroupJoin LeftJoin RightJoin \
                        Index CountBy AggregateBy Shuffle Range Repeat Empty Order \
                        OrderDescending OrderBy OrderByDescending ThenBy ThenByDescending";
/// Those that put the elements in a hash table.
pub const HASHING: &str = "Distinct DistinctBy GroupBy Union UnionBy Intersect IntersectBy Except \
                           ExceptBy Join GroupJoin LeftJoin RightJoin CountBy AggregateBy \
                           ToDictionary ToHashSet ToLookup";
/// Those that change the elements.
pub const PROJECTING: &str = "Select SelectMany GroupBy Chunk Zip Join GroupJoin LeftJoin \
                              RightJoin Index CountBy AggregateBy ToDictionary ToLookup Concat \
                              Append Prepend Union UnionBy";
/// Those that give one of the elements.
pub const PICKING: &str = "First FirstOrDefault Last LastOrDefault Single SingleOrDefault \
                           ElementAt ElementAtOrDefault Min Max MinBy MaxBy";
/// Without a predicate, these read at most one element of any sequence.
pub const PEEKING: &str =
    "Any First FirstOrDefault Single SingleOrDefault TryGetNonEnumeratedCount";
/// Without a predicate, these read one element of a list.
pub const INDEXING: &str = "Last LastOrDefault ElementAt ElementAtOrDefault";

/// Methods that put elements into a collection, and those that take one out.
pub const GROWING: &str = "Add TryAdd GetOrAdd AddOrUpdate Push Enqueue AddFirst AddLast \
                           AddBefore AddAfter Insert AddRange InsertRange UnionWith EnqueueRange \
                           Append AppendLine AppendFormat";
pub const SHRINKING: &str = "Pop TryPop Dequeue TryDequeue TryTake RemoveAt RemoveFirst RemoveLast";
/// The types of the collections that code which is given one can add to.
pub const FILLABLE: &str = "List IList ICollection Collection HashSet ISet Dictionary IDictionary \
                            SortedSet SortedDictionary Queue Stack LinkedList StringBuilder";
