//! Fetches a page, or a search's results, as readable text.

use std::net::SocketAddr;
use std::str::FromStr;

use encoding_rs::Encoding;
use serde::Deserialize;
use url::{Host, Url};

use super::{Effect, Output, Parameter, Tool, address};
use crate::config::{Access, Config, Key, Kind, Seconds};
use crate::error::with_causes;
use crate::text::{self, encoding};
use crate::{Result, hub};

const MAX_BODY_BYTES: usize = 2 << 20;
const MAX_TEXT_CHARS: usize = 8000;
const MAX_REDIRECTS: usize = 5;
const MAX_RESULTS: usize = 10;
const DUCKDUCKGO: &str = "https://html.duckduckgo.com/html/";

#[derive(Deserialize)]
pub(super) struct WebFetch {
    timeout: Seconds,
    #[serde(default)]
    allow_hosts: Vec<String>,
    searxng_url: Option<String>,
}

pub(super) enum Target {
    Page(Url),
    Search(String),
}

struct Page {
    text: String,
    is_html: bool,
    cut: bool,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Hit {
    title: String,
    url: String,
    #[serde(default)]
    content: String,
}

impl FromStr for Target {
    type Err = String;

    fn from_str(input: &str) -> Result<Self, String> {
        let input = input.trim();
        if let Some((prefix, words)) = input.split_once(':')
            && prefix.eq_ignore_ascii_case("search")
        {
            return Ok(Self::Search(words.trim().into()));
        }
        let scheme = if input.contains("://") {
            ""
        } else {
            "https://"
        };
        let url = Url::parse(&format!("{scheme}{input}"));
        url.map(Self::Page)
            .map_err(|error| format!("not a URL: {error}"))
    }
}

impl Tool for WebFetch {
    const NAME: &str = "web_fetch";
    const DESCRIPTION: &str = "Reads a web page, or searches the web.";
    const INPUT: Parameter = Parameter {
        name: "url",
        description: "A URL, or search:WORDS",
    };
    const EFFECT: Effect = Effect::ReachesNetwork;

    type Arguments = Target;

    fn keys() -> Vec<Key> {
        vec![
            Key::new(
                "web_fetch.timeout",
                Kind::Duration,
                "Time limit of one fetch",
            )
            .variable("WEB_FETCH_TIMEOUT")
            .default(15)
            .access(Access::Narrow),
            Key::new(
                "web_fetch.allow_hosts",
                Kind::Names,
                "Private hosts that may be fetched, as HOST or HOST:PORT",
            )
            .example(["wiki.internal"]),
            Key::new(
                "web_fetch.searxng_url",
                Kind::Text,
                "A SearXNG server to search with; unset, DuckDuckGo",
            )
            .example("http://localhost:8888"),
        ]
    }

    fn new(config: &Config) -> Result<Self> {
        config.section(Self::NAME)
    }

    async fn call(&self, target: Target) -> Output {
        let work = async {
            match target {
                Target::Page(url) => self.read(url).await,
                Target::Search(words) => self.search(&words).await,
            }
        };
        let output = tokio::time::timeout(self.timeout.duration(), work).await;
        output.map_err(|_| format!("no answer within {}", self.timeout))?
    }
}

impl WebFetch {
    async fn read(&self, url: Url) -> Output {
        let page = self.get(url, false).await?;
        let text = if page.is_html {
            tokio::task::spawn_blocking(move || readable(&page.text))
                .await
                .unwrap_or_default()
        } else {
            page.text
        };
        let shown = text::clip(text.trim(), MAX_TEXT_CHARS);
        let is_cut = page.cut || shown.len() != text.trim().len();
        Ok(format!(
            "{shown}{}",
            if is_cut {
                "\n(the rest of the page is left out)"
            } else {
                ""
            }
        ))
    }

