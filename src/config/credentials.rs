//! The keys that `rtk setup` keeps, each under the name of its variable, in a file that only its owner can read.

use std::collections::BTreeMap;
use std::io::Write;

use super::{MAX_FILE_BYTES, Places, Syntax};
use crate::files::{self, Access, Draft, IfBusy};
use crate::{Error, Result};

pub(super) fn read(places: &Places) -> Result<BTreeMap<String, String>> {
    let path = places.credentials();
    if !path.is_file() {
        return Ok(BTreeMap::new());
    }
    // A parser's words may quote a key.
    (Syntax::Toml.parse(&files::read_up_to(&path, MAX_FILE_BYTES)?)).map_err(|_| {
        Error::setup(
            format!("{} is not a list of keys", path.display()),
            "write each as NAME = \"key\" on a line of its own, or delete the file",
        )
    })
}

pub(crate) fn keep(places: &Places, variable: &str, key: &str) -> Result<()> {
    let mut keys = read(places)?;
    keys.insert(variable.into(), key.into());
    let (path, text) = (places.credentials(), toml::to_string(&keys));
    let text = text.map_err(Error::internal)?;
    let write = || {
        files::create_private_folder(&places.config)?;
        let mut draft = Draft::begin(&path, Access::Private, IfBusy::Wait)?;
        draft.write_all(text.as_bytes())?;
        draft.commit()
    };
    write().map_err(|error| files::unwritable(&path, error))
}
