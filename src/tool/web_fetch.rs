//! Fetches a page, or a search's results, as readable text.

use std::net::SocketAddr;

use async_trait::async_trait;
use encoding_rs::Encoding;
use serde::Deserialize;
use url::{Host, Url};

use super::{Body, Definition, Effect, Output, Parameter, Tool, address};
use crate::config::{Access, Key, Kind, Seconds};
use crate::error::with_causes;
use crate::hub::http;
use crate::pattern::{Pattern, pattern};
use crate::text::{self, encoding};

const MAX_BODY_BYTES: usize = 2 << 20;
const MAX_TEXT_CHARS: usize = 8000;
const MAX_REDIRECTS: usize = 5;
const MAX_RESULTS: usize = 10;
const MAX_BYTES_FOR_USER: usize = 20 << 20;
const PATIENCE_FOR_USER: Seconds = Seconds(60.0);
const DUCKDUCKGO: &str = "https://html.duckduckgo.com/html/";

pub(super) const DEFINITION: Definition = Definition {
    name: "web_fetch",
    description: "Reads a web page, or searches the web.",
    input: Parameter {
        name: "url",
        description: "A URL, or search:WORDS",
    },
    body: Body::Configured {
        effect: Effect::ReachesNetwork,
        switch_variable: None,
        keys,
        new: |config| Ok(Box::new(config.section::<WebFetch>("web_fetch")?)),
    },
};

