//! How far the search goes by the ratings that thoughts get from their own author.

/// The scorer overturns the author when it rates another thought this much above the author's favourite.
const UPSET: f64 = 0.25;
const AGREEMENT: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Trust {
    /// Each wave is scored while the next one is expanded.
    Untested,
    /// The scorer has agreed so far, so it is asked only when it has a full batch.
    Confirmed,
    /// Every wave waits for its scores.
    Overturned,
}

impl Trust {
    /// `ratings` pairs each thought's own rating with the scorer's.
    pub(super) fn after(self, ratings: &[(Option<f64>, f64)]) -> Self {
        let own = |rating: &&(Option<f64>, f64)| rating.0.unwrap_or(0.0);
        let Some((_, favoured)) = ratings
            .iter()
            .rev()
            .max_by(|a, b| own(a).total_cmp(&own(b)))
        else {
            return self;
        };
        if self == Self::Overturned || ratings.iter().any(|(_, score)| *score >= favoured + UPSET) {
            return Self::Overturned;
        }
        let agrees = ratings
            .iter()
            .all(|(own, score)| own.is_some_and(|own| (own - score).abs() <= AGREEMENT));
        if agrees {
            Self::Confirmed
        } else {
            Self::Untested
        }
    }
}

/// How the authors' ratings have moved with the scorer's.
#[derive(Default)]
pub(super) struct Covariance {
    count: f64,
    own: f64,
    scores: f64,
    products: f64,
}

impl Covariance {
    pub(super) fn add(&mut self, ratings: &[(Option<f64>, f64)]) {
        for (own, score) in ratings
            .iter()
            .filter_map(|(own, score)| own.zip(Some(score)))
        {
            self.count += 1.0;
            self.own += own;
            self.scores += score;
            self.products += own * score;
        }
    }

    /// Ratings that are all alike, or that run against the scorer's, add nothing.
    pub(super) fn is_positive(&self) -> bool {
        const ROUNDING: f64 = 1e-6;
        self.count * self.products - self.own * self.scores > ROUNDING * self.count
    }
}
