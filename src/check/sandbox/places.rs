//! Where build tools keep their caches, and where programs keep their logins.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use tokio::process::Command;

use super::Owner;

/// From the home folder. Settings that a package manager cannot start without, such as `.npmrc`, are not among them.
const CREDENTIALS: &str = ".ssh .gnupg .aws .azure .kube .oci .docker/config.json .netrc .git-credentials .pypirc .pgpass \
    .vault-token .password-store .terraform.d/credentials.tfrc.json .stack/upload .config/gcloud .config/gh .config/glab-cli .config/git/credentials .config/op \
    .config/rclone .config/sops .local/share/keyrings \
    .claude/.credentials.json .codex/auth.json .mozilla .config/google-chrome .config/chromium Library/Keychains";

/// Files in a tool's folder: the variable that moves it, its usual place in the home folder, and their names.
pub(super) type ToolFiles = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
const TOOL_CREDENTIALS: &[ToolFiles] = &[
    ("CARGO_HOME", ".cargo", "credentials credentials.toml"),
    ("GEM_HOME", ".gem", "credentials"),
    ("XDG_DATA_HOME", ".local/share", "gem/credentials uv/credentials pypoetry/auth.toml"),
    ("XDG_CACHE_HOME", ".cache", "huggingface/token huggingface/stored_tokens"),
    ("HF_HOME", ".cache/huggingface", "token stored_tokens"),
    ("PUB_CACHE", ".pub-cache", "credentials.json"),
];

/// From the home folder.
const CACHES: &str = ".cache Library/Caches .m2/repository .m2/wrapper .ivy2 .sbt/boot .nuget/packages .dotnet .yarn/berry \
    .pnpm-store .local/share/pnpm/store Library/pnpm/store .bun/install/cache .ccache .pub-cache .hex/packages \
    .cabal/packages .cabal/store .config/go/telemetry .local/state/go/telemetry";

/// Variables that name one.
const CACHE_VARIABLES: &str = "XDG_CACHE_HOME UV_CACHE_DIR PIP_CACHE_DIR POETRY_CACHE_DIR PRE_COMMIT_HOME GOCACHE GOMODCACHE \
    CARGO_TARGET_DIR CCACHE_DIR SCCACHE_DIR YARN_CACHE_FOLDER DENO_DIR";

/// A tool that makes a folder of its own in the home folder when it first runs.
struct ToolHome {
    variable: &'static str,
    usual: &'static str,
    /// The part of it that is a cache.
    cache: &'static str,
}

#[rustfmt::skip]
const TOOL_HOMES: [ToolHome; 4] = [
    ToolHome { variable: "CARGO_HOME", usual: ".cargo", cache: "" },
    ToolHome { variable: "GOPATH", usual: "go", cache: "pkg" },
    ToolHome { variable: "GRADLE_USER_HOME", usual: ".gradle", cache: "" },
    ToolHome { variable: "npm_config_cache", usual: ".npm", cache: "" },
];

/// What such a folder may hold besides its cache: the user's programs and settings.
const NO_CACHE: &str = "bin env config config.toml gradle.properties init.d";

const DEVICES: &str = "null zero full random urandom tty ptmx pts shm mqueue dri kfd nvidiactl nvidia-uvm nvidia0 nvidia1 \
    nvidia2 nvidia3 nvidia4 nvidia5 nvidia6 nvidia7 dtracehelper";

pub(super) fn credentials(command: &Command, home: &Path) -> Vec<PathBuf> {
    let of_tools = tool_files(command, home, TOOL_CREDENTIALS);
    under(home, CREDENTIALS).chain(of_tools).collect()
}

/// Both where `command` will look for them, and in their usual places.
pub(super) fn tool_files(command: &Command, home: &Path, files: &[ToolFiles]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for &(variable, usual, names) in files {
        for folder in path_in(command, variable)
            .into_iter()
            .chain([home.join(usual)])
        {
            paths.extend(under(&folder, names));
        }
    }
    paths
}

pub(super) fn devices() -> impl Iterator<Item = PathBuf> {
    under(Path::new("/dev"), DEVICES)
}

/// The folders and hidden files in `home`.
pub(super) fn belongings(home: &Path) -> Vec<PathBuf> {
    let entries = home.read_dir().into_iter().flatten().flatten();
    let is_kept = |entry: &fs::DirEntry| {
        entry.file_name().as_encoded_bytes().starts_with(b".") || entry.path().is_dir()
    };
    entries.filter(is_kept).map(|entry| entry.path()).collect()
}

pub(super) fn use_temporary_folder(command: &mut Command, folder: &Path) {
    command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, folder)));
    // Java goes by none of those.
    let mut options = OsString::from("-XX:+PerfDisableSharedMem -Djava.io.tmpdir=\"");
    options.push(folder);
    options.push("\" ");
    options.push(std::env::var_os("JAVA_TOOL_OPTIONS").unwrap_or_default());
    command.env("JAVA_TOOL_OPTIONS", options);
}

/// The caches of the tools that `command` may run, and what must not be changed within them.
pub(super) struct Caches {
    pub(super) folders: Vec<PathBuf>,
    pub(super) spared: Vec<PathBuf>,
}

impl Caches {
    /// No folder can be made in the home folder later, so a tool that has none yet is given one in rtk's cache.
    pub(super) fn prepare_for(command: &mut Command, owner: &Owner) -> Self {
        let named = CACHE_VARIABLES.split_whitespace();
        let mut folders: Vec<PathBuf> = named.filter_map(|name| path_in(command, name)).collect();
        // rtk's own lies in the system's folder for caches, which so comes into being.
        folders.push(owner.cache.join("tools"));
        let mut spared = Vec::new();
        for tool in TOOL_HOMES {
            let usual = Some(owner.home.join(tool.usual)).filter(|usual| usual.is_dir());
            let folder = path_in(command, tool.variable)
                .or(usual)
                .unwrap_or_else(|| {
                    let lent = owner.cache.join("tools").join(tool.usual);
                    command.env(tool.variable, &lent);
                    lent
                });
            spared.extend(under(&folder, NO_CACHE));
            folders.push(folder.join(tool.cache));
        }
        folders.retain(|folder| folder.is_absolute() && !owner.home.starts_with(folder));
        for folder in &folders {
            // The tool would fail in the same way, and say so.
            let _ = fs::create_dir_all(folder);
        }
        folders.extend(under(&owner.home, CACHES));
        spared.push(owner.cache.join("models"));
        Self { folders, spared }
    }
}

pub(super) fn path_in(command: &Command, name: &str) -> Option<PathBuf> {
    paths_in(command, name).into_iter().next()
}

/// Those in the variable, as `command` will have it.
pub(super) fn paths_in(command: &Command, name: &str) -> Vec<PathBuf> {
    let mut changed = command.as_std().get_envs();
    let value = match changed.find(|(changed, _)| *changed == name) {
        Some((_, value)) => value.map(OsString::from),
        None => std::env::var_os(name),
    };
    let paths = value.iter().flat_map(std::env::split_paths);
    paths.filter(|path| *path != Path::new("")).collect()
}

pub(super) fn under(folder: &Path, names: &'static str) -> impl Iterator<Item = PathBuf> {
    names.split_whitespace().map(|name| folder.join(name))
}
