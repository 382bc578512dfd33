//! Every strategy is a task: to answer a problem in its way.

use super::setup::Score;
use super::{Detail, Plan, Report, Setup, Task};
use crate::Result;
use crate::model::{ModelChoice, ProviderName};
use crate::run::Run;
use crate::strategy::{Descriptor, Param, Parameters, Strategy};

impl<S: Strategy> Task for S {
    const DESCRIPTOR: Descriptor = <S as Strategy>::DESCRIPTOR;
    const OPTIONS: &[&[Param]] = match <S as Strategy>::DESCRIPTOR.takes_score {
        true => &[Score::PARAMS],
        false => &[],
    };

    type Request = ();
    type Plan = ();
    type Detail = <S as Strategy>::Detail;

    async fn plan(&self, (): (), _: Option<()>, setup: &mut Setup<'_>) -> Result<()> {
        setup.resources.scorer = setup.take_goal(None)?;
        setup.brief.scored |= setup.resources.scorer.is_some();
        Ok(())
    }

    async fn run(&self, (): &(), plan: &Plan, run: &Run) -> Report
    where
        Detail: From<<S as Strategy>::Detail>,
    {
        let own = self.reason(run, &plan.method()).await;
        Report::new(own.ending, own.best, own.detail.into())
    }

    fn defaults_for(provider: &ProviderName) -> Self {
        match provider {
            ProviderName::Host => S::defaults_for_host(),
            _ => S::default(),
        }
    }

    fn suit(&mut self, provider: &ProviderName) -> Result<()> {
        Strategy::suit(self, provider)
    }

    fn models(&self) -> Vec<ModelChoice> {
        Strategy::models(self)
    }
}

impl Detail {
    /// Of a text answer, by the user's own command.
    pub(crate) fn winning_score(&self) -> Option<f64> {
        match self {
            Self::Reflexion(attempts) => attempts.score,
            Self::Vote(ballot) => ballot.score,
            _ => None,
        }
    }
}
