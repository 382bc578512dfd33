//! Streamable HTTP sessions in bounded memory. Clients seldom end a session, and some never recover from a forgotten
//! one. So an idle session is put to sleep, which leaves a few bytes of it, and its next request wakes it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::StreamExt;
use rmcp::model::{InitializeRequestParams, ProtocolVersion};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::session::{
    SessionManager, SessionState, SessionStore, SessionStoreError,
};

use crate::sync::lock;

const MAX_IDLE_AWAKE: usize = 128;
const MAX_REMEMBERED: usize = 20_000;
const IDLE_UNTIL_SLEEP: Duration = Duration::from_secs(12 * 3600);
const HEADER: &str = "mcp-session-id";

pub(super) struct Sessions {
    pub(super) manager: Arc<LocalSessionManager>,
    remembered: Mutex<HashMap<Arc<str>, Remembered>>,
}

struct Remembered {
    /// All that this server needs of what a client said when it opened the session.
    version: ProtocolVersion,
    last_used: Instant,
    /// Requests whose responses have not ended.
    open_requests: usize,
}

impl Sessions {
    pub(super) fn new() -> Self {
        let mut manager = LocalSessionManager::default();
        manager.session_config.keep_alive = Some(IDLE_UNTIL_SLEEP);
        // Kept replies would make memory grow with traffic, and a lost one can be had again by its run's id.
        manager.session_config.completed_cache_ttl = Duration::ZERO;
        Self {
            manager: Arc::new(manager),
            remembered: Mutex::default(),
        }
    }

    fn change(&self, id: &str, change: impl FnOnce(&mut Remembered)) {
        if let Some(session) = lock(&self.remembered).get_mut(id) {
            session.last_used = Instant::now();
            change(session);
        }
    }

    /// Those that were used longest ago go first.
    async fn put_surplus_to_sleep(&self) {
        let awake: Vec<_> = self.manager.sessions.read().await.keys().cloned().collect();
        let mut idle = Vec::new();
        for id in awake {
            if let Some(session) = lock(&self.remembered)
                .get(&id)
                .filter(|session| session.open_requests == 0)
            {
                idle.push((session.last_used, id));
            }
        }
        idle.sort();
        idle.truncate(idle.len().saturating_sub(MAX_IDLE_AWAKE));
        for (last_used, id) in idle {
            let is_still_idle = lock(&self.remembered)
                .get(&id)
                .is_none_or(|session| session.last_used == last_used);
            if is_still_idle {
                let _ = self.manager.close_session(&id).await;
            }
        }
    }
}

#[async_trait::async_trait]
impl SessionStore for Sessions {
    async fn load(&self, id: &str) -> Result<Option<SessionState>, SessionStoreError> {
        let version = lock(&self.remembered)
            .get(id)
            .map(|session| session.version.clone());
        Ok(version.map(|version| {
            SessionState::new(InitializeRequestParams::default().with_protocol_version(version))
        }))
    }

    async fn store(&self, id: &str, state: &SessionState) -> Result<(), SessionStoreError> {
        let session = Remembered {
            version: state.initialize_params.protocol_version.clone(),
            last_used: Instant::now(),
            open_requests: 0,
        };
        let mut remembered = lock(&self.remembered);
        if remembered.len() >= MAX_REMEMBERED {
            // The older half goes at once, so that this is seldom needed.
            let mut times: Vec<Instant> = remembered
                .values()
                .map(|session| session.last_used)
                .collect();
            let median = *times.select_nth_unstable(MAX_REMEMBERED / 2).1;
            remembered.retain(|_, session| session.last_used > median || session.open_requests > 0);
        }
        remembered.insert(id.into(), session);
        Ok(())
    }

    async fn delete(&self, id: &str) -> Result<(), SessionStoreError> {
        lock(&self.remembered).remove(id);
        Ok(())
    }
}

/// Keeps its session awake until it is dropped.
struct OpenRequest {
    sessions: Arc<Sessions>,
    id: String,
}

impl Drop for OpenRequest {
    fn drop(&mut self) {
        self.sessions.change(&self.id, |session| {
            session.open_requests = session.open_requests.saturating_sub(1)
        });
    }
}

/// The middleware that sees which sessions are in use.
pub(super) async fn track(
    State(sessions): State<Arc<Sessions>>,
    request: Request,
    next: Next,
) -> Response {
    let id = request
        .headers()
        .get(HEADER)
        .and_then(|id| id.to_str().ok());
    let id = id.unwrap_or_default().to_owned();
    sessions.change(&id, |session| session.open_requests += 1);
    let open = OpenRequest {
        sessions: sessions.clone(),
        id,
    };
    sessions.put_surplus_to_sleep().await;
    let response = next.run(request).await;
    if response.body().size_hint().exact().is_some() {
        return response;
    }
    response.map(|body| {
        Body::from_stream(body.into_data_stream().inspect(move |_| {
            let _held_by_the_stream = &open;
        }))
    })
}
