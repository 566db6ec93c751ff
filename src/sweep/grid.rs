//! Grids of parameters: `anneal:temperature=0.25/0.3:restarts=none/luby` is four settings.

use crate::{Error, Result};

/// The most settings that one grid may have.
const MOST: usize = 1000;

/// Parts the values of a parameter.
pub(crate) const OR: &str = "/";

/// The plain labels that `labels` stand for. In a grid the last parameter varies fastest.
pub(crate) fn expand(labels: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<String>> {
    let grids = labels.into_iter().map(|label| settings(label.as_ref()));
    Ok(grids.collect::<Result<Vec<_>>>()?.concat())
}

/// [`expand`], or the `default` if there are no labels.
pub(super) fn expand_or(labels: &[String], default: &str) -> Result<Vec<String>> {
    if labels.is_empty() { expand([default]) } else { expand(labels) }
}

fn settings(label: &str) -> Result<Vec<String>> {
    let mut parts = label.split(':');
    let mut settings = Vec::from_iter(parts.next().map(str::to_owned));
    for part in parts {
        let choices: Vec<String> = match part.split_once('=') {
            Some((key, values)) => values.split(OR).map(|value| format!("{key}={value}")).collect(),
            None => vec![part.to_owned()],
        };
        if settings.len() * choices.len() > MOST {
            let cause =
                format!("the grid has over {MOST} settings; give its parameters fewer values");
            return Err(Error::input(cause).at(crate::setting::base_name(label).escape_debug()));
        }
        let longer = |start| choices.iter().map(move |choice| format!("{start}:{choice}"));
        settings = settings.iter().flat_map(longer).collect();
    }
    Ok(settings)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn a_grid_is_every_combination_in_order() {
        let settings = expand(["a:x=1/2:y=p:z=3/4", "b"]).unwrap();
        assert_eq!(
            settings,
            ["a:x=1:y=p:z=3", "a:x=1:y=p:z=4", "a:x=2:y=p:z=3", "a:x=2:y=p:z=4", "b"]
        );
        assert!(expand([format!("a{}", ":x=1/2".repeat(64))]).is_err());
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_plain_label_is_left_alone(label in "[ab1:=/ ]{0,14}") {
            let settings = expand([&label]).unwrap();
            prop_assert_eq!(&expand(&settings).unwrap(), &settings);
            prop_assert!(label.contains(OR) || settings == [label]);
        }
    }
}
