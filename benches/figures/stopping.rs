//! How long a run takes to end after Ctrl-C, with and without something in its way.

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Act, Endpoint, Home, Script, wait_until};
use crate::{heading, median, millis};

#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    None,
    UnreadOutput,
    HeldDatabase,
}

fn millis_to_stop(obstacle: Obstacle) -> f64 {
    let words = if obstacle == Obstacle::UnreadOutput {
        100_000
    } else {
        1
    };
    let endpoint = Endpoint::new(move |seen| match seen.number {
        0 => Script::sure(&"word ".repeat(words)).reply(seen),
        _ => Act::Stall,
    });
    let home = Home::with(&endpoint);
    let mut child = home
        .command(&["reflexion", "Why?", "--jsonl"])
        .spawn()
        .unwrap();
    wait_until(|| endpoint.calls().len() == 2);
    let holder = rusqlite::Connection::open(home.path("state/reasoning-tools.db")).unwrap();
    if obstacle == Obstacle::HeldDatabase {
        holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    }
    millis(|| {
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
    })
}

pub(crate) fn run() {
    heading(&["In the way", "Median of 9", "Longest"]);
    for (name, obstacle) in [
        ("nothing", Obstacle::None),
        ("nobody reads stdout", Obstacle::UnreadOutput),
        ("another process holds the database", Obstacle::HeldDatabase),
    ] {
        let times = [obstacle; 9].map(millis_to_stop);
        let longest = times.into_iter().fold(0.0, f64::max);
        println!("| {name} | {:.0} ms | {longest:.0} ms |", median(times));
    }
}
