//! Serves the registry over MCP on stdio. Only this module knows rmcp and tokio.

mod parent;
mod roots;
mod transport;

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use sharpsight_workspace::Control;
use tokio::sync::{Semaphore, mpsc, oneshot};

use crate::registry::schema;
use crate::server::{Reply, STACK_BYTES, Server};

const INSTRUCTIONS: &str = "\
    sharpsight answers questions about C# code as the compiler would, about as fast as grep. \
    Prefer it to text search for who uses, calls, implements or declares something: it tells \
    overloads and same-named members apart, and finds uses that do not spell the name. Name a \
    symbol as `Cart.Add`, `Cart.Add(int)`, a documentation id, or a place (`src/Cart.cs:42`); \
    whatever an answer prints as a symbol or a place is accepted back. Paths are relative to the \
    solution's folder; lines and columns are one-based. Every answer reflects the files as they \
    are now, so never reload after an edit. `complete` means that nothing could hide a result; \
    otherwise the unresolved sites are listed, with their cause. A cut answer ends with `next`, \
    the arguments that continue it. In another worktree, pass an absolute path or `solution`. \
    Tools take these shared arguments even where a schema omits them. `project` (`Shop` or \
    `Shop(net8.0)`) says whose symbol is meant, or else is the scope. `solution` is a path, if not \
    the default one. `projectFilter` and `fileFilter` (substrings, or globs with `*`), \
    `includeTests` (true) and `maxResults` narrow a list. `format` is text, json or summary \
    (counts alone). `maxOutputBytes` is 4096 to 65536 (8000; above 16384 it needs \
    `allowLargeOutput`). Take `offset` and `expectedSnapshotVersion` from `next`. An unknown \
    argument's error lists all that the tool takes.";

/// More calls wait for their turn, since each running one has a thread with a large stack.
const MAX_RUNNING_CALLS: usize = 16;

/// Serves until stdin closes or the parent process dies.
pub fn serve(server: Server, timeout: Option<Duration>) -> std::io::Result<()> {
    parent::exit_with_parent();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let stdio = transport::Stdio::start();
    let adapter = Adapter {
        server: Arc::new(server),
        roots: roots::Roots::default(),
        outbox: stdio.outbox(),
        timeout,
        turns: Arc::new(Semaphore::new(MAX_RUNNING_CALLS)),
    };
    runtime.block_on(async {
        match adapter.serve(stdio).await {
            Ok(service) => drop(service.waiting().await),
            Err(error) => tracing::info!("no MCP session began: {error}"),
        }
    });
    Ok(())
}

struct Adapter {
    server: Arc<Server>,
    roots: roots::Roots,
    outbox: Arc<transport::Outbox>,
    timeout: Option<Duration>,
    turns: Arc<Semaphore>,
}

impl Adapter {
    fn on_own_thread(&self, work: impl FnOnce(&Server) + Send + 'static) -> Result<(), ErrorData> {
        let server = self.server.clone();
        let spawned =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || work(&server));
        spawned.map(drop).map_err(|error| {
            ErrorData::internal_error(format!("cannot start a thread: {error}"), None)
        })
    }

    /// Evaluates the default solution's projects. Sources wait for the first call, so an idle
    /// server stays small.
    fn load_in_background(&self) {
        if let Err(error) = self.on_own_thread(|server| server.workspaces.prepare()) {
            tracing::warn!("{error}");
        }
    }

    async fn run(
        &self,
        request: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<Reply, ErrorData> {
        let cancelled = || ErrorData::internal_error("the call was cancelled", None);
        let turn = context
            .ct
            .run_until_cancelled(self.turns.clone().acquire_owned())
            .await
            .ok_or_else(cancelled)?;
        let (report_stage, mut stages) = mpsc::unbounded_channel();
        let control = Arc::new(Control::new(self.timeout, move |stage| {
            drop(report_stage.send(stage.to_owned()))
        }));
        let (send_output, mut output) = oneshot::channel();
        let worker_control = control.clone();
        self.on_own_thread(move |server| {
            let _turn = turn;
            drop(send_output.send(server.call(
                &request.name,
                &request.arguments.unwrap_or_default(),
                &worker_control,
            )));
            crate::memory::release_after(worker_control.elapsed());
        })?;
        let mut progress = 0.0;
        loop {
            tokio::select! {
                biased;
                () = context.ct.cancelled() => {
                    control.cancel();
                    return Err(cancelled());
                }
                Some(stage) = stages.recv() => {
                    if let Some(token) = context.meta.get_progress_token() {
                        progress += 1.0;
                        let notification = ProgressNotificationParam::new(token, progress);
                        drop(context.peer.notify_progress(notification.with_message(stage)).await);
                    }
                }
                output = &mut output => {
                    let ended = |_| ErrorData::internal_error("the call's thread ended", None);
                    return output.map_err(ended);
                }
            }
        }
    }
}

impl ServerHandler for Adapter {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("sharpsight", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.roots.ensure(&context.peer, &self.server.workspaces).await;
        self.load_in_background();
    }

    async fn on_roots_list_changed(&self, context: NotificationContext<RoleServer>) {
        self.roots.forget(&self.server.workspaces).await;
        self.on_initialized(context).await;
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = serde_json::from_value(
            schema::list(&self.server.registry, self.server.structured).into(),
        );
        tools
            .map(ListToolsResult::with_all_items)
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        // The protocol keeps `isError` for a tool that ran.
        if let Err(error) = self
            .server
            .registry
            .resolve(&request.name, &request.arguments.clone().unwrap_or_default())
            && error.code == "unknown_tool"
        {
            return Err(ErrorData::invalid_params(
                format!("{}: {}. {}", error.code, error.message, error.hint),
                None,
            ));
        }
        if let Some(question) =
            self.roots.before_call(&request, &context, &self.server.workspaces).await
        {
            return Ok(question);
        }
        let Reply { output, pledge } = self.run(request, &context).await?;
        if let Some(pledge) = pledge {
            self.outbox.hold_until_sent(context.id.clone().into_json_value(), pledge);
        }
        let content = vec![ContentBlock::text(output.text)];
        let mut result = if output.is_error {
            CallToolResult::error(content)
        } else {
            CallToolResult::success(content)
        };
        // Some presets answer with an array or a string, and structured content must be an object.
        let json = if output.json.is_object() {
            output.json
        } else {
            serde_json::json!({"result": output.json})
        };
        result.structured_content = self.server.structured.then_some(json);
        Ok(result.into())
    }

    // Some clients ask for these lists whatever the capabilities say, and give up on an error.

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::default())
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::default())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::default())
    }
}
