//! Context beyond the model's window. Notes are taken on each part and combined until they fit, and the strategy then
//! works from those.

mod notes;
mod stretch;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::notes::{Combiner, NoteTaker, Noted};
use self::stretch::{Passage, Stretch};
use super::{Detail, Plan, Report, WorksOn};
use crate::diff::ChangeSet;
use crate::run::{Best, Brief, Candidate, Flow, Run, Source, TooLong};
use crate::store::Status;
use crate::strategy::parts::{Part, Parts, Room};
use crate::task::verdict::Verdict;
use crate::text;

/// Where the window is not known, it is taken to be about 128,000 tokens.
const USUAL_PROMPT_BYTES: usize = 240_000;
/// Models miss more in a longer part, however large their window.
const MOST_PROMPT_BYTES: usize = 480_000;
const MOST_ROUNDS: usize = 12;
const NAMED_PLACES: usize = 20;

/// How a context was read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SplitAccount {
    pub(crate) parts: usize,
    /// Of combining notes.
    pub(crate) rounds: usize,
    /// The places that no reply covers, each as in `app.log:120-480`.
    pub(crate) unread: Vec<String>,
}

struct Splitting<'a> {
    plan: &'a Plan,
    run: &'a Run,
    diffs: &'a ChangeSet,
    room: Room,
    account: SplitAccount,
    /// Of a try that went on until a prompt was too long.
    earlier_best: Option<Candidate>,
}

/// `diffs` are those in the context, for a gate.
pub(super) async fn run(plan: &Plan, run: &Run, diffs: &ChangeSet) -> Report {
    let brief = run.brief();
    let mut bare = Brief::clone(brief);
    bare.context.clear();
    let fixed_bytes = bare.shared_text().len() + brief.system.as_ref().map_or(0, String::len);
    let room_within = |most| {
        let most = plan.window.map_or(USUAL_PROMPT_BYTES, |_| most);
        Room::new(plan.window, fixed_bytes, most)
    };
    let mut splitting = Splitting {
        plan,
        run,
        diffs,
        room: room_within(MOST_PROMPT_BYTES),
        account: SplitAccount::default(),
        earlier_best: None,
    };
    let result = splitting.reason(room_within(text::MAX_INPUT_BYTES)).await;
    let mut report = result.unwrap_or_else(|halt| {
        Report::new(Err(halt), Best::default(), Detail::empty(plan.algorithm()))
    });
    report.best = report.best.or(splitting.earlier_best);
    if splitting.account.parts > 0 {
        hold_to_what_was_read(plan, run, &mut report, &splitting.account);
        report.split = Some(splitting.account);
    }
    report
}