    async fn search(&self, words: &str) -> Result<String, String> {
        let url = |base: &str, query: &[(&str, &str)]| {
            Url::parse_with_params(base, query)
                .map_err(|error| format!("bad search address: {error}"))
        };
        let hits = match &self.searxng_url {
            Some(base) => {
                #[derive(Deserialize)]
                struct Results {
                    results: Vec<Hit>,
                }
                let base = format!(
                    "{}/search",
                    base.trim_end_matches('/').trim_end_matches("/search")
                );
                let page = self
                    .get(url(&base, &[("q", words), ("format", "json")])?, true)
                    .await?;
                serde_json::from_str::<Results>(&page.text)
                    .map_err(|_| "SearXNG gave no JSON; add json to its search.formats")?
                    .results
            }
            None => duckduckgo_hits(
                &self
                    .get(url(DUCKDUCKGO, &[("q", words)])?, false)
                    .await?
                    .text,
            ),
        };
        let entry = |(hit, number): (&Hit, usize)| {
            format!(
                "{number}. {}\n{}\n{}",
                text::one_line(&hit.title, 200),
                hit.url,
                text::one_line(&hit.content, 400)
            )
        };
        let entries: Vec<_> = hits.iter().zip(1..=MAX_RESULTS).map(entry).collect();
        if entries.is_empty() {
            Err("the search gave no results, or was turned away".into())
        } else {
            Ok(entries.join("\n\n"))
        }
    }

    /// Follows redirects by hand, so that each hop is judged. `from_config` vouches for the first address alone.
    async fn get(&self, mut url: Url, mut from_config: bool) -> Result<Page, String> {
        let failed = |error: reqwest::Error| with_causes(&error.without_url());
        for _ in 0..=MAX_REDIRECTS {
            let addresses = self.judge(&url, std::mem::take(&mut from_config)).await?;
            // The connection goes to the addresses that were judged, whatever a second look-up would say.
            let mut client =
                hub::http::client_builder().redirect(reqwest::redirect::Policy::none());
            client = client.resolve_to_addrs(url.host_str().unwrap_or_default(), &addresses);
            if !addresses.iter().all(|found| address::is_public(found.ip())) {
                client = client.no_proxy();
            }
            let mut response = client
                .build()
                .map_err(failed)?
                .get(url.clone())
                .send()
                .await
                .map_err(failed)?;
            let header = |name: &str| {
                response
                    .headers()
                    .get(name)
                    .and_then(|value| value.to_str().ok())
                    .map(str::to_owned)
            };
            if let Some(target) = header("location").filter(|_| response.status().is_redirection())
            {
                url = url
                    .join(&target)
                    .map_err(|error| format!("bad redirect: {error}"))?;
                continue;
            }
            if response.status() == reqwest::StatusCode::ACCEPTED
                && url.as_str().starts_with(DUCKDUCKGO)
            {
                return Err("DuckDuckGo asks for proof that this is a person; `web_fetch.searxng_url` in the config names another way to search".into());
            }
            if !response.status().is_success() {
                return Err(format!("the server answered {}", response.status()));
            }
            let content_type = header("content-type").unwrap_or_default().to_lowercase();
            let mut body = Vec::new();
            while body.len() <= MAX_BODY_BYTES
                && let Some(chunk) = response.chunk().await.map_err(failed)?
            {
                body.extend(chunk);
            }
            return decode(&body, &content_type);
        }
        Err(format!("more than {MAX_REDIRECTS} redirects"))
    }

