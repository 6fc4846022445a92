//! JSON-RPC over stdio, a message a line. rmcp's own transport takes no batch, and leaves a bad
//! line unanswered.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::Arc;

use parking_lot::Mutex;
use rmcp::RoleServer;
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::shutdown::Pledge;

const MAX_REQUEST_BYTES: usize = 16 << 20;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

type Message = RxJsonRpcMessage<RoleServer>;

/// The requests of a batch that are still running, and the responses so far.
#[derive(Default)]
struct Batch {
    waiting: Vec<Value>,
    responses: Vec<Value>,
    pledges: Vec<Pledge>,
}

#[derive(Default)]
pub struct Outbox {
    batches: Mutex<Vec<Batch>>,
    /// The pledges of the calls that wrote, by request id.
    pledges: Mutex<Vec<(Value, Pledge)>>,
}

impl Outbox {
    /// Keeps a pledge until the response to a request is on stdout.
    pub fn hold_until_sent(&self, id: Value, pledge: Pledge) {
        self.pledges.lock().push((id, pledge));
    }

    /// Ends a request, with its response or as cancelled. The responses of a batch are written
    /// together, when its last request ends.
    fn settle(&self, id: &Value, response: Option<Value>) -> std::io::Result<()> {
        let pledges: Vec<_> =
            self.pledges.lock().extract_if(.., |(held_for, _)| held_for == id).collect();
        let mut batches = self.batches.lock();
        let Some(position) = batches.iter().position(|batch| batch.waiting.contains(id)) else {
            return response.as_ref().map_or(Ok(()), write_line);
        };
        batches[position].waiting.retain(|waiting| waiting != id);
        batches[position].responses.extend(response);
        batches[position].pledges.extend(pledges.into_iter().map(|(_, pledge)| pledge));
        if batches[position].waiting.is_empty() { batches.remove(position).write() } else { Ok(()) }
    }

    /// The messages of one line. What is wrong with it is answered at once.
    fn admit(&self, line: &[u8]) -> std::io::Result<Vec<Message>> {
        let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
        let (items, is_batch) = match serde_json::from_slice(line) {
            Ok(Value::Array(items)) if !items.is_empty() => (items, true),
            Ok(single) => (vec![single], false),
            Err(error) => {
                write_line(&failure(&id_of(line), PARSE_ERROR, &format!("not JSON: {error}")))?;
                return Ok(Vec::new());
            }
        };
        let (mut batch, mut messages) = (Batch::default(), Vec::new());
        for item in items {
            let (id, has_method) = (item["id"].clone(), item["method"].is_string());
            if item["method"] == "notifications/cancelled" {
                self.settle(&item["params"]["requestId"], None)?;
            }
            match serde_json::from_value(item) {
                Ok(message) => {
                    if matches!(message, Message::Request(_)) {
                        batch.waiting.push(id);
                    }
                    messages.push(message);
                }
                // A notification gets no response, even if it is malformed.
                Err(_) if has_method && id.is_null() => {}
                Err(_) => batch.responses.push(failure(
                    &id,
                    INVALID_REQUEST,
                    "not a JSON-RPC 2.0 message of MCP",
                )),
            }
        }
        if !is_batch {
            for response in &batch.responses {
                write_line(response)?;
            }
        } else if batch.waiting.is_empty() {
            batch.write()?;
        } else {
            self.batches.lock().push(batch);
        }
        Ok(messages)
    }

    fn read_all(&self, messages: &mpsc::Sender<Message>) -> std::io::Result<()> {
        let mut input = std::io::stdin().lock();
        loop {
            let mut line = Vec::new();
            if input.by_ref().take(MAX_REQUEST_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0
            {
                return Ok(());
            }
            if line.len() > MAX_REQUEST_BYTES && !line.ends_with(b"\n") {
                let mut rest = RestOfLine { input: &mut input, has_ended: false };
                let id = id_of(BufReader::new(line.as_slice().chain(&mut rest)));
                std::io::copy(&mut rest, &mut std::io::sink())?;
                write_line(&failure(
                    &id,
                    INVALID_REQUEST,
                    "the request is larger than the limit of 16 MiB",
                ))?;
            } else if !line.trim_ascii().is_empty() {
                for message in self.admit(&line)? {
                    messages.blocking_send(message).map_err(|_| std::io::ErrorKind::BrokenPipe)?;
                }
            }
        }
    }
}

impl Batch {
    fn write(self) -> std::io::Result<()> {
        if self.responses.is_empty() { Ok(()) } else { write_line(&self.responses.into()) }
    }
}

/// The id of a message that cannot be taken, so that its client does not wait for an answer. The
/// other fields are skipped unread, and may be of any size or hold half of a surrogate pair.
fn id_of(message: impl Read) -> Value {
    struct FindId<'a>(&'a mut Value);

    impl<'de> Visitor<'de> for FindId<'_> {
        type Value = ();

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("a request")
        }

        fn visit_map<M: MapAccess<'de>>(self, mut fields: M) -> Result<(), M::Error> {
            while let Some(name) = fields.next_key::<String>()? {
                if name == "id" {
                    *self.0 = fields.next_value()?;
                    break;
                }
                fields.next_value::<IgnoredAny>()?;
            }
            Ok(())
        }
    }

    // What is wrong after the id does not matter here.
    let mut id = Value::Null;
    drop(serde_json::Deserializer::from_reader(message).deserialize_map(FindId(&mut id)));
    id
}

/// Reads up to and with the next line end.
struct RestOfLine<R> {
    input: R,
    has_ended: bool,
}

impl<R: BufRead> Read for RestOfLine<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let mut part = Vec::new();
        let length = self.input.by_ref().take(buffer.len() as u64).read_until(b'\n', &mut part)?;
        buffer[..length].copy_from_slice(&part);
        self.has_ended = part.ends_with(b"\n");
        Ok(length)
    }
}

fn failure(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

fn write_line(message: &Value) -> std::io::Result<()> {
    let mut output = std::io::stdout().lock();
    output.write_all(format!("{message}\n").as_bytes()).and_then(|()| output.flush())
}

pub struct Stdio {
    outbox: Arc<Outbox>,
    incoming: mpsc::Receiver<Message>,
}

impl Stdio {
    pub fn start() -> Self {
        let (outbox, (messages, incoming)) = (Arc::<Outbox>::default(), mpsc::channel(64));
        let reader = outbox.clone();
        std::thread::spawn(move || {
            reader
                .read_all(&messages)
                .unwrap_or_else(|error| tracing::info!("stdio failed: {error}"))
        });
        Self { outbox, incoming }
    }

    pub fn outbox(&self) -> Arc<Outbox> {
        self.outbox.clone()
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = std::io::Error;

    fn send(
        &mut self,
        item: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        std::future::ready(serde_json::to_value(item).map_err(Into::into).and_then(|message| {
            match message.get("method") {
                Some(_) => write_line(&message),
                None => self.outbox.settle(&message["id"].clone(), Some(message)),
            }
        }))
    }

    async fn receive(&mut self) -> Option<Message> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
