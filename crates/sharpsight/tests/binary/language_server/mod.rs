//! `lsp`, as an editor uses it.

mod buffers;
mod features;
mod typing;

use std::io::BufReader;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use sharpsight_vfs::path::to_file_uri;

use crate::harness::Checkout;

const PATIENCE: Duration = Duration::from_secs(60);

struct Editor<'a> {
    checkout: &'a Checkout,
    server: Child,
    stdin: ChildStdin,
    messages: Receiver<Message>,
    /// The diagnostics that were pushed while an answer was awaited.
    pushed: Vec<Value>,
}

impl<'a> Editor<'a> {
    fn start(checkout: &'a Checkout) -> Self {
        let capabilities = json!({
            "workspace": {"workspaceEdit": {"resourceOperations": ["create", "rename", "delete"]}},
            "textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}},
        });
        Self::start_with(checkout, json!({"capabilities": capabilities}))
    }

    fn start_with(checkout: &'a Checkout, mut initialize: Value) -> Self {
        let mut server = checkout
            .command(&["lsp"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (stdin, mut stdout) =
            (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut stdout) {
                drop(sender.send(message));
            }
        });
        let mut editor = Self { checkout, server, stdin, messages, pushed: Vec::new() };
        initialize["rootUri"] = to_file_uri(checkout.root()).into();
        editor.request("initialize", initialize);
        editor.notify("initialized", json!({}));
        editor
    }

    fn uri(&self, file: &str) -> String {
        to_file_uri(&self.checkout.root().join(file))
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params)).write(&mut self.stdin).unwrap();
    }

    /// Gives the result, or `{"error": MESSAGE}`.
    fn request(&mut self, method: &str, params: Value) -> Value {
        Message::from(Request::new(1.into(), method.to_owned(), params))
            .write(&mut self.stdin)
            .unwrap();
        loop {
            match self.messages.recv_timeout(PATIENCE).unwrap() {
                Message::Response(it) => {
                    return it.response_result.unwrap_or_else(|it| json!({"error": it.message}));
                }
                Message::Notification(it) => self.pushed.push(it.params),
                Message::Request(_) => {}
            }
        }
    }

    fn open(&mut self, file: &str, text: &str) {
        let item =
            json!({"uri": self.uri(file), "languageId": "csharp", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    fn change(&mut self, file: &str, change: Value) {
        let document = json!({"uri": self.uri(file), "version": 2});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
    }

    /// Sends a request about a file, with some more parameters.
    fn ask(&mut self, method: &str, file: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri(file)});
        self.request(&format!("textDocument/{method}"), params)
    }

    /// The next diagnostics that are pushed for a file, each as its line, code and message.
    fn next_push(&mut self, file: &str) -> Vec<String> {
        let uri = self.uri(file);
        loop {
            if let Some(position) = self.pushed.iter().position(|it| it["uri"] == uri) {
                let row = |it: &Value| {
                    format!("{} {} {}", it["range"]["start"]["line"], it["code"], it["message"])
                };
                return self.pushed.remove(position)["diagnostics"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(row)
                    .collect();
            }
            if let Message::Notification(it) = self.messages.recv_timeout(PATIENCE).unwrap() {
                self.pushed.push(it.params);
            }
        }
    }

    /// An answer with short ranges and paths, and each element of a list on a line.
    fn show(&self, answer: &Value) -> String {
        let rows = answer.as_array().map_or(std::slice::from_ref(answer), Vec::as_slice);
        let rows: Vec<_> =
            rows.iter().map(|row| shortened(row).to_string().replace('"', "")).collect();
        rows.join("\n").replace(&format!("{}/", to_file_uri(self.checkout.root())), "")
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        drop(self.server.kill());
        drop(self.server.wait());
    }
}

fn shortened(value: &Value) -> Value {
    match value {
        Value::Object(_) if value.get("start").is_some() => {
            let (start, end) = (&value["start"], &value["end"]);
            format!("{}:{}-{}:{}", start["line"], start["character"], end["line"], end["character"])
                .into()
        }
        Value::Object(fields) => {
            let mut fields: Vec<_> =
                fields.iter().map(|(key, it)| (key.clone(), shortened(it))).collect();
            fields.sort_by(|a, b| a.0.cmp(&b.0));
            Value::Object(fields.into_iter().collect())
        }
        Value::Array(items) => items.iter().map(shortened).collect(),
        other => other.clone(),
    }
}

/// The position of an offset, as the protocol counts it.
fn position(text: &str, offset: usize) -> Value {
    let before = text[..offset].replace("\r\n", "\n").replace('\r', "\n");
    let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
    json!({"line": before.matches('\n').count(), "character": column})
}

/// The parameters of a request at the first place where a text has some other text.
fn at(text: &str, needle: &str) -> Value {
    json!({"position": position(text, text.find(needle).unwrap())})
}
