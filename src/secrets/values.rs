//! Which values in a variable, a command or a secret file are secrets.
//!
//! One that ordinary text may hold by chance, such as a word, is hidden only where its name stands beside it.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use itertools::Itertools;

use super::{HIDDEN, SHORTEST_KEY, is_filler, is_login, is_placeholder, is_word_or_number};
use crate::pattern::{Pattern, pattern};

const SHORTEST_PASSWORD: usize = 6;
const SHORTEST_TOKEN: usize = 20;
/// In one text.
const MOST_TOKENS: usize = 10_000;
const LONGEST_VALUE: usize = 8192;
/// A name's word that ends so says that the value is a secret, as in `PGPASSWORD`.
const SECRET_ENDINGS: &str = "password passwd passphrase secret token apikey";
const SECRET_WORDS: &str = "pass pw pwd pat authorization cookie";
const KEY_PURPOSES: &str = "access api app client deploy encryption license master private signing";
/// These also name what is no secret, as in `SORT_KEY` and `MAX_TOKENS`.
const LIKELY_WORDS: &str = "key keys tokens secrets passwords auth credential credentials salt sig signature dsn hook webhook";
/// A name's last word says what its value is, unless it only tells one of several from the others.
const QUALIFIERS: &str = "prod production staging dev development test ci local old new base value";
/// Switches, and the passwords that servers come with.
const COMMON_VALUES: &str = "true false yes no on off none null admin changeme guest mysql pass password postgres \
    redis root secret user";
/// How services begin their tokens, so that they can be found.
const TOKEN_STARTS: &str = "ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- xoxb- xoxp- xapp- sk- sk_live_ sk_test_ \
    rk_live_ whsec_ AKIA ASIA AIza pypi- hf_";

