//! Mends JSON that a model wrote by hand, where there is only one thing that it can have meant. What is valid is left
//! alone, and nothing is ever closed.

/// Takes out trailing commas, and escapes the line breaks and tabs in strings.
pub(crate) fn repair(json: &str) -> String {
    let mut mended = String::with_capacity(json.len());
    let (mut is_in_string, mut is_escaped) = (false, false);
    for (at, c) in json.char_indices() {
        match c {
            ',' if !is_in_string && json[at + 1..].trim_start().starts_with(['}', ']']) => {}
            '\0'..='\x1f' if is_in_string => mended += &format!("\\u{:04x}", c as u32),
            _ => mended.push(c),
        }
        is_in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
    }
    mended
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_commas_and_line_breaks_are_mended() {
        assert_eq!(repair("[\"a\n, ]\",\n]"), "[\"a\\u000a, ]\"\n]");
        assert_eq!(repair(r#"["D:\Work"]"#), r#"["D:\Work"]"#);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn valid_json_is_left_alone(text in r#"(\\|\t|\n|"|,|\]|an|imes|D:|思| |1|\x08){0,12}"#) {
            let json = serde_json::json!({"a": [&text, &text]}).to_string();
            prop_assert_eq!(repair(&json), json);
        }
    }
}
