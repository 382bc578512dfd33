//! The text of a PDF. A process of its own reads it, since a damaged one can make the library crash, loop or fill the memory.

use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{Command, ExitCode, Stdio};

use memchr::memmem;
use pdf_extract::{
    Dictionary, Document, Object, PlainTextOutput, decode_text_string, output_doc_page,
};

use crate::{Error, Result};

/// With this as its only argument, rtk is that process.
pub(crate) const FLAG: &str = "--pdf-to-pages";
pub(super) const MOST_BYTES: usize = 64 << 20;
const END: &[u8] = b"%%EOF";

/// Each page's text, which is empty where none can be read. This blocks.
pub(super) fn pages(name: &str, pdf: &[u8]) -> Result<Vec<String>> {
    let read = || {
        let mut child = Command::new(std::env::current_exe()?)
            .arg(FLAG)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            stdin.write_all(pdf)?;
        }
        child.wait_with_output()
    };
    let unreadable = |cause: String| {
        Error::usage(
            format!("cannot read the PDF {name}: {cause}"),
            "save a new copy of it, with no password, or give its text",
        )
    };
    let done = read().map_err(|error| unreadable(error.to_string()))?;
    let ended_early = |_| Err("it is damaged, or takes over a minute or 2 GiB to read".into());
    (serde_json::from_slice(&done.stdout).unwrap_or_else(ended_early)).map_err(unreadable)
}

/// Takes a PDF on stdin, and prints its pages as JSON.
pub(crate) fn serve() -> ExitCode {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        for (resource, most) in [
            (Resource::Cpu, 60),
            (Resource::Data, 2 << 30),
            (Resource::Core, 0),
        ] {
            let most = Some(most);
            // It fails where the limit is lower already.
            let _ = setrlimit(
                resource,
                Rlimit {
                    current: most,
                    maximum: most,
                },
            );
        }
    }
    let mut pdf = Vec::new();
    let read = io::stdin()
        .read_to_end(&mut pdf)
        .map_err(|error| error.to_string());
    let printed = serde_json::to_writer(
        io::BufWriter::new(io::stdout()),
        &read.and_then(|_| pages_in(&pdf)),
    );
    ExitCode::from(u8::from(printed.is_err()))
}

fn pages_in(pdf: &[u8]) -> Result<Vec<String>, String> {
    // Downloads and mail programs put bytes around it.
    let start = memmem::find(pdf, b"%PDF-").unwrap_or_default();
    let end = memmem::rfind(pdf, END).map_or(pdf.len(), |at| at + END.len());
    let pdf = pdf.get(start..end).unwrap_or(pdf);
    let mut document =
        Document::load_mem(pdf).map_err(|error| format!("it is damaged ({error})"))?;
    if document.is_encrypted() {
        document.decrypt("").map_err(|_| "it needs a password")?;
    }
    let text_of = |(number, page)| {
        let mut text = String::new();
        let extract = || output_doc_page(&document, &mut PlainTextOutput::new(&mut text), number);
        match catch_unwind(AssertUnwindSafe(extract)) {
            Ok(Ok(())) if !text.trim().is_empty() => {
                let notes = document.get_page_annotations(page).unwrap_or_default();
                text.extend(notes.iter().filter_map(|note| line_of(note, &document)));
                text.replace('\0', "").trim().to_owned()
            }
            _ => String::new(),
        }
    };
    let pages = Vec::from_iter(document.get_pages().into_iter().map(text_of));
    match pages.is_empty() {
        true => Err("it has no pages".into()),
        false => Ok(pages),
    }
}

/// What was filled into a form's field, or written as a comment. Neither is part of the page's own text.
fn line_of(annotation: &Dictionary, document: &Document) -> Option<String> {
    let parent = (annotation.get_deref(b"Parent", document)).and_then(Object::as_dict);
    let entry = |key: &[u8]| {
        let mut holders = [annotation]
            .into_iter()
            .chain(parent.as_ref().ok().copied());
        words_of(holders.find_map(|holder| holder.get_deref(key, document).ok())?)
    };
    match entry(b"V") {
        Some(value) => {
            let name = entry(b"TU").or_else(|| entry(b"T")).unwrap_or_default();
            Some(format!("\n[field {name}: {value}]"))
        }
        None => entry(b"Contents").map(|comment| format!("\n[comment: {comment}]")),
    }
}

fn words_of(value: &Object) -> Option<String> {
    match value {
        Object::Name(name) => Some(String::from_utf8_lossy(name).into()),
        Object::Array(all) => Some(itertools::join(all.iter().filter_map(words_of), ", ")),
        text => decode_text_string(text).ok(),
    }
}
