//! The steps that a session holds someone to.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::sop::{BUILT_IN, FoundSop};
use super::{Lens, Variables, variables};
use crate::config::Seconds;
use crate::run::Check;
use crate::stored::is_default;
use crate::{Error, Result, secrets, text};

const MAX_STEPS: usize = 1000;
const EXPERT: &str = "senior expert";
const NEXT_THOUGHT: &str = "Move the reasoning on by one step, building on the current text.";
const FIRST_VERSION: &str = "Write a complete first version.";

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Mode {
    #[default]
    Seq,
    Chain,
    Deliberate,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StepKind {
    Seq,
    Step,
    Baseline,
    Lens,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    pub(crate) role: String,
    pub(crate) instruction: String,
    #[serde(rename = "type")]
    pub(crate) kind: StepKind,
    /// The command that must pass before the step is taken.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) check: Option<String>,
}

/// Where and for how long a plan's checks run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Checking {
    #[serde(with = "crate::stored::path")]
    pub(crate) folder: PathBuf,
    pub(crate) timeout: Seconds,
}

/// A step, and what was written for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Done {
    pub(crate) role: String,
    pub(crate) instruction: String,
    pub(crate) output: String,
    /// Its check has passed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) checked: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(crate) mode: Mode,
    pub(crate) steps: Vec<Step>,
    /// The SOP that the steps came from, with its file.
    #[serde(default)]
    pub(crate) sop: Option<String>,
    /// They hold for every step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) notes: String,
    /// For its checks. The steps have them written in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) variables: Variables,
    /// None until the engine has found that the checks may run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) checking: Option<Checking>,
}

/// What a caller said about the plan. Whatever is missing follows from the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outline {
    pub(crate) mode: Option<Mode>,
    pub(crate) role: Option<String>,
    pub(crate) steps: Vec<String>,
    pub(crate) baseline_role: Option<String>,
    pub(crate) lenses: Vec<Lens>,
    pub(crate) sop: Option<FoundSop>,
    pub(crate) variables: Variables,
}

impl Mode {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }
}

impl Outline {
    /// The mode that the caller named, or that the other fields point to.
    pub(crate) fn implied_mode(&self) -> Option<Mode> {
        match &self.sop {
            Some(found) if found.sop.lenses.is_empty() => Some(Mode::Chain),
            Some(_) => Some(Mode::Deliberate),
            None if self.mode.is_some() => self.mode,
            None if !self.lenses.is_empty() || self.baseline_role.is_some() => {
                Some(Mode::Deliberate)
            }
            None if !self.steps.is_empty() => Some(Mode::Chain),
            None => self.role.as_ref().map(|_| Mode::Seq),
        }
    }

    /// Without the fields that the named mode does not use. Agents often fill in every field that a schema has.
    pub(crate) fn for_its_mode(mut self) -> Self {
        if matches!(self.mode, Some(Mode::Seq | Mode::Chain)) {
            self.lenses.clear();
        }
        if matches!(self.mode, Some(Mode::Seq | Mode::Deliberate)) {
            self.steps.clear();
        }
        if self.mode == Some(Mode::Seq) {
            // One with checks stays, and is refused with the mode.
            self.sop = self.sop.filter(|found| found.sop.checks().next().is_some());
        }
        self
    }

    pub(crate) fn into_plan(mut self) -> Result<Plan> {
        let mode = self.implied_mode().unwrap_or(Mode::Seq);
        self.refuse_mixed_modes(mode)?;
        let sop = self.sop.as_ref().map(FoundSop::describe);
        if sop.is_none() && !self.variables.is_empty() {
            return Err(Error::usage(
                "only an SOP has variables",
                "name one, or write the values into the steps",
            ));
        }
        let (mut checks, mut notes, mut variables) = Default::default();
        if let Some(FoundSop { mut sop, .. }) = self.sop.take() {
            variables = sop.fill(&self.variables)?;
            notes = sop.notes;
            (self.steps, checks) = sop
                .steps
                .into_iter()
                .map(|step| (step.instruction, step.check))
                .unzip();
            self.lenses.splice(..0, sop.lenses);
            self.baseline_role = self.baseline_role.or(sop.baseline_role);
        }
        let mut steps = match mode {
            Mode::Seq => vec![Step::new(self.role.as_deref(), NEXT_THOUGHT, StepKind::Seq)],
            Mode::Chain => self.chain_steps()?,
            Mode::Deliberate => self.lens_steps()?,
        };
        for (step, check) in steps.iter_mut().zip::<Vec<_>>(checks) {
            step.check = check;
        }
        let mut plan = Plan {
            mode,
            steps,
            sop,
            notes,
            variables,
            checking: None,
        };
        plan.check()?;
        plan.hide_secrets();
        Ok(plan)
    }

