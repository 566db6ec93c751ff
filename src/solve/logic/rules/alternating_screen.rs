//! Where the simplest alternating chain can start, found by walking from all nodes at once.

use std::ops::{BitAnd, BitOr, Not};

use super::bit;
use super::links::{Cost, Graph, Links};
use super::network::Network;

const WORDS: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Nodes([u64; WORDS]);

impl Nodes {
    const NONE: Self = Self([0; WORDS]);

    /// The union of the sets at these places.
    #[inline(always)]
    fn union(sets: &[Self], places: impl Iterator<Item = usize>) -> Self {
        places.fold(Self::NONE, |all, place| all | sets[place])
    }
}

impl BitOr for Nodes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for Nodes {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Not for Nodes {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

/// Its sets are of nodes: the marks that have a strong link. Each list of them is by mark.
pub(super) struct Screen {
    /// The mark itself, if it is a node.
    alone: Vec<Nodes>,
    rivals: Vec<Nodes>,
    /// Those that have a rival in common with the mark.
    refuting: Vec<Nodes>,
}

impl Screen {
    /// There is none if the nodes are too many for a set.
    pub(super) fn new(network: &Network) -> Option<Self> {
        let mut alone = vec![Nodes::NONE; network.nodes.len()];
        let nodes = (0..alone.len()).filter(|&mark| network.pairs.get(mark).len() > 0);
        for (node, mark) in nodes.enumerate() {
            *alone[mark].0.get_mut(node / 64)? = bit(node % 64);
        }
        let rivals = over_rivals(network, &alone);
        Some(Self { refuting: over_rivals(network, &rivals), alone, rivals })
    }

    /// Some of the graph's nodes, among which are the starts of all its simplest chains, if those
    /// cost under `limit`.
    ///
    /// A chain that removes a mark has ends with a rival in common. A cycle that removes one has such a
    /// chain in it, so no cycle counts that is shorter than the first of those.
    pub(super) fn starts(&self, graph: &Graph, mut limit: Option<Cost>) -> Vec<usize> {
        let Graph { links, nodes, weak, strong, .. } = graph;
        // By node: the starts that make it false, and true, within the length so far.
        let mut denied = Vec::from_iter(nodes.iter().map(|&mark| self.alone[mark]));
        let mut affirmed = vec![Nodes::NONE; nodes.len()];
        let (mut hopeful, mut may_remove) = (Nodes::NONE, false);
        for length in (2..).step_by(2) {
            let within = |closed| limit.is_none_or(|limit| links.cost(length, closed) <= limit);
            if !within(true) {
                break;
            }
            if length > 2 {
                (0..nodes.len())
                    .for_each(|node| denied[node] = Nodes::union(&affirmed, weak.get(node)));
            }
            let [mut moved, mut open, mut closed, mut selves] = [Nodes::NONE; 4];
            for (node, &mark) in nodes.iter().enumerate() {
                let new = Nodes::union(&denied, strong.get(node)) & !affirmed[node];
                affirmed[node] = affirmed[node] | new;
                moved = moved | new;
                open = open | new & self.refuting[mark] & !self.alone[mark];
                closed = closed | new & self.rivals[mark];
                selves = selves | new & self.alone[mark];
            }
            may_remove |= open | selves != Nodes::NONE;
            if may_remove && length >= 4 {
                hopeful = hopeful | closed;
            }
            if open != Nodes::NONE && *links != Links::Cells && within(false) {
                (hopeful, limit) = (hopeful | open, Some(links.cost(length, false)));
            }
            if moved == Nodes::NONE {
                break;
            }
        }
        (0..nodes.len()).filter(|&node| self.alone[nodes[node]] & hopeful != Nodes::NONE).collect()
    }
}

/// By mark: the union of the sets of its rivals.
fn over_rivals(network: &Network, sets: &[Nodes]) -> Vec<Nodes> {
    // By constraint: what is in the sets of one of its marks, and of two.
    let mut seen = vec![[Nodes::NONE; 2]; network.constraints().len()];
    for (mark, &set) in sets.iter().enumerate() {
        for home in network.homes.get(mark) {
            let [once, twice] = seen[home];
            seen[home] = [once | set, twice | once & set];
        }
    }
    let of_rivals = |(mark, &set): (usize, &Nodes)| {
        let homes = network.homes.get(mark).map(|home| seen[home]);
        homes.fold(Nodes::NONE, |all, [once, twice]| all | twice | once & !set)
    };
    sets.iter().enumerate().map(of_rivals).collect()
}
