use super::{Page, Step, quoted};

/// The letters that are written as `<a>` in each step.
fn marks(page: &str, steps: &[Step]) -> String {
    let marks = |step: &Step| {
        let text = &page[step.range.start..step.tail.end];
        String::from_iter(text.split('<').skip(1).map(|rest| &rest[..1]))
    };
    Vec::from_iter(steps.iter().map(marks)).join(" ")
}

fn steps(page: &str) -> Result<String, String> {
    Ok(marks(page, &Page::of(page).steps()?))
}

#[test]
fn the_steps_begin_where_the_user_says() {
    for (page, picks, expected) in [
        ("## Steps\n### <a\n<b\n### <c\n### Abort <n", "2,4", "ab c"),
        ("## <a\n### <b\n## <c\n## <n", "1-3", "ab c"),
        (
            "1. <a\n   - <b\n2. <c\n\n**<n**\n## Then\n1. <d\n2. <n",
            "7,1-3",
            "ab c d",
        ),
        ("1. <a\n\nWait <b\n\n2. <c\n\nRelax <n", "1-5", "ab c"),
        ("- x\n  - [ ] <a\n- y\n\t- [ ] <b", "2-4", "a b"),
        ("**Stop <a**\n\n- <b\n\n**Start <c**\n# <n", "1,5", "ab c"),
        (
            "**1 <a**\n\n**Mind <b**\n\n**2 <c**\n\n**Rollback**\n1. <n",
            "1,5",
            "ab c",
        ),
        ("1. <a\n\nThen <b\n## More\n1. <c", "1,5", "ab c"),
        ("| <n |\n|--|\n| <a |\n| <b |\n\n<n", "3-4", "a b"),
        ("Step 1 <a\n<b\nStep 2 <c\n**Undo** <n", "1,3", "ab c"),
        ("# <a\n## <b\n## <n", "1,2,2", "a b"),
    ] {
        let picks = Vec::from_iter(picks.split(',').map(|lines| lines.parse().unwrap()));
        let steps = Page::of(page).steps_at(&picks, 0).unwrap();
        assert_eq!(marks(page, &steps), expected, "{page}");
    }
}

#[test]
fn the_steps_are_found_where_the_page_leaves_no_doubt() {
    for (page, expected) in [
        (
            "# T\n## Step 1: <a\nx <b\n## Step 2: <c\n- <d\n## Never\n- <n",
            "ab cd",
        ),
        (
            "## Needed\n- <n\n## Steps\n### 1. <a\n### 2. <b\n## Never\n- <n",
            "a b",
        ),
        ("## 第1步 <a\n## 第2步 <b\n## 注意\n- <n", "a b"),
        (
            "## 1. Scope\nx\n## 2. Procedure\n1. <a\n2. <b\n## 3. Sources\n- <n",
            "a b",
        ),
        (
            "## Prerequisites\n- [ ] <n\n## Steps\n- <a\n- <b\n## Never\n1. <n",
            "a b",
        ),
        (
            "## Steps\n### 1. Build\n- [ ] <a\n### 2. Ship\n- [ ] <b\n## Rollback\n- [ ] <n",
            "a b",
        ),
        (
            "## 1. Build\n- [ ] <a\n- [ ] <b\n## 2. Ship\n- [ ] <c",
            "a b c",
        ),
        ("# T\nx\n## Build\n1. <a\n## Ship\n2. <b", "a b"),
        ("# T\nx\n1. <a\n```\nx\n```\n1. <b", "a b"),
        ("# Checklist\nx\n## How\n1. <a\n2. <b", "a b"),
        ("# T\n- <a\n- <b", "a b"),
        ("1. <a\n## If the smoke test fails\n1. <n", "a"),
        (
            "## Steps\n1. <a\n\n**If it fails**\n1. <n\n\nRules:\n- <n",
            "a",
        ),
        (
            "## Phase 1 <a\n1. <b\n## Phase 2 <c\n## Tables\n- <n",
            "ab c",
        ),
        (
            "## 1. <a\n### If it fails\n- <b\n## 2. <c\n## Rules\n1. <n",
            "ab c",
        ),
        ("# T\n## Deploy\n1. <a\n## Rollback\n### Steps\n1. <n", "a"),
        ("1. <a\n2. <b\n## If it fails\n1. <n", "a b"),
        ("# T\nx\n## Steps\n- <a\n- <b", "a b"),
        ("# Rollback\n## 1. Stop <a\n## 2. Rollback\n<b", "a b"),
    ] {
        assert_eq!(steps(page).as_deref(), Ok(expected), "{page}");
    }
}

