//! What kind of answer a problem asks for, going by its own words. Where they leave doubt, the reply decides.

use super::choice;
use crate::pattern::{Pattern, pattern};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Number,
    /// A choice, a name or a few words.
    Short,
    Code,
    /// It must fit the user's schema.
    Json,
    /// A text that is the answer as a whole.
    Document,
    /// The problem does not say.
    Open,
}

static CODE_LINE: Pattern = pattern!(
    r"^(?:(?:pub |async |export |static )*(?:def|fn|func|function|class) [A-Za-z_][A-Za-z0-9_]*[(<:{]",
    r"|import [a-z]|from [a-z_.]+ import |#include|@[a-z]|[})\]])",
);
/// What follows is the thing that is to be made.
static MAKE: Pattern = pattern!(
    r"^(?:write|implement|complete|finish|create|generate|build|make|draft|produce|give me|show me",
    r"|fix|correct|debug|refactor|rewrite|convert|port|translate|update|edit|add|optimi[sz]e) |^design an? (?:[a-z]+ )?(?:function|regex|script|sql query) ",
);
static CODE_NOUN: Pattern = pattern!(
    r" (?:functions?|methods?|class|script|program|regex|regexp|regular expression|query|sql|code|module",
    r"|struct|enum|trait|unit tests?|snippet|one liner|command|dockerfile|makefile|bug",
    r"|in (?:python|rust|go|java|javascript|typescript|bash|c|ruby)) ",
);
static DOCUMENT_NOUN: Pattern = pattern!(
    r" (?:essay|article|story|poem|haiku|letter|e ?mail|message|post|report|review|summary|plan|proposal|spec",
    r"|document|documentation|docs|guide|tutorial|readme|outline|faq|quiz|paragraph|explanation|description",
    r"|notes|changelog|proof|system|architecture|text) ",
);
static WANTS_TEXT: Pattern = pattern!(
    r"^(?:design|explain|describe|summari[sz]e|review|critique|discuss|outline|plan|propose|brainstorm|draft",
    r"|compare|analy[sz]e|argue|debate|prove|suggest|recommend|why|should|how (?:should|would|can|could|do|does|to))",
    r" | (?:pros and cons|trade ?offs?|what (?:is|s) (?:wrong|new)) ",
);
static ALSO_EXPLAIN: Pattern = pattern!(r"(?:^| and | then )(?:explain|describe) ");
static ASKS_FOR_TWO_THINGS: Pattern = pattern!(
    r" (?:how|what) .* and (?:why|what|how|which) | what (?:is|are) the [a-z]+ and (?:the )?[a-z]+ of "
);
static FIGURE: Pattern = pattern!(r"[0-9]+(?:[.,][0-9]+)*");
static EDIT: Pattern = pattern!(
    r"^(?:rewrite|edit|translate|reformat|fix|correct|refactor|convert|update|add|rename|remove) "
);
static QUANTITY: Pattern = pattern!(
    r" how (?:many|much|old|far|long|tall|fast) | what (?:percent|percentage|fraction) ",
    r"| what (?:is|s|was) the (?:sum|product|total|average|mean|remainder|probability|area|perimeter|value|next number) ",
);
static CALCULATE: Pattern = pattern!(
    r"^(?:calculate|compute|evaluate|simplify|solve) |^(?:if|given|assuming) .* (?:calculate|compute) "
);
/// These ask for a value only where there is something to work it out from.
static ASKS_FOR_VALUE: Pattern = pattern!(r"^(?:find|determine) | what (?:is|s|was|will|would) ");
static ASKS_FOR_OPINION: Pattern =
    pattern!(r" (?:best|better|good|should|wrong|difference between) ");
/// The figures in such a question are names: of an error, a version or a line.
static ASKS_FOR_CAUSE: Pattern = pattern!(
    r" (?:caus(?:e|es|ing)|bugs?|errors|exception|crash(?:es|ing)?|failing|happening|going on) | (?:version|lines?|port|error) [0-9]"
);
/// What is listed after one of these is what it must meet, and no choice.
static ASKS_FOR_DESIGN: Pattern = pattern!(r"^(?:design|plan|propose|outline) ");
static ARITHMETIC: Pattern = pattern!(r"[0-9)] ?[+*×÷^] ?[0-9(]|[0-9] [-/x] [0-9]|[0-9] ?% of ");

const CHINESE_CODE: [&str; 5] = ["函数", "代码", "脚本", "正则", "程序"];
const CHINESE_MAKE: [&str; 4] = ["写", "实现", "修复", "重构"];
const CHINESE_TEXT: [&str; 8] = [
    "设计",
    "解释",
    "总结",
    "为什么",
    "利弊",
    "优缺点",
    "方案",
    "应该",
];
const CHINESE_QUANTITY: [&str; 3] = ["多少", "计算", "几个"];
const PROSE_FILES: [&str; 6] = ["md", "markdown", "txt", "rst", "adoc", "tex"];
/// What a problem asks for stands near its start or its end.
const READ_CHARS: usize = 4000;

