//! For a command whose output a model has asked for. A check may read all but the logins; this may read only the
//! system's programs, the toolchains and its copy. Nothing that it writes outlasts it, or it could sway a later check.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use tokio::process::Command;

use super::places::{self, Caches, ToolFiles, tool_files, under};
use super::policy::{Access, Policy};
use super::{Ground, Sandbox};
use crate::repo::{disk, history};
use crate::{files, secrets};

/// From the root.
const SYSTEM: &str = "usr bin sbin lib lib32 lib64 libx32 etc opt proc sys snap nix/store gnu/store run/current-system \
    run/systemd/resolve home/linuxbrew System/Library System/Cryptexes System/Volumes/Preboot Library/Developer \
    Library/Frameworks Library/Java Library/Apple Applications var/db var/select";
const SYSTEM_LOGINS: &str =
    "etc/shadow etc/shadow- etc/gshadow etc/gshadow- etc/ssh etc/ssl/private etc/environment";

/// From the home folder.
const TOOLCHAINS: &str = ".cargo .rustup .pyenv .virtualenvs .conda miniconda3 anaconda3 miniforge3 micromamba .pixi .nvm .volta \
    .fnm .bun .deno .rbenv .rvm .gem .asdf .sdkman .jdks .ghcup .stack .opam .goenv go/bin .local/lib .local/pipx \
    .local/share/uv/python .local/share/uv/tools .local/share/pipx .local/share/virtualenvs .local/share/pypoetry \
    .local/share/hatch .local/share/mise .local/share/fnm .local/share/pnpm .local/share/gem Library/Python .config/go \
    .config/uv .config/mise .config/pypoetry/config.toml .tool-versions .python-version";
const TOOLCHAIN_VARIABLES: &str = "VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT UV_PYTHON_INSTALL_DIR CARGO_HOME RUSTUP_HOME GOROOT JAVA_HOME \
    NVM_DIR VOLTA_HOME ASDF_DATA_DIR MISE_DATA_DIR DOTNET_ROOT ANDROID_HOME GEM_HOME PYTHONPATH NODE_PATH LD_LIBRARY_PATH";
/// A folder with `bin` and one of these is a program's installation.
const INSTALLED: &str = "lib libexec pyvenv.cfg";

/// Within the folder in which all programs keep their caches, mail and browsers too.
const TOOL_CACHES: &str = "pip uv pypoetry pre-commit go-build golangci-lint node node-gyp yarn Yarn pnpm deno typescript ccache \
    sccache zig bazel composer ms-playwright mise";

/// Settings that may hold a login, and that their tools need.
#[rustfmt::skip]
const NEEDED_SETTINGS: &[ToolFiles] = &[
    ("CARGO_HOME", ".cargo", "config config.toml"),
    ("XDG_CONFIG_HOME", ".config", "go/env uv/uv.toml mise/config.toml pypoetry/config.toml"),
    ("CONDA_PREFIX", ".conda", ".condarc"),
    ("STACK_ROOT", ".stack", "config.yaml"),
];
const SYSTEM_SETTINGS: &str = "etc/pip.conf etc/npmrc etc/gitconfig etc/uv/uv.toml etc/conda/.condarc usr/etc/npmrc usr/local/etc/npmrc";
/// The same, where only a check needs them.
#[rustfmt::skip]
const HIDDEN_SETTINGS: &[ToolFiles] = &[
    ("GRADLE_USER_HOME", ".gradle", "gradle.properties init.gradle init.gradle.kts init.d daemon"),
    ("IVY_HOME", ".ivy2", ".credentials"),
];
const LOCKS: &[ToolFiles] = &[(
    "CARGO_HOME",
    ".cargo",
    ".package-cache .package-cache-mutate",
)];
/// Each names a folder that its tool must be able to write to.
const OWN_CACHES: &str = "GOCACHE GOLANGCI_LINT_CACHE UV_CACHE_DIR PIP_CACHE_DIR npm_config_cache CCACHE_DIR SCCACHE_DIR \
    ZIG_GLOBAL_CACHE_DIR GRADLE_USER_HOME PRE_COMMIT_HOME";

impl Sandbox {
    /// None if it confines nothing. `check` may name programs that are not on the PATH.
    pub(in crate::check) fn strict(&self, check: &str) -> Option<Self> {
        (!self.permissions.is_unconfined).then(|| Self {
            strict_beside: Some(check.into()),
            ..self.clone()
        })
    }

