//! The rows of a file, gathered by point and by solver or measure.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::{Point, named_board};
use crate::job::Rows;
use crate::{Error, Regions, Result};

/// A list for each point and name of a solver or measure.
pub(crate) type Groups<List> = BTreeMap<(Point, String), List>;

/// Gathers [`Groups`] from rows in any order, without making a [`Point`] for each.
pub(crate) struct Grouper<List> {
    lists: Vec<List>,
    /// The position of each group's list.
    groups: Groups<usize>,
    /// The same by what a row says. Two spellings of a box are one group.
    positions: HashMap<([usize; 2], String), usize>,
    key: ([usize; 2], String),
    /// That of the folder's jigsaw.
    map: Option<Regions>,
}

impl<List: Default> Grouper<List> {
    pub(crate) fn new(map: Option<Regions>) -> Self {
        let (lists, groups, positions, key) = Default::default();
        Self { lists, groups, positions, key, map }
    }

    /// The list for a row. `names` are the box, rules, ensemble, sampler, pattern, and solver or
    /// measure.
    pub(crate) fn group(
        &mut self,
        rows: &Rows<'_>,
        names: [&str; 6],
        [size, clues]: [usize; 2],
    ) -> Result<&mut List> {
        self.key.0 = [size, clues];
        self.key.1.clear();
        self.key.1.extend(names.into_iter().flat_map(|name| [name, "\n"]));
        if let Some(&position) = self.positions.get(&self.key) {
            return Ok(&mut self.lists[position]);
        }
        let [box_label, rules, ensemble, sampler, pattern, name] = names;
        let shape = named_board(size, box_label, rules, self.map);
        let shape = shape.map_err(|error| rows.refuse(&error.to_string()))?;
        let point = Point::new(shape, [ensemble, sampler, pattern], clues);
        let position = *self.groups.entry((point, name.to_owned())).or_insert(self.lists.len());
        self.lists.resize_with(self.groups.len(), List::default);
        self.positions.insert(self.key.clone(), position);
        Ok(&mut self.lists[position])
    }

    /// The groups. `sort` puts a list in order, and words any item that is there twice.
    pub(crate) fn finish(
        mut self,
        path: &Path,
        sort: impl Fn(&mut List) -> Option<String>,
    ) -> Result<Groups<List>> {
        let sorted = |(key, position): ((Point, String), usize)| {
            let mut list = std::mem::take(&mut self.lists[position]);
            let Some(twin) = sort(&mut list) else { return Ok((key, list)) };
            let (name, clues) = (key.1.escape_debug(), key.0.clues);
            let cause = format!("{twin} of `{name}` at {clues} clues is there twice");
            Err(Error::input(cause + "; delete one of the rows").at(path.display()))
        };
        self.groups.into_iter().map(sorted).collect()
    }
}
