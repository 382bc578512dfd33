use proptest::prelude::*;

use super::*;

const SHAPES: &str = "def area(w, h):\n    return w + h\n\n\ndef half(n):\n    return n / 2\n";
const FIXED: &str = "def area(w, h):\n    return w * h\n\n\ndef half(n):\n    return n / 2\n";

fn block(search: &str, replacement: &str) -> String {
    format!("<<<<<<< SEARCH\n{search}\n=======\n{replacement}\n>>>>>>> REPLACE\n")
}

fn framed(name: &str, text: &str) -> String {
    format!("<context source={name:?}>\n{text}</context>\n")
}

/// What `shapes.py` holds after the reply.
fn edited(before: &[u8], reply: &str) -> Result<Vec<u8>, String> {
    let edits = Edits::read(reply)?;
    let path = "shapes.py".to_owned();
    let free = |name: String| (name.clone(), Lookup::Free { path: name });
    let mut lookups: BTreeMap<_, _> = edits.names().into_iter().map(free).collect();
    let file = File {
        content: before.to_vec().into(),
        ..File::plain("")
    };
    lookups.insert(
        path.clone(),
        Lookup::Found {
            path: path.clone(),
            file,
        },
    );
    let patch = edits.apply(&Basis {
        lookups: &lookups,
        shown: std::slice::from_ref(&path),
        parent: &Patch::default(),
    })?;
    let after = patch.get(&path).and_then(|change| change.after.as_ref());
    Ok(after.map_or(Vec::new(), |file| file.content.bytes().to_vec()))
}

#[test]
fn an_edit_is_taken_in_every_usual_form_and_keeps_the_files_line_endings() {
    let block = block("    return w + h", "    return w * h");
    for reply in [
        format!("shapes.py\n{block}"),
        format!("It adds.\n\n**shapes.py**\n```python\n{block}```\nRun:\n```\npytest\n```"),
        format!("```\nshapes.py\n{block}```"),
        format!("Here is the fix for `shapes.py`:\n{block}"),
        block.replace('\n', "\r\n"),
        self::block("w + h", "w * h"),
        format!("shapes.py\n```python\n{FIXED}```"),
        format!("It was:\n```\n{SHAPES}```\nIt should be:\n```python\n{FIXED}```\nTry:\n```\narea(1, 2)\n```"),
        format!("It should be:\n```\n{FIXED}```\nIt was:\n```python\n{SHAPES}```"),
        framed("shapes.py", FIXED) + &framed("test.py, protected", "def test():\n    pass\n"),
        format!("```python\n{}```", framed("shapes.py", FIXED)),
        format!("shapes.py\n```\n\n{}```", framed("shapes.py", FIXED)),
        format!("{block}{}", framed("shapes.py", SHAPES)),
        framed("shapes.py", &block),
        "shapes.py\n```\ndef area(w, h):\n    return w * h\n```".into(),
        "Like this:\n```python\ndef area(w, h):\n    return w * h\n```".into(),
        "```diff\n--- a/shapes.py\n+++ b/shapes.py\n@@ -7,9 +7,1 @@\n def area(w, h):\n-    return w + h\n+    return w * h\n\n```".into(),
    ] {
        for ending in ["\n", "\r\n"] {
            let after = edited(SHAPES.replace('\n', ending).as_bytes(), &reply);
            assert_eq!(after, Ok(FIXED.replace('\n', ending).into_bytes()), "{reply}");
        }
    }
}

#[test]
fn a_whole_file_replaces_the_old_one_and_a_piece_never_does() {
    const WRONG: &str = "def f():\n    return 0\n";
    // `F` stands for the function, which is wrong before and right after.
    for (before, code, after) in [
        ("import os\nN = 2\nF", "F", Some("import os\nN = 2\nF")),
        (
            "import os\nN = 2\nF",
            "import os\nF",
            Some("import os\nN = 2\nF"),
        ),
        ("N = 2\n@cache\nF", "@cache\nF", Some("N = 2\n@cache\nF")),
        (
            "import os\nF",
            "import re\nF",
            Some("import os\nimport re\nF"),
        ),
        ("\u{feff}F", "F", Some("\u{feff}F")),
        ("import os\nset_up()\nF", "set_up()\nF", Some("set_up()\nF")),
        ("N = 2\nF", "N = 3\nF", Some("N = 3\nF")),
        ("Fdef g():\n    pass\n", "set_up()\nF", None),
        ("F", "N = 3\nF", Some("N = 3\n\nF")),
        (
            "fn f() {}\n",
            "fn f() { 1 }\nfn main() {\n    println!();\n}\n",
            Some("fn f() { 1 }\n"),
        ),
        (
            "function f() {}\nconst g = () => 1;\nexports.f = f;\n",
            "function f() {}\nexports = {f};\nrun();\n",
            None,
        ),
        (
            "A = 1\nB = 2\nC = 3\nF",
            "A = 0\nF",
            Some("A = 0\nB = 2\nC = 3\nF"),
        ),
        ("F", "    return 1\n", None),
        ("F", "def f():\n    # ... as before\n    return 1\n", None),
        (
            "class A:\n    def f(): 0\n    def g(): 0\n",
            "class A:\n    def f(): 1\n",
            None,
        ),
        ("def f():\n    def g(): 0\n", "F", Some("F")),
    ] {
        let mended = |code: &str| code.replace('F', &WRONG.replace('0', "1"));
        for heading in ["shapes.py", "Like this:"] {
            let reply = format!("{heading}\n```\n{}```", mended(code));
            let edited = edited(before.replace('F', WRONG).as_bytes(), &reply);
            assert_eq!(
                edited.ok(),
                after.map(|after| mended(after).into_bytes()),
                "{reply}"
            );
        }
    }
}

