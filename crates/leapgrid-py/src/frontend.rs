//! Keeps what a question prints and warns of until it is answered, but for a warning that the
//! answer will take long.

use std::io::{self, Write};

use leapgrid::Watch;
use leapgrid_io::job::{Frontend, Transcript};
use leapgrid_io::{Dialect, Warning, WarningKind};

use crate::worker::Warn;

pub struct Listener<'a> {
    pub transcript: Transcript,
    dialect: Dialect,
    warn_now: Warn<'a>,
}

impl<'a> Listener<'a> {
    pub fn new(watch: &Watch, dialect: Dialect, warn_now: Warn<'a>) -> Self {
        Self { transcript: Transcript::new(watch), dialect, warn_now }
    }
}

impl Write for Listener<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.transcript.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.transcript.flush()
    }
}

impl Frontend for Listener<'_> {
    fn warn(&mut self, warning: &Warning) {
        match warning.kind() {
            WarningKind::Slow => (self.warn_now)(warning.spelled(self.dialect)),
            _ => self.transcript.warn(warning),
        }
    }

    fn watch(&self) -> Watch {
        self.transcript.watch()
    }
}
