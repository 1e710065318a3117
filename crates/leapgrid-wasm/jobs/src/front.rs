//! The [`Frontend`] of JavaScript: it keeps what is printed, and reports progress to a function.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};

use js_sys::{Date, Function};
use leapgrid::Watch;
use leapgrid_io::job::{Frontend, Transcript};
use leapgrid_io::{Dialect, Warning};
use wasm_bindgen::prelude::*;

const MILLISECONDS_BETWEEN_REPORTS: f64 = 100.0;
/// Reading the clock takes longer than the shortest step of a search.
const POLLS_PER_LOOK_AT_THE_CLOCK: u32 = 16;

// A watch's function may be called from any thread, so it cannot own a value of JavaScript.
thread_local! {
    static LISTENER: RefCell<Option<Function>> = const { RefCell::new(None) };
    static ACTIVITY: Cell<&'static str> = const { Cell::new("") };
    static POLLS: Cell<u32> = const { Cell::new(0) };
    static LAST_REPORT: Cell<f64> = const { Cell::new(0.0) };
    static WATCH: Watch = Watch::polling(poll);
}

/// It never stops the work: nothing else runs on this thread meanwhile that could want that.
fn poll() -> bool {
    POLLS.set((POLLS.get() + 1) % POLLS_PER_LOOK_AT_THE_CLOCK);
    if POLLS.get() == 0 && Date::now() - LAST_REPORT.get() >= MILLISECONDS_BETWEEN_REPORTS {
        report(WATCH.with(Watch::progress));
    }
    false
}

fn report((done, total): (u64, u64)) {
    LAST_REPORT.set(Date::now());
    if let Some(listener) = LISTENER.with_borrow(Clone::clone) {
        let [done, total] = [done, total].map(|units| JsValue::from(units as f64));
        // What a listener throws is no fault of the work.
        drop(listener.call3(&JsValue::NULL, &ACTIVITY.get().into(), &done, &total));
    }
}

pub struct Front(Transcript);

impl Front {
    /// `listener` is given the activity, the units done, and the units in all or 0.
    pub fn new(listener: Option<Function>) -> Self {
        LISTENER.set(listener);
        Self(WATCH.with(Transcript::new))
    }

    pub fn output(&self) -> String {
        String::from_utf8_lossy(self.0.output()).into_owned()
    }

    pub fn warnings(&self, dialect: Dialect) -> Vec<String> {
        self.0.warnings().iter().map(|warning| warning.spelled(dialect).to_owned()).collect()
    }
}

impl Drop for Front {
    fn drop(&mut self) {
        LISTENER.set(None);
    }
}

impl Write for Front {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Frontend for Front {
    fn warn(&mut self, warning: &Warning) {
        self.0.warn(warning);
    }

    fn watch(&self) -> Watch {
        self.0.watch()
    }

    fn during(&self, activity: &'static str, work: &mut dyn FnMut()) {
        ACTIVITY.set(activity);
        report((0, 0));
        work();
    }

    fn shows_sketches(&self) -> bool {
        false
    }
}
