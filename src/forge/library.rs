//! Where SOPs live: the repository's folder, then the user's, then the built-in ones. They are read afresh on every use.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::sop::{ENDINGS, FoundSop, Scope, Sop, check_name, is_path};
use super::sop_file::{self, SopFile};
use super::{in_place, skill};
use crate::config::{Places, trust};
use crate::{Error, Result, files, store, text};

const PROJECT_FOLDER: &str = ".reasoning-tools/sops";
/// An empty file with this ending hides the built-in SOP of its name, through every upgrade.
const TOMBSTONE: &str = "deleted";

macro_rules! builtins {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("builtin/", $name, ".toml")))),*] };
}

const BUILTINS: [(&str, &str); 5] = builtins!(
    "agent-first-application-design",
    "code-review",
    "debug",
    "decision-under-constraints",
    "evidence-first-triage"
);

pub(crate) struct Library {
    project: Option<PathBuf>,
    user: PathBuf,
    places: Places,
}

#[derive(Debug, Default)]
pub(crate) struct Query {
    pub(crate) category: Option<String>,
    pub(crate) tag: Option<String>,
    pub(crate) words: Option<String>,
}

impl Query {
    fn matches(&self, sop: &Sop) -> bool {
        let is_among = |wanted: &Option<String>, given: &[String]| match wanted {
            Some(wanted) if !wanted.trim().is_empty() => given
                .iter()
                .any(|own| own.to_lowercase() == wanted.to_lowercase()),
            _ => true,
        };
        let summary = format!("{} {}", sop.name, sop.description);
        is_among(&self.category, sop.category.as_slice())
            && is_among(&self.tag, &sop.tags)
            && text::mentions(&summary, self.words.as_deref().unwrap_or_default())
    }
}

fn file(folder: &Path, name: &str, ending: &str) -> PathBuf {
    folder.join(format!("{name}.{ending}"))
}

/// For a file within a repository's folder of SOPs, however its path is written, the folder that holds that one.
pub(crate) fn project_of(path: &Path) -> Option<PathBuf> {
    let holder = |path: &Path| {
        let folder = path
            .ancestors()
            .find(|folder| folder.ends_with(PROJECT_FOLDER))?;
        let own_parts = Path::new(PROJECT_FOLDER).components().count();
        folder.ancestors().nth(own_parts).map(Path::to_owned)
    };
    holder(path).or_else(|| holder(&dunce::canonicalize(path).ok()?))
}

impl Library {
    pub(crate) fn new(places: &Places, with_project: bool) -> Self {
        let repository = places.project();
        let mut within = places
            .working
            .ancestors()
            .take_while(|folder| folder.starts_with(repository));
        let root = within
            .find(|folder| folder.join(PROJECT_FOLDER).is_dir())
            .unwrap_or(repository);
        Self {
            project: with_project.then(|| root.join(PROJECT_FOLDER)),
            user: places.config.join("sops"),
            places: places.clone(),
        }
    }

    pub(crate) fn has_project_folder(&self) -> bool {
        self.project.as_ref().is_some_and(|folder| folder.is_dir())
    }

    pub(crate) fn folders(&self) -> impl Iterator<Item = (Scope, &PathBuf)> {
        self.project
            .iter()
            .map(|folder| (Scope::Project, folder))
            .chain([(Scope::User, &self.user)])
    }

    /// The files of this name, strongest first.
    fn files(&self, name: &str) -> impl Iterator<Item = (Scope, PathBuf)> {
        let all = self.folders().flat_map(move |(scope, folder)| {
            ENDINGS.map(|ending| (scope, file(folder, name, ending)))
        });
        all.filter(|(_, path)| path.is_file() && !sop_file::is_prose(path))
    }

    fn builtin(&self, name: &str) -> Option<Result<FoundSop>> {
        let (_, source) = BUILTINS.iter().find(|(known, _)| *known == name)?;
        if file(&self.user, name, TOMBSTONE).exists() {
            return None;
        }
        let parsed = SopFile::parse(Path::new(&format!("{name}.toml")), source);
        Some(parsed.map(|file| FoundSop::new(file.sop, Scope::Builtin, None)))
    }

