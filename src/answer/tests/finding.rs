//! What a problem asks for, and which part of a reply gives it.

use super::*;

const FUNCTION: &str = "def double(x):\n    return 2 * x";

#[test]
fn a_problem_shows_what_it_asks_for() {
    for (form, problems) in [
        (
            Form::Number,
            &[
                SUM,
                "What is 47 * 86?",
                "17*23",
                "If a box holds 12 eggs, calculate the eggs in 7 boxes.",
                "Compute $\\frac{1}{2} + 3$.",
                "一共有多少只羊？",
            ][..],
        ),
        (Form::Short, &[CAPITAL, "Pick one: (A) red (B) green"]),
        (
            Form::Code,
            &[
                "Write a regex for ISO dates",
                "Please implement a function that counts how many vowels a word has.",
                "from typing import List\n\n\ndef mean(xs: List[int]):\n    \"\"\"What is the average? Explain.\"\"\"",
                "写一个排序函数",
            ],
        ),
        (
            Form::Document,
            &[
                "Design a rate limiter for 10,000 users",
                "Write a review of this function",
                "Why is the sky blue?",
                "Design a cache. It must:\nA) expire entries\nB) survive a restart",
                "What is new in Python 3.12?",
                "Should we use 3 or 5 replicas?",
            ],
        ),
        (
            Form::Open,
            &[
                "What is a monad?",
                "What is a 404 error?",
                "How many errors are in this log, and what causes them?",
                "What is the mean and the median of 1, 2, 3, 10?",
                "What is causing the 502 errors since version 2.3?",
                "Find the bug in lines 10 to 20",
                "How much should I charge?",
                "Write a function to fetch a page, and explain it",
                "Name a prime above 100.",
                "4 5 6 10",
                "What does this print?\n```\nprint(1)\n```",
            ],
        ),
    ] {
        for problem in problems {
            assert_eq!(Form::of(problem, []), form, "{problem}");
        }
    }
    assert_eq!(
        Form::of("Rewrite this with logging", ["app.py"]),
        Form::Code
    );
    assert_eq!(
        Form::of("Rewrite this more kindly", ["letter.md"]),
        Form::Document
    );
}

#[test]
fn a_sum_gets_its_number() {
    for reply in [
        "18",
        "9 eggs are left.\nAnswer: 18",
        "9 eggs are left. **Answer: 18**",
        "### Final Answer\n\n$18$\n\nI hope this helps!",
        "Answer: 18\n\nShe has 9 eggs left, at 2 each.",
        "Answer: 17\nWait, 9 * 2 is not that.\nAnswer: 18",
        "Answer: She earns 18 in 1 day.",
        "Answer: 18\n(9 eggs at 2 dollars each)",
        "Answer: 18\nConfidence level: 95%",
        "So she earns \\boxed{17}.\n\nWait, that is wrong: 9 * 2 = 18. The answer is 18.",
        "So it is \\(\\boxed{18}\\). The answer is correct.",
        "The answer is 18, because 9 eggs are left.",
        "She has 16 - 7 = 9 eggs.\nSo she earns 9 * 2 = 18 dollars.",
        "She has 9 eggs left.\n\nTherefore, she earns 18 in 1 day. I hope this helps!",
        "9 * 2\n#### 18",
        "```\n18\n```",
        "9 × 2 = **18**",
        "9 × 2 = **18**\n\nCheck: 18 / 2 = 9.",
        "She earns **18 dollars**.\n\nFor comparison, 1 week = 126 dollars.",
        "She earns **18 dollars**.\n\nThat is because 9 eggs are left.",
        "Quedan 9.\nRespuesta: 18",
        "还剩9个。\n答案：18",
    ] {
        assert_eq!(
            found(Form::Number, false, SUM, reply).as_deref(),
            Some("18"),
            "{reply}"
        );
    }
}

