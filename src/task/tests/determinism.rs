//! The rule that everything else rests on: a strategy's outcome depends on the replies, and on nothing else.

use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Scripted, any_reply, block_on, brief, plan, run_on};
use crate::model::meter::{Limit, NoRoom};
use crate::run::Halt;
use crate::run::journal::Journal;
use crate::strategy::Values;
use crate::task::verdict::Gate;
use crate::task::{Algorithm, Plan};

/// Runs `plan`, stopping it after each of `stops` more replies, and then to its end. The replies follow from `world`,
/// and their order from `timing`. Gives the result, and the seeds of the questions that were paid for.
fn run_with_stops(plan: &Plan, world: u64, timing: u64, stops: &[usize]) -> (Value, Vec<u64>) {
    let mut journal = Journal::default();
    let mut paid_for = Vec::new();
    for &allowed in stops.iter().chain(&[usize::MAX]) {
        let given = AtomicUsize::new(0);
        let model = Scripted::new(timing, move |request| {
            if given.fetch_add(1, Ordering::SeqCst) >= allowed {
                return Err(NoRoom::Reached(Limit::Calls(0)));
            }
            let mut random = fastrand::Rng::with_seed(world ^ request.seed);
            if random.u8(..8) == 0 {
                return Ok("unreadable".into());
            }
            Ok(match &request.shape {
                Some(shape) => any_reply(shape, &mut random).to_string(),
                None if request.kind == "write_program" => format!("{} + 1", random.u8(..4)),
                None if request.flat_text().contains("<tool") && random.bool() => {
                    format!("<tool name=\"calculator\">{} + 1</tool>", random.u8(..4))
                }
                None if random.bool() => format!("1. A thought.\nAnswer: {}", random.u8(..4)),
                None => format!("1. A thought.\nAnswer: {} + 1", random.u8(..4)),
            })
        });
        let has_calculator = world.is_multiple_of(2) || plan.algorithm() == Algorithm::Program;
        let run = run_on(&model, brief("Why?", has_calculator), journal);
        let report = block_on(plan.run(&run));
        journal = run.finish().journal;
        paid_for.extend(model.answered().iter().map(|request| request.seed));
        if !matches!(report.ending, Err(Halt::NoRoom(_))) {
            paid_for.sort_unstable();
            let ending = format!("{:?} {:?}", report.ending.unwrap(), report.best);
            return (
                json!([
                    ending,
                    report.detail,
                    report.judgement,
                    journal.tools_used()
                ]),
                paid_for,
            );
        }
    }
    unreachable!("the last stretch has no limit")
}

proptest! {
    #![proptest_config(crate::testing::seeded(20))]

    #[test]
    fn neither_the_order_of_replies_nor_a_halt_changes_anything(
        world: u64,
        timing: u64,
        stops in prop::collection::vec(0..8_usize, 0..4),
    ) {
        for algorithm in super::without_tree() {
            let mut plan = plan(algorithm, (world % 3) as usize);
            plan.gate = world.is_multiple_of(5).then(Gate::default);
            // Wide waves, so that there is an order to shuffle.
            let shallow = Values::from_iter([("max_depth".into(), 4.into())]);
            plan.params.set(Algorithm::GraphOfThoughts, &shallow).unwrap();
            let unbroken = run_with_stops(&plan, world, 0, &[]);
            prop_assert_eq!(run_with_stops(&plan, world, timing, &stops), unbroken, "{:?}", algorithm);
        }
    }
}
