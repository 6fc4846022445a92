//! [`Server`]: takes each message to its handler.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidOpenTextDocumentParams, TextDocumentIdentifier, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Serialize;
use serde_json::{Value, from_value, json};
use sharpsight_vfs::Vfs;
use sharpsight_workspace::{Control, Options, Snapshot, Workspaces, cache_folder};

use crate::diagnostics::Checker;
use crate::documents::{Documents, path_of};
use crate::error::{Error, Result};
use crate::view::View;
use crate::{actions, editing, hierarchies, navigation, symbols, typing};

/// What the client can do, and what it has asked for.
pub(crate) struct Client {
    /// It asks for the diagnostics of open files, and can be told to ask again.
    pub pulls: bool,
    pub resolves_actions: bool,
    pub has_file_operations: bool,
    pub nests_symbols: bool,
    /// It shows only the edited file's errors, so the new ones elsewhere are summed up there.
    pub wants_summary: bool,
}

/// All that a handler may read.
pub(crate) struct Context {
    pub workspaces: Workspaces,
    pub documents: Documents,
    pub client: Client,
    pub cache: Option<PathBuf>,
}

pub(crate) struct Server {
    context: Context,
    checker: Checker,
    offers_pull: bool,
    is_shut_down: bool,
    send: Box<dyn Fn(Message) + Send>,
}

impl Context {
    /// The default solution, unless only another one has the file.
    pub fn solution_of(&self, file: Option<&Path>, control: &Control) -> Result<Arc<Snapshot>> {
        let default = self.workspaces.open(None, &[], control).map(|it| it.snapshot);
        let has_it = |file| default.as_ref().is_ok_and(|it| it.written_source(file).is_some());
        let Some(file) = file.filter(|file| !has_it(file)) else { return Ok(default?) };
        let own = self.workspaces.open(None, &[&file.to_string_lossy()], control);
        Ok(own.map(|it| it.snapshot).or(default)?)
    }
}

impl Server {
    pub fn new(
        mut options: Options,
        initialize: &Value,
        send: Box<dyn Fn(Message) + Send>,
    ) -> Self {
        let folder =
            initialize["workspaceFolders"][0]["uri"].as_str().or(initialize["rootUri"].as_str());
        if let Some(folder) = folder.and_then(|uri| path_of(&uri.into())) {
            // The flags' paths are relative to where the server was started.
            for flag in [&mut options.solution, &mut options.root].into_iter().flatten() {
                *flag = options.working_directory.join(&flag);
            }
            options.working_directory = folder;
        }
        let has = |pointer: &str| {
            initialize.pointer(pointer).is_some_and(|it| !it.is_null() && *it != false)
        };
        let lists = |pointer: &str, word: &str| {
            initialize
                .pointer(pointer)
                .and_then(Value::as_array)
                .is_some_and(|it| it.contains(&word.into()))
        };
        let can_pull = has("/capabilities/textDocument/diagnostic");
        let client = Client {
            pulls: can_pull && has("/capabilities/workspace/diagnostics/refreshSupport"),
            resolves_actions: lists(
                "/capabilities/textDocument/codeAction/resolveSupport/properties",
                "edit",
            ),
            has_file_operations: lists(
                "/capabilities/workspace/workspaceEdit/resourceOperations",
                "create",
            ),
            nests_symbols: has(
                "/capabilities/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport",
            ),
            wants_summary: has("/initializationOptions/summarizeErrorsElsewhere"),
        };
        // One that pulls and cannot be told to pull again needs pushes, and would show both.
        let offers_pull = client.pulls || !can_pull;
        let ignores_lone_cr = initialize["clientInfo"]["name"] == "Neovim";
        let documents = Documents { ignores_lone_cr, ..Documents::default() };
        let cache = cache_folder(&options.load);
        let workspaces = Workspaces::new(Vfs::new(documents.buffers.clone()), options);
        let context = Context { workspaces, documents, client, cache };
        Self { context, checker: Checker::default(), offers_pull, is_shut_down: false, send }
    }

