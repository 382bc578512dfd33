//! The first request of a trial, as it would be sent.

use std::sync::{Arc, OnceLock};

use async_trait::async_trait;

use super::trial::Stored;
use super::{Engine, Job, Terms};
use crate::Result;
use crate::model::catalog::Price;
use crate::model::meter::{Limit, Meter, NoRoom};
use crate::model::request::Request;
use crate::model::router::Router;
use crate::model::{Answer, Model, Unanswered};
use crate::run::journal::Journal;
use crate::run::{Responder, Run, Services};
use crate::signal::Observer;

pub(crate) struct Preview {
    pub(crate) id: String,
    /// It has a result already.
    pub(crate) is_stored: bool,
    pub(crate) request: Request,
    /// As `provider:model`.
    pub(crate) model: String,
    pub(crate) price: Option<Price>,
}

/// Keeps the first request, and ends the run there.
#[derive(Default)]
struct Eavesdropper(OnceLock<Request>);

#[async_trait]
impl Model for Eavesdropper {
    async fn ask(
        &self,
        request: &Request,
        _: &dyn Meter,
        _: Observer<'_>,
    ) -> Result<Answer, Unanswered> {
        self.0.get_or_init(|| request.clone());
        Err(Unanswered::NoRoom(NoRoom::Reached(Limit::Calls(0))))
    }
}

impl Engine {
    pub(crate) async fn preview(&self, job: Job, terms: &Terms) -> Result<Option<Preview>> {
        let (id, spec) = self.identified(job, terms).await?;
        let eavesdropper = Arc::new(Eavesdropper::default());
        let services = Services {
            responder: Responder::Model(eavesdropper.clone()),
            check: spec.check.clone(),
            ..Services::default()
        };
        let run = Run::new(id.clone(), spec.brief.clone(), Journal::default(), services);
        Box::pin(spec.plan.run(&run)).await;
        let Some(request) = eavesdropper.0.get().cloned() else {
            return Ok(None);
        };
        let router = Router::new(
            self.providers().await.clone(),
            &spec.route,
            &spec.plan.models(),
        )
        .await?;
        let (model, price) = router.quote(&request).await;
        let is_stored = matches!(self.left_by_trial(&id, terms).await?, Stored::Current(_));
        Ok(Some(Preview {
            id,
            is_stored,
            request,
            model,
            price,
        }))
    }
}
