//! A sealed place to run the real binary: its own home folder, and nothing from the environment but PATH.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use super::{Act, Endpoint};

/// Stands in for Ollama and the model hub, so that no test reaches whatever is at their usual addresses.
static NOWHERE: LazyLock<Endpoint> =
    LazyLock::new(|| Endpoint::site(|_| Act::status(404, "nothing here")));

pub struct Home {
    folder: TempDir,
    env: BTreeMap<String, String>,
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Home {
    pub fn new() -> Self {
        let mut home = Self {
            folder: tempfile::tempdir().unwrap(),
            env: BTreeMap::new(),
        };
        std::fs::create_dir(home.path("work")).unwrap();
        let root = home.path("").display().to_string();
        // Windows needs the first for sockets, and the second to find programs.
        for name in ["SystemRoot", "PATHEXT"] {
            home.env
                .extend(std::env::var(name).ok().map(|value| (name.into(), value)));
        }
        if cfg!(windows) {
            home.write("state/reasoning-tools.toml", "check.sandbox = false");
        }
        home.env("HOME", &root)
            .env("REASONING_TOOLS_HOME", &format!("{root}state"))
            .env("PATH", &std::env::var("PATH").unwrap())
            .env("TZ", "UTC")
            // Git would otherwise go on in the background after a commit, while a test compares the folder.
            .env("GIT_CONFIG_PARAMETERS", "'maintenance.auto=false'")
            .env("OLLAMA_HOST", &NOWHERE.url)
            .env("HF_ENDPOINT", &NOWHERE.url)
    }

    /// With the network settings and the download cache of whoever runs the tests, for those that need a real model.
    pub fn with_hub() -> Self {
        let cache = directories::BaseDirs::new()
            .unwrap()
            .cache_dir()
            .display()
            .to_string();
        let home = Self::new()
            .without("HF_ENDPOINT")
            .env("XDG_CACHE_HOME", &cache);
        let passed = std::env::vars().filter(|(name, _)| {
            name.starts_with("HF_")
                || name.starts_with("SSL_")
                || name.to_lowercase().ends_with("_proxy")
        });
        passed.fold(home, |home, (name, value)| home.env(&name, &value))
    }

    /// With `endpoint` as an OpenAI-compatible server.
    pub fn with(endpoint: &Endpoint) -> Self {
        Self::new().served_by(endpoint)
    }

    pub fn served_by(self, endpoint: &Endpoint) -> Self {
        self.env("OPENAI_BASE_URL", &format!("{}/v1", endpoint.url))
            .env("OPENAI_API_KEY", "sk-test-key-0123456789")
            .env("LLM_MODEL", "test-model")
            .env("LLM_MAX_CONCURRENT", "8")
    }

    /// An empty value unsets the variable, as far as rtk is concerned.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.insert(name.into(), value.into());
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.env.remove(name);
        self
    }

    /// Commands run in `work`, and rtk keeps its files in `state`.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        std::fs::write(self.path(relative), content).unwrap();
        self
    }

    pub fn read(&self, relative: &str) -> String {
        std::fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Every byte of the database's files, in use or not.
    pub fn database_bytes(&self) -> Vec<u8> {
        let file = |ending| {
            std::fs::read(self.path(&format!("state/reasoning-tools.db{ending}")))
                .unwrap_or_default()
        };
        [file(""), file("-wal")].concat()
    }

    pub fn config(self, toml: &str) -> Self {
        self.write("state/reasoning-tools.toml", toml);
        self
    }

    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .env_clear()
            .envs(&self.env)
            .current_dir(self.path("work"));
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_rtk"));
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, arguments: &[&str]) -> Ran {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.into()
    }

    /// A shell script, with `rtk` on its PATH.
    pub fn shell(&self, script: &str) -> Ran {
        let binaries = Path::new(env!("CARGO_BIN_EXE_rtk")).parent().unwrap();
        self.program("sh")
            .args(["-c", script])
            .env(
                "PATH",
                format!("{}:{}", binaries.display(), self.env["PATH"]),
            )
            .output()
            .unwrap()
            .into()
    }

    /// What a command that succeeds prints under `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[&["--json"], arguments].concat()).exits(0).json()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl From<Child> for Ran {
    fn from(child: Child) -> Self {
        child.wait_with_output().unwrap().into()
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code,
            Some(code),
            "stdout:\n{}\nstderr:\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Asserts that stderr holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in stderr:\n{}",
            self.stderr
        );
        self
    }

    /// Asserts that stdout holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in stdout:\n{}\nstderr:\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}

/// The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}