#[test]
fn a_result_is_never_cut_to_a_part_of_it() {
    for (reply, answer) in [
        ("$$1200 \\times 35 = 42{,}000$$", "42,000"),
        ("\\[ 1200 \\times 35 = 42\\,000 \\]", "42 000"),
        ("1200 × 35 = 42 000", "42 000"),
        (
            "A mole of anything at all has **6.022 × 10^23** atoms.",
            "6.022 × 10^23",
        ),
        ("The total is 7,50 €.", "7,50"),
        ("7 ÷ 2 = 3½", "3½"),
        ("Add them.\nAnswer: x = 6, y = 4", "x = 6, y = 4"),
        ("Factor it.\nAnswer: x = 2 and x = 3", "x = 2 and x = 3"),
        ("$$\\boxed{x = 6}, \\quad \\boxed{y = 4}$$", "x = 6, y = 4"),
    ] {
        assert_eq!(
            found(Form::Number, false, "", reply).as_deref(),
            Some(answer)
        );
    }
}

#[test]
fn a_number_keeps_its_sign_and_its_point() {
    let problem = "What is 15 - 40?";
    for (reply, answer) in [
        ("15 - 40 = –25", "-25"),
        ("15 - 40 = - 25", "-25"),
        ("The result is **–25**.", "-25"),
        ("The result is \u{2011}25.", "-25"),
        ("The result is negative 25.", "-25"),
        ("The result is negative **25**.", "-25"),
        ("15 minus 40 is minus 25.", "-25"),
        ("So the temperature is now –25 degrees.", "-25"),
        ("So the balance is -\\$25.", "-$25"),
        ("So it comes to $-\\frac{1}{2}$.", "-\\frac{1}{2}"),
        ("The result is .75", "0.75"),
        ("The result is –.75", "-0.75"),
        ("So it is $- \\frac{1}{2}$ in all.", "-\\frac{1}{2}"),
        ("所以结果是–25。", "-25"),
        ("所以结果是负25。", "-25"),
        ("10-7=3\n所以球队负3场。", "3"),
        ("So it costs €.75", "€0.75"),
        ("So she earns US\\$18.", "$18"),
        ("40 minus 15 is 25.", "25"),
        ("So the gap is the same – 25 degrees.", "25"),
    ] {
        let found = found(Form::Number, false, problem, reply);
        assert_eq!(found.as_deref(), Some(answer), "{reply}");
    }
    for written in ["–25", "negative 25", "Minus 25", "Answer: **–25**"] {
        assert!(are_same(written, "-25"), "{written}");
        assert!(!are_same(written, "25"), "{written}");
    }
}

#[test]
fn no_number_is_guessed_at() {
    for reply in [
        "It falls overnight.\nSo the thermometer reads minus 25.",
        "It falls overnight.\nSo it ends up 25 degrees below zero.",
        "She took several tests.\nSo the test was negative 5 times.",
        "It falls overnight.\nSo the result is - 25.",
        "It falls overnight.\nSo it comes to -**25**.",
        "She took several tests.\nSo she tested negative 5 times.",
        "She has 9 eggs left.\nSo she will earn either 17 or 18 dollars for all of them.",
        "She has 9 eggs left.\nWe need to multiply that by 2.",
        "She has 9 eggs left.\nThat makes 18 dollars, and 126 in a week.",
        "She has 9 eggs left.\nShe sells them at the market.",
        "The answer is (C).\nThe answer is (H).",
        "Answer: 17\n\nWait, that is wrong.",
        "Mean\nAnswer: 4\n\nMedian\nAnswer: 2",
        "It depends.\nWork out the costs.\nReview them every 6 months.",
        "She earns 18 dollars for them.\nCheck: 9 + 7 = 16 eggs in all.",
        "It takes some steps.\nAnswer: <result>",
    ] {
        assert_eq!(found(Form::Number, false, SUM, reply), None, "{reply}");
    }
}

