//! What each kind of question says. A change here makes resumed runs ask again and recordings grow stale, so it must
//! never happen unseen.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use super::{Scripted, block_on, brief, plan, run_on};
use crate::answer::Form;
use crate::check::{Permissions, Sandbox};
use crate::config::Seconds;
use crate::model::request::Request;
use crate::model::shape::{Keywords, Shape};
use crate::repo::{Workspace, WorkspaceConfig};
use crate::run::journal::Journal;
use crate::run::{Brief, Check, Responder, Run, Services, Source};
use crate::strategy::Values;
use crate::strategy::program::Program;
use crate::strategy::solve::answer_prompt;
use crate::task::review::prove::{Dispute, Wanted, WriteTests};
use crate::task::verdict::Gate;
use crate::task::{Algorithm, Plan};
use crate::testing::assert_generated;
use crate::tool::ToolId;

const FOLDER: &str = "src/task/tests/prompts";

/// It answers only where it must, so every strategy goes on to its last question.
fn hesitant_reply(shape: &Shape, name: &str) -> Value {
    match shape {
        Shape::Text(_) => format!("(the model's {name})").into(),
        Shape::Score => 0.5.into(),
        Shape::Whole(min, _) => (*min).into(),
        Shape::Choice(names) => names[0].as_str().into(),
        Shape::List { item, min, .. } => (1..=*min)
            .map(|number| hesitant_reply(item, &format!("{name} {number}")))
            .collect(),
        Shape::Object(fields) => fields
            .iter()
            .map(|(name, shape)| (name.clone(), hesitant_reply(shape, name)))
            .collect(),
        Shape::Nullable(_) => Value::Null,
    }
}

fn plans() -> Vec<Plan> {
    let mut plans: Vec<Plan> = super::without_tree()
        .map(|algorithm| plan(algorithm, 2))
        .collect();
    let mut fast = plan(Algorithm::Dialectic, 0);
    let values = Values::from_iter([("fast_mode".into(), true.into())]);
    fast.params.set(Algorithm::Dialectic, &values).unwrap();
    plans.push(fast);
    plans.push(Plan {
        gate: Some(Gate::default()),
        ..plan(Algorithm::Direct, 0)
    });
    plans
}

/// No answer fits the last one's schema, which brings out what is asked after a failure.
fn briefs() -> [Brief; 2] {
    let plain = brief("(the problem, a puzzle)", false);
    let with_schema = Brief {
        schema: Some(json!({"type": "integer"})),
        ..plain
    };
    [brief("(the problem, a puzzle)", true), with_schema]
}

/// The first request of each kind.
fn first_requests() -> BTreeMap<String, Request> {
    let mut first = BTreeMap::new();
    for brief in briefs() {
        for plan in plans() {
            let model = Scripted::new(0, |request| {
                Ok(match &request.shape {
                    Some(shape) => hesitant_reply(shape, "").to_string(),
                    None => "(the model's thought)\nAnswer: (the model's answer)".into(),
                })
            });
            block_on(plan.run(&run_on(&model, brief.clone(), Journal::default())));
            for request in model.answered() {
                let name = request.kind.to_owned();
                first.entry(name).or_insert(request);
            }
        }
    }
    for request in [false, true].map(request_for_edits) {
        first.insert(request.kind.into(), request);
    }
    first.insert("write_program".into(), request_for_a_program());
    for request in requests_for_a_finding()
        .into_iter()
        .chain(requests_for_a_long_context())
    {
        first.entry(request.kind.into()).or_insert(request);
    }
    first
}

fn request_for_a_program() -> Request {
    let model = Scripted::new(0, |_| Ok(" ".into()));
    let python = ToolId::named("code_exec").unwrap();
    let run = run_on(&model, brief("(the problem)", false), Journal::default());
    let _ = block_on(Program::default().compute(&run, python, 1));
    model.answered().remove(0)
}

fn requests_for_a_finding() -> Vec<Request> {
    let finding = json!({"quote": "(a new line)", "text": "(the model's text)", "severity": "low"});
    let model = Scripted::new(0, move |_| Ok(json!({"findings": [finding]}).to_string()));
    let run = run_on(&model, brief("(the problem)", false), Journal::default());
    block_on(plan(Algorithm::Review, 0).run(&run));
    let tests = WriteTests {
        notes: "(the claim)".into(),
        path: "(a path)",
        wanted: Wanted::Several,
        number: 1,
    };
    block_on(run.ask("write", &tests)).unwrap();
    let dispute = Dispute {
        source: "(the tests)".into(),
        failures: vec!["(a failure)".into()],
    };
    block_on(run.ask("dispute", &dispute)).unwrap();
    model.answered()
}