#[test]
fn a_definition_gives_way_only_to_an_import_that_binds_its_name() {
    const AREA: &str = "def area():\n    return 0\n";
    const GRID: &str = "class Grid:\n    def copy(): 0\n    def size(): 0\n";
    let both = format!("{AREA}{GRID}");
    for (before, code, is_taken) in [
        (AREA, "from geometry import area\n".to_owned(), true),
        (&both, format!("from g import a as area, b\n{GRID}"), true),
        (&both, format!("from g import Grid\n{AREA}"), true),
        (&both, "from g import Grid\n".into(), false),
        (AREA, "from area import square\n".into(), false),
        (AREA, "from g import area as a  # area\n".into(), false),
        (
            GRID,
            "import copy\nclass Grid:\n    def size(): 1\n".into(),
            false,
        ),
    ] {
        let after = edited(before.as_bytes(), &format!("shapes.py\n```\n{code}```"));
        assert_eq!(after.ok(), is_taken.then(|| code.clone().into()), "{code}");
    }
}

#[test]
fn functions_in_fences_of_their_own_are_all_taken() {
    let fences =
        "```\ndef area(w, h):\n    return w * h\n```\n\n```\ndef half(n):\n    return n // 2\n```";
    for heading in ["shapes.py", "Like this:"] {
        let after = edited(SHAPES.as_bytes(), &format!("{heading}\n{fences}"));
        assert_eq!(after, Ok(FIXED.replace('/', "//").into_bytes()));
    }
}

#[test]
fn bytes_that_an_edit_does_not_touch_stay_as_they_are() {
    let reply = block("a = 1", "a = 2");
    for (before, after) in [
        (&b"# caf\xe9\na = 1"[..], &b"# caf\xe9\na = 2"[..]),
        (b"\xef\xbb\xbfa = 1\nb\r\n", b"\xef\xbb\xbfa = 2\nb\r\n"),
    ] {
        assert_eq!(edited(before, &reply), Ok(after.to_vec()));
    }
}

#[test]
fn a_refusal_says_which_kind_of_miss_it_is() {
    let good = block("    return w + h", "    return w * h");
    for (reply, words) in [
        (block("return w - h", "x"), "is not in the file"),
        (block("turn w + h", "x"), "is not in the file"),
        (
            block("  return w + h", "  return w * h"),
            "differs in whitespace from what is at line 2",
        ),
        (block("return", "yield"), "in 2 places, such as lines 2, 6"),
        (block("    return n // 2", "    return n / 2"), "already is"),
        (format!("{good}{good}"), "already is"),
        (
            format!("other.py\n{good}"),
            "other.py: there is no such file",
        ),
        (good.replace(">>>>>>> REPLACE", ""), "lacks its last line"),
        (
            "shapes.py\n```\nset_up()\ndef area(w, h):\n    return w * h\n```".into(),
            "leaves out part",
        ),
        ("```\n    return w * h\n```".into(), "names no file"),
    ] {
        let refusal = edited(SHAPES.as_bytes(), &reply).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn a_diff_of_rtks_own_is_read_back(start in "([abé]{1,2}\n){1,12}", new_start in "([abé]{1,2}\n){1,12}", last in "[ab]") {
        // The second hunk's lines stand in many places, so only its number tells which is meant.
        let middle = "a\n".repeat(20);
        let (before, after) = (format!("{start}{middle}a\n{middle}"), format!("{new_start}{middle}{last}\n{middle}"));
        let mut patch = Patch::default();
        patch.set("shapes.py", Change { before: Some(File::plain(&before)), after: Some(File::plain(&after)) });
        prop_assume!(before != after);
        prop_assert_eq!(edited(before.as_bytes(), &patch.text()), Ok(after.into_bytes()));
    }

    #[test]
    fn no_definitions_cause_a_panic(
        texts in prop::array::uniform2(prop::collection::vec(prop::sample::select(vec![
            "def f():", "class é:", "fn g() {", "}", "    def h():", "    é", "@a", "/// b", "# c", "", "\r", "\"\"\"",
            "import a", "import a, b", "N = 1", "print(1)",
        ]), 0..10)),
    ) {
        let [old, new] = texts.map(|lines| lines.join("\n"));
        let _ = whole::in_place_of(&old, &new);
    }

    #[test]
    fn no_reply_causes_a_panic(
        lines in prop::collection::vec(prop::sample::select(vec![
            "<<<<<<< SEARCH", "=======", ">>>>>>> REPLACE", "```", "shapes.py", "--- a/shapes.py", "+++ b/shapes.py",
            "+++ /dev/null", "@@ -99 +1 @@", "-    return w + h", "+é", "é", "", "    return w + h",
            "<context source=\"shapes.py\">", "</context>", "def area(w, h):", "def other():", "import os", "print(1)",
        ]), 0..14),
    ) {
        let _ = edited(SHAPES.as_bytes(), &lines.join("\n"));
    }
}