#[test]
fn the_placeholder_of_the_instruction_is_no_part_of_an_answer() {
    for form in [Form::Short, Form::Open] {
        let answer = |reply| found(form, false, "Which city?", reply);
        for reply in [
            "Answer: <result>Lima</result>.",
            "Answer: <result>\nLima\n</result>",
            "**Answer:** <result>Lima</result>",
            "Answer:\n<result>Lima</result>",
            "Final answer: <answer>Lima</answer>",
            "Answer: <result> Lima",
            "Answer: Lima</result>",
            "Answer: **<result>Lima</result>**",
            "Answer: <RESULT>Lima</RESULT>",
        ] {
            assert_eq!(answer(reply).as_deref(), Some("Lima"), "{reply}");
        }
        for (reply, expected) in [
            ("Answer: <0,0,1>", "<0,0,1>"),
            ("Answer: <Result>Done</Result>", "<Result>Done</Result>"),
            ("Answer: <result>x < 3</result>", "x < 3"),
            (
                "Answer: <result>Lima</result>. It is big.",
                "Lima. It is big.",
            ),
        ] {
            assert_eq!(answer(reply).as_deref(), Some(expected), "{reply}");
        }
        assert_eq!(
            answer("Answer: <result><city>Lima</city></result>").as_deref(),
            Some("<result><city>Lima</city></result>")
        );
    }
    let number = |reply| found(Form::Number, false, SUM, reply);
    for reply in [
        "<result>18</result>",
        "<answer>18</answer>",
        "Answer: <result>18</result>\nI hope this helps!",
    ] {
        assert_eq!(number(reply).as_deref(), Some("18"), "{reply}");
    }
    for nothing in ["Answer:", "Answer: <result>.", "Answer: <result> </result>"] {
        assert_eq!(number(nothing), None, "{nothing}");
    }
    assert_eq!(
        number("It takes some steps.\nAnswer: <result>\n\nI hope this helps!"),
        None
    );
}

#[test]
fn tags_that_may_be_wanted_stay_on() {
    let tagged = "<result>42</result>";
    for (form, problem) in [
        (Form::Number, "What is 6 * 7? Put it in result tags."),
        (Form::Number, "What is 6 * 7? Use a tag for the result."),
        (
            Form::Number,
            "What is 6 * 7? Wrap the answer in an HTML tag.",
        ),
        (Form::Number, "What is 6 * 7? Use a `result` tag."),
        (Form::Number, "What is 6 * 7? Wrap the result in tags."),
        (
            Form::Number,
            "What is 6 * 7? Use the tags think and answer.",
        ),
        (Form::Short, "Wrap 42 in an XML element named result."),
        (Form::Code, "Write the config."),
        (Form::Open, "What does the service send back?"),
    ] {
        let answer = found(form, false, problem, tagged);
        assert_eq!(answer.as_deref(), Some(tagged), "{problem}");
    }
    for problem in [
        "Which git command lists tags?",
        "Which git tag comes after v1.2? Answer with only the tag.",
        "Answer briefly: which HTML tag makes a link?",
        "The price tag says $20, what is the result of 10% off?",
        "How many items does a List<Result> hold after 3 adds?",
        "The price tag says $20. What is 10% of it? Give the answer in dollars.",
        "An HTML table has 47 rows of 86 cells. How many cells has it?",
    ] {
        assert!(!speaks_of_markup(problem), "{problem}");
    }
}

#[test]
fn a_marked_answer_is_kept_to_the_letter() {
    for answer in [
        "__init__",
        "src/**",
        "git add .",
        "at least 3",
        "$5M",
        "Paris\nMarseille\nLyon",
    ] {
        for form in [Form::Number, Form::Short] {
            assert_eq!(
                found(form, false, SUM, &format!("I see.\nAnswer: {answer}")).unwrap(),
                answer
            );
        }
    }
}

