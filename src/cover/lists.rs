//! The doubly linked lists of dancing links.

/// Node i heads the list of item i. The nodes of the options follow, option by option.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub up: u32,
    pub down: u32,
    /// In a head, the length of its list instead.
    pub item: u32,
    /// The next node of the same option, cyclically.
    pub next: u32,
}

/// Puts `node` at the end of the list of `head`.
#[inline(always)]
pub(super) fn append(nodes: &mut [Node], head: u32, node: u32) {
    let up = std::mem::replace(&mut nodes[head as usize].up, node);
    nodes[head as usize].item += 1;
    nodes[up as usize].down = node;
    (nodes[node as usize].up, nodes[node as usize].down) = (up, head);
}

/// The nodes that are out of their lists, in the order in which they left. Putting them back from
/// here is one loop, whose end alone is hard to predict.
#[derive(Clone, Debug)]
pub(super) struct Hidden {
    /// Room for every node.
    nodes: Box<[u32]>,
    pub length: usize,
    /// How many have ever left.
    pub ever: u64,
}

impl Hidden {
    pub fn new(nodes: usize) -> Self {
        Self { nodes: vec![0; nodes].into(), length: 0, ever: 0 }
    }

    /// Takes each option in the list of `head` that `clashes` out of all its other lists.
    #[inline(always)]
    pub fn hide(&mut self, nodes: &mut [Node], head: u32, clashes: impl Fn(u32) -> bool) {
        let (hidden, mut length) = (&mut *self.nodes, self.length);
        let mut node = nodes[head as usize].down;
        while node != head {
            let Node { down: below, next: mut other, .. } = nodes[node as usize];
            while other != node && clashes(node) {
                let Node { up, down, item, next } = nodes[other as usize];
                nodes[up as usize].down = down;
                nodes[down as usize].up = up;
                // A length counts the node that is leaving, so it is at least 1.
                nodes[item as usize].item = nodes[item as usize].item.wrapping_sub(1);
                hidden[length] = other;
                (length, other) = (length + 1, next);
            }
            node = below;
        }
        self.ever += (length - self.length) as u64;
        self.length = length;
    }

    /// Puts back all but the first `kept` nodes, last out first in.
    #[inline(always)]
    pub fn restore(&mut self, nodes: &mut [Node], kept: usize) {
        for &node in self.nodes[kept..self.length].iter().rev() {
            let Node { up, down, item, .. } = nodes[node as usize];
            nodes[up as usize].down = node;
            nodes[down as usize].up = node;
            nodes[item as usize].item = nodes[item as usize].item.wrapping_add(1);
        }
        self.length = kept;
    }
}
