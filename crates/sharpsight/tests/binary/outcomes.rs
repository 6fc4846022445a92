//! `find_callees` with `only`: effects, and the exceptions that escape.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, project_with_packages};
use crate::snapshot::check;

fn ask(checkout: &Checkout, symbol: &str, only: &str) -> String {
    checkout.call("find_callees", json!({"symbol": symbol, "only": only}))
}

#[test]
fn effects_are_found_behind_interfaces_and_initializers() {
    let checkout = Checkout::of(
        r#"using System.IO; using System.Net.Http; using System.Diagnostics;
interface IStore { void Save(); }
class Disk : IStore { public void Save() => File.WriteAllText(Path.Combine("a", "b"), ""); }
class Log { StreamWriter writer = new StreamWriter("log"); StreamReader reader = new(Stream.Null); }
class Job(IStore store, HttpClient http, System.Data.IDbCommand command) {
    int Level { get => 1; set => Process.Start("tool"); }
    void Run() { store.Save(); Fetch(); new Log(); _ = Level; command.ExecuteNonQuery(); }
    void Fetch() => http.GetStringAsync("/prices");
    void Tune() => Level = 2;
    int Pure() => Level + 1;
}"#,
    );
    check(
        &ask(&checkout, "Job.Run", "effects"),
        expect![[r#"
        Job.Run()  Code.cs:7:10
        4 effects, complete
        database
          Code.cs:7  IDbCommand.ExecuteNonQuery
        file
          Code.cs:3  File.WriteAllText  via Disk.Save
          Code.cs:4  new StreamWriter  via Log > Log.writer
        http
          Code.cs:8  HttpClient.GetStringAsync  via Job.Fetch"#]],
    );
    check(
        &ask(&checkout, "Job.Tune", "effects"),
        expect![[r#"
        Job.Tune()  Code.cs:9:10
        1 effect, complete
        process
          Code.cs:6  Process.Start  via Job.Level"#]],
    );
    check(
        &ask(&checkout, "Job.Pure", "effects"),
        expect![[r#"
        Job.Pure()  Code.cs:10:9
        0 effects, complete"#]],
    );
}

#[test]
fn effects_are_followed_across_handlers_without_the_packages() {
    let checkout = Checkout::empty();
    let packages =
        ["MediatR", "MassTransit", "Microsoft.EntityFrameworkCore"].map(|it| (it, "9.0.0"));
    checkout.write("App.csproj", project_with_packages(&packages, ""));
    checkout.write(
        "Code.cs",
        r#"using MediatR; using MassTransit; using Microsoft.EntityFrameworkCore;
record Close : IRequest; record Open : IRequest; record Closed;
interface IData { DbSet<Closed> Rows { get; } int SaveChanges(); }
class Data : IdentityDbContext, IData { public DbSet<Closed> Rows { get; } }
class Closing(IData data, IPublishEndpoint bus) : IRequestHandler<Close> {
    public void Handle(Close it) {
        data.Rows.Where(row => true).ToList();
        data.SaveChanges();
        bus.Publish(new Closed());
    } }
class Opening : IRequestHandler<Open> { public void Handle(Open it) => System.IO.File.Delete("a"); }
class Elsewhere : IConsumer<Closed> { public void Consume(ConsumeContext<Closed> it) => System.IO.File.Delete("b"); }
class Audit<T, R> : IPipelineBehavior<T, R> { public void Handle(T it) => System.IO.File.Delete("c"); }
class Desk(ISender sender) { void Shut(Close it) => sender.Send(it); }"#,
    );
    check(
        &ask(&checkout, "Desk.Shut", "effects"),
        expect![[r#"
            Desk.Shut(Close)  Code.cs:14:35
            4 effects, incomplete
            3 (by name): a package is missing, so told by the project's references, usings and names
            not followed: 1 call into code that is missing; run dotnet restore
            database
              Code.cs:7  DbSet.ToList  (by name)  via Closing.Handle
              Code.cs:8  DbContext.SaveChanges  (by name)  via Closing.Handle
            file
              Code.cs:13  File.Delete  via Audit<T, R>.Handle
            message
              Code.cs:9  IPublishEndpoint.Publish  (by name)  via Closing.Handle"#]],
    );
}

#[test]
fn a_catch_stops_what_it_takes_and_does_not_throw_again() {
    let checkout = Checkout::of(
        r#"using System;
class Refused : InvalidOperationException;
static class Fail {
    public static void Refuse() => throw new Refused();
    public static void Format() => throw Make();
    static FormatException Make() => new();
    public static void Time() => throw new TimeoutException();
    public static void Cast() => throw new InvalidCastException();
    public static void Rank() => throw new RankException();
}
class Job {
    int Size { get => 1; set => throw new OverflowException(); }
    void Run(string name) {
        ArgumentNullException.ThrowIfNull(name);
        try { Fail.Refuse(); Fail.Format(); Local(); } catch (InvalidOperationException) { }
        try { Fail.Time(); } catch (TimeoutException) when (Size > 1) { }
        try { Fail.Cast(); } catch (Exception error) { throw error; }
        try { Fail.Rank(); } catch { throw new NotSupportedException(); }
        void Local() => throw new ObjectDisposedException(name);
    }
    void Twice() { try { Fail.Refuse(); } catch (Refused) { } Fail.Refuse(); }
    void Safe() { try { Run(""); } catch (Exception) { } }
}"#,
    );
    check(
        &ask(&checkout, "Job.Run", "throws"),
        expect![[r#"
            Job.Run(string)  Code.cs:13:10
            5 throws in source, complete
            not seen: what compiled code throws (.NET)
            ArgumentNullException
              Code.cs:14  ArgumentNullException.ThrowIfNull
            FormatException
              Code.cs:5  public static void Format() => throw Make();  via Fail.Format
            InvalidCastException
              Code.cs:8  public static void Cast() => throw new InvalidCastException();  via Fail.Cast
            NotSupportedException
              Code.cs:18  try { Fail.Rank(); } catch { throw new NotSupportedException(); }
            TimeoutException
              Code.cs:7  public static void Time() => throw new TimeoutException();  via Fail.Time"#]],
    );
    check(
        &ask(&checkout, "Job.Twice", "throws"),
        expect![[r#"
            Job.Twice()  Code.cs:21:10
            1 throw in source, complete
            not seen: what compiled code throws (.NET)
            Refused
              Code.cs:4  public static void Refuse() => throw new Refused();  via Fail.Refuse"#]],
    );
    check(
        &ask(&checkout, "Job.Safe", "throws"),
        expect![[r#"
            Job.Safe()  Code.cs:22:10
            0 throws in source, complete
            not seen: what compiled code throws (.NET)"#]],
    );
}

#[test]
fn a_request_has_the_outcomes_of_its_lambda_alone() {
    let checkout = Checkout::empty();
    let web = project_with_packages(&[], "").replace("NET.Sdk", "NET.Sdk.Web");
    checkout.write("App.csproj", web);
    checkout.write(
        "Program.cs",
        r#"using Microsoft.AspNetCore.Builder; using System.IO;
var app = WebApplication.Create();
try {
    app.MapGet("/a", () => Files.Read() ?? throw new IOException());
    app.MapGet("/b", () => File.Delete("b"));
} catch { }
static class Files { public static string Read() => File.ReadAllText("a"); }"#,
    );
    check(
        &ask(&checkout, "GET /a", "effects"),
        expect![[r#"
        lambda in Program  Program.cs:4:22
        1 effect, complete
        file
          Program.cs:7  File.ReadAllText  via Files.Read"#]],
    );
    check(
        &ask(&checkout, "GET /a", "throws"),
        expect![[r#"
            lambda in Program  Program.cs:4:22
            1 throw in source, complete
            not seen: what compiled code throws (.NET)
            IOException
              Program.cs:4  app.MapGet("/a", () => Files.Read() ?? throw new IOException());"#]],
    );
}

#[test]
fn a_task_or_an_iterator_that_leaves_a_try_throws_past_it() {
    let checkout = Checkout::of(
        r#"using System; using System.Collections.Generic; using System.Threading.Tasks;
class Job {
    async Task Save() { await Task.Yield(); throw new FormatException(); }
    IEnumerable<int> Rows() { yield return 1; throw new TimeoutException(); }
    Task Passes() { try { return Save(); } catch { return null; } }
    async Task Awaits() { try { await Save(); } catch { } }
    void Lists() { IEnumerable<int> rows; try { rows = Rows(); } catch { return; } foreach (var _ in rows) { } }
}"#,
    );
    let answers = ["Job.Passes", "Job.Awaits", "Job.Lists"].map(|it| ask(&checkout, it, "throws"));
    check(
        &answers.join("\n"),
        expect![[r#"
        Job.Passes()  Code.cs:5:10
        1 throw in source, complete
        not seen: what compiled code throws (.NET)
        FormatException
          Code.cs:3  async Task Save() { await Task.Yield(); throw new FormatException(); }  via Job.Save
        Job.Awaits()  Code.cs:6:16
        0 throws in source, complete
        not seen: what compiled code throws (.NET)
        Job.Lists()  Code.cs:7:10
        1 throw in source, complete
        not seen: what compiled code throws (.NET)
        TimeoutException
          Code.cs:4  IEnumerable<int> Rows() { yield return 1; throw new TimeoutException(); }  via Job.Rows"#]],
    );
}

#[test]
fn xml_is_a_file_where_it_is_given_a_path() {
    let checkout = Checkout::of(
        r#"class Job { void Run(System.Xml.XmlDocument xml) {
    xml.LoadXml("<a/>"); xml.Save(System.IO.Stream.Null);
    xml.Save("a.xml"); } }"#,
    );
    check(
        &ask(&checkout, "Job.Run", "effects"),
        expect![[r#"
        Job.Run(XmlDocument)  Code.cs:1:18
        1 effect, complete
        file
          Code.cs:3  XmlDocument.Save"#]],
    );
}
