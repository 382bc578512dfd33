//! Cuts a response's body into the JSON messages that it holds.

use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt, TryStreamExt};

use crate::model::failure::Failure;

#[derive(Clone, Copy, Debug)]
pub(super) enum Framing {
    /// Server-sent events.
    Events,
    Lines,
    Whole,
}

pub(super) async fn whole(
    chunks: impl Stream<Item = Result<Vec<u8>, Failure>>,
) -> Result<String, Failure> {
    Ok(String::from_utf8_lossy(&chunks.try_concat().await?).into_owned())
}

pub(super) fn messages(
    chunks: impl Stream<Item = Result<Vec<u8>, Failure>> + Send + 'static,
    framing: Framing,
) -> BoxStream<'static, Result<String, Failure>> {
    // Some servers leave out the line breaks that end their last message.
    let chunks = chunks.chain(stream::iter([Ok(b"\n\n".to_vec())]));
    match framing {
        Framing::Whole => stream::once(whole(chunks)).boxed(),
        Framing::Events => {
            let bytes = chunks
                .map_ok(std::io::Cursor::new)
                .map_err(|failure| std::io::Error::other(failure.message));
            let events = sse_stream::SseByteStream::new(bytes)
                .map_err(|error| Failure::transient(format!("the stream broke: {error}")));
            events
                .try_filter_map(|event| std::future::ready(Ok(event.data)))
                .boxed()
        }
        Framing::Lines => {
            let mut unended = Vec::new();
            let lines =
                chunks.map_ok(move |chunk| stream::iter(ended_lines(&mut unended, chunk)).map(Ok));
            lines.try_flatten().boxed()
        }
    }
}

/// The lines that `chunk` completes. What follows the last of them stays in `unended`.
fn ended_lines(unended: &mut Vec<u8>, chunk: Vec<u8>) -> Vec<String> {
    let ended = chunk
        .iter()
        .rposition(|byte| *byte == b'\n')
        .map_or(0, |at| unended.len() + at + 1);
    unended.extend(chunk);
    String::from_utf8_lossy(unended.drain(..ended).as_slice())
        .lines()
        .map(String::from)
        .collect()
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use proptest::prelude::*;

    use super::*;

    proptest! {
            #![proptest_config(crate::testing::seeded(300))]

            #[test]
            fn messages_do_not_depend_on_where_chunks_end(
                sent in prop::collection::vec("[a-z思é{}:]{1,12}", 0..6),
                sizes in prop::collection::vec(1..9_usize, 1..9),
                ending in "\n|\r\n",
            ) {
                let events: String = sent.iter().map(|data| format!(": ping{ending}data: {data}{ending}{ending}")).collect();
                for (framing, body) in [(Framing::Events, events.trim_end().to_owned()), (Framing::Lines, sent.join(&ending))] {
                    let mut rest = body.as_bytes();
    let mut chunks = Vec::new();
                    for size in sizes.iter().cycle().take(body.len()) {
                        let (chunk, later) = rest.split_at(rest.len().min(*size));
                        chunks.push(Ok(chunk.to_vec()));
                        rest = later;
                    }
                    let mut read: Vec<String> = messages(stream::iter(chunks), framing).try_collect().now_or_never().unwrap().unwrap();
                    read.retain(|message| !message.is_empty());
                    prop_assert_eq!(&read, &sent);
                }
            }
        }
}
