//! Observations in independent blocks.

/// Values in order of block. Most blocks hold one value, so they share an allocation.
#[derive(Clone, Debug)]
pub(crate) struct Blocks<T> {
    values: Vec<T>,
    /// None is 0.
    sizes: Vec<u32>,
}

impl<T> Blocks<T> {
    /// The number of blocks.
    pub(crate) fn count(&self) -> usize {
        self.sizes.len()
    }

    pub(crate) fn values(&self) -> &[T] {
        &self.values
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[T]> {
        self.sizes.iter().scan(&self.values[..], |rest, &size| rest.split_off(..size as usize))
    }

    pub(crate) fn map<U>(&self, change: impl FnMut(&T) -> U) -> Blocks<U> {
        Blocks { values: self.values.iter().map(change).collect(), sizes: self.sizes.clone() }
    }
}

/// An empty block is left out.
impl<T, Block: IntoIterator<Item = T>> FromIterator<Block> for Blocks<T> {
    fn from_iter<I: IntoIterator<Item = Block>>(blocks: I) -> Self {
        let (mut values, mut sizes) = (Vec::new(), Vec::new());
        for block in blocks {
            let start = values.len();
            values.extend(block);
            sizes.extend((values.len() > start).then_some((values.len() - start) as u32));
        }
        Self { values, sizes }
    }
}