    fn names(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::from(BUILTINS.map(|(name, _)| name.to_owned()));
        for (_, folder) in self.folders() {
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let file = entry.file_name();
                if let Some((name, ending)) = file.to_str().and_then(|file| file.rsplit_once('.'))
                    && ENDINGS.contains(&ending)
                    && !name.is_empty()
                    && !name.starts_with('.')
                    && !(ending == "md" && name.eq_ignore_ascii_case("readme"))
                {
                    names.insert(name.to_owned());
                }
            }
        }
        names
    }

    fn find(&self, name: &str) -> Option<Result<FoundSop>> {
        match self.files(name).next() {
            Some((scope, path)) => Some(self.read(path, scope)),
            None => self.builtin(name).or_else(|| self.exported(name)),
        }
    }

    fn read(&self, path: PathBuf, scope: Scope) -> Result<FoundSop> {
        let source = files::read(&path)?;
        let file = SopFile::parse(&path, &source)?;
        Ok(self.found_in(path, &source, file, scope))
    }

    /// A file that the user names by its path is trusted, as a config file is, unless it is one of a repository's SOPs.
    pub(crate) fn found_in(
        &self,
        path: PathBuf,
        source: &str,
        file: SopFile,
        scope: Scope,
    ) -> FoundSop {
        let is_of_project = scope != Scope::User && self.has_come_with_project(&path);
        FoundSop {
            warnings: file.warnings,
            is_untrusted: is_of_project && !trust::is_trusted(&self.places, &path, source),
            ..FoundSop::new(file.sop, scope, Some(path))
        }
    }

    /// A skill has if it lies in any project.
    fn has_come_with_project(&self, path: &Path) -> bool {
        let whole = self.places.working.join(path);
        let home = files::resolved(&self.places.home);
        let is_in_project = |path: &Path| {
            let project = path
                .parent()
                .and_then(|folder| self.places.project_of(folder));
            let root = files::resolved(project.unwrap_or(self.places.project()));
            let is_found = || {
                skill::in_project(&root)
                    .iter()
                    .any(|own| files::resolved(own) == path)
            };
            root != home && (project.is_some() || is_found())
        };
        project_of(&whole).is_some()
            || (skill::is_skill(path)
                && (is_in_project(&whole) || is_in_project(&files::resolved(&whole))))
    }

    /// Wherever they lie in the repository.
    pub(crate) fn all_skills(&self) -> BTreeSet<PathBuf> {
        let root = self.places.project();
        let mut walk = ignore::WalkBuilder::new(root);
        walk.hidden(false)
            .filter_entry(|entry| entry.file_name() != ".git");
        let is_searched = self.places.project_of(root).is_some() && root != self.places.home;
        let found = is_searched
            .then(|| walk.build())
            .into_iter()
            .flatten()
            .flatten()
            .map(ignore::DirEntry::into_path);
        found
            .filter(|path| skill::is_skill(path))
            .chain(skill::in_project(root))
            .collect()
    }

    /// The one that a colleague has exported to where agents find it.
    fn exported(&self, name: &str) -> Option<Result<FoundSop>> {
        self.project.as_ref()?;
        let is_exported = |path: &PathBuf| {
            files::read(path).is_ok_and(|source| skill::exported_in(&source).is_some())
        };
        let all = skill::in_project(self.places.project())
            .into_iter()
            .filter(is_exported);
        all.filter_map(|path| self.read(path, Scope::File).ok())
            .find(|found| found.sop.name == name)
            .map(Ok)
    }

    fn unknown(&self, name: &str) -> Error {
        let mut others = self.names();
        others.remove(name);
        let hint = text::suggestion(name, others.iter().map(String::as_str))
            .unwrap_or_else(|| "`rtk sop list` shows them".into());
        Error::usage(format!("there is no SOP `{name}`"), hint)
    }

    pub(crate) fn get(&self, name: &str) -> Result<FoundSop> {
        let name = check_name(name)?;
        self.find(name).ok_or_else(|| self.unknown(name))?
    }

    /// By its name, or by the path of its file.
    pub(crate) fn get_or_read(&self, given: &str) -> Result<FoundSop> {
        if !is_path(given) {
            return self.get(given);
        }
        self.read(skill::file_at(Path::new(given)), Scope::File)
    }

    /// Where a repository may have the SOP, strongest first. `working` and the paths are from its root.
    pub(crate) fn project_files(working: &Path, name: &str) -> Result<Vec<PathBuf>> {
        let name = check_name(name)?;
        let folders = working
            .ancestors()
            .map(|folder| folder.join(PROJECT_FOLDER));
        Ok(folders
            .flat_map(|folder| ENDINGS.map(|ending| file(&folder, name, ending)))
            .collect())
    }

    /// The SOP's file, whether or not it can be read.
    pub(crate) fn file_of(&self, name: &str) -> Result<Option<PathBuf>> {
        Ok(self.files(check_name(name)?).next().map(|(_, path)| path))
    }

    pub(crate) fn user_file(&self, name: &str) -> Result<PathBuf> {
        Ok(file(&self.user, check_name(name)?, "toml"))
    }

    /// A warning, when another file of the same name wins over this one, or is hidden by it in its own folder.
    pub(crate) fn shadow_of(&self, found: &FoundSop) -> Option<String> {
        let files: Vec<_> = self.files(&found.sop.name).collect();
        match files.as_slice() {
            [(scope, stronger), ..] if *scope != found.scope => Some(format!(
                "{} has the same name, and wins in this repository",
                stronger.display()
            )),
            [_, (scope, hidden), ..] if *scope == found.scope => Some(format!(
                "{} has the same name, and is no longer read; delete one of the two",
                hidden.display()
            )),
            _ => None,
        }
    }

    /// The SOPs that match, by name, and warnings about their files and those that cannot be read.
    pub(crate) fn list(&self, query: &Query) -> (Vec<FoundSop>, Vec<String>) {
        let mut matching = Vec::new();
        let mut warnings = Vec::new();
        for name in self.names() {
            match self.find(&name) {
                Some(Ok(found)) if query.matches(&found.sop) => {
                    warnings.extend(found.warnings.clone());
                    matching.push(found);
                }
                Some(Err(error)) => warnings.push(error.message),
                Some(Ok(_)) | None => {}
            }
        }
        (matching, warnings)
    }

    /// Writes the SOP, keeping the `created` of the one that it replaces. Also says whether it is new.
    pub(crate) fn save(&self, sop: Sop, scope: Scope) -> Result<(FoundSop, bool)> {
        let name = check_name(&sop.name)?.to_owned();
        let earlier = self.files(&name).find(|(own, _)| *own == scope);
        let is_new = earlier.is_none() && self.builtin(&name).is_none();
        let earlier = earlier.and_then(|(_, path)| Some((files::read(&path).ok()?, path)));
        let first_saved = earlier
            .as_ref()
            .and_then(|(source, path)| SopFile::parse(path, source).ok()?.sop.created);
        let created = first_saved.or(sop.created).unwrap_or_else(store::now);
        let sop = Sop {
            name,
            created: Some(created),
            updated: Some(store::now()),
            ..sop
        };
        if let Some((source, path)) = earlier
            && let Some(source) = in_place::updated(&path, &source, &sop)
        {
            text::check_size("the SOP", source.len())?;
            self.write_file(&path, &files::encoded_like(&path, &source)?)?;
            return Ok((FoundSop::new(sop, scope, Some(path)), is_new));
        }
        Ok((self.write(sop, scope)?, is_new))
    }

    /// Writes the SOP as it is.
    pub(crate) fn write(&self, sop: Sop, scope: Scope) -> Result<FoundSop> {
        sop.check()?;
        let Some((_, folder)) = self.folders().find(|(own, _)| *own == scope) else {
            return Err(Error::usage(
                "the repository's SOPs are being ignored",
                "leave out --no-project-files",
            ));
        };
        let path = file(folder, check_name(&sop.name)?, "toml");
        let source = sop.to_toml()?;
        text::check_size("the SOP", source.len())?;
        self.write_file(&path, &source)?;
        Ok(FoundSop::new(sop, scope, Some(path)))
    }

    /// Writes one of the library's files. A link that came with a repository could point anywhere, so it is replaced.
    pub(crate) fn write_file(
        &self,
        path: &Path,
        source: &(impl AsRef<[u8]> + ?Sized),
    ) -> Result<()> {
        self.refuse_linked_folders(path)?;
        if self.project_folder_of(path).is_some() && path.is_symlink() {
            return files::replace(path, source);
        }
        files::write_with_folders(path, source)
    }

    fn project_folder_of(&self, path: &Path) -> Option<&Path> {
        let folder = self.project.as_deref()?;
        path.starts_with(folder).then_some(folder)
    }

    /// For a file that is about to be changed: a link on the way there could lead out of the repository.
    fn refuse_linked_folders(&self, path: &Path) -> Result<()> {
        let Some(folder) = self.project_folder_of(path) else {
            return Ok(());
        };
        let own_parts = Path::new(PROJECT_FOLDER).components().count();
        files::ensure_no_link(
            folder,
            own_parts,
            "make it a real folder, or change the file where it really is",
        )
    }

    /// The user's own SOP of this name, whatever the repository has.
    pub(crate) fn of_user(&self, name: &str) -> Option<FoundSop> {
        let (scope, path) = self
            .files(check_name(name).ok()?)
            .find(|(scope, _)| *scope == Scope::User)?;
        self.read(path, scope).ok()
    }

    pub(crate) fn user_has(&self, name: &str) -> bool {
        self.files(name).any(|(scope, _)| scope == Scope::User)
    }

    /// Deletes the SOP that the name stands for now. The user's deletion of a built-in one lasts.
    pub(crate) fn delete(&self, name: &str) -> Result<()> {
        let name = check_name(name)?;
        let scope = self.files(name).next().map(|(scope, _)| scope);
        let hides_builtin = scope != Some(Scope::Project) && self.builtin(name).is_some();
        if hides_builtin {
            files::write_with_folders(&file(&self.user, name, TOMBSTONE), "")?;
        } else if scope.is_none() {
            return Err(self.unknown(name));
        }
        for (_, path) in self.files(name).filter(|(own, _)| Some(*own) == scope) {
            self.refuse_linked_folders(&path)?;
            remove(&path)?;
        }
        Ok(())
    }
}

fn remove(path: &Path) -> Result<()> {
    std::fs::remove_file(path).map_err(|error| files::unwritable(path, error))
}
