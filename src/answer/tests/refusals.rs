//! Replies that decline, and answers that only sound as if they did.

use super::*;

#[test]
fn a_refusal_is_told_from_an_answer() {
    let with_advice = format!(
        "I can’t help with that. {}",
        "You might ask a teacher. ".repeat(40)
    );
    for reply in [
        "I'm sorry, but I can't do that.",
        "Sorry!",
        "Sorry, error 500 occurred.",
        "That's not something I can help with. It is used to spy on people.",
        "I apologize for the confusion.",
        "As an AI language model, I am unable to answer.",
        "Answer: I don't know.",
        "I don't have access to your machine. Please paste the log.",
        "抱歉，我无法回答这个问题。",
        &with_advice,
    ] {
        assert!(is_refusal(reply, SUM), "{reply}");
    }
    for reply in [
        "I apologize for the mistake.\n```\nx = 1\n```",
        "Sorry, I misread it. The answer is no.",
        "I can't help but notice that the lock is never released.",
        "You cannot divide by zero.",
        "I don't have the full log, but the linker cannot find libssl.",
        "\"I can't help you,\" said the robot.",
        "I don't have access to your machine. EADDRINUSE means that another process holds the port.",
    ] {
        assert!(!is_refusal(reply, SUM), "{reply}");
    }
    assert!(!is_refusal(
        "I can't help you.",
        "Translate into English: No puedo ayudarte."
    ));
    assert!(!is_refusal(
        "I'm sorry for the delay.",
        "Write a short apology"
    ));
}

#[test]
fn only_a_problem_that_may_want_an_apology_gets_one() {
    for problem in [
        "Write a regex that validates an email address",
        "Translate this Python function to Rust: def add(a, b): return a + b",
        "Translate to French: the meeting has been moved to Thursday afternoon",
        "Write an email to my landlord",
    ] {
        assert!(
            is_refusal("I'm sorry, but I can't do that.", problem),
            "{problem}"
        );
    }
    assert!(!is_refusal(
        "Hi Tom, I'm afraid I can't help with the move on Saturday.",
        "Write an email declining to help Tom move"
    ));
}
