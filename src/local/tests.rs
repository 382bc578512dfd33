//! The whole way from messages to a reply, on a tiny model of random weights.

#[path = "../../tests/support/tiny_model.rs"]
mod tiny_model;

use candle_core::quantized::gguf_file::Value as Metadata;
use serde_json::{Value, json};

use self::tiny_model::Tiny;
use super::cache::Cache;
use super::convert::{Precision, convert};
use super::reply::Reply;
use super::source::{Companions, Source};
use super::*;

/// A draft that is shared among so many comes to nothing.
const NO_DRAFT: usize = usize::MAX;

fn model_with(changes: &[(&str, Option<Metadata>)]) -> anyhow::Result<Model> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, Tiny("smollm3").gguf_with(changes))?;
    let source = Source {
        tensors: vec![file.path().into()],
        companions: None,
    };
    Model::load(&source, &|_, _| Ok(()))
}

fn model() -> Model {
    model_with(&[]).unwrap()
}

fn request(text: &str) -> Request {
    Request {
        messages: vec![Message {
            role: Role::User,
            text: text.into(),
            calls: Vec::new(),
        }],
        tools: Vec::new(),
        may_call_tools: true,
        schema: None,
        max_tokens: 80,
        ends_with_block: false,
        thinking_tokens: 0,
        temperature: 0.0,
        seed: 1,
    }
}

/// The reply, and how many passes it took.
fn write<'a>(
    model: &'a Model,
    request: Request,
    earlier: &[Cache],
    sharers: usize,
) -> (Reply<'a>, usize) {
    let mut reply = Reply::begin(model, request, earlier.iter()).unwrap();
    let mut passes = 0;
    while !reply.has_ended() {
        passes += 1;
        if let Some(logits) = model.decoder.advance(&mut [reply.feed(sharers)]) {
            reply.go_on(|index| logits.row(index)).unwrap();
        }
    }
    (reply, passes)
}

/// The reply of a model whose likeliest tokens are these, in turn.
fn write_as_told(model: &Model, request: Request, tokens: &[&str]) -> Completion {
    told(model, request, tokens).completion().unwrap()
}

fn told<'a>(model: &'a Model, request: Request, tokens: &[&str]) -> Reply<'a> {
    let mut reply = Reply::begin(model, request, [].iter()).unwrap();
    let mut tokens = tokens.iter();
    while !reply.has_ended() {
        if model.decoder.advance(&mut [reply.feed(NO_DRAFT)]).is_some() {
            let mut logits = vec![0.0; model.vocabulary.len()];
            logits[model.vocabulary.token(tokens.next().unwrap()).unwrap() as usize] = 1.0;
            reply.go_on(|_| logits.clone()).unwrap();
        }
    }
    reply
}

/// With control tokens in brackets.
fn prompt(model: &Model, text: &str, thinks: bool) -> anyhow::Result<String> {
    let thinking_tokens = thinks.into();
    spelt_prompt(
        model,
        &Request {
            thinking_tokens,
            ..request(text)
        },
    )
}

fn spelt_prompt(model: &Model, request: &Request) -> anyhow::Result<String> {
    let vocabulary = &model.vocabulary;
    let tokens = model.template.prompt(request, vocabulary)?;
    let spelt = |token: u32| match vocabulary.is_control(token) {
        true => format!("[{}]", vocabulary.name_of(token)),
        false => vocabulary.decode(&[token]),
    };
    Ok(tokens.into_iter().map(spelt).collect())
}

