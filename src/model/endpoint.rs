//! A provider as this user has set it up.

use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use url::{Host, Url};

use super::catalog::{self, COMPATIBLE, Price, Row, Wire};
use crate::config::Config;
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) enum KeySource {
    Variable { name: String, value: Option<String> },
    Command(String),
    None,
}

#[derive(Clone)]
pub(crate) struct Endpoint {
    pub(crate) name: String,
    pub(crate) row: Row,
    /// Without a trailing slash. Empty for a provider that has no address.
    pub(crate) base_url: String,
    /// The address is not the row's own.
    pub(crate) redirected: bool,
    pub(crate) key: KeySource,
    pub(crate) model: Option<String>,
    /// The program behind a command provider, and the folder that it runs in.
    pub(crate) command: Option<(String, PathBuf)>,
    pub(crate) timeout: Duration,
    pub(crate) max_concurrent: usize,
    pub(crate) context_tokens: Option<u64>,
    price: Option<Price>,
}

impl Endpoint {
    /// `address` replaces the row's own, but not one that was set for this provider by name.
    pub(crate) fn resolve(name: &str, config: &Config, address: Option<&str>) -> Result<Self> {
        let key_of = |field: &str| format!("providers.{name}.{field}");
        let text = |field: &str| config.get::<String>(&key_of(field));
        let command =
            text("command").map(|line| (line, config.base_of(&key_of("command")).to_owned()));
        let mut row = match (catalog::row(name), text("wire").as_deref()) {
            _ if command.is_some() => Row {
                wire: Wire::Command,
                ..COMPATIBLE
            },
            (Some(row), _) => *row,
            (None, Some("anthropic")) => Row {
                wire: Wire::Anthropic,
                url_suffix: "/v1",
                format: catalog::Format::PortableSchema,
                ..COMPATIBLE
            },
            (None, Some("ollama")) => Row {
                wire: Wire::Ollama,
                default_effort: Some("none"),
                ..COMPATIBLE
            },
            (None, _) => COMPATIBLE,
        };
        let base_url = match text("base_url").as_deref().or(address) {
            _ if matches!(row.wire, Wire::Command | Wire::Embedded) => String::new(),
            Some(given) => normal_url(given, &row).map_err(|cause| {
                Error::setup(
                    format!("the address of {name} {cause}"),
                    "write it like http://localhost:8000/v1",
                )
            })?,
            None if row.base_url.is_empty() => {
                let hint = format!(
                    "set `{}` or `{}` in the config",
                    key_of("base_url"),
                    key_of("command")
                );
                return Err(Error::setup(
                    format!("the provider {name} has no address"),
                    hint,
                ));
            }
            None => row.base_url.to_owned(),
        };
        let host = |url: &str| {
            Url::parse(url)
                .ok()
                .and_then(|url| url.host().map(|host| host.to_owned()))
        };
        let redirected = host(&base_url) != host(row.base_url)
            || (row.wire == Wire::Ollama && base_url != row.base_url);
        let is_openai = matches!(host(&base_url), Some(Host::Domain(domain)) if domain.ends_with(".api.openai.com"));
        if name == "openai" && redirected && !is_openai {
            row = Row {
                name: row.name,
                key_variables: row.key_variables,
                models: row.models,
                ..COMPATIBLE
            };
        }
        let number = |field: &str| config.get::<f64>(&key_of(field));
        let price = number("input_price").zip(number("output_price"));
        let mut endpoint =
            Self {
                name: name.to_owned(),
                key: key_source(&row, text("api_key_env"), text("api_key_command"), config),
                model: text("model"),
                timeout: config.duration(&format!("timeouts.{name}")).unwrap_or(
                    Duration::from_secs(if matches!(row.wire, Wire::Ollama | Wire::Command) {
                        300
                    } else {
                        120
                    }),
                ),
                max_concurrent: 0,
                context_tokens: config.get(&key_of("context_tokens")),
                price: price.map(|(input, output)| Price {
                    input,
                    cached: number("cached_input_price").unwrap_or(input),
                    output,
                }),
                row,
                base_url,
                redirected,
                command,
            };
        let is_server = !endpoint.base_url.is_empty();
        let usual = if endpoint.is_on_this_machine() && (!is_server || !endpoint.is_vendor()) {
            2
        } else {
            8
        };
        endpoint.max_concurrent = match config
            .get::<i64>(&key_of("max_concurrent"))
            .or(config.get("rate_limiting.max_concurrent"))
        {
            _ if row.wire == Wire::Embedded => 1,
            Some(..=0) => 1024,
            Some(set) => set as usize,
            None => usual,
        };
        Ok(endpoint)
    }

    /// A hosted service's row, spoken to in that service's own way.
    pub(crate) fn is_vendor(&self) -> bool {
        self.row.wire != Wire::Ollama && !self.row.base_url.is_empty()
    }

    pub(crate) fn is_loopback(&self) -> bool {
        Url::parse(&self.base_url).is_ok_and(|url| match url.host() {
            Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        })
    }

    pub(crate) fn is_on_this_machine(&self) -> bool {
        self.base_url.is_empty() || self.is_loopback()
    }

    pub(crate) fn has_key(&self) -> bool {
        matches!(
            self.key,
            KeySource::Variable { value: Some(_), .. } | KeySource::Command(_)
        )
    }

