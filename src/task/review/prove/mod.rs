//! Settling a finding by tests that a model writes. One that passes on the base and fails with the change proves it.
//!
//! Whoever writes them is never told what either side has returned. They would expect just that, and so prove any intended
//! change a fault, or clear any fault.

mod dispute;
mod probe;
mod question;
mod trial;

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) use self::dispute::Dispute;
use self::dispute::Party;
pub(crate) use self::question::{Wanted, WriteTests};
use self::trial::{Names, Sides, TestFile, Trial};
use super::Review;
use super::view::{View, claims_of};
use crate::agent::Question;
use crate::diff::{ChangedFile, Mark};
use crate::repo::patch::Content;
use crate::repo::{Inquiry, Lookup, Neighbourhood, Patch, Protection};
use crate::run::{Event, Flow, Run, Source};
use crate::strategy::parts::Part;
use crate::strategy::{SHOWN_ANSWER_CHARS, quoted};
use crate::task::proof::CHECK;
use crate::task::verdict::{Evidence, Finding, ProvingTest};
use crate::text;

const MOST_FINDINGS: usize = 20;
const MOST_TRIES: usize = 4;
/// No more is tried once so many files have tests that pass, with enough of those to clear a finding.
const ENOUGH_FILES: usize = 2;
const ENOUGH_TESTS: usize = 3;
const MARK_CHARS: usize = 6;

/// How findings are put to the check.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ProofPlan {
    /// The commit at which the branch has left its base.
    pub(super) base: String,
    pub(super) protection: Protection,
    /// The proving tests are to be handed to `fix`.
    pub(super) prepares_fix: bool,
}

pub(super) struct Prover<'a> {
    run: &'a Run,
    review: &'a Review,
    plan: &'a ProofPlan,
    sides: Sides<'a>,
    findings_tried: usize,
    /// The tests for `fix` so far.
    handed: Patch,
}

/// What is the same in each try for one finding.
struct Case {
    scope: Run,
    /// A digest of what the model is shown.
    shown: String,
    claims: String,
    /// Where the check runs a test. It has no text yet.
    place: TestFile,
    /// The file at fault, unless it is gone or not known.
    subject: Option<String>,
}

enum Settled {
    Proven(ProvingTest),
    /// So many tests have passed. The others fail on both sides.
    Unproven(usize, Vec<Dispute>),
    /// Why.
    Untested(String),
}

impl<'a> Prover<'a> {
    pub(super) async fn new(run: &'a Run, review: &'a Review, plan: &'a ProofPlan) -> Flow<Self> {
        let sides = Sides::open(run, &plan.base).await?;
        if !sides.baseline.passed {
            run.warn("the check fails with the change, which is no part of this verdict; `rtk verify` tells whether the change is to blame");
        }
        Ok(Self {
            run,
            review,
            plan,
            sides,
            findings_tried: 0,
            handed: Patch::default(),
        })
    }

    pub(super) async fn settle(&mut self, finding: &mut Finding, view: &View<'_>) -> Flow<()> {
        self.findings_tried += 1;
        let name = format!("test/{}", self.findings_tried);
        let settled = match self.findings_tried > MOST_FINDINGS {
            true => Settled::Untested(format!("only {MOST_FINDINGS} findings are tested")),
            false => self.test(&name, finding, view).await?,
        };
        let (line, grounds) = (finding.line_of_text(), &mut finding.grounds);
        let word = match settled {
            Settled::Proven(test) => {
                (grounds.evidence, grounds.test) = (Some(Evidence::Proven), Some(test));
                "proven"
            }
            Settled::Unproven(passed, _) => {
                grounds.passed_tests = Some(passed);
                "not reproduced"
            }
            Settled::Untested(obstacle) => {
                grounds.untested = Some(obstacle);
                "not tested"
            }
        };
        (self.run).report(&format!("{name}/settled"), Event::ruling(line, word));
        Ok(())
    }

    /// It is unproven only if the tests are to blame for each of their failures.
    async fn test(&mut self, name: &str, finding: &Finding, view: &View<'_>) -> Flow<Settled> {
        let near = self.neighbourhood(name, finding, view).await?;
        let case = match self.case_of(name, near, finding, view).await? {
            Ok(case) => case,
            Err(obstacle) => return Ok(Settled::Untested(obstacle)),
        };
        let settled = self.try_tests(&case).await?;
        if let Settled::Unproven(_, disputes) = &settled {
            // New behaviour can be wrong although no test of it passes on the base.
            for (dispute, number) in disputes.iter().zip(1..) {
                let name = format!("dispute/{number}");
                let ruling = self.put(&case, &name, dispute).await?;
                if ruling.is_none_or(|ruling| ruling.at_fault != Party::Tests) {
                    return Ok(Settled::Untested(format!(
                        "tests that may be right fail, and the base cannot tell whether they are: {}",
                        text::some_of(&dispute.failures, 3)
                    )));
                }
            }
        }
        Ok(settled)
    }

