//! A provider as this user has set it up.

use std::path::PathBuf;
use std::time::Duration;

use reqwest::header::HeaderMap;
use url::{Host, Url};

use super::catalog::{self, COMPATIBLE_PROVIDER, Hosting, Price, Row};
use super::failure::{Cause, Failure};
use super::settings::{OfProvider, Settings};
use super::{ProviderError, ProviderName, Reason, address, azure, callers, headers};
use crate::{Error, ErrorKind, Result};

const AT_ONCE: usize = 8;
/// A model on the user's own machine gains little from more.
const AT_ONCE_ON_THIS_MACHINE: usize = 2;
const AT_ONCE_WITHOUT_LIMIT: usize = 1024;

#[derive(Clone)]
pub(crate) enum KeySource {
    Variable {
        name: String,
        value: Option<String>,
    },
    Command(String),
    None,
    /// Nothing says that the address is this provider's, so it gets no key.
    Withheld,
}

impl KeySource {
    /// A command beats the provider's usual variables, but not one that the user has named and set.
    pub(super) fn of(name: &ProviderName, settings: &Settings) -> Self {
        let own = settings.of(name);
        let variable = |name: &str| Self::Variable {
            name: name.into(),
            value: settings.env.get(name).map(String::from),
        };
        let named = own.api_key_env.as_deref().map(variable);
        match (named, own.api_key_command) {
            (Some(named), _) if named.has_key() => named,
            (_, Some(command)) => Self::Command(command),
            (Some(named), None) => named,
            (None, None) => {
                let usual = catalog::row(name.as_str())
                    .map(|row| row.key_variables)
                    .unwrap_or_default();
                let set = usual.iter().find(|name| settings.env.get(name).is_some());
                set.or(usual.first())
                    .map_or(Self::None, |name| variable(name))
            }
        }
    }

    pub(crate) fn has_key(&self) -> bool {
        matches!(
            self,
            Self::Variable { value: Some(_), .. } | Self::Command(_)
        )
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub(crate) command: String,
    pub(crate) folder: PathBuf,
}

#[derive(Clone)]
pub(crate) struct Endpoint {
    pub(crate) name: ProviderName,
    pub(crate) row: Row,
    /// Without a trailing slash. Empty for a provider that has no address.
    pub(crate) base_url: String,
    /// What followed a `?` in the address. It may hold a key.
    pub(crate) query: Option<String>,
    /// The user's own. Their fault stops only those who use this provider.
    pub(super) headers: Result<HeaderMap>,
    /// Those of an Ollama's models that run on another machine.
    pub(super) remote_models: Vec<String>,
    /// The address is not the row's own.
    pub(super) redirected: bool,
    /// The address is the one that was set for whichever provider a run starts with.
    pub(super) is_at_general_address: bool,
    pub(crate) key: KeySource,
    pub(super) model: Option<String>,
    pub(crate) program: Option<Program>,
    pub(super) timeout: Duration,
    pub(super) max_concurrent: usize,
    pub(super) context_tokens: Option<u64>,
    pub(super) has_native_tools: bool,
    price: Option<Price>,
}

impl Endpoint {
    /// `general_address` replaces the row's own, but not one that was set for this provider by name.
    pub(super) fn resolve(
        name: &ProviderName,
        settings: &Settings,
        general_address: Option<&str>,
    ) -> Result<Self> {
        let own = settings.of(name);
        let mut row = match catalog::row(name.as_str()) {
            _ if own.command.is_some() => catalog::PROGRAM,
            // A server of the user's may have this name too.
            Some(row) if row.name != azure::PROVIDER || own.wire.is_none() => *row,
            _ => catalog::own_server(own.wire.as_deref()),
        };
        let written = own.base_url.as_deref().or(general_address).map(str::trim);
        let (address, query) = match written.and_then(|written| written.split_once('?')) {
            Some((address, query)) => (Some(address), Some(query.to_owned())),
            None => (written, None),
        };
        let mut base_url = base_url(name, &row, address)?;
        if row.name == azure::PROVIDER || azure::is_host_of(&base_url) {
            base_url = azure::with_path(base_url);
        }
        let deployment = azure::deployment_in(&base_url).map(String::from);
        let redirected = !row.is_own_address(&base_url);
        // Many other servers are reached through OpenAI's variables, and know none of its own fields.
        if name.as_str() == COMPATIBLE_PROVIDER && row.hosting == Hosting::Vendor && redirected {
            row = Row {
                name: row.name,
                key_variables: row.key_variables,
                models: row.models,
                ..catalog::COMPATIBLE
            };
        }
        let mut endpoint = Self {
            name: name.clone(),
            is_at_general_address: row.hosting.has_address()
                && own.base_url.is_none()
                && general_address.is_some(),
            key: KeySource::of(name, settings),
            timeout: settings
                .timeouts
                .get(name.as_str())
                .map_or(row.timeout, |set| set.duration()),
            max_concurrent: 0,
            context_tokens: own.context_tokens,
            has_native_tools: own.native_tools != Some(false),
            price: own_price(&own),
            program: own.command.map(|command| Program {
                command,
                folder: own.command_folder,
            }),
            query: query
                .or_else(|| azure::version_query(&settings.env).filter(|_| deployment.is_some())),
            headers: headers::resolve(name, &own.headers, &settings.env),
            remote_models: Vec::new(),
            model: own.model.or(deployment),
            row,
            base_url,
            redirected,
        };
        endpoint.max_concurrent =
            endpoint.concurrency(own.max_concurrent.or(settings.limits.max_concurrent));
        Ok(endpoint)
    }