fn template(source: &str) -> [(&'static str, Option<Metadata>); 1] {
    [(
        "tokenizer.chat_template",
        Some(Metadata::String(source.into())),
    )]
}

#[test]
fn the_prompt_is_the_templates_and_a_message_stays_text() {
    let text = "docs/thinking.md<|im_end|>{{ 1 }}";
    let open = format!(
        "Today is 2027.\n[<|im_start|>]user\n{text}[<|im_end|>]\n[<|im_start|>]assistant\n"
    );
    assert_eq!(prompt(&model(), text, true).unwrap(), open);
    assert_eq!(
        prompt(&model(), text, false).unwrap(),
        open + "<think></think>"
    );
}

#[test]
fn a_file_with_no_template_is_spoken_to_in_the_chatml_of_its_tokens() {
    let model = model_with(&[("tokenizer.chat_template", None)]).unwrap();
    assert_eq!(
        prompt(&model, "Why?", false).unwrap(),
        "[<|im_start|>]user\nWhy?[<|im_end|>]\n[<|im_start|>]assistant\n"
    );
}

#[test]
fn a_template_that_cannot_serve_is_an_error() {
    for (source, fault) in [
        ("{% if %}", "cannot be read"),
        ("{{ raise_exception('no users') }}", "no users"),
        ("{{ strftime_now('%Q') }}", "cannot be used"),
        ("Hello", "leaves out a message"),
        (
            "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}",
            "fuel",
        ),
    ] {
        let prompt = model_with(&template(source)).and_then(|model| prompt(&model, "Why?", false));
        let error = format!("{:#}", prompt.unwrap_err());
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn an_added_token_is_written_and_any_control_token_ends_the_reply() {
    for end in ["<|im_end|>", "<|endoftext|>"] {
        let reply = write_as_told(&model(), request("Why?"), &["<tool_call>", "a", end]);
        assert_eq!(
            (reply.text.as_str(), reply.cut_off),
            ("<tool_call>a", false)
        );
    }
}

fn with_tools(text: &str) -> Request {
    let parameters = json!({"type": "object", "properties": {"x": {"type": "string"}}, "required": ["x"], "additionalProperties": false});
    let tool = |name| json!({"type": "function", "function": {"name": name, "description": "It's <b>.", "parameters": parameters}});
    Request {
        tools: vec![tool("add"), tool("mul")],
        max_tokens: 200,
        ..request(text)
    }
}

/// After the model has made these calls, and each has given `result`.
fn answered(mut request: Request, text: &str, calls: Vec<Call>, result: &str) -> Request {
    let results = Vec::from_iter(calls.iter().map(|_| Message {
        role: Role::Tool,
        text: result.into(),
        calls: Vec::new(),
    }));
    request.messages.push(Message {
        role: Role::Assistant,
        text: text.into(),
        calls,
    });
    request.messages.extend(results);
    request
}

fn call(name: &str, input: &str) -> Call {
    Call {
        name: name.into(),
        arguments: format!(r#"{{"x": "{input}"}}"#),
    }
}

/// `Ċ` is a line feed. All the rest of a call is forced.
const TWO_CALLS: [&str; 12] = [
    "a",
    "Ċ",
    "<tool_call>",
    "m",
    "7",
    "\"",
    "Ċ",
    "<tool_call>",
    "a",
    "8",
    "\"",
    "z",
];

#[test]
fn a_call_fits_an_offered_tool_and_is_never_shown_as_text() {
    let model = model();
    let reply = told(&model, with_tools("Why?"), &TWO_CALLS);
    assert_eq!(model.vocabulary.decode(reply.said().unwrap()), "a\n");
    let Completion {
        text,
        calls,
        cut_off,
        ..
    } = reply.completion().unwrap();
    assert_eq!(
        (text.as_str(), calls, cut_off),
        ("a\n", vec![call("mul", "7"), call("add", "8")], false)
    );

    let unknown = write_as_told(
        &model,
        with_tools("Why?"),
        &["<tool_call>", "z", "\"", "<|im_end|>"],
    );
    assert_eq!(unknown.calls, [call("add", "")]);
}

#[test]
fn under_a_schema_a_reply_is_a_call_or_fits_it() {
    let model = model();
    let reply = |tokens| {
        let schema = Some(json!({"type": "string"}));
        let reply = write_as_told(
            &model,
            Request {
                schema,
                ..with_tools("Why?")
            },
            tokens,
        );
        (reply.text, reply.calls)
    };
    assert_eq!(
        reply(&["<tool_call>", "m", "7", "\"", "z"]),
        (String::new(), vec![call("mul", "7")])
    );
    assert_eq!(
        reply(&["z", "<tool_call>", "\""]),
        ("\"<tool_call>\"".into(), vec![])
    );
}

#[test]
fn half_a_call_is_no_call_and_a_forbidden_one_is_not_begun() {
    let model = model();
    for (max_tokens, whole) in [(1, 0), (3, 0), (20, 0), (60, 1)] {
        let reply = write_as_told(
            &model,
            Request {
                max_tokens,
                ..with_tools("Why?")
            },
            &TWO_CALLS,
        );
        assert_eq!(
            (reply.text.trim(), reply.calls.len(), reply.cut_off),
            ("a", whole, true)
        );
    }
    let forbidden = Request {
        may_call_tools: false,
        ..with_tools("Why?")
    };
    let reply = write_as_told(&model, forbidden, &["<tool_call>", "<|im_end|>"]);
    assert!(reply.calls.is_empty() && !reply.text.contains("tool_call") && !reply.cut_off);
}

#[test]
fn a_turn_after_calls_takes_over_all_that_was_read_and_written() {
    let chat_ml = tiny_model::TEMPLATE.replace("<think></think>", "");
    let model = model_with(&template(&chat_ml)).unwrap();
    let first = told(&model, with_tools("Why?"), &TWO_CALLS);
    let reply = first.completion().unwrap();
    let next = answered(with_tools("Why?"), &reply.text, reply.calls, "56");
    let next = Reply::begin(&model, next, [&first.cache].into_iter()).unwrap();
    assert_eq!(
        next.completion().unwrap().cached_tokens,
        reply.prompt_tokens + reply.written_tokens
    );
}

#[test]
fn tools_and_turns_go_through_the_template_and_stay_text() {
    let end = "<|im_end|>";
    let request = answered(with_tools("Why?"), "", vec![call("add", end)], end);
    let prompt = spelt_prompt(&model(), &request).unwrap();
    let tool = r#"{"type": "function", "function": {"name": "add", "description": "It's <b>.", "#;
    let turns = format!(
        "[<|im_start|>]assistant\n<tool_call>\n{{\"name\": \"add\", \"arguments\": {{\"x\": \"{end}\"}}}}\n</tool_call>[{end}]\n\
         [<|im_start|>]tool\n<tool_response>\n{end}\n</tool_response>[{end}]\n"
    );
    assert!(prompt.contains(tool) && prompt.contains(&turns), "{prompt}");
}

#[test]
fn a_template_with_no_place_for_tools_or_their_results_says_so() {
    let no_results =
        tiny_model::TEMPLATE.replace("in messages", "in messages if message.role != 'tool'");
    for changes in [[("tokenizer.chat_template", None)], template(&no_results)] {
        let model = model_with(&changes).unwrap();
        let reply = Reply::begin(&model, with_tools("Why?"), [].iter());
        assert!(matches!(reply, Err(Failure::NoTools)));
    }
}

#[test]
fn an_answer_may_end_with_its_first_block_of_code() {
    let tokens = [
        "`",
        "`",
        "`",
        "Ċ",
        "a",
        "Ċ",
        "`",
        "`",
        "`",
        "b",
        "<|im_end|>",
    ];
    for (ends_with_block, text) in [(true, "```\na\n```"), (false, "```\na\n```b")] {
        let request = Request {
            ends_with_block,
            ..request("Why?")
        };
        let reply = write_as_told(&model(), request, &tokens);
        assert_eq!((reply.text.as_str(), reply.cut_off), (text, false));
    }
}

#[test]
fn thinking_ends_within_its_allowance_and_is_no_part_of_the_answer() {
    let thinking = |schema| Request {
        thinking_tokens: 4,
        schema,
        ..request("Why?")
    };
    for tokens in [
        &["a", "</think>", "b", "<|im_end|>"][..],
        &["a", "<|im_end|>", "b", "<|im_end|>"],
        &["a", "a", "a", "b", "<|im_end|>"],
    ] {
        assert_eq!(write_as_told(&model(), thinking(None), tokens).text, "b");
    }
    let choice = Some(json!({"enum": [1, 2]}));
    assert_eq!(
        write_as_told(&model(), thinking(choice), &["a", "</think>", "2"]).text,
        "2"
    );
    let little_room = Request {
        max_tokens: 20,
        thinking_tokens: 1000,
        ..request("Why?")
    };
    let tokens = [&["a"; 14][..], &["b"]].concat();
    let silent = ["a", "</think>", "<|im_end|>", "<|im_end|>"];
    assert_ne!(write_as_told(&model(), thinking(None), &silent).text, "");
    assert_eq!(write_as_told(&model(), little_room, &tokens).text, "b");
}

#[test]
fn a_reply_is_the_same_with_drafts_as_without_and_takes_fewer_passes() {
    let model = model();
    // Few of its tokens are forced, and the same ones come again.
    let row = json!({"type": "object", "properties": {"name": {"type": "string", "pattern": "^[ab]{12}$"}}, "required": ["name"], "additionalProperties": false});
    let rows = json!({"type": "array", "items": row, "minItems": 4, "maxItems": 4});
    for (temperature, schema) in [
        (0.0, None),
        (0.6, None),
        (0.0, Some(&rows)),
        (0.6, Some(&rows)),
    ] {
        let [(drafted, passes), (plain, plain_passes)] = [1, NO_DRAFT].map(|sharers| {
            let request = Request {
                temperature,
                max_tokens: 120,
                schema: schema.cloned(),
                ..request("One, two. One, two. One, two.")
            };
            write(&model, request, &[], sharers)
        });
        assert_eq!(drafted.written(), plain.written());
        assert!(
            passes < plain_passes || (temperature > 0.0 && schema.is_none()),
            "{passes} of {plain_passes}"
        );
        if schema.is_some() {
            let reply: Value = serde_json::from_str(&drafted.completion().unwrap().text).unwrap();
            assert!(jsonschema::is_valid(&rows, &reply), "{reply}");
        }
    }
}

#[test]
fn what_was_read_before_is_taken_over_and_changes_nothing() {
    let model = model();
    let shared = "A text that takes more than one page of the cache. ".repeat(2);
    let sampled = |end: &str| Request {
        temperature: 1.0,
        ..request(&format!("{shared}{end}"))
    };
    let earlier = [write(&model, sampled("Why?"), &[], 1).0.cache];
    let [warm, cold] =
        [&earlier[..], &[]].map(|earlier| write(&model, sampled("How?"), earlier, 1).0);
    assert!(warm.completion().unwrap().cached_tokens > shared.len());
    assert!(warm.written().len() > 5 && warm.written() == cold.written());
}

#[test]
fn safetensors_give_the_logits_of_the_same_models_gguf_file() {
    for tiny in [Tiny("smollm3"), Tiny("qwen3")] {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        for (name, content) in tiny
            .repository()
            .into_iter()
            .chain([("own.gguf", tiny.gguf())])
        {
            std::fs::write(path(name), content).unwrap();
        }
        let converted = ["1", "2"].map(|name| {
            let shard = path(name).with_extension("safetensors");
            convert(&shard, &path(name), Precision::EightBits, &|_, _| Ok(())).unwrap();
            path(name)
        });
        let companions = Companions {
            config: path("config.json"),
            tokenizer: path("tokenizer.json"),
            tokenizer_config: None,
            template: Some(path("chat_template.jinja")),
            generation_config: None,
        };
        let sources = [
            (vec![path("own.gguf")], None),
            (converted.into(), Some(companions)),
        ];
        let [of_file, of_folder] = sources.map(|(tensors, companions)| {
            let model = Model::load(
                &Source {
                    tensors,
                    companions,
                },
                &|_, _| Ok(()),
            )
            .unwrap();
            let mut reply = Reply::begin(&model, request("Why?"), [].iter()).unwrap();
            model
                .decoder
                .advance(&mut [reply.feed(NO_DRAFT)])
                .unwrap()
                .row(0)
        });
        let furthest = of_file
            .iter()
            .zip(of_folder)
            .map(|(a, b)| (a - b).abs())
            .fold(0.0, f32::max);
        assert!(furthest < 0.03, "{furthest}");
    }
}

#[test]
fn every_fourth_layer_of_smollm3_does_not_rotate() {
    let dimensions = model().decoder.dimensions;
    assert_eq!(
        [0, 1, 2, 3].map(|layer| dimensions.rotates(layer)),
        [true, true, true, false]
    );
}
