//! Mends JSON that a model wrote by hand, where there is only one thing that it can have meant. What is valid is left
//! alone, and nothing is ever closed.

/// In a string with bare backslashes, these are LaTeX and not `\b`, `\f`, `\n`, `\r` or `\t` before a word.
const LATEX: &str = "bar begin beta binom boxed forall frac nabla neq notin rangle rceil rfloor rho right rightarrow \
    tan tau text textbf textit tfrac theta tilde times triangle";

/// Takes out trailing commas, and mends the strings. The error is for the model.
pub(crate) fn repair(json: &str) -> Result<String, String> {
    let mut mended = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find(['"', ',']) {
        mended += &rest[..at];
        let (mark, after) = rest[at..].split_at(1);
        rest = after;
        if mark == "\"" {
            let (string, after) = rest.split_at(string_length(rest));
            mended += &format!("\"{}", mended_string(string)?);
            rest = after;
        } else if !rest.trim_start().starts_with(['}', ']']) {
            mended += mark;
        }
    }
    Ok(mended + rest)
}

/// With its closing quote.
fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate() {
        if byte == b'"' && !is_escaped {
            return at + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    text.len()
}

fn is_escape(after_backslash: &str) -> bool {
    let is_code = |code: &str| code.bytes().all(|byte| byte.is_ascii_hexdigit());
    after_backslash.starts_with(['"', '\\', '/', 'b', 'f', 'n', 'r', 't'])
        || (after_backslash.starts_with('u') && after_backslash.get(1..5).is_some_and(is_code))
}

/// One backslash that is no escape shows that the writer did not escape them, so the others are in doubt too.
fn mended_string(string: &str) -> Result<String, String> {
    let has_bare_backslash = !string
        .replace("\\\\", "")
        .split('\\')
        .skip(1)
        .all(is_escape);
    let mut mended = String::with_capacity(string.len());
    let mut is_in_path = false;
    let mut chars = string.chars();
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        is_in_path = !c.is_whitespace() && (is_in_path || (c == '\\' && ends_with_drive(&mended)));
        match c {
            '\\' if has_bare_backslash && stands_for_itself(rest, is_in_path)? => mended += "\\\\",
            '\\' => mended.extend([c].into_iter().chain(chars.next())),
            '\0'..='\x1f' => mended += &format!("\\u{:04x}", c as u32),
            _ => mended.push(c),
        }
    }
    Ok(mended)
}

fn ends_with_drive(text: &str) -> bool {
    let mut backwards = text.chars().rev();
    backwards.next() == Some(':')
        && backwards
            .next()
            .is_some_and(|letter| letter.is_ascii_uppercase())
        && backwards
            .next()
            .is_none_or(|before| !before.is_alphanumeric())
}

fn stands_for_itself(after_backslash: &str, is_in_path: bool) -> Result<bool, String> {
    let word = after_backslash
        .split(|c: char| !c.is_ascii_alphabetic())
        .next()
        .unwrap_or_default();
    if after_backslash.starts_with(['"', '\\', '/']) {
        return Ok(false);
    }
    if is_in_path
        || !is_escape(after_backslash)
        || LATEX.split_whitespace().any(|known| known == word)
    {
        return Ok(true);
    }
    Err(format!(
        "it is not valid JSON, and `\\{word}` could mean two things; write each backslash as two"
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(string: &str) -> Result<String, String> {
        let json = repair(&format!("[\"{string}\",]"))?;
        Ok(serde_json::from_str::<[String; 1]>(&json).unwrap().concat())
    }

    #[test]
    fn bare_backslashes_are_kept_or_asked_about() {
        for whole in [
            r"D:\Work\tools\new",
            r"\frac{1}{2} \times \sqrt{x}",
            r"^\d+\.\w$",
            "two\nlines",
        ] {
            assert_eq!(read(whole).as_deref(), Ok(whole));
        }
        assert!(read(r"C:\Program Files\new").is_err());
        assert!(read(r"\sqrt{x}\nok").is_err());
    }

    #[test]
    fn a_valid_string_is_left_alone_even_in_broken_json() {
        assert_eq!(read(r"1\tan\neq, ]").as_deref(), Ok("1\tan\neq, ]"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn valid_json_is_left_alone(text in r#"(\\|\t|\n|"|,|\]|an|imes|D:|思| |1|\x08){0,12}"#) {
            let json = serde_json::json!({"a": [&text, &text]}).to_string();
            prop_assert_eq!(repair(&json), Ok(json));
        }
    }
}