#[test]
fn a_heading_that_may_be_a_step_or_a_note_is_named() {
    for (before, heading, after) in [
        ("## 1. Build\n", "## 2. Rollback plan", ""),
        (
            "## Step 1: Build\n",
            "## Step 2: Rollback (only if it fails)",
            "",
        ),
        ("## Steps\n1. Build\n## Verification\n", "1. Look", ""),
        ("## Needed\n", "- [ ] VPN", "\n## Steps\n1. Build"),
        (
            "- Ship\n  - [ ] a\n",
            "- **Rollback** if needed",
            "\n  - [ ] n",
        ),
        ("## Steps\n1. Build\n", "## Step 2: Ship", ""),
        ("1. Build\n", "2. **Rollback:** run it", ""),
        ("## Step 1\n## Step 2\n", "## Final step: Ship", ""),
        ("## Procedure\n", "Never do these:", "\n1. n"),
        ("1. Stop\n\n", "Run these on the primary.", "\n\n2. Drop"),
        ("1. Stop\n\n", "**Not yet.**", "\n\n2. Drop"),
        ("- [ ] a\n- b\n  - [ ] c\n\n  ", "Go to db2.", "\n  - [ ] d"),
        ("- [ ] a\n- b\n  - [ ] c\n\n  ", "Rollback:", "\n  - [ ] d"),
        ("1. Ship\n", "2. If it fails: restore", ""),
        ("# T\n", "## Never do this", "\n1. n"),
    ] {
        let cause = steps(&format!("{before}{heading}{after}")).unwrap_err();
        assert!(cause.starts_with(&quoted(heading)), "{cause}");
    }
}

#[test]
fn no_list_is_taken_that_may_be_the_wrong_one() {
    for page in [
        "# T\n## Stop the writers\nx\n## Load the dump\nx\n## Never\n- n",
        "# T\n## Stop the writers\nx\n## Never\n1. n",
        "# Checklist\nYou need:\n- n\n## Stop the writers\nx",
        "## Step 1\nx\n## Step 3\nx",
        "**Step 1:** x\n\n**Step 2:** x\n\nNever:\n- n",
        "## Steps\n\n- Owner: n\n\n**Step 1: Stop.** x\n\n**Step 2: Start.** x",
        "## Steps\n1. a\n\nThen migrate:\n```\nmake\n```",
        "## Steps\n### Build\nx\n### Backing out\nx",
        "## Steps\n### Build\n- [ ] a\n### Abort\n- [ ] n",
        "| 1 | x |\n| 2 | x |\n\n- n",
        "# T\n## How\n- a\n## Pitfalls\n### 1. n\n### 2. n",
        "Stop the writers.\n\nYou need:\n\n- n\n\nThen load the dump.",
        "Stop the writers.\n\nDone when:\n- [ ] n",
        "You need:\n1. n\n\nStop the writers.",
        "```\nstop\n```\nNever:\n- n",
        "## Steps\nYou need:\n- n\n\nStop the writers.",
        "Stop the writers.\n\nLoad the dump.\n## Pitfall 1\nx\n## Pitfall 2\nx",
        "## Procedure\n\nNever do these:\n\n- n",
        "## Procedure\n### Never\n- n",
        "## Always do this first\n1. a\n## Deploy\n1. b",
        "# T\n\nYou will need:\n\n- n",
        "# T\nStop the writers.\n## Needed\n- n",
        "## Steps\n- n\n```\nstop\n```",
        "-[ ] a\n- [ ] b",
        "1.a\n\n2. b",
        "You need:\n1. n\n\nIf you have that:\n1. a",
        "## Do\n- a\n## Never\n- n",
        "Do:\n- a\n\nSources:\n1. n",
        "1. a\n2. b\n## Undoing it\n1. n",
        "## Needed\n- [ ] n\n## Work\n1. a",
        "## Deployment steps\n1. a\n## Checklist\n- [ ] n",
        "## Deployment steps\n1. a\n## Procedure\n1. n",
        "## Steps\n1. a\n2. b\n## Steps (continued)\n3. c",
        "## Steps\n- a\n## Steps (continued)\n- b",
        "## Steps\n1. a\n## Afterwards\n2. b",
        "## Steps\n1. a\n## Later steps\n1. b",
        "## Steps\nx\n## Never\n- n",
        "## Prerequisites\n- [ ] n\n## How to deploy\n- a",
        "# T\n## Stop the writers\nx\n## Done when\n- [ ] n",
        "# T\n## Deploy\nx\n### Done when\n- [ ] n",
        "# T\nYou need:\n1. n\n## Stop the writers\nx",
        "1. a\n\n---\n\n1. n",
        "# Rollback\n## Signs\n1. n\n## Rollback steps\n1. a",
        "## Procedure\n### Option A\n1. a\n### Option B\n1. n",
        "## How\n- a\n## Pitfall 1\nx\n## Pitfall 2\nx",
    ] {
        assert_eq!(steps(page).ok(), None, "{page}");
    }
}
