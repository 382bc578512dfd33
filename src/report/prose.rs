//! A model's Markdown on a page. It can bring no markup of its own, and load nothing.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use crate::text::markdown;

pub(super) fn render(source: &str) -> Markup {
    if markdown::is_literal(source) {
        return html! { (source) };
    }
    // An address is shown as text, so that no link hides where it leads.
    let mut addresses = Vec::new();
    let events = markdown::events(source)
        .into_iter()
        .filter_map(|(event, _)| match event {
            Event::Start(
                Tag::Link {
                    dest_url,
                    link_type,
                    ..
                }
                | Tag::Image {
                    dest_url,
                    link_type,
                    ..
                },
            ) => {
                let is_own_text = matches!(link_type, LinkType::Autolink | LinkType::Email);
                addresses.push((!is_own_text).then_some(dest_url));
                None
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                Some(Event::Text(format!(" ({})", addresses.pop()??).into()))
            }
            Event::Text(indent) if indent.len() > 1 && indent.trim_matches(' ').is_empty() => {
                Some(Event::Text("\u{a0}".repeat(indent.len()).into()))
            }
            event => Some(event),
        });
    let mut rendered = String::new();
    pulldown_cmark::html::push_html(&mut rendered, events);
    html! { .prose { (PreEscaped(rendered)) } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_is_rendered_and_markup_is_not() {
        let source = "**a** <img src=x> [b](javascript:c) ![d](http://e.test)\n\n<script>f</script>\n\n```\"><g>\n<h>\n```";
        let page = render(source).into_string();
        assert!(
            page.contains(
                "<strong>a</strong> &lt;img src=x&gt; b (javascript:c) d (http://e.test)"
            ),
            "{page}"
        );
        assert!(
            ["<img", "<a", "<script", "<g", "<h"]
                .iter()
                .all(|tag| !page.contains(tag)),
            "{page}"
        );
    }
}