    /// Refuses a provider that cannot work without a key and has none.
    pub(crate) fn require_key(&self) -> Result<()> {
        match &self.key {
            KeySource::Variable { name, value: None }
                if (self.is_vendor() && !self.redirected)
                    || !self.row.key_variables.contains(&name.as_str()) =>
            {
                Err(Error::setup(
                    format!("{} needs a key, and {name} is not set", self.name),
                    format!("set {name}, or choose another provider with -p"),
                ))
            }
            _ => Ok(()),
        }
    }

    /// Where the user would change the key.
    pub(crate) fn key_name(&self) -> String {
        match &self.key {
            KeySource::Variable { name, .. } => name.clone(),
            KeySource::Command(_) => format!("`providers.{}.api_key_command`", self.name),
            KeySource::None => format!("`providers.{}.api_key_env`", self.name),
        }
    }

    pub(crate) fn default_model(&self) -> Option<&str> {
        self.model
            .as_deref()
            .or(self.row.models.first().map(|(name, _)| *name))
    }

    /// The model, if that is settled without asking the server. Another server behind OpenAI's variables will not have OpenAI's.
    pub(crate) fn fixed_model(&self) -> Option<&str> {
        if self.is_vendor() {
            self.default_model()
        } else {
            self.model.as_deref()
        }
    }

    /// None when it is not known. A gateway on this machine may well charge, so only our own models are free.
    pub(crate) fn price(&self, model: &str, prompt_tokens: u64) -> Option<Price> {
        let listed = self
            .row
            .models
            .iter()
            .find(|(name, _)| *name == model)
            .map(|(_, price)| *price);
        let listed = listed.map(|price| match catalog::long_prompt_surcharge(model) {
            Some((from, factor)) if prompt_tokens > from => price.times(factor),
            _ => price,
        });
        let is_own = self.row.wire == Wire::Embedded
            || (self.row.wire == Wire::Ollama && self.is_loopback() && !model.ends_with("cloud"));
        self.price.or(listed).or(is_own.then_some(Price::FREE))
    }
}

fn key_source(
    row: &Row,
    variable: Option<String>,
    command: Option<String>,
    config: &Config,
) -> KeySource {
    let known = row
        .key_variables
        .iter()
        .find(|name| config.env.get(name).is_some())
        .or(row.key_variables.first());
    let is_own_choice = variable.is_some();
    let variable = variable.or(known.map(|name| (*name).to_owned()));
    let value = variable
        .as_ref()
        .and_then(|name| config.env.get(name))
        .map(str::to_owned);
    match (variable, command) {
        (_, Some(command)) if value.is_none() || !is_own_choice => KeySource::Command(command),
        (Some(name), _) => KeySource::Variable { name, value },
        (None, _) => KeySource::None,
    }
}

fn normal_url(given: &str, row: &Row) -> Result<String, String> {
    let given = given.trim();
    let bare = !given.contains("://");
    let written = match given {
        "ollama.com" => "https://ollama.com".to_owned(),
        _ if bare && row.wire == Wire::Ollama => with_ollama_port(given),
        _ => given.to_owned(),
    };
    let mut url = Url::parse(&written).map_err(|error| format!("is not a URL: {error}"))?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err("must start with http:// or https://".into());
    }
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
        return Err("must hold no password or query; give the key through a variable".into());
    }
    // Ollama's variable is also its server's bind address.
    if matches!(url.host_str(), Some("0.0.0.0" | "[::]")) {
        let _ = url.set_ip_host(IpAddr::from([127, 0, 0, 1]));
    }
    let base = url
        .as_str()
        .trim_end_matches('/')
        .trim_end_matches("/chat/completions");
    Ok(match row.wire {
        Wire::Ollama => base
            .trim_end_matches("/v1")
            .trim_end_matches("/api")
            .to_owned(),
        _ if base.ends_with("/v1") => base.to_owned(),
        _ => format!("{base}{}", row.url_suffix),
    })
}

fn with_ollama_port(given: &str) -> String {
    let (authority, path) = given.split_at(given.find('/').unwrap_or(given.len()));
    let authority = match authority.parse::<std::net::Ipv6Addr>() {
        Ok(address) => format!("[{address}]"),
        Err(_) if authority.starts_with(':') => format!("127.0.0.1{authority}"),
        Err(_) => authority.to_owned(),
    };
    let has_port = authority
        .rsplit(']')
        .next()
        .is_some_and(|tail| tail.contains(':'));
    format!(
        "http://{authority}{}{path}",
        if has_port { "" } else { ":11434" }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_each_vendor_writes_them() {
        for (provider, given, expected) in [
            ("ollama", "box", "http://box:11434"),
            ("ollama", ":9", "http://127.0.0.1:9"),
            ("ollama", "0.0.0.0", "http://127.0.0.1:11434"),
            ("ollama", "::", "http://127.0.0.1:11434"),
            ("ollama", "[::1]:9/x/", "http://[::1]:9/x"),
            ("ollama", "http://box", "http://box"),
            ("ollama", "ollama.com", "https://ollama.com"),
            ("groq", "https://g.test", "https://g.test/openai/v1"),
            ("together", "https://t.test/v1/", "https://t.test/v1"),
            ("anthropic", "https://a.test", "https://a.test/v1"),
            (
                "openai",
                "http://o.test/v1/chat/completions",
                "http://o.test/v1",
            ),
        ] {
            assert_eq!(
                normal_url(given, catalog::row(provider).unwrap()).as_deref(),
                Ok(expected)
            );
        }
        assert!(normal_url("localhost:8000", &COMPATIBLE).is_err());
    }
}