    fn concurrency(&self, set: Option<i64>) -> usize {
        match set {
            Some(..=0) => AT_ONCE_WITHOUT_LIMIT,
            Some(set) => set as usize,
            None if self.row.hosting == Hosting::Embedded => AT_ONCE,
            None if self.is_on_this_machine() && !self.is_vendor() => AT_ONCE_ON_THIS_MACHINE,
            None => AT_ONCE,
        }
    }

    pub(crate) fn is_vendor(&self) -> bool {
        self.row.hosting == Hosting::Vendor
    }

    /// Whether the user has given it an address that is not its vendor's.
    pub(super) fn is_at_own_address(&self) -> bool {
        self.row.hosting.has_address() && self.redirected
    }

    /// The scheme, the host and the port of such an address.
    pub(crate) fn own_origin(&self) -> Option<String> {
        let url = Url::parse(&self.base_url)
            .ok()
            .filter(|_| self.is_at_own_address())?;
        Some(url.origin().ascii_serialization())
    }

    pub(super) fn is_azure(&self) -> bool {
        self.row.name == azure::PROVIDER || azure::is_host_of(&self.base_url)
    }

    /// A gateway in front of it has its paths.
    pub(super) fn may_be_azure(&self) -> bool {
        self.is_azure()
            || azure::deployment_in(&self.base_url).is_some()
            || self.base_url.ends_with("/openai/v1") && !self.is_vendor()
    }

    /// `path` may have a query of its own.
    pub(super) fn url(&self, path: &str) -> String {
        if path == azure::RESPONSES
            && let Some(url) = azure::responses_beside(&self.base_url)
        {
            return url;
        }
        let mut url = format!("{}{path}", self.base_url);
        if let Some(query) = &self.query {
            url.push(if path.contains('?') { '&' } else { '?' });
            url += query;
        }
        url
    }

    /// Ollama lists such models like installed ones, but a prompt to them leaves the machine.
    pub(super) fn passes_on(&self, model: &str) -> bool {
        let is_named =
            |remote: &String| remote == model || remote.strip_suffix(":latest") == Some(model);
        model.ends_with("cloud") || self.remote_models.iter().any(is_named)
    }

    fn host(&self) -> Option<Host> {
        Url::parse(&self.base_url)
            .ok()?
            .host()
            .map(|host| host.to_owned())
    }

