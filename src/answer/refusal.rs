//! A reply that declines or only apologises. It is never an answer.

use super::{Pattern, code, pattern, stated};

static DECLINES: Pattern = pattern!(
    r"(?:^|[^a-z])i(?:'m| am|'ll| will)? (?:really |just |simply )?",
    r"(?:can ?not|can't|couldn't|could not|won't|not|unable to|not able to|not going to|refuse to|do not|don't) (?:be able to )?",
    r"(help|assist|comply|fulfill?|do (?:that|this|so)|provide|answer|complete|continue|solve|generate|create|write",
    r"|give|share|support|engage|respond|proceed|process|determine|know|understand|have (?:enough|access|the))( but)?",
    r"|i (?:must|have to) (?:respectfully )?(decline|refuse)",
    r"|(?:我|抱歉，?)(?:无法|不能)|no puedo|não posso|je ne peux pas|kann ich (?:leider )?nicht|ich kann [^.]{0,40}nicht",
    r"|non posso|не могу|できません",
);
static GIVES_UP: Pattern = pattern!(
    r"i (?:can ?not|can't|am unable to) (?:(?:provide|give) an? (?:[a-z]+ )?answer|answer)[^.]*\.?$"
);
static APOLOGISES: Pattern = pattern!(
    r"^(?:(?:i'm|i am) (?:so |very |really |truly )?sorry|sorry|i apologi[sz]e|(?:my )?apologies|as an ai",
    r"|抱歉|对不起|lo siento|désolé|es tut mir leid)",
);
/// A problem with one of these may be asking for just such words.
static ASKS_FOR_IT: Pattern = pattern!(r"(?i)apolog|sorry|declin|refus|translat|道歉|翻译");

/// With these verbs it is a refusal however much follows.
const OUTRIGHT: [&str; 7] = [
    "help", "assist", "comply", "fulfil", "fulfill", "decline", "refuse",
];
const OPENING_CHARS: usize = 200;
/// A longer reply that begins with a doubt goes on to answer all the same.
const SHORT_CHARS: usize = 400;

pub(crate) fn is_refusal(reply: &str, problem: &str) -> bool {
    let judged = match stated::last(reply) {
        stated::Result::One(found) => found.answer,
        stated::Result::None | stated::Result::Hedge if code::has_block(reply) => return false,
        stated::Result::None | stated::Result::Hedge => reply.into(),
    };
    let lower = judged.trim().to_lowercase().replace('’', "'");
    let opening: String = lower.chars().take(OPENING_CHARS).collect();
    let is_short = lower.chars().nth(SHORT_CHARS).is_none();
    let is_wanted = ASKS_FOR_IT.is_match(problem);
    if let Some(declined) = DECLINES.captures(&opening) {
        let verb = declined
            .get(1)
            .or(declined.get(3))
            .map_or("", |verb| verb.as_str());
        let is_idiom = declined.get(2).is_some();
        if !is_idiom && (OUTRIGHT.contains(&verb) || (is_short && !is_wanted)) {
            return true;
        }
    }
    let has_figure = lower.contains(|c: char| c.is_ascii_digit());
    let only_apologises = APOLOGISES.is_match(&lower) && is_short && !has_figure;
    !is_wanted && (only_apologises || GIVES_UP.is_match(&lower))
}
