//! What the model of `rtk fix` is shown unasked.

use crate::support::project::{UNITTEST, edit};
use crate::support::{Endpoint, Home};

const BUGGY: &str =
    "def carry_over(cents):\n    \"\"\"Whole euros.\"\"\"\n\n    return cents // 10\n";
const TEST: &str = "import unittest\n\nfrom shop import till\n\n\nclass Till(unittest.TestCase):\n    def test_receipt(self):\n        \
    printed = till.receipt(250)\n        self.assertEqual(printed, WANTED)\n";

fn filler(prefix: &str) -> String {
    String::from_iter(
        (0..400)
            .map(|number| format!("\n\ndef {prefix}{number}(hay):\n    return hay * {number}\n")),
    )
}

/// The fault is two calls away from the test, in the middle of a long file.
fn shop(endpoint: &Endpoint, wanted: &str) -> Home {
    let home = Home::with(endpoint).for_copies();
    let receipt = "from shop.money import carry_over\n\n\ndef receipt(total):\n    return f'{carry_over(total)} EUR'\n";
    home.write("work/shop/till.py", receipt.to_owned() + &filler("a"))
        .write(
            "work/shop/money.py",
            format!("{}\n\n{BUGGY}{}", filler("b"), filler("c")),
        )
        .write(
            "work/test_till.py",
            TEST.replace("WANTED", wanted) + &filler("d"),
        )
        .write(
            "work/test_other.py",
            format!("import os\n{}", filler("test_e")),
        );
    home
}

fn first_prompt(home: &Home, endpoint: &Endpoint, arguments: &[&str]) -> String {
    home.run(&[&["fix", "--max-calls", "1"], arguments].concat());
    endpoint.calls().last().unwrap().prompt()
}

#[test]
fn it_holds_the_failing_test_and_the_definitions_that_it_leads_to() {
    let endpoint = Endpoint::saying(&["No idea.".into()]);
    let home = shop(&endpoint, "'2 EUR'");
    // Behind this pipe, there is only the output to go by.
    for check in [
        UNITTEST,
        &format!("! env -i PATH=\"$PATH\" {UNITTEST} 2>&1 | grep ."),
    ] {
        let prompt = first_prompt(&home, &endpoint, &["--check", check]);
        for shown in [
            BUGGY.trim(),
            "def receipt(total):",
            "printed = till.receipt(250)",
            "shop/money.py, lines 1603 to 1606 only",
        ] {
            assert!(prompt.contains(shown), "{shown}: {prompt}");
        }
        assert!(prompt.matches("(hay)").count() < 10, "{prompt}");
    }
}

#[test]
fn for_a_report_it_holds_the_code_and_the_start_of_the_test_file_that_fits() {
    let endpoint = Endpoint::saying(&["No idea.".into()]);
    let home = shop(&endpoint, "'25 EUR'");
    let prompt = first_prompt(
        &home,
        &endpoint,
        &["The receipt shows ten times too much", "--check", UNITTEST],
    );
    assert!(
        prompt.contains(BUGGY.trim()) && prompt.contains(TEST.replace("WANTED", "'25 EUR'").trim()),
        "{prompt}"
    );
    assert!(!prompt.contains("import os"), "{prompt}");
}

#[test]
fn the_guidance_on_the_way_to_the_code_is_given_as_instructions_within_its_limit() {
    let endpoint = Endpoint::saying(&["No idea.".into()]);
    let home = shop(&endpoint, "'2 EUR'");
    home.write(
        "work/NOTES.md",
        "Root rule.\n".to_owned() + &"More words.\n".repeat(3000),
    )
    .write("work/shop/AGENTS.md", "Shop rule.")
    .write("work/site/AGENTS.md", "Site rule.")
    .shell("ln -s NOTES.md AGENTS.md")
    .exits(0);
    home.run(&["fix", "--max-calls", "1", "--check", UNITTEST])
        .says("shown NOTES.md, lines 1 to ");
    let (role, system) = endpoint.calls()[0].turns().remove(0);
    let [root, shop] = ["Root rule.", "Shop rule."].map(|rule| system.find(rule).unwrap());
    assert!(role == "system" && root < shop && system.len() < 17_000);
    assert!(!endpoint.calls()[0].prompt().contains("Site rule."));
}

#[test]
fn the_guidance_shares_the_prompts_room() {
    let endpoint = Endpoint::saying(&["No idea.".into()]);
    let home = shop(&endpoint, "'2 EUR'");
    let kin = (0..900).map(|n| format!("def refund{n}(total):\n    return total - {n}\n\n\n"));
    home.write("work/shop/refunds.py", String::from_iter(kin))
        .write("work/AGENTS.md", "More words.\n".repeat(3000));
    let named = String::from_iter((0..900).step_by(2).map(|n| format!("refund{n} ")));
    home.run(&["fix", &named, "--max-calls", "1", "--check", UNITTEST]);
    let turns = endpoint.calls()[0].turns();
    let bytes: usize = turns.iter().map(|(_, text)| text.len()).sum();
    assert!((30_000..40_000).contains(&bytes), "{bytes}");
}

#[test]
fn a_patch_does_not_write_the_guidance() {
    let endpoint = Endpoint::saying(&[
        edit("AGENTS.md", "Old rule.", "New rule.") + &edit("list", "bad one", "good"),
        edit("list", "bad two", "fine"),
    ]);
    let home = Home::with(&endpoint).for_copies();
    home.write("work/AGENTS.md", "Old rule.\n")
        .write("work/list", "bad one\nbad two\n");
    home.run(&["fix", "--check", "! grep bad list", "--allow", "*"])
        .exits(0)
        .prints("+New rule.");
    assert!(endpoint.calls()[1].turns()[0].1.contains("Old rule."));
}
