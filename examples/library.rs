//! rtk as a library: `cargo run --example library -- "How many primes are below 200?"`
#![allow(clippy::print_stdout, clippy::print_stderr)]

use reasoning_tools::{Algorithm, Engine, Job};

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let problem = std::env::args()
        .nth(1)
        .unwrap_or("How many primes are below 200?".into());
    let job = Job::new(Algorithm::Vote, problem)
        .with("max_samples", 9)
        .with("timeout", "2m");
    let outcome = Engine::open()?
        .run(job, |event| {
            eprintln!("{:?}: {:?}", event.kind, event.content)
        })
        .await?;
    if let Some(error) = outcome.error {
        anyhow::bail!("{error} ({})", error.hint);
    }
    println!(
        "{:?} after {} calls: {:?}",
        outcome.status, outcome.usage.calls, outcome.final_answer
    );
    Ok(())
}
