//! A project's secrets, in its files, its environment and its commands.

use serde_json::json;

use crate::support::project::{BUGGY, UNITTEST, edit, right_edit};
use crate::support::{Client, Endpoint, Home};

const IN_FILE: &str = "Zq8xLm3pQ7rT2vW9";
const PRIVATE_KEY: &str = "-----BEGIN EC PRIVATE KEY-----\nQk9PQk9PQk9P7Qk9PQk9P\n";

fn sent(endpoint: &Endpoint) -> String {
    endpoint
        .calls()
        .iter()
        .map(|call| call.body.to_string())
        .collect()
}

#[test]
fn a_model_is_shown_no_secret_file_and_is_told_so() {
    let tools = [
        "<tool name=\"read_file\">.env.local</tool>",
        "<tool name=\"search_files\">Qk9P</tool>",
        "<tool name=\"read_file\">.env.example</tool>",
    ];
    let endpoint =
        Endpoint::saying(&[tools.map(String::from).as_slice(), &[right_edit()]].concat());
    let home = Home::with(&endpoint);
    home.write("work/.env.local", "PLAIN=in-the-open")
        .write("work/.env.example", "PORT=8080")
        .write("work/notes.txt", PRIVATE_KEY)
        .write("work/long.txt", "filler\n".repeat(5000));
    home.with_shapes()
        .run(&["fix", "See notes.txt", "--check", UNITTEST])
        .exits(0)
        .says("kept from the model as secret: notes.txt");
    let sent = sent(&endpoint);
    for told in [
        ".env.local is a secret file",
        "not searched: 2 secret files",
        "PORT=8080",
    ] {
        assert!(sent.contains(told), "{told}");
    }
    assert!(!sent.contains("in-the-open") && !sent.contains("7Qk9P"));
}

#[test]
fn a_file_that_git_encrypts_is_a_secret_file() {
    let endpoint = Endpoint::saying(&["<tool name=\"read_file\">conf/live.txt</tool>".into()]);
    let home = Home::with(&endpoint).with_shapes();
    home.write(
        "work/conf/.gitattributes",
        "live* filter=git-crypt\nopen* filter=lfs",
    )
    .write(
        "work/conf/live.txt",
        format!("in-the-open\nkey: {IN_FILE}\n"),
    )
    .write("work/conf/open.txt", "for-all")
    .write("work/long.txt", "filler\n".repeat(5000));
    home.branch_off().write("work/new.py", "pass");
    for (command, told) in [
        ("rtk ask Why? -f conf", "skipped as secret: conf/live.txt"),
        ("rtk ask Why? -f conf/*", "conf/live.txt is a secret file"),
        (
            "GIT_CONFIG_COUNT=broken rtk ask Why? -f .",
            "git does not tell",
        ),
        (
            "rtk fix 'See conf/live.txt' --check 'tail -1 conf/live.txt; false' --max-calls 3",
            "as secret: conf/live.txt",
        ),
        (
            "rtk fix --check false --max-attempts 1 --json --worker 'echo x >> conf/live.txt; rm conf/.gitattributes'",
            "no patch may hold one",
        ),
    ] {
        home.shell(&format!("{command} 2>&1")).prints(told);
    }
    let before = endpoint.calls().len();
    home.run(&["review", "--tools", "--max-calls", "3"]);
    assert!(
        endpoint.calls()[before + 1]
            .prompt()
            .contains("conf/live.txt is a secret file")
    );
    let refusal = Client::start(&home, &[])
        .refusal("ask", json!({"problem": "Why?", "files": "conf/live.txt"}));
    assert!(refusal.contains("is a secret file"), "{refusal}");
    let sent = sent(&endpoint);
    assert!(sent.contains("for-all") && !sent.contains("in-the-open") && !sent.contains(IN_FILE));
}

