//! A checkout in a temporary folder, and a client of the binary.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use xtask::sdk::Sdk;

use crate::feed::Feed;

/// Only a hung server reaches this.
pub const PATIENCE: Duration = Duration::from_secs(120);
/// The same for a server that waits for the compiler, which it ends after 900 seconds.
pub const PATIENCE_WITH_SDK: Duration = Duration::from_secs(1000);

pub fn project(body: &str) -> String {
    format!(
        r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>{body}</Project>"#
    )
}

/// A `net10.0` project with some packages, each a name and a version.
pub fn project_with_packages(packages: &[(&str, &str)], body: &str) -> String {
    let item = |(name, version): &(&str, &str)| {
        format!(r#"<PackageReference Include="{name}" Version="{version}" />"#)
    };
    let items: String = packages.iter().map(item).collect();
    let properties = "<PropertyGroup><NuGetAudit>false</NuGetAudit></PropertyGroup>";
    project(&format!("{properties}<ItemGroup>{items}</ItemGroup>{body}"))
        .replacen("net8.0", "net10.0", 1)
}

pub fn reference(name: &str) -> String {
    format!(r#"<ItemGroup><ProjectReference Include="../{name}/{name}.csproj" /></ItemGroup>"#)
}

pub fn solution(projects: &[&str]) -> String {
    let entries: String =
        projects.iter().map(|name| format!(r#"<Project Path="{name}/{name}.csproj" />"#)).collect();
    format!("<Solution>{entries}</Solution>")
}

const CART: &str = "namespace Shop;

public interface IBasket
{
    void Add(int id);
}

/// <summary>What a <b>customer</b> is buying.</summary>
public class Cart : IBasket
{
    public int Count { get; set; }

    /// <summary>Adds one item.</summary>
    public void Add(int id) => Count++;

    public void Add(string code) => Add(code.Length);
}
";

const CONTROLLER: &str = "using Shop;

public class CartController
{
    public void Post(Cart cart) => cart.Add(7);
    public void Put(IBasket basket) => basket.Add(8);
    public void Scan(Cart cart) => cart.Add(\"code\");
    public void Retry(Cart cart) => Post(cart);
}
";

const TESTS: &str = "public class CartTests
{
    public void Adds() => new Shop.Cart().Add(1);
}
";

pub struct Checkout {
    _folder: TempDir,
    root: PathBuf,
    /// Stands for the user's cache folder.
    cache: TempDir,
    sdk: Option<Sdk>,
    /// Whether it restores into the machine's package cache, and not into one of its own.
    has_feed: bool,
}

impl Checkout {
    pub fn empty() -> Self {
        let folder = tempfile::Builder::new().prefix("checkout").tempdir().unwrap();
        let (root, cache) = (folder.path().to_owned(), tempfile::tempdir().unwrap());
        Self { root, _folder: folder, cache, sdk: None, has_feed: false }
    }

    /// A library, an application and tests.
    pub fn shop() -> Self {
        let checkout = Self::empty();
        checkout.write_shop("");
        checkout
    }

    /// One project with one file, `Code.cs`.
    pub fn of(code: &str) -> Self {
        let checkout = Self::empty();
        checkout.write("App.csproj", project(""));
        checkout.write("Code.cs", code);
        checkout
    }

    /// A copy of a folder of the repository.
    pub fn copy_of(folder: &str) -> Self {
        let (checkout, source) = (Self::empty(), xtask::files::repository().join(folder));
        for file in xtask::files::walk(&source, &["bin", "obj"]).unwrap() {
            checkout.write(file.to_str().unwrap(), fs::read(source.join(&file)).unwrap());
        }
        checkout
    }

    pub fn fixture(name: &str) -> Self {
        Self::copy_of(&format!("crates/sharpsight/tests/fixtures/{name}"))
    }

    /// Lets the binary see the SDK that the tasks install, and no package feed.
    pub fn with_sdk(self) -> Self {
        if !self.root.join("nuget.config").exists() {
            self.write(
                "nuget.config",
                "<configuration><packageSources><clear /></packageSources></configuration>",
            );
        }
        Self { sdk: Some(Sdk::get().unwrap()), ..self }
    }

    /// An empty checkout that restores real packages. `None` means that the test is skipped.
    pub fn with_packages() -> Option<Self> {
        let feed = Feed::get()?;
        let checkout = Self { sdk: Some(feed.sdk()), has_feed: true, ..Self::empty() };
        if let Some(config) = &feed.config {
            checkout.write("nuget.config", config);
        }
        Some(checkout)
    }

    fn choose_package_cache(&self, command: &mut Command) {
        if !self.has_feed {
            command.env("NUGET_PACKAGES", self.root.join(".packages"));
        }
    }

    /// The output of a `dotnet` command that must succeed.
    pub fn dotnet(&self, arguments: &[&str]) -> String {
        let mut command =
            self.sdk.as_ref().map_or_else(|| Sdk::get()?.dotnet(), Sdk::dotnet).unwrap();
        self.choose_package_cache(command.args(arguments).current_dir(&self.root));
        xtask::process::output("dotnet", &mut command).unwrap()
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.root.join(relative)).unwrap()
    }

    pub fn write_shop(&self, folder: &str) {
        let is_test = "<PropertyGroup><IsTestProject>true</IsTestProject></PropertyGroup>";
        let write = |path: &str, text: &str| self.write(&format!("{folder}{path}"), text);
        write("Shop.slnx", &solution(&["Shop", "Api", "Tests"]));
        write("Shop/Shop.csproj", &project(""));
        write("Shop/Cart.cs", CART);
        write("Api/Api.csproj", &project(&reference("Shop")));
        write("Api/CartController.cs", CONTROLLER);
        write("Tests/Tests.csproj", &project(&(reference("Shop") + is_test)));
        write("Tests/CartTests.cs", TESTS);
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn cache(&self) -> &Path {
        self.cache.path()
    }

    pub fn path(&self, relative: &str) -> String {
        self.root.join(relative).to_str().unwrap().to_owned()
    }

    pub fn write(&self, relative: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn remove(&self, relative: &str) {
        fs::remove_file(self.root.join(relative)).unwrap();
    }

    /// The binary, started here, blind to the machine's packages, and to its SDK unless it was
    /// given one.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let binary = env!("CARGO_BIN_EXE_sharpsight");
        let mut command = self
            .sdk
            .as_ref()
            .map_or_else(|| Command::new(binary), |sdk| sdk.command(binary).unwrap());
        command.args(arguments).current_dir(&self.root).env_remove("ROSLYN_MCP_WORKSPACE");
        command
            .env_remove("CONTEXT_MANAGER_GRAPH_PATH")
            .env("SHARPSIGHT_CACHE_DIR", self.cache.path())
            .env("SHARPSIGHT_NO_SDK", if self.sdk.is_some() { "0" } else { "1" });
        self.choose_package_cache(&mut command);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Finished {
        Finished::of(&mut self.command(arguments))
    }

    /// The text of a call in a fresh process.
    pub fn call(&self, tool: &str, arguments: Value) -> String {
        self.run(&["call", tool, &arguments.to_string()]).stdout.trim_end_matches('\n').to_owned()
    }

    pub fn call_json(&self, tool: &str, mut arguments: Value) -> Value {
        arguments["format"] = json!("json");
        serde_json::from_str(&self.call(tool, arguments)).unwrap()
    }

    /// A server that has been initialized.
    pub fn serve(&self, arguments: &[&str]) -> Client {
        let mut client = Client::start(self.command(arguments));
        if self.sdk.is_some() {
            client.patience = PATIENCE_WITH_SDK;
        }
        client.initialize("2025-06-18", json!({}));
        client
    }
}

pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

pub struct Client {
    pub process: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
    last_id: u64,
    patience: Duration,
    /// What `roots/list` is answered with.
    pub roots: Vec<String>,
    pub notifications: Vec<Value>,
}

impl Client {
    pub fn start(mut command: Command) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(process.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self {
            stdin: process.stdin.take(),
            process,
            lines,
            last_id: 0,
            patience: PATIENCE,
            roots: Vec::new(),
            notifications: Vec::new(),
        }
    }

    pub fn send_line(&mut self, line: &str) {
        self.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_line(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Sends a request without waiting, and gives its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send_line(
            &json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})
                .to_string(),
        );
        self.last_id
    }

    /// The next response. Every line on stdout must be protocol.
    pub fn response(&mut self) -> Value {
        self.response_unless_ended().expect("the server has ended")
    }

    pub fn response_unless_ended(&mut self) -> Option<Value> {
        loop {
            let line = match self.lines.recv_timeout(self.patience) {
                Err(RecvTimeoutError::Disconnected) => return None,
                line => line.unwrap(),
            };
            let message: Value = serde_json::from_str(&line).unwrap();
            assert_eq!(message.get(0).unwrap_or(&message)["jsonrpc"], "2.0");
            match message["method"].as_str() {
                Some("roots/list") => {
                    let roots: Vec<_> = self.roots.iter().map(|uri| json!({"uri": uri})).collect();
                    self.send_line(
                        &json!({"jsonrpc": "2.0", "id": message["id"], "result": {"roots": roots}})
                            .to_string(),
                    );
                }
                Some(_) => self.notifications.push(message),
                None => return Some(message),
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let mut response = std::iter::repeat_with(|| self.response())
            .find(|response| response["id"] == id)
            .unwrap();
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    pub fn initialize(&mut self, version: &str, capabilities: Value) -> Value {
        let client = json!({"name": "test", "version": "1"});
        let result = self.request(
            "initialize",
            json!({"protocolVersion": version, "capabilities": capabilities, "clientInfo": client}),
        );
        self.notify("notifications/initialized", json!({}));
        result
    }

    pub fn result(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// The text of an answer or an error.
    pub fn call(&mut self, tool: &str, arguments: Value) -> String {
        text_of(&self.result(tool, arguments))
    }

    pub fn call_json(&mut self, tool: &str, mut arguments: Value) -> Value {
        arguments["format"] = json!("json");
        serde_json::from_str(&self.call(tool, arguments)).unwrap()
    }

    /// The JSON answer of a build or a run of tests, however long a busy machine takes over it.
    pub fn awaited(&mut self, tool: &str, arguments: Value) -> Value {
        let mut answer = self.call_json(tool, arguments);
        while answer["status"] == "running" {
            answer = self.call_json(tool, json!({"job": answer["job"]}));
        }
        answer
    }

    /// The text of a call that must fail.
    pub fn error(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.result(tool, arguments);
        assert_eq!(result["isError"], true, "{result}");
        text_of(&result)
    }

    pub fn close_stdin(&mut self) {
        self.stdin = None;
    }

    /// Whether stdout closed, as it does when the server ends.
    pub fn has_ended(&self) -> bool {
        self.lines.recv_timeout(self.patience) == Err(RecvTimeoutError::Disconnected)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.process.kill());
        drop(self.process.wait());
    }
}

pub fn text_of(result: &Value) -> String {
    result["content"][0]["text"].as_str().unwrap().to_owned()
}

pub fn references(checkout: &Checkout, symbol: &str) -> String {
    checkout.call("find_references", json!({"symbol": symbol}))
}

pub fn field_of_each(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}
