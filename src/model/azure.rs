//! Azure OpenAI's two kinds of address: a resource's, and one deployment's.

use url::Url;

use crate::config::Environment;

pub(super) const PROVIDER: &str = "azure";
const DOMAINS: [&str; 3] = [".azure.com", ".azure.us", ".azure.cn"];
const DEPLOYMENTS: &str = "/openai/deployments/";
const VERSION_VARIABLES: [&str; 2] = ["AZURE_OPENAI_API_VERSION", "OPENAI_API_VERSION"];

pub(super) fn is_host_of(address: &str) -> bool {
    let host = Url::parse(address)
        .ok()
        .and_then(|url| url.host_str().map(String::from));
    host.is_some_and(|host| DOMAINS.iter().any(|domain| host.ends_with(domain)))
}

pub(super) fn deployment_in(address: &str) -> Option<&str> {
    address.split_once(DEPLOYMENTS)?.1.split('/').next()
}

/// The portal gives a resource's address with no path.
pub(super) fn with_path(address: String) -> String {
    match Url::parse(&address).as_ref().map(Url::path) {
        Ok("/") => address + "/openai/v1",
        Ok("/openai") => address + "/v1",
        _ => address,
    }
}

/// What a deployment's address needs, from the variables that Azure's own clients read.
pub(super) fn version_query(env: &Environment) -> Option<String> {
    let version = VERSION_VARIABLES.iter().find_map(|name| env.get(name))?;
    Some(format!("api-version={version}"))
}
