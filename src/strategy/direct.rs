//! One plain call: what every other strategy has to beat.

use super::consult::{self, Kit, Solution};
use super::params;
use super::{Detail, Report, Standing, put_forward, standing};
use crate::config::Kind;
use crate::run::{Flow, Run};

params! {
    /// Most tool calls
    max_tool_calls: usize = 10, Kind::Whole(0, 1000);
}

pub(super) const INSTRUCTION: &str =
    "Work the problem out step by step, then put only the final result in `answer`.";

pub(super) async fn reason(run: &Run, params: Params, report: &mut Report) -> Flow<Standing> {
    report.detail = Detail::Direct {
        thoughts: Vec::new(),
    };
    let solved = Kit::new(run, params.max_tool_calls)
        .consult(run, "solve", &consult::solve("", INSTRUCTION))
        .await?;
    let Some(Solution { thoughts, answer }) = solved else {
        return Ok(Standing::Unsettled);
    };
    report.detail = Detail::Direct { thoughts };
    Ok(standing(
        &put_forward(run, "answer", &answer, &mut report.best).await?,
        true,
    )
    .unwrap_or(Standing::Unsettled))
}
