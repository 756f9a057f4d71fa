//! What a harness is written with: `any`, `assume`, `claim` and `cover`, whichever engine runs it.

/// The longest text that a symbolic engine is given, in bytes.
pub(crate) const TEXT_BYTES: usize = 16;

/// The numbers from 0 to `last`.
#[derive(Clone, Copy)]
pub(crate) struct Domain<'a> {
    pub(crate) last: u128,
    /// Where the answer is expected to change. Only an engine that samples asks.
    pub(crate) edges: &'a dyn Fn() -> Vec<u128>,
}

/// The source of a harness's inputs.
pub(crate) struct Any<'a> {
    draw: &'a mut dyn FnMut(Domain<'_>) -> u128,
    /// A symbolic engine takes every text up to a length. The others do better with near misses.
    pub(crate) symbolic: bool,
    /// Set once a draw stands for more values than it can give, so that no run is called exhaustive.
    pub(crate) partial: bool,
}

impl<'a> Any<'a> {
    pub(crate) fn new(draw: &'a mut dyn FnMut(Domain<'_>) -> u128, symbolic: bool) -> Self {
        Self {
            draw,
            symbolic,
            partial: false,
        }
    }

    pub(crate) fn around(&mut self, last: u128, edges: &dyn Fn() -> Vec<u128>) -> u128 {
        (self.draw)(Domain { last, edges })
    }

    pub(crate) fn up_to(&mut self, last: u128) -> u128 {
        self.around(last, &Vec::new)
    }

    pub(crate) fn bool(&mut self) -> bool {
        self.up_to(1) == 1
    }

    /// A position among `count` things, of which there is at least one.
    pub(crate) fn index(&mut self, count: usize) -> usize {
        self.up_to(count as u128 - 1) as usize
    }

    pub(crate) fn one_of<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.index(values.len())]
    }

    /// One of a few examples, which stand for a larger domain.
    pub(crate) fn example<T>(&mut self, mut examples: Vec<T>) -> Option<T> {
        self.partial = true;
        (!examples.is_empty()).then(|| examples.swap_remove(self.index(examples.len())))
    }

    pub(crate) fn ascii<'b>(&mut self, bytes: &'b mut [u8; TEXT_BYTES]) -> Option<&'b str> {
        // One draw for all the bytes, and no branch on the length, keep the paths few.
        const ASCII: u128 = u128::from_ne_bytes([0x7f; TEXT_BYTES]);
        self.partial = true;
        *bytes = (self.up_to(u128::MAX) & ASCII).to_le_bytes();
        str::from_utf8(bytes)
            .ok()?
            .get(..self.index(TEXT_BYTES + 1))
    }
}

/// Why a run did not reach its cover conditions.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Stop {
    /// The inputs are not ones that the property speaks of.
    Discarded,
    Broken(&'static str),
}

/// Which of a harness's cover conditions one run met.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Covered {
    pub(crate) names: &'static [&'static str],
    /// One bit for each of the [`COVERS`]. Those that the harness does not use are set.
    pub(crate) met: u8,
}

/// The most cover conditions of one harness. Kani needs a statement for each.
pub(crate) const COVERS: usize = 4;

pub(crate) type Verdict = Result<Covered, Stop>;

pub(crate) fn assume<T>(value: Option<T>) -> Result<T, Stop> {
    value.ok_or(Stop::Discarded)
}

/// Fails the harness with `otherwise` unless the claim holds.
pub(crate) fn claim(holds: bool, otherwise: &'static str) -> Result<(), Stop> {
    if holds {
        Ok(())
    } else {
        Err(Stop::Broken(otherwise))
    }
}

/// Ends a harness. Each condition must be met by some input, or the harness is vacuous.
pub(crate) fn cover<const N: usize>(
    names: &'static [&'static str; N],
    conditions: [bool; N],
) -> Verdict {
    const { assert!(0 < N && N <= COVERS) };
    let (mut met, mut position) = (u8::MAX << N, 0);
    while position < N {
        met |= (conditions[position] as u8) << position;
        position += 1;
    }
    Ok(Covered { names, met })
}

/// SplitMix64, from a fixed seed, so that a sampled run can be repeated.
#[derive(Default)]
pub(crate) struct Seeded(u64);

impl Seeded {
    fn next(&mut self) -> u128 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31).into()
    }

    /// From a wide domain: an edge, a number of any magnitude or a uniform one, equally often.
    pub(crate) fn draw(&mut self, domain: Domain<'_>) -> u128 {
        let bits = self.next() << 64 | self.next();
        let bits = match self.next() % 3 {
            0 if domain.last > 0xff => {
                let boundaries = domain.boundaries();
                boundaries[(bits % boundaries.len() as u128) as usize]
            }
            1 if domain.last > 0xff => bits >> (self.next() % 128),
            _ => bits,
        };
        (domain.last.checked_add(1)).map_or(bits, |count| bits % count)
    }
}

impl Domain<'_> {
    /// The ends, the edges, and the numbers on both sides of each.
    pub(crate) fn boundaries(self) -> Vec<u128> {
        let edges = [0, self.last].into_iter().chain((self.edges)());
        let mut near: Vec<_> = edges
            .flat_map(|edge| [edge.saturating_sub(1), edge, edge.saturating_add(1)])
            .filter(|&number| number <= self.last)
            .collect();
        near.sort_unstable();
        near.dedup();
        near
    }
}

/// Whether `wanted` holds for any of a few hundred seeded draws.
pub(crate) fn ever(wanted: impl Fn(&mut Any<'_>) -> bool) -> bool {
    let mut seeded = Seeded::default();
    (0..512).any(|_| wanted(&mut Any::new(&mut |domain| seeded.draw(domain), false)))
}