#[test]
fn code_is_given_whole_and_alone() {
    let usage =
        "```python\nassert double(2) == 4\nassert double(0) == 0\nassert double(-1) == -2\n```";
    for reply in [
        FUNCTION.to_owned(),
        format!(
            "```sh\npip install x\n```\n```python\n{FUNCTION}\n```\nDo not do this:\n```python\ndef double(x): pass\n```"
        ),
        format!("Here it is: ```python\n{FUNCTION}\n```"),
        format!("Sure.\n\n```python\n{FUNCTION}\n```\n\nUse it so:\n\n{usage}\n\nAnswer: double"),
        format!(
            "```python\ndef double(x):\n    return x\n```\nNo, rather:\n```python\n{FUNCTION}\n```"
        ),
        format!(
            "1. Write it:\n   ```\n   {}\n   ```",
            FUNCTION.replace('\n', "\n   ")
        ),
    ] {
        assert_eq!(
            found(Form::Code, false, "def double(x):", &reply).as_deref(),
            Some(FUNCTION),
            "{reply}"
        );
    }
    let apart = "```py\nimport math\n```\n```py\ndef root(x): return math.sqrt(x)\n```\n```py\ndef side(a): return root(a)\n```";
    assert_eq!(
        found(Form::Code, true, "Write `side`", apart).unwrap(),
        "import math\n\ndef root(x): return math.sqrt(x)\n\ndef side(a): return root(a)"
    );
    let with_usage = format!("```python\n{FUNCTION}\n```\n{usage}");
    assert_eq!(
        found(
            Form::Code,
            false,
            "Write double(x) and its tests",
            &with_usage
        )
        .unwrap(),
        with_usage
    );
    let two_files = "a.py:\n```py\ndef a(): pass\n```\nb.js:\n```js\nfunction b() {}\n```";
    assert_eq!(found(Form::Code, false, "", two_files).unwrap(), two_files);
    assert_eq!(
        found(Form::Open, true, "", "Try this.\nAnswer: `^a.*\\.`").unwrap(),
        "^a.*\\."
    );
}

#[test]
fn a_document_loses_nothing() {
    let design = "# Design\n\nUse a token bucket.\n\n```lua\nreturn 1\n```\n\nThe answer is 42 buckets for each node, as a start.\n\nScale later.";
    let quiz = "Q: 1 + 1?\nAnswer: 2\n\nQ: 2 + 2?\nAnswer: 4\n\nGood luck with it.";
    for form in [Form::Document, Form::Open] {
        for text in [
            design,
            quiz,
            "name: quiz\nanswer: 3\nhint: none",
            "The `+` lacks a right operand, so Python raises an error. Fix:\n```\nx + 1\n```",
            "It leaks.\nIt is slow.\nSo the short answer is yes.",
            "# FAQ\nAnswer: yes\n\nThere is a good deal more to say about it.\nAnd more after that.",
            "```markdown\n# One\n```\nOr:\n```markdown\n# Two\n```",
        ] {
            assert_eq!(found(form, false, "", text).as_deref(), Some(text));
        }
        assert_eq!(
            found(form, false, "", &format!("1. Think.\n\nAnswer:\n{design}")).unwrap(),
            design
        );
        assert_eq!(
            found(form, false, "", &format!("```markdown\n{design}\n```")).unwrap(),
            design
        );
    }
    let with_summary = format!("{design}\n\nAnswer: a token bucket");
    assert_eq!(
        found(Form::Document, false, "", &with_summary).unwrap(),
        with_summary
    );
}

#[test]
fn json_is_found_as_it_was_written() {
    let json = r#"{"path": "D:\\new", "cells": "1\tan"}"#;
    for reply in [
        json.to_owned(),
        format!("Here:\n```json\n{json}\n```\nDone."),
        format!("It is {json}, I think."),
    ] {
        assert_eq!(found(Form::Json, true, "", &reply).as_deref(), Some(json));
    }
}

#[test]
fn an_empty_block_is_not_taken_for_the_answer() {
    let reply = "```\n\n```";
    assert_eq!(found(Form::Number, false, "", reply), None);
    for form in [Form::Code, Form::Json, Form::Document, Form::Open] {
        assert_eq!(found(form, true, "", reply).as_deref(), Some(reply));
    }
}