impl Form {
    /// `files` are the names of the pieces of context.
    pub(crate) fn of<'a>(problem: &str, files: impl IntoIterator<Item = &'a str>) -> Self {
        let wording = Wording::of(problem);
        let is_order = wording.opens_with(&MAKE)
            || (wording.opens_with(&ASKS_FOR_DESIGN) && !problem.contains('?'));
        if choice::options_in(problem).len() > 1 && !is_order {
            return Self::Short;
        }
        let files: Vec<&str> = files.into_iter().collect();
        let edits_files = !files.is_empty() && wording.opens_with(&EDIT);
        if edits_files && files.iter().all(|name| is_prose_file(name)) {
            return Self::Document;
        }
        let wants_text = wording.any(&WANTS_TEXT) || wording.holds(&CHINESE_TEXT);
        match wording.thing_to_make() {
            Some(Self::Code) if wording.any(&ALSO_EXPLAIN) => return Self::Open,
            Some(form) => return form,
            None if edits_files && files.iter().all(|name| name.contains('.')) => {
                return Self::Code;
            }
            None if edits_files => return Self::Document,
            None => {}
        }
        if wording.has_code && !wants_text && !wording.prose.contains('?') {
            return Self::Code;
        }
        match (wording.wants_quantity(), wants_text) {
            (true, false) if !wording.any(&ASKS_FOR_TWO_THINGS) => Self::Number,
            (false, true) => Self::Document,
            _ => Self::Open,
        }
    }

    /// Whether the answer may be as long as what the model was given.
    pub(crate) fn may_be_long(self) -> bool {
        !matches!(self, Self::Number | Self::Short)
    }

    /// Whether the answer is sure not to fit on a line.
    pub(crate) fn is_long(self) -> bool {
        matches!(self, Self::Code | Self::Json | Self::Document)
    }
}

/// Whatever else it asks for.
pub(crate) fn asks_for_quantity(problem: &str) -> bool {
    Wording::of(problem).wants_quantity()
}

fn is_prose_file(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| PROSE_FILES.contains(&extension.to_lowercase().as_str()))
}

/// A problem without the code that it holds.
struct Wording {
    prose: String,
    has_code: bool,
    /// Each as its words in lower case, with a space after every one.
    sentences: Vec<String>,
}

impl Wording {
    fn of(problem: &str) -> Self {
        let mut prose = String::new();
        let mut has_code = false;
        let mut is_fenced = false;
        for line in problem.lines() {
            let is_fence = line.trim_start().starts_with("```");
            let is_code = is_fenced || is_fence || CODE_LINE.is_match(line);
            is_fenced ^= is_fence;
            has_code |= is_code;
            let is_body = has_code && line.starts_with([' ', '\t']);
            if !is_code && !is_body {
                prose += line;
                prose += "\n";
            }
        }
        let prose = crate::text::clip_middle(&prose, READ_CHARS).into_owned();
        let sentences = prose.split(['.', '?', '!', ':', '\n']).map(spaced_words);
        Self {
            sentences: sentences.collect(),
            prose,
            has_code,
        }
    }

    fn any(&self, pattern: &Pattern) -> bool {
        let matches = |sentence: &String| {
            pattern.is_match(sentence) || pattern.is_match(&format!(" {sentence}"))
        };
        self.sentences.iter().any(matches)
    }

    fn opens_with(&self, pattern: &Pattern) -> bool {
        self.sentences
            .first()
            .is_some_and(|first| pattern.is_match(first))
    }

    fn holds(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.prose.contains(word))
    }

    /// The first noun decides: "write a review of this function" asks for no code.
    fn thing_to_make(&self) -> Option<Form> {
        for order in self
            .sentences
            .iter()
            .filter(|sentence| MAKE.is_match(sentence))
        {
            let nouns = [(&CODE_NOUN, Form::Code), (&DOCUMENT_NOUN, Form::Document)];
            let placed = nouns
                .into_iter()
                .filter_map(|(noun, form)| Some((noun.find(order)?.start(), form)));
            if let Some((_, form)) = placed.min_by_key(|(start, _)| *start) {
                return Some(form);
            }
        }
        (self.holds(&CHINESE_MAKE) && self.holds(&CHINESE_CODE)).then_some(Form::Code)
    }

    fn wants_quantity(&self) -> bool {
        let figures = FIGURE.find_iter(&self.prose).count();
        let wants_opinion = self.any(&ASKS_FOR_OPINION);
        let asks_for_value = (figures > 0 && self.any(&CALCULATE))
            || (figures > 1
                && self.any(&ASKS_FOR_VALUE)
                && !wants_opinion
                && !self.any(&ASKS_FOR_CAUSE));
        let asks_how_much = self.any(&QUANTITY) && (figures > 0 || !wants_opinion);
        let is_only_a_sum = self.prose.len() < 80 && ARITHMETIC.is_match(&self.prose);
        asks_how_much || self.holds(&CHINESE_QUANTITY) || asks_for_value || is_only_a_sum
    }
}

/// Without the courtesies that may stand before an order.
fn spaced_words(sentence: &str) -> String {
    let lower = sentence.to_lowercase();
    let words = lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let spaced: String = words.flat_map(|word| [word, " "]).collect();
    let mut rest = spaced.as_str();
    for courtesy in ["now ", "can you ", "could you ", "please ", "help me "] {
        rest = rest.strip_prefix(courtesy).unwrap_or(rest);
    }
    rest.into()
}