static ASSIGNMENT: Pattern = pattern!(r#"([A-Za-z0-9_.-]+)(\\?["']?[ \t]*[=:][ \t]*)"#);
static FLAG: Pattern = pattern!(r"[ \t\n](--?[A-Za-z][A-Za-z0-9_-]*)");
/// Short flags that take a password in these programs, and other things elsewhere.
static PASSWORD_FLAG: Pattern = pattern!(
    r"(?:mysql|mariadb)[^|;&\n]*? (-p)",
    r"|(?:sshpass|mongosh|docker login)[^|;&\n]*? (-p ?)",
    r"|redis-cli[^|;&\n]*? (-a )",
);

#[derive(Debug, PartialEq)]
pub(super) struct Secret {
    pub(super) text: String,
    /// What takes its place.
    pub(super) shown: String,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Secrecy {
    None,
    /// The name tells about a secret, as `TOKEN_AUDIENCE` and `SECRET_ID` do.
    Possible,
    Likely,
    Certain,
}

#[derive(Default)]
pub(super) struct Secrets {
    pub(super) found: Vec<Secret>,
    /// Passwords that a source may hold by chance. A command's output loses them even without their names.
    pub(super) words: Vec<String>,
}

impl Secrets {
    pub(super) fn in_variable(&mut self, name: &str, value: &str) {
        let secrecy = secrecy_of(name);
        self.add(secrecy, &format!("{name}="), value, "");
        // As Python prints its environment.
        self.add(secrecy, &format!("'{name}': '"), value, "'");
        self.in_addresses(value);
        // Go writes a database's address with no scheme.
        if value.contains("@tcp(") {
            self.in_addresses(&format!("://{value}"));
        }
        self.marked_tokens(value);
        if value.contains(['=', '{']) && secrecy_of(value) > Secrecy::None {
            self.in_assignments(value, false);
        }
        if secrecy > Secrecy::None && value.contains("://") {
            self.random_words(value);
        }
        if secrecy > Secrecy::None || value.contains("PRIVATE KEY") {
            self.lines_of_keys(value);
        }
    }

    pub(super) fn in_command(&mut self, command: &str) {
        self.in_addresses(command);
        self.marked_tokens(command);
        self.in_assignments(command, false);
        for flag in FLAG.captures_iter(command).filter_map(|found| found.get(1)) {
            let Some(rest) = command[flag.end()..].strip_prefix([' ', '=']) else {
                continue;
            };
            let (name, (opening, value)) = (flag.as_str(), first_value(rest));
            let before = format!("{}{opening}", &command[flag.start()..=flag.end()]);
            match value.split_once(':') {
                Some((user, password)) if ["-u", "--user", "--auth"].contains(&name) => {
                    self.add(Secrecy::Certain, &format!("{before}{user}:"), password, "");
                }
                _ if value.starts_with('-') || name.starts_with("--no-") => {}
                _ => self.add(secrecy_of(name), &before, value, ""),
            }
        }
        for found in PASSWORD_FLAG.captures_iter(command) {
            if let Some(flag) = found.iter().skip(1).flatten().next() {
                let (opening, value) = first_value(&command[flag.end()..]);
                let before = format!(" {}{opening}", flag.as_str());
                self.add(Secrecy::Certain, &before, value, "");
            }
        }
    }

    pub(super) fn in_text(&mut self, text: &str) {
        static STARTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
            AhoCorasick::new(TOKEN_STARTS.split_whitespace()).expect("they are few")
        });
        let mut end = 0;
        for found in STARTS.find_iter(text) {
            let (before, rest) = text.split_at(found.start());
            if found.start() < end
                || before.ends_with(|c: char| c.is_ascii_alphanumeric() || "-_+/".contains(c))
            {
                continue;
            }
            let word = words_of(rest).next().unwrap_or_default();
            end = found.start() + word.len();
            if word.len() >= SHORTEST_TOKEN
                && word.split(['-', '_']).any(is_random)
                && self.found.len() < MOST_TOKENS
            {
                self.push("", word, "");
            }
        }
    }

    pub(super) fn in_settings(&mut self, text: &str) {
        self.in_addresses(text);
        self.in_assignments(text, true);
        self.marked_tokens(text);
    }

    /// `has_variables` says that it is made of `NAME=value` lines.
    pub(super) fn in_file(&mut self, text: &str, has_variables: bool) {
        self.in_settings(text);
        self.random_words(text);
        self.lines_of_keys(text);
        self.in_logins(text);
        let lines = text.lines().filter(|_| has_variables);
        for (name, rest) in lines.filter_map(|line| line.split_once('=')) {
            let value = match first_value(rest.trim()) {
                ("", _) => rest.split(" #").next().unwrap_or(rest).trim(),
                (_, quoted) => quoted,
            };
            self.in_variable(name.split_whitespace().last().unwrap_or(name), value);
        }
    }

    /// As `.netrc` and `.pgpass` have them.
    fn in_logins(&mut self, text: &str) {
        for (word, value) in text.split_whitespace().tuple_windows() {
            if word == "password" {
                self.add(Secrecy::Certain, "password ", value, "");
            }
        }
        for line in text.lines().filter(|line| !line.contains(['=', ' '])) {
            if let Some((_host, _port, _database, user, password)) =
                line.splitn(5, ':').collect_tuple()
            {
                self.add(Secrecy::Certain, &format!("{user}:"), password, "");
            }
        }
    }

    /// Outside a file of settings, `a = b` is code, and `a:b` the name of a test or a script.
    fn in_assignments(&mut self, text: &str, is_settings: bool) {
        for found in ASSIGNMENT.captures_iter(text) {
            let (whole, [name, sign]) = (found.get_match(), found.extract().1);
            let is_header = name.contains('-') || text[..whole.start()].ends_with(['"', '\'']);
            let secrecy = secrecy_of(name);
            if secrecy > Secrecy::None
                && (is_settings || sign == "=" || (sign.contains(':') && is_header))
            {
                let (opening, value) = first_value(&text[whole.end()..]);
                self.add(secrecy, &format!("{}{opening}", whole.as_str()), value, "");
            }
        }
    }

    fn in_addresses(&mut self, text: &str) {
        for rest in text.split("://").skip(1) {
            let address = rest.split(ends_word).next().unwrap_or(rest);
            let Some((login, _)) = address.rsplit_once('@').filter(|(it, _)| is_login(it)) else {
                continue;
            };
            match login.split_once(':') {
                Some((user, password)) if !password.is_empty() => {
                    let decoded = percent_encoding::percent_decode_str(password);
                    for form in [password, &decoded.decode_utf8_lossy()] {
                        self.add(Secrecy::Certain, &format!("{user}:"), form, "@");
                    }
                }
                _ => self.random_words(login),
            }
        }
    }

    fn marked_tokens(&mut self, text: &str) {
        let is_marked = |word: &&str| {
            word.len() >= 16
                && word.contains(|c: char| c.is_ascii_digit())
                && (TOKEN_STARTS.split_whitespace()).any(|start| word.starts_with(start))
                && !is_placeholder(word)
        };
        for word in words_of(text).filter(is_marked) {
            self.push("", word, "");
        }
    }

    fn random_words(&mut self, text: &str) {
        for word in words_of(text).filter(|word| word.split(['-', '_', '+']).any(is_random)) {
            self.push("", word, "");
        }
    }

    /// Line by line, since a program may print the breaks in any way.
    fn lines_of_keys(&mut self, text: &str) {
        let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
        for line in text
            .lines()
            .flat_map(|line| line.split("\\n"))
            .map(str::trim)
        {
            let is_key = line.len() >= 12
                && line.chars().all(is_base64)
                && !line.trim_end_matches('=').contains('=')
                && (line.len() >= 40 || line.contains(|c: char| c.is_ascii_digit()));
            if is_key && !is_placeholder(line) && !is_path(line) {
                self.push("", line, "");
            }
        }
    }

    /// `before` and `after` stand around the value where it is set.
    fn add(&mut self, secrecy: Secrecy, before: &str, value: &str, after: &str) {
        if secrecy == Secrecy::None || is_no_secret(value) {
            return;
        }
        if secrecy < Secrecy::Certain {
            let least = if secrecy == Secrecy::Likely { 8 } else { 10 };
            let is_made_up = |run: &str| {
                let is_mixed =
                    run.contains(|c: char| c.is_ascii_digit()) && run.contains(char::is_alphabetic);
                (is_mixed && run.len() >= least) || (secrecy == Secrecy::Likely && run.len() >= 16)
            };
            // It may be a list, or begin with a word such as `Bearer`.
            for word in value.split([' ', ',']).filter(|word| !is_placeholder(word)) {
                if word.split(|c: char| !c.is_alphanumeric()).any(is_made_up) {
                    self.push("", word, "");
                }
            }
        } else if value.len() >= SHORTEST_PASSWORD
            && !is_word_or_number(value)
            && !names_something_here(value)
        {
            self.push("", value, "");
            // As it stands within a string.
            self.push("", &value.replace('\\', "\\\\").replace('"', "\\\""), "");
        } else {
            self.push(before, value, after);
            if value.len() >= SHORTEST_KEY {
                self.words.push(value.into());
            }
        }
    }

    fn push(&mut self, before: &str, value: &str, after: &str) {
        if value.len() <= LONGEST_VALUE {
            self.found.push(Secret {
                text: format!("{before}{value}{after}"),
                shown: format!("{before}{HIDDEN}{after}"),
            });
        }
    }
}

