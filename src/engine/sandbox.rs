//! The sandbox that the user's settings and flags make.

use serde::Deserialize;

use super::Engine;
use super::settings::Settings;
use crate::Result;
use crate::check::{Owner, Permissions, Sandbox};
use crate::config::{self, Config, Sources};

pub(super) fn configured(
    config: &Config,
    sources: &Sources,
    settings: &Settings,
) -> Result<Sandbox> {
    #[derive(Deserialize)]
    struct Check {
        sandbox: bool,
        #[serde(default)]
        allow_write: Vec<String>,
    }
    let places = &config.places;
    let mut private = vec![places.data.clone(), places.credentials()];
    // They have rules of their own, since the data folder may be the very tree that a check writes to.
    for database in [places.database(), places.evaluations()] {
        private.extend([database.with_extension("db-wal"), database]);
    }
    private.extend(settings.memory.own_database());
    private.extend(config::user_file(places));
    private.extend(config::named_file(sources, &config.env, places));
    let owner = Owner {
        home: places.home.clone(),
        cache: places.cache.clone(),
        displaced: places.data.join("displaced"),
        private,
        key_variables: settings
            .providers
            .key_variables()
            .map(String::from)
            .collect(),
    };
    let check: Check = config.section("check")?;
    let whole = |path| places.expand(path, &places.working).display().to_string();
    Ok(Sandbox::new(owner).widened(&Permissions {
        is_unconfined: !check.sandbox,
        writable: check.allow_write.iter().map(whole).collect(),
    }))
}

impl Engine {
    /// Allows this much more to all checks, and to those of its runs when they are resumed.
    pub(crate) fn permit(&mut self, permissions: Permissions) {
        self.sandbox = self.sandbox.widened(&permissions);
        self.permitted = permissions;
    }
}