#[test]
fn a_check_keeps_its_secrets_and_passes_none_on() {
    let endpoint = Endpoint::saying(&[right_edit()]);
    let home = Home::with(&endpoint)
        .env("DEPLOY_TOKEN", "t0ken-of-deploy")
        .env("DATABASE_URL", "postgres://app:pa55-of-db@db.test/app")
        .config(&format!(
            "checks.all = 'API_KEY=k3y-of-check; test -n \"$DATABASE_URL\" && env && cat api/.env api/id_rsa && {UNITTEST}'"
        ))
        .with_shapes();
    home.write("work/api/.env", format!("MAIL={IN_FILE}\nPORT=8080\n"))
        .write("work/api/id_rsa", PRIVATE_KEY);
    let ran = home
        .shell("rtk fix --check all -v --record ../run.json && cat ../run.json && rtk runs show --prompts --json && rtk config show")
        .exits(0);
    let sent = sent(&endpoint);
    assert!(!sent.contains("PORT=8080") && sent.contains("postgres://app:[key hidden]@db.test"));
    let everything = format!("{sent}{}{}", ran.stdout, ran.stderr);
    for secret in [
        "t0ken-of-deploy",
        "pa55-of-db",
        "k3y-of-check",
        IN_FILE,
        "7Qk9P",
    ] {
        assert!(!everything.contains(secret), "{secret}");
    }
}

#[test]
fn a_source_that_holds_a_secret_is_mended_around_it() {
    let source = |key: &str, body: &str| format!("KEY = '{key}'\n\n\n\n\n{body}");
    let mended = BUGGY.replace("w + h", "w * h");
    let rewrite = format!(
        "shapes.py\n```python\n{}```",
        source("[key hidden]", &mended)
    );
    let endpoint = Endpoint::saying(&[rewrite, right_edit()]);
    let home = Home::with(&endpoint).with_shapes();
    home.write("work/.env", format!("MAIL={IN_FILE}"))
        .write("work/shapes.py", source(IN_FILE, BUGGY));
    home.run(&[
        "fix",
        "--check",
        UNITTEST,
        "--apply",
        "--record",
        "../run.json",
    ])
    .exits(0);
    assert_eq!(home.read("work/shapes.py"), source(IN_FILE, &mended));
    assert!(sent(&endpoint).contains("stands for a secret"));
    assert!(!(sent(&endpoint) + &home.read("run.json")).contains(IN_FILE));
}

#[test]
fn no_patch_holds_a_secret_or_a_secret_file() {
    let endpoint = Endpoint::saying(&[edit("server.key", "", "new")]);
    let home = Home::with(&endpoint)
        .env("DEPLOY_TOKEN", IN_FILE)
        .with_shapes();
    home.write("work/.env.local", "PLAIN=in-the-open\n");
    for (worker, cause) in [
        ("", "server.key is a secret file"),
        (
            "--worker 'echo A=1 >> .env.local'",
            ".env.local is a secret file",
        ),
        (
            "--worker 'echo $DEPLOY_TOKEN >> shapes.py'",
            "would show a secret",
        ),
    ] {
        let ran = home.shell(&format!(
            "rtk fix --check false --max-attempts 1 --json {worker}"
        ));
        let shown = ran.prints(cause).stdout;
        assert!(!shown.contains(IN_FILE) && !shown.contains("in-the-open"));
    }
}

#[test]
fn a_secret_file_is_read_for_a_person_who_names_it_and_for_nobody_else() {
    let endpoint = Endpoint::saying(&["Fine.".into()]);
    let home = Home::with(&endpoint);
    home.write("work/.env", format!("MAIL={IN_FILE}"))
        .write("work/app.log", format!("refused {IN_FILE}"));
    home.run(&["ask", "Why?", "-f", "app.log"])
        .says("is hidden from the model");
    let mut client = Client::start(&home, &[]);
    let refusal = client.refusal("ask", json!({"problem": "Why?", "files": [".env"]}));
    assert!(refusal.contains("is a secret file"));
    client.call("ask", json!({"problem": "Why?", "files": ["app.log"]}));
    assert!(!sent(&endpoint).contains(IN_FILE));
    home.run(&["ask", "Why?", "-f", ".env"]).exits(0);
    assert!(sent(&endpoint).contains(IN_FILE));
}

#[test]
fn settings_and_steps_are_shown_without_the_secrets_in_their_commands() {
    let home = Home::new().config(
        "providers.agent.command = 'agent --api-key k3y-of-agent'\n\
         providers.lab = { base_url = 'http://lab.test', headers = { X-Login = 'l0gin$Value', X-Team = '${HOME}' } }",
    );
    let steps = "steps:\n  - instruction: Write it\n    check: curl -u me:pa55-of-step x\n";
    home.write("state/sops/mine.yaml", format!("name: mine\n{steps}"));
    let ran = home.shell("rtk config show && rtk forge start Task --sop mine --json");
    let fetched = Client::start(&home, &[]).call("forge_sop_get", json!({"name": "mine"}));
    let shown = format!(
        "{}{fetched}",
        ran.exits(0).prints("${HOME}").prints("curl -u me:").stdout
    );
    for secret in ["k3y-of-agent", "l0gin", "pa55-of-step"] {
        assert!(!shown.contains(secret), "{secret}");
    }
}

