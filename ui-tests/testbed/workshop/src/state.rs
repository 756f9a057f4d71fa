//! A plugin whose state and context have stand-ins.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};

use elicit_runtime::literal::Code;
use elicit_runtime::{EmitCode, Invocation, ToolError, code, elicit};

use crate::note;

/// Hands out numbers.
#[derive(Debug)]
pub struct Tickets(AtomicU32);

/// Where tickets are printed.
#[derive(Debug)]
pub struct Printer(pub PathBuf);

#[elicit(plugin = "tickets", emit = StandIns)]
impl Tickets {
    /// Starts at this number.
    pub fn from(first: u32) -> Self {
        Self(first.into())
    }

    /// Print the next ticket.
    pub fn next(&self, #[elicit(context)] printer: &Printer) -> std::io::Result<()> {
        note(&printer.0, self.0.fetch_add(1, Ordering::Relaxed))
    }

    /// The number that comes next.
    #[elicit(emit = false)]
    pub fn peek(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }
}

struct StandIns;

impl EmitCode for StandIns {
    fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError> {
        let first = call.value::<Tickets>("self")?.peek();
        call.stand_in("self", code!("workshop::state::Tickets::from({})", first)?)?;
        call.stand_in(
            "printer",
            code!("workshop::state::Printer({}.into())", "printed")?,
        )?;
        call.automatic()
    }
}
