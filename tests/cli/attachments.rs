//! Pictures, PDFs and pages.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use img_parts::png::PngChunk;
use serde_json::json;

use crate::support::{Act, Client, Endpoint, Home};

/// A PNG of 1,500 by 1,000 pixels, with `filling` in their place.
fn picture(filling: &[u8]) -> Vec<u8> {
    let chunk = |kind: &[u8; 4], contents: &[u8]| {
        let chunk = PngChunk::new(*kind, contents.to_vec().into());
        chunk.encoder().bytes().to_vec()
    };
    [
        b"\x89PNG\r\n\x1a\n".to_vec(),
        chunk(b"IHDR", b"\0\0\x05\xdc\0\0\x03\xe8\x08\x02\0\0\0"),
        chunk(b"IDAT", filling),
        chunk(b"IEND", b""),
    ]
    .concat()
}

fn pdf(pages: &[&str]) -> Vec<u8> {
    annotated_pdf(pages, "")
}

/// Each page has the annotation.
fn annotated_pdf(pages: &[&str], annotation: &str) -> Vec<u8> {
    let kids = String::from_iter((0..pages.len()).map(|index| format!("{} 0 R ", 4 + 2 * index)));
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".into(),
        format!(
            "<</Type/Pages/Kids[{kids}]/Count {}/MediaBox[0 0 300 300]>>",
            pages.len()
        ),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".into(),
    ];
    for words in pages {
        let content = format!("BT /F 12 Tf 20 200 Td ({words}) Tj ET");
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {} 0 R/Annots[{} 0 R]>>",
            objects.len() + 2,
4 + 2 * pages.len()
        ));
        objects.push(format!(
            "<</Length {}>>\nstream\n{content}\nendstream",
            content.len()
        ));
    }
    objects.push(format!("<<{annotation}>>"));
    let (mut file, mut places, size) = ("%PDF-1.4\n".to_owned(), String::new(), objects.len() + 1);
    for (object, number) in objects.iter().zip(1..) {
        places += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let start = file.len();
    format!("{file}xref\n0 {size}\n0000000000 65535 f \n{places}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n").into()
}

fn seeing() -> Endpoint {
    Endpoint::new(|seen| match seen.path.as_str() {
        "/api/show" => Act::status(
            200,
            json!({"capabilities": if seen.body["model"] == "blind" { ["completion"] } else { ["vision"] }}),
        ),
        path if path.ends_with("/responses") => Act::status(
            200,
            json!({"output": [{"type": "message", "content": [{"text": "A cat"}]}]}),
        ),
        _ => Act::Say("A cat".into()),
    })
}

#[test]
fn a_picture_goes_to_each_wire_in_its_own_form() {
    let (endpoint, bytes) = (seeing(), picture(b"pixels"));
    let (data, url) = (
        STANDARD.encode(&bytes),
        format!("data:image/png;base64,{}", STANDARD.encode(&bytes)),
    );
    for (wire, place, sent) in [
        ("chat", "/messages/1/content/0/image_url/url", &url),
        ("responses", "/input/0/content/0/image_url", &url),
        ("anthropic", "/messages/0/content/0/source/data", &data),
        ("ollama", "/messages/1/images/0", &data),
    ] {
        let home = Home::new().config(&format!(
            "[providers.own]\nbase_url = '{}'\nwire = '{wire}'\nmodel = 'm'",
            endpoint.url
        ));
        home.write("work/a.png", &bytes);
        for flags in [&["-f", "a.png"][..], &["-c"]] {
            home.run(&[&["ask", "What is it?"], flags].concat())
                .exits(0);
            assert_eq!(
                endpoint.calls().pop().unwrap().body.pointer(place),
                Some(&json!(sent)),
                "{wire}"
            );
        }
    }
}

#[test]
fn a_model_that_cannot_see_is_an_error_that_says_so() {
    let endpoint = seeing();
    let home = Home::new()
        .env("OLLAMA_HOST", &endpoint.url)
        .config("providers.own.command = 'echo A cat'");
    home.write("work/a.png", picture(b"pixels"))
        .write("work/scan.pdf", pdf(&[""]));
    for (flags, said) in [
        (
            ["-f", "a.png", "-m", "ollama:blind"],
            "ollama:blind cannot see",
        ),
        (["-f", "a.png", "-p", "own"], "own cannot see"),
        (
            ["-f", "scan.pdf", "-m", "ollama:other"],
            "cannot read a PDF's pages",
        ),
        (["-f", "a.png", "-p", "host"], "holds only text"),
    ] {
        home.run(&[&["ask", "What is it?"], &flags[..]].concat())
            .exits(2)
            .says(said);
    }
    assert!(endpoint.calls().iter().all(|call| call.path == "/api/show"));
}