    async fn judge(&self, url: &Url, vouched: bool) -> Result<Vec<SocketAddr>, String> {
        let (Some(host), Some(port), "http" | "https") =
            (url.host(), url.port_or_known_default(), url.scheme())
        else {
            return Err("only http and https addresses can be fetched".into());
        };
        let addresses: Vec<SocketAddr> = match host {
            Host::Ipv4(address) => vec![(address, port).into()],
            Host::Ipv6(address) => vec![(address, port).into()],
            Host::Domain(name) => tokio::net::lookup_host((name, port))
                .await
                .map_err(|error| format!("cannot find {name}: {error}"))?
                .collect(),
        };
        let names = [host.to_string(), format!("{host}:{port}")];
        let is_allowed = vouched
            || self
                .allow_hosts
                .iter()
                .any(|allowed| names.contains(&allowed.to_lowercase()));
        if is_allowed || addresses.iter().all(|found| address::is_public(found.ip())) {
            return Ok(addresses);
        }
        Err(format!(
            "{host} is a loopback, private or link-local address; `web_fetch.allow_hosts` in the config can allow it"
        ))
    }
}

fn decode(body: &[u8], content_type: &str) -> Result<Page, String> {
    let start = String::from_utf8_lossy(&body[..body.len().min(2048)]).to_lowercase();
    let charset = |text: &str| {
        let label = text
            .split_once("charset=")?
            .1
            .trim_start_matches(['"', '\'']);
        Encoding::for_label(
            label
                .split(['"', '\'', ';', ' ', '>', '/'])
                .next()?
                .as_bytes(),
        )
    };
    let is_cut = body.len() > MAX_BODY_BYTES;
    let kept = if is_cut {
        encoding::before_cut(&body[..MAX_BODY_BYTES])
    } else {
        body
    };
    let text = encoding::decode_as(kept, charset(content_type).or_else(|| charset(&start))).text;
    let is_text = content_type.is_empty()
        || ["text", "json", "xml", "javascript", "yaml"]
            .iter()
            .any(|kind| content_type.contains(kind));
    if !is_text || text.contains('\0') {
        return Err(format!("the page is not text ({content_type})"));
    }
    let is_html =
        content_type.contains("html") || (content_type.is_empty() && start.contains("<html"));
    Ok(Page {
        text: crate::secrets::scrub(&text),
        is_html,
        cut: is_cut,
    })
}

fn readable(html: &str) -> String {
    let config = html2text::config::with_decorator(html2text::render::TrivialDecorator::new());
    config
        .raw_mode(true)
        .allow_width_overflow()
        .string_from_read(html.as_bytes(), 10_000)
        .unwrap_or_default()
}

fn duckduckgo_hits(html: &str) -> Vec<Hit> {
    let link_text = |from: &str| {
        Some(
            readable(from.split_once('>')?.1.split_once("</a>")?.0)
                .trim()
                .to_owned(),
        )
    };
    let hit = |result: &str| {
        let link = Url::parse(DUCKDUCKGO)
            .ok()?
            .join(
                &result
                    .split_once("href=\"")?
                    .1
                    .split('"')
                    .next()?
                    .replace("&amp;", "&"),
            )
            .ok()?;
        // Results link through DuckDuckGo's own redirector.
        let url = link
            .query_pairs()
            .find(|(name, _)| name == "uddg")
            .map_or(link.to_string(), |(_, target)| target.into_owned());
        let content = result
            .split_once("result__snippet")
            .and_then(|(_, snippet)| link_text(snippet))
            .unwrap_or_default();
        Some(Hit {
            title: link_text(result)?,
            url,
            content,
        })
    };
    html.split("class=\"result__a\"")
        .skip(1)
        .filter_map(hit)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_duckduckgo_results() {
        let html = r#"<a rel="nofollow" class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.test%2Fx&amp;rut=1">A &amp; <b>B</b></a>
            <a class="result__snippet" href="/">Some <b>words</b></a>"#;
        assert_eq!(
            duckduckgo_hits(html),
            [Hit {
                title: "A & B".into(),
                url: "https://a.test/x".into(),
                content: "Some words".into()
            }]
        );
    }

    #[test]
    fn the_charset_comes_from_the_header_or_the_page() {
        assert_eq!(
            decode(b"caf\xe9", "text/plain; charset=iso-8859-1")
                .unwrap()
                .text,
            "café"
        );
        assert!(
            decode(b"<meta charset=\"gbk\">\xcb\xbc", "text/html")
                .unwrap()
                .text
                .ends_with('思')
        );
        assert!(decode(b"%PDF", "application/pdf").is_err());
    }
}
