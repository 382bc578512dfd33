use proptest::prelude::*;

use ignore::gitignore::Gitignore;

use super::*;

const DIFF: &str = r#"Subject: a commit's message
---
diff --git a/old name.py b/new name.py
similarity index 90%
rename from old name.py
rename to new name.py
--- a/old name.py	
+++ b/new name.py	
@@ -9,4 +10,5 @@ def area():
 if w:
-    return w + h
+    total = w * h
+    return total
 pass
 pass
diff --git "a/caf\303\251.sh" "b/caf\303\251.sh"
old mode 100644
new mode 100755
diff --git a/gone.sql b/gone.sql
deleted file mode 100644
--- a/gone.sql
+++ /dev/null
@@ -1,2 +0,0 @@
--- a comment
-drop table t;
\ No newline at end of file
diff --git a/logo.png b/logo.png
new file mode 100644
Binary files /dev/null and b/logo.png differ
--- before/plain.txt	2026-01-01
+++ after/plain.txt	2026-01-02
@@ -1 +1 @@
-a
+b
-- 
2.47.3
"#;

#[test]
fn every_kind_of_header_is_read_with_either_line_ending() {
    for diff in [DIFF.to_owned(), DIFF.replace('\n', "\r\n")] {
        let change = ChangeSet::parse(&diff).unwrap();
        let shown: String = change.files.iter().map(ChangedFile::numbered).collect();
        assert_eq!(
            shown,
            "File new name.py (renamed from old name.py)\n@@ def area():\n10  if w:\n   -    return w + h\n\
             11 +    total = w * h\n12 +    return total\n13  pass\n14  pass\n\
             File café.sh (now executable)\n\
             File gone.sql (deleted)\n@@\n  --- a comment\n  -drop table t;\n\
             File logo.png (added; content not shown: binary)\n\
             File plain.txt\n@@\n  -a\n1 +b\n"
        );
        assert_eq!(change.files[3].skipped, Some(Skip::Binary));
        assert_eq!(
            serde_json::from_value::<ChangeSet>(serde_json::json!(change)).unwrap(),
            change
        );
    }
}

#[test]
fn a_diff_that_would_lose_a_line_is_refused() {
    for diff in [
        DIFF.replace("+b\n", "+b\n+c\n"),
        DIFF.replace("+    return total\n", ""),
        DIFF[..DIFF.find("+    total").unwrap()].into(),
        DIFF[..DIFF.find("@@ -9").unwrap()].into(),
        DIFF.replace("+b\n", "+b\n c\n+d\n"),
        format!("Only in after: new.py\n{DIFF}"),
        "diff --git a/f b/f\nindex 1111111..2222222 100644\n".into(),
        format!("Symbolic links a/x and b/x differ\n{DIFF}"),
        format!("* Unmerged path a.py\n{DIFF}"),
        "--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n a\n".into(),
        "@@ -1 +1 @@\n-a\n+b\n".into(),
        "fatal: bad revision 'main'".into(),
    ] {
        assert!(ChangeSet::parse(&diff).is_err(), "{diff}");
    }
}

#[test]
fn the_quote_decides_the_place() {
    use Placement::*;
    let change = ChangeSet::parse(DIFF).unwrap();
    let renamed = Some("new name.py");
    for (file, line, quote, expected) in [
        (
            "b/new name.py",
            99,
            "total = w * h",
            (Exact, renamed, Some(11)),
        ),
        (
            "old name.py",
            1,
            "12 +    return   total",
            (Exact, renamed, Some(12)),
        ),
        ("ghost.py", 1, "w * h", (Exact, renamed, Some(11))),
        ("new name.py", 1, "return w + h", (Exact, renamed, Some(11))),
        (
            "new name.py",
            1,
            "pass\n    return total",
            (Exact, renamed, Some(12)),
        ),
        ("new name.py", 1, "total=w*h", (Exact, renamed, Some(11))),
        ("new name.py", 1, "pass  # here", (Unplaced, renamed, None)),
        (
            "new name.py",
            1,
            "```\nif w:\n    total = w * h\n```",
            (Exact, renamed, Some(11)),
        ),
        ("new name.py", 20, "pass", (Ambiguous, renamed, Some(14))),
        ("new name.py", 12, "", (Ambiguous, renamed, Some(12))),
        (
            "gone.sql",
            7,
            "drop table t;",
            (Exact, Some("gone.sql"), Some(2)),
        ),
        ("new name.py", 11, "made up", (Unplaced, renamed, None)),
        ("ghost.py", 99999, "pass", (Unplaced, None, None)),
    ] {
        let found = locate(
            &change.files,
            &Claim {
                file: Some(file),
                line: Some(line),
                quote,
            },
        );
        let file = found.file.map(|file| file.path.as_str());
        assert_eq!(
            (found.placement, file, found.line.map(|line| line.number)),
            expected,
            "{quote}"
        );
    }
}

#[test]
fn no_folder_or_first_word_hides_code() {
    for (path, line) in [
        ("p.lock/m.py", "x"),
        ("a.min.js/m.py", "x"),
        ("m.py", "GIF87A = 1"),
        ("m.sh", "%PDF-1.4"),
    ] {
        let mut change = ChangeSet::parse(&format!(
            "--- a/{path}\n+++ b/{path}\n@@ -7,0 +8 @@\n+{line}\n"
        ))
        .unwrap();
        change.withhold(&Gitignore::empty());
        assert_eq!(change.files[0].skipped, None, "{path} {line}");
    }
}

#[test]
fn a_submodule_is_named_in_either_of_gits_forms() {
    let short = "diff --git a/lib b/lib\nindex 1111111..2222222 160000\n--- a/lib\n+++ b/lib\n@@ -1 +1 @@\n\
                 -Subproject commit 1111111\n+Subproject commit 2222222\n";
    for diff in [short, "Submodule lib 1111111..2222222:\n  > A subject\n"] {
        assert_eq!(
            ChangeSet::parse(diff).unwrap().files[0].numbered(),
            "File lib (its commit goes from 1111111 to 2222222; content not shown: submodule)\n"
        );
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn each_line_is_shown_once_and_under_its_own_number(old in "([a-c]\n){0,90}", new in "([a-c]\n){1,90}", same in "([d-z]\n){0,70}") {
        let (old, new) = (format!("{old}{same}x\n"), format!("{new}{same}y\n"));
        let file = parse::with_hunks_in(&crate::repo::diff::hunks(&old, &new), ChangedFile::default()).unwrap();
        let mut change = ChangeSet { files: vec![file] };
        change.surround(|_| Some(new.clone()));
        let shown: Vec<Line<&str>> = change.files[0].lines().filter(|line| line.mark != Mark::Removed).collect();
        prop_assert!(shown.is_sorted_by(|a, b| a.number < b.number));
        for line in shown {
            prop_assert_eq!(new.lines().nth(line.number as usize - 1), Some(line.text));
        }
    }

    #[test]
    fn no_diff_causes_a_panic(lines in prop::collection::vec(prop::sample::select(DIFF.lines().chain(["é", "diff --git é"]).collect::<Vec<_>>()), 0..20)) {
        if let Ok(mut change) = ChangeSet::parse(&lines.join("\n")) {
            change.surround(|_| Some("b\n".into()));
            change.withhold(&Gitignore::empty());
            change.shorten_lock_files();
        }
    }
}
