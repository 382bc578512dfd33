use proptest::prelude::*;

use super::*;

const SHAPES: &str = "def area(w, h):\n    return w + h\n\n\ndef half(n):\n    return n / 2\n";
const FIXED: &str = "def area(w, h):\n    return w * h\n\n\ndef half(n):\n    return n / 2\n";
const HEADER: &str = "--- a/shapes.py\n+++ b/shapes.py\n";

fn block(search: &str, replacement: &str) -> String {
    format!("<<<<<<< SEARCH\n{search}\n=======\n{replacement}\n>>>>>>> REPLACE\n")
}

fn named(search: &str, replacement: &str) -> String {
    format!("shapes.py\n{}", block(search, replacement))
}

fn whole(text: &str) -> String {
    format!("shapes.py\n```python\n{text}```\n")
}

/// In a project whose only file is `shapes.py`.
fn patch_of(before: &[u8], edits: &Edits) -> Result<Patch, String> {
    let look_up = |path: String| match path.as_str() {
        "shapes.py" => Lookup::Found {
            path,
            file: File {
                content: before.to_vec().into(),
                ..File::plain("")
            },
        },
        _ => Lookup::Free { path },
    };
    let lookups = edits
        .names()
        .into_iter()
        .map(|name| (name.clone(), look_up(name)));
    edits.apply(&Basis {
        lookups: &lookups.collect(),
        shown: &[],
        parent: &Patch::default(),
    })
}

fn written(patch: &Patch, path: &str) -> Vec<u8> {
    let after = patch.get(path).and_then(|change| change.after.as_ref());
    after.map_or(Vec::new(), |file| file.content.bytes().to_vec())
}

/// What `shapes.py` holds after the reply.
fn edited(before: &str, reply: &str) -> Result<String, String> {
    let patch = patch_of(before.as_bytes(), &Edits::read(reply)?)?;
    Ok(String::from_utf8(written(&patch, "shapes.py")).unwrap())
}

#[track_caller]
fn assert_refused(before: &str, reply: &str, words: &str) {
    let refusal = edited(before, reply).expect_err(reply);
    assert!(refusal.contains(words), "{reply}: {refusal}");
}

#[test]
fn an_edit_is_taken_in_each_form_and_keeps_the_files_line_endings() {
    let block = block("    return w + h", "    return w * h");
    let hunk = "@@ -7,9 +7,1 @@\n def area(w, h):\n-    return w + h\n+    return w * h\n";
    for reply in [
        format!("shapes.py\n{block}"),
        format!("It adds.\n\n**shapes.py**\n```python\n{block}```\nRun:\n```\npytest\n```"),
        format!("```\nshapes.py\n{block}```"),
        format!("shapes.py\n{block}").replace('\n', "\r\n"),
        named("w + h", "w * h"),
        named("return w + h", "return w * h"),
        named("    return w + h", "    pass") + &self::block("    pass", "    return w * h"),
        whole(FIXED),
        format!(
            "It was:\n```\n{SHAPES}```\n{}Try:\n```\narea(1, 2)\n```",
            whole(FIXED)
        ),
        format!("```diff\n{HEADER}{hunk}\n```"),
        format!("{HEADER}{hunk}\nThat is all."),
    ] {
        for ending in ["\n", "\r\n"] {
            let after = edited(&SHAPES.replace('\n', ending), &reply);
            assert_eq!(after, Ok(FIXED.replace('\n', ending)), "{reply}");
        }
    }
}

#[test]
fn a_whole_file_may_add_alter_move_and_indent_lines() {
    for new in [
        "import os\ndef area(w, h):\n    # A product.\n    return w * h\ndef half(n):\n    return n // 2\n",
        "def area(w, h):\n    size = w * h\n    return size\n\ndef half(n):\n    return n / 2\n",
        "def half(n):\n    return n / 2\n\ndef area(w, h):\n    return w + h\n",
        "def area(w, h, d):\n    return w + h + d\n\ndef half(n):\n    if n:\n        return n / 2\n",
    ] {
        assert_eq!(edited(SHAPES, &whole(new)).as_deref(), Ok(new));
    }
}

