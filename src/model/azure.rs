//! Azure OpenAI's two kinds of address: a resource's, and one deployment's.

use url::Url;

use crate::config::Environment;

pub(super) const PROVIDER: &str = "azure";
/// Any machine that Azure rents out has a name under azure.com too.
const DOMAINS: [&str; 4] = [
    ".openai.azure.",
    ".cognitiveservices.azure.",
    ".services.ai.azure.",
    ".api.cognitive.microsoft.",
];
const DEPLOYMENTS: &str = "/openai/deployments/";
pub(super) const RESPONSES: &str = "/responses";
const VERSION_VARIABLES: [&str; 2] = ["AZURE_OPENAI_API_VERSION", "OPENAI_API_VERSION"];

pub(super) fn is_host_of(address: &str) -> bool {
    let host = Url::parse(address)
        .ok()
        .and_then(|url| url.host_str().map(String::from));
    host.is_some_and(|host| DOMAINS.iter().any(|domain| host.contains(domain)))
}

pub(super) fn deployment_in(address: &str) -> Option<&str> {
    address.split_once(DEPLOYMENTS)?.1.split('/').next()
}

/// A deployment's address has no responses; its resource's has.
pub(super) fn responses_beside(address: &str) -> Option<String> {
    let (resource, _) = address.split_once(DEPLOYMENTS)?;
    Some(format!("{resource}/openai/v1{RESPONSES}"))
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_rented_machine_is_not_the_service() {
        assert!(super::is_host_of("https://team.openai.azure.com"));
        assert!(!super::is_host_of(
            "http://vm.eastus.cloudapp.azure.com:11434"
        ));
    }
}
