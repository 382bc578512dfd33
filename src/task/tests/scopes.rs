//! One strategy may call another on a part of the work.

use serde_json::json;

use std::sync::Arc;

use super::{Scripted, block_on, brief, plan, run_on};
use crate::run::journal::Journal;
use crate::run::{Flow, Run};
use crate::task::Algorithm;

/// Solves two parts together, each by a strategy of its own.
async fn solve_in_parts(run: &Run) -> Flow<Vec<String>> {
    let parts = [
        ("first part", Algorithm::Direct),
        ("second part", Algorithm::Vote),
    ];
    let batch = parts
        .into_iter()
        .zip(1..)
        .map(|((problem, algorithm), number)| async move {
            let part = run.scope(&format!("part/{number}"), &Arc::new(brief(problem, false)));
            let report = plan(algorithm, 0).run(&part).await;
            report.ending?;
            Ok(report.best.unwrap().text)
        });
    run.all(batch).await.into_iter().collect()
}

#[test]
fn a_scope_has_its_own_context_and_keys_under_one_journal() {
    let model = Scripted::new(0, |request| {
        let problem = request.messages[0].texts().next().unwrap().trim();
        Ok(problem.to_owned())
    });
    let run = run_on(&model, brief("the whole", false), Journal::default());
    let answers = block_on(solve_in_parts(&run)).unwrap();
    assert_eq!(answers, ["first part", "Problem: second part"]);

    let journal = run.finish().journal;
    let calls = model.answered().len();
    let replies_under = |prefix| {
        journal
            .replies()
            .filter(|(key, _)| key.starts_with(prefix))
            .count()
    };
    assert_eq!(
        [replies_under("part/1/"), replies_under("part/2/")],
        [1, calls - 1]
    );
    assert_eq!(journal.usage().calls, calls as u64);

    let resumed = run_on(&model, brief("the whole", false), journal);
    assert_eq!(block_on(solve_in_parts(&resumed)).unwrap(), answers);
    assert_eq!(model.answered().len(), calls);
}

#[test]
fn a_run_that_is_not_recorded_keeps_no_copy_of_its_parts() {
    let model = Scripted::new(0, |_| Ok("42".into()));
    let run = run_on(&model, brief("the whole", false), Journal::default());
    block_on(solve_in_parts(&run)).unwrap();

    let kept = json!(run.finish().journal).to_string();
    assert!(kept.contains("part/2/"), "{kept}");
    assert!(!kept.contains("second part"), "{kept}");
}
