//! Makes the blocks of content that a tool returns its whole result.

use rmcp::model::{CallToolResult, ContentBlock};

use super::tools::Probe;
use crate::call::round::{Halt, Round};
use crate::call::tool::{Output, Returns};
use crate::value::shape::Shape;

/// Any number of blocks of content.
pub trait Blocks {
    /// The blocks, in order.
    fn blocks(self) -> Vec<ContentBlock>;
}

impl Blocks for ContentBlock {
    fn blocks(self) -> Vec<ContentBlock> {
        vec![self]
    }
}

impl<T: Blocks> Blocks for Box<T> {
    fn blocks(self) -> Vec<ContentBlock> {
        T::blocks(*self)
    }
}

macro_rules! collections {
    ($([$($generics:tt)*] $collection:ty),*) => {$(
        impl<T: Blocks, $($generics)*> Blocks for $collection {
            fn blocks(self) -> Vec<ContentBlock> {
                IntoIterator::into_iter(self).flat_map(T::blocks).collect()
            }
        }
    )*};
}

collections!([] Option<T>, [] Vec<T>, [] Box<[T]>, [] std::collections::VecDeque<T>, [const N: usize] [T; N]);

impl<T: Blocks> Probe<T> {
    /// Blocks of content have no output schema.
    pub fn returns(self, _: Option<&'static Shape>) -> Returns {
        Returns::default()
    }

    /// Blocks of content are the whole result.
    pub fn output(self, round: &Round, value: T) -> Result<Output, Halt> {
        Ok(round.raw_output(CallToolResult::success(value.blocks())))
    }
}

impl Probe<Option<CallToolResult>> {
    /// rmcp's result has no output schema.
    pub fn returns(self, _: Option<&'static Shape>) -> Returns {
        Returns::default()
    }

    /// rmcp's result passes through, and `None` is one without blocks.
    pub fn output(self, round: &Round, result: Option<CallToolResult>) -> Result<Output, Halt> {
        Ok(round.raw_output(result.unwrap_or_else(|| CallToolResult::success(Vec::new()))))
    }
}
