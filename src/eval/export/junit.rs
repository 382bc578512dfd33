//! An evaluation as JUnit XML: a suite for each arm, and a case for each trial.

use maud::html;

use super::SHOWN_CHARS;
use crate::eval::{Evaluation, Grade};
use crate::text;

pub(crate) fn junit(evaluation: &Evaluation) -> String {
    let seconds = |millis: u64| millis as f64 / 1000.0;
    let suites = html! {
        testsuites name="rtk eval" {
            @for arm in &evaluation.arms {
                "\n  "
                testsuite name=(arm.name()) tests=(arm.trials.len()) failures=(arm.wrong)
                    errors=(arm.provider_failures) skipped=(arm.unsure) time=(seconds(arm.elapsed_ms))
                {
                    @for trial in &arm.trials {
                        "\n    "
                        testcase classname=(arm.name()) name=(trial.name())
                            time=(seconds(trial.outcome.elapsed_ms))
                        {
                            // GitLab shows the text, and others the message.
                            @match trial.mark.grade {
                                Grade::Correct => {}
                                Grade::Wrong => failure message=(trial.fault(SHOWN_CHARS)) { (trial.fault(SHOWN_CHARS)) },
                                Grade::Unsure => skipped message=(format!("unsure: {}", trial.fault(SHOWN_CHARS))) {},
                                Grade::ProviderFailure => error message=(trial.fault(SHOWN_CHARS)) { (trial.fault(SHOWN_CHARS)) },
                            }
                        }
                    }
                    "\n  "
                }
            }
            "\n"
        }
    };
    // XML has no way to write these two, nor most control characters.
    let suites =
        text::printable(&suites.into_string()).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{suites}\n")
}
