//! Runs a model's Python where it can do no harm.

use std::path::PathBuf;
use std::time::Duration;

use async_trait::async_trait;
use tokio::process::Command;
use tokio::sync::OnceCell;

use super::{Body, Definition, Effect, Output, Parameter, Tool};
use crate::config::{Access, Key, Kind, Seconds};
use crate::process::{self, Ending, Finished, Keep};
use crate::text;

const MAX_OUTPUT_BYTES: usize = 16_000;
const KEEP: Keep = Keep::Start(MAX_OUTPUT_BYTES);
const START_PATIENCE: Duration = Duration::from_secs(20);
/// A launcher such as pyenv's hides the real interpreter, whose files the sandbox has to allow.
const WHERE: &str = "import json, os, sys, sysconfig
print(json.dumps([os.path.realpath(p) for p in [sys.executable, os.path.dirname(os.__file__), sysconfig.get_config_var('LIBDIR') or sys.executable, os.path.join(sys.base_prefix, 'lib')]]))";

pub(super) const DEFINITION: Definition = Definition {
    name: "code_exec",
    description: "Runs Python and gives what it prints.",
    input: Parameter {
        name: "code",
        description: "A program that prints its result, using only the standard library",
    },
    body: Body::Configured {
        effect: Effect::RunsCode,
        switch_variable: Some("CODE_EXEC_ENABLED"),
        keys,
        new: |config| Ok(Box::new(config.section::<CodeExec>("code_exec")?)),
    },
};

#[derive(serde::Deserialize)]
struct CodeExec {
    timeout: Seconds,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    memory_mib: u64,
    python: String,
    allow_unsandboxed: bool,
    #[serde(skip)]
    found: OnceCell<Result<Interpreter, String>>,
}

struct Interpreter {
    program: PathBuf,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    libraries: Vec<PathBuf>,
    confined: bool,
}

fn keys() -> Vec<Key> {
    let key = |name: &str, kind, help| Key::new(format!("code_exec.{name}"), kind, help);
    vec![
        key("timeout", Kind::Duration, "Time limit of one program")
            .variable("CODE_EXEC_TIMEOUT")
            .default(10)
            .access(Access::Narrow),
        key("memory_mib", Kind::Whole(64, 1 << 20), "Its memory limit")
            .default(512)
            .access(Access::Narrow),
        key("python", Kind::Text, "The Python to run").default(process::PYTHON),
        key(
            "allow_unsandboxed",
            Kind::Switch,
            "Run code with your own rights where no sandbox can be enforced",
        )
        .default(false),
    ]
}

impl CodeExec {
    async fn interpreter(&self) -> Result<&Interpreter, String> {
        let found = self.found.get_or_init(|| self.find()).await;
        found.as_ref().map_err(Clone::clone)
    }

    async fn find(&self) -> Result<Interpreter, String> {
        let mut command = Command::new(&self.python);
        // A launcher may read files in the working folder, which could have come with a repository.
        command
            .args(["-I", "-S", "-c", WHERE])
            .current_dir(std::path::MAIN_SEPARATOR_STR);
        let told = process::run(command, b"", START_PATIENCE, KEEP).await.ok();
        let paths: Vec<PathBuf> = told
            .and_then(|done| serde_json::from_str(&done.stdout.text()).ok())
            .unwrap_or_default();
        let Some((program, libraries)) = paths.split_first() else {
            return Err(format!(
                "there is no working `{}`; install Python, or set `code_exec.python`",
                self.python
            ));
        };
        let mut interpreter = Interpreter {
            program: program.clone(),
            libraries: libraries.to_vec(),
            confined: true,
        };
        let fault = match self.execute(&interpreter, "", START_PATIENCE).await {
            Ok(done) if done.ending == Ending::Exited(0) => return Ok(interpreter),
            Ok(done) => format!(
                "Python does not start in it: {}",
                text::one_line(&done.stderr.text(), 200)
            ),
            Err(fault) => fault,
        };
        if self.allow_unsandboxed {
            interpreter.confined = false;
            return Ok(interpreter);
        }
        Err(format!(
            "the sandbox cannot be enforced here ({fault}); `code_exec.allow_unsandboxed` runs code without one"
        ))
    }

    async fn execute(
        &self,
        interpreter: &Interpreter,
        source: &str,
        limit: Duration,
    ) -> Result<Finished, String> {
        let scratch = crate::repo::TemporaryFolder::new()
            .map_err(|error| format!("no scratch folder: {error}"))?;
        let mut command = Command::new(&interpreter.program);
        command
            .args(["-I", "-S", "-B", "-u", "-X", "utf8", "-"])
            .env_clear()
            .current_dir(&scratch.path);
        if interpreter.confined {
            #[cfg(target_os = "linux")]
            super::sandbox::confine(
                &mut command,
                &interpreter.program,
                &interpreter.libraries,
                self.memory_mib,
                limit,
            )?;
            #[cfg(not(target_os = "linux"))]
            return Err("it needs Linux".into());
        }
        // Without `site` there would be no `exit`, which models often call.
        let source = format!(
            "from sys import exit, exit as quit; exec(compile({}, 'main.py', 'exec'))",
            serde_json::Value::from(source)
        );
        let done = process::run(command, source.as_bytes(), limit, KEEP).await;
        done.map_err(|error| error.to_string())
    }
}

#[async_trait]
impl Tool for CodeExec {
    async fn unavailable(&self) -> Option<String> {
        self.interpreter().await.err()
    }

    async fn call(&self, source: &str) -> Output {
        let interpreter = self.interpreter().await?;
        let (source, limit) = (text::unfenced(source), self.timeout.duration());
        let done = self.execute(interpreter, source, limit).await?;
        let mut output = done.stdout.text().trim_end().to_owned();
        if done.stdout.is_cut() {
            output += &format!("\n(output cut at {MAX_OUTPUT_BYTES} bytes)");
        }
        let errors = done
            .stderr
            .text()
            .replace("  File \"<stdin>\", line 1, in <module>\n", "");
        if !errors.trim().is_empty() {
            output += &format!("\nSTDERR: {}", errors.trim_end());
        }
        let output = output.trim_start_matches('\n');
        let ending = match done.ending {
            Ending::Exited(0) if output.is_empty() => return Ok("(no output)".into()),
            Ending::Exited(0) => return Ok(output.into()),
            Ending::Exited(code) => format!("exit status {code}"),
            Ending::Killed => "the program was killed".into(),
            Ending::TimedOut => format!("stopped at the time limit of {}", self.timeout),
        };
        Err(format!("{ending}\n{output}").trim_end().into())
    }
}