    pub(super) fn is_loopback(&self) -> bool {
        match self.host() {
            Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
    }

    /// Whether requests go to something on this machine, which may still pass them on.
    pub(super) fn is_on_this_machine(&self) -> bool {
        !self.row.hosting.has_address() || self.is_loopback()
    }

    /// Whether `model` is known to run here. A gateway or a program on this machine may well call a hosted one.
    pub(super) fn runs_on_this_machine(&self, model: &str) -> bool {
        match self.row.hosting {
            Hosting::Embedded => true,
            Hosting::Ollama => self.is_loopback() && !self.passes_on(model),
            Hosting::Vendor | Hosting::OwnServer | Hosting::Program => false,
        }
    }

    /// What tells one of the user's own models from another. None at a vendor's address.
    pub(super) fn private_name(&self) -> Option<String> {
        match self.host() {
            _ if self.is_vendor() && !self.redirected => None,
            Some(host) if !self.is_loopback() => Some(format!("{} at {host}", self.name)),
            _ => Some(self.name.to_string()),
        }
    }

    /// Refuses a provider that cannot work: it lacks a key that it needs, this build lacks its code, or it is the caller.
    pub(crate) fn ensure_usable(&self) -> Result<()> {
        if self.row.hosting == Hosting::Embedded && !cfg!(feature = "local") {
            let hint = "set a provider's key, start Ollama, or build rtk with its default features";
            return Err(Error::setup(
                "this build of rtk has no embedded model",
                hint,
            ));
        }
        self.headers.as_ref().map_err(Error::clone)?;
        if let Some(program) = &self.program {
            callers::ensure_no_loop(&program.command)?;
        }
        let KeySource::Variable { name, value: None } = &self.key else {
            return Ok(());
        };
        let was_named_by_user = !self.row.key_variables.contains(&name.as_str());
        if was_named_by_user || (self.is_vendor() && !self.redirected) {
            return Err(Error::setup(
                format!("{} needs a key, and {name} is not set", self.name),
                format!("set {name}, run `rtk setup`, or choose another provider with -p"),
            ));
        }
        Ok(())
    }

    pub(crate) fn default_model(&self) -> Option<&str> {
        self.model
            .as_deref()
            .or(self.row.models.first().map(|(name, _)| *name))
    }

    /// The model, if that is settled without asking the server. Another server behind OpenAI's variables will not have
    /// OpenAI's.
    pub(crate) fn fixed_model(&self) -> Option<&str> {
        if self.is_vendor() || self.row.hosting == Hosting::Embedded {
            self.default_model()
        } else {
            self.model.as_deref()
        }
    }

    /// None when it is not known.
    pub(super) fn price(&self, model: &str, prompt_tokens: u64) -> Option<Price> {
        let free = self.runs_on_this_machine(model).then_some(Price::FREE);
        self.price
            .or(self.row.listed_price(model, prompt_tokens))
            .or(free)
    }

    /// A failure in the user's terms, with what to do about it.
    pub(super) fn explain(&self, failure: &Failure) -> ProviderError {
        let reason = failure.reason();
        if let Cause::Explained(error) = &failure.cause {
            return ProviderError {
                reason,
                error: error.clone(),
            };
        }
        let kind = match reason {
            Reason::TooLong | Reason::Setup => ErrorKind::Setup,
            Reason::Blocked | Reason::Outage => ErrorKind::Provider,
        };
        let message = format!("{}: {}", self.name, failure.in_one_line());
        ProviderError {
            reason,
            error: Error::new(kind, message, self.advice(failure)),
        }
    }

    fn may_lack_version(&self) -> bool {
        self.row.hosting == Hosting::OwnServer
            && Url::parse(&self.base_url).is_ok_and(|url| url.path() == "/")
    }

    fn advice(&self, failure: &Failure) -> String {
        let name = &self.name;
        match &failure.cause {
            Cause::BadKey => match &self.key {
                KeySource::Variable { name, .. } => format!("check the key in {name}"),
                KeySource::Command(_) => format!("check the key in `providers.{name}.api_key_command`"),
                KeySource::None => format!("check the key in `providers.{name}.api_key_env`"),
                KeySource::Withheld => "no key was sent to the address in LLM_BASE_URL or `providers.base_url`, because \
                    no provider is named; name the one whose key it takes, with -p or LLM_PROVIDER"
                    .into(),
            },
            Cause::UnknownModel if self.may_be_azure() => "name your deployment with -m. A deployment's own address needs \
                `?api-version=`, or OPENAI_API_VERSION"
                .into(),
            Cause::UntrustedCertificate => "add the certificate of the authority that issued it to the system's store, or \
                set SSL_CERT_FILE to a PEM file that holds it; and see that the server's own certificate names this host, has \
                not expired, and is not marked as an authority (CA:TRUE)"
                .into(),
            Cause::UnknownModel => {
                let address = match self.may_lack_version() {
                    true => format!(", which for most servers would be {}/v1", self.base_url),
                    false => String::new(),
                };
                format!("`rtk providers models {name}` lists its models; choose one with -m, and check the address{address}")
            }
            Cause::ContextTooLong | Cause::OverAllowance(_) => {
                "give less context, or choose a model or plan with more room".into()
            }
            Cause::NoFunds => format!("add credit or quota at {name}, or choose another provider with -p"),
            Cause::Blocked => "reword the problem, or choose another provider with -p".into(),
            Cause::NoTls => {
                format!("{}, or a proxy on the way, does not speak TLS; if it is your own, begin its address with http://", self.base_url)
            }
            Cause::Unreachable => format!("check that {} is running and can be reached", self.base_url),
            Cause::ThoughtTooLong => format!("raise `timeouts.{name}`, or lower --reasoning-effort"),
            _ if failure.reason() == Reason::Setup => {
                format!("check the settings of {name}; `rtk providers test {name}` makes one small call")
            }
            _ => "try again later, or name a fall-back with --fallback".into(),
        }
    }
}

fn own_price(own: &OfProvider) -> Option<Price> {
    let input = own.input_price?;
    Some(Price {
        input,
        cached: own.cached_input_price.unwrap_or(input),
        output: own.output_price?,
    })
}

fn base_url(name: &ProviderName, row: &Row, given: Option<&str>) -> Result<String> {
    match given {
        _ if !row.hosting.has_address() => Ok(String::new()),
        Some(given) => address::normalised(given, row).map_err(|cause| {
            Error::setup(
                format!("the address of {name} {cause}"),
                "write it like http://localhost:8000/v1",
            )
        }),
        None if row.base_url.is_empty() => {
            let hint = match row.url_variables.first() {
                Some(variable) => {
                    format!("set {variable}, or `providers.{name}.base_url` in the config")
                }
                None => format!(
                    "set `providers.{name}.base_url` or `providers.{name}.command` in the config"
                ),
            };
            Err(Error::setup(
                format!("the provider {name} has no address"),
                hint,
            ))
        }
        None => Ok(row.base_url.to_owned()),
    }
}
