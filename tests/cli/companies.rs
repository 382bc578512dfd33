//! Azure, gateways, and what env files do to a value.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::Arc;

use crate::support::{Endpoint, Home, Script};

const KEY: &str = "key-4f9a2b7c1d";

fn model() -> Endpoint {
    Endpoint::scripted(Script::sure("42"))
}

#[test]
fn azure_is_reached_by_any_of_its_addresses() {
    let deployment = "/openai/deployments/demo/chat/completions";
    for (given, path) in [
        ("/".to_owned(), "/openai/v1/chat/completions".to_owned()),
        ("/openai/v1/".into(), "/openai/v1/chat/completions".into()),
        (
            "/openai/deployments/demo".into(),
            format!("{deployment}?api-version=1"),
        ),
        (
            format!("{deployment}?api-version=2"),
            format!("{deployment}?api-version=2"),
        ),
    ] {
        let endpoint = model();
        let home = Home::new()
            .env("AZURE_OPENAI_API_KEY", KEY)
            .env("AZURE_OPENAI_ENDPOINT", &format!("{}{given}", endpoint.url))
            .env("OPENAI_API_VERSION", "1");
        assert_eq!(
            home.json(&["ask", "Why?", "-m", "demo"])["provider"],
            "azure"
        );
        let call = endpoint.calls().remove(0);
        assert_eq!((call.path, call.headers["api-key"].as_str()), (path, KEY));
        assert!(!call.headers.contains_key("authorization"));
    }
}

#[test]
fn azures_list_of_models_names_no_deployment() {
    let endpoint = model();
    Home::new()
        .env("AZURE_OPENAI_API_KEY", KEY)
        .env("AZURE_OPENAI_ENDPOINT", &endpoint.url)
        .run(&["ask", "Why?"])
        .exits(2)
        .says("name your deployment with -m");
    assert!(endpoint.calls().is_empty());
}

#[test]
fn a_key_for_azure_with_no_address_stops_nobody_else() {
    let endpoint = model();
    let home = Home::with(&endpoint)
        .env("AZURE_OPENAI_API_KEY", KEY)
        .config("providers.auto_fallback = true");
    home.run(&["ask", "Why?"]).exits(0);
    home.run(&["ask", "Why?", "-p", "azure"])
        .exits(2)
        .says("AZURE_OPENAI_ENDPOINT");
}

#[test]
fn a_gateway_gets_its_headers_and_its_query_and_nobody_sees_them() {
    let endpoint = model();
    let home = Home::new().config(&format!(
        "[providers.gate]\nbase_url = '{}/v1?token=query-7d1e5a90'\nmodel = 'm'\n\
         headers = {{ X-Team = 'blue', Authorization = 'Token ${{GATE_KEY}}' }}",
        endpoint.url
    ));
    home.run(&["ask", "Why?", "-p", "gate"])
        .exits(2)
        .says("needs GATE_KEY");

    let home = home.env("GATE_KEY", KEY);
    let shown = home
        .run(&[
            "ask",
            &format!("Is {KEY} query-7d1e5a90?"),
            "-p",
            "gate",
            "--json",
        ])
        .exits(0)
        .stdout
        + &home.run(&["config", "show"]).stdout
        + &home.run(&["providers", "--json"]).stdout;
    assert!(
        !shown.contains(KEY) && !shown.contains("7d1e5a90"),
        "{shown}"
    );
    let call = endpoint.calls().remove(0);
    assert_eq!(
        [
            &call.path,
            &call.headers["x-team"],
            &call.headers["authorization"]
        ],
        [
            "/v1/chat/completions?token=query-7d1e5a90",
            "blue",
            &format!("Token {KEY}")
        ]
    );
}

#[test]
fn the_older_address_variable_holds_and_quotes_are_taken_off() {
    let endpoint = model();
    let home = Home::new()
        .env("OPENAI_API_BASE", &format!("\"{}/v1\"", endpoint.url))
        .env("OPENAI_API_KEY", &format!("\"{KEY}\""))
        .env("LLM_MODEL", "'m'");
    // Until this holds, a run would leave loopback.
    home.run(&["config", "show"]).prints(&endpoint.url);
    assert_eq!(home.json(&["ask", "Why?"])["model"], "m");
    assert_eq!(
        endpoint.calls()[0].headers["authorization"],
        format!("Bearer {KEY}")
    );
}

#[test]
fn anthropics_key_goes_in_one_header() {
    for (variable, address, expected) in [
        (
            "ANTHROPIC_API_KEY",
            "http://api.anthropic.com",
            "authorization",
        ),
        ("ANTHROPIC_API_KEY", "http://gateway.test", "x-api-key"),
        (
            "ANTHROPIC_AUTH_TOKEN",
            "http://gateway.test",
            "authorization",
        ),
    ] {
        let proxy = model();
        Home::new()
            .env(variable, KEY)
            .env("ANTHROPIC_BASE_URL", address)
            .env("HTTP_PROXY", &proxy.url)
            .json(&["ask", "Why?", "-p", "anthropic"]);
        let mut headers = proxy.calls().remove(0).headers;
        headers.retain(|_, value| value.ends_with(KEY));
        assert_eq!(Vec::from_iter(headers.keys()), [expected]);
    }
}

#[test]
fn an_untrusted_certificate_is_a_fault_of_the_set_up() {
    use rustls::pki_types::pem::PemObject;
    use rustls::pki_types::{CertificateDer, PrivateKeyDer};

    let pem = include_bytes!("../fixtures/self-signed.pem");
    #[allow(deprecated)]
    let config = rustls::ServerConfig::builder_with_provider(
        rustls::crypto::ring::default_provider().into(),
    )
    .with_safe_default_protocol_versions()
    .unwrap()
    .with_no_client_auth()
    .with_single_cert(
        vec![CertificateDer::from_pem_slice(pem).unwrap()],
        PrivateKeyDer::from_pem_slice(pem).unwrap(),
    )
    .map(Arc::new)
    .unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let home = Home::new()
        .env(
            "LLM_BASE_URL",
            &format!("https://{}/v1", listener.local_addr().unwrap()),
        )
        .env("LLM_MODEL", "m");
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream = rustls::StreamOwned::new(
                rustls::ServerConnection::new(config.clone()).unwrap(),
                socket,
            );
            let body = r#"{"choices": [{"message": {"content": "42"}}]}"#;
            let _ = stream.read(&mut [0; 1]).and_then(|_| {
                write!(
                    stream,
                    "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}",
                    body.len()
                )
            });
            let _ = stream.read_to_end(&mut Vec::new());
        }
    });
    home.run(&["ask", "Why?"]).exits(2).says("SSL_CERT_FILE");
    home.write("work/lab.pem", pem);
    home.env("SSL_CERT_FILE", "lab.pem")
        .run(&["ask", "Why?"])
        .exits(0)
        .prints("42");
}
