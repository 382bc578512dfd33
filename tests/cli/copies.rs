//! The private copy: ordinary projects work in it, and the user's own files stay as they are.

use crate::support::project::{BUGGY, COMMIT, UNITTEST, edit, right_edit};
use crate::support::{Endpoint, Home};

#[test]
fn an_editable_install_imports_from_the_copy() {
    for (environment, check) in [
        ("work/.venv", ".venv/bin/python -m unittest -q"),
        ("work/.venv", "python -m unittest -q"),
        ("elsewhere", "python -m unittest -q"),
    ] {
        let endpoint = Endpoint::saying(&[edit("lib/shapes.py", "w + h", "w * h")]);
        let home = Home::with(&endpoint).with_shapes();
        let environment = home.path(environment).display().to_string();
        home.shell(&format!(
            "mkdir lib && mv shapes.py lib && python3 -m venv --without-pip {environment} &&
             echo $PWD/lib > $(echo {environment}/lib/*/site-packages)/__editable__.shapes.pth"
        ))
        .exits(0);
        let before = home.tree_digest();
        home.shell(&format!(
            ". {environment}/bin/activate && rtk fix --check '{check}'"
        ))
        .exits(0)
        .says("verified");
        assert_eq!(home.tree_digest(), before);
    }
}

#[test]
fn the_check_finds_all_that_it_would_at_home_but_no_key() {
    let home = Home::with(&Endpoint::saying(&[right_edit()]))
        .with_shapes()
        .env("MY_OWN", "kept");
    home.write("module/in_module.txt", "x")
        .write("work/build/tool", "#!/bin/sh\necho built > build/out\n");
    home.shell(&format!(
        "(cd ../module && {COMMIT}) && git -c protocol.file.allow=always submodule -q add ../module module &&
         chmod +x build/tool && echo x > untracked && echo x > secret.txt && mkdir empty &&
         ln -s $PWD/shapes.py absolute && ln -s ../module/in_module.txt outward && ln -s ../work/shapes.py back"
    ))
    .exits(0);
    let before = home.tree_digest();
    let check = format!(
        "build/tool && cat untracked secret.txt outward module/in_module.txt && ls empty && test absolute -ef shapes.py -a back -ef shapes.py &&
         git rev-parse HEAD && git add untracked && git tag -f mine && echo x > report.xml &&
         test $MY_OWN$OPENAI_API_KEY = kept && {UNITTEST}"
    );
    let outcome = home.json(&["fix", "--check", &check]);
    assert_eq!(
        outcome["attempts"][0]["files"],
        serde_json::json!(["shapes.py"])
    );
    assert_eq!(home.tree_digest(), before);
}

#[test]
fn it_works_from_a_subfolder_with_or_without_git() {
    for set_up in ["true", "rm -rf .git && touch setup.py"] {
        let home = Home::with(&Endpoint::saying(&[right_edit()])).with_shapes();
        let script = format!(
            "{set_up} && mkdir sub && mv test_shapes.py sub && cd sub && PYTHONPATH=.. rtk fix --check '{UNITTEST}' --apply"
        );
        home.shell(&script).exits(0).prints("--- a/shapes.py");
        assert_eq!(home.read("work/shapes.py"), BUGGY.replace('+', "*"));
    }
}

#[test]
fn git_makes_of_a_patch_just_what_the_worker_made() {
    let changes = r#"printf 'a\r\nB\r\nc' > crlf; printf 'caf\351 2\n' > latin; printf '\0\1' > 'new "odd" name'; : > empty
        chmod +x script; rm gone; rm link; echo file > link; ln -s crlf 'new link'; rm -r folder; echo x > folder
        rm file; mkdir file; echo x > 'file/é é'; seq 2 40 | sed s/20/twenty/ > numbers; printf 'one\rtwo\n' > returns"#;
    let lay_out = r"printf 'a\r\nb\r\nc\r\n' > crlf; printf 'caf\351 1\n' > latin; echo x > script; echo x > gone
        ln -s script link; mkdir folder; echo x > folder/in; echo x > file; seq 1 39 > numbers; printf 'one\r2\n' > returns";
    let [by_worker, by_git, by_apply] = [(); 3].map(|()| Home::new().for_copies());
    for home in [&by_worker, &by_git, &by_apply] {
        home.write("changes.sh", changes).shell(lay_out).exits(0);
    }
    by_worker.shell("sh ~/changes.sh").exits(0);
    let fix = "rtk fix --check 'test -e empty' --worker 'sh ~/changes.sh'";
    by_git.shell(&format!("{fix} | git apply")).exits(0);
    by_apply.shell(&format!("{fix} --apply")).exits(0);
    assert_eq!(by_git.tree_digest(), by_worker.tree_digest());
    assert_eq!(by_apply.tree_digest(), by_worker.tree_digest());
}

#[test]
fn in_place_the_tree_is_put_back_unless_the_patch_is_verified() {
    let home = Home::new().with_shapes();
    let check = format!(
        "cd {} && echo x > report.xml && {UNITTEST}",
        home.path("work").display()
    );
    let before = home.tree_digest();
    let fix = |worker: &str| {
        home.run(&[
            "fix",
            "--in-place",
            "--check",
            &check,
            "--max-attempts",
            "1",
            "--worker",
            worker,
        ])
    };
    fix("rm shapes.py; echo x > new").exits(1);
    assert_eq!(home.tree_digest(), before);
    fix("sed -i.old 's/+/*/' shapes.py; rm *.old").exits(0);
    assert_eq!(home.shell("git status --short").stdout, " M shapes.py\n");
}

#[test]
fn in_place_the_runs_own_log_is_kept_and_a_workers_commit_is_reported() {
    let home = Home::new().with_shapes();
    let worker =
        "echo >> shapes.py; git -c user.name=test -c user.email=test@example.com commit -qam mine";
    home.shell(&format!(
        "rtk fix --in-place --check false --max-attempts 1 --worker '{worker}' 2> run.log"
    ))
    .exits(1);
    let log = home.read("work/run.log");
    assert!(
        log.contains("moved your repository's HEAD") && log.contains("unsettled"),
        "{log}"
    );
}

#[test]
fn what_the_repositorys_settings_ignore_is_in_no_patch() {
    let home = Home::new().with_shapes();
    home.write("excluded", "*.scratch\n");
    let outcome = home.shell(
        "git config core.excludesFile ~/excluded; rtk fix --json --check 'test -e done' --worker 'touch done a.scratch'",
    );
    assert_eq!(
        outcome.json()["attempts"][0]["files"],
        serde_json::json!(["done"])
    );
}

#[test]
fn apply_keeps_permissions_and_never_removes_a_folder_for_a_file() {
    let home = Home::new().with_shapes();
    let fix = "rtk fix --apply --check 'test -e new' --worker";
    home.shell(&format!(
        "{fix} 'touch new; mkdir ~/work/new; echo mine > ~/work/new/notes'"
    ))
    .exits(2)
    .says("new changed meanwhile");
    assert_eq!(home.read("work/new/notes"), "mine\n");
    home.shell(&format!("rm -r new; chmod 744 shapes.py; umask 077; {fix} 'touch new; echo >> shapes.py' && ls -l new shapes.py"))
        .exits(0)
        .prints("-rw-------")
        .prints("-rwxr--r--");
}

#[test]
fn poetry_runs_the_check_in_the_projects_own_environment() {
    // Like the real one, it goes by the active environment, or else by the project's path.
    let poetry = r#"#!/bin/sh
        environment=${VIRTUAL_ENV:-~/environment-of-$(echo $PWD | cksum | tr -d ' ')}
        if test $1 = env; then echo $environment; else shift 2; exec $environment/bin/python "$@"; fi"#;
    let endpoint = Endpoint::saying(&[edit("lib/shapes.py", "w + h", "w * h")]);
    let home = Home::with(&endpoint).with_shapes();
    home.write("bin/poetry", poetry);
    home.shell(
        "chmod +x ~/bin/poetry && PATH=~/bin:$PATH && mkdir lib && mv shapes.py lib && own=$(poetry env info --path) &&
         python3 -m venv --without-pip $own && echo $PWD/lib > $(echo $own/lib/*/site-packages)/shapes.pth &&
         rtk fix --check 'poetry run python -m unittest -q'",
    )
    .exits(0)
    .says("verified");
}

/// `questions` for git get the same answers in the copy as in `folder`, after `set_up`.
fn git_says_the_same(set_up: &str, folder: &str, questions: &str) -> Home {
    let home = Home::new().with_shapes();
    home.write(
        ".gitconfig",
        "[user]\nname = test\nemail = test@example.com\n[protocol \"file\"]\nallow = always\n",
    )
    .write("questions.sh", questions);
    home.shell(&format!(
        "set -e; {set_up}; cd ~/{folder}; sh -e ~/questions.sh > ~/answers"
    ))
    .exits(0);
    let before = home.tree_digest();
    home.shell(&format!(
        "cd ~/{folder}; rtk fix --check 'sh -e ~/questions.sh | diff - ~/answers' --worker false"
    ))
    .exits(0)
    .says("nothing to do");
    assert_eq!(home.tree_digest(), before);
    home
}

const STATE: &str = "git diff-index --name-status HEAD; git --no-optional-locks status --porcelain --branch; git ls-files --stage
    git for-each-ref; git stash list; git describe --tags --always";

#[test]
fn the_copy_has_the_same_index_refs_and_filters() {
    let set_up = r"git clone -q --bare . ../origin.git; git remote add origin ../origin.git; git fetch -q; git branch -qu origin/$(git branch --show-current)
        printf '[filter \042x.y\042]\nclean = tr a-z \\\042A-Z\\\042\n' > .shared; git config include.path ../.shared
        git config -f ~/at-work filter.z.clean rev; git config --global includeIf.gitdir:$PWD/.path ~/at-work; echo '*.rev filter=z' >> .gitattributes; echo ab > a.rev
        echo '*.dat filter=x.y' > .git/info/attributes; echo low > a.dat; git add -A; git commit -qm more; git tag v1
        echo x >> shapes.py; git stash -q; echo x > staged; git add staged; git rm -q --cached test_shapes.py; git update-index --split-index";
    let home = git_says_the_same(
        set_up,
        "work",
        &format!("{STATE}; git hash-object a.dat a.rev; git log --oneline @{{u}}.."),
    );
    assert!(home.read("answers").contains("[ahead 1]"));
}

#[test]
fn the_copy_of_a_linked_work_tree_or_a_submodule_is_as_at_home() {
    let linked =
        "git worktree add -q -b other ../linked; cd ../linked; echo x > staged; git add staged";
    git_says_the_same(linked, "linked", STATE);
    let module = format!(
        "mkdir ../module; (cd ../module; touch a; {COMMIT}); git submodule -q add ../module module; touch module/b"
    );
    git_says_the_same(
        &module,
        "work",
        &format!("{STATE}; git submodule status; cd module; {STATE}"),
    );
}

#[test]
fn a_copy_can_push_nothing_and_holds_no_login() {
    let home = Home::new().with_shapes();
    home.shell(
        "git init -q --bare ../origin.git; git remote add origin ~/origin.git; git config remote.origin.pushurl ~/origin.git
         git config --global url.$HOME/.pushInsteadOf $HOME/; git remote add ci https://job:let-me-in@example.com/a.git; git config http.extraHeader 'Authorization: let-me-in'
         rtk fix --check 'test -e done' --worker 'git push origin HEAD; grep -q let-me-in .git/config || touch done'",
    )
    .exits(0);
    assert_eq!(home.shell("git -C ../origin.git for-each-ref").stdout, "");
}

#[test]
fn a_neighbouring_folder_that_the_check_misses_is_named() {
    let home = Home::new().with_shapes();
    home.write("beside/wanted", "x");
    let fix = |check| {
        home.run(&[
            "fix",
            "--check",
            check,
            "--worker",
            "true",
            "--max-attempts",
            "1",
        ])
    };
    fix("cat ../beside/wanted").says("names ../beside/wanted, which lies beside your project");
    assert!(!fix("cat ../nowhere").stderr.contains("--in-place"));
}

#[test]
fn a_worker_is_not_given_an_ignored_folder_that_is_too_large_to_copy() {
    let home = Home::new().with_shapes();
    home.write("work/.gitignore", "data/\n")
        .write("work/data/labels", "cat");
    let sparse = std::fs::File::create(home.path("work/data/sparse")).unwrap();
    sparse.set_len(3 << 30).unwrap();
    let check = "grep cat data/labels && test -e done";
    home.run(&[
        "fix",
        "--check",
        check,
        "--worker",
        "echo dog > data/labels; touch done",
    ])
    .exits(0)
    .says("a worker's copy lacks it");
    assert_eq!(home.read("work/data/labels"), "cat");
}