#[test]
fn a_picture_counts_in_a_budget_has_a_limit_and_is_stored_once() {
    let endpoint = seeing();
    let home = Home::with(&endpoint);
    let filling = Vec::from_iter((0..600_000_u32).map(|at| (at % 251) as u8));
    home.write("work/a.png", picture(&filling))
        .write("work/huge.png", picture(&vec![0; 21 << 20]))
        .write("work/b.txt", "more");
    home.run(&["ask", "What?", "-f", "a.png", "--max-total-tokens", "2000"])
        .exits(4);
    home.run(&["ask", "What?", "-f", "huge.png"])
        .exits(2)
        .says("20 MiB");
    assert!(endpoint.calls().is_empty());
    home.run(&["runs", "resume", "--max-total-tokens", "9000"])
        .exits(0);
    assert!(endpoint.calls()[0].body.to_string().len() > 800_000);
    home.run(&["ask", "And now?", "-c", "-f", "b.txt"]).exits(0);
    assert!(home.database_bytes().len() < 1_200_000);
}

#[test]
fn a_pdf_goes_as_its_pages_or_whole_if_they_have_no_text() {
    let endpoint = seeing();
    let home = Home::with(&endpoint);
    home.write("work/a.pdf", pdf(&["First words", "", "Last words"]))
        .write("work/scan.pdf", pdf(&[""]))
        .write("work/bad.pdf", "%PDF-1.4\nno");
    home.run(&["ask", "What?", "-f", "a.pdf"])
        .exits(0)
        .says("a.pdf page 2");
    let sent = endpoint.calls()[0].question();
    assert!(
        sent.contains("[page 1]\nFirst words") && sent.contains("[page 3]\nLast words"),
        "{sent}"
    );
    home.run(&["ask", "Sound?", "-f", "a.pdf", "--verdict"])
        .exits(2)
        .says("page 2");
    home.run(&["ask", "What?", "-f", "bad.pdf"])
        .exits(2)
        .says("damaged");
    home.pipe(pdf(&[""]), &["ask", "What?"]).exits(0);
    assert_eq!(
        endpoint.calls()[1].body["messages"][1]["content"][0]["type"],
        "file"
    );
}

#[test]
fn an_address_is_fetched_in_a_shell_and_never_over_mcp() {
    let endpoint = seeing();
    let site = Endpoint::site(|_| {
        Act::status(200, "<script>no</script><p>The page</p>")
            .with_header("content-type", "text/html")
    });
    let (home, address) = (Home::with(&endpoint), format!("{}/a?token=hush", site.url));
    home.write("work/a.png", picture(b"pixels"));
    home.run(&["ask", "What?", "-f", &address]).exits(0);
    let sent = endpoint.calls()[0].question();
    assert!(
        sent.contains("/a\">\nThe page\n") && !sent.contains("hush"),
        "{sent}"
    );

    let mut client = Client::start(&home, &[]);
    client.refusal("ask", json!({"problem": "What?", "files": [address]}));
    assert_eq!(site.requests().len(), 1);
    client.call("ask", json!({"problem": "What?", "files": ["a.png"]}));
    assert_eq!(
        endpoint.calls()[1].body["messages"][1]["content"][0]["type"],
        "image_url"
    );
}

#[test]
fn a_filled_form_is_read_whatever_a_download_has_put_around_it() {
    let endpoint = seeing();
    let home = Home::with(&endpoint);
    let form = annotated_pdf(&["Total:"], "/T(total)/V(42)");
    home.write("work/form.pdf", [b"\r\n", &*form, &[0; 2000]].concat())
        .write("work/a.heic", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic");
    home.run(&["ask", "Sum?", "-f", "form.pdf"]).exits(0);
    let prompt = endpoint.calls()[0].prompt();
    assert!(prompt.contains("Total:\n[field total: 42]"), "{prompt}");
    let refused = home.run(&["ask", "What?", "-f", "a.heic"]);
    refused.exits(2).says("save it as PNG");
}
