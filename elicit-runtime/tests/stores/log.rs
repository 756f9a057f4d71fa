//! The errors that the runtime gives to `tracing`.

use std::cell::RefCell;
use std::fmt::Debug;
use std::sync::Once;

use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

thread_local! {
    /// Each test runs its servers on its own thread, and so sees only their errors.
    static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

pub struct Log;

impl Log {
    pub fn start() -> Self {
        static SUBSCRIBED: Once = Once::new();
        SUBSCRIBED.call_once(|| {
            let subscriber = tracing_subscriber::registry().with(Self);
            tracing::subscriber::set_global_default(subscriber).unwrap();
        });
        ERRORS.take();
        Self
    }

    /// The errors since the last look.
    pub fn errors(&self) -> Vec<String> {
        ERRORS.take()
    }

    #[track_caller]
    pub fn assert_has(&self, words: &str) {
        let errors = self.errors();
        assert!(errors.iter().any(|it| it.contains(words)), "{errors:?}");
    }
}

impl<S: Subscriber> Layer<S> for Log {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        if *event.metadata().level() != Level::ERROR {
            return;
        }
        let mut line = String::new();
        event.record(&mut |field: &Field, value: &dyn Debug| {
            line += &format!(" {field}={value:?}");
        });
        ERRORS.with_borrow_mut(|errors| errors.push(line));
    }
}
