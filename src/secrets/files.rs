//! The one rule for what a secret file is. Whether git tracks the file makes no difference.
//!
//! Such a file reaches a model only when a person names it on the command line.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use memchr::memmem;
use regex::bytes::Regex;

use super::encrypted_among;
use crate::files;
use crate::text::MAX_INPUT_BYTES;

/// Files of `NAME=value` lines.
const VARIABLES: &str =
    ".env .env[!a-z/]* env.{local,prod,production} *.env .envrc .dev.vars .secrets";
const LOGINS: &str = ".netrc _netrc .npmrc .pypirc .pgpass .my.cnf .git-credentials .htpasswd .dockercfg .s3cfg .boto \
    .vault-token {,.}credentials.{json,toml,yaml,yml} {,.}secret{,s}{,.*}.{json,toml,txt,yaml,yml} credentials token.json \
    local.settings.json *accesskeys.csv *_credentials.csv client_secret*.json \
    service[_-]account*.json kubeconfig *.kubeconfig *.tfstate *.tfvars **/.docker/config.json **/.kube/config **/gh/hosts.yml **/.gnupg/**";
const KEYS: &str =
    "*.{pem,key,p8,p12,pfx,ppk,jks,keystore,kdbx} id_{rsa,dsa,ecdsa,ed25519}{,_sk} **/.ssh/id_*";
/// A copy of a secret file is one too.
const BACKUP_ENDINGS: [&str; 6] = ["~", ".bak", ".backup", ".old", ".orig", ".save"];
/// A name with one of these parts shows which settings there are, without their values.
const TEMPLATE_PARTS: [&str; 5] = ["example", "sample", "template", "tmpl", "dist"];
/// Programs that only have such a name.
const PROGRAMS: &str = "*.d.ts **/.github/workflows/*";
const LONGEST_KEY: usize = 16 << 10;
/// No format of keys has shorter full lines.
const KEY_LINE: usize = 40;

/// Each form of [`PRIVATE_KEY`] has one. Few files do, and to compile the pattern would take longer than a short run.
const KEY_MARKS: [&str; 3] = ["PRIVATE KEY", "PuTTY-User-Key-File-", "AGE-SECRET-KEY-1"];

/// A header counts when a key follows it, on the next line or within a string. Code that only names one holds no key.
static PRIVATE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    bytes_pattern(
        r"(?x-u)
        -----BEGIN\ [A-Z0-9\ ]*PRIVATE\ KEY(?:\ BLOCK)?-----
        (?: (?:\r|\\r)? (?:\n|\\n) (?:\s|\\[rn])* (?:[A-Za-z0-9+/]{8}|Proc-Type:|Version:|Comment:)
          | (?:\\[rn]|\W){0,40} [A-Za-z0-9+/]{40} )
        | (?m:^PuTTY-User-Key-File-[0-9]:)
        | AGE-SECRET-KEY-1[A-Z0-9]{58}",
    )
});
static PUBLIC_KEY: LazyLock<Regex> = LazyLock::new(|| {
    bytes_pattern(
        r"(?m-u)^(?:-----BEGIN [A-Z0-9 ]*(?:CERTIFICATE|PUBLIC KEY)|(?:ssh|ecdsa)-[a-z0-9-]+ AAAA)",
    )
});

/// For files on the disk, or links that lead to them. One that cannot be read goes by its name. This blocks.
pub(crate) fn secret_among<'a>(paths: impl Iterator<Item = &'a Path>) -> BTreeSet<&'a Path> {
    let targets: Vec<(&Path, PathBuf)> = paths.map(|path| (path, files::resolved(path))).collect();
    let encrypted = encrypted_among(targets.iter().map(|(_, target)| target.clone()));
    let secret = targets.into_iter().filter(|(path, target)| {
        let content = start_of(path);
        encrypted.contains(target) || is_secret(path, &content) || is_named_secret(target, &content)
    });
    secret.map(|(path, _)| path).collect()
}

pub(crate) fn is_secret_file(path: &Path) -> bool {
    !secret_among([path].into_iter()).is_empty()
}

/// For content that is at hand, such as one side of a diff. It may be only a part of the file, or empty. Neither name nor
/// content shows that git encrypts a file, so the caller adds [`encrypted_among`].
pub(crate) fn is_secret(path: &Path, content: &[u8]) -> bool {
    let has = |mark: &&str| memmem::find(content, mark.as_bytes()).is_some();
    is_named_secret(path, content) || (KEY_MARKS.iter().any(has) && PRIVATE_KEY.is_match(content))
}

/// The lines of the private keys in `content`, without the text around them.
pub(super) fn key_lines_in(content: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for found in PRIVATE_KEY.find_iter(content.as_bytes()) {
        let rest = &content[found.start()..];
        let rest = &rest[..rest.floor_char_boundary(LONGEST_KEY)];
        let key = rest.split("-----END").next().unwrap_or(rest);
        lines.extend(base64_in(key).map(String::from));
    }
    lines
}