    fn refuse_mixed_modes(&self, mode: Mode) -> Result<()> {
        let is_mixed = match mode {
            Mode::Seq => !self.steps.is_empty() || !self.lenses.is_empty(),
            Mode::Chain => !self.lenses.is_empty(),
            Mode::Deliberate => !self.steps.is_empty() && self.sop.is_none(),
        };
        if is_mixed || (self.mode == Some(Mode::Seq) && self.sop.is_some()) {
            let hint = "seq takes a role, chain takes steps or an SOP, and deliberate takes lenses: give one of them";
            let mode = self.mode.unwrap_or(mode).name();
            return Err(Error::usage(
                format!("these do not go together in {mode} mode"),
                hint,
            ));
        }
        Ok(())
    }

    fn chain_steps(&self) -> Result<Vec<Step>> {
        if self.steps.is_empty() {
            return Err(Error::usage(
                "a chain needs steps",
                "give at least one step, or an SOP",
            ));
        }
        let step = |instruction: &String| {
            Step::new(self.role.as_deref(), instruction.trim(), StepKind::Step)
        };
        Ok(self.steps.iter().map(step).collect())
    }

    fn lens_steps(&self) -> Result<Vec<Step>> {
        if self.lenses.is_empty() {
            return Err(Error::usage(
                "deliberate mode needs lenses",
                "give at least one, with a role and an instruction",
            ));
        }
        let author = self.baseline_role.as_deref().or(self.role.as_deref());
        let mut steps = vec![Step::new(author, FIRST_VERSION, StepKind::Baseline)];
        for lens in &self.lenses {
            let step = Step::new(Some(&lens.role), &lens.instruction, StepKind::Lens);
            steps.push(step);
        }
        Ok(steps)
    }
}

impl Step {
    fn new(role: Option<&str>, instruction: &str, kind: StepKind) -> Self {
        Self {
            role: role.unwrap_or(EXPERT).into(),
            instruction: instruction.into(),
            kind,
            check: None,
        }
    }

    /// Without the secrets in its check's command.
    pub(crate) fn shown(&self) -> Self {
        Self {
            check: self.check.as_deref().map(secrets::scrub_command),
            ..self.clone()
        }
    }

    /// The record of this step, once `output` has passed any check that it has.
    pub(crate) fn done_with(&self, output: &str) -> Done {
        Done {
            role: self.role.clone(),
            instruction: self.instruction.clone(),
            output: output.into(),
            checked: self.check.is_some(),
        }
    }
}

impl Plan {
    pub(crate) fn check(&self) -> Result<()> {
        let is_blank = |step: &Step| step.instruction.trim().is_empty();
        if let Some(blank) = self.steps.iter().position(is_blank) {
            return Err(Error::usage(
                format!("step {} is empty", blank + 1),
                "write it, or leave it out",
            ));
        }
        if !(1..=MAX_STEPS).contains(&self.steps.len()) {
            return Err(Error::usage(
                format!("there are {} steps", self.steps.len()),
                format!("give 1 to {MAX_STEPS}"),
            ));
        }
        let size = |step: &Step| step.role.len() + step.instruction.len();
        text::check_size("the plan", self.steps.iter().map(size).sum())
    }

    /// In all that a model or an agent reads. A check still gets its variables whole.
    pub(crate) fn hide_secrets(&mut self) {
        self.protect_variables();
        let steps =
            (self.steps.iter_mut()).flat_map(|step| [&mut step.role, &mut step.instruction]);
        for text in steps.chain([&mut self.notes]) {
            secrets::find_and_hide_in(text);
        }
    }

    fn protect_variables(&self) {
        secrets::protect_variables(
            self.variables
                .iter()
                .map(|(name, value)| (&**name, &**value)),
        );
    }

    /// The step that follows `done` finished ones.
    pub(crate) fn step(&self, done: usize) -> Option<&Step> {
        self.steps
            .get(if self.mode == Mode::Seq { 0 } else { done })
    }

    pub(crate) fn has_checks(&self) -> bool {
        self.steps.iter().any(|step| step.check.is_some())
    }

    /// None if the step has none, or it may not run.
    pub(crate) fn check_of(&self, step: &Step) -> Option<Check> {
        let Checking { folder, timeout } = self.checking.clone()?;
        // It may print them.
        self.protect_variables();
        let exported =
            |(name, value): (&String, &String)| (variables::exported_name(name), value.clone());
        Some(Check {
            variables: self.variables.iter().map(exported).collect(),
            ..Check::new(step.check.clone()?, folder, timeout)
        })
    }

    /// Keeps only which steps have a check, as a recording does.
    pub(crate) fn forget_commands(&mut self) {
        self.checking = None;
        self.variables.clear();
        for check in self.steps.iter_mut().flat_map(|step| &mut step.check) {
            check.clear();
        }
    }

    /// The name of its SOP, without the place of its file.
    pub(crate) fn sop_name(&self) -> Option<&str> {
        self.sop.as_ref()?.split(" (").next()
    }

    pub(crate) fn is_built_in(&self) -> bool {
        self.sop
            .as_ref()
            .is_some_and(|sop| sop.ends_with(&format!(" ({BUILT_IN})")))
    }

    /// None when it is open-ended.
    pub(crate) fn total(&self) -> Option<usize> {
        (self.mode != Mode::Seq).then_some(self.steps.len())
    }
}