#[test]
fn what_a_whole_file_leaves_out_is_not_deleted() {
    let longer = "def area(w, h):\n    if w < 0:\n        return 0\n    if h < 0:\n        return 0\n    return w * h\n";
    for (before, code, lost) in [
        (
            SHAPES,
            "def area(w, h):\n    return w * h\n",
            "def half(n):",
        ),
        (SHAPES, longer, "def half(n):"),
        (
            SHAPES,
            "def area(w, h):\n    return w * times(h)\ndef times(h):\n    return h\n",
            "def half(n):",
        ),
        (
            "name: shop\nport: 80\nlog: info\n",
            "port: 8080\n",
            "name: shop",
        ),
        (
            "port: 80\nlog: info\n",
            "port: 8080\nhost: db\n",
            "log: info",
        ),
        (
            "def f():\n    \"Rounds.\"\n    return 3\n",
            "def f():\n    return 2\n",
            "\"Rounds.\"",
        ),
        (
            "a()\nstop()\nb()\nstop()\n",
            "a()\nstop()\nb(1)\n",
            "stop()",
        ),
    ] {
        assert_refused(before, &whole(code), &format!("leaves out `{lost}`"));
    }
}

#[test]
fn a_comment_never_stands_for_the_rest_of_a_function() {
    for comment in [
        "# 其余代码保持不变",
        "# return as before",
        "...",
        "return ...  # 不变",
        "pass  # unverändert",
    ] {
        let code = FIXED.replace("return n / 2", comment);
        assert_refused(SHAPES, &whole(&code), "leaves out `return n / 2`");
    }
}

#[test]
fn a_file_is_never_cut_at_its_own_fence() {
    let page = "# Lantern\n\n```sh\npip install lantern\n```\n\nRun it.\n";
    let bare = page.replace("```sh", "```");
    let typo = |page: &str| page.replace("lantern", "lanturn");
    assert_eq!(edited(&typo(page), &whole(page)).as_deref(), Ok(page));
    assert_refused(&typo(&bare), &whole(&bare), "leaves out");
    assert_refused("", &format!("new.md\n```md\n{bare}```"), "which fence");
    assert_refused(
        "",
        "new.md\n```md\nRun:\n```\n./run.sh\n```\nDone.\n```",
        "which fence",
    );
    assert_refused("", &format!("new.md\n```md\n{page}"), "never closed");
    let edits = Edits::read(&format!("new.md\n````\n{bare}````")).unwrap();
    assert_eq!(
        written(&patch_of(b"", &edits).unwrap(), "new.md"),
        bare.as_bytes()
    );
}

#[test]
fn a_divider_among_the_old_lines_does_not_split_the_block() {
    let (old, new) = ("Options\n=======\nport 80", "Options\n=======\nport 8080");
    assert_refused(old, &named(old, new), "one has 3");
    let diff = format!("{HEADER}@@\n Options\n =======\n-port 80\n+port 8080\n");
    assert_eq!(edited(old, &diff).as_deref(), Ok(new));
}

#[test]
fn bytes_that_an_edit_does_not_touch_stay_as_they_are() {
    for (before, reply, after) in [
        (
            &b"# caf\xe9\na = 1"[..],
            named("a = 1", "a = 2"),
            &b"# caf\xe9\na = 2"[..],
        ),
        (
            b"\xef\xbb\xbfa = 1\nb\r\n",
            named("a = 1", "a = 2"),
            b"\xef\xbb\xbfa = 2\nb\r\n",
        ),
        (
            b"a = 1\r\nb\nc\r\n",
            whole("a = 2\nb\nc\n"),
            b"a = 2\r\nb\nc\r\n",
        ),
    ] {
        let patch = patch_of(before, &Edits::read(&reply).unwrap()).unwrap();
        assert_eq!(written(&patch, "shapes.py"), after);
    }
}