/// Whether it is worth opening every file, to learn if `output` shows a private key.
pub(super) fn may_show_key(output: &str) -> bool {
    output.contains("PRIVATE KEY")
        || base64_in(output).any(|run| run.len() >= KEY_LINE && run.contains(char::is_uppercase))
}

fn base64_in(text: &str) -> impl Iterator<Item = &str> {
    let is_other = |c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c);
    let runs = text.split("\\n").flat_map(move |line| line.split(is_other));
    runs.filter(|run| {
        run.len() >= KEY_LINE || (run.len() >= 12 && run.contains(|c: char| c.is_ascii_digit()))
    })
}

/// Whether it is made of `NAME=value` lines.
pub(super) fn holds_variables(path: &Path) -> bool {
    is_among(VARIABLES, &plain_name(path))
}

fn is_named_secret(path: &Path, content: &[u8]) -> bool {
    let name = plain_name(path);
    let holds_settings = is_among(VARIABLES, &name) || is_among(LOGINS, &name);
    // Certificates and public keys have the same endings as private keys.
    let holds_key = || is_among(KEYS, &name) && !PUBLIC_KEY.is_match(content);
    (holds_settings && !is_template(&name) && !is_among(PROGRAMS, &name)) || holds_key()
}

/// In small letters, and without the ending of a backup.
fn plain_name(path: &Path) -> String {
    let name = path.to_string_lossy().to_lowercase();
    let original = BACKUP_ENDINGS
        .iter()
        .find_map(|ending| name.strip_suffix(ending));
    original.unwrap_or(&name).into()
}

fn is_template(name: &str) -> bool {
    let file = name.rsplit(std::path::is_separator).next().unwrap_or(name);
    file.split(['.', '-', '_'])
        .any(|part| TEMPLATE_PARTS.contains(&part))
}

/// Without NULs, so that ASCII reads the same in UTF-16. A pipe is left unread.
pub(super) fn start_of(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    if path.is_file()
        && let Ok(file) = std::fs::File::open(path)
    {
        let _ = file.take(MAX_INPUT_BYTES as u64).read_to_end(&mut bytes);
    }
    if memchr::memchr(0, &bytes).is_some() {
        bytes.retain(|byte| *byte != 0);
    }
    bytes
}

/// The globs are matched as they stand, since a set of them takes milliseconds to compile.
fn is_among(globs: &str, path: &str) -> bool {
    let file = path.rsplit(std::path::is_separator).next().unwrap_or(path);
    let matches =
        |glob: &str| fast_glob::glob_match(glob, if glob.starts_with("**/") { path } else { file });
    globs.split_ascii_whitespace().any(matches)
}

fn bytes_pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pem(label: &str, gap: &str) -> String {
        format!("-----BEGIN {label}-----{gap}{}{gap}", "Qk9P".repeat(16))
    }

    #[test]
    fn a_secret_file_is_known_by_its_name() {
        let secret = ".env app/.env.local .ENV.Production prod.env .env~ id_rsa /home/a/.ssh/id_work ID_ED25519 \
            tls/server.KEY example.com.key a.pem credentials.json.bak a/.aws/credentials example/.env ../.netrc \
            secrets.prod.yaml k8s/secret.yml prod.auto.tfvars .env(1) env.local me_accessKeys.csv";
        for name in secret.split(' ') {
            assert!(is_secret(Path::new(name), b"x"), "{name}");
        }
        let plain = ".env.example .env.local.sample example.env id_rsa.pub key.rs monkey environment.ts secrets.py \
            .env/lib/site.py credentials.rs .environment config .env.d.ts .github/workflows/secrets.yml";
        for name in plain.split(' ') {
            assert!(!is_secret(Path::new(name), b"x"), "{name}");
        }
    }

    #[test]
    fn a_private_key_is_secret_under_any_name_and_a_public_one_under_none() {
        let is = |name: &str, content: &str| is_secret(Path::new(name), content.as_bytes());
        for gap in ["\n", "\r\n", "\\n", " ", "\\n\" +\n  \""] {
            assert!(is("notes.txt", &pem("EC PRIVATE KEY", gap)), "{gap:?}");
        }
        let certificate = pem("CERTIFICATE", "\n");
        assert!(!is("chain.pem", &certificate));
        assert!(is("both.pem", &(certificate + &pem("PRIVATE KEY", "\n"))));
        let code = "if text.startswith('-----BEGIN PRIVATE KEY-----'):\n    continue\n";
        assert!(!is("load.py", code));
    }

    #[cfg(unix)]
    #[test]
    fn neither_a_link_nor_utf_16_hides_a_secret() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        std::fs::write(at(".env"), "A=1").unwrap();
        std::os::unix::fs::symlink(".env", at("notes.txt")).unwrap();
        let key = pem("PRIVATE KEY", "\r\n");
        let wide = key.encode_utf16().flat_map(u16::to_le_bytes);
        std::fs::write(at("wide.txt"), Vec::from_iter(wide)).unwrap();
        std::fs::write(at("plain.txt"), "A=1").unwrap();
        let found = ["notes.txt", "wide.txt", "plain.txt"].map(|name| is_secret_file(&at(name)));
        assert_eq!(found, [true, true, false]);
    }
}
