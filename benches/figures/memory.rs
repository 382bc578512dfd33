//! Recall of lessons. The paraphrases, and which problem each belongs to, are model-labelled.

use serde_json::{Value, json};

use crate::support::{Client, Home};
use crate::{heading, median, millis};

const PAIRS: &str = include_str!("paraphrases.tsv");
const FRAMES: &str = "How do I choose @?|What is the best way to clean @?|How much does it cost to repair @?|Write a short advert for @.|\
    How long does it take to make @?|Why is my @ making a strange noise?|Should we rent or buy @?|How many people are needed to move @?|\
    Find the cheapest way to insure @.|What should I check before selling @?";
const KINDS: &str =
    "wooden|second-hand|large|portable|antique|electric|waterproof|folding|commercial|hand-made";
const THINGS: &str = "piano|canoe|greenhouse|sofa|telescope|oven|tractor|wardrobe|aquarium|bicycle";
const STRANGERS: [&str; 5] = [
    "Who wrote Middlemarch?",
    "Translate good morning into Finnish.",
    "Why is the sky blue?",
    "Name the moons of Mars.",
    "How do vaccines work?",
];

/// A home whose memory holds the pairs' problems among `others` unrelated ones.
fn home_with(others: usize, setting: &str) -> Home {
    let unrelated = (0..others).map(|number| {
        let pick =
            |list: &'static str, place: usize| list.split('|').nth(number / place % 10).unwrap();
        pick(FRAMES, 1).replace(
            '@',
            &format!(
                "a {} {}{}",
                pick(KINDS, 10),
                pick(THINGS, 100),
                " again".repeat(number / 1000)
            ),
        )
    });
    let problems = PAIRS
        .lines()
        .map(|pair| pair.split('\t').next().unwrap().to_owned())
        .chain(unrelated);
    let episode = |(number, problem)| json!({"id": format!("{number}"), "problem": problem, "reflection": format!("Lesson {number}"), "timestamp": "2026-01-01T00:00:00Z"});
    let home = Home::with_hub().config(&format!("[memory]\nmax_episodes = 0\n{setting}"));
    home.write(
        "work/old.json",
        json!({"episodes": problems.enumerate().map(episode).collect::<Value>()}).to_string(),
    );
    home.run(&["import", "--memory", "old.json"]).exits(0);
    home
}

pub(crate) fn run() {
    heading(&[
        "Recall among 1,000 unrelated lessons",
        "Right lesson in the top three, of 30",
        "Unrelated problems given a lesson, of 5",
    ]);
    for (name, setting) in [
        ("By meaning and words", ""),
        ("By words alone", "embedding_model = 'none'"),
    ] {
        let home = home_with(1000, setting);
        let top_three = |problem: &str| {
            home.json(&["memory", "search", problem, "-n", "3"])
                .as_array()
                .unwrap()
                .clone()
        };
        let found = PAIRS.lines().enumerate().filter(|(number, pair)| {
            top_three(pair.split('\t').nth(1).unwrap())
                .iter()
                .any(|found| found["id"] == number.to_string().as_str())
        });
        println!(
            "| {name} | {} | {} |",
            found.count(),
            STRANGERS
                .iter()
                .filter(|problem| !top_three(problem).is_empty())
                .count()
        );
    }

    let home = home_with(9970, "");
    home.run(&["memory", "search", "This embeds them all."])
        .exits(0);
    // With no provider, the call returns as soon as the first question is ready, which is right after recall.
    let mut client = Client::start(&home, &[]);
    let mut time = |recalls: bool| {
        median(PAIRS.lines().map(|pair| {
            millis(|| {
                client.call(
                    "reflexion",
                    json!({"problem": pair.split('\t').nth(1), "provider": "host", "learn_from_past": recalls}),
                )
            })
        }))
    };
    let with = time(true);
    let without = time(false);
    println!(
        "\nOver 10,000 episodes with the model loaded, a call takes {with:.1} ms with recall and {without:.1} ms without."
    );
}