#[test]
fn a_refusal_says_which_kind_of_miss_it_is() {
    let good = named("    return w + h", "    return w * h");
    for (reply, words) in [
        (named("return w - h", "x"), "is not in the file"),
        (named("w, h):", "x"), "begins in the middle of line 1"),
        (
            format!(
                "{good}<context name=\"n.py\">\n{}",
                block("def half(n):", "x")
            ),
            "names no file",
        ),
        (
            format!("{HEADER}@@\n-def half(n):\n\nx = 1\n+def half(n):\n"),
            "must begin with a space",
        ),
        (named("turn w + h", "x"), "begins in the middle of line 2"),
        (
            named("def area(w, h):\n    return w", "x"),
            "ends in the middle of line 2",
        ),
        (named("    return n", "x"), "ends in the middle of line 6"),
        (
            named("  return w + h", "  return w * h"),
            "differs in whitespace from what is at line 2",
        ),
        (
            named("return w + h", "x = w\nreturn x"),
            "differs in whitespace",
        ),
        (format!("{good}{good}"), "already is"),
        (named("", "x"), "the file is not"),
        (
            good.replace("shapes", "other"),
            "other.py: there is no such file",
        ),
        (good.replace("shapes.py", "Like this:"), "names no file"),
        (format!("```\n{FIXED}```"), "names no file"),
        (good.replace(">>>>>>> REPLACE", ""), "lacks its last line"),
        (
            good.clone() + &good.replace("<<<<<<< ", ""),
            "lacks its first line",
        ),
        (
            format!("{HEADER}@@\n-    return w + h\ndef half(n):\n+    x\n"),
            "must begin with a space",
        ),
        (
            format!("{good}```diff\n@@ -6 +6 @@\n-    return n / 2\n```"),
            "needs a `---`",
        ),
    ] {
        assert_refused(SHAPES, &reply, words);
    }
    assert_refused(
        "a\na\na\n",
        &named("a\na", "b"),
        "several places, such as lines 1, 2",
    );
}

#[test]
fn replacements_take_any_text_that_is_there_once_and_combine_with_a_replys_edits() {
    let calls = Edits::replacing([
        ("shapes.py", "h):\n    return w +", "h):\n    return w -"),
        ("new file", "", "x"),
    ]);
    let edits = calls.followed_by(Edits::read(&named("return w - h", "return w * h")).unwrap());
    let patch = patch_of(SHAPES.replace('\n', "\r\n").as_bytes(), &edits).unwrap();
    assert_eq!(
        written(&patch, "shapes.py"),
        FIXED.replace('\n', "\r\n").as_bytes()
    );
    assert_eq!(written(&patch, "new file"), b"x");
    for (old, words) in [
        ("aa", "several places"),
        ("b", "not in the file"),
        ("", "the file is not"),
    ] {
        let refusal = patch_of(b"aaa", &Edits::replacing([("shapes.py", old, "x")])).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_reply_is_read_no_further_than_the_most_edits() {
    let hunks = "@@\n a\n\n".repeat(MAX_EDITS + 1);
    let refusal = Edits::read(&format!("{HEADER}{hunks}")).unwrap_err();
    assert!(refusal.contains("over 1000 edits"), "{refusal}");
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn a_diff_of_rtks_own_is_read_back(
        starts in prop::array::uniform2("([abé]{0,2}\n){1,12}"),
        ends in prop::array::uniform2("[ab]?\n?"),
        last in "[ab]",
    ) {
        // The second hunk's lines stand in many places, so only its number tells which is meant.
        let middle = "a\n".repeat(20);
        let before = format!("{}{middle}a\n{middle}{}", starts[0], ends[0]);
        let after = format!("{}{middle}{last}\n{middle}{}", starts[1], ends[1]);
        let mut patch = Patch::default();
        patch.set("shapes.py", Change { before: Some(File::plain(&before)), after: Some(File::plain(&after)) });
        prop_assume!(before != after);
        prop_assert_eq!(edited(&before, &patch.text()), Ok(after));
    }

    #[test]
    fn no_reply_causes_a_panic(
        before in prop::sample::select(vec![SHAPES, "", "é\r\né", "\u{feff}\r\r\n"]),
        lines in prop::collection::vec(prop::sample::select(vec![
            "shapes.py\n<<<<<<< SEARCH", "=======", ">>>>>>> REPLACE", "```", "shapes.py", "--- a/shapes.py\n+++ b/shapes.py",
            "+++ /dev/null", "@@ -99 +1 @@", "@@ -0", "-    return w + h", "+é", "é", "", "    return w + h", "\\", "-é",
        ]), 0..14),
    ) {
        let _ = edited(before, &lines.join("\n"));
    }
}
