//! The client's roots: the folders that it has open, where a solution is looked for and files may
//! be read.
#![expect(
    deprecated,
    reason = "the newest revision deprecates roots, but clients still rely on them"
)]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, InputRequest, InputRequiredResult, ListRootsRequest,
    ListRootsResult,
};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use sharpsight_vfs::path;
use sharpsight_workspace::Workspaces;
use tokio::sync::Mutex;

/// A client that declares roots and never lists them delays the first call by this much.
const PATIENCE: Duration = Duration::from_secs(2);
const INPUT_KEY: &str = "roots";

#[derive(Default)]
pub struct Roots {
    /// Held while the client is being asked, so that a call waits for the reply.
    asked: Mutex<bool>,
}

impl Roots {
    /// Asks a client that began with `initialize` for its roots, once.
    pub async fn ensure(&self, peer: &Peer<RoleServer>, workspaces: &Workspaces) {
        let mut asked = self.asked.lock().await;
        let has_roots = peer.peer_info().is_some_and(|client| client.capabilities.roots.is_some());
        if !std::mem::replace(&mut *asked, true) && has_roots && workspaces.needs_client_roots() {
            match tokio::time::timeout(PATIENCE, peer.list_roots()).await {
                Ok(Ok(listed)) => workspaces.set_client_roots(Some(folders(&listed))),
                _ => tracing::warn!("the client did not list its roots"),
            }
        }
    }

    pub async fn forget(&self, workspaces: &Workspaces) {
        let mut asked = self.asked.lock().await;
        *asked = false;
        workspaces.set_client_roots(None);
    }

    /// Brings the roots up to date. A revision with no `initialize` lets a server ask only by
    /// answering a call with a question, which is then returned.
    pub async fn before_call(
        &self,
        request: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
        workspaces: &Workspaces,
    ) -> Option<CallToolResponse> {
        if context.protocol_version().is_none_or(|version| version.has_initialize()) {
            self.ensure(&context.peer, workspaces).await;
            return None;
        }
        if let Some(responses) = &request.input_responses {
            let listed = serde_json::from_value(responses.get(INPUT_KEY)?.clone()).ok()?;
            workspaces.set_client_roots(Some(folders(&listed)));
            return None;
        }
        let has_roots =
            context.client_capabilities().is_some_and(|capabilities| capabilities.roots.is_some());
        (has_roots && workspaces.needs_client_roots()).then(|| {
            let question =
                [(INPUT_KEY.to_owned(), InputRequest::ListRoots(ListRootsRequest::default()))];
            CallToolResponse::InputRequired(InputRequiredResult::from_input_requests(
                question.into(),
            ))
        })
    }
}

fn folders(listed: &ListRootsResult) -> Vec<PathBuf> {
    listed
        .roots
        .iter()
        .filter_map(|root| path::from_file_uri(&root.uri))
        .map(PathBuf::from)
        .collect()
}