    /// Of two rules for one path, the later holds.
    pub(super) fn strict_policy(
        &self,
        check: &str,
        command: &mut Command,
        ground: &Ground,
        temporary: &Path,
    ) -> Policy {
        let (root, original) = match ground {
            Ground::Copy { root, original } => (root, original),
            Ground::Project(root) => (root, root),
        };
        let home = files::resolved(&self.owner.home);
        let settings = tool_files(command, &home, NEEDED_SETTINGS);
        secrets::protect_settings(under(Path::new("/"), SYSTEM_SETTINGS).chain(settings));
        withhold_variables(command);
        let Caches {
            mut folders,
            spared,
        } = Caches::prepare_for(command, &self.owner);
        let mut general = vec![home.join(".cache"), home.join("Library/Caches")];
        general.extend(places::paths_in(command, "XDG_CACHE_HOME"));
        folders.retain(|folder| !general.contains(folder));
        folders.extend(general.iter().flat_map(|folder| under(folder, TOOL_CACHES)));
        let tools_only = |paths: Vec<PathBuf>| {
            let real = paths.into_iter().flat_map(dunce::canonicalize);
            let holds_users_files = |path: &PathBuf| {
                [&home, original, root]
                    .iter()
                    .any(|own| own.starts_with(path))
                    || (path.starts_with(original) && *original != home)
            };
            Vec::from_iter(real.filter(|path| !holds_users_files(path)))
        };

        let mut policy = Policy::hiding_all();
        policy.set(Access::Read, under(Path::new("/"), SYSTEM));
        policy.set(Access::Hidden, under(Path::new("/"), SYSTEM_LOGINS));
        policy.set(Access::Hidden, [&home, &std::env::temp_dir()]);
        policy.set(Access::Read, tools_only(toolchains(command, check, &home)));
        policy.set(Access::Write, places::devices());
        policy.set(Access::Read, tools_only([folders, spared].concat()));
        policy.set(Access::Write, tools_only(tool_files(command, &home, LOCKS)));
        policy.set(Access::Hidden, places::credentials(command, &home));
        policy.set(Access::Hidden, tool_files(command, &home, HIDDEN_SETTINGS));
        policy.set(Access::Hidden, &self.owner.private);
        policy.set(
            Access::Hidden,
            history::folder_of(original).iter().chain([original]),
        );
        policy.set(Access::Write, [root, temporary]);
        use_own_caches(command, &home, temporary);
        policy
    }
}

fn use_own_caches(command: &mut Command, home: &Path, temporary: &Path) {
    let packages = places::path_in(command, "GRADLE_USER_HOME").unwrap_or(home.join(".gradle"));
    command.env("GRADLE_RO_DEP_CACHE", packages.join("caches"));
    // With this list, pre-commit runs the hooks where they are installed.
    let general = places::path_in(command, "XDG_CACHE_HOME").unwrap_or(home.join(".cache"));
    let hooks = places::path_in(command, "PRE_COMMIT_HOME").unwrap_or(general.join("pre-commit"));
    let own = temporary.join("PRE_COMMIT_HOME");
    let _ = fs::create_dir(&own).and_then(|()| fs::copy(hooks.join("db.db"), own.join("db.db")));
    command.envs((OWN_CACHES.split_whitespace()).map(|name| (name, temporary.join(name))));
    // npm takes its variables in either case.
    command.env_remove("NPM_CONFIG_CACHE");
}

fn withhold_variables(command: &mut Command) {
    // A secret that has been encoded would not be found in the output.
    for (name, _) in
        std::env::vars_os().filter(|(_, value)| secrets::any_in(value.as_encoded_bytes()))
    {
        command.env_remove(name);
    }
    // The checks would find what was built there, and an agent signs with the user's keys.
    command
        .env_remove("CARGO_TARGET_DIR")
        .env_remove("SSH_AUTH_SOCK");
    // These programs stop at settings that they cannot read.
    command.envs(["GIT_CONFIG_GLOBAL", "npm_config_userconfig"].map(|name| (name, "/dev/null")));
}

fn toolchains(command: &Command, check: &str, home: &Path) -> Vec<PathBuf> {
    let working = command.as_std().get_current_dir().unwrap_or(home);
    let named = check.split(|c: char| c.is_whitespace() || "=:;&|()'\"".contains(c));
    let named = named.filter_map(|word| {
        let path = word
            .strip_prefix("~/")
            .map_or_else(|| working.join(word), |rest| home.join(rest));
        path.ancestors()
            .take(2)
            .find(|folder| folder.ends_with("bin"))
            .map(PathBuf::from)
    });
    let on_path = places::paths_in(command, "PATH")
        .into_iter()
        .filter(|folder| folder.is_absolute());
    let mut folders: BTreeSet<PathBuf> = on_path
        .chain(named)
        .chain([working.join(".venv/bin")])
        .collect();
    let links = folders.iter().flat_map(|folder| disk::entries(folder));
    let links = links.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()));
    let programs = links.flat_map(|link| dunce::canonicalize(link.path()));
    let programs = Vec::from_iter(programs.filter(|program| program.is_file()));
    folders.extend(programs.iter().filter_map(|program| {
        program
            .parent()
            .filter(|folder| folder.ends_with("bin"))
            .map(PathBuf::from)
    }));
    let is_installation = |folder: &&Path| {
        under(folder, INSTALLED).any(|part| part.exists())
            && !folder.ends_with(".local")
            && !folder.join(".git").exists()
    };
    let installations = folders
        .iter()
        .filter(|folder| folder.ends_with("bin"))
        .filter_map(|folder| folder.parent());
    let mut all = Vec::from_iter(installations.filter(is_installation).map(PathBuf::from));
    // A version manager keeps its versions beside these.
    let shims = folders.iter().filter(|folder| folder.ends_with("shims"));
    all.extend(shims.filter_map(|folder| folder.parent().map(PathBuf::from)));
    all.extend(
        folders
            .into_iter()
            .chain(programs)
            .chain(under(home, TOOLCHAINS)),
    );
    all.extend(
        TOOLCHAIN_VARIABLES
            .split_whitespace()
            .flat_map(|name| places::paths_in(command, name)),
    );
    all.retain(|path| path.is_absolute());
    all
}
