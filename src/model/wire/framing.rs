//! Cuts a response's body into the JSON messages that it holds. The body itself shows how, since servers mislabel it.

use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt, TryStreamExt};
use serde_json::json;

use crate::json_extent::Extent;
use crate::model::failure::Failure;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const EVENT_FIELDS: [&str; 4] = ["data:", "event:", "id:", "retry:"];

type Chunks = BoxStream<'static, Result<Vec<u8>, Failure>>;
type Messages = BoxStream<'static, Result<String, Failure>>;

pub(super) async fn whole(
    chunks: impl Stream<Item = Result<Vec<u8>, Failure>>,
) -> Result<String, Failure> {
    Ok(String::from_utf8_lossy(&chunks.try_concat().await?).into_owned())
}

pub(super) fn messages(
    chunks: impl Stream<Item = Result<Vec<u8>, Failure>> + Send + 'static,
) -> Messages {
    // Some servers leave out the line breaks that end their last message.
    let chunks = chunks.chain(stream::iter([Ok(b"\n\n".to_vec())])).boxed();
    stream::once(framed(chunks)).try_flatten().boxed()
}

async fn framed(mut chunks: Chunks) -> Result<Messages, Failure> {
    let mut opening = Vec::new();
    while let Some(chunk) = chunks.try_next().await? {
        opening.extend(chunk);
        opening.drain(..padding(&opening));
        if let Some(cut) = framing_of(&opening) {
            return Ok(cut(stream::iter([Ok(opening)]).chain(chunks).boxed()));
        }
    }
    Ok(stream::empty().boxed())
}

/// How many bytes at the start are only there to keep the connection open: white space, and whole comment lines.
fn padding(opening: &[u8]) -> usize {
    let mut rest = opening
        .strip_prefix(BYTE_ORDER_MARK)
        .unwrap_or(opening)
        .trim_ascii_start();
    while rest.starts_with(b":")
        && let Some(end) = memchr::memchr(b'\n', rest)
    {
        rest = rest[end..].trim_ascii_start();
    }
    opening.len() - rest.len()
}

/// None until enough has arrived to tell.
fn framing_of(opening: &[u8]) -> Option<fn(Chunks) -> Messages> {
    let fields = EVENT_FIELDS.map(str::as_bytes);
    let may_become = |start: &&[u8]| start.starts_with(opening);
    match opening.first()? {
        b'{' | b'[' => Some(values),
        b':' => None,
        _ if fields.iter().any(|field| opening.starts_with(field)) => Some(events),
        _ if fields.iter().chain([&BYTE_ORDER_MARK]).any(may_become) => None,
        // Anything else, such as a proxy's page.
        _ => Some(|chunks| stream::once(whole(chunks)).boxed()),
    }
}

/// Server-sent events.
fn events(chunks: Chunks) -> Messages {
    let bytes = chunks
        .map_ok(std::io::Cursor::new)
        .map_err(|failure| std::io::Error::other(failure.message));
    sse_stream::SseByteStream::new(bytes)
        .map_err(|error| Failure::transient(format!("the stream broke: {error}")))
        .try_filter_map(|event| {
            std::future::ready(Ok(message_in(event.event.as_deref(), event.data)))
        })
        .boxed()
}

/// None for a keep-alive. An error in plain words becomes one in JSON, so that a reply that it cuts short is not taken.
fn message_in(name: Option<&str>, data: Option<String>) -> Option<String> {
    let data = data?;
    let said = data.trim();
    let is_object = said.trim_start_matches('[').trim_start().starts_with('{');
    if is_object || said == "[DONE]" {
        return Some(data);
    }
    let is_error = name == Some("error") || said.to_lowercase().contains("error");
    is_error.then(|| json!({"error": said}).to_string())
}

/// One JSON value, or several in a row.
fn values(chunks: Chunks) -> Messages {
    let mut cutter = ValueCutter::default();
    chunks
        .map_ok(move |chunk| stream::iter(cutter.ended_by(&chunk)).map(Ok))
        .try_flatten()
        .boxed()
}

/// Gathers the objects and lists in a body, and passes over what stands between them.
#[derive(Default)]
struct ValueCutter {
    unended: Vec<u8>,
    extent: Extent,
}

impl ValueCutter {
    fn ended_by(&mut self, mut chunk: &[u8]) -> Vec<String> {
        let mut values = Vec::new();
        loop {
            if self.unended.is_empty() {
                chunk = &chunk[memchr::memchr2(b'{', b'[', chunk).unwrap_or(chunk.len())..];
            }
            let Some(end) = self.extent.end_in(chunk) else {
                self.unended.extend(chunk);
                return values;
            };
            let value = [&std::mem::take(self).unended, &chunk[..end]].concat();
            values.push(String::from_utf8_lossy(&value).into_owned());
            chunk = &chunk[end..];
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use proptest::prelude::*;

    use super::*;

    fn read_in_chunks(body: &str, sizes: &[usize]) -> Vec<String> {
        let mut rest = body.as_bytes();
        let mut chunks = Vec::new();
        for size in sizes.iter().cycle().take(body.len()) {
            let (chunk, later) = rest.split_at(rest.len().min(*size));
            chunks.push(Ok(chunk.to_vec()));
            rest = later;
        }
        messages(stream::iter(chunks))
            .try_collect()
            .now_or_never()
            .unwrap()
            .unwrap()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn messages_depend_neither_on_the_framing_nor_on_where_chunks_end(
            texts in prop::collection::vec(r#"[a-z思é{}:"\\]{1,12}"#, 0..6),
            sizes in prop::collection::vec(1..9_usize, 1..9),
            ending in "\n|\r\n",
            opening in "|\u{feff}| \n|: wait\n\n",
        ) {
            let sent: Vec<String> = texts.iter().map(|text| json!({"text": text}).to_string()).collect();
            let event = |data: &String| format!(": ping{ending}data: ping{ending}{ending}data: {data}{ending}{ending}");
            let events: String = sent.iter().map(event).collect();
            for body in [events.trim_end().to_owned(), sent.join(&ending), sent.concat()] {
                prop_assert_eq!(&read_in_chunks(&format!("{opening}{body}"), &sizes), &sent);
            }
        }
    }
}
