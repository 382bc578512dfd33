//! The steps that a session holds someone to.

use serde::{Deserialize, Serialize};

use super::sop::{BUILT_IN, FoundSop};
use crate::{Error, Result, text};

const MAX_STEPS: usize = 1000;
const EXPERT: &str = "senior expert";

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
}

/// A step, and what was written for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Done {
    pub(crate) role: String,
    pub(crate) instruction: String,
    pub(crate) output: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "WrittenLens")]
pub(crate) struct Lens {
    pub(crate) role: String,
    pub(crate) instruction: String,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a lens needs a role and an instruction")]
enum WrittenLens {
    Fields { role: String, instruction: String },
    Line(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(crate) mode: Mode,
    pub(crate) steps: Vec<Step>,
    /// The SOP that the steps came from, with its file.
    #[serde(default)]
    pub(crate) sop: Option<String>,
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
}

impl Mode {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }
}

impl TryFrom<WrittenLens> for Lens {
    type Error = String;

    fn try_from(written: WrittenLens) -> Result<Self, String> {
        match written {
            WrittenLens::Line(line) => line.parse(),
            WrittenLens::Fields { role, instruction }
                if role.trim().is_empty() || instruction.trim().is_empty() =>
            {
                Err("a lens needs a role and an instruction".into())
            }
            WrittenLens::Fields { role, instruction } => Ok(Self {
                role: role.trim().into(),
                instruction: instruction.trim().into(),
            }),
        }
    }
}

impl std::str::FromStr for Lens {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let (role, instruction) = line.split_once([':', '：']).ok_or_else(|| {
            format!(
                "write the lens {:?} as \"role: instruction\"",
                text::clip(line, 60)
            )
        })?;
        WrittenLens::Fields {
            role: role.into(),
            instruction: instruction.into(),
        }
        .try_into()
    }
}

impl Outline {
    /// The mode that the caller named, or that the other fields point to.
    pub(crate) fn implied_mode(&self) -> Option<Mode> {
        match &self.sop {
            Some(found) => Some(if found.sop.lenses.is_empty() {
                Mode::Chain
            } else {
                Mode::Deliberate
            }),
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
        self.sop.take_if(|_| self.mode == Some(Mode::Seq));
        self
    }

    pub(crate) fn into_plan(mut self) -> Result<Plan> {
        let mode = self.implied_mode().unwrap_or(Mode::Seq);
        let is_mixed = match mode {
            Mode::Seq => !self.steps.is_empty() || !self.lenses.is_empty(),
            Mode::Chain => !self.lenses.is_empty(),
            Mode::Deliberate => !self.steps.is_empty() && self.sop.is_none(),
        };
        if is_mixed || (self.mode == Some(Mode::Seq) && self.sop.is_some()) {
            let hint = "seq takes a role, chain takes steps or an SOP, and deliberate takes lenses: give one of them";
            return Err(Error::usage(
                format!(
                    "these do not go together in {} mode",
                    self.mode.unwrap_or(mode).name()
                ),
                hint,
            ));
        }
        let sop = self.sop.as_ref().map(FoundSop::describe);
        if let Some(FoundSop { sop, .. }) = self.sop {
            self.steps = sop.steps;
            self.lenses.splice(..0, sop.lenses);
            self.baseline_role = self.baseline_role.or(sop.baseline_role);
        }
        let step = |role: Option<&String>, instruction: &str, kind| Step {
            role: role.map_or(EXPERT, |role| role).into(),
            instruction: instruction.into(),
            kind,
        };
        let steps: Vec<_> = match mode {
            Mode::Seq => vec![step(
                self.role.as_ref(),
                "Move the reasoning on by one step, building on the current text.",
                StepKind::Seq,
            )],
            Mode::Chain if self.steps.is_empty() => {
                return Err(Error::usage(
                    "a chain needs steps",
                    "give at least one step, or an SOP",
                ));
            }
            Mode::Chain => self
                .steps
                .iter()
                .map(|instruction| step(self.role.as_ref(), instruction.trim(), StepKind::Step))
                .collect(),
            Mode::Deliberate if self.lenses.is_empty() => {
                return Err(Error::usage(
                    "deliberate mode needs lenses",
                    "give at least one, with a role and an instruction",
                ));
            }
            Mode::Deliberate => {
                let draft = step(
                    self.baseline_role.as_ref().or(self.role.as_ref()),
                    "Write a complete first version.",
                    StepKind::Baseline,
                );
                [draft]
                    .into_iter()
                    .chain(
                        self.lenses
                            .iter()
                            .map(|lens| step(Some(&lens.role), &lens.instruction, StepKind::Lens)),
                    )
                    .collect()
            }
        };
        let plan = Plan { mode, steps, sop };
        plan.check()?;
        Ok(plan)
    }
}

impl Plan {
    pub(super) fn check(&self) -> Result<()> {
        if let Some(blank) = self
            .steps
            .iter()
            .position(|step| step.instruction.trim().is_empty())
        {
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
        text::check_size(
            "the plan",
            self.steps
                .iter()
                .map(|step| step.role.len() + step.instruction.len())
                .sum(),
        )
    }

    /// The step that follows `done` finished ones.
    pub(crate) fn step(&self, done: usize) -> Option<&Step> {
        self.steps
            .get(if self.mode == Mode::Seq { 0 } else { done })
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

/// Reads lenses from TOML, YAML or JSON (a list, or under `lenses`), or from lines of `role: instruction`.
pub(crate) fn read_lenses(path: &std::path::Path) -> Result<Outline> {
    #[derive(Deserialize)]
    struct File {
        baseline_role: Option<String>,
        lenses: Vec<Lens>,
    }
    let source = text::read_file(path)?;
    let ending = path
        .extension()
        .map(|ending| ending.to_string_lossy().to_lowercase());
    let syntax = crate::config::Syntax::of(path, &source);
    let bare = |lenses| File {
        baseline_role: None,
        lenses,
    };
    let structured = syntax
        .parse::<File>(&source)
        .or_else(|fault| syntax.parse(&source).map(bare).map_err(|_| fault));
    let file = match ending.as_deref() {
        Some("toml" | "yaml" | "yml" | "json") => structured,
        _ => structured.or_else(|_| {
            let lines = source
                .split(['\n', '\r'])
                .map(str::trim)
                .filter(|line| !line.is_empty() && !line.starts_with('#'));
            lines
                .map(|line| line.trim_start_matches("- ").parse())
                .collect::<Result<_, _>>()
                .map(bare)
        }),
    };
    let file = file.and_then(|file| {
        if file.lenses.is_empty() {
            Err("it holds no lenses".into())
        } else {
            Ok(file)
        }
    });
    let file = file.map_err(|cause| {
        Error::usage(
            format!("{}: {cause}", path.display()),
            "give `lenses`, each with a `role` and an `instruction`",
        )
    })?;
    Ok(Outline {
        baseline_role: file.baseline_role,
        lenses: file.lenses,
        ..Outline::default()
    })
}