    pub fn answer_initialize(&self, id: RequestId) {
        const INCREMENTAL: u32 = 2;
        let mut capabilities = json!({
            "positionEncoding": "utf-16",
            "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": {}},
            "definitionProvider": true,
            "typeDefinitionProvider": true,
            "referencesProvider": true,
            "implementationProvider": true,
            "hoverProvider": true,
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "callHierarchyProvider": true,
            "typeHierarchyProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": {"prepareProvider": true},
            "codeActionProvider": {"resolveProvider": true},
            "completionProvider": {"triggerCharacters": ["."]},
            "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
        });
        if self.offers_pull {
            capabilities["diagnosticProvider"] =
                json!({"interFileDependencies": true, "workspaceDiagnostics": false});
        }
        let server = json!({"name": "sharpsight", "version": env!("CARGO_PKG_VERSION")});
        (self.send)(
            Response::new_ok(id, json!({"capabilities": capabilities, "serverInfo": server}))
                .into(),
        );
    }

    pub fn answer(&mut self, request: Request, control: &Control) {
        let Request { id, method, params } = request;
        let response = match contain_panic(|| self.dispatch(&method, params, control)) {
            Ok(result) => Response::new_ok(id, result),
            Err(error) => Response::new_err(id, error.code as i32, error.message),
        };
        (self.send)(response.into());
    }

    fn dispatch(&mut self, method: &str, params: Value, control: &Control) -> Result<Value> {
        let refusal = |code, message: &str| Err(Error { code, message: message.to_owned() });
        if self.is_shut_down {
            return refusal(ErrorCode::InvalidRequest, "the server has been shut down");
        }
        control.check()?;
        let call = Call { context: &self.context, params, control };
        match method {
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            "textDocument/diagnostic" => call.of(|view, _: Value| self.checker.pull(view)),
            "textDocument/definition" => call.of(navigation::definition),
            "textDocument/typeDefinition" => call.of(navigation::type_definition),
            "textDocument/references" => call.of(navigation::references),
            "textDocument/implementation" => call.of(navigation::implementation),
            "textDocument/hover" => call.of(navigation::hover),
            "textDocument/documentHighlight" => call.of(navigation::highlights),
            "textDocument/documentSymbol" => call.of(symbols::of_document),
            "workspace/symbol" => call.of(symbols::of_workspace),
            "textDocument/prepareCallHierarchy" => call.of(hierarchies::prepare_calls),
            "callHierarchy/incomingCalls" => call.of(hierarchies::incoming),
            "callHierarchy/outgoingCalls" => call.of(hierarchies::outgoing),
            "textDocument/prepareTypeHierarchy" => call.of(hierarchies::prepare_types),
            "typeHierarchy/supertypes" => call.of(hierarchies::supertypes),
            "typeHierarchy/subtypes" => call.of(hierarchies::subtypes),
            "textDocument/completion" => call.of(typing::completion),
            "textDocument/signatureHelp" => call.of(typing::signature_help),
            "textDocument/prepareRename" => call.of(editing::prepare_rename),
            "textDocument/rename" => call.of(editing::rename),
            "textDocument/codeAction" => call.of(actions::list),
            "codeAction/resolve" => call.of(actions::resolve),
            _ => refusal(ErrorCode::MethodNotFound, &format!("sharpsight does not serve {method}")),
        }
    }

    pub fn take(&mut self, notification: Notification) {
        let Notification { method, params } = notification;
        if let Err(error) = contain_panic(|| self.follow(&method, params)) {
            tracing::warn!("{method} is ignored: {}", error.message);
        }
    }

    fn follow(&mut self, method: &str, mut params: Value) -> Result<()> {
        let documents = &mut self.context.documents;
        let named = |params: &mut Value| {
            from_value::<TextDocumentIdentifier>(params["textDocument"].take())
        };
        match method {
            "textDocument/didOpen" => {
                documents.add(from_value::<DidOpenTextDocumentParams>(params)?.text_document)
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document: it, content_changes } =
                    from_value(params)?;
                documents.change(&it.text_document_identifier.uri, it.version, content_changes);
            }
            "textDocument/didSave" => documents.save(&named(&mut params)?.uri),
            "textDocument/didClose" => documents.close(&named(&mut params)?.uri),
            _ => {}
        }
        Ok(())
    }

    pub fn push_diagnostics(&mut self, control: &Control) {
        if self.is_shut_down {
            return;
        }
        self.context.documents.settle();
        match contain_panic(|| self.checker.push(&self.context, control)) {
            Ok(messages) => messages.into_iter().for_each(&self.send),
            Err(error) => tracing::info!("nothing was checked: {}", error.message),
        }
    }
}

struct Call<'a> {
    context: &'a Context,
    params: Value,
    control: &'a Control,
}

impl Call<'_> {
    /// Runs a handler on the solution of the file that the request is about.
    fn of<P: serde::de::DeserializeOwned, R: Serialize>(
        self,
        handler: impl FnOnce(&View, P) -> Result<R>,
    ) -> Result<Value> {
        let places = ["/textDocument/uri", "/item/data/uri", "/item/uri", "/data/uri"];
        let uri = places.iter().find_map(|it| self.params.pointer(it)?.as_str());
        let file = uri.and_then(|uri| path_of(&Uri::from(uri)));
        let params = from_value(self.params)?;
        let snapshot = self.context.solution_of(file.as_deref(), self.control)?;
        let view = View::new(self.context, &snapshot, file.as_deref(), self.control);
        Ok(serde_json::to_value(handler(&view, params)?)?)
    }
}

/// A panic costs one message.
fn contain_panic<T>(run: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| {
        let message = "sharpsight failed on this request, which is a bug in it".to_owned();
        Err(Error { code: ErrorCode::InternalError, message })
    })
}