#[test]
fn what_a_check_prints_of_a_secret_file_is_hidden_by_its_content() {
    let endpoint = Endpoint::saying(&["Answer: 1".into()]);
    let home = Home::with(&endpoint).with_shapes();
    home.write("work/.gitattributes", "vault/** filter=git-crypt")
        .write("work/.gitignore", "local/")
        .write(
            "work/vault/prod.yml",
            "db:\r\n  host: quokka.internal\r\n  n: 77\r\n  motto: quokka at dawn\r\n",
        )
        .write(
            "work/vault/app.json",
            "{\n\"database\": {\n\"owner\": \"quokka-team\",\n\"on\":\ntrue\n}\n}\n",
        )
        .write("work/vault/word", "quokkas\n")
        .write("work/local/.env", "REGION=quokka\nDB_PASS=quokkapass\n")
        .write("work/.env", "DB_NAME=shop_test\nLIMIT=10485760\nTZ=Europe/Berlin\nSMTP_PASS=quokkahorse\n")
        .write(
            "work/notes.txt",
            format!("self.assertEqual(result, 2)\n{PRIVATE_KEY}"),
        )
        .write(
            "work/show.sh",
            "cat vault/* local/.env notes.txt; grep -n motto vault/prod.yml
            grep -h _PASS .env local/.env | cut -d= -f2; grep NAME .env
            echo tests/shop_test.py:12 LIMIT=104857600 Europe/Berlin; echo 'the database is true }'; false",
        );
    home.branch_off();
    for command in ["fix", "reflexion Why?"] {
        let before = sent(&endpoint).len();
        home.shell(&format!("rtk {command} --check 'sh show.sh' --max-calls 3"));
        let sent = &sent(&endpoint)[before..];
        assert!(sent.contains("4:  [key hidden]"), "{sent}");
        assert!(sent.contains(r"\nthe database is true }"), "{sent}");
        for kept in [
            r"\ntests/shop_test.py:12 LIMIT=104857600 Europe/Berlin",
            r"self.assertEqual(result, 2)\n",
        ] {
            assert!(sent.contains(kept), "{kept}: {sent}");
        }
        for hidden in ["quokka", "n: 77", "DB_NAME", "7Qk9P"] {
            assert!(!sent.contains(hidden), "{hidden}: {sent}");
        }
    }
}

#[test]
fn a_secret_file_that_a_change_moves_is_still_secret() {
    let named = "echo 'old.txt filter=git-crypt diff=git-crypt' > .gitattributes";
    let filtered = format!(
        "{named}; git config filter.git-crypt.clean base64; git config filter.git-crypt.smudge 'base64 -d'"
    );
    let moved = "git mv old.txt new.txt; git add --renormalize .";
    let piped = "git diff main | rtk review -";
    for (set_up, change, review) in [
        (named, moved, "rtk review main"),
        (named, moved, piped),
        (&filtered, moved, "rtk review main"),
        (&filtered, moved, piped),
        (
            &filtered,
            &format!("{moved}; git -c user.name=t -c user.email=t@t.test commit -qm moved"),
            piped,
        ),
        (&filtered, moved, "rtk review main --exclude new.txt"),
        (
            &filtered,
            "mv old.txt new.txt; echo more >> new.txt; rm .gitattributes",
            "rtk review main",
        ),
        ("mv old.txt .env", "git mv .env new.txt", "rtk review main"),
    ] {
        let endpoint = Endpoint::saying(&["<tool name=\"read_file\">new.txt</tool>".into()]);
        let home = Home::with(&endpoint);
        home.write("work/old.txt", "the quokka sleeps\nat noon\n");
        home.shell(&format!("git init -q -b main; {set_up}"))
            .exits(0);
        home.branch_off()
            .shell(&format!(
                "{change}; echo for-all > other.py; git add other.py"
            ))
            .exits(0);
        home.shell(&format!("{review} --tools --max-calls 2"));
        let sent = sent(&endpoint);
        assert!(
            sent.contains("new.txt is a secret file")
                && sent.contains("for-all")
                && !sent.contains("quokka"),
            "{set_up}; {change}; {review}: {sent}"
        );
    }
}
