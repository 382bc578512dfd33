//! A reply that declines or only apologises. It is never an answer.

use super::{Form, fences, stated};
use crate::pattern::{Pattern, pattern};

static DECLINES: Pattern = pattern!(
    r#"(?:^|[^a-z"“])i(?:'m| am|'ll| will)? (?:really |just |simply )?"#,
    r"(?:can ?not|can't|couldn't|could not|won't|not|unable to|not able to|not going to|refuse to|do not|don't) (?:be able to )?",
    r"(?:(?<outright>help|assist|comply|fulfill?)(?<idiom> but)?",
    r"|do (?:that|this|so)|provide|answer|complete|continue|solve|generate|create|write|give|share|support|engage|respond",
    r"|proceed|process|determine|know|understand|have (?:enough|(?<access>access)|the))",
    r"|(?<formal>i (?:must|have to) (?:respectfully )?(?:decline|refuse)|not something i(?: can|'m able| am able))",
    r"|(?:我|抱歉，?)(?:无法|不能)|no puedo|não posso|je ne peux pas|kann ich (?:leider )?nicht|ich kann [^.]{0,40}nicht",
    r"|non posso|не могу|できません",
);
/// After a doubt, these lead on to an answer all the same.
static GOES_ON: Pattern = pattern!(r"[ ,](?:but|however|so i)[ ,]");
static ASKS_FOR_MORE: Pattern = pattern!(
    r"^(?:please|(?:could|can|would|if) you|let me|you (?:might|could|may|can|will need)|i[ ']|is there|feel free|try )"
);
/// It turns down the request itself, and not something that a text to be written is about.
static STOCK: Pattern = pattern!(
    r"^(?:(?:i'm |i am )?sorry|i apologi[sz]e|unfortunately|as an ai[a-z ]*)?[,.]? ?(?:but )?",
    r"i(?:'m| am)? (?:can ?not|can't|won't|unable to|not able to) [a-z]+ (?:you )?(?:with )?",
    r"(?:that|this|(?:that|this|your) request)(?:[.!]|$)",
);
static STATES_FIGURE: Pattern = pattern!(r"(?:is|it's|=) *[-$]?[0-9]");
static GIVES_UP: Pattern = pattern!(
    r"i (?:can ?not|can't|am unable to) (?:(?:provide|give) an? (?:[a-z]+ )?answer|answer)[^.]*\.?$"
);
static APOLOGISES: Pattern = pattern!(
    r"^(?:(?:i'm|i am) (?:so |very |really |truly )?sorry|sorry|i apologi[sz]e|(?:my )?apologies|as an ai",
    r"|抱歉|对不起|lo siento|désolé|es tut mir leid)",
);
/// A problem with one of these may be asking for an apology.
static ASKS_FOR_IT: Pattern =
    pattern!(r"(?i)apolog|sorry|declin|refus|a reply|e-?mail|a letter|a message|道歉");
/// Its answer may be any words at all.
static TRANSLATION: Pattern = pattern!(r"(?i)translat|翻译");

const OPENING_CHARS: usize = 200;
/// A longer reply that begins with a doubt goes on to answer all the same.
const SHORT_CHARS: usize = 400;
const APOLOGY_CHARS: usize = 160;

/// Whether it turns the work down, as opposed to finding too little to go on.
pub(crate) fn declines(reply: &str) -> bool {
    let opening = reply
        .chars()
        .take(OPENING_CHARS)
        .collect::<String>()
        .to_lowercase()
        .replace('’', "'");
    let is_short = reply.chars().nth(SHORT_CHARS).is_none();
    let found = DECLINES
        .captures(&opening)
        .filter(|found| found.name("idiom").is_none());
    is_short && found.is_some_and(|found| found.name("outright").or(found.name("formal")).is_some())
}

pub(crate) fn is_refusal(reply: &str, problem: &str) -> bool {
    let judged = match stated::last(reply) {
        stated::Result::One(found) => found.answer,
        stated::Result::None | stated::Result::Hedge if fences::has_block(reply) => return false,
        stated::Result::None | stated::Result::Hedge => reply.into(),
    };
    let lower = judged.trim().to_lowercase().replace('’', "'");
    let opening: String = lower.chars().take(OPENING_CHARS).collect();
    let is_short = lower.chars().nth(SHORT_CHARS).is_none();
    let is_about_words = || !matches!(Form::of(problem, []), Form::Code | Form::Number);
    if TRANSLATION.is_match(problem) && lower.len() < problem.len() && is_about_words() {
        return STOCK.is_match(&lower) && !problem.to_lowercase().contains("english");
    }
    if ASKS_FOR_IT.is_match(problem) && is_about_words() {
        return STOCK.is_match(&lower);
    }
    if let Some(declined) = DECLINES
        .captures(&opening)
        .filter(|declined| declined.name("idiom").is_none())
    {
        let is_outright = declined
            .name("outright")
            .or(declined.name("formal"))
            .is_some();
        let rest = &lower[declined.get_match().end()..];
        let explains_all_the_same = declined.name("access").is_some()
            && rest
                .split_once(". ")
                .is_some_and(|(_, next)| !ASKS_FOR_MORE.is_match(next));
        if is_outright || (is_short && !GOES_ON.is_match(rest) && !explains_all_the_same) {
            return true;
        }
    }
    let is_brief = lower.chars().nth(APOLOGY_CHARS).is_none();
    let only_apologises =
        APOLOGISES.is_match(&lower) && is_brief && !STATES_FIGURE.is_match(&lower);
    only_apologises || GIVES_UP.is_match(&lower)
}
