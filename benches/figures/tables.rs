//! How time and memory grow with a table.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::support::{Act, Endpoint, Home};
use crate::{heading, memory_of};

const BATCH: [&str; 7] = [
    "batch",
    "rows.csv",
    "--template",
    "Classify: {{text}}",
    "-o",
    "out.csv",
    "--jobs=8",
];

pub(crate) fn run() {
    heading(&[
        "Rows through `batch`",
        "A row",
        "Peak memory",
        "A row, when run again",
    ]);
    for count in [1_000, 10_000, 100_000] {
        let endpoint = Endpoint::new(|_| Act::Say("praise".into()));
        let home = Home::with(&endpoint);
        let rows: String = (0..count)
            .map(|id| format!("{id},Order {id} came a day early\n"))
            .collect();
        home.write("work/rows.csv", format!("id,text\n{rows}"));
        let (seconds, mib) = seconds_and_peak_mib(&home, &BATCH);
        let (seconds_again, _) = seconds_and_peak_mib(&home, &BATCH);
        assert_eq!(
            home.read("work/out.csv")
                .matches(",praise,answered,")
                .count(),
            count
        );
        assert_eq!(endpoint.calls().len(), count);
        let [first, again] =
            [seconds, seconds_again].map(|seconds| seconds * 1000.0 / count as f64);
        println!("| {count} | {first:.2} ms | {mib:.0} MiB | {again:.2} ms |");
    }

    println!();
    heading(&["Task file of `eval -n 1`", "Seconds", "Peak memory"]);
    let task = format!(
        "{{\"question\": \"{}\", \"answer\": \"1\"}}\n",
        "word ".repeat(199)
    );
    for mib in [1, 250] {
        let home = Home::with(&Endpoint::new(|_| Act::Say("1".into())));
        home.write("work/tasks.jsonl", task.repeat((mib << 20) / task.len()));
        let (seconds, peak) =
            seconds_and_peak_mib(&home, &["eval", "tasks.jsonl", "-n1", "-s", "direct"]);
        println!("| {mib} MiB | {seconds:.2} | {peak:.0} MiB |");
    }
}

fn seconds_and_peak_mib(home: &Home, arguments: &[&str]) -> (f64, f64) {
    let began = Instant::now();
    let mut command = home.command(arguments);
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut peak: f64 = 0.0;
    while child.try_wait().unwrap().is_none() {
        peak = peak.max(memory_of(&child, "VmHWM"));
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(child.wait().unwrap().success());
    (began.elapsed().as_secs_f64(), peak)
}
