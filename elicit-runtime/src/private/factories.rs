//! What the expansions of a factory and of a proxied result call.

use std::any::type_name;
use std::fmt::Display;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};

use crate::call::event::Reason;
use crate::call::round::Halt;
pub use crate::complete::ElicitComplete;

/// One direction of a pair in `type_map`, or the way from a result to its `with` proxy.
#[diagnostic::on_unimplemented(
    message = "there is no way from `{Self}` to `{T}`",
    label = "this type crosses the wire as its proxy",
    note = "implement `From<{Self}>` or `TryFrom<{Self}>` for `{T}`, which `#[elicit(remote = …)]` does",
    note = "a mirror that is `input_only` cannot be returned: remove that option, and give its fields `get`"
)]
pub trait MapsTo<T> {
    /// The conversion, or why it failed.
    fn convert(self) -> Result<T, String>;
}

#[diagnostic::do_not_recommend]
impl<S: TryInto<T, Error: Display>, T> MapsTo<T> for S {
    fn convert(self) -> Result<T, String> {
        self.try_into().map_err(|error| error.to_string())
    }
}

/// The original that a proxy stands for, in the parameter of this name.
pub fn mapped_in<P: MapsTo<T>, T>(proxy: P, name: &str) -> Result<T, Halt> {
    let refuse = |reason| Halt::refuse(Reason::BadArguments, format_args!("- `{name}`: {reason}"));
    proxy.convert().map_err(refuse)
}

/// The proxy of a result.
pub fn mapped_out<T: MapsTo<P>, P>(original: T) -> Result<P, Halt> {
    original.convert().map_err(|reason| {
        let name = type_name::<T>();
        Halt::failed(format!(
            "the tool ran, but its `{name}` cannot be sent: {reason}"
        ))
    })
}

/// Converts every item, or none.
pub fn map_each<A, B>(
    items: Vec<A>,
    convert: impl FnMut(A) -> Result<B, Halt>,
) -> Result<Vec<B>, Halt> {
    items.into_iter().map(convert).collect()
}

/// Finishes a future that may not be `Send`, on the thread of a sync tool.
///
/// That thread is inside tokio's `block_on`, which cannot nest. Timers and sockets still work.
pub fn wait_here<T>(future: impl Future<Output = T>) -> T {
    struct Unpark(Thread);

    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }

    let waker = Waker::from(Arc::new(Unpark(thread::current())));
    // tokio would refill the task's budget only when the outer `block_on` is polled again.
    let mut future = pin!(tokio::task::unconstrained(future));
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(value) => return value,
            Poll::Pending => thread::park(),
        }
    }
}
