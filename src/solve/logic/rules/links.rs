//! The strong and weak links that alternating chains are made of.

use super::network::{Lists, Network};
use super::trace::length_tenths;
use super::{Continue, Flow, Mark, Search};

/// The links that a chain may use, from the easiest to follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Links {
    OneDigit,
    /// Strong links within cells only. On the scale, this counts only for cycles.
    Cells,
    Mixed,
}

/// Tenths above the least rating, then facts: the lower is the simpler.
pub(super) type Cost = (u8, usize);

impl Links {
    pub(super) fn cost(self, length: usize, closed: bool) -> Cost {
        // An open chain starts and ends with the mark that it refutes.
        let facts = if closed { length } else { length + 2 };
        let kind = if self == Self::Mixed { 5 } else { u8::from(!closed) };
        (kind + length_tenths(facts), facts)
    }
}

/// Its nodes are the marks that have a strong link.
pub(super) struct Graph<'a> {
    pub(super) network: &'a Network<'a>,
    pub(super) links: Links,
    /// By node: the number of its mark.
    pub(super) nodes: Vec<usize>,
    /// By node: those that it is linked to.
    pub(super) weak: Lists,
    pub(super) strong: Lists,
    /// The constraint that makes each link of `strong`.
    pub(super) strong_by: Lists,
}

impl<'a> Graph<'a> {
    pub(super) fn new(network: &'a Network<'a>, links: Links, search: &mut Search) -> Flow<Self> {
        const NONE: usize = usize::MAX;
        let (layout, count) = (network.marks.layout, network.nodes.len());
        let (cells, all) = (layout.cells(), network.constraints());
        let strong_homes = match links {
            Links::OneDigit => cells.end..all.end,
            Links::Cells => cells.clone(),
            Links::Mixed => all,
        };
        search.look(cells.len() * layout.side)?;
        let (mut nodes, mut node_of) = (Vec::with_capacity(count), vec![NONE; count]);
        let pairs = |mark| network.pairs.get(mark).filter(|home| strong_homes.contains(home));
        for mark in (0..count).filter(|&mark| pairs(mark).next().is_some()) {
            node_of[mark] = nodes.len();
            nodes.push(mark);
        }
        let [mut weak, mut strong, mut strong_by] =
            [12, 3, 3].map(|each| Lists::with_capacity(nodes.len(), each * nodes.len()));
        // By mark: the last node that was linked to it, as two marks may share several constraints.
        let mut linked = vec![NONE; count];
        for (node, &mark) in nodes.iter().enumerate() {
            search.look(layout.side)?;
            linked[mark] = node;
            for home in network.homes.get(mark).skip(usize::from(links != Links::Mixed)) {
                for rival in network.members.get(home) {
                    let is_new = std::mem::replace(&mut linked[rival], node) != node;
                    weak.push_if(is_new & (node_of[rival] != NONE), node_of[rival]);
                }
            }
            for home in pairs(mark) {
                strong.push(node_of[network.partner(mark, home)]);
                strong_by.push(home);
            }
            [&mut weak, &mut strong, &mut strong_by].into_iter().for_each(Lists::end_list);
        }
        Continue(Self { network, links, nodes, weak, strong, strong_by })
    }

    pub(super) fn mark(&self, node: usize) -> Mark {
        self.network.nodes[self.nodes[node]]
    }
}
