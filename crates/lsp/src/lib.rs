//! Serves the Language Server Protocol, over the libraries that the tools use.
//!
//! One thread reads messages, and only cancels. Another answers them in order, and checks the open
//! files whenever it is idle. So a request always sees the text that its client had when it asked.
//!
//! | Module | Its job |
//! |---|---|
//! | `server` | Takes each message to its handler |
//! | `documents` | The open files, and their unsaved texts |
//! | `lines`, `view` | Turn the protocol's positions into places and symbols, and back |
//! | `diagnostics` | What is pushed and pulled |
//! | `navigation`, `hierarchies`, `symbols`, `compiled` | Questions about code |
//! | `typing`, `editing`, `actions` | Completion and signatures, rename, code actions |

mod actions;
mod compiled;
mod diagnostics;
mod documents;
mod editing;
mod error;
mod hierarchies;
mod lines;
mod navigation;
mod server;
mod symbols;
mod transport;
mod typing;
mod view;

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, RequestId, Response};
use parking_lot::Mutex;
use sharpsight_workspace::{Control, Options};

use self::server::Server;

/// A check waits so long for the next keystroke.
const PAUSE: Duration = Duration::from_millis(30);
/// How often the disk is looked at, since agents' clients tell of no edit by a shell.
const POLL: Duration = Duration::from_secs(1);

/// What the reading thread can cancel.
#[derive(Default)]
struct Running {
    /// The requests that have not been answered.
    requests: HashMap<RequestId, Arc<Control>>,
    check: Arc<Control>,
}

/// Serves until the client says `exit`, or closes stdin. Requests are answered on a thread with a
/// stack of `stack_bytes`.
pub fn serve_stdio(options: Options, stack_bytes: usize) -> io::Result<()> {
    let send = |message: Message| drop(message.write(&mut io::stdout().lock()));
    let mut input = io::stdin().lock();
    let initialize = loop {
        match transport::read(&mut input)? {
            Some(Message::Request(request)) if request.method == "initialize" => break request,
            Some(Message::Request(early)) => {
                let code = ErrorCode::ServerNotInitialized as i32;
                send(
                    Response::new_err(early.id, code, "`initialize` must come first".to_owned())
                        .into(),
                );
            }
            Some(_) => {}
            None => return Ok(()),
        }
    };
    let mut server = Server::new(options, &initialize.params, Box::new(send));
    server.answer_initialize(initialize.id);

    let running = Arc::new(Mutex::new(Running::default()));
    let (queue, messages) = mpsc::channel();
    let shared = running.clone();
    let worker = std::thread::Builder::new().stack_size(stack_bytes);
    let worker = worker.spawn(move || work(&mut server, &messages, &shared))?;
    while let Some(message) = transport::read(&mut input)? {
        if matches!(&message, Message::Notification(it) if it.method == "exit") {
            break;
        }
        // The lock is held until the message is queued, so that no check starts in between.
        let mut running = running.lock();
        running.take_note(&message);
        drop(queue.send(message));
    }
    running.lock().check.cancel();
    drop(queue);
    worker.join().map_err(|_| io::Error::other("the thread that answers has failed"))
}

impl Running {
    fn take_note(&mut self, message: &Message) {
        self.check.cancel();
        match message {
            Message::Request(request) => {
                drop(self.requests.insert(request.id.clone(), Arc::default()))
            }
            Message::Notification(it) if it.method == "$/cancelRequest" => {
                let id = serde_json::from_value(it.params["id"].clone()).ok();
                if let Some(control) = id.and_then(|id| self.requests.get(&id)) {
                    control.cancel();
                }
            }
            _ => {}
        }
    }
}

fn work(server: &mut Server, messages: &mpsc::Receiver<Message>, running: &Mutex<Running>) {
    let mut wait = POLL;
    loop {
        let control = Arc::new(Control::default());
        running.lock().check = control.clone();
        match messages.recv_timeout(wait) {
            Ok(Message::Request(request)) => {
                let id = request.id.clone();
                let control = running.lock().requests.get(&id).cloned().unwrap_or_default();
                server.answer(request, &control);
                running.lock().requests.remove(&id);
                wait = PAUSE;
            }
            Ok(Message::Notification(notification)) => {
                server.take(notification);
                wait = PAUSE;
            }
            Ok(Message::Response(_)) => {}
            Err(RecvTimeoutError::Timeout) => {
                server.push_diagnostics(&control);
                wait = if control.check().is_ok() { POLL } else { PAUSE };
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