fn secrecy_of(name: &str) -> Secrecy {
    let mut spaced = String::new();
    for (previous, c) in std::iter::once(' ').chain(name.chars()).tuple_windows() {
        spaced.extend((previous.is_lowercase() && c.is_uppercase()).then_some(' '));
        spaced.push(c.to_ascii_lowercase());
    }
    let words = spaced.split(|c: char| !c.is_alphabetic());
    let mut words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    while words.pop_if(|last| is_among(QUALIFIERS, last)).is_some() {}
    let secrecy_at = |at: usize| {
        let word = words[at];
        let names_key = word == "key"
            && at > 0
            && (is_among(KEY_PURPOSES, words[at - 1]) || words[at - 1] == "secret");
        if names_key
            || is_among(SECRET_WORDS, word)
            || SECRET_ENDINGS.split(' ').any(|end| word.ends_with(end))
        {
            Secrecy::Certain
        } else if is_among(LIKELY_WORDS, word) {
            Secrecy::Likely
        } else {
            Secrecy::None
        }
    };
    let mut last_first = (0..words.len()).rev().map(secrecy_at);
    match last_first.next() {
        Some(Secrecy::None) if last_first.any(|secrecy| secrecy > Secrecy::None) => {
            Secrecy::Possible
        }
        last => last.unwrap_or(Secrecy::None),
    }
}

/// What stands before the value that `text` begins with, such as a quote or `Bearer `, and that value.
fn first_value(text: &str) -> (&str, &str) {
    let text = &text[..text.floor_char_boundary(LONGEST_VALUE)];
    let quote = ["\"", "'", "\\\""]
        .into_iter()
        .find(|quote| text.starts_with(quote));
    let mut start = quote.map_or(0, str::len);
    for scheme in ["bearer ", "basic ", "token "] {
        if (text.get(start..start + scheme.len())).is_some_and(|it| it.eq_ignore_ascii_case(scheme))
        {
            start += scheme.len();
        }
    }
    let (opening, rest) = text.split_at(start);
    let value = match quote {
        Some(quote) => rest.split_once(quote).map(|(quoted, _)| quoted),
        None => rest.split(|c| ends_word(c) || ";&|,()".contains(c)).next(),
    };
    let is_value = |value: &&str| !value.starts_with([' ', ':']) && !value.contains('\n');
    (opening, value.filter(is_value).unwrap_or_default())
}

