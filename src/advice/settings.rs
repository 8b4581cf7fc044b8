//! The `[advice]` table of book.toml.

use serde::{Deserialize, Deserializer, de};

use super::Rule;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct Settings {
    /// The rules that are switched off.
    pub disable: Vec<&'static Rule>,
}

/// A rule is written as its id.
impl<'de> Deserialize<'de> for &'static Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = String::deserialize(deserializer)?;
        Rule::named(&id).map_err(|error| de::Error::custom(format!("[advice] names an {error}")))
    }
}
