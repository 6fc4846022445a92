//! `extract_interface`.

use expect_test::expect_file;
use serde_json::json;

use crate::harness::{Checkout, project};
use crate::snapshot::{cases, check_file};

#[test]
fn the_interface_has_the_public_members_in_a_file_like_the_types() {
    let checkout = Checkout::empty();
    let frameworks =
        "<TargetFrameworks>net8.0;netstandard2.1</TargetFrameworks><LangVersion>12</LangVersion>";
    checkout.write(
        "App.csproj",
        project("").replace("<TargetFramework>net8.0</TargetFramework>", frameworks),
    );
    checkout.write(
        "Store.cs",
        r#"// <copyright file="Store.cs">Ours</copyright>
#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Text;
using System.Threading;

namespace Shop
{
    /// <summary>Keeps items, at most <paramref name="size"/>.</summary>
    /// <typeparam name="T">An item.</typeparam>
    /// <typeparam name="TLog">Private.</typeparam>
    /// <param name="size">How many.</param>
    public class Store<T, TLog>(int size)
        where T : class, IComparable<T>
        where TLog : new()
    {
        public event EventHandler? Added, Removed;

        /// <summary>See <see cref="Find"/> and <see cref="Trim"/>.</summary>
        public int Count { get; private set; } = size;

        public T? this[int at] => null;

        [Obsolete("Use the indexer.")]
        public virtual TOut? Find<TOut>(
            Func<T, TOut> map,
            int limit = 10)
            where TOut : struct => null;

        public async IAsyncEnumerable<T> All([EnumeratorCancellation] CancellationToken token = default) { yield break; }

#if NET8_0
        public DateOnly Day { get; init; }
#endif

        public override string ToString() => new StringBuilder().ToString();
        public static void Reset() { }
        internal void Trim() { }
    }
}
"#,
    );
    checkout.write(
        "Cart.cs",
        r#"using System;

namespace Shop;

class Cart : IDisposable
{
    public const int Most = 9;
    public enum Mode { Fast }
    public void Add(int count = Most, Mode mode = Mode.Fast) { }
    public void Add(string name) { }
    public void Dispose() { }
}

/// <param name="Sum">In cents.</param>
public record struct Price(int Sum);

static class Tools { }
"#,
    );
    let requests = [
        json!({"symbol": "Store"}),
        json!({"symbol": "Cart", "newName": "IBasket", "members": ["Add(int, Mode)"]}),
        json!({"symbol": "Cart", "newName": "IDisposable"}),
        json!({"symbol": "Price", "applyEdits": true}),
        json!({"symbol": "Price"}),
    ];
    let mut answers = cases(requests, |it| checkout.call("extract_interface", it.clone()));
    let mut client = checkout.serve(&[]);
    let wrong = [
        json!({"symbol": "Tools"}),
        json!({"symbol": "Cart", "newName": "I Cart"}),
        json!({"symbol": "Cart", "members": ["Most"]}),
    ];
    answers += &cases(wrong, |it| client.error("extract_interface", it.clone()));
    check_file(&answers, expect_file!["snapshots/interfaces.txt"]);
}

#[test]
fn the_members_of_all_parts_share_the_type_parameters() {
    let checkout = Checkout::of("partial class Box<T> { public T First() => default; }\n");
    checkout.write("Box.cs", "partial class Box<T>\n{\n    public void Put(T item) { }\n}\n");
    checkout.write(
        "More.cs",
        "using System;\npartial class Box<T>\n{\n    /// <summary>Visits the <see cref=\"Box{T}\"/>.</summary>\n    public void Visit(Action<T> visit) { }\n}\n",
    );
    let answer = checkout.call("extract_interface", json!({"symbol": "Box"}));
    check_file(&answer, expect_file!["snapshots/partial_interface.txt"]);
}