fn requests_for_a_long_context() -> Vec<Request> {
    let model = Scripted::new(0, |_| Ok("(the model's notes) ".repeat(20)));
    let line = format!("({})\n", ["a long line"; 20].join(", "));
    let brief = Brief {
        context: vec![Source::new("long.txt", line.repeat(9))],
        ..brief("(the problem)", false)
    };
    let plan = Plan {
        splits: true,
        window: Some(256),
        ..plan(Algorithm::Direct, 0)
    };
    block_on(plan.run(&run_on(&model, brief, Journal::default())));
    let mut requests = model.answered();
    requests.sort_by_key(Request::flat_text);
    requests
}

/// The second of a fix, which sees the first.
fn request_for_edits(whole_functions: bool) -> Request {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("project");
    std::fs::create_dir(&root).unwrap();
    std::fs::write(root.join("code.txt"), "line = 1\n").unwrap();
    std::fs::write(root.join("long.txt"), "\n".repeat(30_000)).unwrap();
    let model = Scripted::new(0, |_| Ok("code.txt\n```\nline = 2\n```".into()));
    let workspace = Workspace::new(
        WorkspaceConfig {
            root: root.clone(),
            in_place: true,
            ..WorkspaceConfig::default()
        },
        folder.path().join("data"),
    );
    let check = Check {
        command: "echo code.txt is wrong; false".into(),
        folder: root,
        timeout: Seconds(60.0),
        report: None,
        is_replacement: false,
        row: None,
        variables: Vec::new(),
        is_parallel: false,
    };
    let services = Services {
        responder: Responder::Model(model.clone()),
        check: Some(check),
        sandbox: Sandbox::default().widened(&Permissions {
            is_unconfined: true,
            ..Permissions::default()
        }),
        workspace: Some(workspace),
        ..Services::default()
    };
    let run = Run::new(
        "id".into(),
        brief("(the problem)", false),
        Journal::default(),
        services,
    );
    let mut plan = plan(Algorithm::Fix, 0);
    plan.params
        .set(
            Algorithm::Fix,
            &Values::from_iter([
                ("max_attempts".into(), 2.into()),
                ("whole_functions".into(), whole_functions.into()),
            ]),
        )
        .unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    runtime.unwrap().block_on(plan.run(&run));
    model.answered().remove(1)
}

/// The kinds that the source under `folder` declares.
fn declared_kinds(folder: &Path, kinds: &mut BTreeSet<String>) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            declared_kinds(&path, kinds);
            continue;
        }
        for line in std::fs::read_to_string(&path).unwrap().lines() {
            if line.trim_start().starts_with("const KIND") {
                kinds.extend(line.split('"').nth(1).map(String::from));
            }
        }
    }
}

#[test]
fn generated_prompt_snapshots_are_current() {
    let mut files = BTreeMap::new();
    for (name, request) in first_requests() {
        let schema = request.shape.as_ref().map_or("plain text".into(), |shape| {
            shape.schema(Keywords::All).to_string()
        });
        let snapshot = format!(
            "{}\n\n---\ntemperature {}, room for {} tokens\n{schema}\n",
            request.flat_text(),
            request.temperature,
            request.size
        );
        files.insert(format!("{FOLDER}/{name}.txt"), snapshot.into_bytes());
    }
    let forms = [
        Form::Open,
        Form::Short,
        Form::Exact,
        Form::Json,
        Form::Whole,
    ];
    let instructions = forms.map(|form| {
        format!(
            "{form:?}:\n{}\n",
            answer_prompt(form, "").instruction.trim()
        )
    });
    files.insert(
        format!("{FOLDER}/forms_of_answer.txt"),
        instructions.join("\n").into_bytes(),
    );
    assert_generated(&files, FOLDER);
}

#[test]
fn every_kind_of_question_has_a_snapshot() {
    let mut declared = BTreeSet::new();
    declared_kinds(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
        &mut declared,
    );
    let asked: BTreeSet<String> = first_requests()
        .values()
        .map(|request| request.kind.to_owned())
        .collect();
    assert_eq!(asked, declared);
}