    /// The inner error says why no test can be run.
    async fn case_of(
        &self,
        name: &str,
        near: Neighbourhood,
        finding: &Finding,
        view: &View<'_>,
    ) -> Flow<Result<Case, String>> {
        if !self.sides.tells_of_tests() && !self.sides.baseline.passed {
            return Ok(Err(
                "the check fails already, and gives no results for single tests".into(),
            ));
        }
        let Some(place) = self.place_in(&near).await? else {
            let tried = text::some_of(&near.paths, 3);
            return Ok(Err(format!("the check runs no test at {tried}")));
        };
        let subject = finding.file.as_deref().filter(|_| near.source.is_some());
        let lines = view.pieces_of(finding).flat_map(ChangedFile::lines);
        let shown_lines = lines.filter(|line| line.mark != Mark::Removed).count();
        let source = (near.source).filter(|text| text.lines().count() > shown_lines);
        let source = (subject.zip(source))
            .map(|(path, text)| Source::new(format!("{path}, with the change"), text));
        let sample = (near.sample).map(|(path, text)| {
            Source::new(
                format!("the start of {path}, whose form a test is to have"),
                text,
            )
        });
        let (scope, shown) = view.scope(self.run, name, source.into_iter().chain(sample).collect());
        Ok(Ok(Case {
            scope,
            shown,
            claims: claims_of(finding),
            place,
            subject: subject.map(String::from),
        }))
    }

    async fn neighbourhood(
        &self,
        name: &str,
        finding: &Finding,
        view: &View<'_>,
    ) -> Flow<Neighbourhood> {
        let first = || Some(view.part.files().next()?.path.clone());
        let files = view.plan.change.files.iter();
        let withheld = files.filter(|file| file.was_secret || file.skipped.is_some());
        let digest = text::digest(&[&claims_of(finding)]);
        let room = view.room.bytes.saturating_sub(view.part.bytes());
        let inquiry = Inquiry {
            path: finding.file.clone().or_else(first).unwrap_or_default(),
            line: finding.line.unwrap_or(1),
            room: room.max(view.room.spare_bytes()),
            mark: format!("review_{}", &digest[..MARK_CHARS]),
            known_tests: self.sides.test_files().map(String::from).collect(),
            withheld: BTreeSet::from_iter(withheld.map(|file| file.path.clone())),
            protection: self.plan.protection.clone(),
        };
        self.run.within(name).neighbourhood(inquiry).await
    }

    /// The first at which the check stumbles over a broken file. Elsewhere a test would pass by not being run.
    async fn place_in(&self, near: &Neighbourhood) -> Flow<Option<TestFile>> {
        let mut paths = Vec::from_iter(&near.paths);
        // An exit code does not tell whether it was a test runner that stumbled, or only a linter.
        if let Some((sample, _)) = near
            .sample
            .as_ref()
            .filter(|_| !self.sides.tells_of_tests())
        {
            paths.sort_by_key(|path| *path != sample);
        }
        for path in paths {
            let broken = TestFile::broken(path, near.mode);
            if self.sides.notices(&broken).await? {
                return Ok(Some(broken));
            }
        }
        Ok(None)
    }

