//! A server's address as the user wrote it, in the form that requests are built on.

use std::net::IpAddr;

use url::{ParseError, Url};

use super::catalog::{Row, WireKind};

/// The error says what is wrong with the address.
pub(super) fn normalised(written: &str, row: &Row) -> Result<String, String> {
    if row.wire == WireKind::Ollama {
        return as_ollama_reads_it(written);
    }
    let mut base = checked_url(written)?;
    if let Some(root) = base.strip_suffix("/v1/messages") {
        base = format!("{root}/v1");
    }
    Ok(if base.ends_with("/v1") {
        base
    } else {
        base + row.url_suffix
    })
}

/// Its variable is written in all the ways that its own programs take.
fn as_ollama_reads_it(written: &str) -> Result<String, String> {
    let base = match written {
        "ollama.com" => checked_url("https://ollama.com"),
        _ if written.contains("://") => checked_url(written),
        _ => checked_url(&with_scheme_and_port(written)),
    };
    Ok(base?
        .trim_end_matches("/v1")
        .trim_end_matches("/api/chat")
        .trim_end_matches("/api/generate")
        .trim_end_matches("/api")
        .to_owned())
}

fn with_scheme_and_port(written: &str) -> String {
    let (authority, path) = written.split_at(written.find('/').unwrap_or(written.len()));
    let authority = match authority.parse::<std::net::Ipv6Addr>() {
        Ok(address) => format!("[{address}]"),
        Err(_) if authority.starts_with(':') => format!("127.0.0.1{authority}"),
        Err(_) => authority.to_owned(),
    };
    let has_port = authority
        .rsplit(']')
        .next()
        .is_some_and(|tail| tail.contains(':'));
    let port = if has_port { "" } else { ":11434" };
    format!("http://{authority}{port}{path}")
}

/// The address without a trailing slash, and without the path that people copy along with it.
fn checked_url(written: &str) -> Result<String, String> {
    let mut url = match Url::parse(written) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => url,
        Ok(_) | Err(ParseError::RelativeUrlWithoutBase) => {
            return Err("must start with http:// or https://".into());
        }
        Err(error) => return Err(format!("is not a URL: {error}")),
    };
    if !url.username().is_empty() || url.password().is_some() {
        return Err("must hold no password; give the key through a variable".into());
    }
    // People copy the address that a server binds to.
    if matches!(url.host_str(), Some("0.0.0.0" | "[::]")) {
        let _ = url.set_ip_host(IpAddr::from([127, 0, 0, 1]));
    }
    Ok(url
        .as_str()
        .trim_end_matches('/')
        .trim_end_matches("/chat/completions")
        .trim_end_matches("/responses")
        .to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::catalog;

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
            ("ollama", "http://box/api/chat", "http://box"),
            ("ollama", "box/api/generate", "http://box:11434"),
            ("anthropic", "http://a.test/v1/messages", "http://a.test/v1"),
            ("groq", "https://g.test", "https://g.test/openai/v1"),
            ("together", "https://t.test/v1/", "https://t.test/v1"),
            ("anthropic", "https://a.test", "https://a.test/v1"),
            (
                "openai",
                "http://o.test/v1/chat/completions",
                "http://o.test/v1",
            ),
        ] {
            let row = catalog::row(provider).unwrap();
            assert_eq!(normalised(given, row).unwrap(), expected);
        }
        for given in ["localhost:8000", "127.0.0.1:8000/v1", "box"] {
            let fault = normalised(given, &catalog::COMPATIBLE).unwrap_err();
            assert_eq!(fault, "must start with http:// or https://");
        }
    }
}
