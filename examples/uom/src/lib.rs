//! One generic plugin for each of uom's quantities, and one for work on tokio.

mod arithmetic;
mod measure;
mod quantity;
mod spawn;
mod tools;
mod work;

use elicit_runtime::{Plugin, Server};
use uom::si::{f32, f64};

pub use arithmetic::Quantities;
pub use quantity::{Quantity, Storage, Unit};
pub use spawn::{AsyncWork, BlockingWork, Spawner};

/// The server, with a name for each registration.
pub fn server() -> Server {
    let quantities = Quantities::default()
        .register::<f64::Acceleration>("acceleration")
        .register::<f64::Area>("area")
        .register::<f64::Energy>("energy")
        .register::<f64::Force>("force")
        .register::<f64::Frequency>("frequency")
        .register::<f64::Length>("length")
        .register::<f64::Mass>("mass")
        .register::<f64::Power>("power")
        .register::<f64::Ratio>("ratio")
        .register::<f64::Time>("time")
        .register::<f64::Velocity>("velocity")
        .register::<f64::Volume>("volume")
        .register::<f32::Length>("length_f32");
    Server::new("units")
        .plugin(quantities)
        .plugin(Spawner::<work::Fall, _>::blocking().named("fall"))
        .plugin(Spawner::<work::Timer, _>::asynchronous().named("timer"))
}