    async fn try_tests(&mut self, case: &Case) -> Flow<Settled> {
        let wanted = match self.sides.tells_of_tests() {
            true => Wanted::Several,
            false => Wanted::One,
        };
        let (mut sound_files, mut passed_tests, mut disputes) = (0, 0, Vec::new());
        let mut written = BTreeSet::new();
        let mut obstacle = "no reply could be used".to_owned();
        let mut last = String::new();
        for number in 1..=MOST_TRIES {
            let Some(file) = self.ask(case, number, wanted, &last).await? else {
                continue;
            };
            if !written.insert(file.text.clone()) {
                continue;
            }
            let advice = match self.sides.judge(&file, case.subject.as_deref()).await? {
                Trial::Proves {
                    tests,
                    failure,
                    is_pure,
                } => return self.proven(case, file, &tests, failure, is_pure).await,
                Trial::Contested(failures) => {
                    obstacle = "its tests disagree on whether the change is right".into();
                    let source = file.text.clone();
                    disputes.push(Dispute { source, failures });
                    "It proved nothing. Test only what was right before the change, and must still be.".into()
                }
                Trial::Flaky(failure) => {
                    let obstacle = format!("a test fails now and then: {failure}");
                    return Ok(Settled::Untested(obstacle));
                }
                Trial::Unproven { passed, failures } => {
                    sound_files += usize::from(passed > 0);
                    passed_tests += passed;
                    obstacle = format!("fewer than {ENOUGH_TESTS} tests have passed");
                    let source = file.text.clone();
                    disputes.extend((!failures.is_empty()).then_some(Dispute { source, failures }));
                    "It proved nothing. Use other inputs.".into()
                }
                Trial::Void(cause) => {
                    obstacle = format!("the last test was of no use, since {cause}");
                    format!("It was of no use, since {cause}")
                }
            };
            if sound_files >= ENOUGH_FILES && passed_tests >= ENOUGH_TESTS {
                break;
            }
            last = format!("{}{advice}", recalled(&file));
        }
        Ok(match passed_tests < ENOUGH_TESTS {
            true => Settled::Untested(obstacle),
            false => Settled::Unproven(passed_tests, disputes),
        })
    }

    async fn ask(
        &self,
        case: &Case,
        number: usize,
        wanted: Wanted<'_>,
        last: &str,
    ) -> Flow<Option<TestFile>> {
        let is_copy = matches!(wanted, Wanted::Only(_));
        let question = WriteTests {
            notes: format!("{}{last}", case.claims),
            path: &case.place.path,
            wanted,
            number: if is_copy { 1 } else { number },
        };
        let text = self.put(case, &format!("try/{number}"), &question).await?;
        Ok(text.map(|text| TestFile {
            text,
            ..case.place.clone()
        }))
    }

    async fn put<Q>(&self, case: &Case, name: &str, question: &Q) -> Flow<Option<Q::Reply>>
    where
        Q: Question<Reply: Serialize + DeserializeOwned + 'static>,
    {
        let subject = format!("{}/{name}", case.shown);
        (self
            .review
            .ask_once(&case.scope.within(name), "ask", subject, question))
        .await
    }

    async fn proven(
        &mut self,
        case: &Case,
        file: TestFile,
        tests: &Names,
        failure: String,
        is_pure: bool,
    ) -> Flow<Settled> {
        let for_fix = match self.plan.prepares_fix {
            true => self.for_fix(case, file.clone(), tests, is_pure).await?,
            false => None,
        };
        if self.plan.prepares_fix && for_fix.is_none() {
            (self.run).warn("a proving test could not be parted from tests that no fix would pass, so `fix` is only shown it, and must write its own");
        }
        Ok(Settled::Proven(ProvingTest {
            names: tests
                .iter()
                .filter(|test| *test != CHECK)
                .cloned()
                .collect(),
            file: file.path,
            source: file.text,
            failure,
            for_fix,
        }))
    }

    /// A patch that takes no test away, and adds none that a right fix would fail. None if no such one can be had.
    async fn for_fix(
        &mut self,
        case: &Case,
        mut file: TestFile,
        tests: &Names,
        is_pure: bool,
    ) -> Flow<Option<Patch>> {
        if !is_pure {
            let (names, last) = (itertools::join(tests, ", "), recalled(&file));
            match (self.ask(case, MOST_TRIES + 1, Wanted::Only(&names), &last)).await? {
                Some(shorter) => file = shorter,
                None => return Ok(None),
            }
        }
        let found = case
            .scope
            .look_up("own", [file.path.clone()].into())
            .await?;
        match found.get(&file.path) {
            Some(Lookup::Free { .. }) => {}
            Some(Lookup::Found { file: own, .. }) if let Content::Text(own) = &own.content => {
                file.text = format!("{own}\n\n{}", file.text);
            }
            _ => return Ok(None),
        }
        let trial = self.sides.judge(&file, None).await?;
        let patch = file.as_patch(self.run).await?;
        let together = self.handed.clone().followed_by(&patch);
        let is_fit = matches!(trial, Trial::Proves { is_pure: true, .. })
            && self.handed.get(&file.path).is_none()
            && self.sides.base_passes(&together).await?;
        if is_fit {
            self.handed = together;
        }
        Ok(is_fit.then_some(patch))
    }
}

fn recalled(file: &TestFile) -> String {
    format!(
        "\nYour last file:\n{}\n",
        quoted(&file.text, SHOWN_ANSWER_CHARS)
    )
}
