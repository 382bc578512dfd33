//! The embedded model, on the smallest weights that it runs.

use serde_json::{Value, json};

use crate::support::{Home, SMALL_MODEL, sums};
use crate::{heading, median, millis};

/// The same numbers, in five wordings that no prompt uses.
fn reworded(problems: &[(String, String)]) -> Vec<(String, String)> {
    const SUMS: [&str; 5] = [
        "Add {a} and {b}.",
        "Find the sum of {a} and {b}.",
        "A shop had {a} pens and got {b} more. How many has it now?",
        "{a} plus {b}",
        "Increase {a} by {b}.",
    ];
    const PRODUCTS: [&str; 5] = [
        "Multiply {a} by {b}.",
        "Find the product of {a} and {b}.",
        "A ticket costs {a} cents. What do {b} tickets cost?",
        "{a} times {b}",
        "Give the area of a field of {a} by {b} metres.",
    ];
    let mut reworded = Vec::new();
    for (index, (problem, expected)) in problems.iter().enumerate() {
        let numbers: Vec<&str> = problem
            .split([' ', '?'])
            .filter(|word| word.parse::<u32>().is_ok())
            .collect();
        let wordings = if problem.contains('+') {
            SUMS
        } else {
            PRODUCTS
        };
        let text = wordings[index / 2 % 5]
            .replace("{a}", numbers[0])
            .replace("{b}", numbers[1]);
        reworded.push((text, expected.clone()));
    }
    reworded
}

fn auto_on(home: &Home, name: &str, problems: &[(String, String)]) {
    let mut right = 0;
    let mut times = Vec::new();
    for (problem, expected) in problems {
        times.push(millis(|| {
            right += usize::from(home.run(&["auto", problem]).stdout.trim() == expected);
        }));
    }
    println!("| {name} | {right} | {:.1} |", median(times) / 1000.0);
}

pub(crate) fn run() {
    if !cfg!(feature = "local") {
        return println!("(skipped: this build has no embedded model)");
    }
    let home = Home::with_hub()
        .env("LLM_PROVIDER", "local")
        .env("LLM_MODEL", SMALL_MODEL);
    home.run(&["providers", "test"]).exits(0);
    heading(&[
        "`rtk auto` on 20 sums and products",
        "Right",
        "Median seconds",
    ]);
    auto_on(&home, "worded as the prompt's examples are", &sums(20, 7));
    auto_on(&home, "worded otherwise", &reworded(&sums(20, 7)));
    println!();

    let tasks: String = sums(20, 8)
        .into_iter()
        .map(|(problem, expected)| {
            format!("{}\n", json!({"problem": problem, "expected": expected}))
        })
        .collect();
    home.write("work/tasks.jsonl", tasks);
    heading(&["`rtk eval`, 20 others", "Right", "Calls"]);
    for tools in ["--no-tools", "--tools=calculator"] {
        let evaluation: Value = home.json(&[
            "eval",
            "tasks.jsonl",
            "--strategies",
            "direct,sequential",
            "--jobs",
            "1",
            tools,
        ]);
        for arm in evaluation["arms"].as_array().unwrap() {
            println!(
                "| {} `{tools}` | {} | {} |",
                arm["strategy"].as_str().unwrap(),
                arm["correct"],
                arm["usage"]["calls"]
            );
        }
    }
}