/// An address is none, though a part of it may be.
fn is_no_secret(value: &str) -> bool {
    let is_reference = value.strip_prefix('$').is_some_and(|name| {
        // `$S3_TOKEN` is a name, and `$ECRET1` a password.
        let is_of_name = |c: char| {
            c.is_ascii_uppercase() || c == '_' || (c.is_ascii_digit() && name.contains('_'))
        };
        name.starts_with(['{', '(']) || name.chars().all(is_of_name)
    });
    value.len() < 3
        || is_reference
        || (value.starts_with("{{") && value.ends_with("}}"))
        || (value.starts_with('<') && value.ends_with('>'))
        || is_among(COMMON_VALUES, &value.to_lowercase())
        || is_filler(value)
        || is_path(value)
        || value.contains("://")
}

/// Base 64 has slashes too, so a whole path has to begin with a folder that is there.
fn is_path(value: &str) -> bool {
    let path = std::path::Path::new(value);
    let is_whole =
        || path.is_absolute() && (path.ancestors()).any(|it| it.parent().is_some() && it.exists());
    ["./", "../", "~/"]
        .iter()
        .any(|start| value.starts_with(start))
        || is_whole()
}

/// A password for development is often the project's name, which has to stay readable in paths and code.
pub(super) fn names_something_here(value: &str) -> bool {
    let here = std::env::current_dir().unwrap_or_default();
    here.ends_with(value) || here.join(value).exists()
}

/// Whether a machine has made this run of letters and digits up, unlike `S3Boto3Storage` or a short hash.
fn is_random(run: &str) -> bool {
    let numbers = run.split(|c: char| !c.is_ascii_digit());
    let numbers = numbers.filter(|number| !number.is_empty()).count();
    let syllables = run.split(|c: char| !c.is_ascii_lowercase());
    let is_jumble = run.contains(char::is_uppercase)
        && (1..6).contains(&syllables.map(str::len).max().unwrap_or(0));
    (run.len() >= 12 && numbers >= 2 && is_jumble) || (run.len() >= 20 && numbers >= 3)
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_+".contains(c))
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || "\"'`".contains(c)
}

fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(text: &str, find: impl FnOnce(&mut Secrets)) -> String {
        let mut secrets = Secrets::default();
        find(&mut secrets);
        secrets
            .found
            .sort_by_key(|secret| std::cmp::Reverse(secret.text.len()));
        let replace = |text: String, secret: &Secret| text.replace(&secret.text, &secret.shown);
        secrets
            .found
            .iter()
            .fold(text.into(), replace)
            .replace(HIDDEN, "#")
    }

    #[test]
    fn a_command_loses_its_secrets_and_nothing_else() {
        for (command, shown) in [
            ("API_TOKEN=t0k3n-value make", "API_TOKEN=# make"),
            ("PGPASSWORD=otter psql otter", "PGPASSWORD=# psql otter"),
            ("sh -c \"DB_PASS='two words' t\"", "sh -c \"DB_PASS='#' t\""),
            ("t --db mysql://me:p%40ss@db/a", "t --db mysql://me:#@db/a"),
            (
                "t --api-key k3y-value --token=otter",
                "t --api-key # --token=#",
            ),
            (
                "curl -H 'Authorization: Bearer otter' x",
                "curl -H 'Authorization: Bearer #' x",
            ),
            (
                "curl -H X-Api-Key:k3y-value -u me:otter x",
                "curl -H X-Api-Key:# -u me:# x",
            ),
            (
                "curl 'http://a/b?x=1&access_token=t0k3n-value&y'",
                "curl 'http://a/b?x=1&access_token=#&y'",
            ),
            ("mysql -uroot -potter db", "mysql -uroot -p# db"),
            ("./deploy ghp_0123456789abcdefgh", "./deploy #"),
        ] {
            assert_eq!(hidden(command, |it| it.in_command(command)), shown);
        }
        for command in [
            "cargo test auth::token::refresh_works && npm run test:token:refresh",
            "pytest -p no:cacheprovider --no-token tests/test_token.py::test_password",
            "TOKEN=$S3_TOKEN PASSWORD={{password}} t",
            "TOKEN=$CI_TOKEN KEY_FILE=k3y-value USE_TOKEN=true SORT_KEY=created_at t --token-file a/b.txt",
            "grep -q 'password = hashed' a.py; docker run -u 1000:1000 a; git diff 0a1b2c3d4e5f60718293a4b5c6d7",
        ] {
            assert_eq!(hidden(command, |it| it.in_command(command)), command);
        }
    }

    #[test]
    fn a_variable_is_a_secret_by_its_name_or_its_form() {
        for (name, value, shown) in [
            ("GITHUB_TOKEN", "abcdefgh-ijkl", "#"),
            ("AWS_SECRET_ACCESS_KEY", "/Zq8x/Lm3pQ7rT2vW9yB4nC6", "#"),
            ("DB_PASSWORD", "hunter2", "#"),
            ("ADMIN_PASSWORD_PROD", "open/ses.ame", "#"),
            ("API_KEYS", "q7Lm2xZ9, w3Rt8vB1", "#, #"),
            ("AUTH_HEADER", "Bearer q7Lm2xZ9w3Rt", "Bearer #"),
            (
                "VAULT_SECRET_ID",
                "0a1b2c3d-4e5f-6071-8293-a4b5c6d7e8f9",
                "#",
            ),
            ("STORE", "app:s3cr3t!x@tcp(db)/app", "app:#@tcp(db)/app"),
            (
                "DATABASE_URL",
                "postgres://app:s3cr3t!x@db/app",
                "postgres://app:#@db/app",
            ),
            (
                "CONNECTION",
                "Server=db;Password=s3cr3t!x;",
                "Server=db;Password=#;",
            ),
            (
                "SLACK_WEBHOOK",
                "https://h.test/T1/Zq8xLm3pQ7rT2vW9",
                "https://h.test/T1/#",
            ),
        ] {
            assert_eq!(hidden(value, |it| it.in_variable(name, value)), shown);
        }
        let here = std::env::current_dir().unwrap().display().to_string();
        for (name, value) in [
            ("PWD", &*here),
            ("SSH_AUTH_SOCK", "/tmp/ssh-Zq8xLm3pQ7rT/agent.1"),
            ("TOKENIZERS_PARALLELISM", "false"),
            ("DB_PASSWORD", "otter"),
            ("COOKIE_DOMAIN", "shop.example.com"),
            ("PASSWORD_HASHER", "argon2"),
            ("KMS_KEY_REGION", "us-east-1"),
            ("TOKEN_CLASS", "JWTAuthenticationBackend"),
            ("EOS_TOKEN", "<|endoftext|>"),
            ("POSTGRES_PASSWORD", "Cargo.toml"),
            ("MAX_TOKENS", "100000000"),
            ("GIT_CONFIG_KEY_0", "safe.directory"),
            ("GIT_AUTHOR_NAME", "runner-2024"),
            ("GITHUB_SHA", "0a1b2c3d4e5f60718293a4b5c6d7e8f901234567"),
            ("TEST_DB", "postgres://postgres:postgres@localhost/test"),
        ] {
            assert_eq!(hidden(value, |it| it.in_variable(name, value)), value);
        }
    }

    #[test]
    fn a_text_loses_the_tokens_that_a_service_has_marked() {
        let text = format!(
            "a = 'ghp_{0}'; task-{0} sk-learn-is-a-library-2024",
            "Zq8xLm3pQ7rT2vW9yB4n"
        );
        assert_eq!(
            hidden(&text, |it| it.in_text(&text)),
            "a = '#'; task-Zq8xLm3pQ7rT2vW9yB4n sk-learn-is-a-library-2024"
        );
    }

    #[test]
    fn a_secret_file_gives_its_secrets_and_not_its_settings() {
        let variables = "export PASS=two; words # mine\r\nMAIL='Zq8xLm3pQ7rT2vW9'\nAPP=my-shop\nSTORE=S3Boto3Storage\n";
        assert_eq!(
            hidden(variables, |it| it.in_file(variables, true)),
            "export PASS=# # mine\r\nMAIL='#'\nAPP=my-shop\nSTORE=S3Boto3Storage\n"
        );
        let logins = "machine a.test login me password s3cr3t!x\ndb:5432:*:app:op3n:up\n";
        assert_eq!(
            hidden(logins, |it| it.in_file(logins, false)),
            "machine a.test login me password #\ndb:5432:*:app:#\n"
        );
        let json = r#"{"project": "my-shop", "clientSecret": "open sesame now"}"#;
        assert_eq!(
            hidden(json, |it| it.in_file(json, false)),
            r##"{"project": "my-shop", "clientSecret": "#"}"##
        );
    }
}