#[derive(Deserialize)]
struct WebFetch {
    timeout: Seconds,
    #[serde(default)]
    allow_hosts: Vec<String>,
    searxng_url: Option<String>,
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

fn keys() -> Vec<Key> {
    let key = |name: &str, kind, help| Key::new(format!("web_fetch.{name}"), kind, help);
    vec![
        key("timeout", Kind::Duration, "Time limit of one fetch")
            .variable("WEB_FETCH_TIMEOUT")
            .default(15)
            .access(Access::Narrow),
        key(
            "allow_hosts",
            Kind::Names,
            "Private hosts that may be fetched, as HOST or HOST:PORT",
        )
        .example(["wiki.internal"]),
        key(
            "searxng_url",
            Kind::Text,
            "A SearXNG server to search with; unset, DuckDuckGo",
        )
        .example("http://localhost:8888"),
    ]
}

#[async_trait]
impl Tool for WebFetch {
    async fn call(&self, input: &str) -> Output {
        let input = input.trim();
        let work = async {
            match input.split_once(':') {
                Some((prefix, words)) if prefix.eq_ignore_ascii_case("search") => {
                    self.search(words.trim()).await
                }
                _ if input.contains("://") => self.read(input).await,
                _ => self.read(&format!("https://{input}")).await,
            }
        };
        let output = tokio::time::timeout(self.timeout.duration(), work).await;
        output.map_err(|_| format!("no answer within {}", self.timeout))?
    }
}

/// All that is at an address which the user has given, and which may so be a private one. A page comes as its text.
pub(crate) async fn fetch_for_user(url: Url) -> Result<Vec<u8>, String> {
    let fetcher = WebFetch {
        timeout: PATIENCE_FOR_USER,
        allow_hosts: Vec::from_iter(url.host().map(|host| host.to_string())),
        searxng_url: None,
    };
    let download = fetcher.download(url, true, MAX_BYTES_FOR_USER);
    let (body, content_type) = (tokio::time::timeout(fetcher.timeout.duration(), download).await)
        .map_err(|_| format!("no answer within {}", fetcher.timeout))??;
    text::check_size_within("it", body.len(), MAX_BYTES_FOR_USER).map_err(|error| error.message)?;
    Ok(match decode(&body, &content_type, MAX_BYTES_FOR_USER) {
        Ok(page) if page.is_html => readable(&page.text).into(),
        Ok(page) if !body.starts_with(b"%PDF-") => page.text.into(),
        _ => body,
    })
}

impl WebFetch {
    async fn read(&self, url: &str) -> Output {
        let url = Url::parse(url).map_err(|error| format!("not a URL: {error}"))?;
        let page = self.get(url, false).await?;
        let text = if page.is_html {
            tokio::task::spawn_blocking(move || readable(&page.text))
                .await
                .unwrap_or_default()
        } else {
            page.text
        };
        let shown = text::clip(text.trim(), MAX_TEXT_CHARS);
        if page.cut || shown.len() != text.trim().len() {
            return Ok(format!("{shown}\n(the rest of the page is left out)"));
        }
        Ok(shown.into())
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
                let base = base.trim_end_matches('/').trim_end_matches("/search");
                let query = [("q", words), ("format", "json")];
                let url = url(&format!("{base}/search"), &query)?;
                serde_json::from_str::<Results>(&self.get(url, true).await?.text)
                    .map_err(|_| "SearXNG gave no JSON; add json to its search.formats")?
                    .results
            }
            None => {
                let url = url(DUCKDUCKGO, &[("q", words)])?;
                duckduckgo_hits(&self.get(url, false).await?.text)
            }
        };
        let entry = |(hit, number): (&Hit, usize)| {
            let title = text::one_line(&hit.title, 200);
            let content = text::one_line(&hit.content, 400);
            format!("{number}. {title}\n{}\n{content}", hit.url)
        };
        let entries: Vec<_> = hits.iter().zip(1..=MAX_RESULTS).map(entry).collect();
        if entries.is_empty() {
            Err("the search gave no results, or was turned away".into())
        } else {
            Ok(entries.join("\n\n"))
        }
    }

    async fn get(&self, url: Url, from_config: bool) -> Result<Page, String> {
        let (body, content_type) = self.download(url, from_config, MAX_BODY_BYTES).await?;
        decode(&body, &content_type, MAX_BODY_BYTES)
    }

    /// A body, read until it is over `limit`, and its type. It follows redirects by hand, so that each hop is judged.
    /// `from_config` vouches for the first address alone.
    async fn download(
        &self,
        mut url: Url,
        mut from_config: bool,
        limit: usize,
    ) -> Result<(Vec<u8>, String), String> {
        let failed = |error: reqwest::Error| with_causes(&error.without_url());
        for _ in 0..=MAX_REDIRECTS {
            let addresses = self.judge(&url, std::mem::take(&mut from_config)).await?;
            // The connection goes to the addresses that were judged, whatever a second look-up would say.
            let mut client = http::client_builder().redirect(reqwest::redirect::Policy::none());
            client = client.resolve_to_addrs(url.host_str().unwrap_or_default(), &addresses);
            if !addresses.iter().all(|found| address::is_public(found.ip())) {
                client = client.no_proxy();
            }
            let request = client.build().map_err(failed)?.get(url.clone());
            let mut response = request.send().await.map_err(failed)?;
            let header = |name| http::header(response.headers(), name);
            if let Some(target) = header("location").filter(|_| response.status().is_redirection())
            {
                url = url
                    .join(target)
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
            while body.len() <= limit
                && let Some(chunk) = response.chunk().await.map_err(failed)?
            {
                body.extend(chunk);
            }
            return Ok((body, content_type));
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

fn decode(body: &[u8], content_type: &str, limit: usize) -> Result<Page, String> {
    let start = String::from_utf8_lossy(&body[..body.len().min(2048)]).to_lowercase();
    let charset = |text: &str| {
        let (_, rest) = text.split_once("charset=")?;
        let rest = rest.trim_start_matches(['"', '\'']);
        let label = rest.split(['"', '\'', ';', ' ', '>', '/']).next()?;
        Encoding::for_label(label.as_bytes())
    };
    let is_cut = body.len() > limit;
    let kept = if is_cut {
        encoding::before_cut(&body[..limit])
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

/// A table's row becomes a line. Drawn as a grid, a page that is laid out by tables would be mostly padding.
fn readable(html: &str) -> String {
    static CELL: Pattern = pattern!(r"(?i)<t[dh](?:\s[^>]*)?>");
    static ROW: Pattern = pattern!(r"(?i)<(?:tr|/?table)(?:\s[^>]*)?>");
    let html = CELL.replace_all(html, " | ");
    let html = ROW.replace_all(&html, "<br>");
    let config = html2text::config::with_decorator(html2text::render::TrivialDecorator::new());
    config
        .raw_mode(true)
        .allow_width_overflow()
        .string_from_read(html.as_bytes(), 10_000)
        .unwrap_or_default()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

fn duckduckgo_hits(html: &str) -> Vec<Hit> {
    let link_text = |from: &str| Some(readable(between(from, ">", "</a>")?).trim().to_owned());
    let hit = |result: &str| {
        let href = between(result, "href=\"", "\"")?.replace("&amp;", "&");
        let link = Url::parse(DUCKDUCKGO).ok()?.join(&href).ok()?;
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
            decode(b"caf\xe9", "text/plain; charset=iso-8859-1", 100)
                .unwrap()
                .text,
            "café"
        );
        assert!(
            decode(b"<meta charset=\"gbk\">\xcb\xbc", "text/html", 100)
                .unwrap()
                .text
                .ends_with('思')
        );
        assert!(decode(b"%PDF", "application/pdf", 100).is_err());
    }

    #[test]
    fn a_tables_row_is_a_line() {
        let text = readable("<table><tr><th>a<th>b</tr>\n<TR class=x><td>1</td><td>2</td></table>");
        let lines = Vec::from_iter(text.trim().lines().map(str::trim));
        assert_eq!(lines, ["| a | b", "| 1 | 2"]);
    }
}
