//! Two kinds of work for the spawner: one that computes, and one that waits.

use std::time::Duration;

use elicit_runtime::elicit;
use uom::si::f64::{Acceleration, Length, Time, Velocity};
use uom::si::{acceleration, length, time, velocity};

use crate::{AsyncWork, BlockingWork};

/// A fall through still air, simulated in steps of a millisecond.
#[elicit]
pub(crate) struct Fall {
    #[elicit(range = 0.0..=40_000.0)]
    height_meters: f64,
    /// The speed at which drag balances weight.
    #[elicit(range = 0.1..=1000.0, default = 53.0)]
    terminal_meters_per_second: f64,
}

/// How a fall ends.
#[elicit]
#[derive(Clone)]
pub(crate) struct Impact {
    seconds: f64,
    meters_per_second: f64,
}

impl BlockingWork for Fall {
    type Output = Impact;

    fn run(self, aborted: impl Fn() -> bool) -> Option<Impact> {
        let gravity = Acceleration::new::<acceleration::standard_gravity>(1.0);
        let terminal = Velocity::new::<velocity::meter_per_second>(self.terminal_meters_per_second);
        let step = Time::new::<time::millisecond>(1.0);
        let mut height = Length::new::<length::meter>(self.height_meters);
        let (mut speed, mut elapsed) = (Velocity::default(), Time::default());
        while height > Length::default() {
            if aborted() {
                return None;
            }
            speed += gravity * (1.0 - (speed / terminal).value.powi(2)) * step;
            height -= speed * step;
            elapsed += step;
        }
        Some(Impact {
            seconds: elapsed.get::<time::second>(),
            meters_per_second: speed.get::<velocity::meter_per_second>(),
        })
    }
}

/// A message that comes back after a delay.
#[elicit]
pub(crate) struct Timer {
    delay: Duration,
    message: String,
}

impl AsyncWork for Timer {
    type Output = String;

    async fn run(self) -> String {
        tokio::time::sleep(self.delay).await;
        self.message
    }
}
