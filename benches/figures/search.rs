//! Search quality in a simulation: every strategy and a plain beam search, with the same player and the same calls.

use std::ops::Range;

use crate::game24::{self, DATA, GOAL, solves};
use crate::player::{Judge, Player, state_after};
use crate::support::{Act, Endpoint, Home};
use crate::{heading, needs};

const REPORTED: Range<usize> = 900..1000;
/// Used instead when GAME24_TUNING is set, so that no choice is made on the reported puzzles.
const TUNING: Range<usize> = 800..900;
const PLAYERS: u64 = 5;
/// As in the graph: three thoughts to a call, and nine ratings to a call.
const PROPOSED: usize = 3;
const RATED: usize = 9;

/// Expands the root `widths[0]` times, then the best `widths[level]` distinct states of each level once.
fn beam(player: Player, puzzle: &str, widths: [usize; 3], judges: &[Judge]) -> bool {
    let mut paths: Vec<Vec<String>> = vec![Vec::new()];
    for width in widths {
        let mut next: Vec<Vec<String>> = Vec::new();
        // With fewer states than the width, the spare calls go to the best ones again.
        for path in paths.iter().cycle().take(width) {
            let tried: Vec<_> = next
                .iter()
                .filter(|longer| longer.starts_with(path))
                .map(|longer| longer[path.len()].clone())
                .collect();
            let moves = player.propose(&state_after(puzzle, path), &tried, PROPOSED, tried.len());
            next.extend(
                moves
                    .into_iter()
                    .map(|step| [path.as_slice(), &[step]].concat()),
            );
        }
        let merit = |path: &Vec<String>| {
            let ratings = judges
                .iter()
                .map(|judge| player.judge(*judge, puzzle, path));
            (ratings.sum::<f64>() * 100.0) as i32 + i32::from(state_after(puzzle, path) == [GOAL])
        };
        next.sort_by_cached_key(|path| -merit(path));
        let mut seen = std::collections::BTreeSet::new();
        next.retain(|path| seen.insert(state_after(puzzle, path)));
        paths = next;
    }
    solves(puzzle, &paths[0].join(";"))
}

fn beam_calls(widths: [usize; 3]) -> usize {
    widths
        .iter()
        .map(|width| width + (width * PROPOSED).div_ceil(RATED))
        .sum()
}

/// Whether the strategy solved the puzzle, and its calls.
fn play(player: Player, puzzle: &str, arguments: &[&str]) -> (bool, usize) {
    let own = puzzle.to_owned();
    let endpoint = Endpoint::new(move |seen| Act::Say(player.reply(&own, seen)));
    let outcome = Home::with(&endpoint)
        .run(&[arguments, &[puzzle, "--json", "--no-save", "-q"]].concat())
        .json();
    assert!(outcome["error"].is_null(), "{outcome}");
    (
        solves(puzzle, outcome["final_answer"].as_str().unwrap_or_default()),
        endpoint.calls().len(),
    )
}

pub(crate) fn run() {
    let Some(folder) = needs(DATA.0, DATA.1) else {
        return;
    };
    let all = game24::puzzles(&folder);
    let is_tuning = std::env::var_os("GAME24_TUNING").is_some();
    let games = |rows: Range<usize>| -> Vec<_> {
        all[rows]
            .iter()
            .flat_map(|puzzle| (0..PLAYERS).map(move |seed| (Player { seed }, puzzle)))
            .collect()
    };
    let tuning = games(TUNING);
    let games = games(if is_tuning { TUNING } else { REPORTED });
    let percent = |solved: usize| solved as f64 * 100.0 / games.len() as f64;
    println!(
        "A simulation: rows {:?}, each played by {PLAYERS} seeded players.\n",
        if is_tuning { TUNING } else { REPORTED }
    );
    heading(&["Most calls", "Strategy", "Solved", "Mean calls"]);
    for (most, nodes) in [(19, "40"), (45, "100")] {
        // The beam gets the split of its calls that does best on the tuning puzzles.
        let splits = [1, 2, 3, 4].into_iter().flat_map(|first| {
            (1..most).flat_map(move |second| (1..most).map(move |third| [first, second, third]))
        });
        let full: Vec<_> = splits
            .filter(|widths| {
                (most - 1..=most).contains(&beam_calls(*widths))
                    && (most < 20 || widths[1] % 3 == 0)
            })
            .collect();
        for (name, judges) in [
            ("beam search", &[Judge::Scorer][..]),
            (
                "beam search with own ratings too",
                &[Judge::Scorer, Judge::Author],
            ),
        ] {
            let solved = |games: &[(Player, &String)], widths| {
                games
                    .iter()
                    .filter(|(player, puzzle)| beam(*player, puzzle, widths, judges))
                    .count()
            };
            let widths = *full
                .iter()
                .max_by_key(|widths| solved(&tuning, **widths))
                .unwrap();
            println!(
                "| {most} | {name}, widths {widths:?} | {:.1}% | {} |",
                percent(solved(&games, widths)),
                beam_calls(widths)
            );
        }

        let cap = most.to_string();
        let halves = (most / 2).to_string();
        let arms = [
            &["got", "--max-nodes", nodes][..],
            &["got", "--max-nodes", nodes, "--no-merging"],
            &["got", "--max-nodes", nodes, "--max-depth", "3"],
            &["reflexion", "--max-attempts", &halves],
            &["dialectic", "--max-rounds", &halves],
            &["vote", "--max-samples", &cap],
            &["sequential"],
        ];
        for arm in arms.into_iter().filter(|arm| !is_tuning || arm[0] == "got") {
            let results: Vec<_> = games
                .iter()
                .map(|(player, puzzle)| {
                    play(*player, puzzle, &[arm, &["--max-calls", &cap]].concat())
                })
                .collect();
            let calls =
                results.iter().map(|(_, calls)| calls).sum::<usize>() as f64 / games.len() as f64;
            println!(
                "| {most} | `{}` | {:.1}% | {calls:.1} |",
                arm.join(" "),
                percent(results.iter().filter(|(solved, _)| *solved).count())
            );
        }
    }
}