impl Splitting<'_> {
    async fn reason(&mut self, room_for_whole: Room) -> Flow<Report> {
        let brief = self.run.brief();
        let bytes = brief.context_bytes();
        if bytes <= room_for_whole.bytes {
            match self.try_on("whole", brief).await? {
                Ok(report) => return Ok(report),
                Err(refusal) => self.room.shrink(refusal, bytes),
            }
        }
        let mut notes = self.take_notes().await?;
        let mut tries = 0;
        loop {
            let is_short = self.combine(&mut notes).await?;
            let brief = Arc::new(Brief {
                context: [vec![self.foreword()], notes.clone()].concat(),
                ..(**brief).clone()
            });
            if !is_short || !self.room.can_shrink() {
                return Ok(self.run_on(&brief).await);
            }
            tries += 1;
            match self.try_on(&format!("notes/{tries}"), &brief).await? {
                Ok(report) => return Ok(report),
                Err(refusal) => self.room.shrink(refusal, brief.context_bytes()),
            }
        }
    }

    /// Runs the strategy under the run's own keys.
    async fn run_on(&self, brief: &Arc<Brief>) -> Report {
        let scope = self.run.scope("", brief);
        self.plan.run_in_one(&scope, self.diffs).await
    }

    async fn try_on(&mut self, name: &str, brief: &Arc<Brief>) -> Flow<Result<Report, TooLong>> {
        let run = self.run;
        let work = async {
            let report = self.run_on(brief).await;
            match report.ending {
                Err(halt) if halt.is_too_long() => {
                    self.earlier_best = report.best.or(self.earlier_best.take());
                    Err(halt)
                }
                _ => Ok(report),
            }
        };
        run.if_it_fits(&format!("split/{name}"), brief.context_bytes(), work)
            .await
    }

    async fn take_notes(&mut self) -> Flow<Vec<Source>> {
        let scope = self.run.within("split");
        let mut parts = Parts::new(&scope, &NoteTaker, &mut self.room);
        let ending = parts.read(&Passage::of(&self.run.brief().context)).await;
        self.account.parts = parts.slots.len();
        let mut all = Vec::new();
        for slot in parts.slots {
            match slot.reply {
                Some(Noted::Notes(text)) => all.push(Source::new(
                    format!("notes on {}", notes::places(&slot.part)),
                    text,
                )),
                Some(Noted::Nothing) => {}
                Some(Noted::Unread) | None => self
                    .account
                    .unread
                    .extend(slot.part.0.iter().map(Stretch::place)),
            }
        }
        ending.map(|()| all)
    }

    /// Until the notes fit. False if the model does not get them that short; none is dropped for that.
    async fn combine(&mut self, notes: &mut Vec<Source>) -> Flow<bool> {
        loop {
            let all = Passage::of(notes);
            if all.bytes() <= self.room.bytes {
                return Ok(true);
            }
            if self.account.rounds == MOST_ROUNDS {
                return Ok(false);
            }
            self.account.rounds += 1;
            let scope = self.run.scope(
                &format!("split/round/{}", self.account.rounds),
                self.run.brief(),
            );
            let mut parts = Parts::new(&scope, &Combiner, &mut self.room);
            parts.read(&all).await?;
            notes.clear();
            for slot in parts.slots {
                match slot.reply.flatten() {
                    Some(combined) => notes.push(Source::new("combined notes", combined)),
                    None => notes.extend(slot.part.0.iter().map(Stretch::plain)),
                }
            }
            let bytes = Passage::of(notes).bytes();
            if bytes > self.room.bytes && bytes > all.bytes() / 10 * 9 {
                return Ok(false);
            }
        }
    }

    fn foreword(&self) -> Source {
        let sources = self.run.brief().context.iter();
        let names: Vec<String> = sources.map(|source| source.name.clone()).collect();
        let mut text = format!(
            "The context ({}) was too long to show, so it was read in {}. The notes that follow are all that was found to \
            bear on the problem. Where the answer's form allows it, cite their places as source:line.",
            text::some_of(&names, NAMED_PLACES),
            text::counted(self.account.parts, "part")
        );
        if !self.account.unread.is_empty() {
            text += &format!(
                " These places could not be read: {}.",
                text::some_of(&self.account.unread, NAMED_PLACES)
            );
        }
        Source::new("about the notes", text)
    }
}

/// With a part unread, no answer is settled and no gate passes. A patch is still held to its check alone.
fn hold_to_what_was_read(plan: &Plan, run: &Run, report: &mut Report, account: &SplitAccount) {
    if account.unread.is_empty() || report.ending.is_err() {
        return;
    }
    run.warn(&format!(
        "these places of the context were not read: {}",
        text::some_of(&account.unread, NAMED_PLACES)
    ));
    let is_patch = plan.algorithm().works_on() == WorksOn::Tree;
    if matches!(report.ending, Ok(Status::Answered))
        || (matches!(report.ending, Ok(Status::Verified)) && !is_patch)
    {
        report.ending = Ok(Status::Unsettled);
    }
    if let Some(judgement) = &mut report.judgement {
        judgement.verdict = judgement
            .verdict
            .filter(|verdict| *verdict == Verdict::Fail);
    }
}
