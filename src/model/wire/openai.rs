//! What OpenAI's two wires share, and which of them a request needs.

use serde_json::{Value, json};

use super::WireRequest;
use super::http::BEARER;
use super::turns::Marker;
use crate::model::catalog::Dialect;
use crate::model::endpoint::Endpoint;
use crate::model::failure::Extra;
use crate::model::request::Effort;
use crate::text;

/// The models that chat completions do not serve have one of these in their names.
const ONLY_IN_RESPONSES: [&str; 3] = ["-pro", "codex", "deep-research"];
/// From this version on, chat completions refuse tools beside any effort but `none`.
const FIRST_WITH_TOOLS_IN_RESPONSES: (u8, u8) = (5, 4);
const FIRST_WITH_BREAKPOINTS: (u8, u8) = (5, 6);

/// Where a name does not tell, as a deployment's may not, the server's refusal does.
pub(super) fn needs_responses(call: &WireRequest<'_>) -> bool {
    let version = gpt_version(call.model);
    let is_only_there = (version.is_some() || call.model.starts_with('o'))
        && ONLY_IN_RESPONSES
            .iter()
            .any(|mark| call.model.contains(mark));
    let thinks_with_tools = version >= Some(FIRST_WITH_TOOLS_IN_RESPONSES)
        && !call.request.tools.is_empty()
        && call.effort() != Some(Effort::None);
    !call.may_send(Extra::ChatCompletions)
        || (call.endpoint.row.dialect == Dialect::OpenAi && (is_only_there || thinks_with_tools))
}

fn gpt_version(model: &str) -> Option<(u8, u8)> {
    let number = model.strip_prefix("gpt-")?.split('-').next()?;
    let (major, minor) = number.split_once('.').unwrap_or((number, "0"));
    Some((major.parse().ok()?, minor.parse().ok()?))
}

/// Left to itself, the server would pay for a write at the end of every prompt. None if it takes no breakpoints.
pub(super) fn add_cache_options(body: &mut Value, call: &WireRequest<'_>) -> Option<Marker> {
    let takes_them = match call.endpoint.row.dialect {
        Dialect::OpenAi => true,
        Dialect::OpenRouter => {
            gpt_version(call.model.strip_prefix("openai/")?) >= Some(FIRST_WITH_BREAKPOINTS)
        }
        _ => false,
    };
    (takes_them && call.may_send(Extra::CacheMarkers)).then(|| {
        body["prompt_cache_options"] = json!({"mode": "explicit"});
        body["prompt_cache_key"] =
            text::digest(&[&call.request.system, &call.shared_start()])[..32].into();
        ("prompt_cache_breakpoint", json!({"mode": "explicit"}))
    })
}

/// Azure takes an Entra token as a bearer's, and a key in a header of its own.
pub(super) fn key_headers(endpoint: &Endpoint, key: &str) -> &'static [&'static str] {
    if key.starts_with("eyJ") || !endpoint.may_be_azure() {
        &[BEARER]
    } else if endpoint.is_azure() {
        &["api-key"]
    } else {
        &[BEARER, "api-key"]
    }
}
